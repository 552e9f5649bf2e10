//! Paints smooth shapes on a picture.

use glam::{Vec2, Vec3, Vec4, vec2};
use grapnel_hal::Color;
use grapnel_sim::math::{lerp, smoothstep};
use image::{Rgba, RgbaImage};

/// A flat shape.
#[derive(Clone)]
pub enum Outline {
    Ellipse {
        centre: Vec2,
        radii: Vec2,
    },
    /// A line with round ends, and its radius at each.
    Stroke {
        ends: [Vec2; 2],
        radii: [f32; 2],
    },
    Polygon(Vec<Vec2>),
}

pub fn ellipse(centre: impl Into<Vec2>, radii: impl Into<Vec2>) -> Outline {
    Outline::Ellipse { centre: centre.into(), radii: radii.into() }
}

pub fn line(from: impl Into<Vec2>, to: impl Into<Vec2>, radius: f32) -> Outline {
    taper(from, to, [radius; 2])
}

pub fn taper(from: impl Into<Vec2>, to: impl Into<Vec2>, radii: [f32; 2]) -> Outline {
    Outline::Stroke { ends: [from.into(), to.into()], radii }
}

pub fn polygon(corners: &[[f32; 2]]) -> Outline {
    Outline::Polygon(corners.iter().map(|&corner| corner.into()).collect())
}

pub fn rectangle(left: f32, bottom: f32, right: f32, top: f32) -> Outline {
    polygon(&[[left, bottom], [right, bottom], [right, top], [left, top]])
}

/// The polygon that has these corners on its right, and their mirror images on its left.
pub fn symmetric(right: &[[f32; 2]]) -> Outline {
    let left = right.iter().rev().map(|&[x, y]| vec2(-x, y));
    Outline::Polygon(right.iter().map(|&corner| corner.into()).chain(left).collect())
}

/// How far along a segment its nearest point to `point` is, from 0 to 1.
fn share_along(point: Vec2, from: Vec2, to: Vec2) -> f32 {
    ((point - from).dot(to - from) / from.distance_squared(to).max(1e-12)).clamp(0.0, 1.0)
}

/// Whether a polygon holds a point.
pub fn encloses(corners: &[Vec2], point: Vec2) -> bool {
    let crosses = |(a, b): &(&Vec2, &Vec2)| {
        (a.y > point.y) != (b.y > point.y) && point.x < a.x + (point.y - a.y) / (b.y - a.y) * (b.x - a.x)
    };
    corners.iter().zip(corners.iter().cycle().skip(1)).filter(crosses).count() % 2 == 1
}

impl Outline {
    /// About how far a point is from its edge. Inside it is negative.
    pub fn distance(&self, point: Vec2) -> f32 {
        match self {
            Self::Ellipse { centre, radii } => {
                (((point - *centre) / *radii).length() - 1.0) * radii.min_element()
            }
            Self::Stroke { ends: [from, to], radii } => {
                let share = share_along(point, *from, *to);
                point.distance(from.lerp(*to, share)) - lerp(radii[0], radii[1], share)
            }
            Self::Polygon(corners) => {
                let edges = corners.iter().zip(corners.iter().cycle().skip(1));
                let squares =
                    edges.map(|(&a, &b)| point.distance_squared(a.lerp(b, share_along(point, a, b))));
                squares.fold(f32::MAX, f32::min).sqrt() * if encloses(corners, point) { -1.0 } else { 1.0 }
            }
        }
    }

    fn bounds(&self) -> [Vec2; 2] {
        match self {
            Self::Ellipse { centre, radii } => [centre - radii, centre + radii],
            Self::Stroke { ends: [from, to], radii } => {
                let radius = radii[0].max(radii[1]);
                [from.min(*to) - radius, from.max(*to) + radius]
            }
            Self::Polygon(corners) => {
                corners.iter().fold([Vec2::MAX, Vec2::MIN], |[low, high], &own| [low.min(own), high.max(own)])
            }
        }
    }

    /// Its image across X = 0.
    pub fn mirrored(&self) -> Self {
        let flip = |point: Vec2| vec2(-point.x, point.y);
        match self {
            Self::Ellipse { centre, radii } => Self::Ellipse { centre: flip(*centre), radii: *radii },
            Self::Stroke { ends, radii } => Self::Stroke { ends: ends.map(flip), radii: *radii },
            Self::Polygon(corners) => Self::Polygon(corners.iter().copied().map(flip).collect()),
        }
    }
}

