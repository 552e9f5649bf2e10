//! Runs a display list.

use std::collections::HashMap;
use std::rc::Rc;

use grapnel_ge::words::{self, Op};
use grapnel_ge::{Address, VIDEO_LEN, VIDEO_START};
use grapnel_hal::glam::Vec2;
use grapnel_hal::{Color, Image, Size, TextureFormat};

use super::Fault;
use super::disassemble::{is_known, name};
use super::memory::Memory;
use super::pixels::{Buffers, Pipeline, narrow};
use super::registers::Registers;
use super::vertices::{Format, Pixel, Transform};
use crate::models::counts;

const UNFLUSHED: &str = "the texture cache was not flushed after the texture changed";

/// The format, and each level's address and size.
type Binding = (TextureFormat, Vec<(Address, Size)>);
type Palette = Rc<[Color]>;

pub struct Execution<'a> {
    memory: &'a mut Memory,
    shown: Option<Address>,
    registers: Registers,
    vertices: Option<Address>,
    indices: Option<Address>,
    palette: Palette,
    /// What the texture cache may hold: nothing known, nothing at all, or one texture.
    cached: Option<Option<Binding>>,
    decoded: HashMap<(Binding, Palette), Rc<[Image]>>,
    finished: bool,
}

impl<'a> Execution<'a> {
    pub fn new(memory: &'a mut Memory, shown: Option<Address>) -> Self {
        let (registers, palette, decoded) = Default::default();
        Self {
            memory,
            shown,
            registers,
            vertices: None,
            indices: None,
            palette,
            cached: None,
            decoded,
            finished: false,
        }
    }

    /// Runs to the end of the list, or to the index of the word that breaks a rule.
    pub fn run(mut self, list: Address) -> Result<(), (u32, Fault)> {
        let mut index = 0;
        while self.step(list + index * 4).map_err(|fault| (index, fault))? {
            index += 1;
        }
        Ok(())
    }

    /// Returns whether the list goes on.
    fn step(&mut self, address: Address) -> Result<bool, Fault> {
        let word: u32 = bytemuck::pod_read_unaligned(self.memory.read("the list's words", address, 4, 4)?);
        let (op, argument) = (Op((word >> 24) as u8), word & 0xff_ffff);
        match op {
            Op::END => {
                Fault::require(self.finished, "the list ends without FINISH, so the CPU would wait for ever")?
            }
            Op::FINISH => self.finished = true,
            Op::VERTEX_ADDRESS => self.vertices = Some(self.relative(argument)?),
            Op::INDEX_ADDRESS => self.indices = Some(self.relative(argument)?),
            Op::PRIMITIVE => self.primitive(argument >> 16, (argument & 0xffff) as usize)?,
            Op::TEXTURE_FLUSH => self.cached = Some(None),
            Op::LOAD_PALETTE => {
                let [low, high] = self.registers.row(Op::PALETTE_ADDRESS)?;
                let bytes = self.memory.read(
                    "the palette's colours",
                    high >> 16 << 24 | low,
                    argument as usize * 32,
                    16,
                )?;
                self.palette = bytemuck::cast_slice(bytes).into();
            }
            _ if is_known(op) => self.registers.set(op, argument)?,
            _ => return Err(Fault::Unknown(name(op))),
        }
        Ok(op != Op::END)
    }

    fn relative(&self, low: u32) -> Result<Address, Fault> {
        let base = self.registers.get(Op::BASE)? >> 16 << 24;
        Ok((base | low).wrapping_add(self.registers.get(Op::ADDRESS_OFFSET)? << 8) & 0x0fff_ffff)
    }

