//! Reads vertices, and transforms and lights them.

use grapnel_ge::words::{self, Op, vertex_type as field};
use grapnel_hal::Color;
use grapnel_hal::glam::{Affine3, Mat4, Vec2, Vec3, Vec4};
use grapnel_soft::triangle::ClipVertex;

use super::Fault;
use super::registers::{Registers, float};

/// U, V, red, green, blue and alpha from 0 to 255, and the share of colour that fog leaves.
pub const ATTRIBUTES: usize = 7;

/// `count` numbers of one size within a vertex.
#[derive(Clone, Copy)]
struct Element {
    offset: usize,
    size: usize,
    count: usize,
    signed: bool,
}

impl Element {
    fn numbers(self, vertex: &[u8]) -> impl Iterator<Item = f32> {
        vertex[self.offset..][..self.size * self.count].chunks(self.size.max(1)).map(move |bytes| {
            match (bytes, self.signed) {
                (&[byte], false) => f32::from(byte) / 128.0,
                (&[byte], true) => f32::from(byte as i8) / 128.0,
                (&[low, high], false) => f32::from(u16::from_le_bytes([low, high])) / 32_768.0,
                (&[low, high], true) => f32::from(i16::from_le_bytes([low, high])) / 32_768.0,
                _ => float(bytemuck::pod_read_unaligned::<u32>(bytes) >> 8),
            }
        })
    }

    fn vector(self, vertex: &[u8]) -> Vec3 {
        let mut numbers = self.numbers(vertex);
        Vec3::from_array(std::array::from_fn(|_| numbers.next().unwrap_or(0.0)))
    }
}

/// Weights, UV, colour, normal and position, in that order, each aligned to its size.
pub struct Format {
    weights: Element,
    uv: Element,
    color: Element,
    normal: Element,
    position: Element,
    /// Morph targets in a vertex.
    targets: usize,
    /// From one vertex to the next, with all its targets.
    pub stride: usize,
    pub align: usize,
    /// Zero without indices.
    pub index_size: usize,
    pub through: bool,
}

impl Format {
    pub fn new(vertex_type: u32) -> Result<Self, Fault> {
        let size = |shift: u32| [0, 1, 2, 4][(vertex_type >> shift & 3) as usize];
        let color_size = match vertex_type >> field::COLOR & 7 {
            4 => 2,
            7 => 4,
            _ => return Err(Fault::Unknown("VERTEX_TYPE's colour".into())),
        };
        let (mut end, mut align) = (0usize, 1);
        let mut next = |size: usize, count, signed| {
            let offset = end.next_multiple_of(size.max(1));
            (end, align) = (offset + size * count, align.max(size));
            Element { offset, size, count, signed }
        };
        let weights = next(size(field::WEIGHT), (vertex_type >> field::WEIGHT_COUNT & 7) as usize + 1, false);
        let (uv, color) = (next(size(field::UV), 2, false), next(color_size, 1, false));
        let (normal, position) = (next(size(field::NORMAL), 3, true), next(size(field::POSITION), 3, true));
        let (index_size, through) = (size(field::INDEX), vertex_type >> field::THROUGH & 1 == 1);
        let targets = (vertex_type >> field::MORPH_COUNT & 7) as usize + 1;
        Ok(Self {
            weights,
            uv,
            color,
            normal,
            position,
            targets,
            stride: end.next_multiple_of(align) * targets,
            align,
            index_size,
            through,
        })
    }

    pub fn color(&self, vertex: &[u8]) -> Color {
        match vertex[self.color.offset..][..self.color.size] {
            [low, high] => Color::from_rgb565(u16::from_le_bytes([low, high])).swapped(),
            ref rgba => bytemuck::pod_read_unaligned(rgba),
        }
    }

    /// A corner in through mode, where 16-bit numbers are not divided.
    pub fn pixel(&self, vertex: &[u8]) -> Result<Pixel, Fault> {
        Fault::require([self.position.size, self.uv.size] == [2; 2], "the model has only 16-bit corners")?;
        let position = bytemuck::pod_read_unaligned(&vertex[self.position.offset..][..6]);
        let uv = bytemuck::pod_read_unaligned(&vertex[self.uv.offset..][..4]);
        Ok(Pixel { position, uv, color: self.color(vertex) })
    }
}

/// A rectangle's corner, in pixels and texels.
pub struct Pixel {
    pub position: [u16; 3],
    pub uv: [u16; 2],
    pub color: Color,
}

/// The registers that turn a vertex into clip space.
pub struct Transform {
    morph: Vec<f32>,
    bones: Vec<Affine3>,
    world: Affine3,
    view: Affine3,
    projection: Mat4,
    uv_scale: Vec2,
    uv_offset: Vec2,
    /// The directions that give U and V, in place of the vertex's own.
    uv_lights: Option<[Vec3; 2]>,
    fog: Option<[f32; 2]>,
    lighting: Option<Lighting>,
}

struct Lighting {
    ambient: Vec3,
    /// The direction and colour of each light that is on.
    beams: Vec<(Vec3, Vec3)>,
}

