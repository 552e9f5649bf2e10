//! Paints the sides and the back of a head.

use glam::{FloatExt, IVec2, Vec3, vec2};

use super::{Cloth, Painter};
use crate::character::measure::Measures;
use crate::character::numbers::{ease, hue_distance, likeness, linear, luma, median_color, ramp};

/// What covers the back of a head, be it hair, a hat or a hood.
#[derive(Default)]
pub struct Hair {
    /// For each row of texels.
    colors: Vec<Vec3>,
    /// Whether it hides the ears and the neck.
    is_long: bool,
}

impl Painter<'_> {
    pub(super) fn hair(&self, cloths: &[Cloth]) -> Hair {
        let Measures { top, chin, skin, .. } = *self.measures;
        let share = |y: usize| ramp(top, chin, self.lines[y].at(0.0).y);
        let rows = |from: f32, to: f32| (0..cloths.len()).filter(move |&y| (from..to).contains(&share(y)));
        let is_covered = |color: &Vec3| likeness(*color, skin) < 0.5;
        let across =
            |y: usize| (-5..=5).map(move |step| self.source.sample(self.lines[y].at(step as f32 * 0.17)));
        let crown: Vec<Vec3> = rows(0.03, 0.22).flat_map(across).collect();
        let mut covered: Vec<Vec3> = crown.iter().copied().filter(is_covered).collect();
        if covered.len() * 4 < crown.len() {
            covered = crown;
        }
        // The lighter part is the shine of a lamp overhead.
        covered.sort_by(|a, b| luma(*a).total_cmp(&luma(*b)));
        let usual = median_color(&covered[..(covered.len() * 2).div_ceil(3)]);

        let temples = median_color(&rows(0.28, 0.42).map(|y| cloths[y].color).collect::<Vec<_>>());
        let lower = if is_covered(&temples) && luma(temples) < luma(usual) + 25.0 { temples } else { usual };
        let is_hair = |color: &Vec3| {
            hue_distance(*color, lower).min(hue_distance(*color, usual)) < hue_distance(*color, skin)
        };
        let edges =
            |y: usize| [-0.96, -0.86, 0.86, 0.96].map(|across| self.source.sample(self.lines[y].at(across)));
        let hairy = |from: f32, to: f32| {
            rows(from, to).flat_map(edges).filter(is_hair).count() as f32
                / rows(from, to).flat_map(edges).count() as f32
        };
        // Fair hair is much like skin, but it also hides how the head narrows to the neck.
        let width = |share: f32| self.measures.trunk.at(top.lerp(chin, share)).width();
        let enough = if width(0.9).min(width(1.0)) > width(0.45) { 0.4 } else { 0.7 };
        let color = |y: usize| {
            usual
                .lerp(cloths[y].color, 0.5 * ease(0.25, 0.1, share(y)))
                .lerp(lower, ease(0.2, 0.35, share(y)))
        };
        Hair {
            colors: (0..cloths.len()).map(color).collect(),
            // A beard covers the jaw too, but not the ears.
            is_long: hairy(0.47, 0.62) > enough && hairy(0.62, 0.8) > enough,
        }
    }

    pub(super) fn head(&self, front: Vec3, hair: &Hair, y: usize, turn: f32, texel: IVec2) -> Vec3 {
        let Measures { top, chin, skin, .. } = *self.measures;
        let share = ramp(top, chin, self.lines[y].at(0.0).y);
        // Faint strands keep hair from looking painted on.
        let strand = noise(texel.x) + 0.8 * noise(texel.x * 31 + (texel.y + texel.x * 5) / 7);
        let color = hair.colors[y];
        let color =
            (color + strand * (5.0 + 0.06 * color) * (1.0 - likeness(color, skin))) * 1.0.lerp(0.88, share);
        // Short hair ends over the ears, and lower at the nape.
        let hairline =
            linear(&[(0.42, 0.42), (0.54, 0.48), (0.64, 0.72), (0.85, 0.82)], turn) + strand * 0.02;
        let neck = skin * (0.68 + 0.2 * ramp(0.0, 160.0, luma(skin)));
        let short = color.lerp(neck, ease(hairline - 0.03, hairline + 0.03, share));
        // An ear is a light rim round a darker hollow.
        let from_ear = vec2((turn - 0.53) / 0.06, (share - 0.58) / 0.11).length();
        let ear = neck * linear(&[(0.2, 0.75), (0.7, 1.12), (1.0, 0.85)], from_ear);
        let back = if hair.is_long { color } else { short.lerp(ear, ease(1.1, 0.9, from_ear)) };
        front.lerp(back, ease(0.36, 0.48, turn + if hair.is_long { 0.06 } else { 0.0 }))
    }
}

/// A number from −0.5 to 0.5 that seems unrelated to those of the seeds beside it.
fn noise(seed: i32) -> f32 {
    f32::from(((seed as u32).wrapping_mul(0x9e37_79b9) >> 13).wrapping_pow(2).to_le_bytes()[1]) / 255.0 - 0.5
}
