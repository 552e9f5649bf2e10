//! Carries rays that share one upright plane across the tiles.
//!
//! The walk and the first test of each quad, whether it crosses that plane, are shared by all the rays. The
//! walk's parameter is called time here.

use core::mem::MaybeUninit;

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

use super::ray::{Corners, Ray, inverse};
use super::tiles::{CROWD, MARGIN, Tiles};
use super::{Quad, span};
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

/// The least and the greatest of a quad's corners along a direction of the plan.
#[inline(always)]
fn reach(quad: &Quad, [x, z]: [i32; 2]) -> [i32; 2] {
    let along = |corner: usize| i32::from(quad[corner][0]) * x + i32::from(quad[corner][2]) * z;
    let (a, b, c, d) = (along(0), along(1), along(2), along(3));
    [a.min(b).min(c.min(d)), a.max(b).max(c.max(d))]
}

/// The walk's line on the plan in whole numbers, with room for their rounding.
struct Path {
    /// Nearly its direction, and a quarter turn from that.
    ahead: [i32; 2],
    aside: [i32; 2],
    /// Where it starts along `ahead`, and where it lies along `aside`; each from at least to at most.
    start: [i32; 2],
    edges: [i32; 2],
    /// The time for each step along `ahead`, and the time of a walk that is too short to tell.
    rate: f32,
    doubt: f32,
}

impl Path {
    #[inline(always)]
    fn new(start: Vec3, level: Vec2, duration: f32) -> Self {
        const UNIT: i32 = 8192;
        let travel = level * duration;
        let (x, z) = (travel.x.abs(), travel.y.abs());
        let ahead = (travel * (UNIT as f32 / max(max(x, z), 1.0))).as_ivec2();
        let around = |direction: IVec2, room: i32| {
            let middle = start.xz().dot(direction.as_vec2()) as i32;
            [middle - room, middle + room]
        };
        let (rate, doubt) =
            if x + z > 1.0 { (1.0 / level.dot(ahead.as_vec2()), 0.0) } else { (0.0, duration) };
        Self {
            ahead: ahead.into(),
            aside: ahead.perp().into(),
            start: around(ahead, 2 * UNIT * MARGIN),
            edges: around(ahead.perp(), (x + z) as i32 + UNIT / 4),
            rate,
            doubt,
        }
    }

    #[inline(always)]
    fn crosses(&self, quad: &Quad) -> bool {
        let [least, most] = reach(quad, self.aside);
        (least <= self.edges[1]) & (most >= self.edges[0])
    }

    /// The times between which it passes a quad.
    #[inline(always)]
    fn passes(&self, quad: &Quad) -> (f32, f32) {
        let [least, most] = reach(quad, self.ahead);
        (
            (least - self.start[1]).max(0) as f32 * self.rate,
            (most - self.start[0]) as f32 * self.rate + self.doubt,
        )
    }
}

/// Filters one tile's quads without a branch for each, which a processor would seldom foresee.
struct Sieve<'a, T> {
    /// Left unset, since clearing it would cost more than most tiles do.
    slots: &'a mut [MaybeUninit<T>; CROWD],
    count: usize,
}

impl<'a, T: Copy> Sieve<'a, T> {
    #[inline(always)]
    fn new(slots: &'a mut [MaybeUninit<T>; CROWD]) -> Self {
        Self { slots, count: 0 }
    }

    #[inline(always)]
    fn keep_if(&mut self, item: T, keep: bool) {
        self.slots[self.count].write(item);
        self.count += usize::from(keep);
    }

    #[inline(always)]
    fn kept(&self) -> impl Iterator<Item = T> {
        // SAFETY: a slot is written before `count` passes it.
        self.slots[..self.count].iter().map(|slot| unsafe { slot.assume_init() })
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
        let is_short = (level * duration).abs().element_sum() + start.y.abs() < FARTHEST;
        let (true, Some(mut x), Some(mut z)) =
            (is_short, Stride::new(self, 0, start.x, level.x), Stride::new(self, 1, start.z, level.y))
        else {
            return false;
        };
        let path = Path::new(start, level, duration);
        // A quad lies in several tiles. Each slot holds the last that was met with its low bits, plus one.
        let mut seen = [0; SEEN];
        let mut room = ([const { MaybeUninit::uninit() }; CROWD], [const { MaybeUninit::uninit() }; CROWD]);
        let (under, over) = (start.y - MARGIN as f32, start.y + MARGIN as f32);
        let (mut enters, mut lowest) = (0.0, 0);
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
            let mut cut = Sieve::new(&mut room.0);
            for index in self.above(list, floor) {
                let (quad, mark) = (&quads[index], index as u32 + 1);
                let is_new = core::mem::replace(&mut seen[index % SEEN], mark) != mark;
                cut.keep_if(quad, is_new & path.crosses(quad));
            }
            let mut close = Sieve::new(&mut room.1);
            for quad in cut.kept() {
                let ((arrives, departs), [bottom, top]) = (path.passes(quad), span(quad, 1));
                let (bottom, top, mut near) = (bottom as f32 - over, top as f32 - under, 0u32);
                for lane in 0..N {
                    let (first, last) = (rises[lane] * arrives, rises[lane] * departs);
                    let is_level = (min(first, last) <= top) & (max(first, last) >= bottom);
                    near |= u32::from(is_level & (ends[lane] >= arrives)) << lane;
                }
                close.keep_if((quad, near), near != 0);
            }
            for (quad, mut near) in close.kept() {
                let corners = Corners::new(quad, start);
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
