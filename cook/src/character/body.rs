//! Builds a figure's shape and skeleton to its measures.
//!
//! Each part is a *loft*: rings of points joined into a tube. A ring's width comes from the picture, and its depth from
//! the usual proportions. The head, the trunk and the legs share rings where they meet. An arm starts in a ball around
//! its joint, which stays round however far the arm turns from where the picture has it.

use glam::{FloatExt, Vec2, Vec3, vec2};

use super::measure::{ANKLE, ELBOW, Measures, Outline, Span, WRIST};
use super::mesh::{Placement, Weights};
use super::numbers::{cheapest, linear, ramp};
use super::skeleton::{Bone, PerBone, Side, Skeleton};

/// How far across and how far forward each point of a quarter of a ring is, from the front to the side.
type Quarter = [(f32, f32)];

const LIMB: &Quarter = &[(0.0, 1.0), (0.72, 0.72), (1.0, 0.0)];
const SHOE: &Quarter = &[(0.0, 1.0), (0.85, 0.75), (1.0, 0.0)];
const HEAD: &Quarter = &[(0.0, 1.0), (0.48, 0.92), (0.85, 0.6), (1.0, 0.0)];
const TRUNK: &Quarter = &[(0.0, 1.0), (0.48, 0.95), (0.86, 0.6), (1.0, 0.0)];
/// Each half of a skirt goes with one leg, so it reaches round that leg nearly to the middle.
const SKIRT: &Quarter = &[(0.0, 1.0), (0.3, 1.0), (0.82, 0.72), (1.0, 0.0)];

/// How far a foot reaches behind its ankle, to the joint of its toes, and to their tips, as shares of the body.
pub const HEEL: f32 = 0.04;
const BALL: f32 = 0.07;
pub const TOES: f32 = 0.125;

#[derive(Clone, Copy, PartialEq)]
pub enum Part {
    Head,
    Trunk,
    Arm(Side),
    Leg(Side),
}

#[derive(Clone, Copy)]
pub struct Point {
    pub position: Vec3,
    /// The point of the cut-out that shows it, or what is in front of it.
    pub seen: Vec2,
    pub weights: Weights,
}

/// Points from the middle of the back, round by the picture's left to the front, and on by its right.
pub type Ring = Vec<Point>;

pub struct Loft {
    pub part: Part,
    /// From the top, or from the shoulder. A ring that is one point closes the tube.
    pub rings: Vec<Ring>,
}

pub struct Body {
    pub lofts: Vec<Loft>,
    pub skeleton: Skeleton,
    pub placement: Placement,
}

/// A cut through a part, in pixels.
struct Section {
    /// Its ends in the picture, from the left.
    ends: [Vec2; 2],
    /// How far forward its back, its sides and its front are.
    depths: [f32; 3],
}

impl Section {
    fn level(span: Span, y: f32, depths: [f32; 3]) -> Self {
        Self { ends: [vec2(span.left, y), vec2(span.right, y)], depths }
    }
}

struct Builder<'a> {
    measures: &'a Measures,
    placement: Placement,
    /// The height from the chin to the soles.
    body: f32,
}

impl Body {
    /// Builds a figure that is `height` metres tall.
    pub fn new(measures: &Measures, height: f32) -> Self {
        let origin = vec2(measures.legs[0].hip.midpoint(measures.legs[1].hip).x, measures.sole);
        let placement = Placement { origin, scale: height / (measures.sole - measures.top) };
        let builder = Builder { measures, placement, body: measures.body() };
        let head = builder.head();
        let trunk = builder.trunk(head.rings[head.rings.len() - 1].clone());
        let limbs = Side::BOTH.map(|side| [builder.arm(side), builder.leg(side, &trunk)]);
        let lofts = [head, trunk].into_iter().chain(limbs.into_iter().flatten()).collect();
        Self { lofts, skeleton: Skeleton::new(PerBone::from_fn(|bone| builder.joint(bone))), placement }
    }
}

