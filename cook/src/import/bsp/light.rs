//! A map's lightmaps, from its lighting lump, its BSPX lumps or the `.lit` file beside it.

use std::borrow::Cow;
use std::collections::HashSet;

use glam::{DVec2, DVec3, DVec4, Vec3};

use super::entities::Entity;
use super::level::{Level, Mapping};
use super::lumps::{Fields, Layout, Lump, records};
use crate::import::files::Files;
use crate::import::{Notes, Result};

/// The light that shows a texture as it is.
pub const FULL: f32 = 128.0;
/// Texels between the samples of a lightmap, which are called luxels, unless the map says otherwise.
const LUXEL: f64 = 16.0;
const MOST_LUXELS_ACROSS: f64 = 4096.0;
/// Ends a face's list of styles.
const NO_STYLE: u16 = u16::MAX;
const MOST_STYLES: usize = 64;
/// Styles from this one on belong to lights that can be switched.
const FIRST_SWITCHED: u16 = 32;

/// The BSPX lumps that are read here.
const READ: &[&str] =
    &["DECOUPLED_LM", "LIGHTING_E5BGR9", "LMOFFSET", "LMSHIFT", "LMSTYLE", "LMSTYLE16", "RGBLIGHTING"];
/// Those that change nothing in a picture of the map's faces by their lightmaps.
const UNSEEN: &[&str] =
    &["BRUSHLIST", "FACENORMALS", "LIGHTGRID_OCTREE", "LIGHTGRIDS", "LIGHTINGDIR", "VERTEXNORMALS"];

/// How a luxel is stored.
#[derive(Clone, Copy)]
enum Format {
    Grey,
    Rgb556,
    Rgb,
    /// Three nine-bit mantissas under one exponent, where one is full light.
    SharedExponent,
}

impl Format {
    fn bytes(self) -> usize {
        match self {
            Self::Grey => 1,
            Self::Rgb556 => 2,
            Self::Rgb => 3,
            Self::SharedExponent => 4,
        }
    }

    fn decode(self, luxel: &[u8]) -> Vec3 {
        let mut luxel = Fields(luxel);
        match self {
            Self::Grey => Vec3::splat(luxel.bytes::<1>()[0].into()),
            Self::Rgb556 => {
                let bits = u16::from_be_bytes(luxel.bytes());
                [bits >> 11 << 3, (bits >> 6 & 31) << 3, (bits & 63) << 2].map(f32::from).into()
            }
            Self::Rgb => luxel.bytes().map(f32::from).into(),
            Self::SharedExponent => {
                let bits = luxel.u32();
                let mantissas = Vec3::from([0, 9, 18].map(|shift| (bits >> shift & 511) as f32));
                mantissas * libm::ldexpf(FULL, (bits >> 27) as i32 - 24)
            }
        }
    }
}

/// Where one face's lightmap is, and how it lies on the face.
struct FaceLight {
    /// Negative if it has none.
    offset: i32,
    /// It has a layer for each.
    styles: Vec<u16>,
    /// From map units to luxels.
    axes: [DVec4; 2],
    /// In luxels. Without this, it is the least that covers the face.
    size: Option<DVec2>,
}

pub struct Lighting<'a> {
    luxels: Cow<'a, [u8]>,
    format: Format,
    /// How far a face's offset goes for each luxel.
    offset_step: usize,
    faces: Vec<FaceLight>,
    /// The styles of the lights that start switched off.
    off: HashSet<u16>,
}

/// One face's light, with a layer for each style that is on.
pub struct Lightmap<'a> {
    layers: Vec<&'a [u8]>,
    format: Format,
    axes: [DVec4; 2],
    corner: DVec2,
    size: DVec2,
}

fn widened(styles: &[u8]) -> Vec<u16> {
    styles.iter().take_while(|&&style| style != 255).map(|&style| style.into()).collect()
}

