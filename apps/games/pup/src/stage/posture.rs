//! How the pup holds itself in each behaviour. Springs carry it from one posture to the next.

use bytemuck::{Pod, Zeroable};
use grapnel_runtime::math::{lerp, ramp, sin, smoothstep};
use grapnel_runtime::prelude::*;
use pup_rules::anatomy::HIPS_AT;
use pup_rules::{Behaviour, Grip, Phase, Pup, Sim};

/// The trunk, the limbs and the head, in the pup's own space. Angles are radians, and amounts run from 0 to 1.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Posture {
    pub hips: Vec3,
    /// The hips' turn to the left, up and about the spine, and the chest's from theirs.
    pub trunk: Vec3,
    pub spine: Vec3,
    /// How much longer the back is than at rest, as a share.
    pub length: f32,
    /// How far the neck is from its place on the chest, and the head's turn.
    pub neck: Vec3,
    pub head: Vec3,
    /// How much the head turns to what the pup attends to.
    pub gaze: f32,
    /// Where the front and the rear feet on the +X side stand.
    pub feet: [Vec2; 2],
    /// How far each pair is off the ground, where it then is from the top of its leg, and how its paws curl.
    pub loose: [f32; 2],
    pub paws: [Vec3; 2],
    pub curl: f32,
    /// From −1 for drooping to 1 for pricked.
    pub ears: f32,
    /// How far the tail is raised.
    pub tail: f32,
    /// The sizes of the movements that repeat.
    pub wag: f32,
    pub wiggle: f32,
    pub paddle: f32,
    pub pant: f32,
    pub worry: f32,
}

/// The face. Amounts run from 0 to 1.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Expression {
    /// How far the eyes are open. Over 1 they are wide.
    pub open: f32,
    /// From −1, at which shut eyes sag, to 1, at which they arch.
    pub smile: f32,
    /// From −1 for fierce to 1 for pleading.
    pub plead: f32,
    pub brows: f32,
    pub mouth: f32,
    pub tongue: f32,
    pub blush: f32,
    /// Where the eyes look, toward +X and up.
    pub glance: Vec2,
}

const STANDING: Posture = Posture {
    hips: vec3(0.0, HIPS_AT.y - 0.012, HIPS_AT.z),
    trunk: Vec3::ZERO,
    spine: Vec3::ZERO,
    length: 0.0,
    neck: Vec3::ZERO,
    head: vec3(0.0, 0.15, 0.0),
    gaze: 0.85,
    feet: [vec2(0.11, 0.13), vec2(0.13, -0.2)],
    loose: [0.0; 2],
    paws: [vec3(0.0, -0.17, 0.03), vec3(0.05, -0.19, -0.04)],
    curl: 0.6,
    ears: 0.0,
    tail: 0.0,
    wag: 1.0,
    wiggle: 0.0,
    paddle: 0.0,
    pant: 0.0,
    worry: 0.0,
};
const SITTING: Posture = Posture {
    hips: vec3(0.0, 0.16, -0.13),
    trunk: vec3(0.0, 0.72, 0.0),
    spine: vec3(0.0, -0.35, 0.0),
    neck: vec3(0.0, 0.0, 0.03),
    feet: [vec2(0.088, 0.16), vec2(0.215, -0.02)],
    tail: -0.55,
    ..STANDING
};
const LYING: Posture = Posture {
    hips: vec3(0.0, 0.16, -0.17),
    neck: vec3(0.0, -0.09, 0.06),
    feet: [vec2(0.15, 0.33), vec2(0.24, -0.1)],
    tail: -0.5,
    ..STANDING
};
const BOWING: Posture = Posture {
    hips: vec3(0.0, 0.39, -0.29),
    trunk: vec3(0.0, -0.62, 0.0),
    spine: vec3(0.0, 0.3, 0.0),
    length: 0.55,
    neck: vec3(0.0, -0.13, 0.05),
    feet: [vec2(0.2, 0.3), vec2(0.14, -0.29)],
    tail: -0.35,
    ..STANDING
};
const NOSING: Posture = Posture {
    trunk: vec3(0.0, -0.25, 0.0),
    neck: vec3(0.0, -0.17, 0.05),
    head: vec3(0.0, -0.36, 0.0),
    gaze: 0.0,
    feet: [vec2(0.14, 0.12), vec2(0.13, -0.2)],
    ..STANDING
};

