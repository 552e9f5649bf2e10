//! A small anti-aliased painter. Shapes are signed distances in pixels; light falls from the top left.

use glam::{Vec2, Vec3, vec2};

use crate::generator::random::{hash, noise, whole};

/// Left, top, right, bottom.
pub type Rect = [f32; 4];

pub fn grown([left, top, right, bottom]: Rect, by: f32) -> Rect {
    [left - by, top - by, right + by, bottom + by]
}

/// The shape of an opening's top.
#[derive(Clone, Copy, PartialEq)]
pub enum Head {
    Flat,
    Round,
    Pointed,
}

/// Signed distance from `point` to an opening that fills `rect`.
pub fn opening([left, top, right, bottom]: Rect, head: Head, point: Vec2) -> f32 {
    let (half, aside) = ((right - left) / 2.0, (point.x - left.midpoint(right)).abs());
    let (radius, spring) = match head {
        Head::Flat => return (aside - half).max(top - point.y).max(point.y - bottom),
        Head::Round => (half, top + half),
        Head::Pointed => (half * 1.8, top + half * 1.612),
    };
    let arch = vec2(aside + radius - half, (point.y - spring).min(0.0)).length() - radius;
    arch.max(point.y - bottom)
}

/// Mottling from -1 to 1, in cells of `size` pixels and smaller, that repeats every 1,024 along x.
pub fn mottle(point: Vec2, size: Vec2, salt: u32) -> f32 {
    let octave = |size: Vec2, salt| noise(point.x / size.x, point.y / size.y, (1024.0 / size.x) as i32, salt);
    0.65 * octave(size, salt) + 0.35 * octave(size / 4.0, salt + 1)
}

/// One stone of a coursed wall or pavement.
pub struct Stone {
    /// From 0 to 1, the same all over the stone.
    pub chance: f32,
    /// Pixels from its top left corner, and to its bottom right one.
    pub from: Vec2,
    pub to: Vec2,
}

impl Stone {
    /// The stone under `point`, in courses of stones that average `size` and repeat every 1,024 along x.
    pub fn at(point: Vec2, size: Vec2, unevenness: f32, salt: u32) -> Self {
        let (course, count) = (whole(point.y / size.y), (1024.0 / size.x + 0.5) as i32);
        let along =
            point.x * count as f32 / 1024.0 + course as f32 * 0.5 + hash(course, 0, salt) * unevenness;
        let joint =
            |index: i32| index as f32 + (hash(index.rem_euclid(count), course, salt) - 0.5) * unevenness;
        let near = whole(along + 0.5);
        let index = near - i32::from(along < joint(near));
        let from = vec2((along - joint(index)) * size.x, point.y - course as f32 * size.y);
        let to = vec2((joint(index + 1) - along) * size.x, size.y - from.y);
        Self { chance: hash(index.rem_euclid(count), course, salt + 1), from, to }
    }

    /// Pixels to the nearest joint.
    pub fn inset(&self) -> f32 {
        self.from.min(self.to).min_element()
    }

    /// Dressed with a lit upper edge and a dark joint; `contrast` is how much stones differ.
    pub fn dressed(&self, color: Vec3, contrast: f32) -> Vec3 {
        let warmth = ((self.chance * 37.0) % 1.0 - 0.5) * contrast * 0.5;
        let face = color
            * (1.0 + (self.chance - 0.5) * contrast)
            * Vec3::new(1.0 + warmth * 0.4, 1.0, 1.0 - warmth * 0.6);
        let bevel = 0.07 * (2.0 - self.from.min_element()).clamp(0.0, 1.0);
        face * (1.0 + bevel - 0.3 * (1.4 - self.to.min_element()).clamp(0.0, 1.0))
    }
}

/// sRGB pixels.
pub struct Canvas {
    width: u32,
    pixels: Vec<Vec3>,
}

impl Canvas {
    pub fn new(width: u32, height: u32, color: impl Fn(Vec2) -> Vec3) -> Self {
        let pixel = |index| color(vec2((index % width) as f32, (index / width) as f32) + 0.5);
        Self { width, pixels: (0..width * height).map(pixel).collect() }
    }

