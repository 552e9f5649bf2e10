//! A person on foot, for looking around a world: walks, climbs steps, jumps, or flies through everything.
//!
//! The body is two balls held over the ground by a ray, so whatever is lower than a step passes under it.
//! In a world that brings a [`Hull`], that stops it instead.

mod hull;

use glam::{Vec2, Vec3};

pub use self::hull::{Body, Hull, Plane};
use crate::math::{self, Level, Norm, max, min};
use crate::{DT, World};

/// Metres from the feet to the eye.
pub const EYE_HEIGHT: f32 = 1.45;
/// The tallest step that needs no jump, in metres: a little over the 18 units of a Quake map.
pub const STEP: f32 = 0.58;
/// Of the body, in metres.
pub const RADIUS: f32 = 0.42;
/// The heights of the two balls' centres. The upper one keeps the eye clear of walls and ceilings.
const BALLS: [f32; 2] = [STEP + RADIUS, 1.32];
/// In m/s; in a hurry, walking is twice as fast and flying four times.
const WALK_SPEED: f32 = 5.0;
const FLY_SPEED: f32 = 9.0;
const JUMP_SPEED: f32 = 8.2;
/// Less than a radius in each tick, so that nothing is passed through.
const FALL_SPEED: f32 = 20.0;
const GRAVITY: f32 = 24.0;
/// A surface is ground when its normal rises more than this: slopes up to 53°.
const GROUND_RISE: f32 = 0.6;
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
    /// The point between the feet.
    pub feet: Vec3,
    /// As in [`Stand`](crate::world::Stand).
    pub yaw: f32,
    /// Radians above the horizon.
    pub pitch: f32,
    /// Whether the feet are on the ground.
    pub grounded: bool,
    velocity: Vec3,
    /// Metres by which the eye has still to follow a step.
    lag: f32,
    /// Metres by which a hull's person is taller.
    taller: f32,
}

impl Walker {
    /// At the world's spawn.
    pub fn new(world: &World) -> Self {
        let spawn = world.spawn();
        Self { feet: spawn.position, yaw: spawn.yaw, ..Self::default() }
    }

    /// At the world's spawn, as tall as the person that `hull` was made for.
    pub fn new_in(world: &World, hull: &Hull) -> Self {
        Self { taller: hull.eye_height - EYE_HEIGHT, ..Self::new(world) }
    }

    /// Where it sees from.
    pub fn eye(&self) -> Vec3 {
        self.feet + Vec3::Y * (EYE_HEIGHT + self.taller - self.lag)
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
        self.velocity = self.velocity.lerp(wish * (FLY_SPEED * haste(input) * haste(input)), 0.2);
        self.feet = (self.feet + self.velocity * DT).at_most(2.0 * crate::world::MAX_COORDINATE);
        self.grounded = false;
    }

    /// One tick on foot.
    pub fn walk(&mut self, world: &World, input: Steering) {
        self.steer(input);
        let (before, rise) = (self.feet, self.velocity.y);
        self.feet += self.velocity * DT;
        let depth = self.slide(world);
        let perched = !self.grounded && self.velocity.y == 0.0 && rise < 0.0;
        if depth > 0.05
            && depth
                > 0.01 + BALLS.iter().fold(0.0, |most, &height| max(most, overlap(world, before, height).1))
        {
            (self.feet, self.velocity) = (before, Vec3::ZERO);
        }
        self.land(world);
        // A gap that the ray falls through and the body does not still gives footing for a jump.
        self.grounded |= perched;
        self.lag *= 0.8;
        if self.feet.y < world.bounds()[0].y - ABYSS {
            *self = Self::new(world);
        }
    }

    /// The same where `hull` says what is solid. A walker that is inside something starts again.
    pub fn walk_in(&mut self, world: &World, hull: &Hull, input: Steering) {
        if !hull.has_room(self.feet) || self.feet.y < world.bounds()[0].y - ABYSS {
            *self = Self::new_in(world, hull);
        }
        self.steer(input);
        let (before, wanted) = (self.feet, self.velocity);
        let (mut feet, mut velocity) = hull.slide(before, wanted);
        if self.grounded && velocity != wanted {
            let raised = hull.sweep(before, Vec3::Y * STEP).end;
            let (over, onward) = hull.slide(raised, wanted);
            let step = hull.sweep(over, before - raised);
            let gain = |end: Vec3| (end - before).dot(wanted);
            if step.normal.y > GROUND_RISE && gain(step.end) > gain(feet) {
                (feet, velocity) = (step.end, onward);
            }
        }
        let below = hull.sweep(feet, Vec3::NEG_Y * if self.grounded { STEP } else { 0.02 });
        let lands = below.normal.y > GROUND_RISE && wanted.y <= 0.0;
        if lands {
            (feet, velocity.y) = (below.end, 0.0);
            self.lag = (self.lag + f32::from(self.grounded) * (feet.y - before.y)).clamp(-0.1, STEP);
        }
        (self.grounded, self.velocity, self.lag) = (lands, velocity, self.lag * 0.8);
        // Rounding may leave the feet a hair inside a plane that they glide along.
        if hull.has_room(feet) {
            self.feet = feet;
        }
    }

