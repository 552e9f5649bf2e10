//! The pattern of strands: one indexed page of heights, and a palette for each shell that cuts it there.

use alloc::{vec, vec::Vec};

use glam::{IVec2, Vec2, Vec3};
use grapnel_hal::*;
use grapnel_sim::math::Norm;

use crate::looks::job::pause;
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

/// A tuft of strands, which tapers to a point.
#[derive(Clone, Copy)]
struct Clump {
    /// In cells of the grid of clumps.
    centre: Vec2,
    height: f32,
    shade: f32,
}

impl Clump {
    /// The clump of a cell. They repeat beyond the page's edges.
    fn new(cell: IVec2) -> Self {
        let chance = |salt| chance(cell.rem_euclid(IVec2::splat(CLUMPS)), salt);
        let centre = cell.as_vec2() + Vec2::new(chance(1), chance(2)) * 0.8 + 0.1;
        Self { centre, height: 0.85 + 0.3 * chance(3), shade: chance(12) }
    }
}

/// The page's clumps, row by row, with a border of one all round.
type Clumps = [[Clump; CLUMPS as usize + 2]; CLUMPS as usize + 2];

/// A strand's number in the palette, from the shells that it reaches and its shade.
fn strand(clumps: &Clumps, texel: IVec2, level: u32) -> u8 {
    let at = (texel.as_vec2() + 0.5) * (CLUMPS as f32 / (SIDE >> level) as f32);
    let (mut most, mut shade) = (0.0, 0.0);
    for row in &clumps[at.y as usize..][..3] {
        for clump in &row[at.x as usize..][..3] {
            let height = clump.height * (1.0 - 0.7 * (at - clump.centre).norm());
            if height > most {
                (most, shade) = (height, clump.shade);
            }
        }
    }
    let height = most * (0.4 + 0.9 * chance(texel, 4 + level));
    let shells = min(max(height * SHELLS as f32, 1.0), SHELLS as f32) as u32;
    let shade = 0.65 * chance(texel, 8 + level) + 0.35 * shade;
    (shells * SHADES + (shade * SHADES as f32) as u32) as u8
}

/// The page in an indexed `format`, with no colours yet. Each level has strands of its own, a texel wide: averaging
/// them would leave a felt with no holes in it.
pub async fn page(format: TextureFormat) -> Texture {
    let clumps: Clumps = core::array::from_fn(|y| {
        core::array::from_fn(|x| Clump::new(IVec2::new(x as i32 - 1, y as i32 - 1)))
    });
    let size = Size::new(SIDE, SIDE);
    let levels = Texture::max_levels(size);
    let mut texels = Vec::new();
    for level in 0..levels {
        let size = size.mip(level);
        let mut strands = vec![0; format.level_len(size)];
        for y in 0..size.height {
            for x in 0..size.width {
                strands[format.element(size, x, y)] = strand(&clumps, IVec2::new(x as i32, y as i32), level);
            }
            pause().await;
        }
        texels.append(&mut strands);
    }
    let palette = Bytes::zeroed(Texture::PALETTE_LEN * size_of::<Color>());
    Texture { format, size, levels, texels: Bytes::copy_of(&texels), palette }
}

/// The page as one shell shows it, counted from the skin.
pub fn shell(page: &Texture, shell: u32) -> Texture {
    let along = shell as f32 / (SHELLS - 1) as f32;
    let color = ROOT.lerp(TIP, min(along * 1.45, 1.0));
    let shades: [Color; SHADES as usize] = core::array::from_fn(|shade| {
        Color::from_vec4((color * (1.0 - 0.24 * shade as f32 / SHADES as f32)).extend(1.0))
    });
    page.recolored(|strand, _| {
        let (shells, shade) = (u32::from(strand) / SHADES, u32::from(strand) % SHADES);
        shades[shade as usize].with_alpha(if shells > shell { 255 } else { 0 })
    })
}
