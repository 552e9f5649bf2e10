//! The planes of 32 triangles, in bytes, which are tested together in 16-bit arithmetic.

use core::hint::black_box;

use glam::Vec3;

use crate::math::round;

/// Triangles in a block, and bits in a [`Pick`](grapnel_hal::Pick).
pub const LEN: usize = 32;
/// What a part of one is stored as.
const ONE: f32 = 127.0;
/// What the magnitudes of an [`Eye`]'s four parts add up to. Its product with a plane then fits 16 bits.
const EYE_SUM: f32 = 232.0;
/// The most that rounding takes from that product: half a step of each part of the one, times the other's parts.
const ROUNDING: i32 = 371;
/// With a larger margin the product could overflow.
const MOST_MARGIN: i32 = 2600;
static LANE_BITS: [u16; LEN / 2] =
    [1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, 32768];

/// Planes that pass within some distance, their reach, of a centre. One that was never set faces every eye.
#[derive(Clone, Default)]
#[repr(align(16))]
pub struct Block {
    /// X, Y and Z of the normals, then how far in front of each the centre lies, as a share of the reach.
    parts: [[i8; LEN]; 4],
}

/// An eye as the blocks around one centre take it.
pub struct Eye {
    parts: [i16; 4],
    margin: i16,
}

impl Eye {
    /// `offset` leads from the centre to the eye. A plane whose product with it is above `-slack` faces it.
    #[inline(always)]
    pub fn new(offset: Vec3, reach: f32, slack: f32) -> Self {
        let scale = EYE_SUM / (offset.abs().element_sum() + reach);
        let part = |part: f32| round(part * scale) as i16;
        let parts = [part(offset.x), part(offset.y), part(offset.z), part(reach)];
        let margin = round(slack * scale * ONE).clamp(ROUNDING, MOST_MARGIN);
        Self { parts, margin: margin as i16 }
    }
}

impl Block {
    /// `lead` is the normal's product with the way from the plane to the centre, over the reach. Neither it nor any
    /// part of the normal is beyond ±1.
    #[inline]
    pub fn set(&mut self, triangle: usize, normal: Vec3, lead: f32) {
        let byte = |part: f32| round(part * ONE) as i8;
        let [x, y, z, w] = &mut self.parts;
        [x[triangle], y[triangle], z[triangle]] = [byte(normal.x), byte(normal.y), byte(normal.z)];
        w[triangle] = byte(lead);
    }

    /// A bit for each plane that may face `eye`.
    #[inline(never)]
    pub fn facing(&self, eye: &Eye) -> u32 {
        // A compiler that knows the bits treats some lanes apart from the vector, in three times the instructions.
        let lanes = black_box(&LANE_BITS);
        u32::from(self.facing_half(0, eye, lanes))
            | u32::from(self.facing_half(LEN / 2, eye, lanes)) << (LEN / 2)
    }

    /// With every number in 16 bits, compilers make vectors of this loop.
    #[inline(always)]
    fn facing_half(&self, first: usize, eye: &Eye, lanes: &[u16; LEN / 2]) -> u16 {
        let mut bits = 0;
        for (lane, bit) in lanes.iter().enumerate() {
            let mut sum = eye.margin;
            for part in 0..4 {
                sum =
                    sum.wrapping_add(i16::from(self.parts[part][first + lane]).wrapping_mul(eye.parts[part]));
            }
            bits |= !(sum >> 15) as u16 & bit;
        }
        bits
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn point(reach: f32) -> impl Strategy<Value = Vec3> {
        proptest::array::uniform3(-reach..reach).prop_map(Vec3::from)
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn a_plane_is_kept_if_it_faces_the_eye_and_dropped_if_it_is_well_turned_away(
            planes in proptest::collection::vec((point(1.0), -1.0..1.0f32), LEN),
            direction in point(1.0),
            doublings in -6..12,
        ) {
            let (reach, offset) = (3.0, direction * libm::exp2f(doublings as f32));
            let mut block = Block::default();
            for (triangle, &(normal, lead)) in planes.iter().enumerate() {
                block.set(triangle, normal, lead);
            }
            let bits = block.facing(&Eye::new(offset, reach, 0.0));
            for (triangle, (normal, lead)) in planes.into_iter().enumerate() {
                let ahead = normal.dot(offset) + lead * reach;
                if bits >> triangle & 1 == 1 {
                    prop_assert!(ahead > -0.026 * (offset.abs().element_sum() + reach));
                } else {
                    prop_assert!(ahead < 0.0);
                }
            }
        }
    }
}
