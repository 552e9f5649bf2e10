//! Finds an arm, whether it is held out or lies against the body.

use std::ops::RangeInclusive;

use glam::{FloatExt, Vec2, Vec3, vec2};

use super::{Frame, rows};
use crate::character::grid::{Mask, middle};
use crate::character::numbers::{cheapest, distance_to_line, likeness, linear, median, ramp};
use crate::character::skeleton::Side;

/// Where the elbow is, as a share of the way from the shoulder joint to the fingertips.
pub const ELBOW: f32 = 0.4;
/// Where the wrist is.
pub const WRIST: f32 = 0.78;
/// An arm's usual radius along it, against that of the upper arm.
const TAPER: [(f32, f32); 6] =
    [(0.0, 1.05), (0.2, 1.0), (ELBOW, 0.88), (WRIST, 0.6), (0.88, 0.62), (1.0, 0.35)];
/// The usual length of an arm to its fingertips, and those that are tried, as shares of the body.
const USUAL_LENGTH: f32 = 0.46;
const LENGTHS: RangeInclusive<f32> = 0.33..=0.69;
/// An arm is measured across at this many equal steps, and at its end.
const STEPS: usize = 50;

pub struct Arm {
    /// The ends of each line across it, from the shoulder on: the one that is nearer the body, then the other.
    sections: Vec<[Vec2; 2]>,
    /// The usual radius of such a figure's upper arm.
    pub radius: f32,
    /// The pixels that show it.
    pub region: Mask,
    /// Whether the hand was found, rather than guessed.
    pub shows_hand: bool,
    /// Whether the hand lies against the body.
    pub touches: bool,
}

impl Arm {
    /// The line across it, `share` of the way along.
    pub fn section(&self, share: f32) -> [Vec2; 2] {
        self.sections[(share * STEPS as f32).round() as usize]
    }

    pub fn length(&self) -> f32 {
        self.joint(0.0).distance(self.joint(ELBOW)) + self.joint(ELBOW).distance(self.joint(1.0))
    }

    /// The middle of the line across it.
    pub fn joint(&self, share: f32) -> Vec2 {
        let [inner, outer] = self.section(share);
        inner.midpoint(outer)
    }
}

/// Two straight bones.
#[derive(Clone, Copy)]
struct Bones {
    shoulder: Vec2,
    elbow: Vec2,
    tip: Vec2,
}

impl Bones {
    fn at(&self, share: f32) -> Vec2 {
        match share < ELBOW {
            true => self.shoulder.lerp(self.elbow, share / ELBOW),
            false => self.elbow.lerp(self.tip, (share - ELBOW) / (1.0 - ELBOW)),
        }
    }

    fn distance(&self, point: Vec2) -> f32 {
        distance_to_line(point, self.shoulder, self.elbow).min(distance_to_line(point, self.elbow, self.tip))
    }
}

/// Finds both arms. One that lies against the body may run on into a bare leg, so it takes its length from the other.
pub(super) fn find(frame: &Frame) -> [Arm; 2] {
    let mut arms = Side::BOTH.map(|side| find_one(frame, side, LENGTHS));
    let lengths = arms.each_ref().map(|arm| arm.length() / frame.body());
    let doubt =
        |side: Side| f32::from(arms[side as usize].touches) + (lengths[side as usize] - USUAL_LENGTH).abs();
    let [sure, unsure] =
        if doubt(Side::Right) < doubt(Side::Left) { Side::BOTH } else { [Side::Left, Side::Right] };
    if arms[unsure as usize].touches && (lengths[0] - lengths[1]).abs() > 0.04 {
        let length = lengths[sure as usize];
        arms[unsure as usize] = find_one(frame, unsure, length - 0.02..=length + 0.02);
    }
    arms
}

