//! The giants: they stand, watch the player, block, take wires and fall.

use glam::{Vec2, Vec3, vec3};
use grapnel_sim::DT;
use grapnel_sim::math::{self, Level, Norm, max};
use grapnel_sim::world::Hit;

use crate::sites::{Build, GiantSite};
use crate::skeleton::{Bone, Proportions};

/// A giant's eyes follow a player within this many metres.
pub const WATCH_RANGE: f32 = 110.0;
/// A giant turns its body to a player within this many metres.
pub const TURN_RANGE: f32 = 55.0;
/// The fastest that a giant turns, in radians a second.
pub const TURN_RATE: f32 = 0.45;
/// Ticks from the cut until the giant hits the ground.
pub const TOPPLE_TICKS: u32 = 66;

/// The farthest that the head turns and nods, in radians.
const GAZE_LIMIT: Vec2 = Vec2::new(1.1, 0.6);

/// A limb in the giant's own frame, in metres.
#[derive(Clone, Copy, Debug)]
struct Capsule {
    ends: [Vec3; 2],
    radius: f32,
}

/// One giant.
#[derive(Clone, Debug)]
pub struct Giant {
    /// Where it stands and what it is.
    pub site: GiantSite,
    /// Which way its body faces now.
    pub yaw: f32,
    /// How fast its body turns, in radians a second.
    pub turning: f32,
    /// Its head's yaw and pitch from straight ahead.
    pub gaze: Vec2,
    /// Ticks since it was cut. From then on it is not solid.
    pub felled: Option<u32>,
    facing: Vec3,
    nape: Vec3,
    limbs: [Capsule; 6],
}

impl Giant {
    pub(crate) fn new(site: GiantSite) -> Self {
        let skeleton = Proportions::giant(site.build);
        let [trunk, head, leg, arm] = match site.build {
            Build::Lanky => [0.075, 0.07, 0.035, 0.03],
            Build::Stout => [0.19, 0.11, 0.075, 0.06],
            Build::Brawny => [0.14, 0.08, 0.065, 0.06],
        };
        let at = |bone| skeleton.at_rest(bone);
        let capsule = |from: Vec3, to: Vec3, radius: f32| Capsule {
            ends: [from * site.height, to * site.height],
            radius: radius * site.height,
        };
        let skull = at(Bone::Head) + Vec3::Y * 0.07;
        let legs = Bone::LEGS.map(|[thigh, _, foot]| capsule(at(thigh), at(foot), leg));
        let arms = Bone::ARMS.map(|[_, shoulder, _, hand]| {
            let splay = vec3(0.26 * (at(shoulder).y - at(hand).y).copysign(at(shoulder).x), 0.0, 0.0);
            capsule(at(shoulder), at(hand) + splay, arm)
        });
        let trunk =
            capsule(at(Bone::Pelvis) + Vec3::Y * trunk * 0.5, at(Bone::Neck) - Vec3::Y * trunk, trunk);
        Self {
            site,
            yaw: site.stand.yaw,
            turning: 0.0,
            gaze: Vec2::ZERO,
            felled: None,
            facing: math::facing(site.stand.yaw),
            nape: skeleton.nape_at_rest() * site.height,
            limbs: [trunk, capsule(skull, skull, head), legs[0], legs[1], arms[0], arms[1]],
        }
    }

    /// Whether it has not been cut.
    pub fn is_standing(&self) -> bool {
        self.felled.is_none()
    }

    /// The point to cut, on the back of the neck.
    pub fn nape(&self) -> Vec3 {
        self.to_world(self.nape)
    }

    pub(crate) fn to_world(&self, local: Vec3) -> Vec3 {
        self.site.stand.position + self.turned(local)
    }

    pub(crate) fn to_local(&self, point: Vec3) -> Vec3 {
        self.turned_back(point - self.site.stand.position)
    }

    fn turned(&self, local: Vec3) -> Vec3 {
        (self.facing.to_right() * local.x - self.facing * local.z).with_y(local.y)
    }

