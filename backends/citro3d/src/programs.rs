//! The four vertex programs, and the uniforms and vertices that they read.

use alloc::vec::Vec;

use glam::{Vec2, Vec2Swizzles, Vec4};
use grapnel_hal::{Command, CommandList, Features, Size, Style, Vertex};

use crate::assembler::{Assembler, Operand};
use crate::words::Opcode::{Add, Dp3, Dp4, Flr, Max, Mov, Mova, Mul, Rcp, Rsq, Slt};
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
/// The directions' spare places hold the swell in metres, and a cosine's share in the texture coordinates.
const SWELL: Operand = LIGHT.plus(1).of("w");
const RAMP: Operand = LIGHT.plus(3).of("w");
/// Two rows, from [`style_rows`].
pub(crate) const GRID: Operand = Operand::uniform(13);
const LEAST_SNAPPED_W: Operand = GRID.plus(1).of("x");
const WEIGHT_PER_W: Operand = GRID.plus(1).of("y");
const HALF: Operand = GRID.plus(1).of("z");
const WHOLE: Operand = GRID.plus(1).of("w");
/// Three rows for each bone.
pub(crate) const BONES: Operand = Operand::uniform(15);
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
/// What the first pair is divided by, in a frame with affine textures.
const OUT_DIVISOR: Operand = Operand::port(3);
/// What each output means to the rasteriser.
const OUTPUTS: [u32; 4] = [0x0302_0100, 0x0b0a_0908, 0x0f0e_0d0c, 0x1f1f_1f10];
/// A vertex's texture coordinates before their offset.
const SCALED_UV: Operand = Operand::temporary(15);

/// The cells of the snapping grid in half a viewport on its side, and their sizes; then four single numbers. What
/// a style leaves off is zero, and changes nothing. The affine weight is scaled to start at a half.
pub(crate) fn style_rows(style: &Style, viewport: Size) -> [Vec4; 2] {
    let cells = viewport.to_vec2().yx() / (2.0 * f32::from(style.snap));
    let [cells, sizes] = if style.snap == 0 { [Vec2::ZERO; 2] } else { [cells, cells.recip()] };
    let weight_per_w = style.affine.map_or(0.0, |depth| 0.5 / depth);
    [Vec4::new(cells.x, cells.y, sizes.x, sizes.y), Vec4::new(Style::LEAST_SNAPPED_W, weight_per_w, 0.5, 1.0)]
}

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
    /// The parts of a style that they have lines for.
    pub styles: Features,
    pub assembled: Assembler,
    pub skin: Program,
    pub world: Program,
    pub color: Program,
    pub flat: Program,
}

impl Programs {
    /// The programs for a list's styles, from those that are `known` or else added to them.
    pub fn for_list<'a>(known: &'a mut Vec<Self>, list: &CommandList) -> &'a Self {
        let used = |command: &Command| {
            if let Command::Style(style) = command { Some(style.features()) } else { None }
        };
        let styles = list.commands.iter().filter_map(used).collect();
        match known.iter().position(|programs| programs.styles == styles) {
            Some(place) => &known[place],
            None => known.push_mut(Self::assemble(styles)),
        }
    }

    pub fn outputs(&self) -> &'static [u32] {
        &OUTPUTS[..3 + usize::from(self.styles.contains(Features::AFFINE))]
    }

    fn assemble(styles: Features) -> Self {
        use Component::*;
        let mut assembled = Assembler::default();
        let mut add = |body: fn(&mut Assembler, Features), inputs| Program {
            entry: assembled.program(|p| body(p, styles)),
            inputs,
        };
        Self {
            skin: add(skin, &[(I16, 2), (U8, 4), (I16, 3), (U8, 2), (I8, 3), (U8, 1)]),
            world: add(world, &[(I16, 2), (U8, 4), (I16, 4)]),
            color: add(color, &[(F32, 2), (U8, 4), (F32, 3)]),
            flat: add(flat, &[(F32, 2), (U8, 4), (F32, 3)]),
            styles,
            assembled,
        }
    }
}

/// Cells. Whole steps add exactly, so the matrix meets only small numbers near the camera.
fn world(p: &mut Assembler, styles: Features) {
    let position = Operand::temporary(0);
    p.binary(Add, position.of("xyz"), PLACE, IN_POSITION);
    p.unary(Mov, position.of("w"), ONE);
    unlit(p);
    project(p, styles, position);
}

/// Per-frame geometry. The loader gives a position of three components a W of 1.
fn color(p: &mut Assembler, styles: Features) {
    unlit(p);
    project(p, styles, IN_POSITION);
}