/// The `fixed` heights, and `extra` more wherever straight lines between them miss the outline most.
fn heights(outline: &Outline, fixed: &[f32], extra: usize) -> Vec<f32> {
    let mut heights = fixed.to_vec();
    heights.sort_by(f32::total_cmp);
    heights.dedup_by(|next, kept| *next - *kept < 2.0);
    for _ in 0..extra {
        let gaps = heights.windows(2).enumerate();
        let candidates = gaps
            .flat_map(|(gap, pair)| (pair[0] as i32 + 4..pair[1] as i32 - 3).map(move |y| (gap, y as f32)));
        let worst = cheapest(candidates, |&(gap, y)| {
            let (from, to) = (heights[gap], heights[gap + 1]);
            let miss = |side| {
                let line = outline.at(from).end(side).lerp(outline.at(to).end(side), ramp(from, to, y));
                (line - outline.at(y).end(side)).abs()
            };
            // Of equal misses, the one in the middle of a long gap matters most.
            -(miss(Side::Left) + miss(Side::Right) + 0.5) * (y - from).min(to - y).sqrt()
        });
        if let Some((gap, y)) = worst {
            heights.insert(gap + 1, y);
        }
    }
    heights
}

/// A ring that has shrunk to one point, `shift` from the middle of `ring`.
fn cap(ring: &Ring, shift: Vec3, weights: Weights) -> Ring {
    let position = ring.iter().map(|point| point.position).sum::<Vec3>() / ring.len() as f32 + shift;
    ring.iter().map(|point| Point { position, weights, ..*point }).collect()
}

