//! Fills and strokes with smooth edges.

use glam::{Vec2, vec2};
use grapnel_hal::Color;

use super::{Area, Painter};

/// The unit vector of a clock's hand after `turns` from twelve, to within 0.2 %.
pub fn clock_hand(turns: f32) -> Vec2 {
    // A parabola with one correction: a real sine costs thousands of cycles without doubles.
    let sine = |turns: f32| {
        let turns = turns + 64.5;
        let half_turns = 2.0 * (turns - turns as i32 as f32) - 1.0;
        let parabola = 4.0 * half_turns * (1.0 - half_turns.abs());
        parabola * (0.775 + 0.225 * parabola.abs())
    };
    vec2(sine(turns), -sine(turns + 0.25))
}

/// The unit vector a quarter turn from the way from `a` to `b`, or zero if they coincide.
fn normal(a: Vec2, b: Vec2) -> Vec2 {
    let squared = (b - a).length_squared();
    let guess = f32::from_bits(0x5f37_5a86 - (squared.to_bits() >> 1));
    (b - a).perp() * (guess * (1.5 - 0.5 * squared * guess * guess))
}

/// The offset at a corner that keeps both of its edges one unit away, limited at sharp ones.
fn mitre(before: Vec2, after: Vec2) -> Vec2 {
    let spread = 1.0 + before.dot(after);
    (before + after) / if spread > 0.25 { spread } else { 0.25 }
}

