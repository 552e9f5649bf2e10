//! The game without a window, for shots, captures and benchmarks.

use std::time::Duration;

use anyhow::{Result, ensure};
use glam::Vec2;
use grapnel_hal::{CommandList, Device, Features, Image, Screen, Size};
use grapnel_runtime::{Mode, Page, Preset, Runner, Setup, Viewpoint, follows_window};
use grapnel_scene::Pack;
use grapnel_scene::looks::Look;

use crate::args::{LookArgs, parse_size, parse_stroke};
use crate::game::Apps;

/// Ten hours.
const MOST_TICKS: i64 = 2_160_000;

/// Chooses one frame of the game.
#[derive(clap::Args, Clone, Default)]
pub struct FrameArgs {
    /// Let the autopilot play this many ticks first, at 60 a second
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = clap::value_parser!(u32).range(..=MOST_TICKS))]
    pub tick: u32,
    /// Look from a point toward another, with a vertical field in degrees; hides the interface unless --screen is given
    #[arg(long, value_name = "px,py,pz,tx,ty,tz,fov", allow_hyphen_values = true)]
    pub view: Option<Viewpoint>,
    /// The screen to show: loading, title, play, pause, settings, controls, results, emblem or confirm [default: play]
    #[arg(long, value_name = "NAME", conflicts_with = "no_ui")]
    pub screen: Option<Page>,
    /// Draw the world alone
    #[arg(long)]
    pub no_ui: bool,
    /// The size of the main screen [default: the profile's]
    #[arg(long, value_name = "WxH", value_parser = parse_size)]
    pub size: Option<Size>,
    /// Draw both eyes, as far apart as they go, on a backend that has stereo
    #[arg(long)]
    pub stereo: bool,
    #[command(flatten)]
    pub look: LookArgs,
    /// With fur, stroke it from one pixel to another just before the frame
    #[arg(long, value_name = "X,Y,X,Y", value_parser = parse_stroke, requires = "look", allow_hyphen_values = true)]
    pub comb: Option<[Vec2; 2]>,
}

impl FrameArgs {
    /// The page to show, or `None` for no interface.
    pub fn page(&self) -> Option<Page> {
        self.screen.or((!self.no_ui && self.view.is_none()).then_some(Page::Play))
    }

    /// Refuses an option that would change nothing on backends that have `features` between them.
    pub fn check(&self, features: Features) -> Result<()> {
        ensure!(
            !self.stereo || features.contains(Features::STEREO),
            "--stereo needs a backend that has stereo; `backends` lists what each has"
        );
        let has_fur = self.look.look.is_some_and(|preset| matches!(preset.look(), Look::Fur(_)));
        ensure!(self.comb.is_none() || has_fur, "--comb strokes fur, so it needs --look fur");
        Ok(())
    }
}

/// Starts a game with its options, or its viewer.
#[derive(Clone)]
pub struct Launcher {
    pub apps: Apps,
    pub options: Vec<(String, String)>,
}

impl Launcher {
    /// Loads `pack` onto `device`, and plays to the chosen tick.
    pub fn start(&self, pack: Pack, frame: &FrameArgs, device: &mut Device) -> Result<UnattendedRun> {
        let keyboard = follows_window(&pack);
        let setup = Setup {
            mode: Mode::Unattended { view: frame.view, page: frame.page() },
            keyboard,
            can_quit: keyboard,
            options: self.options.clone(),
            ..Setup::default()
        };
        let mut runner = Runner::new(self.apps.for_pack(&pack).program, pack, device, setup)?;
        if let Some(size) = frame.size {
            runner.resize(size);
        }
        runner.set_stereo(frame.stereo.into());
        runner.set_look(frame.look.look.unwrap_or(Preset::Plain));
        let mut run = UnattendedRun { runner };
        run.advance(device, frame.tick)?;
        if let Some([from, to]) = frame.comb {
            run.runner.comb(from, to);
        }
        Ok(run)
    }
}

/// Names each character that has been drawn as a box since this was last called.
pub fn warn_of_missing_characters(runner: &Runner) {
    while let Some(character) = runner.next_missing_character() {
        eprintln!(
            "warning: no font has {character:?} (U+{:04X}), so it is drawn as a box",
            u32::from(character)
        );
    }
}

/// The autopilot's run from its first tick, with the governor off and nothing saved.
pub struct UnattendedRun {
    pub runner: Runner,
}

impl UnattendedRun {
    /// Runs the autopilot, the rules and the animation, and builds no frame.
    pub fn advance(&mut self, device: &mut Device, ticks: u32) -> Result<()> {
        (0..ticks).try_for_each(|_| self.runner.update(device, Duration::ZERO))
    }

    /// Builds the frame as a device in play gets it, without a second screen that has not changed.
    pub fn frame(&mut self, device: &mut Device) -> Result<&CommandList> {
        self.runner.draw(device)
    }

    /// Builds the frame with every screen in it.
    pub fn whole_frame(&mut self, device: &mut Device) -> Result<&CommandList> {
        self.runner.redraw_all();
        self.frame(device)
    }

    /// Draws the frame.
    pub fn picture(&mut self, device: &mut Device) -> Result<Image> {
        let list = self.whole_frame(device)?;
        picture(device, list)
    }
}

impl Drop for UnattendedRun {
    fn drop(&mut self) {
        warn_of_missing_characters(&self.runner);
    }
}

/// Draws a list, and gives its screens one above another.
pub fn picture(device: &mut Device, list: &CommandList) -> Result<Image> {
    device.submit(list)?;
    let drawn = |screen: &Screen| list.passes().any(|pass| pass.target.screen == *screen);
    Ok(device.picture(Screen::ALL.into_iter().filter(drawn))?)
}
