//! GE words as text.

use grapnel_ge::words::Op;

use super::registers::float;

/// The rows of registers that hold floats.
const FLOATS: &[Op] = &[
    Op::BONE_DATA,
    Op::MORPH_WEIGHT,
    Op::WORLD_DATA,
    Op::VIEW_DATA,
    Op::PROJECTION_DATA,
    Op::VIEWPORT_SCALE,
    Op::VIEWPORT_CENTER,
    Op::UV_SCALE,
    Op::UV_OFFSET,
    Op::LIGHT_POSITION,
    Op::FOG_END,
    Op::FOG_SLOPE,
];

fn row(op: Op) -> Option<(&'static str, Op, usize)> {
    Op::ROWS.iter().copied().find(|(_, first, len)| usize::from(op.0.wrapping_sub(first.0)) < *len)
}

pub(super) fn is_known(op: Op) -> bool {
    row(op).is_some()
}

pub(super) fn name(op: Op) -> String {
    match row(op) {
        Some((name, _, 1)) => name.to_owned(),
        Some((name, first, _)) => format!("{name}[{}]", op.0 - first.0),
        None => format!("opcode {:#04x}", op.0),
    }
}

/// One line for each word: its index, its bits and its meaning.
pub fn disassemble(words: &[u32]) -> String {
    let line = |(index, word): (usize, &u32)| {
        let (op, argument) = (Op((word >> 24) as u8), word & 0xff_ffff);
        let meaning = if op == Op::PRIMITIVE {
            let kinds =
                ["points", "lines", "line strip", "triangles", "strip", "fan", "rectangles", "as before"];
            format!("{}, {} vertices", kinds[argument as usize >> 16 & 7], argument & 0xffff)
        } else if row(op).is_some_and(|(_, first, _)| FLOATS.contains(&first)) {
            float(argument).to_string()
        } else {
            format!("{argument:#x}")
        };
        format!("{index:6}  {word:08x}  {} {meaning}\n", name(op))
    };
    words.iter().enumerate().map(line).collect()
}
