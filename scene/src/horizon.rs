//! The skyline that a pack's occluders draw around the eye.
//!
//! The cooker reduces the world to upright curtains. Seen from a level camera each is a straight edge, so a frame
//! needs only a table: for each column of the view and each ring of depth, the steepest slope that is hidden.
//! Every rounding is toward showing more.

use alloc::boxed::Box;
use core::ops::RangeInclusive;

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::camera::Frustum;
use crate::math::{Aabb, max, min, round};
use crate::pack::Occluder;

const COLUMNS: usize = 64;
/// Four to each doubling of depth.
const RINGS: usize = 32;
/// The depth in metres at which the rings start.
const FIRST_RING: f32 = 4.0;
/// Curtains are cut at this depth in metres, and boxes that come nearer are shown.
const NEAR: f32 = 0.5;
/// The largest tangent to either side that the columns cover.
const WIDEST: f32 = 3.0;
/// Slopes are stored as the bits of their sum with this, which order as integers. Zero bits hide nothing.
const SLOPE_OFFSET: f32 = 8.0;

/// All lengths are in steps of the tree's unit.
// The floats stay together: a vector load that took in a small integer would multiply a denormal, slowly.
#[repr(C)]
pub(crate) struct Horizon {
    eye: Vec3,
    forward: Vec2,
    /// An offset's product with this, over its depth, is its column.
    across: Vec2,
    near: f32,
    /// One over the depth at which the rings start.
    first_ring: f32,
    /// Whether the columns cover the whole picture.
    closed: bool,
    /// No ring before the first has been drawn in, and those after the last are as the last.
    drawn: (usize, usize),
    slopes: Box<[[i32; COLUMNS]; RINGS]>,
}

/// How much of a box the skyline hides, as heights.
#[derive(Clone, Copy)]
pub(crate) struct Cover {
    /// All of the box that is under this is hidden.
    pub surely: i32,
    /// Nothing that reaches this is.
    pub at_most: i32,
}

impl Cover {
    pub const NONE: Self = Self { surely: i32::MIN, at_most: i32::MIN };
}

#[inline(always)]
fn stored(slope: f32) -> i32 {
    (slope + SLOPE_OFFSET).to_bits() as i32
}

/// One over each, for the price of one division.
#[inline(always)]
fn inverses(a: f32, b: f32) -> [f32; 2] {
    let both = 1.0 / (a * b);
    [b * both, a * both]
}

#[inline(always)]
fn column(place: f32) -> usize {
    round(place - 0.5).clamp(0, COLUMNS as i32 - 1) as usize
}

impl Horizon {
    pub fn new(unit: f32) -> Self {
        Self {
            eye: Vec3::ZERO,
            forward: Vec2::Y,
            across: Vec2::X,
            near: NEAR / unit,
            first_ring: unit / FIRST_RING,
            closed: false,
            drawn: (RINGS, 0),
            slopes: Box::new([[0; COLUMNS]; RINGS]),
        }
    }

    #[inline(always)]
    fn ring(&self, inverse_depth: f32) -> usize {
        (self.first_ring.to_bits() >> 21).saturating_sub(inverse_depth.to_bits() >> 21) as usize
    }

    /// Draws the skyline of the occluders that `fill` [adds](Self::add).
    pub fn draw(&mut self, frustum: &Frustum, fill: impl FnOnce(&mut Self)) {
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
        self.across = (forward.perp() / min(widest, WIDEST) + forward) * (COLUMNS as f32 * 0.5);

        fill(self);
        for ring in self.drawn.0..self.drawn.1 {
            let (before, after) = self.slopes.split_at_mut(ring + 1);
            // In eights, which a compiler unrolls where it has no vectors.
            for (far, near) in after[0].as_chunks_mut::<8>().0.iter_mut().zip(before[ring].as_chunks::<8>().0)
            {
                (0..8).for_each(|column| far[column] = far[column].max(near[column]));
            }
        }
    }

    /// Adds those of a cell's occluders that are worth it from this far away, and reach higher than `least_top`.
    #[inline(never)]
    pub fn add(&mut self, occluders: &[Occluder], distance_squared: f32, least_top: i32) {
        let distance_squared = distance_squared as u32;
        for &Occluder { ends: [a, b], top, reach } in occluders {
            if u32::from(reach).pow(2) < distance_squared {
                return;
            }
            if i32::from(top) > least_top {
                let place = |[x, z]: [i16; 2]| self.level_view(Vec2::new(x.into(), z.into()) - self.eye.xz());
                self.curtain(place(a), place(b), f32::from(top) - self.eye.y);
            }
        }
    }

    /// An offset from the eye as its column times its depth, and its depth.
    #[inline(always)]
    fn level_view(&self, offset: Vec2) -> Vec2 {
        Vec2::new(offset.dot(self.across), offset.dot(self.forward))
    }

