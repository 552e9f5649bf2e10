//! The light on whatever moves in a room, measured on a grid over its floor.

use alloc::vec::Vec;

use glam::{UVec2, Vec2, Vec3, Vec3Swizzles};
use grapnel_hal::{Beam, Light};
use grapnel_sim::math::Norm;
use serde::{Deserialize, Serialize};

/// Metres between the points of the grid.
const STEP: f32 = 0.75;

/// A [`Light`] in 127ths: its ambient part, and then each beam's direction and colour.
type Sample = [[i8; 3]; 5];

/// A room's light for figures, as the cooker works it out from the room's lamps.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LightGrid {
    /// X and Z of the first point.
    origin: Vec2,
    /// Points along X and Z. There are at least two of each.
    size: UVec2,
    /// Row by row.
    samples: Vec<Sample>,
}

impl LightGrid {
    /// Measures the floor between two corners, which are X and Z.
    pub fn new(low: Vec2, high: Vec2, measure: impl Fn(Vec2) -> Light) -> Self {
        // The points keep off the walls, where half of the room's lamps would be hidden.
        let size = ((high - low) / STEP + 0.3).as_uvec2().max(UVec2::splat(2));
        let origin = low.midpoint(high) - (size - 1).as_vec2() * (STEP / 2.0);
        let sample = |index: u32| {
            let Light { ambient, beams: [first, second] } =
                measure(origin + UVec2::new(index % size.x, index / size.x).as_vec2() * STEP);
            let parts = [ambient, first.direction, first.color, second.direction, second.color];
            parts.map(|part| (part * 127.0).round().to_array().map(|steps| steps as i8))
        };
        Self { origin, size, samples: (0..size.element_product()).map(sample).collect() }
    }

    /// Its bytes in a pack.
    pub fn encode(&self) -> Vec<u8> {
        postcard::to_allocvec(self).expect("every length is known")
    }

    /// `None` if the bytes are damaged.
    pub fn decode(bytes: &[u8]) -> Option<Self> {
        let grid: Self = postcard::from_bytes(bytes).ok()?;
        let is_whole = u64::from(grid.size.x) * u64::from(grid.size.y) == grid.samples.len() as u64;
        (is_whole && grid.size.min_element() >= 2).then_some(grid)
    }

    /// The light on a figure that stands here, mixed from the four nearest points.
    pub fn at(&self, position: Vec3) -> Light {
        let place =
            ((position.xz() - self.origin) * (1.0 / STEP)).max(Vec2::ZERO).min((self.size - 1).as_vec2());
        let first = place.as_uvec2().min(self.size - 2);
        let mut parts = [Vec3::ZERO; 5];
        for point in [UVec2::ZERO, UVec2::X, UVec2::Y, UVec2::ONE].map(|side| first + side) {
            let weight = (1.0 - (place - point.as_vec2()).abs()).element_product() * (1.0 / 127.0);
            for (part, own) in parts.iter_mut().zip(self.samples[(point.y * self.size.x + point.x) as usize])
            {
                *part += Vec3::from(own.map(f32::from)) * weight;
            }
        }
        let color = |part: usize| parts[part].clamp(Vec3::ZERO, Vec3::ONE);
        let beam = |part: usize| Beam { direction: parts[part].unit_or(Vec3::Y), color: color(part + 1) };
        Light { ambient: color(0), beams: [beam(1), beam(3)] }
    }
}
