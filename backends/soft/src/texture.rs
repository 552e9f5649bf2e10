//! Textures, rearranged so that one 16-byte load brings the four texels of a bilinear sample.

use glam::Vec2;
use grapnel_hal::{Color, Image, Size, Texture, Wrap};

use crate::lanes::*;
use crate::memory::prefer_huge_pages;

/// Texel coordinates have this many bits below the point, as on GPUs.
const FRACTION_BITS: u32 = 8;
const TEXEL: i32 = 1 << FRACTION_BITS;
/// The four weights of a sample add up to one in this bit, which fits a signed 16-bit number.
const WEIGHT_BITS: u32 = 14;
/// A level is stored in upright strips this many texels wide, so a page of memory holds a squarish piece.
const STRIP: usize = 16;

/// Each texel is stored with the one below it, and each row of a strip ends with the next texel to its right.
pub struct PackedTexture {
    /// Two words a texel: red and green of the upper and of the lower, then the same for blue and alpha.
    words: Vec<i32>,
    /// Level n starts at texel `first >> n`, which needs no table and leaves room for any shape.
    first: i32,
    size: Size,
    /// The first level's width and height.
    pub sides: Vec2,
    /// The same in fractions of a texel, less one.
    ends: [i32; 2],
    height_bits: i32,
    pub last_level: i32,
}

/// Where a bilinear sample lies, for 16 fragments.
#[derive(Clone, Copy, Default, bytemuck::Zeroable)]
pub struct Footing {
    /// The first word of the top left texel.
    places: Stored,
    /// Of the left texels and of the right: the upper's and the lower's, as a pair.
    weights: [Stored; 2],
}

/// How many texels a level is stored as.
fn cells(size: Size) -> usize {
    (size.width as usize).div_ceil(STRIP) * (STRIP + 1) * size.height as usize
}

impl PackedTexture {
    /// What [`Self::filter`] makes of 255.
    pub const WHITE: f32 = (255 << WEIGHT_BITS) as f32;

    pub fn new(texture: &Texture, complete_mips: bool) -> Self {
        let size = texture.size;
        // The place of each level must leave room for it, and the smallest levels shrink by less than half.
        let fits = |first: &usize| {
            (0..=size.width.max(size.height).ilog2()).all(|level| cells(size.mip(level)) <= first >> level)
        };
        let first =
            std::iter::successors(Some(cells(size)), |first| Some(first * 2)).find(fits).unwrap_or_default();
        let mut packed = Self {
            words: vec![0; first * 4],
            first: first as i32,
            size,
            sides: size.to_vec2(),
            ends: [size.width, size.height].map(|side| side as i32 * TEXEL - 1),
            height_bits: size.height.ilog2() as i32,
            last_level: -1,
        };
        prefer_huge_pages(&mut packed.words);
        for level in 0..texture.levels {
            packed.push_level(bytemuck::cast_slice(texture.level(level)));
        }
        if complete_mips {
            let last = texture.levels - 1;
            let mut image = Image::from_bytes(size.mip(last), texture.level(last)).unwrap_or_default();
            while image.size().area() > 1 {
                image = image.halved();
                packed.push_level(image.pixels());
            }
        }
        packed
    }

    fn push_level(&mut self, texels: &[Color]) {
        self.last_level += 1;
        let size = self.size.mip(self.last_level as u32);
        let (width, height) = (size.width as usize, size.height as usize);
        let cells = &mut self.words.as_chunks_mut::<2>().0[self.first as usize >> self.last_level..];
        let rows = texels.chunks_exact(width);
        for (y, (upper, lower)) in rows.clone().zip(rows.cycle().skip(1)).enumerate() {
            for strip in 0..width.div_ceil(STRIP) {
                let cells = &mut cells[(strip * height + y) * (STRIP + 1)..][..width.min(STRIP) + 1];
                for (x, cell) in (strip * STRIP..).zip(cells) {
                    let (upper, lower) = (upper[x & (width - 1)], lower[x & (width - 1)]);
                    *cell = bytemuck::cast([
                        [upper.r, upper.g, lower.r, lower.g],
                        [upper.b, upper.a, lower.b, lower.a],
                    ]);
                }
            }
        }
    }

    /// Wraps texture coordinates, and scales them to fractions of a texel of the first level.
    #[inline(always)]
    pub fn wrapped<S: Simd>(&self, uv: [Floats<S>; 2], wrap: [Wrap; 2]) -> [Ints<S>; 2] {
        each!(axis in 2 => {
            let within = match wrap[axis] {
                Wrap::Repeat => uv[axis] - uv[axis].floor(),
                Wrap::Clamp => unit(uv[axis]),
            };
            rounded(within * (self.sides[axis] * TEXEL as f32))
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
            let last = Ints::splat(simd, self.ends[axis]) >> level;
            match wrap[axis] {
                Wrap::Repeat => own & last,
                Wrap::Clamp => own.max(0).min(last & -TEXEL),
            }
        });
        let strip = x >> (FRACTION_BITS + STRIP.ilog2());
        let row = (strip << (self.height_bits - level).max(0)) + (y >> FRACTION_BITS);
        let column = x >> FRACTION_BITS & (STRIP as i32 - 1);
        let texel = (Ints::splat(simd, self.first) >> level) + (row << STRIP.ilog2()) + row + column;

        let (across, down) = (x & (TEXEL - 1), y & (TEXEL - 1));
        let lower_right = dot_pairs(across.bitcast(), down.bitcast()) >> (2 * FRACTION_BITS - WEIGHT_BITS);
        let [right, lower] = each!(axis in 2 => [across, down][axis] << (WEIGHT_BITS - FRACTION_BITS));
        let right = (lower_right << 16) - lower_right + right;
        let both = (lower << 16) - lower + (1 << WEIGHT_BITS);
        Footing { places: Stored::of(texel + texel), weights: [Stored::of(both - right), Stored::of(right)] }
    }

    /// Starts bringing a sample's texels into the cache.
    #[inline(always)]
    pub fn prefetch(&self, footing: &Footing) {
        for &place in &footing.places.0 {
            prefetch(self.words.as_ptr().wrapping_add(place as u32 as usize));
        }
    }

    /// The filtered channels, from 0 to [`Self::WHITE`].
    #[inline(always)]
    pub fn filter<S: Simd>(&self, simd: S, footing: &Footing, with_alpha: bool) -> [Floats<S>; 4] {
        let words = fetch(simd, &self.words, &footing.places);
        let weights: [Pairs<S>; 2] = each!(side in 2 => footing.weights[side].ints(simd).bitcast());
        each!(channel in 4 => if channel < 3 || with_alpha {
            let [left, right] =
                each!(side in 2 => dot_pairs(split_bytes(words[side * 2 + channel / 2])[channel % 2], weights[side]));
            floats(left + right)
        } else {
            Floats::splat(simd, 0.0)
        })
    }
}
