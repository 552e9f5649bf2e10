//! Turns a map's entities into markers, and sets the brushes of those that may move apart from the level.

use glam::{DVec3, Quat, Vec3};
use grapnel_scene::pack::{Brush, Marker};
use grapnel_sim::math::rotation;

use super::entities::Entity;
use super::{Placing, Reader, faces, to_world};
use crate::cells::Extent;
use crate::import::{Purpose, Result, item};
use crate::ir::{self, Model};

/// Entities whose brushes are neither seen nor solid at the start, beside `trigger_*`.
const VOLUMES: &[&str] = &[
    "env_bubbles",
    "func_bomb_target",
    "func_buyzone",
    "func_episodegate",
    "func_escapezone",
    "func_friction",
    "func_hostage_rescue",
    "func_ladder",
    "func_monsterclip",
    "func_mortar_field",
    "func_vip_safetyzone",
];
/// Entities that are part of the scenery unless they have a name for others to call them by.
const SCENERY: &[&str] = &["func_clip", "func_detail", "func_illusionary", "func_wall"];
/// Entities that one walks through.
const PASSABLE: &[&str] = &["func_illusionary", "func_water"];

/// Where an entity faces, from its `angles` (pitch, yaw and roll in degrees) or its `angle`.
fn facing(entity: &Entity) -> Quat {
    let angles = entity.vector("angles").unwrap_or(match entity.number("angle") {
        -1.0 => DVec3::new(-90.0, 0.0, 0.0),
        -2.0 => DVec3::new(90.0, 0.0, 0.0),
        yaw => DVec3::new(0.0, yaw, 0.0),
    });
    let turn = |axis, degrees: f64| rotation(axis, (degrees % 360.0).to_radians() as f32);
    turn(Vec3::Y, angles.y - 90.0) * turn(Vec3::X, -angles.x) * turn(Vec3::Z, -angles.z)
}

impl Reader<'_, '_> {
    pub(super) fn entity(&mut self, entity: &Entity) -> Result<()> {
        let model = entity.text("model");
        if [".mdl", ".spr"].iter().any(|kind| model.to_lowercase().ends_with(kind)) {
            self.notes.insert("entities that are .mdl models or sprites are not drawn".into());
        }
        let origin = entity.vector("origin").unwrap_or_default().clamp_length_max(faces::REACH);
        let mut marker = Marker {
            class: entity.class().into(),
            position: to_world(origin),
            properties: entity.properties(),
            ..Marker::new(entity.text("targetname"))
        };
        match model.strip_prefix('*').and_then(|number| number.parse().ok()) {
            // A brush entity's angle is the way that it moves.
            Some(model @ 1..) => self.brush_entity(entity, model, origin, &mut marker)?,
            _ => marker.rotation = facing(entity),
        }
        self.world.markers.push(marker);
        Ok(())
    }

    fn brush_entity(
        &mut self,
        entity: &Entity,
        model: usize,
        origin: DVec3,
        marker: &mut Marker,
    ) -> Result<()> {
        let class = entity.class();
        let is_among = |kinds: &[&str]| kinds.iter().any(|kind| class.starts_with(kind));
        let is_volume = class.starts_with("trigger_") || VOLUMES.contains(&class);
        if is_volume && self.files.purpose == Purpose::Viewing {
            return Ok(());
        }
        let bounds = &item(self.level.models, model, "model")?.bounds;
        let corners =
            [&bounds.min, &bounds.max].map(|corner| faces::vector(corner).clamp_length_max(faces::REACH));
        let extent = Extent::of(corners.map(|corner| to_world(corner + origin)));
        if origin == DVec3::ZERO && extent.center().is_finite() {
            marker.position = extent.center();
        }
        let opacity = match entity.number("rendermode") as u8 {
            _ if is_volume => 0,
            1..=3 => entity.number("renderamt") as u8,
            5 => entity.number("renderamt") as u8 / 2,
            _ => 255,
        };
        let solid = !is_volume && !is_among(PASSABLE);
        let is_scenery = is_among(SCENERY) && marker.name.is_empty();
        if is_volume || (self.files.purpose == Purpose::Game { whole: false } && !is_scenery) {
            return self.set_apart(model, Placing { origin, solid, opacity }, extent, marker);
        }
        // Nothing opens a door that is part of the level, so one walks through it.
        let solid = solid && !class.starts_with("func_door");
        let before = self.world.collision.len();
        self.model(model, Placing { origin, solid, opacity })?;
        // A game's own kinds of volume are told by their trigger texture.
        if self.world.collision.len() > before || ["func_clip", "func_wall"].contains(&class) {
            self.clipping.add(self.level, self.game, model, origin)?;
        }
        Ok(())
    }

    /// Makes a brush of the model, measured from its marker.
    fn set_apart(
        &mut self,
        model: usize,
        placing: Placing,
        extent: Extent,
        marker: &mut Marker,
    ) -> Result<()> {
        let first_drawn = self.triangles.len();
        let first_solid = self.world.collision.len();
        self.model(model, placing)?;
        let is_solid = self.world.collision.len() > first_solid;
        self.world.collision.truncate(first_solid);

        let mut drawn = Model::default();
        for (surface, mut triangle) in crate::import::shape::mend(self.triangles.split_off(first_drawn)) {
            for corner in &mut triangle {
                corner.position -= marker.position;
            }
            if Some(surface) != self.world.sky_surface {
                drawn.add_triangles(Model::ROOT, surface, [triangle]);
            }
        }
        let mut collision = Vec::new();
        for face in self.faces_of(model)? {
            let outline = faces::outline(self.level, face)?;
            let corner = |i: usize| to_world(outline[i] + placing.origin) - marker.position;
            collision.extend((2..outline.len()).map(|i| [0, i - 1, i].map(corner)));
        }
        // Two entities may share a model, so the name counts entities.
        let name = format!("*{}", self.world.brushes.len() + 1);
        let bounds = [extent.low, extent.high].map(|corner| corner - marker.position);
        let is_drawn = !drawn.mesh.triangles.is_empty();
        marker.brush = Some(Brush { name: name.clone(), bounds, is_drawn, is_solid });
        self.world.brushes.push(ir::Brush { name, mesh: is_drawn.then_some(drawn.mesh), collision });
        Ok(())
    }
}
