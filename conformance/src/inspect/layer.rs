//! What one command does to its screen, in the screen's own pixels.

use glam::Vec3;
use grapnel_hal::{Canvas, Color, Error, Image, Result, Size};
use grapnel_soft::{DrawTrace, Touch};

use super::MOST_PIXELS;

/// A [`Touch`] on a screen.
#[derive(Clone, Copy, Default)]
pub struct Pixel {
    /// Its place among the screen's pixels, row by row.
    pub place: u32,
    pub covered: u8,
    pub passed: bool,
    pub color: Option<Color>,
    pub depth: f32,
}

pub struct Layer {
    /// In order of their places.
    pub pixels: Vec<Pixel>,
    /// As [`DrawTrace::rasterised`].
    pub triangles: Vec<[Vec3; 3]>,
}

pub fn too_many_pixels() -> Error {
    Error::Device(format!(
        "its commands cover over {} million pixels between them, which is too many to inspect; capture it at a smaller size",
        MOST_PIXELS / 1_000_000
    ))
}

/// Takes `pixels` from the room that is left for them.
pub fn reserve(room: &mut usize, pixels: usize) -> Result<()> {
    *room = room.checked_sub(pixels).ok_or_else(too_many_pixels)?;
    Ok(())
}

impl Layer {
    /// A command that replaces every pixel without a triangle.
    pub fn of_picture(picture: &Image) -> Self {
        let pixel = |(place, &color)| Pixel { place, color: Some(color), ..Pixel::default() };
        Self { pixels: (0..).zip(picture.pixels()).map(pixel).collect(), triangles: Vec::new() }
    }

    /// A draw on a screen of `size`. What it draws on a canvas is enlarged as the canvas will be.
    pub fn of_draw(trace: DrawTrace, size: Size, canvas: Option<&Canvas>, room: &mut usize) -> Result<Self> {
        let canvas = canvas.copied().unwrap_or(Canvas { size, scale: 1, dither: false });
        let (area, scale) = (canvas.area(size), canvas.scale);
        reserve(room, trace.touches.len() * (scale * scale) as usize)?;
        let mut pixels = Vec::with_capacity(trace.touches.len());
        for Touch { x, y, covered, passed, mut color, depth } in trace.touches {
            let (x, y) = (u32::from(x), u32::from(y));
            if canvas.dither {
                color = color.map(|color| Canvas::dithered(color, x, y));
            }
            for row in y * scale..area.height.min((y + 1) * scale) {
                for column in x * scale..area.width.min((x + 1) * scale) {
                    let place = (area.y + row) * size.width + area.x + column;
                    pixels.push(Pixel { place, covered, passed, color, depth });
                }
            }
        }
        // Touches come in runs that are in order already, which this sort makes use of.
        pixels.sort_by_key(|pixel| pixel.place);

        let mut triangles = trace.rasterised;
        for corner in triangles.as_flattened_mut() {
            corner.x = corner.x * scale as f32 + area.x as f32;
            corner.y = corner.y * scale as f32 + area.y as f32;
        }
        Ok(Self { pixels, triangles })
    }
}
