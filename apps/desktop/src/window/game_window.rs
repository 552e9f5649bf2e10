//! The game in an open window.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use grapnel_hal::Size;
use grapnel_runtime::{Mode, Program, Runner, Setup, follows_window};
use grapnel_scene::Pack;
use winit::dpi::{LogicalSize, PhysicalSize};
use winit::event::{ElementState, KeyEvent, WindowEvent};
use winit::event_loop::ActiveEventLoop;
use winit::keyboard::{KeyCode, PhysicalKey};
#[cfg(target_os = "linux")]
use winit::platform::wayland::WindowAttributesExtWayland;
use winit::window::{Fullscreen, Window};

use super::WindowArgs;
use super::input::InputState;
use super::pointer::PointerGrab;
use super::screens::{self, Arrangement};
use crate::files::{Files, Kind};
use crate::present::Presenter;
use crate::{Invocation, SaveFolder, unattended};

pub struct GameWindow {
    pub runner: Runner,
    pub presenter: Presenter,
    window: Arc<Window>,
    #[cfg(feature = "gamepad")]
    gamepads: Option<super::gamepad::Gamepads>,
    #[cfg(feature = "sound")]
    _sound: Option<super::sound::Speaker>,
    input: InputState,
    pointer_grab: PointerGrab,
    /// What the names of screenshots start with.
    game_id: &'static str,
    /// The size that the command line has given the picture.
    fixed_size: Option<Size>,
    /// The window's size, as its events give it. Asking X for it panics once the server has gone.
    size: Size,
    /// The window's pixels in one point.
    scale_factor: f64,
    is_covered: bool,
    /// Whether it plays on behind other windows, as it must for commands that are typed in one of them.
    is_linked: bool,
    /// Whether the window has been given the keyboard or a click, and has not lost the keyboard since.
    is_active: bool,
    /// Why the pack is older than its files.
    reload_failure: Option<String>,
    /// The least time between frames.
    period: Duration,
    due: Instant,
    started: Instant,
    frames: u64,
}

impl GameWindow {
    pub fn open(
        event_loop: &ActiveEventLoop,
        invocation: &Invocation,
        args: &WindowArgs,
        program: Program,
        pack: Pack,
    ) -> Result<Self> {
        let own = screens::stacked(args.size.unwrap_or(pack.tuning().screen), pack.tuning().second_screen);
        let monitor = event_loop.primary_monitor();
        let room = monitor.map_or(900, |monitor| monitor.size().to_logical(monitor.scale_factor()).height);
        let zoom = if own.width <= 480 && own.height * 2 + 60 <= room { 2 } else { 1 };
        let attributes = Window::default_attributes()
            .with_title(program.info.title)
            .with_inner_size(LogicalSize::new(own.width * zoom, own.height * zoom));
        // A Wayland desktop goes by this id in its task bar, and an X desktop by the same as the window's class.
        #[cfg(target_os = "linux")]
        let attributes = attributes.with_name(program.info.id, program.info.id);
        let window = Arc::new(event_loop.create_window(attributes).context("cannot open a window")?);
        let PhysicalSize { width, height } = window.inner_size();
        let mut presenter = Presenter::open(window.clone(), &args.backend, &invocation.registry)?;

        #[cfg(feature = "sound")]
        let (sound, mixer) =
            super::sound::open().inspect_err(|error| eprintln!("no sound: {error:#}")).ok().unzip();
        #[cfg(not(feature = "sound"))]
        let mixer = None;
        let setup = Setup {
            mode: if args.auto { Mode::Demo } else { Mode::Play },
            storage: Box::new(SaveFolder::of_game(program.info.id)),
            mixer,
            keyboard: true,
            can_quit: true,
            options: invocation.options.clone(),
            keeps_log: args.link.is_given(),
            ..Setup::default()
        };
        let mut runner = Runner::new(program, pack, presenter.device(), setup)?;
        #[cfg(feature = "gamepad")]
        runner.enable_vibration();
        runner.scene().visibility = args.visibility.into();
        if let Some(look) = args.look.look {
            runner.set_look(look);
        }

        // A presenter that waits for the display sets the pace, unless the display is virtual.
        let millihertz = window.current_monitor().and_then(|monitor| monitor.refresh_rate_millihertz());
        let refresh = Duration::from_secs(1000) / millihertz.filter(|&rate| rate >= 24_000).unwrap_or(60_000);
        Ok(Self {
            #[cfg(feature = "gamepad")]
            gamepads: super::gamepad::Gamepads::open(program.info.vibrates)
                .inspect_err(|error| eprintln!("no gamepads: {error:#}"))
                .ok(),
            #[cfg(feature = "sound")]
            _sound: sound,
            input: InputState::default(),
            pointer_grab: PointerGrab::default(),
            game_id: invocation.game.id(),
            fixed_size: args.size,
            size: Size::new(width, height),
            scale_factor: window.scale_factor(),
            is_covered: false,
            is_linked: args.link.is_given(),
            is_active: false,
            reload_failure: None,
            period: if presenter.waits_for_display() { refresh * 3 / 4 } else { refresh },
            due: Instant::now(),
            started: Instant::now(),
            frames: 0,
            runner,
            presenter,
            window,
        })
    }