impl Transform {
    pub fn new(registers: &Registers, format: &Format) -> Result<Self, Fault> {
        let uv_lights = match registers.get(Op::UV_SOURCE)? {
            0 => None,
            words::UV_FROM_LIGHTS => {
                // Emulators differ on whether these apply here.
                let plain = registers.floats(Op::UV_SCALE)? == [1.0, 1.0, 0.0, 0.0];
                Fault::require(plain, "shade mapping is used with a scale or an offset")?;
                let lights = registers.get(Op::UV_LIGHTS)? as usize;
                Some([toward(registers, lights & 3)?, toward(registers, lights >> 8 & 3)?])
            }
            _ => return Err(Fault::Unknown("UV_SOURCE".into())),
        };
        let weight = |n| {
            if format.targets == 1 { Ok(1.0) } else { registers.get(Op::MORPH_WEIGHT.plus(n)).map(float) }
        };
        let bone_count = if format.weights.size == 0 { 0 } else { format.weights.count };
        let lit = registers.on(Op::LIGHTING)?;
        Fault::require(!lit || format.normal.size > 0, "lit vertices have no normals")?;
        Ok(Self {
            morph: (0..format.targets).map(weight).collect::<Result<_, _>>()?,
            uv_lights,
            bones: (0..bone_count)
                .map(|bone| registers.affine(Op::BONE_NUMBER, bone))
                .collect::<Result<_, _>>()?,
            world: registers.affine(Op::WORLD_NUMBER, 0)?,
            view: registers.affine(Op::VIEW_NUMBER, 0)?,
            projection: registers.projection()?,
            uv_scale: registers.floats(Op::UV_SCALE)?.into(),
            uv_offset: registers.floats(Op::UV_OFFSET)?.into(),
            fog: registers.on(Op::FOG)?.then(|| registers.floats(Op::FOG_END)).transpose()?,
            lighting: lit.then(|| Lighting::new(registers)).transpose()?,
        })
    }

    pub fn apply(&self, format: &Format, vertex: &[u8]) -> ClipVertex<ATTRIBUTES> {
        let targets = || vertex.chunks(format.stride / format.targets).zip(&self.morph);
        let morphed =
            |element: Element| targets().map(|(target, share)| element.vector(target) * share).sum::<Vec3>();
        let (mut position, mut normal) = (morphed(format.position), morphed(format.normal));
        if !self.bones.is_empty() {
            let weighted = || self.bones.iter().zip(format.weights.numbers(vertex));
            position = weighted().map(|(bone, weight)| bone.transform_point3(position) * weight).sum();
            normal = weighted().map(|(bone, weight)| bone.transform_vector3(normal) * weight).sum();
        }
        let seen = self.view.transform_point3(self.world.transform_point3(position));
        let channels = |target| Vec4::from_array(format.color(target).to_array().map(f32::from));
        let mut color: Vec4 = targets().map(|(target, share)| channels(target) * share).sum();
        let normal = self.world.transform_vector3(normal).normalize_or_zero();
        if let Some(Lighting { ambient, beams }) = &self.lighting {
            let light = beams
                .iter()
                .fold(*ambient, |sum, (toward, color)| sum + color * normal.dot(*toward).max(0.0));
            color = (color.truncate() * light / 255.0).min(Vec3::splat(255.0)).round().extend(color.w);
        }
        let uv = match self.uv_lights {
            Some(lights) => Vec2::from(lights.map(|toward| (1.0 + normal.dot(toward)) / 2.0)),
            None => morphed(format.uv).truncate() * self.uv_scale + self.uv_offset,
        };
        let fog = self.fog.map_or(1.0, |[end, slope]| (seen.z + end) * slope);
        ClipVertex {
            position: self.projection * seen.extend(1.0),
            attributes: [uv.x, uv.y, color.x, color.y, color.z, color.w, fog],
        }
    }
}

fn toward(registers: &Registers, light: usize) -> Result<Vec3, Fault> {
    Ok(Vec3::from(registers.floats(Op::LIGHT_POSITION.plus(light * 3))?).normalize_or_zero())
}

impl Lighting {
    fn new(registers: &Registers) -> Result<Self, Fault> {
        registers.expect(Op::MATERIAL_FROM_VERTEX, 0b011)?;
        registers.expect(Op::AMBIENT_ALPHA, 0xff)?;
        for op in [Op::REVERSE_NORMALS, Op::EMISSIVE_COLOR, Op::SEPARATE_SPECULAR] {
            registers.expect(op, 0)?;
        }
        let mut lighting = Self { ambient: registers.color(Op::AMBIENT_COLOR)?, beams: Vec::new() };
        for light in 0..4 {
            if registers.on(Op::LIGHT.plus(light))? {
                registers.expect(Op::LIGHT_TYPE.plus(light), 0)?;
                lighting.ambient += registers.color(Op::LIGHT_COLOR.plus(light * 3))?;
                lighting
                    .beams
                    .push((toward(registers, light)?, registers.color(Op::LIGHT_COLOR.plus(light * 3 + 1))?));
            }
        }
        Ok(lighting)
    }
}
