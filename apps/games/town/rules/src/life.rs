//! Townsfolk, carts and birds. They have no state: each is a function of the tick, and only those near the
//! eye are worked out. They are scenery, and take no part in the rules.

use alloc::vec::Vec;
use core::f32::consts::{PI, TAU};
use core::ops::Range;

use glam::Vec3;
use grapnel_sim::DT;
use grapnel_sim::math::{self, Level, Norm, chance, max, min};

use crate::sites::{Lane, Sites};

/// Stretches are grouped by squares of this side, in metres.
const SQUARE: f32 = 160.0;
/// Travellers cross over and turn round within this many metres of a lane's end.
const TURNING: f32 = 2.5;
const FLOCK: u32 = 7;
/// No bird is farther from its roost, in metres.
const FLOCK_REACH: f32 = 40.0;

/// A line of travellers who go out along one side of a lane and back along the other, at one speed.
struct File {
    /// In m/s.
    speed: f32,
    /// Metres from one to the next, on average.
    spacing: f32,
    /// How far from the centre line they keep, as the least and most share of the half width.
    aside: (f32, f32),
    /// Cycles of the legs or the wheels in a metre.
    cycles: f32,
    /// They keep out of narrower lanes.
    least_width: f32,
}

/// Strollers, brisk walkers and carts.
const FILES: [File; 3] = [
    File { speed: 1.1, spacing: 34.0, aside: (0.75, 0.9), cycles: 1.0 / 1.25, least_width: 1.0 },
    File { speed: 1.6, spacing: 46.0, aside: (0.55, 0.68), cycles: 1.0 / 1.55, least_width: 1.0 },
    File { speed: 2.4, spacing: 210.0, aside: (0.28, 0.32), cycles: 1.0 / 3.4, least_width: 7.0 },
];

/// One townsperson, cart or bird at one moment.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Traveller {
    /// The point on the ground under it, or a bird's centre.
    pub position: Vec3,
    /// The level unit vector that it faces.
    pub heading: Vec3,
    /// Where its legs, wheels or wings are in their cycle, from zero to one.
    pub phase: f32,
    /// Scrambled bits that stay with it, to choose its looks.
    pub identity: u32,
}

/// A file goes round a circuit twice its lane's length, one traveller to each equal slot of it.
#[derive(Clone, Copy)]
struct Slots {
    count: i32,
    /// In metres, and one over that.
    length: f32,
    per_metre: f32,
}

/// What the stretches of one lane share.
struct Circuit {
    /// The lane's length in metres, and one over twice that.
    total: f32,
    laps_per_metre: f32,
    width: f32,
    /// For each of [`FILES`].
    slots: [Slots; FILES.len()],
}

/// A straight piece of a lane.
struct Stretch {
    /// The centre and radius of a ball around it.
    ball: (Vec3, f32),
    start: Vec3,
    direction: Vec3,
    /// The lane's direction at the start, halfway between the stretches that meet there, and its change a metre.
    heading: Vec3,
    bend: Vec3,
    /// Metres along the lane at each end.
    span: [f32; 2],
    lane: u32,
}

/// The lanes and roosts of a world, arranged for finding what is near.
pub struct Life {
    circuits: Vec<Circuit>,
    stretches: Vec<Stretch>,
    /// A ball around the stretches of each occupied square, and which they are.
    squares: Vec<((Vec3, f32), Range<usize>)>,
    roosts: Vec<Vec3>,
}

