//! The things that stand in the town, and that hang on its walls. Each is built at the origin, facing +Z.

use std::f32::consts::PI;

use glam::{Vec3, vec3};
use grapnel_cook::shapes::*;
use grapnel_sim::math::{self, sin_cos};

use super::Part;
use super::buildings::TUNNEL_HEIGHT;
use super::textures::Textures;

const DARK_WOOD: u32 = 0x8c6848;
const IRON: u32 = 0x3a3632;

fn stone(textures: &Textures, shape: MeshBuilder) -> MeshBuilder {
    shape.texture(textures.stone.clone()).tiled(2.4)
}

fn timber(textures: &Textures, size: [f32; 3]) -> MeshBuilder {
    cuboid(size).texture(textures.planks.clone()).tiled(2.0).color(DARK_WOOD)
}

/// A face that shows from both sides.
fn sheet(corners: [Vec3; 4]) -> MeshBuilder {
    let [a, b, c, d] = corners;
    polygon(corners) + polygon([b, a, d, c])
}

/// A box that stands out from a wall, and so has no back.
pub fn ledge([width, height, depth]: [f32; 3]) -> MeshBuilder {
    let rim = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]]
        .map(|[x, y]| vec3(x * width, y * height, 0.0) * 0.5);
    let out = Vec3::Z * depth;
    let side = |index: usize| {
        let [from, to] = [rim[index], rim[(index + 1) % 4]];
        polygon([from, to, to + out, from + out])
    };
    polygon(rim.map(|corner| corner + out)) + (0..4).map(side).sum()
}

pub fn window(textures: &Textures, paint: u32) -> MeshBuilder {
    ledge([1.0, 1.3, 0.1]).texture(textures.shutters.clone()).color(paint).at([0.0, 0.65, 0.0])
        + stone(textures, ledge([1.3, 0.14, 0.24])).at([0.0, -0.07, 0.0])
}

pub fn house_door(textures: &Textures, paint: u32) -> MeshBuilder {
    let jamb = |x: f32| stone(textures, ledge([0.24, 2.3, 0.16]).at([x, 1.15, 0.0]));
    ledge([1.2, 2.3, 0.08]).texture(textures.planks.clone()).color(paint).at([0.0, 1.15, 0.0])
        + jamb(-0.72)
        + jamb(0.72)
        + stone(textures, ledge([1.9, 0.32, 0.2])).at([0.0, 2.46, 0.0])
}

/// Cloth that slopes down from the origin.
pub fn awning(textures: &Textures, width: f32, depth: f32) -> MeshBuilder {
    let edge = |y: f32, z: f32| [vec3(-0.5 * width, y, z), vec3(0.5 * width, y, z)];
    let [high, low, hem] = [edge(0.0, 0.0), edge(-0.4, depth), edge(-0.62, depth + 0.02)];
    (sheet([low[0], low[1], high[1], high[0]]) + sheet([hem[0], hem[1], low[1], low[0]]))
        .texture(textures.stripes.clone())
        .tiled(1.2)
}

/// A wall across a street, with an arch in it.
pub fn arch(textures: &Textures, width: f32, opening: f32, height: f32) -> Part {
    const SEGMENTS: usize = 8;
    const SPRING: f32 = 2.7;
    const HALF_DEPTH: f32 = 0.4;
    let curve = |step: usize| {
        let (sin, cos) = sin_cos(PI * step as f32 / SEGMENTS as f32);
        vec3(-0.5 * opening * cos, SPRING + sin * (0.5 * opening).min(1.7), HALF_DEPTH)
    };
    let mut face = MeshBuilder::default();
    let mut underside = MeshBuilder::default();
    for step in 0..SEGMENTS {
        let [from, to] = [curve(step), curve(step + 1)];
        face += polygon([from, to, to.with_y(height), from.with_y(height)]);
        underside += polygon([from.with_z(-HALF_DEPTH), to.with_z(-HALF_DEPTH), to, from]);
    }
    let pier =
        cuboid([0.5 * (width - opening), height, 2.0 * HALF_DEPTH]).on([0.25 * (width + opening), 0.0, 0.0]);
    let solid = face.clone() + face.turned(180.0) + underside + pier.clone() + pier.turned(180.0);
    let frieze = cuboid([width, 0.5, 1.0]).on([0.0; 3]).texture(textures.tiles.clone()).tiled(0.5);
    let cap = cuboid([width, 0.24, 1.2]).at([0.0, height + 0.1, 0.0]);
    Part { seen: stone(textures, solid.clone() + cap) + frieze.at([0.0, height - 0.6, 0.0]), solid }
}

