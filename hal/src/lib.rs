//! The command list, resource formats and the contract that every backend meets.

#![no_std]
