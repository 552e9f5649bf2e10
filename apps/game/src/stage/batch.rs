//! Triangles gathered for one draw, and the shapes that the stage makes of them.

use alloc::vec::Vec;
use core::f32::consts::TAU;

use glam::{Vec2, Vec3, vec2};
use grapnel_hal::{Color, FrameVertex, Light, Quad};
use grapnel_sim::math::{self, Norm, max};

/// The quarters of the sprite sheet.
#[derive(Clone, Copy, Debug)]
pub enum Sprite {
    Puff,
    Wisp,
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

    pub fn dimmed(self, share: f32) -> Self {
        let share = (share * 256.0) as i32 as u32;
        Self(self.0.map(|channel| (channel * share) >> 8))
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
    pub indices: Vec<u16>,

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
            indices: Vec::with_capacity(3 * triangles),

            polygons: core::array::from_fn(|sides| core::array::from_fn(|side| corner(sides, side))),
        }
    }

    pub fn clear(&mut self) {
        self.vertices.clear();
        self.indices.clear();
    }

    pub fn triangles(&self) -> usize {
        self.indices.len() / 3
    }

    /// Whether this many more triangles fit.
    fn has_room(&self, triangles: usize) -> bool {
        self.triangles() + triangles <= self.vertices.capacity() / 2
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
                    let corners = [here - width - 1, here - 1, here, here - width];
                    self.indices.extend(Quad::INDICES.map(|corner| corners[usize::from(corner)]));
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

    /// A lit rod of up to eight sides. `across` is a unit vector that is not along it.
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
                let shade = Shade::new(light, along.unit() * if before.is_some() { 1.0 } else { -1.0 });
                self.vertices.push(FrameVertex::new(centre, Vec2::ZERO, shade.on(color)));
            }
            let step = u16::from(radius > 0.0);
            if let Some((last, last_step)) = before.replace((first, step)) {
                for side in 0..sides as u16 {
                    let next = if side + 1 == sides as u16 { 0 } else { side + 1 };
                    if last_step > 0 {
                        self.indices.extend([last + side, last + next, first + next * step]);
                    }
                    if step > 0 {
                        self.indices.extend([last + side * last_step, first + next, first + side]);
                    }
                }
            }
        }
    }
}
