//! A pack on a device.

use alloc::vec::Vec;

use glam::Vec3;
use grapnel_hal::*;
use grapnel_sim::World;

use crate::frame::{Actor, Batches, DetailChooser, Instances, ModelScratch};
use crate::hierarchy::Level;
use crate::horizon::Horizon;
use crate::lod_budget::LodBudget;
use crate::pack::{Role, Surface};
use crate::picked::Picked;
use crate::portals::Portals;
use crate::runs::Runs;
use crate::select::Candidate;
use crate::stereo::Stereo;
use crate::stream::Stream;
use crate::triangle_planes::TrianglePlanes;
use crate::{
    DetailReport, Frame, Governor, Lighting, Load, Pack, Shot, effects, facing, fit, planes, probes, pvs,
    sight,
};

/// What decides that something in range is not drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Visibility {
    /// It is outside the frustum, faces away, is behind the pack's occluders, or cannot be seen from the eye's room.
    #[default]
    Cooked,
    /// It is outside the frustum. This is the measure of `Cooked`: it draws the same levels of detail at the
    /// same distances, whatever that costs.
    Frustum,
}

/// A named mesh of the pack.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NamedMesh {
    /// What drawing the whole mesh costs.
    pub load: Load,
    pub(crate) mesh: MeshId,
    /// Its place among the pack's meshes.
    pub(crate) entry: u32,
    pub(crate) skinned: bool,
    /// The section of its [`facing`] table, if it has one and the device takes picks.
    pub(crate) facing: Option<u32>,
}

/// A pack's resources on one device, and the memory that building a frame needs.
pub struct Scene {
    /// How hidden things are found.
    pub visibility: Visibility,
    /// Scales the middle and far distances.
    pub governor: Governor,
    pub(crate) pack: Pack,
    /// The part of the limit that is kept for what a look adds.
    pub(crate) reserved: Load,
    pub(crate) capabilities: Capabilities,
    pub(crate) textures: Vec<TextureId>,
    /// Each mesh of the pack, or `None` while it is not in memory.
    pub(crate) meshes: Vec<Option<MeshId>>,
    pub(crate) sky: [Option<(NamedMesh, Material)>; 2],
    pub(crate) sky_surface: Option<u32>,
    pub(crate) pvs: Option<Bytes>,
    /// Which rooms see which, for hiding actors.
    pub(crate) rooms: Option<Bytes>,
    pub(crate) portals: Portals,
    pub(crate) lighting: Lighting,
    pub(crate) probes: Option<Bytes>,
    /// What blob shadows fall on, in a pack that has light probes.
    pub(crate) collision: Option<World>,
    pub(crate) soft_sprites: Option<TextureId>,
    /// The sections that hold the occlusion tables and the planes of near cells; `None` on a device that takes no picks.
    pub(crate) sightlines: Option<[u32; 2]>,
    /// What a pack without those tables may ask for; `None` on a device that takes no picks.
    pub(crate) triangle_planes: Option<TrianglePlanes>,
    /// The section that holds the occluders along roof ridges.
    pub(crate) ridges: Option<u32>,
    cycles: Option<Bytes>,
    nearest: Option<Bytes>,
    pub(crate) stream: Option<Stream>,
    /// Where the last frame was seen from.
    pub(crate) eye: Vec3,
    pub(crate) stereo: Stereo,
    pub(crate) candidates: Vec<Candidate>,
    pub(crate) horizon: Horizon,
    pub(crate) runs: Runs,
    pub(crate) picked: Picked,
    /// A bit for each triangle of the mesh that is being drawn.
    pub(crate) marks: Vec<u32>,
    pub(crate) lod_budget: LodBudget,
    /// For a level with automatic detail, which has no cells.
    pub(crate) level: Option<Level>,
    pub(crate) actors: Vec<Actor>,
    pub(crate) instances: Instances,
    pub(crate) detail: DetailChooser,
    pub(crate) model_scratch: ModelScratch,
    pub(crate) batches: Batches,
    pub(crate) report: DetailReport,
}