    #[inline(always)]
    fn curtain(&mut self, a: Vec2, b: Vec2, height: f32) {
        let (mut near, far) = if a.y < b.y { (a, b) } else { (b, a) };
        // Sign bits, since comparing floats stalls a small FPU.
        let both = |a: f32, b: f32| (a.to_bits() & b.to_bits()) >> 31 == 1;
        let right = |point: Vec2| point.y * COLUMNS as f32 - point.x;
        if both(a.x, b.x) || both(right(a), right(b)) || far.y <= self.near {
            return;
        }
        if near.y < self.near {
            near = near.lerp(far, (self.near - near.y) / (far.y - near.y));
        }
        // Inverse depth is linear across the columns.
        let [to_near, to_far] = inverses(near.y, far.y);
        let (near, far) = (Vec2::new(near.x, 1.0) * to_near, Vec2::new(far.x, 1.0) * to_far);
        let (left, right) = if near.x < far.x { (near, far) } else { (far, near) };
        let (first, end) =
            (round(left.x + 0.5).max(0) as usize, round(right.x - 0.5).clamp(0, COLUMNS as i32) as usize);
        let (inner, outer) = (self.ring(near.y) + 1, self.ring(far.y) + 1);
        if first >= end || outer >= RINGS {
            return;
        }
        if outer <= inner + 1 {
            // Most are so short that one ring and one slope will do.
            let slope = stored(height * if height < 0.0 { near.y } else { far.y });
            self.slopes[outer][first..end].iter_mut().for_each(|own| *own = slope.max(*own));
            self.drawn = (self.drawn.0.min(outer), self.drawn.1.max(outer));
            return;
        }
        let step = (right.y - left.y) / (right.x - left.x);
        let mut farthest = left.y + step * (first as f32 - left.x) + min(step, 0.0);
        let lowest = if height < 0.0 { step.abs() } else { 0.0 };
        for column in first..end {
            let own = &mut self.slopes[(self.ring(farthest) + 1).max(inner).min(outer)][column];
            *own = stored(height * (farthest + lowest)).max(*own);
            farthest += step;
        }
        self.drawn = (self.drawn.0.min(inner), self.drawn.1.max(outer));
    }

    /// The least and the greatest depth in a box, at `offset` from the eye.
    #[inline(always)]
    fn depths(&self, offset: Vec2, extent: Vec2) -> (f32, f32) {
        let (depth, spread) = (offset.dot(self.forward), extent.dot(self.forward.abs()));
        (depth - spread, depth + spread)
    }

    /// The columns of a box that lies wholly ahead, and whether they hold all of it that is in the picture.
    #[inline(always)]
    fn columns(&self, offset: Vec2, extent: Vec2) -> (RangeInclusive<usize>, bool) {
        // The two corners that bound it from the eye.
        let toward = Vec2::new(extent.x.copysign(-offset.x), extent.y.copysign(-offset.y));
        let corners = match (offset.x.abs() > extent.x, offset.y.abs() > extent.y) {
            (false, _) => [toward, Vec2::new(-toward.x, toward.y)],
            (_, false) => [toward, Vec2::new(toward.x, -toward.y)],
            _ => [Vec2::new(-toward.x, toward.y), Vec2::new(toward.x, -toward.y)],
        };
        let (a, b) = (self.level_view(offset + corners[0]), self.level_view(offset + corners[1]));
        let [to_a, to_b] = inverses(a.y, b.y);
        let (a, b) = (a.x * to_a, b.x * to_b);
        let (left, right) = if a < b { (a, b) } else { (b, a) };
        (column(left)..=column(right), self.closed || (left >= 0.0 && right < COLUMNS as f32))
    }

    /// Settles most of what is in a cell with one look at the table.
    pub fn cover(&self, aabb: &Aabb) -> Cover {
        let (offset, extent) = ((aabb.center - self.eye).xz(), aabb.extent.xz());
        let (near, far) = self.depths(offset, extent);
        if self.drawn.0 == RINGS {
            return Cover::NONE;
        } else if near < self.near {
            return Cover { at_most: i32::MAX, ..Cover::NONE };
        }
        let (columns, all) = self.columns(offset, extent);
        let row = |inverse: f32| self.slopes[self.ring(inverse).min(self.drawn.1)].get(columns.clone());
        let [to_near, to_far] = inverses(near, far);
        let least = row(to_near).filter(|_| all).and_then(|row| row.iter().copied().min()).unwrap_or(0);
        let most = row(to_far).and_then(|row| row.iter().copied().max()).unwrap_or(0);
        let height = |stored: i32, rising: f32, falling: f32| {
            let slope = f32::from_bits(stored as u32) - SLOPE_OFFSET;
            let height = self.eye.y + slope * if slope < 0.0 { falling } else { rising };
            if stored > 0 { round(height.clamp(-1e6, 1e6) - 0.5) } else { i32::MIN }
        };
        Cover { surely: height(least, near, far), at_most: height(most, far, near) }
    }

    /// Whether all of a box that is in the picture lies under the skyline.
    #[inline(always)]
    pub fn hides(&self, aabb: &Aabb) -> bool {
        let (offset, extent) = (aabb.center - self.eye, aabb.extent.xz());
        let (near, far) = self.depths(offset.xz(), extent);
        if near < self.near {
            return false;
        }
        let ([to_near, to_far], height) = (inverses(near, far), offset.y + aabb.extent.y);
        let top = stored(height * if height.is_sign_negative() { to_far } else { to_near }).max(0);
        let row = &self.slopes[self.ring(to_near).min(self.drawn.1) % RINGS];
        // Most boxes that show at all show in the middle.
        if row[column(offset.xz().dot(self.across) * 0.5 * (to_near + to_far))] <= top {
            return false;
        }
        let (columns, all) = self.columns(offset.xz(), extent);
        all && row.get(columns).is_some_and(|row| row.iter().all(|&slope| slope > top))
    }
}
