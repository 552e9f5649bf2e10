//! Scales a picture into a window's pixels, with the filter that the GPU backends use: texels stay square and
//! sharp, and only a pixel that straddles two is a mix.

use std::iter::zip;

use grapnel_hal::{Image, Rect};

/// Keeps its memory from frame to frame. Its rows are plain bytes, so that mixing them compiles to vector code.
#[derive(Default)]
pub struct Scaler {
    /// For each column of the window, its two texels and the second's share of each channel.
    columns: Vec<[u32; 2]>,
    shares: Vec<[u16; 4]>,
    /// The last even and odd rows of the picture that were stretched, each with its number.
    rows: [(Option<u32>, Vec<[u8; 4]>); 2],
    scratch: Vec<[u8; 4]>,
}

/// Two neighbouring texels, and the second's share of 256.
struct Mix {
    texels: [u32; 2],
    share: u16,
}

impl Scaler {
    /// Draws `image` over `rect` of a window whose pixels are `0x00RRGGBB`, in rows of `stride`.
    pub fn draw(&mut self, image: &Image, window: &mut [u32], stride: usize, rect: Rect) {
        let (size, width) = (image.size(), rect.width as usize);
        let source =
            |y: u32| &image.bytes().as_chunks().0[(y * size.width) as usize..][..size.width as usize];
        let lines = window.chunks_exact_mut(stride).skip(rect.y as usize);
        let lines = lines.map(|line| &mut line[rect.x as usize..][..width]);
        if rect.size() == size {
            return zip(lines, 0..size.height).for_each(|(line, y)| pack(line, source(y)));
        }

        let Self { columns, shares, rows, scratch } = self;
        columns.clear();
        shares.clear();
        for Mix { texels, share } in mixes(size.width, rect.width) {
            columns.push(texels);
            shares.push([share; 4]);
        }
        scratch.resize(width, [0; 4]);
        rows.iter_mut().for_each(|(held, _)| *held = None);
        for (line, Mix { texels, share }) in zip(lines, mixes(size.height, rect.height)) {
            for y in texels {
                let (held, stretched) = &mut rows[y as usize % 2];
                if held.replace(y) != Some(y) {
                    let row = source(y);
                    stretched.resize(width, [0; 4]);
                    for (&[first, second], (left, right)) in
                        zip(&*columns, zip(&mut *stretched, &mut *scratch))
                    {
                        (*left, *right) = (row[first as usize], row[second as usize]);
                    }
                    let neighbours = zip(scratch.as_flattened(), shares.as_flattened());
                    zip(stretched.as_flattened_mut(), neighbours)
                        .for_each(|(a, (&b, &share))| *a = blend(*a, b, share));
                }
            }
            let [above, below] = texels.map(|y| &rows[y as usize % 2].1);
            match share {
                0 => pack(line, above),
                256 => pack(line, below),
                _ => {
                    let pairs = zip(above.as_flattened(), below.as_flattened());
                    zip(scratch.as_flattened_mut(), pairs)
                        .for_each(|(out, (&a, &b))| *out = blend(a, b, share));
                    pack(line, scratch);
                }
            }
        }
    }
}

/// What each of `pixels` shows of `texels`.
fn mixes(texels: u32, pixels: u32) -> impl Iterator<Item = Mix> {
    let zoom = pixels as f32 / texels as f32;
    (0..pixels).map(move |pixel| {
        let place = (pixel as f32 + 0.5) / zoom;
        let edge = (place + 0.5) as u32;
        let share = ((place - edge as f32) * zoom.max(1.0) + 0.5).clamp(0.0, 1.0);
        Mix {
            texels: [edge.saturating_sub(1), edge].map(|texel| texel.min(texels - 1)),
            share: (share * 256.0 + 0.5) as u16,
        }
    })
}

fn pack(line: &mut [u32], row: &[[u8; 4]]) {
    for (pixel, &rgba) in zip(line, row) {
        let bits = u32::from_le_bytes(rgba);
        *pixel = (bits & 0xff) << 16 | bits & 0xff00 | (bits >> 16) & 0xff;
    }
}

fn blend(first: u8, second: u8, share: u16) -> u8 {
    ((u16::from(first) * (256 - share) + u16::from(second) * share + 128) >> 8) as u8
}

#[cfg(test)]
mod tests {
    use grapnel_hal::{Color, Size};

    use super::*;

    fn packed(color: Color) -> u32 {
        u32::from_be_bytes([0, color.r, color.g, color.b])
    }

    fn scaled(image: &Image, window: Size, rect: Rect) -> Vec<u32> {
        let mut pixels = vec![0; window.area()];
        Scaler::default().draw(image, &mut pixels, window.width as usize, rect);
        pixels
    }

    #[test]
    fn whole_zooms_repeat_texels_exactly() {
        let image = Image::from_fn(Size::new(5, 3), |x, y| Color::rgb(x as u8 * 50, y as u8 * 90, 255));
        for zoom in 1..=4 {
            let (window, rect) = (Size::new(5 * zoom + 3, 3 * zoom + 2), Rect::new(3, 2, 5 * zoom, 3 * zoom));
            let texel =
                |x: u32, y: u32| Some(packed(image[(x.checked_sub(3)? / zoom, y.checked_sub(2)? / zoom)]));
            let expected =
                (0..window.area() as u32).map(|i| texel(i % window.width, i / window.width).unwrap_or(0));
            assert_eq!(scaled(&image, window, rect), expected.collect::<Vec<_>>());
        }
    }

    #[test]
    fn a_pixel_across_two_texels_is_their_mix() {
        let image = Image::from_fn(Size::new(2, 1), |x, _| Color::rgb(x as u8 * 200, x as u8 * 100, 10));
        let row = |width| scaled(&image, Size::new(width, 1), Rect::new(0, 0, width, 1));
        assert_eq!(row(3), [0x00_000a, 0x64_320a, 0xc8_640a]);
        assert_eq!(row(1), [0x64_320a]);
    }
}