fn find_one(frame: &Frame, side: Side, lengths: RangeInclusive<f32>) -> Arm {
    let radius = 0.034 * frame.body() * frame.girth;
    let bones =
        to_fingertips(frame, fit(frame, side, shoulder(frame, side, radius), radius, lengths), radius);
    let (sections, is_free) = sections(frame, side, &bones, radius);
    let mut region = frame.cutout.mask.map(|_, _| false);
    // Neighbouring lines lie a few pixels apart, and farther on the outside of a bend.
    for pair in sections.windows(2) {
        for between in 0..12 {
            let [inner, outer] = [0, 1].map(|end| pair[0][end].lerp(pair[1][end], between as f32 / 11.0));
            let outward = (outer - inner).normalize_or_zero();
            for step in 0..2 * (inner.distance(outer) as i32 + 4) {
                let cell = (inner + outward * step as f32 / 2.0).as_ivec2();
                if region.contains(cell) {
                    region[cell] = frame.cutout.mask[cell];
                }
            }
        }
    }
    let hand = (WRIST * STEPS as f32) as usize + 1..STEPS - 1;
    let share = |count: f32| count / hand.len() as f32;
    let touches = share(hand.clone().filter(|&step| is_free[step]).count() as f32) < 0.5;
    let color = |step: usize| frame.cutout.colors.at(sections[step][0].midpoint(sections[step][1]));
    // A hand is often in less light than the face, but still nearer to its colour than to the sleeve's.
    let sleeve = color(STEPS * 3 / 5);
    let is_bare = |color: Vec3| {
        likeness(color, frame.skin) > 0.4 || color.distance(frame.skin) < 0.7 * color.distance(sleeve)
    };
    let shows_hand =
        !touches || share(hand.clone().filter(|&step| is_bare(color(step))).count() as f32) > 0.4;
    Arm { sections, radius, region, shows_hand, touches }
}

/// The shoulder joint: as far out as the chest allows, and an arm's radius under the outline.
fn shoulder(frame: &Frame, side: Side, radius: f32) -> Vec2 {
    let middle = frame.axis[0].x;
    let out = |y: f32| (frame.central.at(y).end(side) - middle) * side.sign();
    let chest = rows(frame.level(0.14), frame.level(0.24)).map(out).fold(f32::MAX, f32::min);
    let far =
        (out(frame.level(0.11)) - radius).min(chest + 0.3 * radius).max(chest.min(0.098 * frame.body()));
    let x = middle + far * side.sign();
    let slope = rows(frame.chin, frame.level(0.12)).find(|&y| frame.cutout.mask.at(vec2(x, y)));
    vec2(x, (slope.unwrap_or(frame.level(0.06)) + radius).clamp(frame.level(0.05), frame.level(0.16)))
}

/// Tries every pose of two bones for the one that stays just inside the outline, covers what juts out from the
/// body, and ends in the colour of the face.
fn fit(frame: &Frame, side: Side, shoulder: Vec2, radius: f32, lengths: RangeInclusive<f32>) -> Bones {
    const SPACING: i32 = 7;
    let (mask, body) = (&frame.cutout.mask, frame.body());
    let juts_out = |point: &Vec2| {
        let beyond = |x: f32| (point.x - x) * side.sign();
        let is_apart =
            beyond(frame.central.at(point.y).end(side)) > 0.0 && beyond(frame.middle_at(point.y)) > 0.0;
        match point.y {
            y if y < frame.level(0.33) => is_apart || (y > frame.chin && beyond(shoulder.x) > radius),
            y if y < frame.crotch - 0.03 * body => is_apart,
            // Lower down, a leg is apart from the middle too, but a hand is thinner and lies beside it.
            y if y < frame.crotch + 0.1 * body => {
                is_apart && beyond(frame.middle_at(y)) > 0.125 * body * frame.girth
            }
            _ => false,
        }
    };
    let sparse = mask.members().filter(|cell| cell.x % SPACING == 0 && cell.y % SPACING == 0);
    let jutting: Vec<Vec2> = sparse.map(middle).filter(juts_out).collect();
    let share_of_arm = (SPACING * SPACING) as f32 / (radius * body * 0.8);
    let skin =
        |point: Vec2| if mask.at(point) { likeness(frame.cutout.colors.at(point), frame.skin) } else { 0.0 };
    let radii: Vec<(f32, f32)> = (2..=20)
        .map(|step| step as f32 / 20.0)
        .map(|share| (share, radius * linear(&TAPER, share)))
        .collect();

    let direction = |degrees: i32| {
        let turn = Vec2::from_angle((degrees as f32).to_radians());
        vec2(turn.y * side.sign(), turn.x)
    };
    let hanging = |share: f32| shoulder + Vec2::Y * USUAL_LENGTH * body * share;
    let mut best = (f32::MAX, Bones { shoulder, elbow: hanging(ELBOW), tip: hanging(1.0) });
    for length in (1..50).map(|step| step as f32 * 0.02).filter(|length| lengths.contains(length)) {
        for raised in (-9..=165).step_by(3) {
            let elbow = shoulder + direction(raised) * length * body * ELBOW;
            if frame.depths.at(elbow) < 0.0 {
                continue;
            }
            for bend in (-120..=132).step_by(4) {
                let tip = elbow + direction(raised + bend) * length * body * (1.0 - ELBOW);
                let bones = Bones { shoulder, elbow, tip };
                let misfit = |&(share, radius): &(f32, f32)| {
                    let depth = frame.depths.at(bones.at(share)) / radius;
                    2.5 * (0.7 - depth).max(0.0) + 0.45 * (depth - 1.1).clamp(0.0, 1.5)
                };
                let hand = [0.84, 0.9, 0.96].map(|share| skin(bones.at(share))).iter().sum::<f32>() / 3.0;
                let mut cost = radii.iter().map(misfit).sum::<f32>() / radii.len() as f32
                    + 0.3 * (bend as f32 / 60.0).abs()
                    + 0.05 * ((length - USUAL_LENGTH) / 0.05).powi(2).min(6.0)
                    + 0.35 * (1.0 - hand)
                    + 0.12 * skin(bones.at(1.05));
                if cost < best.0 {
                    let missed =
                        jutting.iter().map(|&point| ramp(radius, 1.8 * radius, bones.distance(point)));
                    cost += 3.0 * share_of_arm * missed.sum::<f32>();
                }
                if cost < best.0 {
                    best = (cost, bones);
                }
            }
        }
    }
    best.1
}