const CALM: Expression = Expression {
    open: 1.0,
    smile: 0.0,
    plead: 0.25,
    brows: 0.0,
    mouth: 0.0,
    tongue: 0.0,
    blush: 0.35,
    glance: Vec2::ZERO,
};
const GLAD: Expression = Expression { smile: 0.6, brows: 0.5, mouth: 0.62, tongue: 0.7, blush: 0.5, ..CALM };
const BLISS: Expression = Expression { open: 0.0, smile: 1.0, plead: 0.5, blush: 1.0, ..GLAD };
const ASLEEP: Expression = Expression { open: 0.0, smile: -1.0, brows: -0.4, blush: 0.6, ..CALM };

/// One between two moments, which rises and falls in `edge`.
fn during(time: f32, [from, to]: [f32; 2], edge: f32) -> f32 {
    smoothstep(from, from + edge, time) * smoothstep(to, to - edge, time)
}

fn yawning(amount: f32, face: Expression) -> Expression {
    let open = face.open * ramp(0.4, 0.1, amount);
    Expression { open, mouth: 1.35 * amount, tongue: 0.3 * amount, plead: 0.9, brows: amount, ..face }
}

/// On the move, it leans and opens its mouth more the faster it goes.
fn moving(pup: &Pup) -> (Posture, Expression) {
    let haste = ramp(1.2, 3.0, pup.speed);
    let neck = vec3(0.0, -0.04, 0.04) * haste;
    let posture = Posture { neck, gaze: 0.3, ears: 0.2, tail: -0.5 * haste, ..STANDING };
    (posture, Expression { mouth: lerp(0.5, 0.85, haste), tongue: lerp(0.6, 1.2, haste), ..GLAD })
}

fn idle(sim: &Sim, time: f32) -> (Posture, Expression) {
    let pup = &sim.pup;
    // It tilts its head at the player now to one side and now to the other, and smiles between.
    let beat = math::fract(time / 7.0) * 7.0;
    let tilt = 0.3 * during(beat, [0.6, 2.6], 0.2) - 0.26 * during(beat, [5.0, 6.4], 0.2);
    let is_smiling = pup.joy > 0.75 || pup.joy > 0.35 && !(2.7..4.9).contains(&beat);
    let face = if is_smiling { Expression { mouth: 0.5, ..GLAD } } else { CALM };
    let weariness = ramp(0.25, 0.0, pup.energy);
    let ears = 1.5 * tilt.abs() - 0.7 * weariness;
    let posture = Posture { head: vec3(0.0, 0.2, tilt), ears, pant: 0.4 * f32::from(is_smiling), ..SITTING };
    (posture, Expression { open: 1.0 - 0.4 * weariness, brows: face.brows + tilt.abs(), ..face })
}

