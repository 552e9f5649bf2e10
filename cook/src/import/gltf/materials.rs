//! Turns materials into surfaces.

use std::collections::{BTreeSet, HashMap};

use glam::{Affine2, Vec3, Vec4};
use gltf::material::AlphaMode;
use gltf::texture::{Info, WrappingMode};
use gltf::{Material, Semantic};
use image::RgbaImage;

use super::data::Data;
use super::paint::{self, Coverage, Layers, Painted};
use crate::import::files::Files;
use crate::import::{Notes, Result, images, item};
use crate::ir::{Alpha, Surface, World};

/// The alpha, of 255, from which nothing can be seen through a surface. Lossy formats seldom give 255 exactly.
const OPAQUE: u8 = 252;
/// The most texels that may be decoded from a file's images, counting each use and before any is reduced.
const MOST_DECODED_TEXELS: u64 = 1 << 31;
/// OpenGL's number for the filter that takes the nearest texel.
const NEAREST: u32 = 9728;

/// What a material asks of a primitive's vertices.
#[derive(Clone, Copy)]
pub struct Finish {
    pub surface: usize,
    /// Linear.
    pub color: Vec3,
    pub uv_set: u32,
    pub uv_transform: Affine2,
}

/// How a texture lies on a surface.
#[derive(Clone, Copy, Default, PartialEq)]
struct Mapping {
    uv_set: u32,
    uv_transform: Affine2,
}

/// A material's use of an image.
#[derive(Clone, Copy)]
struct Map {
    image: usize,
    mapping: Mapping,
    wraps: [WrappingMode; 2],
    nearest: bool,
}

/// All that goes into one of the world's textures, which has worked into it what the devices cannot do at run time.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Recipe {
    images: Layers<Option<usize>>,
    /// The bits of each factor.
    factors: Layers<[u32; 4]>,
    coverage: Coverage,
    mirrored: [bool; 2],
    nearest: bool,
}

/// What a [`Recipe`] gave.
#[derive(Clone, Copy)]
struct Made {
    texture: usize,
    is_opaque: bool,
    glows: bool,
}

pub struct Materials<'a, 'f> {
    data: &'a Data<'a>,
    files: &'a mut Files<'f>,
    /// The longest side of a texture on the device.
    side: u32,
    finishes: HashMap<Option<usize>, Finish>,
    textures: HashMap<Recipe, Made>,
    /// The accessors of the vertex colours that each material is used with.
    colors: HashMap<Option<usize>, BTreeSet<usize>>,
    decoded_texels: u64,
}

impl<'a, 'f> Materials<'a, 'f> {
    pub fn new(data: &'a Data<'a>, files: &'a mut Files<'f>, side: u32) -> Self {
        let mut colors: HashMap<_, BTreeSet<_>> = HashMap::new();
        for primitive in data.document.meshes().flat_map(|mesh| mesh.primitives()) {
            if let Some(accessor) = primitive.get(&Semantic::Colors(0)) {
                colors.entry(primitive.material().index()).or_default().insert(accessor.index());
            }
        }
        Self {
            data,
            files,
            side,
            finishes: HashMap::new(),
            textures: HashMap::new(),
            colors,
            decoded_texels: 0,
        }
    }

    /// Adds a material to the world on its first use.
    pub fn finish(&mut self, material: &Material, world: &mut World, notes: &mut Notes) -> Result<Finish> {
        if let Some(&finish) = self.finishes.get(&material.index()) {
            return Ok(finish);
        }
        let (mut factors, mut maps) = self.layers(material, notes)?;
        let lead = keep_one_mapping(&mut factors, &mut maps, notes);
        let wraps = lead.map_or([WrappingMode::Repeat; 2], |map| map.wraps);
        let mirrored = wraps.map(|wrap| wrap == WrappingMode::MirroredRepeat);
        let coverage = match material.alpha_mode() {
            AlphaMode::Opaque => Coverage::Full,
            AlphaMode::Mask => Coverage::Mask(paint::byte(material.alpha_cutoff().unwrap_or(0.5))),
            AlphaMode::Blend => Coverage::Blend,
        };

        // Colour goes in the vertices where it can, so that materials that differ only in it share a draw.
        let mut color = Vec3::ONE;
        let mut unlit = material.unlit();
        let is_plain = lead.is_none();
        let is_glass = factors.transmission != Vec4::ZERO;
        if !is_glass && (is_plain || (factors.specular == Vec4::ZERO && factors.emission == Vec4::ZERO)) {
            color = factors.color();
            unlit |= factors.glows();
            let opacity = if coverage == Coverage::Full { 1.0 } else { factors.base.w };
            factors = Layers { base: Vec3::ONE.extend(opacity), ..Layers::default() };
        }
        let fades = coverage != Coverage::Full && self.has_vertex_alpha(material)?;
        let mut surface = Surface {
            two_sided: material.double_sided(),
            clamped: wraps.map(|wrap| wrap == WrappingMode::ClampToEdge),
            unlit,
            ..Surface::default()
        };
        if lead.is_some() || is_glass || fades || factors.alpha(coverage) < OPAQUE {
            let recipe = Recipe {
                images: maps.map(|map| map.map(|map| map.image)),
                factors: factors.map(|factor| factor.to_array().map(f32::to_bits)),
                coverage,
                mirrored,
                nearest: lead.is_some_and(|map| map.nearest),
            };
            let made = self.texture(recipe, world, notes)?;
            surface.texture = Some(made.texture);
            surface.unlit |= made.glows;
            surface.alpha = match coverage {
                _ if made.is_opaque && !fades => Alpha::Opaque,
                Coverage::Mask(_) if !is_glass => Alpha::CutOut,
                _ => Alpha::Blended,
            };
        }
        if !surface.unlit && factors.emission != Vec4::ZERO {
            notes.insert("faint or partial emission is painted on, and is darker in shade".into());
        }

        let Mapping { uv_set, uv_transform } = lead.map(|map| map.mapping).unwrap_or_default();
        let halving = Affine2::from_scale(mirrored.map(|mirrored| if mirrored { 0.5 } else { 1.0 }).into());
        let surface = crate::import::share_surface(&mut world.surfaces, surface);
        let finish = Finish { surface, color, uv_set, uv_transform: halving * uv_transform };
        self.finishes.insert(material.index(), finish);
        Ok(finish)
    }

