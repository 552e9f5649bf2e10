//! Divides a skinned mesh into limbs: the triangles that one bone moves, which are culled as if they were rigid.

use alloc::vec::Vec;
use core::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::{Affine3, Vec3, Vec4};
use grapnel_hal::{Mesh, Pick, Vertex};

use crate::math::Aabb;

/// A triangle belongs to each bone that has this much of the say at one of its corners.
const LEAST_WEIGHT: u8 = Vertex::FULL_WEIGHT / 8;
/// A table of directions holds from this many times a limb's own reach.
const NEAREST_REACHES: f32 = 3.0;

/// The triangles that one bone moves. Lengths are in the mesh's metres.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Limb {
    /// The middle of their box.
    pub center: Vec3,
    /// Half its size.
    pub extent: Vec3,
    /// How far from `center`, along some axis, the eye must be for a [table](crate::facing) to hold.
    pub nearest: f32,
    /// One past its last column. It starts where the limb before it ends.
    pub end: u32,
}

/// A mesh's limbs. A triangle near a joint is in several.
pub struct Limbs {
    /// One for each bone.
    pub limbs: Vec<Limb>,
    /// The triangles of each limb in turn. Each column starts at a multiple of 32.
    pub columns: Vec<Pick>,
    /// For each triangle. Its product with a point in front is positive. The [give](crate::facing::GIVE) is added to
    /// that product, so the more a pose can turn a triangle, the shorter its plane is.
    pub planes: Vec<Vec4>,
}

impl Limbs {
    /// Those of a valid mesh. `extra_gives` says how many times the usual give a triangle gains, from its corners and
    /// their places.
    pub fn of(mesh: &Mesh, extra_gives: impl Fn([&Vertex; 3], [Vec3; 3]) -> f32) -> Self {
        let (vertices, indices) = mesh.decode();
        let triangles = indices.as_chunks::<3>().0;
        let place = |corner: &Vertex| Vec3::from(corner.position.map(f32::from)) * mesh.position_scale;
        let places: Vec<Vec3> = vertices.iter().map(place).collect();
        let last_bone = vertices.iter().flat_map(|vertex| vertex.bones).max().unwrap_or(0);
        let mut members = alloc::vec![Members::default(); usize::from(last_bone) + 1];
        let mut planes = Vec::with_capacity(triangles.len());
        for (triangle, &[a, b, c]) in (0..).zip(triangles) {
            let corners = [&vertices[usize::from(a)], &vertices[usize::from(b)], &vertices[usize::from(c)]];
            let [a, b, c] = [places[usize::from(a)], places[usize::from(b)], places[usize::from(c)]];
            for (bone, weights) in Self::weights(corners) {
                if weights.into_iter().any(|weight| weight >= LEAST_WEIGHT) {
                    members[usize::from(bone)].add(triangle, a.min(b).min(c), a.max(b).max(c));
                }
            }
            let normal = (b - a).cross(c - a).normalize_or_zero();
            planes.push(normal.extend(-normal.dot(a)) / (1.0 + extra_gives(corners, [a, b, c])));
        }

        let (mut limbs, mut columns) = (Vec::new(), Vec::new());
        for Members { columns: own, corners } in members {
            let (low, high) = corners.unwrap_or_default();
            let (center, extent) = ((low + high) * 0.5, (high - low) * 0.5);
            columns.extend(own);
            let (nearest, end) = (NEAREST_REACHES * extent.length(), columns.len() as u32);
            // The other bones of its triangles pull them a little way out of its box.
            limbs.push(Limb { center, extent: extent * 1.1, nearest, end });
        }
        Self { limbs, columns, planes }
    }

    /// Each bone that a triangle's corners name, once, with its weight at each of them.
    #[inline(always)]
    pub fn weights([a, b, c]: [&Vertex; 3]) -> impl Iterator<Item = (u8, [u8; 3])> {
        let bones = [a.bones[0], a.bones[1], b.bones[0], b.bones[1], c.bones[0], c.bones[1]];
        let is_first = move |&(place, bone): &(usize, u8)| bones[..place].iter().all(|&own| own != bone);
        let weights = move |(_, bone)| (bone, [weight(a, bone), weight(b, bone), weight(c, bone)]);
        bones.into_iter().enumerate().filter(is_first).map(weights)
    }
}

/// The triangles of one limb so far.
#[derive(Clone, Default)]
struct Members {
    columns: Vec<Pick>,
    /// The lowest and the highest of their box.
    corners: Option<(Vec3, Vec3)>,
}

impl Members {
    fn add(&mut self, triangle: u32, low: Vec3, high: Vec3) {
        let (first, bit) = (triangle / 32 * 32, 1 << (triangle % 32));
        match self.columns.last_mut().filter(|column| column.first == first) {
            Some(column) => column.bits |= bit,
            None => self.columns.push(Pick { first, bits: bit }),
        }
        self.corners = Some(self.corners.map_or((low, high), |own| (own.0.min(low), own.1.max(high))));
    }
}

#[inline(always)]
fn weight(vertex: &Vertex, bone: u8) -> u8 {
    let first = if vertex.bones[0] == bone { vertex.weight } else { 0 };
    first + if vertex.bones[1] == bone { Vertex::FULL_WEIGHT.saturating_sub(vertex.weight) } else { 0 }
}

/// Visits each limb whose box in the world `shows`, with its columns and the way from its centre to the eye, in the
/// mesh. A mirror shows the triangles that face away, so there the way is zero, from where all of a limb is drawn.
#[inline(always)]
pub(crate) fn visit_shown(
    limbs: &[Limb],
    bones: &[Affine3],
    eye: Vec3,
    shows: impl Fn(&Aabb) -> bool,
    mut visit: impl FnMut(&Limb, Range<usize>, Vec3),
) {
    let mut first = 0;
    for (limb, bone) in limbs.iter().zip(bones) {
        let columns = core::mem::replace(&mut first, limb.end as usize)..limb.end as usize;
        let center = bone.transform_point3(limb.center);
        if !columns.is_empty() && shows(&Aabb { center, extent: bone.matrix3.abs() * limb.extent }) {
            visit(limb, columns, unturned(bone, eye - center));
        }
    }
}

/// A vector of the world as it lies in the mesh, or zero if the bone mirrors it.
#[inline(always)]
fn unturned(bone: &Affine3, vector: Vec3) -> Vec3 {
    let [x, y, z] = [bone.matrix3.x_axis, bone.matrix3.y_axis, bone.matrix3.z_axis];
    let rows = [y.cross(z), z.cross(x), x.cross(y)];
    let determinant = x.dot(rows[0]);
    if determinant > 0.0 {
        Vec3::from(rows.map(|row| row.dot(vector))) * (1.0 / determinant)
    } else {
        Vec3::ZERO
    }
}