/// The axes of a lightmap that has a luxel every `texels`, along those of its face's texture.
fn axes(level: &Level, face: usize, texels: f64) -> [DVec4; 2] {
    let mapping = level.mappings.get(level.faces[face].mapping);
    mapping.map_or([DVec4::ZERO; 2], |mapping| mapping.axes.map(|axis| axis / texels))
}

/// The axes of a lightmap in BSP30ext, where a mapping may choose its luxels' size and measure it in map units.
fn extended_axes(mapping: &Mapping, face_infos: &[u16]) -> [DVec4; 2] {
    const IN_UNITS: u32 = 2;
    const AXIAL: u32 = 4;
    const FINE: u32 = 8;
    let usual = if mapping.flags & FINE != 0 { 8.0 } else { LUXEL };
    let step = face_infos.get(mapping.flags as usize >> 16).map_or(usual, |&step| step.into());
    if mapping.flags & IN_UNITS == 0 {
        return mapping.axes.map(|axis| axis / step);
    }
    let [across, down] = mapping.axes.map(|axis| {
        let unit = axis.truncate().normalize_or_zero();
        let is_axial = mapping.flags & AXIAL != 0 && unit.abs().max_element() > 0.9999;
        (if is_axial { unit.abs().round() } else { unit } / step).extend(step / 2.0)
    });
    [across, -down]
}

impl<'a> Lighting<'a> {
    pub fn read(
        level: &Level<'a>,
        entities: &[Entity],
        files: &mut Files,
        notes: &mut Notes,
    ) -> Result<Self> {
        let format = match level.lumps.layout {
            Layout::GoldSrc => Format::Rgb,
            Layout::Quake64 => Format::Rgb556,
            _ => Format::Grey,
        };
        let scale = entities[0].setting("lightmap_scale").first().copied().filter(|&scale| scale >= 1.0);
        let texels = scale.map_or(LUXEL, |scale| f64::from(1u32 << (scale as u32).ilog2()));
        let face_infos = level.lumps.extra.get(1).map(|lump| {
            records(lump, 22, |own| {
                own.skip(16);
                own.u16()
            })
        });
        let faces = level.faces.iter().enumerate().map(|(index, face)| FaceLight {
            offset: face.light_offset,
            styles: widened(&face.styles),
            axes: match (&face_infos, level.mappings.get(face.mapping)) {
                (Some(face_infos), Some(mapping)) => extended_axes(mapping, face_infos),
                _ => axes(level, index, texels),
            },
            size: None,
        });
        let starts_off = |light: &&Entity| light.class().starts_with("light") && light.has_flag(1);
        let off = entities.iter().filter(starts_off).map(|light| light.number("style") as u16);
        let mut lighting = Self {
            luxels: level.lumps.get(Lump::Lighting).into(),
            format,
            offset_step: format.bytes(),
            faces: faces.collect(),
            off: off.filter(|&style| style >= FIRST_SWITCHED).collect(),
        };
        lighting.read_bspx(level, notes);
        if level.lumps.layout != Layout::GoldSrc {
            lighting.read_lit(level, files, notes)?;
        }
        if !lighting.is_lit() {
            notes.insert("no face has a lightmap, so faces are shaded by their slope".into());
        } else if lighting.faces.iter().flat_map(|face| &face.styles).any(|&style| style != 0) {
            notes.insert("lights that flicker, pulse or can be switched are held steady".into());
        }
        Ok(lighting)
    }

    /// Whether other luxels stand for the present ones, one for one. A map may leave its own out.
    fn matches(&self, luxels: &[u8], format: Format) -> bool {
        // A compiler may count the padding of a lump.
        let count = self.luxels.len() / self.format.bytes();
        count == 0 || (luxels.len() / format.bytes()).abs_diff(count) < 4
    }