    /// A material's factors and textures. A layer that would not show has a factor of zero and no texture.
    fn layers(&self, material: &Material, notes: &mut Notes) -> Result<(Layers<Vec4>, Layers<Option<Map>>)> {
        let pbr = material.pbr_metallic_roughness();
        let mut factors = Layers { base: Vec4::from(pbr.base_color_factor()), ..Layers::default() };
        let mut textures = Layers { base: pbr.base_color_texture(), ..Layers::default() };
        if let Some(old) = material.pbr_specular_glossiness() {
            factors.base = old.diffuse_factor().into();
            textures.base = old.diffuse_texture();
            let specular = Vec3::from(old.specular_factor());
            // One grey over a diffuse texture is its shine, and would whiten its dark parts if it were taken for a metal.
            let is_shine = old.specular_glossiness_texture().is_none()
                && (specular.max_element() - specular.min_element() < 0.05)
                && (textures.base.is_some() && factors.base.truncate().max_element() > 0.1);
            if !is_shine && !material.unlit() {
                factors.specular = specular.extend(0.0);
                textures.specular = old.specular_glossiness_texture();
            }
        }
        // Exporters give an unlit material emission as a stand-in for readers that lack the extension.
        if !material.unlit() || factors.base.truncate() == Vec3::ZERO {
            let json = &self.data.json["materials"][material.index().unwrap_or(usize::MAX)];
            let strength = json["extensions"]["KHR_materials_emissive_strength"]["emissiveStrength"].as_f64();
            let strength = strength.unwrap_or(1.0).clamp(0.0, 1e6) as f32;
            factors.emission = (Vec3::from(material.emissive_factor()).clamp(Vec3::ZERO, Vec3::splat(1e6))
                * strength)
                .extend(0.0);
            textures.emission = material.emissive_texture();
        }
        if let Some(glass) = material.transmission().filter(|glass| glass.transmission_factor() >= 0.01) {
            factors.transmission = Vec4::X * glass.transmission_factor().min(1.0);
            textures.transmission = glass.transmission_texture();
        }
        if pbr.metallic_roughness_texture().is_some()
            || material.normal_texture().is_some()
            || material.occlusion_texture().is_some()
        {
            notes.insert("normal, occlusion and metal-roughness textures are not used".into());
        }

        let shows_base = factors.base.truncate() != Vec3::ZERO || material.alpha_mode() != AlphaMode::Opaque;
        let map = |texture: Option<Info>, shows: bool| match texture {
            Some(texture) if shows => self.map(&texture),
            _ => Ok(None),
        };
        let maps = Layers {
            base: map(textures.base, shows_base)?,
            specular: map(textures.specular, factors.specular != Vec4::ZERO)?,
            emission: map(textures.emission, factors.emission != Vec4::ZERO)?,
            transmission: map(textures.transmission, true)?,
        };
        Ok((factors, maps))
    }

