//! Reads entities from markers, by the classes and keys of Quake and GoldSrc.

use std::collections::BTreeMap;
use std::{format, string::String, vec::Vec};

use glam::{Vec3, vec3};
use grapnel_scene::pack::Marker;
use grapnel_sim::animation::Transform;
use grapnel_sim::math::{self, Norm};
use grapnel_sim::world::Stand;

use super::find_room;
use crate::entity::{Entity, Kind, Motion, boxes_meet};
use crate::{Level, PlayerSize};

/// Classes that have done their work by the time that a map is compiled, or that only mark a place.
const PASSIVE: [&str; 10] = [
    "worldspawn",
    "light",
    "info_null",
    "info_notnull",
    "info_target",
    "info_teleport_destination",
    "info_compile",
    "func_wall",
    "func_illusionary",
    "func_detail",
];

struct Reader<'a> {
    markers: &'a [Marker],
    level: &'a Level,
    is_quake: bool,
    unit: f32,
}

pub fn read(
    markers: &[Marker],
    level: &Level,
    is_known: impl Fn(&str) -> bool,
    warnings: &mut Vec<String>,
) -> Vec<Entity> {
    let reader =
        Reader { markers, level, is_quake: *level.size() == PlayerSize::QUAKE, unit: level.size().unit };
    let mut names = BTreeMap::new();
    let mut number = |name: &str| {
        let next = names.len() as u32;
        (!name.is_empty()).then(|| *names.entry(name.to_lowercase()).or_insert(next))
    };
    let mut entities = Vec::new();
    let mut idle = BTreeMap::<String, usize>::new();
    for marker in markers.iter().filter(|marker| !marker.is_absent()) {
        let class = marker.class.to_lowercase();
        let bounds = bounds(marker);
        let kind = reader.kind(marker, &class, bounds[1] - bounds[0]);
        if kind.is_none() && !is_known(&class) && !PASSIVE.iter().any(|passive| class.starts_with(passive)) {
            *idle.entry(class).or_default() += 1;
        }
        let solid = marker.brush.as_ref().filter(|brush| brush.is_solid).map(|brush| brush.name.clone());
        let model = marker.model().map(String::from);
        let Some(kind) = kind.or((solid.is_some() || model.is_some()).then_some(Kind::Wall)) else {
            continue;
        };
        entities.push(Entity {
            kind,
            transform: Transform::new(marker.position, marker.rotation),
            bounds,
            model,
            solid,
            name: number(&marker.name),
            target: number(marker.text("target").unwrap_or_default()),
            delay: marker.number("delay").unwrap_or(0.0),
        });
    }
    free_orphaned_doors(&mut entities);
    if !idle.is_empty() {
        let counts: Vec<String> = idle.iter().map(|(class, count)| format!("{count} {class}")).collect();
        let total: usize = idle.values().sum();
        warnings
            .push(format!("{total} of the map's entities do nothing in this game: {}", counts.join(", ")));
    }
    entities
}

/// A door that waits for something that does nothing here would never open, so it opens by itself.
fn free_orphaned_doors(entities: &mut [Entity]) {
    let targets: Vec<u32> =
        entities.iter().filter(|own| own.kind != Kind::Wall).filter_map(|own| own.target).collect();
    for entity in entities.iter_mut() {
        if let Kind::Door { is_automatic, motion } = &mut entity.kind {
            *is_automatic |= !motion.is_reversed && entity.name.is_none_or(|name| !targets.contains(&name));
        }
    }
    // The leaves of a double door open together, so each gets the box around both.
    let is_leaf = |entity: &Entity| matches!(entity.kind, Kind::Door { is_automatic: true, motion } if motion.angle == 0.0);
    let leaves: Vec<[Vec3; 2]> = entities.iter().filter(|own| is_leaf(own)).map(|own| own.bounds).collect();
    for entity in entities.iter_mut().filter(|own| is_leaf(own)) {
        let own = entity.bounds;
        for other in leaves.iter().filter(|other| boxes_meet(other, &own, Vec3::splat(0.02))) {
            entity.bounds = [entity.bounds[0].min(other[0]), entity.bounds[1].max(other[1])];
        }
    }
}

/// The box around a marker's brush, or else around the cube that Blender shows for an empty.
fn bounds(marker: &Marker) -> [Vec3; 2] {
    let [low, high] = marker.brush.as_ref().map_or([Vec3::NEG_ONE, Vec3::ONE], |brush| brush.bounds);
    let transform = marker.transform();
    let centre = transform.transform_point3(low.midpoint(high));
    let half = transform.matrix3.abs() * ((high - low) * 0.5);
    [centre - half, centre + half]
}

fn has_flag(marker: &Marker, flag: u32) -> bool {
    marker.number("spawnflags").unwrap_or(0.0) as u32 & flag != 0
}

/// A key's number, where zero also means the default.
fn number_or(marker: &Marker, key: &str, default: f32) -> f32 {
    marker.number(key).filter(|&number| number != 0.0).map_or(default, |number| number.clamp(-1e5, 1e5))
}

