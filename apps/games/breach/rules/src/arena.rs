//! A map as the rules need it.

use alloc::vec::Vec;

use glam::{Vec2, Vec3, Vec3Swizzles};
use grapnel_fps::paths::Graph;
use grapnel_fps::{Level, LevelData};
use grapnel_sim::World;
use grapnel_sim::world::Stand;
use serde::{Deserialize, Serialize};

/// What the cooker works out from a map.
#[derive(Serialize, Deserialize)]
pub struct MapData {
    /// Its entities.
    pub level: LevelData,
    /// The ways through it.
    pub graph: Graph,
    /// Where each team starts.
    pub team_spawns: [Vec<Stand>; 2],
    /// Where players start when there are no teams.
    pub lone_spawns: Vec<Stand>,
    /// The X and Z of the top left of its plan.
    pub plan_corner: Vec2,
    /// The metres along a side of its plan.
    pub plan_side: f32,
}

impl MapData {
    /// The name of its blob in a pack.
    pub const BLOB: &str = "map";

    /// Its blob.
    pub fn encode(&self) -> Vec<u8> {
        postcard::to_allocvec(self).expect("every length is known")
    }
}

/// Why an [`Arena`] cannot be loaded.
#[derive(Debug, thiserror::Error)]
pub enum ArenaError<E> {
    /// The blob is not one that [`MapData::encode`] wrote.
    #[error("the pack's map is damaged, or from another version of the game")]
    Damaged,
    /// A door or the like has no shape.
    #[error(transparent)]
    Solid(E),
}

/// A map that is ready to be played.
pub struct Arena {
    /// What players move in.
    pub level: Level,
    /// The ways through it.
    pub graph: Graph,
    /// Where each team starts.
    pub team_spawns: [Vec<Stand>; 2],
    /// Where players start when there are no teams.
    pub lone_spawns: Vec<Stand>,
    plan_corner: Vec2,
    plan_side: f32,
}

impl Arena {
    /// `blob` is from [`MapData::encode`], and the others are as [`Level::new`] takes them.
    pub fn load<E>(
        world: World,
        blob: &[u8],
        solid: impl FnMut(&str) -> Result<World, E>,
    ) -> Result<Self, ArenaError<E>> {
        let MapData { level, graph, team_spawns, lone_spawns, plan_corner, plan_side } =
            postcard::from_bytes(blob).map_err(|_| ArenaError::Damaged)?;
        if !graph.is_sound() || lone_spawns.is_empty() || team_spawns.iter().any(Vec::is_empty) {
            return Err(ArenaError::Damaged);
        }
        let level = Level::new(world, level, solid).map_err(ArenaError::Solid)?;
        Ok(Self { level, graph, team_spawns, lone_spawns, plan_corner, plan_side })
    }

    /// Where a point lies on the map's plan, from 0 to 1.
    pub fn on_plan(&self, point: Vec3) -> Vec2 {
        (point.xz() - self.plan_corner) / self.plan_side
    }

    /// How much larger its players are than a soldier of 1.8 m.
    pub fn scale(&self) -> f32 {
        self.level.size().height * self.level.size().unit / 1.8
    }

    /// Whether nothing solid lies between two points.
    pub fn is_clear(&self, from: Vec3, to: Vec3) -> bool {
        self.level.solids().ray(from, to).is_none()
    }
}
