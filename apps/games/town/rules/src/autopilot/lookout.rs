//! Bends the autopilot's course round what is in the way.

use glam::Vec3;
use grapnel_sim::DT;
use grapnel_sim::math::{self, Level, Norm, max, min};

use super::plan::{Errand, Goal};
use crate::{Sim, World};

/// Turns from the straight course in yaw and pitch, best first: over is better than round.
#[rustfmt::skip]
const DODGES: [(f32, f32); 15] = [
    (0.0, 0.0), (0.0, 0.12), (0.18, 0.05), (-0.18, 0.05), (0.0, 0.28), (0.0, 0.48), (0.0, 0.72),
    (0.45, 0.3), (-0.45, 0.3), (0.0, 1.0), (0.0, 1.35), (1.2, 0.1), (-1.2, 0.1), (3.1, 0.6), (3.1, 0.0),
];
/// A course must pass this far over things, in metres.
const MARGIN: f32 = 2.2;
/// This many metres below are room enough for the deepest swing.
const AMPLE: f32 = 14.0;
/// With no progress for this many ticks, it strikes out in some other direction for a while.
const PATIENCE: u32 = 600;
const WANDER_TICKS: u32 = 100;

#[derive(Clone, Debug, Default)]
pub(super) struct Lookout {
    /// From zero to one, how much height there is to swing down through.
    pub room: f32,
    dodge: usize,
    course: Vec3,
    /// The errand, and the nearest that its goal has been.
    progress: Option<(Errand, f32)>,
    stalled: u32,
    wander: Vec3,
}

impl Lookout {
    /// The unit vector to fly along.
    pub fn course(&mut self, world: &World, sim: &Sim, goal: &Goal) -> Vec3 {
        let position = sim.player.position;
        let mut span = goal.point - position;
        if self.is_wandering(sim, goal) {
            span = self.wander * 40.0;
        }
        let reach = min(span.norm() - 2.0, 18.0 + 1.3 * sim.player.speed());
        let (yaw, pitch) = (span.yaw(), span.pitch());
        let bent = |dodge: usize| {
            // A steep dodge is measured from the horizon, so that a goal far below does not flatten it.
            let (turn, climb) = DODGES[dodge];
            let base = if climb < 0.5 { pitch } else { max(pitch, 0.0) };
            math::direction(yaw + turn, min(base + climb, 1.5))
        };
        let is_free = |dodge: usize| {
            let (direction, reach) = (bent(dodge), max(reach, 1.0));
            // Every other ray is aimed low, for the margin.
            let drop = if sim.ticks.is_multiple_of(2) { MARGIN * min(reach / 15.0, 1.0) } else { 0.0 };
            world.is_clear(position, position + direction * reach - Vec3::Y * drop)
        };
        let below = world.ray(position, Vec3::NEG_Y, AMPLE).map_or(AMPLE, |hit| hit.distance);
        self.room += (math::ramp(6.0, AMPLE, below) - self.room) * (3.0 * DT);
        // Two more rays at most: the present choice, and one of the better ones.
        if !is_free(self.dodge) {
            self.dodge = (self.dodge + 1) % DODGES.len();
        } else if self.dodge > 0 && sim.ticks.is_multiple_of(2) {
            let better = sim.ticks as usize / 2 % self.dodge;
            if is_free(better) {
                self.dodge = better;
            }
        }
        self.course = (self.course + (bent(self.dodge) - self.course) * (12.0 * DT)).at_most(1.0);
        self.course.unit_or(Vec3::Y)
    }

    fn is_wandering(&mut self, sim: &Sim, goal: &Goal) -> bool {
        let distance = (goal.point - sim.player.position).norm();
        let is_closer = |(errand, least): (Errand, f32)| errand != goal.errand || distance < least - 3.0;
        if self.progress.is_none_or(is_closer) || self.stalled > PATIENCE + WANDER_TICKS {
            (self.progress, self.stalled) = (Some((goal.errand, distance)), 0);
        }
        // Climbing over something gets no nearer for a while, but is not being stuck.
        let is_climbing = self.dodge > 0 && sim.player.velocity.y > 4.0 && self.stalled < PATIENCE;
        self.stalled += u32::from(!is_climbing);
        if self.stalled == PATIENCE {
            self.wander = math::direction(math::chance(sim.ticks) * core::f32::consts::TAU, 0.4);
        }
        self.stalled >= PATIENCE
    }
}
