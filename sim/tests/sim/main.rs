//! Measures the maths and the collision world.

mod animation;
mod collision;
mod maths;
mod mover;
mod sort;
