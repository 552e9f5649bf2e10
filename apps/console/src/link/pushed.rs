//! The files that the desk sends. Each is written under a name of its own in the data folder, so a cut transfer
//! touches nothing that is in use.

use alloc::{format, string::String, vec::Vec};

use grapnel_link::message::Upload;
use grapnel_runtime::Result;
use grapnel_runtime::anyhow::{Context, ensure};
use grapnel_scene::pack::Header;

use super::{BUILD, ProgramFile};
use crate::files::{Error, File, Folder};
use crate::{Folders, PACK};

/// A new pack goes in whichever of these is not in use.
const PACKS: [&str; 2] = ["pushed-a.pack", "pushed-b.pack"];
/// Names the pushed pack that is in use, and the package that it was pushed to.
const RECORD: &str = "pushed.txt";
const NEW_PROGRAM: &str = "program.new";
const OLD_PROGRAM: &str = "program.old";

/// Which pushed pack stands in for the package's, if any does.
#[derive(Clone, Copy)]
pub struct PushedPack(Option<&'static str>);

impl PushedPack {
    pub const NONE: Self = Self(None);

    /// The pack that was last pushed, unless another package has been installed since.
    pub fn find<F: Folder>(folders: &Folders<F>) -> Self {
        let Ok(record) = folders.data.read(RECORD) else { return Self::NONE };
        Self(PACKS.into_iter().find(|name| *record == *record_of(name, folders).as_bytes()))
    }

    /// Its file in the data folder.
    pub fn name(self) -> Option<&'static str> {
        self.0
    }

    /// Where the pack after it goes.
    pub fn next(self) -> Self {
        Self(Some(PACKS[usize::from(self.0 == Some(PACKS[0]))]))
    }

    pub fn open<F: Folder>(self, folders: &Folders<F>) -> Result<F::File> {
        match self.0 {
            Some(name) => folders.data.open(name).context(name),
            None => folders.program.open(PACK).context(PACK),
        }
    }

    /// Makes it the pack of later runs. If this is cut short, they use the package's.
    pub fn remember<F: Folder>(self, folders: &Folders<F>) -> Result<()> {
        folders.data.write(RECORD, record_of(self.0.unwrap_or(PACK), folders).as_bytes()).context(RECORD)
    }

    /// A file that stays only takes room, until the next push replaces it.
    pub fn remove(self, data: &impl Folder) {
        _ = self.0.map(|name| data.remove(name));
    }
}

fn record_of<F: Folder>(name: &str, folders: &Folders<F>) -> String {
    // A pack's header holds a checksum of all of it.
    let mut header = [0; Header::LEN];
    _ = folders.program.open(PACK).and_then(|mut file| file.read_at(0, &mut header));
    format!("{name} replaces pack {:08x} of {BUILD}\n", crc32fast::hash(&header))
}

/// A file that is arriving.
pub struct Receiver<F: Folder> {
    upload: Upload,
    folder: F,
    name: &'static str,
    file: F::File,
    /// What the rest of the file must start with.
    magic: Vec<u8>,
}

impl<F: Folder> Receiver<F> {
    pub fn for_pack(folder: F, pack: PushedPack) -> Result<Self> {
        Self::new(Upload::Pack, folder, pack.0.unwrap_or(PACKS[0]), &Header::MAGIC)
    }

    pub fn for_program(folder: F, program: &ProgramFile) -> Result<Self> {
        let name = &program.name;
        ensure!(folder.has(name) != Ok(false), "there is no {name} in {folder} to replace");
        Self::new(Upload::Program, folder, NEW_PROGRAM, program.magic)
    }

    fn new(upload: Upload, folder: F, name: &'static str, magic: &[u8]) -> Result<Self> {
        Ok(Self { upload, file: folder.create(name).context(name)?, folder, name, magic: magic.into() })
    }

    pub fn write(&mut self, bytes: &[u8]) -> Result<()> {
        let len = self.magic.len().min(bytes.len());
        ensure!(self.magic.drain(..len).eq(bytes[..len].iter().copied()), "{WRONG_KIND}");
        self.file.write(bytes).context(self.name)
    }

    /// Closes the whole file, and says what it is.
    pub fn close(self) -> Result<Upload> {
        let (upload, is_whole) = (self.upload, self.magic.is_empty());
        if !is_whole {
            self.abandon();
        }
        ensure!(is_whole, "{WRONG_KIND}");
        Ok(upload)
    }

    pub fn abandon(self) {
        drop(self.file);
        _ = self.folder.remove(self.name);
    }
}

const WRONG_KIND: &str = "the file is neither a pack nor a program for this console";

/// Puts the program that has arrived in place of the old one. A card cannot rename one file over another, so the old
/// one steps aside first, and comes back if the new one cannot follow.
pub fn replace_program(folder: &impl Folder, program: &ProgramFile) -> Result<()> {
    let name = &program.name;
    _ = folder.remove(OLD_PROGRAM);
    (program.set_open)(false);
    let replaced = folder.rename(name, OLD_PROGRAM).and_then(|()| -> Result<(), Error> {
        folder.rename(NEW_PROGRAM, name).inspect_err(|_| _ = folder.rename(OLD_PROGRAM, name))
    });
    (program.set_open)(true);
    _ = folder.remove(if replaced.is_ok() { OLD_PROGRAM } else { NEW_PROGRAM });
    replaced.with_context(|| name.clone())
}
