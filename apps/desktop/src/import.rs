//! A user's own world: a pack, or a manifest, a glTF file or a map to cook.

use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use grapnel_cook::{Content, Cooked, Profile, import};
use grapnel_scene::pack::Header;

use crate::files::Files;
use crate::pack_source::{cook_afresh, with_progress};

/// What a world's file holds, going by its first bytes.
#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    Pack,
    Gltf,
    /// Told by its extension.
    Manifest,
    /// Anything else, which the importer refuses unless it is a map.
    Map,
}

impl Format {
    pub fn of(path: &Path) -> Result<Self> {
        // Opening a pipe would wait for a writer.
        ensure!(path.is_file() || !path.exists(), "cannot read {}: it is not a plain file", path.display());
        let mut start = Vec::new();
        std::fs::File::open(path)
            .and_then(|file| file.take(4096).read_to_end(&mut start))
            .with_context(|| format!("cannot read {}", path.display()))?;
        Ok(if start.starts_with(&Header::MAGIC) {
            Self::Pack
        } else if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml")) {
            Self::Manifest
        } else if import::is_gltf(&start) {
            Self::Gltf
        } else {
            Self::Map
        })
    }
}

/// The options that choose how a glTF file or a map is read.
#[derive(clap::Args, Default)]
pub struct ImportArgs {
    /// Multiply a glTF file's lengths, to make them metres
    #[arg(long, value_name = "FACTOR", value_parser = parse_scale)]
    scale: Option<f32>,
    /// Let a glTF file name files outside its own folder
    #[arg(long)]
    allow_outside: bool,
    /// Another folder in which to look for a map's WADs and palette
    #[arg(long, value_name = "DIR")]
    search: Vec<PathBuf>,
}

fn parse_scale(text: &str) -> Result<f32, &'static str> {
    text.parse()
        .ok()
        .filter(|scale| (1e-6..=1e6).contains(scale))
        .ok_or("expected a number from 0.000001 to 1000000")
}

impl ImportArgs {
    /// Refuses an option that would change nothing for any of the files in `worlds`.
    pub(crate) fn check(&self, worlds: &[PathBuf]) -> Result<()> {
        let formats = worlds.iter().map(|path| Format::of(path)).collect::<Result<Vec<_>>>()?;
        let options = [
            (self.scale.is_some(), "--scale", Format::Gltf, "a glTF file"),
            (self.allow_outside, "--allow-outside", Format::Gltf, "a glTF file"),
            (!self.search.is_empty(), "--search", Format::Map, "a BSP map"),
        ];
        for (given, option, format, name) in options {
            if given && !formats.contains(&format) {
                match worlds {
                    [path] => bail!("{option} applies only to {name}, and {} is not one", path.display()),
                    _ => bail!("{option} applies only to {name}, and none is named"),
                }
            }
        }
        Ok(())
    }

    fn options(&self) -> import::Options {
        import::Options { scale: self.scale, allow_outside: self.allow_outside, search: self.search.clone() }
    }

    /// What a manifest lists, or a glTF file or a map alone.
    pub(crate) fn content(&self, path: &Path) -> Result<Content> {
        Ok(match Format::of(path)? {
            Format::Manifest => Content::new().manifest(path),
            _ => Content::for_viewing(path, self.options()),
        })
    }

    /// Cooks a file, and says what was left out of it.
    pub(crate) fn cook(&self, path: &Path, profile: &Profile, files: &Files) -> Result<Cooked> {
        if Format::of(path)? == Format::Manifest {
            return cook_afresh(&Content::new().manifest(path), profile, files);
        }
        let opened = import::open(path, profile, &self.options())?;
        for input in &opened.files {
            files.input(input)?;
        }
        let imported = with_progress(profile, |watcher| opened.cook(watcher))?;
        for note in &imported.notes {
            eprintln!("warning: {}: {note}", path.display());
        }
        Ok(imported.cooked)
    }
}