    /// `None` for a texture that has no image.
    fn map(&self, used: &Info) -> Result<Option<Map>> {
        let texture = used.texture();
        let json = &self.data.json["textures"][texture.index()];
        let extended = |name: &str| json["extensions"][name]["source"].as_u64();
        // A plain image beside a compressed one has lost the least.
        let image =
            json["source"].as_u64().or(extended("EXT_texture_webp")).or(extended("KHR_texture_basisu"));
        let Some(image) = image.map(|index| index as usize) else { return Ok(None) };
        item(&self.data.document.as_json().images, image, "image")?;
        let mut mapping = Mapping { uv_set: used.tex_coord(), uv_transform: Affine2::IDENTITY };
        if let Some(moved) = used.texture_transform() {
            mapping.uv_set = moved.tex_coord().unwrap_or(mapping.uv_set);
            // V points down, so a counter-clockwise turn of the picture is a negative angle.
            mapping.uv_transform = Affine2::from_scale_angle_translation(
                moved.scale().into(),
                -moved.rotation(),
                moved.offset().into(),
            );
        }
        let sampler = texture.sampler();
        // The crate's own getter panics on a filter that it does not know.
        let nearest =
            sampler.index().is_some_and(|index| self.data.json["samplers"][index]["magFilter"] == NEAREST);
        Ok(Some(Map { image, mapping, wraps: [sampler.wrap_s(), sampler.wrap_t()], nearest }))
    }

    /// Whether any vertex that has this material is less than opaque.
    fn has_vertex_alpha(&self, material: &Material) -> Result<bool> {
        let indices = self.colors.get(&material.index()).into_iter().flatten();
        for accessor in indices.filter_map(|&index| self.data.document.accessors().nth(index)) {
            let colors = self.data.accessor(accessor, 3)?;
            if (0..colors.len()).any(|index| paint::byte(colors.get::<4>(index)[3]) < OPAQUE) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn texture(&mut self, recipe: Recipe, world: &mut World, notes: &mut Notes) -> Result<Made> {
        if let Some(&made) = self.textures.get(&recipe) {
            return Ok(made);
        }
        let mut sources = HashMap::new();
        for index in BTreeSet::from_iter(recipe.images.each().into_iter().flatten().copied()) {
            let image = self.image(index)?;
            if recipe.nearest && image.width().max(image.height()) > self.side {
                notes.insert(format!(
                    "unfiltered textures are reduced to the device's {} texels a side",
                    self.side
                ));
            }
            sources.insert(index, images::halve_toward(image, self.side));
        }
        let factors = recipe.factors.map(|bits| Vec4::from(bits.map(f32::from_bits)));
        let layers = recipe.images.map(|index| index.map(|index| &sources[&index]));
        let Painted { mut image, glows } = paint::paint(factors, layers, recipe.coverage);
        let is_opaque = image.pixels().all(|texel| texel[3] >= OPAQUE);
        if !is_opaque {
            images::fill_holes(&mut image);
        }
        let texture = images::add(world, images::mirror(image, recipe.mirrored))?;
        world.textures[texture].nearest = recipe.nearest;
        let made = Made { texture, is_opaque, glows };
        self.textures.insert(recipe, made);
        Ok(made)
    }

    fn image(&mut self, index: usize) -> Result<RgbaImage> {
        // The crate's own getter panics on an image that has no MIME type or no data.
        let image = &self.data.document.as_json().images[index];
        let view = image.buffer_view.and_then(|view| self.data.document.views().nth(view.value()));
        let decode = |bytes: &[u8]| images::decode(bytes, images::LONGEST_SIDE);
        let decoded = match (&image.uri, &view) {
            (Some(uri), _) => self.files.read_uri(uri).and_then(|bytes| decode(&bytes)),
            (_, Some(view)) => self.data.view(view).and_then(decode),
            _ => Err("it has no data".into()),
        };
        let name = image.uri.as_ref().filter(|uri| !uri.starts_with("data:"));
        let decoded = decoded.map_err(|cause| {
            format!("image {}: {cause}", name.map_or(index.to_string(), |name| format!("{name:?}")))
        })?;
        self.decoded_texels += u64::from(decoded.width()) * u64::from(decoded.height());
        if self.decoded_texels > MOST_DECODED_TEXELS {
            return Err(format!(
                "its images decode to more than {MOST_DECODED_TEXELS} texels, which is the limit"
            ));
        }
        Ok(decoded)
    }
}

/// Leaves out each layer whose texture lies otherwise than the first one, which is returned. A vertex has one U and V.
fn keep_one_mapping(
    factors: &mut Layers<Vec4>,
    maps: &mut Layers<Option<Map>>,
    notes: &mut Notes,
) -> Option<Map> {
    let lead = *maps.each().into_iter().flatten().next()?;
    for (name, factor, map) in [
        ("specular", &mut factors.specular, &mut maps.specular),
        ("emissive", &mut factors.emission, &mut maps.emission),
        ("transmission", &mut factors.transmission, &mut maps.transmission),
    ] {
        if map.take_if(|map| map.mapping != lead.mapping).is_some() {
            *factor = Vec4::ZERO;
            notes.insert(format!("{name} textures with coordinates of their own are not drawn"));
        }
    }
    Some(lead)
}
