//! One frame's words and the vertices that they point to, with no register set twice to the same value.

use alloc::vec::Vec;

use bytemuck::Pod;
use grapnel_hal::{Error, FrameStats, Result};

use crate::words::{self, Op};
use crate::{Address, Machine};

/// The most bytes of words and vertices in one frame.
const LIMIT: usize = 4 << 20;
/// The most vertices in one draw; a multiple of three.
const LONGEST_DRAW: u32 = 65_535;
/// No word that the backend writes, so a register that holds it gets set.
const UNKNOWN: u32 = u32::MAX;

pub(crate) struct DisplayList {
    words: Vec<u32>,
    /// Never grows while a frame is lowered, since words hold its address.
    data: Vec<u32>,
    /// The words of data that the frame asked for, whether or not they fitted.
    data_wanted: usize,
    data_address: Option<Address>,
    words_address: Option<Address>,
    registers: [u32; 256],
    vertex_address: Address,
    /// Where the words that lead up to the next draw begin.
    last_draw_end: usize,
    pub stats: FrameStats,
}

impl Default for DisplayList {
    fn default() -> Self {
        Self {
            words: Vec::with_capacity(8 << 10),
            data: Vec::with_capacity(24 << 10),
            data_wanted: 0,
            data_address: None,
            words_address: None,
            registers: [UNKNOWN; 256],
            vertex_address: UNKNOWN,
            last_draw_end: 0,
            stats: FrameStats::default(),
        }
    }
}

impl DisplayList {
    pub fn words(&self) -> &[u32] {
        &self.words
    }

    /// Starts a frame, with room for all the data that the last attempt wanted.
    pub fn begin(&mut self, machine: &mut impl Machine) -> Result<()> {
        self.withdraw(machine);
        self.words.clear();
        self.data.clear();
        let wanted = core::mem::take(&mut self.data_wanted);
        if wanted > self.data.capacity() && wanted * 4 <= LIMIT {
            let available = self.data.capacity() * 4;
            let exhausted =
                |_| Error::Exhausted { what: "memory for a frame's vertices", needed: wanted * 4, available };
            self.data.try_reserve_exact(wanted + wanted / 4).map_err(exhausted)?;
        }
        self.data_address = Some(machine.map(self.data.as_ptr().cast(), self.data.capacity() * 4)?);
        self.registers.fill(UNKNOWN);
        (self.vertex_address, self.last_draw_end, self.stats) = (UNKNOWN, 0, FrameStats::default());
        Ok(())
    }

    /// Ends the frame. Returns whether its data fitted; if not, it must be lowered again.
    pub fn end(&mut self) -> Result<bool> {
        self.command(Op::FINISH, 0);
        self.command(Op::END, 0);
        if self.is_over_limit() {
            return Err(Error::Exhausted { what: "display list", needed: self.len(), available: LIMIT });
        }
        self.stats.command_bytes = self.len() as u32;
        Ok(self.data_wanted == self.data.len())
    }

    /// Makes the frame visible to the GE, and returns where its words start.
    pub fn publish(&mut self, machine: &mut impl Machine) -> Result<Address> {
        let words: &[u8] = bytemuck::cast_slice(&self.words);
        let start = *self.words_address.insert(machine.map(words.as_ptr(), words.len())?);
        machine.write_back(start, words);
        if let Some(address) = self.data_address {
            machine.write_back(address, bytemuck::cast_slice(&self.data));
        }
        Ok(start)
    }

    /// Takes the frame's memory back from the GE.
    pub fn withdraw(&mut self, machine: &mut impl Machine) {
        [self.words_address.take(), self.data_address.take()]
            .into_iter()
            .flatten()
            .for_each(|a| machine.unmap(a));
    }

    fn len(&self) -> usize {
        (self.words.len() + self.data_wanted) * 4
    }

    pub fn is_over_limit(&self) -> bool {
        self.len() > LIMIT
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
    pub fn matrix(&mut self, number: Op, first: usize, elements: &[f32]) {
        self.command(number, first as u32);
        self.words.extend(elements.iter().map(|&element| number.plus(1).word(words::float(element))));
    }

    /// Takes room for `count` words of data, and returns their address and whether they fit.
    fn reserve(&mut self, count: usize) -> (Address, bool) {
        let address = self.data_address.unwrap_or(0) + self.data.len() as u32 * 4;
        self.data_wanted += count;
        (address, self.data_wanted <= self.data.capacity())
    }

    /// Stores vertices of whole words, and returns their address.
    #[inline]
    pub fn store<const WORDS: usize, V: Pod>(
        &mut self,
        vertices: impl ExactSizeIterator<Item = V>,
    ) -> Address {
        let (address, fits) = self.reserve(vertices.len() * WORDS);
        if fits {
            self.data.extend(vertices.flat_map(bytemuck::cast::<V, [u32; WORDS]>));
        }
        address
    }

    /// Stores indices, and returns their address.
    pub fn store_indices(&mut self, indices: &[u16]) -> Address {
        let (pairs, odd) = indices.as_chunks();
        let address = self.store::<1, [u16; 2]>(pairs.iter().copied());
        self.store::<1, [u16; 2]>(odd.iter().map(|&last| [last, 0]));
        address
    }

    fn point(&mut self, op: Op, address: Address) {
        self.set(Op::BASE, address >> 24 << 16);
        self.command(op, address);
    }

    /// Draws `count` indices of triangles.
    pub fn draw_indexed(&mut self, vertex_type: u32, vertices: Address, indices: Address, mut count: u32) {
        self.set(Op::VERTEX_TYPE, vertex_type);
        if core::mem::replace(&mut self.vertex_address, vertices) != vertices {
            self.point(Op::VERTEX_ADDRESS, vertices);
        }
        self.count_state_change();
        self.point(Op::INDEX_ADDRESS, indices);
        while count > 0 {
            let part = count.min(LONGEST_DRAW);
            self.primitive(words::TRIANGLES, part, part / 3);
            count -= part;
        }
    }

    /// Draws `count` vertices in order, which make `triangles` triangles.
    pub fn draw(&mut self, kind: u32, vertex_type: u32, vertices: Address, count: u32, triangles: u32) {
        self.set(Op::VERTEX_TYPE, vertex_type);
        self.count_state_change();
        self.point(Op::VERTEX_ADDRESS, vertices);
        // Without indices, a draw advances the vertex address.
        self.vertex_address = UNKNOWN;
        self.primitive(kind, count, triangles);
    }

    fn count_state_change(&mut self) {
        self.stats.state_changes += u32::from(self.words.len() > self.last_draw_end);
    }

    fn primitive(&mut self, kind: u32, count: u32, triangles: u32) {
        self.command(Op::PRIMITIVE, kind << 16 | count);
        self.last_draw_end = self.words.len();
        self.stats.draws += 1;
        self.stats.triangles += triangles;
    }
}
