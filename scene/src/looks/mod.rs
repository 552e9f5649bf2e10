//! Other pictures from the same list. A [`LookRenderer`] rewrites a finished frame in a [`Look`].
//!
//! ```
//! use grapnel_hal::*;
//! use grapnel_scene::looks::{Look, LookRenderer, Toon};
//!
//! # let (device, seconds) = (&mut Device::new(Recorder::default()), 0.0);
//! # let mut list = CommandList::default();
//! let mut looks = LookRenderer::new(Look::Toon(Toon::default()));
//! // Each frame, once the list is whole:
//! looks.apply(&mut list, device, seconds)?;
//! device.submit(&list)?;
//! # Ok::<(), Error>(())
//! ```
//!
//! It uses only what the device declares. `docs/looks.md` lists what it does without each feature.

mod body;
mod fur;
mod pixel;
mod psx;
mod reframe;
mod rewrite;
mod sprites;
mod toon;
mod writer;

use alloc::vec::Vec;

use glam::Vec2;
use grapnel_hal::*;

pub use self::fur::Fur;
use self::fur::Stroke;
pub use self::pixel::Pixel;
pub use self::psx::Psx;
use self::rewrite::{FrameInfo, Rewriter};
pub use self::sprites::{Billboard, Sprites};
pub use self::toon::Toon;
use crate::{Governor, Load, NamedMesh, Scene};

/// A kind of picture.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Look {
    /// The list as it is.
    #[default]
    Plain,
    /// The first 3D consoles.
    Psx(Psx),
    /// Bands of light and ink lines on skinned models.
    Toon(Toon),
    /// Fur on skinned models.
    Fur(Fur),
    /// Few pixels and few colours.
    Pixel(Pixel),
}

impl Look {
    /// Whether what was made for `other` serves for it too.
    fn shares_resources(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Fur(own), Self::Fur(other)) => own.length.to_bits() == other.length.to_bits(),
            _ => core::mem::discriminant(self) == core::mem::discriminant(other),
        }
    }

    /// The part of a frame's `limit` that the world leaves for what it adds.
    fn share(&self, limit: Load) -> Load {
        let parts = match self {
            Self::Plain | Self::Psx(_) => return Load::default(),
            Self::Toon(_) | Self::Pixel(_) => 6,
            Self::Fur(_) => 3,
        };
        Load { triangles: limit.triangles / parts, draws: limit.draws / (parts + 1) }
    }
}

/// Rewrites frames in a look. It makes meshes and textures from those that it meets, the first time that it
/// meets them, and keeps them until [`Self::release`] or another look.
#[derive(Default)]
pub struct LookRenderer {
    /// The look of the next frame.
    pub look: Look,
    /// The most that the views of a frame may give the device; `None` for no limit. The models that look largest are
    /// given their look first.
    pub limit: Option<Load>,
    /// Lowers the number of layers of fur.
    pub governor: Governor,
    /// The lengths that [`Self::set_fur_lengths`] has given.
    parts: Slots<Mesh, Vec<f32>>,
    stroke: Option<Stroke>,
    rewriter: Rewriter,
}

impl LookRenderer {
    /// A renderer with no limit.
    pub fn new(look: Look) -> Self {
        Self { look, ..Self::default() }
    }

    /// Takes the limit and the governor from a scene, and has its world leave room for the look.
    /// Call it before each [`Scene::frame`].
    pub fn follow(&mut self, scene: &mut Scene) {
        let limit = scene.pack.tuning().limit.less(scene.pack.tuning().interface);
        (self.limit, self.governor, scene.reserved) = (Some(limit), scene.governor, self.look.share(limit));
    }

    /// Sets the length of a model's fur part by part: for each bone, a multiple of [`Fur::length`] from 0 (bare)
    /// to 8. Without this, or for a bone beyond `shares`, a thinner part has shorter fur.
    /// Call it before the model is first drawn.
    pub fn set_fur_lengths(&mut self, model: impl Into<MeshId>, shares: &[f32]) {
        self.parts.insert(model.into(), shares.into());
    }

    /// Strokes the fur that the next frame shows between two pixels of the main screen, with a comb `width`
    /// pixels wide. The fur lies flat along the stroke, and springs back over a few seconds.
    pub fn comb(&mut self, from: Vec2, to: Vec2, width: f32) {
        // Strokes that come between two frames are joined.
        self.stroke = Some(Stroke { from: self.stroke.map_or(from, |earlier| earlier.from), to, width });
    }

    /// Rewrites a list that is otherwise ready for `device`. `seconds` is the time, by which fur moves.
    /// If the device refuses a mesh or a texture, the list is still fit to submit, without the look.
    pub fn apply(&mut self, list: &mut CommandList, device: &mut Device, seconds: f32) -> Result<()> {
        if !self.rewriter.look.shares_resources(&self.look) {
            self.release(device)?;
        }
        let stroke = self.stroke.take();
        self.rewriter.look = match self.look {
            Look::Plain => return Ok(()),
            Look::Fur(fur) => Look::Fur(Fur { layers: self.governor.layers(fur.layers), ..fur }),
            other => other,
        };
        self.rewriter.rewrite(
            list,
            device,
            &FrameInfo { seconds, stroke, limit: self.limit, parts: &self.parts },
        )
    }

    /// Destroys all that it has made on `device`.
    pub fn release(&mut self, device: &mut Device) -> Result<()> {
        core::mem::take(&mut self.rewriter).release(device)
    }
}

impl From<NamedMesh> for MeshId {
    fn from(model: NamedMesh) -> Self {
        model.mesh
    }
}
