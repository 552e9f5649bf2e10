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
mod job;
mod morphs;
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
use grapnel_sim::animation::BoneId;

use self::fur::Stroke;
pub use self::fur::{Fur, Groom, GroomError};
pub use self::pixel::Pixel;
pub use self::psx::Psx;
use self::rewrite::{FrameInfo, Rewriter};
pub use self::sprites::{Billboard, Sprites};
pub use self::toon::Toon;
use crate::model::MorphedDraws;
use crate::{Governor, Load, Model, NamedMesh, Scene};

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

/// The look of one model, in place of what the frame's [`Look`] does to models. The default is plain.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ModelLook {
    /// Bands of light and an ink line.
    pub toon: Option<Toon>,
    /// Fur, which grows over the bands if it has both.
    pub fur: Option<Fur>,
}

impl From<Toon> for ModelLook {
    fn from(toon: Toon) -> Self {
        Self { toon: Some(toon), fur: None }
    }
}

impl From<Fur> for ModelLook {
    fn from(fur: Fur) -> Self {
        Self { toon: None, fur: Some(fur) }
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
    /// Whether a frame spends only about a millisecond of a handheld's time on making meshes and textures. A model
    /// is then drawn plain until its own are ready. Otherwise the frame that needs them makes them all.
    pub is_gradual: bool,
    /// Whether the next frame makes all that it needs even so.
    must_catch_up: bool,
    /// What [`Self::expect`] has been told.
    expected: Vec<(MeshId, Material)>,
    /// The lengths that [`Self::set_fur_lengths`] has given.
    parts: Slots<Mesh, Vec<f32>>,
    /// The looks that [`Self::set_model_look`] has given, by each of the model's meshes.
    model_looks: Slots<Mesh, ModelLook>,
    /// Whether fur that has been grown may have the wrong length.
    is_stale: bool,
    stroke: Option<Stroke>,
    morphed_draws: MorphedDraws,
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
        self.limit = Some(limit);
        self.governor = scene.governor;
        scene.reserved = self.look.share(limit);
        for (_, ModelLook { toon, fur }) in self.model_looks.iter() {
            let share = fur.map(Look::Fur).or(toon.map(Look::Toon)).unwrap_or_default().share(limit);
            if scene.reserved.fits(share) {
                scene.reserved = share;
            }
        }
    }

    /// Learns which pieces the scene's last frame morphed, so that they get the look too. Call it before each
    /// [`Self::apply`].
    pub fn follow_morphs(&mut self, scene: &mut Scene) {
        self.morphed_draws.clear();
        core::mem::swap(&mut self.morphed_draws, &mut scene.model_scratch.morphed);
    }

    /// Gives every copy of a model a look of its own, whatever the frame's is.
    pub fn set_model_look(&mut self, model: &Model, look: impl Into<ModelLook>) {
        let look = look.into();
        let length = |look: ModelLook| look.fur.map(|fur| fur.length.to_bits());
        for piece in model.pieces() {
            let before = self.model_looks.insert(piece.id, look);
            self.is_stale |= length(look).is_some() && before.and_then(length) != length(look);
        }
    }

    /// Gives a model the frame's look again.
    pub fn clear_model_look(&mut self, model: &Model) {
        for piece in model.pieces() {
            self.is_stale |= self.model_looks.remove(piece.id).is_some_and(|look| look.fur.is_some());
        }
    }

    /// Sets the length of a model's fur on each bone, as a multiple of [`Fur::length`] from 0 (bare) to 8.
    pub fn set_bone_fur(&mut self, model: &Model, share: impl Fn(BoneId) -> f32) {
        for piece in model.pieces() {
            self.parts
                .insert(piece.id, piece.stored.bindings.iter().map(|binding| share(binding.bone)).collect());
        }
        self.is_stale = true;
    }

    /// Sets the length of a mesh's fur part by part: for each bone, a multiple of [`Fur::length`] from 0 (bare)
    /// to 8. Without this, or for a bone beyond `shares`, a thinner part has shorter fur.
    /// Call it before the mesh is first drawn.
    pub fn set_fur_lengths(&mut self, mesh: impl Into<MeshId>, shares: &[f32]) {
        self.parts.insert(mesh.into(), shares.into());
    }

    /// Says that a mesh will be drawn in `material`. If the renderer [is gradual](Self::is_gradual), frames with time
    /// to spare then make its look ahead, so that it is not plain when it comes into view.
    pub fn expect(&mut self, mesh: impl Into<MeshId>, material: Material) {
        let mesh = mesh.into();
        if self.expected.iter().all(|&(known, _)| known != mesh) {
            self.expected.push((mesh, material));
        }
    }

    /// Has the next frame show every model in its look, however long that takes.
    pub fn catch_up(&mut self) {
        self.must_catch_up = true;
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
        profiling::scope!("scene::apply_look");
        if core::mem::take(&mut self.is_stale) || !self.rewriter.look.shares_resources(&self.look) {
            self.release(device)?;
        }
        let stroke = self.stroke.take();
        let is_gradual = !core::mem::take(&mut self.must_catch_up) && self.is_gradual;
        self.rewriter.look = self.look;
        let has_model_looks = self.model_looks.iter().next().is_some();
        if self.look == Look::Plain && !has_model_looks {
            return Ok(());
        }
        let info = FrameInfo {
            seconds,
            is_gradual,
            expected: &self.expected,
            stroke,
            limit: self.limit,
            governor: self.governor,
            parts: &self.parts,
            model_looks: has_model_looks.then_some(&self.model_looks),
            morphed_draws: &self.morphed_draws,
        };
        self.rewriter.rewrite(list, device, &info)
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
