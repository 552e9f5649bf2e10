//! Sculpts smooth bodies in code.
//!
//! A [`Field`](field::Field) joins, hollows and paints [shapes](shape) by their signed distances. A
//! [`Surface`](surface::Surface) meshes it by surface nets, with sharp borders between colours, and simplifies it
//! to a number of triangles. The margins suit a body that is about 100 units tall.

pub mod field;
pub mod shape;
pub mod surface;