/// The arch that the double doors hang in.
pub fn gate(textures: &Textures) -> Part {
    let mut gate = arch(textures, 4.0, 3.0, 6.0);
    gate.put(Part::both(timber(textures, [3.2, 0.24, 0.4])), [0.0, 2.82, 0.0], 0.0);
    gate
}

/// One leaf of them, with its hinge at the origin.
pub fn door_leaf(textures: &Textures) -> Part {
    let solid = cuboid([1.496, 2.7, 0.1]).at([0.748, 1.35, 0.0]);
    let strap = |y: f32| {
        cuboid([1.4, 0.12, 0.15]).texture(textures.planks.clone()).color(0x585c60).at([0.72, y, 0.0])
    };
    let seen = solid.clone().texture(textures.planks.clone()).color(0x60b0d0)
        + strap(0.45)
        + strap(1.35)
        + strap(2.25);
    Part { seen, solid }
}

pub fn tunnel_mouth(textures: &Textures) -> Part {
    let post = |x: f32| timber(textures, [0.3, TUNNEL_HEIGHT, 0.4]).on([x, 0.0, 0.0]);
    let seen = post(-2.0) + post(2.0) + timber(textures, [4.8, 0.4, 0.5]).at([0.0, TUNNEL_HEIGHT, 0.0]);
    Part { seen, ..Part::default() }
}

pub fn lamp() -> Part {
    let glass = lathe([[0.0, 0.0], [0.07, 0.0], [0.12, 0.28]], 6).color(0xffe2a0).unlit();
    let hood = lathe([[0.0, 0.28], [0.16, 0.28], [0.0, 0.42]], 6).color(IRON);
    let seen =
        (glass + hood).at([0.0, 0.0, 0.22]) + ledge([0.04, 0.04, 0.24]).color(IRON).at([0.0, 0.42, 0.0]);
    Part { seen, ..Part::default() }
}

pub fn ladder(textures: &Textures, height: f32) -> Part {
    let rail = |x: f32| timber(textures, [0.08, height + 0.5, 0.1]).on([x, 0.0, 0.08]);
    let rung = |step: u32| timber(textures, [0.7, 0.06, 0.06]).at([0.0, step as f32 * 0.36, 0.1]);
    Part { seen: rail(-0.35) + rail(0.35) + (1..=(height / 0.36) as u32).map(rung).sum(), ..Part::default() }
}

pub fn low_wall(textures: &Textures, length: f32) -> Part {
    Part::both(stone(textures, cuboid([length, 0.8, 0.4]).on([0.0; 3])))
}

/// Three steps down from a terrace.
pub fn stairs(textures: &Textures, width: f32) -> Part {
    let step =
        |index: u32| cuboid([width, 0.9 - 0.3 * index as f32, 0.6]).on([0.0, 0.0, 0.3 + 0.6 * index as f32]);
    Part::both(stone(textures, (0..3).map(step).sum()))
}

pub fn wooden_box(textures: &Textures, side: f32) -> Part {
    Part::both(cuboid([side; 3]).texture(textures.crate_side.clone()).on([0.0; 3]))
}

pub fn well(textures: &Textures) -> Part {
    let basin = lathe([[1.4, 0.0], [1.4, 0.9], [1.1, 0.9], [1.1, 0.6]], 8).faceted();
    let water = lathe([[1.1, 0.62], [0.0, 0.62]], 8).color(0x3c8ea0);
    let pillar = lathe([[0.36, 0.6], [0.3, 1.9], [0.5, 2.0], [0.5, 2.2], [0.0, 2.6]], 8).faceted();
    let solid = lathe([[1.4, 0.0], [1.4, 0.9], [0.0, 0.9]], 8) + cuboid([0.6, 1.5, 0.6]).on([0.0, 0.9, 0.0]);
    Part { seen: stone(textures, basin) + water + pillar.texture(textures.tiles.clone()).tiled(0.5), solid }
}

