//! The weapons. The origin of each is the middle of its grip.

use breach_rules::Weapon;
use glam::{Vec3, vec3};
use grapnel_cook::ir;

use super::mesh::{Cover, Mesh, block, limb, shade_crevices, slab, tube};
use super::{Uniform, blank};

const STEEL: u32 = 0x666b74;
const BLUED: u32 = 0x464a54;
const BLACK: u32 = 0x303136;
const BRIGHT: u32 = 0xc4cad2;
const WOOD: u32 = 0xa85e2a;
const OLIVE: u32 = 0x66784a;
const SIGHT: u32 = 0xf0e8c0;

/// A weapon in the parts that move.
#[derive(Default)]
pub struct Parts {
    pub body: Mesh,
    pub magazine: Mesh,
    /// A slide or a bolt.
    pub slide: Mesh,
    pub muzzle: Vec3,
    /// The middle of what the left hand holds, if it holds anything.
    pub foregrip: Option<Vec3>,
}

pub fn parts(weapon: Weapon) -> Parts {
    match weapon {
        Weapon::Knife => knife(),
        Weapon::Pistol => pistol(),
        Weapon::Smg => smg(),
        Weapon::Rifle => rifle(),
        Weapon::Scoped => scoped(),
        Weapon::Grenade => grenade(),
    }
}

/// As other players see it.
pub fn model(weapon: Weapon) -> ir::Model {
    let Parts { body, magazine, slide, muzzle, .. } = parts(weapon);
    let mut model = blank(Uniform::Cobalt);
    model.add_triangles(ir::Model::ROOT, 0, (body + magazine + slide).0);
    model.add_bone("muzzle", ir::Model::ROOT, muzzle);
    shade_crevices(&mut model, 3.0);
    model
}

/// A grip with its trigger and guard.
fn grip(color: u32) -> Mesh {
    let guard = [[2.5, 1.4], [8.2, 1.4], [9.2, 5.0], [8.5, 5.0], [7.7, 2.0], [2.5, 2.0]];
    slab(&[[-1.4, 5.2], [3.2, 5.2], [2.5, 1.0], [1.4, -5.6], [-3.4, -5.2], [-2.2, 2.0]], 3.0, 0.7, color)
        + slab(&guard, 0.9, 0.0, BLUED)
        + slab(&[[4.4, 5.0], [5.2, 5.0], [5.7, 2.6]], 0.5, 0.0, BRIGHT)
}

/// Studs or slots along both sides. They stand out beyond `width`, so that a shallow depth buffer tells them apart.
fn details(aheads: &[f32], length: f32, heights: [f32; 2], width: f32, color: u32) -> Mesh {
    let detail = |&ahead: &f32| block([ahead, ahead + length], heights, width + 0.3, 0.0, color);
    aheads.iter().map(detail).fold(Mesh::default(), |all, own| all + own)
}

/// Two ears with a notch between them.
fn rear_sight(ahead: f32, heights: [f32; 2]) -> Mesh {
    block([ahead, ahead + 0.6], heights, 0.7, 0.0, BLACK).at([0.6, 0.0, 0.0]).paired()
}

