//! Lowers a command list to the PS Vita's GXM.

#![no_std]
