//! A window, its input, and a loop that keeps time.

mod game_window;
#[cfg(feature = "gamepad")]
mod gamepad;
mod input;
mod link;
mod pointer;
pub(crate) mod reload;
mod resolution;
mod screens;
#[cfg(feature = "sound")]
mod sound;
#[cfg(target_os = "linux")]
mod x11;

use std::time::Instant;

use anyhow::{Result, anyhow};
use grapnel_hal::Size;
use grapnel_runtime::Program;
use grapnel_scene::Pack;
use winit::application::ApplicationHandler;
use winit::error::EventLoopError;
use winit::event::{DeviceEvent, DeviceId, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::WindowId;

use self::game_window::GameWindow;
use self::reload::Reloader;
use crate::args::{BackendArgs, LookArgs, VisibilityArgs, parse_size};
use crate::{Invocation, PackSource};

/// The options of a command that opens a window.
#[derive(clap::Args)]
pub struct WindowArgs {
    #[command(flatten)]
    visibility: VisibilityArgs,
    /// Skip the title and let the autopilot play
    #[arg(long)]
    auto: bool,
    /// Run the clock N times as fast, up to 12
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=12))]
    speed: u32,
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
    #[command(flatten)]
    link: link::LinkArgs,
}

/// Runs the pack of `source`, with the program that `choose` gives for it, until the window is closed.
pub(crate) fn run(
    invocation: &Invocation,
    choose: &dyn Fn(&Pack) -> Program,
    source: PackSource,
    args: &WindowArgs,
) -> Result<()> {
    // Both are checked before a cook that may take a while.
    for name in args.backend.backend.iter().chain(&args.backend.like) {
        invocation.registry.find(name)?;
    }
    let event_loop = EventLoop::new().map_err(|_| {
        let program = invocation.game.origin().package;
        anyhow!("there is no display to open a window on; `{program} shot --out frame.png` draws a frame without one")
    })?;
    #[cfg(target_os = "linux")]
    x11::report_lost_server();
    let link = link::Link::bind(invocation, args)?;
    let (pack, reloader) = Reloader::start(source)?;
    let program = choose(&pack);
    let mut handler = Handler {
        invocation,
        args,
        program,
        first_pack: Some(pack),
        reloader,
        link,
        window: None,
        outcome: Ok(()),
    };
    event_loop.run_app(&mut handler).map_err(|error| match error {
        // Nothing here asks for a failing status, so it is the platform's.
        EventLoopError::ExitFailure(_) => anyhow!("the connection to the display was lost"),
        other => other.into(),
    })?;
    handler.outcome
}

/// Takes the event loop's calls.
struct Handler<'a> {
    invocation: &'a Invocation<'a>,
    args: &'a WindowArgs,
    program: Program,
    /// Until the window opens.
    first_pack: Option<Pack>,
    reloader: Reloader,
    link: Option<link::Link<'a>>,
    window: Option<GameWindow>,
    outcome: Result<()>,
}

impl Handler<'_> {
    fn finish(&mut self, event_loop: &ActiveEventLoop, mut outcome: Result<()>) {
        if let Some(window) = self.window.take() {
            let report = window.close();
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

impl ApplicationHandler for Handler<'_> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        let Some(pack) = self.first_pack.take() else { return };
        match GameWindow::open(event_loop, self.invocation, self.args, self.program, pack) {
            Ok(window) => self.window = Some(window),
            Err(error) => self.finish(event_loop, Err(error)),
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(window) = &mut self.window else { return };
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => self.finish(event_loop, Ok(())),
            WindowEvent::RedrawRequested => {
                if let Some(reloaded) = self.reloader.take() {
                    window.change_pack(reloaded);
                }
                let drawn = window.frame();
                if drawn.is_err() || window.is_done(self.args.frames) {
                    self.finish(event_loop, drawn);
                }
            }
            event => {
                if let Err(error) = window.handle(&event) {
                    self.finish(event_loop, Err(error));
                }
            }
        }
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        if let (Some(window), DeviceEvent::MouseMotion { delta: (x, y) }) = (&mut self.window, event) {
            window.runner.controls().move_mouse(glam::vec2(x as f32, y as f32));
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        let Some(window) = &mut self.window else { return };
        if self.link.as_mut().is_some_and(|link| link.serve(window, self.program)) {
            return event_loop.set_control_flow(ControlFlow::Poll);
        }
        event_loop.set_control_flow(match window.next_frame() {
            Some(due) if due > Instant::now() => ControlFlow::WaitUntil(due),
            Some(_) => {
                window.request_redraw();
                ControlFlow::Wait
            }
            None => ControlFlow::Wait,
        });
        if self.link.is_some() && event_loop.control_flow() == ControlFlow::Wait {
            event_loop.set_control_flow(ControlFlow::wait_duration(link::LONGEST_WAIT));
        }
    }

    /// Losing a Wayland compositor ends the loop with the window still open, and its settings not yet saved.
    fn exiting(&mut self, event_loop: &ActiveEventLoop) {
        if self.window.is_some() {
            self.finish(event_loop, Ok(()));
        }
    }
}
