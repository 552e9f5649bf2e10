//! Merges a level's surfaces, each of which costs a draw, when it has more than a frame can show.
//!
//! A texture of one colour goes into the vertices. Others are packed into atlases, starting with those that need the
//! fewest triangles cut where the texture repeats. What scrolls or is animated stays as it is.

mod cut;
mod pages;

use std::collections::BTreeSet;

use glam::{UVec2, Vec2};
use grapnel_hal::Limits;

use self::cut::Tiling;
use self::pages::{Layout, Tile};
use crate::import::shape;
use crate::ir::{Alpha, Surface, World};
use crate::{Profile, profile};

/// The share of a frame's draws that the surfaces may number. Models need some, and so does a surface in two meshes.
const SHARE_OF_DRAWS: f32 = 0.5;
/// Texels up to which a small texture is repeated in its tile, which saves cuts.
const REPEATED_SIDE: u32 = 128;

/// Tells the atlases that end [`World::textures`] from the level's own textures.
#[derive(Clone, Copy, Default)]
pub(crate) struct Atlases {
    count: usize,
    levels: u32,
}

impl Atlases {
    /// How to cook one of the world's textures. An atlas keeps its size, and has no mip level that mixes its tiles.
    pub fn settings(self, world: &World, texture: usize, usual: profile::Textures) -> profile::Textures {
        if texture + self.count < world.textures.len() {
            return usual;
        }
        profile::Textures { side: page_side(&usual), levels: self.levels.min(usual.levels), ..usual }
    }
}

/// A profile's side may have been reduced to fit the pack, and every device takes the core's.
fn page_side(settings: &profile::Textures) -> u32 {
    settings.side.max(Limits::CORE.texture_side)
}

/// The surfaces that go in atlases, in groups that can share one.
struct Plan {
    layout: Layout,
    groups: Vec<Vec<Tile>>,
    /// About how many surfaces are then left, and how many texels and triangles are added.
    surfaces: usize,
    texels: i64,
    triangles: usize,
}

/// Merges the surfaces of a lit world, if it needs that.
pub(crate) fn merge_surfaces(world: &mut World, profile: &Profile) -> Atlases {
    let draws = profile.limits.frame.less(profile.limits.interface).draws;
    let wanted = (draws as f32 * SHARE_OF_DRAWS) as usize;
    if world.showing.is_none() || used_surfaces(world).len() <= wanted {
        return Atlases::default();
    }
    let first_new = world.surfaces.len();
    fold_colors(world, first_new);
    let Plan { layout, groups, .. } = choose_plan(world, profile, wanted);
    let mut moves = vec![None; world.surfaces.len()];
    let mut pages = Vec::new();
    for group in groups {
        let Surface { alpha, two_sided, .. } = world.surfaces[group[0].surface];
        for page in pages::pack(world, group, layout) {
            for (surface, placement) in page.placements {
                moves[surface] = Some((world.surfaces.len(), placement));
            }
            pages.push((world.surfaces.len(), page.texture));
            world.surfaces.push(Surface { alpha, two_sided, clamped: [true; 2], ..Surface::default() });
        }
    }
    cut::move_to_tiles(&mut world.patches, &moves);
    drop_unused_textures(world);
    let count = pages.len();
    for (surface, texture) in pages {
        world.surfaces[surface].texture = Some(world.textures.len());
        world.textures.push(texture);
    }
    Atlases { count, levels: layout.levels() }
}

fn used_surfaces(world: &World) -> BTreeSet<usize> {
    world.patches.iter().map(|patch| patch.surface).collect()
}

/// Puts all that is opaque and of one colour on the same surface, which is added from `first_new` on.
fn fold_colors(world: &mut World, first_new: usize) {
    let color = |(index, surface): (usize, &Surface)| {
        if surface.alpha != Alpha::Opaque || surface.cycle.is_some() || world.sky_surface == Some(index) {
            return None;
        }
        surface.texture.map_or(Some([255; 4]), |texture| pages::only_color(&world.textures[texture].image))
    };
    let colors: Vec<Option<[u8; 4]>> = world.surfaces.iter().enumerate().map(color).collect();
    world.surfaces.extend([false, true].map(|two_sided| Surface { two_sided, ..Surface::default() }));
    for patch in &mut world.patches {
        let Some(color) = colors[patch.surface] else { continue };
        patch.surface = first_new + usize::from(world.surfaces[patch.surface].two_sided);
        for vertex in &mut patch.vertices {
            vertex.uv = Vec2::ZERO;
            for (own, tint) in vertex.color.iter_mut().zip(&color[..3]) {
                *own = ((u16::from(*own) * u16::from(*tint) + 127) / 255) as u8;
            }
        }
    }
}

