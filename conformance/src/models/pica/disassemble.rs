//! PICA200 words as text.

use grapnel_citro3d::words::Reg;

use super::program::{DESCRIPTORS, Instruction};
use super::registers::{Write, name, row, widened, writes};

/// One line for each parameter: its index, its bits, its register and its meaning. Bytes that a command leaves
/// alone show as dots.
pub fn disassemble(words: &[u32]) -> String {
    let writes = match writes(words) {
        Ok(writes) => writes,
        Err(word) => return format!("the command at word {word} is cut short\n"),
    };
    // Instructions come before the descriptors that give them their meaning.
    let sent =
        writes.iter().filter(|write| write.reg == Reg::VSH_OPDESCS_DATA).map(|write| Some(write.value));
    let descriptors: Vec<_> = sent.chain([None; DESCRIPTORS]).collect();
    let mut index = 0u32;
    let line = |&Write { word, reg, mask, value }: &Write| {
        let place = index;
        index = index.wrapping_add(1);
        let meaning = match (row(reg).map_or(reg, |(_, first, _)| first), reg.0 % 2) {
            (Reg::VSH_FLOATUNIFORM_CONFIG, _) => {
                index = (value & 0xff) * 4;
                String::new()
            }
            (Reg::VSH_CODETRANSFER_CONFIG | Reg::FOG_LUT_INDEX, _) => {
                index = value;
                String::new()
            }
            (Reg::VSH_FLOATUNIFORM_DATA, _) => {
                format!(
                    " c{}.{} = {}",
                    place / 4,
                    char::from(b"wzyx"[place as usize % 4]),
                    f32::from_bits(value)
                )
            }
            (Reg::VSH_CODETRANSFER_DATA, _) => match Instruction::decode(value, &descriptors) {
                Ok(instruction) => format!(" {place}: {instruction}"),
                Err(fault) => format!(" {place}: {fault}"),
            },
            (Reg::FOG_LUT_DATA, _) => format!(" {place}: {:.3} clear", (value >> 13) as f32 / 2047.0),
            (Reg::DEPTHMAP_RANGE, _) | (Reg::VIEWPORT_SIZE, 1) => format!(" {}", widened(value, 16)),
            (Reg::VIEWPORT_SIZE, _) => format!(" {}", widened(value >> 1, 23)),
            (Reg::NUMVERTICES, _) => format!(" {} triangles", value / 3),
            _ => String::new(),
        };
        let byte = |shift: u32| {
            if mask >> shift & 1 == 1 { format!("{:02x}", value >> shift & 0xff) } else { "..".into() }
        };
        format!("{word:6}  {}  {}{meaning}\n", [24, 16, 8, 0].map(byte).concat(), name(reg))
    };
    writes.iter().map(line).collect()
}