/// Quads, turned on their side.
fn flat(p: &mut Assembler, styles: Features) {
    let scaled = Operand::temporary(0);
    p.binary(Mul, scaled, CLIP, IN_POSITION.of("yxzw"));
    unlit(p);
    p.binary(Add, OUT_UV.of("xy"), UV.of("zw"), SCALED_UV);
    p.unary(Mov, OUT_UV.of("zw"), ZERO);
    if styles.contains(Features::AFFINE) {
        p.unary(Mov, OUT_DIVISOR, WHOLE);
    }
    p.binary(Add, OUT_POSITION, CLIP.plus(1), scaled);
}

/// Mixes two bones' rows, moves the position and the normal by the mix, and lights the vertex.
fn skin(p: &mut Assembler, styles: Features) {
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
    if styles.contains(Features::SWELL) {
        p.mad(scratch.of("xyz"), IN_NORMAL, SWELL, scratch);
    }
    for (row, axis) in (0..).zip(["x", "y", "z"]) {
        p.binary(Dp3, normal.of(axis), mixed.plus(row), IN_NORMAL);
        p.binary(Dp4, position.of(axis), mixed.plus(row), scratch);
    }

    // Dividing the two cosines by the normal's length is cheaper than normalising it.
    p.binary(Dp3, scratch.of("x"), normal, normal);
    p.binary(Dp3, facing.of("x"), LIGHT.plus(1), normal);
    p.binary(Dp3, facing.of("y"), LIGHT.plus(3), normal);
    p.unary(Rsq, scratch.of("x"), scratch);
    p.unary(Mov, light, LIGHT);
    p.binary(Mul, SCALED_UV.of("xy"), UV, IN_UV);
    p.binary(Mul, facing.of("xy"), scratch.of("x"), facing);
    if styles.contains(Features::RAMP) {
        p.mad(SCALED_UV.of("xy"), facing, RAMP, SCALED_UV);
    }
    p.binary(Max, facing.of("xy"), ZERO, facing);
    p.mad(light, facing.of("x"), LIGHT.plus(2), light);
    p.mad(light, facing.of("y"), LIGHT.plus(4), light);
    // The GPU clamps a colour as it leaves the program.
    p.binary(Mul, OUT_COLOR, light, IN_COLOR);
    project(p, styles, position);
}

fn unlit(p: &mut Assembler) {
    p.binary(Mul, OUT_COLOR, PER_COLOR_STEP, IN_COLOR);
    p.binary(Mul, SCALED_UV.of("xy"), UV, IN_UV);
}

/// Writes every output but the colour.
fn project(p: &mut Assembler, styles: Features, position: Operand) {
    let [held, weight] = [14, 13].map(Operand::temporary);
    let holds = styles.intersects(Features::SNAP | Features::AFFINE);
    for (row, axis) in (0..).zip(["x", "y", "z", "w"]) {
        p.binary(Dp4, if holds { held } else { OUT_POSITION }.of(axis), CLIP.plus(row), position);
    }
    p.binary(Dp4, OUT_UV.of("zw"), CLIP.plus(4), position);
    if styles.contains(Features::AFFINE) {
        p.binary(Mul, weight, WEIGHT_PER_W, held.of("w"));
        p.binary(Add, SCALED_UV.of("xy"), UV.of("zw"), SCALED_UV);
        p.binary(Max, weight, HALF, weight);
        p.binary(Mul, OUT_UV.of("xy"), SCALED_UV, weight);
        p.unary(Mov, OUT_DIVISOR, weight);
    } else {
        p.binary(Add, OUT_UV.of("xy"), UV.of("zw"), SCALED_UV);
    }
    if styles.contains(Features::SNAP) {
        snap(p, held);
    }
    if holds {
        p.unary(Mov, OUT_POSITION, held);
    }
}

/// Adds to a clip position the way to its corner of the grid. On its side, the grid starts at (1, 1).
fn snap(p: &mut Assembler, clip: Operand) {
    let [cells, corner] = [12, 11].map(|number| Operand::temporary(number).of("xy"));
    let (scale, w) = (Operand::temporary(10), clip.of("w"));
    p.binary(Max, scale, LEAST_SNAPPED_W, w);
    p.unary(Rcp, scale, scale);
    p.binary(Mul, cells, clip, scale);
    p.binary(Add, cells, WHOLE, cells.negated());
    p.binary(Mul, cells, GRID, cells);
    p.binary(Add, corner, HALF, cells);
    p.unary(Flr, corner, corner);
    p.binary(Slt, scale, LEAST_SNAPPED_W, w);
    p.binary(Add, cells, cells, corner.negated());
    p.binary(Mul, scale, scale, w);
    p.binary(Mul, cells, GRID.of("zw"), cells);
    p.binary(Mul, cells, cells, scale);
    p.binary(Add, clip.of("xy"), clip, cells);
}
