//! The kinds of file that commands write, and how each is known by its name and by its contents.

use std::fs::File;
use std::io::{ErrorKind, Read};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use grapnel_hal::Capture;
use grapnel_scene::pack::Header;

/// How many of a file's first bytes [`Kind::matches`] is shown.
const START: u64 = 16 * 1024;

/// Extensions that say what a file is, a family to a line. Any other, or none, suits every kind.
const KNOWN_EXTENSIONS: &str = "pack cap capture
    png gif jpg jpeg tga bmp webp avif tif tiff svg ico psd ktx ktx2 dds exr hdr
    glb gltf obj fbx dae stl ply blend mdl
    bsp map wad lmp lit
    wav ogg mp3 flac opus mp4 webm mkv mov
    txt md json toml yaml yml xml cfg ini csv html htm css js rs py sh pdf
    zip gz tar 7z exe wasm pbp vpk 3dsx";

/// One kind of file.
#[derive(Clone, Copy)]
pub struct Kind {
    /// What messages call it, with its article.
    pub name: &'static str,
    /// Its extensions in lower case, the usual one first.
    pub extensions: &'static [&'static str],
    /// Whether a file that starts with these bytes is of this kind.
    pub matches: fn(&[u8]) -> bool,
}

impl Kind {
    /// A PNG picture.
    pub const PNG: Self =
        Self { name: "a PNG", extensions: &["png"], matches: |start| start.starts_with(b"\x89PNG") };
    /// A GIF clip.
    pub const GIF: Self =
        Self { name: "a GIF", extensions: &["gif"], matches: |start| start.starts_with(b"GIF8") };
    /// A WAV recording.
    pub const WAV: Self = Self {
        name: "a WAV",
        extensions: &["wav"],
        matches: |start| start.starts_with(b"RIFF") && start.get(8..12) == Some(b"WAVE"),
    };
    /// A cooked world.
    pub const PACK: Self =
        Self { name: "a pack", extensions: &["pack"], matches: |start| start.starts_with(&Header::MAGIC) };
    /// A frame with its resources.
    pub const CAPTURE: Self = Self {
        name: "a capture",
        extensions: &["cap", "capture"],
        matches: |start| start.starts_with(&Capture::MAGIC),
    };

    /// Refuses a name whose extension promises another kind.
    pub(super) fn check_name(&self, path: &Path) -> Result<()> {
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let is_known = KNOWN_EXTENSIONS.split_whitespace().any(|known| known == extension);
        ensure!(
            !is_known || self.extensions.contains(&extension.as_str()),
            "this command writes {}, not a .{extension} file; end the name in .{}",
            self.name,
            self.extensions[0]
        );
        Ok(())
    }

    /// Refuses to replace a plain file of another kind. An empty one has nothing to lose.
    pub(super) fn check_contents(&self, path: &Path) -> Result<()> {
        let mut start = Vec::new();
        match File::open(path).and_then(|file| file.take(START).read_to_end(&mut start)) {
            Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {}
            read => _ = read.context("what is there now cannot be read")?,
        }
        let replaceable = start.is_empty() || (self.matches)(&start);
        ensure!(replaceable, "a file is there that is not {}; move it, or choose another name", self.name);
        Ok(())
    }
}
