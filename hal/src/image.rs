//! Rectangles of pixels.

use alloc::{vec, vec::Vec};
use core::fmt;
use core::ops::{Index, IndexMut};

use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::{Color, Texture};

/// A width and height in pixels or texels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Size {
    /// Across.
    pub width: u32,
    /// Down.
    pub height: u32,
}

impl Size {
    /// A size of `width` × `height`.
    pub const fn new(width: u32, height: u32) -> Self {
        Self { width, height }
    }

    /// The number of pixels.
    pub const fn area(self) -> usize {
        self.width as usize * self.height as usize
    }

    /// Whether neither side is longer than in `outer`.
    pub const fn fits(self, outer: Self) -> bool {
        self.width <= outer.width && self.height <= outer.height
    }

    /// The size of mip level `level`.
    pub fn mip(self, level: u32) -> Self {
        Self::new((self.width >> level).max(1), (self.height >> level).max(1))
    }

    /// Width and height as floats.
    pub fn to_vec2(self) -> Vec2 {
        Vec2::new(self.width as f32, self.height as f32)
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.width, self.height)
    }
}

/// Whole pixels of a target, from its top left.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rect {
    /// The first column.
    pub x: u32,
    /// The first row.
    pub y: u32,
    /// Columns.
    pub width: u32,
    /// Rows.
    pub height: u32,
}

impl Rect {
    /// `width` × `height` pixels at (`x`, `y`).
    pub const fn new(x: u32, y: u32, width: u32, height: u32) -> Self {
        Self { x, y, width, height }
    }

    /// Its width and height.
    pub const fn size(self) -> Size {
        Size::new(self.width, self.height)
    }

    /// Whether it holds at least one pixel and lies inside a target of size `outer`.
    pub const fn is_inside(self, outer: Size) -> bool {
        let end = Size::new(self.x.saturating_add(self.width), self.y.saturating_add(self.height));
        self.width > 0 && self.height > 0 && end.fits(outer)
    }
}

impl From<Size> for Rect {
    fn from(size: Size) -> Self {
        Self::new(0, 0, size.width, size.height)
    }
}

/// Pixels in rows from the top left, indexed by `(x, y)`.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Image {
    size: Size,
    pixels: Vec<Color>,
}

impl Image {
    /// An image of one colour.
    pub fn new(size: Size, color: Color) -> Self {
        Self { size, pixels: vec![color; size.area()] }
    }

    /// An image whose pixel at (x, y) is `pixel(x, y)`.
    pub fn from_fn(size: Size, mut pixel: impl FnMut(u32, u32) -> Color) -> Self {
        let mut pixels = Vec::with_capacity(size.area());
        for y in 0..size.height {
            pixels.extend((0..size.width).map(|x| pixel(x, y)));
        }
        Self { size, pixels }
    }

    /// Copies RGBA bytes, if there are exactly enough.
    pub fn from_bytes(size: Size, rgba: &[u8]) -> Option<Self> {
        let pixels: &[Color] = bytemuck::try_cast_slice(rgba).ok()?;
        (pixels.len() == size.area()).then(|| Self { size, pixels: pixels.to_vec() })
    }

    /// The images one above another, centred on black.
    pub fn stacked(images: &[Self]) -> Self {
        let width = images.iter().map(|image| image.size.width).max().unwrap_or(0);
        let height = images.iter().map(|image| image.size.height).sum();
        let mut stack = Self::new(Size::new(width, height), Color::BLACK);
        let rows = images.iter().flat_map(Self::rows);
        for (to, from) in stack.rows_mut().zip(rows) {
            let margin = (to.len() - from.len()) / 2;
            to[margin..][..from.len()].copy_from_slice(from);
        }
        stack
    }

    /// Its width and height.
    pub fn size(&self) -> Size {
        self.size
    }

    /// All pixels.
    pub fn pixels(&self) -> &[Color] {
        &self.pixels
    }

