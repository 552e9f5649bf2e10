//! Reads the compiled maps of Quake, GoldSrc and their kin.

mod dice;
mod entities;
mod faces;
mod fog;
mod hull;
mod level;
mod light;
mod liquids;
mod lumps;
mod markers;
mod pose;
mod render;
mod rooms;
mod rules;
mod sight;
mod sky;
mod start;
mod surfaces;
mod textures;
mod wad;

use glam::{DVec3, Vec3};

use self::entities::Entity;
use self::faces::Placing;
use self::hull::Clipping;
use self::level::Level;
use self::light::Lighting;
use self::lumps::{Layout, Lump};
use self::pose::Pose;
use self::render::{Liquids, RenderMode};
use self::rules::Rules;
use self::surfaces::Surfaces;
use self::textures::{Layer, Textures};
use super::files::Files;
use super::shape::{self, Triangle};
use super::{MOST_TRIANGLES, Notes, Result};
use crate::ir::{Daylight, Model, World};

/// Map units in a metre. A power of two keeps whole units exact on the position grid.
const UNITS: f64 = 32.0;
/// Both games are played with their gamma raised, and their textures and light were made for that.
const TEXTURE_GAMMA: f32 = 0.8;
const LIGHT_GAMMA: f32 = 0.65;

/// From the map's Z-up units to the world's metres.
fn to_world(point: DVec3) -> Vec3 {
    (DVec3::new(point.x, point.z, -point.y) / UNITS).as_vec3()
}

struct Reader<'a, 'f> {
    level: &'a Level<'a>,
    rules: Rules<'a>,
    surfaces: Surfaces<'a>,
    liquids: Liquids,
    clipping: Clipping,
    crouch_clipping: Clipping,
    lighting: Lighting<'a>,
    is_lit: bool,
    files: &'a mut Files<'f>,
    notes: &'a mut Notes,
    world: World,
    /// The slot of the first sky texture.
    sky: Option<usize>,
    triangles: Vec<(usize, Triangle)>,
    /// How many more faces and pieces of faces may be looked at.
    allowance: usize,
}

/// Whether a file that starts with these bytes is in a layout that is read here.
pub fn is_map(start: &[u8]) -> bool {
    Layout::of(start).is_some()
}

pub fn read(bytes: &[u8], files: &mut Files, notes: &mut Notes) -> Result<World> {
    let level = Level::read(bytes)?;
    let entities = entities::parse(level.lumps.get(Lump::Entities))?;
    let mut reader = Reader::new(&level, &entities, files, notes)?;
    reader.clipping.add(&level, reader.rules.game, 0, Pose::default())?;
    reader.crouch_clipping.add(&level, reader.rules.game, 0, Pose::default())?;
    for entity in &entities {
        reader.entity(entity)?;
    }
    reader.surfaces.textures.report_missing(reader.files, reader.notes)?;
    if reader.triangles.is_empty() {
        return Ok(reader.world);
    }
    reader.sky_and_fog(&entities)?;
    reader.start(&entities)?;
    if reader.files.purpose != super::Purpose::Viewing {
        reader.world.liquids = liquids::read(&level)?;
    }

    let Reader { mut world, triangles, liquids, notes, .. } = reader;
    world.rooms = rooms::read(&level, &liquids.clear_contents(), notes)?;
    world.patches = shape::gather(shape::mend(triangles));
    world.automatic_detail = true;
    Ok(world)
}

/// Reads a map without its entities as a model, which is how Quake stores its items.
pub fn read_model(bytes: &[u8], files: &mut Files, notes: &mut Notes) -> Result<Model> {
    let level = Level::read(bytes)?;
    let entities = entities::parse(level.lumps.get(Lump::Entities))?;
    let Reader { world, triangles, surfaces, files, notes, .. } =
        Reader::new(&level, &entities, files, notes)?;
    surfaces.textures.report_missing(files, notes)?;
    if level.models.len() > 1 {
        notes.insert("a model's brush entities are left out".into());
    }
    if world.surfaces.iter().any(|surface| surface.cycle.is_some()) {
        notes.insert("a model's animated textures show their first frame".into());
    }
    let mut model =
        Model { textures: world.textures, surfaces: world.surfaces, lit: true, ..Model::default() };
    for (surface, triangle) in shape::mend(triangles) {
        if Some(surface) != world.sky_surface {
            model.add_triangles(Model::ROOT, surface, [triangle]);
        }
    }
    Ok(model)
}

impl<'a, 'f> Reader<'a, 'f> {
    /// It starts with the faces that belong to no entity.
    fn new(
        level: &'a Level<'a>,
        entities: &'a [Entity],
        files: &'a mut Files<'f>,
        notes: &'a mut Notes,
    ) -> Result<Self> {
        let prefers_deathmatch = matches!(files.purpose, super::Purpose::Game { deathmatch: true, .. });
        let rules = Rules::new(level, entities, prefers_deathmatch);
        let textures =
            Textures::new(level.lumps.get(Lump::Textures), level.lumps.layout, entities[0].text("wad"))?;
        let lighting = Lighting::read(level, entities, files, notes)?;
        let mut reader = Self {
            surfaces: Surfaces::new(textures, rules.game),
            liquids: Liquids::of(&entities[0]),
            clipping: Clipping::default(),
            crouch_clipping: Clipping::for_crouching(),
            is_lit: lighting.is_lit(),
            world: World { daylight: Daylight::NOON, ..World::default() },
            sky: None,
            triangles: Vec::new(),
            allowance: MOST_TRIANGLES,
            level,
            rules,
            lighting,
            files,
            notes,
        };
        let placing =
            Placing { pose: Pose::default(), is_solid: true, mode: RenderMode::NORMAL, is_pool: false };
        reader.model(0, placing)?;
        Ok(reader)
    }

    fn sky_and_fog(&mut self, entities: &[Entity]) -> Result<()> {
        let layout = self.level.lumps.layout;
        if let Some(slot) = self.sky {
            let clouds = match layout {
                Layout::GoldSrc => None,
                _ => self.surfaces.textures.image(slot, Layer::Whole, self.files)?,
            };
            sky::add(&mut self.world, &entities[0], clouds, layout, self.files, self.notes)?;
        }
        fog::add(&mut self.world, entities, layout, self.notes);
        // The dome ends at the horizon, and below that the sky's faces show their own colour.
        let [r, g, b] = self.world.daylight.haze.map(|channel| channel / 2);
        for (surface, corners) in &mut self.triangles {
            if Some(*surface) == self.world.sky_surface {
                for corner in corners {
                    corner.color = [r, g, b, 255];
                }
            }
        }
        Ok(())
    }
}
