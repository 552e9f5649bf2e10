//! The skyline that a pack's occluders draw around the eye.
//!
//! The cooker reduces the world to upright curtains. Seen from a level camera each is a straight edge, so a frame
//! needs only a table: for each column of the view and each ring of depth, the steepest slope that is hidden.
//! Every rounding is toward showing more.

use alloc::boxed::Box;
use core::hint::cold_path;
use core::ops::Range;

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

/// For a box that lies at positive X, across zero or at negative X, and likewise for Z: its corners in the first and
/// the last column, each as whether it has the greater X and the greater Z.
const OUTLINES: [[[[bool; 2]; 2]; 3]; 3] = {
    let (least, more_x, more_z, most) = ([false, false], [true, false], [false, true], [true, true]);
    [
        [[more_x, more_z], [least, more_z], [least, most]],
        [[more_x, least], [least, most], [more_z, most]],
        [[most, least], [most, more_x], [more_z, more_x]],
    ]
};

/// All lengths are in steps of the tree's unit.
// The floats stay together: a vector load that took in a small integer would multiply a denormal, slowly.
#[repr(C)]
pub(crate) struct Horizon {
    eye: Vec3,
    forward: Vec2,
    forward_magnitudes: Vec2,
    /// An offset's product with this, over its depth, is its column.
    across: Vec2,
    near: f32,
    /// One over the depth at which the rings start.
    first_ring: f32,
    /// Whether the columns cover the whole picture.
    closed: bool,
    /// A bit for each ring that has been drawn in.
    drawn: u32,
    /// The last such ring. Those after it are taken to be the same.
    last: usize,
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

/// A column's number, or the nearest that there is.
#[inline(always)]
fn clamped(column: i32) -> usize {
    if (column as usize) < COLUMNS {
        return column as usize;
    }
    cold_path();
    if column < 0 { 0 } else { COLUMNS - 1 }
}

/// The number of the column that holds `place`, which may be outside the view.
#[inline(always)]
fn column(place: f32) -> i32 {
    round(place - 0.5)
}

/// Whether both numbers are negative. It reads their sign bits, since comparing floats stalls a small FPU.
#[inline(always)]
fn both_negative(a: f32, b: f32) -> bool {
    (a.to_bits() & b.to_bits()) >> 31 == 1
}

/// Raises a slope of the table to at least `slope`.
#[inline(always)]
fn raise(own: &mut i32, slope: i32) {
    if slope > *own {
        *own = slope;
    }
}

impl Horizon {
    pub fn new(unit: f32) -> Self {
        Self {
            eye: Vec3::ZERO,
            forward: Vec2::Y,
            forward_magnitudes: Vec2::Y,
            across: Vec2::X,
            near: NEAR / unit,
            first_ring: unit / FIRST_RING,
            closed: false,
            drawn: 0,
            last: 0,
            slopes: Box::new([[0; COLUMNS]; RINGS]),
        }
    }

    /// The ring that holds a depth. It may be past the last that there is.
    #[inline(always)]
    fn ring(&self, inverse_depth: f32) -> usize {
        let ring = (self.first_ring.to_bits() >> 21) as i32 - (inverse_depth.to_bits() >> 21) as i32;
        (ring & !(ring >> 31)) as usize
    }

    /// The slopes that hide what is at a depth.
    #[inline(always)]
    fn row(&self, inverse_depth: f32) -> &[i32; COLUMNS] {
        &self.slopes[self.ring(inverse_depth).min(self.last) % RINGS]
    }

