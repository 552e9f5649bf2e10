//! Every rule of the game, with the same bits on every target.

#![no_std]
