//! Measures the rules in small worlds made for the purpose.

mod arena;
mod camera;
mod collision;
mod giants;
mod life;
mod maths;
mod movement;
mod sound;
mod wires;
