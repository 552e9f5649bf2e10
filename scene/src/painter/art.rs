//! A pack's picture of the world from above.

use alloc::vec::Vec;

use glam::{Vec2, Vec3};
use grapnel_hal::{Limits, Texture};
use serde::{Deserialize, Serialize};

/// A pack's font or map cannot be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the pack's {0} is damaged")]
pub struct ArtError(pub(super) &'static str);

/// A square of the world from above, with −Z at the top.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Map {
    /// The picture.
    pub texture: Texture,
    /// The X and Z of its middle.
    pub centre: Vec2,
    /// Metres along a side.
    pub extent: f32,
}

impl Map {
    /// Where a point of the world lies on the picture, from 0 to 1.
    pub fn locate(&self, point: Vec3) -> Vec2 {
        (Vec2::new(point.x, point.z) - self.centre) / self.extent + 0.5
    }

    /// Its bytes in a pack.
    pub fn encode(&self) -> Vec<u8> {
        postcard::to_allocvec(self).expect("plain data serialises")
    }

    /// Reads and checks what [`Self::encode`] wrote.
    pub fn decode(bytes: &[u8]) -> Result<Self, ArtError> {
        let sound = |map: &Self| {
            map.centre.is_finite() && map.extent >= 1.0 && map.texture.validate(&Limits::MAX).is_ok()
        };
        postcard::from_bytes(bytes).ok().filter(sound).ok_or(ArtError("map"))
    }
}
