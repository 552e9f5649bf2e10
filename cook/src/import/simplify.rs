//! Takes triangles out of what is too fine for a device.

use glam::Vec3;
use meshopt::{SimplifyOptions, VertexDataAdapter};

use super::shape;
use crate::ir::Patch;

/// About `share` of a patch's triangles, within `error` metres of it and with its border in place.
pub fn patch(patch: &Patch, share: f32, error: f32) -> Patch {
    let options = SimplifyOptions::LockBorder | SimplifyOptions::ErrorAbsolute;
    let kept = fewer(&patch.vertices, |vertex| vertex.position, &patch.triangles, share, error, options);
    shape::weld(patch.surface, patch.anchor, &kept)
}

fn fewer<T: Copy>(
    vertices: &[T],
    position: impl Fn(&T) -> Vec3,
    triangles: &[[u32; 3]],
    share: f32,
    error: f32,
    options: SimplifyOptions,
) -> Vec<[T; 3]> {
    let positions: Vec<Vec3> = vertices.iter().map(position).collect();
    let positions = VertexDataAdapter::new(bytemuck::cast_slice(&positions), 12, 0).expect("whole positions");
    let (all, target) = (triangles.as_flattened(), (triangles.len() as f32 * share) as usize * 3);
    let mut indices = meshopt::simplify(all, &positions, target, error, options, None);
    // A flat-shaded mesh is seams all over, and gets simpler only if they may move.
    if indices.len() > if target > 0 { target * 5 / 4 } else { all.len() / 2 } {
        indices =
            meshopt::simplify(all, &positions, target, error, options | SimplifyOptions::Permissive, None);
    }
    let kept = if indices.is_empty() { triangles } else { indices.as_chunks().0 };
    kept.iter().map(|corners| corners.map(|corner| vertices[corner as usize])).collect()
}
