//! The desktop shell: a window, its input, and a loop that keeps time.

#[cfg(feature = "gamepad")]
mod gamepad;
mod saves;
mod screens;
mod shell;
#[cfg(feature = "sound")]
mod sound;
#[cfg(target_os = "linux")]
mod x11;

use std::time::Instant;

use anyhow::{Context, Result};
use grapnel_hal::Size;
use grapnel_scene::Pack;
use winit::application::ApplicationHandler;
use winit::event::{DeviceEvent, DeviceId, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::WindowId;

use self::shell::Shell;
use crate::args::{BackendArgs, LookArgs, parse_size};
use crate::files::Files;
use crate::registry::Registry;
use crate::session;
use crate::world::{Visibility, WorldArgs};

/// Play the game in a window
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    world: WorldArgs,
    #[command(flatten)]
    window: WindowArgs,
}

/// Chooses how a window runs.
#[derive(clap::Args)]
pub struct WindowArgs {
    /// Skip the title and let the autopilot fly
    #[arg(long)]
    auto: bool,
    /// Stop after N frames and print the frame rate
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    frames: Option<u64>,
    /// Draw at this size and scale the picture to the window
    #[arg(long, value_name = "WxH", value_parser = parse_size)]
    size: Option<Size>,
    #[command(flatten)]
    look: LookArgs,
    #[command(flatten)]
    backend: BackendArgs,
}

/// What is done in the window.
#[derive(Clone, Copy, PartialEq)]
pub enum Activity {
    Play,
    View,
}

/// Plays until the window is closed.
pub fn run(args: &Args, registry: &Registry) -> Result<()> {
    open(&args.window, registry, Activity::Play, args.world.visibility, || args.world.load(&Files::default()))
}

/// Shows the pack that `load` gives until the window is closed.
pub fn open(
    args: &WindowArgs,
    registry: &Registry,
    activity: Activity,
    visibility: Visibility,
    load: impl FnOnce() -> Result<Pack>,
) -> Result<()> {
    // Both are checked before a cook that may take a while.
    for name in args.backend.backend.iter().chain(&args.backend.like) {
        registry.find(name)?;
    }
    let event_loop = EventLoop::new().ok().context(
        "there is no display to open a window on; `grapnel shot --out frame.png` draws a frame without one",
    )?;
    #[cfg(target_os = "linux")]
    x11::report_lost_server();
    let mut app = App { args, registry, activity, visibility, pack: load()?, shell: None, outcome: Ok(()) };
    event_loop.run_app(&mut app)?;
    app.outcome
}

struct App<'a> {
    args: &'a WindowArgs,
    activity: Activity,
    visibility: Visibility,
    registry: &'a Registry,
    pack: Pack,
    shell: Option<Shell>,
    outcome: Result<()>,
}

impl App<'_> {
    fn finish(&mut self, event_loop: &ActiveEventLoop, mut outcome: Result<()>) {
        if let Some(shell) = self.shell.take() {
            let report = shell.close();
            outcome = outcome.and(report).map(|report| {
                if self.args.frames.is_some() {
                    println!("{report}");
                }
            });
        }
        self.outcome = outcome;
        event_loop.exit();
    }
}

impl ApplicationHandler for App<'_> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.shell.is_none() {
            let program = match self.activity {
                Activity::Play => session::program_for(&self.pack),
                Activity::View => session::VIEWER,
            };
            match Shell::open(event_loop, self.args, self.registry, program, self.pack.clone()) {
                Ok(shell) => self.shell.insert(shell).game.scene().visibility = self.visibility.into(),
                Err(error) => self.finish(event_loop, Err(error)),
            }
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match (&mut self.shell, event) {
            (None, _) => {}
            (_, WindowEvent::CloseRequested | WindowEvent::Destroyed) => self.finish(event_loop, Ok(())),
            (Some(shell), WindowEvent::RedrawRequested) => {
                let drawn = shell.frame();
                if drawn.is_err() || shell.is_done(self.args.frames) {
                    self.finish(event_loop, drawn);
                }
            }
            (Some(shell), event) => {
                if let Err(error) = shell.handle(event) {
                    self.finish(event_loop, Err(error));
                }
            }
        }
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        if let (Some(shell), DeviceEvent::MouseMotion { delta: (x, y) }) = (&mut self.shell, event) {
            shell.game.controls().move_mouse(glam::vec2(x as f32, y as f32));
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        let Some(shell) = &self.shell else { return };
        event_loop.set_control_flow(match shell.next_frame() {
            Some(due) if due > Instant::now() => ControlFlow::WaitUntil(due),
            Some(_) => {
                shell.window.request_redraw();
                ControlFlow::Wait
            }
            None => ControlFlow::Wait,
        });
    }
}
