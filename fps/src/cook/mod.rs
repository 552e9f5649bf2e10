//! Prepares a level while it is cooked: reads its entities, and finds the paths through it.

mod clusters;
mod entities;
mod floor;

use std::{string::String, string::ToString, vec::Vec};

use glam::Vec3;
use grapnel_cook::ir;
use grapnel_sim::World;
use grapnel_sim::solids::Hull;
use grapnel_sim::world::{self, Stand};

use crate::entity::{Entity, Kind, boxes_meet};
use crate::paths::Graph;
use crate::slide::is_ground;
use crate::{Level, LevelData, PlayerSize};

/// A level as its game will have it, and the ways through it.
pub struct Prepared {
    /// What [`Level::new`] needs.
    pub data: LevelData,
    /// The ways that lead on from the starts.
    pub graph: Graph,
    /// Points half a metre apart on all the floor that the graph covers, from which a game can draw a plan.
    pub floor: Vec<Vec3>,
    /// Each of the starts that was given, standing on the floor, with its node. It is `None` for one that has no
    /// room, or no way into the connected part of the graph.
    pub starts: Vec<Option<(Stand, usize)>>,
}

/// Reads a level's entities and finds the paths that lead from `starts`, which may be up to a body's height above
/// the floor. Classes that `is_known` accepts are the game's own; others that do nothing are counted in a warning.
pub fn prepare(
    world: &ir::World,
    starts: &[Stand],
    is_known: impl Fn(&str) -> bool,
    warnings: &mut Vec<String>,
) -> Result<Prepared, String> {
    let words = |bytes: &[u8]| bytemuck::pod_collect_to_vec::<u8, u32>(bytes);
    let hull = world.hull.as_deref().map(words);
    let size = match hull.as_deref().and_then(|hull| Hull::read(bytemuck::cast_slice(hull))) {
        Some(hull) if hull.eye_height < 1.7 => PlayerSize::QUAKE,
        Some(_) => PlayerSize::GOLDSRC,
        None if world.markers.iter().any(|marker| marker.is("worldspawn")) => PlayerSize::GOLDSRC,
        None => PlayerSize::METRIC,
    };
    let mut data = LevelData {
        size,
        entities: Vec::new(),
        crouch_hull: words(world.crouch_hull.as_deref().unwrap_or_default()),
        liquids: words(bytemuck::cast_slice(&world.liquids)),
    };
    let bare = level(world, data.clone())?;
    data.entities = entities::read(&world.markers, &bare, is_known, warnings);

    let mut level = Level::new(bare.into_world(), data.clone(), |name| brush(world, name))?;
    level.remove_doors(|door| opens_for_anyone(door, &data.entities));
    let stands: Vec<Option<Vec3>> = starts.iter().map(|start| settle(&level, start.position)).collect();
    let fallback = settle(&level, world.spawn.position).filter(|_| stands.iter().all(Option::is_none));
    let floor = floor::flood(&level, stands.iter().flatten().copied().chain(fallback), warnings);
    let clustered =
        clusters::build(&level, &floor).ok_or("it has no floor with room for a player to stand on")?;
    let place = |(start, feet): (&Stand, &Option<Vec3>)| {
        let node = clustered.nodes[floor.point_near(&level, (*feet)?)?]?;
        Some((Stand { position: (*feet)?, ..*start }, node))
    };
    let starts = starts.iter().zip(&stands).map(place).collect();
    let covered = floor.points.iter().zip(&clustered.nodes).filter(|(_, node)| node.is_some());
    Ok(Prepared { data, floor: covered.map(|(point, _)| *point).collect(), graph: clustered.graph, starts })
}

/// The level that a pack of `world` would give, without cooking one.
pub fn level(world: &ir::World, data: LevelData) -> Result<Level, String> {
    let mut solid = open(&world.collision)?;
    if let Some(hull) = &world.hull {
        solid = solid.with_hull(hull.clone()).map_err(|error| error.to_string())?;
    }
    Level::new(solid, data, |name| brush(world, name))
}

fn brush(world: &ir::World, name: &str) -> Result<World, String> {
    open(
        &world
            .brushes
            .iter()
            .find(|brush| brush.name == name)
            .ok_or("a marker names a brush that is not there")?
            .collision,
    )
}

fn open(triangles: &[[Vec3; 3]]) -> Result<World, String> {
    world::encode(triangles, Stand::default(), &[]).and_then(World::open).map_err(|error| error.to_string())
}

/// Whether a door opens for whoever walks up to it: by itself, or by a trigger around it.
fn opens_for_anyone(door: &Entity, all: &[Entity]) -> bool {
    let Kind::Door { is_automatic, motion } = door.kind else { return false };
    let is_its_sensor = |other: &Entity| {
        matches!(other.kind, Kind::Trigger { .. })
            && other.target == door.name
            && boxes_meet(&other.bounds, &door.bounds, Vec3::splat(0.5))
    };
    let size = door.bounds[1] - door.bounds[0];
    // One that lies flat is a floor or a hatch, and no doorway.
    let is_upright = size.y > size.x.min(size.z) * 0.5;
    is_upright
        && !motion.is_reversed
        && (is_automatic || (door.name.is_some() && all.iter().any(is_its_sensor)))
}

/// The nearest feet with room, on or under a point that a map gives for a player's middle or its feet.
fn find_room(level: &Level, point: Vec3) -> Option<Vec3> {
    let shape = level.shape(false);
    let heights = [1.0, -8.0, -16.0, -23.0, -35.0, 4.0, 12.0, 24.0];
    let asides = [Vec3::ZERO, Vec3::X, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Z];
    let offsets = asides.into_iter().flat_map(|aside| heights.map(|height| aside * 16.0 + Vec3::Y * height));
    offsets.map(|offset| point + offset * level.size().unit).find(|&feet| shape.has_room(feet))
}

/// Where a player who appears at `point` comes to stand.
fn settle(level: &Level, point: Vec3) -> Option<Vec3> {
    let ground = level.shape(false).sweep(find_room(level, point)?, Vec3::NEG_Y * 12.0);
    ground.filter(is_ground).map(|ground| ground.position)
}
