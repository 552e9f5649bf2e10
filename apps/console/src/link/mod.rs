//! A game with its link open. Only a package made with `--link` has this module.

mod pushed;
mod stage;

use alloc::{format, string::String};

pub use grapnel_link as protocol;
pub use grapnel_link::message::Identity;
pub use grapnel_link::server::{Port, System};
use grapnel_link::{Key, server::Server};
use grapnel_runtime::anyhow::Context;
use grapnel_runtime::hal::Device;
use grapnel_runtime::{Info, Program, Result};

use self::stage::{Stage, WithPlatform};
use crate::failure::log_name;
use crate::files::{Error, Folder};
use crate::unattended::Script;
use crate::{Activity, Ending, Platform, Session};

/// What the program was built from, as the packager describes it.
const BUILD: &str = match option_env!("GRAPNEL_BUILD") {
    Some(build) => build,
    None => concat!("Grapnel ", env!("CARGO_PKG_VERSION")),
};

const EARLIER_LOG: &str = "earlier.log";

/// Keeps the last run's log for the link, in a shell that writes to the log before the link is open.
pub fn keep_earlier_log(data: &impl Folder, game: &Info) {
    // With no log it is written empty, or this run's own would be taken for the last one's.
    _ = data.write(EARLIER_LOG, &data.read(&log_name(game)).unwrap_or_default());
}

/// What [`Platform::open_link`] gives.
pub struct Connector {
    /// The way to the desk. The game's id and build are filled into its identity afterwards.
    pub port: Port,
    /// Where the desk finds it, in words that can follow "open".
    pub place: String,
    /// Whether the GPU can be opened only once. [`Platform::show`] must then work beside an idle backend.
    pub keeps_backend: bool,
    /// The program, on a system that lets it be replaced.
    pub program: Option<ProgramFile>,
}

/// A program's own file, in the data folder.
pub struct ProgramFile {
    /// Its name.
    pub name: String,
    /// What such a file starts with.
    pub magic: &'static [u8],
    /// Closes the file if the system holds it open, or opens it again.
    pub set_open: fn(bool),
}

/// As a [`Session`], with the link open. The game may stop and start again within it, and an error in the game
/// leaves the link open, so that the desk can read the cause and send a better pack.
pub struct LinkedSession<P: Platform> {
    /// `None` if the link could not be opened.
    server: Option<Server>,
    stage: Stage<P>,
}

impl<P: Platform> LinkedSession<P> {
    /// Opens the link, and then starts the game as [`Session::start`] does.
    pub fn start(program: Program, platform: &mut P) -> Result<Self> {
        let script = Script::read(&platform.folders())?;
        let is_scripted = script.is_some();
        let mut stage = Stage::new(program);
        let (mut server, notice) = match open(program, platform, &mut stage) {
            Ok(Some((server, place))) => (Some(server), Some(format!("The link is open {place}"))),
            Ok(None) => (None, None),
            Err(error) => (None, Some(format!("There is no link: {error:#}"))),
        };
        match (stage.start(platform, script), &mut server) {
            (Ok(()), _) => {}
            (Err(error), Some(_)) if !is_scripted => stage.fail(platform, &error),
            (Err(error), _) => return Err(error),
        }
        // A notice never fades in an unattended run, and would be in its picture.
        if let Some((session, words)) = stage.session.as_mut().zip(notice).filter(|_| !is_scripted) {
            let pack = if stage.pushed.name().is_some() { ". The pack is a pushed one." } else { "" };
            session.runner.notify(&(words + pack));
        }
        Ok(Self { server, stage })
    }

    /// Serves the desk, and then runs a frame of the game unless the desk has the screen.
    pub fn frame(&mut self, platform: &mut P) -> Result<Option<Ending>> {
        let Self { server, stage } = self;
        let Some(server) = server else {
            return stage.session.as_mut().context("the game has stopped")?.frame(platform);
        };
        let is_scripted = stage.session.as_ref().is_some_and(|session| session.script.is_some());
        let began = is_scripted.then(|| platform.microseconds());
        if let Some(session) = &mut stage.session {
            server.take_log(&mut session.runner);
        }
        if let Some(cause) = stage.unlogged_failure.take() {
            server.log(&cause);
        }
        server.poll(&mut WithPlatform { stage, platform });

        let Some(session) = stage.session.as_mut().filter(|_| !server.has_screen()) else {
            platform.fill_sound();
            (stage.pause)();
            return Ok((platform.activity() == Activity::Closing).then_some(Ending::Quit));
        };
        if let Some((script, began)) = session.script.as_mut().zip(began) {
            script.record_link((platform.microseconds() - began) as u32);
        }
        match session.frame(platform) {
            Err(error) if !is_scripted => {
                server.take_log(&mut session.runner);
                stage.fail(platform, &error);
                Ok(None)
            }
            outcome => outcome,
        }
    }

    /// The player's game, unless it has stopped or the desk has the screen.
    pub fn session(&mut self) -> Option<&mut Session<P>> {
        self.stage.session.as_mut().filter(|_| !self.server.as_ref().is_some_and(Server::has_screen))
    }

    /// Whatever is on the screen, for a shell that must present it.
    pub fn device(&mut self) -> Option<&mut Device<P::Backend>> {
        self.stage.device()
    }
}

/// The server and its place, if the package has a key.
fn open<P: Platform>(
    program: Program,
    platform: &mut P,
    stage: &mut Stage<P>,
) -> Result<Option<(Server, String)>> {
    let folders = platform.folders();
    let key = match folders.program.read(Key::FILE) {
        Err(Error::Missing) => return Ok(None),
        file => Key::parse(&file.context(Key::FILE)?).context(Key::FILE)?,
    };
    let Connector { mut port, place, keeps_backend, program: file } = platform.open_link(&program.info)?;
    port.identity.game = program.info.id.into();
    port.identity.build = BUILD.into();
    stage.pause = port.system.pause;
    stage.keeps_backend = keeps_backend;
    stage.program_file = file;

    let mut server = Server::new(port, key);
    // A crash takes the link down with it, so its cause can be read only after the next start.
    let log = folders.data.read(EARLIER_LOG).or_else(|_| folders.data.read(&log_name(&program.info)));
    for line in String::from_utf8_lossy(&log.unwrap_or_default()).lines() {
        server.log(&format!("Before this start: {line}"));
    }
    Ok(Some((server, place)))
}
