//! `psp-imports IN.elf OUT.elf`: fills in the function count of each import table in a PSP program.
//!
//! The count is known only once the linker has dropped unused imports. It is the distance from the table's
//! function ids to the next table's, or to the end of their section.

use std::error::Error;

use object::{Object, ObjectSection};

const ENTRY_LEN: usize = 20;
const COUNT_AT: usize = 10;
const IDS_AT: usize = 12;

fn main() -> Result<(), Box<dyn Error>> {
    let paths: Vec<_> = std::env::args_os().skip(1).collect();
    let [input, output] = &paths[..] else { return Err("usage: psp-imports IN.elf OUT.elf".into()) };
    let mut bytes = std::fs::read(input)?;
    let program = object::File::parse(&bytes[..])?;
    let ids = program.section_by_name(".rodata.sceNid").ok_or("the program has no function ids")?;
    let ids_end = u32::try_from(ids.address() + ids.size())?;
    let (start, len) = program
        .section_by_name(".lib.stub")
        .and_then(|tables| tables.file_range())
        .ok_or("the program has no imports")?;

    let entries = bytes[start as usize..][..len as usize].as_chunks_mut::<ENTRY_LEN>().0;
    let first_id = |entry: &[u8; ENTRY_LEN]| u32::from_le_bytes(std::array::from_fn(|i| entry[IDS_AT + i]));
    let firsts: Vec<_> = entries.iter().map(first_id).collect();
    for (entry, &first) in entries.iter_mut().zip(&firsts) {
        let end = firsts.iter().copied().filter(|&other| other > first).min().unwrap_or(ids_end);
        entry[COUNT_AT..][..2].copy_from_slice(&u16::try_from((end - first) / 4)?.to_le_bytes());
    }
    Ok(std::fs::write(output, bytes)?)
}
