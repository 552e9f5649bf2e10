//! What a game's `main` tells the desktop shell.

use std::process::ExitCode;
use std::sync::Arc;

use anyhow::Result;
use grapnel_conformance::inspect::Lister;
use grapnel_cook::profile::{GameValues, ProfileError};
use grapnel_cook::{Content, Profile};
use grapnel_hal::Driver;
use grapnel_runtime::{Program, Runner};
use grapnel_scene::Pack;

use crate::command_line::{self, Subcommand};
use crate::{Choices, Invocation, Outcome};

/// Adds to a list of content.
pub(crate) type ContentStep = Arc<dyn Fn(Content, &Choices) -> Result<Content> + Send + Sync>;
/// Reads the profile of this name.
pub(crate) type ProfileReader = fn(&str) -> Result<Profile, ProfileError>;

/// A game with its content, its options and its commands. [`game!`](crate::game!) makes one, and [`Self::main`] runs it.
#[must_use = "call `main` to run it"]
pub struct Game {
    pub(crate) apps: Apps,
    pub(crate) about: &'static str,
    pub(crate) content_steps: Vec<ContentStep>,
    pub(crate) rules_content: Option<ContentStep>,
    pub(crate) has_manifest: bool,
    pub(crate) content_name: Option<&'static str>,
    pub(crate) read_profile: ProfileReader,
    pub(crate) options: Vec<OptionSet>,
    pub(crate) describe_options: Option<fn(&Choices) -> Result<String>>,
    pub(crate) describe_run: Option<fn(&Runner) -> Option<String>>,
    pub(crate) conformance_frames: &'static [ConformanceFrame],
    pub(crate) commands: Vec<Subcommand>,
    pub(crate) drivers: Vec<Driver>,
    pub(crate) listers: Vec<Lister>,
}

/// Where a game's code is, as [`game!`](crate::game!) found it at compile time.
#[derive(Clone, Copy, Debug)]
pub struct Origin {
    /// The path of the game's `App` type, as it was written.
    pub app_type: &'static str,
    /// The name of the Cargo package that used the macro.
    pub package: &'static str,
    /// That package's version.
    pub version: &'static str,
    /// The folder of that package's `Cargo.toml`.
    pub folder: &'static str,
}

/// A frame of a game that `conform` judges for each profile.
#[derive(Clone, Copy, Debug)]
pub struct ConformanceFrame {
    /// The end of the case's name.
    pub name: &'static str,
    /// A sentence that says what it shows.
    pub about: &'static str,
    /// How many ticks the autopilot plays first.
    pub tick: u32,
    /// A camera as `--view` takes it, or `None` for the game's own camera with its interface.
    pub view: Option<&'static str>,
}

const USUAL_FRAMES: &[ConformanceFrame] = &[
    ConformanceFrame { name: "0", about: "The game as it starts.", tick: 0, view: None },
    ConformanceFrame {
        name: "200",
        about: "The game after 200 ticks of its autopilot.",
        tick: 200,
        view: None,
    },
    ConformanceFrame {
        name: "600",
        about: "The game after 600 ticks of its autopilot.",
        tick: 600,
        view: None,
    },
];

/// Some of a game's own options.
pub(crate) struct OptionSet {
    pub add_to: fn(clap::Command) -> clap::Command,
    /// Whether they only choose content, and so mean nothing beside a pack that is cooked already.
    pub is_for_content: bool,
}

/// An `App`, and where its code is.
#[derive(Clone, Copy)]
pub(crate) struct KnownApp {
    pub program: Program,
    pub origin: Origin,
}

/// The `App`s that one program can run.
#[derive(Clone, Copy)]
pub(crate) struct Apps {
    pub game: KnownApp,
    viewer: Option<KnownApp>,
    is_for_viewer: fn(&Pack) -> bool,
}

impl Apps {
    /// The one that runs `pack`.
    pub fn for_pack(&self, pack: &Pack) -> KnownApp {
        self.viewer.filter(|_| (self.is_for_viewer)(pack)).unwrap_or(self.game)
    }
}

impl Game {
    /// What [`game!`](crate::game!) calls.
    pub fn new(program: Program, origin: Origin) -> Self {
        Self {
            apps: Apps { game: KnownApp { program, origin }, viewer: None, is_for_viewer: |_| false },
            about: program.info.title,
            content_steps: Vec::new(),
            rules_content: None,
            has_manifest: true,
            content_name: None,
            read_profile: Profile::named,
            options: Vec::new(),
            describe_options: None,
            describe_run: None,
            conformance_frames: USUAL_FRAMES,
            commands: Vec::new(),
            drivers: Vec::new(),
            listers: Vec::new(),
        }
    }

