//! Cooks glTF models and GoldSrc and Quake maps.

mod bsp;
mod files;
mod gltf;
pub(crate) mod images;
mod layers;
pub(crate) mod scenery;
pub(crate) mod shape;
pub(crate) mod sides;
mod simplify;
pub(crate) mod spawn;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::Instant;

use grapnel_hal::{Texture, TextureFormat};

use self::files::Files;
pub(crate) use self::gltf::rig::read_rig;
use crate::ir::{Model, Surface, World};
use crate::profile::PostPass;
use crate::{Cooked, Inputs, Profile, Source, Watcher};

/// The most triangles that a file may draw, counting each use of a mesh.
const MOST_TRIANGLES: usize = 2_000_000;

/// The cause of a failure, in words for the file's author.
type Result<T, E = String> = std::result::Result<T, E>;

/// What a file had that the pack has not, each said once.
pub(crate) type Notes = BTreeSet<String>;

/// How to read a file.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Multiplies a glTF's lengths. Without it a level stays as it is, and a model is brought to a size that shows.
    pub scale: Option<f32>,
    /// Whether a glTF may name files outside its own folder.
    pub allow_outside: bool,
    /// More folders in which to look for a map's WADs and palette.
    pub search: Vec<PathBuf>,
}

/// What a file is read for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Purpose {
    /// The viewer, which shows a map whole and may take a glTF for a model to orbit.
    Viewing,
    /// A game. Unless a map is to stay `whole`, its brush entities become models.
    Game { whole: bool, deathmatch: bool },
}

/// Why a file did not become a pack.
#[derive(Debug, thiserror::Error)]
#[error("cannot cook {}: {cause}", path.display())]
pub struct ImportError {
    /// The file.
    pub path: PathBuf,
    /// What is wrong with it.
    pub cause: String,
}

/// A cooked file.
pub struct Imported {
    /// Its pack and receipt.
    pub cooked: Cooked,
    /// What was left out or changed.
    pub notes: Vec<String>,
}

/// Cooks the glTF or BSP file at `path`, whichever its contents say that it is.
pub fn cook(
    path: &Path,
    profile: &Profile,
    options: &Options,
    watcher: Watcher,
) -> Result<Imported, ImportError> {
    open(path, profile, options)?.cook(watcher)
}

/// A file that has been read, and is yet to go through the passes, which take most of the time.
pub struct Opened {
    /// The file itself and each that was read with it, such as its buffers, images and WADs.
    pub files: Vec<PathBuf>,
    path: PathBuf,
    source: Source,
    profile: Profile,
    notes: Notes,
    seconds: f64,
}

/// Does the first half of [`cook`], so that a caller can learn which files a source uses.
pub fn open(path: &Path, profile: &Profile, options: &Options) -> Result<Opened, ImportError> {
    let (start, mut notes) = (Instant::now(), Notes::new());
    let inputs = Inputs::default();
    let source = read_for(Purpose::Viewing, path, profile, options, &inputs, &mut notes)
        .map_err(|cause| ImportError { path: path.into(), cause })?;
    let seconds = start.elapsed().as_secs_f64();
    let profile = suited(profile, &source.world, &mut notes);
    Ok(Opened { files: inputs.files(), path: path.into(), source, profile, notes, seconds })
}

impl Opened {
    /// Does the second half of [`cook`].
    pub fn cook(self, watcher: Watcher) -> Result<Imported, ImportError> {
        let Self { path, source, profile, notes, seconds, .. } = self;
        let mut cooked = crate::cook(&profile, || source, watcher)
            .map_err(|error| ImportError { path, cause: error.to_string() })?;
        cooked.receipt.passes[0].seconds += seconds;
        let notes = notes.into_iter().chain(cooked.notes.iter().cloned()).collect();
        Ok(Imported { cooked, notes })
    }
}

/// Reads the file at `path` as a game's level, with its markers, and adds to `notes` what it leaves out or changes.
pub fn read_level(
    path: &Path,
    profile: &Profile,
    inputs: &Inputs,
    notes: &mut BTreeSet<String>,
) -> Result<Source> {
    let purpose = Purpose::Game { whole: true, deathmatch: false };
    read_for(purpose, path, profile, &Options::default(), inputs, notes)
}

/// Reads binary glTF that names no other file as a model.
pub(crate) fn model_from_glb(bytes: &[u8], profile: &Profile) -> Result<Model> {
    let (options, inputs) = (Options::default(), Inputs::default());
    let files = &mut Files::beside(Path::new(""), &options, Purpose::Viewing, &inputs);
    gltf::read_model(bytes, files, &crate::model::Options::default(), profile, &mut Notes::new())
}

