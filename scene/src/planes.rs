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

/// The triangles of a cluster that face one way and lie about in one plane.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Plane {
    /// Their normal times [`Self::NORMAL_LEN`]. Zero if they are always drawn.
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
    /// The most by which any part of a triangle's own normal differs from its plane's.
    pub const SPREAD: i32 = 2;
}

/// The bits of the planes that may face an eye that lies `offset` steps from the cluster's centre, give or take
/// `slack`.
#[inline(always)]
pub(crate) fn facing(planes: &[Plane], bounds: &Bounds, offset: Vec3, slack: i32) -> u32 {
    let [x, y, z] = offset.to_array().map(|steps| round(steps).clamp(-1 << 21, 1 << 21));
    let reach: i32 = bounds.extent.map(i32::from).iter().sum();
    let margin = (x.abs() + y.abs() + z.abs()) * Plane::SPREAD + slack * Plane::NORMAL_LEN as i32;
    planes.iter().fold(0, |seen, &Plane { normal, lead, bits }| {
        let [nx, ny, nz] = normal.map(i32::from);
        seen | bits & !((nx * x + ny * y + nz * z + i32::from(lead) * reach + margin) >> 31) as u32
    })
}