/// The way that an entity's `angle` or `angles` point, in the world's axes.
fn heading(marker: &Marker) -> Vec3 {
    match marker.vector("angles").unwrap_or(Vec3::Y * marker.number("angle").unwrap_or(0.0)).to_array() {
        [0.0, -1.0, 0.0] => Vec3::Y,
        [0.0, -2.0, 0.0] => Vec3::NEG_Y,
        [pitch, yaw, _] => {
            math::direction(((yaw - 90.0) % 360.0).to_radians(), -(pitch % 360.0).to_radians())
        }
    }
}

impl Reader<'_> {
    /// `size` is that of its box.
    fn kind(&self, marker: &Marker, class: &str, size: Vec3) -> Option<Kind> {
        Some(match class {
            "func_door" if marker.flag("skin") => Kind::Water,
            "func_door" => {
                Kind::Door { motion: self.slide(marker, size, [100.0, 8.0, 3.0]), is_automatic: false }
            }
            "func_door_rotating" => Kind::Door { motion: swing(marker), is_automatic: false },
            // These are bought or found in their own games. Here they sink into the floor and stay there.
            "func_door_nzp" | "func_door_secret" => {
                let travel = Vec3::NEG_Y * (size.y + 0.1);
                Kind::Door {
                    motion: Motion { travel, seconds: 0.5, wait: -1.0, ..Motion::default() },
                    is_automatic: true,
                }
            }
            "func_button" => {
                let motion = self.slide(marker, size, [40.0, 4.0, 1.0]);
                let stays = !self.is_quake && has_flag(marker, 1);
                let travel = if stays { Vec3::ZERO } else { motion.travel };
                Kind::Button(Motion { travel, is_reversed: false, ..motion })
            }
            "func_plat" => {
                let height = number_or(marker, "height", size.y / self.unit - 6.0).abs();
                let seconds = height / number_or(marker, "speed", 150.0).abs();
                let travel = Vec3::NEG_Y * (height * self.unit);
                Kind::Lift(Motion { travel, seconds, wait: 1.5, is_reversed: true, ..Motion::default() })
            }
            "func_breakable" if has_flag(marker, 1) => Kind::Breakable { health: f32::MAX },
            "func_breakable" => Kind::Breakable { health: number_or(marker, "health", 1.0) },
            "trigger_once" => Kind::Trigger { wait: -1.0 },
            "trigger_multiple" => Kind::Trigger { wait: number_or(marker, "wait", 0.2) },
            "trigger_relay" => Kind::Relay { count: 1 },
            "trigger_counter" => Kind::Relay { count: number_or(marker, "count", 2.0) as u32 },
            "trigger_teleport" => Kind::Teleporter(self.destination(marker)?),
            "trigger_push" | "trigger_hurt" if !self.is_quake && has_flag(marker, 2) => return None,
            "trigger_push" => {
                let speed = if self.is_quake {
                    10.0 * number_or(marker, "speed", 1000.0)
                } else {
                    number_or(marker, "speed", 100.0)
                };
                Kind::Push { velocity: heading(marker) * (speed * self.unit), replaces: self.is_quake }
            }
            "trigger_hurt" => Kind::Hurt(number_or(marker, "dmg", 5.0).max(0.0)),
            "func_ladder" => Kind::Ladder,
            "func_water" => Kind::Water,
            _ => return None,
        })
    }

    /// The last argument has the defaults of `speed`, of Quake's `lip` and of `wait`.
    fn slide(&self, marker: &Marker, size: Vec3, [speed, lip, wait]: [f32; 3]) -> Motion {
        let way = heading(marker);
        // Quake counts a unit more on each side of a brush.
        let lip =
            if self.is_quake { number_or(marker, "lip", lip) - 2.0 } else { number_or(marker, "lip", 0.0) };
        let travel = way * (way.abs().dot(size) - lip * self.unit);
        let seconds = travel.norm() / (number_or(marker, "speed", speed).abs() * self.unit);
        Motion { travel, seconds, ..timing(marker, wait) }
    }

    fn destination(&self, teleporter: &Marker) -> Option<Stand> {
        let target = teleporter.text("target").filter(|target| !target.is_empty())?;
        let end = self.markers.iter().find(|marker| marker.name.eq_ignore_ascii_case(target))?;
        Some(Stand {
            position: find_room(self.level, end.position + Vec3::Y * (2.0 * self.unit))?,
            yaw: end.yaw(),
        })
    }
}

fn timing(marker: &Marker, wait: f32) -> Motion {
    let toggles = has_flag(marker, 32);
    let wait = if toggles { -1.0 } else { number_or(marker, "wait", wait) };
    Motion { wait, toggles, is_reversed: has_flag(marker, 1), ..Motion::default() }
}

fn swing(marker: &Marker) -> Motion {
    let axis = match (has_flag(marker, 64), has_flag(marker, 128)) {
        (true, _) => Vec3::X,
        (_, true) => vec3(0.0, 0.0, -1.0),
        _ => Vec3::Y,
    };
    let degrees = number_or(marker, "distance", 90.0) * if has_flag(marker, 2) { -1.0 } else { 1.0 };
    Motion {
        axis,
        angle: degrees.to_radians(),
        swings_both_ways: axis == Vec3::Y && !has_flag(marker, 16 | 1),
        seconds: (degrees / number_or(marker, "speed", 100.0)).abs(),
        ..timing(marker, 3.0)
    }
}
