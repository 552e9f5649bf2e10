//! Reads the lines that add something to a shape: a block, a light, a piece of furniture and so on.

use std::cell::Cell;
use std::rc::Rc;

use glam::{Affine3, Quat, Vec2, Vec3, vec2, vec3};
use grapnel_cook::shapes::Picture;
use grapnel_sim::math;
use precinct_reader::{Folder, Line, Mistake, Words};

use super::furniture::Furniture;
use super::light::{Lamp, linear};
use super::shape::{Shape, marker_at};
use crate::paint::{Finish, Paint, Texture};
use crate::words::SceneryWords;

/// The words that start such a line.
pub const PARTS: &[&str] = &["put", "light", "marker", "block", "rod", "lathe", "panel", "sheet", "quad"];
/// The most faces, and the most lights, in one room or item.
const MOST_FACES: usize = 20_000;
const MOST_LAMPS: usize = 64;
const MOST_MARKERS: usize = 1000;

/// What a line is read with.
#[derive(Clone)]
pub struct Scope<'a> {
    pub folder: &'a Folder,
    pub furniture: &'a Furniture<'a>,
    /// What `main` stands for, and what `letters` shows.
    pub color: Vec3,
    pub text: String,
    /// How many pieces of furniture it is inside.
    pub depth: usize,
    /// How many lines of furniture have been read for the room or the item.
    pub lines_read: Rc<Cell<usize>>,
}

impl<'a> Scope<'a> {
    pub fn new(folder: &'a Folder, furniture: &'a Furniture<'a>) -> Self {
        Self { folder, furniture, color: Vec3::ONE, text: String::new(), depth: 0, lines_read: Rc::default() }
    }

    pub fn color(&self, words: &mut Words) -> Result<Vec3, Mistake> {
        if words.accept("main") { Ok(self.color) } else { words.color() }
    }

    /// A texture, a colour, or both.
    pub fn paint(&self, words: &mut Words) -> Result<Paint, Mistake> {
        let has_color = |words: &Words| {
            words.peek().is_some_and(|word| word.eq_ignore_ascii_case("main") || word.starts_with('#'))
        };
        let texture = if has_color(words) { Texture::Plain } else { self.texture(words)? };
        Ok(Paint::new(texture, if has_color(words) { self.color(words)? } else { Vec3::ONE }))
    }

    fn texture(&self, words: &mut Words) -> Result<Texture, Mistake> {
        if words.has_file_next() {
            let (name, path) = words.file(self.folder)?;
            let picture = grapnel_cook::character::read(&path)
                .map_err(|error| words.mistake(format!("{name}: {error}")))?;
            return Ok(Texture::File(Picture::from(picture)));
        }
        Ok(Texture::named(words.one_of("texture", &Texture::names())?)
            .unwrap_or_else(|| Texture::Letters(self.text.as_str().into())))
    }

    /// Adds what a line describes.
    pub fn add(&self, line: &Line, shape: &mut Shape) -> Result<(), Mistake> {
        line.childless()?;
        let mut words = line.words();
        let kind = words.one_of("kind of scenery", PARTS)?;
        self.add_part(kind, &mut words, shape)
    }

    /// The same for a line whose first word has been taken.
    pub fn add_part(&self, kind: &str, words: &mut Words, shape: &mut Shape) -> Result<(), Mistake> {
        let mut copies = Copies::default();
        let part = match kind {
            "put" => self.furniture.put(self, words, &mut copies)?,
            "light" => self.light(words, &mut copies)?,
            "marker" => marker(words)?,
            _ => self.solid_or_face(kind, words, &mut copies)?,
        };
        let is_over = |old: usize, new: usize, most: usize| old + new * copies.0.len() > most;
        if is_over(shape.faces.len(), part.faces.len(), MOST_FACES)
            || is_over(shape.lamps.len(), part.lamps.len(), MOST_LAMPS)
            || is_over(shape.markers.len(), part.markers.len(), MOST_MARKERS)
        {
            let limits = format!("{MOST_FACES} faces, {MOST_LAMPS} lights and {MOST_MARKERS} markers");
            return Err(words.mistake(format!("this goes over the limits of {limits}")));
        }
        for place in copies.0 {
            shape.add(&part, place);
        }
        Ok(())
    }

