//! The whole game, driven as a shell drives it.

mod flow;
mod frames;
mod labels;
mod looks;
mod menus;
mod phone;
mod rig;
mod saves;
mod touch;
