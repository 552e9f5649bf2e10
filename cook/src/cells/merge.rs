//! Sorts the world's triangles into cells, on one position grid.

use std::collections::BTreeMap;

use glam::{Vec2, Vec3};
use rayon::prelude::*;

use super::{Cluster, Corner, Extent, Triangle, hilbert};
use crate::ir::{Level, Patch, World};
use crate::{Profile, power_of_two_above};

/// The most steps across a mesh. The rest of 16 bits lets its origin be a round number.
pub(crate) const MESH_STEPS: f32 = 64_000.0;

/// How one of the world's surfaces became the pack's: one for each page of its texture.
#[derive(Clone, Copy)]
pub(crate) struct Paging {
    pub first: u32,
    pub pages: u32,
    /// Whether V repeats, as it does outside an atlas.
    pub repeats: bool,
    /// Whether U and V must keep their values, because they stop at the edge.
    pub clamped: [bool; 2],
}

/// One square of the world at one level of detail.
#[derive(Default)]
pub(crate) struct Cell {
    /// Its place along the curve.
    pub key: u32,
    /// Holds its triangles and those of the cells that replace it.
    pub extent: Extent,
    /// The cells of the next tier that replace it.
    pub children: std::ops::Range<usize>,
    pub triangles: Vec<Triangle>,
    /// Runs of `triangles`, once they are clustered.
    pub clusters: Vec<Cluster>,
}

pub(crate) struct Merged {
    /// Blocks of 4 × 4 coarse cells, then the cells of each tier.
    pub layers: [Vec<Cell>; 4],
    /// Metres per step of position in each tier.
    pub steps: [f32; 3],
    /// The side of a coarse cell in metres.
    pub coarse_side: f32,
    /// Metres per step of the tree's boxes.
    pub unit: f32,
}

impl Merged {
    pub fn tiers(&self) -> &[Vec<Cell>] {
        &self.layers[1..]
    }
}

pub(crate) fn merge(world: &World, paging: &[Paging], profile: &Profile) -> Merged {
    let has = |level: &Level| world.patches.iter().any(|patch| patch.level == *level);
    let coarse = [Level::Far, Level::Horizon].into_iter().find(has);
    let levels: Vec<Level> =
        coarse.into_iter().chain([Level::Middle, Level::Near].into_iter().filter(has)).collect();
    let coarse_side = if coarse.is_some() { profile.cells.coarse_side } else { profile.cells.side };
    let coarse_shift = 2 * (coarse_side / profile.cells.side).ilog2();
    // How many bits of a fine cell's key each layer drops.
    let shifts = [coarse_shift + 4, coarse_shift, 0, 0];

    let mut patches: [BTreeMap<u32, Vec<&Patch>>; 4] = Default::default();
    for patch in &world.patches {
        let Some(tier) = levels.iter().position(|&level| level == patch.level) else { continue };
        let key = hilbert(patch.anchor, profile.cells.side as f32);
        for layer in 0..=tier + 1 {
            patches[layer].entry(key >> shifts[layer]).or_default().extend((layer > tier).then_some(patch));
        }
    }

    let extents = |layer: usize| {
        let corners =
            |own: &Vec<&Patch>| Extent::of(own.iter().flat_map(|p| &p.vertices).map(|v| v.position));
        patches[layer].values().map(corners).collect::<Vec<_>>()
    };
    let extents = [1, 2, 3].map(extents);
    let reach = extents.iter().flatten().copied().collect::<Extent>().reach().max(0.01);
    // A small world gets a finer grid, and a tier with a huge cell a coarser one. Halving keeps the grids nested.
    let step = 1.0 / profile.cells.steps_per_metre as f32;
    let step = step * power_of_two_above(reach * 2.0 / (MESH_STEPS * step)).min(1.0);
    let steps = extents.map(|cells| {
        let widest = cells.iter().fold(0.0f32, |widest, cell| widest.max(cell.size().max_element()));
        step * power_of_two_above(widest / (MESH_STEPS * step)).max(1.0)
    });

    let mut layers: [Vec<Cell>; 4] = std::array::from_fn(|layer| {
        let cell = |(&key, own): (&u32, &Vec<&Patch>)| {
            let triangles: Vec<_> = own
                .iter()
                .flat_map(|patch| triangles(patch, paging[patch.surface], steps[layer - 1]))
                .collect();
            let extent = Extent::of(triangles.iter().flat_map(Triangle::positions));
            Cell { key, extent, triangles, ..Cell::default() }
        };
        patches[layer].par_iter().map(cell).collect()
    });
    for layer in (0..3).rev() {
        let [parents, children] = layers.get_disjoint_mut([layer, layer + 1]).expect("two layers");
        let shift = shifts[layer] - shifts[layer + 1];
        for parent in parents {
            let before = |end: u32| children.partition_point(|child| child.key >> shift < end);
            parent.children = before(parent.key)..before(parent.key.saturating_add(1));
            parent.extent = children[parent.children.clone()]
                .iter()
                .map(|child| child.extent)
                .chain([parent.extent])
                .collect();
        }
    }
    Merged { layers, steps, coarse_side: coarse_side as f32, unit: reach / 32_000.0 }
}

/// A patch's triangles on the grid, but for those that it flattens.
fn triangles(patch: &Patch, paging: Paging, step: f32) -> impl Iterator<Item = Triangle> {
    patch.triangles.iter().filter_map(move |corners| {
        let vertices = corners.map(|corner| patch.vertices[corner as usize]);
        let positions = vertices.map(|vertex| (vertex.position / step).round() * step);
        let [a, b, c] = positions.map(|position| ((position - positions[0]) / step).round());
        let normal: Vec3 = (b - a).cross(c - a).try_normalize()?;

        let uvs = vertices.map(|vertex| vertex.uv * Vec2::new(1.0, paging.pages as f32));
        let page = (((uvs[0].y + uvs[1].y + uvs[2].y) / 3.0) as u32).min(paging.pages - 1);
        // Even shifts keep most corners shared between neighbouring triangles.
        let mut shift = (uvs[0].min(uvs[1]).min(uvs[2]) * 0.5).floor() * 2.0;
        shift = Vec2::select(paging.clamped.into(), Vec2::ZERO, shift);
        if !paging.repeats {
            shift.y = page as f32;
        }
        let corner =
            |i: usize| Corner { position: positions[i], uv: uvs[i] - shift, color: vertices[i].color.into() };
        Some(Triangle { corners: [0, 1, 2].map(corner), normal, surface: paging.first + page })
    })
}
