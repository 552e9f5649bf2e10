//! How a map is first seen: from where its player starts, or from outside if it is an item.

use glam::{DVec3, Vec3};
use grapnel_scene::Sphere;
use grapnel_sim::walker::Hull;
use grapnel_sim::world::Stand;

use super::entities::Entity;
use super::rules::Rules;
use super::{Reader, UNITS, to_world};
use crate::cells::Extent;
use crate::import::{Purpose, Result, spawn};
use crate::ir::Showing;

/// Where players may start, best first.
fn spawns(entities: &[Entity], rules: &Rules) -> Vec<Stand> {
    const MOST: usize = 16;
    let mut starts: Vec<&Entity> =
        entities.iter().filter(|own| own.class().starts_with("info_player_")).collect();
    starts.sort_by_key(|start| (rules.is_filtered_out(start), start.class() != "info_player_start"));
    starts.into_iter().filter_map(|start| stand_at(start, rules.game.origin_height())).take(MOST).collect()
}

/// With the feet so many units under the entity's origin.
fn stand_at(entity: &Entity, below: f64) -> Option<Stand> {
    let feet = entity.vector("origin")? - DVec3::Z * below;
    Some(Stand { position: to_world(feet), yaw: (entity.angles().y - 90.0).to_radians() as f32 })
}

/// Raised, by up to a metre, until it is clear of the floor.
fn with_room(start: Stand, hull: &Hull) -> Option<Stand> {
    let mut places = (1..=32).map(|units| start.position + Vec3::Y * (units as f32 / UNITS as f32));
    Some(Stand { position: places.find(|&feet| hull.has_room(feet))?, ..start })
}

impl Reader<'_, '_> {
    /// Gives the world its spawn and its hull, and tells the viewer how to show it.
    pub(super) fn start(&mut self, entities: &[Entity]) -> Result<()> {
        let corners = self.triangles.iter().flat_map(|(_, corners)| corners.map(|corner| corner.position));
        let extent = Extent::of(corners);
        let mut starts = spawns(entities, &self.rules);
        // Some of Quake's items have a start, which kept their compiler quiet.
        let name = self.files.source.file_name().unwrap_or_default().to_ascii_lowercase();
        let may_be_item = starts.is_empty() || name.as_encoded_bytes().starts_with(b"b_");
        let orbits = may_be_item && self.is_small_and_seen_from_outside(extent);
        let focus = Sphere { center: extent.center(), radius: extent.size().length() / 2.0 };
        self.world.showing = Some(Showing { orbits, focus });
        if orbits {
            self.world.spawn = Stand { position: extent.center().with_y(extent.high.y), yaw: 0.0 };
            return Ok(());
        }

        if starts.is_empty() {
            let collision = &self.world.collision;
            starts.push(spawn::find(collision, extent)?);
        }
        let hull = self.clipping.hull(self.rules.game);
        let free = hull.and_then(|hull| starts.iter().find_map(|&start| with_room(start, &hull)));
        if free.is_none() {
            self.notes.insert(
                "it has no clip hull with room for a player to start in, so clip brushes stop nothing".into(),
            );
        }
        self.world.spawn = free.unwrap_or(starts[0]);
        // The viewer's walker uses no teleporters, so it would be trapped.
        if let Some((start, hull)) = free.zip(hull).filter(|_| self.files.purpose == Purpose::Viewing)
            && let Some(end) = self.teleported(start, entities, &hull)
        {
            self.notes.insert("its start falls into a teleporter, so the spawn is where that leads".into());
            self.world.spawn = end;
        }
        self.world.hull = free.and(hull).map(|hull| hull.encode());
        self.world.crouch_hull =
            free.and(self.crouch_clipping.hull(self.rules.game)).map(|hull| hull.encode());
        Ok(())
    }

    /// Where a player comes out, if one who starts here is in a teleporter or falls into one.
    fn teleported(&self, start: Stand, entities: &[Entity], hull: &Hull) -> Option<Stand> {
        const STEP: f32 = 0.25;
        let feet = start.position;
        let mut beneath = Vec::new();
        for entity in entities.iter().filter(|entity| entity.class() == "trigger_teleport") {
            let Some(model) = entity.model().and_then(|model| self.level.models.get(model)) else { continue };
            let Extent { low, high } = self.rules.mapped_pose(entity).extent(model.bounds);
            // One that has a name waits to be switched on.
            let is_on = entity.text("targetname").is_empty() && !self.rules.is_filtered_out(entity);
            if is_on && feet.cmpge(low).all() && feet.x <= high.x && feet.z <= high.z {
                beneath.push((feet.y - high.y, entity));
            }
        }
        let (fall, teleporter) = beneath.into_iter().min_by(|a, b| a.0.total_cmp(&b.0))?;
        let falls_freely =
            (0..=(fall / STEP) as u32).all(|step| hull.has_room(feet - Vec3::Y * (step as f32 * STEP)));
        with_room(stand_at(self.rules.target_of(teleporter)?, 0.0)?, hull).filter(|_| falls_freely)
    }

    /// The faces of a room turn inward, so the volume that they enclose is negative.
    fn is_small_and_seen_from_outside(&self, extent: Extent) -> bool {
        const LARGEST_ITEM: f32 = 16.0;
        let volumes = self.triangles.iter().map(|(_, corners)| {
            let [a, b, c] = corners.map(|corner| corner.position - extent.center());
            a.cross(b).dot(c)
        });
        extent.size().max_element() <= LARGEST_ITEM && volumes.sum::<f32>() > 0.0
    }
}
