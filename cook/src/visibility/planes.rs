//! Sorts a cluster's triangles by their planes.

use glam::Vec3;
use grapnel_scene::pack::Surface;
use grapnel_scene::planes::Plane;

use crate::cells::{Cell, Cluster, LOW};

/// Parallel triangles whose leads are closer than this share a plane: a few metres in a usual cluster.
const LEADS_APART: u8 = 24;

pub(super) fn of(cluster: &Cluster, cell: &Cell, surfaces: &[Surface], unit: f32) -> Vec<Plane> {
    let bounds = cluster.packed.bounds;
    let center = Vec3::from(bounds.center.map(f32::from));
    let reach = bounds.extent.map(f32::from).iter().sum::<f32>().max(1.0);
    let mut planes: Vec<Plane> = Vec::new();
    for (bit, triangle) in cell.triangles[cluster.triangles.clone()].iter().enumerate() {
        // The ground is seldom seen from below, so its many planes are not worth their tests.
        let is_ground = triangle.normal.y > 0.9 && triangle.corners[0].position.y < cell.extent.low.y + LOW;
        let always = is_ground || surfaces[triangle.surface as usize].two_sided;
        let exact = if always { Vec3::ZERO } else { triangle.normal * Plane::NORMAL_LEN };
        let lead = (exact.dot(center - triangle.corners[0].position / unit) / reach).ceil() as i8;
        let is_close = |plane: &Plane| {
            let apart = (Vec3::from(plane.normal.map(f32::from)) - exact).abs().max_element();
            apart <= Plane::SPREAD as f32 && plane.lead.abs_diff(lead) < LEADS_APART
        };
        let place = planes.iter().position(is_close).unwrap_or(planes.len());
        let normal = exact.round().to_array().map(|part| part as i8);
        planes.extend((place == planes.len()).then_some(Plane { normal, lead, bits: 0 }));
        (planes[place].lead, planes[place].bits) =
            (planes[place].lead.max(lead), planes[place].bits | 1 << bit);
    }
    planes
}
