//! One house: its looks, and its shape at each level.

use glam::{Vec2, Vec3, Vec3Swizzles, vec2};
use grapnel_cook::ir::Level;

use super::mesh::{Corner, Frame, Mesh, Role, lift};
use super::paint::{self, ASHLAR, Facade, PANTILES, Paint, SLATES, TIMBER, rgb};
use super::random::Random;
use super::rows::Quarter;
use super::shapes::{Quad, centre, mix, part, upright, within};
use super::{DAYLIGHT, props};

const LIMEWASH: [u32; 10] =
    [0xffffff, 0xfff6e4, 0xfff6e4, 0xffe9bd, 0xffdc9e, 0xffd9c4, 0xf5c4b0, 0xe2ecd4, 0xd9e6f0, 0xf4ead8];
const STONE_TINTS: [u32; 4] = [0xffffff, 0xfff2dc, 0xf0e8e0, 0xffe8d0];

/// How far a roof reaches past its walls.
const OVERHANG: f32 = 0.5;
/// How far a timber frame stands out over its ground floor.
const JETTY: f32 = 0.6;

#[derive(Clone, Debug)]
pub struct House {
    /// Front left, front right, back right, back left.
    pub outline: [Vec2; 4],
    pub anchor: Vec2,
    pub storeys: usize,
    pub facade: Facade,
    pub tint: Vec3,
    pub roof: Paint,
    /// The eaves of the houses to the left and right; `None` where that side is in the open.
    pub neighbours: [Option<f32>; 2],
    storey_height: f32,
    rise: f32,
    gable_to_street: bool,
    mirrored: bool,
    random: Random,
}

impl House {
    pub fn new(outline: [Vec2; 4], quarter: &Quarter, random: &mut Random) -> Self {
        let facade = Facade(random.below(4) as u32 + if random.chance(quarter.timber) { 0 } else { 4 });
        let tints: &[u32] = if matches!(facade.0, 4 | 7) { &STONE_TINTS } else { &LIMEWASH };
        let roof = match random.chance(quarter.slate) {
            true => SLATES.tinted(random.pick(&paint::SLATE_TINTS)),
            false => random.pick(&[PANTILES, PANTILES, SLATES]).tinted(random.pick(&paint::CLAYS)),
        };
        Self {
            outline,
            anchor: centre(&outline),
            storeys: ((quarter.storeys + random.about(0.85) + 0.5) as usize).clamp(2, 4),
            facade,
            tint: rgb(random.pick(tints)) * random.between(0.92, 1.0),
            roof: roof.shaded(random.between(0.88, 1.0)),
            neighbours: [None; 2],
            storey_height: random.between(3.1, 3.55),
            rise: random.between(4.0, 5.8),
            gable_to_street: random.chance(if facade.is_timber() { 0.68 } else { 0.35 }),
            mirrored: random.chance(0.5),
            random: random.fork(),
        }
    }

    pub fn eaves(&self) -> f32 {
        self.storeys as f32 * self.storey_height
    }

    fn frame(&self) -> Frame {
        let [left, right, ..] = self.outline;
        Frame::facing(left.midpoint(right), (right - left).perp())
    }

    pub fn draw(&self, mesh: &mut Mesh) {
        let jetty = if self.facade.is_timber() { JETTY } else { 0.0 };
        mesh.object(self.anchor, |mesh| match mesh.level {
            Some(Level::Near) => self.shell(mesh, jetty),
            Some(_) => self.shell(mesh, 0.0),
            // The player stays clear of the jetty, but the street beneath it must be outside the caster.
            None => {
                mesh.with(Role::Barrier, |mesh| self.shell(mesh, jetty));
                mesh.with(Role::Shade, |mesh| self.shell(mesh, 0.0));
            }
        });
    }