impl Painter<'_> {
    /// Fills whole pixels.
    pub fn fill(&mut self, area: Area, color: Color) {
        let Area { min, max } = self.snapped(area);
        self.pixel_quad([min, vec2(max.x, min.y), max, vec2(min.x, max.y)], [color; 4]);
    }

    /// Fills between four corners with hard edges, for shapes that fade out by themselves.
    pub fn quad(&mut self, corners: [Vec2; 4], colors: [Color; 4]) {
        self.pixel_quad(corners.map(|corner| corner * self.scale), colors);
    }

    /// Fills a circle.
    pub fn disc(&mut self, centre: Vec2, radius: f32, color: Color) {
        let (uv, reach) = self.dot(radius * self.scale);
        self.select_page(0);
        self.tile(Area::around(centre * self.scale, Vec2::splat(reach)), uv, self.ink(color));
    }

    /// Fills a rectangle with round corners.
    pub fn rounded(&mut self, area: Area, radius: f32, color: Color) {
        let radius = radius * self.scale;
        let ((uv, reach), ink) = (self.dot(radius), self.ink(color));
        let inner = self.snapped(area).inset(radius, radius);
        let middle = uv.centre();
        let stops = [
            (inner.min - reach, uv.min),
            (inner.min, middle),
            (inner.max, middle),
            (inner.max + reach, uv.max),
        ];
        let first = self.begin_shape(16);
        for (row, v) in stops {
            for (column, u) in stops {
                self.vertex(vec2(column.x, row.y), vec2(u.x, v.y), ink);
            }
        }
        for cell in [0, 1, 2, 4, 5, 6, 8, 9, 10].map(|cell| first + cell) {
            self.join([cell, cell + 1, cell + 5, cell + 4]);
        }
    }

    /// Fills a polygon whose corners run clockwise and can all be seen from the first.
    pub fn polygon<const N: usize>(&mut self, corners: [Vec2; N], color: Color) {
        let (first, ink) = (self.begin_shape(2 * N), self.ink(color));
        let edges: [Vec2; N] = core::array::from_fn(|i| normal(corners[i], corners[(i + 1) % N]));
        for (i, corner) in corners.into_iter().enumerate() {
            let inward = mitre(edges[(i + N - 1) % N], edges[i]) * 0.5;
            self.vertex(corner * self.scale + inward, self.solid, ink);
            self.vertex(corner * self.scale - inward, self.solid, ink.with_alpha(0));
            let [here, next] = [i, (i + 1) % N].map(|corner| first + 2 * corner as u16);
            self.join([here, here + 1, next + 1, next]);
            if (1..N - 1).contains(&i) {
                self.list.indices.extend([first, here, next]);
            }
        }
    }

    /// Draws a line through two or more points, with round ends.
    pub fn line<const N: usize>(&mut self, points: [Vec2; N], width: f32, color: Color) {
        let edge = |i: usize| normal(points[i.min(N - 2)], points[i.min(N - 2) + 1]);
        let across = |i: usize| mitre(edge(i.saturating_sub(1)), edge(i));
        self.stroke(N, |i| (points[i], across(i)), width, color);
    }

    /// Draws part of a circle with round ends, between two of the turns of a [`clock_hand`].
    pub fn arc(&mut self, centre: Vec2, radius: f32, [from, to]: [f32; 2], width: f32, color: Color) {
        let steps = ((to - from).abs() * (14.0 + 0.6 * radius * self.scale)) as usize + 2;
        let step = (to - from) / steps as f32;
        let station = |i: usize| {
            let hand = clock_hand(from + step * i as f32);
            (centre + hand * radius, if to > from { -hand } else { hand })
        };
        self.stroke(steps + 1, station, width, color);
    }

    /// Draws a circle.
    pub fn ring(&mut self, centre: Vec2, radius: f32, width: f32, color: Color) {
        self.arc(centre, radius, [0.0, 1.0], width, color);
    }

    /// Drags a dot's middle row along `count` stations, each a point and the unit offset across the line.
    fn stroke(&mut self, count: usize, station: impl Fn(usize) -> (Vec2, Vec2), width: f32, color: Color) {
        let ((uv, reach), ink) = (self.dot(width * self.scale * 0.5), self.ink(color));
        let (start, end) = (station(0), station(count - 1));
        let capped = start.0.distance_squared(end.0) > 0.01;
        let rungs = count + 2 * usize::from(capped);
        let first = self.begin_shape(2 * rungs);
        let mut rung = |(point, across): (Vec2, Vec2), beyond: f32, v: f32| {
            let (across, point) = (across * reach, point * self.scale - across.perp() * (beyond * reach));
            self.vertex(point - across, vec2(uv.min.x, v), ink);
            self.vertex(point + across, vec2(uv.max.x, v), ink);
        };
        if capped {
            rung(start, -1.0, uv.min.y);
        }
        (0..count).for_each(|i| rung(station(i), 0.0, uv.centre().y));
        if capped {
            rung(end, 1.0, uv.max.y);
        }
        for at in (0..rungs as u16 - 1).map(|i| first + 2 * i) {
            self.join([at, at + 1, at + 3, at + 2]);
        }
    }

    /// Makes room for `count` vertices in a draw that has the dots, and gives the index of the first.
    fn begin_shape(&mut self, count: usize) -> u16 {
        self.select_page(0);
        self.begin(count)
    }

    fn pixel_quad(&mut self, corners: [Vec2; 4], colors: [Color; 4]) {
        let first = self.begin_shape(4);
        for (corner, color) in corners.into_iter().zip(colors) {
            self.vertex(corner, self.solid, self.ink(color));
        }
        self.join([first, first + 1, first + 2, first + 3]);
    }

    /// The dot for a circle of `radius` pixels, and how far from the centre its tile then reaches. It is never
    /// shrunk by much, since that would make its edge harder than a pixel.
    fn dot(&self, radius: f32) -> (Area, f32) {
        let dots = &self.typeface.glyphs.dots;
        let widest = (radius * 2.2) as u16 + 2;
        let dot = dots[dots.partition_point(|dot| dot.size[0] <= widest).saturating_sub(1)];
        let side = f32::from(dot.size[0]);
        (self.uv(dot), radius * side / (side - 2.0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_clock_hand_follows_sine_and_cosine() {
        for step in -200..200 {
            let turns = step as f32 / 97.0;
            let (sine, cosine) = libm::sincosf(turns * core::f32::consts::TAU);
            assert!(clock_hand(turns).abs_diff_eq(vec2(sine, -cosine), 0.002), "{turns}");
        }
    }

    #[test]
    fn a_normal_has_unit_length_or_none() {
        assert!(normal(Vec2::ZERO, vec2(30.0, 40.0)).abs_diff_eq(vec2(-0.8, 0.6), 0.002));
        assert_eq!(normal(Vec2::ONE, Vec2::ONE), Vec2::ZERO);
    }
}
