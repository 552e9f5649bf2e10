//! Reads vertices, and transforms and lights them.

use grapnel_ge::words::{Op, vertex_type as field};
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
        Ok(Self {
            weights,
            uv,
            color,
            normal,
            position,
            stride: end.next_multiple_of(align),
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

    /// A position in through mode, where 16-bit numbers are not divided.
    pub fn pixel(&self, vertex: &[u8]) -> Result<[u16; 3], Fault> {
        Fault::require(self.position.size == 2, "the model clears only with 16-bit positions")?;
        Ok(bytemuck::pod_read_unaligned(&vertex[self.position.offset..][..6]))
    }
}

/// The registers that turn a vertex into clip space.
pub struct Transform {
    bones: Vec<Affine3>,
    world: Affine3,
    view: Affine3,
    projection: Mat4,
    uv_scale: Vec2,
    uv_offset: Vec2,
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
        registers.expect(Op::UV_SOURCE, 0)?;
        let bone_count = if format.weights.size == 0 { 0 } else { format.weights.count };
        let lit = registers.on(Op::LIGHTING)?;
        Fault::require(!lit || format.normal.size > 0, "lit vertices have no normals")?;
        Ok(Self {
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
        let (mut position, mut normal) = (format.position.vector(vertex), format.normal.vector(vertex));
        if !self.bones.is_empty() {
            let weighted = || self.bones.iter().zip(format.weights.numbers(vertex));
            position = weighted().map(|(bone, weight)| bone.transform_point3(position) * weight).sum();
            normal = weighted().map(|(bone, weight)| bone.transform_vector3(normal) * weight).sum();
        }
        let seen = self.view.transform_point3(self.world.transform_point3(position));
        let mut color = Vec4::from_array(format.color(vertex).to_array().map(f32::from));
        if let Some(Lighting { ambient, beams }) = &self.lighting {
            let normal = self.world.transform_vector3(normal).normalize_or_zero();
            let light = beams
                .iter()
                .fold(*ambient, |sum, (toward, color)| sum + color * normal.dot(*toward).max(0.0));
            color = (color.truncate() * light / 255.0).min(Vec3::splat(255.0)).round().extend(color.w);
        }
        let uv = format.uv.vector(vertex).truncate() * self.uv_scale + self.uv_offset;
        let fog = self.fog.map_or(1.0, |[end, slope]| (seen.z + end) * slope);
        ClipVertex {
            position: self.projection * seen.extend(1.0),
            attributes: [uv.x, uv.y, color.x, color.y, color.z, color.w, fog],
        }
    }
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
                let toward =
                    Vec3::from(registers.floats(Op::LIGHT_POSITION.plus(light * 3))?).normalize_or_zero();
                lighting.ambient += registers.color(Op::LIGHT_COLOR.plus(light * 3))?;
                lighting.beams.push((toward, registers.color(Op::LIGHT_COLOR.plus(light * 3 + 1))?));
            }
        }
        Ok(lighting)
    }
}
