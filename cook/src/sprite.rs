//! Cooks a named picture.

use grapnel_hal::{Color, Image, Rule, Size, Texture, TextureFormat};
use grapnel_scene::Sprite;
use grapnel_scene::pack::Writer;
use image::RgbaImage;

use crate::import::images;
use crate::{Profile, texture};

/// Adds a picture to a pack, where [`Scene::sprite`](grapnel_scene::Scene::sprite) finds it by `name`. It keeps its
/// texels, unless it is larger than the profile's textures.
pub fn add(name: &str, picture: &RgbaImage, profile: &Profile, writer: &mut Writer) -> Result<(), Rule> {
    if picture.is_empty() {
        return Err(Rule::Malformed("a sprite needs at least one pixel"));
    }
    let mut picture = picture.clone();
    images::fill_holes(&mut picture);
    let mut image =
        Image::from_fn(Size::new(picture.width(), picture.height()), |x, y| Color::from(picture[(x, y)].0));
    let longest = picture.width().max(picture.height());
    if longest > profile.textures.side {
        let fitted = |side: u32| {
            (u64::from(side) * u64::from(profile.textures.side) / u64::from(longest)).max(1) as u32
        };
        image = image.resized(Size::new(fitted(picture.width()), fitted(picture.height())));
    }
    // Its edges are repeated up to a size that a texture may have, so that filtering mixes nothing else in.
    let Size { width, height } = image.size();
    let [across, down] = [width, height].map(|side| side.next_power_of_two().max(Texture::MIN_SIDE));
    let padded = Image::from_fn(Size::new(across, down), |x, y| image[(x.min(width - 1), y.min(height - 1))]);

    let is_soft = padded.pixels().iter().any(|texel| texel.a > 0 && texel.a < 255);
    let format = if is_soft { TextureFormat::Rgba8 } else { profile.textures.alpha_format };
    let entry_name = Sprite::entry_name(name);
    writer.texture(&entry_name, texture::encode(format, padded.into_mips())?);
    writer.blob(&entry_name, [width, height].map(u32::to_le_bytes).as_flattened());
    Ok(())
}
