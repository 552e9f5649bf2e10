//! The two wires: firing, biting, pulling and letting go.

use glam::Vec3;
use grapnel_sim::DT;
use grapnel_sim::math::{self, Norm, max, min};

use crate::event::{Event, Events};
use crate::player::{GRAVITY, Player};
use crate::solids::{Solids, Surface};

/// The farthest that a hook is fired, in metres.
pub const REACH: f32 = 95.0;
/// A hook's speed in m/s.
pub const HOOK_SPEED: f32 = 190.0;
/// An attached wire's pull in m/s².
pub const PULL: f32 = 17.0;
/// Its pull with gas.
pub const REEL_PULL: f32 = 47.0;
/// The share of its length by which a wire stretches.
pub const STRETCH: f32 = 0.05;

/// The spring's pull at full stretch, in m/s².
const SPRING: f32 = 70.0;
/// Slows the bounce on the spring, per second.
const SPRING_DAMPING: f32 = 6.0;
/// A wire winds in no shorter than this, in metres.
const SHORTEST: f32 = 1.5;
/// A hook slips when swinging round it would take more than this, in m/s².
const SLIP: f32 = 170.0;
/// The share of gravity across a level wire that a fast swing is spared.
const LIFT: f32 = 0.8;
/// A bite plucks a player off the ground at this speed, in m/s.
const PLUCK: f32 = 6.0;
/// A hook sits this far off its surface, so that a ray to it does not meet that surface.
const STANDOFF: f32 = 0.08;

/// One of the hips.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// Index 0.
    Left,
    /// Index 1.
    Right,
}

impl Side {
    /// Both, in index order.
    pub const BOTH: [Self; 2] = [Self::Left, Self::Right];

    /// −1 on the left and 1 on the right.
    pub fn sign(self) -> f32 {
        if self == Self::Left { -1.0 } else { 1.0 }
    }
}

/// Where a wire is in its cycle.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Phase {
    /// At the hip.
    #[default]
    Stowed,
    /// On its way to the anchor.
    Flying,
    /// Holding.
    Attached,
    /// Winding back. It can be fired again at once.
    Returning,
}

/// A place for a hook.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Anchor {
    /// Just off the surface.
    pub point: Vec3,
    /// The giant that the surface belongs to.
    pub giant: Option<usize>,
}

impl From<Surface> for Anchor {
    fn from(Surface { hit, giant }: Surface) -> Self {
        Self { point: hit.point + hit.normal * STANDOFF, giant }
    }
}

/// One wire.
#[derive(Clone, Copy, Debug, Default)]
pub struct Wire {
    /// Where it is in its cycle.
    pub phase: Phase,
    /// Ticks in this phase.
    pub age: u32,
    /// Where the hook is.
    pub hook: Vec3,
    /// Where it flies to or holds.
    pub anchor: Anchor,
    /// Metres paid out, unstretched, while attached.
    pub length: f32,
    /// Whether it was fired as one of the aimed pair.
    pub aimed: bool,
    /// On a giant, the anchor in the giant's frame.
    carried: Vec3,
}

impl Wire {
    /// Whether it holds.
    pub fn is_attached(&self) -> bool {
        self.phase == Phase::Attached
    }

    /// Whether it is flying or holds.
    pub fn is_out(&self) -> bool {
        matches!(self.phase, Phase::Flying | Phase::Attached)
    }

    fn enter(&mut self, phase: Phase) {
        (self.phase, self.age) = (phase, 0);
    }

    pub(crate) fn fire(&mut self, from: Vec3, anchor: Anchor, aimed: bool, solids: &Solids) {
        (self.hook, self.aimed) = (from, aimed);
        self.aim_at(anchor, solids);
        self.enter(Phase::Flying);
    }

    fn aim_at(&mut self, anchor: Anchor, solids: &Solids) {
        self.anchor = anchor;
        if let Some(index) = anchor.giant {
            self.carried = solids.giants[index].to_local(anchor.point);
        }
    }

    pub(crate) fn release(&mut self, side: Side, events: &mut Events) {
        if self.is_out() {
            self.enter(Phase::Returning);
            events.push(Event::Released(side));
        }
    }

