//! A pack's named pictures.

use alloc::{format, string::String};

use glam::Vec2;
use grapnel_hal::{Size, TextureId, UnknownName};

use crate::Scene;

/// A picture of a pack, for a billboard, a particle, a decal or the interface. It belongs to the [`Scene`] that gave it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sprite {
    /// The texture that holds it, from its top left.
    pub texture: TextureId,
    /// Its size in texels.
    pub size: Size,
    /// The texture coordinates of its bottom right corner.
    pub uv_end: Vec2,
}

impl Sprite {
    const PREFIX: &str = "sprite/";

    /// The name in a pack of a sprite's texture, and of a blob with its width and height as little-endian `u32`s.
    pub fn entry_name(name: &str) -> String {
        format!("{}{name}", Self::PREFIX)
    }
}

impl Scene {
    /// The pack's sprite with this name.
    pub fn sprite(&self, name: &str) -> Result<Sprite, UnknownName> {
        let textures = &self.pack.index().textures;
        let entry_name = Sprite::entry_name(name);
        let Some(index) = textures.iter().position(|entry| entry.name == entry_name) else {
            let names = textures.iter().filter_map(|entry| entry.name.strip_prefix(Sprite::PREFIX));
            return Err(UnknownName::new("sprite", name, names));
        };
        let whole = textures[index].size;
        let size = match self.pack.blob_section(&entry_name).and_then(|section| self.pack.array(section)) {
            Some(&[width, height]) if width > 0 && height > 0 => Size::new(width, height),
            _ => whole,
        };
        Ok(Sprite { texture: self.textures[index], size, uv_end: size.to_vec2() / whole.to_vec2() })
    }
}
