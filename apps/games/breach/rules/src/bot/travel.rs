//! Where a bot goes, and how it gets there.

use glam::Vec3;
use grapnel_fps::paths::{Graph, Pathfinder, Progress, Route, Steering};
use grapnel_sim::TICK_RATE;
use grapnel_sim::math::{self, Norm};

use super::Situation;
use crate::Player;
use crate::random::Random;

/// A bot is stuck if it wants to move, and stays within so many metres of one place for so many ticks.
const STUCK_RADIUS: f32 = 1.5;
const STUCK_TICKS: u32 = 10 * TICK_RATE;
/// One that has been held up for a multiple of so many ticks runs about at random for a moment.
const HELD_UP_TICKS: u32 = 100;
const STRUGGLE_TICKS: u32 = 36;

/// Finds every bot's routes, one in a tick, so that no tick is slow.
pub struct Planner {
    pathfinder: Pathfinder,
    has_worked: bool,
}

impl Planner {
    pub fn new(graph: &Graph) -> Self {
        Self { pathfinder: Pathfinder::new(graph), has_worked: false }
    }

    pub fn start_tick(&mut self) {
        self.has_worked = false;
    }

    pub fn is_free(&self) -> bool {
        !self.has_worked
    }
}

pub struct Travel {
    pub has_been_stuck: bool,
    route: Route,
    goal: Option<usize>,
    /// Whether the route no longer leads from where it is to the goal.
    needs_route: bool,
    /// It decides which ways it likes in this life.
    taste: u32,
    /// Where it started, and its last few goals.
    visited: [Vec3; 4],
    goals_chosen: usize,
    is_busy: bool,
    /// Where it has been held up, and for how many ticks.
    anchor: Vec3,
    held_up_ticks: u32,
    struggle: Vec3,
}

impl Travel {
    pub fn new(graph: &Graph) -> Self {
        Self {
            has_been_stuck: false,
            route: Route::new(graph),
            goal: None,
            needs_route: true,
            taste: 0,
            visited: [Vec3::ZERO; 4],
            goals_chosen: 0,
            is_busy: false,
            anchor: Vec3::ZERO,
            held_up_ticks: 0,
            struggle: Vec3::ZERO,
        }
    }

    pub fn start_life(&mut self, position: Vec3, taste: u32) {
        self.route.clear();
        self.goal = None;
        self.taste = taste;
        self.visited = [position; 4];
        self.goals_chosen = 0;
        self.is_busy = false;
        self.held_up_ticks = 0;
    }

    /// Whether it is in the middle of a jump or a climb.
    pub fn is_busy(&self) -> bool {
        self.is_busy
    }

    pub fn note_launch(&mut self) {
        self.route.note_launch();
    }

    pub fn go_to(&mut self, node: usize) {
        self.needs_route |= self.goal != Some(node);
        self.goal = Some(node);
    }

    /// Leaves the route for a tick, because it has better things to do.
    pub fn pause(&mut self, me: &Player) {
        self.route.clear();
        self.needs_route = true;
        self.anchor = me.body.position;
        self.held_up_ticks = 0;
    }

    /// Makes for a place nearby that cannot be seen from where an enemy stands, and says whether it found one.
    pub fn go_to_cover(
        &mut self,
        situation: &Situation,
        planner: &mut Planner,
        random: &mut Random,
        enemy: Vec3,
    ) -> bool {
        let Situation { me, arena, .. } = *situation;
        planner.has_worked = true;
        let graph = &arena.graph;
        let start = graph.closest(me.body.position);
        let height = Vec3::Y * (1.4 * arena.scale());
        let mut candidates = (0..8).map(|attempt| {
            (0..=attempt / 2).fold(start, |node, _| {
                let links = &graph.links[graph.links_from(node)];
                links.get(random.below(links.len())).map_or(node, |link| link.to as usize)
            })
        });
        let cover = candidates.find(|&node| !arena.is_clear(enemy + height, graph.nodes[node] + height));
        if let Some(node) = cover {
            self.go_to(node);
        }
        cover.is_some()
    }

