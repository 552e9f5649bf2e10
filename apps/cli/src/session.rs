//! The game without a window, for shots, captures and benchmarks.

use std::time::Duration;

use anyhow::{Result, ensure};
use glam::Vec2;
use grapnel_hal::{CommandList, Device, Features, Image, Screen, Size};
use grapnel_runtime::{Mode, Page, Preset, Program, Runner, Setup, Viewpoint, follows_window};
use grapnel_scene::Pack;
use grapnel_scene::looks::Look;

use crate::args::{LookArgs, parse_size, parse_stroke};
use crate::files::Files;
use crate::world::WorldArgs;

/// Ten hours.
const MOST_TICKS: i64 = 2_160_000;

/// Chooses one frame of the game.
#[derive(clap::Args, Clone, Default)]
pub struct FrameArgs {
    /// Let the autopilot fly this many ticks first, at 60 a second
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

/// The autopilot's run from its first tick, with the governor off and nothing saved.
pub struct Session {
    game: Runner,
}

impl Session {
    /// Loads the world onto `device` and flies to the chosen tick.
    pub fn open(world: &WorldArgs, frame: &FrameArgs, device: &mut Device, files: &Files) -> Result<Self> {
        let mut session = Self::on(world.load(files)?, frame, device)?;
        session.game.scene().visibility = world.visibility.into();
        Ok(session)
    }

    /// The same for a pack that is already open.
    pub fn on(pack: Pack, frame: &FrameArgs, device: &mut Device) -> Result<Self> {
        let page = frame.screen.or((!frame.no_ui && frame.view.is_none()).then_some(Page::Play));
        let keyboard = follows_window(&pack);
        let setup = Setup {
            mode: Mode::Unattended { view: frame.view, page },
            keyboard,
            can_quit: keyboard,
            ..Setup::default()
        };
        let mut session = Self { game: Runner::new(program_for(&pack), pack, device, setup)? };
        if let Some(size) = frame.size {
            session.game.resize(size);
        }
        session.game.set_stereo(frame.stereo.into());
        session.game.set_look(frame.look.look.unwrap_or(Preset::Plain));
        session.advance(device, frame.tick)?;
        if let Some([from, to]) = frame.comb {
            session.game.comb(from, to);
        }
        Ok(session)
    }

    /// Runs the autopilot, the rules and the animation, and builds no frame.
    pub fn advance(&mut self, device: &mut Device, ticks: u32) -> Result<()> {
        (0..ticks).try_for_each(|_| self.game.update(device, Duration::ZERO))
    }

    /// Builds the frame as a device in play gets it, without a second screen that has not changed.
    pub fn frame(&mut self, device: &mut Device) -> Result<&CommandList> {
        self.game.draw(device)
    }

    /// Builds the frame with every screen in it.
    pub fn whole_frame(&mut self, device: &mut Device) -> Result<&CommandList> {
        self.game.redraw_all();
        self.frame(device)
    }

    /// Draws the frame.
    pub fn picture(&mut self, device: &mut Device) -> Result<Image> {
        let list = self.whole_frame(device)?;
        picture(device, list)
    }
}

/// Draws a list, and gives its screens one above another.
pub fn picture(device: &mut Device, list: &CommandList) -> Result<Image> {
    device.submit(list)?;
    let drawn = |screen: &Screen| list.passes().any(|pass| pass.target.screen == *screen);
    Ok(device.picture(Screen::ALL.into_iter().filter(drawn))?)
}

/// The game that a pack was cooked for.
pub fn program_for(pack: &Pack) -> Program {
    if grapnel_viewer::is_for_viewer(pack) { VIEWER } else { Program::of::<town::Town>() }
}

pub const VIEWER: Program = Program::of::<grapnel_viewer::Viewer>();