impl Life {
    /// Arranges the sites' lanes and roosts.
    pub fn new(sites: &Sites) -> Self {
        let (mut circuits, mut stretches) = (Vec::new(), Vec::new());
        for (lane, &Lane { ref points, width }) in (0..).zip(&sites.lanes) {
            let heading = |index: usize| {
                let (before, after) =
                    (points[index.saturating_sub(1)], points[(index + 1).min(points.len() - 1)]);
                let sum = (points[index] - before).level().unit() + (after - points[index]).level().unit();
                sum.unit_or(Vec3::X)
            };
            let mut total = 0.0;
            for (index, ends) in points.windows(2).enumerate() {
                let (start, along) = (ends[0], ends[1] - ends[0]);
                let span = [total, total + along.norm()];
                if span[1] > span[0] {
                    let ball = (start + along * 0.5, (along.norm() + width) * 0.5);
                    let (heading, bend) =
                        (heading(index), (heading(index + 1) - heading(index)) / along.norm());
                    stretches.push(Stretch {
                        ball,
                        start,
                        direction: along.unit(),
                        heading,
                        bend,
                        span,
                        lane,
                    });
                }
                total = span[1];
            }
            let slots = FILES.each_ref().map(|file| {
                let count = if width < file.least_width { 0 } else { (2.0 * total / file.spacing) as i32 };
                Slots { count, length: 2.0 * total / count as f32, per_metre: count as f32 / (2.0 * total) }
            });
            circuits.push(Circuit { total, laps_per_metre: 0.5 / total, width, slots });
        }

        let square =
            |stretch: &Stretch| [stretch.ball.0.x, stretch.ball.0.z].map(|x| math::floor(x / SQUARE) as i32);
        let stretches = grapnel_sim::sort::stable_by_key(stretches, square);
        let mut end = 0;
        let squares = stretches.chunk_by(|a, b| square(a) == square(b)).map(|group| {
            let centre = group.iter().map(|stretch| stretch.ball.0).sum::<Vec3>() / group.len() as f32;
            let reaches = group.iter().map(|stretch| (stretch.ball.0 - centre).norm() + stretch.ball.1);
            end += group.len();
            ((centre, reaches.fold(0.0, max)), end - group.len()..end)
        });
        Self { squares: squares.collect(), circuits, stretches, roosts: sites.roosts.clone() }
    }

    /// Visits each townsperson within `range` metres of `eye`. It may leave out those well behind an eye that looks
    /// along `forward`, which is zero for one that looks all round.
    pub fn folk(&self, tick: u32, eye: Vec3, forward: Vec3, range: f32, mut visit: impl FnMut(Traveller)) {
        self.travellers(0..2, tick, eye, forward, range, &mut visit);
    }

    /// Visits carts as [`Self::folk`] visits people.
    pub fn carts(&self, tick: u32, eye: Vec3, forward: Vec3, range: f32, mut visit: impl FnMut(Traveller)) {
        self.travellers(2..3, tick, eye, forward, range, &mut visit);
    }

    /// Visits each bird within `range` metres of `eye`. Birds circle counter-clockwise or clockwise by roost.
    pub fn birds(&self, tick: u32, eye: Vec3, range: f32, mut visit: impl FnMut(Traveller)) {
        let seconds = tick as f32 * DT;
        for (flock, &roost) in
            (0..).zip(&self.roosts).filter(|flock| within(*flock.1, eye, range + FLOCK_REACH))
        {
            let sense = if chance(flock) < 0.5 { 1.0 } else { -1.0 };
            for bird in 0..FLOCK {
                let identity = math::scramble(flock * FLOCK + bird);
                let draw = |which: u32| chance(identity.wrapping_add(which));
                let radius = 16.0 + 14.0 * draw(0);
                let turns = seconds * (7.0 + 3.0 * draw(1)) / (TAU * radius) + draw(2);
                let outward = math::facing(math::fract(turns) * TAU * sense);
                let swell = math::sin(math::fract(seconds * 0.09 + draw(3)) * TAU);
                let position = roost + (outward * (radius + 2.0 * swell)).with_y(8.0 * draw(4) + 2.0 * swell);
                if within(position, eye, range) {
                    let phase = math::fract(seconds * (2.4 + draw(5)) + draw(6));
                    visit(Traveller { position, heading: outward.to_right() * -sense, phase, identity });
                }
            }
        }
    }

