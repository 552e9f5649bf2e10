//! Packs clustered cells into meshes in the device's layout, and writes the tree that finds them.

use std::collections::HashMap;

use glam::{Vec2, Vec3};
use grapnel_hal::{Limits, Mesh, Rule, Vertex, VertexLayout};
use grapnel_scene::pack::{self, Group, Items, Node, Occluder, Part, Role, Tier, Tree, Writer};
use rayon::prelude::*;

use super::merge::MESH_STEPS;
use super::{Cell, Corner, Extent, Merged, Triangle};
use crate::{power_of_two_above, profile};

/// The arrays of a [`Tree`], and the groups that its parts name.
#[derive(Default)]
pub(crate) struct Quantised {
    pub groups: Vec<Group>,
    nodes: Vec<Node>,
    parts: Vec<Part>,
    clusters: Vec<pack::Cluster>,
    occluders: Vec<Occluder>,
}

impl Quantised {
    pub fn tree(&self, merged: &Merged) -> Tree<'_> {
        let Self { nodes, parts, clusters, occluders, .. } = self;
        let blocks = merged.layers[0].len() as u32;
        Tree { unit: merged.unit, cell: merged.coarse_side, blocks, nodes, parts, clusters, occluders }
    }
}

/// The clusters of one mesh, each with its place among the tier's.
#[derive(Default)]
struct Bin<'a> {
    clusters: Vec<(usize, &'a [Triangle])>,
    /// No fewer than it will have.
    vertices: usize,
    extent: Extent,
    replaces: Extent,
}

/// Adds the meshes to `writer`. `occluders` has a list for each coarse cell.
pub(crate) fn quantise(
    merged: &Merged,
    occluders: &[Vec<Occluder>],
    settings: &profile::Cells,
    writer: &mut Writer,
) -> Result<Quantised, Rule> {
    // For each cluster of each tier: its group and its first triangle there.
    let mut places: Vec<(Group, u32)> = Vec::new();
    for (tier, cells) in Tier::ALL.into_iter().zip(merged.tiers()) {
        let most = if tier == Tier::Near { settings.mesh_vertices } else { Limits::CORE.vertices };
        let (step, base) = (merged.steps[tier as usize], places.len());
        let bins = fill_bins(&merged.layers[tier as usize], cells, most as usize, step);
        let meshes: Vec<_> = bins.par_iter().map(|bin| encode(bin, settings.layout, step)).collect();
        let count: usize = bins.iter().map(|bin| bin.clusters.len()).sum();
        places.resize(base + count, (Group { surface: 0, mesh: 0 }, 0));
        for (bin, encoded) in bins.into_iter().zip(meshes) {
            let (origin, mesh) = encoded?;
            let mesh =
                writer.mesh(Role::Cells { tier, origin, replaces: bin.replaces.bounds(merged.unit) }, mesh);
            let mut first = 0;
            for (place, triangles) in bin.clusters {
                places[base + place] = (Group { surface: triangles[0].surface, mesh }, first);
                first += triangles.len() as u32;
            }
        }
    }
    Ok(link(merged, occluders, &places))
}

fn distinct_corners(triangles: &[Triangle]) -> usize {
    let key =
        |Corner { position: Vec3 { x, y, z }, uv, color }| ([x, y, z, uv.x, uv.y].map(f32::to_bits), color);
    let mut keys: Vec<_> = triangles.iter().flat_map(|triangle| triangle.corners).map(key).collect();
    keys.sort_unstable();
    keys.dedup();
    keys.len()
}

