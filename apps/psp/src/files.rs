//! Files on the Memory Stick.

use core::fmt;

use grapnel_console::Folders;
use grapnel_console::files::{self, Error};
use psp::sys::{self, IoOpenFlags, IoWhence, SceUid};

use crate::system::Shared;

/// An emulator's runner collects reports from the root.
pub const FOLDERS: Folders<Folder> =
    Folders { program: Folder::Program, data: Folder::Program, reports: Folder::Root };

const ROOT: &[u8] = b"ms0:/";

/// The program's folder, with its last slash. Each thread has a working folder of its own, so none is used.
static PROGRAM_FOLDER: Shared<Option<Path>> = Shared::new(None);

/// Takes the program's arguments, each terminated, of which the first is its path.
pub(crate) fn set_program(arguments: &[u8]) {
    let path = arguments.split(|&byte| byte == 0).next().unwrap_or_default();
    if let Some(slash) = path.iter().rposition(|&byte| byte == b'/') {
        PROGRAM_FOLDER.with(|folder| *folder = Some(Path::EMPTY.join(&path[..=slash])));
    }
}

/// Whether the program's folder has a file. Unlike opening it, this takes none of the few handles that there are.
#[cfg(feature = "link")]
pub(crate) fn exists(name: &str) -> bool {
    let mut status = core::mem::MaybeUninit::zeroed();
    // SAFETY: the path is terminated, and the call fills one status.
    unsafe { sys::sceIoGetstat(Folder::Program.path(name).0.as_ptr(), status.as_mut_ptr()) >= 0 }
}

/// A terminated path. It takes no heap, so that running out of memory can be logged.
#[derive(Clone, Copy)]
struct Path([u8; 256]);

impl Path {
    const EMPTY: Self = Self([0; 256]);

    /// Appends as much of `tail` as fits before the last byte, which stays zero.
    fn join(mut self, tail: &[u8]) -> Self {
        let room = self.0[..255].iter_mut().skip_while(|byte| **byte != 0);
        for (to, &from) in room.zip(tail) {
            *to = from;
        }
        self
    }
}

/// A folder that a program uses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Folder {
    /// The one with the EBOOT.
    Program,
    /// The conformance cases, inside that.
    Cases,
    /// The root of the Memory Stick.
    Root,
}

impl Folder {
    fn path(self, name: &str) -> Path {
        let root = Path::EMPTY.join(ROOT);
        let program = PROGRAM_FOLDER.with(|folder| *folder).unwrap_or(root);
        let folder = match self {
            Self::Program => program,
            Self::Cases => program.join(b"cases/"),
            Self::Root => root,
        };
        folder.join(name.as_bytes())
    }

    fn open_with(self, name: &str, flags: IoOpenFlags) -> Result<File, Error> {
        // SAFETY: the path is terminated.
        let id = unsafe { sys::sceIoOpen(self.path(name).0.as_ptr(), flags, 0o777) };
        checked(id.0).map(|_| File(id))
    }
}

impl fmt::Display for Folder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Program => "the game's folder",
            Self::Cases => "the cases folder",
            Self::Root => "the root of the Memory Stick",
        })
    }
}

impl files::Folder for Folder {
    type File = File;

    fn open(&self, name: &str) -> Result<File, Error> {
        self.open_with(name, IoOpenFlags::RD_ONLY)
    }

    fn create(&self, name: &str) -> Result<File, Error> {
        self.open_with(name, IoOpenFlags::WR_ONLY | IoOpenFlags::CREAT | IoOpenFlags::TRUNC)
    }

    fn remove(&self, name: &str) -> Result<(), Error> {
        // SAFETY: the path is terminated.
        checked(unsafe { sys::sceIoRemove(self.path(name).0.as_ptr()) }).map(drop)
    }

    #[cfg(feature = "link")]
    fn rename(&self, name: &str, new_name: &str) -> Result<(), Error> {
        let [old, new] = [name, new_name].map(|name| self.path(name));
        // SAFETY: the paths are terminated.
        checked(unsafe { sys::sceIoRename(old.0.as_ptr(), new.0.as_ptr()) }).map(drop)
    }
}

fn checked(status: i32) -> Result<usize, Error> {
    const NO_SUCH_FILE: i32 = 0x8001_0002_u32 as i32;
    usize::try_from(status)
        .map_err(|_| if status == NO_SUCH_FILE { Error::Missing } else { Error::Code(status) })
}

/// An open file. Suspending the console makes it fail, and it must then be opened again.
pub struct File(SceUid);

// An empty slice's pointer is one that the firmware rejects.
impl files::File for File {
    fn size(&mut self) -> Result<usize, Error> {
        // SAFETY: it takes no pointers.
        checked(unsafe { sys::sceIoLseek32(self.0, 0, IoWhence::End) })
    }

    fn read_at(&mut self, offset: usize, bytes: &mut [u8]) -> Result<(), Error> {
        if bytes.is_empty() {
            return Ok(());
        }
        // SAFETY: the length is that of the slice.
        let read = unsafe {
            checked(sys::sceIoLseek32(self.0, offset as i32, IoWhence::Set))?;
            checked(sys::sceIoRead(self.0, bytes.as_mut_ptr().cast(), bytes.len() as u32))?
        };
        if read == bytes.len() { Ok(()) } else { Err(Error::Short) }
    }

    fn write(&mut self, bytes: &[u8]) -> Result<(), Error> {
        if bytes.is_empty() {
            return Ok(());
        }
        // SAFETY: the length is that of the slice.
        let written = checked(unsafe { sys::sceIoWrite(self.0, bytes.as_ptr().cast(), bytes.len()) })?;
        if written == bytes.len() { Ok(()) } else { Err(Error::Short) }
    }
}

impl Drop for File {
    fn drop(&mut self) {
        // SAFETY: it takes no pointers.
        unsafe { sys::sceIoClose(self.0) };
    }
}
