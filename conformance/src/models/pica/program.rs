//! The vertex unit: its memories, its instructions, and the mistakes that hang it.

use std::fmt;

use grapnel_citro3d::words::{Opcode, UNIFORMS};

use super::registers::shortened;
use super::{Fault, require};

pub type Row = [f32; 4];

pub const INSTRUCTIONS: usize = 512;
pub const DESCRIPTORS: usize = 128;
/// Below it lie the inputs, where a register is read, or the outputs, where one is written.
const FIRST_TEMPORARY: usize = 16;
const FIRST_UNIFORM: usize = 32;

/// What a frame has loaded.
pub struct VertexUnit {
    pub code: [Option<u32>; INSTRUCTIONS],
    pub descriptors: [Option<u32>; DESCRIPTORS],
    pub uniforms: [Option<Row>; UNIFORMS],
}

impl Default for VertexUnit {
    fn default() -> Self {
        Self { code: [None; INSTRUCTIONS], descriptors: [None; DESCRIPTORS], uniforms: [None; UNIFORMS] }
    }
}

#[derive(Clone, Copy)]
struct Source {
    number: usize,
    /// The component of the address register that is added to the number.
    offset: Option<usize>,
    swizzle: [usize; 4],
    negated: bool,
}

pub struct Instruction {
    opcode: Opcode,
    to: usize,
    mask: [bool; 4],
    sources: Vec<Source>,
}

impl Instruction {
    pub fn decode(word: u32, descriptors: &[Option<u32>]) -> Result<Self, Fault> {
        use Opcode::*;
        let field = |shift: u32, bits: u32| (word >> shift & ((1 << bits) - 1)) as usize;
        let number = (word >> 26).min(Mad as u32);
        let opcode = [Add, Dp3, Dp4, Mul, Slt, Flr, Max, Rcp, Rsq, Mova, Mov, End, Mad]
            .into_iter()
            .find(|&op| op as u32 == number);
        let opcode =
            opcode.ok_or_else(|| Fault::Unknown(format!("the opcode of instruction {word:#010x}")))?;
        let (to, descriptor, sources) = match opcode {
            End => return Ok(Self { opcode, to: 0, mask: [false; 4], sources: Vec::new() }),
            Mad => (
                field(24, 5),
                field(0, 5),
                vec![(field(17, 5), 0), (field(10, 7), field(22, 2)), (field(5, 5), 0)],
            ),
            Flr | Rcp | Rsq | Mova | Mov => (field(21, 5), field(0, 7), vec![(field(12, 7), field(19, 2))]),
            _ => (field(21, 5), field(0, 7), vec![(field(12, 7), field(19, 2)), (field(7, 5), 0)]),
        };
        require(sources.iter().all(|&(_, offset)| offset < 3), "the model has no loop counter")?;
        let bits = descriptors[descriptor]
            .ok_or_else(|| Fault::Unset(format!("operand descriptor {descriptor}")))?;
        let sources = (0..).zip(sources).map(|(n, (number, offset)): (u32, _)| Source {
            number,
            offset: offset.checked_sub(1),
            swizzle: [7, 5, 3, 1].map(|shift| (bits >> (4 + 9 * n + shift) & 3) as usize),
            negated: bits >> (4 + 9 * n) & 1 == 1,
        });
        Ok(Self { opcode, to, mask: [8, 4, 2, 1].map(|bit| bits & bit != 0), sources: sources.collect() })
    }

    /// Which of a source's components, after its swizzle, reach the result.
    fn lanes(&self) -> [bool; 4] {
        match self.opcode {
            Opcode::Dp3 => [true, true, true, false],
            Opcode::Dp4 => [true; 4],
            Opcode::Rcp | Opcode::Rsq => [true, false, false, false],
            _ => self.mask,
        }
    }
}

fn set(mask: [bool; 4]) -> impl Iterator<Item = usize> {
    (0..4).filter(move |&axis| mask[axis])
}

/// In picasso's syntax.
impl fmt::Display for Instruction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let letters = |axes: &mut dyn Iterator<Item = usize>| {
            let letters: String = axes.map(|axis| char::from(b"xyzw"[axis])).collect();
            if letters == "xyzw" { String::new() } else { format!(".{letters}") }
        };
        let register = |port: char, number: usize| match number {
            ..FIRST_TEMPORARY => format!("{port}{number}"),
            FIRST_TEMPORARY..FIRST_UNIFORM => format!("r{}", number - FIRST_TEMPORARY),
            _ => format!("c{}", number - FIRST_UNIFORM),
        };
        write!(f, "{}", format!("{:?}", self.opcode).to_lowercase())?;
        if self.opcode != Opcode::End {
            let port = if self.opcode == Opcode::Mova { 'a' } else { 'o' };
            write!(f, " {}{}", register(port, self.to), letters(&mut set(self.mask)))?;
        }
        self.sources.iter().try_for_each(|source| {
            let sign = if source.negated { "-" } else { "" };
            let offset = source.offset.map_or("", |axis| ["[a0.x]", "[a0.y]"][axis]);
            write!(
                f,
                ", {sign}{}{offset}{}",
                register('v', source.number),
                letters(&mut source.swizzle.into_iter())
            )
        })
    }
}

/// The instructions from an entry point to its end, found to be sound.
pub struct Program<'a> {
    instructions: Vec<Instruction>,
    uniforms: &'a [Option<Row>],
}

