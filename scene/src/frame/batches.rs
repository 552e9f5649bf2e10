//! Gathers a view's small shapes, so that all those with one material share a draw.

use alloc::vec::Vec;

use glam::Vec3;
use grapnel_hal::{Blend, Material, Wrap};

use super::Frame;
use crate::effects::Batch;
use crate::select::Slice;

/// The order in which a view's batches are drawn.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Stage {
    /// Shadows and decals, which anything else that is blended lies in front of.
    OnSurfaces,
    InTheAir,
}

/// What a batch holds.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Contents {
    Shadows,
    Decals,
    Particles,
    Billboards,
    Models,
    /// Several kinds that have one material.
    Mixed(Stage),
}

impl Contents {
    fn stage(self) -> Stage {
        match self {
            Self::Shadows | Self::Decals => Stage::OnSurfaces,
            Self::Particles | Self::Billboards | Self::Models => Stage::InTheAir,
            Self::Mixed(stage) => stage,
        }
    }

    fn name(self) -> &'static str {
        match self {
            Self::Shadows => "shadows",
            Self::Decals => "decals",
            Self::Particles => "particles",
            Self::Billboards => "billboards",
            Self::Models => "small models",
            Self::Mixed(Stage::OnSurfaces) => "shadows and decals",
            Self::Mixed(Stage::InTheAir) => "mixed effects",
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
struct Key {
    material: Material,
    stage: Stage,
    slice: Slice,
}

/// Batches that keep their memory from frame to frame.
#[derive(Default)]
pub(crate) struct Batches {
    all: Vec<(Key, Contents, Batch)>,
    /// How many of the first this view has opened.
    open: usize,
}

impl Batches {
    pub fn clear(&mut self) {
        self.open = 0;
    }

    pub fn open(&self) -> u32 {
        self.open as u32
    }

    /// The batch for a material. Unless `may_open`, it is `None` if the view has none yet.
    pub(super) fn get(
        &mut self,
        material: Material,
        contents: Contents,
        slice: Slice,
        may_open: bool,
    ) -> Option<&mut Batch> {
        let key = Key { material, stage: contents.stage(), slice };
        if let Some(index) = self.all[..self.open].iter().rposition(|(own, ..)| *own == key) {
            let (_, held, batch) = &mut self.all[index];
            if *held != contents {
                *held = Contents::Mixed(key.stage);
            }
            return Some(batch);
        }
        if !may_open {
            return None;
        }
        // A batch that had this material before already has the memory for it.
        let spare = self.all[self.open..].iter().position(|(own, ..)| *own == key);
        if self.open == self.all.len() {
            self.all.push((key, contents, Batch::growing(Batch::MOST_TRIANGLES)));
        }
        self.all.swap(self.open, self.open + spare.unwrap_or(0));
        let (own, held, batch) = &mut self.all[self.open];
        *own = key;
        *held = contents;
        batch.clear();
        self.open += 1;
        Some(batch)
    }
}

impl Frame<'_> {
    /// The material that shows [`SoftSprite`](crate::effects::SoftSprite)s.
    pub fn soft_material(&self, blend: Blend) -> Material {
        Material { blend, texture: self.scene.soft_sprites, wrap: [Wrap::Clamp; 2], ..Material::default() }
    }

    /// Draws a batch's triangles, in one draw.
    pub fn batch(&mut self, material: Material, batch: &Batch) {
        self.geometry(
            material,
            batch.vertices().iter().copied(),
            batch.triangles().as_flattened().iter().copied(),
        );
    }

    pub(super) fn slice_at(&self, point: Vec3) -> Slice {
        self.split.slice_at(point / self.unit)
    }

    /// Adds the batches of one stage to the view's actors. What they cost has been counted already.
    pub(super) fn flush_batches(&mut self, stage: Stage) {
        let batches = core::mem::take(&mut self.scene.batches);
        for (key, contents, batch) in
            batches.all[..batches.open].iter().filter(|(key, ..)| key.stage == stage)
        {
            self.list.label(contents.name());
            let indices = batch.triangles().as_flattened().iter().copied();
            self.add_geometry(key.material, batch.vertices().iter().copied(), indices, Some(key.slice));
        }
        self.scene.batches = batches;
    }
}
