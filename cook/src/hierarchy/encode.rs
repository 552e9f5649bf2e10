//! Packs a level's parts into meshes in the device's layout, with the arrays that find them.

use std::collections::BTreeMap;

use glam::{Vec2, Vec3};
use grapnel_hal::{Color, Limits, Mesh, Rule, Vertex, VertexLayout};
use grapnel_scene::pack::{self, Bounds, Group, Hierarchy, Items, MeshletPart, Role, Tier, Tree, Writer};

use rayon::prelude::*;

use super::grid::Region;
use super::parts::{Level, Part};
use super::{Material, color, fast_map};
use crate::cells::{Corner, Extent};
use crate::{Profile, power_of_two_above};

/// The share of a pack that may be in its coarse tier before finer meshlets are left to be streamed, and the share
/// that the level may have there in any case.
const FRONT_SHARES: [f32; 2] = [0.42, 0.125];
/// The steps of a texture coordinate in a texel.
const STEPS_IN_TEXEL: f32 = 4.0;
const UV_STEPS: f32 = 32768.0;

/// A level as a pack stores it.
#[derive(Default)]
pub(crate) struct Encoded {
    meshes: Vec<(Role, Mesh)>,
    refinements: Vec<pack::Refinement>,
    meshlets: Vec<pack::Meshlet>,
    /// Their groups count among `groups`.
    parts: Vec<MeshletPart>,
    /// Their meshes count among `meshes`.
    groups: Vec<Group>,
    colors: Vec<Color>,
    /// The name and the bytes of the blob that tells what shows from which room.
    pvs: Option<(&'static str, Vec<u8>)>,
    unit: f32,
}

/// What the parts of one mesh have in common.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct MeshKey {
    tier: Tier,
    region: usize,
    /// The repeats that its texture coordinates may span.
    uv_range: u32,
}

/// A part with its index among the stored ones.
type Numbered<'a> = (usize, &'a Part);

impl Level {
    /// Stores the refinements whose error is at least `least_error`. The pack's other contents take `other_bytes`.
    pub fn encode(&self, least_error: f32, other_bytes: usize, profile: &Profile) -> Result<Encoded, Rule> {
        let kept = self.kept(least_error);
        let mut numbers = vec![pack::Meshlet::FINEST; self.refinements.len()];
        for (number, &refinement) in (0..).zip(&kept) {
            numbers[refinement] = number;
        }
        let [most, least] = FRONT_SHARES.map(|share| (profile.limits.pack_bytes as f32 * share) as usize);
        let front_bytes = most.saturating_sub(other_bytes).max(least);

        let colors = self.materials.iter().map(|material| material.mean_color).collect();
        let mut out = Encoded { colors, unit: self.unit, ..Encoded::default() };
        let mut regions = Vec::new();
        let mut sorted: BTreeMap<MeshKey, Vec<Numbered>> = BTreeMap::new();
        let mut bytes = 0;
        for &index in &kept {
            let refinement = &self.refinements[index];
            let tier =
                if refinement.replaces == 0 || bytes < front_bytes { Tier::Coarse } else { Tier::Near };
            bytes += self.usual_bytes(index, profile.cells.layout);
            let first_meshlet = out.meshlets.len();
            for meshlet in refinement.meshlets.iter().map(|&meshlet| &self.meshlets[meshlet]) {
                let region = Region::place(&mut regions, meshlet.step, meshlet.extent);
                let first_part = out.parts.len();
                for part in &meshlet.parts {
                    let uv_range = uv_range(part, &self.materials[part.surface() as usize]);
                    sorted
                        .entry(MeshKey { tier, region, uv_range })
                        .or_default()
                        .push((out.parts.len(), part));
                    out.parts.push(MeshletPart {
                        cluster: part.cluster,
                        area: part.area,
                        ..Default::default()
                    });
                }
                out.meshlets.push(pack::Meshlet {
                    bounds: meshlet.extent.bounds(self.unit),
                    replaced_by: meshlet.replaced_by.map_or(pack::Meshlet::FINEST, |finer| numbers[finer]),
                    parts: items(first_part, out.parts.len()),
                    triangles: meshlet.parts.iter().map(|part| part.triangles.len() as u32).sum(),
                });
            }
            out.refinements.push(pack::Refinement {
                bounds: self.extents[index].bounds(self.unit),
                error: refinement.error,
                meshlets: items(first_meshlet, out.meshlets.len()),
                replaces: refinement.replaces as u32,
            });
        }
        out.fill_meshes(sorted, &regions, profile)?;
        if let Some(viewers) = &self.viewers {
            let meshlets = kept.iter().flat_map(|&index| &self.refinements[index].meshlets);
            let parts = meshlets.flat_map(|&meshlet| &viewers.parts[meshlet]);
            let items: Vec<_> = kept.iter().map(|&index| &viewers.refinements[index]).chain(parts).collect();
            out.pvs = Some(viewers.encode(&items));
        }
        Ok(out)
    }

