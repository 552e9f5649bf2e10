//! Builds the head and the neck.

use glam::{FloatExt, Vec3};

use super::{Builder, Loft, Part, Quarter, Ring, Section, cap, heights};
use crate::character::measure::{Measures, Span};
use crate::character::mesh::Weights;
use crate::character::numbers::{linear, ramp};
use crate::character::skeleton::Bone;

const HEAD: &Quarter = &[(0.0, 1.0), (0.48, 0.92), (0.85, 0.6), (1.0, 0.0)];

impl Builder<'_> {
    pub(super) fn head(&self) -> Loft {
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
}