    fn primitive(&mut self, kind: u32, count: usize) -> Result<(), Fault> {
        let format = Format::new(self.registers.get(Op::VERTEX_TYPE)?)?;
        let buffers = Buffers::new(&self.registers)?;
        Fault::require(
            self.shown != Some(buffers.frame),
            "the list draws on the frame buffer that is being displayed",
        )?;
        self.memory.video("the frame buffer's pixels", buffers.frame, buffers.len())?;
        self.memory.video("the depth buffer's pixels", buffers.depth, buffers.len())?;
        let vertices = self.fetch(&format, count)?;
        let vertices: Vec<_> = vertices.chunks(format.stride).collect();

        if kind == words::RECTANGLES && format.through {
            let corners =
                vertices.iter().map(|vertex| format.pixel(vertex)).collect::<Result<Vec<_>, _>>()?;
            return self.rectangles(&buffers, corners.as_chunks().0);
        }
        self.registers.expect(Op::CLEAR_MODE, 0)?;
        Fault::require(kind == words::TRIANGLES && !format.through, "the model draws no other primitives")?;
        let transform = Transform::new(&self.registers, &format)?;
        let levels = self.texture(&buffers)?;
        let pipeline = Pipeline::new(&self.registers, buffers, levels, self.binding()?.0)?;
        let corners: Vec<_> = vertices.iter().map(|vertex| transform.apply(&format, vertex)).collect();
        let video = self.video()?;
        corners.as_chunks().0.iter().for_each(|&triangle| pipeline.triangle(video, triangle));
        Ok(())
    }

    /// The model knows two uses of rectangles: a clear, and a copy from a 5-6-5 texture.
    fn rectangles(&mut self, buffers: &Buffers, rectangles: &[[Pixel; 2]]) -> Result<(), Fault> {
        self.registers.expect(Op::DITHERING, 0)?;
        let mode = self.registers.get(Op::CLEAR_MODE)?;
        if mode & !words::CLEAR_DEPTH == words::CLEAR_COLOR {
            for [from, to] in rectangles {
                let color = narrow(to.color.to_vec3() * 255.0);
                buffers.fill(self.video()?, [from, to], mode & words::CLEAR_DEPTH != 0, |_| color);
            }
            return Ok(());
        }
        let off = [Op::CLEAR_MODE, Op::BLENDING, Op::ALPHA_TESTING, Op::DEPTH_TESTING, Op::TEXTURE_MODE];
        let rest = [
            (Op::TEXTURING, 1),
            (Op::TEXTURE_FORMAT, words::RGB565),
            (Op::TEXTURE_FUNCTION, words::REPLACE),
            (Op::TEXTURE_FILTER, 4),
        ];
        off.map(|op| (op, 0))
            .into_iter()
            .chain(rest)
            .try_for_each(|(op, value)| self.registers.expect(op, value))?;
        Fault::require(self.cached.take() == Some(None), UNFLUSHED)?;
        let (address, size) = self.level(0, 8)?;
        let texels = self.memory.read("texels", address, size.area() * 2, 16)?.as_chunks().0.to_vec();
        for [from, to] in rectangles {
            let [first, end] = [from, to].map(|corner| Vec2::from(corner.uv.map(f32::from)));
            buffers.fill(self.video()?, [from, to], false, |share| {
                let texel = (first + (end - first) * share).as_uvec2();
                texels[(texel.y % size.height * size.width + texel.x % size.width) as usize]
            });
        }
        Ok(())
    }

    fn video(&mut self) -> Result<&mut [[u8; 2]], Fault> {
        Ok(self.memory.video("video memory's bytes", VIDEO_START, VIDEO_LEN as usize)?.as_chunks_mut().0)
    }

