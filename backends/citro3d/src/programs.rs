//! The four vertex programs, and the uniforms and vertices that they read.

use glam::Vec4;
use grapnel_hal::Vertex;

use crate::assembler::{Assembler, Operand};
use crate::words::Opcode::{Add, Dp3, Dp4, Max, Mov, Mova, Mul, Rsq};
use crate::words::UNIFORMS;

/// Holds [`CONSTANT_VALUES`].
pub(crate) const CONSTANTS: Operand = Operand::uniform(0);
pub(crate) const CONSTANT_VALUES: Vec4 = Vec4::new(1.0 / 255.0, 1.0 / Vertex::FULL_WEIGHT as f32, 3.0, 0.0);
const PER_COLOR_STEP: Operand = CONSTANTS.of("x");
const PER_WEIGHT_STEP: Operand = CONSTANTS.of("y");
const ROWS_PER_BONE: Operand = CONSTANTS.of("z");
const ZERO: Operand = CONSTANTS.of("w");

/// Five rows, which take a position to clip space and to its place on the haze ramp. For quads, a scale and an offset.
pub(crate) const CLIP: Operand = Operand::uniform(1);
/// The scale of texture coordinates, then their offset.
pub(crate) const UV: Operand = Operand::uniform(6);
/// What is added to a static position, or what a skinned one is multiplied by. W is 1.
pub(crate) const PLACE: Operand = Operand::uniform(7);
const ONE: Operand = PLACE.of("w");
/// Five rows: ambient light, then each beam's direction and colour. Colours are per step of a vertex's.
pub(crate) const LIGHT: Operand = Operand::uniform(8);
/// Three rows for each bone.
pub(crate) const BONES: Operand = Operand::uniform(13);
pub(crate) const MAX_BONES: u32 = (UNIFORMS - BONES.row()) as u32 / 3;

const IN_UV: Operand = Operand::port(0);
const IN_COLOR: Operand = Operand::port(1);
const IN_POSITION: Operand = Operand::port(2);
const IN_BONES: Operand = Operand::port(3);
const IN_NORMAL: Operand = Operand::port(4);
const IN_WEIGHT: Operand = Operand::port(5);

const OUT_POSITION: Operand = Operand::port(0);
const OUT_COLOR: Operand = Operand::port(1);
/// The texture's coordinates, then the haze ramp's.
const OUT_UV: Operand = Operand::port(2);
/// What each output means to the rasteriser.
pub(crate) const OUTPUTS: [u32; 3] = [0x0302_0100, 0x0b0a_0908, 0x0f0e_0d0c];

/// The type of an attribute's components.
#[derive(Clone, Copy)]
pub(crate) enum Component {
    I8,
    U8,
    I16,
    F32,
}

/// A program, with the vertices that it reads.
#[derive(Clone, Copy)]
pub(crate) struct Program {
    pub entry: u32,
    /// The type and count of each input. They fill the stride.
    pub inputs: &'static [(Component, u32)],
}

pub(crate) struct Programs {
    pub assembled: Assembler,
    pub skin: Program,
    pub world: Program,
    pub color: Program,
    pub flat: Program,
}

impl Programs {
    pub fn assemble() -> Self {
        use Component::*;
        let mut assembled = Assembler::default();
        let mut add = |body, inputs| Program { entry: assembled.program(body), inputs };
        Self {
            skin: add(skin, &[(I16, 2), (U8, 4), (I16, 3), (U8, 2), (I8, 3), (U8, 1)]),
            world: add(world, &[(I16, 2), (U8, 4), (I16, 4)]),
            color: add(color, &[(F32, 2), (U8, 4), (F32, 3)]),
            flat: add(flat, &[(F32, 2), (U8, 4), (F32, 3)]),
            assembled,
        }
    }
}

/// Cells. Whole steps add exactly, so the matrix meets only small numbers near the camera.
fn world(p: &mut Assembler) {
    let position = Operand::temporary(0);
    p.binary(Add, position.of("xyz"), PLACE, IN_POSITION);
    p.unary(Mov, position.of("w"), ONE);
    unlit(p);
    project(p, position);
}

/// Per-frame geometry. The loader gives a position of three components a W of 1.
fn color(p: &mut Assembler) {
    unlit(p);
    project(p, IN_POSITION);
}

/// Quads, turned on their side.
fn flat(p: &mut Assembler) {
    let scaled = Operand::temporary(0);
    p.binary(Mul, scaled, CLIP, IN_POSITION.of("yxzw"));
    unlit(p);
    p.unary(Mov, OUT_UV.of("zw"), ZERO);
    p.binary(Add, OUT_POSITION, CLIP.plus(1), scaled);
}

/// Mixes two bones' rows, moves the position and the normal by the mix, and lights the vertex.
fn skin(p: &mut Assembler) {
    let [scratch, weights, position, normal, facing, light, mixed] =
        core::array::from_fn(|number| Operand::temporary(number as u32));
    p.binary(Mul, scratch.of("xy"), ROWS_PER_BONE, IN_BONES);
    p.binary(Mul, weights.of("x"), PER_WEIGHT_STEP, IN_WEIGHT);
    p.unary(Mova, Operand::port(0).of("xy"), scratch);
    p.binary(Add, weights.of("y"), ONE, weights.of("x").negated());
    for row in 0..3 {
        p.binary(Mul, mixed.plus(row), BONES.plus(row).indexed(0), weights.of("x"));
    }
    for row in 0..3 {
        p.mad(mixed.plus(row), weights.of("y"), BONES.plus(row).indexed(1), mixed.plus(row));
    }

    p.binary(Mul, scratch, PLACE, IN_POSITION);
    p.unary(Mov, position.of("w"), ONE);
    for (row, axis) in (0..).zip(["x", "y", "z"]) {
        p.binary(Dp3, normal.of(axis), mixed.plus(row), IN_NORMAL);
        p.binary(Dp4, position.of(axis), mixed.plus(row), scratch);
    }

    // Dividing the two cosines by the normal's length is cheaper than normalising it.
    p.binary(Dp3, scratch.of("x"), normal, normal);
    p.binary(Dp3, facing.of("x"), LIGHT.plus(1), normal);
    p.binary(Dp3, facing.of("y"), LIGHT.plus(3), normal);
    p.unary(Rsq, scratch.of("x"), scratch);
    p.binary(Max, facing.of("xy"), ZERO, facing);
    p.unary(Mov, light, LIGHT);
    p.binary(Mul, facing.of("xy"), scratch.of("x"), facing);
    p.mad(light, facing.of("x"), LIGHT.plus(2), light);
    p.mad(light, facing.of("y"), LIGHT.plus(4), light);
    // The GPU clamps a colour as it leaves the program.
    p.binary(Mul, OUT_COLOR, light, IN_COLOR);
    texture(p);
    project(p, position);
}

fn unlit(p: &mut Assembler) {
    p.binary(Mul, OUT_COLOR, PER_COLOR_STEP, IN_COLOR);
    texture(p);
}

fn texture(p: &mut Assembler) {
    let scaled = Operand::temporary(15);
    p.binary(Mul, scaled.of("xy"), UV, IN_UV);
    p.binary(Add, OUT_UV.of("xy"), UV.of("zw"), scaled);
}

fn project(p: &mut Assembler, position: Operand) {
    for (row, axis) in (0..).zip(["x", "y", "z", "w"]) {
        p.binary(Dp4, OUT_POSITION.of(axis), CLIP.plus(row), position);
    }
    p.binary(Dp4, OUT_UV.of("zw"), CLIP.plus(4), position);
}
