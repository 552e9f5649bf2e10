//! One frame's words and the vertices that they point to, with no register set twice to the same value.

use alloc::vec::Vec;

use glam::Affine3;
use grapnel_hal::{Bytes, Error, FrameMemory, FrameStats, Result};

use crate::words::{self, Op};
use crate::{Address, Machine};

/// The most words in one frame.
const LIMIT: usize = 1 << 20;
/// The most vertices in one draw; a multiple of three.
const LONGEST_DRAW: u32 = 65_535;
/// No word that the backend writes, so a register that holds it gets set.
const UNKNOWN: u32 = u32::MAX;

pub(crate) struct DisplayList {
    words: Vec<u32>,
    pub data: FrameMemory,
    /// The mappings of the data and of the words, while there are any.
    mapped: [Option<Address>; 2],
    registers: [u32; 256],
    /// The words that last loaded each element of the world matrix.
    world: [u32; 12],
    /// Where the words that lead up to the next draw begin.
    last_draw_end: usize,
    stats: FrameStats,
}

impl Default for DisplayList {
    fn default() -> Self {
        let (words, (data, mapped, last_draw_end, stats)) = (Vec::with_capacity(8 << 10), Default::default());
        Self { words, data, mapped, registers: [UNKNOWN; 256], world: [UNKNOWN; 12], last_draw_end, stats }
    }
}

impl DisplayList {
    pub fn words(&self) -> &[u32] {
        &self.words
    }

    /// Starts a frame, knowing nothing of the GE's state.
    pub fn begin(&mut self, machine: &mut impl Machine) -> Result<()> {
        self.withdraw(machine);
        self.words.clear();
        let block = self.data.begin(|needed| {
            let exhausted = |_| Error::Exhausted { what: "main memory", needed, available: 0 };
            Vec::<u8>::new().try_reserve_exact(needed).map_err(exhausted)?;
            Ok(Bytes::zeroed(needed))
        })?;
        self.data.address = *self.mapped[0].insert(machine.map(block.as_ptr(), block.len())?);
        self.registers.fill(UNKNOWN);
        (self.world, self.last_draw_end, self.stats) = ([UNKNOWN; 12], 0, FrameStats::default());
        Ok(())
    }

    /// Ends the frame. If its data did not fit there are no figures, and it must be lowered again.
    pub fn end(&mut self) -> Result<Option<FrameStats>> {
        self.command(Op::FINISH, 0);
        self.command(Op::END, 0);
        let (needed, Some(data)) = (self.words.len() * 4, self.data.written()) else { return Ok(None) };
        if self.words.len() > LIMIT {
            return Err(Error::Exhausted { what: "display list", needed, available: LIMIT * 4 });
        }
        Ok(Some(FrameStats { command_bytes: (needed + data.len()) as u32, ..self.stats }))
    }

    /// Makes the frame visible to the GE, and returns where its words start.
    pub fn publish(&mut self, machine: &mut impl Machine) -> Result<Address> {
        let words: &[u8] = bytemuck::cast_slice(&self.words);
        let start = *self.mapped[1].insert(machine.map(words.as_ptr(), words.len())?);
        machine.write_back(start, words);
        machine.write_back(self.data.address, self.data.written().unwrap_or_default());
        Ok(start)
    }

    /// Whether the GE has the frame.
    pub fn is_published(&self) -> bool {
        self.mapped[1].is_some()
    }

    /// Takes the frame's memory back from the GE.
    pub fn withdraw(&mut self, machine: &mut impl Machine) {
        self.mapped.iter_mut().filter_map(Option::take).for_each(|address| machine.unmap(address));
    }

    pub fn is_over_limit(&self) -> bool {
        self.words.len() > LIMIT || self.data.is_exhausted()
    }

    /// Writes a word that acts, and so is never redundant.
    #[inline]
    pub fn command(&mut self, op: Op, argument: u32) {
        self.words.push(op.word(argument));
    }

    /// Sets a register unless it holds `argument` already.
    #[inline]
    pub fn set(&mut self, op: Op, argument: impl Into<u32>) {
        let word = op.word(argument.into());
        if core::mem::replace(&mut self.registers[usize::from(op.0)], word) != word {
            self.words.push(word);
        }
    }

    /// Sets a row of registers.
    #[inline]
    pub fn set_row<const N: usize>(&mut self, first: Op, arguments: [u32; N]) {
        for (n, &argument) in arguments.iter().enumerate() {
            self.set(first.plus(n), argument);
        }
    }

    /// Loads matrix elements from element `first`. The data command follows each number command.
    #[inline]
    pub fn matrix<const N: usize>(&mut self, number: Op, first: usize, elements: [f32; N]) {
        self.command(number, first as u32);
        self.words
            .extend(elements.iter().map(|&element| u32::from(number.0 + 1) << 24 | words::float(element)));
    }

    /// Loads the world matrix from the first element that changes. Cells differ only in where they lie.
    pub fn world(&mut self, world: &Affine3) {
        let elements = world.to_cols_array().map(|element| Op::WORLD_DATA.word(words::float(element)));
        if let Some(first) = elements.iter().zip(&self.world).position(|(new, old)| new != old) {
            self.command(Op::WORLD_NUMBER, first as u32);
            self.words.extend_from_slice(&elements[first..]);
            self.world = elements;
        }
    }

    fn point(&mut self, op: Op, address: Address) {
        self.set(Op::BASE, address >> 24 << 16);
        self.command(op, address);
    }

    /// Says what the next draws read. One without indices moves on past its vertices.
    pub fn vertices(&mut self, vertex_type: u32, address: Address) {
        self.set(Op::VERTEX_TYPE, vertex_type);
        self.point(Op::VERTEX_ADDRESS, address);
    }

    /// Draws `count` indices of triangles.
    pub fn draw_indexed(&mut self, indices: Address, count: u32) {
        let before = self.words.len();
        self.point(Op::INDEX_ADDRESS, indices);
        self.last_draw_end += self.words.len() - before;
        self.draw(words::TRIANGLES, count);
    }

    /// Draws `count` vertices.
    pub fn draw(&mut self, kind: u32, mut count: u32) {
        self.stats.state_changes += u32::from(self.words.len() > self.last_draw_end);
        self.stats.triangles += if kind == words::TRIANGLES { count / 3 } else { 0 };
        while count > 0 {
            let part = count.min(LONGEST_DRAW);
            self.command(Op::PRIMITIVE, kind << 16 | part);
            self.stats.draws += 1;
            count -= part;
        }
        self.last_draw_end = self.words.len();
    }
}
