//! Boxes around parts of a mesh, so that a frame looks at few of its triangles.

use alloc::vec::Vec;

use glam::{Affine3, IVec3, Vec3};
use grapnel_hal::Mesh;

/// Indices in a cluster: sixteen triangles.
pub(crate) const CLUSTER_LEN: usize = 48;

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
    /// Around each cluster of a static mesh.
    pub clusters: Vec<Bounds>,
    /// Around the vertices that each bone of a skinned mesh moves.
    pub bones: Vec<Option<Bounds>>,
}

impl MeshBounds {
    pub fn measure(&mut self, mesh: &Mesh) {
        self.clusters.clear();
        self.bones.clear();
        if mesh.layout.is_skinned() { self.measure_bones(mesh) } else { self.measure_clusters(mesh) }
    }

    fn measure_clusters(&mut self, mesh: &Mesh) {
        let positions = Positions::of(mesh);
        let (mut whole, mut longest) = (Corners::EMPTY, 0);
        self.clusters.extend(mesh.indices().chunks(CLUSTER_LEN).map(|cluster| {
            let (mut corners, mut edge) = (Corners::EMPTY, 0);
            for &[a, b, c] in cluster.as_chunks().0 {
                let [a, b, c] = [positions.get(a), positions.get(b), positions.get(c)];
                let (min, max) = (a.min(b).min(c), a.max(b).max(c));
                corners.grow(min, max);
                // No edge is longer than the diagonal of the triangle's box. Halved, its square fits.
                edge = edge.max(((max - min + 1) >> 1i32).as_uvec3().length_squared());
            }
            whole.grow(corners.min, corners.max);
            longest = longest.max(edge);
            corners.bounds(edge as f32 * 4.0)
        }));
        self.whole = whole.bounds(longest as f32 * 4.0);
    }

    fn measure_bones(&mut self, mesh: &Mesh) {
        let mut bones = Vec::new();
        for vertex in mesh.decode().0 {
            let position = IVec3::from(vertex.position.map(i32::from));
            for (bone, _) in vertex.influences() {
                bones.resize(bones.len().max(usize::from(bone) + 1), None);
                bones[usize::from(bone)].get_or_insert(Corners::EMPTY).grow(position, position);
            }
        }
        // Bones can pull an edge to any length.
        self.bones.extend(bones.into_iter().map(|corners| Some(corners?.bounds(f32::INFINITY))));
    }
}

impl Bounds {
    /// The least and greatest corner of a box around this one once it is moved.
    pub fn moved(&self, transform: &Affine3) -> [Vec3; 2] {
        let (center, extent) =
            (transform.transform_point3(self.center), transform.matrix3.abs() * self.extent);
        [center - extent, center + extent]
    }

    /// A box around some pairs of least and greatest corners.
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
}

impl Corners {
    const EMPTY: Self = Self { min: IVec3::splat(i16::MAX as i32), max: IVec3::splat(i16::MIN as i32) };

    fn grow(&mut self, min: IVec3, max: IVec3) {
        *self = Self { min: self.min.min(min), max: self.max.max(max) };
    }

    fn bounds(self, edge_squared: f32) -> Bounds {
        Bounds {
            center: (self.min + self.max).as_vec3() * 0.5,
            extent: (self.max - self.min).as_vec3() * 0.5,
            edge_squared,
        }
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