    fn shell(&self, mesh: &mut Mesh, jetty: f32) {
        let [a, b, c, d] = self.outline;
        let upper = [a + (a - d).normalize() * jetty, b + (b - c).normalize() * jetty, c, d];
        let [a, b, ..] = if mesh.is_solid() { upper } else { self.outline };
        if jetty > 0.0 && mesh.is_near() {
            self.jettied_front(mesh, upper);
        } else {
            self.wall(mesh, a, b, true, self.gable_to_street);
        }
        self.wall(mesh, c, d, false, self.gable_to_street);
        for (neighbour, (left, right)) in self.neighbours.into_iter().zip([(d, a), (b, c)]) {
            match neighbour {
                None => self.wall(mesh, left, right, true, false),
                Some(height) => self.party_wall(mesh, left, right, height),
            }
        }
        // The roof is always built with its ridge from front to back.
        let turned = [upper[1], upper[2], upper[3], upper[0]];
        let slopes = self.roof(mesh, if self.gable_to_street { upper } else { turned });
        mesh.with(Role::Trim, |mesh| self.trim(mesh, slopes));
    }

    fn facade_corner(&self, point: Vec2, across: f32, storeys: f32, shade: f32) -> Corner {
        let across = if self.mirrored { 0.995 - across * 0.99 } else { 0.005 + across * 0.99 };
        Corner(lift(point, storeys * self.storey_height), self.facade.uv(across, storeys), self.tint * shade)
    }

    /// Darker where the street splashes it and under the eaves.
    fn shade_at(&self, storeys: f32) -> f32 {
        match storeys {
            0.0 => 0.84,
            _ if storeys == self.storeys as f32 => 0.94,
            _ => 1.0,
        }
    }

    /// Columns and rows for a wall. Only one that the sun reaches has shadows to show.
    fn cuts(&self, mesh: &Mesh, left: Vec2, right: Vec2, on_street: bool) -> [usize; 2] {
        let sunny = (right - left).perp().dot(DAYLIGHT.to_sun.xz()) > 0.0;
        match (sunny, on_street) {
            (true, true) => mesh.by_level([[2, self.storeys.min(3)], [1, 2], [1, 1], [1, 1]]),
            (true, false) if mesh.is_ornate() && self.storeys > 2 => [1, 2],
            _ => [1, 1],
        }
    }

    fn wall(&self, mesh: &mut Mesh, left: Vec2, right: Vec2, on_street: bool, gabled: bool) {
        let [columns, rows] = self.cuts(mesh, left, right, on_street);
        let indices = mesh.grid(columns, rows, |column, row| {
            let (across, storeys) = (part(column, columns), part(row, rows) * self.storeys as f32);
            self.facade_corner(left.lerp(right, across), across, storeys, self.shade_at(storeys))
        });
        if gabled && mesh.is_distant() {
            // From afar the storey below passes for the gable, which saves two corners.
            let Corner(point, uv, tint) =
                self.facade_corner(left.midpoint(right), 0.5, self.storeys as f32 - 1.0, 0.9);
            let apex = mesh.corner(Corner(point.with_y(self.eaves() + self.rise), uv, tint));
            mesh.triangle([indices[2], indices[3], apex]);
        }
    }

    /// The upper storeys stand out over the street on a coved row of joists.
    fn jettied_front(&self, mesh: &mut Mesh, upper: [Vec2; 4]) {
        let top = self.storeys as f32;
        let [columns, rows] = self.cuts(mesh, upper[0], upper[1], true);
        let upper_rows = (rows - 1).max(1);
        let rows = 2 + upper_rows;
        let indices = mesh.grid(columns, rows, |column, row| {
            let (outline, storeys, shade) = match row {
                0 => (self.outline, 0.0, self.shade_at(0.0)),
                1 => (self.outline, 0.87, 0.8),
                _ => {
                    let storeys = 1.0 + (top - 1.0) * part(row - 2, upper_rows);
                    (upper, storeys, self.shade_at(storeys))
                }
            };
            let across = part(column, columns);
            self.facade_corner(outline[0].lerp(outline[1], across), across, storeys, shade)
        });
        // Each cheek shows the corner post.
        for (side, column) in [(0, 0), (1, columns)] {
            let [wall, low, high] = [1, 2, rows].map(|row| indices[row * (columns + 1) + column]);
            let across = side as f32 + (0.5 - side as f32) * 0.06;
            let back = mesh.corner(self.facade_corner(self.outline[side], across, top, 0.9));
            for [p, q, r] in [[wall, low, back], [low, high, back]] {
                mesh.triangle(if side == 0 { [p, q, r] } else { [r, q, p] });
            }
        }
    }

