//! The kinds of furniture, which are text like any author's own, and the `put` line that places one.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use glam::{Affine3, Vec3};
use grapnel_sim::math::{self, Level};
use precinct_reader::{Line, Mistake, Source, Words, parse};

use super::parts::{Copies, Scope};
use super::shape::{Shape, marker_at};
use crate::words::SceneryWords;

const FILES: [(&str, &str); 5] = [
    ("building.txt", include_str!("../../furniture/building.txt")),
    ("fittings.txt", include_str!("../../furniture/fittings.txt")),
    ("furnishings.txt", include_str!("../../furniture/furnishings.txt")),
    ("items.txt", include_str!("../../furniture/items.txt")),
    ("lamps.txt", include_str!("../../furniture/lamps.txt")),
];
/// How deep furniture may lie in other furniture, and how many of its lines one room may need in all.
const MOST_DEPTH: usize = 6;
const MOST_LINES: usize = 5000;

static BUILT_IN: LazyLock<Vec<Line>> = LazyLock::new(|| {
    FILES.iter().flat_map(|(file, text)| parse(file, text).expect("a test reads these")).collect()
});

/// The lines that define a campaign's own kinds.
pub fn own_kinds(source: &Source) -> impl Iterator<Item = &Line> {
    source.rooms.iter().flat_map(|room| &room.scenery).filter(|line| line.keyword() == "furniture")
}

#[derive(Clone, Copy)]
struct Kind<'a> {
    color: Vec3,
    is_passable: bool,
    parts: &'a [Line],
}

/// The kinds that a room or an item can use.
pub struct Furniture<'a> {
    kinds: BTreeMap<String, Kind<'a>>,
}

impl<'a> Furniture<'a> {
    /// The built-in kinds, and those that any of a campaign's rooms has, which replace any of the same name.
    pub fn new(source: &'a Source) -> Result<Self, Mistake> {
        let mut kinds = BTreeMap::new();
        for line in BUILT_IN.iter().chain(own_kinds(source)) {
            let mut words = line.arguments();
            let name = words.name("a name")?;
            let mut kind = Kind { color: Vec3::splat(0.7), is_passable: false, parts: &line.children };
            while let Some(option) = words.option(&["color", "passable"], &[])? {
                match option {
                    "color" => kind.color = words.color()?,
                    _ => kind.is_passable = true,
                }
            }
            kinds.insert(name, kind);
        }
        Ok(Self { kinds })
    }

    /// Reads what follows `put`.
    pub fn put(&self, outer: &Scope, words: &mut Words, copies: &mut Copies) -> Result<Shape, Mistake> {
        const OPTIONS: &[&str] = &[
            "at", "facing", "tilt", "color", "text", "power", "scale", "width", "height", "depth", "name",
            "passable",
        ];
        let names: Vec<&str> = self.kinds.keys().map(String::as_str).collect();
        let kind = self.kinds[words.one_of("kind of furniture", &names)?];
        let mut scope = Scope { color: kind.color, depth: outer.depth + 1, ..outer.clone() };
        let (mut position, mut ahead, mut tilt, mut power, mut scale) =
            (Vec3::ZERO, Vec3::Z, 0.0f32, 1.0, 1.0);
        let (mut sizes, mut name, mut is_passable) = ([None; 3], None, kind.is_passable);
        while let Some(option) = words.option(OPTIONS, Copies::WORDS)? {
            match option {
                "at" => position = words.place()?,
                "facing" => ahead = words.direction()?,
                "tilt" => tilt = words.number_in("the tilt", -360.0..=360.0)?,
                "color" => scope.color = outer.color(words)?,
                "text" => scope.text = words.text()?,
                "power" => power = words.number_in("the power", 0.0..=100.0)?,
                "scale" => scale = words.number_in("the scale", 0.05..=20.0)?,
                "width" => sizes[0] = Some(words.number_in("the width", 0.01..=60.0)?),
                "height" => sizes[1] = Some(words.number_in("the height", 0.01..=60.0)?),
                "depth" => sizes[2] = Some(words.number_in("the depth", 0.01..=60.0)?),
                "name" => name = Some(words.name("a name")?),
                "passable" => is_passable = true,
                _ => copies.read(option, words)?,
            }
        }
        if scope.depth > MOST_DEPTH {
            return Err(words.mistake(format!(
                "furniture is at most {MOST_DEPTH} deep in other furniture; does this hold itself?"
            )));
        }
        scope.lines_read.update(|lines| lines + kind.parts.len());
        if scope.lines_read.get() > MOST_LINES {
            return Err(words.mistake(format!("a room's furniture has at most {MOST_LINES} parts in all")));
        }
        let mut piece = Shape::default();
        for line in kind.parts {
            // A built-in part fails only by going over a limit, and its own line would tell an author nothing.
            let is_built_in = FILES.iter().any(|(file, _)| **file == *line.file);
            scope
                .add(line, &mut piece)
                .map_err(|own| if is_built_in { words.mistake(own.cause) } else { own })?;
        }
        if is_passable {
            piece.make_slight();
        } else if outer.depth == 0 {
            piece.make_solid();
        }
        for lamp in &mut piece.lamps {
            lamp.color *= power;
        }
        let anchor = piece
            .markers
            .iter()
            .find(|marker| marker.name.is_empty())
            .map_or(Vec3::ZERO, |marker| marker.position);
        piece.markers.retain(|marker| !marker.name.is_empty());
        piece.markers.extend(name.map(|name| marker_at(&name, anchor, Vec3::Z)));

        let [low, high] = piece.bounds();
        let stretch = |axis: usize| sizes[axis].map_or(scale, |size| size / (high - low)[axis].max(0.01));
        let rotation = math::rotation(Vec3::Y, (-ahead).yaw()) * math::rotation(Vec3::X, tilt.to_radians());
        let mut placed = Shape::default();
        placed.add(
            &piece,
            Affine3::from_scale_rotation_translation([0, 1, 2].map(stretch).into(), rotation, position),
        );
        Ok(placed)
    }
}
