//! Single-precision kernels that give the same bits on every target.
//!
//! They use only the operations that IEEE 754 rounds exactly, and no doubles, which a small CPU emulates.
//! Prefer them to `libm`, to glam's `length`, `normalize` and angle constructors (which call `libm`), and to
//! `f32::min`, `f32::max` and `%`, which are library calls on some targets.

use core::f32::consts::{FRAC_PI_2, FRAC_PI_4, LOG2_E, PI, TAU};

use glam::{Quat, Vec2, Vec3};

/// The correctly rounded square root of the magnitude of `x`, in one instruction where the CPU has it.
#[inline]
pub fn sqrt(x: f32) -> f32 {
    // `core` has no stable square root and `libm`'s is software on MIPS and 32-bit ARM. The compiler knows
    // this C name, replaces the call by the instruction, and supplies the symbol where there is no C library.
    unsafe extern "C" {
        safe fn sqrtf(x: f32) -> f32;
    }
    sqrtf(x.abs())
}

/// The smaller of two numbers.
#[inline]
pub fn min(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

/// The larger of two numbers.
#[inline]
pub fn max(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

/// From here on a float holds only whole numbers, so adding this to one under four million rounds it.
const WHOLE_STEPS: f32 = 12_582_912.0;

/// The whole number nearest to `x`, for magnitudes under four million. A cast would also saturate, which takes a
/// small CPU four times as long.
#[inline(always)]
pub fn round_to_int(x: f32) -> i32 {
    (x + WHOLE_STEPS).to_bits().wrapping_sub(WHOLE_STEPS.to_bits()) as i32
}

/// The largest whole number not above `x`, for magnitudes under 2³¹.
#[inline]
pub fn floor(x: f32) -> f32 {
    const SMALL: f32 = 4_194_304.0;
    // Without their signs, floats order as their bits do.
    if x.to_bits() << 1 < SMALL.to_bits() << 1 {
        return floor_of_small(x);
    }
    core::hint::cold_path();
    let whole = x as i32 as f32;
    if whole > x { whole - 1.0 } else { whole }
}

/// [`floor`], for magnitudes under four million.
#[inline(always)]
fn floor_of_small(x: f32) -> f32 {
    let nearest = x + WHOLE_STEPS - WHOLE_STEPS;
    if nearest > x { nearest - 1.0 } else { nearest }
}

/// What `x` has above its [`floor`].
#[inline]
pub fn fract(x: f32) -> f32 {
    x - floor(x)
}

/// `a` at `t = 0` and `b` at `t = 1`.
#[inline]
pub fn lerp(a: f32, b: f32, t: f32) -> f32 {
    a + (b - a) * t
}

/// Zero up to `from`, one from `to`, and a straight line between. `from` may be the larger.
#[inline]
pub fn ramp(from: f32, to: f32, x: f32) -> f32 {
    ((x - from) / (to - from)).clamp(0.0, 1.0)
}

/// A [`ramp`] that starts and ends gently.
#[inline]
pub fn smoothstep(from: f32, to: f32, x: f32) -> f32 {
    let t = ramp(from, to, x);
    t * t * (3.0 - 2.0 * t)
}

/// `value` moved toward `goal` by at most `step`.
#[inline]
pub fn approach(value: f32, goal: f32, step: f32) -> f32 {
    value + min(max(goal - value, -step), step)
}

/// The same angle between −π and π.
#[inline]
pub fn wrap_angle(angle: f32) -> f32 {
    angle - TAU * floor(angle * (1.0 / TAU) + 0.5)
}

/// A [`lerp`] between two angles, the shorter way round. The result is not wrapped.
#[inline]
pub fn lerp_angle(a: f32, b: f32, t: f32) -> f32 {
    a + wrap_angle(b - a) * t
}

/// Sine and cosine, within 3e-7 for angles up to a few thousand radians.
#[inline]
pub fn sin_cos(angle: f32) -> (f32, f32) {
    let quarters = floor_of_small(angle * (1.0 / FRAC_PI_2) + 0.5);
    // π/2 in three parts, so that the first two products are exact.
    let x = angle - quarters * 1.570_312_5 - quarters * 4.837_513e-4 - quarters * 7.549_79e-8;
    let xx = x * x;
    let sin = x + x * xx * (-0.166_666_55 + xx * (8.332_161e-3 - xx * 1.951_529_6e-4));
    let cos = 1.0 + xx * (-0.5 + xx * (4.166_664_6e-2 + xx * (-1.388_731_6e-3 + xx * 2.443_315_7e-5)));
    match round_to_int(quarters) & 3 {
        0 => (sin, cos),
        1 => (cos, -sin),
        2 => (-sin, -cos),
        _ => (-cos, sin),
    }
}

/// The sine of an angle in radians.
#[inline]
pub fn sin(angle: f32) -> f32 {
    sin_cos(angle).0
}

/// The cosine of an angle in radians.
#[inline]
pub fn cos(angle: f32) -> f32 {
    sin_cos(angle).1
}

/// The tangent of an angle in radians.
#[inline]
pub fn tan(angle: f32) -> f32 {
    let (sin, cos) = sin_cos(angle);
    sin / cos
}

/// The angle of the point (`x`, `y`), within 1e-6; zero at the origin.
pub fn atan2(y: f32, x: f32) -> f32 {
    let (small, large) = (min(x.abs(), y.abs()), max(x.abs(), y.abs()));
    if large == 0.0 {
        return 0.0;
    }
    let (base, t) = if small > 0.414_213_57 * large {
        (FRAC_PI_4, (small - large) / (small + large))
    } else {
        (0.0, small / large)
    };
    let tt = t * t;
    let series = -0.333_329_5 + tt * (0.199_777_11 + tt * (-0.138_776_85 + tt * 8.053_744_6e-2));
    let octant = base + t + t * tt * series;
    let quadrant = if y.abs() > x.abs() { FRAC_PI_2 - octant } else { octant };
    let half = if x < 0.0 { PI - quadrant } else { quadrant };
    if y < 0.0 { -half } else { half }
}

/// The angle whose sine is `x`, which is clamped to ±1.
pub fn asin(x: f32) -> f32 {
    let x = x.clamp(-1.0, 1.0);
    atan2(x, sqrt((1.0 - x) * (1.0 + x)))
}

/// The angle whose cosine is `x`, which is clamped to ±1.
pub fn acos(x: f32) -> f32 {
    FRAC_PI_2 - asin(x)
}

/// e to the power `x`, within a few parts in ten million; `x` is clamped to ±80.
pub fn exp(x: f32) -> f32 {
    let x = x.clamp(-80.0, 80.0);
    let twos = floor(x * LOG2_E + 0.5);
    // ln 2 in two parts, so that the first product is exact.
    let r = x - twos * 0.693_359_4 + twos * 2.121_944_4e-4;
    let tail = 1.0 / 24.0 + r * (1.0 / 120.0 + r * (1.0 / 720.0));
    let series = 1.0 + r * (1.0 + r * (0.5 + r * (1.0 / 6.0 + r * tail)));
    series * f32::from_bits(((twos as i32 + 127) as u32) << 23)
}

/// The level direction that `yaw` faces: −Z at zero, turning counter-clockwise from above.
#[inline]
pub fn facing(yaw: f32) -> Vec3 {
    let (sin, cos) = sin_cos(yaw);
    Vec3::new(-sin, 0.0, -cos)
}

/// The direction that `yaw` faces, raised by `pitch`.
#[inline]
pub fn direction(yaw: f32, pitch: f32) -> Vec3 {
    let (sin, cos) = sin_cos(pitch);
    (facing(yaw) * cos).with_y(sin)
}

/// The turn by `angle` about the unit vector `axis`.
#[inline]
pub fn rotation(axis: Vec3, angle: f32) -> Quat {
    let (sin, cos) = sin_cos(angle * 0.5);
    Quat::from_xyzw(axis.x * sin, axis.y * sin, axis.z * sin, cos)
}

/// Lengths and directions on [`sqrt`].
pub trait Norm: Copy {
    /// The length.
    fn norm(self) -> f32;
    /// The same direction at length one, or `fallback` when there is no direction.
    fn unit_or(self, fallback: Self) -> Self;
    /// The same direction at length one, or the type's default (zero, or no rotation) when there is none.
    fn unit(self) -> Self;
    /// Shortened to `limit` if it is longer.
    fn at_most(self, limit: f32) -> Self;
}

macro_rules! impl_norm {
    ($($vector:ty),*) => {$(
        impl Norm for $vector {
            #[inline]
            fn norm(self) -> f32 {
                sqrt(self.dot(self))
            }

            #[inline]
            fn unit_or(self, fallback: Self) -> Self {
                let squared = self.dot(self);
                if squared > 1e-20 { self * (1.0 / sqrt(squared)) } else { fallback }
            }

            #[inline]
            fn unit(self) -> Self {
                self.unit_or(Self::default())
            }

            #[inline]
            fn at_most(self, limit: f32) -> Self {
                let squared = self.dot(self);
                if squared > limit * limit { self * (limit / sqrt(squared)) } else { self }
            }
        }
    )*};
}
impl_norm!(Vec2, Vec3, Quat);

/// A vector against the level ground.
pub trait Level {
    /// With its height removed.
    fn level(self) -> Vec3;
    /// The yaw that is [`facing`] this way.
    fn yaw(self) -> f32;
    /// Radians above the horizon.
    fn pitch(self) -> f32;
    /// The level vector a quarter turn to its right.
    fn to_right(self) -> Vec3;
}

impl Level for Vec3 {
    #[inline]
    fn level(self) -> Vec3 {
        self.with_y(0.0)
    }

    #[inline]
    fn yaw(self) -> f32 {
        atan2(-self.x, -self.z)
    }

    #[inline]
    fn pitch(self) -> f32 {
        atan2(self.y, self.level().norm())
    }

    #[inline]
    fn to_right(self) -> Vec3 {
        Vec3::new(-self.z, 0.0, self.x)
    }
}

/// The point of the segment from `a` to `b` that is nearest to `point`.
#[inline]
pub fn nearest_on_segment(point: Vec3, a: Vec3, b: Vec3) -> Vec3 {
    let along = b - a;
    a + along * ((point - a).dot(along) / max(along.length_squared(), 1e-12)).clamp(0.0, 1.0)
}

/// Scrambles a number, so that neighbours give unrelated results.
#[inline]
pub fn scramble(seed: u32) -> u32 {
    let x = seed.wrapping_add(0x9e37_79b9);
    let x = (x ^ (x >> 16)).wrapping_mul(0x85eb_ca6b);
    let x = (x ^ (x >> 13)).wrapping_mul(0xc2b2_ae35);
    x ^ (x >> 16)
}

/// A number from zero up to one that depends only on `seed`.
#[inline]
pub fn chance(seed: u32) -> f32 {
    (scramble(seed) >> 8) as i32 as f32 * (1.0 / 16_777_216.0)
}
