//! Boxes around parts of a mesh, so that a frame looks at few of its triangles.

use alloc::vec::Vec;
use core::cell::{Cell, OnceCell};

use glam::{Affine3, IVec3, Vec3};
use grapnel_hal::{Mesh, Pick};

use crate::batch_bounds::BatchBounds;
use crate::guard::Guard;

/// Triangles in a cluster.
pub(crate) const CLUSTER_LEN: u32 = 16;
const CLUSTERS: usize = 8;
/// Triangles in a group of clusters.
const GROUP_LEN: u32 = CLUSTERS as u32 * CLUSTER_LEN;

/// An axis-aligned box around some triangles.
#[derive(Clone, Copy, Default)]
pub(crate) struct Bounds {
    pub center: Vec3,
    /// Half its size.
    pub extent: Vec3,
    /// No less than the square of the longest edge.
    pub edge_squared: f32,
}

impl Bounds {
    /// The box with this least and greatest corner.
    #[inline]
    pub fn between([min, max]: [Vec3; 2]) -> Self {
        Self { center: (min + max) * 0.5, extent: (max - min) * 0.5, edge_squared: min.distance_squared(max) }
    }

    /// A box around some pairs of such corners.
    pub fn around(boxes: impl Iterator<Item = [Vec3; 2]>) -> Self {
        Self::between(boxes.reduce(|all, one| [all[0].min(one[0]), all[1].max(one[1])]).unwrap_or_default())
    }

    /// The least and greatest corner of a box around this one once it has grown by `margin` and is moved.
    #[inline]
    pub fn moved(&self, margin: f32, transform: &Affine3) -> [Vec3; 2] {
        let (center, extent) =
            (transform.transform_point3(self.center), transform.matrix3.abs() * (self.extent + margin));
        [center - extent, center + extent]
    }
}

/// Boxes in steps of a mesh's positions.
#[derive(Default)]
pub(crate) struct MeshBounds {
    /// Each group of a static mesh, measured when it is first asked for.
    groups: Vec<OnceCell<Group>>,
    /// Each batch of a skinned mesh.
    pub batches: Vec<BatchBounds>,
}

/// The boxes around a group and around each of its clusters.
struct Group {
    bounds: Bounds,
    clusters: [Bounds; CLUSTERS],
}

impl MeshBounds {
    /// Forgets any other mesh. Unless `at_once`, a static mesh's groups are left until they are drawn.
    pub fn measure(&mut self, mesh: &Mesh, at_once: bool) {
        self.groups.clear();
        self.batches.clear();
        let count = if mesh.layout.is_skinned() { 0 } else { mesh.whole().count.div_ceil(GROUP_LEN * 3) };
        let group = |number| if at_once { Group::measure(mesh, number).into() } else { OnceCell::new() };
        self.groups.extend((0..count).map(group));

        self.batches.extend(mesh.batches.iter().map(|batch| BatchBounds::measure(mesh, batch)));
    }
}

impl Group {
    fn measure(mesh: &Mesh, number: u32) -> Self {
        let (positions, triangles) = (Positions::of(mesh), mesh.indices().as_chunks().0);
        let parts = triangles[(number * GROUP_LEN) as usize..].chunks(CLUSTER_LEN as usize);
        let (mut clusters, used) = ([Bounds::default(); CLUSTERS], parts.len().min(CLUSTERS));
        for (cluster, triangles) in clusters.iter_mut().zip(parts) {
            let (mut least, mut most, mut longest) = (IVec3::MAX, IVec3::MIN, 0);
            for &[a, b, c] in triangles {
                let (a, b, c) = (positions.get(a), positions.get(b), positions.get(c));
                let (min, max) = (a.min(b).min(c), a.max(b).max(c));
                // No edge is longer than the diagonal of the triangle's box. Half of that can be squared.
                longest = ((max - min + 1) >> 1i32).as_uvec3().length_squared().max(longest);
                (least, most) = (least.min(min), most.max(max));
            }
            let corners = [least.as_vec3(), most.as_vec3()];
            *cluster = Bounds { edge_squared: longest as f32 * 4.0, ..Bounds::between(corners) };
        }
        let corners =
            clusters[..used].iter().map(|part| [part.center - part.extent, part.center + part.extent]);
        let edge_squared = clusters.iter().fold(0.0, |most, part| part.edge_squared.max(most));
        Self { bounds: Bounds { edge_squared, ..Bounds::around(corners) }, clusters }
    }
}

/// Finds the triangles of one draw of a static mesh that its boxes and their depths do not clear.
pub(crate) struct Sieve<'a> {
    mesh: &'a Mesh,
    groups: &'a [OnceCell<Group>],
    positions: Positions<'a>,
    triangles: &'a [[u16; 3]],
    guard: &'a Guard,
    /// The group that was judged last, and whether it was safe. Picks come in order.
    last: Cell<(u32, bool)>,
}

impl<'a> Sieve<'a> {
    pub fn new(mesh: &'a Mesh, bounds: &'a MeshBounds, guard: &'a Guard) -> Self {
        let (positions, triangles) = (Positions::of(mesh), mesh.indices().as_chunks().0);
        Self { mesh, groups: &bounds.groups, positions, triangles, guard, last: Cell::new((u32::MAX, false)) }
    }

    /// The bits of a pick that need a closer look.
    #[inline(always)]
    pub fn suspects(&self, pick: Pick) -> u32 {
        // Most picks lie wholly in the group that was judged last, and most groups are safe.
        let (group, is_safe) = self.last.get();
        let is_within = pick.bits.unbounded_shr(GROUP_LEN - pick.first % GROUP_LEN) == 0;
        if is_safe && is_within && pick.first / GROUP_LEN == group { 0 } else { self.judge(pick) }
    }

    #[inline(never)]
    fn judge(&self, pick: Pick) -> u32 {
        let (mut suspects, mut bit) = (0, 0);
        while pick.bits.unbounded_shr(bit) != 0 {
            let (number, within) = ((pick.first + bit) / GROUP_LEN, (pick.first + bit) % GROUP_LEN);
            if self.last.get().0 != number {
                self.last.set((number, self.guard.clears(&self.group(number).bounds)));
            }
            if self.last.get().1 {
                bit += GROUP_LEN - within;
                continue;
            }
            let len = CLUSTER_LEN - within % CLUSTER_LEN;
            let (cluster, bits) = (
                &self.group(number).clusters[(within / CLUSTER_LEN) as usize],
                pick.bits & ((1 << len) - 1) << bit,
            );
            if bits != 0 && !self.guard.clears(cluster) {
                suspects |= self.shallow(cluster, Pick { bits, ..pick });
            }
            bit += len;
        }
        suspects
    }

    #[inline(always)]
    fn group(&self, number: u32) -> &Group {
        self.groups[number as usize].get_or_init(|| Group::measure(self.mesh, number))
    }

    #[inline(never)]
    fn shallow(&self, cluster: &Bounds, pick: Pick) -> u32 {
        self.guard.shallow(cluster, pick, |triangle, n| {
            self.positions.get(self.triangles[triangle as usize][n]).as_vec3()
        })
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
