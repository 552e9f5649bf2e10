//! A first-person view for looking around a world: a [`Mover`] with an eye, which can also fly through everything.

use core::f32::consts::PI;

use glam::{Vec2, Vec3};

use crate::math::{self, Level, Norm};
pub use crate::solids::{Body, Hull, Plane};
use crate::{DT, Mover, MoverSettings, Solids, World};

/// Metres from the feet to the eye.
pub const EYE_HEIGHT: f32 = 1.45;
/// How it moves on foot. In a hurry it is twice as fast.
const ON_FOOT: MoverSettings = MoverSettings {
    radius: 0.42,
    height: 1.74,
    max_slope: 53.0 * PI / 180.0,
    turn_speed: 0.0,
    ..MoverSettings::PERSON
};
/// In m/s. In a hurry it is four times as fast.
const FLY_SPEED: f32 = 9.0;
/// This far below the lowest triangle the walker starts again, in metres.
const ABYSS: f32 = 20.0;

/// What a [`Walker`] is asked to do in one tick.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Steering {
    /// Right and forward of the view, no longer than one.
    pub stick: Vec2,
    /// How far the view turns right and up, in radians.
    pub turn: Vec2,
    /// Jumps on foot, and climbs in the air.
    pub rise: bool,
    /// Descends in the air.
    pub sink: bool,
    /// Goes faster.
    pub hurry: bool,
}

/// Where a person is and looks.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Walker {
    /// Its body.
    pub mover: Mover,
    /// As in [`Stand`](crate::world::Stand).
    pub yaw: f32,
    /// Radians above the horizon.
    pub pitch: f32,
    /// Metres by which a hull's person is taller.
    taller: f32,
}

impl Walker {
    /// At the world's spawn.
    pub fn new(world: &World) -> Self {
        let spawn = world.spawn();
        Self { mover: Mover::new(spawn.position, ON_FOOT), yaw: spawn.yaw, ..Self::default() }
    }

    /// At the world's spawn, as tall as the person that `hull` was made for.
    pub fn new_in(world: &World, hull: &Hull) -> Self {
        Self { taller: hull.eye_height - EYE_HEIGHT, ..Self::new(world) }
    }

    /// Where it sees from.
    pub fn eye(&self) -> Vec3 {
        self.mover.visual_position() + Vec3::Y * (EYE_HEIGHT + self.taller)
    }

    /// Turns the view.
    pub fn look(&mut self, input: Steering) {
        self.yaw = math::wrap_angle(self.yaw - input.turn.x);
        self.pitch = (self.pitch + input.turn.y).clamp(-1.5, 1.5);
    }

    /// One tick in the air.
    pub fn fly(&mut self, input: Steering) {
        self.look(input);
        let wish = self.wish(input, self.pitch) + Vec3::Y * (f32::from(input.rise) - f32::from(input.sink));
        let velocity = self.mover.velocity.lerp(wish * (FLY_SPEED * haste(input) * haste(input)), 0.2);
        self.mover
            .teleport((self.mover.position + velocity * DT).at_most(2.0 * crate::world::MAX_COORDINATE));
        self.mover.velocity = velocity;
    }

    /// One tick on foot.
    pub fn walk(&mut self, world: &World, input: Steering) {
        if self.has_fallen_out(world) {
            *self = Self::new(world);
        }
        self.step(world.into(), input);
    }

    /// The same where `hull` says what is solid. A walker that is inside something starts again.
    pub fn walk_in(&mut self, world: &World, hull: &Hull, input: Steering) {
        if !hull.has_room(self.mover.position) || self.has_fallen_out(world) {
            *self = Self::new_in(world, hull);
        }
        self.step(Solids::new(world).with_hull(*hull), input);
    }

