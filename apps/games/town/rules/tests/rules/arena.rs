//! A floor, some blocks and a player to put anywhere.

use glam::{Vec2, Vec3, vec3};
use grapnel_sim::DT;
use town_rules::sites::Sites;
use town_rules::{Buttons, Event, Input, Sim, World, world};

pub const NONE: Buttons = Buttons::empty();

/// The twelve triangles of a box.
pub fn block(low: Vec3, high: Vec3) -> Vec<[Vec3; 3]> {
    let corner = |bits: usize| Vec3::select([1, 2, 4].map(|bit| bits & bit != 0).into(), high, low);
    [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]]
        .into_iter()
        .flat_map(|[a, b, c, d]| [[a, b, c].map(corner), [a, c, d].map(corner)])
        .collect()
}

/// A wall across the view, whose face is `distance` ahead of the origin.
pub fn wall_ahead(distance: f32) -> Vec<[Vec3; 3]> {
    block(vec3(-400.0, 0.0, -distance - 5.0), vec3(400.0, 400.0, -distance))
}

#[track_caller]
pub fn assert_near(measured: f32, expected: f32, tolerance: f32) {
    assert!(
        (measured - expected).abs() <= tolerance,
        "measured {measured}, expected {expected} ± {tolerance}"
    );
}

pub struct Arena {
    pub world: World,
    pub sim: Sim,
    /// Every event so far.
    pub events: Vec<Event>,
}

impl Arena {
    /// The triangles on a floor at height zero, with the player at the origin and facing −Z.
    pub fn with(triangles: Vec<[Vec3; 3]>, sites: Sites) -> Self {
        let floor = block(vec3(-1000.0, -1.0, -1000.0), vec3(1000.0, 0.0, 1000.0));
        Self::floorless([floor, triangles].concat(), sites)
    }

    pub fn floorless(triangles: Vec<[Vec3; 3]>, sites: Sites) -> Self {
        let world = World::open(world::encode(&triangles, &sites).unwrap()).unwrap();
        Self { sim: Sim::new(&world), world, events: Vec::new() }
    }

    pub fn new(triangles: Vec<[Vec3; 3]>) -> Self {
        Self::with(triangles, Sites::default())
    }

    /// Puts the player in the air.
    pub fn throw(&mut self, position: Vec3, velocity: Vec3) -> &mut Self {
        let player = &mut self.sim.player;
        (player.position, player.velocity) = (position, velocity);
        (player.ground, player.since_ground) = (None, 100);
        self
    }

    pub fn play(&mut self, input: Input, ticks: u32) -> &mut Self {
        for _ in 0..ticks {
            self.sim.tick(&self.world, input);
            self.events.extend(self.sim.events());
        }
        self
    }

    pub fn hold(&mut self, buttons: Buttons, ticks: u32) -> &mut Self {
        self.play(Input::new(buttons, Vec2::ZERO, Vec2::ZERO), ticks)
    }

    /// Holds buttons while the player is put back before every tick.
    pub fn pin(&mut self, position: Vec3, velocity: Vec3, buttons: Buttons, ticks: u32) -> &mut Self {
        for _ in 0..ticks {
            self.throw(position, velocity).hold(buttons, 1);
        }
        self.throw(position, velocity)
    }

    /// The acceleration over one more tick.
    pub fn acceleration(&mut self, buttons: Buttons) -> Vec3 {
        let before = self.sim.player.velocity;
        (self.hold(buttons, 1).sim.player.velocity - before) / DT
    }
}
