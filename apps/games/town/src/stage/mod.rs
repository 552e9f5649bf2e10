//! Puts the rules' state on the scene: the player, the ghost, the giants, the town's life and the effects.
//!
//! Bodies are skinned models. All else is made each frame and goes in three draws: solid, blended, glowing.

mod brush;
mod crowd;
mod gear;
mod giants;
mod life;
mod light;
mod looks;
mod player;
mod puffs;

use grapnel_hal::{Blend, Device, Material, Result, Wrap};
use grapnel_scene::{Frame, Scene};
use town_rules::skeleton::{GHOST_MODEL, PLAYER_MODEL};
use town_rules::{Sim, World};

use self::brush::Brush;
use self::crowd::Crowd;
use self::giants::Giants;
use self::life::Townlife;
pub(crate) use self::looks::describe_figures;
use self::player::PlayerBody;
use self::puffs::Puffs;
use grapnel_scene::Lighting;
use grapnel_scene::effects::Batch;

/// Everything that moves in the world. What a pack has no mesh for is left out.
pub struct Stage {
    lighting: Lighting,
    player: PlayerBody,
    ghost: PlayerBody,
    /// Whether the ghost was followed in the last tick.
    haunted: bool,
    giants: Giants,
    life: Townlife,
    /// While townsfolk are sprites.
    crowd: Option<Crowd>,
    puffs: Puffs,
    /// Solid, blended and glowing.
    batches: [Batch; 3],
    screen_height: f32,
}

/// Metres within which things made each frame are drawn. They share a draw with what is at the camera, so
/// they must stay inside the nearer slice of a shallow depth buffer.
const EFFECT_RANGE: f32 = 160.0;

impl Stage {
    /// The stage of one pack and world.
    pub fn new(scene: &Scene, world: &World, sim: &Sim) -> Self {
        let (tuning, lighting) = (scene.pack().tuning(), Lighting::new(scene.pack().daylight()));
        let life = Townlife::new(scene, world.sites());
        Self {
            player: PlayerBody::new(scene.mesh(PLAYER_MODEL), world, sim, &lighting),
            ghost: PlayerBody::new(scene.mesh(GHOST_MODEL), world, sim, &lighting),
            haunted: false,
            giants: Giants::new(scene, world, &lighting),
            crowd: None,
            puffs: Puffs::default(),
            batches: [gear::TRIANGLES + life.triangles, 480, 320].map(Batch::new),
            screen_height: tuning.screen.height as f32,
            life,
            lighting,
        }
    }

    /// Makes the townsfolk sprites on `device`, or bodies again.
    pub fn use_sprites(&mut self, device: &mut Device, wanted: bool) -> Result<()> {
        if wanted && self.crowd.is_none() {
            self.crowd = Some(Crowd::new(device)?);
        }
        self.crowd.take_if(|_| !wanted).map_or(Ok(()), |crowd| crowd.release(device))
    }

    /// Forgets all motion, when a run starts again.
    pub fn reset(&mut self, world: &World, sim: &Sim) {
        self.player.reset(world, sim, &self.lighting);
        self.haunted = false;
        self.puffs.clear();
    }

    /// Follows one tick of the rules, and of the ghost's run if there is one.
    pub fn tick(&mut self, world: &World, sim: &Sim, ghost: Option<&Sim>) {
        self.player.tick(world, sim);
        self.player.survey(world, sim, &self.lighting);
        self.puffs.tick(sim, &self.player.pose);
        let is_near = |ghost: &&Sim| {
            ghost.player.position.distance_squared(sim.player.position) < EFFECT_RANGE * EFFECT_RANGE
        };
        let ghost = ghost.filter(is_near);
        match ghost {
            Some(ghost) if self.haunted => self.ghost.tick(world, ghost),
            Some(ghost) => self.ghost.reset(world, ghost, &self.lighting),
            None => {}
        }
        self.haunted = ghost.is_some();
    }

    /// Adds everything to a frame, `blend` of the way from the tick before to the last one.
    pub fn draw(&mut self, sim: &Sim, blend: f32, frame: &mut Frame) {
        let mut brush =
            Brush::new(&mut self.batches, frame.camera(), self.screen_height, self.lighting, blend);
        brush.crowd = self.crowd.as_mut();
        self.player.draw(&mut brush, frame);
        self.giants.draw(sim, &mut brush, frame);
        if self.haunted {
            self.ghost.draw_as_ghost(sim.player.position, &mut brush, frame);
        }
        self.life.draw(sim.ticks, &mut brush, frame);
        self.puffs.draw(&mut brush, self.player.sunlit);
        if let Some(crowd) = &mut self.crowd {
            crowd.draw(frame);
        }

        let [solid, blended, glowing] = &self.batches;
        frame
            .labelled("wires, gear and townlife")
            .batch(Material { wrap: [Wrap::Clamp; 2], ..Material::default() }, solid);
        let [shading, glow] = [Blend::Blended, Blend::Additive].map(|blend| frame.soft_material(blend));
        frame.labelled("shadows and smoke").batch(shading, blended);
        frame.labelled("glows").batch(glow, glowing);
    }
}
