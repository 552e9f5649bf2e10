//! Where the pack that a command runs on comes from.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::ArgMatches;
use grapnel_cook::cache::{self, Cache, Found};
use grapnel_cook::{Content, Cooked, Inputs, Profile, Watcher};
use grapnel_scene::Pack;
use indicatif::{ProgressBar, ProgressStyle};

use crate::files::Files;
use crate::game::{ContentStep, ProfileReader};
use crate::{Choices, Game};

/// A pack's file, or content to cook. It can be loaded again after its files have changed.
pub struct PackSource(Kind);

enum Kind {
    File(PathBuf),
    Content(ContentSource),
}

/// The way to list some content for one profile.
pub(crate) struct ContentSource {
    /// Where the content's paths start.
    folder: &'static Path,
    manifest: Option<Manifest>,
    steps: Vec<ContentStep>,
    matches: ArgMatches,
    profile_name: String,
    read_profile: ProfileReader,
}

struct Manifest {
    path: PathBuf,
    /// Whether it was there at the start. It is then an error for it to go, as it does while some editors save.
    is_required: bool,
}

impl ContentSource {
    pub fn new(game: &Game, matches: ArgMatches, profile_name: &str, steps: Vec<ContentStep>) -> Self {
        Self {
            folder: Path::new(game.origin().folder),
            manifest: None,
            steps,
            matches,
            profile_name: profile_name.into(),
            read_profile: game.read_profile,
        }
    }

    pub fn use_manifest_if_present(&mut self, path: PathBuf) {
        self.manifest = Some(Manifest { is_required: path.exists(), path });
    }

    /// Reads the profile and lists the content. The files that decide either are added to `inputs`.
    pub fn list(&self, inputs: &Inputs) -> Result<(Content, Profile)> {
        if let Some(path) = Profile::file(&self.profile_name) {
            inputs.watch(path);
        }
        let profile = (self.read_profile)(&self.profile_name)?;
        let mut content = Content::in_folder(self.folder);
        if let Some(Manifest { path, is_required }) = &self.manifest {
            inputs.watch(path);
            if *is_required || path.exists() {
                content = content.manifest(path);
            }
        }
        let choices =
            Choices { matches: &self.matches, profile_name: &self.profile_name, profile: &profile, inputs };
        for step in &self.steps {
            content = step(content, &choices)?;
        }
        Ok((content, profile))
    }

    fn find_or_cook(&self, inputs: &Inputs) -> Result<Pack> {
        let (content, profile) = self.list(inputs)?;
        let cache = Cache::default();
        let Found { pack, notes, not_kept } =
            with_progress(&profile, |watcher| cache.get(&content, &profile, inputs, watcher))?;
        for note in notes {
            eprintln!("warning: {note}");
        }
        if let Some(error) = not_kept {
            let folder = cache.folder.display();
            eprintln!(
                "warning: cannot keep the pack in {folder}: {error}; GRAPNEL_CACHE names another folder"
            );
        }
        Ok(pack)
    }
}

impl From<ContentSource> for PackSource {
    fn from(source: ContentSource) -> Self {
        Self(Kind::Content(source))
    }
}

impl PackSource {
    /// The pack in a file.
    pub fn file(path: &Path) -> Self {
        Self(Kind::File(path.into()))
    }

    /// Reads the pack, or finds it in the cache, or cooks it. Each file that it comes from becomes an input of `files`.
    pub fn load(&self, files: &Files) -> Result<Pack> {
        let inputs = Inputs::default();
        let pack = self.load_noting(&inputs);
        files.inputs(&inputs)?;
        pack
    }

    /// As [`Self::load`], adding each file that was read or looked for to `inputs`, even after an error.
    pub(crate) fn load_noting(&self, inputs: &Inputs) -> Result<Pack> {
        match &self.0 {
            Kind::File(path) => {
                inputs.watch(path);
                cache::read_pack(path).with_context(|| format!("cannot read {}", path.display()))
            }
            Kind::Content(source) => source.find_or_cook(inputs),
        }
    }
}

/// Cooks content without the cache, which keeps no receipt, and says what was left out of its sources.
pub(crate) fn cook_afresh(content: &Content, profile: &Profile, files: &Files) -> Result<Cooked> {
    let inputs = Inputs::default();
    let cooked = with_progress(profile, |watcher| -> Result<Cooked> {
        let sources = content.read(profile, &inputs)?;
        files.inputs(&inputs)?;
        Ok(sources.cook(watcher)?)
    })?;
    for note in &cooked.notes {
        eprintln!("warning: {note}");
    }
    Ok(cooked)
}

/// Shows a bar on a terminal while `cook` reports progress.
pub(crate) fn with_progress<T>(profile: &Profile, cook: impl FnOnce(Watcher) -> T) -> T {
    let style = ProgressStyle::with_template("Cooking for {prefix} {bar:32} {percent:>3}% {msg}");
    let bar = ProgressBar::new(1000)
        .with_style(style.expect("the template is valid"))
        .with_prefix(profile.name.clone());
    let result = cook(&|progress| {
        bar.set_position((progress.done * 1000.0) as u64);
        if bar.message() != progress.pass {
            bar.set_message(progress.pass);
        }
    });
    bar.finish_and_clear();
    result
}
