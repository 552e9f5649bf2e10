//! The town wall: straight sides with a walk on top, round towers and four gates.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3};

use super::girth::Girth;
use super::landmarks::{Crown, battlements, round_tower};
use super::mesh::{Frame, Mesh, Role, lift, polar};
use super::paint::{self, ASHLAR, CLAY_ROOF, Paint, SLATE_ROOF, rgb};
use super::plan::{WALL, WALL_HEIGHT};
use super::random::noise;
use super::shapes::{Seam, part, upright};

const USUAL_SIDES: usize = 64;
const MASONRY: Paint = ASHLAR.tinted(0xdcccb4);
/// Where the wall starts to lean out under its parapets.
const CORBEL: f32 = 45.5;
const PARAPET: f32 = WALL_HEIGHT + 1.1;
const GATE_HALF_WIDTH: f32 = 8.0;
/// The height at which a gate's arch springs.
const GATE_SPRING: f32 = 19.0;

/// One straight piece of the wall.
#[derive(Clone, Copy)]
pub struct Side {
    pub girth: Girth,
    pub index: usize,
}

impl Side {
    /// From the square to its centre line.
    fn radius(self) -> f32 {
        self.girth.out(WALL.start.midpoint(WALL.end))
    }

    /// Its middle on the ground, facing out.
    pub fn frame(self) -> Frame {
        let outward = polar(1.0, TAU * part(self.index, self.girth.sides()));
        Frame::facing(outward * self.radius(), outward)
    }

    /// Its left and right ends, seen from outside, `out` metres from its centre line.
    fn ends(self, out: f32) -> [Vec2; 2] {
        let sides = self.girth.sides();
        let radius = (self.radius() + out) / libm::cosf(PI / sides as f32);
        [self.index + 1, self.index]
            .map(|corner| polar(radius, TAU * (part(corner % sides, sides) - 0.5 / sides as f32)))
    }

    /// Its length over that of a side of the usual wall.
    fn stretch(self) -> f32 {
        self.radius() / WALL.start.midpoint(WALL.end) * part(USUAL_SIDES, self.girth.sides())
    }

    /// How many sides away the nearest gate is.
    fn steps_to_gate(self) -> usize {
        let quarter = self.girth.sides() / 4;
        (self.index % quarter).min(quarter - self.index % quarter)
    }
}

/// Damp and moss at the foot, and long stains from the top.
fn stains(point: Vec3) -> Vec3 {
    let streak = noise(point.x / 9.0 + point.y / 60.0, point.z / 9.0, 1 << 20, 11) * 0.5 + 0.5;
    let damp = (1.0 - point.y / (10.0 + 16.0 * streak)).max(0.0);
    Vec3::ONE.lerp(rgb(0xa8b094), damp) * (1.0 - 0.16 * streak * point.y / WALL_HEIGHT)
}

pub fn draw(mesh: &mut Mesh, girth: Girth) {
    for side in (0..girth.sides()).map(|index| Side { girth, index }) {
        let frame = side.frame();
        let is_gate = side.steps_to_gate() == 0;
        mesh.object(frame.origin + Vec2::ONE, |mesh| {
            top(mesh, side);
            if is_gate {
                gate(mesh, side);
            } else {
                faces(mesh, side);
            }
        });
        let towers: &[f32] = match side.steps_to_gate() {
            0 => &[-18.5, 18.5],
            steps if steps.is_multiple_of(4) => &[0.0],
            _ => &[],
        };
        for &x in towers {
            let (site, roof) = (frame.moved(x, 11.5), if is_gate { SLATE_ROOF } else { CLAY_ROOF });
            let height = if is_gate { 64.0 } else { 59.0 };
            mesh.object(site.origin, |mesh| {
                round_tower(mesh, site, 9.0, 0.0..height, MASONRY, Crown::Cone(roof))
            });
        }
    }
}

/// The corbels, parapets and walk: one section drawn along the side.
fn top(mesh: &mut Mesh, side: Side) {
    let full = [
        (5.0, CORBEL),
        (6.3, CORBEL + 2.2),
        (6.3, PARAPET),
        (5.4, PARAPET),
        (5.4, WALL_HEIGHT),
        (-5.2, WALL_HEIGHT),
        (-5.2, PARAPET - 0.3),
        (-5.9, PARAPET - 0.3),
        (-5.9, CORBEL + 2.2),
        (-5.0, CORBEL),
    ];
    let plain = [(5.0, CORBEL), (6.3, PARAPET), (-5.9, PARAPET - 0.5), (-5.0, CORBEL)];
    let section: &[_] = if mesh.is_distant() { &plain } else { &full };
    for pair in section.windows(2) {
        let ([a, b], [d, c]) = (side.ends(pair[0].0), side.ends(pair[1].0));
        let quad = [lift(a, pair[0].1), lift(b, pair[0].1), lift(c, pair[1].1), lift(d, pair[1].1)];
        let is_walk = pair[0].1 == WALL_HEIGHT && pair[1].1 == WALL_HEIGHT;
        if is_walk && mesh.is_near() {
            mesh.ground(quad, 1.6, [Seam::Hidden; 4], MASONRY.scaled(0.8), |_, _| Vec3::ONE);
        } else if pair[0].1.min(pair[1].1) == CORBEL && mesh.is_ornate() {
            let quad = if pair[0].1 == CORBEL { quad } else { [quad[2], quad[3], quad[0], quad[1]] };
            mesh.bays(quad, 12, paint::BLIND_ARCADE, MASONRY);
        } else {
            mesh.slab(quad, MASONRY.scaled(0.8));
        }
    }
    if mesh.is_ornate() {
        // The arcade is cut otherwise than its neighbours, so hairlines open beside it. A core fills them with stone.
        let ([a, b], [d, c]) = (side.ends(4.7), side.ends(-4.7));
        for (left, right) in [(a, b), (c, d)] {
            let core = upright(left, right, CORBEL - 4.0..WALL_HEIGHT - 0.3);
            mesh.sheet(Vec2::ONE, [1, 1], MASONRY, |s, t| (super::shapes::within(core, s, t), Vec3::ONE));
        }
    }
    let [left, right] = side.ends(6.3);
    battlements(mesh, left, right, PARAPET, MASONRY.scaled(0.8));
}

