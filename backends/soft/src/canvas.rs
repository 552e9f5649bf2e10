//! Enlarges a canvas onto its screen.

use grapnel_hal::{Canvas, Color, ColorDepth, Image};

use crate::thread_pool::ThreadPool;

const FIVE_BITS: ColorDepth = ColorDepth::rgb(5, 5, 5);

/// Fills `screen` from `picture`, which is what the views drew on `canvas`.
pub fn enlarge(
    canvas: &Canvas,
    picture: &Image,
    depth: ColorDepth,
    screen: &mut Image,
    pool: &mut ThreadPool,
) {
    let (area, width, scale) =
        (canvas.area(screen.size()), screen.size().width as usize, canvas.scale as usize);
    let (above, rest) = screen.pixels_mut().split_at_mut(area.y as usize * width);
    let (covered, below) = rest.split_at_mut(area.height as usize * width);
    let cuts: [Color; 32] =
        std::array::from_fn(|level| depth.cut(FIVE_BITS.cut(Color::from([level as u8 * 8; 4]))));
    above.fill(Color::BLACK);
    below.fill(Color::BLACK);
    pool.share(covered.chunks_mut(width * scale).zip(picture.rows()).zip(0..), |((rows, source), y)| {
        let (first, others) = rows.split_at_mut(width);
        first.fill(Color::BLACK);
        let squares = first[area.x as usize..][..area.width as usize].chunks_mut(scale);
        for ((square, &color), x) in squares.zip(source).zip(0..) {
            square.fill(if canvas.dither { cut(Canvas::dithered(color, x, y), &cuts) } else { color });
        }
        others.chunks_mut(width).for_each(|row| row.copy_from_slice(first));
    });
}

/// A 15-bit colour as the target holds it. `cuts` has what the target makes of each of the 32 greys.
fn cut(color: Color, cuts: &[Color; 32]) -> Color {
    let grey = |channel: u8| cuts[usize::from(channel >> 3)];
    Color::rgb(grey(color.r).r, grey(color.g).g, grey(color.b).b)
}
