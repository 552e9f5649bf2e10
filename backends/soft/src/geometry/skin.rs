//! Moves and lights skinned vertices.

use glam::Affine3;
use grapnel_hal::{FrameVertex, Light, Style};

use crate::lanes::*;
use crate::mesh::{PackedMesh, VertexPack};

/// Fills `posed` from the mesh's sixteens of vertices, starting at `first`.
#[inline(never)]
pub fn pose(
    level: Level,
    mesh: &PackedMesh,
    first: usize,
    bones: &[Affine3],
    light: &Light,
    style: &Style,
    posed: &mut [[FrameVertex; LANES]],
) {
    dispatch!(level, simd => for (pack, posed) in mesh.vertices[first..].iter().zip(posed) {
        pose_pack(simd, mesh, pack, bones, light, style, posed);
    });
}

#[inline(always)]
fn pose_pack<S: Simd>(
    simd: S,
    mesh: &PackedMesh,
    vertices: &VertexPack,
    bones: &[Affine3],
    light: &Light,
    style: &Style,
    posed: &mut [FrameVertex; LANES],
) {
    // Neighbours share bones, so it is cheaper to visit the few that move any lane than to gather two a lane.
    let mut matrix = [Floats::splat(simd, 0.0); 12];
    for influence in &mesh.influences[vertices.influences.clone()] {
        for (sum, term) in matrix.iter_mut().zip(bones[influence.bone].to_cols_array()) {
            *sum += influence.weights.floats(simd) * term;
        }
    }
    let mut own =
        each!(kind in 2 => each!(i in 3 => [&vertices.position, &vertices.normal][kind][i].floats(simd)));
    if style.swell != 0.0 {
        own[0] = each!(i in 3 => own[0][i] + own[1][i] * (style.swell * mesh.source.position_scale));
    }
    let [position, normal] = each!(kind in 2 => {
        let [x, y, z] = own[kind];
        each!(i in 3 => matrix[i] * x + matrix[3 + i] * y + matrix[6 + i] * z)
    });
    let length = (normal[0] * normal[0] + normal[1] * normal[1] + normal[2] * normal[2]).sqrt();
    let per_length = 1.0 / length.max(1e-20);
    let cosines = each!(i in 2 => dot(light.beams[i].direction.into(), normal) * per_length);
    let facing = each!(i in 2 => cosines[i].max(0.0));
    let color = vertices.color.ints(simd);
    let lit = each!(i in 3 => {
        let light = facing[0] * light.beams[0].color[i] + facing[1] * light.beams[1].color[i] + light.ambient[i];
        (channel(color, i) * light).min(255.0)
    });
    let color = Stored::of(pack(lit, color & OPAQUE));
    let [x, y, z] = each!(i in 3 => Stored::of(position[i] + matrix[9 + i]));
    let ramp;
    let [u, v] = if style.ramp {
        ramp = each!(i in 2 => Stored::of(cosines[i] * 0.5 + 0.5));
        &ramp
    } else {
        &vertices.uv
    };
    for (lane, vertex) in posed.iter_mut().enumerate() {
        *vertex = bytemuck::cast([u.0[lane], v.0[lane], color.0[lane], x.0[lane], y.0[lane], z.0[lane]]);
    }
}