    /// Runs the command that the program was given. The status is 0 when all is well, 1 when a comparison failed, and
    /// 2 when the command could not run.
    pub fn main(self) -> ExitCode {
        command_line::main(&self)
    }

    pub(crate) fn id(&self) -> &'static str {
        self.apps.game.program.info.id
    }

    pub(crate) fn origin(&self) -> Origin {
        self.apps.game.origin
    }
}

/// Content.
impl Game {
    /// Adds content that is built in code to the manifest's. Its paths start at the folder of the game's `Cargo.toml`.
    pub fn content(self, add: impl Fn(Content) -> Content + Send + Sync + 'static) -> Self {
        self.content_with(move |content, _| Ok(add(content)))
    }

    /// As [`Self::content`], for content that depends on the game's options or on the profile.
    pub fn content_with(
        mut self,
        add: impl Fn(Content, &Choices) -> Result<Content> + Send + Sync + 'static,
    ) -> Self {
        self.content_steps.push(Arc::new(add));
        self
    }

    /// Gives `sim` this content in place of all the other, so that it starts without cooking what is only seen.
    pub fn rules_content(
        mut self,
        make: impl Fn(Content, &Choices) -> Result<Content> + Send + Sync + 'static,
    ) -> Self {
        self.rules_content = Some(Arc::new(make));
        self
    }

    /// Says that the game has no `content.toml`, so that a copy of the program does not look for one.
    pub fn without_manifest(mut self) -> Self {
        self.has_manifest = false;
        self
    }

    /// Sets the noun, such as `island`, by which messages and the names of conformance cases call the game's content.
    pub fn content_name(mut self, noun: &'static str) -> Self {
        self.content_name = Some(noun);
        self
    }

    /// Lets a profile's file set the game's own values, which [`Choices::profile_values`] gives.
    pub fn profile_values<G: GameValues>(mut self) -> Self {
        self.read_profile = |name| Profile::with_game::<G>(name).map(|(profile, _)| profile);
        self
    }
}

/// The command line.
impl Game {
    /// Sets the first line of `--help`, which is otherwise the game's title.
    pub fn about(mut self, text: &'static str) -> Self {
        self.about = text;
        self
    }

    /// Adds options to each command that runs or cooks the game. Content reads them with [`Choices::options`], and
    /// the `App` with [`Host::option`](grapnel_runtime::Host::option).
    pub fn options<O: clap::Args>(mut self) -> Self {
        self.options.push(OptionSet { add_to: O::augment_args, is_for_content: false });
        self
    }

    /// As [`Self::options`], for options that only choose content. They are refused beside `--pack`.
    pub fn content_options<O: clap::Args>(mut self) -> Self {
        self.options.push(OptionSet { add_to: O::augment_args, is_for_content: true });
        self
    }

    /// Words the game's options for the heading of `bench`, which otherwise lists their names and values.
    pub fn describe_options(mut self, describe: fn(&Choices) -> Result<String>) -> Self {
        self.describe_options = Some(describe);
        self
    }

    /// Words the end of a run for `sim`, which otherwise, or given `None`, lists the game's status.
    pub fn describe_run(mut self, describe: fn(&Runner) -> Option<String>) -> Self {
        self.describe_run = Some(describe);
        self
    }

    /// Chooses the frames that `conform` judges, in place of those at ticks 0, 200 and 600.
    pub fn conformance_frames(mut self, frames: &'static [ConformanceFrame]) -> Self {
        self.conformance_frames = frames;
        self
    }

    /// Adds a command. The documentation of `A` is its help.
    pub fn command<A: clap::Args + 'static>(
        mut self,
        name: &'static str,
        run: fn(A, &Invocation) -> Result<Outcome>,
    ) -> Self {
        self.commands.push(Subcommand::new(name, run));
        self
    }

    /// Runs the `App` of `viewer`, in place of the game's, on each pack that it `takes`.
    pub fn viewer(mut self, viewer: Game, takes: fn(&Pack) -> bool) -> Self {
        self.apps.viewer = Some(viewer.apps.game);
        self.apps.is_for_viewer = takes;
        self
    }

    /// Adds backends to the built-in ones. The first of them becomes the default.
    pub fn backends(mut self, drivers: &[Driver]) -> Self {
        self.drivers.extend(drivers);
        self
    }

    /// Lets `inspect` show what backends of your own give their devices.
    pub fn listers(mut self, listers: &[Lister]) -> Self {
        self.listers.extend(listers);
        self
    }
}
