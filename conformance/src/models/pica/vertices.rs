//! From indices and attributes in memory to triangles in clip space.

use grapnel_citro3d::words::Reg;
use grapnel_hal::glam::Vec4;
use grapnel_soft::triangle::ClipVertex;

use super::memory::Memory;
use super::program::{Row, VertexUnit};
use super::registers::{Registers, shortened, unknown};
use super::{Fault, require};

/// A colour, two pairs of texture coordinates, and a divisor for the first pair.
pub const VARYINGS: usize = 9;
pub type Shaded = ClipVertex<VARYINGS>;

/// One attribute in a vertex.
struct Attribute {
    offset: usize,
    /// Signed bytes, bytes, shorts or floats.
    kind: u64,
    size: usize,
    count: usize,
    input: usize,
}

impl Attribute {
    fn load(&self, vertex: &[u8]) -> Row {
        let mut row = [0.0, 0.0, 0.0, 1.0];
        for (value, bytes) in row[..self.count].iter_mut().zip(vertex[self.offset..].chunks(self.size)) {
            *value = match self.kind {
                0 => (bytes[0] as i8).into(),
                1 => bytes[0].into(),
                2 => bytemuck::pod_read_unaligned::<i16>(bytes).into(),
                _ => shortened(bytemuck::pod_read_unaligned(bytes)),
            };
        }
        row
    }
}

/// The attributes of the first buffer, and its stride.
fn layout(registers: &Registers) -> Result<(Vec<Attribute>, usize), Fault> {
    let pair = |reg| registers.row(reg).map(|[low, high]| u64::from(high) << 32 | u64::from(low));
    let (formats, inputs) = (pair(Reg::ATTRIBBUFFERS_FORMAT)?, pair(Reg::VSH_ATTRIBUTES_PERMUTATION)?);
    let buffer = pair(Reg(Reg::ATTRIBBUFFER0.0 + 1))?;
    let last = formats >> 60;
    let counts = [registers.bits(Reg::VSH_INPUTBUFFER_CONFIG, 15)?, registers.get(Reg::VSH_NUM_ATTR)?];
    require(last < 12, "there are more than 12 attributes")?;
    require(counts == [last as u32; 2] && buffer >> 60 == last + 1, "the counts of attributes disagree")?;
    if registers.row(Reg::OTHER_ATTRIBBUFFERS)? != [0; 33] {
        return Err(unknown(Reg::OTHER_ATTRIBBUFFERS));
    }
    let (mut attributes, mut end) = (Vec::new(), 0usize);
    for number in (0..=last).map(|place| buffer >> (place * 4) & 15) {
        require(
            number <= last && formats >> (48 + number) & 1 == 0,
            "the model has no padding or fixed attributes",
        )?;
        let format = formats >> (number * 4);
        let (kind, count) = (format & 3, (format >> 2 & 3) as usize + 1);
        let size = [1, 1, 2, 4][kind as usize];
        let offset = end.next_multiple_of(size);
        end = offset + size * count;
        attributes.push(Attribute {
            offset,
            kind,
            size,
            count,
            input: (inputs >> (number * 4) & 15) as usize,
        });
    }
    require(end == (buffer >> 48 & 0xff) as usize, "a stride that its attributes do not fill hangs the GPU")?;
    Ok((attributes, end))
}

/// For each output register in use, its number and what its four components mean.
fn output_map(registers: &Registers) -> Result<Vec<(usize, [u8; 4])>, Fault> {
    let mask = registers.get(Reg::VSH_OUTMAP_MASK)?;
    let totals = [
        registers.get(Reg::SH_OUTMAP_TOTAL)?.wrapping_sub(1),
        registers.get(Reg::VSH_OUTMAP_TOTAL1)?,
        registers.get(Reg::VSH_OUTMAP_TOTAL2)?,
        registers.bits(Reg::PRIMITIVE_CONFIG, 0xff)?,
    ];
    require(totals == [mask.count_ones().wrapping_sub(1); 4], "the counts of outputs disagree")?;
    let meanings = registers.row::<7>(Reg::SH_OUTMAP)?.map(u32::to_le_bytes);
    let map: Vec<_> = (0..16).filter(|number| mask >> number & 1 == 1).zip(meanings).collect();
    let clocks = [(2, 1), (8, 1 << 1), (12, 1 << 8), (14, 1 << 9), (16, 1 << 16)];
    let needed = clocks.iter().filter(|(meaning, _)| map.iter().any(|(_, own)| own.contains(meaning)));
    let needed = needed.map(|(_, clock)| clock).sum();
    require(
        registers.bits(Reg::SH_OUTATTR_CLOCK, needed)? == needed,
        "an output's interpolator has no clock",
    )?;
    Ok(map)
}

