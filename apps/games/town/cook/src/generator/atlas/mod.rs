//! Paints the atlas: house fronts on the first page, materials and small pictures on the second.

mod canvas;
mod facades;
mod materials;
mod pictures;
mod spray;

use image::{Rgba, RgbaImage};
use rayon::prelude::*;

use self::canvas::Canvas;
pub use self::spray::spray;
use super::paint::{ATLAS_HEIGHT, ATLAS_WIDTH, Facade, PANELS, WARES, bytes};
use grapnel_cook::ir::Texture;

pub fn paint() -> Texture {
    let mut image = RgbaImage::new(ATLAS_WIDTH, ATLAS_HEIGHT);
    let mut paste = |(left, top): (u32, u32), canvas: Canvas| {
        for (x, y, color) in canvas.pixels() {
            image.put_pixel(left + x, top + y, Rgba(bytes(color)));
        }
    };
    let mut strips = Vec::new();
    let fronts =
        (0..Facade::COUNT).into_par_iter().map(Facade).map(|facade| (facade, facades::paint(facade)));
    let (fronts, materials) = rayon::join(|| fronts.collect::<Vec<_>>(), materials::paint);
    for (facade, canvas) in fronts {
        paste(facade.corner(), canvas);
        if let (0, top) = facade.corner() {
            strips.extend([top..top + Facade::GABLE_ROWS, top + Facade::GABLE_ROWS..top + Facade::HEIGHT]);
        }
    }
    for (strip, canvas) in materials {
        paste((0, strip.top), canvas);
        strips.push(strip.top..strip.top + strip.rows);
    }
    for (strip, squares) in [(PANELS, pictures::panels()), (WARES, pictures::wares())] {
        (0..).zip(squares).for_each(|(index, canvas)| paste((index * strip.rows, strip.top), canvas));
        strips.push(strip.top..strip.top + strip.rows);
    }
    strips.sort_by_key(|strip| strip.start);
    Texture { image, strips, nearest: false }
}
