//! Triangles gathered for one draw, and the shapes that the stage makes of them.

use alloc::vec::Vec;
use core::f32::consts::TAU;

use glam::{Vec2, Vec3, vec2};
use grapnel_hal::{Color, FrameVertex, Light};
use grapnel_sim::math::{self, Norm, max};

/// The quarters of the sprite sheet.
#[derive(Clone, Copy, Debug)]
pub enum Sprite {
    Puff,
    /// Round, and solid to near its edge.
    Blot,
    /// Round, and fading evenly to its edge.
    Glow,
    Star,
}

impl Sprite {
    /// The texture coordinate of a point from (−1, −1) to (1, 1) across the sprite.
    pub fn uv(self, at: Vec2) -> Vec2 {
        vec2((self as u8 % 2).into(), (self as u8 / 2).into()) * 0.5 + 0.25 + at * 0.24
    }
}

/// `0xRRGGBB` as an opaque colour.
pub const fn rgb(hex: u32) -> Color {
    Color::rgb((hex >> 16) as u8, (hex >> 8) as u8, hex as u8)
}

/// A colour that shows as `color` does, with an opacity from zero to one.
pub fn faded(color: Color, opacity: f32) -> Color {
    color.halved().with_alpha((opacity * 255.0) as i32 as u8)
}

/// The light on one normal, in 256ths, to tint several colours by.
#[derive(Clone, Copy, Debug, Default)]
pub struct Shade([u32; 3]);

impl Shade {
    pub fn new(light: &Light, normal: Vec3) -> Self {
        let [sun, sky] = &light.beams;
        let sum = light.ambient
            + sun.color * max(normal.dot(sun.direction), 0.0)
            + sky.color * max(normal.dot(sky.direction), 0.0);
        Self((sum * 256.0).to_array().map(|channel| (channel as i32).min(256) as u32))
    }

    /// Less some 256ths of itself.
    pub fn dimmed(self, by: u32) -> Self {
        Self(self.0.map(|channel| (channel * (256 - by)) >> 8))
    }

    /// A colour in this light, as it shows.
    pub fn shown(self, color: Color) -> Color {
        let Color { r, g, b, a } = self.on(color);
        Color::rgba(r.saturating_mul(2), g.saturating_mul(2), b.saturating_mul(2), a)
    }

    /// The vertex colour of a colour in this light.
    pub fn on(self, color: Color) -> Color {
        let lit = |channel: u8, light: u32| ((u32::from(channel) * light) >> 8) as u8;
        Color::rgb(lit(color.r, self.0[0]), lit(color.g, self.0[1]), lit(color.b, self.0[2]))
    }
}

/// A step in the profile of a [`Batch::rod`]: how far along from zero to one, the radius, and the colour.
pub type Hoop = (f32, f32, Color);

const MOST_SIDES: usize = 8;

/// One draw's triangles. It never grows: a shape that does not fit is left out whole.
#[derive(Debug)]
pub struct Batch {
    pub vertices: Vec<FrameVertex>,
    pub triangles: Vec<[u16; 3]>,

    /// The corners of a regular polygon for each number of sides.
    polygons: [[Vec2; MOST_SIDES]; MOST_SIDES + 1],
}

impl Batch {
    /// Room for at most this many triangles; there are never more than two vertices for each.
    pub fn new(triangles: usize) -> Self {
        let corner = |sides: usize, side: usize| {
            Vec2::from(math::sin_cos(TAU * (side as f32 + 0.5) / sides.max(1) as f32))
        };
        Self {
            vertices: Vec::with_capacity(2 * triangles),
            triangles: Vec::with_capacity(triangles),

            polygons: core::array::from_fn(|sides| core::array::from_fn(|side| corner(sides, side))),
        }
    }

    pub fn clear(&mut self) {
        self.vertices.clear();
        self.triangles.clear();
    }

    /// Whether this many more triangles fit.
    fn has_room(&self, triangles: usize) -> bool {
        self.triangles.len() + triangles <= self.triangles.capacity()
    }

    /// A sheet of `rows` of `columns` vertices each.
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

    /// A sprite that reaches from its centre along two axes.
    pub fn sprite(&mut self, sprite: Sprite, centre: Vec3, [right, up]: [Vec3; 2], color: Color) {
        self.sheet(2, 2, |row, column| {
            let at = vec2([-1.0, 1.0][column], [-1.0, 1.0][row]);
            FrameVertex::new(centre + right * at.x - up * at.y, sprite.uv(at), color)
        });
    }

    /// A lit rod of up to eight sides. `across` is a unit vector about square to it.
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
        let mut spokes = [(Vec3::ZERO, Shade::default()); MOST_SIDES];
        for (spoke, corner) in spokes.iter_mut().zip(&self.polygons[sides][..sides]) {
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
                self.vertices.extend(spokes[..sides].iter().map(corner));
            } else {
                let shade =
                    Shade::new(light, if before.is_some() { across.cross(up) } else { up.cross(across) });
                self.vertices.push(FrameVertex::new(centre, Vec2::ZERO, shade.on(color)));
            }
            let step = u16::from(radius > 0.0);
            if let Some((last, last_step)) = before.replace((first, step)) {
                for side in 0..sides as u16 {
                    let next = if side + 1 == sides as u16 { 0 } else { side + 1 };
                    if last_step > 0 {
                        self.triangles.push([last + side, last + next, first + next * step]);
                    }
                    if step > 0 {
                        self.triangles.push([last + side * last_step, first + next, first + side]);
                    }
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
            batch.sprite(Sprite::Glow, Vec3::ZERO, [Vec3::X, Vec3::Y], Color::WHITE);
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
