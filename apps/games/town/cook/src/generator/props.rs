//! Small things: what hangs from and stands by houses, stalls, lamps, the fountain and the gas depots.

use glam::{Vec2, Vec3, vec2};

use super::mesh::{Corner, Frame, Mesh, Role, lift};
use super::paint::{self, AWNINGS, CLOTH, IRON, SIGNS, STONE, TIMBER, WATER, rgb};
use super::random::Random;
use super::shapes::{mix, part, sides, upright};

/// Where a depot's balloon floats, well above the roofs.
const BALLOON_HEIGHT: f32 = 27.0;

/// Now and then a sign, an awning, a lantern or goods, at a house front centred on `frame`.
pub fn at_the_door(mesh: &mut Mesh, frame: Frame, jettied: bool, random: &mut Random) {
    let x = random.pick(&[-2.6, 2.6]);
    let wall = if jettied { 0.65 } else { 0.0 };
    match random.below(32) {
        0..=3 => {
            let board = upright(frame.at(x, wall), frame.at(x, wall + 1.3), 3.3..4.5);
            mesh.hanging(board, random.pick(&SIGNS), Vec3::ONE);
        }
        4..=7 => {
            let [left, right] = [-3.0, 3.0];
            let cloth = [(left, 2.2, 1.7), (right, 2.2, 1.7), (right, 3.0, 0.0), (left, 3.0, 0.0)];
            mesh.hanging(cloth.map(|(x, y, z)| frame.point(x, y, z)), random.pick(&AWNINGS), Vec3::ONE);
        }
        8 => barrel(mesh, frame.point(x, 0.0, 0.6)),
        9 => goods(mesh, frame.moved(x, 0.6).rect(1.0, 0.9), 0.0..0.85, random.chance(0.5)),
        10 | 11 => lantern(mesh, frame.point(x, 2.7, wall + 0.25)),
        _ => {}
    }
}

fn barrel(mesh: &mut Mesh, foot: Vec3) {
    mesh.lathe(foot, 6, &[(0.38, 0.0), (0.5, 0.55), (0.38, 1.1), (0.0, 1.1)], paint::BARREL, Vec3::ONE);
}

/// A crate or a counter, shut or heaped with produce.
fn goods(mesh: &mut Mesh, outline: [Vec2; 4], heights: std::ops::Range<f32>, open: bool) {
    for (left, right) in sides(&outline) {
        mesh.picture(upright(left, right, heights.clone()), paint::CRATE, Vec3::ONE);
    }
    let top = if open { paint::PRODUCE } else { paint::CRATE };
    mesh.picture(outline.map(|corner| lift(corner, heights.end)), top, Vec3::ONE);
}

fn lantern(mesh: &mut Mesh, foot: Vec3) {
    mesh.lathe(foot, 4, &[(0.0, -0.05), (0.18, 0.0), (0.3, 0.55), (0.0, 0.85)], paint::LANTERN, Vec3::ONE);
}

/// A lantern on an iron post.
pub fn lamp(mesh: &mut Mesh, foot: Vec3, height: f32) {
    if mesh.is_ornate() {
        mesh.pole(foot, foot + Vec3::Y * height, 0.1, IRON);
        lantern(mesh, foot + Vec3::Y * height);
    }
}

/// A flag on a pole; all of them fly in the same wind.
pub fn pennant(mesh: &mut Mesh, foot: Vec3) {
    if mesh.is_near() {
        let top = foot + Vec3::Y * 5.0;
        mesh.pole(foot, top, 0.1, IRON);
        let (hoist, fly) = (top - Vec3::Y * 1.7, top + Vec3::new(2.5, -1.1, 4.0));
        flag(mesh, [hoist, fly, top], rgb(0xe04838));
    }
}

/// A triangle of cloth, seen from both sides.
fn flag(mesh: &mut Mesh, [a, b, c]: [Vec3; 3], tint: Vec3) {
    for corners in [[a, b, c], [c, b, a]] {
        mesh.face(corners.map(|point| Corner(point, CLOTH.uv(0.5, 0.5), tint)));
    }
}

