//! Boxes around parts of one batch of a skinned mesh, which hold however its bones are posed.
//!
//! A vertex lies between the places where its bones would put it, so inside a box around their boxes.

use alloc::vec::Vec;
use core::cell::OnceCell;

use glam::IVec3;
use grapnel_hal::{BoneBatch, Mesh, Pick};

use crate::bounds::{Bounds, CLUSTER_LEN};
use crate::guard::Guard;
use crate::rig::{BatchVertices, Rig};

/// Boxes in steps of the mesh's positions.
pub(crate) struct BatchBounds {
    /// Around the vertices that each of its bones moves.
    pub bones: [Option<Bounds>; BoneBatch::MAX_BONES],
    /// Its triangles, a cluster at a time. Each is measured when it is first asked for.
    clusters: Vec<OnceCell<Cluster>>,
}

struct Cluster {
    bounds: Bounds,
    /// A bit for each place in the palette whose bone moves some of it.
    slots: u8,
}

impl BatchBounds {
    pub fn measure(mesh: &Mesh, batch: &BoneBatch) -> Self {
        let vertices = BatchVertices::new(mesh, batch);
        let mut boxes = [None; BoneBatch::MAX_BONES];
        for index in 0..batch.vertex_count {
            let vertex = vertices.get(index as u16);
            let at = vertex.position();
            let mut grow = |slot: usize| {
                let [min, max] = boxes[slot].get_or_insert([at; 2]);
                (*min, *max) = (at.min(*min), at.max(*max));
            };
            let (first, second) = vertex.slots();
            grow(first);
            if second != first {
                grow(second);
            }
        }
        let bones =
            boxes.map(|corners| corners.map(|corners| Bounds::between(corners.map(|at| at.as_vec3()))));
        let clusters =
            (0..(batch.indices.count / 3).div_ceil(CLUSTER_LEN)).map(|_| OnceCell::new()).collect();
        let mut bounds = Self { bones, clusters };
        if let Some(only) = bounds.rigid_slot().and_then(|slot| bounds.bones[slot].as_mut()) {
            let triangles = mesh.indices()[batch.indices.range()].as_chunks().0;
            only.edge_squared = longest_edge_squared(triangles, vertices);
        }
        bounds
    }

    /// The place in the palette of the one bone that moves all of it, if there is such a bone.
    pub fn rigid_slot(&self) -> Option<usize> {
        let mut used = (0..self.bones.len()).filter(|&slot| self.bones[slot].is_some());
        used.next().filter(|_| used.next().is_none())
    }
}

fn longest_edge_squared(triangles: &[[u16; 3]], vertices: BatchVertices) -> f32 {
    let mut longest = 0.0;
    for triangle in triangles {
        let [a, b, c] = triangle.map(|index| vertices.get(index).position().as_vec3());
        for edge in [a.distance_squared(b), b.distance_squared(c), c.distance_squared(a)] {
            longest = if edge > longest { edge } else { longest };
        }
    }
    longest
}

impl Cluster {
    fn measure(mesh: &Mesh, batch: &BoneBatch, number: u32) -> Self {
        let vertices = BatchVertices::new(mesh, batch);
        let triangles =
            &mesh.indices()[batch.indices.range()].as_chunks::<3>().0[(number * CLUSTER_LEN) as usize..];
        let triangles = &triangles[..triangles.len().min(CLUSTER_LEN as usize)];
        let (mut least, mut most, mut slots) = (IVec3::MAX, IVec3::MIN, 0);
        for vertex in triangles.as_flattened().iter().map(|&index| vertices.get(index)) {
            let (first, second) = vertex.slots();
            (least, most) = (least.min(vertex.position()), most.max(vertex.position()));
            slots |= 1 << first | 1 << second;
        }
        Self { bounds: Bounds::between([least.as_vec3(), most.as_vec3()]), slots }
    }
}

/// Finds the triangles of one posed batch that its clusters' boxes do not clear.
pub(crate) struct PosedSieve<'a> {
    pub mesh: &'a Mesh,
    pub batch: &'a BoneBatch,
    pub bounds: &'a BatchBounds,
    pub rig: &'a Rig<'a>,
    pub guard: &'a Guard,
}

impl PosedSieve<'_> {
    /// The bits of a pick in the batch that need a closer look.
    pub fn suspects(&self, pick: Pick) -> u32 {
        let (mut rest, mut suspects) = (pick.bits, 0);
        while rest != 0 {
            let bit = rest.trailing_zeros();
            let triangle = pick.first + bit - self.batch.indices.first / 3;
            let later = u32::MAX.unbounded_shl(bit + CLUSTER_LEN - triangle % CLUSTER_LEN);
            if !self.clears(triangle / CLUSTER_LEN) {
                suspects |= rest & !later;
            }
            rest &= later;
        }
        suspects
    }

    fn clears(&self, number: u32) -> bool {
        let measure = || Cluster::measure(self.mesh, self.batch, number);
        let Cluster { bounds, slots } = self.bounds.clusters[number as usize].get_or_init(measure);
        let bones = self.rig.bones.iter().enumerate().filter(|(slot, _)| slots >> slot & 1 == 1);
        self.guard.clears(&Bounds::around(bones.map(|(_, bone)| bounds.moved(margin(self.rig.swell), bone))))
    }
}

/// The most steps by which a swell moves a vertex along each axis.
pub(crate) fn margin(swell: f32) -> f32 {
    swell.abs() * 128.0
}
