//! What a command is given to do its work with.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, ensure};
use clap::ArgMatches;
use grapnel_cook::{Content, Profile};
use grapnel_hal::Device;
use grapnel_runtime::Program;

use crate::args::{PackArgs, VisibilityArgs};
use crate::files::Files;
use crate::game::ContentStep;
use crate::import::Format;
use crate::pack_source::ContentSource;
use crate::registry::Registry;
use crate::unattended::{FrameArgs, Launcher, UnattendedRun};
use crate::{Game, ImportArgs, PackSource, WindowArgs, window};

/// The file in a game's folder that lists its content.
const MANIFEST: &str = "content.toml";
/// The profile that is used when none is named.
pub const DEFAULT_PROFILE: &str = "desktop";

/// One run of one command: the game, the backends, and the files that are read and written.
pub struct Invocation<'a> {
    pub(crate) game: &'a Game,
    pub(crate) matches: &'a ArgMatches,
    /// The game's own options, as its `App` gets them.
    pub(crate) options: Vec<(String, String)>,
    pub(crate) registry: Registry,
    pub(crate) files: Files,
}

impl<'a> Invocation<'a> {
    pub(crate) fn new(game: &'a Game, matches: &'a ArgMatches, options: Vec<(String, String)>) -> Self {
        Self { game, matches, options, registry: Registry::with(&game.drivers), files: Files::default() }
    }

    /// Reads the command's inputs, and keeps its outputs from replacing them.
    pub fn files(&self) -> &Files {
        &self.files
    }

    /// A pack's file as it is, or a manifest, a glTF file or a map to be cooked for `profile`.
    pub fn file_source(&self, path: &Path, profile: Option<&str>, import: &ImportArgs) -> Result<PackSource> {
        import.check(&[path.into()])?;
        if Format::of(path)? == Format::Pack {
            ensure!(profile.is_none(), "--profile cannot change {}, which is cooked already", path.display());
            return Ok(PackSource::file(path));
        }
        Ok(self.fixed_source(import.content(path)?, profile.unwrap_or(DEFAULT_PROFILE)).into())
    }

    /// Runs `program` in a window until that is closed. The pack is cooked again whenever one of its files changes.
    pub fn play(&self, program: Program, source: PackSource, window: &WindowArgs) -> Result<()> {
        window::run(self, &|_| program, source, window)
    }

    /// Content that no option of the game's changes.
    pub(crate) fn fixed_source(&self, content: Content, profile: &str) -> ContentSource {
        self.source(profile, vec![Arc::new(move |_, _| Ok(content.clone()))])
    }

    /// All of the game's content: its manifest's, then what it builds in code.
    pub(crate) fn game_source(&self, profile: &str) -> Result<ContentSource> {
        let mut source = self.source(profile, self.game.content_steps.clone());
        if !self.game.has_manifest {
            return Ok(source);
        }
        let folder = Path::new(self.game.origin().folder);
        if !folder.is_dir() {
            let lack = format!(
                "this program reads its content from the folder that it was built in, {}, which is not here",
                folder.display()
            );
            ensure!(
                !self.game.content_steps.is_empty(),
                "{lack}; there, run it with `cook --out game.pack`, and here with `--pack game.pack`"
            );
            eprintln!("warning: {lack}, so whatever a {MANIFEST} there lists is missing");
        }
        source.use_manifest_if_present(folder.join(MANIFEST));
        Ok(source)
    }

    /// The least content that the game's rules run on.
    pub(crate) fn rules_source(&self, profile: &str) -> Result<ContentSource> {
        match &self.game.rules_content {
            Some(step) => Ok(self.source(profile, vec![step.clone()])),
            None => self.game_source(profile),
        }
    }

    /// The pack that `args` name, or else the game's content.
    pub(crate) fn chosen_source(&self, args: &PackArgs) -> Result<PackSource> {
        match &args.pack {
            Some(path) => Ok(PackSource::file(path)),
            None => Ok(self.game_source(&args.profile)?.into()),
        }
    }

    /// A built-in profile, or the one in the file of this name.
    pub(crate) fn profile(&self, name: &str) -> Result<Profile> {
        if let Some(path) = Profile::file(name) {
            self.files.input(path)?;
        }
        Ok((self.game.read_profile)(name)?)
    }

    /// What starts the game or its viewer on a pack, without a window.
    pub(crate) fn launcher(&self) -> Launcher {
        Launcher { apps: self.game.apps, options: self.options.clone() }
    }

    /// Loads the chosen pack onto `device`, and plays to the chosen tick.
    pub(crate) fn unattended_run(
        &self,
        pack: &PackArgs,
        visibility: VisibilityArgs,
        frame: &FrameArgs,
        device: &mut Device,
    ) -> Result<UnattendedRun> {
        let pack = self.chosen_source(pack)?.load(&self.files)?;
        let mut run = self.launcher().start(pack, frame, device)?;
        run.runner.scene().visibility = visibility.into();
        Ok(run)
    }

    fn source(&self, profile: &str, steps: Vec<ContentStep>) -> ContentSource {
        ContentSource::new(self.game, self.matches.clone(), profile, steps)
    }
}
