//! Assembles vertex programs that are written as Rust calls, so that building needs no devkitARM tool.

use alloc::vec::Vec;

use crate::words::Opcode;

/// A register, with the components that an instruction reads or writes.
#[derive(Clone, Copy)]
pub(crate) struct Operand {
    /// Inputs and outputs from 0, temporaries from 16, uniforms from 32.
    number: u32,
    components: &'static str,
    negated: bool,
    /// 1 or 2 if `a0.x` or `a0.y` is added to the number.
    offset: u32,
}

const FIRST_UNIFORM: u32 = 32;

impl Operand {
    /// An input where it is read, and an output where it is written.
    pub const fn port(number: u32) -> Self {
        Self { number, components: "xyzw", negated: false, offset: 0 }
    }

    pub const fn temporary(number: u32) -> Self {
        Self::port(16 + number)
    }

    pub const fn uniform(row: u32) -> Self {
        Self::port(FIRST_UNIFORM + row)
    }

    /// Which uniform it is.
    pub const fn row(self) -> usize {
        (self.number - FIRST_UNIFORM) as usize
    }

    /// The register `count` after it.
    pub const fn plus(self, count: u32) -> Self {
        Self { number: self.number + count, ..self }
    }

    /// A destination's mask, or a source's swizzle, whose last letter repeats.
    pub const fn of(self, components: &'static str) -> Self {
        Self { components, ..self }
    }

    pub const fn negated(self) -> Self {
        Self { negated: true, ..self }
    }

    /// The uniform that is as many rows later as component `axis` of the address register says.
    pub const fn indexed(self, axis: u32) -> Self {
        Self { offset: axis + 1, ..self }
    }

    fn axes(self) -> impl Iterator<Item = u32> + Clone {
        self.components.chars().map(|letter| "xyzw".find(letter).expect("x, y, z or w") as u32)
    }

    fn mask(self) -> u32 {
        self.axes().map(|axis| 8 >> axis).sum()
    }

    fn selector(self) -> u32 {
        let padded = self.axes().chain(self.axes().last().into_iter().cycle()).take(4);
        padded.fold(0, |bits, axis| bits << 2 | axis) << 1 | u32::from(self.negated)
    }

    /// Its number, in a field too short for a uniform.
    fn narrow(self) -> u32 {
        assert!(self.number < FIRST_UNIFORM, "an instruction reads a uniform through one source only");
        self.number
    }
}

/// Instructions, and the operand descriptors that they point to.
#[derive(Default)]
pub(crate) struct Assembler {
    pub code: Vec<u32>,
    pub descriptors: Vec<u32>,
}

impl Assembler {
    /// `to = opcode(a)`, for the opcodes that have one source.
    pub fn unary(&mut self, opcode: Opcode, to: Operand, a: Operand) {
        self.binary(opcode, to, a, Operand::port(0));
    }

    /// `to = opcode(a, b)`. Only `a` may be a uniform.
    pub fn binary(&mut self, opcode: Opcode, to: Operand, a: Operand, b: Operand) {
        let descriptor = self.describe(to, &[a, b], 128);
        let operands = to.narrow() << 21 | a.offset << 19 | a.number << 12 | b.narrow() << 7;
        self.code.push((opcode as u32) << 26 | operands | descriptor);
    }

    /// `to = a × b + c`. Only `b` may be a uniform.
    pub fn mad(&mut self, to: Operand, a: Operand, b: Operand, c: Operand) {
        let descriptor = self.describe(to, &[a, b, c], 32);
        let operands =
            to.narrow() << 24 | b.offset << 22 | a.narrow() << 17 | b.number << 10 | c.narrow() << 5;
        self.code.push((Opcode::Mad as u32) << 26 | operands | descriptor);
    }

    /// Writes a program, and returns its entry point.
    pub fn program(&mut self, body: impl FnOnce(&mut Self)) -> u32 {
        let entry = self.code.len() as u32;
        body(self);
        self.code.push((Opcode::End as u32) << 26);
        entry
    }

    /// Finds or adds a descriptor, which the instruction can name if it is among the first `reach`.
    fn describe(&mut self, to: Operand, sources: &[Operand], reach: usize) -> u32 {
        let bits = sources.iter().rfold(0, |bits, source| bits << 9 | source.selector()) << 4 | to.mask();
        let place = self.descriptors.iter().position(|&known| known == bits).unwrap_or_else(|| {
            self.descriptors.push(bits);
            self.descriptors.len() - 1
        });
        assert!(place < reach, "too many operand descriptors");
        place as u32
    }
}