    /// A draw's vertices in order. Moves on the index address, or without indices the vertex address.
    fn fetch(&mut self, format: &Format, count: usize) -> Result<Vec<u8>, Fault> {
        let start = self.vertices.ok_or_else(|| Fault::Unset(name(Op::VERTEX_ADDRESS)))?;
        let read = |first: usize, count: usize| {
            self.memory.read(
                "vertices",
                start + (first * format.stride) as u32,
                count * format.stride,
                format.align as u32,
            )
        };
        if format.index_size == 0 {
            counts::add_vertices(count);
            self.vertices = Some(start + (count * format.stride) as u32);
            return Ok(read(0, count)?.to_vec());
        }
        Fault::require(format.index_size == 2, "the model reads only 16-bit indices")?;
        let indices = self.indices.ok_or_else(|| Fault::Unset(name(Op::INDEX_ADDRESS)))?;
        self.indices = Some(indices + count as u32 * 2);
        let mut vertices = Vec::with_capacity(count * format.stride);
        let indices = self.memory.read("indices", indices, count * 2, 2)?.as_chunks().0;
        counts::add_indexed_vertices(indices);
        for &index in indices {
            vertices.extend_from_slice(read(u16::from_le_bytes(index).into(), 1)?);
        }
        Ok(vertices)
    }

    fn texture(&mut self, buffers: &Buffers) -> Result<Rc<[Image]>, Fault> {
        self.registers.expect(Op::TEXTURING, 1)?;
        let binding = self.binding()?;
        let cached = self.cached.as_mut().map(|cached| &*cached.get_or_insert_with(|| binding.clone()));
        Fault::require(cached == Some(&binding), UNFLUSHED)?;

        let (format, levels) = &binding;
        let palette = if format.is_indexed() { self.palette.clone() } else { Rc::default() };
        if format.is_indexed() {
            self.registers.expect(Op::PALETTE_FORMAT, 0xff << 8 | words::RGBA8)?;
            Fault::require(palette.len() == 256, "this list has not loaded a whole palette")?;
        }
        let overlaps = |&(address, size): &(Address, Size)| {
            let end = address + format.level_len(size) as u32;
            [buffers.frame, buffers.depth]
                .iter()
                .any(|&buffer| address < buffer + buffers.len() as u32 && buffer < end)
        };
        Fault::require(!levels.iter().any(overlaps), "a texture overlaps the frame or depth buffer")?;

        let key = (binding.clone(), palette);
        if !self.decoded.contains_key(&key) {
            let decode = |&(address, size): &(Address, Size)| {
                Ok(format.decode(
                    size,
                    self.memory.read("texels", address, format.level_len(size), 16)?,
                    &key.1,
                ))
            };
            let images = levels.iter().map(decode).collect::<Result<_, Fault>>()?;
            self.decoded.insert(key.clone(), images);
        }
        Ok(self.decoded[&key].clone())
    }

    fn binding(&self) -> Result<Binding, Fault> {
        let mode = self.registers.get(Op::TEXTURE_MODE)?;
        let (format, texels_in_16_bytes) = match (self.registers.get(Op::TEXTURE_FORMAT)?, mode & 0xffff) {
            (words::RGBA8, 0) => (TextureFormat::Rgba8, 4),
            (words::INDEXED8, 1) => (TextureFormat::Indexed8Swizzled, 16),
            _ => return Err(Fault::Unknown(name(Op::TEXTURE_FORMAT))),
        };
        let levels = (0..=mode >> 16 & 7).map(|level| self.level(level as usize, texels_in_16_bytes));
        Ok((format, levels.collect::<Result<_, Fault>>()?))
    }

    fn level(&self, level: usize, texels_in_16_bytes: u32) -> Result<(Address, Size), Fault> {
        let get = |op: Op| self.registers.get(op.plus(level));
        let (low, stride, size) =
            (get(Op::TEXTURE_ADDRESS)?, get(Op::TEXTURE_STRIDE)?, get(Op::TEXTURE_SIZE)?);
        let size = Size::new(1 << (size & 15), 1 << (size >> 8 & 15));
        Fault::require(size.fits(Size::new(512, 512)), "a texture's side is over 512")?;
        Fault::require(
            stride & 0xffff == size.width.max(texels_in_16_bytes),
            "a texture's stride is not its width padded to 16 bytes",
        )?;
        Ok((stride >> 16 << 24 | low, size))
    }
}
