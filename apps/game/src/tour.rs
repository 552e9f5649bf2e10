//! The viewer: a camera that walks, flies or orbits, in place of the player.

use glam::{Vec2, Vec3};
use grapnel_hal::Bytes;
use grapnel_scene::{Pack, Sphere};
use grapnel_sim::DT;
use grapnel_sim::math::{self, Norm};
use grapnel_sim::walker::{Hull, Walker};
use town_rules::{Buttons, Input, World};

use crate::Viewpoint;

/// The vertical fields of view in radians.
const WALK_FOV: f32 = 1.1;
const ORBIT_FOV: f32 = 0.7;
/// Radians a second at which an orbit turns by itself.
const TURNTABLE: f32 = 0.5;

/// How the viewer's camera moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Gait {
    /// On foot, with collision.
    Walk,
    /// Through everything.
    Fly,
    /// Around the whole.
    Orbit,
}

pub(crate) struct Tour {
    pub gait: Gait,
    pub ticks: u32,
    /// Counts through the figure's clips, without bound.
    clip: i32,
    /// The ticks at which the gait and the clip began.
    pub gait_start: u32,
    pub clip_start: u32,
    focus: Sphere,
    walker: Walker,
    hull: Option<Bytes>,
    /// Metres from the walker's eye within which nothing is drawn.
    clearance: f32,
    /// Holds the orbit's angles.
    orbit: Walker,
    distance: f32,
    held: Buttons,
    /// The camera a tick ago.
    before: Viewpoint,
}

/// The ball around what a pack shows, if it says.
pub(crate) fn focus(pack: &Pack) -> Option<Sphere> {
    let [x, y, z, radius] = ["focus_x", "focus_y", "focus_z", "focus_radius"].map(|name| pack.number(name));
    Some(Sphere { center: Vec3::new(x?, y?, z?), radius: radius? })
}

impl Tour {
    /// The viewer, if the pack asks to open in it.
    pub fn asked_for(pack: &Pack, world: &World) -> Option<Self> {
        pack.text("viewer").map(|_| Self::new(pack, world))
    }

    pub fn new(pack: &Pack, world: &World) -> Self {
        let [low, high] = world.bounds();
        let focus =
            focus(pack).unwrap_or(Sphere { center: low.midpoint(high), radius: (high - low).norm() * 0.5 });
        let (hull, mut orbit) = (pack.blob(Hull::BLOB), Walker::default());
        let walker = match hull.as_deref().and_then(Hull::read) {
            Some(hull) => Walker::new_in(world, &hull),
            None => Walker::new(world),
        };
        (orbit.yaw, orbit.pitch) = (0.45, -0.3);
        let mut tour = Self {
            gait: if pack.text("viewer") == Some("orbit") { Gait::Orbit } else { Gait::Walk },
            ticks: 0,
            clip: 0,
            gait_start: 0,
            clip_start: 0,
            // A large world is seen from within the haze.
            distance: math::min(focus.radius * 3.0, 260.0),
            held: Buttons::empty(),
            before: Viewpoint::facing(Vec3::ZERO, Vec3::NEG_Z, Vec3::Y, WALK_FOV),
            focus,
            walker,
            hull,
            clearance: 0.0,
            orbit,
        };
        tour.before = tour.now();
        tour.measure_clearance(world);
        tour
    }

    /// What a visitor with no plan does: circles a model, or walks on and turns from walls and drops.
    pub fn wander(&self, world: &World) -> Input {
        if self.gait == Gait::Orbit {
            return Input::new(Buttons::empty(), Vec2::ZERO, Vec2::NEG_X * (TURNTABLE * DT));
        }
        let open = self.walker.can_go_on(world, self.hull.as_deref().and_then(Hull::read).as_ref());
        let (pace, turn) = if open { (0.7, 0.15) } else { (0.0, 2.0) };
        Input::new(Buttons::empty(), Vec2::Y * pace, Vec2::X * (turn * DT))
    }

    pub fn tick(&mut self, world: &World, input: Input) {
        let pressed = input.buttons - core::mem::replace(&mut self.held, input.buttons);
        (self.before, self.ticks) = (self.now(), self.ticks.wrapping_add(1));
        if pressed.contains(Buttons::AIMED) {
            self.change_gait();
        }
        let back = self.gait == Gait::Orbit && pressed.contains(Buttons::DIVE);
        if pressed.contains(Buttons::CUT) || back {
            (self.clip, self.clip_start) = (self.clip.wrapping_add(if back { -1 } else { 1 }), self.ticks);
        }
        match self.gait {
            Gait::Walk => match self.hull.as_deref().and_then(Hull::read) {
                Some(hull) => self.walker.walk_in(world, &hull, input.into()),
                None => self.walker.walk(world, input.into()),
            },
            Gait::Fly => self.walker.fly(input.into()),
            Gait::Orbit => {
                self.orbit.look(input.into());
                self.orbit.yaw += input.tilt().x * (2.0 * DT);
                let nearer = self.distance * (1.0 - input.tilt().y * (1.5 * DT));
                self.distance = math::min(math::max(nearer, 0.5), self.focus.radius * 8.0 + 1.0);
            }
        }
        self.measure_clearance(world);
    }

    /// A shallow depth buffer is as fine as its near plane is far. A map has doors and water that are not
    /// in `world`, and no need: its compiler has removed covered faces.
    fn measure_clearance(&mut self, world: &World) {
        const REACH: f32 = 1.4;
        if self.gait != Gait::Orbit && self.hull.is_none() {
            let eye = self.walker.eye();
            let room = world.nearest(eye, REACH).map_or(REACH, |hit| hit.distance);
            // A frame may be seen from anywhere since the last tick.
            self.clearance = room - (eye - self.before.eye).norm();
        }
    }

    fn change_gait(&mut self) {
        self.gait_start = self.ticks;
        self.gait = match self.gait {
            Gait::Walk => Gait::Fly,
            Gait::Fly => Gait::Orbit,
            // The walk goes on from where the flight ended.
            Gait::Orbit => Gait::Walk,
        };
    }

    /// Which of `count` clips plays.
    pub fn clip(&self, count: usize) -> usize {
        self.clip.rem_euclid(count.max(1) as i32) as usize
    }

    fn now(&self) -> Viewpoint {
        let angles = if self.gait == Gait::Orbit { &self.orbit } else { &self.walker };
        let forward = math::direction(angles.yaw, angles.pitch);
        match self.gait {
            Gait::Orbit => {
                Viewpoint::facing(self.focus.center - forward * self.distance, forward, Vec3::Y, ORBIT_FOV)
            }
            _ => Viewpoint::facing(self.walker.eye(), forward, Vec3::Y, WALK_FOV),
        }
    }

    /// The camera `blend` of the way from the tick before the last to the last.
    pub fn view(&self, blend: f32) -> Viewpoint {
        self.before.toward(self.now(), blend)
    }

    /// The depth in metres that nothing comes nearer than.
    pub fn nearest(&self) -> f32 {
        const BESIDE_A_WALL: f32 = 0.24;
        /// The least depth of a point in the picture, for each metre of its distance.
        const CORNER: f32 = 0.6;
        let orbits = self.gait == Gait::Orbit;
        let clear =
            if orbits { (self.distance - self.focus.radius * 1.5) * 0.5 } else { self.clearance * CORNER };
        math::max(clear, BESIDE_A_WALL)
    }
}