    fn light(&self, words: &mut Words, copies: &mut Copies) -> Result<Shape, Mistake> {
        let (mut position, mut color, mut power, mut reach) = (Vec3::ZERO, Vec3::ONE, 1.0, 7.0);
        let (mut target, mut cone) = (None, 90.0f32);
        while let Some(option) =
            words.option(&["at", "color", "power", "reach", "toward", "cone"], Copies::WORDS)?
        {
            match option {
                "at" => position = words.place()?,
                "color" => color = self.color(words)?,
                "power" => power = words.number_in("the power", 0.0..=100.0)?,
                "reach" => reach = words.number_in("the reach", 0.1..=100.0)?,
                "toward" => target = Some(words.place()?),
                "cone" => cone = words.number_in("the cone's angle", 5.0..=360.0)?,
                _ => copies.read(option, words)?,
            }
        }
        let cone = target.map(|target| {
            ((target - position).normalize_or(Vec3::NEG_Y), math::cos(cone.to_radians() / 2.0))
        });
        Ok(Shape {
            lamps: vec![Lamp { position, color: linear(color) * power, reach, cone }],
            ..Shape::default()
        })
    }

    fn solid_or_face(&self, kind: &str, words: &mut Words, copies: &mut Copies) -> Result<Shape, Mistake> {
        const FINISHES: &[&str] = &["glows", "shines", "flows", "tiles", "once", "text"];
        let mut paint = self.paint(words)?;
        let numbers = words.lengths()?;
        let (mut taper, mut radius, mut sides, mut axis, mut outline) = (1.0, 0.05, 6, Vec3::Y, Vec::new());
        let mut is_passable = kind != "block";
        let own: &[&str] = match kind {
            "block" => &["taper", "passable"],
            "rod" => &["radius", "sides"],
            "lathe" => &["outline", "sides", "along"],
            _ => &[],
        };
        while let Some(option) = words.option(&[own, FINISHES].concat(), Copies::WORDS)? {
            match option {
                "taper" => taper = words.number_in("the taper", 0.0..=10.0)?,
                "passable" => is_passable = true,
                "radius" => radius = words.number_in("the radius", 0.0005..=10.0)?,
                "sides" => sides = words.number_in("the number of sides", 3.0..=32.0)? as u32,
                "along" => axis = words.choice("axis", &[("x", Vec3::X), ("y", Vec3::Y), ("z", Vec3::Z)])?,
                "outline" => outline = words.lengths()?,
                "glows" => paint.material.finish = Finish::Glowing,
                "shines" => {
                    paint.material.finish = Finish::Shining;
                    paint.color *= words.number_in("the strength", 0.0..=1.0)?;
                }
                "flows" => paint.material.flow = vec2(words.length()?, -words.length()?),
                "tiles" => paint.tiles = Some(vec2(words.length()?, words.length()?)),
                "once" => paint.tiles = Some(Vec2::ONE),
                "text" => paint.material.texture = Texture::Letters(words.text()?.into()),
                _ => copies.read(option, words)?,
            }
        }
        let mut shape = Shape::default();
        let along = |axis: Vec3, start: Vec3| {
            Affine3::from_rotation_translation(Quat::from_rotation_arc(Vec3::Y, axis), start)
        };
        let points: Vec<Vec3> = numbers.chunks_exact(3).map(Vec3::from_slice).collect();
        match (kind, &numbers[..]) {
            ("block", [_, _, _, _, _, _]) => {
                shape.block(&paint, [points[0].min(points[1]), points[0].max(points[1])], taper)
            }
            ("panel", &[left, bottom, right, top, z]) => {
                shape.quad(
                    &paint,
                    [vec3(left, bottom, z), vec3(right, bottom, z), vec3(right, top, z), vec3(left, top, z)],
                );
            }
            ("sheet", &[west, north, east, south, y]) => {
                shape.quad(
                    &paint,
                    [vec3(west, y, south), vec3(east, y, south), vec3(east, y, north), vec3(west, y, north)],
                );
            }
            ("quad", all) if all.len() == 12 => shape.quad(&paint, [0, 1, 2, 3].map(|corner| points[corner])),
            ("lathe", [_, _, _]) if outline.len() >= 4 && outline.len() % 2 == 0 => {
                shape.lathe(&paint, outline.as_chunks().0, sides, along(axis, points[0]));
            }
            ("rod", all) if all.len() >= 6 && all.len() % 3 == 0 => {
                for ends in points.windows(2) {
                    let (axis, length) =
                        ((ends[1] - ends[0]).normalize_or(Vec3::Y), ends[0].distance(ends[1]));
                    // A joint is closed by running a little past it, and only a stout rod needs its ends closed.
                    let past = if points.len() > 2 { 0.6 * radius } else { 0.0 };
                    let outline =
                        [[0.0, -past], [radius, -past], [radius, length + past], [0.0, length + past]];
                    let outline = if sides >= 6 { &outline[..] } else { &outline[1..3] };
                    shape.lathe(&paint, outline, sides, along(axis, ends[0]));
                }
            }
            _ => return Err(words.mistake(format!("a {kind} takes {}", numbers_of(kind)))),
        }
        if kind == "sheet" && self.depth == 0 {
            shape.make_slight();
        }
        if !is_passable && self.depth == 0 {
            shape.make_solid();
        }
        Ok(shape)
    }
}

