//! Each weapon in the player's hands, as the camera sees it, with its clips.

use std::f32::consts::TAU;

use breach_rules::Weapon;
use glam::{Vec2, Vec3, vec3};
use grapnel_cook::ir::{self, Vertex};
use grapnel_cook::paint::{bytes, rgb};
use grapnel_sim::animation::Curve;
use grapnel_sim::math::{self, sin_cos, smoothstep};

use super::mesh::{angles, shade_crevices};
use super::weapons::{self, Parts};
use super::{Uniform, blank, hands};

/// What is nearer to the camera than so many centimetres is below the screen. It is squashed, since a PSP's CPU must
/// look at every triangle of a model that reaches the camera's plane.
const NEAREST: f32 = 19.0;

/// Values at shares of a clip's length. They ease from one to the next, and are zero before the first and after the last.
type Track = &'static [(f32, [f32; 3])];

/// How the parts move from where they rest.
#[derive(Default)]
struct Motion {
    shift: Track,
    /// As [`angles`] takes them.
    turn: Track,
    magazine: Track,
    slide: Track,
    left_hand: Track,
}

fn sample(track: Track, share: f32) -> Vec3 {
    let before = track.iter().rfind(|key| key.0 <= share).unwrap_or(&(0.0, [0.0; 3]));
    let after = track.iter().find(|key| key.0 > share).unwrap_or(&(1.0, [0.0; 3]));
    let blend = if after.0 > before.0 { smoothstep(before.0, after.0, share) } else { 0.0 };
    Vec3::from(before.1).lerp(after.1.into(), blend)
}

/// Where the grip rests before the camera, and how it is turned.
fn rest(weapon: Weapon) -> (Vec3, Vec3) {
    match weapon {
        Weapon::Knife => (vec3(16.0, -16.0, -38.0), vec3(-32.0, 38.0, 8.0)),
        Weapon::Pistol => (vec3(12.0, -14.5, -37.0), vec3(1.5, 5.0, 0.0)),
        Weapon::Smg => (vec3(14.5, -19.5, -36.0), vec3(1.0, 5.0, 2.0)),
        Weapon::Rifle => (vec3(15.0, -19.5, -34.0), vec3(1.0, 4.5, 2.0)),
        Weapon::Scoped => (vec3(16.5, -21.5, -37.0), vec3(1.0, 4.0, 2.0)),
        Weapon::Grenade => (vec3(16.0, -13.5, -36.0), vec3(-8.0, 20.0, 8.0)),
    }
}

/// With its length in seconds.
fn attack(weapon: Weapon) -> (f32, Motion) {
    let kick = Motion {
        shift: &[(0.12, [0.2, 0.3, 3.2])],
        turn: &[(0.15, [2.2, 0.0, -1.2])],
        slide: &[(0.1, [0.0, 0.0, 5.0]), (0.45, [0.0; 3])],
        ..Motion::default()
    };
    match weapon {
        Weapon::Knife => {
            let shift: Track =
                &[(0.08, [6.0, 6.0, -2.0]), (0.25, [-14.0, 7.0, -17.0]), (0.45, [-27.0, -5.0, -6.0])];
            let turn: Track =
                &[(0.08, [5.0, -25.0, -45.0]), (0.25, [-30.0, 15.0, -60.0]), (0.45, [-35.0, 55.0, -50.0])];
            (0.45, Motion { shift, turn, ..Motion::default() })
        }
        Weapon::Grenade => {
            let shift: Track =
                &[(0.1, [-3.0, 14.0, -16.0]), (0.35, [-6.0, -22.0, -10.0]), (1.0, [0.0, -26.0, 0.0])];
            (
                0.6,
                Motion {
                    shift,
                    turn: &[(0.1, [-25.0, 0.0, 0.0]), (0.35, [-70.0, 0.0, 0.0])],
                    ..Motion::default()
                },
            )
        }
        Weapon::Pistol => (
            0.2,
            Motion {
                turn: &[(0.15, [11.0, 0.0, -2.0])],
                slide: &[(0.1, [0.0, 0.0, 3.6]), (0.4, [0.0; 3])],
                ..kick
            },
        ),
        Weapon::Scoped => {
            let shift: Track = &[
                (0.04, [0.0, 1.0, 7.0]),
                (0.25, [0.0; 3]),
                (0.5, [-1.0, -1.0, 2.0]),
                (0.75, [-1.0, -1.5, 0.0]),
            ];
            let turn: Track = &[
                (0.05, [6.0, 0.0, 0.0]),
                (0.25, [0.0; 3]),
                (0.45, [4.0, 3.0, -14.0]),
                (0.75, [3.0, 3.0, -12.0]),
            ];
            (
                1.2,
                Motion {
                    shift,
                    turn,
                    slide: &[(0.38, [0.0; 3]), (0.54, [0.0, 0.0, 7.0]), (0.72, [0.0; 3])],
                    ..kick
                },
            )
        }
        Weapon::Smg | Weapon::Rifle => (0.14, kick),
    }
}

