//! Triangles gathered for one draw, and the shapes that can be made of them.

use alloc::vec::Vec;
use core::f32::consts::TAU;

use glam::{Vec2, Vec3, vec2};
use grapnel_hal::{Beam, Color, FrameVertex, Light, Limits};
use grapnel_sim::math::{self, Norm, ramp};

use super::{Eye, SoftSprite};
use crate::math::round;

const SHADOW: Color = Color::rgb(0x10, 0x14, 0x28);

/// The vertex colour that shows as `color` does, with an opacity from zero to one.
#[inline]
pub fn faded(color: Color, opacity: f32) -> Color {
    color.halved().with_alpha(round(opacity * 255.0) as u8)
}

/// The light on one normal, in 256ths, to tint several colours by.
#[derive(Clone, Copy, Debug, Default)]
pub struct Shade([u32; 3]);

impl Shade {
    /// The light that falls on a surface with this unit normal.
    #[inline]
    pub fn new(light: &Light, normal: Vec3) -> Self {
        let [sun, sky] = &light.beams;
        // A number with the sign bit set becomes zero, with no branch.
        let facing = |beam: &Beam| {
            let bits = normal.dot(beam.direction).to_bits() as i32;
            f32::from_bits((bits & !(bits >> 31)) as u32)
        };
        let sum = light.ambient + sun.color * facing(sun) + sky.color * facing(sky);
        Self((sum * 256.0).to_array().map(|channel| (round(channel) as u32).min(256)))
    }

    /// The same light, less some 256ths of itself.
    #[inline]
    pub fn dimmed(self, by: u32) -> Self {
        Self(self.0.map(|channel| (channel * (256 - by)) >> 8))
    }

    /// A colour in this light, as it shows.
    #[inline]
    pub fn shown(self, color: Color) -> Color {
        let Color { r, g, b, a } = self.on(color);
        Color::rgba(r.saturating_mul(2), g.saturating_mul(2), b.saturating_mul(2), a)
    }

    /// The vertex colour of a colour in this light.
    #[inline]
    pub fn on(self, color: Color) -> Color {
        let lit = |channel: u8, light: u32| ((u32::from(channel) * light) >> 8) as u8;
        Color::rgb(lit(color.r, self.0[0]), lit(color.g, self.0[1]), lit(color.b, self.0[2]))
    }
}

/// A step in the profile of a [`Batch::rod`]: how far along from zero to one, the radius, and the colour.
pub type Hoop = (f32, f32, Color);

const MOST_SIDES: usize = 8;

/// Triangles made for one frame, which [`Frame::batch`](crate::Frame::batch) draws all at once. A shape that would
/// take it over its limit is left out whole.
#[derive(Debug)]
pub struct Batch {
    vertices: Vec<FrameVertex>,
    triangles: Vec<[u16; 3]>,
    limit: usize,
    /// The corners of a regular polygon for each number of sides.
    polygons: [[Vec2; MOST_SIDES]; MOST_SIDES + 1],
    /// For the rod that is being made, the way out to each corner and the light there.
    spokes: [(Vec3, Shade); MOST_SIDES],
}

impl Batch {
    /// The most triangles that any batch holds, so that their vertices fit one draw.
    pub const MOST_TRIANGLES: usize = Limits::CORE.vertices as usize / 3;

    /// A batch with memory for at most this many triangles, so that it never allocates again.
    pub fn new(triangles: usize) -> Self {
        let mut batch = Self::growing(triangles);
        // No shape has more than two vertices for each triangle.
        batch.vertices.reserve_exact(2 * batch.limit);
        batch.triangles.reserve_exact(batch.limit);
        batch
    }

    /// A batch that takes memory as it needs it.
    pub(crate) fn growing(triangles: usize) -> Self {
        let corner = |sides: usize, side: usize| {
            Vec2::from(math::sin_cos(TAU * (side as f32 + 0.5) / sides.max(1) as f32))
        };
        Self {
            vertices: Vec::new(),
            triangles: Vec::new(),
            limit: triangles.min(Self::MOST_TRIANGLES),
            polygons: core::array::from_fn(|sides| core::array::from_fn(|side| corner(sides, side))),
            spokes: Default::default(),
        }
    }

