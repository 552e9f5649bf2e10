//! What a game's code does to each entity when a map starts: whether it is there, where, and whether it is solid.

use std::collections::HashMap;

use glam::DVec3;

use super::entities::Entity;
use super::level::{Level, within_reach};
use super::lumps::Layout;
use super::pose::{Pose, turn_of};

/// Brush entities that are never seen and never solid, beside `trigger_*` and `info_*`.
const VOLUMES: &[&str] = &[
    "buy_weapon",
    "env_bubbles",
    "func_bomb_target",
    "func_buyzone",
    "func_escapezone",
    "func_friction",
    "func_grencatch",
    "func_hostage_rescue",
    "func_ladder",
    "func_monsterclip",
    "func_mortar_field",
    "func_rain",
    "func_snow",
    "func_tankcontrols",
    "func_traincontrols",
    "func_vehiclecontrols",
    "func_vip_safetyzone",
    "func_weaponcheck",
    "game_zone_player",
];
/// Brush entities that are never turned, beside doors that slide. Their angles are ignored, or are a way to move or push.
const NEVER_TURNED: &[&str] = &[
    "func_bossgate",
    "func_button",
    "func_conveyor",
    "func_detail",
    "func_door_secret",
    "func_episodegate",
    "func_illusionary",
    "func_plat",
    "func_platrot",
    "func_wall",
    "func_wall_toggle",
];

/// Whose conventions a map follows.
#[derive(Clone, Copy, PartialEq)]
pub enum Game {
    Quake,
    Hexen2,
    GoldSrc,
    /// NZ:P, which plays GoldSrc's maps on Quake's engine.
    Nzp,
}

impl Game {
    fn of(level: &Level, entities: &[Entity]) -> Self {
        let is_nzp = |entity: &Entity| ["spawn_zombie", "info_player_1_spawn"].contains(&entity.class());
        match level.lumps.layout {
            Layout::GoldSrc if entities.iter().any(is_nzp) => Self::Nzp,
            Layout::GoldSrc => Self::GoldSrc,
            _ if level.has_eight_hulls => Self::Hexen2,
            _ => Self::Quake,
        }
    }

    /// Units from a player's feet to its origin, which spawns and hulls are measured to.
    pub fn origin_height(self) -> f64 {
        if matches!(self, Self::Quake | Self::Hexen2) { 24.0 } else { 36.0 }
    }

    /// Units from its feet to its eye.
    pub fn eye_height(self) -> f64 {
        if matches!(self, Self::Quake | Self::Hexen2) { 46.0 } else { 64.0 }
    }
}

pub struct Rules<'a> {
    pub game: Game,
    /// A map is read for one player at medium skill, unless it has starts only for deathmatch.
    pub is_deathmatch: bool,
    /// The first entity that has each `targetname`.
    named: HashMap<&'a str, &'a Entity>,
}

pub fn is_volume(entity: &Entity) -> bool {
    let class = entity.class();
    class.starts_with("trigger_") || class.starts_with("info_") || VOLUMES.contains(&class)
}

fn slides(entity: &Entity) -> bool {
    ["func_door", "func_door_nzp", "func_water", "momentary_door"].contains(&entity.class())
}

impl<'a> Rules<'a> {
    pub fn new(level: &Level, entities: &'a [Entity], prefers_deathmatch: bool) -> Self {
        let has = |class: &str| entities.iter().any(|entity| entity.class() == class);
        let named = entities.iter().rev().map(|entity| (entity.text("targetname"), entity));
        Self {
            game: Game::of(level, entities),
            is_deathmatch: has("info_player_deathmatch") && (prefers_deathmatch || !has("info_player_start")),
            named: named.filter(|(name, _)| !name.is_empty()).collect(),
        }
    }