/// Lengthens an arm to the end of its hand, if that is near and free. Thin fingers count for little in the fit.
fn to_fingertips(frame: &Frame, bones: Bones, radius: f32) -> Bones {
    let along = (bones.tip - bones.elbow).normalize_or(Vec2::Y);
    let is_hand = |far: f32| {
        [-0.4, 0.0, 0.4]
            .iter()
            .any(|across| frame.cutout.mask.at(bones.tip + along * far + along.perp() * radius * *across))
    };
    let is_clear = |way: f32| !frame.cutout.mask.at(bones.tip + along.perp() * 1.8 * radius * way);
    let end = rows(0.0, 2.5 * radius).find(|&far| !is_hand(far)).filter(|_| is_clear(-1.0) && is_clear(1.0));
    Bones { tip: bones.tip + along * end.unwrap_or(0.0), ..bones }
}

/// The lines across the arm, and for each whether there is background at both of its ends.
fn sections(frame: &Frame, side: Side, bones: &Bones, radius: f32) -> (Vec<[Vec2; 2]>, Vec<bool>) {
    let (mask, colors) = (&frame.cutout.mask, &frame.cutout.colors);
    let shares = || (0..=STEPS).map(|step| step as f32 / STEPS as f32);
    let along = |share: f32| (bones.at(share + 0.08) - bones.at(share - 0.08)).normalize_or(Vec2::Y);
    let outward = |share: f32| -along(share).perp() * side.sign();

    let (mut reaches, mut is_free) = (Vec::new(), Vec::new());
    for share in shares() {
        let (center, usual) = (bones.at(share), radius * linear(&TAPER, share));
        let point = |far: f32| center + outward(share) * far;
        let limit = if share < 0.1 { 1.7 * usual } else { usual + 1.1 * radius };
        let outline = |way: f32| rows(0.0, limit).find(|&far| !mask.at(point(far * way)));
        // Where the outline is not the arm's, its edge is the strongest one at about the usual distance.
        let edge = |way: f32, expected: f32| {
            let contrast = |far: f32| {
                let across = |shift: f32| {
                    let color = |far: f32| colors.at(point(far * way) + along(share) * shift);
                    color(far - 1.5).distance(color(far + 1.5)).min(70.0)
                };
                [-6.0, -2.0, 2.0, 6.0].map(across).iter().sum::<f32>() / 4.0
            };
            let candidates = (-6..=6).map(|step| expected + usual * step as f32 / 10.0);
            cheapest(candidates, |&far| 40.0 * (far - expected).abs() / usual - contrast(far))
                .unwrap_or(expected)
        };
        let (inner, outer) = (outline(-1.0), outline(1.0));
        is_free.push(inner.is_some() && outer.is_some());
        let outer = outer.unwrap_or_else(|| edge(1.0, usual));
        let expected = (2.0 * usual - outer).max(0.5 * usual);
        let inner =
            if share < 0.1 { usual.min(outer) } else { inner.unwrap_or_else(|| edge(-1.0, expected)) };
        reaches.push([inner, outer]);
    }
    let section = |(step, share): (usize, f32)| {
        let around = &reaches[step.saturating_sub(2)..(step + 3).min(STEPS + 1)];
        let [inner, outer] = [0, 1].map(|end| median(around.iter().map(|reach| reach[end])));
        // No part of an arm is thinner than half of what is usual.
        let spare = (radius * linear(&TAPER, share) * 1.1.lerp(0.9, share) - inner - outer).max(0.0) / 2.0;
        [-inner - spare, outer + spare].map(|far| bones.at(share) + outward(share) * far)
    };
    (shares().enumerate().map(section).collect(), is_free)
}
