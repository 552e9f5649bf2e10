//! Measures the rules in small worlds made for the purpose.

mod arena;
mod camera;
mod giants;
mod input;
mod life;
mod movement;
mod sites;
mod sound;
mod wires;
