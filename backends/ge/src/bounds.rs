//! Boxes around parts of a mesh, so that a frame looks at few of its triangles.

use alloc::vec::Vec;

use glam::{Affine3, IVec3, Vec3};
use grapnel_hal::Mesh;

/// Indices in a cluster: sixteen triangles.
pub(crate) const CLUSTER_LEN: usize = 48;
/// Indices in a group: eight clusters.
pub(crate) const GROUP_LEN: usize = 8 * CLUSTER_LEN;

/// An axis-aligned box around some triangles.
#[derive(Clone, Copy, Default)]
pub(crate) struct Bounds {
    pub center: Vec3,
    /// Half its size.
    pub extent: Vec3,
    /// The square of the longest edge; infinite where that is not known.
    pub edge_squared: f32,
}

/// Boxes in steps of the mesh's positions.
#[derive(Default)]
pub(crate) struct MeshBounds {
    /// Around a static mesh.
    pub whole: Bounds,
    /// Around each group of a static mesh.
    pub groups: Vec<Bounds>,
    /// Around each cluster of a static mesh.
    pub clusters: Vec<Bounds>,
    /// Around the vertices that each bone of a skinned mesh moves.
    pub bones: Vec<Option<Bounds>>,
}

impl MeshBounds {
    pub fn measure(&mut self, mesh: &Mesh) {
        self.groups.clear();
        self.clusters.clear();
        self.bones.clear();
        if mesh.layout.is_skinned() { self.measure_bones(mesh) } else { self.measure_clusters(mesh) }
    }

    fn measure_clusters(&mut self, mesh: &Mesh) {
        let positions = Positions::of(mesh);
        let mut whole = Corners::EMPTY;
        self.clusters.reserve_exact(mesh.indices().len().div_ceil(CLUSTER_LEN));
        self.groups.extend(mesh.indices().chunks(GROUP_LEN).map(|indices| {
            let mut group = Corners::EMPTY;
            for indices in indices.chunks(CLUSTER_LEN) {
                let mut cluster = Corners::EMPTY;
                for &[a, b, c] in indices.as_chunks().0 {
                    cluster.grow(Corners::of_triangle([
                        positions.get(a),
                        positions.get(b),
                        positions.get(c),
                    ]));
                }
                self.clusters.push(cluster.bounds());
                group.grow(cluster);
            }
            whole.grow(group);
            group.bounds()
        }));
        self.whole = whole.bounds();
    }

    fn measure_bones(&mut self, mesh: &Mesh) {
        let mut bones = Vec::new();
        for vertex in mesh.decode().0 {
            let position = IVec3::from(vertex.position.map(i32::from));
            for (bone, _) in vertex.influences() {
                bones.resize(bones.len().max(usize::from(bone) + 1), None);
                bones[usize::from(bone)]
                    .get_or_insert(Corners::EMPTY)
                    .grow(Corners::of_triangle([position; 3]));
            }
        }
        self.bones.extend(bones.into_iter().map(|corners| corners.map(Corners::bounds)));
    }
}

impl Bounds {
    /// The least and greatest corner of a box around this one once it is moved.
    pub fn moved(&self, transform: &Affine3) -> [Vec3; 2] {
        let (center, extent) =
            (transform.transform_point3(self.center), transform.matrix3.abs() * self.extent);
        [center - extent, center + extent]
    }

    /// A box around some pairs of least and greatest corners, between which an edge may have any length.
    pub fn around(boxes: impl Iterator<Item = [Vec3; 2]>) -> Self {
        let [min, max] =
            boxes.reduce(|all, one| [all[0].min(one[0]), all[1].max(one[1])]).unwrap_or_default();
        Self { center: (min + max) * 0.5, extent: (max - min) * 0.5, edge_squared: f32::INFINITY }
    }
}

#[derive(Clone, Copy)]
struct Corners {
    min: IVec3,
    max: IVec3,
    /// The square of half the longest edge, which fits where the whole edge's might not.
    half_edge_squared: u32,
}

impl Corners {
    const EMPTY: Self =
        Self { min: IVec3::splat(i16::MAX as i32), max: IVec3::splat(i16::MIN as i32), half_edge_squared: 0 };

    #[inline(always)]
    fn of_triangle([a, b, c]: [IVec3; 3]) -> Self {
        let (min, max) = (a.min(b).min(c), a.max(b).max(c));
        // No edge is longer than the diagonal of the triangle's box.
        Self { min, max, half_edge_squared: ((max - min + 1) >> 1i32).as_uvec3().length_squared() }
    }

    #[inline(always)]
    fn grow(&mut self, other: Self) {
        let half_edge_squared = self.half_edge_squared.max(other.half_edge_squared);
        *self = Self { min: self.min.min(other.min), max: self.max.max(other.max), half_edge_squared };
    }

    fn bounds(self) -> Bounds {
        let (center, extent) = ((self.min + self.max).as_vec3() * 0.5, (self.max - self.min).as_vec3() * 0.5);
        Bounds { center, extent, edge_squared: self.half_edge_squared as f32 * 4.0 }
    }
}

/// A mesh's positions, without decoding whole vertices.
#[derive(Clone, Copy)]
pub(crate) struct Positions<'a> {
    shorts: &'a [i16],
    stride: usize,
}

impl<'a> Positions<'a> {
    pub fn of(mesh: &'a Mesh) -> Self {
        let shorts: &[i16] = bytemuck::cast_slice(&mesh.vertices);
        Self {
            shorts: shorts.get(mesh.layout.position_offset() / 2..).unwrap_or_default(),
            stride: mesh.layout.stride() / 2,
        }
    }

    #[inline(always)]
    pub fn get(self, index: u16) -> IVec3 {
        let position = &self.shorts[usize::from(index) * self.stride..][..3];
        IVec3::new(position[0].into(), position[1].into(), position[2].into())
    }
}
