//! Where the autopilot goes next.

use glam::Vec3;
use grapnel_sim::math::{self, Level, Norm, max, min};

use crate::giant::Giant;
use crate::player::TANK;
use crate::sites::Sites;
use crate::{Sim, World};

/// In m/s: along a straight, through a right angle, and at a nape.
const CRUISE: f32 = 33.0;
const CORNERING: f32 = 22.0;
const STRIKE: f32 = 21.0;
/// The tour turns aside for a giant or a depot within this many metres.
const DETOUR: f32 = 80.0;
/// It looks for a depot with less gas than this.
const THIRST: f32 = 70.0;
/// With an empty tank, the hunt goes this many metres out of its way for one.
const DEPOT_DETOUR: f32 = 300.0;
/// A detour may take a turn of one radian for each this many metres of it.
const EASY_CURVE: f32 = 55.0;
/// Where to pass a depot, from its foot.
const DEPOT_PASS: Vec3 = Vec3::new(0.0, 7.0, 0.0);
/// Ticks before a waypoint or a depot that cannot be reached is given up.
const GIVE_UP: u32 = 1200;

/// A point to fly through.
pub(super) struct Goal {
    pub point: Vec3,
    /// In m/s.
    pub speed: f32,
    /// Whether it has to be met closely, with no room for a swing.
    pub exact: bool,
    /// Changes when the errand does, so that progress is measured afresh.
    pub errand: Errand,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Errand {
    /// Toward this point of the route.
    Waypoint(usize),
    Giant(usize),
    Depot(usize),
}

#[derive(Clone, Debug)]
pub(super) struct Plan {
    errand: Errand,
    /// Ticks on this errand.
    spent: u32,
    /// The waypoint that the tour heads for, or will go back to.
    waypoint: usize,
    /// Waypoints left before the hunt begins.
    to_tour: usize,
    /// A depot that could not be reached.
    shunned: Option<usize>,
}

impl Plan {
    pub fn new(sites: &Sites) -> Self {
        Self { errand: Errand::Waypoint(0), spent: 0, waypoint: 0, to_tour: sites.route.len(), shunned: None }
    }

    pub fn goal(&mut self, world: &World, sim: &Sim) -> Option<Goal> {
        let errand = self.choose(world, sim);
        self.spent = if errand == self.errand { self.spent.saturating_add(1) } else { 0 };
        self.errand = errand;
        let position = sim.player.position;
        match errand {
            Errand::Waypoint(_) => self.tour(&world.sites().route, sim),
            Errand::Depot(index) => {
                let point = world.sites().depots[index] + DEPOT_PASS;
                Some(Goal { point, speed: STRIKE, exact: (point - position).norm() < 25.0, errand })
            }
            Errand::Giant(index) => {
                let giant = &sim.giants[index];
                let (nape, span) = (giant.nape(), (giant.nape() - position).level());
                // Pass over the shoulder that the path already leans to, and come in from above the roofs.
                let aside = span.unit().to_right();
                let lean = (sim.player.velocity.dot(aside) * 2.2).clamp(-2.2, 2.2);
                let over = 1.4 + min(max(span.norm() - 15.0, 0.0) * 0.09, 5.0);
                let speed = math::lerp(STRIKE, CRUISE, math::ramp(35.0, 80.0, span.norm()));
                Some(Goal {
                    point: nape + (aside * lean).with_y(over),
                    speed,
                    exact: span.norm() < 32.0,
                    errand,
                })
            }
        }
    }