    /// The bare masonry that shows above a lower neighbour.
    fn party_wall(&self, mesh: &mut Mesh, left: Vec2, right: Vec2, neighbour: f32) {
        let showing = self.eaves() - neighbour;
        if showing <= 0.0 || (mesh.level == Some(Level::Far) && showing < 4.5) {
            return;
        }
        let quad = upright(left, right, (neighbour - 0.1).max(0.0)..self.eaves());
        let paint = Paint { strip: ASHLAR, tint: self.tint * rgb(0xf4e8d4) }.scaled(0.6);
        let size = vec2(left.distance(right), showing.min(7.0));
        mesh.sheet(size, [1, 1], paint, |s, t| (within(quad, s, t), Vec3::ONE));
    }

    pub fn gable(&self, mesh: &mut Mesh, corners: [Vec3; 3]) {
        let places = [(0.0, 0.0), (1.0, 0.0), (0.5, 1.0)];
        let corner = |(point, (s, t))| Corner(point, self.facade.gable().uv(s, t), self.tint * 0.96);
        mesh.face(corners.into_iter().zip(places).map(corner));
    }

    /// Gables over the first and third sides of `outline`, slopes over the others. Returns the slopes.
    fn roof(&self, mesh: &mut Mesh, outline: [Vec2; 4]) -> [Quad; 2] {
        let [a, b, c, d] = outline.map(|point| lift(point, self.eaves()));
        let [front, back] = [(a, b), (c, d)].map(|(left, right)| (left + right) / 2.0 + Vec3::Y * self.rise);
        for (corners, neighbour) in [([a, b, front], self.neighbours[1]), ([c, d, back], self.neighbours[0])]
        {
            let hidden_by = if mesh.is_distant() { 0.0 } else { self.rise };
            let needless = match self.gable_to_street {
                // The distant wall has drawn it.
                true => mesh.is_distant(),
                false => neighbour.is_some_and(|height| height > self.eaves() + hidden_by),
            };
            if !needless {
                self.gable(mesh, corners);
            }
        }
        let slopes = [[b, c, back, front], [d, a, front, back]];
        // A verge over a neighbour's roof of like height would lie almost in its plane.
        let verge = |side: usize| {
            let headroom = self.neighbours[side].map_or(f32::MAX, |height| self.eaves() - height);
            if mesh.is_near() && (self.gable_to_street || headroom > 2.0) {
                OVERHANG
            } else if mesh.is_near() && mesh.is_ornate() && headroom > 0.2 {
                // A flush edge would leave a crack above the gable, once both are rounded to the mesh's steps.
                0.06
            } else {
                0.0
            }
        };
        let verges = [verge(1), verge(0)];
        let drop = if mesh.is_near() { OVERHANG } else { 0.0 };
        let mut random = self.random.clone();
        let (start, sag) = (random.between(0.0, 1.0), random.between(0.0, 0.3));
        let mut edges = [[Vec3::ZERO; 4]; 2];
        for (index, slope) in slopes.into_iter().enumerate() {
            let (length, width) = (slope[0].distance(slope[1]), slope[0].distance(slope[3]));
            let (left, right) = (-verges[index] / length, 1.0 + verges[1 - index] / length);
            let places = [(left, -drop / width), (right, -drop / width), (right, 1.0), (left, 1.0)];
            edges[index] = places.map(|(s, t)| within(slope, s, t));
            // Old ridges sag a little in the middle.
            let sagging = (mesh.is_ornate() && sag > 0.19).then_some((0.5, 1.0, sag));
            let places = sagging.into_iter().chain([
                (0.0, 1.0, 0.0),
                (0.0, 0.0, 0.0),
                (1.0, 0.0, 0.0),
                (1.0, 1.0, 0.0),
            ]);
            mesh.face(places.map(|(s, t, dip)| {
                let uv = vec2(start + self.roof.strip.u(length * s), self.roof.strip.v(t));
                let tint = self.roof.tint * (0.86 + 0.14 * t - dip * 0.3);
                Corner(within(edges[index], s, t) - Vec3::Y * dip, uv, tint)
            }));
        }
        if mesh.is_near() {
            // Boards close the overhang on the street side, where it is seen from below.
            let (wall, rim) = match self.gable_to_street {
                true => (&[a, front, b][..], &[edges[1][1], edges[0][3], edges[0][0]][..]),
                false => (&[d, a][..], &edges[1][..2]),
            };
            let below = if self.gable_to_street { 0.4 } else { 0.7 };
            mesh.grid(wall.len() - 1, 1, |column, row| {
                let point = [wall[column] - Vec3::Y * below, rim[column]][row];
                Corner(point, vec2(column as f32 * 0.2, TIMBER.strip.v(row as f32)), TIMBER.tint * 1.25)
            });
        }
        slopes
    }

