//! What faces are painted with.

pub mod canvas;
mod lettering;
pub mod noise;
mod patterns;
mod pictures;

use std::collections::HashMap;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use glam::{Vec2, Vec3};
use grapnel_cook::ir::{self, Alpha};
use grapnel_cook::paint::rgb;
use grapnel_cook::shapes::Picture;
use image::RgbaImage;

use self::patterns::PATTERNS;
use self::pictures::PICTURES;

/// The image on a face.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Texture {
    #[default]
    Plain,
    /// One of the built-in ones, by its place in their list.
    Pattern(usize),
    Picture(usize),
    Letters(Arc<str>),
    /// An author's own.
    File(Picture),
}

impl Texture {
    pub fn names() -> Vec<&'static str> {
        let patterns = PATTERNS.iter().map(|pattern| pattern.name);
        patterns.chain(PICTURES.iter().map(|picture| picture.0)).chain(["letters"]).collect()
    }

    pub fn named(name: &str) -> Option<Self> {
        let pattern = PATTERNS.iter().position(|pattern| pattern.name == name).map(Self::Pattern);
        pattern.or_else(|| PICTURES.iter().position(|picture| picture.0 == name).map(Self::Picture))
    }

    /// The metres after which it repeats; `None` if it is stretched over a face.
    pub fn metres(&self) -> Option<f32> {
        match self {
            Self::Pattern(index) => Some(PATTERNS[*index].metres),
            _ => None,
        }
    }

    /// Whether it is a built-in one that can be seen through.
    pub fn has_holes(&self) -> bool {
        match self {
            Self::Pattern(index) => PATTERNS[*index].name == "mesh",
            Self::Picture(index) => {
                ["leaves", "stain", "outline", "blinds", "dial"].contains(&PICTURES[*index].0)
            }
            _ => matches!(self, Self::Letters(_)),
        }
    }

    fn image(&self) -> Option<RgbaImage> {
        /// Many rooms show the same pictures.
        static DRAWN: LazyLock<Mutex<HashMap<usize, RgbaImage>>> = LazyLock::new(Mutex::default);
        Some(match self {
            Self::Plain => return None,
            Self::Pattern(index) => PATTERNS[*index].image(),
            Self::Picture(index) => {
                let mut drawn = DRAWN.lock().unwrap_or_else(PoisonError::into_inner);
                drawn.entry(*index).or_insert_with(|| PICTURES[*index].1().image()).clone()
            }
            Self::Letters(text) => lettering::letters(text),
            Self::File(picture) => picture.image().clone(),
        })
    }
}

/// What a face does with light.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Finish {
    /// It shows as much as falls on it.
    #[default]
    Lit,
    /// It shows its own colour, and casts no shadow.
    Glowing,
    /// It is added to what lies behind it, from either side.
    Shining,
}

/// All that faces must share to be drawn together.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Material {
    pub texture: Texture,
    pub finish: Finish,
    /// The repeats a second by which the texture moves.
    pub flow: Vec2,
}

impl Material {
    /// Its surface in a model, whose textures get its image.
    pub fn surface(&self, textures: &mut Vec<ir::Texture>) -> ir::Surface {
        let image = self.texture.image();
        let has_holes = image.as_ref().is_some_and(|image| image.pixels().any(|pixel| pixel[3] < 128));
        let alpha = match self.finish {
            Finish::Shining => Alpha::Additive,
            // Cut-out letters would break up in the distance.
            _ if matches!(self.texture, Texture::Letters(_)) => Alpha::Blended,
            _ if has_holes => Alpha::CutOut,
            _ => Alpha::Opaque,
        };
        let texture = image.map(|image| {
            textures.push(ir::Texture { image, ..ir::Texture::default() });
            textures.len() - 1
        });
        ir::Surface {
            texture,
            alpha,
            two_sided: alpha != Alpha::Opaque,
            scroll: self.flow,
            unlit: self.finish != Finish::Lit,
            ..ir::Surface::default()
        }
    }
}

/// A material, and the sRGB colour that multiplies it.
#[derive(Clone, Debug)]
pub struct Paint {
    pub material: Material,
    pub color: Vec3,
    /// How often its texture shows across and up a face, if that is not left to the texture.
    pub tiles: Option<Vec2>,
}

impl Paint {
    pub fn new(texture: Texture, color: Vec3) -> Self {
        Self { material: Material { texture, ..Material::default() }, color, tiles: None }
    }

    /// A built-in pattern, in a colour that is written `0xRRGGBB`.
    pub fn pattern(name: &str, color: u32) -> Self {
        Self::new(Texture::named(name).expect("it is built in"), rgb(color))
    }
}