    /// Keeps the settings, and says how fast the game ran.
    pub fn close(mut self) -> Result<String> {
        self.runner.suspend(self.presenter.device())?;
        let seconds = self.started.elapsed().as_secs_f64();
        let rate = self.frames as f64 / seconds;
        let name = self.presenter.name();
        let adapter = &self.presenter.device().capabilities().adapter;
        Ok(format!("{} frames in {seconds:.2} s: {rate:.1} a second on {name} ({adapter})", self.frames))
    }

    pub fn is_done(&self, frames: Option<u64>) -> bool {
        self.runner.wants_quit() || frames.is_some_and(|frames| self.frames >= frames)
    }

    /// When to draw next; never while the window is covered.
    pub fn next_frame(&self) -> Option<Instant> {
        (!self.is_covered).then_some(self.due)
    }

    pub fn request_redraw(&self) {
        self.window.request_redraw();
    }

    /// Takes up a pack that was loaded again, or says why the old one stays.
    pub fn change_pack(&mut self, reloaded: Result<Pack>) {
        let changed = reloaded.and_then(|pack| self.runner.change_pack(pack, None, self.presenter.device()));
        self.reload_failure = changed.err().map(|error| format!("Not reloaded: {error:#}"));
        let message = self.reload_failure.as_deref().unwrap_or("Reloaded");
        eprintln!("{message}");
        self.runner.notify(message);
    }

    pub fn frame(&mut self) -> Result<()> {
        let now = Instant::now();
        // Not every platform says when a window is minimised, and asking is slow on some.
        if self.size.area() == 0 || (!self.window.has_focus() && self.window.is_minimized() == Some(true)) {
            self.due = now + Duration::from_millis(100);
            return Ok(());
        }
        self.due = (self.due + self.period).clamp(now, now + self.period);
        #[cfg(feature = "gamepad")]
        if let Some(gamepads) = &mut self.gamepads {
            self.input.is_touched &= !gamepads.poll(&mut self.runner, self.presenter.device())?;
            if let Some(vibration) = self.runner.take_vibration() {
                gamepads.vibrate(vibration);
            }
        }
        self.describe_display();
        self.runner.update(self.presenter.device(), now - self.started)?;
        self.update_pointer_grab();

        if self.runner.take_screenshot_request() {
            let message = self.screenshot().unwrap_or_else(|error| format!("{error:#}"));
            eprintln!("{message}");
            self.runner.notify(&message);
        }
        let device = self.presenter.device();
        let list = self.runner.draw(device)?;
        device.submit(list)?;
        unattended::warn_of_missing_characters(&self.runner);
        let placements = self.arrangement().placements();
        self.window.pre_present_notify();
        self.presenter.present(self.size, &placements)?;
        self.frames += 1;
        Ok(())
    }

