//! Renders sound and measures it.

mod codec;
mod music;
mod player;
mod threads;
mod voices;
