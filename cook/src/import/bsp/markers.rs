//! Turns a map's entities into markers, and sets the brushes of those that may move apart from the level.

use std::f32::consts::FRAC_PI_2;

use glam::{DVec3, Vec3};
use grapnel_scene::pack::{Brush, Marker};
use grapnel_sim::math::rotation;

use super::entities::Entity;
use super::faces::{self, Placing};
use super::pose::{Pose, to_world_turn, turn_of};
use super::render::RenderMode;
use super::rules::{self, Game};
use super::{Reader, to_world};
use crate::cells::Extent;
use crate::import::{Purpose, Result, item, shape};
use crate::ir::{self, Model};

/// Entities that are part of the scenery unless they have a name for others to call them by.
const SCENERY: &[&str] = &["func_clip", "func_detail", "func_illusionary", "func_wall"];
/// Entities that a game's own code gives a model.
const MODELLED: &[&str] =
    &["ammo_", "item_", "light_flame", "light_torch", "misc_explobox", "monster_", "weapon_"];

fn is_among(entity: &Entity, prefixes: &[&str]) -> bool {
    prefixes.iter().any(|prefix| entity.class().starts_with(prefix))
}

impl Reader<'_, '_> {
    pub(super) fn entity(&mut self, entity: &Entity) -> Result<()> {
        let mut marker = Marker {
            class: entity.class().into(),
            position: to_world(entity.origin()),
            properties: entity.properties(),
            ..Marker::new(entity.text("targetname"))
        };
        if self.rules.is_filtered_out(entity) || self.rules.starts_off(entity) {
            marker.properties.push((Marker::ABSENT.into(), "1".into()));
        }
        match entity.model() {
            Some(model) => self.brush_entity(entity, model, &mut marker)?,
            None => {
                // An entity faces along its +X, and a marker along its −Z.
                marker.rotation = to_world_turn(turn_of(entity.angles())) * rotation(Vec3::Y, -FRAC_PI_2);
                self.note_unseen(entity);
            }
        }
        self.world.markers.push(marker);
        Ok(())
    }

    /// Names what the original game would draw for an entity that has no brushes.
    fn note_unseen(&mut self, entity: &Entity) {
        let model = entity.text("model").to_lowercase();
        let names_file = [".mdl", ".spr", ".bsp"].iter().any(|kind| model.ends_with(kind));
        // A Grapnel game gives its own models to its items and monsters.
        if names_file || (self.files.purpose == Purpose::Viewing && is_among(entity, MODELLED)) {
            self.notes.insert("entities that are .mdl models, sprites or items are not drawn".into());
        }
        if ["infodecal", "env_beam", "env_laser", "env_rain", "env_snow"].contains(&entity.class()) {
            self.notes.insert("decals, beams and weather are not drawn".into());
        }
    }

    fn brush_entity(&mut self, entity: &Entity, model: usize, marker: &mut Marker) -> Result<()> {
        let class = entity.class();
        let game = self.rules.game;
        let is_volume = rules::is_volume(entity);
        if is_volume && self.files.purpose == Purpose::Viewing {
            return Ok(());
        }
        let bounds = item(&self.level.models, model, "model")?.bounds;
        let pose = self.rules.mapped_pose(entity);
        let pivot = if pose.origin == DVec3::ZERO { bounds[0].midpoint(bounds[1]) } else { DVec3::ZERO };
        marker.position = to_world(pose.place(pivot));
        marker.rotation = to_world_turn(pose.turn);
        let mut placing = Placing {
            pose,
            is_solid: self.rules.is_solid(entity) && !marker.is_absent(),
            mode: if is_volume { RenderMode::HIDDEN } else { RenderMode::of(entity, game) },
            is_pool: game == Game::GoldSrc && class == "func_water",
        };
        if !is_volume && entity.number("renderfx") != 0.0 {
            self.notes.insert("brushes do not pulse, flicker or fade as their renderfx asks".into());
        }

        let is_scenery = is_among(entity, SCENERY) && marker.name.is_empty() && !marker.is_absent();
        if is_volume || (matches!(self.files.purpose, Purpose::Game { whole: false, .. }) && !is_scenery) {
            // Its model is built where it was compiled, which keeps its corners on whole units.
            placing.pose = Pose::default();
            return self.set_apart(model, placing, to_world(pivot), marker);
        }
        if marker.is_absent() {
            self.notes.insert(match (self.rules.starts_off(entity), self.rules.is_deathmatch) {
                (true, _) => "brushes that start switched off are left out".into(),
                (_, true) => "brushes that are not in deathmatch are left out".into(),
                _ => {
                    "brushes that are only in deathmatch or at another skill than medium are left out".into()
                }
            });
            return Ok(());
        }
        if !is_among(entity, SCENERY) && placing.mode.opacity > 0 {
            self.notes.insert("doors, lifts and other moving brushes are held where they start".into());
        }
        placing.pose = self.rules.starting_pose(entity, bounds);
        // Nothing opens a door that is part of the level, so one walks through it.
        placing.is_solid &= !class.starts_with("func_door");
        let before = self.world.collision.len();
        self.model(model, placing)?;
        // A game's own kinds of volume are told by their trigger texture.
        let is_wall = placing.is_solid && ["func_clip", "func_wall"].contains(&class);
        if self.world.collision.len() > before || is_wall {
            self.clipping.add(self.level, game, model, placing.pose)?;
            self.crouch_clipping.add(self.level, game, model, placing.pose)?;
        }
        Ok(())
    }

    /// Makes a brush of the model, measured from `pivot`, which is where its marker holds it.
    fn set_apart(&mut self, model: usize, placing: Placing, pivot: Vec3, marker: &mut Marker) -> Result<()> {
        let first_drawn = self.triangles.len();
        let first_solid = self.world.collision.len();
        self.model(model, placing)?;
        let is_solid = self.world.collision.len() > first_solid;
        self.world.collision.truncate(first_solid);

        let mut drawn = Model::default();
        for (surface, mut triangle) in shape::mend(self.triangles.split_off(first_drawn)) {
            for corner in &mut triangle {
                corner.position -= pivot;
            }
            if Some(surface) != self.world.sky_surface {
                drawn.add_triangles(Model::ROOT, surface, [triangle]);
            }
        }
        let mut collision = Vec::new();
        for face in self.level.faces_of(model)? {
            let outline = self.level.outline(&self.level.faces[face])?;
            collision.extend(faces::fan(&outline).map(|triangle| triangle.map(|corner| corner - pivot)));
        }
        // Two entities may share a model, so the name counts entities.
        let name = format!("*{}", self.world.brushes.len() + 1);
        let extent = Extent::of(self.level.models[model].bounds.map(|corner| to_world(corner) - pivot));
        let is_drawn = !drawn.mesh.triangles.is_empty();
        marker.brush =
            Some(Brush { name: name.clone(), bounds: [extent.low, extent.high], is_drawn, is_solid });
        self.world.brushes.push(ir::Brush { name, mesh: is_drawn.then_some(drawn.mesh), collision });
        Ok(())
    }
}
