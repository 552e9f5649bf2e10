//! Sixteen lanes at a time, on any instruction set.
//!
//! Whatever takes a vector is `#[inline(always)]`, so that it is compiled with the instructions of the
//! `dispatch!` that calls it. A closure may be left out of line without them, hence [`each!`] for `map`.

use bytemuck::{Pod, Zeroable};
pub use fearless_simd::prelude::*;
pub use fearless_simd::{Level, dispatch};
use fearless_simd::{f32x4, f32x16, i16x32, i32x4, i32x16, mask32x16, u8x64, u16x32};

pub const LANES: usize = 16;

pub type Floats<S> = f32x16<S>;
pub type Ints<S> = i32x16<S>;
pub type Mask<S> = mask32x16<S>;
/// Two 16-bit numbers in each lane.
pub type Pairs<S> = u16x32<S>;
/// Four channels in each lane.
pub type Channels<S> = u8x64<S>;

/// The vector instructions that [`Soft`](crate::Soft) draws with. All give the same pictures.
#[derive(Clone, Copy, Debug)]
pub struct InstructionSet(pub(crate) Level);

impl InstructionSet {
    /// The fastest that this processor has.
    pub fn best() -> Self {
        Self(Level::new())
    }

    /// All that this processor has, fastest first.
    pub fn available() -> Vec<Self> {
        let best = Level::new();
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        let levels = [
            best.as_avx512().map(Level::Avx512),
            best.as_avx2().map(Level::Avx2),
            best.as_sse4_2().map(Level::Sse4_2),
            Some(best.as_sse2().map_or(best, Level::Sse2)),
        ];
        #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
        let levels = [Some(best)];
        levels.into_iter().flatten().map(Self).collect()
    }

    /// Its usual name, such as "AVX2".
    pub fn name(self) -> &'static str {
        match self.0 {
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Level::Avx512(_) => "AVX-512",
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Level::Avx2(_) => "AVX2",
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Level::Sse4_2(_) => "SSE4.2",
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Level::Sse2(_) => "SSE2",
            #[cfg(target_arch = "aarch64")]
            Level::Neon(_) => "NEON",
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            Level::WasmSimd128(_) => "SIMD128",
            _ => "scalar",
        }
    }
}

/// An array of 2, 3 or 4 values of an expression, written out.
macro_rules! each {
    ($i:ident in 2 => $value:expr) => { each!(@ $i [0 1] $value) };
    ($i:ident in 3 => $value:expr) => { each!(@ $i [0 1 2] $value) };
    ($i:ident in 4 => $value:expr) => { each!(@ $i [0 1 2 3] $value) };
    (@ $i:ident [$($n:literal)*] $value:expr) => { [$({ let $i: usize = $n; $value }),*] };
}
pub(crate) use each;

/// An array of constant vectors, from an expression of the vector's number and the lane's.
macro_rules! table {
    ($len:expr, $vector:ident, $lane:ident => $value:expr) => {
        const {
            let mut table = [Stored([0; LANES]); $len];
            let mut index = 0;
            while index < $len * LANES {
                let ($vector, $lane) = ((index / LANES) as i32, (index % LANES) as i32);
                table[index / LANES].0[index % LANES] = $value;
                index += 1;
            }
            table
        }
    };
}
pub(crate) use table;

/// A vector of constants, from an expression of the lane's number.
macro_rules! by_lane {
    ($simd:expr, $lane:ident => $value:expr) => {
        table!(1, _vector, $lane => $value)[0].ints($simd)
    };
}
pub(crate) use by_lane;

/// A vector in memory, on one cache line.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Stored(pub [i32; LANES]);

impl Stored {
    #[inline(always)]
    pub fn ints<S: Simd>(&self, simd: S) -> Ints<S> {
        Ints::load_array_ref(simd, &self.0)
    }

    #[inline(always)]
    pub fn floats<S: Simd>(&self, simd: S) -> Floats<S> {
        self.ints(simd).bitcast()
    }

    #[inline(always)]
    pub fn of<S: Simd>(vector: impl Bytes<Bytes = Channels<S>>) -> Self {
        Self(vector.bitcast::<Ints<S>>().to_array())
    }
}

/// Adding this to a number within ±2²² leaves the nearest integer in the low bits, ties to even.
const ROUNDER: f32 = (3 << 22) as f32;

#[inline(always)]
pub fn rounded<S: Simd>(values: Floats<S>) -> Ints<S> {
    (values + ROUNDER).bitcast::<Ints<S>>() - ROUNDER.to_bits() as i32
}

#[inline(always)]
pub fn floats<S: Simd>(values: Ints<S>) -> Floats<S> {
    values.to_float()
}

#[inline(always)]
pub fn mix<S: Simd>(from: Floats<S>, to: Floats<S>, share: Floats<S>) -> Floats<S> {
    from + (to - from) * share
}

/// `weights · values`.
#[inline(always)]
pub fn dot<S: Simd>(weights: [f32; 3], values: [Floats<S>; 3]) -> Floats<S> {
    values[0] * weights[0] + values[1] * weights[1] + values[2] * weights[2]
}

/// Multiplies the signed 16-bit halves of each lane, and adds the two products.
#[inline(always)]
pub fn dot_pairs<S: Simd>(left: Pairs<S>, right: Pairs<S>) -> Ints<S> {
    left.bitcast::<i16x32<S>>().pairwise_dot_product(right.bitcast::<i16x32<S>>())
}

