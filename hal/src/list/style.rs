//! The two things that looks are made of: how vertices are treated, and a small picture enlarged.

use glam::{Vec2, Vec3, Vec4};
use serde::{Deserialize, Serialize};

use super::Light;
use crate::{Color, Features, Rect, Size, Vertex};

/// How vertices are treated by the draws that follow, up to the next style or view. Each field is a line or two
/// of a vertex program, and the methods here are those lines.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Style {
    /// The side in pixels of a grid that vertices jump to; 0 for none. See [`Self::snapped`].
    pub snap: u8,
    /// Textures lose their perspective beyond this depth in metres; from 0.01 to 1,000. See [`Self::affine_weight`].
    pub affine: Option<f32>,
    /// How far a skinned vertex moves along its normal; from −256 to 256. See [`Self::swollen`].
    pub swell: f32,
    /// Whether a skinned vertex's texture coordinates come from its normal. See [`Self::ramp_uv`].
    pub ramp: bool,
}

impl Style {
    /// The style that a view starts with, which changes nothing.
    pub const PLAIN: Self = Self { snap: 0, affine: None, swell: 0.0, ramp: false };
    /// A vertex whose W is less than this is not snapped.
    pub const LEAST_SNAPPED_W: f32 = 0.01;

    /// The features that it uses.
    pub fn features(&self) -> Features {
        let mut features = Features::empty();
        features.set(Features::SNAP, self.snap != 0);
        features.set(Features::AFFINE, self.affine.is_some());
        features.set(Features::SWELL, self.swell != 0.0);
        features.set(Features::RAMP, self.ramp);
        features
    }

    /// Moves a point in clip space to the nearest corner of the grid, which starts at the viewport's top left.
    /// It happens before clipping and culling, and leaves Z and W.
    pub fn snapped(&self, clip: Vec4, viewport: Size) -> Vec4 {
        if self.snap == 0 || clip.w < Self::LEAST_SNAPPED_W {
            return clip;
        }
        let (top_left, cells) = (Vec2::new(-1.0, 1.0), viewport.to_vec2() / (2.0 * f32::from(self.snap)));
        let cells = cells * Vec2::new(1.0, -1.0);
        let corner = ((Vec2::new(clip.x, clip.y) / clip.w - top_left) * cells + 0.5).floor();
        ((corner / cells + top_left) * clip.w).extend(clip.z).extend(clip.w)
    }

    /// The weight Q of a vertex with this clip W. `uv × Q` and Q are clipped and interpolated with perspective
    /// like any other value, and each fragment divides the one by the other. So the mapping is affine where
    /// all of a triangle lies beyond the depth, and stays true around the camera, where W may be negative.
    pub fn affine_weight(&self, w: f32) -> f32 {
        self.affine.map_or(1.0, |depth| w.max(depth))
    }

    /// A skinned vertex's position in steps, before its bones move it. The normal is not normalised, so its
    /// length says how far each vertex goes. A backend may round the result to a position that a mesh can hold.
    pub fn swollen(&self, vertex: &Vertex) -> Vec3 {
        Vec3::from(vertex.position.map(f32::from)) + Vec3::from(vertex.normal.map(f32::from)) * self.swell
    }

    /// The texture coordinates that [`Self::ramp`] gives a vertex with this unit normal in the world. The mesh's
    /// own coordinates and the material's `uv_offset` play no part. The vertex is lit as ever.
    pub fn ramp_uv(light: &Light, normal: Vec3) -> Vec2 {
        Vec2::from(light.beams.map(|beam| 0.5 + 0.5 * normal.dot(beam.direction)))
    }
}

/// A small picture that a target's views are drawn on, in place of the target itself. That target has
/// one sample a pixel, and no post.
///
/// It is cleared as the target would be, and viewports lie inside it. After the views, each of its pixels is
/// copied to a square of the target, in [`Self::area`]; the rest of the target is black. That copy adds none of
/// a 16-bit target's own dither. Quads are then drawn in the target's pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Canvas {
    /// From 1 × 1 to [`Self::covering`] the target.
    pub size: Size,
    /// The side of each square; from 2 to 64, or 1 if it is dithered.
    pub scale: u32,
    /// Whether each pixel goes through [`Self::dithered`] on the way.
    pub dither: bool,
}

impl Canvas {
    /// The largest scale.
    pub const MAX_SCALE: u32 = 64;
    /// What [`Self::dithered`] adds, by row and then column.
    pub const DITHER: [[i8; 4]; 4] = [[-4, 0, -3, 1], [2, -2, 3, -1], [-3, 1, -4, 0], [3, -1, 2, -2]];

    /// The smallest canvas that covers `target` at this scale, without dither.
    pub fn covering(target: Size, scale: u32) -> Self {
        let size = Size::new(target.width.div_ceil(scale), target.height.div_ceil(scale));
        Self { size, scale, dither: false }
    }

    /// The features that it uses.
    pub fn features(&self) -> Features {
        if self.dither { Features::CANVAS | Features::CANVAS_DITHER } else { Features::CANVAS }
    }

    /// The pixels of `target` that it fills. They are centred, and start with the whole of its first pixel's
    /// square; the last column and row of squares may be cut short.
    pub fn area(&self, target: Size) -> Rect {
        let width = (self.size.width * self.scale).min(target.width);
        let height = (self.size.height * self.scale).min(target.height);
        Rect::new((target.width - width) / 2, (target.height - height) / 2, width, height)
    }

    /// The canvas's pixel (`x`, `y`) in 15 bits: [`Self::DITHER`] is added to each channel, which is clamped,
    /// cut to five bits, and widened again by repeating its high bits.
    pub fn dithered(color: Color, x: u32, y: u32) -> Color {
        let [r, g, b] = [color.r, color.g, color.b].map(|channel| {
            let high = channel.saturating_add_signed(Self::DITHER[y as usize % 4][x as usize % 4]) & 0xf8;
            high | high >> 5
        });
        Color::rgb(r, g, b)
    }
}
