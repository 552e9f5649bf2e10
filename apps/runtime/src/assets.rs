//! All that comes from one pack and lives on a device.

use alloc::boxed::Box;

use anyhow::Result;
use grapnel_hal::{Device, TextureId};
use grapnel_scene::looks::LookRenderer;
use grapnel_scene::painter::{self, Map, Typeface};
use grapnel_scene::stream::{Memory, Source};
use grapnel_scene::{Pack, Scene};

use crate::Streaming;
use crate::runner::OuterPack;
use crate::screens::Screens;

pub(crate) struct Assets {
    pub scene: Scene,
    pub looks: LookRenderer,
    pub typeface: Typeface,
    /// The level from above, with its texture.
    pub map: Option<(Map, TextureId)>,
    pub screens: Screens,
    /// Opens a reader of what the pack lacks.
    pub open_source: Option<Box<dyn FnMut() -> Box<dyn Source>>>,
    /// It is kept from the first time that the game asks for another pack.
    pub outer: Option<OuterPack>,
    /// The level's memory and number of reads, until its streaming starts.
    unstarted: Option<(Memory, usize)>,
}

impl Assets {
    /// After an error the device is as it was.
    pub fn load(pack: Pack, streaming: Option<Streaming>, device: &mut Device) -> Result<Self> {
        let screens = Screens::of(&pack)?;
        let map = pack.blob("map").map(|bytes| Map::decode(&bytes)).transpose()?;
        let typeface = Typeface::load(device, &pack, screens.main)?;
        let scene = match Scene::new(pack, device) {
            Ok(scene) => scene,
            Err(error) => return typeface.release(device).and(Err(error)).map_err(Into::into),
        };
        let (open_source, unstarted) =
            streaming.map(|Streaming { open, memory, reads }| (open, (memory, reads))).unzip();
        let looks = LookRenderer::default();
        let mut assets =
            Self { scene, looks, typeface, map: None, screens, open_source, outer: None, unstarted };
        if let Some(map) = map {
            match painter::upload(device, &map.texture) {
                Ok(texture) => assets.map = Some((map, texture)),
                Err(error) => return assets.release(device).and(Err(error.into())),
            }
        }
        Ok(assets)
    }

    /// Changes from an early pack to its real front.
    pub fn complete(&mut self, pack: Pack, device: &mut Device) -> Result<()> {
        if let Some(((map, texture), bytes)) = self.map.as_mut().zip(pack.blob("map")) {
            *map = Map::decode(&bytes)?;
            let whole = painter::upload(device, &map.texture)?;
            device.destroy_texture(core::mem::replace(texture, whole))?;
        }
        Ok(self.scene.complete(pack, device)?)
    }

    /// Call it once a frame has said where the eye is, so that the nearest cells come first.
    pub fn start_streaming(&mut self) {
        if let Some(((memory, reads), open)) = self.unstarted.take().zip(self.open_source.as_mut()) {
            self.scene.stream(open(), memory, reads);
        }
    }

    pub fn release(mut self, device: &mut Device) -> Result<()> {
        self.looks.release(device)?;
        self.typeface.release(device)?;
        if let Some((_, texture)) = self.map {
            device.destroy_texture(texture)?;
        }
        Ok(self.scene.release(device)?)
    }
}
