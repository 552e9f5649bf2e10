//! Finds and cuts the triangles that the GE would get wrong.
//!
//! The GE clips at the near plane. It loses a triangle if what is left reaches past the guard band, and draws what
//! lies beyond the far plane. Either matters only if the triangle shows. The gap between viewport and band widens
//! with depth, and is metres wide even at the near plane, so a box of triangles is safe when it is deep for its
//! longest edge. One plane test tells that, and only what remains is tested corner by corner.

use glam::{Affine3, Mat4, Vec2, Vec3, Vec4, Vec4Swizzles};
use grapnel_hal::{Color, Cull, FrameVertex, Pick, Polygon, View};

use crate::bounds::Bounds;

/// Pixels from the viewport's centre. The hardware allows 2,047; the rest is room for its rounding.
pub(crate) const BAND: u16 = 1920;

/// Whether all of these vertices of an overlay lie inside the band of any target that the GE has.
pub(crate) fn holds_overlay(vertices: &[FrameVertex]) -> bool {
    // Floats order as their bits do, and one sign bit gathers the answers.
    let room = |pixels: f32| f32::from(BAND - 512).to_bits() as i32 - (pixels.to_bits() as i32 & i32::MAX);
    vertices.iter().fold(0, |all, vertex| all | room(vertex.position.x) | room(vertex.position.y)) >= 0
}

/// A bit for each plane that a point lies outside of.
#[derive(Clone, Copy, Default)]
pub(crate) struct Outside(u8);

impl Outside {
    /// The far plane and the band. The other bits are the near plane and the viewport's sides.
    const TROUBLE: u8 = 0b11;

    /// Whether a triangle with these corners reaches too far, and is not plainly out of sight.
    #[inline(always)]
    pub fn threatens([a, b, c]: [Self; 3]) -> bool {
        (a.0 | b.0 | c.0) & Self::TROUBLE != 0 && a.0 & b.0 & c.0 & !Self::TROUBLE == 0
    }
}

/// A view's frustum and guard band, in the space of some vertices.
#[derive(Clone, Copy, Default)]
pub(crate) struct Guard {
    /// To clip X, clip Y, depth and clip W.
    rows: [Vec4; 4],
    /// How far beyond the viewport's right, left, top and bottom: ±X − W and ±Y − W.
    sides: [Vec4; 4],
    /// The magnitudes of the depth row, which every box needs.
    depth_magnitudes: Vec3,
    /// The band's half size, in half viewports.
    band: Vec2,
    near: f32,
    far: f32,
    perspective: bool,
    /// An edge cannot span the gap between viewport and band where its square times this is under W squared.
    steepness: f32,
}

impl Guard {
    pub fn new(view: &View) -> Self {
        let Mat4 { x_axis: x, y_axis: y, w_axis: w, .. } = view.clip_from_view().transpose();
        let in_view = Self {
            rows: [x, y, Vec4::NEG_Z, w],
            band: f32::from(BAND) * 2.0 / view.viewport.size().to_vec2(),
            near: view.depth.near,
            far: view.depth.far,
            perspective: view.lens.perspective,
            ..Self::default()
        };
        in_view.before(&view.view_from_world)
    }

    /// The same, for vertices that `transform` brings into this one's space.
    pub fn before(&self, transform: &Affine3) -> Self {
        let rows @ [x, y, depth, w] = self.rows.map(|row| {
            transform.matrix3.transpose_mul_vec3(row.xyz()).extend(along(row, transform.translation))
        });
        // From the viewport to the band, |X| − W rises from at most 0 to (band − 1) × W.
        let steepness = |side: Vec3, gap: f32| {
            (side.length_squared() + w.xyz().length_squared() + 2.0 * side.dot(w.xyz()).abs()) / (gap * gap)
        };
        let (across, up) = (steepness(x.xyz(), self.band.x - 1.0), steepness(y.xyz(), self.band.y - 1.0));
        Self {
            rows,
            depth_magnitudes: depth.xyz().abs(),
            sides: [x - w, -x - w, y - w, -y - w],
            steepness: if across > up { across } else { up },
            ..*self
        }
    }

    /// The least and greatest depth in a box.
    #[inline(always)]
    fn depths(&self, bounds: &Bounds) -> [f32; 2] {
        let (middle, spread) = (along(self.rows[2], bounds.center), self.depth_magnitudes.dot(bounds.extent));
        [middle - spread, middle + spread]
    }

    /// Whether the GE is sure to get every triangle in a box right.
    #[inline(always)]
    pub fn clears(&self, bounds: &Bounds) -> bool {
        let [nearest, farthest] = self.depths(bounds);
        let nearest = if nearest > self.near { nearest } else { self.near };
        let (least_w, in_range) = (if self.perspective { nearest } else { 1.0 }, farthest <= self.far);
        (in_range && bounds.edge_squared * self.steepness < least_w * least_w)
            || farthest < self.near
            || self.clears_by_sides(bounds, least_w, in_range)
    }

    /// Whether a box is beside the viewport, or else `in_range` and inside the band.
    fn clears_by_sides(&self, bounds: &Bounds, least_w: f32, in_range: bool) -> bool {
        let (mut inside, gaps) = (in_range, (self.band - 1.0) * least_w);
        let mut is_beyond = |side: usize, gap: f32| {
            let [least, most] = span(self.sides[side], bounds);
            inside &= most < gap;
            least > 0.0
        };
        is_beyond(0, gaps.x) || is_beyond(1, gaps.x) || is_beyond(2, gaps.y) || is_beyond(3, gaps.y) || inside
    }