fn rifle() -> Parts {
    let cover = [[-5.8, 8.6], [19.0, 8.6], [19.0, 11.2], [-2.5, 11.2], [-4.8, 10.3]];
    let stock = [[-6.0, 9.0], [-6.0, 5.0], [-27.0, -2.0], [-28.0, 8.0], [-15.0, 8.0], [-11.0, 7.4]];
    let handguard = [[20.5, 4.2], [24.0, 4.6], [37.0, 5.6], [37.0, 9.0], [20.5, 9.0]];
    let body = block([-6.0, 20.5], [4.6, 9.0], 3.9, 0.3, BLUED)
        + slab(&cover, 3.6, 1.0, STEEL)
        + details(&[1.0, 6.0, 11.0], 0.5, [9.0, 11.35], 2.0, BLUED)
        + details(&[-3.5, 1.0, 5.0, 18.0], 0.6, [5.9, 6.5], 4.15, BRIGHT)
        + details(&[10.5], 5.5, [5.6, 6.9], 4.0, BLACK)
        + grip(0x7a4020)
        + slab(&stock, 3.6, 0.9, WOOD)
        + slab(&handguard, 4.6, 1.1, WOOD)
        + tube(10.4, &[[25.0, 1.7], [26.0, 1.85], [35.5, 1.7], [36.0, 1.5]], WOOD)
        + slab(&[[19.0, 9.0], [25.0, 9.0], [25.0, 12.2], [19.0, 11.8]], 2.9, 0.4, BLUED)
        + block([17.4, 24.0], [11.9, 12.4], 1.3, 0.0, STEEL)
        + rear_sight(17.0, [12.0, 13.0])
        + block([36.6, 37.8], [5.4, 12.0], 4.0, 0.6, BLUED)
        + tube(10.4, &[[37.0, 0.95], [45.0, 0.95]], STEEL)
        + slab(&[[44.0, 6.8], [47.5, 6.8], [47.5, 9.0], [45.5, 11.5], [44.0, 11.5]], 2.1, 0.4, BLUED)
        + tube(7.9, &[[37.0, 0.95], [57.0, 0.85]], BLUED)
        + slab(&[[53.5, 6.7], [56.8, 6.7], [56.6, 12.0], [55.4, 12.0]], 1.7, 0.3, BLUED)
        + block([55.7, 56.2], [12.0, 13.4], 0.4, 0.0, SIGHT)
        + tube(7.9, &[[57.0, 1.2], [61.0, 1.2], [61.6, 0.9]], BLACK);
    let magazine = [
        [10.0, 5.0],
        [17.0, 5.0],
        [17.8, -1.5],
        [20.2, -7.5],
        [23.5, -12.0],
        [18.0, -15.8],
        [13.6, -9.5],
        [11.0, -2.5],
    ];
    Parts {
        body,
        magazine: slab(&magazine, 2.6, 0.5, 0x9a5430),
        slide: limb(
            &[[-1.5, 8.9, -14.0, 0.5], [-3.2, 9.1, -14.0, 0.45], [-4.0, 9.2, -14.0, 0.7]],
            6,
            Cover::Plain(BRIGHT),
        ),
        muzzle: vec3(0.0, 7.9, -62.0),
        foregrip: Some(vec3(0.0, 7.0, -29.0)),
    }
}

fn smg() -> Parts {
    let handguard = [[17.0, 4.4], [30.0, 5.6], [30.0, 9.4], [17.0, 9.6]];
    let body = block([-6.0, 17.0], [4.6, 9.0], 3.7, 0.5, BLUED)
        + tube(9.6, &[[-7.0, 1.4], [-6.0, 2.0], [17.0, 2.0], [17.5, 1.3], [31.0, 1.3]], STEEL)
        + block([0.0, 14.0], [11.3, 12.0], 1.9, 0.0, BLACK)
        + details(&[1.0, 3.2, 5.4, 7.6, 9.8, 12.0], 1.1, [12.0, 12.35], 2.1, STEEL)
        + block([-4.4, -1.4], [11.2, 12.6], 2.4, 0.4, BLACK)
        + rear_sight(-3.2, [12.4, 13.8])
        + details(&[-3.0, 1.5], 0.8, [5.9, 6.7], 4.0, 0xc84a38)
        + block([9.4, 14.6], [1.8, 5.0], 3.2, 0.4, BLUED)
        + grip(BLACK)
        + slab(&handguard, 4.8, 1.2, 0x4a5240)
        + details(&[19.5, 22.5, 25.5], 1.8, [7.2, 7.9], 4.9, 0x16181a)
        + block([29.6, 31.6], [6.0, 12.2], 2.2, 0.4, BLUED)
        + block([30.0, 31.2], [12.0, 14.2], 0.3, 0.0, BLACK).at([0.95, 0.0, 0.0]).paired()
        + block([30.3, 30.8], [12.0, 13.6], 0.35, 0.0, SIGHT)
        + tube(7.4, &[[30.0, 0.9], [34.0, 0.9], [34.2, 1.3], [39.0, 1.3]], BLACK)
        + tube(7.5, &[[-22.0, 0.45], [-5.0, 0.45]], STEEL).at([1.7, 0.0, 0.0]).paired()
        + block([-23.5, -21.5], [0.0, 9.5], 4.2, 0.6, BLACK);
    let magazine = [[10.2, 4.0], [13.8, 4.0], [14.4, -5.0], [16.6, -13.0], [13.2, -14.0], [10.9, -5.5]];
    Parts {
        body,
        magazine: slab(&magazine, 2.2, 0.4, STEEL),
        slide: limb(
            &[[-1.0, 10.0, -24.0, 0.45], [-2.6, 10.8, -24.0, 0.45], [-3.4, 11.2, -24.0, 0.7]],
            6,
            Cover::Plain(BLACK),
        ),
        muzzle: vec3(0.0, 7.4, -39.5),
        foregrip: Some(vec3(0.0, 7.2, -24.0)),
    }
}

