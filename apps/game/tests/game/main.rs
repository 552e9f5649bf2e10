//! The whole game, driven as a shell drives it.

mod flow;
mod frames;
mod rig;
mod touch;