/// A string of little flags across a street.
pub fn bunting(mesh: &mut Mesh, from: Vec3, to: Vec3) {
    if !mesh.is_ornate() {
        return;
    }
    let count = (from.distance(to) / 0.95) as usize;
    let on_string = |index| {
        let t = part(index, count);
        mix(from, to, t) - Vec3::Y * (t * (1.0 - t) * from.distance(to) * 0.3)
    };
    for index in 0..count {
        let (left, right) = (on_string(index), on_string(index + 1));
        let tint = rgb([0xf05848, 0xfff4dc, 0x58a0e0, 0xffd050][index % 4]);
        flag(mesh, [left, left.midpoint(right) - Vec3::Y * 0.85, right], tint);
    }
}

/// A counter under a striped roof.
pub fn stall(mesh: &mut Mesh, frame: Frame, ground: f32, random: &mut Random) {
    let awning = random.pick(&AWNINGS);
    if mesh.is_distant() || !(mesh.is_near() || mesh.is_solid() || mesh.detail.ornaments) {
        return;
    }
    mesh.with(Role::Shade, |mesh| {
        for half in [frame, frame.turned().turned()] {
            let cloth = [(-2.2, 2.3, 1.7), (2.2, 2.3, 1.7), (2.2, 3.2, 0.0), (-2.2, 3.2, 0.0)];
            mesh.hanging(cloth.map(|(x, y, z)| half.point(x, ground + y, z)), awning, Vec3::ONE);
        }
    });
    if mesh.is_near() {
        goods(mesh, frame.rect(3.6, 1.6), ground..ground + 0.95, true);
        for x in [-2.0, 2.0] {
            mesh.pole(frame.point(x, ground, 0.0), frame.point(x, ground + 3.2, 0.0), 0.1, TIMBER);
        }
    }
    if mesh.is_ornate() {
        barrel(mesh, frame.point(2.9, ground, random.about(1.0)));
    }
}

/// A basin around a column with a gilded ball.
pub fn fountain(mesh: &mut Mesh, site: Frame, ground: f32, radius: f32) {
    if mesh.is_distant() {
        return mesh.lid(&site.polygon(radius, 5), ground + 0.9, STONE);
    }
    let (outer, inner) = (site.polygon(radius, 8), site.polygon(radius - 0.6, 8));
    mesh.prism(&outer, ground..ground + 0.9, STONE);
    mesh.taper(&outer, &inner, ground + 0.9..ground + 0.9, STONE);
    mesh.taper(&inner, &inner, ground + 0.9..ground + 0.5, STONE.shaded(0.7));
    mesh.lid(&inner, ground + 0.55, WATER.tinted(0x84bcd0));
    let column =
        [(0.24, 0.0), (0.12, 0.35), (0.45, 0.5), (0.1, 0.52), (0.07, 1.35), (0.13, 1.42), (0.0, 1.45)];
    let ball = [(0.0, 1.42), (0.1, 1.48), (0.1, 1.58), (0.0, 1.64)];
    for (profile, tint) in [(&column[..], STONE.tint * 0.85), (&ball[..], paint::GOLD.tint)] {
        let profile: Vec<_> = profile.iter().map(|&(r, y)| (r * radius, y * radius)).collect();
        mesh.lathe(lift(site.origin, ground), mesh.by_level([8, 6, 4, 4]), &profile, CLOTH, tint);
    }
}

/// A gas tank under a tethered balloon that shows above the roofs.
pub fn depot(mesh: &mut Mesh, foot: Vec3) {
    mesh.object(vec2(foot.x, foot.z), |mesh| {
        let count = mesh.by_level([12, 8, 6, 4]);
        let balloon: &[_] = match mesh.is_near() {
            true => &[(0.0, -4.2), (1.7, -2.6), (2.8, -0.9), (3.0, 0.5), (2.5, 1.9), (1.4, 2.8), (0.0, 3.1)],
            false => &[(0.0, -4.2), (3.0, -0.6), (2.6, 1.9), (0.0, 3.1)],
        };
        let top = foot + Vec3::Y * BALLOON_HEIGHT;
        mesh.lathe(top, count, balloon, paint::BALLOON, Vec3::ONE);
        if mesh.is_distant() {
            return;
        }
        let tank = [(1.5, 0.0), (1.15, 0.4), (1.15, 1.6), (1.15, 2.8), (0.8, 3.5), (0.0, 3.8)];
        mesh.lathe(foot, count, &tank, paint::TANK, Vec3::ONE);
        mesh.with(Role::Trim, |mesh| mesh.pole(foot + Vec3::Y * 3.6, top - Vec3::Y * 4.0, 0.09, IRON));
    });
}
