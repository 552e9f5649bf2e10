//! Reads GoldSrc (version 30) and Quake (version 29) maps. They differ only in their textures and light.

mod dice;
mod entities;
mod faces;
mod hull;
mod markers;
mod rooms;
mod sight;
mod sky;
mod surfaces;
mod textures;

use glam::{DVec2, DVec3, Vec2, Vec3};
use goldsrc_rs::bsp::{Face, Level};
use grapnel_scene::Sphere;
use grapnel_sim::walker::Hull;
use grapnel_sim::world::Stand;

use self::entities::Entity;
use self::faces::{Lighting, Projection};
use self::hull::Clipping;
use self::surfaces::{Finish, Surfaces};
use self::textures::{Layer, Textures};
use super::files::Files;
use super::shape::{self, Triangle};
use super::{MOST_TRIANGLES, Notes, Result, item, scenery, spawn, too_many_triangles};
use crate::cells::Extent;
use crate::ir::{Daylight, Showing, Surface, Vertex, World};

/// Map units in a metre. A power of two keeps whole units exact on the position grid.
const UNITS: f64 = 32.0;
/// Both games are played with their gamma raised, and their textures and light were made for that.
const TEXTURE_GAMMA: f32 = 0.8;
const LIGHT_GAMMA: f32 = 0.65;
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

/// Whose conventions a map follows.
#[derive(Clone, Copy, PartialEq)]
enum Game {
    Quake,
    GoldSrc,
}

impl Game {
    /// Units from a player's feet to its origin, which spawns and hulls are measured to.
    fn origin_height(self) -> f64 {
        if self == Self::Quake { 24.0 } else { 36.0 }
    }

    /// Units from its feet to its eye.
    fn eye_height(self) -> f64 {
        if self == Self::Quake { 46.0 } else { 64.0 }
    }
}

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
    game: Game,
    surfaces: Surfaces<'a>,
    clipping: Clipping,
    lighting: Lighting<'a>,
    files: &'a mut Files<'f>,
    notes: &'a mut Notes,
    world: World,
    /// The slot of the first sky texture.
    sky: Option<usize>,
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

    let game = if quake { Game::Quake } else { Game::GoldSrc };
    let entities = entities::parse(level.entities)?;
    let colored = if quake { colored_light(level, files, notes)? } else { None };
    let starts_off = |light: &&Entity| {
        light.class().starts_with("light")
            && light.number("style") >= 32.0
            && light.number("spawnflags") as u32 & 1 != 0
    };
    let is_lit = level.faces.iter().any(|face| face.lightmap_offset.get() != u32::MAX);
    if !is_lit {
        notes.insert("no face has a lightmap of the usual kind, so faces are shaded by their slope".into());
    }
    let lighting = Lighting {
        samples: if is_lit { colored.as_deref().unwrap_or(level.lighting) } else { &[] },
        channels: if quake && colored.is_none() { 1 } else { 3 },
        stretch: if colored.is_some() { 3 } else { 1 },
        off: entities.iter().filter(starts_off).map(|light| light.number("style") as u8).collect(),
    };
    let mut reader = Reader {
        surfaces: Surfaces::new(Textures::new(texture_lump, quake, entities[0].text("wad"))?, game),
        clipping: Clipping::default(),
        world: World { daylight: Daylight::NOON, ..World::default() },
        sky: None,
        triangles: Vec::new(),
        allowance: MOST_TRIANGLES,
        level,
        game,
        lighting,
        files,
        notes,
    };
    reader.model(0, Placing { origin: DVec3::ZERO, solid: true, opacity: 255 })?;
    reader.clipping.add(level, game, 0, DVec3::ZERO)?;
    entities.iter().try_for_each(|entity| reader.entity(entity))?;
    let Reader { mut world, mut triangles, mut surfaces, clipping, sky, files, notes, .. } = reader;
    if triangles.is_empty() {
        return Ok(world);
    }

    if let Some(slot) = sky {
        let clouds = quake && !surfaces.textures.slots[slot].name.is_empty();
        let clouds = clouds.then(|| surfaces.textures.image(slot, Layer::Whole, files)).transpose()?;
        sky::add(&mut world, &entities[0], clouds, files, notes)?;
    }
    // The dome ends at the horizon, and below that the sky's faces show their own colour.
    let [r, g, b] = world.daylight.haze.map(|channel| channel / 2);
    for (_, corners) in triangles.iter_mut().filter(|(surface, _)| Some(*surface) == world.sky_surface) {
        corners.iter_mut().for_each(|corner| corner.color = [r, g, b, 255]);
    }
    let extent = Extent::of(triangles.iter().flat_map(|(_, corners)| corners.map(|corner| corner.position)));
    let mut starts = spawns(&entities, game);
    if starts.is_empty() {
        starts.push(spawn::find(&world.collision, &scenery::solid(&world.collision)?, extent)?);
    }
    let hull = clipping.hull(game);
    let free = hull.and_then(|hull| starts.iter().find_map(|&start| with_room(start, &hull)));
    if free.is_none() {
        notes.insert(
            "it has no clip hull with room for a player to start in, so clip brushes stop nothing".into(),
        );
    }
    (world.spawn, world.hull) = (free.unwrap_or(starts[0]), free.and(hull).map(|hull| hull.encode()));
    let focus = Sphere { center: extent.center(), radius: extent.size().length() / 2.0 };
    world.showing = Some(Showing { orbits: false, focus });
    world.rooms = rooms::read(level, notes)?;
    world.patches = shape::gather(shape::mend(triangles));
    world.automatic_detail = true;
    Ok(world)
}

