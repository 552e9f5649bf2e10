//! A soldier, 180 cm tall, standing with its arms at its sides.

use glam::Vec3;
use grapnel_cook::ir::{self, Bound};
use grapnel_sim::animation::BoneId;
use grapnel_sim::math::smoothstep;

use super::mesh::{Cover, Mesh, Ring, block, limb, loft, shade_crevices, slab};
use super::stance::{self, Bones};
use super::{Uniform, blank};

const BOOT: u32 = 0x3c342c;
const GLOVE: u32 = 0x3a3834;

struct Palette {
    vest: u32,
    pouch: u32,
    /// The team's bright colour.
    mark: u32,
    skin: u32,
}

/// An upright loft. Each ring is its height, its radii across and from front to back, and how far back it lies.
fn column(rings: &[[f32; 4]], sides: usize, cover: Cover) -> Mesh {
    let rings: Vec<Ring> =
        rings.iter().map(|&[y, across, deep, back]| ([0.0, y, back], [across, deep])).collect();
    loft(&rings, Vec3::X, sides, cover)
}

pub fn model(uniform: Uniform) -> ir::Model {
    let palette = match uniform {
        Uniform::Cobalt => Palette { vest: 0x30384a, pouch: 0x4a566c, mark: 0x58c8ff, skin: 0xe0a47c },
        Uniform::Rust => Palette { vest: 0x4a4032, pouch: 0x84704c, mark: 0xf04a28, skin: 0xd09468 },
    };
    let mut model = blank(uniform);
    let bones = Bones::add_to(&mut model);
    // Each corner follows the two bones of a list between whose heights it lies.
    let mut add = |mesh: Mesh, joints: &[(BoneId, f32)]| {
        let bind = |vertex: ir::Vertex| {
            let y = vertex.position.y;
            let above = joints.iter().position(|joint| joint.1 > y).unwrap_or(joints.len() - 1);
            let [low, high] = [joints[above.saturating_sub(1)], joints[above]];
            let weight = if low.0 == high.0 { 1.0 } else { smoothstep(high.1, low.1, y) };
            let bones = match weight {
                1.0 => [low.0; 2],
                0.0 => [high.0; 2],
                _ => [low.0, high.0],
            };
            let weight = if bones[0] == bones[1] { 1.0 } else { weight };
            Bound { vertex, bones: bones.map(|bone| bone.0), weight, offsets: None }
        };
        model
            .mesh
            .triangles
            .entry(0)
            .or_default()
            .extend(mesh.0.into_iter().map(|triangle| triangle.map(bind)));
    };
    add(torso(&palette), &[(bones.hips, 102.0), (bones.shoulders, 124.0)]);
    add(head(uniform, &palette), &[(bones.head, 0.0)]);
    for side in 0..2 {
        let sided = |mesh: Mesh| if side == 0 { mesh.mirrored() } else { mesh };
        let [upper_arm, forearm] = bones.arms[side];
        let [thigh, shin, foot] = bones.legs[side];
        add(sided(arm(&palette).at([stance::SHOULDER.x, 0.0, 0.0])), &[(forearm, 109.0), (upper_arm, 121.0)]);
        add(sided(leg(&palette).at([stance::HIP.x, 0.0, 0.0])), &[(shin, 44.0), (thigh, 58.0)]);
        add(sided(boot().at([stance::HIP.x, 0.0, 0.0])), &[(foot, 0.0)]);
    }
    shade_crevices(&mut model, 9.0);
    model.mesh.clips = stance::clips(&bones);
    model
}

fn torso(palette: &Palette) -> Mesh {
    let shirt = [
        [82.0, 9.0, 7.0, 0.5],
        [91.0, 18.0, 12.5, 1.0],
        [103.0, 16.5, 11.5, 0.0],
        [118.0, 16.5, 11.5, 0.0],
        [134.0, 19.5, 12.5, 0.0],
        [145.0, 20.5, 10.0, 0.5],
        [151.0, 9.0, 7.0, 1.0],
    ];
    let vest = [
        [108.0, 17.5, 13.5, 0.0],
        [120.0, 18.3, 14.6, -0.3],
        [134.0, 19.0, 15.2, -0.3],
        [145.0, 15.5, 12.0, 0.5],
        [151.5, 10.0, 8.6, 1.0],
    ];
    let pouch =
        |x: f32| block([12.5, 18.5], [111.0, 126.0], 7.4, 1.3, palette.pouch).at([x, 0.0, 0.18 * x.abs()]);
    column(&shirt, 10, Cover::Camouflage)
        + column(&vest, 10, Cover::Plain(palette.vest))
        + column(&[[98.0, 18.2, 13.0, 0.5], [103.5, 17.5, 12.5, 0.2]], 10, Cover::Plain(BOOT))
        + block([12.0, 13.4], [98.6, 103.0], 6.0, 0.0, 0xb0a890)
        + pouch(-8.2)
        + pouch(0.0)
        + pouch(8.2)
        + block([13.0, 15.4], [132.0, 137.0], 15.0, 0.0, palette.mark)
        + slab(
            &[[-12.0, 114.0], [-22.0, 116.0], [-22.5, 138.0], [-18.0, 144.0], [-10.0, 145.0]],
            24.0,
            2.5,
            palette.pouch,
        )
        + block([-23.0, -21.0], [128.0, 133.0], 17.0, 0.0, palette.mark)
}

