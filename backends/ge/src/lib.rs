//! Lowers a command list to display lists for the PSP's GE.

#![no_std]
