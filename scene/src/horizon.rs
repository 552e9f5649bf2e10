//! The skyline that a pack's occluders draw around the eye.
//!
//! The cooker reduces the world to upright curtains. Seen from a level camera each is a straight edge, so a frame
//! needs only a table: for each column of the view and each ring of depth, the steepest slope that is hidden.
//! Every rounding is toward showing more.

use alloc::{vec, vec::Vec};

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::camera::Frustum;
use crate::math::{Aabb, max, min};
use crate::pack::Occluder;

const COLUMNS: usize = 64;
/// Four to each doubling of depth, from 4 m to 1 km.
const RINGS: usize = 32;
/// Curtains are cut at this depth in metres, and boxes that come nearer are shown.
const NEAR: f32 = 0.5;
/// The largest tangent to either side that the columns cover.
const WIDEST: f32 = 3.0;

pub(crate) struct Horizon {
    eye: Vec3,
    forward: Vec2,
    /// Scaled so that dividing by depth gives columns.
    right: Vec2,
    /// Whether the columns cover the whole picture.
    closed: bool,
    /// Only these rings have been drawn in; those before them hide nothing and those after are as the last.
    drawn: (usize, usize),
    slopes: Vec<[i32; COLUMNS]>,
}

/// A slope as an integer that orders the same way above −8, and is negative below it.
#[inline(always)]
fn level(slope: f32) -> i32 {
    (slope + 8.0).to_bits() as i32
}

#[inline(always)]
fn ring(inverse_depth: f32) -> usize {
    (0.25f32.to_bits() >> 21).saturating_sub(inverse_depth.to_bits() >> 21) as usize
}

impl Horizon {
    pub fn new() -> Self {
        let slopes = vec![[0; COLUMNS]; RINGS];
        Self { eye: Vec3::ZERO, forward: Vec2::Y, right: Vec2::X, closed: false, drawn: (RINGS, 0), slopes }
    }

    /// Draws the skyline of `occluders`, whose coordinates are in steps of `unit` metres.
    pub fn draw<'a>(&mut self, frustum: &Frustum, unit: f32, occluders: impl Iterator<Item = &'a Occluder>) {
        for ring in self.drawn.0..=self.drawn.1 {
            self.slopes[ring] = [0; COLUMNS];
        }
        (self.eye, self.drawn) = (frustum.eye, (RINGS, 0));
        // Any level direction will do; this one keeps the picture in the middle of the columns.
        let Some(forward) = frustum.forward.xz().try_normalize() else { return };
        let widest = frustum.corners.iter().fold(0.0, |widest, corner| {
            max(widest, corner.xz().perp_dot(forward).abs() / max(corner.xz().dot(forward), 1e-6))
        });
        (self.forward, self.closed) = (forward, widest <= WIDEST);
        self.right = forward.perp() * (COLUMNS as f32 * 0.5 / min(widest, WIDEST));

        for Occluder { ends: [a, b], top, .. } in occluders {
            let place =
                |[x, z]: [i16; 2]| self.level_view(Vec2::new(x.into(), z.into()) * unit - self.eye.xz());
            self.curtain(place(*a), place(*b), f32::from(*top) * unit - self.eye.y);
        }
        for ring in self.drawn.0..self.drawn.1 {
            let (before, after) = self.slopes.split_at_mut(ring + 1);
            after[0].iter_mut().zip(&before[ring]).for_each(|(far, near)| *far = (*far).max(*near));
        }
    }

    /// An offset from the eye as columns times depth, and depth.
    #[inline(always)]
    fn level_view(&self, offset: Vec2) -> Vec2 {
        let depth = offset.dot(self.forward);
        Vec2::new(offset.dot(self.right) + depth * (COLUMNS as f32 * 0.5), depth)
    }

    #[inline]
    fn curtain(&mut self, a: Vec2, b: Vec2, height: f32) {
        let (mut near, far) = if a.y < b.y { (a, b) } else { (b, a) };
        if far.y <= NEAR {
            return;
        }
        if near.y < NEAR {
            near = near.lerp(far, (NEAR - near.y) / (far.y - near.y));
        }
        // Inverse depth is linear across the columns.
        let project = |point: Vec2| Vec2::new(point.x, 1.0) * (1.0 / point.y);
        let (near, far) = (project(near), project(far));
        let (left, right) = if near.x < far.x { (near, far) } else { (far, near) };
        let (first, end) = ((left.x + 1.0) as usize, (right.x as usize).min(COLUMNS));
        if first >= end {
            return;
        }
        let step = (right.y - left.y) / (right.x - left.x);
        let mut farthest = left.y + step * (first as f32 - left.x) + min(step, 0.0);
        let lowest = if height < 0.0 { step.abs() } else { 0.0 };
        for column in first..end {
            let ring = ring(farthest) + 1;
            if let Some(slopes) = self.slopes.get_mut(ring) {
                slopes[column] = slopes[column].max(level(height * (farthest + lowest)));
                self.drawn = (self.drawn.0.min(ring), self.drawn.1.max(ring));
            }
            farthest += step;
        }
    }

    /// Whether all of a box that is in the picture lies under the skyline.
    #[inline]
    pub fn hides(&self, aabb: &Aabb) -> bool {
        let (offset, extent) = (aabb.center - self.eye, aabb.extent.xz());
        let (depth, spread) = (offset.xz().dot(self.forward), extent.dot(self.forward.abs()));
        if depth - spread < NEAR {
            return false;
        }
        let nearest = 1.0 / (depth - spread);
        let ring = ring(nearest).min(self.drawn.1);
        if ring < self.drawn.0 {
            return false;
        }
        let height = offset.y + aabb.extent.y;
        let top = level(if height < 0.0 { height / (depth + spread) } else { height * nearest }).max(0);

        // The two corners that bound the box from the eye, which is outside its footprint.
        let side = |offset: f32, extent: f32| if offset.abs() > extent { offset.signum() } else { 0.0 };
        let (x, z) = (side(offset.x, extent.x), side(offset.z, extent.y));
        let corners = match (x == 0.0, z == 0.0) {
            (true, _) => [Vec2::new(1.0, -z), Vec2::new(-1.0, -z)],
            (_, true) => [Vec2::new(-x, 1.0), Vec2::new(-x, -1.0)],
            _ => [Vec2::new(x, -z), Vec2::new(-x, z)],
        };
        let column = |corner: Vec2| {
            let point = self.level_view(offset.xz() + corner * extent);
            point.x / point.y
        };
        let (a, b) = (column(corners[0]), column(corners[1]));
        let (left, right) = if a < b { (a, b) } else { (b, a) };
        if !self.closed && (left < 0.0 || right >= COLUMNS as f32) {
            return false;
        }
        let (first, last) = ((left as usize).min(COLUMNS - 1), (right as usize).min(COLUMNS - 1));
        self.slopes[ring][first..=last].iter().all(|&slope| slope > top)
    }
}
