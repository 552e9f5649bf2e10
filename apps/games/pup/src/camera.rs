//! The camera, which keeps the pup large in a picture of any shape, and finds what lies under a finger.

use grapnel_runtime::Viewpoint;
use grapnel_runtime::math::{Level, lerp, max, ramp};
use grapnel_runtime::prelude::*;
use pup_rules::{Behaviour, Grip, Phase, Sim, yard};

/// Metres from the eye to the pup, and radians that it looks down.
pub const DISTANCE: f32 = 3.7;
const PITCH: f32 = 0.35;
/// Half of the least width and height that show around the pup, in metres.
const ROOM: Vec2 = vec2(0.78, 0.88);

/// What the camera follows.
#[derive(Clone, Copy)]
pub struct CameraTarget {
    focus: Spring<Vec3>,
    /// A multiple of the usual distance.
    distance: f32,
}

impl CameraTarget {
    pub fn new(sim: &Sim) -> Self {
        Self { focus: Spring::at(sim.pup.at), distance: 1.0 }
    }

    /// `glove` is where the glove is, if it should be kept in the picture.
    pub fn tick(&mut self, sim: &Sim, glove: Option<Vec3>, is_touched: bool) {
        use Behaviour::*;
        let pup = &sim.pup;
        let [rump, head] = pup.outline();
        let mut goal = rump.lerp(head, 0.6).level() + pup.forward() * (0.29 * pup.speed);
        let mut distance = match pup.behaviour {
            Petted | Eat | Come | Sleepy if pup.phase != Phase::Approach => 0.88,
            Rollover | Playbow | Stretch | Tug | Drink | Flop | Beg | Wiggle => 1.08,
            _ => 1.0 + 0.07 * pup.speed.abs(),
        };
        let company = match pup.behaviour {
            Fetch if pup.phase == Phase::Approach => Some(sim.ball.at.level()),
            Tug if pup.phase != Phase::Approach => Some(sim.rope_end),
            _ => glove,
        };
        if let Some(company) = company {
            goal += ((company - goal) * 0.35).at_most(0.55);
            distance += 0.3 * ramp(1.0, 2.8, (company - pup.at).norm());
        }
        // The ground must not move under a finger that holds something over it, unless the pup would be lost.
        if is_touched && matches!(sim.hand.grip, Grip::Treat | Grip::Ball | Grip::Rope | Grip::None) {
            let away = goal - self.focus.value;
            goal = self.focus.value + (away - away.clamp(vec3(-0.6, 0.0, -3.0), vec3(0.6, 0.0, 0.9)));
            distance = self.distance;
        }
        self.focus.follow(goal, 6.0, 1.0);
        self.distance = lerp(self.distance, distance, 0.045);
    }

    /// The view on a screen of this size.
    pub fn lens(&self, screen: Vec2) -> Lens {
        let half_height = max(ROOM.y, ROOM.x * screen.y / screen.x);
        // An upright screen shows more of the sky than of the lawn.
        let lift = 0.39 + 0.28 * math::min(half_height - ROOM.y, 1.2);
        let forward = math::direction(0.0, -PITCH);
        let target = self.focus.value.with_y(lift + 0.5 * yard::height(self.focus.value));
        let slope = half_height / DISTANCE;
        let eye = target - forward * (DISTANCE * self.distance);
        let view = Viewpoint::facing(eye, forward, Vec3::Y, 2.0 * math::atan2(slope, 1.0));
        Lens { view, screen, focal_length: 0.5 * screen.y / slope }
    }
}

/// A view on a screen, in a painter's units.
#[derive(Clone, Copy)]
pub struct Lens {
    /// Where it is seen from.
    pub view: Viewpoint,
    /// The size of the screen.
    pub screen: Vec2,
    focal_length: f32,
}

impl Lens {
    /// Units across a metre at a point.
    pub fn scale_at(&self, point: Vec3) -> f32 {
        self.focal_length / max((point - self.view.eye).dot(self.view.forward), 0.2)
    }

    /// Where a point shows.
    pub fn project(&self, point: Vec3) -> Vec2 {
        let offset = point - self.view.eye;
        self.screen / 2.0 + vec2(offset.x, -offset.dot(self.view.up)) * self.scale_at(point)
    }

    /// A direction from the eye through a place on the screen.
    fn ray(&self, place: Vec2) -> Vec3 {
        let offset = (place - self.screen / 2.0) / self.focal_length;
        self.view.forward + Vec3::X * offset.x - self.view.up * offset.y
    }

    /// The point of the ground under what shows at a place and lies at `height`. The sky counts as far away.
    pub fn ground(&self, place: Vec2, height: f32) -> Vec3 {
        let ray = self.ray(place);
        (self.view.eye + ray * ((self.view.eye.y - height) / max(-ray.y, 0.08))).level()
    }
}
