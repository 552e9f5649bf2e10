//! The four soft sprites that every scene has, for smoke, shadows and flashes.

use glam::{Vec2, vec2};
use grapnel_hal::{Color, Image, Size, Texture, TextureFormat};
use grapnel_sim::math::{Norm, chance, facing, smoothstep, sqrt};

/// Texels along one sprite. They are all soft, so they bear magnifying.
const SIDE: u32 = 32;

/// A white shape with soft edges, which needs no picture from the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SoftSprite {
    /// A cloud.
    Puff,
    /// Round, and solid to near its edge.
    Blot,
    /// Round, and fading evenly to its edge.
    Glow,
    /// Four rays around a bright core.
    Star,
}

impl SoftSprite {
    /// The texture coordinate of a point from (−1, −1) to (1, 1) across the sprite.
    #[inline]
    pub fn uv(self, at: Vec2) -> Vec2 {
        vec2((self as u8 % 2).into(), (self as u8 / 2).into()) * 0.5 + 0.25 + at * 0.24
    }
}

/// The texture that holds all four.
pub(crate) fn sheet() -> Texture {
    let image = Image::from_fn(Size::new(2 * SIDE, 2 * SIDE), |x, y| {
        // The outermost texels stay clear, so that filtering never reaches a neighbour.
        let at = (vec2((x % SIDE) as f32, (y % SIDE) as f32) + 0.5 - SIDE as f32 / 2.0)
            / (SIDE as f32 / 2.0 - 1.0);
        let round = smoothstep(1.0, 0.0, at.norm());
        let (grey, alpha) = match (x / SIDE, y / SIDE) {
            (0, 0) => cloud(at),
            (_, 0) => (1.0, smoothstep(1.0, 0.45, at.norm())),
            (0, _) => (1.0, round),
            _ => {
                let rays = smoothstep(0.25, 0.0, at.abs().min_element() / (round + 0.01));
                (1.0, (rays * sqrt(round) + (round * round) * (round * round)).min(1.0))
            }
        };
        Color::from([grey, grey, grey, alpha].map(|channel| (channel * 255.0 + 0.5) as u8))
    });
    Texture::encode(TextureFormat::Rgba8, &[image]).expect("a valid size")
}

/// The grey and alpha of a ring of billows around a core, lit from above.
fn cloud(at: Vec2) -> (f32, f32) {
    let density = |at: Vec2| {
        let billows = (0..7).map(|billow| {
            let draw = |which: u32| chance(billow * 3 + which);
            let (toward, radius) = (facing(0.9 * billow as f32 + 0.5 * draw(0)), 0.36 + 0.2 * draw(1));
            smoothstep(radius, 0.0, (at - vec2(toward.x, toward.z) * (0.97 - radius)).norm())
        });
        billows.sum::<f32>() + 1.2 * smoothstep(0.75, 0.0, at.norm())
    };
    let relief = density(at) - density(at - vec2(0.05, 0.12));
    ((0.9 + 0.25 * relief).clamp(0.74, 1.0), smoothstep(0.0, 1.15, density(at)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_is_clear_at_its_edge_and_solid_in_the_middle() {
        let image = &sheet().decode()[0];
        for (x, y) in [(0, 0), (SIDE, 0), (0, SIDE), (SIDE, SIDE)] {
            assert!(image[(x + SIDE / 2, y + SIDE / 2)].a > 220);
            let mut edge =
                (0..SIDE).flat_map(|along| [(along, 0), (0, along), (along, SIDE - 1), (SIDE - 1, along)]);
            assert!(edge.all(|(across, down)| image[(x + across, y + down)].a == 0));
        }
    }
}
