//! The clips that every figure gets. Angles are in degrees.
//!
//! A clip says where the feet are on the ground and lets the legs follow, so it suits any proportions.

mod acting;
mod gait;
mod posture;
mod retarget;

use glam::{Quat, Vec3, vec3};

pub use self::acting::acting;
use self::gait::Gait;
use self::posture::{ArmPose, FootPose, Posture, turn};
pub use self::retarget::{ClipError, ClipSet, read_clips, retarget};
use super::body::{HEEL, TOES};
use super::measure::Measures;
use super::mesh::{Mesh, Placement};
use super::numbers::{ease, ramp, smooth, wave};
use super::skeleton::{Bone, Pose, Side, Skeleton};

/// A movement of a figure.
pub struct Clip {
    /// The name that a game finds it by.
    pub name: String,
    /// Its length.
    pub seconds: f32,
    /// For Walk and Run, which stay in place: the metres a second at which to move the figure so that its feet grip.
    pub speed: Option<f32>,
    /// At equal steps from the start to the end. There are at least two.
    pub(super) poses: Vec<Pose>,
}

impl Clip {
    /// `pose` is told the share of the clip that has passed.
    fn new(name: &str, seconds: f32, steps: usize, pose: impl Fn(f32) -> Pose) -> Self {
        let poses = (0..=steps).map(|step| pose(step as f32 / steps as f32)).collect();
        Self { name: name.into(), seconds, speed: None, poses }
    }
}

/// What a clip must know of a figure's shape, beside its skeleton. Lengths are in metres.
pub struct Proportions {
    /// How far a sole reaches behind its ankle, and in front of it.
    heel: f32,
    toes: f32,
    /// How far each arm must stand out to hang clear of the body.
    spread: [f32; 2],
    /// How much of the legs a skirt covers, from 0 to 1.
    skirt: f32,
    /// How far the seat reaches behind the hip joints.
    seat: f32,
}

impl Proportions {
    pub fn of(measures: &Measures, mesh: &Mesh, placement: Placement) -> Self {
        let body = measures.body() * placement.scale;
        let spread = Side::BOTH.map(|side| {
            let arm = &measures.arms[side as usize];
            let shoulder = arm.joint(0.0);
            let needed = |share: f32| {
                let down = share * (measures.crotch - shoulder.y);
                let out = (measures.trunk.at(shoulder.y + down).end(side) - shoulder.x) * side.sign();
                libm::atan2f(out + 0.6 * arm.radius, down).to_degrees()
            };
            [0.6, 0.75, 0.9].map(needed).into_iter().fold(5.0, f32::max).min(40.0)
        });
        let pelvis = mesh.vertices.iter().filter(|vertex| vertex.weights.strongest() == Bone::Hips);
        Self {
            heel: HEEL * body,
            toes: TOES * body,
            spread,
            skirt: measures.hem.map_or(0.0, |hem| ramp(measures.crotch, measures.sole, hem)),
            seat: pelvis.map(|vertex| -vertex.position.z).fold(0.0, f32::max),
        }
    }
}

/// A figure to be posed.
#[derive(Clone, Copy)]
struct Actor<'a> {
    skeleton: &'a Skeleton,
    proportions: &'a Proportions,
}

impl Actor<'_> {
    fn clip(self, name: &str, seconds: f32, steps: usize, posture: fn(Actor, f32) -> Posture) -> Clip {
        Clip::new(name, seconds, steps, |time| posture(self, time).pose(self))
    }
}

pub fn built_in(skeleton: &Skeleton, proportions: &Proportions) -> Vec<Clip> {
    let actor = Actor { skeleton, proportions };
    vec![
        actor.clip("Idle", 4.0, 32, idle),
        Gait::WALK.clip("Walk", actor),
        Gait::RUN.clip("Run", actor),
        actor.clip("QuickTurn", 0.6, 36, quick_turn),
        actor.clip("Aim", 2.0, 12, aim),
        actor.clip("Use", 1.0, 24, use_thing),
        actor.clip("Hit", 0.6, 18, hit),
        actor.clip("Slumped", 1.0, 1, slumped),
    ]
}

/// Two breaths, while the weight shifts from one foot to the other and back.
fn idle(actor: Actor, time: f32) -> Posture {
    let (breath, sway) = (wave(2.0 * time), wave(time));
    let mut posture = Posture::standing(actor);
    posture.shift.x = 0.015 * sway * actor.leg();
    posture.pelvis = turn(0.0, 0.0, sway);
    posture.chest = turn(-breath, 1.5 * sway, -0.6 * sway);
    posture.head = turn(0.5 * breath, 4.0 * sway, 0.0);
    for arm in &mut posture.arms {
        arm.spread += 0.7 * breath;
        arm.bend += 1.5 * breath;
    }
    posture
}