    /// Draws the skyline of the occluders that `fill` [adds](Self::add).
    pub fn draw(&mut self, frustum: &Frustum, fill: impl FnOnce(&mut Self)) {
        let first = (self.drawn.trailing_zeros() as usize).min(self.last);
        self.slopes[first..=self.last].as_flattened_mut().fill(0);
        (self.eye, self.drawn, self.last) = (frustum.eye, 0, 0);
        // Any level direction will do; this one keeps the picture in the middle of the columns.
        let Some(forward) = frustum.forward.xz().try_normalize() else { return };
        let widest = frustum.corners.iter().fold(0.0, |widest, corner| {
            max(widest, corner.xz().perp_dot(forward).abs() / max(corner.xz().dot(forward), 1e-6))
        });
        (self.forward, self.forward_magnitudes, self.closed) = (forward, forward.abs(), widest <= WIDEST);
        self.across = (forward.perp() / min(widest, WIDEST) + forward) * (COLUMNS as f32 * 0.5);

        fill(self);
        self.last = self.drawn.checked_ilog2().unwrap_or(0) as usize;
        for ring in self.drawn.trailing_zeros() as usize..self.last {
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
        for Occluder { ends: [a, b], top, reach } in occluders {
            if u32::from(*reach).pow(2) < distance_squared {
                return;
            }
            if i32::from(*top) > least_top {
                let place = |[x, z]: &[i16; 2]| {
                    self.level_view(Vec2::new(f32::from(*x), f32::from(*z)) - self.eye.xz())
                };
                self.curtain(place(a), place(b), *top);
            }
        }
    }

    /// An offset from the eye as its column times its depth, and its depth.
    #[inline(always)]
    fn level_view(&self, offset: Vec2) -> Vec2 {
        Vec2::new(offset.dot(self.across), offset.dot(self.forward))
    }

    #[inline(always)]
    fn curtain(&mut self, mut a: Vec2, mut b: Vec2, top: i16) {
        let right = |point: Vec2| point.y * COLUMNS as f32 - point.x;
        if both_negative(a.x, b.x) || both_negative(right(a), right(b)) {
            return;
        }
        let (past_a, past_b) = (a.y - self.near, b.y - self.near);
        if (past_a.to_bits() | past_b.to_bits()) >> 31 == 1 {
            cold_path();
            if past_a <= 0.0 && past_b <= 0.0 {
                return;
            }
            let crossing = a.lerp(b, past_a / (past_a - past_b));
            *(if past_a < 0.0 { &mut a } else { &mut b }) = crossing;
        }
        // Inverse depth is linear across the columns.
        let [to_a, to_b] = inverses(a.y, b.y);
        let (a, b) = (Vec2::new(a.x * to_a, to_a), Vec2::new(b.x * to_b, to_b));
        // It hides only the columns that it wholly spans.
        let (column_a, column_b) = (column(a.x), column(b.x));
        if column_b > column_a + 1 {
            self.span(column_a + 1..column_b, [a, b], top);
        } else if column_a > column_b + 1 {
            self.span(column_b + 1..column_a, [b, a], top);
        }
    }

    /// Draws a curtain across some columns. Each end is its place among the columns, and its inverse depth.
    #[inline(always)]
    fn span(&mut self, columns: Range<i32>, [left, right]: [Vec2; 2], top: i16) {
        let (first, end) = (columns.start.max(0) as usize, columns.end.clamp(0, COLUMNS as i32) as usize);
        let height = f32::from(top) - self.eye.y;
        // Positive floats order as their bits do.
        let (left_bits, right_bits) = (left.y.to_bits(), right.y.to_bits());
        let [far, near] = [left_bits.min(right_bits), left_bits.max(right_bits)].map(f32::from_bits);
        let (inner, outer) = (self.ring(near) + 1, self.ring(far) + 1);
        if first >= end || outer >= RINGS {
            return;
        }
        self.drawn |= 1 << outer;
        if outer <= inner + 1 {
            // Most are so short that one ring and one slope will do.
            let slope = stored(height * if height.is_sign_negative() { near } else { far });
            self.slopes[outer][first..end].iter_mut().for_each(|own| raise(own, slope));
            return;
        }
        self.drawn |= 1 << inner;
        let step = (right.y - left.y) / (right.x - left.x);
        let mut farthest = left.y + step * (first as f32 - left.x) + min(step, 0.0);
        let lowest = if height < 0.0 { step.abs() } else { 0.0 };
        for column in first..end {
            let ring = (self.ring(farthest) + 1).max(inner).min(outer);
            raise(&mut self.slopes[ring][column], stored(height * (farthest + lowest)));
            farthest += step;
        }
    }

    /// The least and the greatest depth in a box, at `offset` from the eye.
    #[inline(always)]
    fn depths(&self, offset: Vec2, extent: Vec2) -> (f32, f32) {
        let (depth, spread) = (offset.dot(self.forward), extent.dot(self.forward_magnitudes));
        (depth - spread, depth + spread)
    }

    /// The columns of a box that lies wholly ahead, and whether they hold all of it that is in the picture.
    #[inline(always)]
    fn columns(&self, offset: Vec2, extent: Vec2) -> (Range<usize>, bool) {
        let (least, most) = (offset - extent, offset + extent);
        // The two corners that bound it from the eye, by which side of the box the eye is on along X and along Z.
        let side = |least: f32, most: f32| {
            usize::from(least.is_sign_negative()) + usize::from(most.is_sign_negative())
        };
        let [left, right] = OUTLINES[side(least.x, most.x)][side(least.y, most.y)];
        let (xs, zs) = ([least.x, most.x], [least.y, most.y]);
        let corner = |[x, z]: [bool; 2]| self.level_view(Vec2::new(xs[usize::from(x)], zs[usize::from(z)]));
        let (left, right) = (corner(left), corner(right));
        let [to_left, to_right] = inverses(left.y, right.y);
        let (left, right) = (column(left.x * to_left), column(right.x * to_right));
        if ((left | right) as usize) < COLUMNS {
            return (left as usize..right as usize + 1, true);
        }
        (clamped(left)..clamped(right) + 1, self.closed)
    }

    /// Settles most of what is in a cell with one look at the table.
    pub fn cover(&self, aabb: &Aabb) -> Cover {
        let (offset, extent) = ((aabb.center - self.eye).xz(), aabb.extent.xz());
        let (near, far) = self.depths(offset, extent);
        if self.drawn == 0 {
            return Cover::NONE;
        } else if near < self.near {
            return Cover { at_most: i32::MAX, ..Cover::NONE };
        }
        let (columns, all) = self.columns(offset, extent);
        let [to_near, to_far] = inverses(near, far);
        let (Some(before), Some(behind)) =
            (self.row(to_near).get(columns.clone()), self.row(to_far).get(columns))
        else {
            return Cover::NONE;
        };
        let (mut least, mut most) = (i32::MAX, 0);
        for (&before, &behind) in before.iter().zip(behind) {
            (least, most) = (least.min(before), most.max(behind));
        }
        let least = if all && !before.is_empty() { least } else { 0 };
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
        let top = stored(height * if height.is_sign_negative() { to_far } else { to_near });
        let (top, row) = (top & !(top >> 31), self.row(to_near));
        // Most boxes that show at all show in the middle.
        if row[clamped(column(offset.xz().dot(self.across) * 0.5 * (to_near + to_far)))] <= top {
            return false;
        }
        let (columns, all) = self.columns(offset.xz(), extent);
        // Rounding can leave a very thin box with no columns.
        all && !columns.is_empty() && row[columns].iter().all(|&slope| slope > top)
    }
}
