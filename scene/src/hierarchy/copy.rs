//! Copies a mesh's triangles into a frame, where those of many meshes can share a draw.

use glam::{Vec2, Vec3};
use grapnel_hal::{BoneBatch, FrameVertex, IndexRange, Mesh};

/// The triangles in `range` of a static mesh that is placed at `origin`.
pub(crate) fn copy_triangles(
    mesh: &Mesh,
    origin: Vec3,
    range: IndexRange,
) -> impl Iterator<Item = [FrameVertex; 3]> {
    let corner = move |index: u16| {
        let vertex = mesh.vertex(&BoneBatch::default(), index);
        let position = Vec3::from(vertex.position.map(f32::from)) * mesh.position_scale + origin;
        FrameVertex::new(position, Vec2::from(vertex.uv.map(f32::from)) * mesh.uv_scale, vertex.color)
    };
    mesh.indices()[range.range()].as_chunks().0.iter().map(move |triangle: &[u16; 3]| triangle.map(corner))
}
