//! The game in an open window.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use grapnel_hal::{Screen, Size};
use grapnel_runtime::{Button, Mode, Program, Runner, Setup};
use grapnel_scene::Pack;
use winit::dpi::{LogicalSize, PhysicalPosition, PhysicalSize};
use winit::event::{KeyEvent, MouseButton, Touch, TouchPhase, WindowEvent};
use winit::event_loop::ActiveEventLoop;
use winit::keyboard::{KeyCode, PhysicalKey};
use winit::window::{CursorGrabMode, Fullscreen, Window};

use super::saves::SaveFolder;
use super::{WindowArgs, screens};
use crate::files::{Files, Kind};
use crate::present::Presenter;
use crate::registry::Registry;
use crate::session;

pub struct Shell {
    pub game: Runner,
    presenter: Presenter,
    pub window: Arc<Window>,
    #[cfg(feature = "gamepad")]
    gamepads: Option<super::gamepad::Gamepads>,
    #[cfg(feature = "sound")]
    _sound: Option<cpal::Stream>,
    /// Whether the picture takes the window's size, rather than being scaled to it.
    follows_window: bool,
    /// The window's size, as its events give it. Asking X for it panics once the server has gone.
    size: Size,
    hidden: bool,
    focused: bool,
    captured: bool,
    /// The least time between frames.
    period: Duration,
    due: Instant,
    started: Instant,
    frames: u64,
}

impl Shell {
    pub fn open(
        event_loop: &ActiveEventLoop,
        args: &WindowArgs,
        registry: &Registry,
        program: Program,
        pack: Pack,
    ) -> Result<Self> {
        let follows_window = args.size.is_none() && grapnel_runtime::follows_window(&pack);
        let own = screens::stacked(args.size.unwrap_or(pack.tuning().screen), pack.tuning().second_screen);
        let monitor = event_loop.primary_monitor();
        let room = monitor.map_or(900, |monitor| monitor.size().to_logical(monitor.scale_factor()).height);
        let zoom = if own.width <= 480 && own.height * 2 + 60 <= room { 2 } else { 1 };
        let attributes = Window::default_attributes()
            .with_title(program.info.title)
            .with_inner_size(LogicalSize::new(own.width * zoom, own.height * zoom));
        let window = Arc::new(event_loop.create_window(attributes).context("cannot open a window")?);
        let PhysicalSize { width, height } = window.inner_size();
        let mut presenter = Presenter::open(window.clone(), &args.backend, registry)?;

        let mode = if args.auto { Mode::Demo } else { Mode::Play };
        #[cfg(feature = "sound")]
        let (sound, mixer) =
            super::sound::open().inspect_err(|error| eprintln!("no sound: {error:#}")).ok().unzip();
        #[cfg(not(feature = "sound"))]
        let mixer = None;
        let storage = Box::new(SaveFolder::of_game(program.info.id));
        let setup = Setup { mode, storage, mixer, streaming: None, keyboard: true, can_quit: true };
        let mut game = Runner::new(program, pack, presenter.device(), setup)?;
        if let Some(size) = args.size {
            game.resize(size);
        }
        if let Some(look) = args.look.look {
            game.set_look(look);
        }

        // A presenter that waits for the display sets the pace, unless the display is virtual.
        let millihertz = window.current_monitor().and_then(|monitor| monitor.refresh_rate_millihertz());
        let refresh = Duration::from_secs(1000) / millihertz.filter(|&rate| rate >= 24_000).unwrap_or(60_000);
        Ok(Self {
            #[cfg(feature = "gamepad")]
            gamepads: super::gamepad::Gamepads::open()
                .inspect_err(|error| eprintln!("no gamepads: {error:#}"))
                .ok(),
            #[cfg(feature = "sound")]
            _sound: sound,
            period: if presenter.waits_for_display() { refresh * 3 / 4 } else { refresh },
            game,
            presenter,
            window,
            follows_window,
            size: Size::new(width, height),
            hidden: false,
            focused: false,
            captured: false,
            due: Instant::now(),
            started: Instant::now(),
            frames: 0,
        })
    }

    /// Keeps the settings, and says how fast the game ran.
    pub fn close(mut self) -> Result<String> {
        self.game.suspend(self.presenter.device())?;
        let (frames, seconds) = (self.frames, self.started.elapsed().as_secs_f64());
        let (name, rate) = (self.presenter.name(), frames as f64 / seconds);
        let adapter = &self.presenter.device().capabilities().adapter;
        Ok(format!("{frames} frames in {seconds:.2} s: {rate:.1} a second on {name} ({adapter})"))
    }

    pub fn is_done(&self, frames: Option<u64>) -> bool {
        self.game.wants_quit() || frames.is_some_and(|frames| self.frames >= frames)
    }

    /// When to draw next; never while the window is covered.
    pub fn next_frame(&self) -> Option<Instant> {
        (!self.hidden).then_some(self.due)
    }

