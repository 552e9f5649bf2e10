//! The camera that follows the player. It is part of the rules, since the stick and the wires go by it.

use glam::{Vec2, Vec3};
use grapnel_sim::DT;
use grapnel_sim::math::{self, Level, Norm, max, min};

use crate::player::Player;
use crate::solids::Solids;

/// Metres back at rest and at speed.
const DISTANCE: [f32; 2] = [5.2, 6.8];
/// Degrees from the bottom of the screen to the top, at rest and at speed.
const FIELD: [f32; 2] = [62.0, 80.0];
/// The speeds in m/s between which those change.
const SPEEDS: [f32; 2] = [8.0, 40.0];
/// Ticks without camera input before it turns to the direction of travel.
const PATIENCE: u32 = 33;
/// The pitch that it settles at in level travel.
pub(crate) const REST_PITCH: f32 = -0.1;
const PITCH_LIMIT: f32 = 1.25;
/// It looks this far over the player's centre, so that the body does not hide the aim.
const FOCUS_HEIGHT: f32 = 1.6;
/// The room that it keeps around the eye, which holds a near plane 0.4 m away.
const ROOM: f32 = 0.85;

/// Where the game is seen from.
#[derive(Clone, Debug)]
pub struct Camera {
    /// Its position.
    pub eye: Vec3,
    /// Which way it faces.
    pub yaw: f32,
    /// Radians above the horizon.
    pub pitch: f32,
    /// Radians that it leans into a turn; positive tips its top to the left.
    pub roll: f32,
    /// Radians from the bottom of the screen to the top.
    pub fov: f32,
    /// From zero at rest to one at speed, smoothed.
    pub rush: f32,
    /// How fast it turns by itself, in yaw and pitch.
    pub(crate) swing: Vec2,
    pub(crate) idle: u32,
    /// The share of its distance that walls leave it.
    pub(crate) extent: f32,
    /// How far below its place the focus lags, which softens jumps and landings.
    pub(crate) sag: f32,
}

impl Camera {
    pub(crate) fn new(player: &Player, solids: &Solids) -> Self {
        let mut camera = Self {
            eye: Vec3::ZERO,
            yaw: player.yaw,
            pitch: REST_PITCH,
            roll: 0.0,
            fov: 0.0,
            rush: 0.0,
            swing: Vec2::ZERO,
            idle: 0,
            extent: 1.0,
            sag: 0.0,
        };
        camera.place(player, solids);
        camera
    }

    /// The unit vector through the centre of the screen.
    pub fn forward(&self) -> Vec3 {
        math::direction(self.yaw, self.pitch)
    }

    /// The unit vector to the top of the screen.
    pub fn up(&self) -> Vec3 {
        let (forward, right) = (self.forward(), math::facing(self.yaw).to_right());
        let (sin, cos) = math::sin_cos(self.roll);
        right.cross(forward) * cos - right * sin
    }

    /// Turns by the player's `look` (right and up), or after a while without any, toward `velocity`.
    pub(crate) fn turn(&mut self, look: Vec2, velocity: Vec3) {
        self.idle = if look == Vec2::ZERO { self.idle.saturating_add(1) } else { 0 };
        let pace = velocity.level().norm();
        let mut wish = Vec2::ZERO;
        if self.idle > PATIENCE && pace > 1.0 {
            let off = math::wrap_angle(velocity.yaw() - self.yaw);
            // A slow player who heads for the camera wants to see behind, not to be spun round.
            let backing = math::ramp(2.6, 1.6, off.abs());
            let eagerness = math::ramp(0.0, 26.0, pace) * max(backing, math::ramp(11.0, 18.0, pace));
            let pitch = REST_PITCH + 0.35 * velocity.pitch();
            wish = Vec2::new(off.clamp(-1.2, 1.2) * 2.4, (pitch - self.pitch) * 1.8) * eagerness;
        }
        self.swing = if self.idle == 0 { Vec2::ZERO } else { self.swing + (wish - self.swing) * (8.0 * DT) };
        self.yaw = math::wrap_angle(self.yaw - look.x + self.swing.x * DT);
        self.pitch = (self.pitch + look.y + self.swing.y * DT).clamp(-PITCH_LIMIT, PITCH_LIMIT);
    }

    /// Eases the lens and the lean after a tick in which the player's velocity changed by `change`.
    pub(crate) fn feel(&mut self, player: &Player, change: Vec3) {
        self.rush += (math::ramp(SPEEDS[0], SPEEDS[1], player.speed()) - self.rush) * (2.5 * DT);
        let sideways = change.dot(math::facing(self.yaw).to_right()) / DT;
        self.roll += ((sideways * -0.004).clamp(-0.12, 0.12) * self.rush - self.roll) * (2.5 * DT);
        self.sag += ((player.velocity.y * 0.035).clamp(-0.5, 0.6) - self.sag) * (5.0 * DT);
    }

    /// Puts the eye behind the player, pulled in by a ray and kept off the walls.
    pub(crate) fn place(&mut self, player: &Player, solids: &Solids) {
        self.fov = math::lerp(FIELD[0], FIELD[1], self.rush).to_radians();
        let distance = math::lerp(DISTANCE[0], DISTANCE[1], self.rush);
        // The ray starts inside the player's sphere, the one place that is known to be free.
        let root = player.position + Vec3::Y * 0.35;
        let boom = Vec3::Y * (FOCUS_HEIGHT - 0.35 - self.sag) - self.forward() * distance;
        let (length, outward) = (boom.norm(), boom.unit());
        let free = solids.ray(root, outward, length + ROOM).map_or(length, |wall| wall.hit.distance - ROOM);
        self.extent = min(self.extent + (1.0 - self.extent) * (3.0 * DT), max(free, 0.0) / length);
        self.eye = root + boom * self.extent;
        for _ in 0..2 {
            let Some(wall) = solids.world.nearest(self.eye, ROOM - 0.01) else { break };
            let pushed = self.eye + wall.normal * (ROOM - wall.distance);
            if solids.world.is_clear(root, pushed) {
                self.eye = pushed;
            }
        }
    }
}
