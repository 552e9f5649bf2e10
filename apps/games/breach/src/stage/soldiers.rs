//! Animates and places the other players.

use core::f32::consts::PI;

use breach_rules::{Event, Player, Sim, Weapon};
use grapnel_runtime::math::Level as _;
use grapnel_runtime::prelude::*;
use grapnel_runtime::scene::Sphere;

use super::{flash_transform, visible_light};

/// The metres a second at which the feet of the two gaits match the ground.
const RUN_SPEED: f32 = 4.8;
const CREEP_SPEED: f32 = 1.75;
/// The most radians by which the legs turn away from the aim.
const MOST_TWIST: f32 = 1.1;

/// Both teams' models have the same bones and clips.
struct Rig {
    chest: BoneId,
    shoulders: BoneId,
    weapon: BoneId,
    stand: ClipId,
    run: ClipId,
    crouch: ClipId,
    creep: ClipId,
    leap: ClipId,
    falls: [ClipId; 2],
    hold_long: ClipId,
    hold_pistol: ClipId,
    hold_knife: ClipId,
    reload: ClipId,
    thrust: ClipId,
}

struct Soldier {
    animator: Animator,
    /// Its feet in the tick before the last, and in the last.
    positions: [Vec3; 2],
    /// The radians from its aim to where its legs face.
    twist: f32,
    shot_at: Option<u32>,
}

pub struct Soldiers {
    uniforms: [Model; 2],
    /// Each with its muzzle.
    weapons: Vec<(Model, Vec3)>,
    flash: Model,
    rig: Rig,
    all: Vec<Soldier>,
}

impl Soldiers {
    pub fn load(host: &Host, sim: &Sim) -> Result<Self> {
        let uniforms = [host.model("cobalt")?, host.model("rust")?];
        let model = &uniforms[0];
        let rig = Rig {
            chest: model.bone("chest")?,
            shoulders: model.bone("shoulders")?,
            weapon: model.bone("weapon")?,
            stand: model.clip("stand")?,
            run: model.clip("run")?,
            crouch: model.clip("crouch")?,
            creep: model.clip("creep")?,
            leap: model.clip("leap")?,
            falls: [model.clip("fall back")?, model.clip("fall forward")?],
            hold_long: model.clip("hold long")?,
            hold_pistol: model.clip("hold pistol")?,
            hold_knife: model.clip("hold knife")?,
            reload: model.clip("reload")?,
            thrust: model.clip("thrust")?,
        };
        let weapon = |weapon: &Weapon| {
            let model = host.model(weapon.id())?;
            let muzzle = model.animator().bone(model.bone("muzzle")?).translation;
            Ok((model, muzzle))
        };
        let soldier = |player: &Player| Soldier {
            animator: uniforms[player.team.min(1)].animator(),
            positions: [player.body.position; 2],
            twist: 0.0,
            shot_at: None,
        };
        let mut soldiers = Self {
            all: sim.players.iter().map(soldier).collect(),
            weapons: Weapon::ALL.iter().map(weapon).collect::<Result<_>>()?,
            flash: host.model("flash")?,
            uniforms,
            rig,
        };
        soldiers.tick(sim);
        Ok(soldiers)
    }

    pub fn tick(&mut self, sim: &Sim) {
        let rig = &self.rig;
        for event in &sim.events {
            match *event {
                Event::Spawned(player) => {
                    let soldier = &mut self.all[player];
                    soldier.animator.play(rig.stand);
                    soldier.positions[1] = sim.players[player].body.position;
                }
                Event::Attacked { player, weapon, .. } if weapon.is_gun() => {
                    self.all[player].shot_at = Some(sim.ticks)
                }
                Event::Attacked { player, .. } => {
                    self.all[player].animator.layer(rig.shoulders).restart(rig.thrust, 0.05)
                }
                Event::Hurt { victim, source, .. } if !sim.players[victim].is_alive() => {
                    let player = &sim.players[victim];
                    let is_from_behind = (source - player.body.position).dot(math::facing(player.yaw)) < 0.0;
                    let animator = &mut self.all[victim].animator;
                    animator.release_bone(rig.chest);
                    animator.layer(rig.shoulders).stop(0.15);
                    animator.cross_fade(rig.falls[usize::from(is_from_behind)].once(), 0.1);
                }
                _ => {}
            }
        }
        for (soldier, player) in self.all.iter_mut().zip(&sim.players) {
            soldier.positions = [soldier.positions[1], player.body.position];
            if player.is_alive() {
                soldier.animate(rig, player, sim.arena.scale());
            }
            soldier.animator.tick();
        }
    }

