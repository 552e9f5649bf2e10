//! Compiled programs: from the package, from the cache on the card, or from the console's compiler.

use std::ffi::{CStr, CString, c_char, c_void};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicPtr, Ordering};
use std::{mem, ptr};

use grapnel_console::Folders;
use grapnel_console::files::{Folder, StdFolder};
use grapnel_gxm::api::Stage;
use grapnel_gxm::programs::{SOURCES, Source};
use grapnel_hal::{Bytes, Error, Result};
use vitasdk_sys::*;

use crate::boot;

/// Where the tools that extract it from the firmware put it.
const MODULES: [&CStr; 2] = [c"ur0:data/libshacccg.suprx", c"ur0:data/external/libshacccg.suprx"];

pub fn compiled(source: &Source, folders: &Folders<StdFolder>) -> Result<Bytes> {
    let name = source.cache_name();
    let [packaged, cache] = [&folders.program, &folders.data].map(|folder| folder.child("shaders"));
    let mut stored = [&packaged, &cache].into_iter().filter_map(|folder| folder.read(&name).ok());
    if let Some(bytes) = stored.find(is_whole) {
        return Ok(bytes);
    }
    let done = SOURCES.iter().take_while(|other| other.name != source.name).count();
    boot::note(boot::Stage::Shaders);
    boot::show(&format_args!("{}\n\n{} of {}", boot::Stage::Shaders.words(), done + 1, SOURCES.len()));
    let bytes = compile(source)?;
    // Without a cache it only starts more slowly next time.
    _ = cache.write(&name, &bytes);
    // To show this stage between each two programs would flash the whole screen.
    boot::note(boot::Stage::Memory);
    Ok(bytes)
}

fn is_whole(bytes: &Bytes) -> bool {
    let program = bytes.as_ptr().cast();
    // SAFETY: each call reads no more than the 16 bytes at the start of a program.
    bytes.len() >= 16
        && unsafe {
            sceGxmProgramCheck(program) >= 0 && sceGxmProgramGetSize(program) as usize <= bytes.len()
        }
}

fn load() -> bool {
    unsafe extern "C" {
        fn malloc(len: u32) -> *mut c_void;
        fn free(block: *mut c_void);
    }
    // SAFETY: the paths are terminated and the other pointers may be null. The allocator is newlib's.
    unsafe {
        let start = |path: &&CStr| {
            sceKernelLoadStartModule(path.as_ptr(), 0, ptr::null_mut(), 0, ptr::null_mut(), ptr::null_mut())
                >= 0
        };
        if !MODULES.iter().any(start) {
            return false;
        }
        // What this returns is not documented as a status, and vitaShaRK ignores it.
        sceShaccCgSetDefaultAllocator(Some(malloc), Some(free));
        true
    }
}

fn compile(source: &Source) -> Result<Bytes> {
    static LOADED: OnceLock<bool> = OnceLock::new();
    /// The callback that gives the compiler its text has no argument of ours.
    static FILE: AtomicPtr<SceShaccCgSourceFile> = AtomicPtr::new(ptr::null_mut());
    extern "C" fn open(
        _: *const c_char,
        _: *const SceShaccCgSourceLocation,
        _: *const SceShaccCgCompileOptions,
        _: *mut *const c_char,
    ) -> *mut SceShaccCgSourceFile {
        FILE.load(Ordering::Relaxed)
    }

    if !LOADED.get_or_init(load) {
        let advice = "Install it, or use a package that was built with --shaders.";
        return Err(Error::Unavailable(format!(
            "There is no shader compiler at {}. {advice}",
            MODULES[0].to_string_lossy()
        )));
    }
    let failed = |cause: &str| Error::Device(format!("{} does not compile: {cause}", source.name));
    // The compiler is known to work only on text that is terminated, although it is also given the length.
    let text = CString::new(source.text).map_err(|_| failed("its text holds a NUL"))?;
    let mut file = SceShaccCgSourceFile {
        fileName: c"program.cg".as_ptr(),
        text: text.as_ptr(),
        size: source.text.len() as u32,
    };
    // SAFETY: zero is valid for both structures, `file` and `text` outlive the call, and the output is read within the
    // lengths that it gives before it is destroyed.
    unsafe {
        let (mut options, mut callbacks): (SceShaccCgCompileOptions, SceShaccCgCallbackList) = mem::zeroed();
        sceShaccCgInitializeCompileOptions(&mut options);
        (options.mainSourceFile, options.entryFunctionName) = (file.fileName, c"main".as_ptr());
        options.targetProfile =
            if source.stage == Stage::Vertex { SCE_SHACCCG_PROFILE_VP } else { SCE_SHACCCG_PROFILE_FP };
        // The rest are as vitaShaRK sets them, since those are known to work.
        options.macroDefinitions = ptr::null();
        options.locale = SCE_SHACCCG_ENGLISH;
        options.useFx = 1;
        options.optimizationLevel = 2;
        options.useFastmath = 0;
        options.useFastprecision = 0;
        options.useFastint = 0;
        options.warningLevel = 0;
        options.performanceWarnings = 0;
        options.pedantic = 0;
        sceShaccCgInitializeCallbackList(&mut callbacks, SCE_SHACCCG_TRIVIAL);
        callbacks.openFile = Some(open);
        FILE.store(&mut file, Ordering::Relaxed);

        let output =
            sceShaccCgCompileProgram(&options, &callbacks, 0).as_ref().ok_or_else(|| failed("no output"))?;
        let result = if output.programData.is_null() {
            let messages = (0..output.diagnosticCount as usize)
                .map(|n| CStr::from_ptr((*output.diagnostics.add(n)).message));
            Err(failed(&messages.map(CStr::to_string_lossy).collect::<Vec<_>>().join("\n")))
        } else {
            Ok(Bytes::copy_of(std::slice::from_raw_parts(output.programData, output.programSize as usize)))
        };
        sceShaccCgDestroyCompileOutput(output);
        result
    }
}
