//! Scales a picture into a window's pixels, with the filter that the GPU backends use: texels stay square and
//! sharp, and only a pixel that straddles two is a mix.

use std::iter::zip;

use grapnel_hal::{Color, Image, Rect};

/// Keeps its memory from frame to frame.
#[derive(Default)]
pub struct Scaler {
    columns: Vec<Mix>,
    /// The last even and odd rows of the picture that were stretched, each with its number.
    rows: [(Option<u32>, Vec<u32>); 2],
}

/// Two neighbouring texels, and the second's share of 256.
#[derive(Clone, Copy)]
struct Mix {
    texels: [u32; 2],
    share: u32,
}

impl Scaler {
    /// Draws `image` over `rect` of a window whose pixels are `0x00RRGGBB`, in rows of `stride`.
    pub fn draw(&mut self, image: &Image, window: &mut [u32], stride: usize, rect: Rect) {
        let size = image.size();
        let lines = window.chunks_exact_mut(stride).skip(rect.y as usize);
        let lines = lines.map(|line| &mut line[rect.x as usize..][..rect.width as usize]);
        if rect.size() == size {
            for (line, row) in zip(lines, image.rows()) {
                zip(line, row).for_each(|(pixel, &color)| *pixel = pack(color));
            }
            return;
        }

        self.columns.clear();
        self.columns.extend(mixes(size.width, rect.width));
        self.rows.iter_mut().for_each(|(held, _)| *held = None);
        for (line, Mix { texels, share }) in zip(lines, mixes(size.height, rect.height)) {
            for y in texels {
                let (held, stretched) = &mut self.rows[y as usize % 2];
                if held.replace(y) != Some(y) {
                    let row = &image.pixels()[(y * size.width) as usize..][..size.width as usize];
                    stretched.clear();
                    stretched.extend(self.columns.iter().map(|&Mix { texels: [left, right], share }| {
                        blend(pack(row[left as usize]), pack(row[right as usize]), share)
                    }));
                }
            }
            let [above, below] = texels.map(|y| &self.rows[y as usize % 2].1);
            match share {
                0 => line.copy_from_slice(above),
                256 => line.copy_from_slice(below),
                _ => zip(line, zip(above, below)).for_each(|(pixel, (&a, &b))| *pixel = blend(a, b, share)),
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
            share: (share * 256.0 + 0.5) as u32,
        }
    })
}

fn pack(color: Color) -> u32 {
    u32::from_be_bytes(color.to_array()) >> 8
}

/// Mixes red and blue in one multiplication, and green in another.
fn blend(first: u32, second: u32, share: u32) -> u32 {
    let mixed = |mask: u32| {
        ((first & mask) * (256 - share) + (second & mask) * share + (0x80_8080 & mask)) >> 8 & mask
    };
    mixed(0xff_00ff) | mixed(0x00_ff00)
}

#[cfg(test)]
mod tests {
    use grapnel_hal::Size;

    use super::*;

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
                |x: u32, y: u32| Some(pack(image[(x.checked_sub(3)? / zoom, y.checked_sub(2)? / zoom)]));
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
