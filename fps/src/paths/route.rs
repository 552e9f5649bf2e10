//! Steers a body along a list of links.

use alloc::vec::Vec;

use glam::Vec3;
use grapnel_sim::math::{Level as _, Norm};

use super::{Graph, Link, LinkKind};
use crate::{Body, Immersion, Level, PlayerSize};

/// Ticks without getting nearer, after which a link counts as failed.
const PATIENCE: u32 = 50;
/// The same where a bot must wait for a lift or a flight.
const LONG_PATIENCE: u32 = 330;

/// What a body should do in this tick.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Steering {
    /// The level direction to push in, or zero to wait.
    pub wish: Vec3,
    /// A place ahead on the route, to look toward.
    pub ahead: Vec3,
    /// Whether to hold jump.
    pub jump: bool,
    /// Whether to hold crouch.
    pub crouch: bool,
    /// Whether it is in the middle of a jump or a climb, and should not be turned aside.
    pub is_busy: bool,
}

/// How a body is getting on along its [`Route`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Progress {
    /// It is on its way.
    Going(Steering),
    /// There is no route, or no more of it.
    Arrived,
    /// It needs a new route from where it is. It has the link that it failed to cross, if that is why.
    Lost(Option<usize>),
}

/// The part of a link that a body is on.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Leg {
    #[default]
    ToFirstNode,
    Approach,
    Crossing,
    Launched,
    Departure,
}

/// A way that one body is following.
#[derive(Clone, Debug, Default)]
pub struct Route {
    /// Those that are left, from the last.
    links: Vec<u32>,
    first_node: Option<Vec3>,
    leg: Leg,
    /// How near it has been to the end of this leg, and how many ticks ago.
    nearest: f32,
    idle_ticks: u32,
}

impl Route {
    /// An empty route, with memory for any in this graph.
    pub fn new(graph: &Graph) -> Self {
        Self { links: Vec::with_capacity(graph.nodes.len()), ..Self::default() }
    }

    /// Leaves the route.
    pub fn clear(&mut self) {
        self.links.clear();
        self.first_node = None;
    }

    /// Whether there is nowhere left to go.
    pub fn is_empty(&self) -> bool {
        self.links.is_empty() && self.first_node.is_none()
    }

    /// Tells it that the level has [launched](Level::launch) its body.
    pub fn note_launch(&mut self) {
        self.start_leg(Leg::Launched);
    }

    pub(super) fn begin(&mut self, first_node: Vec3, links_from_last: impl Iterator<Item = u32>) {
        self.links.clear();
        self.links.extend(links_from_last);
        self.first_node = Some(first_node);
        self.start_leg(Leg::ToFirstNode);
    }

    fn start_leg(&mut self, leg: Leg) {
        self.leg = leg;
        self.nearest = f32::MAX;
        self.idle_ticks = 0;
    }

    fn start_link(&mut self, graph: &Graph) {
        self.first_node = None;
        let is_straight = self.link(graph, 0).is_some_and(|link| link.kind == LinkKind::Straight);
        self.start_leg(if is_straight { Leg::Departure } else { Leg::Approach });
    }