    pub fn handle(&mut self, event: &WindowEvent) -> Result<()> {
        let arrangement = self.arrangement();
        self.input.report(event, &mut self.runner, self.scale_factor, &|point| arrangement.locate(point));
        #[cfg(feature = "gamepad")]
        if let (Some(gamepads), &WindowEvent::Focused(has_focus)) = (&mut self.gamepads, event) {
            gamepads.set_focus(has_focus);
        }
        match *event {
            WindowEvent::KeyboardInput {
                event:
                    KeyEvent {
                        physical_key: PhysicalKey::Code(KeyCode::F11),
                        state: ElementState::Pressed,
                        repeat: false,
                        ..
                    },
                is_synthetic: false,
                ..
            } => {
                let is_windowed = self.window.fullscreen().is_none();
                self.window.set_fullscreen(is_windowed.then_some(Fullscreen::Borderless(None)));
            }
            // With no window manager, nothing else says that the player is here.
            WindowEvent::MouseInput { state: ElementState::Pressed, .. } => self.is_active = true,
            WindowEvent::ScaleFactorChanged { scale_factor, .. } => self.scale_factor = scale_factor,
            WindowEvent::Occluded(is_covered) if !self.is_linked => {
                self.is_covered = is_covered;
                if is_covered {
                    self.suspend()?;
                }
            }
            WindowEvent::Resized(PhysicalSize { width, height }) => {
                self.size = Size::new(width, height);
                if self.size.area() == 0 {
                    self.suspend()?;
                }
            }
            WindowEvent::Focused(false) if self.is_linked && self.is_active => {
                self.is_active = false;
                self.runner.controls().release_all();
            }
            // A new window may be told that it lacks the focus, which must not pause a game that opens in play.
            WindowEvent::Focused(false) if self.is_active => {
                self.is_active = false;
                self.suspend()?;
            }
            WindowEvent::Focused(true) => {
                self.is_active = true;
                self.runner.reload_saves(self.presenter.device())?;
                // The player may have been in an editor when it was first shown.
                if let Some(message) = &self.reload_failure {
                    self.runner.notify(message);
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn arrangement(&mut self) -> Arrangement {
        Arrangement::new(self.size, self.runner.screens(), self.presenter.device())
    }

    /// Tells the game how large its picture is, in pixels and on the glass, and whether that is touched.
    fn describe_display(&mut self) {
        let is_for_window = follows_window(self.runner.scene().pack());
        if let Some(size) = self.fixed_size.or(is_for_window.then_some(self.size)) {
            self.runner.resize(size);
        }
        self.runner.set_touch(self.input.is_touched);
        // A device's profile shows that device's own layout, until a real finger has to hit it.
        let zoom = self.arrangement().zoom().filter(|_| is_for_window || self.input.is_touched);
        let ratio = zoom.map_or(1.0, |zoom| zoom / self.scale_factor as f32);
        self.runner.set_pixel_ratio(ratio, ratio);
    }

    fn suspend(&mut self) -> Result<()> {
        self.runner.suspend(self.presenter.device())?;
        self.update_pointer_grab();
        Ok(())
    }

    /// A window that opens behind another must not take the pointer, since no key could then free it.
    fn update_pointer_grab(&mut self) {
        self.pointer_grab.update(&self.window, self.is_active && self.runner.captures_pointer());
    }

    /// Writes the frame as a picture and as a capture, under the first free number in the working folder.
    fn screenshot(&mut self) -> Result<String> {
        let names = |number| {
            ["png", "capture"].map(|kind| PathBuf::from(format!("{}-{number:03}.{kind}", self.game_id)))
        };
        let [png, capture] = (1..)
            .map(names)
            .find(|pair| pair.iter().all(|path| !path.exists() && !path.is_symlink()))
            .context("no name is free")?;
        let device = self.presenter.device();
        let list = self.runner.draw_all(device)?;
        let files = Files::default();
        files.output(&capture, Kind::CAPTURE)?.write(&device.capture(list)?.encode())?;
        files.output(&png, Kind::PNG)?.write_png(&unattended::picture(device, list)?)?;
        Ok(format!("Saved {} and {}", png.display(), capture.display()))
    }
}
