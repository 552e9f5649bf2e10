//! PICA200 words as text.

use grapnel_citro3d::Citro3d;
use grapnel_citro3d::words::Reg;
use grapnel_hal::{Capture, Device, Pass, Result};

use super::program::{DESCRIPTORS, Instruction};
use super::registers::{Write, name, row, widened, writes};
use super::{Model, fields};
use crate::inspect::commands::LastFrame;
use crate::inspect::listing::{Line, Listing, OwnDraws, Role, tie};
use crate::models::fields::decode;

/// The writes that follow `DRAWELEMENTS` in a draw call.
const WRITES_AFTER_DRAW: usize = 6;

/// One line for each parameter: its index, its bits, its register and its meaning. Bytes that a command leaves
/// alone show as dots.
pub fn disassemble(words: &[u32]) -> String {
    lines(words).iter().map(|(_, line)| format!("{line}\n")).collect()
}

pub(super) fn list(capture: &Capture) -> Result<Listing> {
    let frame = LastFrame::of(capture)?;
    let mut device = Device::new(Citro3d::new(Model { undrawn: true, ..Model::default() })?);
    frame.capture.play(&mut device)?;
    let own_draws = |pass: Pass| {
        let canvas = u32::from(pass.canvas.is_some());
        OwnDraws { clears: canvas, covers: canvas }
    };
    Ok(tie(lines(device.backend().words()), &frame, own_draws, |index| frame.draw_calls(index)))
}

fn lines(words: &[u32]) -> Vec<(Role, Line)> {
    let writes = match writes(words) {
        Ok(writes) => writes,
        Err(word) => {
            return vec![(
                Role::Other,
                Line::new(None, format!("the command at word {word}"), "is cut short"),
            )];
        }
    };
    // Instructions come before the descriptors that give them their meaning.
    let sent =
        writes.iter().filter(|write| write.reg == Reg::VSH_OPDESCS_DATA).map(|write| Some(write.value));
    let descriptors: Vec<_> = sent.chain([None; DESCRIPTORS]).collect();
    let mut index = 0u32;
    let line = |(n, &Write { word, reg, mask, value }): (usize, &Write)| {
        let place = index;
        index = index.wrapping_add(1);
        let first = row(reg).map_or(reg, |(_, first, _)| first);
        let decoded = decode(fields::of(first, reg.0 - first.0), value, mask);
        let fields = match (first, reg.0 % 2) {
            (Reg::VSH_FLOATUNIFORM_CONFIG, _) => {
                index = (value & 0xff) * 4;
                decoded
            }
            (Reg::VSH_CODETRANSFER_CONFIG | Reg::FOG_LUT_INDEX, _) => {
                index = value;
                decoded
            }
            (Reg::VSH_FLOATUNIFORM_DATA, _) => {
                let component = char::from(b"wzyx"[place as usize % 4]);
                format!("c{}.{component} = {}", place / 4, f32::from_bits(value))
            }
            (Reg::VSH_CODETRANSFER_DATA, _) => match Instruction::decode(value, &descriptors) {
                Ok(instruction) => format!("{place}: {instruction}"),
                Err(fault) => format!("{place}: {fault}"),
            },
            (Reg::FOG_LUT_DATA, _) => format!("{place}: {:.3} clear", (value >> 13) as f32 / 2047.0),
            (Reg::DEPTHMAP_RANGE, _) | (Reg::VIEWPORT_SIZE, 1) => widened(value, 16).to_string(),
            (Reg::VIEWPORT_SIZE, _) => widened(value >> 1, 23).to_string(),
            (Reg::NUMVERTICES, _) => format!("{} triangles", value / 3),
            _ => decoded,
        };
        let ends_draw = n.checked_sub(WRITES_AFTER_DRAW).is_some_and(|n| writes[n].reg == Reg::DRAWELEMENTS);
        let role = match first {
            _ if ends_draw => Role::Draw,
            Reg::BUFFER_ACCESS | Reg::FRAMEBUFFER_DIM | Reg::RENDERBUF_DIM => Role::Target,
            Reg::VIEWPORT_SIZE | Reg::VIEWPORT_XY | Reg::SCISSORTEST => Role::View,
            Reg::DEPTHMAP_ENABLE | Reg::DEPTHMAP_RANGE | Reg::FOG_LUT_DATA => Role::View,
            _ => Role::Other,
        };
        let byte = |shift: u32| {
            if mask >> shift & 1 == 1 { format!("{:02x}", value >> shift & 0xff) } else { "..".into() }
        };
        let word = format!("{word:6}  {}", [24, 16, 8, 0].map(byte).concat());
        (role, Line { command: None, word, name: name(reg), fields })
    };
    writes.iter().enumerate().map(line).collect()
}
