//! The model of something that is carried.

use std::path::PathBuf;

use grapnel_cook::character::{self, Options};
use grapnel_cook::{Profile, ir};
use precinct_reader::{Line, Looks, Mistake};

use crate::scenery::parts::{PARTS, Scope};
use crate::scenery::shape::{Mesh, Shape};
use crate::words::SceneryWords;

/// An item as its lines describe it.
pub enum Item {
    Shape(Shape),
    /// A picture to round out, with the height and the depth that it should get.
    Picture(Line, PathBuf, [Option<f32>; 2]),
    /// A glTF file, and what multiplies its lengths.
    Model(Line, PathBuf, f32),
}

impl Item {
    pub fn read(looks: &Looks, scope: &Scope) -> Result<Self, Mistake> {
        let mut shape = Shape::default();
        for line in &looks.lines {
            line.childless()?;
            let words = &mut line.words();
            let kind = words.one_of(
                "kind of line in an item",
                &[&["look"], PARTS, &precinct_reader::ITEM_WORDS].concat(),
            )?;
            if kind == "look" && words.accept("picture") {
                let (path, mut sizes) = (words.file(scope.folder)?.1, [None; 2]);
                while let Some(option) = words.option(&["height", "depth"], &[])? {
                    sizes[usize::from(option == "depth")] = Some(words.number_in("a size", 0.001..=10.0)?);
                }
                return Ok(Self::Picture(line.clone(), path, sizes));
            }
            if kind == "look" && words.has_file_next() {
                let path = words.file(scope.folder)?.1;
                let scale =
                    if words.accept("scale") { words.number_in("the scale", 0.0001..=1000.0)? } else { 1.0 };
                return words.end().map(|()| Self::Model(line.clone(), path, scale));
            }
            scope.add_part(if kind == "look" { "put" } else { kind }, words, &mut shape)?;
        }
        if shape.faces.is_empty() {
            scope.add(&Line { text: "put parcel".into(), ..Line::default() }, &mut shape)?;
        }
        shape.check_size(&looks.line)?;
        Ok(Self::Shape(shape))
    }

    pub fn model(&self, profile: &Profile, warnings: &mut Vec<String>) -> Result<ir::Model, Mistake> {
        match self {
            Self::Shape(shape) => {
                let mut mesh = Mesh::default();
                shape.finish(&mut mesh);
                Ok(mesh.into_model(false))
            }
            Self::Picture(line, path, [height, depth]) => {
                let picture = character::read(path).map_err(|error| line.mistake(error))?;
                let prop = character::prop(
                    &picture,
                    Options { height: *height, depth: *depth, ..Options::default() },
                );
                Ok(prop.map_err(|refusal| crate::refused(line, &refusal))?.to_model(profile))
            }
            Self::Model(line, path, scale) => crate::read_model(line, path, *scale, profile, warnings),
        }
    }
}
