//! The look of the first 3D consoles.

use glam::{Mat3, Vec3};
use grapnel_hal::*;

use super::writer::{Item, ListWriter};
use crate::math::{max, min, round};

/// Few lines, dithered to 15 bits; vertices that jump from pixel to pixel; textures that swim; and close fog.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Psx {
    /// About how many lines are drawn. Each is a whole number of the screen's.
    pub lines: u32,
    /// The depths in metres at which fog starts and at which it hides everything; `None` keeps each view's haze.
    pub fog: Option<[f32; 2]>,
    /// How dark the gaps between lines are, from 0 to 1.
    pub scanlines: f32,
}

impl Default for Psx {
    fn default() -> Self {
        Self { lines: 240, fog: Some([14.0, 130.0]), scanlines: 0.0 }
    }
}

/// Textures keep their perspective within this many metres, as games of the time arranged by subdividing.
const TRUE_WITHIN: f32 = 2.5;
/// The share of fog in the sky. What is left shows the skyline faintly.
const SKY_FOG: f32 = 0.55;
const FARTHEST_FOG: f32 = 100_000.0;

impl Psx {
    /// A device that cannot dither a canvas halves its lines at least, or the look would hardly show.
    pub(super) fn canvas(&self, target: Size, features: Features) -> Canvas {
        let (lines, dither) = (self.lines.max(1), features.contains(Features::CANVAS_DITHER));
        let scale =
            (target.height.saturating_add(lines / 2) / lines).clamp(2 - u32::from(dither), Canvas::MAX_SCALE);
        Canvas { dither, ..Canvas::covering(target, scale) }
    }

    pub(super) fn haze(&self, view: &View, is_sky: bool, target: &Target) -> Option<Haze> {
        let Some([start, end]) = self.fog else { return view.haze };
        let curve = match is_sky {
            // So long a ramp is level over any sky.
            true => {
                HazeCurve::Linear { start: -SKY_FOG * MAX_MAGNITUDE, end: (1.0 - SKY_FOG) * MAX_MAGNITUDE }
            }
            false => {
                let start = min(max(start, -FARTHEST_FOG), FARTHEST_FOG);
                HazeCurve::Linear { start, end: min(max(end, start + 0.1), MAX_MAGNITUDE) }
            }
        };
        Some(Haze { color: view.haze.map_or(target.clear, |haze| haze.color), curve })
    }

    pub(super) fn restyle(&self, item: &mut Item, is_sky: bool, pixel_side: u32, features: Features) {
        let (style, material) = (&mut item.style, &mut item.draw.material);
        style.snap = if features.contains(Features::SNAP) && !is_sky { pixel_side as u8 } else { 0 };
        style.affine = features.contains(Features::AFFINE).then_some(TRUE_WITHIN);
        material.filter = Filter::Nearest;
        material.hazed |= is_sky && self.fog.is_some();
    }

    /// Darkens the foot of each of the canvas's lines. `texture` is made on first use.
    pub(super) fn draw_scanlines(
        &self,
        target: Size,
        canvas: Option<Canvas>,
        texture: &mut Option<TextureId>,
        out: &mut ListWriter,
    ) -> Result<()> {
        if self.scanlines <= 0.0 {
            return Ok(());
        }
        const PROFILE: [u8; 8] = [40, 0, 0, 40, 190, 255, 255, 190];
        let gap = || Image::from_fn(Size::new(8, 8), |_, y| Color::BLACK.with_alpha(PROFILE[y as usize]));
        let texture = *texture.insert(texture.map_or_else(|| out.picture(gap()), Ok)?);
        let (size, pitch) = (target.to_vec2(), canvas.map_or(2, |canvas| canvas.scale.max(2)));
        let color = Color::NEUTRAL.with_alpha((self.scanlines * 255.0) as u8);
        let quad = Quad::new([0.0, 0.0, size.x, size.y], [0.0, 0.0, 1.0, size.y / pitch as f32], color);
        out.list.label("scanlines");
        out.list.quads(Material::textured(texture).with_blend(Blend::Blended), target.into(), [quad]);
        Ok(())
    }
}

/// For a device that cannot snap: rounds cameras and bones as fixed-point hardware did, so that the picture
/// trembles by about a pixel all the same.
pub(super) fn coarsen(list: &mut CommandList) {
    let rounded = |matrix: Mat3, steps: f32| {
        let step = max(matrix.x_axis.length(), 1e-9) / steps;
        let round = |column: Vec3| (column / step).map(|steps| round(steps) as f32) * step;
        Mat3::from_cols(round(matrix.x_axis), round(matrix.y_axis), round(matrix.z_axis))
    };
    list.bones.iter_mut().for_each(|bone| bone.matrix3 = rounded(bone.matrix3, 48.0));
    for command in &mut list.commands {
        if let Command::View(View { view_from_world: camera, lens: Lens { perspective: true, .. }, .. }) =
            command
        {
            let (eye, matrix) = (camera.inverse().translation, rounded(camera.matrix3, 128.0));
            if eye.is_finite() {
                (camera.matrix3, camera.translation) = (matrix, -(matrix * eye));
            }
        }
    }
}
