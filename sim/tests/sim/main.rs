//! Measures the maths and the collision world.

mod collision;
mod maths;
