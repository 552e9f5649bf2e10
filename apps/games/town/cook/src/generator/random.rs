//! Seeded chance and noise, in integer steps so that every machine agrees.

/// A stream of numbers that depends only on its seed.
#[derive(Clone, Debug)]
pub struct Random(u64);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(seed)
    }

    /// The next 64 bits (SplitMix64).
    pub fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let z = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        z ^ (z >> 31)
    }

    /// A stream of its own, so that what one object draws does not move the next.
    pub fn fork(&mut self) -> Self {
        Self(self.bits())
    }

    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * ((self.bits() >> 40) as f32 / (1 << 24) as f32)
    }

    /// From `-reach` to `reach`.
    pub fn about(&mut self, reach: f32) -> f32 {
        self.between(-reach, reach)
    }

    pub fn chance(&mut self, odds: f32) -> bool {
        self.between(0.0, 1.0) < odds
    }

    pub fn below(&mut self, count: usize) -> usize {
        (self.bits() % count as u64) as usize
    }

    pub fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.below(options.len())]
    }
}

/// A number from 0 to 1 for a lattice point.
pub fn hash(x: i32, y: i32, salt: u32) -> f32 {
    let h = (x as u32).wrapping_mul(0x85eb_ca6b) ^ (y as u32).wrapping_mul(0xc2b2_ae35);
    let h = h.wrapping_add(salt.wrapping_mul(0x27d4_eb2f));
    let h = (h ^ (h >> 15)).wrapping_mul(0x2c1b_3c6d);
    let h = (h ^ (h >> 12)).wrapping_mul(0x297a_2d39);
    ((h ^ (h >> 15)) >> 8) as f32 / (1 << 24) as f32
}

/// The greatest whole number not above `x`.
pub fn whole(x: f32) -> i32 {
    x as i32 - i32::from(x < x as i32 as f32)
}

/// Smooth noise from -1 to 1 that repeats every `period` along `x`.
#[inline(always)]
pub fn noise(x: f32, y: f32, period: i32, salt: u32) -> f32 {
    let (column, row) = (whole(x), whole(y));
    let ease = |t: f32| t * t * (3.0 - 2.0 * t);
    let (s, t) = (ease(x - column as f32), ease(y - row as f32));
    // Nearly every column is in range, and a division costs as much as the rest.
    let left = if (0..period).contains(&column) { column } else { column.rem_euclid(period) };
    let right = if left + 1 == period { 0 } else { left + 1 };
    let along = |row| hash(left, row, salt) * (1.0 - s) + hash(right, row, salt) * s;
    (along(row) * (1.0 - t) + along(row + 1) * t) * 2.0 - 1.0
}
