//! What is made afresh for each frame: particles, decals, billboards, shadows and other shapes.

mod batch;
mod decals;
mod eye;
mod particles;
mod soft;

use glam::Vec2;
use grapnel_hal::TextureId;

pub use self::batch::{Batch, Hoop, Shade, faded};
pub use self::decals::{DecalKind, Decals};
pub use self::eye::Eye;
pub use self::particles::{Particle, ParticleKind, Particles, scatter};
pub use self::soft::SoftSprite;
pub(crate) use self::soft::sheet;
use crate::Sprite;

/// The picture of a particle, a decal or a billboard.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum EffectImage {
    /// One of the shapes that every scene has.
    Soft(SoftSprite),
    /// A picture from the pack. Its height is what is asked for, and its width follows.
    Sprite(Sprite),
}

impl EffectImage {
    /// Its texture, and its top left and bottom right corner there.
    pub(crate) fn texels(&self, soft_sprites: Option<TextureId>) -> (Option<TextureId>, [Vec2; 2]) {
        match *self {
            Self::Soft(sprite) => (soft_sprites, [sprite.uv(Vec2::NEG_ONE), sprite.uv(Vec2::ONE)]),
            Self::Sprite(sprite) => (Some(sprite.texture), [Vec2::ZERO, sprite.uv_end]),
        }
    }

    /// Its width over its height.
    pub(crate) fn aspect(&self) -> f32 {
        match self {
            Self::Soft(_) => 1.0,
            Self::Sprite(Sprite { size, .. }) => size.width as f32 / size.height as f32,
        }
    }
}

impl From<SoftSprite> for EffectImage {
    fn from(sprite: SoftSprite) -> Self {
        Self::Soft(sprite)
    }
}

impl From<Sprite> for EffectImage {
    fn from(sprite: Sprite) -> Self {
        Self::Sprite(sprite)
    }
}
