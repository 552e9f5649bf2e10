//! The buildings that stand above the roofs, each on a block of its own.

use std::ops::Range;

use glam::{Vec2, Vec3};

use super::mesh::{Frame, Mesh, Role, lift};
use super::paint::{
    self, ASHLAR, BELFRY, BLIND_ARCADE, CLAY_ROOF, CLOCK, COPPER_ROOF, GOLD, HALL_WINDOWS, LANCET, LOOPHOLE,
    PORTAL, Paint, ROSE, SLATE_ROOF, STONE, TIMBER,
};
use super::plan::{Block, Use};
use super::props;
use super::shapes::{centre, part, sides, upright};

const SPIRE_HEIGHT: f32 = 74.0;
const SANDSTONE: Paint = ASHLAR.tinted(0xfce8c8).scaled(1.1);
const GRANITE: Paint = ASHLAR.tinted(0xd0c8bc);

pub fn draw(mesh: &mut Mesh, block: &Block) {
    let frame = block.frame();
    mesh.object(frame.origin, |mesh| match block.purpose {
        Use::TownHall => town_hall(mesh, frame),
        Use::Cathedral => cathedral(mesh, frame.turned().turned().turned().moved(0.0, 2.0)),
        Use::Keep => keep(mesh, frame),
        Use::MarketHall => market_hall(mesh, frame.moved(0.0, -3.0)),
        Use::WatchTower => watch_tower(mesh, frame, block.band),
        Use::Houses | Use::Market => {}
    });
}

/// `outline` with each corner moved `by` metres away from its centre.
fn swollen(outline: &[Vec2], by: f32) -> Vec<Vec2> {
    outline.iter().map(|&corner| corner + (corner - centre(outline)).normalize() * by).collect()
}

/// A moulding that stands out around an outline, with its top at `height`.
fn cornice(mesh: &mut Mesh, outline: &[Vec2], height: f32, paint: Paint) {
    if mesh.is_near() {
        let (proud, sunk) = (swollen(outline, 0.8), swollen(outline, -0.2));
        mesh.taper(&sunk, &proud, height - 0.9..height, paint.shaded(0.9));
        mesh.taper(&proud, &sunk, height..height + 0.5, paint);
    }
}

/// Merlons along a parapet whose outer face runs from `left` to `right`.
pub fn battlements(mesh: &mut Mesh, left: Vec2, right: Vec2, height: f32, paint: Paint) {
    if mesh.is_distant() {
        return;
    }
    let count = ((left.distance(right) / 4.4 + 0.5) as usize).max(1);
    let width = left.distance(right) / count as f32 * 0.58;
    mesh.with(Role::Shade, |mesh| {
        for index in 0..count {
            let middle = left.lerp(right, part(2 * index + 1, 2 * count));
            let outline = Frame::facing(middle, (right - left).perp()).moved(0.0, -0.45).rect(width, 0.9);
            if mesh.is_near() {
                mesh.block(&outline, height..height + 1.5, paint);
            } else {
                mesh.prism(&outline[..2], height..height + 1.5, paint);
            }
        }
    });
}

/// A flat top with a parapet that overhangs `outline`.
fn fighting_top(mesh: &mut Mesh, outline: &[Vec2], height: f32, paint: Paint) {
    let proud = swollen(outline, 1.3);
    mesh.taper(outline, &proud, height - 3.0..height - 1.5, paint.shaded(0.8));
    mesh.block(&proud, height - 1.5..height, paint);
    sides(&proud).for_each(|(left, right)| battlements(mesh, left, right, height, paint));
}

/// A pointed roof that flares over its walls, with a gilded finial.
fn steeple(mesh: &mut Mesh, outline: &[Vec2], heights: Range<f32>, roof: Paint) {
    let Range { start, end } = heights;
    if mesh.is_distant() || mesh.is_solid() {
        return mesh.spire(outline, heights, roof);
    }
    let radius = outline[0].distance(centre(outline));
    let (brim, knee) = (swollen(outline, 0.16 * radius), swollen(outline, -0.22 * radius));
    let bend = start + 0.14 * (end - start);
    mesh.taper(outline, &brim, start - 0.9..start - 0.3, TIMBER);
    mesh.taper(&brim, &knee, start - 0.3..bend, roof);
    mesh.spire(&knee, bend..end, roof);
    if mesh.is_near() {
        mesh.pole(lift(centre(outline), end - 1.0), lift(centre(outline), end + 1.6), 0.14, GOLD);
    }
}

/// What a round tower ends in.
#[derive(Clone, Copy)]
pub enum Crown {
    Cone(Paint),
    Battlements,
}

