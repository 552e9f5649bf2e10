//! Townsfolk, carts and birds. They have no state: each is a function of the tick, and only those near the
//! eye are worked out. They are scenery, and take no part in the rules.

use alloc::vec::Vec;
use core::f32::consts::{PI, TAU};

use glam::Vec3;

use crate::DT;
use crate::math::{self, Level, Norm, chance, max, min};
use crate::sites::{Lane, Sites};

/// Stretches that share one bounding ball.
const GROUP: usize = 16;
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
    /// Metres in one cycle of the legs or the wheels.
    cycle: f32,
    /// They keep out of narrower lanes.
    least_width: f32,
}

const FOLK: [File; 2] = [
    File { speed: 1.1, spacing: 34.0, aside: (0.75, 0.9), cycle: 1.25, least_width: 1.0 },
    File { speed: 1.6, spacing: 46.0, aside: (0.55, 0.68), cycle: 1.55, least_width: 1.0 },
];
const CARTS: File = File { speed: 2.4, spacing: 210.0, aside: (0.28, 0.32), cycle: 3.4, least_width: 7.0 };

/// One townsperson, cart or bird at one moment.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Figure {
    /// The point on the ground under it, or a bird's centre.
    pub position: Vec3,
    /// The level unit vector that it faces.
    pub heading: Vec3,
    /// Where its legs, wheels or wings are in their cycle, from zero to one.
    pub phase: f32,
    /// Scrambled bits that stay with it, to choose its looks.
    pub identity: u32,
}

/// A straight piece of a lane.
struct Stretch {
    ends: [Vec3; 2],
    /// At each end, the direction of the lane, halfway between the stretches that meet there.
    headings: [Vec3; 2],
    /// Metres along the lane at each end, and the lane's length.
    span: [f32; 2],
    total: f32,
    width: f32,
    lane: u32,
}

/// The lanes and roosts of a world, arranged for finding what is near.
pub struct Life {
    stretches: Vec<Stretch>,
    /// The centre and radius around each group of stretches.
    groups: Vec<(Vec3, f32)>,
    roosts: Vec<Vec3>,
}

impl Life {
    /// Arranges the sites' lanes and roosts.
    pub fn new(sites: &Sites) -> Self {
        let mut stretches = Vec::new();
        for (lane, Lane { points, width }) in (0..).zip(&sites.lanes) {
            let length = |index: usize| (points[index] - points[index - 1]).norm();
            let heading = |index: usize| {
                let (before, after) =
                    (points[index.saturating_sub(1)], points[(index + 1).min(points.len() - 1)]);
                let sum = (points[index] - before).level().unit() + (after - points[index]).level().unit();
                sum.unit_or(Vec3::X)
            };
            let (total, mut start) = ((1..points.len()).map(length).sum(), 0.0);
            for index in (1..points.len()).filter(|&index| length(index) > 1e-3) {
                let span = [start, start + length(index)];
                let (ends, headings) = ([points[index - 1], points[index]], [index - 1, index].map(heading));
                stretches.push(Stretch { ends, headings, span, total, width: *width, lane });
                start = span[1];
            }
        }
        let ball = |group: &[Stretch]| {
            let centre = group[group.len() / 2].ends[0];
            let reaches = group
                .iter()
                .flat_map(|stretch| stretch.ends.map(|end| (end - centre).norm() + stretch.width));
            (centre, reaches.fold(0.0, max))
        };
        Self { groups: stretches.chunks(GROUP).map(ball).collect(), stretches, roosts: sites.roosts.clone() }
    }

    /// Visits each townsperson within `range` metres of `eye`.
    pub fn folk(&self, tick: u32, eye: Vec3, range: f32, mut visit: impl FnMut(Figure)) {
        self.travellers(&FOLK, tick, eye, range, &mut visit);
    }

    /// Visits each cart within `range` metres of `eye`.
    pub fn carts(&self, tick: u32, eye: Vec3, range: f32, mut visit: impl FnMut(Figure)) {
        self.travellers(&[CARTS], tick, eye, range, &mut visit);
    }

    /// Visits each bird within `range` metres of `eye`. Birds circle counter-clockwise or clockwise by roost.
    pub fn birds(&self, tick: u32, eye: Vec3, range: f32, mut visit: impl FnMut(Figure)) {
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
                    visit(Figure { position, heading: outward.to_right() * -sense, phase, identity });
                }
            }
        }
    }

    fn travellers(&self, files: &[File], tick: u32, eye: Vec3, range: f32, visit: &mut dyn FnMut(Figure)) {
        let groups = self.groups.iter().zip(self.stretches.chunks(GROUP));
        let near = groups.filter(|((centre, radius), _)| within(*centre, eye, range + radius));
        for stretch in near.flat_map(|(_, stretches)| stretches) {
            let closest = math::nearest_on_segment(eye, stretch.ends[0], stretch.ends[1]);
            if !within(closest, eye, range + stretch.width) {
                continue;
            }
            for file in files.iter().filter(|file| stretch.width >= file.least_width) {
                stretch.travellers(file, tick as f32 * DT, &mut |figure| {
                    if within(figure.position, eye, range) {
                        visit(figure);
                    }
                });
            }
        }
    }
}

fn within(point: Vec3, eye: Vec3, range: f32) -> bool {
    point.distance_squared(eye) < range * range
}

impl Stretch {
    /// A file goes round a circuit twice the lane's length, one traveller to each equal slot of it. So the
    /// slots that overlap this stretch, outward and back, say who may be on it.
    fn travellers(&self, file: &File, seconds: f32, visit: &mut dyn FnMut(Figure)) {
        let circuit = 2.0 * self.total;
        let count = (circuit / file.spacing) as i32;
        if count == 0 {
            return;
        }
        let (slot, walked) = (circuit / count as f32, seconds * file.speed);
        let shift = math::fract(walked / circuit) * circuit;
        for (sense, [from, to]) in
            [(1.0, self.span), (-1.0, [circuit - self.span[1], circuit - self.span[0]])]
        {
            let slots = [from, to].map(|end| math::floor((end - shift) / slot) as i32);
            for index in slots[0]..=slots[1] {
                let identity = math::scramble(self.lane << 16 ^ file.speed.to_bits())
                    .wrapping_add(index.rem_euclid(count) as u32);
                let identity = math::scramble(identity);
                let round = shift + (index as f32 + chance(identity)) * slot;
                if !(from..to).contains(&round) {
                    continue;
                }
                let along = if sense > 0.0 { round } else { circuit - round };
                let share = (along - self.span[0]) / (self.span[1] - self.span[0]);
                let lane = self.headings[0].lerp(self.headings[1], share).unit_or(self.headings[0]) * sense;
                let aside = math::lerp(file.aside.0, file.aside.1, chance(identity ^ 1)) * self.width * 0.5;
                // Near either end, the side that they keep to shrinks to nothing as they swing round to the left.
                let left = if sense > 0.0 { self.total - along } else { along };
                let (leaving, arriving) = (min((self.total - left) / TURNING, 1.0), min(left / TURNING, 1.0));
                let (sin, cos) = math::sin_cos((arriving - leaving) * (PI * 0.5));
                visit(Figure {
                    position: self.ends[0].lerp(self.ends[1], share) + lane.to_right() * (aside * cos),
                    heading: lane * cos + lane.to_right() * sin,
                    phase: math::fract(walked / file.cycle + chance(identity ^ 2)),
                    identity,
                });
            }
        }
    }
}