    /// Moves the hook, and lets go of an anchor that cannot be held.
    pub(crate) fn advance(&mut self, side: Side, player: &mut Player, solids: &Solids, events: &mut Events) {
        self.age = self.age.saturating_add(1);
        if let Some(giant) = self.anchor.giant.map(|index| &solids.giants[index]) {
            self.anchor.point = giant.to_world(self.carried);
            if !giant.is_standing() {
                self.release(side, events);
            }
        }
        match self.phase {
            Phase::Stowed => self.hook = player.position,
            Phase::Returning => {
                if self.fly_to(player.position) {
                    self.enter(Phase::Stowed);
                }
            }
            Phase::Flying => {
                if self.fly_to(self.anchor.point) {
                    self.enter(Phase::Attached);
                    self.length = max((self.hook - player.position).norm(), SHORTEST);
                    events.push(Event::Bit(side));
                    if player.ground.is_some() && self.hook.y > player.position.y + 1.0 {
                        player.leap(PLUCK);
                    }
                }
            }
            Phase::Attached => {
                if !self.hold(player, solids) {
                    self.release(side, events);
                }
            }
        }
    }

    /// Moves the hook one tick toward `goal`, and says whether it is there.
    fn fly_to(&mut self, goal: Vec3) -> bool {
        let (rest, step) = (goal - self.hook, HOOK_SPEED * DT);
        let arrives = rest.length_squared() <= step * step;
        self.hook = if arrives { goal } else { self.hook + rest.at_most(step) };
        arrives
    }

    /// Takes up slack and wraps on whatever has come between. False if the hook slips.
    fn hold(&mut self, player: &Player, solids: &Solids) -> bool {
        let span = self.anchor.point - player.position;
        let (mut distance, toward) = (span.norm(), span.unit_or(Vec3::Y));
        if let Some(corner) = solids.ray(player.position, toward, max(distance - 0.5, 0.0)) {
            self.aim_at(corner.into(), solids);
            distance = corner.hit.distance;
        }
        self.hook = self.anchor.point;
        self.length = min(self.length, max(distance, SHORTEST));
        let round = player.velocity - toward * player.velocity.dot(toward);
        round.length_squared() < SLIP * self.length
    }
}

/// Applies the forces of the attached wires. Two share one pull, along the line between them.
pub(crate) fn pull(wires: &[Wire; 2], player: &mut Player) {
    let attached = || wires.iter().filter(|wire| wire.is_attached());
    let from = player.position;
    let (sum, farthest) = attached().fold((Vec3::ZERO, 0.0), |(sum, farthest), wire| {
        (sum + (wire.hook - from).unit(), max(farthest, (wire.hook - from).norm()))
    });
    if farthest == 0.0 {
        return;
    }
    let toward = sum.unit();
    // The pull fades at the anchor, where the player would otherwise rattle around it.
    let strength = if player.is_on_gas() { REEL_PULL } else { PULL } * math::ramp(0.5, SHORTEST, farthest);
    // Houses are low, so most wires are near level and would drag the player along the street. Lift across
    // the wire turns that into a swing. A steep wire gets none: it is a plain pendulum.
    let lift = LIFT * math::ramp(4.0, 16.0, player.speed()) * math::ramp(0.8, 0.45, toward.y);
    player.velocity += (toward * strength + (Vec3::Y - toward * toward.y) * (GRAVITY * lift)) * DT;

    for wire in attached() {
        let span = wire.hook - from;
        let (distance, toward, give) = (span.norm(), span.unit(), wire.length * STRETCH);
        if distance > wire.length {
            let spring = SPRING * min((distance - wire.length) / give, 1.0);
            let damping = -SPRING_DAMPING * player.velocity.dot(toward);
            player.velocity += toward * (max(spring + damping, 0.0) * DT);
        }
        let next = span - player.velocity * DT;
        let excess = next.norm() - max(wire.length + give, distance - 0.1);
        if excess > 0.0 {
            player.velocity += next.unit() * (excess / DT);
        }
    }
}
