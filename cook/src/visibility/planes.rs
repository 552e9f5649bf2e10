//! Sorts a cluster's triangles by their planes.

use std::collections::BTreeMap;

use glam::Vec3;
use grapnel_scene::pack::Surface;
use grapnel_scene::planes::Plane;

use crate::cells::{Cell, Cluster};

pub(super) fn of(cluster: &Cluster, cell: &Cell, surfaces: &[Surface], unit: f32) -> Vec<Plane> {
    let bounds = cluster.packed.bounds;
    let center = Vec3::from(bounds.center.map(f32::from));
    let reach = bounds.extent.map(f32::from).iter().sum::<f32>().max(1.0);
    let mut planes = BTreeMap::<_, u32>::new();
    for (bit, triangle) in cell.triangles[cluster.triangles.clone()].iter().enumerate() {
        let two_sided = surfaces[triangle.surface as usize].two_sided;
        let normal = if two_sided { Vec3::ZERO } else { triangle.normal * Plane::NORMAL_LEN };
        let lead = (normal.dot(center - triangle.corners[0].position / unit) / reach).ceil();
        *planes.entry((normal.round().to_array().map(|part| part as i8), lead as i8)).or_default() |=
            1 << bit;
    }
    planes.into_iter().map(|((normal, lead), bits)| Plane { normal, lead, bits }).collect()
}
