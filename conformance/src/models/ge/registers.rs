//! The GE's registers and matrices, each unknown until a list sets it.

use grapnel_ge::words::Op;
use grapnel_hal::glam::{Affine3, Mat4, Vec3};

use super::Fault;
use super::disassemble::name;

/// The number command of each matrix, and how many elements it has.
const MATRICES: [(Op, usize); 4] =
    [(Op::BONE_NUMBER, 96), (Op::WORLD_NUMBER, 12), (Op::VIEW_NUMBER, 12), (Op::PROJECTION_NUMBER, 16)];

pub struct Registers {
    values: [Option<u32>; 256],
    elements: [[Option<f32>; 96]; MATRICES.len()],
}

impl Default for Registers {
    fn default() -> Self {
        Self { values: [None; 256], elements: [[None; 96]; MATRICES.len()] }
    }
}

/// Floats lose their low eight bits.
pub fn float(argument: u32) -> f32 {
    f32::from_bits(argument << 8)
}

impl Registers {
    pub fn set(&mut self, op: Op, argument: u32) -> Result<(), Fault> {
        self.values[usize::from(op.0)] = Some(argument);
        if let Some(matrix) = MATRICES.iter().position(|(number, _)| number.plus(1) == op) {
            let (number, len) = MATRICES[matrix];
            let place = self.get(number)?;
            Fault::require((place as usize) < len, "an element lies beyond the end of its matrix")?;
            self.elements[matrix][place as usize] = Some(float(argument));
            self.values[usize::from(number.0)] = Some(place + 1);
        }
        Ok(())
    }

    pub fn get(&self, op: Op) -> Result<u32, Fault> {
        self.values[usize::from(op.0)].ok_or_else(|| Fault::Unset(name(op)))
    }

    pub fn on(&self, op: Op) -> Result<bool, Fault> {
        Ok(self.get(op)? & 1 == 1)
    }

    /// The same where the model knows only one value of the register.
    pub fn expect(&self, op: Op, value: u32) -> Result<(), Fault> {
        if self.get(op)? == value { Ok(()) } else { Err(Fault::Unknown(name(op))) }
    }

    pub fn row<const N: usize>(&self, first: Op) -> Result<[u32; N], Fault> {
        let mut row = [0; N];
        for (n, value) in row.iter_mut().enumerate() {
            *value = self.get(first.plus(n))?;
        }
        Ok(row)
    }

    pub fn floats<const N: usize>(&self, first: Op) -> Result<[f32; N], Fault> {
        Ok(self.row(first)?.map(float))
    }

    /// Red, green and blue from 0 to 255.
    pub fn color(&self, op: Op) -> Result<Vec3, Fault> {
        let [r, g, b, _] = self.get(op)?.to_le_bytes().map(f32::from);
        Ok(Vec3::new(r, g, b))
    }

    /// A 4 × 3 matrix; `index` picks a bone.
    pub fn affine(&self, number: Op, index: usize) -> Result<Affine3, Fault> {
        Ok(Affine3::from_cols_slice(&self.matrix(number, index * 12, 12)?))
    }

    pub fn projection(&self) -> Result<Mat4, Fault> {
        Ok(Mat4::from_cols_slice(&self.matrix(Op::PROJECTION_NUMBER, 0, 16)?))
    }

    fn matrix(&self, number: Op, first: usize, len: usize) -> Result<Vec<f32>, Fault> {
        let matrix = MATRICES.iter().position(|(own, _)| *own == number).expect("a matrix's number command");
        let elements: Option<_> = self.elements[matrix][first..][..len].iter().copied().collect();
        elements.ok_or_else(|| Fault::Unset(name(number.plus(1))))
    }
}