/// Reads the file at `path` as a model, with the nodes that `options` choose.
pub fn read_model(
    path: &Path,
    options: &crate::model::Options,
    profile: &Profile,
    inputs: &Inputs,
    notes: &mut Notes,
) -> Result<Model> {
    let reach = Options { allow_outside: options.allow_outside, ..Options::default() };
    let files = &mut Files::beside(path, &reach, Purpose::Game { whole: true, deathmatch: false }, inputs);
    let bytes = files.read(path).map_err(|error| error.to_string())?;
    if bsp::is_map(&bytes) {
        return bsp::read_model(&bytes, files, notes);
    }
    if !is_gltf(&bytes) {
        return Err("a model must be glTF 2.0 (.glb, .gltf) or a Quake item (.bsp)".into());
    }
    gltf::read_model(trim_text(&bytes), files, options, profile, notes)
}

/// Whether a file that starts with these bytes would be read as glTF.
pub fn is_gltf(start: &[u8]) -> bool {
    start.starts_with(b"glTF") || trim_text(start).starts_with(b"{")
}

fn trim_text(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(bytes).trim_ascii_start()
}

/// Reads the file at `path` into a world, and adds to `notes` what it leaves out or changes.
pub fn read(
    path: &Path,
    profile: &Profile,
    options: &Options,
    notes: &mut BTreeSet<String>,
) -> Result<Source> {
    read_for(Purpose::Viewing, path, profile, options, &Inputs::default(), notes)
}

pub(crate) fn read_for(
    purpose: Purpose,
    path: &Path,
    profile: &Profile,
    options: &Options,
    inputs: &Inputs,
    notes: &mut Notes,
) -> Result<Source> {
    let files = &mut Files::beside(path, options, purpose, inputs);
    for folder in &files.options.search {
        folder
            .read_dir()
            .map_err(|error| format!("{} {}: {error}", files.option("search"), folder.display()))?;
    }
    let bytes = files.read(path).map_err(|error| error.to_string())?;
    let text = trim_text(&bytes);
    let (world, lit) = match &bytes[..] {
        _ if bsp::is_map(&bytes) => (bsp::read(&bytes, files, notes)?, true),
        [b'g', b'l', b'T', b'F', ..] => (gltf::read(&bytes, files, profile, notes)?, false),
        _ if text.starts_with(b"{") => (gltf::read(text, files, profile, notes)?, false),
        [b'I' | b'Q' | b'R' | b'V', b'B', b'S', b'P', ..] => {
            let kind = String::from_utf8_lossy(&bytes[..4]);
            return Err(format!(
                "it is a map in the {kind} format; only BSP2 and versions 29 and 30 are read"
            ));
        }
        [] => return Err("it is empty".into()),
        _ => return Err("it is neither glTF 2.0 (.glb, .gltf) nor a BSP map of version 29 or 30".into()),
    };
    if world.patches.is_empty() && world.figure.is_none() {
        let reasons: String = notes.iter().map(|note| format!("; {note}")).collect();
        return Err(format!("it has no triangles to draw{reasons}"));
    }
    let name = path.file_name().unwrap_or_default().to_string_lossy().into();
    Ok(Source { name, hash: inputs.record().contents_hash(), world, lit })
}

/// `profile` without colour grading, and with full mips of textures that leave half the pack free.
pub(crate) fn suited(profile: &Profile, world: &World, notes: &mut Notes) -> Profile {
    let mut suited = profile.clone();
    suited.air.post.retain(|pass| *pass == PostPass::SpeedBlur);
    suited.textures.levels = Texture::MAX_LEVELS;
    let one_bit =
        matches!(suited.textures.alpha_format, TextureFormat::Rgba5551 | TextureFormat::Rgba5551Tiled);
    if one_bit && world.surfaces.iter().any(|surface| surface.alpha.is_clear()) {
        suited.textures.alpha_format = TextureFormat::Rgba8;
    }
    let allowed = profile.limits.pack_bytes as usize / 2;
    while suited.textures.side > 32 && images::stored_bytes(world, &suited.textures) > allowed {
        suited.textures.side /= 2;
    }
    if suited.textures.side != profile.textures.side {
        notes.insert(format!(
            "textures are reduced to {} texels a side to fit the pack",
            suited.textures.side
        ));
    }
    suited
}

/// The index of `surface`, which is added if it is new.
pub(crate) fn share_surface(surfaces: &mut Vec<Surface>, surface: Surface) -> usize {
    surfaces.iter().position(|other| *other == surface).unwrap_or_else(|| {
        surfaces.push(surface);
        surfaces.len() - 1
    })
}

/// Item `index` of a file's list of `kind`.
fn item<'a, T>(items: &'a [T], index: usize, kind: &str) -> Result<&'a T> {
    items.get(index).ok_or_else(|| format!("it names {kind} {index}, but has only {}", items.len()))
}

fn too_many_triangles() -> String {
    format!("it draws more than {MOST_TRIANGLES} triangles, which is the limit")
}
