//! Turns materials into surfaces.

use std::collections::HashMap;

use glam::{Affine2, Vec3, Vec4};
use gltf::Material;
use gltf::material::AlphaMode;
use gltf::texture::{Info, WrappingMode};

use super::data::Data;
use crate::import::files::Files;
use crate::import::{Notes, Result, images};
use crate::ir::{Alpha, Surface, World};

/// The opacity that stands in for glass that lets all light through.
const CLEAR_GLASS: f32 = 0.25;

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
    pub fn finish(&mut self, material: &Material, world: &mut World, notes: &mut Notes) -> Result<Finish> {
        if let Some(&finish) = self.finishes.get(&material.index()) {
            return Ok(finish);
        }
        let pbr = material.pbr_metallic_roughness();
        let (factor, mut used) = match material.pbr_specular_glossiness() {
            Some(old) => (old.diffuse_factor(), old.diffuse_texture()),
            None => (pbr.base_color_factor(), pbr.base_color_texture()),
        };
        let (mut factor, mut glow) = (Vec4::from(factor), Vec3::from(material.emissive_factor()));
        match material.emissive_texture() {
            // An emission shader is exported as a black base under an emissive texture.
            Some(emitted) if factor.truncate() == Vec3::ZERO => used = Some(emitted),
            Some(_) => {
                let name = material.name().unwrap_or_default();
                notes.insert(format!("the emissive texture of material {name:?} is not drawn"));
                glow = Vec3::ZERO;
            }
            None => {}
        }
        let mut alpha = match material.alpha_mode() {
            AlphaMode::Opaque => Alpha::Opaque,
            AlphaMode::Mask => Alpha::CutOut,
            AlphaMode::Blend => Alpha::Blended,
        };
        let glass = material.transmission().filter(|glass| glass.transmission_texture().is_none());
        if let Some(clear @ 0.01..) = glass.map(|glass| glass.transmission_factor()) {
            (alpha, factor.w) = (Alpha::Blended, factor.w * (1.0 - clear * (1.0 - CLEAR_GLASS)));
        }

        let texture = used.as_ref().map(Info::texture);
        let sampler = texture.as_ref().map(gltf::Texture::sampler);
        let wraps = sampler.map_or([WrappingMode::Repeat; 2], |sampler| [sampler.wrap_s(), sampler.wrap_t()]);
        let byte = |share: f32| (share * 255.0).round() as u8;
        let variant = Variant {
            image: texture.and_then(|texture| texture.source()).map(|image| image.index()),
            mirrored: wraps.map(|wrap| wrap == WrappingMode::MirroredRepeat),
            opacity: (alpha != Alpha::Opaque).then(|| byte(factor.w)),
            cutoff: (alpha == Alpha::CutOut).then(|| byte(material.alpha_cutoff().unwrap_or(0.5))),
        };
        let textured = variant.image.is_some() || variant.opacity.is_some();
        let surface = Surface {
            texture: textured.then(|| self.texture(variant, world)).transpose()?,
            alpha,
            two_sided: material.double_sided(),
            clamped: wraps.map(|wrap| wrap == WrappingMode::ClampToEdge),
            unlit: material.unlit() || glow.max_element() >= 0.5,
            ..Surface::default()
        };
        // Materials that differ only in colour share a surface, and so a draw.
        let surface = crate::import::share_surface(&mut world.surfaces, surface);
        let (uv_set, transform) = used.as_ref().map_or((0, Affine2::IDENTITY), mapping);
        let halving =
            Affine2::from_scale(variant.mirrored.map(|mirrored| if mirrored { 0.5 } else { 1.0 }).into());
        let finish =
            Finish { surface, color: factor.truncate().max(glow), uv_set, uv_transform: halving * transform };
        self.finishes.insert(material.index(), finish);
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
        // The crate's own getter panics on an image that has no MIME type or no data.
        let image = &self.data.document.as_json().images[index];
        let view = image.buffer_view.and_then(|view| self.data.document.views().nth(view.value()));
        let decoded = match (&image.uri, &view) {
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
fn mapping(used: &Info) -> (u32, Affine2) {
    let Some(moved) = used.texture_transform() else { return (used.tex_coord(), Affine2::IDENTITY) };
    // V points down, so a counter-clockwise turn of the picture is a negative angle.
    let transform =
        Affine2::from_scale_angle_translation(moved.scale().into(), -moved.rotation(), moved.offset().into());
    (moved.tex_coord().unwrap_or(used.tex_coord()), transform)
}
