//! The player, or the ghost of the best run.

use glam::{Affine3, Vec3, vec3};
use grapnel_hal::{Beam, Blend, Light};
use grapnel_scene::Lighting;
use grapnel_scene::{Frame, NamedMesh, Sphere};
use grapnel_sim::math::{Norm, lerp, ramp};
use grapnel_sim::world::Hit;
use town_rules::pose::{BindPose, PlayerPose};
use town_rules::skeleton::{BONES, Bone, PLAYER_HEIGHT, Proportions};
use town_rules::{Sim, World};

use super::brush::Brush;
use super::gear;
use super::light;

/// The player's shadow fades out at this height, in metres.
const SHADOW_HEIGHT: f32 = 16.0;

pub struct PlayerBody {
    pub pose: PlayerPose,
    /// How much of the sun reaches it, eased so that a shadow's edge does not flick the light.
    pub sunlit: f32,
    model: Option<NamedMesh>,
    rig: BindPose,
    position: Vec3,
    /// The way that it moved in the last tick.
    travel: Vec3,
    sun_goal: f32,
    ground: Option<Hit>,
}

impl PlayerBody {
    pub fn new(model: Option<NamedMesh>, world: &World, sim: &Sim, lighting: &Lighting) -> Self {
        let position = sim.player.position;
        let sunlit = light::sunlit(lighting, world, position + Vec3::Y * 0.4);
        Self {
            pose: PlayerPose::new(world, sim),
            sunlit,
            model,
            rig: BindPose::new(&Proportions::PLAYER),
            position,
            travel: Vec3::ZERO,
            sun_goal: sunlit,
            ground: world.ray(position, Vec3::NEG_Y, SHADOW_HEIGHT),
        }
    }

    pub fn reset(&mut self, world: &World, sim: &Sim, lighting: &Lighting) {
        *self = Self::new(self.model, world, sim, lighting);
    }

    pub fn tick(&mut self, world: &World, sim: &Sim) {
        self.pose.tick(world, sim);
        (self.travel, self.position) = (sim.player.position - self.position, sim.player.position);
    }

    /// Looks for the ground below and, now and then, for the sun.
    pub fn survey(&mut self, world: &World, sim: &Sim, lighting: &Lighting) {
        self.ground = world.ray(self.position, Vec3::NEG_Y, SHADOW_HEIGHT);
        if sim.ticks % 4 == 1 {
            self.sun_goal = light::sunlit(lighting, world, self.position + Vec3::Y * 0.4);
        }
        self.sunlit = lerp(self.sunlit, self.sun_goal, 0.14);
    }

    pub fn draw(&self, brush: &mut Brush, frame: &mut Frame) {
        let shift = self.travel * -brush.lag;
        // A trace of sun stays even in the shade, so that the player stands out from the street.
        let light = brush.light(lerp(0.35, 1.0, self.sunlit));
        let bounds = self.bounds(shift);
        if frame.is_visible(bounds) {
            if let Some(model) = self.model {
                frame.labelled("player").mesh(model, bounds, &self.palette(shift), light, Blend::Opaque);
            }
            gear::cloak(brush, &self.pose.cloak, shift, &light);
            gear::swing(brush, self.pose.swing, shift);
        }
        for rope in self.pose.ropes.iter().filter(|rope| rope.is_out()) {
            gear::rope(brush, rope, shift, &light);
        }
        if let Some(Hit { point, normal, distance }) = self.ground {
            let point = point + shift - normal * shift.dot(normal);
            let (radius, fade) = (0.62 + 0.05 * distance, ramp(SHADOW_HEIGHT, 0.0, distance));
            brush.shadow(point, normal, radius, 0.7 * fade * fade);
            // On a roof a long shadow would hang in the air past the eaves.
            let opacity = 0.4 * self.sunlit * ramp(0.98, 1.0, normal.y) * ramp(4.0, 1.0, distance);
            brush.silhouette(&self.pose.joints, shift, point.y, 0.17, opacity);
        }
    }

    /// Draws it as a glow, which dims as it nears the `player` so as not to hide them.
    pub fn draw_as_ghost(&self, player: Vec3, brush: &mut Brush, frame: &mut Frame) {
        let shift = self.travel * -brush.lag;
        let bounds = self.bounds(shift);
        let strength =
            ramp(0.3, 2.5, (self.position - player).norm()) * ramp(0.5, 3.0, brush.eye.depth(bounds.center));
        if strength == 0.0 {
            return;
        }
        if let Some(model) =
            self.model.filter(|model| frame.is_visible(bounds) && model.load.fits(frame.room()))
        {
            let sky = Beam { direction: Vec3::Y, color: vec3(0.02, 0.1, 0.12) * strength };
            let light = Light { ambient: vec3(0.0, 0.13, 0.45) * strength, beams: [sky, Beam::default()] };
            frame.labelled("ghost").mesh(model, bounds, &self.palette(shift), light, Blend::Additive);
        }
        gear::phantom(brush, &self.pose, shift, strength);
    }

    fn bounds(&self, shift: Vec3) -> Sphere {
        Sphere { center: self.pose.joints[Bone::Spine as usize].position + shift, radius: 1.8 }
    }

    fn palette(&self, shift: Vec3) -> [Affine3; BONES] {
        let palette = self.rig.palette(&self.pose.joints, PLAYER_HEIGHT);
        palette.map(|bone| Affine3 { translation: bone.translation + shift, ..bone })
    }
}
