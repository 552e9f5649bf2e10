//! Reads GoldSrc (version 30) and Quake (version 29) maps. They differ only in their textures and light.

mod entities;
mod faces;
mod rooms;
mod textures;

use std::collections::HashMap;

use glam::{DVec2, DVec3, Vec2, Vec3};
use goldsrc_rs::bsp::{Face, Level};
use grapnel_scene::Sphere;
use grapnel_sim::sites::Stand;

use self::entities::Entity;
use self::faces::{Lighting, Projection};
use self::textures::Textures;
use super::files::{self, Files};
use super::shape::{self, Triangle};
use super::{MOST_TRIANGLES, NOON, Notes, Result, images, item, scenery, too_many_triangles};
use crate::cells::Extent;
use crate::ir::{Alpha, Cycle, Showing, Surface, Vertex, World};

/// Map units in a metre. A power of two keeps whole units exact on the position grid.
const UNITS: f64 = 32.0;
/// Units between the points at which light is sampled, and between the corners of the sky.
const LIGHT_STEP: f64 = 32.0;
const SKY_STEP: f64 = 256.0;
/// Both games are played with their gamma raised, and their textures and light were made for that.
const GAMMA: f32 = 0.8;
/// Textures that only an editor shows.
const TOOLS: &[&str] = &[
    "aaatrigger",
    "bevel",
    "clip",
    "hint",
    "hintskip",
    "nodraw",
    "null",
    "origin",
    "skip",
    "solidhint",
    "trigger",
    "*lavaskip",
    "*slimeskip",
    "*waterskip",
];
/// Entities whose brushes are volumes, beside `trigger_*`.
const VOLUMES: &[&str] = &[
    "env_bubbles",
    "func_bomb_target",
    "func_buyzone",
    "func_escapezone",
    "func_friction",
    "func_hostage_rescue",
    "func_ladder",
    "func_monsterclip",
    "func_mortar_field",
    "func_vip_safetyzone",
];

/// From the map's Z-up units to the world's metres.
fn to_world(point: DVec3) -> Vec3 {
    (DVec3::new(point.x, point.z, -point.y) / UNITS).as_vec3()
}

/// A model as an entity places it.
#[derive(Clone, Copy)]
struct Placing {
    origin: DVec3,
    solid: bool,
    opacity: u8,
}

struct Reader<'a, 'f> {
    level: &'a Level<'a>,
    quake: bool,
    textures: Textures<'a>,
    lighting: Lighting<'a>,
    files: &'a mut Files<'f>,
    notes: &'a mut Notes,
    world: World,
    /// By texture slot and opacity.
    surfaces: HashMap<(usize, u8), usize>,
    triangles: Vec<(usize, Triangle)>,
    /// How many more faces and pieces of faces may be looked at.
    allowance: usize,
}

pub fn read(bytes: &[u8], files: &mut Files, notes: &mut Notes) -> Result<World> {
    // The library knows neither version 29 nor empty texture slots, so it gets version 30 with no textures.
    const TEXTURE_LUMP: usize = 20;
    let cut = "it is cut short or damaged";
    let entry = bytes.get(TEXTURE_LUMP..TEXTURE_LUMP + 8).ok_or(cut)?.as_chunks().0;
    let [start, len] = [entry[0], entry[1]].map(|word| u32::from_le_bytes(word) as usize);
    let texture_lump = bytes.get(start..).and_then(|rest| rest.get(..len)).ok_or(cut)?;
    let (quake, mut plain) = (bytes[0] == 29, [bytes, &[0; 4]].concat());
    plain[0] = 30;
    plain[TEXTURE_LUMP..][..8].copy_from_slice([bytes.len() as u32, 4].map(u32::to_le_bytes).as_flattened());
    let level = &goldsrc_rs::bsp::level(&plain).map_err(|error| format!("{cut}: {error}"))?;

    let entities = entities::parse(level.entities)?;
    let colored = if quake { colored_light(level, files, notes)? } else { None };
    let starts_off = |light: &&Entity| {
        light.class().starts_with("light")
            && light.number("style") >= 32.0
            && light.number("spawnflags") as u32 & 1 != 0
    };
    let is_lit = level.faces.iter().any(|face| face.lightmap_offset.get() != u32::MAX);
    if !is_lit {
        notes.insert("no face has a lightmap of the usual kind, so the map is drawn unlit".into());
    }
    let lighting = Lighting {
        samples: if is_lit { colored.as_deref().unwrap_or(level.lighting) } else { &[] },
        channels: if quake && colored.is_none() { 1 } else { 3 },
        stretch: if colored.is_some() { 3 } else { 1 },
        off: entities.iter().filter(starts_off).map(|light| light.number("style") as u8).collect(),
    };
    let mut reader = Reader {
        textures: Textures::new(texture_lump, quake, entities[0].text("wad"))?,
        world: World { daylight: NOON, ..World::default() },
        surfaces: HashMap::new(),
        triangles: Vec::new(),
        allowance: MOST_TRIANGLES,
        level,
        quake,
        lighting,
        files,
        notes,
    };
    reader.model(0, Placing { origin: DVec3::ZERO, solid: true, opacity: 255 })?;
    entities.iter().try_for_each(|entity| reader.entity(entity))?;
    let Reader { mut world, mut triangles, .. } = reader;
    if triangles.is_empty() {
        return Ok(world);
    }

    if let Some(color) = entities[0].vector("r_skycolor") {
        tint_sky(&mut world, color.as_vec3());
    }
    if let Some(name) =
        ["skyname", "sky"].map(|key| entities[0].text(key)).iter().find(|name| !name.is_empty())
    {
        notes.insert(format!("the sky box {name:?} is not read; Grapnel's own sky stands in"));
    }
    // The dome ends at the horizon, and below that the sky's faces show their own colour.
    let [r, g, b] = world.daylight.haze.map(|channel| channel / 2);
    for (_, corners) in triangles.iter_mut().filter(|(surface, _)| Some(*surface) == world.sky_surface) {
        corners.iter_mut().for_each(|corner| corner.color = [r, g, b, 255]);
    }
    let extent = Extent::of(triangles.iter().flat_map(|(_, corners)| corners.map(|corner| corner.position)));
    world.sites.spawn =
        spawn(&entities, quake).map_or_else(|| scenery::find_spawn(&world.collision, extent), Ok)?;
    let focus = Sphere { center: extent.center(), radius: extent.size().length() / 2.0 };
    world.showing = Some(Showing { orbits: false, focus });
    world.rooms = rooms::read(level)?;
    world.patches = shape::gather(triangles);
    Ok(world)
}

