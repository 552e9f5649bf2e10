//! Runs one frame's words.

use grapnel_citro3d::words::{FOG_ENTRIES, Reg};
use grapnel_citro3d::{BUFFER, Buffers};
use grapnel_hal::Size;

use super::memory::Memory;
use super::pixels::Pipeline;
use super::program::VertexUnit;
use super::registers::{Registers, Write, row, shortened, writes};
use super::textures::{Decoded, Unit};
use super::{Fault, require, vertices};

pub struct Execution<'a> {
    memory: &'a mut Memory,
    decoded: &'a mut Decoded,
    /// The targets that citro3d cleared for this frame, and will show.
    targets: Vec<Buffers>,
    registers: Registers,
    unit: VertexUnit,
    fog_table: [Option<u32>; FOG_ENTRIES],
    /// The components of a uniform that have arrived.
    pending: Vec<f32>,
    /// Whether instructions were sent and their transfer not ended.
    loading: bool,
    texture_cache_is_clear: bool,
    /// Whether the pixel cache holds pixels that are not in memory yet.
    unflushed: bool,
    /// Whether a draw has not been followed by the command that clears the vertex cache.
    vertices_cached: bool,
}

impl<'a> Execution<'a> {
    pub fn new(memory: &'a mut Memory, decoded: &'a mut Decoded, targets: Vec<Buffers>) -> Self {
        decoded.age();
        Self {
            memory,
            decoded,
            targets,
            registers: Registers::default(),
            unit: VertexUnit::default(),
            fog_table: [None; FOG_ENTRIES],
            pending: Vec::new(),
            loading: false,
            texture_cache_is_clear: false,
            unflushed: false,
            vertices_cached: false,
        }
    }

    /// A broken rule comes with the place of its word.
    pub fn run(mut self, words: &[u32]) -> Result<(), (usize, Fault)> {
        let cut = |word| (word, Fault::Rule("a command is cut short, or not padded to 8 bytes"));
        for write in writes(words).map_err(cut)? {
            self.write(write).map_err(|fault| (write.word, fault))?;
        }
        require(!self.unflushed, "the frame ends without flushing the frame buffer")
            .map_err(|fault| (words.len(), fault))
    }

    fn write(&mut self, write: Write) -> Result<(), Fault> {
        self.registers.write(write)?;
        let Write { reg, mask, value, .. } = write;
        match row(reg).map_or(reg, |(_, first, _)| first) {
            Reg::FINALIZE => return Err(Fault::Rule("FINALIZE is citro3d's to write")),
            Reg::DRAWELEMENTS => self.draw()?,
            Reg::VTX_FUNC => self.vertices_cached = false,
            Reg::FRAMEBUFFER_FLUSH => {
                self.unflushed = false;
                if !self.targets.contains(&self.target()?.0) {
                    self.texture_cache_is_clear = false;
                    self.decoded.age();
                }
            }
            Reg::FRAMEBUFFER_INVALIDATE | Reg::COLORBUFFER_LOC | Reg::DEPTHBUFFER_LOC => {
                require(!self.unflushed, "a target is left without flushing the frame buffer")?;
            }
            Reg::TEXUNIT_CONFIG if value & mask & 1 << 16 != 0 => self.texture_cache_is_clear = true,
            Reg::TEXUNIT_CONFIG | Reg::TEXUNIT0 | Reg::TEXUNIT0_TYPE | Reg::TEXUNIT1 | Reg::TEXUNIT1_TYPE => {
                self.texture_cache_is_clear = false;
            }
            Reg::FOG_LUT_DATA => {
                self.fog_table[self.registers.advance(Reg::FOG_LUT_INDEX)? % FOG_ENTRIES] = Some(value);
            }
            Reg::VSH_CODETRANSFER_DATA => {
                let slot = self.unit.code.get_mut(self.registers.advance(Reg::VSH_CODETRANSFER_CONFIG)?);
                *slot.ok_or(Fault::Rule("an instruction lies beyond the 512 that fit"))? = Some(value);
                self.loading = true;
            }
            Reg::VSH_CODETRANSFER_END => self.loading = false,
            Reg::VSH_OPDESCS_DATA => {
                let slot = self.unit.descriptors.get_mut(self.registers.advance(Reg::VSH_OPDESCS_CONFIG)?);
                *slot.ok_or(Fault::Rule("an operand descriptor lies beyond the 128 that fit"))? = Some(value);
            }
            Reg::VSH_FLOATUNIFORM_CONFIG => self.pending.clear(),
            Reg::VSH_FLOATUNIFORM_DATA => self.uniform(value)?,
            _ => {}
        }
        Ok(())
    }

