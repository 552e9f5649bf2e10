//! The tables that make a program a module that the firmware can load, and its entry point.

use core::ffi::c_void;
use core::ptr;

use psp::Align16;
use psp::sys::{SceLibAttr, SceLibraryEntry, SceLibraryEntryTable, SceModuleInfo};

use crate::system::{self, Thread};
use crate::{failure, files, fpu, heap};

// The linker script puts the export and import tables between these markers.
core::arch::global_asm!(
    r#".irp table, ent, stub
        .section .lib.\table\().top, "a"
        .balign 4
        .word 0
        .global grapnel_\table\()_start
        grapnel_\table\()_start:
        .section .lib.\table\().btm, "a"
        .balign 4
        .global grapnel_\table\()_end
        grapnel_\table\()_end:
        .word 0
    .endr"#
);

// A PRX is one segment, so all its parts must lie in the file as they do in memory. The linker sees to that only
// if the first part is as strictly aligned as any static. The loader promises no more than 256.
core::arch::global_asm!(
    r#".pushsection .text.grapnel_alignment, "axR"
    .balign 256
    .word 0
    .popsection"#
);

// Generic code leaves many functions that are alike, and one copy of each is enough.
#[link(kind = "link-arg", name = "--icf=all", modifiers = "+verbatim")]
unsafe extern "C" {}

unsafe extern "C" {
    static _gp: u8;
    static grapnel_ent_start: u8;
    static grapnel_ent_end: u8;
    static grapnel_stub_start: u8;
    static grapnel_stub_end: u8;
}

#[unsafe(link_section = ".rodata.sceModuleInfo")]
static INFO: Align16<SceModuleInfo> = Align16(SceModuleInfo {
    mod_attribute: 0,
    mod_version: [1, 0],
    mod_name: SceModuleInfo::name("Grapnel"),
    terminal: 0,
    gp_value: &raw const _gp,
    ent_top: &raw const grapnel_ent_start,
    ent_end: &raw const grapnel_ent_end,
    stub_top: &raw const grapnel_stub_start,
    stub_end: &raw const grapnel_stub_end,
});

#[used]
#[unsafe(link_section = ".lib.ent")]
static EXPORTS: SceLibraryEntry = SceLibraryEntry {
    name: ptr::null(),
    version: (1, 0),
    attribute: SceLibAttr::SCE_LIB_IS_SYSLIB,
    entry_len: 4,
    var_count: 1,
    func_count: 1,
    entry_table: &EXPORTED,
};

#[unsafe(link_section = ".rodata.sceResident")]
static EXPORTED: SceLibraryEntryTable = SceLibraryEntryTable {
    module_start_nid: 0xd632_acdb,
    module_info_nid: 0xf01d_73a7,
    module_start,
    module_info: &INFO.0,
};

/// The firmware passes the program's path. It expects a quick return, so the work goes to a thread.
///
/// No code of the program runs before this, and it runs on a thread that the firmware made, with traps on.
#[unsafe(no_mangle)]
extern "C" fn module_start(len: usize, arguments: *mut c_void) -> isize {
    fpu::clear();
    fpu::Slot::reserve().record();
    if !arguments.is_null() {
        // SAFETY: the firmware gives `len` bytes there.
        files::set_program(unsafe { core::slice::from_raw_parts(arguments.cast(), len) });
    }
    Thread::with_stack(c"main", system::MAIN_PRIORITY, 256 << 10, main_thread);
    0
}

fn main_thread() -> ! {
    failure::show_screen();
    heap::init();
    system::init();
    (crate::GRAPNEL_ENTRY.main)()
}
