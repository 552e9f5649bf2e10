//! The shapes that the town is put together from. Outlines run counter-clockwise from above, so a wall
//! goes from left to right as seen from outside.

use std::f32::consts::TAU;
use std::ops::Range;

use glam::{Vec2, Vec3, vec2};
use grapnel_cook::ir::Level;

use super::mesh::{Corner, Mesh, lift, polar};
use super::paint::{Paint, Picture};
use super::random::noise;

/// Masonry is lit this many times more coarsely than a street.
const WALL_COARSENESS: f32 = 4.0;

/// What lies beyond an edge of a piece of ground.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Seam {
    /// A wall.
    Hidden,
    /// Ground that has the same corners when it is at the same level.
    Even,
    /// Any ground.
    Uneven,
}

/// `index / count`.
pub fn part(index: usize, count: usize) -> f32 {
    index as f32 / count as f32
}

/// Each side of a closed outline.
pub fn sides(outline: &[Vec2]) -> impl Iterator<Item = (Vec2, Vec2)> + '_ {
    (0..outline.len()).map(|i| (outline[i], outline[(i + 1) % outline.len()]))
}

pub fn centre(outline: &[Vec2]) -> Vec2 {
    outline.iter().sum::<Vec2>() / outline.len() as f32
}

/// Bottom left, bottom right, top right, top left.
pub type Quad = [Vec3; 4];

pub fn upright(left: Vec2, right: Vec2, heights: Range<f32>) -> Quad {
    [lift(left, heights.start), lift(right, heights.start), lift(right, heights.end), lift(left, heights.end)]
}

/// The point `s` across a quad and `t` up it.
pub fn within([a, b, c, d]: Quad, s: f32, t: f32) -> Vec3 {
    mix(mix(a, b, s), mix(d, c, s), t)
}

/// Exact at both ends, so that neighbouring shapes meet.
pub fn mix(from: Vec3, to: Vec3, t: f32) -> Vec3 {
    if from == to { from } else { from * (1.0 - t) + to * t }
}

/// Broad, faint patches of wear that hide a texture's repeats.
fn weathering(point: Vec3) -> f32 {
    0.95 + 0.06 * noise((point.x + point.y * 0.3) / 13.0, (point.z + point.y * 0.4) / 13.0, 1 << 20, 7)
}

impl Mesh {
    /// A textured surface of `size` metres in `[columns, rows]` pieces; `at` gives the point and its
    /// shade for fractions across and up. With too few rows to turn the strip at, the texture grows.
    pub fn sheet(
        &mut self,
        size: Vec2,
        [columns, rows]: [usize; 2],
        paint: Paint,
        at: impl Fn(f32, f32) -> (Vec3, Vec3),
    ) -> (Vec<u32>, usize) {
        let wanted = size.y / paint.strip.span;
        let turns = ((wanted + 0.5) as usize).clamp(1, rows);
        let rows = (rows + turns / 2) / turns * turns;
        let used = wanted.min(turns as f32);
        let width = paint.strip.u(size.x * used / wanted).min(12.0);
        let origin = at(0.0, 0.0).0;
        let start = (origin.x * 0.37 + origin.z * 0.61).abs() % 1.0;
        let up = if turns == 1 { used } else { turns as f32 };
        let indices = self.grid(columns, rows, |column, row| {
            let (s, t) = (part(column, columns), part(row, rows));
            let (point, shade) = at(s, t);
            let uv = vec2(start + s * width, paint.strip.v(t * up));
            Corner(point, uv, paint.tint * shade * weathering(point))
        });
        (indices, columns)
    }

    /// Level ground that meets other ground. A neighbour at a finer level has more corners along the
    /// seam, and they snap to either side of it, so a coarse sheet reaches a little past its `seams`
    /// (left, right, bottom, top).
    pub fn ground(
        &mut self,
        quad: Quad,
        coarseness: f32,
        seams: [Seam; 4],
        paint: Paint,
        shade: impl Fn(Vec3, f32) -> Vec3,
    ) {
        let size = vec2(quad[0].distance(quad[1]), quad[0].distance(quad[3]));
        let cuts = [self.cuts(size.x, coarseness), self.cuts(size.y, coarseness)];
        self.ground_in(quad, cuts, seams, paint, shade);
    }

