//! Works the controls to fly a course.

use glam::{Vec2, Vec3};
use grapnel_sim::DT;
use grapnel_sim::math::{self, Level, Norm, max, min};

use super::plan::{Errand, Goal};
use crate::player::{Player, SLASH_TICKS, TANK};
use crate::sim::CUT_RANGE;
use crate::wire::Side;
use crate::{Buttons, Input, Sim, camera};

const WIRES: [Buttons; 2] = [Buttons::LEFT_WIRE, Buttons::RIGHT_WIRE];
/// Ticks of free flight between one wire and the next.
const GLIDE_TICKS: u32 = 7;
/// The most of a turn that the stick asks for at once, in radians.
const CARVE: f32 = 0.7;
/// Under this it stops using gas, until it has [`REFILL`].
const RESERVE: f32 = 2.0;
const REFILL: f32 = 25.0;

#[derive(Clone, Debug, Default)]
pub(super) struct Hands {
    held: Buttons,
    /// The wire in use, or the last one.
    side: usize,
    /// Ticks since a wire's button was pressed or let go.
    since_wire: u32,
    refilling: bool,
    refill_to: f32,
    errand: Option<Errand>,
    /// The camera's turn in radians a second, right and up.
    turning: Vec2,
}

impl Hands {
    pub fn fly(&mut self, sim: &Sim, goal: &Goal, course: Vec3, room: f32) -> Input {
        let player = &sim.player;
        // A steep climb is flown slowly, and so is a sharp turn.
        let aligned = player.velocity.level().unit_or(course).dot(course.level().unit());
        let pace =
            goal.speed * math::lerp(1.0, 0.6, course.y.abs()) * math::lerp(0.8, 1.0, max(aligned, 0.0));
        let mut buttons = self.wire(sim, goal, course, pace);
        let pull = buttons.intersects(WIRES[self.side]).then(|| &sim.wires[self.side]);
        let pull = pull.filter(|wire| wire.is_attached()).map(|wire| (wire.hook - player.position).unit());

        // The climb that would hold the course at the present speed.
        let rise = course.y * max(player.speed(), 16.0) - player.velocity.y;
        buttons.set(Buttons::GAS, self.gas(player, goal, pull, rise, pace, room));
        let is_free = !buttons.intersects(WIRES[0] | WIRES[1] | Buttons::GAS) && player.ground.is_none();
        let plunge = if self.held.contains(Buttons::DIVE) { -2.0 } else { -7.0 };
        buttons.set(Buttons::DIVE, is_free && rise < plunge && (goal.exact || course.y < -0.3));
        buttons.set(Buttons::CUT, !self.held.contains(Buttons::CUT) && will_reach_a_nape(sim));
        self.held = buttons;

        // A turn is carved, never braked into.
        let travel = player.velocity.level().unit();
        let (sin, cos) = math::sin_cos(CARVE.copysign(course.dot(travel.to_right())));
        let is_sharp = aligned < cos && player.speed() > 12.0;
        let ahead = if is_sharp { travel * cos + travel.to_right() * sin } else { course.level().unit() };
        let error = ahead * (pace * course.level().norm()) - player.velocity.level();
        let (forward, aside) = (error.dot(ahead), error - ahead * error.dot(ahead));
        // Thrust leans with the stick, so a climb eases off it.
        let lean =
            if buttons.contains(Buttons::GAS) && pull.is_none() { math::ramp(16.0, 2.0, rise) } else { 1.0 };
        let wish = (aside * 0.3 + ahead * (forward * 0.15).clamp(-0.4, 1.0)).at_most(max(lean, 0.4));

        let look = self.look(sim, course);
        let view = math::facing(sim.camera.yaw - look.x);
        Input::new(buttons, Vec2::new(wish.dot(view.to_right()), wish.dot(view)), look)
    }

