//! The ground inside the wall: paving, yards, terraces, the canal and its bridges.

use std::f32::consts::{FRAC_PI_4, PI};

use glam::{Vec2, Vec3, vec2};

use super::girth::Girth;
use super::mesh::{Corner, Frame, Mesh, Role, WATER_SURFACE, lift, polar};
use super::paint::{ASHLAR, COBBLES, LAWN, Paint, STONE, WATER, rgb};
use super::plan::{
    self, AVENUE_WIDTH, Block, CANAL, FIELDS_EDGE, Plan, Ring, Street, TERRACE_HEIGHT, TOWN_EDGE, Use,
    WATER_LEVEL,
};
use super::random::noise;
use super::rows::HOUSE_DEPTH;
use super::shapes::{Quad, Seam, part, upright, within};

const PAVING: Paint = COBBLES.tinted(0xe8d6bc);
const FLAGS: Paint = ASHLAR.tinted(0xf0e0c4).scaled(0.9);

pub fn draw(mesh: &mut Mesh, plan: &Plan) {
    let rings = plan.girth.rings();
    mesh.with(Role::Barrier, |mesh| {
        if mesh.is_solid() {
            floor(mesh, &rings[4], plan.girth);
        } else {
            square(mesh, &rings[0]);
            (1..rings.len()).for_each(|index| ring_street(mesh, &rings[index], index + 1 == rings.len()));
            plan.streets.iter().for_each(|street| cross_street(mesh, street, &rings));
        }
        for block in &plan.blocks {
            match block.purpose {
                Use::Houses if mesh.is_solid() => {}
                Use::Houses => yard(mesh, block),
                _ => terrace(mesh, block),
            }
        }
    });
    canal(mesh, &rings[4]);
    (0..8).for_each(|spoke| bridge(mesh, spoke));
}

/// Side `index` of a ring between two radii, facing up.
fn sector(ring: &Ring, index: usize, [inner, outer]: [f32; 2], height: f32) -> Quad {
    [(inner, index), (inner, index + 1), (outer, index + 1), (outer, index)]
        .map(|(radius, corner)| lift(ring.corner(radius, corner), height))
}

fn anchor(quad: Quad) -> Vec2 {
    let middle = within(quad, 0.5, 0.5);
    vec2(middle.x, middle.z)
}

/// All the level ground as one closed surface, but for the canal.
fn floor(mesh: &mut Mesh, canal: &Ring, girth: Girth) {
    let inside = [0.0, 100.0, 200.0, CANAL.start];
    let paved = (4..).map(|step| step as f32 * 100.0).take_while(|&radius| radius < girth.out(TOWN_EDGE));
    let country = [TOWN_EDGE, 740.0, 880.0, 1020.0, FIELDS_EDGE].map(|radius| girth.out(radius));
    let outside: Vec<_> = [CANAL.end].into_iter().chain(paved).chain(country).collect();
    for radii in inside.windows(2).chain(outside.windows(2)) {
        for index in 0..canal.sides {
            mesh.object(Vec2::ZERO, |mesh| {
                mesh.slab(sector(canal, index, [radii[0], radii[1]], 0.0), PAVING)
            });
        }
    }
}

/// The side streets beyond the canal are lit more coarsely than the rest.
fn coarseness(radius: f32) -> f32 {
    if radius > CANAL.end { 1.7 } else { 1.0 }
}

/// Dirt gathers along the house fronts.
fn gutters(across: f32) -> Vec3 {
    Vec3::ONE.lerp(rgb(0xd4d0c4), (2.0 * across - 1.0) * (2.0 * across - 1.0))
}

/// The square is laid in circles of lighter and darker stone.
fn square(mesh: &mut Mesh, ring: &Ring) {
    let circles = [(3.0, FLAGS), (12.0, PAVING), (25.0, FLAGS), (29.0, PAVING)];
    // One anchor keeps the whole square at one level.
    mesh.object(Vec2::ONE, |mesh| {
        for (index, (inner, paint)) in circles.into_iter().enumerate() {
            let outer = circles.get(index + 1).map_or(ring.radii.end, |next| next.0);
            let cuts = [mesh.cuts(6.0, 1.0), mesh.cuts(outer - inner, 1.0)];
            for side in 0..ring.sides {
                let quad = sector(ring, side, [inner, outer], 0.0);
                let size = vec2(inner.midpoint(outer) * 2.0 * PI / ring.sides as f32, outer - inner);
                mesh.sheet(size, cuts, paint, |s, t| (within(quad, s, t), Vec3::ONE));
            }
        }
    });
}