/// The samples of the `.lit` file beside the map.
fn colored_light(level: &Level, files: &mut Files, notes: &mut Notes) -> Result<Option<Vec<u8>>> {
    let name = files.source.with_extension("lit");
    let Some(path) = files.inputs.find(files.folder, &name.file_name().unwrap_or_default().to_string_lossy())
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

/// Where players may start, best first.
fn spawns(entities: &[Entity], game: Game) -> Vec<Stand> {
    const MOST: usize = 16;
    let of_class = |prefix| entities.iter().filter(move |entity| entity.class().starts_with(prefix));
    let stand = |start: &Entity| {
        let feet = start.vector("origin")? - DVec3::Z * game.origin_height();
        let degrees = start.vector("angles").map_or(start.number("angle"), |angles| angles.y);
        Some(Stand { position: to_world(feet), yaw: ((degrees - 90.0) % 360.0).to_radians() as f32 })
    };
    ["info_player_start", "info_player_"]
        .into_iter()
        .flat_map(of_class)
        .filter_map(stand)
        .take(MOST)
        .collect()
}

/// Raised, by up to a metre, until it is clear of the floor.
fn with_room(start: Stand, hull: &Hull) -> Option<Stand> {
    let mut places = (1..=32).map(|units| start.position + Vec3::Y * (units as f32 / UNITS as f32));
    Some(Stand { position: places.find(|&feet| hull.has_room(feet))?, ..start })
}

impl<'a> Reader<'a, '_> {
    fn model(&mut self, index: usize, placing: Placing) -> Result<()> {
        self.faces_of(index)?.iter().try_for_each(|face| self.face(face, placing))
    }

    fn faces_of(&self, model: usize) -> Result<&'a [Face]> {
        let faces = self.level.faces;
        let model = item(self.level.models, model, "model")?;
        let first = model.first_face_id.get() as usize;
        let count = model.faces_num.get() as usize;
        if count > 0 {
            item(faces, first.saturating_add(count - 1), "face")?;
        }
        Ok(faces.get(first..first + count).unwrap_or_default())
    }

    fn face(&mut self, face: &Face, placing: Placing) -> Result<()> {
        let outline = faces::outline(self.level, face)?;
        self.allowance = self.allowance.checked_sub(outline.len().max(1)).ok_or_else(too_many_triangles)?;
        let info = item(self.level.texture_infos, face.texture_info_id.get().into(), "texture mapping")?;
        let index = info.texture_id.get() as usize;
        let slot = item(&self.surfaces.textures.slots, index, "texture")?;
        let (name, size) = (slot.name.as_str(), DVec2::from(slot.size.map(|side| side.max(1).into())));
        let (sky, liquid) = (name.starts_with("sky"), slot.is_liquid());
        if placing.solid && !liquid && !name.ends_with("trigger") {
            let corner = |i: usize| to_world(outline[i] + placing.origin);
            self.world.collision.extend((2..outline.len()).map(|i| [0, i - 1, i].map(corner)));
        }
        if TOOLS.contains(&name) || placing.opacity == 0 {
            return Ok(());
        }
        let finish = match sky {
            true => Finish::plain(self.sky(index)),
            false => self.surfaces.finish(index, placing.opacity, &mut self.world, self.files, self.notes)?,
        };

        let projection = Projection::new(info);
        let shaded = info.flags.get() & 1 == 0 && !sky && !self.lighting.samples.is_empty();
        let shaded = shaded && !(liquid && face.lightmap_offset.get() == u32::MAX);
        let lightmap = self.lighting.of(face, &outline, &projection).filter(|_| shaded);
        if shaded && lightmap.is_none() {
            self.notes.insert("some faces have no usable lightmap, and are drawn unlit".into());
        }
        let even =
            if self.lighting.samples.is_empty() && !liquid { faces::by_slope(&outline) } else { 128.0 };
        let vertex = |point: DVec3| {
            let texel = projection.texel(point - placing.origin);
            let light = lightmap.as_ref().map_or(Vec3::splat(even), |lightmap| lightmap.sample(texel));
            let [r, g, b] =
                light.to_array().map(|light| (libm::powf(light / 128.0, LIGHT_GAMMA) * 128.0 + 0.5) as u8);
            // Two faces find a shared point by different sums; this makes it the same point.
            let position = to_world((point * 256.0 + 0.4321).floor() / 256.0);
            let uv = if sky { Vec2::ZERO } else { (texel / size).as_vec2() };
            Vertex { position, normal: Vec3::Y, uv, color: [r, g, b, 255] }
        };
        let placed = outline.iter().map(|corner| corner + placing.origin).collect();
        let within = dice::face(placed, sky, vertex, |triangle| {
            self.triangles.push((finish.surface, triangle));
            self.triangles.extend(finish.glow(triangle, &self.world));
            self.allowance.checked_sub(1).map(|left| self.allowance = left).is_some()
        });
        within.then_some(()).ok_or_else(too_many_triangles)
    }

    fn sky(&mut self, slot: usize) -> usize {
        let World { sky_surface, surfaces, .. } = &mut self.world;
        self.sky.get_or_insert(slot);
        *sky_surface.get_or_insert_with(|| {
            surfaces.push(Surface::default());
            surfaces.len() - 1
        })
    }
}
