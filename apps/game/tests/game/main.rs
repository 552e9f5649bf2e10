//! The whole game, driven as a shell drives it.

mod flow;
mod frames;
mod looks;
mod rig;
mod touch;
