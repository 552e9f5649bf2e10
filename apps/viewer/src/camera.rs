//! A camera that walks, flies or orbits.

use grapnel_runtime::Viewpoint;
use grapnel_runtime::anyhow::Context;
use grapnel_runtime::hal::Bytes;
use grapnel_runtime::prelude::*;
use grapnel_runtime::scene::{Pack, Sphere};
use grapnel_runtime::sim::World;
use grapnel_runtime::sim::walker::{Hull, Steering, Walker};

/// The vertical fields of view in radians.
const WALK_FOV: f32 = 1.1;
const ORBIT_FOV: f32 = 0.7;
/// Radians a second at which an orbit turns by itself.
const TURNTABLE: f32 = 0.5;

/// How the camera moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Gait {
    /// On foot, with collision.
    Walk,
    /// Through everything.
    Fly,
    /// Around the whole.
    Orbit,
}

pub(crate) struct ViewerCamera {
    pub gait: Gait,
    world: World,
    focus: Sphere,
    walker: Walker,
    hull: Option<Bytes>,
    /// Metres from the walker's eye within which nothing is drawn.
    clearance: f32,
    /// Holds the orbit's angles.
    orbit: Walker,
    distance: f32,
    /// The camera a tick ago.
    before: Viewpoint,
}

/// The ball around what a pack shows, if it says.
fn focus(pack: &Pack) -> Option<Sphere> {
    let [x, y, z, radius] = ["focus_x", "focus_y", "focus_z", "focus_radius"].map(|name| pack.number(name));
    Some(Sphere { center: Vec3::new(x?, y?, z?), radius: radius? })
}

impl ViewerCamera {
    pub fn new(pack: &Pack) -> Result<Self> {
        let world = World::open(pack.blob(World::BLOB).context("the pack has no level to view")?)?;
        let [low, high] = world.bounds();
        let focus =
            focus(pack).unwrap_or(Sphere { center: low.midpoint(high), radius: (high - low).norm() * 0.5 });
        let hull = pack.blob(Hull::BLOB);
        let walker = match hull.as_deref().and_then(Hull::read) {
            Some(hull) => Walker::new_in(&world, &hull),
            None => Walker::new(&world),
        };
        let mut orbit = Walker::default();
        orbit.yaw = 0.45;
        orbit.pitch = -0.3;
        let mut camera = Self {
            gait: if pack.text("viewer") == Some("orbit") { Gait::Orbit } else { Gait::Walk },
            // A large world is seen from within the haze.
            distance: math::min(focus.radius * 3.0, 260.0),
            before: Viewpoint::facing(Vec3::ZERO, Vec3::NEG_Z, Vec3::Y, WALK_FOV),
            world,
            focus,
            walker,
            hull,
            clearance: 0.0,
            orbit,
        };
        camera.stand_still();
        Ok(camera)
    }

    /// Moves to where `other` is, in this camera's own world.
    pub fn take_place_of(&mut self, other: &Self) {
        self.gait = other.gait;
        self.walker = other.walker;
        self.orbit = other.orbit;
        self.distance = other.distance;
        self.stand_still();
    }

    fn stand_still(&mut self) {
        self.before = self.now();
        self.measure_clearance();
    }

    /// The movement and the turn of a visitor with no plan, who circles a model, or walks on and turns from walls
    /// and drops.
    pub fn wander(&self) -> (Vec2, Vec2) {
        if self.gait == Gait::Orbit {
            return (Vec2::ZERO, Vec2::NEG_X * (TURNTABLE * DT));
        }
        let is_open = self.walker.can_go_on(&self.world, self.hull.as_deref().and_then(Hull::read).as_ref());
        let (pace, turn) = if is_open { (0.7, 0.15) } else { (0.0, 2.0) };
        (Vec2::Y * pace, Vec2::X * (turn * DT))
    }

    pub fn tick(&mut self, steering: Steering) {
        self.before = self.now();
        match self.gait {
            Gait::Walk => match self.hull.as_deref().and_then(Hull::read) {
                Some(hull) => self.walker.walk_in(&self.world, &hull, steering),
                None => self.walker.walk(&self.world, steering),
            },
            Gait::Fly => self.walker.fly(steering),
            Gait::Orbit => {
                self.orbit.look(steering);
                self.orbit.yaw += steering.stick.x * (2.0 * DT);
                let nearer = self.distance * (1.0 - steering.stick.y * (1.5 * DT));
                self.distance = math::min(math::max(nearer, 0.5), self.focus.radius * 8.0 + 1.0);
            }
        }
        self.measure_clearance();
    }

    /// A shallow depth buffer is as fine as its near plane is far. A map has doors and water that are not
    /// in `world`, and no need: its compiler has removed covered faces.
    fn measure_clearance(&mut self) {
        const REACH: f32 = 1.4;
        if self.gait != Gait::Orbit && self.hull.is_none() {
            let eye = self.walker.eye();
            let room = self.world.nearest(eye, REACH).map_or(REACH, |hit| hit.distance);
            // A frame may be seen from anywhere since the last tick.
            self.clearance = room - (eye - self.before.eye).norm();
        }
    }

    pub fn change_gait(&mut self) {
        self.gait = match self.gait {
            Gait::Walk => Gait::Fly,
            Gait::Fly => Gait::Orbit,
            // The walk goes on from where the flight ended.
            Gait::Orbit => Gait::Walk,
        };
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

    /// Metres to what lies at the screen itself in stereo: the middle of a model, or a wall that is close by.
    pub fn convergence(&self) -> f32 {
        if self.gait == Gait::Orbit { self.distance } else { 1.5 }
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
