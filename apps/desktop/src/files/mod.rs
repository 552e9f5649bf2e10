//! The files of one command: what it reads, and what it may write.
//!
//! A command has one [`Files`]. It claims each output from it before its slow work, and reads each input
//! through it. An output is refused if it is an input by any name, if its extension is another kind's, or if
//! a file of another [`Kind`] is there. Inputs and outputs may be declared in either order.

mod folder;
mod kind;
mod target;

use std::cell::RefCell;
use std::collections::HashMap;
use std::fmt::Display;
use std::io::Cursor;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use file_id::{FileId, get_file_id};
use grapnel_cook::Inputs;
use grapnel_hal::{Capture, Image, Size};

pub use self::folder::Folder;
pub use self::kind::Kind;
use self::target::Target;

/// The inputs and outputs of one command.
#[derive(Default)]
pub struct Files {
    /// Each input, under the name that the user gave it.
    inputs: RefCell<HashMap<FileId, PathBuf>>,
    outputs: RefCell<Vec<Claim>>,
}

struct Claim {
    name: PathBuf,
    target: Target,
    /// The plain file that is there now.
    existing: Option<FileId>,
}

/// A place that a command may write one kind of file to.
pub struct Output {
    name: PathBuf,
    kind: Kind,
    is_stream: bool,
}

impl Files {
    /// Declares an input that is read by other means. A missing one is left for its reader to report.
    pub fn input(&self, path: &Path) -> Result<()> {
        let Some(id) = plain_file_id(path) else { return Ok(()) };
        if let Some(claim) = self.outputs.borrow().iter().find(|claim| claim.existing == Some(id)) {
            return Err(replaces_input(path)).with_context(|| cannot_write(&claim.name));
        }
        self.inputs.borrow_mut().insert(id, path.into());
        Ok(())
    }

    /// Declares each file that a cook has read.
    pub fn inputs(&self, inputs: &Inputs) -> Result<()> {
        inputs.files().iter().try_for_each(|path| self.input(path))
    }

    /// Reads an input.
    pub fn read(&self, path: &Path) -> Result<Vec<u8>> {
        self.input(path)?;
        std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))
    }

    /// Reads an input that is a picture.
    pub fn read_image(&self, path: &Path) -> Result<Image> {
        let bytes = self.read(path)?;
        let decoded =
            image::load_from_memory(&bytes).with_context(|| path.display().to_string())?.into_rgba8();
        Ok(Image::from_fn(Size::new(decoded.width(), decoded.height()), |x, y| decoded[(x, y)].0.into()))
    }

    /// Reads an input that is a capture.
    pub fn read_capture(&self, path: &Path) -> Result<Capture> {
        Capture::decode(&self.read(path)?).with_context(|| path.display().to_string())
    }

    /// Claims `path` for a file of `kind`. Nothing on the disk changes yet.
    pub fn output(&self, path: &Path, kind: Kind) -> Result<Output> {
        self.claim(path, kind).with_context(|| cannot_write(path))
    }

    fn claim(&self, path: &Path, kind: Kind) -> Result<Output> {
        let target = Target::of(path)?;
        let existing = plain_file_id(target.file().unwrap_or(path));
        if let Some(input) = existing.and_then(|id| self.inputs.borrow().get(&id).cloned()) {
            return Err(replaces_input(&input));
        }
        kind.check_name(path)?;
        if let Some(file) = target.file() {
            kind.check_name(file)?;
            kind.check_contents(file)?;
            target::check_writable(file)?;
            if let Some(other) = self.outputs.borrow().iter().find(|claim| claim.target == target) {
                bail!("the command's other output, {}, is the same file", other.name.display());
            }
        }
        let output = Output { name: path.into(), kind, is_stream: target.file().is_none() };
        self.outputs.borrow_mut().push(Claim { name: path.into(), target, existing });
        Ok(output)
    }

    /// Prints a line of results: on the standard output, or on the standard error if a file goes there.
    pub fn print(&self, line: impl Display) {
        if self.outputs.borrow().iter().any(|claim| claim.target == Target::Stdout) {
            eprintln!("{line}");
        } else {
            println!("{line}");
        }
    }

    fn is_input(&self, path: &Path) -> bool {
        plain_file_id(path).is_some_and(|id| self.inputs.borrow().contains_key(&id))
    }
}

impl Output {
    /// Whether it is a pipe or a device, which has no folder for other files to go in.
    pub fn is_stream(&self) -> bool {
        self.is_stream
    }

    /// Writes all of `bytes`, or leaves the old file as it was.
    pub fn write(&self, bytes: &[u8]) -> Result<()> {
        let attempt = || {
            let target = Target::of(&self.name)?;
            // The slow work may have taken long enough for another file to arrive.
            if let Some(file) = target.file() {
                self.kind.check_contents(file)?;
            }
            target.write(bytes)
        };
        attempt().with_context(|| cannot_write(&self.name))
    }

    /// Writes a picture as a PNG.
    pub fn write_png(&self, picture: &Image) -> Result<()> {
        let Size { width, height } = picture.size();
        let mut png = Cursor::new(Vec::new());
        let (color, format) = (image::ColorType::Rgba8, image::ImageFormat::Png);
        image::write_buffer_with_format(&mut png, picture.bytes(), width, height, color, format)?;
        self.write(png.get_ref())
    }
}

/// Replaces a file that the program names and keeps for itself, such as a save, whatever it holds now.
pub(crate) fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    Target::of(path).and_then(|target| target.write(bytes)).with_context(|| cannot_write(path))
}

fn plain_file_id(path: &Path) -> Option<FileId> {
    get_file_id(path).ok().filter(|_| path.is_file())
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

fn replaces_input(input: &Path) -> anyhow::Error {
    anyhow::anyhow!("that would replace {}, which this command reads", input.display())
}