    fn choose(&mut self, world: &World, sim: &Sim) -> Errand {
        let (sites, player) = (world.sites(), &sim.player);
        let is_done = match self.errand {
            Errand::Waypoint(_) => false,
            Errand::Giant(index) => !sim.giants[index].is_standing(),
            Errand::Depot(index) if self.spent > GIVE_UP => {
                self.shunned = Some(index);
                true
            }
            Errand::Depot(_) if player.gas < TANK => return self.errand,
            Errand::Depot(_) => true,
        };
        if is_done && sim.run.finished && matches!(self.errand, Errand::Giant(_)) {
            let gaps = sites.route.iter().map(|point| Some(point.distance_squared(player.position)));
            self.waypoint = least(gaps).unwrap_or(0);
        }
        let is_touring = matches!(self.errand, Errand::Waypoint(_));
        // Looking around costs rays, so it is done a few times a second.
        if !is_done && !sim.ticks.is_multiple_of(12) {
            return if is_touring { Errand::Waypoint(self.waypoint) } else { self.errand };
        }
        let shunned = self.shunned;
        let depots = sites.depots.iter().enumerate().map(move |(index, &foot)| {
            (player.gas < THIRST && shunned != Some(index)).then_some(foot + DEPOT_PASS)
        });
        let napes = sim.giants.iter().map(|giant| giant.is_standing().then(|| giant.nape()));
        if self.to_tour == 0 && sim.giants.iter().any(Giant::is_standing) {
            // Measured from a little ahead, which spares some turning back.
            let from = player.position + player.velocity * 2.0;
            let prey = match self.errand {
                Errand::Giant(index) if !is_done => index,
                _ => least(napes.map(|nape| Some(nape?.distance_squared(from)))).unwrap_or(0),
            };
            // The emptier the tank, the farther out of the way a depot may be.
            let (nape, allowed) =
                (sim.giants[prey].nape(), DEPOT_DETOUR * math::ramp(THIRST, 0.0, player.gas));
            let extra = |depot: Vec3| (depot - from).norm() + (nape - depot).norm() - (nape - from).norm();
            let depot = least(depots.map(|depot| Some(extra(depot?)).filter(|&extra| extra < allowed)));
            return depot
                .filter(|_| (nape - from).norm() > DETOUR)
                .map_or(Errand::Giant(prey), Errand::Depot);
        }
        if !is_done && !is_touring {
            return self.errand;
        }
        let giants = napes.enumerate().filter_map(|(index, nape)| Some((Errand::Giant(index), nape?)));
        let depots = depots.enumerate().filter_map(|(index, depot)| Some((Errand::Depot(index), depot?)));
        let detour =
            giants.chain(depots).find_map(|(errand, point)| Some((errand, self.rejoin(point, world, sim)?)));
        let Some((errand, skipped)) = detour else { return Errand::Waypoint(self.waypoint) };
        self.skip(skipped, &sites.route);
        errand
    }

    /// If the tour can take in `point` in one easy curve, how many waypoints that would skip.
    fn rejoin(&self, point: Vec3, world: &World, sim: &Sim) -> Option<usize> {
        let (route, span) = (&world.sites().route, point - sim.player.position);
        if route.is_empty() || span.length_squared() > DETOUR * DETOUR {
            return None;
        }
        let (inward, distance) = (span.unit(), span.norm());
        let swerve = (inward - sim.player.velocity.unit()).norm();
        if swerve * EASY_CURVE > distance || !world.is_clear(sim.player.position, point) {
            return None;
        }
        (0..4).find(|skipped| {
            let next = route[(self.waypoint + skipped) % route.len()];
            let onward = next - point;
            onward.dot(inward) > max(20.0, 0.4 * onward.norm()) && world.is_clear(point, next)
        })
    }

    fn skip(&mut self, waypoints: usize, route: &[Vec3]) {
        self.waypoint = (self.waypoint + waypoints) % route.len();
        self.to_tour = self.to_tour.saturating_sub(waypoints);
    }

    /// Chases a point that slides along the route, some way ahead of the player.
    fn tour(&mut self, route: &[Vec3], sim: &Sim) -> Option<Goal> {
        let (position, errand) = (sim.player.position, self.errand);
        let to = *route.get(self.waypoint)?;
        let [from, next] = [route.len() - 1, 1].map(|step| route[(self.waypoint + step) % route.len()]);
        let (along, onward) = ((to - from).unit(), (next - to).unit());
        let foot = math::nearest_on_segment(position, from, to);
        let (left, lead) =
            ((to - foot).norm(), 9.0 + 0.5 * sim.player.speed() + 2.0 * (foot - position).level().norm());
        let has_rounded = (position - to).dot(along + onward) > 0.0 || left < 3.0;
        if (has_rounded && (position - to).norm() < DETOUR * 1.5) || self.spent > GIVE_UP {
            self.skip(1, route);
        }
        // Past a corner the point creeps, or the chase would cut across the houses inside it.
        let straightness = math::ramp(0.2, 0.97, along.level().unit().dot(onward.level().unit()));
        let beyond = onward * min((lead - left) * math::lerp(0.6, 1.0, straightness), (next - to).norm());
        let point = if lead < left { foot + along * lead } else { to + beyond };
        let speed = math::lerp(CORNERING, CRUISE, max(straightness, math::ramp(15.0, 60.0, left)));
        Some(Goal { point, speed, exact: false, errand })
    }
}

/// The index of the least figure.
fn least(figures: impl Iterator<Item = Option<f32>>) -> Option<usize> {
    let present = figures.enumerate().filter_map(|(index, figure)| Some((index, figure?)));
    present.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(index, _)| index)
}
