//! A picture with the means to draw pictures, models, lines and text on it.

use fontdue::{Font, FontSettings};
use glam::{IVec2, Quat, Vec2, Vec3, ivec2, vec2, vec3};
use image::RgbImage;

use crate::character::grid::{Grid, middle};
use crate::character::mesh::Mesh;
use crate::character::numbers::{from_rgb, to_rgb};
use crate::character::raster::{self, Fragment};

pub const PAPER: Vec3 = vec3(150.0, 158.0, 170.0);
pub const INK: Vec3 = vec3(20.0, 24.0, 32.0);
const TEXT_SIZE: f32 = 15.0;

/// A rectangle of a canvas.
#[derive(Clone, Copy)]
pub struct Panel {
    pub corner: IVec2,
    pub size: IVec2,
}

/// How a model is seen in a panel.
#[derive(Clone, Copy)]
pub struct View {
    /// Turns the model.
    pub turn: Quat,
    /// The point of the turned model that is in the middle of the panel.
    pub center: Vec2,
    /// Pixels in a metre.
    pub scale: f32,
}

impl View {
    /// Where a point of the model is, from the middle of the panel, and how near.
    pub fn project(self, position: Vec3) -> Vec3 {
        (self.turn * position - self.center.extend(0.0)) * vec3(1.0, -1.0, 1.0) * self.scale
    }
}

impl Panel {
    pub fn middle(self) -> Vec2 {
        self.corner.as_vec2() + self.size.as_vec2() / 2.0
    }
}

pub struct Canvas {
    pub image: RgbImage,
    font: Font,
}

impl Canvas {
    pub fn new(size: IVec2) -> Self {
        let settings = FontSettings { scale: TEXT_SIZE, ..FontSettings::default() };
        let font = Font::from_bytes(crate::font::TEXT_FACE, settings).expect("the built-in font is valid");
        Self { image: RgbImage::from_pixel(size.x as u32, size.y as u32, to_rgb(PAPER)), font }
    }

    fn blend(&mut self, cell: IVec2, color: Vec3, share: f32) {
        if let Some(pixel) = self.image.get_pixel_mut_checked(cell.x as u32, cell.y as u32) {
            *pixel = to_rgb(from_rgb(*pixel).lerp(color, share));
        }
    }

    /// Fills a panel with the mean of four samples a pixel. `color` is told a point of the panel, and may leave it bare.
    pub fn fill(&mut self, panel: Panel, color: impl Fn(Vec2) -> Option<Vec3>) {
        for cell in (0..panel.size.y).flat_map(|y| (0..panel.size.x).map(move |x| ivec2(x, y))) {
            let shifts = [vec2(0.25, 0.25), vec2(0.75, 0.25), vec2(0.25, 0.75), vec2(0.75, 0.75)];
            let samples = shifts.into_iter().filter_map(|shift| color(cell.as_vec2() + shift));
            let (sum, count) =
                samples.fold((Vec3::ZERO, 0.0), |(sum, count), color| (sum + color, count + 1.0));
            if count > 0.0 {
                self.blend(panel.corner + cell, sum / count, count / 4.0);
            }
        }
    }

    /// Draws a model in a soft light from over the viewer's shoulder.
    pub fn model(&mut self, panel: Panel, mesh: &Mesh, texture: &Grid<Vec3>, view: View) {
        let middle = panel.size.as_vec2().extend(0.0);
        let fragments =
            raster::fragments(mesh, panel.size * 2, |position| view.project(position) * 2.0 + middle);
        let light = view.turn.conjugate() * vec3(-0.35, 0.45, 0.82);
        let texels = ivec2(texture.width, texture.height).as_vec2();
        let shade = |Fragment { triangle, shares, .. }| {
            let [a, b, c] = triangle.map(|index| &mesh.vertices[usize::from(index)]);
            let uv = a.uv * shares.x + b.uv * shares.y + c.uv * shares.z;
            let lit = shares.dot([a, b, c].map(|vertex| vertex.normal.dot(light).max(0.0)).into());
            texture.sample(uv * texels) * (0.72 + 0.34 * lit)
        };
        self.fill(panel, |point| fragments.at(point * 2.0).map(shade));
    }

    pub fn line(&mut self, from: Vec2, to: Vec2, width: f32, color: Vec3) {
        let (low, high) = ((from.min(to) - width).as_ivec2(), (from.max(to) + width).as_ivec2());
        for cell in (low.y..=high.y).flat_map(|y| (low.x..=high.x).map(move |x| ivec2(x, y))) {
            let distance = crate::character::numbers::distance_to_line(middle(cell), from, to);
            self.blend(cell, color, (width / 2.0 + 0.5 - distance).clamp(0.0, 1.0));
        }
    }

    /// Writes one line, whose baseline starts at `start`.
    pub fn text(&mut self, start: Vec2, text: &str) {
        let mut pen = start;
        for character in text.chars() {
            let (metrics, coverage) = self.font.rasterize(character, TEXT_SIZE);
            let corner = pen.round().as_ivec2() + ivec2(metrics.xmin, -metrics.ymin - metrics.height as i32);
            for (index, &share) in coverage.iter().enumerate() {
                let cell = ivec2((index % metrics.width) as i32, (index / metrics.width) as i32);
                self.blend(corner + cell, INK, f32::from(share) / 255.0);
            }
            pen.x += metrics.advance_width;
        }
    }

    /// Writes a title over the middle of a panel.
    pub fn title(&mut self, panel: Panel, text: &str) {
        let width: f32 =
            text.chars().map(|character| self.font.metrics(character, TEXT_SIZE).advance_width).sum();
        self.text(vec2(panel.middle().x - width / 2.0, panel.corner.y as f32 - 6.0), text);
    }
}
