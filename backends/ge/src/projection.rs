//! A projection that makes up for how the GE rounds.
//!
//! An upright or level edge crosses a whole line of pixel centres at once. So a hundredth of a pixel decides whether
//! a thin post or ledge is drawn, and the GE would be out by that much, in two ways:
//!
//! - Its floats keep 16 bits. What the view matrix loses by that is small, so the projection's empty elements can
//!   carry it. The projection's own two scales are shared with the viewport's, in a ratio that loses next to nothing.
//! - It rounds a vertex up from 5/8 of a subpixel, not from a half. The picture is slid by the difference.

use glam::{Affine3, Mat3, Mat4, Vec2, Vec4, Vec4Swizzles};
use grapnel_hal::View;

use crate::words::float;

/// An eighth of a subpixel, in pixels.
const ROUNDING_LAG: f32 = 1.0 / 128.0;

/// What the viewport's scale may be multiplied by, each with its reciprocal. The products fit the GE's floats.
/// The GE does not clip at the viewport, so a larger one changes nothing else.
static STRETCHES: [(f32, f32); 32] = {
    let mut stretches = [(1.0, 1.0); 32];
    let mut n = 0;
    while n < stretches.len() {
        let stretch = 1.0 + n as f32 / stretches.len() as f32;
        stretches[n] = (stretch, 1.0 / stretch);
        n += 1;
    }
    stretches
};

/// The registers that lead from a view's camera space to pixels.
pub(crate) struct Projection {
    /// To the GE's clip space, where Z runs from −W.
    pub matrix: Mat4,
    /// Pixels for each unit of clip X and Y over W.
    pub viewport_scale: Vec2,
}

impl Projection {
    /// `world_from_view` is the inverse of the view's camera.
    pub fn new(view: &View, world_from_view: &Affine3) -> Self {
        let lost = lost_by_rounding(&view.view_from_world, world_from_view);
        let restored = |row: Vec4| {
            row + lost.matrix3.transpose_mul_vec3(row.xyz()).extend(lost.translation.dot(row.xyz()))
        };
        let rows = view.clip_from_view().transpose();
        let [x, y, z, w] = [rows.x_axis, rows.y_axis, rows.z_axis, rows.w_axis].map(restored);

        // Scaling all four rows moves nothing, and makes the large element of W exact again.
        let unit = if view.lens.perspective { -1.0 / w.z } else { 1.0 };
        let half = view.viewport.size().to_vec2() * 0.5;
        let x = (x + w * (ROUNDING_LAG / half.x)) * unit;
        let y = (y - w * (ROUNDING_LAG / half.y)) * unit;
        let (stretch_x, shrink_x) = best_stretch(x.x);
        let (stretch_y, shrink_y) = best_stretch(y.y);
        Self {
            matrix: Mat4::from_cols(x * shrink_x, y * shrink_y, (z * 2.0 - w) * unit, w * unit).transpose(),
            viewport_scale: half * Vec2::new(stretch_x, -stretch_y),
        }
    }
}

/// What must be added to a point in camera space, as a function of that point, once the camera has been rounded.
fn lost_by_rounding(view_from_world: &Affine3, world_from_view: &Affine3) -> Affine3 {
    let remainders = view_from_world.to_cols_array().map(|value| value - f32::from_bits(float(value) << 8));
    let lost = Affine3::from_cols_array(&remainders) * *world_from_view;
    // A camera that flattens the world has no inverse to go by.
    if lost.matrix3.abs_diff_eq(Mat3::ZERO, 0.01) { lost } else { Affine3::ZERO }
}

/// An entry of [`STRETCHES`] that leaves `scale` close to one of the GE's floats, or else the closest.
fn best_stretch(scale: f32) -> (f32, f32) {
    /// In the last place of a whole float. It is about a ten-thousandth of a pixel at the screen's edge.
    const CLOSE: i32 = 4;
    let (mut best, mut least) = (&STRETCHES[0], i32::MAX);
    for entry @ (_, shrink) in &STRETCHES {
        let remainder = i32::from((scale * shrink).to_bits() as i8).abs();
        if remainder < least {
            (best, least) = (entry, remainder);
            if least <= CLOSE {
                break;
            }
        }
    }
    *best
}