/// The samples of the `.lit` file beside the map.
fn colored_light(level: &Level, files: &mut Files, notes: &mut Notes) -> Result<Option<Vec<u8>>> {
    let name = files.source.with_extension("lit");
    let Some(path) = files::find(files.folder, &name.file_name().unwrap_or_default().to_string_lossy())
    else {
        return Ok(None);
    };
    let bytes = files.read_needed(&path)?;
    let samples =
        bytes.strip_prefix(b"QLIT\x01\0\0\0").filter(|samples| samples.len() == level.lighting.len() * 3);
    if samples.is_none() {
        notes.insert(format!("{} is not this map's coloured light, so the light is grey", path.display()));
    }
    Ok(samples.map(Vec::from))
}

fn spawn(entities: &[Entity], quake: bool) -> Option<Stand> {
    let of_class = |prefix: &str| entities.iter().find(|entity| entity.class().starts_with(prefix));
    let start = ["info_player_start", "info_player_"].into_iter().find_map(of_class)?;
    // An origin is the middle of the player's box.
    let feet = start.vector("origin")? - DVec3::Z * if quake { 24.0 } else { 36.0 };
    let degrees = start.vector("angles").map_or(start.number("angle"), |angles| angles.y);
    Some(Stand { position: to_world(feet), yaw: ((degrees - 90.0) % 360.0).to_radians() as f32 })
}

/// Colours the sky after an sRGB colour from 0 to 255.
fn tint_sky(world: &mut World, color: Vec3) {
    let shade = |gain: f32| (color * gain).to_array().map(|channel| channel as u8);
    (world.daylight.zenith, world.daylight.haze, world.daylight.glow) = (shade(0.8), shade(1.25), shade(1.8));
}

impl Reader<'_, '_> {
    fn entity(&mut self, entity: &Entity) -> Result<()> {
        let (class, model) = (entity.class(), entity.text("model"));
        if [".mdl", ".spr"].iter().any(|kind| model.to_lowercase().ends_with(kind)) {
            self.notes.insert("entities that are .mdl models or sprites are not drawn".into());
        }
        let Some(model @ 1..) = model.strip_prefix('*').and_then(|number| number.parse().ok()) else {
            return Ok(());
        };
        if class.starts_with("trigger_") || VOLUMES.contains(&class) {
            return Ok(());
        }
        let opacity = match entity.number("rendermode") as u8 {
            1..=3 => entity.number("renderamt") as u8,
            5 => entity.number("renderamt") as u8 / 2,
            _ => 255,
        };
        // Nothing opens a door here, so one walks through it.
        let solid =
            !["func_door", "func_illusionary", "func_water"].iter().any(|kind| class.starts_with(kind));
        let origin = entity.vector("origin").unwrap_or_default().clamp_length_max(faces::REACH);
        self.model(model, Placing { origin, solid, opacity })
    }

    fn model(&mut self, index: usize, placing: Placing) -> Result<()> {
        let level = self.level;
        let model = item(level.models, index, "model")?;
        let first = model.first_face_id.get() as usize;
        (first..first + model.faces_num.get() as usize)
            .try_for_each(|face| self.face(item(level.faces, face, "face")?, placing))
    }

