//! Where a picture goes, and the cameras that fill it.

use glam::{Affine3, Mat3, Mat4, Vec2, Vec3, Vec4};
use serde::{Deserialize, Serialize};

use super::{Blend, Material};
use crate::{Canvas, Color, Rect, Size};

/// A picture that a device shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Screen {
    /// The main screen; in stereo, what the left eye sees of it.
    Main,
    /// What the right eye sees of the main screen.
    RightEye,
    /// Another screen.
    Second,
}

impl Screen {
    /// Every screen, in the order of `screen as usize`.
    pub const ALL: [Self; 3] = [Self::Main, Self::RightEye, Self::Second];
}

/// Begins a screen's picture: colour is cleared to `clear` and depth to 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Target {
    /// Which picture; each at most once in a list.
    pub screen: Screen,
    /// Its size, which may change from frame to frame.
    pub size: Size,
    /// Whether views cover the four [`Self::SAMPLES`] of each pixel. A triangle is still shaded once a
    /// pixel, at its centre. The samples are averaged before post passes and quads.
    pub multisample: bool,
    /// The colour where nothing is drawn. Its alpha is ignored.
    pub clear: Color,
    /// A small picture that the views are drawn on, and that is then enlarged.
    pub canvas: Option<Canvas>,
}

impl Target {
    /// The standard 4× sample positions, from a pixel's top left.
    pub const SAMPLES: [Vec2; 4] =
        [Vec2::new(0.375, 0.125), Vec2::new(0.875, 0.375), Vec2::new(0.125, 0.625), Vec2::new(0.625, 0.875)];

    /// The main screen, with one sample a pixel.
    pub const fn new(size: Size, clear: Color) -> Self {
        Self { screen: Screen::Main, size, multisample: false, clear, canvas: None }
    }
}

/// A camera, the range of depths that it sees, and the air in front of it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct View {
    /// The pixels that it fills; none outside change.
    pub viewport: Rect,
    /// From the world to the camera, which looks along its −Z. A point's depth is its −Z there.
    pub view_from_world: Affine3,
    /// How it projects.
    pub lens: Lens,
    /// What it clips, and where it stores depth.
    pub depth: DepthRange,
    /// For materials that are `hazed`.
    pub haze: Option<Haze>,
}

impl View {
    /// A perspective view of a whole target, with a vertical field of view in radians and no haze.
    pub fn perspective(size: Size, view_from_world: Affine3, fov_y: f32, depth: DepthRange) -> Self {
        let aspect = size.width as f32 / size.height as f32;
        let half_extent = Vec2::new(aspect, 1.0) * libm::tanf(fov_y / 2.0);
        let lens = Lens { perspective: true, half_extent, shift: Vec2::ZERO };
        Self { viewport: size.into(), view_from_world, lens, depth, haze: None }
    }

    /// The view in which X and Y are a target's pixels, and Z from −1 to 1 runs from near to far.
    pub fn overlay(size: Size) -> Self {
        let half_extent = size.to_vec2() / 2.0;
        let flip = Mat3::from_diagonal(Vec3::new(1.0, -1.0, -1.0));
        Self {
            viewport: size.into(),
            view_from_world: Affine3::from_mat3_translation(
                flip,
                Vec3::new(-half_extent.x, half_extent.y, -1.0),
            ),
            lens: Lens { perspective: false, half_extent, shift: Vec2::ZERO },
            depth: DepthRange::new(0.0, 2.0),
            haze: None,
        }
    }

    /// The `view_from_world` of an upright camera at `eye` that looks at `target`.
    pub fn look_at(eye: Vec3, target: Vec3) -> Affine3 {
        let back = (eye - target).normalize_or(Vec3::Z);
        let right = Vec3::Y.cross(back).normalize_or(Vec3::X);
        let rotation = Mat3::from_cols(right, back.cross(right), back).transpose();
        Affine3::from_mat3_translation(rotation, -(rotation * eye))
    }

    /// The projection. Visible points have X (right) and Y (up) from −W to W, and Z from 0 (near) to W (far).
    pub fn clip_from_view(&self) -> Mat4 {
        let (scale, shift) = (self.lens.half_extent.recip(), self.lens.shift);
        let DepthRange { near, far, .. } = self.depth;
        let per_metre = 1.0 / (near - far);
        let (z, w) = if self.lens.perspective {
            let z = Vec4::new(-shift.x, -shift.y, far * per_metre, -1.0);
            (z, Vec4::Z * (near * z.z))
        } else {
            (Vec4::Z * per_metre, Vec4::new(shift.x, shift.y, near * per_metre, 1.0))
        };
        Mat4::from_cols(Vec4::X * scale.x, Vec4::Y * scale.y, z, w)
    }

    /// [`Self::clip_from_view`] after the camera.
    pub fn clip_from_world(&self) -> Mat4 {
        self.clip_from_view() * Mat4::from(self.view_from_world)
    }

    /// The haze that `material` gets in this view.
    pub fn haze_for(&self, material: &Material) -> Option<Haze> {
        let haze = self.haze.filter(|_| material.hazed)?;
        Some(if material.blend == Blend::Additive { Haze { color: Color::BLACK, ..haze } } else { haze })
    }
}

/// How a view projects.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Lens {
    /// Whether things shrink with depth; otherwise the view is orthographic.
    pub perspective: bool,
    /// Half the width and height seen, in metres; with perspective, at a depth of one metre.
    pub half_extent: Vec2,
    /// Slides the picture right and up, in half viewports: how two eyes converge.
    pub shift: Vec2,
}

/// The depths that a view sees, and its part of the depth buffer.
///
/// Several views with their own slices give a 16-bit buffer both a close near plane and a distant horizon.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct DepthRange {
    /// Metres; what is nearer is clipped. With perspective, at least 0.01.
    pub near: f32,
    /// Metres; what is farther is clipped.
    pub far: f32,
    /// The buffer values of `near` and `far`, in order, within 0 to 1. They may be equal, as for a sky.
    pub slice: [f32; 2],
}

impl DepthRange {
    /// A range that takes the whole buffer.
    pub const fn new(near: f32, far: f32) -> Self {
        Self { near, far, slice: [0.0, 1.0] }
    }
}

/// Air that hides what is far away.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Haze {
    /// What things fade to. Its alpha is ignored.
    pub color: Color,
    /// How fast.
    pub curve: HazeCurve,
}

/// How haze grows with depth.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum HazeCurve {
    /// A ramp.
    Linear {
        /// The depth in metres up to which the air is clear.
        start: f32,
        /// The depth in metres from which nothing shows.
        end: f32,
    },
    /// `1 − exp(−(depth × density)²)`.
    Squared {
        /// Per metre.
        density: f32,
    },
}

impl HazeCurve {
    /// The share of haze, from 0 to 1, in the colour of a fragment at `depth` metres.
    pub fn amount(self, depth: f32) -> f32 {
        match self {
            Self::Linear { start, end } => ((depth - start) / (end - start)).clamp(0.0, 1.0),
            Self::Squared { density } => 1.0 - libm::expf(-(depth * density) * (depth * density)),
        }
    }
}