/// Bytes 0 and 2 of each lane, then bytes 1 and 3.
#[inline(always)]
pub fn split_bytes<S: Simd>(lanes: Ints<S>) -> [Pairs<S>; 2] {
    let pairs: Pairs<S> = lanes.bitcast();
    [pairs & 0xff, pairs >> 8]
}

/// Undoes [`split_bytes`].
#[inline(always)]
pub fn join_bytes<S: Simd>([even, odd]: [Pairs<S>; 2]) -> Ints<S> {
    (even | odd << 8).bitcast()
}

/// One channel of packed colours, from 0 to 255.
#[inline(always)]
pub fn channel<S: Simd>(colors: Ints<S>, index: usize) -> Floats<S> {
    floats(colors >> (8 * index as u32) & 0xff)
}

/// Rounds channels from 0 to 255 and packs them under `alpha`, which is in the top byte.
#[inline(always)]
pub fn pack<S: Simd>(color: [Floats<S>; 3], alpha: Ints<S>) -> Ints<S> {
    // Above the integer, 2²³ has bits only in the top byte.
    let [red, green, blue] = each!(i in 3 => (color[i] + (1 << 23) as f32).bitcast::<Ints<S>>());
    red & 0xff | green << 8 | blue << 16 | alpha
}

/// The alpha of [`pack`] for an opaque colour.
pub const OPAQUE: i32 = 0xff << 24;

/// Reads four words from each of 16 places. The first vector has the first word of each, and so on.
///
/// Four words cost one load, and on many processors a gather of one word costs several.
///
/// # Panics
/// If there are fewer than four words. Places past the last four read those.
#[inline(always)]
pub fn fetch<S: Simd>(simd: S, words: &[i32], places: &Stored) -> [Ints<S>; 4] {
    let last = words.len().checked_sub(4).expect("four words");
    transposed(
        simd,
        each!(quarter in 4 => each!(lane in 4 => {
            let place = (places.0[quarter * 4 + lane] as u32 as usize).min(last);
            words[place..].first_chunk().expect("four words")
        })),
    )
}

/// The first word of each of 16 rows, then the second, and so on.
#[inline(always)]
pub fn transposed<S: Simd>(simd: S, rows: [[&[i32; 4]; 4]; 4]) -> [Ints<S>; 4] {
    let [a, b, c, d] = each!(quarter in 4 => {
        let [a, b, c, d] = each!(lane in 4 => i32x4::load_array_ref(simd, rows[quarter][lane]));
        a.combine(b).combine(c.combine(d))
    });
    let ((even_low, odd_low), (even_high, odd_high)) = (a.deinterleave(b), c.deinterleave(d));
    let ((first, third), (second, fourth)) =
        (even_low.deinterleave(even_high), odd_low.deinterleave(odd_high));
    [first, second, third, fourth]
}

/// Places in a table that rise by 0 or 1 from lane to lane. They lie so close that a shuffle gathers them:
/// all at once in one register, or else four at a time.
#[derive(Clone, Copy)]
pub struct Window {
    /// The places of lanes 0, 4, 8 and 12.
    starts: [usize; 4],
    shuffle: Stored,
}

/// Whether one register holds all the lanes.
pub const fn is_one_register<S: Simd>() -> bool {
    S::i32s::LEN == LANES
}

impl Window {
    /// `starts` are the `places` of lanes 0, 4, 8 and 12, which the caller has more cheaply.
    #[inline(always)]
    pub fn new<S: Simd>(places: Ints<S>, starts: [usize; 4]) -> Self {
        let simd = places.simd;
        let steps = if is_one_register::<S>() {
            places - starts[0] as i32
        } else {
            places - places.swizzle_dyn_within_blocks(Ints::splat(simd, 0x0302_0100).to_bytes())
        };
        let spread = by_lane!(simd, lane => lane % 4 * 0x0404_0404).to_bytes();
        Self { starts, shuffle: Stored::of((steps << 2).swizzle_dyn_within_blocks(spread) + 0x0302_0100) }
    }

    /// As [`Self::new`], for places below 16. One register then reads from the table's start, which is aligned.
    #[inline(always)]
    pub fn among_first<S: Simd>(places: Ints<S>, starts: [usize; 4]) -> Self {
        Self::new(places, if is_one_register::<S>() { [0; 4] } else { starts })
    }

    /// The table must reach 16 past the last place, and `simd` must be what the window was made with.
    #[inline(always)]
    pub fn read<S: Simd>(&self, simd: S, table: &[f32]) -> Floats<S> {
        let shuffle = self.shuffle.ints(simd).to_bytes();
        if const { is_one_register::<S>() } {
            Floats::from_slice(simd, &table[self.starts[0]..][..LANES]).swizzle_dyn(shuffle)
        } else {
            let [a, b, c, d] = each!(i in 4 => f32x4::from_slice(simd, &table[self.starts[i]..][..4]));
            a.combine(b).combine(c.combine(d)).swizzle_dyn_within_blocks(shuffle)
        }
    }
}

/// Starts bringing memory into the cache, where there is an instruction for that.
#[inline(always)]
pub fn prefetch<T>(_address: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has the instruction, and it faults on no address.
    unsafe {
        std::arch::x86_64::_mm_prefetch(_address.cast(), std::arch::x86_64::_MM_HINT_T0)
    }
}

/// The positions of the set bits, from the lowest.
#[inline(always)]
pub fn set_bits(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let position = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        position
    })
}

/// Clamps to 0 to 1.
#[inline(always)]
pub fn unit<S: Simd>(values: Floats<S>) -> Floats<S> {
    values.max(0.0).min(1.0)
}
