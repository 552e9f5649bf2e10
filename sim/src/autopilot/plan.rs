//! Where the autopilot goes next.

use glam::Vec3;

use crate::math::{self, Level, Norm, max, min};
use crate::sites::Sites;
use crate::{Sim, World};

/// In m/s: along a straight, through a right angle, and at a nape.
const CRUISE: f32 = 33.0;
const CORNERING: f32 = 15.0;
const STRIKE: f32 = 21.0;
/// The tour turns aside for a giant or a depot within this many metres.
const DETOUR: f32 = 65.0;
/// It looks for a depot with less gas than this.
const THIRST: f32 = 55.0;
/// Ticks before a waypoint or a depot that cannot be reached is given up.
const GIVE_UP: u32 = 900;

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
}

impl Plan {
    pub fn new(sites: &Sites) -> Self {
        Self { errand: Errand::Waypoint(0), spent: 0, waypoint: 0, to_tour: sites.route.len() }
    }

    pub fn goal(&mut self, world: &World, sim: &Sim) -> Option<Goal> {
        let errand = self.choose(world, sim);
        self.spent = if errand == self.errand { self.spent.saturating_add(1) } else { 0 };
        self.errand = errand;
        let position = sim.player.position;
        match errand {
            Errand::Waypoint(_) => self.tour(&world.sites().route, sim),
            Errand::Depot(index) => {
                let point = world.sites().depots[index] + Vec3::Y * 7.0;
                Some(Goal { point, speed: STRIKE, exact: (point - position).norm() < 25.0, errand })
            }
            Errand::Giant(index) => {
                let giant = &sim.giants[index];
                let (nape, span) = (giant.nape(), (giant.nape() - position).level());
                // Pass over the shoulder that the path already leans to, and come in from above the roofs.
                let aside = span.unit().to_right();
                let lean = (sim.player.velocity.dot(aside) * 2.2).clamp(-2.2, 2.2);
                let over = 1.4 + min(max(span.norm() - 15.0, 0.0) * 0.14, 7.0);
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
        let thirsty = player.gas < THIRST;
        match self.errand {
            Errand::Giant(index) if !sim.giants[index].is_standing() && sim.run.finished => {
                self.waypoint =
                    least(sites.route.iter().map(|point| Some(point.distance_squared(player.position))))
                        .unwrap_or(0);
            }
            Errand::Giant(index) if !sim.giants[index].is_standing() => {}
            Errand::Depot(_) if !thirsty || self.spent > GIVE_UP / 3 => {}
            Errand::Depot(_) => return self.errand,
            // Looking around costs rays, so it is done a few times a second.
            Errand::Giant(_) if !sim.ticks.is_multiple_of(16) => return self.errand,
            Errand::Waypoint(_) if !sim.ticks.is_multiple_of(16) => return Errand::Waypoint(self.waypoint),
            _ => {}
        }
        let ahead = player.velocity.level().unit();
        let on_the_way = |point: Vec3| {
            let span = point - player.position;
            let distance = span.norm();
            let near = distance < DETOUR && span.dot(ahead) > 0.7 * distance;
            (near && world.is_clear(player.position, point)).then_some(distance)
        };
        let napes = || sim.giants.iter().map(|giant| giant.is_standing().then(|| giant.nape()));
        if thirsty
            && let Some(depot) = least(sites.depots.iter().map(|&foot| on_the_way(foot + Vec3::Y * 7.0)))
        {
            return Errand::Depot(depot);
        }
        if matches!(self.errand, Errand::Giant(index) if sim.giants[index].is_standing()) {
            return self.errand;
        }
        let prey = if self.to_tour > 0 {
            least(napes().map(|nape| on_the_way(nape?)))
        } else {
            // Measured from a little ahead, which spares some turning back.
            least(napes().map(|nape| Some(nape?.distance_squared(player.position + player.velocity * 2.0))))
        };
        prey.map_or(Errand::Waypoint(self.waypoint), Errand::Giant)
    }

    /// Chases a point that slides along the route, some way ahead of the player.
    fn tour(&mut self, route: &[Vec3], sim: &Sim) -> Option<Goal> {
        let (position, errand) = (sim.player.position, self.errand);
        let to = *route.get(self.waypoint)?;
        let [from, next] = [route.len() - 1, 1].map(|step| route[(self.waypoint + step) % route.len()]);
        let (along, onward) = ((to - from).unit(), (next - to).unit());
        let foot = math::nearest_on_segment(position, from, to);
        let (left, lead) = ((to - foot).norm(), 9.0 + 0.5 * sim.player.speed());
        let has_rounded = (position - to).dot(along + onward) > 0.0 || left < 3.0;
        if (has_rounded && (position - to).norm() < DETOUR * 1.5) || self.spent > GIVE_UP {
            self.waypoint = (self.waypoint + 1) % route.len();
            self.to_tour = self.to_tour.saturating_sub(1);
        }
        // Past a corner the point creeps, or the chase would cut across the houses inside it.
        let straightness = math::ramp(0.2, 0.97, along.level().unit().dot(onward.level().unit()));
        let beyond = onward * ((lead - left) * math::lerp(0.6, 1.0, straightness));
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
