//! The sheet that gas, steam, shadows and flashes are drawn from.

use glam::{Vec2, vec2};
use grapnel_sim::math::{chance, facing, smoothstep};
use image::{Rgba, RgbaImage};

/// Texels along one sprite. They are all soft, so they bear magnifying.
const SIDE: u32 = 32;

/// A cloud and a blot over a round glow and a star, in grey with smooth alpha.
pub fn sprites() -> RgbaImage {
    RgbaImage::from_fn(2 * SIDE, 2 * SIDE, |x, y| {
        // The outermost texels stay clear, so that filtering never reaches a neighbour.
        let at = (vec2((x % SIDE) as f32, (y % SIDE) as f32) + 0.5 - SIDE as f32 / 2.0)
            / (SIDE as f32 / 2.0 - 1.0);
        let round = smoothstep(1.0, 0.0, at.length());
        let (grey, alpha) = match (x / SIDE, y / SIDE) {
            (0, 0) => cloud(at),
            (_, 0) => (1.0, smoothstep(1.0, 0.45, at.length())),
            (0, _) => (1.0, round),
            _ => {
                let rays = smoothstep(0.25, 0.0, at.abs().min_element() / (round + 0.01));
                (1.0, (rays * round.sqrt() + round.powi(4)).min(1.0))
            }
        };
        Rgba([grey, grey, grey, alpha].map(|channel| (channel * 255.0 + 0.5) as u8))
    })
}

/// The grey and alpha of a ring of billows around a core, lit from above.
fn cloud(at: Vec2) -> (f32, f32) {
    let density = |at: Vec2| {
        let billows = (0..7).map(|billow| {
            let draw = |which: u32| chance(billow * 3 + which);
            let (toward, radius) = (facing(0.9 * billow as f32 + 0.5 * draw(0)), 0.36 + 0.2 * draw(1));
            smoothstep(radius, 0.0, at.distance(vec2(toward.x, toward.z) * (0.97 - radius)))
        });
        billows.sum::<f32>() + 1.2 * smoothstep(0.75, 0.0, at.length())
    };
    let relief = density(at) - density(at - vec2(0.05, 0.12));
    ((0.9 + 0.25 * relief).clamp(0.74, 1.0), smoothstep(0.0, 1.15, density(at)))
}