    /// What to do in this tick; `None` if there is nowhere to go. One that `roams` finds itself a new goal.
    pub fn steer(
        &mut self,
        situation: &Situation,
        planner: &mut Planner,
        random: &mut Random,
        roams: bool,
    ) -> Option<Steering> {
        let Situation { me, arena, weapon, .. } = *situation;
        self.is_busy = false;
        if self.goal.is_none() && roams {
            let goal = self.choose_goal(situation, random);
            self.route.clear();
            self.go_to(goal);
        }
        let Some(goal) = self.goal else {
            self.pause(me);
            return None;
        };
        if let Some(struggle) = self.watch_progress(me, random) {
            return Some(struggle);
        }
        let is_falling = !me.body.is_on_ground && me.body.velocity.y < -1.0 && !me.body.is_on_ladder;
        if self.needs_route && planner.is_free() && !is_falling {
            planner.has_worked = true;
            self.needs_route = false;
            let start = arena.graph.nearest(&arena.level, me.body.position);
            planner.pathfinder.find(&arena.graph, [start, goal], self.taste, &mut self.route);
        }
        match self.route.steer(&arena.graph, &arena.level, &me.body, weapon.speed * arena.level.size().unit) {
            Progress::Going(steering) => {
                self.is_busy = steering.is_busy;
                return Some(steering);
            }
            Progress::Arrived if self.needs_route => {}
            Progress::Arrived => self.goal = None,
            Progress::Lost(link) => {
                self.needs_route = true;
                if let Some(link) = link {
                    planner.pathfinder.note_failure(link);
                }
            }
        }
        None
    }

    /// Counts how long it has been held up, and gives a way to try if that is too long.
    fn watch_progress(&mut self, me: &Player, random: &mut Random) -> Option<Steering> {
        self.held_up_ticks += 1;
        if me.body.position.distance_squared(self.anchor) > STUCK_RADIUS * STUCK_RADIUS {
            self.anchor = me.body.position;
            self.held_up_ticks = 0;
        }
        self.has_been_stuck |= self.held_up_ticks >= STUCK_TICKS;
        let phase = self.held_up_ticks % HELD_UP_TICKS;
        if self.held_up_ticks < 2 * HELD_UP_TICKS || phase >= STRUGGLE_TICKS {
            return None;
        }
        if phase == 0 {
            self.struggle = math::facing(random.share() * core::f32::consts::TAU);
            self.route.clear();
            self.needs_route = true;
        }
        let ahead = me.body.position + self.struggle;
        Some(Steering {
            wish: self.struggle,
            ahead,
            jump: phase % 16 > 8,
            crouch: phase % 16 > 12,
            is_busy: false,
        })
    }

    /// With teams it first goes about half way to the enemy's side, and then there. After that it seeks places that
    /// it has not been near.
    fn choose_goal(&mut self, situation: &Situation, random: &mut Random) -> usize {
        let Situation { me, arena, has_teams, .. } = *situation;
        let graph = &arena.graph;
        let [home, away] = [me.team % 2, 1 - me.team % 2].map(|team| arena.team_spawns[team][0].position);
        let appeal = |place: Vec3| match self.goals_chosen {
            0 if has_teams => -((place - home).norm() - (place - away).norm()).abs(),
            1 if has_teams => -(place - away).norm(),
            _ => self.visited.iter().map(|own| own.distance_squared(place)).fold(f32::MAX, math::min),
        };
        let tries: [usize; 5] = core::array::from_fn(|_| random.below(graph.connected));
        let better = |best: usize, own: usize| {
            if appeal(graph.nodes[own]) > appeal(graph.nodes[best]) { own } else { best }
        };
        let goal = tries.into_iter().fold(tries[0], better);
        self.goals_chosen += 1;
        self.visited[self.goals_chosen % self.visited.len()] = graph.nodes[goal];
        self.needs_route = true;
        goal
    }
}