/// A picture in the making, whose Y runs up. Colours are sRGB, from 0 to 1.
pub struct Canvas {
    size: [usize; 2],
    /// Colours times their alpha, and alpha.
    pixels: Vec<Vec4>,
    /// The point at its lower left, and a pixel's width and height.
    origin: Vec2,
    pixel: Vec2,
}

impl Canvas {
    /// A clear canvas that shows the points from `low` to `high`.
    pub fn new(size: [usize; 2], low: Vec2, high: Vec2) -> Self {
        let pixel = (high - low) / vec2(size[0] as f32, size[1] as f32);
        Self { size, pixels: vec![Vec4::ZERO; size[0] * size[1]], origin: low, pixel }
    }

    /// A square that shows the points from 0 to 1, in the colour and alpha that `paint` gives each.
    pub fn from_fn(side: usize, paint: impl Fn(Vec2) -> Vec4) -> Self {
        let mut canvas = Self::new([side; 2], Vec2::ZERO, Vec2::ONE);
        for index in 0..side * side {
            let color = paint(canvas.point(index % side, index / side));
            canvas.pixels[index] = (color.truncate() * color.w).extend(color.w);
        }
        canvas
    }

    fn point(&self, column: usize, row: usize) -> Vec2 {
        self.origin + (vec2(column as f32, row as f32) + 0.5) * self.pixel
    }

    /// Changes each pixel within `margin` of a shape. `change` gets the pixel, its point and its distance.
    fn each(&mut self, outline: &Outline, margin: f32, change: &dyn Fn(&mut Vec4, Vec2, f32)) {
        let [low, high] = outline.bounds();
        let [low, high] = [low - margin, high + margin].map(|corner| (corner - self.origin) / self.pixel);
        for row in low.y as usize..(high.y as usize + 1).min(self.size[1]) {
            for column in low.x as usize..(high.x as usize + 1).min(self.size[0]) {
                let point = self.point(column, row);
                let distance = outline.distance(point);
                if distance < margin {
                    change(&mut self.pixels[row * self.size[0] + column], point, distance);
                }
            }
        }
    }

    /// Fills a shape. `color` gets each point, and how deep inside the shape it is.
    pub fn fill_with(&mut self, outline: &Outline, color: &dyn Fn(Vec2, f32) -> Vec3) {
        let edge = self.pixel.min_element() / 2.0;
        self.each(outline, edge, &|pixel, point, distance| {
            *pixel = pixel.lerp(color(point, -distance).extend(1.0), smoothstep(edge, -edge, distance));
        });
    }

    pub fn fill(&mut self, outline: &Outline, color: Vec3) {
        self.fill_with(outline, &|_, _| color);
    }

    /// Fills a shape as something round, which darkens within `radius` of its edge.
    pub fn fill_round(&mut self, outline: &Outline, color: Vec3, radius: f32) {
        self.fill_with(outline, &|_, depth| {
            color * lerp(0.72, 1.04, smoothstep(-0.3 * radius, radius, depth))
        });
    }

    /// Draws the edge of a shape, with a line of this radius.
    pub fn trace(&mut self, outline: &Outline, color: Vec3, radius: f32) {
        let edge = self.pixel.min_element() / 2.0;
        self.each(outline, radius + edge, &|pixel, _, distance| {
            *pixel = pixel.lerp(color.extend(1.0), smoothstep(edge, -edge, distance.abs() - radius));
        });
    }

    /// Multiplies what is painted under a shape by `factor`, fading out over `blur` to each side of its edge.
    pub fn shade(&mut self, outline: &Outline, factor: impl Into<Vec3>, blur: f32) {
        let (factor, blur) = (factor.into(), blur.max(self.pixel.min_element() / 2.0));
        self.each(outline, blur, &|pixel, _, distance| {
            *pixel *= Vec3::ONE.lerp(factor, smoothstep(blur, -blur, distance)).extend(1.0);
        });
    }

    pub fn darken(&mut self, outline: &Outline, factor: f32, blur: f32) {
        self.shade(outline, Vec3::splat(factor), blur);
    }

    pub fn image(&self) -> RgbaImage {
        let [width, height] = self.size;
        RgbaImage::from_fn(width as u32, height as u32, |x, y| {
            let pixel = self.pixels[(height - 1 - y as usize) * width + x as usize];
            let color = (pixel.truncate() / pixel.w.max(1e-6)).extend(pixel.w);
            Rgba(Color::from_vec4(color).to_array())
        })
    }
}
