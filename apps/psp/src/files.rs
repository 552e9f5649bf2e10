//! Files on the Memory Stick.

use core::fmt;

use grapnel_hal::Bytes;
use psp::sys::{self, IoOpenFlags, IoWhence, SceUid};

use crate::system::Shared;

/// The program's folder, with its last slash. Each thread has a working folder of its own, so none is used.
static FOLDER: Shared<Option<Path>> = Shared::new(None);

/// Takes the program's arguments, each terminated, of which the first is its path.
pub(crate) fn set_program(arguments: &[u8]) {
    let path = arguments.split(|&byte| byte == 0).next().unwrap_or_default();
    if let Some(slash) = path.iter().rposition(|&byte| byte == b'/') {
        FOLDER.with(|folder| *folder = Some(Path::EMPTY.join(&path[..=slash])));
    }
}

/// A terminated path. It takes no heap, so that running out of memory can be logged.
#[derive(Clone, Copy)]
struct Path([u8; 256]);

impl Path {
    const EMPTY: Self = Self([0; 256]);

    /// `name` lies beside the program unless it names a device, as `ms0:/done` does.
    fn new(name: &str) -> Self {
        if name.contains(':') {
            return Self::EMPTY.join(name.as_bytes());
        }
        let folder = FOLDER.with(|folder| *folder).unwrap_or_else(|| Self::EMPTY.join(b"ms0:/"));
        folder.join(name.as_bytes())
    }

    /// Appends as much of `tail` as fits before the last byte, which stays zero.
    fn join(mut self, tail: &[u8]) -> Self {
        let room = self.0[..255].iter_mut().skip_while(|byte| **byte != 0);
        for (to, &from) in room.zip(tail) {
            *to = from;
        }
        self
    }
}

/// Why a file could not be used.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Error {
    /// It is not there.
    Missing,
    /// It ended early, or the Memory Stick is full.
    Short,
    /// The firmware's error code.
    Code(i32),
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Missing => f.write_str("the file is missing"),
            Self::Short => f.write_str("the file is cut short, or the Memory Stick is full"),
            Self::Code(code) => write!(f, "the Memory Stick reports error {code:#010x}"),
        }
    }
}

fn checked(status: i32) -> Result<usize, Error> {
    const NO_SUCH_FILE: i32 = 0x8001_0002_u32 as i32;
    usize::try_from(status)
        .map_err(|_| if status == NO_SUCH_FILE { Error::Missing } else { Error::Code(status) })
}

/// An open file. Suspending the console makes it fail, and it must then be opened again.
pub struct File(SceUid);

impl File {
    /// Opens a file to read.
    pub fn open(name: &str) -> Result<Self, Error> {
        Self::with(name, IoOpenFlags::RD_ONLY)
    }

    /// Opens a file to write, emptied.
    pub fn create(name: &str) -> Result<Self, Error> {
        Self::with(name, IoOpenFlags::WR_ONLY | IoOpenFlags::CREAT | IoOpenFlags::TRUNC)
    }

    fn with(name: &str, flags: IoOpenFlags) -> Result<Self, Error> {
        // SAFETY: the path is terminated.
        let id = unsafe { sys::sceIoOpen(Path::new(name).0.as_ptr(), flags, 0o777) };
        checked(id.0).map(|_| Self(id))
    }

    /// Its length in bytes.
    pub fn size(&self) -> Result<usize, Error> {
        // SAFETY: it takes no pointers.
        checked(unsafe { sys::sceIoLseek32(self.0, 0, IoWhence::End) })
    }

    /// Fills `bytes` from `offset`.
    pub fn read_at(&self, offset: usize, bytes: &mut [u8]) -> Result<(), Error> {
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

    /// Appends `bytes`.
    pub fn write(&self, bytes: &[u8]) -> Result<(), Error> {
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

/// Reads a whole file.
pub fn read(name: &str) -> Result<Bytes, Error> {
    let file = File::open(name)?;
    let mut bytes = Bytes::zeroed(file.size()?);
    file.read_at(0, bytes.get_mut().unwrap_or_default())?;
    Ok(bytes)
}

/// Writes a whole file.
pub fn write(name: &str, bytes: &[u8]) -> Result<(), Error> {
    let file = File::create(name)?;
    // An empty slice's pointer is one that the firmware rejects.
    if bytes.is_empty() { Ok(()) } else { file.write(bytes) }
}
