//! Cooks a model's textures. Models that have the same image share one texture in the pack.

use grapnel_hal::{Texture, TextureFormat};
use grapnel_scene::model::stored::Shading;
use grapnel_scene::pack::Writer;

use super::{CookedSurface, ModelError, Options, require};
use crate::ir::{self, Alpha};
use crate::{Profile, texture};

impl CookedSurface {
    /// A surface whose texture has this index in the pack. `lit` says that vertex colours hold their light.
    pub(crate) fn new(surface: &ir::Surface, texture: Option<u32>, lit: bool) -> Self {
        let shading = match (lit, surface.unlit) {
            (true, _) => Shading::Baked,
            (_, true) => Shading::Unlit,
            _ => Shading::Lit,
        };
        Self { surface: surface.stored(texture), shading }
    }
}

/// Adds the textures that the model's triangles show, and returns each of its surfaces.
pub(super) fn add(
    model: &ir::Model,
    options: &Options,
    profile: &Profile,
    writer: &mut Writer,
) -> Result<Vec<CookedSurface>, ModelError> {
    let mut settings = profile.textures;
    settings.levels = Texture::MAX_LEVELS;
    if let Some(side) = options.texture_side {
        settings.side = 1 << side.clamp(Texture::MIN_SIDE, settings.side).ilog2();
    }
    let mut surfaces = Vec::new();
    for (index, surface) in model.surfaces.iter().enumerate() {
        let Some(source) = surface.texture.filter(|_| model.mesh.triangles.contains_key(&index)) else {
            surfaces.push(CookedSurface::new(surface, None, model.lit));
            continue;
        };
        let image = model.textures.get(source).map(|texture| &texture.image);
        require(
            image.is_some_and(|image| !image.is_empty()),
            "a surface's texture is missing or has no pixels",
        )?;
        let ir::Texture { image, nearest, .. } = &model.textures[source];

        let mut settings = settings;
        let has_one_bit =
            matches!(settings.alpha_format, TextureFormat::Rgba5551 | TextureFormat::Rgba5551Tiled);
        if has_one_bit && surface.alpha.is_clear() {
            settings.alpha_format = TextureFormat::Rgba8;
        }
        let hash = blake3::hash(image).to_hex();
        let (width, side, alpha) = (image.width(), settings.side, surface.alpha);
        let name = format!("model texture {hash:.16} {width} {side} {alpha:?} {nearest}");
        let texture = match writer.texture_named(&name) {
            Some(texture) => texture,
            None => {
                let whole = ir::Texture { image: image.clone(), strips: Vec::new(), nearest: *nearest };
                writer.texture(&name, texture::cook(&whole, 0, surface.alpha != Alpha::Opaque, &settings)?)
            }
        };
        if *nearest {
            writer.filter_nearest(texture);
        }
        surfaces.push(CookedSurface::new(surface, Some(texture), model.lit));
    }
    Ok(surfaces)
}
