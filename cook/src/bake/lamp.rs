//! Measures the sun and the sky at points.

use std::array::from_fn;
use std::sync::atomic::{AtomicUsize, Ordering};

use fearless_simd::{Simd, dispatch};
use glam::{Vec2, Vec3};
use rayon::prelude::*;

use super::points::{Point, SUN_RAYS};
use super::rays::Casters;
use super::sky::{self, Nearby, RAYS as SKY_RAYS, REACH};
use crate::ir::Daylight;

/// The share of ambient light that a surface in the way still bounces back.
pub const BOUNCE: f32 = 0.25;
/// Metres between a surface and the start of its rays.
pub const CLEARANCE: f32 = 0.08;
/// Metres across the points that share a list of the triangles within reach.
const HUDDLE: f32 = 24.0;
/// Points lit between two reports of progress.
const BATCH: usize = 4096;

/// How much of the sun and of the sky reaches a place, each from 0 to 1.
#[derive(Clone, Copy, Default)]
pub struct Exposure {
    pub sunlit: f32,
    pub openness: f32,
}

impl Exposure {
    /// The linear light that falls on a surface with this unit normal.
    pub fn light(self, daylight: &Daylight, normal: Vec3) -> Vec3 {
        let Daylight { to_sun, sun, above, below, .. } = *daylight;
        sun * normal.dot(to_sun).max(0.0) * self.sunlit
            + below.lerp(above, normal.y * 0.5 + 0.5) * self.openness
    }
}

pub struct Lamp {
    pub casters: Casters,
    pub to_sun: Vec3,
    sky: sky::Vectors,
    simd: fearless_simd::Level,
}

impl Lamp {
    pub fn new(casters: Casters, to_sun: Vec3) -> Self {
        let sky = from_fn(|axis| from_fn(|ray| sky_direction(ray)[axis]));
        Self { casters, to_sun, sky, simd: fearless_simd::Level::new() }
    }

    /// The exposure of each point. `progress` gets how many are done, and how many there are.
    pub fn measure(&self, points: &[Point], progress: impl Fn(usize, usize) + Sync) -> Vec<Exposure> {
        let done = AtomicUsize::new(0);
        (points.par_chunks(BATCH))
            .flat_map_iter(|batch| {
                // No operation is fused or reordered, so every width of SIMD gives the same bits.
                let exposures = dispatch!(self.simd, simd => self.measure_batch(simd, batch));
                progress(done.fetch_add(batch.len(), Ordering::Relaxed) + batch.len(), points.len());
                exposures
            })
            .collect()
    }

    /// The share of rays that reach the sun from `starts`, on a surface with this unit normal.
    pub fn sunlit(&self, starts: [Vec3; SUN_RAYS], normal: Vec3, stack: &mut Vec<u32>) -> f32 {
        if normal.dot(self.to_sun) <= 0.0 {
            return 0.0;
        }
        let escaped = self.casters.escape(starts.map(|start| start + normal * CLEARANCE), self.to_sun, stack);
        escaped.into_iter().filter(|&free| free).count() as f32 / SUN_RAYS as f32
    }

    /// How open one place is, by rays that are turned about the normal by the angle of `turn`. The casters must be
    /// [dense](Casters::dense), since nothing is gathered for it.
    pub fn openness(&self, place: Vec3, normal: Vec3, turn: Vec2, nearby: &mut Nearby) -> f32 {
        dispatch!(self.simd, simd => self.fan(simd, place + normal * CLEARANCE, normal, turn, nearby))
    }

    #[inline(always)]
    fn measure_batch(&self, simd: impl Simd, mut points: &[Point]) -> Vec<Exposure> {
        let mut nearby = Nearby::default();
        let mut stack = Vec::new();
        let mut exposures = Vec::with_capacity(points.len());
        while !points.is_empty() {
            let (huddle, low, high) = huddle(&mut points);
            nearby.gather(&self.casters, low, high);
            for &Point { normal, starts, lift } in huddle {
                let normal = normal.normalize_or(Vec3::Y);
                let raised = starts.map(|start| start + normal * CLEARANCE);
                let middle = raised.into_iter().sum::<Vec3>() / SUN_RAYS as f32 + normal * lift;
                let sunlit = self.sunlit(starts, normal, &mut stack);
                exposures.push(Exposure {
                    sunlit,
                    openness: self.fan(simd, middle, normal, Vec2::X, &mut nearby),
                });
            }
        }
        exposures
    }

    /// The openness that rays from `origin` find.
    #[inline(always)]
    fn fan(&self, simd: impl Simd, origin: Vec3, normal: Vec3, turn: Vec2, nearby: &mut Nearby) -> f32 {
        let (x, y) = normal.any_orthonormal_pair();
        let (x, y) = (x * turn.x + y * turn.y, y * turn.x - x * turn.y);
        let [across, along, up] = &self.sky;
        let mut directions = sky::Vectors::default();
        for (axis, directions) in directions.iter_mut().enumerate() {
            for (ray, direction) in directions.iter_mut().enumerate() {
                *direction = x[axis] * across[ray] + y[axis] * along[ray] + normal[axis] * up[ray];
            }
        }
        let distances = nearby.fan(simd, &self.casters, origin, normal, &directions);
        let room = distances.into_iter().sum::<f32>() / (REACH * SKY_RAYS as f32);
        BOUNCE + (1.0 - BOUNCE) * room
    }
}

/// One of a cosine-weighted spiral of directions about +Z.
fn sky_direction(index: usize) -> Vec3 {
    let (area, angle) = ((index as f32 + 0.5) / SKY_RAYS as f32, index as f32 * 2.399_963);
    Vec3::new(area.sqrt() * libm::cosf(angle), area.sqrt() * libm::sinf(angle), (1.0 - area).sqrt())
}

/// Splits off the first points that lie close together, with the corners of a box around their rays' starts.
fn huddle<'a>(points: &mut &'a [Point]) -> (&'a [Point], Vec3, Vec3) {
    let (mut low, mut high, mut count) = (Vec3::MAX, Vec3::MIN, 0);
    for point in points.iter() {
        let middle = point.starts.iter().sum::<Vec3>() / SUN_RAYS as f32;
        if count > 0 && (high.max(middle) - low.min(middle)).max_element() > HUDDLE {
            break;
        }
        (low, high, count) = (low.min(middle), high.max(middle), count + 1);
    }
    let (first, rest) = points.split_at(count);
    *points = rest;
    (first, low - 2.0 * CLEARANCE, high + 2.0 * CLEARANCE)
}