    /// Holds a wire while it pulls along the course, and then takes the best mark, by choice on the other side.
    fn wire(&mut self, sim: &Sim, goal: &Goal, course: Vec3, pace: f32) -> Buttons {
        let player = &sim.player;
        let (speed, ahead) = (player.speed(), course.level().unit());
        self.since_wire = self.since_wire.saturating_add(1);
        // How well an anchor serves: its bearing against the course, and its rise over it.
        let rate = |anchor: Vec3| {
            let span = anchor - player.position;
            (span.level().unit().dot(ahead), span.unit().y - course.y, span.norm())
        };
        let overspeed = speed - pace;
        let least_rise = if self.refilling { -0.5 } else { -0.33 };
        if self.held.contains(WIRES[self.side]) {
            let wire = &sim.wires[self.side];
            let (bearing, rise, distance) = rate(wire.anchor.point);
            let drift = player.velocity.level().unit_or(ahead).dot(ahead);
            let soaring = player.velocity.y - course.y * speed > 9.0;
            let serves = bearing > if goal.exact { 0.93 } else { 0.62 }
                && rise > least_rise - 0.12
                && distance > 3.5 + 0.2 * speed
                && (self.since_wire < 40 || speed > 6.0)
                && (self.since_wire < 24
                    || (overspeed < 7.0 && !soaring && (drift > 0.82 || bearing > drift)));
            if wire.is_out() && serves {
                return WIRES[self.side];
            }
            self.since_wire = 0;
        } else if self.since_wire >= GLIDE_TICKS && overspeed < 4.0 {
            let worth = |side: Side| {
                let (bearing, rise, distance) = rate(sim.marks.sides[side as usize]?.point);
                let serves = bearing > if goal.exact { 0.98 } else { 0.84 }
                    && rise > least_rise
                    && distance > 9.0 + 0.45 * speed;
                let fresh = if side as usize == self.side { 0.0 } else { 0.15 };
                serves.then_some((side, 2.0 * bearing + min(rise, 0.4) + fresh))
            };
            if let Some((side, _)) =
                Side::BOTH.into_iter().filter_map(worth).max_by(|a, b| a.1.total_cmp(&b.1))
            {
                (self.side, self.since_wire) = (side as usize, 0);
                return WIRES[self.side];
            }
        }
        Buttons::empty()
    }

    /// Whether to hold the gas, given the wire's direction and the climb that is lacking in m/s.
    fn gas(
        &mut self,
        player: &Player,
        goal: &Goal,
        pull: Option<Vec3>,
        rise: f32,
        pace: f32,
        room: f32,
    ) -> bool {
        // Running dry again on one errand means that it needs a fuller tank.
        if self.errand.replace(goal.errand) != Some(goal.errand) && !self.refilling {
            self.refill_to = 0.0;
        }
        if !self.refilling && player.gas < RESERVE {
            self.refill_to = min(self.refill_to + REFILL, TANK);
        }
        self.refilling = player.gas < if self.refilling { self.refill_to } else { RESERVE };
        let (is_held, lack) = (self.held.contains(Buttons::GAS), pace - player.speed());
        if self.refilling || (is_held && !player.is_on_gas()) {
            return false;
        }
        match pull {
            Some(toward) => {
                let want = lack * 0.5 + rise * toward.y * 4.0;
                want > if is_held { -1.0 } else { 3.0 }
            }
            None if player.ground.is_some() => rise > -1.0 && lack > 6.0 || rise > 4.0,
            None if goal.exact => rise > if is_held { -1.5 } else { 3.0 } || (lack > 10.0 && rise > -4.0),
            // A burst overshoots by design, into an arc that is longer where there is room below.
            None => rise > if is_held { -3.0 - 3.0 * room } else { 5.5 + 4.0 * room },
        }
    }

    /// Eases the view toward where the flight is going.
    fn look(&mut self, sim: &Sim, course: Vec3) -> Vec2 {
        let (camera, interest) = (&sim.camera, course * 14.0 + sim.player.velocity * 0.6);
        let pitch = camera::REST_PITCH + 0.35 * interest.pitch();
        let sureness = math::ramp(1.0, 8.0, interest.level().norm());
        let off = Vec2::new(math::wrap_angle(camera.yaw - interest.yaw()) * sureness, pitch - camera.pitch);
        self.turning += ((off * Vec2::new(2.6, 1.6)).at_most(2.2) - self.turning) * (7.0 * DT);
        self.turning * DT
    }
}

/// Whether a swing begun now would still be cutting when a nape comes in range.
fn will_reach_a_nape(sim: &Sim) -> bool {
    let Player { position, velocity, .. } = sim.player;
    let soon = position + velocity * (SLASH_TICKS as f32 * 0.4 * DT);
    let napes = sim.giants.iter().filter(|giant| giant.is_standing()).map(|giant| giant.nape());
    napes.into_iter().any(|nape| nape.distance_squared(soon) < CUT_RANGE * CUT_RANGE * 0.9)
}