    /// The corners of its triangles.
    pub fn vertices(&self) -> &[FrameVertex] {
        &self.vertices
    }

    /// Its triangles, as indices into [`Self::vertices`].
    #[inline]
    pub fn triangles(&self) -> &[[u16; 3]] {
        &self.triangles
    }

    /// Empties the batch and keeps its memory.
    pub fn clear(&mut self) {
        self.vertices.clear();
        self.triangles.clear();
    }

    /// Whether this many more triangles fit.
    #[inline]
    fn has_room(&self, triangles: usize) -> bool {
        self.triangles.len() + triangles <= self.limit
    }

    pub(crate) fn mesh(&mut self, vertices: impl Iterator<Item = FrameVertex>, triangles: &[[u16; 3]]) {
        if self.has_room(triangles.len()) {
            let first = self.vertices.len() as u16;
            self.vertices.extend(vertices);
            self.triangles.extend(triangles.iter().map(|triangle| triangle.map(|index| first + index)));
        }
    }

    /// Adds four corners, in order around their edge.
    pub fn quad(&mut self, corners: [FrameVertex; 4]) {
        self.mesh(corners.into_iter(), &[[0, 1, 2], [0, 2, 3]]);
    }

    /// Adds a sheet of `rows` of `columns` vertices each, at least two of either.
    pub fn sheet(
        &mut self,
        rows: usize,
        columns: usize,
        mut vertex: impl FnMut(usize, usize) -> FrameVertex,
    ) {
        if !self.has_room(2 * (rows - 1) * (columns - 1)) {
            return;
        }
        for row in 0..rows {
            for column in 0..columns {
                let (here, width) = (self.vertices.len() as u16, columns as u16);
                self.vertices.push(vertex(row, column));
                if row > 0 && column > 0 {
                    self.triangles.push([here - width - 1, here - 1, here]);
                    self.triangles.push([here - width - 1, here, here - width]);
                }
            }
        }
    }

    /// Adds a soft sprite that reaches from its centre along two axes.
    pub fn sprite(&mut self, sprite: SoftSprite, centre: Vec3, [right, up]: [Vec3; 2], color: Color) {
        self.sheet(2, 2, |row, column| {
            let at = vec2([-1.0, 1.0][column], [-1.0, 1.0][row]);
            FrameVertex::new(centre + right * at.x - up * at.y, sprite.uv(at), color)
        });
    }

    /// Adds a cloud that faces the eye, turned by an angle that `seed` decides.
    pub fn puff(&mut self, eye: &Eye, centre: Vec3, radius: f32, seed: u32, color: Color, opacity: f32) {
        let opacity = opacity * Self::puff_fade(eye, centre, radius);
        if opacity > 0.02 {
            let axes = eye.facing(radius, math::chance(seed) * 3.0 - 1.5);
            self.sprite(SoftSprite::Puff, centre, axes, faded(color, opacity));
        }
    }

    /// A cloud fades as it nears the eye, where it would blind the player and cost a screen of fill.
    pub(crate) fn puff_fade(eye: &Eye, centre: Vec3, radius: f32) -> f32 {
        ramp(2.0 * radius + 0.5, 4.0 * radius + 2.0, eye.depth(centre))
    }

    /// Adds a soft round shadow on the plane through `point`.
    pub fn blob_shadow(&mut self, eye: &Eye, point: Vec3, normal: Vec3, radius: f32, opacity: f32) {
        let across = normal.any_orthonormal_vector() * radius;
        let centre = point + normal * eye.lift(point);
        self.shadow(SoftSprite::Glow, centre, [across, across.cross(normal)], opacity);
    }

    /// Adds a soft sprite in the colour of shade.
    pub fn shadow(&mut self, sprite: SoftSprite, centre: Vec3, axes: [Vec3; 2], opacity: f32) {
        self.sprite(sprite, centre, axes, faded(SHADOW, opacity));
    }

