//! Carries rays that share one upright plane across the tiles.
//!
//! The walk and the first test of each quad, whether it crosses that plane, are shared by all the rays. The
//! walk's parameter is called time here.

use core::mem::MaybeUninit;

use glam::{Vec2, Vec3};

use super::Quad;
use super::ray::{Corners, Ray, each, inverse};
use super::tiles::{CROWD, MARGIN, Tiles};
use crate::math::{max, min};

/// Grid units beyond which a ray's rounding could pass the margin.
const FARTHEST: f32 = 1e6;

/// One ray of a sweep.
#[derive(Clone, Copy)]
pub(super) struct Lane<'a> {
    pub ray: Ray<'a>,
    /// Grid units of height in a unit of time.
    pub rise: f32,
    /// The time that a unit of the ray's own parameter takes; one at most.
    pub pace: f32,
}

impl Lane<'_> {
    pub const UNSET: Self = Self { ray: Ray::UNSET, rise: 0.0, pace: 0.0 };
}

/// The least and the greatest of four figures.
#[inline(always)]
fn range([a, b, c, d]: [f32; 4]) -> (f32, f32) {
    (min(min(a, c), min(b, d)), max(max(a, c), max(b, d)))
}

/// An upright plane in whole numbers, with a thickness that covers their rounding.
struct Plane {
    normal: [i32; 2],
    offsets: [i32; 2],
}

impl Plane {
    /// Holds the path from `start` that moves by `travel` on the plan.
    #[inline(always)]
    fn new(start: Vec3, travel: Vec2) -> Self {
        const UNIT: f32 = 8192.0;
        let (x, z) = (travel.x.abs(), travel.y.abs());
        let scale = UNIT / max(max(x, z), 1.0);
        let normal = [(travel.y * scale) as i32, -(travel.x * scale) as i32];
        let offset = (start.x * normal[0] as f32 + start.z * normal[1] as f32) as i32;
        let thickness = (x + z + UNIT / 4.0) as i32;
        Self { normal, offsets: [offset - thickness, offset + thickness] }
    }

    #[inline(always)]
    fn cuts(&self, quad: &Quad) -> bool {
        let side = |corner: usize| {
            i32::from(quad[corner][0]) * self.normal[0] + i32::from(quad[corner][2]) * self.normal[1]
        };
        let (a, b, c, d) = (side(0), side(1), side(2), side(3));
        (a.min(b).min(c.min(d)) <= self.offsets[1]) & (a.max(b).max(c.max(d)) >= self.offsets[0])
    }
}

/// Tells when the walk passes a quad.
struct Clock {
    /// Time for each grid unit along X and Z.
    rate: Vec2,
    margin: f32,
    duration: f32,
}

impl Clock {
    #[inline(always)]
    fn new(level: Vec2, duration: f32) -> Self {
        let squared = level.length_squared();
        if squared < 1e-6 {
            return Self { rate: Vec2::ZERO, margin: duration, duration };
        }
        let rate = level * (1.0 / squared);
        Self { rate, margin: rate.abs().element_sum() * MARGIN as f32, duration }
    }

    /// The time before which no ray meets a quad, and the least and the most rise that meet it at all.
    #[inline(always)]
    fn window(&self, Corners([x, y, z]): &Corners) -> (f32, (f32, f32)) {
        let (first, last) = range(each(|i| x[i] * self.rate.x + z[i] * self.rate.y));
        let (first, last) = (first - self.margin, min(last + self.margin, self.duration));
        let (soonest, latest) = (1.0 / max(first, 1e-20), 1.0 / max(last, 1e-20));
        let (bottom, top) = range(*y);
        let (bottom, top) = (bottom - MARGIN as f32, top + MARGIN as f32);
        (first, (min(bottom * soonest, bottom * latest), max(top * soonest, top * latest)))
    }
}

/// The walk along one axis of the plan.
struct Stride {
    tile: i32,
    step: i32,
    /// From the start to the next border, and from one border to the next.
    border: f32,
    side: f32,
    inverse: f32,
}

