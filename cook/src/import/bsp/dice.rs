//! Cuts a map's faces into triangles that are fine enough to hold their light.

use glam::DVec3;

use crate::import::shape::{self, Triangle};
use crate::ir::Vertex;

/// Units between the points at which light is sampled, and between the corners of the sky.
const LIGHT_STEP: f64 = 32.0;
const SKY_STEP: f64 = 256.0;

/// Gives `take` the triangles of `outline`, which is in map units, until it returns false. Returns whether it took all.
pub fn face(
    outline: Vec<DVec3>,
    is_sky: bool,
    vertex: impl Fn(DVec3) -> Vertex,
    mut take: impl FnMut(Triangle) -> bool,
) -> bool {
    shape::dice(outline, if is_sky { SKY_STEP } else { LIGHT_STEP }, &mut |piece| {
        let corners: Vec<Vertex> = piece.iter().copied().map(&vertex).collect();
        shape::triangulate(piece).into_iter().all(|triangle| take(triangle.map(|i| corners[i])))
    })
}