    fn turned_back(&self, vector: Vec3) -> Vec3 {
        vec3(vector.dot(self.facing.to_right()), vector.y, -vector.dot(self.facing))
    }

    /// Turns the head, and more slowly the body, toward a player who is `distance` metres away.
    pub(crate) fn watch(&mut self, player: Vec3, distance: f32) {
        let seen = self.to_local(player) - self.nape;
        let angles = if distance < WATCH_RANGE { Vec2::new(seen.yaw(), seen.pitch()) } else { Vec2::ZERO };
        self.gaze += (angles.clamp(-GAZE_LIMIT, GAZE_LIMIT) - self.gaze) * (2.5 * DT);
        let wish = if distance < TURN_RANGE { (angles.x * 0.8).clamp(-TURN_RATE, TURN_RATE) } else { 0.0 };
        self.turning = math::approach(self.turning, wish, 0.6 * DT);
        self.yaw = math::wrap_angle(self.yaw + self.turning * DT);
        self.facing = math::facing(self.yaw);
    }

    /// The centre and radius of a ball around every limb.
    fn ball(&self) -> (Vec3, f32) {
        (self.site.stand.position + Vec3::Y * (self.site.height * 0.5), self.site.height * 0.56)
    }

    /// The first limb within `reach` metres of `from` along the unit vector `direction`.
    pub fn ray(&self, from: Vec3, direction: Vec3, reach: f32) -> Option<Hit> {
        let (centre, radius) = self.ball();
        let closest = from + direction * (centre - from).dot(direction).clamp(0.0, reach);
        if closest.distance_squared(centre) > radius * radius {
            return None;
        }
        let (start, along) = (self.to_local(from), self.turned_back(direction));
        let entries = self.limbs.iter().filter_map(|limb| Some((limb.entry(start, along)?, limb)));
        let (distance, limb) = entries.filter(|entry| entry.0 < reach).min_by(|a, b| a.0.total_cmp(&b.0))?;
        let normal = self.turned(limb.outward(start + along * distance).unit_or(-along));
        Some(Hit { distance, point: from + direction * distance, normal })
    }

    /// The nearest limb within `radius` metres of `point`. Inside one, the distance is negative.
    pub fn nearest(&self, point: Vec3, radius: f32) -> Option<Hit> {
        let (centre, size) = self.ball();
        if point.distance_squared(centre) > (size + radius) * (size + radius) {
            return None;
        }
        let local = self.to_local(point);
        let gaps = self.limbs.iter().map(|limb| (limb.outward(local).norm() - limb.radius, limb));
        let (distance, limb) = gaps.filter(|gap| gap.0 < radius).min_by(|a, b| a.0.total_cmp(&b.0))?;
        let normal = self.turned(limb.outward(local).unit_or(Vec3::Z));
        Some(Hit { distance, point: point - normal * distance, normal })
    }
}

impl Capsule {
    /// From the axis to `point`.
    fn outward(&self, point: Vec3) -> Vec3 {
        point - math::nearest_on_segment(point, self.ends[0], self.ends[1])
    }

    /// How far along a ray from outside the surface begins.
    fn entry(&self, from: Vec3, direction: Vec3) -> Option<f32> {
        // Where `start + t × step` first comes within the radius of the origin.
        let root = |start: Vec3, step: Vec3| {
            let (speed, closing) = (max(step.length_squared(), 1e-9), -start.dot(step));
            let spare = closing * closing - speed * (start.length_squared() - self.radius * self.radius);
            (spare >= 0.0).then(|| (closing - math::sqrt(spare)) / speed)
        };
        let [foot, top] = self.ends;
        let axis = (top - foot).unit();
        let across = |vector: Vec3| vector - axis * vector.dot(axis);
        let on_tube = root(across(from - foot), across(direction))?;
        // Beyond either end the tube gives way to that end's ball; between them this finds the same point.
        let centre = math::nearest_on_segment(from + direction * on_tube, foot, top);
        root(from - centre, direction).filter(|&distance| distance >= 0.0)
    }
}
