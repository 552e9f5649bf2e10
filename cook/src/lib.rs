//! Cooks a world into a pack for one device profile.

pub mod bake;
pub mod bodies;
pub mod font;
pub mod ir;
pub mod map;
pub mod town;