/// The plain faces of a side, with buttresses inside and out.
fn faces(mesh: &mut Mesh, side: Side) {
    let ([a, b], [d, c]) = (side.ends(5.0), side.ends(-5.0));
    mesh.shaded_slab(upright(a, b, 0.0..CORBEL), MASONRY, stains);
    mesh.shaded_slab(upright(c, d, 0.0..CORBEL), MASONRY, stains);
    if mesh.level == Some(grapnel_cook::ir::Level::Horizon) {
        return;
    }
    for frame in [side.frame(), side.frame().turned().turned()] {
        if !mesh.is_distant() {
            mesh.with(Role::Trim, |mesh| dressing(mesh, frame, side));
        }
        for x in [-14.7, 14.7] {
            let [foot, head] = [(4.5, 0.0), (0.6, CORBEL)].map(|(depth, y)| {
                [(-2.0, 0.0), (-1.6, depth), (1.6, depth), (2.0, 0.0)]
                    .map(|p| frame.point(x + p.0, y, 5.0 + p.1))
            });
            for face in 0..3 {
                let quad = [foot[face], foot[face + 1], head[face + 1], head[face]];
                let (size, rows) = (Vec2::new(3.5, CORBEL), if mesh.is_near() { 4 } else { 1 });
                mesh.sheet(size, [1, rows], MASONRY, |s, t| {
                    let point = super::shapes::within(quad, s, t);
                    (point, stains(point))
                });
            }
        }
    }
}

/// Both faces with an arch through them, and banners beside it.
fn gate(mesh: &mut Mesh, side: Side) {
    let pieces = mesh.by_level([10, 6, 6, 4]);
    let arch: Vec<_> = (0..=pieces).map(|i| polar(GATE_HALF_WIDTH, PI * (1.0 - part(i, pieces)))).collect();
    let crown = GATE_SPRING + 11.4;
    let outside = side.frame();
    let ([a, b], [d, c]) = (side.ends(5.0), side.ends(-5.0));
    for (frame, left, right) in [(outside, a, b), (outside.turned().turned(), c, d)] {
        let [near_left, near_right] = [-GATE_HALF_WIDTH, GATE_HALF_WIDTH].map(|x| frame.at(x, 5.0));
        mesh.shaded_slab(upright(left, near_left, 0.0..CORBEL), MASONRY, stains);
        mesh.shaded_slab(upright(near_right, right, 0.0..CORBEL), MASONRY, stains);
        mesh.storey(&[near_left, near_right][..], crown..CORBEL, (paint::LOOPHOLE, 8.0), MASONRY);
        let back = frame.at(-GATE_HALF_WIDTH, -5.0);
        mesh.shaded_slab(upright(near_left, back, 0.0..GATE_SPRING), MASONRY, stains);
        for pair in arch.windows(2) {
            let [p, q] = [pair[0], pair[1]].map(|on| frame.point(on.x, GATE_SPRING + on.y, 5.0));
            mesh.plate(&[p.with_y(crown), p, q, q.with_y(crown)], MASONRY.shaded(0.92));
            if pair[0].x + pair[1].x < 0.0 {
                let through = lift(frame.front * -10.0, 0.0);
                mesh.slab([p, p + through, q + through, q], MASONRY);
            }
        }
        if !mesh.is_distant() && frame.front != outside.front {
            mesh.with(Role::Trim, |mesh| {
                for x in [-17.0, 17.0] {
                    let quad = upright(frame.at(x - 3.5, 5.8), frame.at(x + 3.5, 5.8), 22.0..43.0);
                    mesh.picture(quad, paint::BANNER, Vec3::ONE);
                }
            });
        }
    }
}

/// A string course across one face, and a banner above it on every third side.
fn dressing(mesh: &mut Mesh, frame: Frame, side: Side) {
    let section = [(4.9, 21.0), (5.9, 22.2), (4.9, 23.2)];
    for (pair, shade) in section.windows(2).zip([0.7, 1.1]) {
        let quad = [(-29.6, 0), (29.6, 0), (29.6, 1), (-29.6, 1)]
            .map(|(x, end)| frame.point(x * side.stretch(), pair[end].1, pair[end].0));
        mesh.slab(quad, MASONRY.shaded(shade));
    }
    if side.index % 3 == 1 {
        mesh.picture(
            upright(frame.at(-3.0, 5.7), frame.at(3.0, 5.7), 28.0..CORBEL + 1.0),
            paint::BANNER,
            Vec3::ONE,
        );
    }
}