fn ring_street(mesh: &mut Mesh, ring: &Ring, under_wall: bool) {
    for index in 0..ring.sides {
        let quad = sector(ring, index, [ring.radii.start, ring.radii.end], 0.0);
        let coarseness = if under_wall { 2.3 } else { coarseness(ring.radii.start) };
        let is_gate = under_wall && index % (ring.sides / 4) == 0;
        let seams = [Seam::Even, Seam::Even, Seam::Hidden, if is_gate { Seam::Uneven } else { Seam::Hidden }];
        mesh.object(anchor(quad), |mesh| mesh.ground(quad, coarseness, seams, PAVING, |_, t| gutters(t)));
    }
}

/// Its ends follow the rings' edges, and lap them by a little.
fn cross_street(mesh: &mut Mesh, street: &Street, rings: &[Ring]) {
    let [inner, outer] = street.ends().map(|index| &rings[index]);
    let width = street.width + 0.5;
    let length = outer.radii.start - inner.radii.end;
    let coarseness = if street.width == AVENUE_WIDTH { 1.0 } else { coarseness(outer.radii.start) };
    // Ways side by side are lapped alike, so that they share their corners.
    let corner_cut = (width / mesh.cuts(width, coarseness) as f32 * PI / outer.sides as f32 / 2.0).min(0.6);
    let lap = if mesh.is_near() { 0.06 } else { 0.2 };
    let has_footways = street.width == AVENUE_WIDTH && !mesh.is_distant();
    let ways: &[_] = match has_footways {
        true => &[(0.0, 0.2, FLAGS), (0.2, 0.8, PAVING), (0.8, 1.0, FLAGS)],
        false => &[(0.0, 1.0, PAVING)],
    };
    mesh.object(street.at(inner.radii.end + length / 2.0, 0.0), |mesh| {
        for &(left, right, paint) in ways {
            let size = vec2(length, width * (right - left));
            let cuts = [mesh.cuts(size.x, coarseness), mesh.cuts(size.y, coarseness)];

            mesh.sheet(size, cuts, paint, |s, t| {
                let aside = (0.5 - left * (1.0 - t) - right * t) * width;
                let edge = |ring: &Ring, radius| ring.reach(radius, street.at(radius, aside));
                let from = street.at(edge(inner, inner.radii.end) - lap, aside);
                let to = street.at(edge(outer, outer.radii.start) + lap + corner_cut, aside);
                (lift(from.lerp(to, s), 0.0), if paint == FLAGS { Vec3::ONE } else { gutters(t) })
            });
        }
    });
}

/// The fewest straight pieces that follow a block's outer arc to within `sag`.
fn arc_pieces(block: &Block, sag: f32) -> usize {
    let radius = block.radii().end;
    (block.length(radius) / (8.0 * sag * radius).sqrt()) as usize + 1
}

/// Grass and trodden earth, with its edges under the houses.
fn yard(mesh: &mut Mesh, block: &Block) {
    let hidden = mesh.by_level([0.6, 0.8, 1.5, 4.0]);
    let inset = HOUSE_DEPTH - hidden;
    let (inner, outer) = (block.radii().start + inset, block.radii().end - inset);
    let size = vec2(block.length(inner.midpoint(outer)) - 2.0 * inset, outer - inner);
    let cuts = [mesh.cuts(size.x, 3.1).max(arc_pieces(block, hidden * 0.6)), mesh.cuts(size.y, 3.1)];
    mesh.object(block.frame().origin, |mesh| {
        mesh.sheet(size, cuts, Paint { tint: Vec3::ONE, ..LAWN }, |s, t| {
            let point = block.at(inner + t * size.y, s, inset);
            let worn = 0.3 + 0.6 * noise(point.x / 14.0, point.y / 14.0, 1 << 20, 3);
            (lift(point, 0.0), LAWN.tint.lerp(rgb(0xb8a078), worn.clamp(0.0, 1.0)))
        });
    });
}

