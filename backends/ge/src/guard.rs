//! Finds and cuts the triangles that the GE would get wrong.
//!
//! A triangle is lost when it shows on screen and also reaches past the guard band. The gap between the two
//! widens with depth, so a box of triangles is safe when it is deep for its longest edge, which one plane test
//! tells. What remains is tested corner by corner.

use glam::{Affine3, Mat4, Vec2, Vec3, Vec4};
use grapnel_hal::{Color, FrameVertex, Polygon, View};

use crate::bounds::Bounds;

/// Pixels from the viewport's centre. The hardware allows 2,047; the rest is room for its rounding.
pub(crate) const BAND: u16 = 1920;

/// A bit for each plane that a point lies outside of, in the order of [`Guard::distances`].
#[derive(Clone, Copy, Default)]
pub(crate) struct Outside(u32);

impl Outside {
    const CUTTING: u32 = 0b00_0011_1111;
    const HIDING: u32 = 0b11_1100_0011;
    const FAR: u32 = 0b10;
}

/// What to do with some triangles.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Verdict {
    /// The GE draws them correctly, or draws nothing of them.
    Safe,
    /// They need a closer look, or cutting.
    AtRisk,
}

impl Verdict {
    /// From the planes that all of some points are outside of, and those that any is.
    fn of(all: u32, any: u32) -> Self {
        // Beyond the far plane the GE would clamp depth and draw, so only the other planes hide a triangle from it.
        let hidden = all & Outside::HIDING & !Outside::FAR != 0;
        if hidden || any & Outside::CUTTING == 0 { Self::Safe } else { Self::AtRisk }
    }

    #[inline(always)]
    pub fn of_triangle([a, b, c]: [Outside; 3]) -> Self {
        Self::of(a.0 & b.0 & c.0, a.0 | b.0 | c.0)
    }
}

/// A view's frustum and guard band, in the space of some vertices.
#[derive(Clone, Copy, Default)]
pub(crate) struct Guard {
    /// To clip X, clip Y, depth and clip W.
    projection: Mat4,
    /// The band's half size, in half viewports.
    band: Vec2,
    near: f32,
    far: f32,
    perspective: bool,
}

impl Guard {
    pub fn new(view: &View) -> Self {
        let mut rows = view.clip_from_world().transpose();
        rows.z_axis = -Mat4::from(view.view_from_world).row(2);
        Self {
            projection: rows.transpose(),
            band: f32::from(BAND) * 2.0 / view.viewport.size().to_vec2(),
            near: view.depth.near,
            far: view.depth.far,
            perspective: view.lens.perspective,
        }
    }

    /// The same, for vertices that `transform` brings into this one's space.
    pub fn before(&self, transform: &Affine3) -> Self {
        let (p, m) = (&self.projection, &transform.matrix3);
        let turn = |v: Vec3| p.x_axis * v.x + p.y_axis * v.y + p.z_axis * v.z;
        let projection = Mat4::from_cols(
            turn(m.x_axis),
            turn(m.y_axis),
            turn(m.z_axis),
            self.project(transform.translation),
        );
        Self { projection, ..*self }
    }

    #[inline(always)]
    fn project(&self, point: Vec3) -> Vec4 {
        let p = &self.projection;
        p.x_axis * point.x + p.y_axis * point.y + p.z_axis * point.z + p.w_axis
    }

    /// How far inside each plane a projected point lies: near, far, the band's left, right, bottom and top, then
    /// the viewport's. `one` is 1 for a point and 0 for a direction.
    #[inline(always)]
    fn distances(&self, p: Vec4, one: f32) -> [f32; 10] {
        let band = self.band * p.w;
        let (near, far) = (p.z - self.near * one, self.far * one - p.z);
        [
            near,
            far,
            band.x + p.x,
            band.x - p.x,
            band.y + p.y,
            band.y - p.y,
            p.w + p.x,
            p.w - p.x,
            p.w + p.y,
            p.w - p.y,
        ]
    }

    /// As the signs of [`Self::distances`], for under half the work: floats order as their bits do. It gives one
    /// bit for all four sides of the band, and behind the camera only the nearer of two opposite sides, which
    /// can make a hidden triangle seem at risk but never the reverse.
    #[inline(always)]
    pub fn outside(&self, point: Vec3) -> Outside {
        let p = self.project(point);
        let bits = |value: f32| value.to_bits() as i32;
        let (x, y, depth, w) = (bits(p.x), bits(p.y), bits(p.z), bits(p.w));
        let (across, up) = (x & i32::MAX, y & i32::MAX);
        let past_band = (across > bits(self.band.x * p.w)) | (up > bits(self.band.y * p.w));
        let sides = |side: i32, size: i32| u32::from(size > w) << u32::from(side >= 0);
        let ends = u32::from(depth < bits(self.near)) | u32::from(depth > bits(self.far)) << 1;
        Outside(ends | u32::from(past_band) << 2 | sides(x, across) << 6 | sides(y, up) << 8)
    }

