//! All that comes from one pack and lives on a device.

use grapnel_hal::{Device, Size, TextureId};
use grapnel_scene::looks::{Look, LookRenderer};
use grapnel_scene::painter::{self, Area, Font, Map, Typeface};
use grapnel_scene::{Model, Pack, Scene};
use grapnel_sim::animation::Animator;
use town_rules::world::WorldError;
use town_rules::{Sim, World};

use crate::stage::{self, Stage};
use crate::ui::Layout;
use crate::{Error, Presentation};

pub(crate) struct Venue {
    pub scene: Scene,
    pub stage: Stage,
    pub looks: LookRenderer,
    /// What an imported world has that moves.
    pub figure: Option<(Model, Animator)>,
    pub typeface: Typeface,
    pub map: Map,
    pub map_texture: TextureId,
    pub presentation: Presentation,
    /// The main screen.
    pub size: Size,
    pub second: Option<Size>,
}

/// A pack's collision world, and a number that is the same for every pack of that world.
pub(crate) fn open_world(pack: &Pack) -> Result<(World, u32), Error> {
    let found = pack.blob("collision").zip(pack.blob_checksum("collision"));
    let (bytes, id) = found.ok_or(Error::Missing("collision world"))?;
    let world = match pack.text("viewer") {
        Some(_) => World::without_sites(grapnel_sim::World::open(bytes).map_err(WorldError::from)?),
        None => World::open(bytes)?,
    };
    Ok((world, id))
}

impl Venue {
    pub fn new(pack: Pack, device: &mut Device, world: &World, sim: &Sim) -> Result<Self, Error> {
        let blob = |name| pack.blob(name).ok_or(Error::Missing(name));
        let (font, map) = (Font::decode(&blob("font")?)?, Map::decode(&blob("map")?)?);
        let (size, second) = (pack.tuning().screen, pack.tuning().second_screen);
        let (presentation, second) = match (pack.text("interface"), second) {
            (Some("single"), _) => (Presentation::Single, None),
            (Some("touch"), _) => (Presentation::Touch, None),
            (Some("dual"), Some(_)) => (Presentation::Dual, second),
            _ => return Err(Error::Missing("interface")),
        };
        let scene = Scene::new(pack, device)?;
        let has_figure = scene.model_names().any(|name| name == Model::FIGURE);
        let figure = has_figure.then(|| scene.model(Model::FIGURE)).transpose()?;
        Ok(Self {
            figure: figure.map(|figure| (figure.clone(), figure.animator())),
            stage: Stage::new(&scene, world, sim),
            looks: LookRenderer::default(),
            scene,
            typeface: Typeface::new(device, font, size)?,
            map_texture: painter::upload(device, &map.texture)?,
            map,
            presentation,
            size,
            second,
        })
    }

    /// Readies the next frame for a look.
    pub fn dress(&mut self, look: Look, device: &mut Device) -> grapnel_hal::Result<()> {
        if core::mem::replace(&mut self.looks.look, look) != look && matches!(look, Look::Fur(_)) {
            stage::groom(&self.scene, &mut self.looks);
        }
        self.looks.follow(&mut self.scene);
        self.stage.use_sprites(device, matches!(look, Look::Pixel(_)))
    }

    pub fn release(mut self, device: &mut Device) -> Result<(), Error> {
        self.looks.release(device)?;
        self.stage.use_sprites(device, false)?;
        self.typeface.release(device)?;
        device.destroy_texture(self.map_texture)?;
        Ok(self.scene.release(device)?)
    }

    pub fn layout(&self) -> Layout {
        let scale = self.typeface.scale();
        let [main, panel] = [self.size, self.second.unwrap_or(self.size)]
            .map(|size| Area { max: size.to_vec2() / scale, ..Area::default() });
        Layout { presentation: self.presentation, main, panel, scale }
    }
}