/// A flagged platform over a whole block, with a sloping kerb.
fn terrace(mesh: &mut Mesh, block: &Block) {
    let (inner, outer) = (block.radii().start, block.radii().end);
    let size = vec2(block.length(inner.midpoint(outer)), outer - inner);
    let pieces = arc_pieces(block, 0.4);
    let cuts = [mesh.cuts(size.x, 1.6).max(pieces), mesh.cuts(size.y, 1.6)];
    let at = |s: f32, t: f32, inset: f32| block.at(inner + inset + t * (size.y - 2.0 * inset), s, inset);
    mesh.object(block.frame().origin, |mesh| {
        let (indices, columns) =
            mesh.sheet(size, cuts, FLAGS, |s, t| (lift(at(s, t, 0.2), TERRACE_HEIGHT), Vec3::ONE));
        let rows = indices.len() / (columns + 1) - 1;
        let rim: Vec<_> = ((0..columns).map(|i| (i, 0)))
            .chain((0..rows).map(|j| (columns, j)))
            .chain((0..columns).map(|i| (columns - i, rows)))
            .chain((0..rows).map(|j| (0, rows - j)))
            .collect();
        mesh.grid(rim.len(), 1, |index, row| {
            let (column, up) = rim[index % rim.len()];
            let (inset, height) = [(-0.6, -0.1), (0.2, TERRACE_HEIGHT)][row];
            let uv = vec2((index % 2) as f32 * 0.1, FLAGS.strip.v(row as f32 / 7.0));
            Corner(lift(at(part(column, columns), part(up, rows), inset), height), uv, FLAGS.tint * 0.85)
        });
    });
}

fn canal(mesh: &mut Mesh, ring: &Ring) {
    let quay = ASHLAR.tinted(0xc8c0ac).scaled(0.6);
    for index in 0..ring.sides {
        let water = sector(ring, index, [CANAL.start - 0.3, CANAL.end + 0.3], WATER_LEVEL);
        mesh.object(anchor(water), |mesh| {
            for (radius, left, right) in [(CANAL.start, index + 1, index), (CANAL.end, index, index + 1)] {
                let (left, right) = (ring.corner(radius, left), ring.corner(radius, right));
                let slime = |point: Vec3| if point.y < 0.0 { rgb(0x8c9c80) } else { Vec3::ONE };
                mesh.shaded_slab(upright(left, right, WATER_LEVEL - 0.3..0.0), quay, slime);
                let under_bridge = index % (ring.sides / 8) == 0;
                if mesh.is_near() && !under_bridge {
                    coping(mesh, left, right);
                }
            }
        });
        let surface = if mesh.is_distant() { super::mesh::ATLAS_SURFACE } else { WATER_SURFACE };
        mesh.object_on(surface, anchor(water), |mesh| {
            let cuts = [mesh.cuts(24.0, 2.0), if mesh.is_solid() { 1 } else { mesh.by_level([4, 4, 2, 1]) }];
            mesh.with(Role::Barrier, |mesh| {
                // Half a repeat to a side, so that the ripples drift on across the seams.
                mesh.grid(cuts[0], cuts[1], |column, row| {
                    let (s, t) = (part(column, cuts[0]), part(row, cuts[1]));
                    let lap = if cuts[0] > 1 { 0.0 } else { (s - 0.5) * 0.01 };
                    let uv = vec2(((index % 4) as f32 + s) / 4.0, WATER.v(row as f32));
                    let bank = if cuts[1] == 1 { 0.5 } else { (2.0 * t - 1.0).abs() };
                    Corner(within(water, s + lap, t), uv, rgb(0xa8d4dc).lerp(rgb(0x648c80), bank))
                });
            });
        });
    }
}