    /// Whether the next few steps meet neither a wall nor a drop.
    pub fn can_go_on(&self, world: &World, hull: Option<&Hull>) -> bool {
        let solids = hull.map_or(Solids::new(world), |hull| Solids::new(world).with_hull(*hull));
        let sweep = |from: Vec3, way: Vec3| solids.sweep_cylinder(ON_FOOT.cylinder(), from, from + way);
        let end = |from: Vec3, way: Vec3| sweep(from, way).map_or(from + way, |impact| impact.position);
        let raised = end(self.mover.position, Vec3::Y * ON_FOOT.step_height);
        let way = math::facing(self.yaw) * 1.44;
        let ahead = sweep(raised, way);
        ahead.is_none_or(|impact| impact.normal.y > math::cos(ON_FOOT.max_slope))
            && sweep(ahead.map_or(raised + way, |impact| impact.position), Vec3::NEG_Y * 4.0).is_some()
    }

    fn has_fallen_out(&self, world: &World) -> bool {
        self.mover.position.y < world.bounds()[0].y - ABYSS
    }

    fn step(&mut self, solids: Solids<'_>, input: Steering) {
        self.look(input);
        let speed = ON_FOOT.speed * haste(input);
        self.mover.settings =
            MoverSettings { speed, acceleration: ON_FOOT.acceleration * haste(input), ..ON_FOOT };
        self.mover.step(solids, self.wish(input, 0.0), input.rise);
    }

    fn wish(&self, input: Steering, pitch: f32) -> Vec3 {
        math::facing(self.yaw).to_right() * input.stick.x + math::direction(self.yaw, pitch) * input.stick.y
    }
}

fn haste(input: Steering) -> f32 {
    1.0 + f32::from(input.hurry)
}

#[cfg(test)]
mod tests {
    use alloc::vec::Vec;

    use glam::vec3;

    use super::*;

    /// Walks toward −Z for three seconds, at a ledge that starts 4 m away.
    fn after_ledge(height: f32, held: Steering, in_hull: bool) -> Vec3 {
        let profile = [(9.0, 0.0), (-4.0, 0.0), (-4.0, height), (-60.0, height)];
        let strip = |pair: &[(f32, f32)]| {
            let corner = |x: f32, end: usize| vec3(x, pair[end].1, pair[end].0);
            [
                [corner(-9.0, 0), corner(8.0, 0), corner(8.0, 1)],
                [corner(-9.0, 0), corner(8.0, 1), corner(-9.0, 1)],
            ]
        };
        let triangles: Vec<_> = profile.windows(2).flat_map(strip).collect();
        let world = World::open(crate::world::encode(&triangles, Default::default(), &[]).unwrap()).unwrap();
        let planes = [
            Plane { normal: Vec3::Y, distance: -0.001, links: [1, Plane::SOLID] },
            Plane { normal: Vec3::Y, distance: height, links: [Plane::OPEN, 2] },
            Plane { normal: Vec3::Z, distance: -3.5, links: [Plane::OPEN, Plane::SOLID] },
        ];
        let bodies = [Body { bounds: [Vec3::MIN, Vec3::MAX], ..Body::default() }];
        let (hull, mut walker) =
            (Hull { eye_height: 2.0, bodies: &bodies, planes: &planes }, Walker::new(&world));
        for tick in 0..240 {
            let input = if tick < 180 { Steering { stick: Vec2::Y, ..held } } else { Steering::default() };
            if in_hull { walker.walk_in(&world, &hull, input) } else { walker.walk(&world, input) }
        }
        walker.mover.position
    }

    #[test]
    fn a_step_is_climbed_a_crate_needs_a_jump_and_a_wall_stops_both() {
        let jump = Steering { rise: true, ..Steering::default() };
        for (height, held, climbs) in [
            (0.5625, Steering::default(), true),
            (0.75, Steering::default(), false),
            (1.25, jump, true),
            (3.0, Steering { hurry: true, ..jump }, false),
        ] {
            for feet in [false, true].map(|in_hull| after_ledge(height, held, in_hull)) {
                assert_eq!(feet.z < -4.0, climbs, "{height}: {feet}");
                assert!((feet.y - if climbs { height } else { 0.0 }).abs() < 0.01, "{height}: {feet}");
            }
        }
    }
}
