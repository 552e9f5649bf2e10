//! The autopilot on its feet.

use core::f32::consts::TAU;

use glam::Vec3Swizzles;
use grapnel_runtime::prelude::*;
use precinct_rules::body::WALK_SPEED;
use precinct_rules::enemy::{LUNGE, Mode};
use precinct_rules::{EnemyId, ThingId};

use super::{Advice, Autopilot, Press};
use crate::Game;
use crate::local::LocalPlayer;

/// Metres within which it has come to a point, and beyond which it runs there.
const ARRIVED: f32 = 0.09;
const FAR: f32 = 1.3;
/// Ticks for which it keeps to a straight line that it should have walked by now, and for which it turns to a thing.
const SPARE_TICKS: u32 = 24;
const TURNING_TICKS: u32 = 16;

/// Pushing the stick so as to go this way along X and Z.
fn going(local: &LocalPlayer, direction: Vec2, runs: bool) -> Advice {
    Advice {
        stick: local.steering.stick_for(direction, &local.director.view(1.0)),
        runs,
        ..Advice::default()
    }
}

impl Autopilot {
    /// One tick of the way to a point of the player's room.
    pub fn walk(&mut self, game: &Game, local: &LocalPlayer, goal: Vec2) -> Advice {
        let body = &game.state.bodies[local.number];
        let (floor, here) = (&game.campaign[body.room].floor, body.position.xz());
        let is_good = |&(own, next, ticks): &(Vec2, Vec2, u32)| {
            ticks > 0 && body.wait == 0 && (own - goal).norm() < 0.5 && (next - here).norm() > ARRIVED
        };
        let (own, next, ticks) = self.leg.filter(is_good).unwrap_or_else(|| {
            let next = floor.way(here, goal);
            (goal, next, ((next - here).norm() / (WALK_SPEED * DT)) as u32 + SPARE_TICKS)
        });
        self.leg = Some((own, next, ticks - 1));
        let left = (goal - here).norm();
        going(local, (next - here).unit() * math::min(0.25 + left * 1.5, 1.0), left > FAR)
    }

    /// Goes to a thing until it is the one that would be used, and then presses.
    pub(super) fn approach(&mut self, game: &Game, local: &LocalPlayer, id: ThingId, press: Press) -> Advice {
        let Game { campaign, state, .. } = game;
        let (thing, body) = (&campaign[id], &state.bodies[local.number]);
        let left = (thing.approach - body.position.xz()).norm();
        self.turning = if left < ARRIVED { TURNING_TICKS } else { self.turning.saturating_sub(1) };
        if state.story.focus(campaign, body) == Some(id) && (left < 0.3 || self.turning > 0) {
            self.turning = 0;
            // An item is used from where the player comes to rest.
            return if body.speed == 0.0 || press == Press::Use {
                Advice::press(press)
            } else {
                Advice::default()
            };
        }
        match self.turning {
            0 => self.walk(game, local, thing.approach),
            _ => going(local, (thing.spot.position - body.position).xz().unit() * 0.1, false),
        }
    }

    /// Steps out of any blow that is coming, and otherwise closes in and attacks.
    pub(super) fn fight(&mut self, game: &Game, local: &LocalPlayer, foe: EnemyId) -> Advice {
        let Game { campaign, state, .. } = game;
        let body = &state.bodies[local.number];
        let (floor, here) = (&campaign[body.room].floor, body.position.xz());
        let place = |id: EnemyId| state.enemies[id.index()].position.xz();
        let is_danger = |&id: &EnemyId| {
            let reach = campaign[campaign[id].kind].reach + LUNGE;
            state.enemies[id.index()].mode == Mode::Striking && (place(id) - here).norm() < reach + 0.2
        };
        if state.threats(campaign, body.room).any(|id| is_danger(&id)) {
            let safety = |direction: &Vec2| {
                let end = (0..8).fold(here, |point, _| floor.slide(point, *direction * 0.1));
                state
                    .threats(campaign, body.room)
                    .map(|id| (place(id) - end).norm())
                    .fold(f32::MAX, math::min)
            };
            let directions = (0..8).map(|eighth| math::facing(TAU * eighth as f32 / 8.0).xz());
            let best = directions
                .map(|direction| (safety(&direction), direction))
                .max_by(|a, b| a.0.total_cmp(&b.0));
            return going(local, best.unwrap_or_default().1, true);
        }
        let range = state.weapon(campaign, local.number).1.range - 0.05;
        if state.target(campaign, local.number, range, TAU) == Some(foe) {
            let is_aimed = state.target(campaign, local.number, range, 0.3) == Some(foe);
            let is_safe = state.enemies[foe.index()].mode != Mode::Striking;
            let press = (is_aimed && is_safe && body.wait == 0).then_some(Press::Use);
            return Advice { aims: true, press, ..Advice::default() };
        }
        match state.enemies[foe.index()].mode {
            Mode::Striking => Advice::default(),
            _ => self.walk(game, local, place(foe)),
        }
    }
}
