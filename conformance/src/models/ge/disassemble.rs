//! GE words as text.

use grapnel_ge::Ge;
use grapnel_ge::words::Op;
use grapnel_hal::{Capture, Command, Device, Result};

use super::registers::float;
use super::{Model, fields};
use crate::inspect::commands::{LastFrame, each_draw_alone};
use crate::inspect::listing::{Line, Listing, OwnDraws, Role, tie};
use crate::models::fields::decode;

/// The rows of registers that hold floats, but for the matrices.
const FLOATS: &[Op] = &[
    Op::MORPH_WEIGHT,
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

fn lines(words: &[u32]) -> Vec<(Role, Line)> {
    // The element that a matrix's next word loads.
    let mut element = 0;
    let line = |(index, word): (usize, &u32)| {
        let (op, argument) = (Op((word >> 24) as u8), word & 0xff_ffff);
        let first = row(op).map_or(op, |(_, first, _)| first);
        let decoded = decode(fields::of(first), argument, u32::MAX);
        let fields = match first {
            Op::PRIMITIVE => format!("{decoded}, {} vertices", argument & 0xffff),
            Op::BONE_NUMBER | Op::WORLD_NUMBER | Op::VIEW_NUMBER | Op::PROJECTION_NUMBER => {
                element = argument;
                decoded
            }
            Op::BONE_DATA | Op::WORLD_DATA | Op::VIEW_DATA | Op::PROJECTION_DATA => {
                element += 1;
                format!("[{}] = {}", element - 1, float(argument))
            }
            _ if FLOATS.contains(&first) => float(argument).to_string(),
            _ => decoded,
        };
        let role = match op {
            Op::PRIMITIVE => Role::Draw,
            Op::DEPTH_TEST => Role::Target,
            Op::VIEW_DATA => Role::View,
            _ => Role::Other,
        };
        (role, Line { command: None, word: format!("{index:6}  {word:08x}"), name: name(op), fields })
    };
    words.iter().enumerate().map(line).collect()
}

/// One line for each word: its index, its bits and its meaning.
pub fn disassemble(words: &[u32]) -> String {
    lines(words).iter().map(|(_, line)| format!("{line}\n")).collect()
}

pub(super) fn list(capture: &Capture) -> Result<Listing> {
    let frame = LastFrame::of(capture)?;
    let mut device = Device::new(Ge::new(Model { undrawn: true, ..Model::default() })?);
    frame.capture.play(&mut device)?;
    let lines = lines(device.backend().words());

    // Clipping and batches of bones split a draw, so only lowering it tells how many calls it takes.
    let mut draw_calls = vec![0; frame.played.commands.len()];
    let mut own = 0;
    each_draw_alone(&frame.played, |index, alone| {
        let draws = device.submit(alone)?.draws;
        match frame.played.commands[index] {
            Command::Target(_) => own = draws,
            _ => draw_calls[index] = draws - own,
        }
        Ok(())
    })?;
    Ok(tie(lines, &frame, |_| OwnDraws { clears: 1, covers: own - 1 }, |index| draw_calls[index]))
}
