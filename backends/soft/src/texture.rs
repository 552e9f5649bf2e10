//! Textures, rearranged so that one 16-byte load brings the four texels of a bilinear sample.

use grapnel_hal::{Color, Image, Size, Texture, Wrap};

use crate::lanes::*;

/// Texel coordinates have this many bits below the point, as on GPUs.
const FRACTION_BITS: u32 = 8;
const TEXEL: i32 = 1 << FRACTION_BITS;

/// Each texel is stored with the one below it, and each row ends with its first texel again.
pub struct PackedTexture {
    /// Two words a texel: red and green of the upper and of the lower, then the same for blue and alpha.
    words: Vec<i32>,
    /// Level n starts at texel `first >> n`, which needs no table and leaves room for any shape.
    first: i32,
    pub size: Size,
    pub levels: u32,
}

/// Where a bilinear sample lies, for 16 fragments.
#[derive(Clone, Copy, Default, bytemuck::Zeroable)]
pub struct Footing {
    /// The first word of the top left texel.
    places: Stored,
    /// The shares of the right and of the lower texels, in 256ths.
    shares: [Stored; 2],
}

impl PackedTexture {
    pub fn new(texture: &Texture, complete_mips: bool) -> Self {
        let first = (texture.size.width as usize + 1) * texture.size.height as usize;
        let mut packed =
            Self { words: vec![0; first * 4], first: first as i32, size: texture.size, levels: 0 };
        for level in 0..texture.levels {
            packed.push_level(bytemuck::cast_slice(texture.level(level)));
        }
        if complete_mips {
            let last = texture.levels - 1;
            let mut image =
                Image::from_bytes(texture.size.mip(last), texture.level(last)).unwrap_or_default();
            while image.size().area() > 1 {
                image = image.halved();
                packed.push_level(image.pixels());
            }
        }
        packed
    }

    fn push_level(&mut self, texels: &[Color]) {
        let width = self.size.mip(self.levels).width as usize;
        let cells = &mut self.words.as_chunks_mut().0[self.first as usize >> self.levels..];
        let rows = texels.chunks_exact(width);
        for ((upper, lower), cells) in rows.clone().zip(rows.cycle().skip(1)).zip(cells.chunks_mut(width + 1))
        {
            for ((upper, lower), cell) in upper.iter().zip(lower).zip(cells.iter_mut()) {
                *cell = [[upper.r, upper.g, lower.r, lower.g], [upper.b, upper.a, lower.b, lower.a]]
                    .map(i32::from_le_bytes);
            }
            cells[width] = cells[0];
        }
        self.levels += 1;
    }

    fn sides(&self) -> [i32; 2] {
        [self.size.width as i32, self.size.height as i32]
    }

    /// Wraps texture coordinates, and scales them to fractions of a texel of the first level.
    #[inline(always)]
    pub fn wrapped<S: Simd>(&self, uv: [Floats<S>; 2], wrap: [Wrap; 2]) -> [Ints<S>; 2] {
        each!(axis in 2 => {
            let within = match wrap[axis] {
                Wrap::Repeat => uv[axis] - uv[axis].floor(),
                Wrap::Clamp => unit(uv[axis]),
            };
            rounded(within * (self.sides()[axis] * TEXEL) as f32)
        })
    }

    /// Finds [`Self::wrapped`] coordinates in `level`. Unless `smooth`, one texel gets all the weight.
    #[inline(always)]
    pub fn locate<S: Simd>(
        &self,
        at: [Ints<S>; 2],
        level: Ints<S>,
        wrap: [Wrap; 2],
        smooth: bool,
    ) -> Footing {
        let simd = level.simd;
        let [x, y] = each!(axis in 2 => {
            let own = at[axis] >> level;
            let own = if smooth { own - TEXEL / 2 } else { own & -TEXEL };
            let last = Ints::splat(simd, self.sides()[axis] * TEXEL - 1) >> level;
            match wrap[axis] {
                Wrap::Repeat => own & last,
                Wrap::Clamp => own.max(0).min(last & -TEXEL),
            }
        });
        let width_bits = (Ints::splat(simd, self.size.width.ilog2() as i32) - level).max(0);
        let (column, row) = (x >> FRACTION_BITS, y >> FRACTION_BITS);
        let texel = (Ints::splat(simd, self.first) >> level) + (row << width_bits) + row + column;
        Footing {
            places: Stored::of(texel + texel),
            shares: [Stored::of(x & (TEXEL - 1)), Stored::of(y & (TEXEL - 1))],
        }
    }

    /// The filtered channels, from 0 to [`Self::WHITE`].
    #[inline(always)]
    pub fn filter<S: Simd>(&self, simd: S, footing: &Footing, with_alpha: bool) -> [Floats<S>; 4] {
        let words = fetch(simd, &self.words, &footing.places);
        let [across, down] = each!(axis in 2 => footing.shares[axis].ints(simd));
        let across = floats(across) * (1.0 / TEXEL as f32);
        let down: Pairs<S> = ((down << 16) - down + TEXEL).bitcast();
        each!(channel in 4 => if channel < 3 || with_alpha {
            let [left, right] =
                each!(side in 2 => floats(dot_pairs(split_bytes(words[side * 2 + channel / 2])[channel % 2], down)));
            mix(left, right, across)
        } else {
            across
        })
    }

    pub const WHITE: f32 = (255 * TEXEL) as f32;
}