    /// Whether the next few steps meet neither a wall nor a drop.
    pub fn can_go_on(&self, world: &World, hull: Option<&Hull>) -> bool {
        let (way, drop) = (math::facing(self.yaw) * 1.8, Vec3::NEG_Y * 4.0);
        if let Some(hull) = hull {
            let ahead = hull.sweep(hull.sweep(self.feet, Vec3::Y * STEP).end, way * 0.8);
            return (ahead.share == 1.0 || ahead.normal.y > GROUND_RISE)
                && hull.sweep(ahead.end, drop).share < 1.0;
        }
        let waist = self.feet + Vec3::Y * 0.9;
        let room = world.nearest(waist + way * 0.15 + Vec3::Y * 0.2, RADIUS).is_none();
        room && world.is_clear(waist, waist + way) && !world.is_clear(waist + way, waist + way + drop)
    }

    /// Turns, and sets the velocity for a tick on foot.
    fn steer(&mut self, input: Steering) {
        self.look(input);
        let wish = self.wish(input, 0.0) * (WALK_SPEED * haste(input));
        let level = self.velocity.level().lerp(wish, if self.grounded { 0.25 } else { 0.06 });
        let jumps = self.grounded && input.rise;
        let rise = match self.grounded {
            true => f32::from(jumps) * JUMP_SPEED,
            false => (self.velocity.y - GRAVITY * DT).clamp(-FALL_SPEED, JUMP_SPEED),
        };
        self.velocity = level.at_most(2.0 * WALK_SPEED).with_y(rise);
        self.grounded &= !jumps;
    }

    fn wish(&self, input: Steering, pitch: f32) -> Vec3 {
        math::facing(self.yaw).to_right() * input.stick.x + math::direction(self.yaw, pitch) * input.stick.y
    }

    /// Pushes the body out of what it touches, and gives how deep it was in at the last push.
    fn slide(&mut self, world: &World) -> f32 {
        let mut deepest = 0.0;
        for _ in 0..4 {
            deepest = 0.0;
            for height in BALLS {
                let (normal, depth) = overlap(world, self.feet, height);
                // On the ground a ledge must stop the walker, not lift it.
                let out = if self.grounded { normal.level().unit_or(Vec3::ZERO) } else { normal };
                self.feet += out * depth;
                self.velocity -= out * min(self.velocity.dot(out), 0.0);
                if !self.grounded && normal.y > GROUND_RISE {
                    self.velocity.y = 0.0;
                }
                deepest = max(deepest, depth);
            }
            if deepest == 0.0 {
                break;
            }
        }
        deepest
    }

    fn land(&mut self, world: &World) {
        let reach = BALLS[0] + if self.grounded { STEP } else { 0.0 };
        let hit = world.ray(self.feet + Vec3::Y * BALLS[0], Vec3::NEG_Y, reach);
        let ground = hit.filter(|hit| hit.normal.y > GROUND_RISE && self.velocity.y <= 0.0);
        self.grounded = ground.is_some();
        if let Some(ground) = ground {
            self.lag = (self.lag + ground.point.y - self.feet.y).clamp(-0.1, STEP);
            (self.feet.y, self.velocity.y) = (ground.point.y, 0.0);
        }
    }
}

fn haste(input: Steering) -> f32 {
    1.0 + f32::from(input.hurry)
}

/// The way out of the world for the ball at `height`, and how far it is in; zeros if it is free.
fn overlap(world: &World, feet: Vec3, height: f32) -> (Vec3, f32) {
    let hit = world.nearest(feet + Vec3::Y * height, RADIUS - 0.002);
    hit.map_or((Vec3::ZERO, 0.0), |hit| (hit.normal, RADIUS - hit.distance))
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
        walker.feet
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