    fn read_bspx(&mut self, level: &Level<'a>, notes: &mut Notes) {
        let count = self.faces.len();
        let mut unused = Vec::new();
        for (name, lump) in &level.lumps.named {
            let name = name.as_str();
            if !UNSEEN.contains(&name) && (lump.is_none() || !READ.contains(&name)) {
                unused.push(name.escape_debug().to_string());
            }
        }
        let mut find = |name: &str, fits: &dyn Fn(&[u8]) -> bool| {
            let lump = level.lumps.find(name).filter(|lump| !lump.is_empty())?;
            if !fits(lump) {
                unused.push(format!("{name}, which has the wrong size"));
            }
            fits(lump).then_some(lump)
        };

        for (name, format) in [("RGBLIGHTING", Format::Rgb), ("LIGHTING_E5BGR9", Format::SharedExponent)] {
            if let Some(luxels) = find(name, &|luxels| self.matches(luxels, format)) {
                self.luxels = luxels.into();
                self.format = format;
            }
        }
        let shifts = find("LMSHIFT", &|lump| lump.len() == count);
        for (index, &shift) in shifts.unwrap_or_default().iter().enumerate() {
            self.faces[index].axes = axes(level, index, libm::ldexp(1.0, shift.into()));
        }
        // The other offsets and styles are those of the shifted lightmaps.
        if shifts.is_some() || level.lumps.find("LMSHIFT").is_none() {
            let mut offsets = Fields(find("LMOFFSET", &|lump| lump.len() == count * 4).unwrap_or_default());
            for face in self.faces.iter_mut().take(offsets.0.len() / 4) {
                face.offset = offsets.i32();
            }
            if let Some(lump) = find("LMSTYLE16", &|lump| lump.len().is_multiple_of(count * 2)) {
                for (face, styles) in self.faces.iter_mut().zip(lump.chunks(lump.len() / count)) {
                    let styles = records(styles, 2, |own| own.u16());
                    face.styles = styles.into_iter().take_while(|&style| style != NO_STYLE).collect();
                }
            } else if let Some(lump) = find("LMSTYLE", &|lump| lump.len().is_multiple_of(count)) {
                for (face, styles) in self.faces.iter_mut().zip(lump.chunks(lump.len() / count)) {
                    face.styles = widened(styles);
                }
            }
        }
        let mut decoupled =
            Fields(find("DECOUPLED_LM", &|lump| lump.len() == count * 40).unwrap_or_default());
        for face in self.faces.iter_mut().take(decoupled.0.len() / 40) {
            let size = DVec2::new(decoupled.u16().into(), decoupled.u16().into());
            let offset = decoupled.i32();
            face.offset = if size.min_element() > 0.0 { offset } else { -1 };
            face.axes = [decoupled.vec4(), decoupled.vec4()];
            face.size = Some(size.max(DVec2::ONE));
        }
        if !unused.is_empty() {
            unused.truncate(8);
            notes.insert(format!("these BSPX lumps are left out: {}", unused.join("; ")));
        }
    }

    fn read_lit(&mut self, level: &Level, files: &mut Files, notes: &mut Notes) -> Result<()> {
        let name = files.source.with_extension("lit");
        let name = name.file_name().unwrap_or_default().to_string_lossy();
        let Some(path) = files.inputs.find(files.folder, &name) else { return Ok(()) };
        let bytes = files.read_needed(&path)?;
        let mut file = Fields(bytes.strip_prefix(b"QLIT").unwrap_or_default());
        let found = match file.u32() {
            1 => Some((file.0, Format::Rgb)).filter(|&(luxels, format)| self.matches(luxels, format)),
            0x1_0001 => Some((file.0, Format::SharedExponent))
                .filter(|&(luxels, format)| self.matches(luxels, format)),
            2 => self.read_lit_faces(level, file).map(|luxels| (luxels, Format::Rgb)),
            _ => None,
        };
        if let Some((luxels, format)) = found {
            self.luxels = luxels.to_vec().into();
            self.format = format;
        } else {
            notes.insert(format!("{} is not this map's coloured light, so it is left out", path.display()));
        }
        Ok(())
    }