    /// The refinements to store, in their order.
    fn kept(&self, least_error: f32) -> Vec<usize> {
        let is_root = |index: &usize| self.refinements[*index].replaces == 0;
        let is_kept = |index: &usize| is_root(index) || self.refinements[*index].error >= least_error;
        let mut kept: Vec<usize> = (0..self.refinements.len()).rev().filter(is_kept).collect();
        kept.sort_by_key(|index| !is_root(index));
        kept
    }

    /// About how many bytes a refinement's meshlets take.
    pub(super) fn usual_bytes(&self, refinement: usize, layout: VertexLayout) -> usize {
        let parts =
            self.refinements[refinement].meshlets.iter().flat_map(|&meshlet| &self.meshlets[meshlet].parts);
        parts.map(|part| part.triangles.len() * (6 + layout.stride()) + size_of::<MeshletPart>()).sum()
    }
}

impl Encoded {
    /// Makes the meshes and the groups, and tells each part where it lies.
    fn fill_meshes(
        &mut self,
        sorted: BTreeMap<MeshKey, Vec<Numbered>>,
        regions: &[Region],
        profile: &Profile,
    ) -> Result<(), Rule> {
        let fill = |(key, parts): (MeshKey, Vec<Numbered>)| {
            let filled = Filler::fill(key, parts, regions[key.region], profile);
            filled.into_iter().map(move |filler| (key.tier, filler))
        };
        let filled: Vec<(Tier, Filler)> = sorted.into_par_iter().flat_map_iter(fill).collect();
        let mut places = vec![Group { surface: 0, mesh: 0 }; self.parts.len()];
        for (tier, mut filler) in filled {
            // A group's parts lie together, in the order of their meshlets.
            filler.parts.sort_by_key(|&(number, surface, _)| (surface, number));
            let mut indices = Vec::new();
            for (number, surface, own) in &filler.parts {
                places[*number] = Group { surface: *surface, mesh: self.meshes.len() as u32 };
                self.parts[*number].first_triangle = indices.len() as u32 / 3;
                indices.extend(own);
            }
            let replaces =
                if tier == Tier::Coarse { Bounds::default() } else { filler.extent.bounds(self.unit) };
            let mesh = Mesh::encode(filler.layout, &filler.vertices, &indices, filler.step, filler.uv_scale)?;
            self.meshes.push((Role::Cells { tier, origin: filler.origin, replaces }, mesh));
        }
        self.groups = places.clone();
        self.groups.sort_unstable();
        self.groups.dedup();
        for (part, place) in self.parts.iter_mut().zip(places) {
            part.group = self.groups.partition_point(|group| *group < place) as u32;
        }
        Ok(())
    }

    /// No fewer bytes than it adds to a pack.
    pub fn size(&self) -> usize {
        /// A section's padding and its entries in the index.
        const OVERHEAD: usize = 192;
        let meshes = self.meshes.iter().map(|(_, mesh)| mesh.vertices.len() + mesh.indices.len() + OVERHEAD);
        let arrays = size_of_val(&self.refinements[..])
            + size_of_val(&self.meshlets[..])
            + size_of_val(&self.parts[..]);
        let entries = self.groups.len() * 10 + self.colors.len() * 32;
        meshes.sum::<usize>()
            + arrays
            + entries
            + self.pvs.as_ref().map_or(0, |(_, blob)| blob.len())
            + 10 * OVERHEAD
    }

