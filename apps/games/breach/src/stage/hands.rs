//! The arms and the weapon in front of the camera.

use alloc::format;

use breach_rules::{Event, Player, Sim, Weapon};
use grapnel_runtime::math::Level as _;
use grapnel_runtime::prelude::*;

use super::flash_transform;

/// Radians from the bottom of their own view to the top.
const FIELD_OF_VIEW: f32 = 0.95;

struct Held {
    model: Model,
    animator: Animator,
    muzzle: BoneId,
    idle: ClipId,
    draw: ClipId,
    attack: ClipId,
    reload: ClipId,
}

pub struct Hands {
    /// One for each of [`Weapon::ALL`].
    all: Vec<Held>,
    flash: Model,
    /// Whose they are, and what they hold.
    showing: Option<(usize, Weapon)>,
    shot_at: Option<u32>,
    /// The yaw and pitch of the last tick.
    angles: Vec2,
    /// The radians by which they trail the camera.
    lag: Vec2,
    /// The phase of their swing, and how wide it is.
    stride: f32,
    swing: f32,
}

impl Hands {
    pub fn load(host: &Host) -> Result<Self> {
        let held = |weapon: &Weapon| {
            let model = host.model(&format!("{} in hand", weapon.id()))?;
            Ok(Held {
                animator: model.animator(),
                muzzle: model.bone("muzzle")?,
                idle: model.clip("idle")?,
                draw: model.clip("draw")?,
                attack: model.clip("attack")?,
                reload: model.clip("reload")?,
                model,
            })
        };
        Ok(Self {
            all: Weapon::ALL.iter().map(held).collect::<Result<_>>()?,
            flash: host.model("flash")?,
            showing: None,
            shot_at: None,
            angles: Vec2::ZERO,
            lag: Vec2::ZERO,
            stride: 0.0,
            swing: 0.0,
        })
    }

    pub fn tick(&mut self, sim: &Sim, watched: usize) {
        let player = &sim.players[watched];
        let held = &mut self.all[player.weapon as usize];
        let angles = vec2(player.yaw, player.pitch);
        let is_new = self.showing.replace((watched, player.weapon)) != Some((watched, player.weapon));
        if is_new || sim.events.contains(&Event::Spawned(watched)) {
            held.animator.play(held.draw.once());
            self.angles = angles;
            self.shot_at = None;
        }
        for event in &sim.events {
            match *event {
                Event::Attacked { player, weapon, .. } if player == watched => {
                    held.animator.restart(held.attack.once(), 0.0);
                    self.shot_at = weapon.is_gun().then_some(sim.ticks);
                }
                Event::Reloading(own) if own == watched => {
                    let seconds = math::max(sim.rules.weapon(player.weapon).reload, 0.1);
                    held.animator.restart(held.reload.once().at_speed(1.0 / seconds), 0.08);
                }
                _ => {}
            }
        }
        if held.animator.is_finished() {
            held.animator.cross_fade(held.idle, 0.1);
        }
        held.animator.tick();

        let turned = vec2(math::wrap_angle(angles.x - self.angles.x), angles.y - self.angles.y);
        self.angles = angles;
        self.lag = (self.lag * 0.82 - turned * 0.1).at_most(0.06);
        let speed = if player.body.is_on_ground { player.body.velocity.level().norm() } else { 0.0 };
        self.stride = math::wrap_angle(self.stride + 1.1 * speed * DT);
        self.swing = math::approach(self.swing, math::min(speed / 6.0, 1.0), 0.08);
    }

    pub fn draw(&self, frame: &mut Frame, sim: &Sim, player: &Player) {
        if !player.is_alive() || player.is_scoped || self.showing.is_none() {
            return;
        }
        let held = &self.all[player.weapon as usize];
        let (sin, cos) = math::sin_cos(self.stride);
        let bob = vec3(0.007 * sin, -0.006 * cos * cos, 0.004 * sin) * self.swing;
        let transform =
            Transform::new(bob, math::rotation(Vec3::Y, self.lag.x) * math::rotation(Vec3::X, self.lag.y));
        let placed = frame
            .place_in_front(&held.model, transform, FIELD_OF_VIEW)
            .animated(&held.animator)
            .in_full_detail();
        if let Some(flash) = flash_transform(Vec3::ZERO, self.shot_at, sim.ticks) {
            placed.attach_at(&self.flash, held.muzzle, flash);
        }
    }
}
