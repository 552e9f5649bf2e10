//! Starts a game on a console, and runs its frames.

use alloc::{boxed::Box, format, string::String};
use core::time::Duration;

use grapnel_hal::Device;
use grapnel_runtime::anyhow::Context;
use grapnel_runtime::{Program, Result, Runner, Setup, audio};
use grapnel_scene::Pack;

use crate::failure::log_name;
use crate::files::{Folder, Saves};
use crate::unattended::{FrameTimes, Script};
use crate::{Activity, PACK, Platform, Running, SOUND_RATES, pack, screenshot};

/// Why a game is over, if it has not failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// The player or the system has closed it.
    Quit,
    /// An unattended run has written its report.
    Reported,
}

/// Runs a game until it is over. The backend is closed by the time that this returns.
pub fn play<P: Platform>(program: Program, platform: &mut P) -> Result<Ending> {
    let mut session = Running::start(program, platform)?;
    loop {
        if let Some(ending) = session.frame(platform)? {
            return Ok(ending);
        }
    }
}

/// A game that is running on a console.
pub struct Session<P: Platform> {
    /// The game.
    pub runner: Runner,
    /// What it draws on.
    pub device: Device<P::Backend>,
    pub(crate) script: Option<Script<P>>,
    /// What has been written to the log.
    warnings: String,
}

impl<P: Platform> Session<P> {
    /// Reads `grapnel.cfg` and the pack, opens the GPU and the saves, makes the game and starts its sound.
    pub fn start(program: Program, platform: &mut P) -> Result<Self> {
        let folders = platform.folders();
        let script = Script::read(&folders)?;
        let file = folders.program.open(PACK).context(PACK)?;
        let pack = pack::load(platform, file, Some(program.info.title)).context(PACK)?;
        let mut device = Device::new(platform.open_backend()?);
        let setup = player_setup(platform, script.as_ref());
        let runner = start_game(program, platform, pack, &mut device, setup, script.as_ref())?;
        Ok(Self::new(runner, device, script))
    }

    pub(crate) fn new(runner: Runner, device: Device<P::Backend>, script: Option<Script<P>>) -> Self {
        Self { runner, device, script, warnings: String::new() }
    }

    /// Reads the input, runs the ticks that are due, and submits a frame.
    pub fn frame(&mut self, platform: &mut P) -> Result<Option<Ending>> {
        let activity = platform.activity();
        if activity == Activity::Closing || self.runner.wants_quit() {
            self.runner.suspend(&mut self.device)?;
            return Ok(Some(Ending::Quit));
        }
        if activity == Activity::Resumed {
            self.runner.suspend(&mut self.device)?;
            self.runner.scene().retry_failed();
            self.runner.redraw_all();
        }
        if self.runner.take_screenshot_request() {
            self.save_screenshot(platform);
        }

        self.log_missing_characters(platform);

        let Self { runner, device, script, .. } = self;
        let began = platform.microseconds();
        platform.read_input(runner);
        runner.update(device, Duration::from_micros(began))?;
        platform.fill_sound();
        let updated = platform.microseconds();
        let list = runner.draw(device)?;
        let drawn = platform.microseconds();
        // This lowers the frame while the GPU draws the last one, then waits for that and for the display.
        let stats = device.submit(list)?;

        let Some(script) = script else { return Ok(None) };
        let times = FrameTimes { began, updated, drawn, submitted: platform.microseconds() };
        if !script.record_frame(runner, device, stats, times)? {
            return Ok(None);
        }
        script.report(runner, device, platform)?;
        Ok(Some(Ending::Reported))
    }

    fn log_missing_characters(&mut self, platform: &P) {
        let logged = self.warnings.len();
        while let Some(character) = self.runner.next_missing_character() {
            self.warnings +=
                &format!("no font has U+{:04X}, so it is drawn as a box\n", u32::from(character));
        }
        if self.warnings.len() > logged {
            if let Some(log) = self.runner.log() {
                *log += &self.warnings[logged..];
            }
            // The box is on the screen, so a card that takes no log is no reason to stop.
            _ = platform.folders().data.write(&log_name(self.runner.info()), self.warnings.as_bytes());
        }
    }

    /// Saves a picture and a capture of the frame beside the saves, and tells the player how that went.
    pub fn save_screenshot(&mut self, platform: &P) {
        let words = match screenshot::save(&mut self.runner, &mut self.device, &platform.folders().data) {
            Ok([png, capture]) => format!("Saved {png} and {capture}"),
            Err(error) => format!("No screenshot was saved: {error:#}"),
        };
        self.runner.notify(&words);
    }
}

/// The setup of the player's own game, or of the run that `grapnel.cfg` asks for.
pub(crate) fn player_setup<P: Platform>(platform: &P, script: Option<&Script<P>>) -> Setup {
    Setup {
        mode: script.map(Script::mode).unwrap_or_default(),
        storage: Box::new(Saves(platform.folders().data)),
        can_quit: P::CAN_QUIT,
        ..Setup::default()
    }
}

/// Makes the game. Unless `setup` has the mixer of an earlier game, this starts the sound.
pub(crate) fn start_game<P: Platform>(
    program: Program,
    platform: &mut P,
    pack: Pack,
    device: &mut Device<P::Backend>,
    mut setup: Setup,
    script: Option<&Script<P>>,
) -> Result<Runner> {
    let mut output = None;
    if setup.mixer.is_none() {
        let wanted = grapnel_runtime::sound_rate(&pack);
        let [.., highest] = SOUND_RATES;
        let rate = SOUND_RATES.into_iter().find(|&rate| rate >= wanted).unwrap_or(highest);
        (setup.mixer, output) = Some(audio::channel(rate)).unzip();
    }
    setup.streaming = platform.streaming(&pack);
    let mut runner = Runner::new(program, pack, device, setup)?;
    runner.skip_labels();
    runner.make_looks_gradually();
    runner.set_pad(P::PAD);
    if let Some(script) = script {
        script.prepare(&mut runner, device, platform)?;
    }
    // A notice never fades in an unattended run, and would be in its picture.
    if let (Some(Err(words)), None) = (output.map(|output| platform.start_sound(output)), script) {
        runner.notify(words);
    }
    Ok(runner)
}