    /// Adds it to `writer`. Returns the pack's groups, and its tree, which has no cells.
    pub fn write(self, writer: &mut Writer) -> (Vec<Group>, Tree<'static>) {
        let Self { meshes, refinements, meshlets, parts, groups, colors, pvs, unit } = self;
        let meshes: Vec<u32> = meshes.into_iter().map(|(role, mesh)| writer.mesh(role, mesh)).collect();
        writer.hierarchy(Hierarchy {
            refinements: &refinements,
            meshlets: &meshlets,
            parts: &parts,
            colors: &colors,
        });
        if let Some((name, blob)) = pvs {
            writer.blob(name, &blob);
        }
        let groups = groups.into_iter().map(|group| Group { mesh: meshes[group.mesh as usize], ..group });
        // One cell that holds any world keeps every actor in the level's slice of the depth buffer.
        (groups.collect(), Tree { unit, cell: 1e5, ..Tree::default() })
    }
}

/// One mesh in the making.
struct Filler {
    layout: VertexLayout,
    step: f32,
    origin: Vec3,
    uv_scale: Vec2,
    extent: Extent,
    vertices: Vec<Vertex>,
    /// Each part's number, surface and indices.
    parts: Vec<(usize, u32, Vec<u16>)>,
}

impl Filler {
    /// As few meshes as hold `parts`.
    fn fill(key: MeshKey, mut parts: Vec<Numbered>, region: Region, profile: &Profile) -> Vec<Self> {
        let mut most = profile.cells.mesh_vertices as usize;
        // What is streamed stays together by place. The rest does by surface, which then needs fewer draws.
        if key.tier == Tier::Coarse {
            parts.sort_by_key(|(_, part)| part.surface());
            most = Limits::CORE.vertices as usize;
        }
        let largest = parts.iter().fold(Vec2::ONE, |largest, (_, part)| largest.max(largest_uv(part)));
        let empty = || Self {
            layout: profile.cells.layout,
            step: region.step,
            origin: region.origin(),
            uv_scale: largest.map(power_of_two_above) / UV_STEPS,
            extent: Extent::default(),
            vertices: Vec::new(),
            parts: Vec::new(),
        };
        let mut filled = Vec::new();
        let mut filler = empty();
        let mut known = fast_map(0);
        for (number, part) in parts {
            if filler.vertices.len() + part.triangles.len() * 3 > most && !filler.parts.is_empty() {
                filled.push(std::mem::replace(&mut filler, empty()));
                known.clear();
            }
            let mut indices = Vec::with_capacity(part.triangles.len() * 3);
            for corner in part.triangles.iter().flat_map(|triangle| &triangle.corners) {
                let vertex = filler.vertex(corner);
                let bits: u128 = bytemuck::pod_read_unaligned(&bytemuck::bytes_of(&vertex)[..16]);
                indices.push(*known.entry(bits).or_insert_with(|| {
                    let is_565 = filler.layout == VertexLayout::Static12;
                    let color = if is_565 { color::round_to_565(vertex.color) } else { vertex.color };
                    filler.vertices.push(Vertex { color, ..vertex });
                    filler.vertices.len() as u16 - 1
                }));
            }
            filler.extent = filler.extent.with(part.extent);
            filler.parts.push((number, part.surface(), indices));
        }
        filled.push(filler);
        filled
    }

    fn vertex(&self, corner: &Corner) -> Vertex {
        Vertex {
            // It is on the grid already.
            position: ((corner.position - self.origin) / self.step).to_array().map(|steps| steps as i16),
            uv: (corner.uv / self.uv_scale + 0.5).to_array().map(|steps| (steps as u16).min(Vertex::MAX_UV)),
            color: corner.color,
            ..Vertex::default()
        }
    }
}

fn largest_uv(part: &Part) -> Vec2 {
    part.triangles
        .iter()
        .flat_map(|triangle| triangle.corners)
        .fold(Vec2::ZERO, |most, corner| most.max(corner.uv))
}

/// The repeats that a part's mesh may span: as many as leave its texture sharp, unless the part itself has more.
fn uv_range(part: &Part, material: &Material) -> u32 {
    let mut range = UV_STEPS / STEPS_IN_TEXEL / material.side.next_power_of_two().max(64) as f32;
    let largest = largest_uv(part).max_element();
    while range < largest {
        range *= 8.0;
    }
    range as u32
}

fn items(first: usize, end: usize) -> Items {
    Items { first: first as u32, end: end as u32 }
}
