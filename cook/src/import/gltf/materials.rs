//! Turns materials into surfaces.

use std::collections::HashMap;

use glam::{Affine2, Vec2, Vec3, Vec4};

use super::data::Data;
use super::schema::{Material, TextureUse};
use crate::import::files::Files;
use crate::import::{Notes, Result, images, item};
use crate::ir::{Alpha, Surface, World};

const CLAMP_TO_EDGE: u32 = 33071;
const MIRRORED_REPEAT: u32 = 33648;

/// What a material asks of a primitive's vertices.
#[derive(Clone, Copy)]
pub struct Finish {
    pub surface: usize,
    /// Linear.
    pub color: Vec3,
    pub uv_set: u32,
    pub uv_transform: Affine2,
}

/// An image with what the devices cannot do at run time worked into it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Variant {
    image: Option<usize>,
    mirrored: [bool; 2],
    /// `None` where alpha is not used.
    opacity: Option<u8>,
    cutoff: Option<u8>,
}

pub struct Materials<'a, 'f> {
    data: &'a Data<'a>,
    files: &'a mut Files<'f>,
    /// The longest side of a texture on the device.
    side: u32,
    finishes: HashMap<Option<usize>, Finish>,
    textures: HashMap<Variant, usize>,
}

impl<'a, 'f> Materials<'a, 'f> {
    pub fn new(data: &'a Data<'a>, files: &'a mut Files<'f>, side: u32) -> Self {
        Self { data, files, side, finishes: HashMap::new(), textures: HashMap::new() }
    }

    /// Adds a material to the world on its first use.
    pub fn finish(&mut self, index: Option<usize>, world: &mut World, notes: &mut Notes) -> Result<Finish> {
        if let Some(&finish) = self.finishes.get(&index) {
            return Ok(finish);
        }
        let (document, plain) = (self.data.document, Material::default());
        let material = index.map_or(Ok(&plain), |index| item(&document.materials, index, "material"))?;
        let (factor, used) = match material.extensions.get("KHR_materials_pbrSpecularGlossiness") {
            Some(old) => (old.diffuse_factor, &old.diffuse_texture),
            None => {
                let pbr = &material.pbr_metallic_roughness;
                (pbr.base_color_factor, &pbr.base_color_texture)
            }
        };
        let factor = factor.map_or(Vec4::ONE, Vec4::from);
        let mut glow = Vec3::from(material.emissive_factor);
        if material.emissive_texture.is_some() {
            notes.insert(format!("the emissive texture of material {:?} is not drawn", material.name));
            glow = Vec3::ZERO;
        }
        let alpha = match material.alpha_mode.as_str() {
            "MASK" => Alpha::CutOut,
            "BLEND" => Alpha::Blended,
            _ => Alpha::Opaque,
        };

        let texture =
            used.as_ref().map(|used| item(&document.textures, used.index, "texture")).transpose()?;
        let sampler = texture.and_then(|texture| texture.sampler);
        let sampler = sampler.map(|sampler| item(&document.samplers, sampler, "sampler")).transpose()?;
        let wraps = sampler.map_or([0; 2], |sampler| [sampler.wrap_s, sampler.wrap_t]);
        let byte = |share: f32| (share * 255.0).round() as u8;
        let variant = Variant {
            image: texture.and_then(|texture| texture.source),
            mirrored: wraps.map(|wrap| wrap == MIRRORED_REPEAT),
            opacity: (alpha != Alpha::Opaque).then(|| byte(factor.w)),
            cutoff: (alpha == Alpha::CutOut).then(|| byte(material.alpha_cutoff.unwrap_or(0.5))),
        };
        let textured = variant.image.is_some() || variant.opacity.is_some();
        let surface = Surface {
            texture: textured.then(|| self.texture(variant, world)).transpose()?,
            alpha,
            two_sided: material.double_sided,
            clamped: wraps.map(|wrap| wrap == CLAMP_TO_EDGE),
            unlit: material.extensions.contains_key("KHR_materials_unlit") || glow.max_element() >= 0.5,
            ..Surface::default()
        };
        // Materials that differ only in colour share a surface, and so a draw.
        let surface = world.surfaces.iter().position(|other| *other == surface).unwrap_or_else(|| {
            world.surfaces.push(surface);
            world.surfaces.len() - 1
        });
        let (uv_set, transform) = used.as_ref().map_or((0, Affine2::IDENTITY), mapping);
        let halving =
            Affine2::from_scale(variant.mirrored.map(|mirrored| if mirrored { 0.5 } else { 1.0 }).into());
        let finish =
            Finish { surface, color: factor.truncate().max(glow), uv_set, uv_transform: halving * transform };
        self.finishes.insert(index, finish);
        Ok(finish)
    }

    fn texture(&mut self, variant: Variant, world: &mut World) -> Result<usize> {
        if let Some(&texture) = self.textures.get(&variant) {
            return Ok(texture);
        }
        let mut image = variant.image.map_or_else(|| Ok(images::white()), |index| self.image(index))?;
        if let Some(opacity) = variant.opacity {
            for texel in image.pixels_mut() {
                let alpha = (u16::from(texel[3]) * u16::from(opacity) / 255) as u8;
                texel[3] = variant.cutoff.map_or(alpha, |cutoff| if alpha >= cutoff { 255 } else { 0 });
            }
            images::fill_holes(&mut image);
        }
        let texture = images::add(world, images::mirror(&image, variant.mirrored))?;
        self.textures.insert(variant, texture);
        Ok(texture)
    }

    fn image(&mut self, index: usize) -> Result<image::RgbaImage> {
        let image = item(&self.data.document.images, index, "image")?;
        let decoded = match (&image.uri, image.buffer_view) {
            (Some(uri), _) => self.files.read_uri(uri).and_then(|bytes| images::decode(&bytes, self.side)),
            (_, Some(view)) => self.data.view(view).and_then(|bytes| images::decode(bytes, self.side)),
            _ => Err("it has no data".into()),
        };
        let name = image.uri.as_ref().filter(|uri| !uri.starts_with("data:"));
        decoded.map_err(|cause| {
            format!("image {}: {cause}", name.map_or(index.to_string(), |name| format!("{name:?}")))
        })
    }
}

/// Which coordinates a texture uses, and how they are moved.
fn mapping(used: &TextureUse) -> (u32, Affine2) {
    let Some(moved) = used.extensions.get("KHR_texture_transform") else {
        return (used.tex_coord, Affine2::IDENTITY);
    };
    // V points down, so a counter-clockwise turn of the picture is a negative angle.
    let transform = Affine2::from_scale_angle_translation(
        moved.scale.map_or(Vec2::ONE, Vec2::from),
        -moved.rotation,
        moved.offset.into(),
    );
    (moved.tex_coord.unwrap_or(used.tex_coord), transform)
}