    /// Whether every point lies inside the band and short of the far plane. Sign bits gather the answers.
    pub fn holds(&self, points: impl Iterator<Item = Vec3>) -> bool {
        let signs = points.map(|point| self.project(point)).fold(0, |signs, p| {
            let room = self.band * p.w - p.xy().abs();
            signs | room.x.to_bits() | room.y.to_bits() | (self.far - p.z).to_bits()
        });
        signs >> 31 == 0
    }

    /// The bits of a pick in a box whose triangles are neither deep enough to be safe nor behind the camera.
    /// `corner` gives a corner of a triangle.
    #[inline(always)]
    pub fn shallow(&self, bounds: &Bounds, pick: Pick, corner: impl Fn(u32, usize) -> Vec3) -> u32 {
        let (plane, near) = (self.rows[2], self.near);
        if !self.perspective || self.depths(bounds)[1] > self.far {
            return pick.bits;
        }
        // Halving the exponent overestimates a square root, by at most 6 %.
        let root = |square: f32| f32::from_bits((square.to_bits() >> 1) + 0x1fc0_0000);
        let deep = root(bounds.edge_squared * self.steepness);
        let length = root(bounds.edge_squared * plane.xyz().length_squared());
        let mut shallow = 0;
        for triangle in pick.triangles() {
            let depth = |n| along(plane, corner(triangle, n));
            let safe = match depth(0) {
                first if first > deep => first > deep + length || depth(1) > deep && depth(2) > deep,
                first => first < near - length || first < near && depth(1) < near && depth(2) < near,
            };
            shallow |= u32::from(!safe) << (triangle - pick.first);
        }
        shallow
    }

    #[inline(always)]
    pub fn project(&self, point: Vec3) -> Vec4 {
        let [x, y, depth, w] = self.rows;
        Vec4::new(along(x, point), along(y, point), along(depth, point), along(w, point))
    }

    /// Compares bits, since floats order as those do and comparing them would stall the console's FPU. Behind the
    /// camera it gives only one of two opposite sides, which can make a hidden triangle seem a threat but never
    /// the reverse.
    #[inline(always)]
    pub fn outside(&self, point: Vec3) -> Outside {
        let p = self.project(point);
        let bits = |value: f32| value.to_bits() as i32;
        let (x, y, depth, w) = (bits(p.x), bits(p.y), bits(p.z), bits(p.w));
        let (across, up) = (x & i32::MAX, y & i32::MAX);
        let past_band = (across > bits(self.band.x * p.w)) | (up > bits(self.band.y * p.w));
        let sides = |side: i32, size: i32| u8::from(size > w) << u8::from(side >= 0);
        let ends = u8::from(depth > bits(self.far)) << 1 | u8::from(depth < bits(self.near)) << 2;
        Outside(u8::from(past_band) | ends | sides(x, across) << 3 | sides(y, up) << 5)
    }

    /// Gives `replace` what is left of a triangle between the near and far planes and inside the band, unless
    /// the near plane was all that cut it.
    pub fn cut(&self, triangle: [Corner; 3], replace: impl FnOnce(&Polygon<Corner>)) {
        let mut polygon = Polygon::new(triangle);
        polygon.cut(|corner| corner.projected.z - self.near, Corner::mix);
        let (band, mut whole) = (self.band, true);
        let planes: [&dyn Fn(Vec4) -> f32; 5] = [
            &|p| self.far - p.z,
            &|p| band.x * p.w + p.x,
            &|p| band.x * p.w - p.x,
            &|p| band.y * p.w + p.y,
            &|p| band.y * p.w - p.y,
        ];
        for distance in planes {
            if polygon.corners().iter().any(|corner| distance(corner.projected) < 0.0) {
                polygon.cut(|corner| distance(corner.projected), Corner::mix);
                whole = false;
            }
        }
        if !whole {
            replace(&polygon);
        }
    }
}

#[inline(always)]
fn along(plane: Vec4, point: Vec3) -> f32 {
    plane.xyz().dot(point) + plane.w
}

/// The least and greatest that [`along`] gives in a box.
#[inline(always)]
fn span(plane: Vec4, bounds: &Bounds) -> [f32; 2] {
    let (middle, spread) = (along(plane, bounds.center), plane.xyz().abs().dot(bounds.extent));
    [middle - spread, middle + spread]
}

/// Whether a projected triangle is culled, or has all of the viewport beyond one of its edges.
pub(crate) fn is_unseen(projected: [Vec4; 3], cull: Cull) -> bool {
    let [a, b, c] = projected.map(Vec4::xyw);
    let edges = [b.cross(c), c.cross(a), a.cross(b)];
    let faces_us = edges[0].dot(a) > 0.0;
    // The viewport is taken a little large, for rounding.
    let excludes =
        |edge: &Vec3| (edge.x.abs() + edge.y.abs()) * 1.02 < if faces_us { -edge.z } else { edge.z };
    cull == if faces_us { Cull::Front } else { Cull::Back } || edges.iter().any(excludes)
}

/// A corner of a triangle that is being cut.
#[derive(Clone, Copy)]
pub(crate) struct Corner {
    pub vertex: FrameVertex,
    pub projected: Vec4,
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