    /// Chimney, dormer and whatever stands at the door.
    fn trim(&self, mesh: &mut Mesh, slopes: [Quad; 2]) {
        let mut random = self.random.clone().fork();
        let foot =
            within(slopes[random.below(2)], random.pick(&[0.2, 0.35, 0.75]), random.between(0.6, 0.85));
        let top = self.eaves() + self.rise + random.between(0.5, 1.4);
        let brick = rgb(random.pick(&[0xd89478, 0xc08068, 0xe8dcc8]));
        let odds = mesh.by_level([0.62, 0.5, 0.0, 0.0]);
        if random.chance(odds) {
            self.chimney(mesh, foot, top, brick);
        }
        if !mesh.is_ornate() {
            return;
        }
        if !self.gable_to_street && random.chance(0.36) {
            self.dormer(mesh, slopes[1], random.pick(&[0.35, 0.5, 0.65]));
        }
        props::at_the_door(mesh, self.frame(), self.facade.is_timber(), &mut random);
    }

    fn chimney(&self, mesh: &mut Mesh, foot: Vec3, top: f32, tint: Vec3) {
        let frame = Frame { origin: vec2(foot.x, foot.z), ..self.frame() };
        let outline = frame.rect(0.9, 0.9);
        let indices = mesh.grid(4, 1, |side, row| {
            let point = lift(outline[side % 4], [foot.y - 0.9, top][row]);
            Corner(point, paint::FLUE.uv((side % 2) as f32, row as f32), tint)
        });
        mesh.triangle([indices[5], indices[6], indices[7]]);
        mesh.triangle([indices[5], indices[7], indices[8]]);
    }

    fn dormer(&self, mesh: &mut Mesh, slope: Quad, along: f32) {
        let half = 0.85 / slope[0].distance(slope[1]);
        let [left, right] = [along - half, along + half].map(|s| within(slope, s, 0.14));
        let (wall, peak) = (Vec3::Y * 1.35, Vec3::Y * 2.15);
        let front = [left, right, right + wall, mix(left, right, 0.5) + peak, left + wall];
        let places = [(0.0, 0.0), (1.0, 0.0), (1.0, 0.63), (0.5, 1.0), (0.0, 0.63)];
        mesh.face(front.iter().zip(places).map(|(&p, (s, t))| Corner(p, paint::DORMER.uv(s, t), self.tint)));
        // Each of its edges runs level until it meets the slope.
        let meets = |s: f32, height: Vec3| within(slope, s, 0.14 + height.y / self.rise);
        let back = [left, meets(along - half, wall), meets(along, peak), meets(along + half, wall), right];
        let rim = [front[0], front[4], front[3], front[2], front[1]];
        let strip = self.roof.strip;
        let out = lift(self.frame().front * 0.2, 0.0);
        mesh.grid(1, 4, |column, row| {
            let lip = if row % 4 == 0 { Vec3::ZERO } else { out };
            let uv = vec2(strip.u(2.0 * column as f32), strip.v([0.55, 0.78, 1.0, 0.78, 0.55][row]));
            Corner([back[row], rim[row] + lip][column], uv, self.roof.tint * 0.9)
        });
    }
}