/// A shaft, a storey of loopholes and a crown.
pub fn round_tower(
    mesh: &mut Mesh,
    site: Frame,
    radius: f32,
    heights: Range<f32>,
    stone: Paint,
    crown: Crown,
) {
    let count = if radius > 6.0 { mesh.by_level([10, 8, 8, 6]) } else { mesh.by_level([8, 6, 6, 4]) };
    let (shaft, top) = (site.polygon(radius, count), heights.end);
    let gallery = top - (radius * 0.9).max(5.0);
    let Crown::Cone(roof) = crown else {
        mesh.prism(&shaft, heights.start..top - 3.0, stone);
        return fighting_top(mesh, &shaft, top, stone);
    };
    let head = if mesh.is_distant() { shaft.clone() } else { site.polygon(radius * 1.12, count) };
    if mesh.is_distant() {
        mesh.prism(&shaft, heights, stone);
    } else {
        mesh.prism(&shaft, heights.start..gallery - 1.5, stone);
        mesh.taper(&shaft, &head, gallery - 1.5..gallery, stone.shaded(0.8));
        mesh.storey(&head, gallery..top, (LOOPHOLE, 20.0), stone);
    }
    steeple(mesh, &head, top..top + radius * 2.3, roof);
    props::pennant(mesh, lift(site.origin, top + radius * 2.3 - 0.5));
}

fn watch_tower(mesh: &mut Mesh, frame: Frame, band: usize) {
    let top = 38.0 + 3.0 * (band % 3) as f32;
    let (shaft, loft) = (frame.rect(10.0, 10.0), frame.rect(13.0, 13.0));
    mesh.storey(&shaft, 0.0..9.0, (PORTAL, 10.0), STONE);
    for floor in 0..3 {
        let height = |floor| 9.0 + (top - 17.5) * part(floor, 3);
        mesh.storey(&shaft, height(floor)..height(floor + 1), (LOOPHOLE, 10.0), STONE);
    }
    cornice(mesh, &shaft, 9.0, STONE);
    mesh.taper(&shaft, &loft, top - 8.5..top - 6.5, TIMBER.shaded(1.2));
    mesh.storey(&loft, top - 6.5..top, (BELFRY, 6.5), STONE);
    steeple(mesh, &loft, top..top + 14.0, if band.is_multiple_of(2) { SLATE_ROOF } else { CLAY_ROOF });
    props::pennant(mesh, lift(frame.origin, top + 13.5));
}

/// A hall with a stepped skyline of turrets, behind a clock tower that faces the square.
fn town_hall(mesh: &mut Mesh, frame: Frame) {
    let stone = ASHLAR.tinted(0xffe4c4);
    let hall = frame.moved(0.0, -3.0);
    let outline = hall.rect(32.0, 19.0);
    for (heights, picture) in [(0.0..6.5, PORTAL), (6.5..13.0, HALL_WINDOWS), (13.0..19.0, HALL_WINDOWS)] {
        cornice(mesh, &outline, heights.end, stone);
        mesh.storey(&outline, heights, (picture, 6.4), stone);
    }
    mesh.ridge_roof(hall.turned().rect(19.0, 32.0), 19.0..32.0, CLAY_ROOF, Some(stone));
    for corner in outline {
        round_tower(mesh, Frame { origin: corner, ..hall }, 2.3, 0.0..24.0, stone, Crown::Cone(COPPER_ROOF));
    }
    let tower = frame.moved(0.0, 10.0);
    let shaft = tower.rect(9.0, 9.0);
    let floors = [(9.0, PORTAL), (17.0, HALL_WINDOWS), (25.0, LOOPHOLE), (34.0, LANCET), (43.0, CLOCK)];
    stack(mesh, &shaft, &floors, stone);
    fighting_top(mesh, &shaft, 46.0, stone);
    let lantern = tower.polygon(3.9, mesh.by_level([8, 8, 8, 4]));
    mesh.storey(&lantern, 46.0..52.0, (BELFRY, 20.0), stone);
    steeple(mesh, &lantern, 52.0..65.0, COPPER_ROOF);
}

/// Floors of one bay to a side, each given by the height of its top.
fn stack(mesh: &mut Mesh, outline: &[Vec2], floors: &[(f32, paint::Picture)], stone: Paint) {
    let mut below = 0.0;
    for &(top, picture) in floors {
        mesh.storey(outline, below..top, (picture, 20.0), stone);
        cornice(mesh, outline, top, stone);
        below = top;
    }
}

