//! What the entries of a [`Content`](super::Content) are made from.

use std::path::{Path, PathBuf};

use image::RgbaImage;
use serde::{Deserialize, Serialize};

use crate::ir;
use crate::shapes::{MeshBuilder, Picture};

/// A file, or the same kind of thing made in code. Paths and the things themselves convert to it.
#[derive(Clone, Debug)]
pub enum FileOr<T> {
    /// The file at this path.
    File(PathBuf),
    /// What the game has made.
    Made(T),
}

macro_rules! from_path {
    ($($path:ty),*) => {$(
        impl<T> From<$path> for FileOr<T> {
            fn from(path: $path) -> Self {
                Self::File(path.into())
            }
        }
    )*};
}
from_path!(&str, String, &Path, PathBuf);

macro_rules! from_made {
    ($($source:ty => $made:ty,)*) => {$(
        impl From<$source> for FileOr<$made> {
            fn from(made: $source) -> Self {
                Self::Made(made.into())
            }
        }
    )*};
}
from_made! {
    MeshBuilder => MeshBuilder,
    MeshBuilder => ir::Model,
    ir::Model => ir::Model,
    Picture => Picture,
    RgbaImage => Picture,
    Samples => Samples,
    Vec<u8> => Vec<u8>,
}

/// How to read a level's file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct LevelOptions {
    /// Multiplies a glTF file's lengths, to make them metres.
    pub scale: Option<f32>,
    /// Whether a glTF file may name files outside its own folder.
    pub allow_outside: bool,
    /// More folders in which to look for a map's WADs, palette and sky.
    pub search: Vec<PathBuf>,
    /// Whether a map's brush entities stay part of the level, as in the viewer, and do not become models.
    pub whole: bool,
    /// Whether a map's entities are those of deathmatch, even if it also has a start for one player.
    pub deathmatch: bool,
}

/// How to cook a font.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct FontOptions {
    /// Units of the interface to the em; `None` is about the size of the built-in text.
    pub size: Option<f32>,
    /// Any text that has the characters to keep. With neither this nor `characters_from`, western ones are kept.
    pub characters: Option<String>,
    /// A UTF-8 file that has the characters to keep.
    pub characters_from: Option<PathBuf>,
}

/// A sound that was worked out in code.
#[derive(Clone, Debug, PartialEq)]
pub struct Samples {
    /// Frames a second.
    pub rate: u32,
    /// One channel, or the left and the right.
    pub channels: Vec<Vec<i16>>,
}