    /// `inside` is the player whose eyes the camera is in.
    pub fn draw(&mut self, frame: &mut Frame, sim: &Sim, inside: Option<usize>, between_ticks: f32) {
        let scale = sim.arena.scale();
        for (index, (soldier, player)) in self.all.iter_mut().zip(&sim.players).enumerate() {
            let has_lived = player.is_alive() || player.deaths > 0;
            let position = soldier.positions[0].lerp(soldier.positions[1], between_ticks);
            // The model's own bounds hold it lying down too, and so are seldom hidden.
            let radius = scale * if player.is_alive() { 1.1 } else { 1.8 };
            let bounds = Sphere { center: position + Vec3::Y * (0.9 * scale), radius };
            if Some(index) == inside || !has_lived || !frame.is_visible(bounds) {
                continue;
            }
            if player.is_alive() {
                let pitch = 0.85 * (player.pitch + 2.0 * player.recoil.y);
                soldier.animator.turn_bone(
                    self.rig.chest,
                    math::rotation(Vec3::Y, -soldier.twist) * math::rotation(Vec3::X, pitch),
                );
            }
            let transform = Transform::at(position).turned(player.yaw + soldier.twist).scaled(scale);
            let (weapon, muzzle) = &self.weapons[player.weapon as usize];
            let light = visible_light(frame, bounds.center);
            let placed =
                frame.place(&self.uniforms[player.team.min(1)], transform).animated(&soldier.animator);
            let placed = placed.lit_by(light).attach(weapon, self.rig.weapon);
            if let Some(flash) = flash_transform(*muzzle, soldier.shot_at, sim.ticks) {
                placed.attach_at(&self.flash, self.rig.weapon, flash.scaled(2.0));
            }
        }
    }
}

impl Soldier {
    /// Its legs run the way that it goes, or backward if that is behind it, and its chest stays on its aim.
    fn animate(&mut self, rig: &Rig, player: &Player, scale: f32) {
        let body = &player.body;
        let speed = body.velocity.level().norm() / scale;
        let is_moving = speed > 0.5;
        let heading = if is_moving { math::wrap_angle(body.velocity.yaw() - player.yaw) } else { 0.0 };
        let is_backing = heading.abs() > 0.6 * PI;
        let twist = if is_backing { math::wrap_angle(heading + PI) } else { heading };
        self.twist = math::approach(self.twist, twist.clamp(-MOST_TWIST, MOST_TWIST), 0.12);

        let pace = if is_backing { -speed } else { speed };
        let legs = match (body.is_crouched, is_moving) {
            _ if body.is_on_ladder => rig.run.at_speed(0.6),
            (false, _) if !body.is_on_ground => rig.leap.into(),
            (false, true) => rig.run.at_speed(pace / RUN_SPEED),
            (false, false) => rig.stand.into(),
            (true, true) if body.is_on_ground => rig.creep.at_speed(pace / CREEP_SPEED),
            (true, _) => rig.crouch.into(),
        };
        self.animator.cross_fade(legs, 0.15);
        let arms = match player.weapon {
            _ if player.reload_left > 0 => rig.reload,
            Weapon::Knife | Weapon::Grenade
                if player.is_recovering() && self.animator.is_playing(rig.thrust) =>
            {
                rig.thrust
            }
            Weapon::Knife | Weapon::Grenade => rig.hold_knife,
            Weapon::Pistol => rig.hold_pistol,
            _ => rig.hold_long,
        };
        self.animator.layer(rig.shoulders).cross_fade(arms, 0.15);
    }
}