    /// [`Mesh::ground`] in a given number of pieces.
    pub fn ground_in(
        &mut self,
        quad: Quad,
        cuts: [usize; 2],
        seams: [Seam; 4],
        paint: Paint,
        shade: impl Fn(Vec3, f32) -> Vec3,
    ) {
        const OVERLAP: f32 = 0.2;
        let size = vec2(quad[0].distance(quad[1]), quad[0].distance(quad[3]));
        let grow = seams.map(|seam| if seam != Seam::Hidden && self.is_distant() { OVERLAP } else { 0.0 });
        let (indices, columns) = self.sheet(size, cuts, paint, |s, t| {
            let across = s + (s * grow[1] - (1.0 - s) * grow[0]) / size.x;
            let point = within(quad, across, t + (t * grow[3] - (1.0 - t) * grow[2]) / size.y);
            (point, shade(point, t))
        });
        // Finer levels keep their corners where they are, to share their light, and add a sliver.
        let (lapped, reach): (&[_], _) = match self.level {
            Some(Level::Near) => (&[Seam::Uneven], 0.5 * OVERLAP),
            Some(Level::Middle) => (&[Seam::Even, Seam::Uneven], 2.0 * OVERLAP),
            _ => return,
        };
        let last = indices.len() - 1;
        let edges = [(last - columns, 0), (columns, last), (0, columns), (last, last - columns)];
        for (&(from, to), _) in edges.iter().zip(seams).filter(|(_, seam)| lapped.contains(seam)) {
            let (start, end) = (self.corner_at(indices[from]), self.corner_at(indices[to]));
            let outward = (end.0 - start.0).cross(Vec3::Y).normalize() * reach;
            // It dips under the neighbour, so that the two never tie in depth, but is lit as level ground.
            let point = start.0.midpoint(end.0) + outward - Vec3::Y * 0.04;
            let tip = self.corner(Corner(point, start.1.midpoint(end.1), start.2));
            [indices[from], tip, indices[to]].into_iter().for_each(|corner| self.bend(corner, Vec3::Y));
            self.triangle([indices[from], tip, indices[to]]);
        }
    }

    /// A flat piece of masonry, roofing or boarding.
    pub fn slab(&mut self, quad: Quad, paint: Paint) {
        self.shaded_slab(quad, paint, |_| Vec3::ONE);
    }

    /// A [`Mesh::slab`] whose shade depends on the point.
    pub fn shaded_slab(&mut self, quad: Quad, paint: Paint, shade: impl Fn(Vec3) -> Vec3) {
        let width = quad[0].distance(quad[1]).max(quad[2].distance(quad[3]));
        let size = vec2(width, within(quad, 0.5, 0.0).distance(within(quad, 0.5, 1.0)));
        let stretch = if self.is_solid() { f32::MAX } else { self.by_level([1.0, 1.0, 2.0, 4.0]) };
        let turns = (size.y / (paint.strip.span.max(4.0) * stretch) + 0.5) as usize;
        let coarseness = if size.y < 4.0 { 2.5 * WALL_COARSENESS } else { WALL_COARSENESS };
        let cuts = [self.cuts(size.x, coarseness), turns.max(1)];
        self.sheet(size, cuts, paint, |s, t| (within(quad, s, t), shade(within(quad, s, t))));
    }

    /// The walls around an outline.
    pub fn prism(&mut self, outline: &[Vec2], heights: Range<f32>, paint: Paint) {
        sides(outline).for_each(|(left, right)| self.slab(upright(left, right, heights.clone()), paint));
    }

    /// The walls between two outlines of as many corners.
    pub fn taper(&mut self, low: &[Vec2], high: &[Vec2], heights: Range<f32>, paint: Paint) {
        for ((a, b), (d, c)) in sides(low).zip(sides(high)) {
            let Range { start, end } = heights;
            self.slab([lift(a, start), lift(b, start), lift(c, end), lift(d, end)], paint);
        }
    }

    /// A flat, convex polygon with the strip stretched once across it.
    pub fn plate(&mut self, points: &[Vec3], paint: Paint) {
        let along = (points[1] - points[0]).normalize();
        let up = along.cross(points[2] - points[0]).cross(along).normalize();
        let place = |point: Vec3| vec2((point - points[0]).dot(along), (point - points[0]).dot(up));
        let extent = points.iter().fold(paint.strip.span, |most, &point| most.max(place(point).y));
        self.face(points.iter().map(|&point| {
            let at = place(point) / extent;
            let uv = vec2(1.0 + paint.strip.u(at.x * paint.strip.span), paint.strip.v(at.y.max(0.0)));
            Corner(point, uv, paint.tint * 0.95)
        }));
    }

    /// The top of an outline.
    pub fn lid(&mut self, outline: &[Vec2], height: f32, paint: Paint) {
        self.plate(&outline.iter().map(|&point| lift(point, height)).collect::<Vec<_>>(), paint);
    }

