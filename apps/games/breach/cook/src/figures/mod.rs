//! The soldiers and their weapons. They are modelled in centimetres, with −Z ahead and +X to the right.

mod hands;
mod mesh;
mod soldier;
mod stance;
mod view;
mod weapons;

use crate::town::textures::clouds;
use breach_rules::Weapon;
use glam::{Vec2, Vec3};
use grapnel_cook::model::Options;
use grapnel_cook::paint::{noise, picture, rgb};
use grapnel_cook::{Content, ir};
use grapnel_sim::math::smoothstep;

/// The share of a figure's texture, from the top, that is camouflage. The rest is pale, to be tinted.
const CAMOUFLAGE_SHARE: f32 = 0.75;

/// What a team wears.
#[derive(Clone, Copy, PartialEq)]
enum Uniform {
    Cobalt,
    Rust,
}

pub fn content() -> Content {
    let metres = Options { scale: 0.01, ..Options::default() };
    let prop = Options { shadow: false, ..metres.clone() };
    let whole = Options { detail_levels: false, ..prop.clone() };
    let mut content = Content::new()
        .model_with("cobalt", soldier::model(Uniform::Cobalt), metres.clone())
        .model_with("rust", soldier::model(Uniform::Rust), metres)
        .model_with("flash", view::flash(), whole.clone());
    for weapon in Weapon::ALL {
        content = content.model_with(weapon.id(), weapons::model(weapon), prop.clone()).model_with(
            &format!("{} in hand", weapon.id()),
            view::model(weapon),
            whole.clone(),
        );
    }
    content
}

/// A model with no triangles yet, whose one surface has a team's texture.
fn blank(uniform: Uniform) -> ir::Model {
    let [ground, pale, dark] = match uniform {
        Uniform::Cobalt => [0x4f6c98, 0x7f9abc, 0x2e4066],
        Uniform::Rust => [0x9c4a2c, 0xbe7444, 0x5e2c20],
    };
    let paint = |at: Vec2| {
        if at.y > CAMOUFLAGE_SHARE {
            return Vec3::splat(0.8 + 0.13 * noise(at, [5, 96], 1) + 0.1 * clouds(at, 12, 2));
        }
        let patch = |seed: u32| smoothstep(0.54, 0.56, clouds(at, 5, seed));
        let folds = noise(at + 0.05 * noise(at, [4, 4], 7), [3, 22], 3);
        rgb(ground).lerp(rgb(pale), patch(10)).lerp(rgb(dark), patch(20))
            * (0.8 + 0.26 * folds + 0.1 * noise(at, [128; 2], 4))
    };
    ir::Model {
        textures: vec![ir::Texture { image: picture(128, paint), ..ir::Texture::default() }],
        surfaces: vec![ir::Surface { texture: Some(0), ..ir::Surface::default() }],
        ..ir::Model::default()
    }
}