    /// All pixels, for writing.
    pub fn pixels_mut(&mut self) -> &mut [Color] {
        &mut self.pixels
    }

    /// All pixels as RGBA bytes.
    pub fn bytes(&self) -> &[u8] {
        bytemuck::cast_slice(&self.pixels)
    }

    /// All pixels as RGBA bytes, for writing.
    pub fn bytes_mut(&mut self) -> &mut [u8] {
        bytemuck::cast_slice_mut(&mut self.pixels)
    }

    /// The rows from the top.
    pub fn rows(&self) -> core::slice::ChunksExact<'_, Color> {
        self.pixels.chunks_exact(self.size.width.max(1) as usize)
    }

    /// The rows from the top, for writing.
    pub fn rows_mut(&mut self) -> core::slice::ChunksExactMut<'_, Color> {
        self.pixels.chunks_exact_mut(self.size.width.max(1) as usize)
    }

    /// Changes the size and keeps the memory. The pixels are left meaningless.
    pub fn reshape(&mut self, size: Size) {
        self.size = size;
        self.pixels.resize(size.area(), Color::BLACK);
    }

    /// Resamples by area. Colours are weighted by alpha, so a cut-out's hidden colour leaves no fringe.
    pub fn resized(&self, size: Size) -> Self {
        Self::from_fn(size, |x, y| {
            let (mut plain, mut weighted) = ([0u64; 4], [0u64; 4]);
            let mut area = 0;
            for (row, tall) in overlaps(y, size.height, self.size.height) {
                for (column, wide) in overlaps(x, size.width, self.size.width) {
                    let color = self[(column, row)];
                    area += wide * tall;
                    for (i, channel) in color.to_array().into_iter().enumerate() {
                        plain[i] += wide * tall * u64::from(channel);
                        weighted[i] += wide * tall * u64::from(channel) * u64::from(color.a);
                    }
                }
            }
            let mean = |sum: u64, count: u64| ((sum + count / 2) / count.max(1)) as u8;
            let (sums, count) = if plain[3] == 0 { (plain, area) } else { (weighted, plain[3]) };
            Color::from(sums.map(|sum| mean(sum, count))).with_alpha(mean(plain[3], area))
        })
    }

    /// The next mip level.
    pub fn halved(&self) -> Self {
        self.resized(self.size.mip(1))
    }

    /// Resamples to the next size up that a texture may have, with no side over `longest_side`.
    pub fn fitted(&self, longest_side: u32) -> Self {
        let fit = |side: u32| side.next_power_of_two().min(longest_side).max(Texture::MIN_SIDE);
        self.resized(Size::new(fit(self.size.width), fit(self.size.height)))
    }

    /// This image and each smaller mip level that a texture may have.
    pub fn into_mips(self) -> Vec<Self> {
        let count = Texture::max_levels(self.size).max(1) as usize;
        core::iter::successors(Some(self), |image| Some(image.halved())).take(count).collect()
    }
}

/// The source pixels under pixel `index` when `from` pixels become `to`, each with the length it covers.
fn overlaps(index: u32, to: u32, from: u32) -> impl Iterator<Item = (u32, u64)> {
    let (to, start) = (u64::from(to), u64::from(index) * u64::from(from));
    let end = start + u64::from(from);
    (start / to..end.div_ceil(to)).map(move |i| (i as u32, end.min((i + 1) * to) - start.max(i * to)))
}

impl Index<(u32, u32)> for Image {
    type Output = Color;

    fn index(&self, (x, y): (u32, u32)) -> &Color {
        &self.pixels[(y * self.size.width + x) as usize]
    }
}

impl IndexMut<(u32, u32)> for Image {
    fn index_mut(&mut self, (x, y): (u32, u32)) -> &mut Color {
        &mut self.pixels[(y * self.size.width + x) as usize]
    }
}

impl fmt::Debug for Image {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Image({})", self.size)
    }
}