    fn uniform(&mut self, value: u32) -> Result<(), Fault> {
        self.registers.expect(&[(Reg::VSH_FLOATUNIFORM_CONFIG, 1 << 31, 1 << 31)])?;
        self.pending.push(shortened(f32::from_bits(value)));
        if let [w, z, y, x] = self.pending[..] {
            let slot =
                self.unit.uniforms.get_mut(self.registers.advance(Reg::VSH_FLOATUNIFORM_CONFIG)? & 0xff);
            *slot.ok_or(Fault::Rule("a uniform lies beyond the 96 that fit"))? = Some([x, y, z, w]);
            self.pending.clear();
        }
        Ok(())
    }

    /// A screen's buffers, or its depths with a texture in video memory; and their size.
    fn target(&self) -> Result<(Buffers, Size), Fault> {
        let sides = self.registers.get(Reg::FRAMEBUFFER_DIM)?;
        let size = Size::new(sides & 0x7ff, (sides >> 12 & 0x3ff) + 1);
        self.registers.expect(&[
            (Reg::FRAMEBUFFER_DIM, 0xff << 24, 1 << 24),
            (Reg::RENDERBUF_DIM, !0, sides),
            (Reg::DEPTHBUFFER_FORMAT, !0, 3),
            (Reg::COLORBUFFER_FORMAT, !0, 2),
            (Reg::FRAMEBUFFER_BLOCK32, !0, 0),
        ])?;
        require(
            self.registers.row(Reg::BUFFER_ACCESS)? == [15, 15, 3, 3],
            "the buffers may not be read and written",
        )?;
        let [depth, color] = self.registers.row(Reg::DEPTHBUFFER_LOC)?.map(|eighths| eighths << 3);
        let buffers = Buffers { color, depth };
        let fits = self.memory.video_len(color) == Some(size.area() * 4) && size.area() <= BUFFER.area();
        let known = |own: &Buffers| own.depth == depth && (own.color == color) == (size == BUFFER);
        require(
            fits && self.targets.iter().any(known),
            "the buffers are not those of a target in this frame",
        )?;
        Ok((buffers, size))
    }

    fn draw(&mut self) -> Result<(), Fault> {
        require(!self.loading, "a draw comes before the end of a program's transfer")?;
        require(!self.vertices_cached, "the vertex cache was not cleared after the last draw")?;
        let ((target, size), registers) = (self.target()?, &self.registers);
        let switches = registers.bits(Reg::TEXUNIT_CONFIG, 0x407)?;
        require(switches < 4, "the model has two texture units")?;
        require(
            switches == 0 || self.texture_cache_is_clear,
            "the texture cache was not cleared after a change",
        )?;
        let [first, second] = [0, 1].map(|number| {
            (switches >> number & 1 == 1)
                .then(|| Unit::new(number, registers, self.memory, self.decoded))
                .transpose()
        });
        let pipeline = Pipeline::new(registers, size, [first?, second?], &self.fog_table)?;
        let corners = vertices::corners(registers, &self.unit, self.memory)?;
        let mut buffers = self.memory.target(target);
        corners.as_chunks().0.iter().for_each(|&triangle| pipeline.triangle(&mut buffers, triangle));
        (self.unflushed, self.vertices_cached) = (true, true);
        Ok(())
    }
}
