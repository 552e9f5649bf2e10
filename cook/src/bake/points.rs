//! The places where light is measured, each of which stands for the surface around some vertices.

use std::collections::HashMap;

use foldhash::fast::FixedState;
use glam::Vec3;

use crate::ir::{Level, Vertex};

pub const SUN_RAYS: usize = 4;
/// Where each sun ray starts in a triangle, as the weights of the two other corners.
const STARTS: [(f32, f32); SUN_RAYS] = [(0.34, 0.12), (0.12, 0.34), (0.3, 0.3), (0.14, 0.14)];

/// A place where light is measured.
#[derive(Clone, Copy)]
pub struct Point {
    pub normal: Vec3,
    pub starts: [Vec3; SUN_RAYS],
    /// Metres by which the sky's rays start over the middle of `starts`.
    pub lift: f32,
}

/// Where rays start on a triangle, for its first corner.
pub fn starts([a, b, c]: [Vec3; 3]) -> [Vec3; SUN_RAYS] {
    STARTS.map(|(toward_b, toward_c)| a + (b - a) * toward_b + (c - a) * toward_c)
}

/// A triangle with each of its corners first in turn.
pub fn turns<T: Copy>([a, b, c]: [T; 3]) -> [[T; 3]; 3] {
    [[a, b, c], [b, c, a], [c, a, b]]
}

/// Vertices of one level with the same place and normal share a point, so that no seam shows between patches.
pub struct Points {
    pub list: Vec<Point>,
    known: HashMap<[i32; 4], u32, FixedState>,
}

impl Points {
    pub fn with_capacity(vertices: usize) -> Self {
        Self { list: Vec::new(), known: HashMap::with_capacity_and_hasher(vertices, FixedState::default()) }
    }

    /// The index of a vertex's point, which is added if it is new.
    pub fn owner(&mut self, vertex: &Vertex, level: Level) -> u32 {
        let [x, y, z] = (vertex.position * 64.0 + 0.37).floor().as_ivec3().to_array();
        let facing = (vertex.normal * 4.0 + 4.37).to_array().map(|part| part as u8);
        let key = [x, y, z, i32::from_le_bytes([facing[0], facing[1], facing[2], level as u8])];
        *self.known.entry(key).or_insert_with(|| {
            self.list.push(Point { normal: vertex.normal, starts: [vertex.position; SUN_RAYS], lift: 0.0 });
            self.list.len() as u32 - 1
        })
    }

    /// Deals the rays of points out evenly among their triangles, each of which has the point's corner first.
    pub fn deal(&mut self, corners: impl Iterator<Item = (usize, [Vec3; 3])> + Clone) {
        let mut counts = vec![0; self.list.len()];
        let mut seen = vec![0; self.list.len()];
        corners.clone().for_each(|(point, _)| counts[point] += 1);
        corners.for_each(|(point, triangle)| {
            for (ray, start) in starts(triangle).into_iter().enumerate() {
                if (2 * ray + 1) * counts[point] / (2 * SUN_RAYS) == seen[point] {
                    self.list[point].starts[ray] = start;
                }
            }
            seen[point] += 1;
        });
    }
}