/// Fills meshes in the cells' order. A cell is divided only if no one mesh holds it.
fn fill_bins<'a>(parents: &[Cell], cells: &'a [Cell], most: usize, step: f32) -> Vec<Bin<'a>> {
    let counts: Vec<usize> = cells.par_iter().map(|cell| distinct_corners(&cell.triangles)).collect();
    let (mut bins, mut bin, mut place) = (Vec::new(), Bin::default(), 0);
    for parent in parents {
        for (cell, &count) in cells[parent.children.clone()].iter().zip(&counts[parent.children.clone()]) {
            let extent = Extent::of(cell.triangles.iter().flat_map(Triangle::positions));
            let together = bin.extent.with(extent);
            let too_wide =
                together.size().max_element() > MESH_STEPS * step && !on_world_grid(together, step);
            if too_wide || bin.vertices + count > most {
                bins.push(std::mem::take(&mut bin));
            }
            let divided = count > most;
            bin.vertices += if divided { 0 } else { count };
            for triangles in cell.clusters.iter().map(|cluster| &cell.triangles[cluster.triangles.clone()]) {
                let own = if divided { distinct_corners(triangles) } else { 0 };
                if bin.vertices + own > most {
                    bins.push(std::mem::take(&mut bin));
                }
                bin.clusters.push((place, triangles));
                bin.vertices += own;
                (bin.extent, bin.replaces) = (bin.extent.with(extent), bin.replaces.with(parent.extent));
                place += 1;
            }
        }
    }
    bins.push(bin);
    bins.retain(|bin| !bin.clusters.is_empty());
    bins.iter_mut().for_each(|bin| bin.clusters.sort_by_key(|(_, triangles)| triangles[0].surface));
    bins
}

/// Whether 16 bits reach all of `extent` from the world's origin.
fn on_world_grid(extent: Extent, step: f32) -> bool {
    (extent.reach() / step).round() <= f32::from(i16::MAX)
}

fn encode(bin: &Bin, layout: VertexLayout, step: f32) -> Result<(Vec3, Mesh), Rule> {
    let round = step * 1024.0;
    let origin = if on_world_grid(bin.extent, step) {
        Vec3::ZERO
    } else {
        (bin.extent.center() / round).round() * round
    };
    let corners =
        || bin.clusters.iter().flat_map(|(_, triangles)| *triangles).flat_map(|triangle| &triangle.corners);
    let uv_scale =
        corners().fold(Vec2::ONE, |most, corner| most.max(corner.uv)).map(power_of_two_above) / 32768.0;
    let vertex = |corner: &Corner| Vertex {
        position: ((corner.position - origin) / step).round().to_array().map(|steps| steps as i16),
        uv: (corner.uv / uv_scale).round().to_array().map(|steps| (steps as u16).min(Vertex::MAX_UV)),
        color: corner.color,
        ..Vertex::default()
    };
    let (mut vertices, mut known) = (Vec::new(), HashMap::with_capacity(bin.vertices));
    let index = |vertex: Vertex| {
        *known.entry(bytemuck::pod_read_unaligned::<u128>(&bytemuck::bytes_of(&vertex)[..16])).or_insert_with(
            || {
                vertices.push(vertex);
                vertices.len() as u16 - 1
            },
        )
    };
    let indices: Vec<u16> = corners().map(vertex).map(index).collect();
    Ok((origin, Mesh::encode(layout, &vertices, &indices, step, uv_scale)?))
}

fn link(merged: &Merged, occluders: &[Vec<Occluder>], places: &[(Group, u32)]) -> Quantised {
    let mut out =
        Quantised { groups: places.iter().map(|(group, _)| *group).collect(), ..Quantised::default() };
    out.groups.sort_unstable();
    out.groups.dedup();
    let items = |first: usize, end: usize| Items { first: first as u32, end: end as u32 };
    let mut next_layer = 0;
    for (layer, cells) in merged.layers.iter().enumerate() {
        next_layer += cells.len();
        for (place, cell) in cells.iter().enumerate() {
            let (first_part, first_occluder) = (out.parts.len(), out.occluders.len());
            let mut next = out.clusters.len();
            for same in places[next..][..cell.clusters.len()].chunk_by(|a, b| a.0 == b.0) {
                let group = out.groups.partition_point(|group| *group < same[0].0) as u32;
                out.parts.push(Part {
                    group,
                    first_triangle: same[0].1,
                    clusters: items(next, next + same.len()),
                });
                next += same.len();
            }
            out.clusters.extend(cell.clusters.iter().map(|cluster| cluster.packed));
            if layer == 1 {
                out.occluders.extend(&occluders[place]);
            }
            out.nodes.push(Node {
                bounds: cell.extent.bounds(merged.unit),
                children: items(next_layer + cell.children.start, next_layer + cell.children.end),
                parts: items(first_part, out.parts.len()),
                occluders: items(first_occluder, out.occluders.len()),
            });
        }
    }
    out
}
