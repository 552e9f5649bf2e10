//! How a view's depths reach the depth buffer, and how haze follows them.
//!
//! The fog table has 128 entries over the whole depth buffer. With Z ÷ W in the buffer, all beyond a few metres
//! would share the last one. The GPU can store any mix of Z and W instead, and so depths that are linear in metres.
//!
//! Where the table would still be too coarse, as for a narrow slice or a short ramp, or where depth cannot be
//! linear, a second texture unit looks the haze up in a ramp. That is exact for any view, and costs a texel.

use glam::{Mat4, Vec4};
use grapnel_hal::*;

use crate::words::FOG_ENTRIES;

/// The most metres that a linear buffer may span, which leaves steps of a millimetre.
const LONGEST_LINEAR: f32 = 16_384.0;
/// The most that the fog table may miss a haze curve by: two levels.
const TABLE_ERROR: f32 = 2.0 / 255.0;
/// Texels along the ramp.
const RAMP_LEN: u32 = 256;
/// Depth × density at the end of the ramp, where squared haze rounds to 1.
const RAMP_REACH: f32 = 2.6;

/// Where a fragment's haze comes from.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum HazeSource {
    Table,
    Ramp,
}

/// All that the GPU is told of a view's lens and depths.
pub(crate) struct Projection {
    /// From the camera's space: clip X, Y, Z and W, then the place on the haze ramp.
    pub rows: [Vec4; 5],
    /// Whether the buffer takes `Z × scale + W × offset`, or that over W.
    pub times_w: bool,
    pub scale: f32,
    pub offset: f32,
    pub haze: HazeSource,
}

impl Projection {
    pub fn new(view: &View, pass: Pass) -> Self {
        let DepthRange { near, far, slice: [from, to] } = view.depth;
        let perspective = view.lens.perspective;
        // Views that share part of the buffer but not a range must spread their depths as the reference does.
        let rival = |other: &View| {
            let [other_from, other_to] = other.depth.slice;
            other_from < to
                && from < other_to
                && (other.depth, other.lens.perspective) != (view.depth, perspective)
        };
        let times_w = perspective
            && far - near <= LONGEST_LINEAR * (to - from)
            && !pass.views().any(|(other, _)| rival(other));

        // Z runs from −W at near to 0 at far. It is not taken from the HAL's, since that would cancel.
        let depth = -Vec4::Z;
        let z = (depth - Vec4::W * far) * (if perspective { near } else { 1.0 } / (far - near));
        let Mat4 { x_axis: x, y_axis: y, w_axis: w, .. } = view.clip_from_view().transpose();

        let per_entry = (far - near) / ((to - from) * FOG_ENTRIES as f32);
        let (along_ramp, error) = match view.haze.map(|haze| haze.curve) {
            None => (Vec4::ZERO, 0.0),
            Some(HazeCurve::Linear { start, end }) => {
                ((depth - Vec4::W * start) / (end - start), per_entry / (4.0 * (end - start)))
            }
            Some(HazeCurve::Squared { density }) => {
                (depth * (density / RAMP_REACH), (per_entry * density) * (per_entry * density) / 4.0)
            }
        };
        let ramp = (along_ramp * (RAMP_LEN - 1) as f32 + Vec4::W * 0.5) / RAMP_LEN as f32;
        let tabled = (times_w || !perspective) && error <= TABLE_ERROR;
        Self {
            rows: [y, -x, z, w, ramp],
            times_w,
            scale: if times_w { to / far - from / near } else { to - from },
            offset: if times_w { to / far } else { to },
            haze: if tabled { HazeSource::Table } else { HazeSource::Ramp },
        }
    }
}

/// For a linear buffer: each entry's share of the fragment's own colour, and the step to the next entry's.
pub(crate) fn fog_table(curve: HazeCurve, depth: DepthRange) -> [u32; FOG_ENTRIES] {
    let DepthRange { near, far, slice: [from, to] } = depth;
    let metres = (far - near) / (to - from);
    let clarity = |entry: usize| {
        let amount = curve.amount(near + (entry as f32 / FOG_ENTRIES as f32 - from) * metres);
        ((1.0 - amount) * 2047.0 + 0.5) as u32
    };
    let mut next = clarity(0);
    core::array::from_fn(|entry| {
        let own = core::mem::replace(&mut next, clarity(entry + 1));
        own << 13 | next.wrapping_sub(own) & 0x1fff
    })
}

/// Linear haze in red, and squared haze in alpha.
pub(crate) fn ramp() -> Image {
    Image::from_fn(Size::new(RAMP_LEN, Texture::MIN_SIDE), |x, _| {
        let along = x as f32 / (RAMP_LEN - 1) as f32;
        let squared = HazeCurve::Squared { density: RAMP_REACH }.amount(along);
        Color::from_vec4(Vec4::new(along, 0.0, 0.0, squared))
    })
}