/// Half a turn to the left in three steps, with the head leading.
fn quick_turn(actor: Actor, time: f32) -> Posture {
    let mut posture = Posture::standing(actor);
    for (side, from, to, degrees) in
        [(Side::Left, 0.0, 0.3, 100.0), (Side::Right, 0.3, 0.7, 180.0), (Side::Left, 0.7, 1.0, 80.0)]
    {
        let (foot, step) = (&mut posture.feet[side as usize], ramp(from, to, time));
        foot.yaw += degrees * ease(0.1, 0.9, step);
        foot.place.y += 0.08 * actor.leg() * wave(step / 2.0).max(0.0);
    }
    for foot in &mut posture.feet {
        foot.place = turn(0.0, foot.yaw, 0.0) * foot.place;
    }
    let effort = wave(time / 2.0);
    posture.shift.y -= 0.04 * effort * actor.leg();
    posture.pelvis = turn(0.0, 180.0 * ease(0.0, 1.0, time), 0.0);
    posture.chest = turn(5.0 * effort, 180.0 * ease(0.0, 0.88, time), 0.0);
    posture.head = turn(0.0, 180.0 * ease(0.0, 0.76, time), 0.0);
    for arm in &mut posture.arms {
        arm.spread += 10.0 * effort;
        arm.bend += 35.0 * effort;
    }
    posture
}

/// Both hands hold a pistol straight ahead.
fn aim(actor: Actor, time: f32) -> Posture {
    let mut posture = Posture::standing(actor);
    let lean = 5.0 + 0.5 * wave(time);
    posture.shift.y -= 0.025 * actor.leg();
    posture.chest = turn(lean, 0.0, 0.0);
    posture.head = turn(4.0, 0.0, 0.0);
    posture.arms = Side::BOTH.map(|side| {
        let out = actor.skeleton.joints[Bone::Arm(side)] - actor.skeleton.joints[Bone::Spine2];
        let inward = libm::asinf((out.x.abs() / actor.skeleton.arm_length(side)).min(0.6)).to_degrees();
        ArmPose { swing: 76.0 + lean, spread: -inward, bend: 18.0, twist: 0.0 }
    });
    posture
}

/// The right hand reaches out at the height of a handle, turns, and comes back.
fn use_thing(actor: Actor, time: f32) -> Posture {
    let mut posture = Posture::standing(actor);
    let reach = smooth(&[(0.0, 0.0), (0.38, 1.0), (0.62, 1.0), (1.0, 0.0)], time);
    posture.shift += vec3(0.0, -0.01, 0.04) * reach * actor.leg();
    posture.pelvis = turn(3.0 * reach, 5.0 * reach, 0.0);
    posture.chest = turn(12.0 * reach, 16.0 * reach, 0.0);
    posture.head = turn(14.0 * reach, 0.0, 0.0);
    let [right, left] = &mut posture.arms;
    right.swing += 58.0 * reach * reach;
    right.bend +=
        smooth(&[(0.0, 0.0), (0.2, 55.0), (0.42, 12.0), (0.6, 18.0), (0.8, 45.0), (1.0, 0.0)], time);
    right.twist = smooth(&[(0.3, 0.0), (0.55, 50.0), (0.9, 0.0)], time);
    left.bend += 12.0 * reach;
    posture
}

/// A blow from the front throws the chest back, and the head follows.
fn hit(actor: Actor, time: f32) -> Posture {
    let mut posture = Posture::standing(actor);
    let jolt = |peak: f32| smooth(&[(0.0, 0.0), (peak, 1.0), (0.68, -0.25), (1.0, 0.0)], time);
    let give = smooth(&[(0.0, 0.0), (0.3, 1.0), (1.0, 0.0)], time);
    posture.shift += vec3(0.0, -0.05, -0.08) * give * actor.leg();
    posture.pelvis = turn(-5.0 * jolt(0.2), 0.0, 0.0);
    posture.chest = turn(-20.0 * jolt(0.16), -12.0 * jolt(0.2), 0.0);
    posture.head = turn(-30.0 * jolt(0.26), -15.0 * jolt(0.26), 0.0);
    for arm in &mut posture.arms {
        arm.swing += 12.0 * give;
        arm.spread += 14.0 * give;
        arm.bend += 55.0 * give;
    }
    posture
}

/// It sits on the floor with its legs out and its head hanging, as if against a wall.
fn slumped(actor: Actor, _: f32) -> Posture {
    let (leg, seat) = (actor.leg(), actor.proportions.seat);
    let mut posture = Posture::standing(actor);
    posture.shift = Vec3::Y * (seat - actor.hip_height());
    posture.pelvis = turn(-32.0, 0.0, 0.0);
    posture.chest = turn(14.0, 0.0, 7.0);
    posture.head = Quat::from_rotation_z(0.25) * turn(38.0, -10.0, 0.0);
    // Under a skirt the legs lie together.
    let free = 1.0 - actor.proportions.skirt.sqrt();
    let [right, left] = posture.feet.map(|foot| foot.place);
    posture.feet = [
        FootPose { place: right + vec3(-0.16 * free, 0.0, 0.97) * leg, pitch: -62.0, yaw: -25.0 * free },
        FootPose {
            place: left + vec3(0.1 * free, 0.0, 0.96 - 0.2 * free) * leg,
            pitch: -55.0 + 40.0 * free,
            yaw: 20.0 * free,
        },
    ];
    for (arm, swing) in posture.arms.iter_mut().zip([20.0, 24.0]) {
        *arm = ArmPose { swing, spread: arm.spread + 6.0, bend: 52.0, twist: 0.0 };
    }
    posture
}
