//! The pattern of strands: one indexed page of heights, and a palette for each shell that cuts it there.

use alloc::vec::Vec;

use glam::{IVec2, Vec2, Vec3};
use grapnel_hal::*;

use crate::looks::writer::indexed;
use crate::math::{max, min};

/// The heights at which fur can be cut.
pub const SHELLS: u32 = 24;
/// Clumps along a side of the page.
pub const CLUMPS: i32 = 5;
const SIDE: u32 = 64;
/// Strands differ in shade by this many steps.
const SHADES: u32 = 8;
/// The colours at the root and at the tip.
const ROOT: Vec3 = Vec3::new(0.42, 0.38, 0.39);
const TIP: Vec3 = Vec3::new(1.0, 1.0, 1.0);

/// A number from 0 to 1 that looks random.
fn chance(at: IVec2, salt: u32) -> f32 {
    let mut bits =
        (at.x as u32).wrapping_mul(0x9e37_79b1) ^ (at.y as u32).wrapping_mul(0x85eb_ca77) ^ salt << 24;
    for factor in [0x7feb_352d, 0x846c_a68b] {
        bits = (bits ^ bits >> 15).wrapping_mul(factor);
    }
    (bits >> 16) as f32 / 65_536.0
}

/// The height of the fur at `uv`, and the clump that it belongs to. Each clump tapers to a point.
fn envelope(uv: Vec2) -> (f32, IVec2) {
    let at = uv * CLUMPS as f32;
    let around = (0..9).map(|n| at.as_ivec2() + IVec2::new(n % 3 - 1, n / 3 - 1));
    around.fold((0.0, IVec2::ZERO), |best, cell| {
        let clump = cell.rem_euclid(IVec2::splat(CLUMPS));
        let centre = cell.as_vec2() + Vec2::new(chance(clump, 1), chance(clump, 2)) * 0.8 + 0.1;
        let height = (0.85 + 0.3 * chance(clump, 3)) * (1.0 - 0.7 * at.distance(centre));
        if height > best.0 { (height, clump) } else { best }
    })
}

/// Red is the number of shells that a strand reaches, and green is its shade. Each level has strands of its own,
/// a texel wide: averaging them would leave a felt with no holes in it.
pub fn page(capabilities: &Capabilities) -> Texture {
    let level = |level: u32| {
        let size = Size::new(SIDE, SIDE).mip(level);
        Image::from_fn(size, |x, y| {
            let texel = IVec2::new(x as i32, y as i32);
            let (most, clump) = envelope((texel.as_vec2() + 0.5) / size.to_vec2());
            let height = most * (0.4 + 0.9 * chance(texel, 4 + level));
            let shade = 0.65 * chance(texel, 8 + level) + 0.35 * chance(clump, 12);
            Color::rgb(
                min(max(height * SHELLS as f32, 1.0), SHELLS as f32) as u8,
                (shade * SHADES as f32) as u8,
                0,
            )
        })
    };
    let levels: Vec<Image> = (0..Texture::max_levels(Size::new(SIDE, SIDE))).map(level).collect();
    indexed(&levels, capabilities).expect("there are 192 kinds of strand")
}

/// The page as one shell shows it, counted from the skin.
pub fn shell(page: &Texture, shell: u32) -> Texture {
    let along = shell as f32 / (SHELLS - 1) as f32;
    let color = ROOT.lerp(TIP, min(along * 1.45, 1.0));
    page.recolored(|_, strand| {
        let shade = 1.0 - 0.24 * f32::from(strand.g) / SHADES as f32;
        Color::from_vec4((color * shade).extend(f32::from(u32::from(strand.r) > shell)))
    })
}
