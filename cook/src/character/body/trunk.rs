//! Builds the trunk, with any coat or skirt.

use glam::{FloatExt, Vec3};

use super::{Builder, Loft, Part, Quarter, Ring, Section, cap, heights};
use crate::character::measure::Measures;
use crate::character::mesh::Weights;
use crate::character::numbers::{linear, ramp};
use crate::character::skeleton::{Bone, Side};

const TRUNK: &Quarter = &[(0.0, 1.0), (0.48, 0.95), (0.86, 0.6), (1.0, 0.0)];
/// Each half of a skirt goes with one leg, so it reaches round that leg nearly to the middle.
const SKIRT: &Quarter = &[(0.0, 1.0), (0.3, 1.0), (0.82, 0.72), (1.0, 0.0)];

impl Builder<'_> {
    /// Half of the trunk's depth at a height.
    pub(super) fn trunk_depth(&self, y: f32) -> f32 {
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

    pub(super) fn trunk(&self, neck: Ring) -> Loft {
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
}