fn scoped() -> Parts {
    let stock = [
        [-30.0, -3.0],
        [-18.0, -1.0],
        [-8.0, 3.6],
        [-2.0, 4.6],
        [20.0, 3.4],
        [42.0, 5.4],
        [42.0, 8.4],
        [-8.0, 8.4],
        [-12.0, 9.6],
        [-30.0, 9.4],
    ];
    let scope = [[-5.0, 2.1], [0.5, 2.1], [3.0, 1.4], [18.0, 1.4], [23.0, 2.6], [29.0, 2.6]];
    let body = slab(&stock, 4.6, 1.0, OLIVE)
        + grip(OLIVE)
        + details(&[0.0, 17.0, 36.0], 0.8, [6.0, 6.8], 4.8, BLACK)
        + tube(8.9, &[[-3.0, 1.6], [20.0, 1.6], [22.0, 1.15], [70.0, 0.9]], BLUED)
        + tube(8.9, &[[69.0, 1.4], [76.0, 1.4]], BLACK)
        + tube(13.6, &scope, BLACK)
        + tube(13.6, &[[-5.15, 1.6], [-4.0, 1.6]], 0x5a9cd0)
        + tube(13.6, &[[0.2, 2.2], [0.8, 2.15]], 0xc8a050)
        + details(&[4.5, 15.0], 1.6, [10.0, 15.3], 3.3, STEEL)
        + limb(&[[0.0, 14.5, -10.5, 1.1], [0.0, 16.8, -10.5, 1.1]], 8, Cover::Plain(STEEL))
        + limb(&[[-1.0, 13.6, -10.5, 1.1], [-3.2, 13.6, -10.5, 1.1]], 8, Cover::Plain(STEEL));
    let handle = [[-0.8, 9.4, 1.0, 0.4], [-3.4, 9.0, 1.2, 0.4], [-4.2, 8.2, 1.4, 0.9], [-4.9, 7.5, 1.5, 0.5]];
    Parts {
        body,
        magazine: block([10.0, 17.5], [-0.8, 5.0], 2.8, 0.4, BLACK),
        slide: limb(&handle, 6, Cover::Plain(BRIGHT)) + tube(9.0, &[[-5.0, 0.8], [6.0, 1.0]], BRIGHT),
        muzzle: vec3(0.0, 8.9, -76.5),
        foregrip: Some(vec3(0.0, 6.4, -29.0)),
    }
}