    fn face(&mut self, face: &Face, placing: Placing) -> Result<()> {
        let outline = faces::outline(self.level, face)?;
        self.allowance = self.allowance.checked_sub(outline.len().max(1)).ok_or_else(too_many_triangles)?;
        let info = item(self.level.texture_infos, face.texture_info_id.get().into(), "texture mapping")?;
        let index = info.texture_id.get() as usize;
        let slot = item(&self.textures.slots, index, "texture")?;
        let (name, size) = (slot.name.as_str(), DVec2::from(slot.size.map(|side| side.max(1).into())));
        let (sky, liquid) = (name.starts_with("sky"), name.starts_with(['*', '!']));
        if placing.solid && !liquid && !name.ends_with("trigger") {
            let corner = |i: usize| to_world(outline[i] + placing.origin);
            self.world.collision.extend((2..outline.len()).map(|i| [0, i - 1, i].map(corner)));
        }
        if TOOLS.contains(&name) || placing.opacity == 0 {
            return Ok(());
        }
        let surface = if sky { self.sky(index)? } else { self.surface(index, placing.opacity, liquid)? };

        let projection = Projection::new(info);
        let shaded = info.flags.get() & 1 == 0 && !sky && !self.lighting.samples.is_empty();
        let shaded = shaded && !(liquid && face.lightmap_offset.get() == u32::MAX);
        let lightmap = self.lighting.of(face, &outline, &projection).filter(|_| shaded);
        if shaded && lightmap.is_none() {
            self.notes.insert("some faces have no usable lightmap, and are drawn unlit".into());
        }
        let vertex = |point: DVec3| {
            let texel = projection.texel(point - placing.origin);
            let light = lightmap.as_ref().map_or(Vec3::splat(128.0), |lightmap| lightmap.sample(texel));
            let [r, g, b] =
                light.to_array().map(|light| (libm::powf(light / 128.0, GAMMA) * 128.0 + 0.5) as u8);
            // Two faces find a shared point by different sums; this makes it the same point.
            let position = to_world((point * 256.0 + 0.4321).floor() / 256.0);
            let uv = if sky { Vec2::ZERO } else { (texel / size).as_vec2() };
            Vertex { position, normal: Vec3::Y, uv, color: [r, g, b, 255] }
        };
        let placed = outline.iter().map(|corner| corner + placing.origin).collect();
        let within = shape::dice(placed, if sky { SKY_STEP } else { LIGHT_STEP }, &mut |piece| {
            let corners: Vec<Vertex> = piece.iter().copied().map(vertex).collect();
            let triangles = shape::triangulate(piece).into_iter();
            self.triangles.extend(triangles.map(|triangle| (surface, triangle.map(|i| corners[i]))));
            self.allowance.checked_sub(piece.len() - 2).map(|left| self.allowance = left).is_some()
        });
        within.then_some(()).ok_or_else(too_many_triangles)
    }

    fn sky(&mut self, slot: usize) -> Result<usize> {
        if let Some(surface) = self.world.sky_surface {
            return Ok(surface);
        }
        if self.quake {
            // The right half is the solid layer.
            let image = self.textures.image(slot, self.files)?;
            let solid = image.enumerate_pixels().filter(|(x, ..)| *x >= image.width() / 2);
            let sum: Vec3 = solid.map(|(.., texel)| Vec3::from([0, 1, 2].map(|i| f32::from(texel[i])))).sum();
            tint_sky(&mut self.world, sum / (image.len() / 8).max(1) as f32);
        }
        self.world.surfaces.push(Surface::default());
        Ok(*self.world.sky_surface.insert(self.world.surfaces.len() - 1))
    }

    fn surface(&mut self, slot: usize, opacity: u8, liquid: bool) -> Result<usize> {
        if let Some(&surface) = self.surfaces.get(&(slot, opacity)) {
            return Ok(surface);
        }
        let (name, frames) = (self.textures.slots[slot].name.clone(), self.textures.frames(slot));
        if name.is_empty() {
            self.notes
                .insert("the map was compiled without some of its textures; their faces are grey".into());
        }
        let first = self.world.textures.len();
        for &frame in &frames {
            let mut image = match name.is_empty() {
                true => image::RgbaImage::from_pixel(8, 8, image::Rgba([128, 128, 128, 255])),
                false => self.textures.image(frame, self.files)?,
            };
            // Not every vertex layout has alpha.
            image.pixels_mut().for_each(|texel| texel[3] = texel[3].min(opacity));
            images::add(&mut self.world, image)?;
        }
        self.world.surfaces.push(Surface {
            texture: Some(first),
            alpha: match opacity {
                255 if name.starts_with('{') => Alpha::CutOut,
                255 => Alpha::Opaque,
                _ => Alpha::Blended,
            },
            scroll: if liquid { Vec2::new(0.06, 0.04) } else { Vec2::ZERO },
            cycle: (frames.len() > 1)
                .then_some(Cycle { frames: frames.len() as u8, rate: if self.quake { 5 } else { 10 } }),
            ..Surface::default()
        });
        self.surfaces.insert((slot, opacity), self.world.surfaces.len() - 1);
        Ok(self.world.surfaces.len() - 1)
    }
}