impl Scene {
    /// Creates what `pack` has in memory on `device`. After an error the device is as it was.
    pub fn new(pack: Pack, device: &mut Device) -> Result<Self> {
        let (index, tree) = (pack.index(), pack.tree());
        let cells = tree.nodes[..tree.blocks as usize].last().map_or(0, |block| block.children.end);
        let takes_picks = device.capabilities().features.contains(Features::PICKS);
        let sections = pack.blob_section(sight::BLOB).zip(pack.blob_section(planes::BLOB));
        let sightlines = sections.filter(|_| takes_picks).map(Into::into);
        let most = tree.clusters.len().min(4096);
        let triangle_planes = TrianglePlanes::new(&pack).filter(|_| takes_picks);
        let (runs, picks) = match (sightlines, &triangle_planes) {
            (Some(_), _) => (0, most),
            (None, Some(_)) => (0, 4 * most),
            (None, None) => (most, 0),
        };
        let probes = pack.blob(probes::BLOB);
        let collision = pack.blob(World::BLOB).filter(|_| probes.is_some());
        let sky_surface = pack.number(Pack::SKY_SURFACE).map(|index| index as u32);
        let mut scene = Self {
            visibility: Visibility::default(),
            governor: Governor::default(),
            reserved: Load::default(),
            capabilities: device.capabilities().clone(),
            textures: Vec::with_capacity(index.textures.len()),
            meshes: Vec::with_capacity(index.meshes.len()),
            sky: [None; 2],
            sky_surface,
            pvs: pack.blob(pvs::BLOB),
            rooms: pack.blob(pvs::ROOMS_BLOB),
            portals: Portals::new(&pack),
            lighting: Lighting::new(pack.daylight()),
            probes,
            collision: collision.and_then(|blob| World::open(blob).ok()),
            soft_sprites: None,
            sightlines,
            triangle_planes,
            ridges: pack.blob_section(Pack::RIDGES),
            cycles: pack.blob(Pack::CYCLES),
            nearest: pack.blob(Pack::NEAREST),
            stream: None,
            eye: Vec3::ZERO,
            stereo: Stereo::default(),
            candidates: Vec::with_capacity(cells as usize),
            horizon: Horizon::new(tree.unit),
            runs: Runs::new(index.groups.len() * 2, runs),
            picked: Picked::new(picks),
            marks: Vec::with_capacity(picks / 4),
            lod_budget: LodBudget::new(&pack),
            level: Level::new(&pack, sky_surface),
            actors: Vec::with_capacity(128),
            instances: Instances::default(),
            detail: DetailChooser::default(),
            model_scratch: ModelScratch::default(),
            batches: Batches::default(),
            report: DetailReport::default(),
            pack,
        };
        if let Err(error) = scene.create_resources(device) {
            scene.release(device)?;
            return Err(error);
        }
        let air = Material { hazed: false, ..Material::default() };
        let sky = Material { texture: scene.texture(Pack::SKY), wrap: [Wrap::Repeat, Wrap::Clamp], ..air };
        scene.sky = [(Pack::SKY, sky), (Pack::SUN, air.with_blend(Blend::Blended))]
            .map(|(name, material)| Some((scene.mesh(name)?, material)));
        Ok(scene)
    }

    fn create_resources(&mut self, device: &mut Device) -> Result<()> {
        for texture in self.pack.textures() {
            self.textures.push(device.create_texture(fit::texture(&texture, &self.capabilities)?)?);
        }
        for (number, entry) in self.pack.index().meshes.iter().enumerate() {
            let mesh = self.pack.mesh(entry);
            self.meshes.push(mesh.clone().map(|mesh| device.create_mesh(mesh)).transpose()?);
            if let (Some(planes), Some(mesh)) = (&mut self.triangle_planes, mesh) {
                planes.load(&self.pack, number, &mesh);
            }
        }
        self.soft_sprites = Some(device.create_texture(effects::sheet())?);
        Ok(())
    }

    /// Changes from an [early](Pack::open_early) pack to the real front of the same one. All that the scene has given
    /// out stays valid.
    pub fn complete(&mut self, pack: Pack, device: &mut Device) -> Result<()> {
        let textures = pack.textures().zip(&pack.index().textures).zip(&mut self.textures);
        for ((texture, _), id) in textures.filter(|((_, entry), _)| entry.late_levels() > 0) {
            let whole = device.create_texture(fit::texture(&texture, &self.capabilities)?)?;
            device.destroy_texture(core::mem::replace(id, whole))?;
        }
        self.pack = pack;
        Ok(())
    }