fn in_behaviour(sim: &Sim) -> (Posture, Expression) {
    use Behaviour::*;
    let pup = &sim.pup;
    let time = pup.ticks as f32 * DT;
    // Turning by this sign, toward −X of its own, takes it toward the player.
    let side = if pup.yaw < 0.0 { -1.0 } else { 1.0 };
    match (pup.behaviour, pup.phase) {
        (Idle, _) => idle(sim, time),
        (Sniff, _) => {
            let head =
                vec3(0.25 * sin(time * 2.6) - 0.8 * sin(pup.yaw), -0.34 + 0.03 * sin(time * 32.0), 0.0);
            (
                Posture { head, tail: 0.2, neck: vec3(0.0, -0.21, 0.08), ..NOSING },
                Expression { open: 0.8, plead: -0.2, glance: Vec2::NEG_Y, ..CALM },
            )
        }
        (Fetch, _) if sim.hand.grip == Grip::Ball => {
            let posture = Posture {
                gaze: 1.0,
                ears: 1.0,
                wag: 1.6,
                wiggle: 0.3,
                trunk: vec3(0.0, -0.2, 0.0),
                ..STANDING
            };
            (posture, Expression { open: 1.12, brows: 1.0, ..GLAD })
        }
        (Fetch, Phase::Approach) => (Posture { gaze: 0.7, ..moving(pup).0 }, moving(pup).1),
        (Fetch, Phase::Act) => (NOSING, GLAD),
        (Fetch, Phase::Return) => (Posture { gaze: 0.6, wag: 1.4, ..moving(pup).0 }, GLAD),
        (Fetch, Phase::Finish) => (Posture { wag: 1.6, ears: 0.6, ..SITTING }, GLAD),
        (Sleepy, Phase::Approach) => {
            let posture = Posture {
                head: vec3(0.0, -0.1, 0.0),
                gaze: 0.2,
                ears: -1.0,
                tail: -1.0,
                wag: 0.2,
                ..STANDING
            };
            (posture, Expression { open: 0.5, ..ASLEEP })
        }
        (_, Phase::Approach) => moving(pup),
        (Go, _) if time < 0.3 => (Posture { ears: 1.0, ..STANDING }, BLISS),
        (Go, _) => (SITTING, GLAD),
        (Come, _) => {
            let posture = if time < 0.3 { STANDING } else { SITTING };
            let head = vec3(0.0, 0.3, -0.36 * smoothstep(0.4, 0.6, time));
            (
                Posture { head, ears: 1.0, wag: 1.6, gaze: 1.0, ..posture },
                Expression { open: 1.1, brows: 1.0, ..GLAD },
            )
        }
        (Wiggle, _) => {
            // It crouches before each hop.
            let crouch = f32::from(matches!(pup.ticks, ..6 | 34..46));
            let hips = STANDING.hips - Vec3::Y * (0.09 * crouch);
            (
                Posture { hips, wiggle: 1.0, wag: 1.8, ears: 0.6, ..STANDING },
                Expression { mouth: 0.8, ..BLISS },
            )
        }
        (Drink, _) => {
            let lap = 0.5 + 0.5 * sin(pup.ticks as f32 * (core::f32::consts::TAU / 16.0));
            let posture = Posture {
                head: vec3(-0.25, -0.33 - 0.07 * lap, 0.0),
                neck: vec3(0.05, -0.15, 0.04),
                ..NOSING
            };
            (posture, Expression { open: 0.0, smile: 1.0, mouth: 0.2 + 0.4 * lap, tongue: 1.4 * lap, ..CALM })
        }
        (Sleepy, _) => {
            let yawn = during(time, [0.6, 1.9], 0.4);
            let head = vec3(0.0, 0.1 + 0.4 * yawn, 0.18 * yawn);
            let posture = Posture { head, gaze: 0.2, ears: -1.0, wag: 0.1, ..SITTING };
            (posture, yawning(yawn, Expression { open: 0.45, ..ASLEEP }))
        }
        (Nap, _) => {
            let posture = Posture {
                hips: vec3(0.02, 0.18, -0.19),
                trunk: vec3(0.25, 0.0, -0.3),
                spine: vec3(-0.7, 0.0, 0.0),
                neck: vec3(0.0, -0.19, 0.03),
                head: vec3(-1.6, 0.1, -0.3),
                gaze: 0.0,
                feet: [vec2(0.2, 0.14), vec2(0.22, -0.17)],
                ears: -0.6,
                tail: -1.0,
                wag: 0.0,
                ..LYING
            };
            (posture, ASLEEP)
        }
        (Stretch, _) => {
            let yawn = during(time, [0.15, 1.35], 0.35);
            let posture = Posture {
                hips: vec3(0.0, 0.4, -0.36),
                head: vec3(-0.75, 0.15 + 0.3 * yawn, 0.0),
                gaze: 0.0,
                feet: [vec2(0.12, 0.33), vec2(0.14, -0.32)],
                ears: -0.8,
                wag: 0.1,
                ..BOWING
            };
            (posture, yawning(yawn, Expression { open: smoothstep(1.1, 1.4, time), ..ASLEEP }))
        }
        (Petted, _) => {
            let head = vec3(0.1 * sin(time * 2.3), 0.42, 0.3 * sin(time * 2.6 + 0.2));
            let posture = Posture {
                head,
                gaze: 0.3,
                ears: -0.7,
                wag: 1.7,
                trunk: vec3(0.0, 0.72, 0.4 * head.z),
                ..SITTING
            };
            (posture, Expression { mouth: 0.45, tongue: 0.5, ..BLISS })
        }
        (Rollover, _) => {
            let posture = Posture {
                hips: vec3(0.0, 0.18, -0.3),
                length: 0.2,
                trunk: vec3(0.0, 0.0, -side * (2.5 + 0.22 * sin(time * 4.0))),
                neck: vec3(0.0, 0.17, 0.06),
                head: vec3(-1.4 * side, 0.42, -side * (0.8 + 0.1 * sin(time * 4.0 - 1.0))),
                gaze: 0.0,
                loose: [1.0; 2],
                paws: [vec3(0.04, -0.19, 0.0), vec3(0.07, -0.2, -0.03)],
                paddle: 1.0,
                tail: -1.1,
                wag: 1.6,
                ..LYING
            };
            (posture, Expression { mouth: 0.8, tongue: 1.0, ..BLISS })
        }
        (Beg, _) => {
            let posture = Posture {
                hips: vec3(0.0, 0.17, -0.06),
                trunk: vec3(0.0, 1.4, 0.05 * sin(time * 3.0)),
                spine: vec3(0.0, -0.15, 0.0),
                neck: vec3(0.0, 0.05, 0.12),
                head: vec3(0.0, 0.3, 0.2),
                gaze: 0.45,
                feet: [SITTING.feet[0], vec2(0.19, 0.06)],
                loose: [1.0, 0.0],
                paws: [vec3(-0.03, -0.17, -0.01), STANDING.paws[1]],
                curl: 2.0,
                paddle: 0.3,
                ears: -0.3,
                tail: -1.0,
                ..SITTING
            };
            (
                posture,
                Expression {
                    open: 1.15,
                    plead: 1.0,
                    brows: 0.8,
                    tongue: 0.3,
                    mouth: 0.08,
                    blush: 0.7,
                    ..CALM
                },
            )
        }
        (Eat, _) if pup.ticks < 10 => {
            (Posture { ears: 1.0, ..SITTING }, Expression { mouth: 1.1, tongue: 0.0, ..GLAD })
        }
        (Eat, _) => {
            let chew = (0.5 - 0.5 * math::cos((pup.ticks - 10) as f32 * (core::f32::consts::TAU / 20.0)))
                * ramp(1.7, 1.6, time);
            let posture = Posture {
                head: vec3(0.0, 0.3 + 0.1 * chew, 0.14 * sin(time * 5.0)),
                gaze: 0.4,
                wag: 1.6,
                ..SITTING
            };
            (
                posture,
                Expression {
                    mouth: 0.2 + 0.35 * chew,
                    tongue: 0.8 * during(time, [1.7, 2.3], 0.15),
                    ..BLISS
                },
            )
        }
        (Tug, _) => {
            let posture = Posture {
                hips: vec3(0.0, 0.31, -0.3),
                length: 0.25,
                trunk: vec3(0.0, -0.35, 0.0),
                neck: vec3(0.0, -0.12, 0.05),
                head: vec3(0.0, 0.05, 0.0),
                gaze: 0.0,
                feet: [vec2(0.17, 0.17), vec2(0.16, -0.26)],
                worry: 0.25 + 0.75 * during(math::fract(time / 1.25), [0.1, 0.6], 0.1),
                ears: -0.4,
                wag: 1.4,
                ..BOWING
            };
            (posture, Expression { open: 0.85, plead: -1.0, brows: -0.5, ..CALM })
        }
        (Parade, phase) => {
            let posture = if phase == Phase::Act { STANDING } else { SITTING };
            let head = vec3(0.0, 0.5, 0.15 * sin(time * 6.0));
            (
                Posture {
                    head,
                    neck: Vec3::Y * 0.03,
                    gaze: 0.5,
                    tail: posture.tail + 0.3,
                    wag: 1.5,
                    ..posture
                },
                BLISS,
            )
        }
        (Playbow, _) => (
            Posture { wiggle: 0.5, wag: 2.0, ears: 1.0, gaze: 1.0, ..BOWING },
            Expression { open: 1.1, ..GLAD },
        ),
        (Zoomies, _) => {
            (Posture { gaze: 0.5, ..moving(pup).0 }, Expression { open: 1.1, brows: 1.0, ..moving(pup).1 })
        }
        (Flop, _) => {
            let posture = Posture {
                hips: vec3(0.0, 0.15, -0.3),
                length: 0.3,
                neck: vec3(0.0, -0.14, 0.08),
                head: vec3(0.0, 0.2, 0.2),
                feet: [vec2(0.27, 0.2), vec2(0.25, -0.5)],
                ears: -0.8,
                pant: 1.0,
                wag: 0.6,
                ..LYING
            };
            (posture, Expression { open: 0.72, plead: 0.7, mouth: 0.85, tongue: 1.45, blush: 0.9, ..GLAD })
        }
    }
}

/// What the springs are drawn toward in this tick.
pub fn wanted(sim: &Sim) -> (Posture, Expression) {
    let pup = &sim.pup;
    let (mut posture, mut face) = in_behaviour(sim);
    if pup.shake > 0 {
        posture = Posture { worry: 1.3, gaze: 0.0, wiggle: 0.5, ..STANDING };
        face = Expression { open: 0.0, smile: 1.0, ..CALM };
    }
    let alertness = ramp(0.0, 14.0, pup.alert as f32);
    if alertness > 0.0 && !matches!(pup.behaviour, Behaviour::Petted | Behaviour::Rollover) {
        posture.ears = lerp(posture.ears, 1.0, alertness);
        posture.gaze = lerp(posture.gaze, 1.0, alertness * ramp(1.0, 0.3, pup.speed));
        face.brows = lerp(face.brows, 1.0, alertness);
    }
    if pup.carries.is_some() {
        (face.mouth, face.tongue) = (0.55, 0.0);
    }
    (posture, face)
}
