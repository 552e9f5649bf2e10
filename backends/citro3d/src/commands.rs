//! One frame's words, with no register or uniform set to what it holds already.

use alloc::vec::Vec;

use glam::Vec4;
use grapnel_hal::{DepthRange, Error, FrameStats, HazeCurve, Result, Size};

use crate::assembler::Operand;
use crate::programs::BONES;
use crate::words::{Header, Reg};
use crate::{Address, MAIN_START, MAX_WORDS};

#[derive(Default)]
pub(crate) struct Commands {
    words: Vec<u32>,
    /// Words that were counted and thrown away, because the frame cannot fit.
    spilled: usize,
    /// What [`Self::set`] has put in each register.
    registers: Vec<Option<u32>>,
    /// The uniforms below the bones.
    uniforms: [Option<Vec4>; BONES.row()],
    /// What the fog table was last made for.
    pub fog: Option<(HazeCurve, DepthRange)>,
    /// The size of the bound buffers, and whether they have been drawn on since they were flushed.
    pub buffer: Size,
    pub unflushed: bool,
    last_draw_end: usize,
    stats: FrameStats,
}

impl Commands {
    pub fn words(&self) -> &[u32] {
        &self.words
    }

    /// Starts a frame, knowing nothing of the GPU's state.
    pub fn begin(&mut self) {
        self.words.clear();
        self.registers.clear();
        self.registers.resize(Reg::COUNT, None);
        self.uniforms.fill(None);
        (self.spilled, self.fog, self.last_draw_end, self.stats) = Default::default();
    }

    /// Ends the frame, if it fits citro3d's buffer.
    pub fn end(&mut self) -> Result<FrameStats> {
        let (needed, available) = ((self.spilled + self.words.len()) * 4, MAX_WORDS * 4);
        if needed > available {
            self.words.clear();
            return Err(Error::Exhausted { what: "command buffer", needed, available });
        }
        Ok(FrameStats { command_bytes: needed as u32, ..self.stats })
    }

    /// Keeps a frame that cannot fit from taking ever more memory.
    pub fn spill(&mut self) {
        if self.words.len() > MAX_WORDS {
            self.spilled += self.words.len();
            self.words.clear();
        }
    }

    /// Writes the bytes of a register that have a bit in `bytes`.
    #[inline]
    pub fn write_bytes(&mut self, reg: Reg, bytes: u32, value: u32) {
        self.words.extend(single(reg, bytes, value));
    }

    /// Writes a register that acts, or that is written once.
    #[inline]
    pub fn write(&mut self, reg: Reg, value: u32) {
        self.write_bytes(reg, 0b1111, value);
    }

    /// Whether a row of registers is about to change. The caller must then write it.
    #[inline]
    pub fn changes<const N: usize>(&mut self, first: Reg, values: [u32; N]) -> bool {
        let held = self.registers[usize::from(first.0)..].first_chunk_mut().expect("registers that exist");
        let values = values.map(Some);
        core::mem::replace(held, values) != values
    }

    /// Sets a row of registers unless it holds `values` already. Returns whether it did.
    #[inline]
    pub fn set<const N: usize>(&mut self, first: Reg, values: [u32; N]) -> bool {
        let changes = self.changes(first, values);
        if changes {
            self.command(first, N > 1, &values);
        }
        changes
    }

    /// Sends `values` through a data port, after telling its index register where they go.
    pub fn stream(&mut self, [index, port]: [Reg; 2], start: u32, values: &[u32]) {
        self.write(index, start);
        values.chunks(256).for_each(|part| self.command(port, false, part));
    }

    fn command(&mut self, reg: Reg, consecutive: bool, values: &[u32]) {
        self.words
            .extend([values[0], Header { reg, bytes: 0b1111, count: values.len(), consecutive }.word()]);
        self.words.extend_from_slice(&values[1..]);
        self.words.resize(self.words.len().next_multiple_of(2), 0);
    }

    /// Loads uniforms unless they hold `rows` already.
    pub fn set_uniforms<const N: usize>(&mut self, first: Operand, rows: [Vec4; N]) {
        let held = self.uniforms[first.row()..].first_chunk_mut().expect("rows below the bones");
        if core::mem::replace(held, rows.map(Some)) != rows.map(Some) {
            self.load_uniforms(first, &rows.map(uniform_words));
        }
    }

    /// Loads uniforms as 32-bit floats, which the GPU shortens.
    pub fn load_uniforms(&mut self, first: Operand, rows: &[[u32; 4]]) {
        let ports = [Reg::VSH_FLOATUNIFORM_CONFIG, Reg::VSH_FLOATUNIFORM_DATA];
        self.stream(ports, 1 << 31 | first.row() as u32, rows.as_flattened());
    }

    /// Draws `count` 16-bit indices of triangles, with the commands that citro3d uses and in its order.
    pub fn draw(&mut self, indices: Address, count: u32) {
        if count == 0 {
            return;
        }
        self.stats.state_changes += u32::from(self.words.len() != self.last_draw_end);
        self.stats.draws += 1;
        self.stats.triangles += count / 3;
        self.unflushed = true;
        let commands = [
            (Reg::PRIMITIVE_CONFIG, 0b0010, 0x300),
            (Reg::RESTART_PRIMITIVE, 0b1111, 1),
            (Reg::INDEXBUFFER_CONFIG, 0b1111, 1 << 31 | (indices - MAIN_START)),
            (Reg::NUMVERTICES, 0b1111, count),
            (Reg::VERTEX_OFFSET, 0b1111, 0),
            (Reg::GEOSTAGE_CONFIG, 0b0010, 0x100),
            (Reg::GEOSTAGE_CONFIG2, 0b0010, 0x100),
            (Reg::START_DRAW_FUNC0, 0b0001, 0),
            (Reg::DRAWELEMENTS, 0b1111, 1),
            (Reg::START_DRAW_FUNC0, 0b0001, 1),
            (Reg::GEOSTAGE_CONFIG, 0b0010, 0),
            (Reg::GEOSTAGE_CONFIG2, 0b0010, 0),
            (Reg::VTX_FUNC, 0b1111, 1),
            (Reg::PRIMITIVE_CONFIG, 0b1000, 0),
            (Reg::PRIMITIVE_CONFIG, 0b1000, 0),
        ];
        self.words
            .extend_from_slice(commands.map(|(reg, bytes, value)| single(reg, bytes, value)).as_flattened());
        self.spill();
        self.last_draw_end = self.words.len();
    }
}

#[inline(always)]
fn single(reg: Reg, bytes: u32, value: u32) -> [u32; 2] {
    [value, Header { reg, bytes, count: 1, consecutive: false }.word()]
}

/// A uniform as the GPU takes it: W first.
pub(crate) fn uniform_words(row: Vec4) -> [u32; 4] {
    [row.w, row.z, row.y, row.x].map(f32::to_bits)
}