    /// Adds a glowing line that faces the eye and fades toward both ends.
    pub fn streak(&mut self, eye: &Eye, ends: [Vec3; 2], width: f32, color: Color) {
        let corners =
            ends.map(|end| [-1.0, 1.0].map(|edge| eye.line_edge(end, ends[1] - ends[0], width, edge)));
        self.sheet(2, 2, |end, edge| {
            let at = vec2(edge as f32, end as f32) * 2.0 - 1.0;
            FrameVertex::new(corners[end][edge], SoftSprite::Glow.uv(at), color)
        });
    }

    /// Adds a lit rod of up to eight sides, with at least two hoops. `across` is a unit vector about square to it.
    pub fn rod(
        &mut self,
        light: &Light,
        [from, to]: [Vec3; 2],
        across: Vec3,
        sides: usize,
        profile: &[Hoop],
    ) {
        let hoops = profile.iter().filter(|hoop| hoop.1 > 0.0).count();
        let open_ends = [profile[0], profile[profile.len() - 1]].iter().filter(|hoop| hoop.1 > 0.0).count();
        if !self.has_room(sides * (2 * hoops - open_ends)) {
            return;
        }
        let along = to - from;
        let up = along.cross(across).unit();
        let spokes = &mut self.spokes[..sides];
        for (spoke, corner) in spokes.iter_mut().zip(&self.polygons[sides]) {
            let outward = across * corner.x + up * corner.y;
            *spoke = (outward, Shade::new(light, outward));
        }
        // Where the hoop before begins, and the step between its vertices: none for a single point.
        let mut before = None;
        for &(share, radius, color) in profile {
            let (first, centre) = (self.vertices.len() as u16, from + along * share);
            if radius > 0.0 {
                let corner = |&(outward, shade): &(Vec3, Shade)| {
                    FrameVertex::new(centre + outward * radius, Vec2::ZERO, shade.on(color))
                };
                self.vertices.extend(spokes.iter().map(corner));
            } else {
                let shade =
                    Shade::new(light, if before.is_some() { across.cross(up) } else { up.cross(across) });
                self.vertices.push(FrameVertex::new(centre, Vec2::ZERO, shade.on(color)));
            }
            let step = u16::from(radius > 0.0);
            if let Some((last, last_step)) = before.replace((first, step)) {
                let edges = || {
                    (0..sides as u16).map(|side| (side, if side + 1 == sides as u16 { 0 } else { side + 1 }))
                };
                if last_step > 0 {
                    let toward = |(side, next)| [last + side, last + next, first + next * step];
                    self.triangles.extend(edges().map(toward));
                }
                if step > 0 {
                    let back = |(side, next)| [last + side * last_step, first + next, first + side];
                    self.triangles.extend(edges().map(back));
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SPINDLE: [Hoop; 4] = [
        (0.0, 0.0, Color::WHITE),
        (0.3, 1.0, Color::WHITE),
        (0.7, 1.0, Color::WHITE),
        (1.0, 0.0, Color::WHITE),
    ];

    fn spindle(batch: &mut Batch) {
        batch.rod(&Light::default(), [Vec3::ZERO, Vec3::Y], Vec3::X, 5, &SPINDLE);
    }

    #[test]
    fn a_rod_with_pointed_ends_is_closed() {
        let mut batch = Batch::new(20);
        spindle(&mut batch);
        let edges: Vec<_> =
            batch.triangles.iter().flat_map(|t| [(t[0], t[1]), (t[1], t[2]), (t[2], t[0])]).collect();
        assert_eq!((batch.triangles.len(), batch.vertices.len()), (20, 12));
        assert!(edges.iter().all(|&(from, to)| edges.contains(&(to, from))));
    }

    #[test]
    fn a_full_batch_leaves_shapes_out_rather_than_grow() {
        let mut batch = Batch::new(45);
        let room = (batch.vertices.capacity(), batch.triangles.capacity());
        for _ in 0..10 {
            spindle(&mut batch);
            batch.sprite(SoftSprite::Glow, Vec3::ZERO, [Vec3::X, Vec3::Y], Color::WHITE);
        }
        assert_eq!(
            (batch.triangles.len(), (batch.vertices.capacity(), batch.triangles.capacity())),
            (44, room)
        );
        assert!(
            batch.triangles.as_flattened().iter().all(|&index| usize::from(index) < batch.vertices.len())
        );
    }
}