impl Stride {
    #[inline(always)]
    fn new(tiles: &Tiles, axis: usize, start: f32, speed: f32) -> Option<Self> {
        let within = start - tiles.corner[axis] as f32;
        let tile = within as i32 >> tiles.shift;
        if !(within >= 0.0 && tile < tiles.count[axis]) {
            return None;
        }
        let step = if speed < 0.0 { -1 } else { 1 };
        let border = ((tile + i32::from(step > 0)) << tiles.shift) as f32 - within;
        Some(Self { tile, step, border, side: (step << tiles.shift) as f32, inverse: inverse(speed) })
    }

    /// The time at which it leaves its tile.
    #[inline(always)]
    fn leaves(&self) -> f32 {
        self.border * self.inverse
    }

    /// Moves on, and says whether that is to one of `count` tiles.
    #[inline(always)]
    fn advance(&mut self, count: i32) -> bool {
        (self.tile, self.border) = (self.tile + self.step, self.border + self.side);
        (self.tile as u32) < count as u32
    }
}

impl Tiles {
    /// Tests rays from `start`, from the lowest to the highest, which cross the plan at the speed `level`
    /// for no longer than `duration`. It remembers up to `SEEN` quads. False if the tree has to do it.
    #[inline(always)]
    pub(super) fn sweep<'a, const N: usize, const SEEN: usize>(
        &self,
        quads: &'a [Quad],
        start: Vec3,
        level: Vec2,
        lanes: &mut [Lane<'a>; N],
        duration: f32,
    ) -> bool {
        const { assert!(N > 0 && N <= 32, "a column has from 1 to 32 rays") };
        let travel = level * duration;
        let is_short = travel.abs().element_sum() + start.y.abs() < FARTHEST;
        let (true, Some(mut x), Some(mut z)) =
            (is_short, Stride::new(self, 0, start.x, level.x), Stride::new(self, 1, start.z, level.y))
        else {
            return false;
        };
        let (plane, clock) = (Plane::new(start, travel), Clock::new(level, duration));
        // A quad lies in several tiles. Each slot holds the last that was met with its low bits, plus one.
        let mut seen = [0; SEEN];
        let mut cut = [MaybeUninit::<&Quad>::uninit(); CROWD];
        let (under, mut enters, mut lowest) = (start.y - MARGIN as f32, 0.0, 0);
        let (mut rises, mut ends) = ([0.0; N], [0.0; N]);
        for (index, lane) in lanes.iter().enumerate() {
            (rises[index], ends[index]) = (lane.rise, lane.ray.limit * lane.pace);
        }
        loop {
            let leaves = min(min(x.leaves(), z.leaves()), duration);
            let rise = rises[lowest];
            let floor = under + min(rise * enters, rise * leaves);
            if floor > self.top as f32 && rise >= 0.0 {
                return true;
            }
            let Some(list) = self.list(x.tile, z.tile) else { return false };
            // The quads that are new and in the plane are gathered first: a branch for each is seldom foreseen.
            let mut count = 0;
            for index in self.above(list, floor) {
                let (quad, mark) = (&quads[index], index as u32 + 1);
                let is_new = core::mem::replace(&mut seen[index % SEEN], mark) != mark;
                cut[count].write(quad);
                count += usize::from(is_new & plane.cuts(quad));
            }
            for slot in &cut[..count] {
                // SAFETY: a slot is written before `count` passes it.
                let quad = unsafe { slot.assume_init() };
                let corners = Corners::new(quad, start);
                let (time, (least, most)) = clock.window(&corners);
                let mut near = 0u32;
                for lane in 0..N {
                    near |= u32::from((rises[lane] >= least) & (rises[lane] <= most) & (ends[lane] >= time))
                        << lane;
                }
                while near != 0 {
                    let index = near.trailing_zeros() as usize;
                    let lane = &mut lanes[index];
                    lane.ray.test(quad, &corners);
                    ends[index] = lane.ray.limit * lane.pace;
                    near &= near - 1;
                }
            }
            enters = leaves;
            while ends[lowest] < enters {
                lowest += 1;
                if lowest == N {
                    return true;
                }
            }
            let goes_on =
                if x.leaves() < z.leaves() { x.advance(self.count[0]) } else { z.advance(self.count[1]) };
            if !goes_on || enters >= duration {
                return true;
            }
        }
    }
}
