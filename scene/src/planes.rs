//! Which triangles of a near cluster face the eye.
//!
//! Walls and ground are cut fine to hold their light, so a near cluster has few planes for its triangles. Testing
//! each is exact at any distance, and takes less memory than a table of [sightlines](crate::sight).

use bytemuck::{Pod, Zeroable};
use glam::Vec3;

use crate::math::round;
use crate::pack::Bounds;

/// The name of the blob that [lists](crate::pack::Lists) the planes of each cluster that has no table.
pub const BLOB: &str = "planes";

/// The triangles of a cluster that lie in one plane, or nearly.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Plane {
    /// Their normal times [`Self::NORMAL_LEN`], rounded. Zero if they have two sides.
    pub normal: [i8; 3],
    /// How far the cluster's centre lies in front of them, rounded up. The box's three extents add up to
    /// [`Self::NORMAL_LEN`] of these.
    pub lead: i8,
    /// A bit for each.
    pub bits: u32,
}

impl Plane {
    /// The length of a normal.
    pub const NORMAL_LEN: f32 = 126.0;
}

/// The bits of the planes that may face an eye that lies within `slack` steps of `eye`.
#[inline(always)]
pub(crate) fn facing(planes: &[Plane], bounds: &Bounds, eye: Vec3, slack: f32) -> u32 {
    let [x, y, z] =
        (eye - bounds.aabb().center).to_array().map(|steps| round(steps).clamp(-1 << 21, 1 << 21));
    let reach: i32 = bounds.extent.map(i32::from).iter().sum();
    // Rounding moved each part of a normal by up to a half.
    let margin =
        (x.abs() + y.abs() + z.abs()) / 2 + round((slack + 1.0) * Plane::NORMAL_LEN).clamp(0, 1 << 28);
    planes.iter().fold(0, |seen, &Plane { normal, lead, bits }| {
        let [nx, ny, nz] = normal.map(i32::from);
        seen | bits & !((nx * x + ny * y + nz * z + i32::from(lead) * reach + margin) >> 31) as u32
    })
}