    /// Version 2 of `.lit` describes every face's lightmap anew. Gives its luxels.
    fn read_lit_faces<'f>(&mut self, level: &Level, mut file: Fields<'f>) -> Option<&'f [u8]> {
        let count = file.index(true);
        let luxel_count = file.index(true);
        if count != self.faces.len() {
            return None;
        }
        let (tables, rest) = file.0.split_at_checked(count * 13)?;
        let luxels = rest.get(..luxel_count.checked_mul(3)?)?;
        for (index, face) in self.faces.iter_mut().enumerate() {
            // The second table repeats the sizes, which follow from the faces.
            *face = FaceLight {
                offset: Fields(&tables[index * 4..]).i32(),
                styles: widened(&tables[count * 8 + index * 4..][..4]),
                axes: axes(level, index, libm::ldexp(1.0, tables[count * 12 + index].into())),
                size: None,
            };
        }
        self.offset_step = 1;
        Some(luxels)
    }

    /// Whether the map was compiled with light.
    pub fn is_lit(&self) -> bool {
        !self.luxels.is_empty() && self.faces.iter().any(|face| face.offset >= 0)
    }

    pub fn has_lightmap(&self, face: usize) -> bool {
        self.faces[face].offset >= 0
    }

    /// A face without a lightmap is black. `None` if its luxels are not all there.
    pub fn lightmap(&self, face: usize, outline: &[DVec3]) -> Option<Lightmap<'_>> {
        let FaceLight { offset, ref styles, axes, size } = self.faces[face];
        let mut lightmap =
            Lightmap { layers: Vec::new(), format: self.format, axes, corner: DVec2::ZERO, size: DVec2::ONE };
        let Ok(offset) = usize::try_from(offset) else { return Some(lightmap) };
        if let Some(size) = size {
            lightmap.size = size;
        } else {
            // The compilers round to single precision here, which decides the size of the lightmap.
            let corners = || outline.iter().map(|&corner| project(&axes, corner).as_vec2().as_dvec2());
            lightmap.corner = corners().reduce(DVec2::min)?.floor();
            lightmap.size = corners().reduce(DVec2::max)?.ceil() - lightmap.corner + 1.0;
        }
        if !(lightmap.size.cmple(DVec2::splat(MOST_LUXELS_ACROSS)) & lightmap.size.cmpge(DVec2::ONE)).all() {
            return None;
        }
        let len = lightmap.size.element_product() as usize * self.format.bytes();
        let layers = self.luxels.get(offset.checked_mul(self.format.bytes())? / self.offset_step..)?;
        for (layer, style) in styles.iter().take(MOST_STYLES).enumerate() {
            if !self.off.contains(style) {
                lightmap.layers.push(layers.get(layer * len..)?.get(..len)?);
            }
        }
        Some(lightmap)
    }
}

/// A point of the map along the two axes of a texture or a lightmap.
pub fn project(axes: &[DVec4; 2], point: DVec3) -> DVec2 {
    axes.map(|axis| axis.dot(point.extend(1.0))).into()
}

impl Lightmap<'_> {
    /// Map units between its luxels, along the axis where they are closer.
    pub fn luxel_size(&self) -> f64 {
        1.0 / self.axes[0].truncate().length().max(self.axes[1].truncate().length())
    }

    /// The light at a point of its face.
    pub fn sample(&self, point: DVec3) -> Vec3 {
        let at = (project(&self.axes, point) - self.corner).min(self.size - 1.0).max(DVec2::ZERO);
        let luxel = |x: f64, y: f64| -> Vec3 {
            let first = (y * self.size.x + x) as usize * self.format.bytes();
            self.layers.iter().map(|layer| self.format.decode(&layer[first..])).sum()
        };
        let low = at.floor();
        let high = at.ceil();
        let share = at.fract().as_vec2();
        let row = |y: f64| luxel(low.x, y).lerp(luxel(high.x, y), share.x);
        row(low.y).lerp(row(high.y), share.y)
    }
}
