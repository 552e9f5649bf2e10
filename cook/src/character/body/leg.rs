//! Builds a leg and its foot.

use glam::{FloatExt, Vec2, Vec3, vec2};

use super::{BALL, Builder, HEEL, LIMB, Loft, Part, Point, Quarter, Ring, Section, TOES, cap, heights};
use crate::character::measure::{ANKLE, Measures, Span};
use crate::character::mesh::Weights;
use crate::character::numbers::{linear, ramp};
use crate::character::skeleton::{Bone, Side};

/// Stands for the point between the legs, in a list of the pelvis's points.
const BETWEEN: usize = usize::MAX;
const SHOE: &Quarter = &[(0.0, 1.0), (0.85, 0.75), (1.0, 0.0)];

impl Builder<'_> {
    /// The weights at a height of a leg, or of the side of a skirt that goes with it.
    pub(super) fn leg_weights(&self, side: Side, y: f32) -> Weights {
        let (leg, body) = (&self.measures.legs[side as usize], self.body);
        let chain = [
            (leg.hip.y - 0.035 * body, Bone::Hips),
            (self.measures.crotch + 0.02 * body, Bone::UpLeg(side)),
            (leg.knee.y - 0.04 * body, Bone::UpLeg(side)),
            (leg.knee.y + 0.04 * body, Bone::Leg(side)),
        ];
        Weights::along(&chain, y)
    }

    /// Stretches a leg so that its foot is of the usual height and stands on the ground.
    pub(super) fn grounded(&self, side: Side, point: Vec2) -> Vec2 {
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

    pub(super) fn leg(&self, side: Side, trunk: &Loft) -> Loft {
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