    pub fn frame(&mut self) -> Result<()> {
        let (now, size) = (Instant::now(), self.size);
        // Not every platform says when a window is minimised, and asking is slow on some.
        if size.area() == 0 || (!self.window.has_focus() && self.window.is_minimized() == Some(true)) {
            self.due = now + Duration::from_millis(100);
            return Ok(());
        }
        self.due = (self.due + self.period).clamp(now, now + self.period);
        if self.follows_window {
            self.game.resize(size);
        }
        #[cfg(feature = "gamepad")]
        if let Some(gamepads) = &mut self.gamepads {
            gamepads.poll(&mut self.game, self.presenter.device())?;
        }
        self.game.update(self.presenter.device(), now - self.started)?;
        self.follow_game();

        if self.game.take_screenshot_request() {
            let message = self.screenshot().unwrap_or_else(|error| format!("{error:#}"));
            eprintln!("{message}");
            self.game.notify(&message);
        }
        let device = self.presenter.device();
        let list = self.game.draw(device)?;
        device.submit(list)?;
        let placements = screens::place(device, size);
        self.window.pre_present_notify();
        self.presenter.present(size, &placements)?;
        self.frames += 1;
        Ok(())
    }

    pub fn handle(&mut self, event: WindowEvent) -> Result<()> {
        match event {
            WindowEvent::KeyboardInput {
                event: KeyEvent { physical_key: PhysicalKey::Code(code), state, repeat: false, .. },
                is_synthetic: false,
                ..
            } => self.key(code, state.is_pressed()),
            WindowEvent::MouseInput { button: MouseButton::Left, state, .. } => {
                self.game.controls().set(Button::MouseLeft, state.is_pressed());
            }
            WindowEvent::MouseInput { button: MouseButton::Right, state, .. } => {
                self.game.controls().set(Button::MouseRight, state.is_pressed());
            }
            WindowEvent::CursorMoved { position, .. } => {
                if let Some((screen, at)) = self.locate(position) {
                    self.game.controls().point(screen, at);
                }
            }
            WindowEvent::Touch(Touch { id, phase, location, .. }) => match (phase, self.locate(location)) {
                (TouchPhase::Started | TouchPhase::Moved, Some((screen, at))) => {
                    self.game.controls().touch(id, screen, at)
                }
                _ => self.game.controls().lift(id),
            },
            WindowEvent::Occluded(false) => self.hidden = false,
            WindowEvent::Occluded(true) => {
                self.hidden = true;
                self.suspend()?;
            }
            // A new window may be told that it lacks the focus, which must not pause the viewer.
            WindowEvent::Resized(PhysicalSize { width, height }) => {
                self.size = Size::new(width, height);
                if self.size.area() == 0 {
                    self.suspend()?;
                }
            }
            WindowEvent::Focused(false) if self.focused => self.suspend()?,
            WindowEvent::Focused(true) => {
                self.focused = true;
                self.game.reload_saves(self.presenter.device())?;
            }
            _ => {}
        }
        Ok(())
    }

    fn key(&mut self, code: KeyCode, down: bool) {
        match code {
            KeyCode::F11 if down => {
                self.window.set_fullscreen(
                    self.window.fullscreen().is_none().then_some(Fullscreen::Borderless(None)),
                );
            }
            // winit names keys by their W3C codes.
            _ => {
                if let Some(button) = Button::from_code(&format!("{code:?}")) {
                    self.game.controls().set(button, down);
                }
            }
        }
    }

    fn suspend(&mut self) -> Result<()> {
        self.game.suspend(self.presenter.device())?;
        self.follow_game();
        Ok(())
    }

    /// Brings the pointer in line with the game.
    fn follow_game(&mut self) {
        let captured = self.game.captures_pointer();
        if std::mem::replace(&mut self.captured, captured) != captured {
            // Each platform has one of the two grabs. With neither, the mouse still turns the view.
            let modes: &[_] = if captured {
                &[CursorGrabMode::Locked, CursorGrabMode::Confined]
            } else {
                &[CursorGrabMode::None]
            };
            _ = modes.iter().any(|&mode| self.window.set_cursor_grab(mode).is_ok());
            self.window.set_cursor_visible(!captured);
        }
    }

    /// Writes the frame as a picture and as a capture, under the first free number in the working folder.
    fn screenshot(&mut self) -> Result<String> {
        let names = (1..).map(|number| {
            ["png", "capture"].map(|kind| PathBuf::from(format!("grapnel-{number:03}.{kind}")))
        });
        let [png, capture] = names
            .into_iter()
            .find(|pair| pair.iter().all(|path| !path.exists() && !path.is_symlink()))
            .context("no name is free")?;
        let device = self.presenter.device();
        let list = self.game.draw_all(device)?;
        let files = Files::default();
        files.output(&capture, Kind::CAPTURE)?.write(&device.capture(list)?.encode())?;
        files.output(&png, Kind::PNG)?.write_png(&session::picture(device, list)?)?;
        Ok(format!("Saved {} and {}", png.display(), capture.display()))
    }

    fn locate(&mut self, position: PhysicalPosition<f64>) -> Option<(Screen, glam::Vec2)> {
        let (window, point) = (self.size, glam::vec2(position.x as f32, position.y as f32));
        screens::locate(self.presenter.device(), window, self.game.screens(), point)
    }
}
