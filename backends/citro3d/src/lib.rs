//! Lowers a command list to PICA200 command words for a citro3d frame.

#![no_std]
