//! Works out what can be seen from where, so that a frame need only look it up.

pub(crate) mod facing;
mod heights;
mod occluders;
mod planes;
mod sightlines;
mod terrain;

use grapnel_scene::pack::{Lists, Occluder, Pack, Surface, Tier, Writer};
use grapnel_scene::sight::{self, Table};
use rayon::prelude::*;

use self::heights::Heights;
use self::terrain::Terrain;
use crate::Profile;
use crate::cells::{self, Cell, Grouping, Merged};
use crate::ir::World;

/// Divides the cells into clusters and adds their tables to `writer`. Returns each coarse cell's occluders.
pub(crate) fn cook(
    world: &World,
    merged: &mut Merged,
    surfaces: &[Surface],
    profile: &Profile,
    writer: &mut Writer,
) -> Vec<Vec<Occluder>> {
    // What lies under a roof is taken for solid, and in someone else's world it may be a room.
    let is_outdoors = world.showing.is_none() && world.rooms.is_none();
    let solid = is_outdoors.then(|| Heights::solid(merged, surfaces, world.spawn.position.y)).flatten();
    let has_tables = profile.cells.sightlines && solid.is_some();
    let has_planes = profile.cells.triangle_planes && solid.is_some() && !has_tables;
    let grouping = if has_tables {
        Grouping::ByPlace
    } else if has_planes {
        Grouping::InPatches(profile.cells.cluster_triangles as usize)
    } else {
        Grouping::ByFacing(profile.cells.cluster_triangles as usize)
    };
    cells::cluster(merged, surfaces, grouping);
    if let Some(rooms) = &world.rooms {
        writer.blob(grapnel_scene::pvs::BLOB, &crate::pvs::cook(rooms, merged));
    }
    let Some(solid) = solid else { return vec![Vec::new(); merged.tiers()[0].len()] };

    if has_tables || has_planes {
        Survey { merged, surfaces, solid: &solid, has_tables }.add_to(writer);
    }
    if has_planes {
        writer.blob(grapnel_scene::triangle_planes::BLOB, &[]);
    }
    occluders::find(merged, &solid)
}

/// Finds the ridges, and the sightlines and the planes if the pack has tables.
#[derive(Clone, Copy)]
struct Survey<'a> {
    merged: &'a Merged,
    surfaces: &'a [Surface],
    /// What is solid at every level of detail.
    solid: &'a Heights,
    has_tables: bool,
}

/// What a survey finds in one cell.
struct Found {
    ridges: Vec<Occluder>,
    tables: Vec<Table>,
}

impl Survey<'_> {
    fn add_to(&self, writer: &mut Writer) {
        let Self { merged, surfaces, .. } = *self;
        let found: Vec<_> =
            merged.tiers()[0].par_iter().with_max_len(1).map(|cell| self.family(cell)).collect();
        // The tree has all coarse cells, then all middle ones, then all near ones.
        let cells = || (0..2).flat_map(|tier| found.iter().flat_map(move |family| &family[tier]));
        writer.blob(Pack::RIDGES, &Lists::encode(&cells().map(|cell| &cell.ridges[..]).collect::<Vec<_>>()));
        if !self.has_tables {
            return;
        }
        let tables: Vec<Table> = cells().flat_map(|cell| &cell.tables).copied().collect();
        writer.blob(sight::BLOB, bytemuck::cast_slice(&tables));
        // Near cells are too close to the eye for the buildings around them to hide much.
        let near = merged.tiers()[2].par_iter().flat_map_iter(|cell| {
            cell.clusters.iter().map(|cluster| planes::of(cluster, cell, surfaces, merged.unit))
        });
        let near: Vec<_> = near.collect();
        let near: Vec<_> = near.iter().map(Vec::as_slice).collect();
        writer.blob(grapnel_scene::planes::BLOB, &Lists::encode(&near));
    }

    /// Surveys a coarse cell and its middle cells. It is drawn whole or replaced whole, so its
    /// own buildings hide more than those that are there at every level.
    fn family(&self, coarse: &Cell) -> [Vec<Found>; 2] {
        let (Self { merged, surfaces, solid, has_tables }, coarse) = (*self, std::slice::from_ref(coarse));
        let children = |cells: &[Cell], tier: usize| {
            let ends = cells.first().zip(cells.last());
            &merged.tiers()[tier][ends.map_or(0..0, |(first, last)| first.children.start..last.children.end)]
        };
        let (middle, unit) = (children(coarse, 1), merged.unit);
        let near = children(middle, 2);
        let survey = |tiers: &[&[Cell]], tier: Tier| {
            let own = solid.of_cells(tiers, surfaces);
            let mut terrain = has_tables.then(|| Terrain::new([solid, &own]));
            let finer = |cell: &Cell| {
                if tier == Tier::Middle { &merged.tiers()[2][cell.children.clone()] } else { &[] }
            };
            let found = |cell| Found {
                ridges: occluders::ridges(cell, finer(cell), &own, tier, unit),
                tables: terrain
                    .as_mut()
                    .map_or(Vec::new(), |terrain| sightlines::tables(cell, surfaces, unit, terrain)),
            };
            tiers[0].iter().map(found).collect()
        };
        [survey(&[coarse], Tier::Coarse), survey(&[middle, near], Tier::Middle)]
    }
}