    fn link<'a>(&self, graph: &'a Graph, ahead: usize) -> Option<&'a Link> {
        self.links.iter().rev().nth(ahead).map(|&link| &graph.links[link as usize])
    }

    fn lose(&mut self, is_failure: bool) -> Progress {
        let link = self
            .links
            .last()
            .filter(|_| is_failure && self.leg != Leg::ToFirstNode)
            .map(|&link| link as usize);
        self.clear();
        Progress::Lost(link)
    }

    /// Call it once a tick. `speed` is the body's top speed in metres a second.
    pub fn steer(&mut self, graph: &Graph, level: &Level, body: &Body, speed: f32) -> Progress {
        let link = self.link(graph, 0);
        let is_supported = body.is_on_ground || body.immersion >= Immersion::Waist;
        self.idle_ticks += 1;
        let target = match (self.leg, self.first_node, link) {
            _ if self.is_empty() => return Progress::Arrived,
            (Leg::Launched, ..) if is_supported || self.idle_ticks > LONG_PATIENCE => {
                let has_missed =
                    link.is_some_and(|link| (graph.nodes[link.to as usize] - body.position).norm() > 8.0);
                return self.lose(has_missed);
            }
            (Leg::Launched, ..) => {
                let ahead = body.position + body.velocity;
                return Progress::Going(Steering { ahead, is_busy: true, ..Steering::default() });
            }
            (Leg::Approach, _, Some(link)) => link.via[0],
            (Leg::Crossing, _, Some(link)) => link.via[1],
            (Leg::Departure, _, Some(link)) => graph.nodes[link.to as usize],
            (_, first_node, _) => first_node.unwrap_or(body.position),
        };
        let crossing = link.filter(|_| self.leg == Leg::Crossing).map(|link| link.kind);
        let takes_lift = link.is_some_and(|link| link.kind == LinkKind::Lift) && body.riding.is_some();
        let way = target - body.position;
        let distance = way.level().norm();
        let unit = level.size().unit;
        let next_is_straight = self.link(graph, 1).is_none_or(|next| next.kind == LinkKind::Straight);
        let reach = unit * if self.leg == Leg::Departure && next_is_straight { 24.0 } else { 10.0 };
        let is_level = way.y.abs() < 24.0 * unit
            || body.immersion >= Immersion::Waist
            || (takes_lift && crossing.is_none());
        let is_ready = is_supported || crossing.is_none_or(|kind| kind == LinkKind::Walk);
        if distance < reach && is_level && is_ready && crossing != Some(LinkKind::Launch) {
            match self.leg {
                Leg::Approach => self.start_leg(Leg::Crossing),
                Leg::Crossing => self.start_leg(Leg::Departure),
                Leg::Departure => {
                    self.links.pop();
                    self.start_link(graph);
                }
                _ => self.start_link(graph),
            }
            return self.steer(graph, level, body, speed);
        }

        let is_waiting = if takes_lift {
            crossing.is_some() && way.y > PlayerSize::STEP * unit
        } else {
            body.riding.is_none()
                && level.is_lift_away(body.position + way.level().at_most(0.8))
                && !level.is_lift_away(body.position)
        };
        if way.norm() < self.nearest - 0.1 {
            self.nearest = way.norm();
            self.idle_ticks = 0;
        } else if self.idle_ticks > if is_waiting { LONG_PATIENCE } else { PATIENCE } {
            return self.lose(true);
        }

        let onward = self.link(graph, 2).or(self.link(graph, 1)).or(link);
        let mut steering = Steering {
            wish: if is_waiting { Vec3::ZERO } else { push_toward(body, way.level(), speed) },
            ahead: onward.map_or(target, |link| graph.nodes[link.to as usize]),
            // A hop gets a body over most of what it can be caught on.
            jump: body.immersion >= Immersion::Waist || (self.idle_ticks == PATIENCE / 2 && !is_waiting),
            crouch: false,
            is_busy: crossing.is_some_and(|kind| kind != LinkKind::Walk),
        };
        if let Some((kind, link)) = crossing.zip(link) {
            let across = (link.via[1] - link.via[0]).level().unit();
            match kind {
                LinkKind::Jump => {
                    steering.jump |=
                        body.is_on_ground && way.y > PlayerSize::STEP * unit && self.idle_ticks % 2 == 1;
                    steering.crouch = !is_supported && body.velocity.y < 150.0 * unit && way.y > 0.0;
                }
                LinkKind::Leap => {
                    let gone = (body.position - link.via[0]).dot(across);
                    steering.jump |= body.is_on_ground
                        && (-0.2..0.6).contains(&gone)
                        && body.velocity.dot(across) > 0.6 * speed;
                }
                LinkKind::Ladder if way.y > 0.0 => {
                    steering.wish = level.ladder_at(body.position).map_or(steering.wish, |out| -out);
                    steering.ahead = body.position + steering.wish * 2.0 + Vec3::Y * 2.0;
                }
                _ => {}
            }
        }
        Progress::Going(steering)
    }
}

/// The push that takes a body along `way` and cancels its drift. In the air it also brakes, so as not to overshoot.
fn push_toward(body: &Body, way: Vec3, speed: f32) -> Vec3 {
    let velocity = body.velocity.level();
    if body.is_on_ground || body.immersion >= Immersion::Waist {
        let drift = velocity - way.unit() * velocity.dot(way.unit());
        return (way.unit() - drift * (1.2 / speed)).unit();
    }
    (((way * 6.0).at_most(1.2 * speed) - velocity) * 0.5).at_most(1.0)
}
