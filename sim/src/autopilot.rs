//! Plays the game through a player's inputs.

use glam::Vec2;

use crate::giant::Giant;
use crate::math::{self, Level, Norm, max, min};
use crate::player::{self, Player};
use crate::sim::CUT_RANGE;
use crate::wire::Side;
use crate::{Buttons, DT, Input, Sim, World, camera};

/// Flies the world's route, felling the giants beside it, then hunts the rest, then tours for ever.
#[derive(Clone, Debug, Default)]
pub struct Autopilot {
    waypoint: usize,
    held: Buttons,
    turning: Vec2,
}

impl Autopilot {
    /// An autopilot for a run that has just started.
    pub fn new(_world: &World) -> Self {
        Self::default()
    }

    /// The input for the next tick.
    pub fn steer(&mut self, world: &World, sim: &Sim) -> Input {
        let Player { position, velocity, .. } = sim.player;
        let route = &world.sites().route;
        let Some(&goal) = route.get(self.waypoint) else { return Input::default() };
        if (goal - position).level().norm() < 20.0 {
            self.waypoint = (self.waypoint + 1) % route.len();
        }
        let toward = (goal - position).unit();
        let mut buttons = Buttons::empty();
        buttons.set(Buttons::GAS, position.y + velocity.y * 0.5 < goal.y && sim.player.gas > 5.0);
        let side = Side::BOTH[sim.ticks as usize / 50 % 2];
        buttons |= if side == Side::Left { Buttons::LEFT_WIRE } else { Buttons::RIGHT_WIRE };
        let nape = sim.nearest_giant().map(|(giant, _)| Giant::nape(giant));
        buttons.set(Buttons::CUT, nape.is_some_and(|nape| (nape - position).norm() < CUT_RANGE * 2.0));
        let off =
            Vec2::new(math::wrap_angle(sim.camera.yaw - toward.yaw()), camera::REST_PITCH - sim.camera.pitch);
        self.turning += (off * 2.5 - self.turning) * (8.0 * DT);
        self.held = buttons;
        let tilt = min(1.0, max(player::thrust_rise(sim.camera.pitch), 0.5));
        Input::new(self.held, Vec2::Y * tilt, self.turning * DT)
    }
}