fn numbers_of(kind: &str) -> &'static str {
    match kind {
        "block" => "X Y Z for each of two opposite corners",
        "panel" => "its left, bottom, right and top, and then its Z",
        "sheet" => "its west, north, east and south, and then its height",
        "quad" => "X Y Z for each of four corners",
        "lathe" => "X Y Z, and an `outline` with a radius and a height for each of two or more points",
        _ => "X Y Z for each of two or more points",
    }
}

fn marker(words: &mut Words) -> Result<Shape, Mistake> {
    let name = if words.clone().accept("at") { String::new() } else { words.name("a name")? };
    let (mut position, mut ahead) = (Vec3::ZERO, Vec3::Z);
    while let Some(option) = words.option(&["at", "facing"], &[])? {
        match option {
            "at" => position = words.place()?,
            _ => ahead = words.direction()?,
        }
    }
    Ok(Shape { markers: vec![marker_at(&name, position, ahead)], ..Shape::default() })
}

/// Where the copies of a part go.
pub struct Copies(Vec<Affine3>);

impl Default for Copies {
    fn default() -> Self {
        Self(vec![Affine3::IDENTITY])
    }
}

impl Copies {
    pub const WORDS: &[&str] = &["mirror", "repeat"];
    const MOST: usize = 256;

    /// Takes what follows one of [`Self::WORDS`].
    pub fn read(&mut self, word: &str, words: &mut Words) -> Result<(), Mistake> {
        let moves: Vec<Affine3> = if word == "mirror" {
            let scale = if words.accept("z") { vec3(1.0, 1.0, -1.0) } else { vec3(-1.0, 1.0, 1.0) };
            vec![Affine3::IDENTITY, Affine3::from_scale(scale)]
        } else {
            let count = words.number_in("the number of copies", 1.0..=Self::MOST as f32)? as u32;
            let step = vec3(words.length()?, words.length()?, words.length()?);
            (0..count).map(|copy| Affine3::from_translation(step * copy as f32)).collect()
        };
        if moves.len() * self.0.len() > Self::MOST {
            return Err(words.mistake(format!("a line makes at most {} copies", Self::MOST)));
        }
        self.0 = moves.iter().flat_map(|&outer| self.0.iter().map(move |&inner| outer * inner)).collect();
        Ok(())
    }
}