    /// A prism with a lid.
    pub fn block(&mut self, outline: &[Vec2], heights: Range<f32>, paint: Paint) {
        self.lid(outline, heights.end, paint);
        self.prism(outline, heights, paint);
    }

    /// A pointed roof over an outline.
    pub fn spire(&mut self, outline: &[Vec2], heights: Range<f32>, paint: Paint) {
        let tip = lift(centre(outline), heights.end);
        for (left, right) in sides(outline) {
            let (left, right) = (lift(left, heights.start), lift(right, heights.start));
            let slope = tip.distance((left + right) / 2.0);
            let bands = if self.is_near() { (slope / paint.strip.span * 0.7) as usize } else { 1 }.max(1);
            for band in 0..bands {
                let edge = |foot, up| mix(foot, tip, part(band + up, bands));
                let quad = [edge(left, 0), edge(right, 0), edge(right, 1), edge(left, 1)];
                self.plate(&quad[..if band + 1 == bands { 3 } else { 4 }], paint);
            }
        }
    }

    /// A roof whose ridge runs from the outline's front to its back, and its two gables.
    pub fn ridge_roof(&mut self, outline: [Vec2; 4], heights: Range<f32>, roof: Paint, gable: Option<Paint>) {
        let [a, b, c, d] = outline.map(|point| lift(point, heights.start));
        let rise = Vec3::Y * (heights.end - heights.start);
        let (front, back) = ((a + b) / 2.0 + rise, (c + d) / 2.0 + rise);
        self.slab([b, c, back, front], roof);
        self.slab([d, a, front, back], roof);
        if let Some(gable) = gable {
            self.plate(&[a, b, front], gable);
            self.plate(&[c, d, back], gable);
        }
    }

    /// A picture on a quad.
    pub fn picture(&mut self, quad: Quad, picture: Picture, tint: Vec3) {
        let tall = self.is_near() && quad[0].distance(quad[3]) > 7.0;
        let rows = 1 + usize::from(tall);
        self.grid(1, rows, |column, row| {
            let (s, t) = (column as f32, part(row, rows));
            Corner(within(quad, s, t), picture.uv(s, t), tint * 0.95)
        });
    }

    /// A picture seen from both sides.
    pub fn hanging(&mut self, quad @ [a, b, c, d]: Quad, picture: Picture, tint: Vec3) {
        self.picture(quad, picture, tint);
        self.picture([b, a, d, c], picture, tint);
    }

    /// A wall of `count` pictures side by side; from afar, of plain masonry unless they are few.
    pub fn bays(&mut self, quad: Quad, count: usize, picture: Picture, paint: Paint) {
        if self.is_solid() || (self.level == Some(Level::Horizon) && count > 3) {
            return self.slab(quad, paint.shaded(0.88));
        }
        for bay in 0..count {
            let corners = [(0, 0.0), (1, 0.0), (1, 1.0), (0, 1.0)];
            self.picture(corners.map(|(s, t)| within(quad, part(bay + s, count), t)), picture, paint.tint);
        }
    }

    /// A storey of bays about `bay_width` wide around an outline.
    pub fn storey(&mut self, outline: &[Vec2], heights: Range<f32>, bay: (Picture, f32), paint: Paint) {
        for (left, right) in sides(outline) {
            let count = ((left.distance(right) / bay.1 + 0.5) as usize).max(1);
            self.bays(upright(left, right, heights.clone()), count, bay.0, paint);
        }
    }

    /// A smooth body of revolution from (radius, height) pairs, bottom first, wrapped in a picture that
    /// mirrors at every side.
    pub fn lathe(&mut self, foot: Vec3, count: usize, profile: &[(f32, f32)], picture: Picture, tint: Vec3) {
        self.grid(count, profile.len() - 1, |side, row| {
            let (radius, height) = profile[row];
            let point = foot + lift(polar(radius, -TAU * part(side % count, count)), height);
            Corner(point, picture.uv((side % 2) as f32, part(row, profile.len() - 1)), tint)
        });
    }

    /// A thin, three-sided pole.
    pub fn pole(&mut self, from: Vec3, to: Vec3, radius: f32, paint: Paint) {
        let axis = (to - from).normalize();
        let x = axis.any_orthonormal_vector();
        self.grid(3, 1, |side, end| {
            let around = polar(radius, TAU * part(side % 3, 3));
            let point = [from, to][end] + x * around.x + axis.cross(x) * around.y;
            let uv = vec2(end as f32 * 0.1, paint.strip.v(part(side % 3, 6)));
            Corner(point, uv, paint.tint)
        });
    }
}