/// The first plan that is good enough, from the one that looks best to the one that takes least memory.
fn choose_plan(world: &World, profile: &Profile, wanted: usize) -> Plan {
    let settings = &profile.textures;
    let triangles: usize = world.patches.iter().map(|patch| patch.triangles.len()).sum();
    let texel_bytes = settings.format.level_len(grapnel_hal::Size::new(8, 8)) as i64 / 64;
    // The mip levels add a third.
    let fits = |plan: &Plan| plan.texels * texel_bytes * 4 / 3 <= i64::from(profile.limits.pack_bytes / 6);
    let plan = |side, repeated_side, shrunk_from| {
        let layout = Layout::new(world, settings.side, side, repeated_side, shrunk_from);
        Plan::new(world, layout, wanted, (triangles + profile.limits.frame.triangles as usize) / 2)
    };
    // An atlas has one palette, so smaller ones keep more colours.
    if settings.format.is_indexed() {
        for side in [64, 128, 256] {
            let small = plan(side, side / 4, 128);
            if small.surfaces <= wanted && small.triangles <= triangles / 16 && fits(&small) {
                return small;
            }
        }
    }
    let mut tried = Vec::new();
    for (repeated_side, shrunk_from) in [(REPEATED_SIDE, 256), (REPEATED_SIDE / 2, 256), (0, 256), (0, 32)] {
        let plan = plan(page_side(settings), repeated_side, shrunk_from);
        if plan.surfaces <= wanted && fits(&plan) {
            return plan;
        }
        tried.push(plan);
    }
    let shortfall = |plan: &Plan| (if fits(plan) { 0 } else { plan.texels }, plan.surfaces);
    tried.into_iter().min_by_key(shortfall).expect("some were tried")
}

impl Plan {
    /// Takes the cheapest surfaces until `wanted` are left, or the next would add over `most_triangles` in all.
    fn new(world: &World, layout: Layout, wanted: usize, most_triangles: usize) -> Self {
        let mut tiles = tiles(world, layout);
        // A tile's edges are seams that a level of detail must keep, so a surface's own triangles count too.
        tiles.sort_by_key(|(tile, cuts, triangles)| (cuts + triangles / 4, tile.surface));
        let mut plan = Self {
            layout,
            groups: Vec::new(),
            surfaces: used_surfaces(world).len(),
            texels: 0,
            triangles: 0,
        };
        let kind = |tile: &Tile| {
            let Surface { alpha, two_sided, texture, .. } = world.surfaces[tile.surface];
            (alpha, two_sided, texture.is_some_and(|texture| world.textures[texture].nearest))
        };
        let mut areas: Vec<u32> = Vec::new();
        for (tile, cuts, _) in tiles {
            if plan.surfaces <= wanted || plan.triangles + cuts > most_triangles {
                break;
            }
            let group = plan.groups.iter().position(|group| kind(&group[0]) == kind(&tile));
            let group = group.unwrap_or_else(|| {
                plan.groups.push(Vec::new());
                areas.push(0);
                areas.len() - 1
            });
            let pages = |area: u32| area.div_ceil(layout.side * layout.side) as usize;
            let area = layout.area_taken(&tile);
            plan.surfaces = plan.surfaces + pages(areas[group] + area) - pages(areas[group]) - 1;
            plan.texels += i64::from(area) - i64::from(tile.texels_alone);
            plan.triangles += cuts;
            areas[group] += area;
            plan.groups[group].push(tile);
        }
        plan.groups.retain(|group| group.len() > 1);
        plan
    }
}

/// A tile for each surface that can have one, with about how many triangles its cuts add, and how many it has.
fn tiles(world: &World, layout: Layout) -> Vec<(Tile, usize, usize)> {
    let mut patches = vec![Vec::new(); world.surfaces.len()];
    for patch in &world.patches {
        patches[patch.surface].push(patch);
    }
    let mut tiles = Vec::new();
    for (index, (surface, patches)) in world.surfaces.iter().zip(patches).enumerate() {
        let Some(texture) = surface.texture.map(|texture| &world.textures[texture]) else { continue };
        let is_still = surface.cycle.is_none() && surface.scroll == Vec2::ZERO && texture.strips.is_empty();
        if patches.is_empty() || !is_still || world.sky_surface == Some(index) {
            continue;
        }
        let spans =
            || patches.iter().flat_map(|patch| shape::corners(patch)).map(|corners| cut::span(&corners));
        let needed = spans().map(cut::repeats_needed).fold(UVec2::ONE, UVec2::max);
        let Some(tile) = layout.tile(index, texture, needed, surface.clamped) else { continue };
        let added = |span| match tile.tiling {
            Tiling::Flat => 0,
            Tiling::Repeated(grid) => grid.pieces(span).saturating_sub(1).saturating_mul(2).min(1 << 24),
        };
        tiles.push((tile, spans().map(added).sum(), patches.iter().map(|patch| patch.triangles.len()).sum()));
    }
    tiles
}

/// Removes the textures that no patch or model shows any more.
fn drop_unused_textures(world: &mut World) {
    let mut used = used_surfaces(world);
    for mesh in world.figure.iter().chain(world.brushes.iter().filter_map(|brush| brush.mesh.as_ref())) {
        used.extend(mesh.triangles.keys());
    }
    let mut is_shown = vec![false; world.textures.len()];
    for (index, surface) in world.surfaces.iter_mut().enumerate() {
        if !used.contains(&index) {
            surface.texture = None;
            surface.cycle = None;
        } else if let Some(first) = surface.texture {
            let frames = surface.cycle.map_or(1, |cycle| cycle.frames.into());
            for is_shown in is_shown.iter_mut().skip(first).take(frames) {
                *is_shown = true;
            }
        }
    }
    let mut places = Vec::new();
    for (texture, is_shown) in std::mem::take(&mut world.textures).into_iter().zip(is_shown) {
        places.push(world.textures.len());
        world.textures.extend(is_shown.then_some(texture));
    }
    for surface in &mut world.surfaces {
        surface.texture = surface.texture.map(|texture| places[texture]);
    }
}