fn pistol() -> Parts {
    let frame = [[-4.4, 4.9], [-2.0, 4.0], [14.5, 4.2], [15.0, 5.8], [-3.6, 5.8]];
    let body = slab(&frame, 2.8, 0.4, BLACK)
        + grip(BLACK)
        + slab(&[[-1.2, 3.4], [2.0, 3.4], [0.9, -4.6], [-2.6, -4.3]], 3.4, 0.3, 0x7a4020)
        + slab(&[[-3.4, 5.8], [-3.2, 7.4], [-4.6, 8.0], [-4.4, 6.8]], 0.7, 0.0, BLACK)
        + details(&[2.0], 2.6, [5.0, 5.5], 3.2, STEEL)
        + tube(7.3, &[[8.0, 0.75], [16.6, 0.75]], BLUED);
    let slide = slab(&[[-3.3, 5.8], [16.0, 5.8], [16.0, 8.7], [-2.7, 8.7]], 2.8, 0.55, 0x9aa0aa)
        + details(&[-1.9, -1.1, -0.3, 0.5, 1.3], 0.35, [6.3, 8.1], 2.9, BLUED)
        + block([5.0, 8.6], [8.0, 8.9], 1.3, 0.0, BLACK)
        + rear_sight(-2.2, [8.6, 9.4])
        + block([14.4, 15.3], [8.6, 9.4], 0.4, 0.0, SIGHT);
    let magazine = slab(&[[-1.0, 3.0], [2.0, 3.0], [1.2, -6.2], [-3.0, -5.9]], 2.1, 0.2, STEEL);
    Parts { body, magazine, slide, muzzle: vec3(0.0, 7.3, -17.0), foregrip: None }
}

fn knife() -> Parts {
    let spine = [[-1.7, 6.0], [0.5, 6.0], [0.6, 18.0], [-0.4, 24.5], [-1.0, 20.5], [-1.7, 18.5]];
    let edge = [[0.2, 6.6], [1.9, 7.0], [2.0, 17.5], [1.2, 22.0], [-0.5, 25.6], [-0.2, 18.0]];
    let handle = [
        [0.0, -6.4, 0.0, 1.3],
        [0.0, -5.4, 0.0, 1.9],
        [0.0, -4.6, 0.0, 1.5],
        [0.0, 0.0, 0.0, 1.75],
        [0.0, 5.4, 0.0, 1.5],
    ];
    let body = slab(&spine, 0.55, 0.12, 0x8890a0)
        + slab(&edge, 0.25, 0.0, 0xf4f8ff)
        + block([-1.0, -0.5], [8.0, 16.5], 0.6, 0.0, BLUED)
        + block([-2.8, 3.4], [5.2, 6.1], 2.0, 0.3, 0xb89850)
        + limb(&handle, 8, Cover::Plain(0x4a3426));
    Parts { body, ..Parts::default() }
}

fn grenade() -> Parts {
    let shell = [[-2.6, 1.4], [-1.4, 2.7], [1.0, 3.3], [3.4, 3.2], [5.4, 2.4], [6.4, 1.1]];
    let upright = |rings: &[[f32; 2]], color| {
        limb(
            &rings.iter().map(|&[y, radius]| [0.0, y, 0.0, radius]).collect::<Vec<_>>(),
            10,
            Cover::Plain(color),
        )
    };
    let ring: Vec<[f32; 4]> = (0..=8)
        .map(|step| grapnel_sim::math::sin_cos(step as f32 * std::f32::consts::FRAC_PI_4))
        .map(|(sin, cos)| [-2.4 + 1.4 * cos, 7.2 + 1.4 * sin, 0.6, 0.16])
        .collect();
    let lever =
        [[-1.2, 8.4], [1.6, 8.4], [3.6, 4.6], [3.8, 0.0], [4.1, 0.0], [4.0, 4.8], [1.9, 8.9], [-1.2, 8.9]];
    let body = upright(&shell, OLIVE)
        + upright(&[[4.3, 2.98], [5.0, 2.68]], 0xe0c040)
        + upright(&[[6.0, 1.1], [8.5, 1.0]], STEEL)
        + slab(&lever, 1.3, 0.0, 0x9aa0aa)
        + limb(&ring, 4, Cover::Plain(BRIGHT));
    Parts { body, ..Parts::default() }
}