pub fn jar() -> Part {
    let outline = [[0.18, 0.0], [0.36, 0.35], [0.38, 0.62], [0.17, 0.9], [0.23, 1.0], [0.0, 0.94]];
    Part { seen: lathe(outline, 8).color(0xb86c40), solid: cuboid([0.6, 1.0, 0.6]).on([0.0; 3]) }
}

pub fn stall(textures: &Textures) -> Part {
    let solid = cuboid([2.4, 0.9, 1.6]).on([0.0, 0.0, -0.3]);
    let mut seen = solid.clone().texture(textures.planks.clone()).tiled(1.6).color(0xd0b088);
    for (x, color) in [(-0.75, 0xd8842c), (0.0, 0xa8302a), (0.75, 0x8aa23c)] {
        seen += lathe([[0.26, 0.0], [0.34, 0.14]], 7).color(0x9a7848).at([x, 0.9, 0.05]);
        seen += lathe([[0.34, 0.14], [0.18, 0.3], [0.0, 0.36]], 7).color(color).at([x, 0.9, 0.05]);
    }
    for x in [-1.15, 1.15] {
        seen += timber(textures, [0.08, 1.6, 0.08]).on([x, 0.9, 0.45]);
    }
    Part { seen: seen + awning(textures, 2.8, 2.1).at([0.0, 2.85, -1.1]), solid }
}

pub fn palm(textures: &Textures, height: f32) -> Part {
    const LEAN: f32 = 3.0;
    let outline = [[0.3, 0.0], [0.2, 0.7], [0.15, height - 0.7], [0.27, height - 0.2], [0.0, height + 0.1]];
    let mut seen = lathe(outline, 6).texture(textures.stone.clone()).tiled(0.9).color(0xa08468);
    for index in 0..13 {
        let rise = [1.05, 0.55, 0.05][index % 3];
        let length = 2.9 + 0.6 * math::chance(index as u32);
        let frond = frond(length, rise).texture(textures.frond.clone());
        seen += frond.turned(index as f32 * 137.5).at([0.0, height, 0.0]);
    }
    Part { seen: seen.turned_about(Vec3::X, LEAN), solid: cuboid([0.4, 4.0, 0.4]).on([0.0, 0.0, 0.08]) }
}

/// A leaf that arches along +Z from a slope of `rise`. Its picture is tiled on while it is a unit square.
fn frond(length: f32, rise: f32) -> MeshBuilder {
    const PIECES: u32 = 3;
    let mut leaf = MeshBuilder::default();
    let mut joint = Vec3::ZERO;
    for piece in 0..PIECES {
        let [from, to] = [piece, piece + 1].map(|end| end as f32 / PIECES as f32);
        let angle = rise - 0.5 * piece as f32;
        let flat = polygon([[0.0, 0.0, to], [1.0, 0.0, to], [1.0, 0.0, from], [0.0, 0.0, from]]).tiled(1.0);
        let both =
            (flat.clone() + flat.scaled([1.0, -1.0, 1.0])).at([-0.5, 0.0, -from]).scaled([1.2, 1.0, length]);
        leaf += both.turned_about(Vec3::X, -angle.to_degrees()).at(joint);
        joint += vec3(0.0, math::sin(angle), math::cos(angle)) * (length / PIECES as f32);
    }
    leaf
}

pub fn dome(textures: &Textures, radius: f32, color: u32) -> Part {
    let shell = [[1.0, 0.5], [1.04, 0.8], [0.92, 1.15], [0.62, 1.48], [0.2, 1.7], [0.03, 1.85], [0.0, 2.2]];
    let drum = lathe([[1.06, 0.0], [1.06, 0.5], [0.9, 0.5]], 12).faceted().scaled([radius; 3]);
    let shell = lathe(shell, 12).scaled([radius; 3]).color(color);
    Part { seen: stone(textures, drum) + shell, ..Part::default() }
}

pub fn tower(textures: &Textures) -> Part {
    let shaft = cuboid([3.4, 7.0, 3.4]).on([0.0; 3]) + cuboid([4.2, 0.5, 4.2]).on([0.0, 7.0, 0.0]);
    let mut tower = Part { seen: stone(textures, shaft), ..Part::default() };
    for quarter in 0..4 {
        tower.seen += window(textures, 0x3f8fa0).at([0.0, 4.6, 1.7]).turned(90.0 * quarter as f32);
    }
    tower.put(dome(textures, 1.5, 0x3a9aa4), [0.0, 7.5, 0.0], 0.0);
    tower
}
