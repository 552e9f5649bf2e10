//! Draws the match.

mod effects;
mod hands;
mod soldiers;

use breach_rules::Sim;
use grapnel_runtime::hal::Light;
use grapnel_runtime::prelude::*;
use grapnel_runtime::scene::Shot;

use self::effects::Effects;
use self::hands::Hands;
use self::soldiers::Soldiers;
use crate::spectator::Spectator;

/// In metres. Its corners stay within a player's radius, and so out of walls.
const NEAR_PLANE: f32 = 0.24;
/// Metres to what lies at the screen itself in stereo. A player often stands beside a wall.
const CONVERGENCE: f32 = 1.5;
/// From 0 to 1.
const LEAST_LIGHT: f32 = 0.33;
/// Ticks for which a muzzle flash shows.
const FLASH_TICKS: u32 = 2;

pub struct Stage {
    /// Each entity that is drawn, with its model.
    entities: Vec<(usize, Model)>,
    soldiers: Soldiers,
    hands: Hands,
    effects: Effects,
    grenade: Model,
}

impl Stage {
    pub fn load(host: &Host, sim: &Sim) -> Result<Self> {
        let entities = sim.arena.level.entities().iter().enumerate();
        let drawn = entities.filter_map(|(index, entity)| {
            Some(host.model(entity.model.as_ref()?).map(|model| (index, model)))
        });
        Ok(Self {
            entities: drawn.collect::<Result<_>>()?,
            soldiers: Soldiers::load(host, sim)?,
            hands: Hands::load(host)?,
            effects: Effects::new(),
            grenade: host.model("grenade")?,
        })
    }

    pub fn tick(&mut self, sim: &Sim, spectator: &Spectator) {
        self.soldiers.tick(sim);
        self.hands.tick(sim, spectator.watched);
        self.effects.tick(sim, spectator);
    }

    pub fn draw(
        &mut self,
        host: &mut Host,
        list: &mut CommandList,
        sim: &Sim,
        spectator: &Spectator,
        between_ticks: f32,
    ) {
        let inside = host.fixed_view().is_none().then_some(spectator.watched);
        let shot = Shot { nearest: NEAR_PLANE, ..host.shot(spectator.view(between_ticks)) };
        let mut frame = host.scene().frame(list, &shot.converged_at(CONVERGENCE));
        for (index, model) in &self.entities {
            if let Some(transform) = sim.arena.level.transform(*index) {
                frame.place(model, transform);
            }
        }
        self.soldiers.draw(&mut frame, sim, inside, between_ticks);
        // A grenade starts at its thrower's eye.
        let eye = frame.camera().eye;
        for grenade in sim.grenades.iter().filter(|grenade| grenade.position.distance_squared(eye) > 1.0) {
            let position = grenade.position - grenade.velocity * (DT * (1.0 - between_ticks));
            let tumble = math::rotation(Vec3::X, 3.0 * (position.x + position.z));
            frame.place(&self.grenade, Transform::new(position, tumble).scaled(1.6));
        }
        self.effects.draw(&mut frame, between_ticks);
        if let Some(watched) = inside {
            self.hands.draw(&mut frame, sim, &sim.players[watched]);
        }
        frame.end();
    }
}

/// The level's light at a point, but never so little that a soldier could hide in it. Bots see in the dark.
fn visible_light(frame: &Frame, point: Vec3) -> Light {
    let light = frame.light_at(point);
    Light { ambient: light.ambient.max(Vec3::splat(LEAST_LIGHT)), ..light }
}

/// The flash of the shot that was fired in tick `shot_at`, while it lasts. Each is turned its own way.
fn flash_transform(muzzle: Vec3, shot_at: Option<u32>, now: u32) -> Option<Transform> {
    let shot_at = shot_at.filter(|&tick| now - tick < FLASH_TICKS)?;
    let size = 0.6 + 0.4 * math::chance(shot_at);
    Some(Transform::new(muzzle, math::rotation(Vec3::Z, 2.4 * (shot_at % 64) as f32)).scaled(size))
}
