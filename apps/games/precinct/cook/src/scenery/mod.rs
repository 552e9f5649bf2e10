//! Rooms: from their lines to what stops a walker, and to a model with its light baked in.

mod bake;
pub mod furniture;
pub mod light;
pub mod parts;
pub mod shape;
mod shell;

use std::collections::BTreeSet;

use glam::{Vec2, Vec3, Vec3Swizzles};
use grapnel_cook::paint::bytes;
use grapnel_cook::{Inputs, Profile, import, ir};
use grapnel_hal::Color;
use grapnel_sim::World;
use precinct_reader::{Line, Location, Mistake, Mistakes, ROOM_WORDS, RoomSource, Survey, Words};
use precinct_rules::campaign::Fog;
use precinct_rules::light::LightGrid;

use self::light::{Lighting, linear};
use self::parts::{PARTS, Scope};
use self::shape::{Mesh, Shape};
use self::shell::Shell;
use crate::paint::Finish;
use crate::words::SceneryWords;

/// The most metres along a side of a room, and the most corners in its outline.
const LONGEST_WALL: f32 = 60.0;
const MOST_CORNERS: usize = 64;
/// A face that is narrower than this many metres, as a bar or a chair's leg is, hides nobody from a camera.
const NARROWEST_SCREEN: f32 = 0.2;
/// The height over the floor at which a figure's light is measured.
const CHEST: f32 = 1.3;

/// A room as its lines describe it.
pub struct Room {
    location: Location,
    shape: Shape,
    /// What a glTF file gives it.
    imported: Mesh,
    ambient: Option<Vec3>,
    fog: Fog,
    pub warnings: Vec<String>,
}

impl Room {
    pub fn read(source: &RoomSource, scope: &Scope, profile: &Profile) -> Result<Self, Mistakes> {
        let (shape, imported) = Default::default();
        let mut room = Self {
            location: source.line.location(),
            shape,
            imported,
            ambient: None,
            fog: Fog::default(),
            warnings: Vec::new(),
        };
        let mut shell = Shell::default();
        let lines = source.scenery.iter().filter(|line| line.keyword() != "furniture");
        Mistakes(lines.filter_map(|line| room.add(line, &mut shell, scope, profile).err()).collect())
            .or(())?;
        if !shell.corners.is_empty() {
            room.shape.add(&shell.build(), Default::default());
        }
        if room.shape.solid.is_empty() {
            return Err(room
                .location
                .mistake("the room has no floor; give it `walls` or a `gltf` file")
                .into());
        }
        room.shape.check_size(&source.line)?;
        Ok(room)
    }

    fn add(
        &mut self,
        line: &Line,
        shell: &mut Shell,
        scope: &Scope,
        profile: &Profile,
    ) -> Result<(), Mistake> {
        const OWN: &[&str] =
            &["walls", "wall", "dado", "trim", "floor", "ceiling", "gltf", "ambient", "fog", "furniture"];
        line.childless()?;
        let words = &mut line.words();
        match words.one_of("kind of line in a room", &[OWN, PARTS, &ROOM_WORDS].concat())? {
            "walls" => {
                shell.corners = outline(words)?;
                if words.accept("height") {
                    shell.height = words.number_in("the height", 0.1..=20.0)?;
                }
            }
            "wall" => shell.wall = scope.paint(words)?,
            "dado" => {
                let paint = scope.paint(words)?;
                shell.dado = Some((
                    paint,
                    if words.accept("height") { words.number_in("the height", 0.3..=20.0)? } else { 1.1 },
                ));
            }
            "trim" => shell.trim = scope.paint(words)?,
            "floor" => shell.floor = scope.paint(words)?,
            "ceiling" => shell.ceiling = if words.accept("none") { None } else { Some(scope.paint(words)?) },
            "gltf" => self.import(words, scope, profile)?,
            "ambient" => self.ambient = Some(linear(words.color()?)),
            "fog" => {
                let [red, green, blue, _] = bytes(words.color()?);
                let start = words.number_in("the fog's start", 0.0..=200.0)?;
                let end = words.number_in("the fog's end", start + 0.5..=400.0)?;
                self.fog = Fog { color: Color::rgb(red, green, blue), start, end };
            }
            kind => scope.add_part(kind, words, &mut self.shape)?,
        }
        words.end()
    }