    /// Destroys all that it created on `device`.
    pub fn release(self, device: &mut Device) -> Result<()> {
        self.textures
            .into_iter()
            .chain(self.soft_sprites)
            .try_for_each(|texture| device.destroy_texture(texture))?;
        self.meshes.into_iter().flatten().try_for_each(|mesh| device.destroy_mesh(mesh))
    }

    /// The pack that it draws.
    pub fn pack(&self) -> &Pack {
        &self.pack
    }

    /// What the last frame's level gave up to stay within the limit.
    pub fn detail_report(&self) -> DetailReport {
        self.report
    }

    /// A named texture of the pack.
    pub fn texture(&self, name: &str) -> Option<TextureId> {
        Some(self.textures[self.pack.index().textures.iter().position(|entry| entry.name == name)?])
    }

    /// A mesh that the pack stores under this name.
    pub fn mesh(&self, name: &str) -> Option<NamedMesh> {
        let mut meshes = self.pack.index().meshes.iter().zip(&self.meshes).zip(0..);
        let ((entry, mesh), place) =
            meshes.find(|((entry, _), _)| matches!(&entry.role, Role::Model(own) if own == name))?;
        let facing = self.sightlines.and_then(|_| self.pack.blob_section(&facing::blob_name(name)));
        Some(NamedMesh {
            load: entry.load(),
            mesh: (*mesh)?,
            entry: place,
            skinned: entry.layout.is_skinned(),
            facing,
        })
    }

    /// How one of the pack's surfaces looks at a moment.
    #[inline]
    pub(crate) fn material(&self, surface: &Surface, seconds: f32) -> Material {
        let frame = |first: u32| match self
            .cycles
            .as_ref()
            .and_then(|cycles| cycles.as_chunks().0.get(first as usize))
        {
            Some(&[frames @ 2..=u8::MAX, rate]) => {
                first + (seconds * f32::from(rate)) as u32 % u32::from(frames)
            }
            _ => first,
        };
        let is_nearest = self
            .nearest
            .as_ref()
            .zip(surface.texture)
            .is_some_and(|(all, own)| all[..].get(own as usize) == Some(&1));
        Material {
            blend: surface.blend,
            texture: surface.texture.and_then(|first| self.textures.get(frame(first) as usize).copied()),
            filter: if is_nearest { Filter::Nearest } else { self.pack.tuning().filter },
            wrap: surface.wrap,
            mip_bias: self.pack.tuning().mip_bias,
            uv_offset: (surface.scroll * seconds).map(|turns| turns - turns as i32 as f32),
            cull: if surface.two_sided { Cull::None } else { Cull::Back },
            hazed: true,
        }
    }

    /// Empties `list` and starts a frame in it.
    pub fn frame<'a>(&'a mut self, list: &'a mut CommandList, shot: &Shot) -> Frame<'a> {
        let stereo = self.capabilities.features.contains(Features::STEREO);
        self.stereo = if stereo { Stereo::of(shot, self.sightlines.is_some()) } else { Stereo::default() };
        self.eye = shot.camera.eye;
        self.report = DetailReport::default();
        list.clear();
        Frame::begin(self, list, shot, 0)
    }

    /// Makes a list ready to submit, once its quads are in: adds the right eye if the last frame asked for one,
    /// then [`fit`](crate::fit())s it to the device.
    pub fn finish(&self, list: &mut CommandList) {
        profiling::scope!("scene::fit_to_device");
        if let Some((start, target)) = fit::find(list, Screen::Main).filter(|_| self.stereo.separation > 0.0)
        {
            let (left, right) = (start..fit::end_of_target(list, start), list.commands.len());
            list.commands.extend_from_within(left.clone());
            list.commands[right] = Command::Target(Target { screen: Screen::RightEye, ..target });
            self.stereo.move_eye(&mut list.commands[left], -0.5);
            self.stereo.move_eye(&mut list.commands[right..], 0.5);
        }
        fit::fit(list, &self.capabilities);
    }
}