/// The corners of the triangles that the registers ask for, three by three.
pub fn corners(registers: &Registers, unit: &VertexUnit, memory: &Memory) -> Result<Vec<Shaded>, Fault> {
    require(registers.bits(Reg::START_DRAW_FUNC0, 1)? == 0, "a draw was started in configuration mode")?;
    registers.expect(&[
        (Reg::GEOSTAGE_CONFIG, 0xff00_ffff, 0x100),
        (Reg::GEOSTAGE_CONFIG2, 0xffff, 0x100),
        (Reg::PRIMITIVE_CONFIG, 0xff00, 0x300),
        (Reg::VSH_COM_MODE, 0xff, 0),
        (Reg::SH_OUTATTR_MODE, !0, 1),
        (Reg::INDEXBUFFER_CONFIG, 1 << 31, 1 << 31),
    ])?;
    let count = registers.get(Reg::NUMVERTICES)? as usize;
    require(count > 0 && count.is_multiple_of(3), "a draw needs whole triangles, and at least one")?;

    let ((attributes, stride), outputs) = (layout(registers)?, output_map(registers)?);
    let inputs = attributes.iter().fold(0, |bits, attribute| bits | 1 << attribute.input);
    let entry = registers.bits(Reg::VSH_ENTRYPOINT, 0xffff)? as usize;
    let program = unit.program(entry, inputs, registers.get(Reg::VSH_OUTMAP_MASK)?)?;

    let base = registers.get(Reg::ATTRIBBUFFERS_LOC)? << 3;
    let address = |reg| registers.bits(reg, 0x0fff_ffff).map(|offset| base.wrapping_add(offset));
    let indices = memory.read("indices", address(Reg::INDEXBUFFER_CONFIG)?, count * 2, 2)?.as_chunks().0;
    crate::models::counts::add_indexed_vertices(indices);
    let indices = indices.iter().map(|&index| usize::from(u16::from_le_bytes(index)));
    let (first, last) =
        indices.clone().fold((usize::MAX, 0), |(low, high), index| (low.min(index), high.max(index)));
    let align = attributes.iter().map(|attribute| attribute.size).max().unwrap_or(1) as u32;
    let start = address(Reg::ATTRIBBUFFER0)?.wrapping_add((first * stride) as u32);
    let vertices = memory.read("vertices", start, (last - first + 1) * stride, align)?;

    // For each vertex, one more than the place of the corner that first used it.
    let mut seen = vec![0u32; last - first + 1];
    let mut corners: Vec<Shaded> = Vec::with_capacity(count);
    let mut loaded = [[0.0; 4]; 16];
    for index in indices.map(|index| index - first) {
        if let Some(place) = seen[index].checked_sub(1) {
            corners.push(corners[place as usize]);
            continue;
        }
        attributes.iter().for_each(|own| loaded[own.input] = own.load(&vertices[index * stride..]));
        let (results, mut meant) = (program.run(&loaded)?, [1.0; 32]);
        for &(number, meanings) in &outputs {
            (0..4).for_each(|axis| meant[usize::from(meanings[axis] & 31)] = results[number][axis]);
        }
        meant[8..12].iter_mut().for_each(|channel| *channel = channel.abs().min(1.0));
        corners.push(Shaded {
            position: Vec4::from_slice(&meant),
            attributes: std::array::from_fn(|n| meant[8 + n]),
        });
        seen[index] = corners.len() as u32;
    }
    Ok(corners)
}