/// The left hand takes the magazine out of sight, brings another, and works the bolt.
fn reload(weapon: Weapon) -> Motion {
    let left_hand: Track = match weapon {
        Weapon::Pistol => {
            &[(0.4, [0.0; 3]), (0.58, [5.0, 19.0, -4.0]), (0.64, [5.0, 23.0, -4.0]), (0.85, [0.0; 3])]
        }
        _ => &[
            (0.13, [0.0, -10.0, 10.0]),
            (0.34, [-6.0, -30.0, 8.0]),
            (0.42, [-6.0, -30.0, 8.0]),
            (0.58, [0.0, -13.0, 10.0]),
            (0.64, [0.0, -10.0, 10.0]),
            (0.78, [-4.0, 1.0, 8.0]),
            (0.86, [-4.0, 1.0, 12.0]),
        ],
    };
    Motion {
        shift: &[
            (0.14, [-2.0, 5.0, -3.0]),
            (0.6, [-2.0, 5.0, -3.0]),
            (0.65, [-2.0, 7.0, -3.0]),
            (0.8, [-1.0, 2.0, -2.0]),
        ],
        turn: &[
            (0.14, [14.0, 14.0, -26.0]),
            (0.6, [12.0, 14.0, -30.0]),
            (0.65, [17.0, 14.0, -27.0]),
            (0.82, [5.0, 8.0, -12.0]),
        ],
        magazine: &[
            (0.13, [0.0; 3]),
            (0.34, [-6.0, -20.0, -2.0]),
            (0.42, [-6.0, -20.0, -2.0]),
            (0.58, [0.0, -3.0, 0.0]),
            (0.64, [0.0; 3]),
        ],
        slide: &[(0.78, [0.0; 3]), (0.86, [0.0, 0.0, 4.5]), (0.91, [0.0; 3])],
        left_hand,
    }
}

pub fn model(weapon: Weapon) -> ir::Model {
    let Parts { body, magazine, slide, muzzle, foregrip } = weapons::parts(weapon);
    let (place, turn) = rest(weapon);
    let mut model = blank(Uniform::Cobalt);
    let grip = model.add_bone("grip", ir::Model::ROOT, Vec3::ZERO);
    let [magazine_bone, slide_bone, left_bone] =
        ["magazine", "slide", "left hand"].map(|name| model.add_bone(name, grip, Vec3::ZERO));
    model.add_bone("muzzle", grip, muzzle);
    let toward_elbow = angles(turn.into()).inverse() * vec3(0.3, -0.45, 0.85);
    let held = body + hands::right(weapon.is_gun(), toward_elbow);
    model.add_triangles(grip, 0, held.squashed_behind(-NEAREST - place.z).0);
    model.add_triangles(magazine_bone, 0, magazine.0);
    model.add_triangles(slide_bone, 0, slide.0);
    if weapon.is_gun() {
        model.add_triangles(left_bone, 0, hands::left().at(foregrip.unwrap_or(vec3(-5.0, -26.0, 5.0))).0);
    }
    shade_crevices(&mut model, 3.0);

    let idle =
        Motion { shift: &[(0.5, [0.1, -0.35, 0.1])], turn: &[(0.4, [0.35, 0.0, 0.3])], ..Motion::default() };
    let draw = Motion {
        shift: &[(0.0, [3.0, -17.0, -7.0])],
        turn: &[(0.0, [-14.0, 8.0, -20.0])],
        ..Motion::default()
    };
    let clips = [
        ("idle", (3.0, idle)),
        ("draw", (0.4, draw)),
        ("attack", attack(weapon)),
        ("reload", (1.0, reload(weapon))),
    ];
    for (name, (seconds, motion)) in clips {
        const KEYS: u32 = 50;
        let keys = |track: Track| {
            (0..=KEYS)
                .map(|key| key as f32 / KEYS as f32)
                .map(move |share| (share * seconds, sample(track, share)))
        };
        let curves = vec![
            Curve::positions(grip, keys(motion.shift).map(|(time, shift)| (time, place + shift))),
            Curve::rotations(
                grip,
                keys(motion.turn).map(|(time, more)| (time, angles((turn + more).into()))),
            ),
            Curve::positions(magazine_bone, keys(motion.magazine)),
            Curve::positions(slide_bone, keys(motion.slide)),
            Curve::positions(left_bone, keys(motion.left_hand)),
        ];
        model.mesh.clips.push(ir::Clip { name: name.into(), seconds, curves });
    }
    model
}

/// A muzzle flash: a star across the barrel, and two tongues along it. It adds light, and fades toward its edges.
pub fn flash() -> ir::Model {
    let surface =
        ir::Surface { alpha: ir::Alpha::Additive, unlit: true, two_sided: true, ..ir::Surface::default() };
    let mut model = ir::Model { surfaces: vec![surface], ..ir::Model::default() };
    let vertex = |position: Vec3, color: u32| Vertex {
        position,
        normal: Vec3::Z,
        uv: Vec2::ZERO,
        color: bytes(rgb(color)),
    };
    let mut fan = |centre: Vec3, rim: Vec<Vec3>| {
        let triangle = |index: usize| {
            [
                vertex(centre, 0xfff4d0),
                vertex(rim[index], 0x501800),
                vertex(rim[(index + 1) % rim.len()], 0x501800),
            ]
        };
        model.add_triangles(ir::Model::ROOT, 0, (0..rim.len()).map(triangle));
    };
    for (points, size) in [(14, 15.0), (10, 8.0)] {
        let ray = |index: u32| {
            let (sin, cos) = sin_cos(TAU * index as f32 / points as f32);
            vec3(cos, sin, -0.3)
                * size
                * if index.is_multiple_of(2) { 0.7 + 0.5 * math::chance(index) } else { 0.35 }
        };
        fan(vec3(0.0, 0.0, -2.0), (0..points).map(ray).collect());
    }
    for across in [Vec3::X, Vec3::Y] {
        fan(
            Vec3::NEG_Z * 6.0,
            vec![Vec3::ZERO, across * 5.0 - Vec3::Z * 9.0, Vec3::NEG_Z * 30.0, across * -5.0 - Vec3::Z * 9.0],
        );
    }
    model
}