    /// The entity that its `target` names.
    pub fn target_of(&self, entity: &Entity) -> Option<&'a Entity> {
        self.named.get(entity.text("target")).copied()
    }

    /// Whether it belongs to another skill or kind of game.
    pub fn is_filtered_out(&self, entity: &Entity) -> bool {
        let flags = match (self.game, self.is_deathmatch) {
            (Game::Quake | Game::GoldSrc, true) => 2048,
            (Game::Quake, false) => 512,
            (Game::Hexen2, true) => 1 << 15,
            (Game::Hexen2, false) => 1 << 13 | 1 << 17,
            (Game::GoldSrc, false) | (Game::Nzp, _) => 0,
        };
        entity.class() != "worldspawn" && entity.has_flag(flags)
    }

    /// Whether it appears only once something has happened.
    pub fn starts_off(&self, entity: &Entity) -> bool {
        match entity.class() {
            "func_episodegate" => true,
            "func_wall_toggle" => entity.has_flag(1),
            "func_illusionary" => self.game == Game::Nzp && entity.has_flag(1),
            _ => false,
        }
    }

    /// Whether a brush entity stops a player.
    pub fn is_solid(&self, entity: &Entity) -> bool {
        let class = entity.class();
        if is_volume(entity) || class.ends_with("_illusionary") || class == "func_water" {
            return false;
        }
        let is_passable = match class {
            // A door's skin is its contents, which makes it a liquid.
            "func_door" => entity.has_flag(8) || entity.number("skin") != 0.0,
            "func_door_rotating" | "func_pendulum" | "func_tracktrain" | "func_train" | "func_vehicle" => {
                entity.has_flag(8)
            }
            "func_conveyor" => entity.has_flag(2),
            "func_rot_button" => entity.has_flag(1),
            "func_rotating" => entity.has_flag(64),
            "momentary_rot_button" => !entity.has_flag(1),
            _ => false,
        };
        !(is_passable && self.game == Game::GoldSrc) && entity.number("zhlt_noclip") == 0.0
    }

    /// The angles by which a brush entity is turned.
    fn angles(&self, entity: &Entity) -> DVec3 {
        let class = entity.class();
        // One without an origin would swing about the middle of the map, which no mapper means.
        if entity.vector("origin").is_none()
            || slides(entity)
            || is_volume(entity)
            || NEVER_TURNED.contains(&class)
        {
            DVec3::ZERO
        } else if class == "func_breakable" {
            // Its yaw is the way that its pieces fly.
            entity.angles().with_y(0.0)
        } else {
            entity.angles()
        }
    }

    /// Where the map has a brush entity.
    pub fn mapped_pose(&self, entity: &Entity) -> Pose {
        Pose { origin: entity.origin(), turn: turn_of(self.angles(entity)) }
    }

    /// Where the game moves it to before play starts. `bounds` are those of its model.
    pub fn starting_pose(&self, entity: &Entity, [low, high]: [DVec3; 2]) -> Pose {
        const STARTS_OPEN: u32 = 1;
        let is_goldsrc = self.game == Game::GoldSrc;
        // The engines widen a model's box by a unit on each side.
        let size = high - low + 2.0;
        let number_or = |key, usual| Some(entity.number(key)).filter(|&own| own != 0.0).unwrap_or(usual);
        let is_named = !entity.text("targetname").is_empty();
        let target = self.target_of(entity);
        let mut origin = entity.origin();
        let mut angles = self.angles(entity);
        match (entity.class(), target) {
            _ if slides(entity) && entity.has_flag(STARTS_OPEN) => {
                let way = turn_of(entity.angles()) * DVec3::X;
                let travel = match is_goldsrc {
                    true => way.abs().dot(size - 2.0) - entity.number("lip"),
                    false => way.dot(size).abs() - number_or("lip", 8.0),
                };
                origin += way * travel;
            }
            ("func_door_rotating", _) if entity.has_flag(STARTS_OPEN) => {
                let sign = if entity.has_flag(2) { -1.0 } else { 1.0 };
                angles += hinge(entity) * sign * entity.number("distance");
            }
            // A lift waits at the bottom, unless something else is to call it down.
            ("func_plat" | "func_platrot", _) if !is_named => origin.z -= number_or("height", size.z - 8.0),
            ("func_platrot", _) => angles += hinge(entity) * entity.number("rotation"),
            ("func_train" | "func_guntarget", Some(corner)) => {
                origin = corner.origin() - if is_goldsrc { low.midpoint(high) } else { low - 1.0 };
            }
            ("func_tracktrain" | "func_vehicle", Some(corner)) => {
                origin = corner.origin() + DVec3::Z * entity.number("height");
                if let Some(next) = self.target_of(corner) {
                    // Such a train is built facing west.
                    let back = corner.origin() - next.origin();
                    angles = DVec3::Y * libm::atan2(back.y, back.x).to_degrees();
                }
            }
            _ => {}
        }
        // Compilers keep to whole units, and the turn of a door's way leaves a little over.
        Pose { origin: (within_reach(origin) * 256.0).round() / 256.0, turn: turn_of(angles) }
    }
}

/// Which of its angles a GoldSrc door or lift turns by.
fn hinge(entity: &Entity) -> DVec3 {
    match (entity.has_flag(64), entity.has_flag(128)) {
        (true, _) => DVec3::Z,
        (_, true) => DVec3::X,
        _ => DVec3::Y,
    }
}