/// A low, pale kerb along the top of a quay wall.
fn coping(mesh: &mut Mesh, left: Vec2, right: Vec2) {
    let out = (right - left).perp().normalize();
    let section = [(0.0, -0.3), (0.15, 0.25), (-0.6, 0.25), (-0.75, -0.05)];
    let columns = mesh.cuts(left.distance(right), 2.7);
    mesh.grid(columns, 3, |column, row| {
        let s = part(column, columns);
        let point = lift(left.lerp(right, s) + out * section[row].0, section[row].1);
        Corner(point, vec2(s * 0.6, STONE.strip.v(row as f32 / 7.0)), STONE.tint)
    });
}

/// The middle of a bridge, facing away from the square.
pub fn bridge_frame(spoke: usize) -> Frame {
    let outward = polar(1.0, spoke as f32 * FRAC_PI_4);
    Frame::facing(outward * CANAL.start.midpoint(CANAL.end), outward)
}

/// One stone arch with a humped deck and parapets.
fn bridge(mesh: &mut Mesh, spoke: usize) {
    const HALF_LENGTH: f32 = 13.0;
    const HALF_ARCH: f32 = 7.5;
    let frame = bridge_frame(spoke);
    let half = plan::spoke_width(spoke) / 2.0 - 1.0;
    let pieces = if mesh.is_solid() { 8 } else { mesh.by_level([10, 6, 4, 2]) };
    let mut stations = vec![-HALF_LENGTH];
    stations.extend((0..=pieces).map(|i| -HALF_ARCH * libm::cosf(PI * part(i, pieces))));
    stations.push(HALF_LENGTH);
    let deck = |z: f32| 2.3 * (1.0 - (z / HALF_LENGTH) * (z / HALF_LENGTH)) - 0.1;
    let arch = |z: f32| WATER_LEVEL - 0.2 + 4.1 * (1.0 - (z / HALF_ARCH) * (z / HALF_ARCH)).max(0.0).sqrt();
    let last = stations.len() - 1;
    // A ribbon along the bridge between two lines, each an x and a height.
    let ribbon = |mesh: &mut Mesh, paint: Paint, rows: usize, line: &dyn Fn(f32, f32) -> (f32, f32)| {
        let (from, to) = (line(0.0, HALF_ARCH), line(1.0, HALF_ARCH));
        let across = (vec2(from.0, from.1).distance(vec2(to.0, to.1)) / paint.strip.span).min(rows as f32);
        let up = if rows == 1 { across } else { rows as f32 };
        mesh.grid(last, rows, |station, row| {
            let (z, t) = (stations[station], part(row, rows));
            let (x, y) = line(t, z);
            Corner(
                frame.point(x, y, z),
                vec2(paint.strip.u(z + HALF_LENGTH), paint.strip.v(t * up)),
                paint.tint * 0.95,
            )
        });
    };
    mesh.object(frame.origin + Vec2::ONE, |mesh| {
        let rows = if mesh.is_near() { (half / 2.2) as usize } else { 1 };
        ribbon(mesh, PAVING, rows, &|t, z| ((2.0 * t - 1.0) * half, deck(z)));
        if !mesh.is_distant() {
            ribbon(mesh, STONE.shaded(0.8), 1, &|t, z| ((1.0 - 2.0 * t) * (half + 0.6), arch(z)));
        }
        for side in [-1.0, 1.0] {
            // The far side's lines run the other way, to face outward.
            let flip = |t: f32| if side < 0.0 { t } else { 1.0 - t };
            let (outer, inner) = (side * (half + 0.6), side * half);
            ribbon(mesh, STONE, 1, &|t, z| (outer, arch(z) + flip(t) * (deck(z) + 1.0 - arch(z))));
            if mesh.is_distant() {
                continue;
            }
            ribbon(mesh, STONE, 1, &|t, z| (outer + flip(t) * (inner - outer), deck(z) + 1.0));
            ribbon(mesh, STONE, 1, &|t, z| (inner, deck(z) + 1.0 - flip(t) * 1.1));
            for end in [-HALF_LENGTH, HALF_LENGTH] {
                let post = frame.moved(side * (half + 0.3), end);
                mesh.block(&post.rect(1.1, 1.1), 0.0..1.6, STONE);
                super::props::lamp(mesh, lift(post.origin, 1.6), 2.2);
            }
        }
    });
}