impl Builder<'_> {
    /// The ring round a section. `weights` is told how far across, from −1 to 1, and how far forward each point is.
    fn ring(&self, quarter: &Quarter, section: Section, weights: impl Fn(f32, f32) -> Weights) -> Ring {
        let Section { ends: [left, right], depths: [back, sides, front] } = section;
        let last = quarter.len() - 1;
        let point = |index: usize| {
            let (quadrant, step) = (index / last, index % last);
            let (across, deep) = quarter[if quadrant % 2 == 0 { step } else { last - step }];
            let across = if quadrant < 2 { -across } else { across };
            let forward = sides.lerp(if quadrant == 1 || quadrant == 2 { front } else { back }, deep);
            let seen = left.lerp(right, (across + 1.0) / 2.0);
            Point {
                position: self.placement.to_model(seen, forward),
                seen,
                weights: weights(across, forward),
            }
        };
        (0..4 * last).map(point).collect()
    }

    /// The height of each bone of the spine's joint.
    fn spine(&self, bone: Bone) -> f32 {
        let Measures { top, chin, hips, .. } = *self.measures;
        let neck = chin.lerp(self.measures.shoulders(), 0.35);
        match bone {
            Bone::Spine => hips.lerp(neck, 0.26),
            Bone::Spine1 => hips.lerp(neck, 0.47),
            Bone::Spine2 => hips.lerp(neck, 0.7),
            Bone::Neck => neck,
            Bone::Head => chin.lerp(top, 0.15),
            _ => hips.lerp(neck, 0.08),
        }
    }

    fn joint(&self, bone: Bone) -> Vec3 {
        let Measures { arms, legs, trunk, .. } = self.measures;
        let on_arm = |side: Side, share| {
            self.placement.to_model(arms[side as usize].joint(share), self.arm_forward(side, share))
        };
        let on_leg = |side: Side, point: Vec2| self.placement.to_model(self.grounded(side, point), 0.0);
        match bone {
            Bone::Hips => self.placement.to_model(vec2(self.placement.origin.x, self.spine(bone)), 0.0),
            Bone::Shoulder(side) => self.joint(Bone::Neck).lerp(on_arm(side, 0.0), 0.3),
            Bone::Arm(side) => on_arm(side, 0.0),
            Bone::ForeArm(side) => on_arm(side, ELBOW),
            Bone::Hand(side) => on_arm(side, WRIST),
            Bone::UpLeg(side) => on_leg(side, legs[side as usize].hip),
            Bone::Leg(side) => on_leg(side, legs[side as usize].knee),
            Bone::Foot(side) => on_leg(side, legs[side as usize].ankle),
            Bone::ToeBase(side) => {
                self.joint(Bone::Foot(side)).with_y(0.0).with_z(BALL * self.body * self.placement.scale)
            }
            _ => self.placement.to_model(vec2(trunk.at(self.spine(bone)).middle(), self.spine(bone)), 0.0),
        }
    }

    fn head(&self) -> Loft {
        let Measures { top, chin, ref trunk, .. } = *self.measures;
        let level = |share: f32| top.lerp(chin, share);
        let skull = (trunk.at(level(0.4)).width() + trunk.at(level(0.55)).width()) / 4.0;
        let radius = skull.min(0.42 * (chin - top)).lerp(skull, 0.3);
        let rings =
            heights(trunk, &[0.03, 0.14, 0.32, 0.52, 0.68, 0.82, 0.97].map(level), 2).into_iter().map(|y| {
                let (share, span) = (ramp(top, chin, y), trunk.at(y));
                let half = span.width() / 2.0;
                // The crown and any hat are round. The face is upright, and under the skull the back is neck or hair.
                let round = half * radius / skull;
                let front = round.lerp(
                    radius * linear(&[(0.5, 1.0), (0.82, 1.0), (1.0, 0.88)], share),
                    ramp(0.3, 0.5, share),
                );
                let back = round * linear(&[(0.5, 1.2), (0.85, 0.95)], share);
                let sides = radius * linear(&[(0.6, 0.0), (1.0, 0.1)], share);
                let weights = |_, forward: f32| match forward < sides {
                    true => Weights::between(Bone::Head, Bone::Neck, 0.6 * ramp(0.75, 1.0, share)),
                    false => Weights::of(Bone::Head),
                };
                let mut ring = self.ring(HEAD, Section::level(span, y, [-back, sides, front * 1.1]), weights);
                let nose =
                    linear(&[(0.5, 0.0), (0.68, 0.16), (0.82, 0.02)], share) * radius.min(0.06 * self.body);
                ring[6].position.z += nose * self.placement.scale;
                ring
            });
        let mut rings: Vec<Ring> = rings.collect();
        let crown = Vec3::Y * (level(0.03) - top) * self.placement.scale;
        rings.insert(0, cap(&rings[0], crown, Weights::of(Bone::Head)));

        let y = chin + 0.008 * self.body;
        let neck = trunk.at(y);
        let neck = Span::around(neck.middle(), neck.width().min(trunk.at(level(0.97)).width() * 1.25));
        let depth = (neck.width() / 2.0).min(radius);
        let section = Section::level(neck, y, [-depth, -0.1 * depth, (0.8 * depth).min(0.55 * radius)]);
        rings.push(self.ring(HEAD, section, |_, _| Weights::of(Bone::Neck)));
        Loft { part: Part::Head, rings }
    }

    /// Half of the trunk's depth at a height.
    fn trunk_depth(&self, y: f32) -> f32 {
        let Measures { chin, waist, hips, crotch, ref trunk, .. } = *self.measures;
        let shoulders = self.measures.shoulders();
        let chest = shoulders.lerp(waist, 0.45);
        let half = |y: f32| trunk.at(y).width() / 2.0;
        // People differ less in depth than in the width that their clothes give them.
        let usual = ((half(chest) + half(waist) + half(hips)) / 3.0 * 0.7).max(0.072 * self.body);
        let depth = |y: f32, ratio: f32| (half(y) * ratio).lerp(usual, 0.5);
        let pelvis = depth(hips, 0.66);
        let keys = [
            (chin, (half(chin) * 0.9).min(usual * 0.7)),
            (shoulders, usual * 0.85),
            (chest, depth(chest, 0.76)),
            (waist, depth(waist, 0.68)),
            (hips, pelvis),
            (crotch, pelvis * 0.95),
        ];
        let flare = (half(y) - half(hips)) * 0.7 * ramp(hips, crotch, y);
        linear(&keys, y) + flare.max(-0.1 * pelvis)
    }

    /// The weights at a height of a leg, or of the side of a skirt that goes with it.
    fn leg_weights(&self, side: Side, y: f32) -> Weights {
        let (leg, body) = (&self.measures.legs[side as usize], self.body);
        let chain = [
            (leg.hip.y - 0.035 * body, Bone::Hips),
            (self.measures.crotch + 0.02 * body, Bone::UpLeg(side)),
            (leg.knee.y - 0.04 * body, Bone::UpLeg(side)),
            (leg.knee.y + 0.04 * body, Bone::Leg(side)),
        ];
        Weights::along(&chain, y)
    }

    fn trunk_weights(&self, y: f32, across: f32) -> Weights {
        let Measures { hips, crotch, hem, .. } = *self.measures;
        let side = if across < 0.0 { Side::Right } else { Side::Left };
        if y > hips - 0.035 * self.body {
            let strongest = |side| self.leg_weights(side, y).strongest();
            return match across == 0.0 {
                true if hem.is_none() || y < crotch => Weights::of(Bone::Hips),
                true => Weights::between(strongest(Side::Right), strongest(Side::Left), 0.5),
                false => self.leg_weights(side, y),
            };
        }
        if across.abs() > 0.8 && (self.spine(Bone::Neck)..self.spine(Bone::Spine2)).contains(&y) {
            return Weights::between(Bone::Spine2, Bone::Shoulder(side), 0.6 * across.abs());
        }
        let within = |from, to| (self.spine(from).lerp(self.spine(to), 0.5), from);
        let chain = [
            (self.measures.chin, Bone::Neck),
            (self.spine(Bone::Neck) + 0.01 * self.body, Bone::Spine2),
            (self.spine(Bone::Spine2), Bone::Spine2),
            within(Bone::Spine1, Bone::Spine2),
            within(Bone::Spine, Bone::Spine1),
            (self.spine(Bone::Hips), Bone::Hips),
        ];
        Weights::along(&chain, y)
    }

    fn trunk(&self, neck: Ring) -> Loft {
        let Measures { chin, waist, hips, crotch, hem, ref legs, .. } = *self.measures;
        let (body, shoulders) = (self.body, self.measures.shoulders());
        let mut fixed = vec![
            chin.lerp(shoulders, 0.5),
            shoulders,
            shoulders.lerp(waist, 0.45),
            waist,
            hips - 0.03 * body,
        ];
        let outline = &self.measures.trunk;
        match hem {
            None => fixed.push(crotch - 0.035 * body),
            Some(hem) => {
                let knees = legs[0].knee.y.midpoint(legs[1].knee.y);
                let bends =
                    [crotch - 0.02 * body, crotch + 0.03 * body, knees - 0.04 * body, knees + 0.04 * body];
                fixed.extend(bends.into_iter().filter(|&y| y < hem - 0.035 * body).chain([hem]));
            }
        }
        let ring = |y: f32| {
            // The outline at a hem itself is partly the legs'.
            let measured = hem.map_or(y, |hem| y.min(hem - 0.022 * body));
            let (span, depth) = (outline.at(measured), self.trunk_depth(measured));
            // The shoulders and the seat lie farther back than the belly.
            let lean = depth * linear(&[(chin, -0.15), (shoulders, -0.1), (waist, 0.08), (hips, -0.06)], y);
            let quarter = if hem.is_some() && y > hips { SKIRT } else { TRUNK };
            let section = Section::level(span, y, [lean - depth, lean, lean + depth]);
            self.ring(quarter, section, |across, _| self.trunk_weights(y, across))
        };
        let levels = heights(outline, &fixed, if hem.is_some() { 2 } else { 3 });
        let mut rings: Vec<Ring> = [neck].into_iter().chain(levels.iter().map(|&y| ring(y))).collect();
        if let Some(hem) = hem {
            let last = rings.len() - 1;
            rings.push(cap(
                &rings[last],
                Vec3::Y * 0.03 * body * self.placement.scale,
                self.trunk_weights(hem, 0.0),
            ));
        }
        Loft { part: Part::Trunk, rings }
    }

    /// How far forward an arm is, `share` of the way along. A hand that touches the body lies toward its front.
    fn arm_forward(&self, side: Side, share: f32) -> f32 {
        let lift = if self.measures.arms[side as usize].touches { 0.045 } else { 0.0 };
        self.body * (lift * ramp(ELBOW, 1.0, share) - 0.006)
    }

    fn arm(&self, side: Side) -> Loft {
        let arm = &self.measures.arms[side as usize];
        let chain = [
            (ELBOW - 0.08, Bone::Arm(side)),
            (ELBOW + 0.08, Bone::ForeArm(side)),
            (WRIST - 0.04, Bone::ForeArm(side)),
            (WRIST + 0.04, Bone::Hand(side)),
        ];
        let ring = |[inner, outer]: [Vec2; 2], share: f32| {
            let half = inner.distance(outer) / 2.0;
            // A hand is as broad from its thumb to its little finger whichever way the picture has it turned.
            let hand = arm.radius * linear(&[(0.88, 0.8), (0.98, 0.5)], share);
            let depth = half.min(half.lerp(arm.radius, 0.5)).lerp(hand, ramp(WRIST, 0.88, share));
            let forward = self.arm_forward(side, share);
            let ends = if side == Side::Right { [outer, inner] } else { [inner, outer] };
            let section = Section { ends, depths: [forward - depth, forward, forward + depth] };
            self.ring(LIMB, section, |_, _| Weights::along(&chain, share))
        };
        let (socket, [inner, outer]) = (arm.joint(0.0), arm.section(0.0));
        let back = (socket - arm.joint(0.14)).normalize_or_zero() * inner.distance(outer) / 2.0;
        let dome = ring([inner, outer].map(|end| socket.lerp(end, 0.72) + back * 0.6), 0.0);
        let shares = [0.0, 0.14, ELBOW - 0.1, ELBOW, ELBOW + 0.1, WRIST - 0.08, WRIST, 0.88, 0.98];
        let shift = |by: Vec2| Vec3::new(by.x, -by.y, 0.0) * self.placement.scale;
        let mut rings = vec![cap(&dome, shift(back * 0.28), Weights::of(Bone::Arm(side))), dome];
        rings.extend(shares.map(|share| ring(arm.section(share), share)));
        let tip = shift(arm.joint(1.0) - arm.joint(0.98));
        rings.push(cap(&rings[rings.len() - 1], tip, Weights::of(Bone::Hand(side))));
        Loft { part: Part::Arm(side), rings }
    }

    /// Stretches a leg so that its foot is of the usual height and stands on the ground.
    fn grounded(&self, side: Side, point: Vec2) -> Vec2 {
        let Measures { crotch, hem, sole, ref legs, .. } = *self.measures;
        let leg = &legs[side as usize];
        let from = hem.unwrap_or(crotch).min(leg.ankle.y - 0.05 * self.body);
        let drops =
            [(from, 0.0), (leg.ankle.y, sole - ANKLE * self.body - leg.ankle.y), (leg.sole, sole - leg.sole)];
        // A long skirt would be squeezed when the clips bring the feet together, so they start that way.
        let is_gown = hem.is_some_and(|hem| hem > sole - 0.15 * self.body);
        let inward =
            if is_gown { (leg.hip.x - leg.ankle.x) * ramp(leg.hip.y, leg.ankle.y, point.y) } else { 0.0 };
        point + vec2(inward, linear(&drops, point.y))
    }

    fn leg(&self, side: Side, trunk: &Loft) -> Loft {
        let Measures { crotch, hem, .. } = *self.measures;
        let (leg, body) = (&self.measures.legs[side as usize], self.body);
        let (knee, ankle) = (leg.knee.y, leg.ankle.y);
        // What a skirt hides is left out, so that it cannot come through.
        let start = hem.map_or(crotch + 0.025 * body, |hem| (hem - 0.045 * body).min(ankle - 0.03 * body));
        let bends =
            [knee - 0.045 * body, knee, knee + 0.045 * body, hem.map_or(0.0, |hem| hem + 0.025 * body)];
        let mut fixed = vec![start, ankle];
        fixed.extend(bends.into_iter().filter(|y| (start + 3.0..ankle - 3.0).contains(y)));
        let thigh = self.trunk_depth(crotch) * 0.9;
        let shank = heights(&leg.outline, &fixed, 3).into_iter().map(|y| {
            let span = leg.outline.at(y);
            let depth = (span.width() / 2.0 * 1.05).min(thigh);
            let calf = depth * linear(&[(knee, 0.0), (knee.lerp(ankle, 0.3), -0.15), (ankle, 0.0)], y);
            let weights = match y >= ankle && hem.is_none_or(|hem| hem < ankle) {
                true => Weights::between(Bone::Leg(side), Bone::Foot(side), 0.4),
                false => self.leg_weights(side, y),
            };
            self.ring(LIMB, Section::level(span, y, [calf - depth, calf, calf + depth]), |_, _| weights)
        });
        let mut rings: Vec<Ring> = shank.chain(self.shoe(side)).collect();
        for point in rings.iter_mut().flatten() {
            let grounded = self.grounded(side, self.placement.to_cutout(point.position));
            point.position = self.placement.to_model(grounded, 0.0).with_z(point.position.z);
        }
        rings.push(cap(&rings[rings.len() - 1], Vec3::ZERO, Weights::of(Bone::Foot(side))));
        if hem.is_none() {
            rings.insert(0, self.groin(side, &trunk.rings[trunk.rings.len() - 1]));
        }
        Loft { part: Part::Leg(side), rings }
    }

    /// The top of a leg: its half of the trunk's last ring, closed by a point between the legs.
    fn groin(&self, side: Side, pelvis: &Ring) -> Ring {
        let seen = vec2(pelvis[6].seen.x, self.measures.crotch + 0.008 * self.body);
        let between =
            Point { position: self.placement.to_model(seen, 0.0), seen, weights: Weights::of(Bone::Hips) };
        let from =
            |indices: [usize; 8]| indices.map(|index| pelvis.get(index).copied().unwrap_or(between)).to_vec();
        const BETWEEN: usize = usize::MAX;
        from(if side == Side::Right {
            [1, 2, 3, 4, 5, 6, BETWEEN, 0]
        } else {
            [11, 0, BETWEEN, 6, 7, 8, 9, 10]
        })
    }

    /// The rings of a foot, which points ahead wherever it does in the picture.
    fn shoe(&self, side: Side) -> [Ring; 3] {
        let (leg, body) = (&self.measures.legs[side as usize], self.body);
        let ankle = leg.outline.at(leg.ankle.y).width();
        let widest = (0.075 * body).max(ankle);
        [(0.35, 0.055), (0.68, TOES - 0.008), (1.0, TOES)].map(|(share, front): (f32, f32)| {
            let y = leg.ankle.y.lerp(leg.sole, share);
            let shown = leg.outline.at(leg.ankle.y.lerp(leg.sole, share.min(0.72)));
            let width = shown.width().clamp(0.045 * body, widest);
            let stray = 0.015 * body;
            let span = Span::around(shown.middle().clamp(leg.ankle.x - stray, leg.ankle.x + stray), width);
            let front = (front * body).max(ankle * 0.6);
            let depths = [-HEEL * body, if share > 0.5 { BALL * body } else { 0.01 * body }, front];
            let bone =
                |forward| if forward > (BALL + 0.01) * body { Bone::ToeBase(side) } else { Bone::Foot(side) };
            let mut ring =
                self.ring(SHOE, Section::level(span, y, depths), |_, forward| Weights::of(bone(forward)));
            for point in &mut ring {
                point.seen.x = shown.left.lerp(shown.right, ramp(span.left, span.right, point.seen.x));
            }
            ring
        })
    }
}