    fn travellers(
        &self,
        files: Range<usize>,
        tick: u32,
        eye: Vec3,
        forward: Vec3,
        range: f32,
        visit: &mut dyn FnMut(Traveller),
    ) {
        /// Metres by which a cart reaches past its place.
        const OVERHANG: f32 = 4.0;
        let is_near = |(centre, radius): (Vec3, f32)| {
            within(centre, eye, range + radius) && (centre - eye).dot(forward) + radius > -OVERHANG
        };
        for (_, members) in self.squares.iter().filter(|square| is_near(square.0)) {
            for stretch in self.stretches[members.clone()].iter().filter(|stretch| is_near(stretch.ball)) {
                let circuit = &self.circuits[stretch.lane as usize];
                let mut files = files.clone().filter(|&file| circuit.slots[file].count > 0).peekable();
                let span = files.peek().and_then(|_| stretch.within(eye, range + circuit.width * 0.5));
                let Some(span) = span else { continue };
                for file in files {
                    stretch.travellers(circuit, file, span, tick as f32 * DT, |traveller| {
                        if within(traveller.position, eye, range) {
                            visit(traveller);
                        }
                    });
                }
            }
        }
    }
}

fn within(point: Vec3, eye: Vec3, range: f32) -> bool {
    point.distance_squared(eye) < range * range
}

impl Stretch {
    /// The part of its span whose centre line is within `range` of `eye`.
    fn within(&self, eye: Vec3, range: f32) -> Option<[f32; 2]> {
        let (offset, nearest) = (eye - self.start, (eye - self.start).dot(self.direction));
        let spare = range * range - offset.length_squared() + nearest * nearest;
        let (middle, half) = (self.span[0] + nearest, math::sqrt(spare));
        let span = [max(middle - half, self.span[0]), min(middle + half, self.span[1])];
        (spare > 0.0 && span[0] < span[1]).then_some(span)
    }

    /// Visits those of a file who are in `span`. Only the slots that overlap it, outward or back, are tried.
    fn travellers(
        &self,
        circuit: &Circuit,
        file: usize,
        span: [f32; 2],
        seconds: f32,
        mut visit: impl FnMut(Traveller),
    ) {
        let (slots, first) = (circuit.slots[file], (self.lane << 2 | file as u32).rotate_left(16));
        let (file, round) = (&FILES[file], 2.0 * circuit.total);
        let walked = seconds * file.speed;
        let shift = math::fract(walked * circuit.laps_per_metre) * round;
        for (sense, from, to) in [(1.0, span[0], span[1]), (-1.0, round - span[1], round - span[0])] {
            // Counted from a lap before, so that no index is negative.
            let slot = |place: f32| math::round_to_int((place + round - shift) * slots.per_metre - 0.5);
            for index in slot(from)..slot(to) + 1 {
                let member = if index < slots.count { index } else { index - slots.count };
                let identity = math::scramble(first.wrapping_add(member as u32));
                let draw = |bit: u32| f32::from((identity >> bit) as u8) * (1.0 / 256.0);
                let place = shift + ((index - slots.count) as f32 + 0.05 + 0.9 * draw(24)) * slots.length;
                if (from..to).contains(&place) {
                    let along = if sense > 0.0 { place } else { round - place };
                    let aside = math::lerp(file.aside.0, file.aside.1, draw(16)) * circuit.width * 0.5;
                    let (position, heading) = self.stand(along, sense, aside, circuit.total);
                    let phase = math::fract(walked * file.cycles + draw(20));
                    visit(Traveller { position, heading, phase, identity });
                }
            }
        }
    }

    /// The position and heading `along` the lane and `aside` to the right, going out (`sense` 1) or back (−1).
    fn stand(&self, along: f32, sense: f32, aside: f32, total: f32) -> (Vec3, Vec3) {
        let lane = self.heading + self.bend * (along - self.span[0]);
        // On a gentle bend one step of Newton's method restores the length, with no root or division.
        let squared = lane.length_squared();
        let lane =
            if squared > 0.98 { lane * (1.5 - 0.5 * squared) } else { lane.unit_or(self.heading) } * sense;
        let centre = self.start + self.direction * (along - self.span[0]);
        if along > TURNING && along < total - TURNING {
            return (centre + lane.to_right() * aside, lane);
        }
        // Near either end, the side that they keep to shrinks to nothing as they swing round to the left.
        let turn = (min(total - along, TURNING) - min(along, TURNING)) * (PI * 0.5 / TURNING) * sense;
        let (sin, cos) = math::sin_cos(turn);
        (centre + lane.to_right() * (aside * cos), lane * cos + lane.to_right() * sin)
    }
}