/// Nave, aisles, transept and apse behind a front of two towers.
fn cathedral(mesh: &mut Mesh, frame: Frame) {
    let (stone, eaves, ridge) = (SANDSTONE, 27.0, 37.0);
    for x in [-10.5, 10.5] {
        let tower = frame.moved(x, 23.0);
        let shaft = tower.rect(9.0, 9.0);
        stack(mesh, &shaft, &[(12.0, PORTAL), (16.0, BLIND_ARCADE), (29.0, LANCET), (44.0, BELFRY)], stone);
        mesh.lid(&shaft, 44.0, stone);
        steeple(mesh, &tower.polygon(4.3, mesh.by_level([8, 8, 8, 4])), 44.0..SPIRE_HEIGHT, COPPER_ROOF);
        if !mesh.is_distant() {
            shaft.iter().for_each(|&corner| pinnacle(mesh, Frame { origin: corner, ..tower }, 0.0..46.0));
        }
    }
    let (left, right) = (frame.at(-6.0, 26.0), frame.at(6.0, 26.0));
    for (heights, picture) in [(0.0..12.0, PORTAL), (12.0..16.0, BLIND_ARCADE), (16.0..eaves, ROSE)] {
        mesh.bays(upright(left, right, heights), 1, picture, stone);
    }
    mesh.ridge_roof(frame.moved(0.0, 1.0).rect(12.0, 50.0), eaves..ridge, SLATE_ROOF, Some(stone));
    for side in [frame.turned(), frame.turned().turned().turned()] {
        // Along this side, toward the front.
        let forward = (side.at(1.0, 0.0) - side.origin).dot(frame.front);
        let wall = |z: f32, heights: Range<f32>| {
            let [a, b] = [-24.0 * forward, 18.5 * forward];
            upright(side.at(a.min(b), z), side.at(a.max(b), z), heights)
        };
        let (aisle, clerestory) = (wall(13.0, 0.0..12.0), wall(6.0, 17.0..eaves));
        mesh.bays(aisle, 6, LANCET, stone);
        mesh.bays(clerestory, 6, LANCET, stone);
        mesh.slab([aisle[3], aisle[2], clerestory[1], clerestory[0]], SLATE_ROOF);
        let piers: &[_] = if mesh.is_distant() { &[] } else { &[0, 3, 4, 5] };
        for &bay in piers {
            let pier = side.moved((-24.0 + 42.5 * part(bay, 6)) * forward, 14.0);
            pinnacle(mesh, pier, 0.0..18.0);
            flying_buttress(mesh, pier);
        }
    }
    let back = frame.moved(0.0, -24.0).turned().turned();
    let east = [(-13.0, 0.0), (13.0, 0.0), (13.0, 12.0), (6.0, 17.0), (-6.0, 17.0), (-13.0, 12.0)];
    mesh.plate(&east.map(|(x, y)| back.point(x, y, 0.0)), stone);
    // Its sides begin where the clerestory ends.
    let apse = back.moved(0.0, 2.5).polygon(6.5, 8);
    stack(mesh, &apse, &[(14.0, LANCET), (eaves, LANCET)], stone);
    mesh.spire(&apse, eaves..ridge, SLATE_ROOF);
    let crossing = frame.moved(0.0, -12.0);
    let transept = crossing.turned().rect(11.0, 38.0);
    for (index, (left, right)) in sides(&transept).enumerate() {
        let (low, high, count) = if index % 2 == 0 { (PORTAL, ROSE, 1) } else { (LANCET, LANCET, 5) };
        mesh.bays(upright(left, right, 0.0..15.0), count, low, stone);
        mesh.bays(upright(left, right, 15.0..eaves), count, high, stone);
    }
    cornice(mesh, &transept, eaves, stone);
    mesh.ridge_roof(transept, eaves..ridge - 0.5, SLATE_ROOF, Some(stone));
    let lantern = crossing.polygon(2.4, mesh.by_level([6, 6, 6, 4]));
    mesh.storey(&lantern, 33.0..41.0, (BELFRY, 20.0), COPPER_ROOF);
    steeple(mesh, &lantern, 41.0..54.0, COPPER_ROOF);
}

/// A slender pier that ends in a point.
fn pinnacle(mesh: &mut Mesh, site: Frame, heights: Range<f32>) {
    let outline = site.rect(1.7, 1.7);
    mesh.spire(&outline, heights.end..heights.end + 5.0, SANDSTONE);
    for (left, right) in sides(&outline) {
        let (quad, size) =
            (upright(left, right, heights.clone()), Vec2::new(1.7, heights.end - heights.start));
        let rows = if mesh.is_ornate() { 4 } else { 1 };
        mesh.sheet(size, [1, rows], SANDSTONE, |s, t| (super::shapes::within(quad, s, t), Vec3::ONE));
    }
}

