//! Textures whose faults are easy to read.

use super::*;

pub const fn square(side: u32) -> Size {
    Size::new(side, side)
}

/// A white F on four hues from `first`: with 0, red and green above blue and yellow.
pub fn card(size: Size, first: u32) -> Image {
    const F: [u8; 8] = [0, 0x3c, 0x20, 0x38, 0x20, 0x20, 0x20, 0];
    Image::from_fn(size, |x, y| {
        let (x, y) = (x * 8 / size.width, y * 8 / size.height);
        if F[y as usize] << x & 0x80 != 0 { WHITE } else { hue(first + x / 4 + y / 4 * 2) }
    })
}

/// A [`card`] in which each texel is dimmed at random, so that none can stand in for another.
pub fn speckled(size: Size, first: u32) -> Image {
    let (mut image, mut random) = (card(size, first), Random(u64::from(first)));
    image
        .pixels_mut()
        .iter_mut()
        .for_each(|texel| *texel = mix(*texel, Color::BLACK, random.below(4) as f32 * 0.2));
    image
}

pub fn checker(size: Size, cell: u32, colors: [Color; 2]) -> Image {
    Image::from_fn(size, |x, y| colors[(x / cell + y / cell) as usize % 2])
}

/// Bars of `color`, with holes of `hole` between them.
pub fn fence(color: Color, hole: Color) -> Image {
    Image::from_fn(square(32), |x, y| if x % 8 < 3 || y % 16 < 3 { color } else { hole.with_alpha(0) })
}

/// A white disc whose alpha falls from the centre to the rim.
pub fn puff() -> Image {
    Image::from_fn(square(32), |x, y| {
        let distance = (vec2(x as f32, y as f32) - 15.5).length() / 16.0;
        WHITE.with_alpha(((1.0 - distance) * 1.5 * 255.0) as u8)
    })
}

/// A level for each that a texture of `size` may have, drawn by `level(its size, its number)`.
pub fn chain(size: Size, level: impl Fn(Size, u32) -> Image) -> Vec<Image> {
    (0..Texture::max_levels(size)).map(|number| level(size.mip(number), number)).collect()
}

/// Paving whose pattern fades to nothing by its last level, so that it cannot shimmer at any distance.
pub fn paving(builder: &mut CaseBuilder) -> Material {
    let levels = chain(square(128), |size, level| {
        let contrast = (4 - level as u8) * 11;
        checker(size, size.width / 2, [grey(200 + contrast), grey(200 - contrast)])
    });
    Material { filter: Filter::Trilinear, ..builder.levels(TextureFormat::Rgb565, &levels) }
}

/// Numbers that are the same on every run: SplitMix64.
pub struct Random(pub u64);

impl Random {
    pub fn below(&mut self, end: u32) -> u32 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let bits = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        (((bits >> 32) * u64::from(end)) >> 32) as u32
    }

    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.below(1 << 16) as f32 / 65_536.0
    }

    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len() as u32) as usize]
    }
}