fn head(uniform: Uniform, palette: &Palette) -> Mesh {
    let skull =
        [[153.5, 4.0, 4.5, -3.0], [157.0, 6.6, 8.2, -1.4], [163.0, 7.9, 9.7, -0.6], [171.0, 8.0, 9.8, 0.0]];
    let nose = slab(&[[9.0, 166.5], [9.0, 160.6], [12.0, 161.4]], 2.6, 0.0, palette.skin);
    let face = column(&skull, 10, Cover::Plain(palette.skin)) + nose;
    let lens = |color: u32| block([8.6, 10.9], [164.4, 168.0], 5.8, 0.7, color).at([3.5, 0.0, 0.0]).paired();
    match uniform {
        Uniform::Cobalt => {
            let helmet = [
                [168.0, 10.8, 12.6, 0.6],
                [169.5, 10.4, 12.0, 0.6],
                [174.5, 9.7, 11.2, 0.6],
                [178.8, 6.8, 8.0, 0.6],
                [180.6, 2.5, 3.0, 0.6],
            ];
            let collar = [[148.0, 7.6, 8.0, 0.5], [154.0, 6.4, 7.4, -0.8], [157.6, 7.2, 8.9, -1.3]];
            face + column(&helmet, 10, Cover::Plain(0x46608c))
                + column(
                    &[[170.0, 10.6, 12.2, 0.6], [172.2, 10.3, 11.9, 0.6]],
                    10,
                    Cover::Plain(palette.mark),
                )
                + slab(&[[3.5, 169.0], [2.0, 160.5], [-8.0, 160.0], [-11.0, 169.0]], 19.6, 1.8, 0x38496c)
                + column(&collar, 8, Cover::Plain(palette.vest))
                + column(&[[164.2, 8.5, 10.3, -0.5], [168.2, 8.6, 10.4, -0.3]], 10, Cover::Plain(0x22242a))
                + lens(0xf0b040)
        }
        Uniform::Rust => {
            let hat = [
                [167.6, 15.0, 16.5, 0.0],
                [168.4, 14.6, 16.0, 0.0],
                [170.8, 9.2, 10.8, 0.0],
                [178.0, 8.0, 9.4, 0.0],
                [179.0, 5.5, 6.5, 0.0],
            ];
            let scarf = [
                [146.0, 5.0, 6.0, -5.0],
                [151.0, 9.4, 10.4, -1.0],
                [156.0, 8.0, 10.2, -1.6],
                [162.6, 8.5, 11.2, -1.4],
            ];
            face + column(&hat, 10, Cover::Plain(0x7c6644))
                + column(&[[170.8, 9.6, 11.2, 0.0], [173.2, 9.1, 10.6, 0.0]], 10, Cover::Plain(0x3a2c20))
                + column(&scarf, 10, Cover::Plain(palette.mark))
                + lens(0x1c1c20)
        }
    }
}

fn arm(palette: &Palette) -> Mesh {
    let sleeve = [
        [101.0, 5.2, 5.4, 0.0],
        [108.0, 5.4, 5.7, 0.0],
        [115.0, 5.3, 5.6, 0.0],
        [123.0, 5.9, 6.3, 0.0],
        [139.0, 6.9, 7.3, 0.0],
        [146.0, 5.8, 6.3, 0.0],
        [149.0, 2.5, 3.0, 0.0],
    ];
    let glove = [[77.5, 2.0, 3.2, 0.0], [81.0, 3.6, 4.8, 0.0], [87.0, 3.3, 4.6, 0.0], [92.0, 3.2, 3.5, 0.0]];
    column(&sleeve, 8, Cover::Camouflage)
        + column(&[[129.0, 6.6, 7.0, 0.0], [134.5, 7.0, 7.4, 0.0]], 8, Cover::Plain(palette.mark))
        + column(&[[91.0, 2.9, 3.1, 0.0], [102.0, 4.2, 4.5, 0.0]], 6, Cover::Plain(palette.skin))
        + column(&glove, 6, Cover::Plain(GLOVE))
}

fn leg(palette: &Palette) -> Mesh {
    let trousers = [
        [23.0, 5.4, 5.8, 0.5],
        [28.0, 7.2, 7.8, 0.8],
        [42.0, 7.3, 8.1, 0.8],
        [51.0, 7.4, 7.9, 0.0],
        [60.0, 8.2, 8.8, 0.0],
        [79.0, 9.8, 10.8, 0.0],
        [96.0, 8.2, 10.4, 0.5],
    ];
    column(&trousers, 8, Cover::Camouflage)
        + limb(&[[0.0, 8.0, 0.5, 5.0], [0.0, 25.0, 0.5, 5.7]], 8, Cover::Plain(BOOT))
        + slab(&[[5.0, 43.0], [9.4, 45.0], [10.0, 53.0], [6.0, 57.0]], 10.0, 1.6, palette.vest)
        + block([-5.5, 5.5], [66.0, 80.0], 4.5, 1.2, palette.pouch).at([9.4, 0.0, 0.0])
}

fn boot() -> Mesh {
    slab(&[[-7.0, 0.0], [19.0, 0.0], [19.5, 4.5], [15.5, 7.8], [5.0, 12.5], [-6.0, 12.5]], 10.6, 1.8, BOOT)
}