/// A strut from the top of `pier` up to the nave.
fn flying_buttress(mesh: &mut Mesh, pier: Frame) {
    let section = [(-0.4, -0.7), (0.4, -0.7), (0.4, 0.7), (-0.4, 0.7)];
    for index in 0..4 {
        let [(x0, y0), (x1, y1)] = [section[index], section[(index + 1) % 4]];
        let [foot, head] =
            [(16.0, -0.6), (24.0, -8.1)].map(|(y, z)| [pier.point(x0, y + y0, z), pier.point(x1, y + y1, z)]);
        mesh.plate(&[foot[0], head[0], head[1], foot[1]], SANDSTONE);
    }
}

/// A great tower with corner turrets, inside a curtain wall.
fn keep(mesh: &mut Mesh, frame: Frame) {
    let outline = frame.rect(22.0, 22.0);
    mesh.prism(&outline, 0.0..14.0, GRANITE);
    for (heights, picture) in [(14.0..22.0, LOOPHOLE), (22.0..30.0, LOOPHOLE), (30.0..38.0, HALL_WINDOWS)] {
        mesh.storey(&outline, heights, (picture, 7.3), GRANITE);
    }
    fighting_top(mesh, &outline, 41.0, GRANITE);
    for (index, corner) in outline.into_iter().enumerate() {
        let height = if index == 0 { 56.0 } else { 47.0 };
        round_tower(
            mesh,
            Frame { origin: corner, ..frame },
            3.8,
            0.0..height,
            GRANITE,
            Crown::Cone(SLATE_ROOF),
        );
    }
    let bailey = frame.rect(36.0, 42.0);
    for (index, (left, right)) in sides(&bailey).enumerate() {
        let side = Frame::facing(left.midpoint(right), (right - left).perp());
        let curtain = side.moved(0.0, -1.0).rect(left.distance(right), 2.0);
        mesh.block(&curtain, 0.0..11.0, GRANITE);
        battlements(mesh, left, right, 11.0, GRANITE);
        round_tower(mesh, Frame { origin: left, ..side }, 3.4, 0.0..17.0, GRANITE, Crown::Battlements);
        if index == 0 {
            let gatehouse = side.rect(9.0, 6.0);
            stack(mesh, &gatehouse, &[(9.0, PORTAL), (13.0, BLIND_ARCADE)], GRANITE);
            fighting_top(mesh, &gatehouse, 16.0, GRANITE);
        }
    }
}

/// A timber hall on stone piers, open to fly through, with stalls beneath.
fn market_hall(mesh: &mut Mesh, frame: Frame) {
    let (width, depth, ceiling, eaves) = (20.0, 36.0, 7.0, 13.6);
    let outline = frame.rect(width, depth);
    for (left, right) in sides(&outline) {
        let bays = (left.distance(right) / 7.0 + 0.5) as usize;
        for bay in 0..bays {
            let [from, to] = [bay, bay + 1].map(|index| left.lerp(right, part(index, bays)));
            let origin = from + (frame.origin - from).normalize() * 0.9;
            mesh.prism(&Frame { origin, ..frame }.rect(1.3, 1.3), 0.0..ceiling, STONE);
            let quad = upright(from, to, ceiling..eaves);
            mesh.grid(1, 1, |column, row| {
                let (s, t) = (column as f32, row as f32);
                let uv = paint::Facade(0).uv(s, 1.0 + 2.0 * t);
                super::mesh::Corner(super::shapes::within(quad, s, t), uv, paint::rgb(0xfff0d0))
            });
        }
    }
    let [a, b, c, d] = outline.map(|corner| lift(corner, ceiling));
    mesh.slab([d, c, b, a], TIMBER.scaled(4.0).shaded(1.4));
    let brim = frame.rect(width + 2.4, depth + 2.4);
    let knee = frame.rect(width - 7.0, depth - 7.0);
    mesh.taper(&outline, &brim, eaves - 0.8..eaves - 0.3, TIMBER);
    mesh.taper(&brim, &knee, eaves - 0.3..eaves + 4.5, CLAY_ROOF);
    mesh.ridge_roof(knee, eaves + 4.5..eaves + 12.5, CLAY_ROOF, Some(TIMBER.scaled(3.0).shaded(1.3)));
    let cupola = frame.polygon(2.0, mesh.by_level([6, 6, 6, 4]));
    mesh.storey(&cupola, eaves + 9.0..eaves + 16.0, (BELFRY, 20.0), STONE);
    steeple(mesh, &cupola, eaves + 16.0..eaves + 23.0, COPPER_ROOF);
}