impl VertexUnit {
    /// `inputs` and `outputs` have a bit for each register in use.
    pub fn program(&self, entry: usize, inputs: u32, outputs: u32) -> Result<Program<'_>, Fault> {
        let mut instructions: Vec<Instruction> = Vec::new();
        let mut filled: [[bool; 4]; FIRST_UNIFORM] =
            std::array::from_fn(|number| [inputs >> number & 1 == 1; 4]);
        let (mut addressed, mut output_writes) = ([false; 4], [[0; 4]; FIRST_TEMPORARY]);
        for place in entry.. {
            let word = self.code.get(place).copied().flatten();
            let word = word.ok_or_else(|| Fault::Unset(format!("instruction {place}")))?;
            let next = Instruction::decode(word, &self.descriptors)?;
            for source in &next.sources {
                let ready =
                    |lane: usize| filled.get(source.number).is_none_or(|own| own[source.swizzle[lane]]);
                let sound = set(next.lanes()).all(ready) && source.offset.is_none_or(|axis| addressed[axis]);
                require(sound, "a program reads a register that holds nothing yet")?;
            }
            let mut ports = next.sources.iter().map(|source| source.number).filter(|&n| n < FIRST_TEMPORARY);
            let first = ports.next();
            require(ports.all(|port| Some(port) == first), "an instruction reads two different inputs")?;
            match (next.opcode, next.to) {
                (Opcode::End, _) => break,
                (Opcode::Mova, _) => {
                    let repeated = instructions.last().is_some_and(|last| last.opcode == Opcode::Mova);
                    require(!repeated, "two MOVA instructions in a row hang the GPU")?;
                    set(next.mask).for_each(|axis| addressed[axis] = true);
                }
                (_, ..FIRST_TEMPORARY) => set(next.mask).for_each(|axis| output_writes[next.to][axis] += 1),
                _ => set(next.mask).for_each(|axis| filled[next.to][axis] = true),
            }
            instructions.push(next);
        }
        let once = (0..).zip(output_writes).all(|(number, writes)| writes == [outputs >> number & 1; 4]);
        require(once, "an output that is not written exactly once hangs the GPU")?;
        Ok(Program { instructions, uniforms: &self.uniforms })
    }
}

impl Program<'_> {
    pub fn run(&self, inputs: &[Row; FIRST_TEMPORARY]) -> Result<[Row; FIRST_TEMPORARY], Fault> {
        let (mut outputs, mut temporaries) = ([[0.0; 4]; FIRST_TEMPORARY], [[0.0; 4]; FIRST_TEMPORARY]);
        let mut address: Row = [0.0; 4];
        for instruction in &self.instructions {
            let mut values = [[0.0; 4]; 3];
            for (value, source) in values.iter_mut().zip(&instruction.sources) {
                let row = match source.number {
                    ..FIRST_TEMPORARY => inputs[source.number],
                    FIRST_TEMPORARY..FIRST_UNIFORM => temporaries[source.number - FIRST_TEMPORARY],
                    _ => self.uniform(source, &address)?,
                };
                *value = source.swizzle.map(|axis| if source.negated { -row[axis] } else { row[axis] });
            }
            let result = compute(instruction.opcode, values);
            let to = match instruction.to {
                _ if instruction.opcode == Opcode::Mova => &mut address,
                ..FIRST_TEMPORARY => &mut outputs[instruction.to],
                _ => &mut temporaries[instruction.to - FIRST_TEMPORARY],
            };
            set(instruction.mask).for_each(|axis| to[axis] = result[axis]);
        }
        Ok(outputs)
    }

    fn uniform(&self, source: &Source, address: &Row) -> Result<Row, Fault> {
        let offset = source.offset.map_or(0, |axis| address[axis] as isize);
        let row = (source.number - FIRST_UNIFORM).wrapping_add_signed(offset);
        let held = self.uniforms.get(row).ok_or(Fault::Rule("a program reads beyond the 96 uniforms"))?;
        held.ok_or_else(|| Fault::Unset(format!("uniform c{row}")))
    }
}

/// Every product and every sum is cut to 24 bits.
fn compute(opcode: Opcode, [a, b, c]: [Row; 3]) -> Row {
    // Zero times infinity is zero here.
    let product =
        |axis: usize| if a[axis] == 0.0 || b[axis] == 0.0 { 0.0 } else { shortened(a[axis] * b[axis]) };
    let dot = |axes: usize| [(0..axes).fold(0.0, |sum, axis| shortened(sum + product(axis))); 4];
    match opcode {
        Opcode::Add => std::array::from_fn(|axis| shortened(a[axis] + b[axis])),
        Opcode::Dp3 => dot(3),
        Opcode::Dp4 => dot(4),
        Opcode::Mul => std::array::from_fn(product),
        Opcode::Max => std::array::from_fn(|axis| a[axis].max(b[axis])),
        Opcode::Slt => std::array::from_fn(|axis| f32::from(a[axis] < b[axis])),
        Opcode::Flr => a.map(f32::floor),
        Opcode::Rcp => [shortened(a[0].recip()); 4],
        Opcode::Rsq => [shortened(a[0].sqrt().recip()); 4],
        Opcode::Mad => std::array::from_fn(|axis| shortened(product(axis) + c[axis])),
        Opcode::Mova | Opcode::Mov | Opcode::End => a,
    }
}