    fn import(&mut self, words: &mut Words, scope: &Scope, profile: &Profile) -> Result<(), Mistake> {
        let (name, path) = words.file(scope.folder)?;
        let mut notes = BTreeSet::new();
        let source = import::read_level(&path, profile, &Inputs::default(), &mut notes);
        let world = source.map_err(|cause| words.mistake(format!("{name}: {cause}")))?.world;
        let corners = || world.collision.iter().flatten().copied();
        let size = corners().fold(Vec3::MIN, Vec3::max) - corners().fold(Vec3::MAX, Vec3::min);
        if size.max_element() > LONGEST_WALL {
            let cause = format!(
                "{name} is {:.0} m across, over the limit of {LONGEST_WALL}; model it in metres",
                size.max_element()
            );
            return Err(words.mistake(cause));
        }
        notes.extend(world.figure.map(|_| "what a clip or a skin moves is left out".into()));
        self.warnings.extend(notes.iter().map(|note| format!("{name}: {note}")));
        let first = self.imported.textures.len();
        self.imported.textures.extend(world.textures);
        for (index, surface) in world.surfaces.into_iter().enumerate() {
            let patches = world.patches.iter().filter(|patch| patch.surface == index);
            let triangles = patches.flat_map(|patch| {
                patch.triangles.iter().map(|own| own.map(|corner| patch.vertices[corner as usize]))
            });
            let texture = surface.texture.map(|texture| first + texture);
            self.imported.groups.push((ir::Surface { texture, ..surface }, triangles.collect()));
        }
        self.shape.solid.extend(world.collision);
        self.shape.markers.extend(world.markers);
        Ok(())
    }

    /// The triangles that stop light, without faces that are narrower than `narrowest`.
    fn opaque(&self, narrowest: f32) -> Vec<[Vec3; 3]> {
        let faces = self.shape.faces.iter().filter(|face| {
            let material = &face.paint.material;
            !face.is_slight
                && material.finish == Finish::Lit
                && !material.texture.has_holes()
                && face.size().min_element() >= narrowest
        });
        let imported = self
            .imported
            .groups
            .iter()
            .filter(|(surface, _)| surface.alpha == ir::Alpha::Opaque && !surface.unlit);
        let imported =
            imported.flat_map(|group| &group.1).map(|triangle| triangle.map(|corner| corner.position));
        faces.flat_map(|face| face.triangles()).chain(imported).collect()
    }

    pub fn survey(self) -> Survey {
        Survey {
            opaque: self.opaque(NARROWEST_SCREEN),
            solid: self.shape.solid,
            markers: self.shape.markers,
            fog: self.fog,
        }
    }

    fn world(&self, triangles: &[[Vec3; 3]]) -> Result<World, Mistake> {
        let encoded = grapnel_sim::world::encode(triangles, Default::default(), &[]);
        encoded.and_then(World::open).map_err(|error| self.location.mistake(error))
    }

    pub fn lighting(&self) -> Result<Lighting, Mistake> {
        // A room without lamps is lit evenly, so that its author can see it.
        let ambient =
            self.ambient.unwrap_or(Vec3::splat(if self.shape.lamps.is_empty() { 0.7 } else { 0.04 }));
        Ok(Lighting { lamps: self.shape.lamps.clone(), ambient, casters: self.world(&self.opaque(0.035))? })
    }

    pub fn model(&self, lighting: &Lighting) -> ir::Model {
        let mut mesh = self.imported.clone();
        self.shape.finish(&mut mesh);
        bake::bake(mesh, lighting).into_model(true)
    }

    /// The light on figures, all over the floor.
    pub fn light_grid(&self, lighting: &Lighting) -> Result<LightGrid, Mistake> {
        let solid = self.world(&self.shape.solid)?;
        let [low, high] = solid.bounds();
        Ok(LightGrid::new(low.xz(), high.xz(), |point| {
            // The floor is the lowest thing there, unless it is a step up from that.
            let floor = solid.ray(Vec3::new(point.x, low.y + 1.9, point.y), Vec3::NEG_Y, 2.0);
            let height = floor.map_or(low.y, |hit| hit.point.y.min(low.y + 0.5));
            lighting.on_figure(Vec3::new(point.x, height + CHEST, point.y))
        }))
    }
}

/// Scenery that comes and goes, in the light of its room and of its own lamps.
pub fn prop_model(shape: &Shape, lighting: &mut Lighting) -> ir::Model {
    let (mut mesh, lamps) = (Mesh::default(), lighting.lamps.len());
    shape.finish(&mut mesh);
    lighting.lamps.extend(&shape.lamps);
    let model = bake::bake(mesh, lighting).into_model(true);
    lighting.lamps.truncate(lamps);
    model
}

fn outline(words: &mut Words) -> Result<Vec<Vec2>, Mistake> {
    let numbers = words.lengths()?;
    let corners: Vec<Vec2> = numbers.chunks_exact(2).map(Vec2::from_slice).collect();
    let size = corners.iter().copied().fold(Vec2::MIN, Vec2::max)
        - corners.iter().copied().fold(Vec2::MAX, Vec2::min);
    let cause = if numbers.len() % 2 == 1 || !(3..=MOST_CORNERS).contains(&corners.len()) {
        format!("`walls` takes an X and a Z for each of 3 to {MOST_CORNERS} corners")
    } else if size.max_element() > LONGEST_WALL {
        format!("a room is at most {LONGEST_WALL} m across")
    } else if shell::crosses_itself(&corners) || shell::double_area(&corners).abs() < 1.0 {
        "these walls cross, or hold no floor; list the corners in their order around the room".into()
    } else {
        return Ok(corners);
    };
    Err(words.mistake(cause))
}