    /// Prepares to judge boxes.
    pub fn sieve(&self) -> Sieve<'_> {
        let (x, y, depth, w) =
            (self.projection.row(0), self.projection.row(1), self.projection.row(2), self.projection.row(3));
        // A visible point is at least (band − 1) × W inside a band's plane, over the length of that plane's normal.
        let steepest = |side: Vec4, band: f32| {
            let (side, w) = (side.truncate(), w.truncate() * band);
            (side.length_squared() + w.length_squared() + 2.0 * side.dot(w).abs())
                / ((band - 1.0) * (band - 1.0))
        };
        let (across, down) = (steepest(x, self.band.x), steepest(y, self.band.y));
        Sieve {
            guard: self,
            depth,
            depth_spread: depth.truncate().abs(),
            steepness: if across > down { across } else { down },
            spreads: None,
        }
    }

    /// What is left of a triangle inside the near and far planes and the band.
    pub fn cut(&self, triangle: [FrameVertex; 3]) -> Polygon<Corner> {
        let corner = |vertex: FrameVertex| Corner { vertex, projected: self.project(vertex.position) };
        let mut polygon = Polygon::new(triangle.map(corner));
        for plane in 0..Outside::CUTTING.count_ones() as usize {
            polygon.cut(|corner| self.distances(corner.projected, 1.0)[plane], Corner::mix);
        }
        polygon
    }
}

/// The sign bits of some distances. Float comparisons would each stall the console's FPU.
#[inline(always)]
fn signs(distances: [f32; 10]) -> u32 {
    let mut bits = 0;
    for (plane, distance) in distances.iter().enumerate() {
        bits |= (distance.to_bits() >> 31) << plane;
    }
    bits
}

/// Judges boxes against a [`Guard`].
pub(crate) struct Sieve<'a> {
    guard: &'a Guard,
    depth: Vec4,
    depth_spread: Vec3,
    /// An edge cannot span the gap between viewport and band where its square times this is under W squared.
    steepness: f32,
    /// How much each plane's distance changes per unit along each axis; most meshes never need it.
    spreads: Option<[[f32; 10]; 3]>,
}

impl Sieve<'_> {
    #[inline(always)]
    pub fn judge(&mut self, bounds: &Bounds) -> Verdict {
        let Guard { near, far, perspective, .. } = *self.guard;
        let (depth, spread) =
            (self.depth.truncate().dot(bounds.center) + self.depth.w, self.depth_spread.dot(bounds.extent));
        let nearest = if depth - spread > near { depth - spread } else { near };
        let w = if perspective { nearest } else { 1.0 };
        if depth + spread < near || (depth + spread <= far && bounds.edge_squared * self.steepness < w * w) {
            return Verdict::Safe;
        }
        self.judge_by_planes(bounds)
    }

    /// A test that clears most triangles in a box by the depth of one corner.
    pub fn by_one_corner(&self, bounds: &Bounds) -> impl Fn(Vec3) -> bool + use<> {
        // Halving the exponent overestimates a square root, by at most 6 %.
        let root = |square: f32| f32::from_bits((square.to_bits() >> 1) + 0x1fc0_0000);
        let (Guard { near, far, perspective, .. }, plane) = (*self.guard, self.depth);
        let span = root(bounds.edge_squared * plane.truncate().length_squared());
        let deep =
            if perspective { root(bounds.edge_squared * self.steepness) + span } else { f32::INFINITY };
        let (behind, short_of_far) = (near - span, far - span);
        move |corner| {
            let depth = plane.truncate().dot(corner) + plane.w;
            if depth > deep { depth <= short_of_far } else { depth < behind }
        }
    }

    fn judge_by_planes(&mut self, bounds: &Bounds) -> Verdict {
        let guard = self.guard;
        let along = |axis| guard.distances(guard.projection.col(axis), 0.0).map(f32::abs);
        let [x, y, z] = self.spreads.get_or_insert_with(|| [along(0), along(1), along(2)]);
        let mut most = guard.distances(guard.project(bounds.center), 1.0);
        let mut least = most;
        for plane in 0..most.len() {
            let spread = x[plane] * bounds.extent.x + y[plane] * bounds.extent.y + z[plane] * bounds.extent.z;
            most[plane] += spread;
            least[plane] -= spread;
        }
        Verdict::of(signs(most), signs(least))
    }
}

/// A corner of a cut triangle.
#[derive(Clone, Copy)]
pub(crate) struct Corner {
    pub vertex: FrameVertex,
    projected: Vec4,
}

impl Corner {
    fn mix(inside: &Self, outside: &Self, share: f32) -> Self {
        let (from, to) = (&inside.vertex, &outside.vertex);
        let part = (share * 4096.0) as i32;
        let channel = |from: u8, to: u8| {
            (i32::from(from) + (((i32::from(to) - i32::from(from)) * part + 2048) >> 12)) as u8
        };
        let (a, b) = (from.color, to.color);
        let color = Color::rgba(channel(a.r, b.r), channel(a.g, b.g), channel(a.b, b.b), channel(a.a, b.a));
        let position = from.position + (to.position - from.position) * share;
        Self {
            vertex: FrameVertex::new(position, from.uv + (to.uv - from.uv) * share, color),
            projected: inside.projected + (outside.projected - inside.projected) * share,
        }
    }
}
