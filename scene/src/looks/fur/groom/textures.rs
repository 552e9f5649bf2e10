//! The textures that every groom in a scene shares: the strands at each height, and two ramps of light.

use alloc::vec::Vec;

use glam::{IVec2, Vec2, Vec3};
use grapnel_hal::*;
use grapnel_sim::math::{Norm, chance, min, smoothstep};

use crate::Scene;
use crate::looks::writer::indexed;

/// The heights at which the fur can be cut.
pub const SHELLS: u32 = 16;
const SIDE: u32 = 128;
const LEVELS: u32 = 3;
/// How many tufts the page has along each side, and how many strands its finest level has.
const TUFTS: IVec2 = IVec2::new(12, 7);
const STRANDS: IVec2 = IVec2::new(56, 14);
/// Strands differ in shade by this many steps, over this share of their colour.
const SHADES: f32 = 7.0;
const SHADING: f32 = 0.12;
/// What multiplies the fur's colour at its roots, and a bare body's in its darkest band.
pub const ROOT: Vec3 = Vec3::new(0.87, 0.78, 0.7);
const DARKEST: Vec3 = Vec3::new(0.78, 0.72, 0.82);
/// The cosines toward the light under which the two bands of shade begin.
const THRESHOLDS: [f32; 2] = [0.33, -0.01];

#[derive(Clone, Copy)]
pub struct Textures {
    pub shells: [TextureId; SHELLS as usize],
    /// The ramp that multiplies a bare body's colours, and the one whose alpha lays shade over fur.
    pub multiplying: TextureId,
    pub covering: TextureId,
}

impl Textures {
    /// They follow the pack's textures in the scene, which destroys them with those.
    pub fn of(scene: &mut Scene, device: &mut Device) -> Result<Self> {
        let first = scene.pack.index().textures.len();
        if scene.textures.len() < first + SHELLS as usize + 2 {
            let levels: Vec<Image> = (0..LEVELS).map(strands).collect();
            let page = indexed(&levels, device.capabilities()).expect("there are 136 kinds of strand");
            let ramps = [multiplying, covering].map(ramp);
            let all = ramps.into_iter().chain((0..SHELLS).map(|height| shell(&page, height)));
            for texture in all.skip(scene.textures.len() - first) {
                scene.textures.push(device.create_texture(texture)?);
            }
        }
        let own = &scene.textures[first..];
        Ok(Self {
            multiplying: own[0],
            covering: own[1],
            shells: core::array::from_fn(|shell| own[2 + shell]),
        })
    }
}

/// The height at `uv` of a field of cones, one in each of `counts` cells, and a number from 0 to 1 for the tallest.
fn cones(uv: Vec2, counts: IVec2) -> (f32, f32) {
    let at = uv * counts.as_vec2();
    let around = (0..9).map(|n| at.as_ivec2() + IVec2::new(n % 3 - 1, n / 3 - 1));
    let (height, seed) = around.fold((0.0, 0), |best, cell| {
        let own = cell.rem_euclid(counts);
        let seed = ((counts.x * 64 + own.x) * 64 + own.y) as u32 * 4;
        let centre = cell.as_vec2() + Vec2::new(chance(seed), chance(seed + 1));
        let height = (0.75 + 0.4 * chance(seed + 2)) * (1.0 - 0.85 * (at - centre).norm());
        if height > best.0 { (height, seed) } else { best }
    });
    (height, chance(seed + 3))
}

/// Red is the number of shells that a strand reaches, and green is its shade. Each level has the same tufts and
/// strands of its own, since averaged strands would be a felt.
fn strands(level: u32) -> Image {
    let size = Size::new(SIDE, SIDE).mip(level);
    Image::from_fn(size, |x, y| {
        let uv = (Vec2::new(x as f32, y as f32) + 0.5) / size.to_vec2();
        let [(tuft, tuft_shade), (strand, shade)] = [TUFTS, STRANDS >> level].map(|counts| cones(uv, counts));
        let height = min((0.3 + 0.85 * tuft) * (0.35 + 0.95 * strand), 1.0);
        let shade = 0.35 * tuft_shade + 0.65 * shade;
        Color::rgb((height * SHELLS as f32) as u8, (shade * (SHADES + 0.9)) as u8, 0)
    })
}

/// The page as one shell shows it, counted from the skin.
fn shell(page: &Texture, shell: u32) -> Texture {
    let color = ROOT.lerp(Vec3::ONE, min(1.6 * shell as f32 / SHELLS as f32, 1.0));
    page.recolored(|_, strand| {
        let shade = 1.0 - SHADING * f32::from(strand.g) / SHADES;
        Color::from_vec4((color * shade).extend(f32::from(u32::from(strand.r) > shell)))
    })
}

/// `texel` is given the depth of the shade from 0 to 1, and the cosine toward the eye.
fn ramp(texel: fn(f32, f32) -> Color) -> Texture {
    const SIDE: u32 = 64;
    let image = Image::from_fn(Size::new(SIDE, SIDE), |x, y| {
        let [light, eye] = [x, y].map(|at| (2 * at + 1) as f32 / SIDE as f32 - 1.0);
        texel(THRESHOLDS.iter().map(|edge| 0.5 * smoothstep(edge + 0.03, edge - 0.03, light)).sum(), eye)
    });
    Texture::encode(TextureFormat::Rgba8, &[image]).expect("a valid size")
}

fn multiplying(depth: f32, _: f32) -> Color {
    Color::from_vec4(Vec3::ONE.lerp(DARKEST, depth).extend(1.0))
}

/// It clears toward the outline, where it would otherwise show against what lies behind.
fn covering(depth: f32, eye: f32) -> Color {
    Color::WHITE.with_alpha((70.0 * depth * smoothstep(0.0, 0.25, eye)) as u8)
}