    pub fn pixels(&self) -> impl Iterator<Item = (u32, u32, Vec3)> + '_ {
        (0..).zip(&self.pixels).map(|(index, &color)| (index % self.width, index / self.width, color))
    }

    /// Scales the picture so that its mean is the grey `level`.
    pub fn levelled(mut self, level: f32) -> Self {
        let rows = self.pixels.chunks(self.width as usize).map(|row| row.iter().sum::<Vec3>());
        let gain = level * self.pixels.len() as f32 / rows.sum::<Vec3>();
        self.pixels.iter_mut().for_each(|pixel| *pixel *= gain);
        self
    }

    /// Recolours what lies inside `shape`; `brush` gets the point, its depth inside, and the old colour.
    pub fn paint(
        &mut self,
        bounds: Rect,
        shape: impl Fn(Vec2) -> f32,
        brush: impl Fn(Vec2, f32, Vec3) -> Vec3,
    ) {
        let [left, top, right, bottom] = grown(bounds, 1.0).map(|edge| edge.max(0.0) as u32);
        for y in top..(bottom + 1).min(self.pixels.len() as u32 / self.width) {
            for x in left..(right + 1).min(self.width) {
                let point = vec2(x as f32, y as f32) + 0.5;
                let depth = -shape(point);
                if depth > -0.5 {
                    let pixel = &mut self.pixels[(y * self.width + x) as usize];
                    *pixel = pixel.lerp(brush(point, depth, *pixel), (depth + 0.5).min(1.0));
                }
            }
        }
    }

    pub fn opening(&mut self, rect: Rect, head: Head, brush: impl Fn(Vec2, f32, Vec3) -> Vec3) {
        self.paint(rect, |point| opening(rect, head, point), brush);
    }

    pub fn rect(&mut self, rect: Rect, color: Vec3) {
        self.opening(rect, Head::Flat, |_, _, _| color);
    }

    /// Darkens a rectangle by `top` at its top and `bottom` at its bottom.
    pub fn shade(&mut self, rect: Rect, top: f32, bottom: f32) {
        let factor = |y: f32| top + (bottom - top) * ((y - rect[1]) / (rect[3] - rect[1])).clamp(0.0, 1.0);
        self.opening(rect, Head::Flat, |point, _, old| old * factor(point.y));
    }

    pub fn disc(&mut self, middle: Vec2, radius: f32, brush: impl Fn(Vec2, f32, Vec3) -> Vec3) {
        let bounds = grown([middle.x, middle.y, middle.x, middle.y], radius);
        self.paint(bounds, |point| point.distance(middle) - radius, brush);
    }

    /// A shaded ball.
    pub fn ball(&mut self, middle: Vec2, radius: f32, color: Vec3) {
        self.disc(middle, radius, |point, _, _| {
            color * (1.0 - 0.22 * (point - middle).element_sum() / radius)
        });
    }

    /// A sill, course or board that stands out and throws a shadow below it.
    pub fn ledge(&mut self, rect @ [left, top, right, bottom]: Rect, color: Vec3) {
        self.shade([left + 0.5, bottom, right + 1.0, bottom + 4.0], 0.55, 1.0);
        self.opening(rect, Head::Flat, |point, _, _| {
            color * (1.0 + 0.05 * mottle(point, Vec2::splat(8.0), 3))
        });
        self.shade([left, top, right, top + 1.2], 1.16, 1.16);
    }

    /// A timber with grain, a lit edge and a soft shadow.
    pub fn beam(&mut self, from: Vec2, to: Vec2, width: f32, color: Vec3) {
        let (along, length) = ((to - from).normalize(), from.distance(to));
        let across = if along.perp().element_sum() < 0.0 { -along.perp() } else { along.perp() };
        let local = |point: Vec2| vec2((point - from).dot(along), (point - from).dot(across));
        let salt = (from.x * 7.0 + to.y * 13.0) as u32;
        let shape = |point: Vec2| {
            let local = local(point);
            let hewn = 0.45 * noise(local.x / 17.0, local.y.signum() * 4.0, 1 << 20, salt);
            (local.y.abs() - width / 2.0 + hewn).max(-local.x).max(local.x - length)
        };
        let (low, high) = (from.min(to), from.max(to));
        let bounds = grown([low.x, low.y, high.x, high.y], width + 4.0);
        self.paint(
            bounds,
            |p| shape(p - vec2(0.7, 1.2)) - 2.0,
            |_, depth, old| old * (1.0 - 0.09 * depth.min(3.0)),
        );
        let tone = color * (0.9 + 0.2 * hash(0, 0, salt));
        self.paint(bounds, shape, |point, _, _| {
            let local = local(point);
            tone * (1.0 - 0.3 * local.y / width + 0.16 * noise(local.x / 14.0, local.y * 0.9, 1 << 20, salt))
        });
    }

    /// A hole in a wall: `inside` colours it, and the wall's thickness shades its top and left.
    pub fn recess(&mut self, rect: Rect, head: Head, depth: f32, inside: impl Fn(Vec2, f32) -> Vec3) {
        self.opening(rect, head, |point, inset, _| {
            let lit = -opening(rect, head, point - vec2(0.5, 1.0) * depth);
            inside(point, inset) * (0.5 + 0.5 * (lit / 2.5 + 0.5).clamp(0.0, 1.0))
        });
    }
}
