//! Turns the linker's ELF file into a PRX, which is the ELF file that a PSP can load at any address.

use anyhow::{Context, Result, ensure};
use object::elf::{self, FileHeader32, ProgramHeader32, Rel32, SectionHeader32};
use object::read::elf::{FileHeader, ProgramHeader, SectionHeader, SectionTable};
use object::{LittleEndian, Pod, SectionIndex, SymbolIndex, bytes_of_slice};

const LE: LittleEndian = LittleEndian;
const ET_PRX: u16 = 0xffa0;
const SHT_PRX_REL: u32 = 0x7000_00a0;

type Header = FileHeader32<LittleEndian>;
type Sections<'a> = SectionTable<'a, Header>;

/// Converts a program that was linked at address 0 with its relocations kept. Nothing in the file moves.
pub fn from_elf(elf: Vec<u8>) -> Result<Vec<u8>> {
    let mut header = *Header::parse(&elf[..])?;
    ensure!(
        header.e_machine(LE) == elf::EM_MIPS && header.e_type(LE) == elf::ET_EXEC,
        "it is not a MIPS program"
    );
    let sections = header.sections(LE, &elf[..])?;
    let named = |name: &str| {
        let found = sections.section_by_name(LE, name.as_bytes());
        found.map(|(_, section)| section).with_context(|| format!("it has no section {name}"))
    };
    let mut prx = elf.clone();

    let imports = named(".lib.stub")?;
    let ids = named(".rodata.sceNid")?;
    let counted = count_imports(imports.data(LE, &elf[..])?, ids.sh_addr(LE) + ids.sh_size(LE))?;
    put(&mut prx, imports.sh_offset(LE), &counted);

    let mut new_sections: Vec<_> = sections.iter().copied().collect();
    for section in &mut new_sections {
        if let Some(relocations) = relocations(section, &sections, &elf)? {
            put(&mut prx, section.sh_offset(LE), &relocations);
            section.sh_type.set(LE, SHT_PRX_REL);
            section.sh_size.set(LE, size_of_val(&relocations[..]) as u32);
        }
    }
    put(&mut prx, header.e_shoff(LE), &new_sections);

    let module_info = named(".rodata.sceModuleInfo")?.sh_offset(LE);
    put(&mut prx, header.e_phoff(LE), &[one_segment(header.program_headers(LE, &elf[..])?, module_info)?]);
    header.e_type.set(LE, ET_PRX);
    header.e_phnum.set(LE, 1);
    put(&mut prx, 0, &[header]);
    Ok(prx)
}

/// Writes over a part of the file that has been read, and so is known to be there.
fn put<T: Pod>(file: &mut [u8], offset: u32, values: &[T]) {
    let bytes = bytes_of_slice(values);
    file[offset as usize..][..bytes.len()].copy_from_slice(bytes);
}

/// The import tables with the count of functions in each filled in.
///
/// A count is known only once the linker has dropped unused imports. It is the distance from the table's function
/// ids to the next table's, or to `ids_end`.
fn count_imports(tables: &[u8], ids_end: u32) -> Result<Vec<u8>> {
    const TABLE_LEN: usize = 20;
    const COUNT_AT: usize = 10;
    const IDS_AT: usize = 12;

    let mut tables = tables.as_chunks::<TABLE_LEN>().0.to_vec();
    let first_id = |table: &[u8; TABLE_LEN]| u32::from_le_bytes(std::array::from_fn(|at| table[IDS_AT + at]));
    let firsts: Vec<_> = tables.iter().map(first_id).collect();
    for (table, &first) in tables.iter_mut().zip(&firsts) {
        let end = firsts.iter().copied().filter(|&other| other > first).min().unwrap_or(ids_end);
        let len = end.checked_sub(first).context("an import table lies outside the function ids")?;
        table[COUNT_AT..][..2].copy_from_slice(&u16::try_from(len / 4)?.to_le_bytes());
    }
    Ok(tables.into_flattened())
}

/// What the loader must apply of `section`, if that holds relocations for something that is loaded.
fn relocations(
    section: &SectionHeader32<LittleEndian>,
    sections: &Sections,
    elf: &[u8],
) -> Result<Option<Vec<Rel32<LittleEndian>>>> {
    let Some((all, symbols)) = section.rel(LE, elf)? else { return Ok(None) };
    if sections.section(SectionIndex(section.sh_info(LE) as usize))?.sh_flags(LE) & elf::SHF_ALLOC == 0 {
        return Ok(None);
    }
    let symbols = sections.symbol_table_by_index(LE, elf, symbols)?;
    let mut kept = Vec::new();
    for mut relocation in all.iter().copied() {
        let kind = relocation.r_type(LE);
        let symbol = symbols.symbol(SymbolIndex(relocation.r_sym(LE) as usize));
        let is_defined = symbol.is_ok_and(|symbol| symbol.st_shndx.get(LE) != elf::SHN_UNDEF);
        // A relative address is the same wherever the program is loaded, and an undefined symbol stays null.
        if is_defined && !matches!(kind, elf::R_MIPS_GPREL16 | elf::R_MIPS_PC16) {
            // In place of a symbol, the loader reads the numbers of two segments. There is only segment 0.
            relocation.r_info.set(LE, kind);
            kept.push(relocation);
        }
    }
    Ok(Some(kept))
}

/// One segment that covers all the loaded ones. The loader finds the module's description by its physical address.
fn one_segment(
    segments: &[ProgramHeader32<LittleEndian>],
    module_info: u32,
) -> Result<ProgramHeader32<LittleEndian>> {
    let mut loaded = segments.iter().filter(|segment| segment.p_type(LE) == elf::PT_LOAD);
    let mut whole = *loaded.next().context("it has nothing to load")?;
    ensure!(whole.p_vaddr(LE) == 0, "it was not linked at address 0");
    for segment in loaded {
        let start = segment.p_vaddr(LE);
        if segment.p_filesz(LE) > 0 {
            let is_in_place = segment.p_offset(LE) == whole.p_offset(LE) + start;
            ensure!(is_in_place, "its segments lie differently in the file and in memory");
            whole.p_filesz.set(LE, start + segment.p_filesz(LE));
        }
        whole.p_memsz.set(LE, start + segment.p_memsz(LE));
    }
    whole.p_paddr.set(LE, module_info);
    whole.p_flags.set(LE, elf::PF_R | elf::PF_X);
    whole.p_align.set(LE, 16);
    Ok(whole)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_import_table_counts_up_to_the_next_ones_ids() {
        let table = |ids: u32| [[0; 4], [0; 4], [5, 0, 0, 0], ids.to_le_bytes(), [0; 4]].concat();
        let counted = count_imports(&[table(112), table(100), table(116)].concat(), 136).unwrap();
        assert_eq!([10, 30, 50].map(|at| counted[at]), [1, 3, 5]);
        assert!(count_imports(&table(200), 136).is_err());
    }

    #[test]
    fn what_is_not_a_psp_program_is_refused() {
        assert!(from_elf(b"\x7fELF".to_vec()).is_err());
        assert!(from_elf(std::fs::read(std::env::current_exe().unwrap()).unwrap()).is_err());
    }
}
