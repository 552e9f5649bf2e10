//! A game as a shell sees it.

mod draw;
mod packs;
mod shell;

pub(crate) use self::packs::OuterPack;

use alloc::boxed::Box;
use core::any::Any;
use core::mem;
use core::time::Duration;

use anyhow::Result;
use grapnel_audio::Mixer;
use grapnel_hal::{CommandList, Device};
use grapnel_scene::Pack;
use grapnel_sim::math;

use crate::app::DynApp;
use crate::assets::Assets;
use crate::clock::Clock;
use crate::flow::{Flow, Request};
use crate::host::HostState;
use crate::menu::TextFocus;
use crate::screens::Display;
use crate::settings::Preferences;
use crate::ui::{Legend, Pages};
use crate::{App, Button, Controls, Event, Host, Info, Input, Mode, PadLabels, Page, Presentation, Program};
use crate::{Saves, Scheme, Setup, Streaming};

/// Seconds in which a new round fades in.
const CURTAIN_SECONDS: f32 = 0.4;
/// How loud the game is behind the title or the results.
const BACKGROUND_VOLUME: f32 = 0.4;

/// Runs one game. Each frame a shell reports input to [`Self::controls`], then calls [`Self::update`] and
/// [`Self::draw`].
///
/// ```no_run
/// use grapnel_runtime::{Button, Program, Result, Runner, Setup, audio, hal::Device, scene::Pack};
///
/// fn shell(program: Program, pack: Pack, device: &mut Device) -> Result<()> {
///     let (mixer, _for_the_sound_thread) = audio::channel(grapnel_runtime::sound_rate(&pack));
///     let mut runner = Runner::new(program, pack, device, Setup { mixer: Some(mixer), ..Setup::default() })?;
///     let start = std::time::Instant::now();
///     while !runner.wants_quit() {
///         runner.controls().set(Button::South, true);
///         runner.update(device, start.elapsed())?;
///         let list = runner.draw(device)?;
///         device.submit(list)?;
///     }
///     runner.suspend(device)
/// }
/// ```
pub struct Runner {
    info: Info,
    app: Box<dyn DynApp>,
    state: HostState,
    clock: Clock,
    list: CommandList,
    /// How much of the world is still hidden, from 0 to 1.
    curtain: f32,
    /// What the second screen was last drawn from.
    second_screen_shows: Option<Pages>,
    /// The labels that the shell has given, in place of the pack's.
    pad: Option<PadLabels>,
    keyboard: bool,
    was_resized: bool,
    wants_quit: bool,
    wants_screenshot: bool,
}

impl Runner {
    /// Loads a pack onto `device`, opens the saves and makes the game.
    pub fn new(program: Program, pack: Pack, device: &mut Device, setup: Setup) -> Result<Self> {
        let info = program.info;
        let page = match setup.mode {
            Mode::Play if info.has_title_page => Page::Title,
            Mode::Unattended { page: Some(page), .. } => page,
            _ => Page::Play,
        };
        let mut saves = Saves::new(setup.storage);
        let mut state = HostState {
            mode: setup.mode,
            options: setup.options,
            mixer: setup.mixer.unwrap_or_else(|| grapnel_audio::channel(crate::sound_rate(&pack)).0),
            assets: Assets::load(pack, setup.streaming, device)?,
            display: Display { pixel_ratios: [1.0; 2], is_touched: false },
            controls: Controls::default(),
            preferences: Preferences::load(&info, &mut saves),
            saves,
            flow: Flow::new(page, setup.can_quit),
            request: None,
            is_finished: false,
            notice: None,
            ticks: 0,
            between_ticks: 1.0,
            stereo: 0.0,
            eye: None,
            second_screen_is_stale: true,
            view: if let Mode::Unattended { view, .. } = setup.mode { view } else { None },
            log: setup.keeps_log.then(Default::default),
            vibration: None,
            text_focus: TextFocus::default(),
        };
        if !setup.mode.has_clock() {
            state.flow.menu.settle();
        }
        let app = match (program.new)(&mut Host { state: &mut state, device }) {
            Ok(app) => app,
            Err(error) => return state.assets.release(device).and(Err(error)),
        };
        let mut runner = Self {
            info,
            app,
            state,
            clock: Clock::START,
            list: CommandList::default(),
            curtain: if setup.mode.has_clock() { 1.0 } else { 0.0 },
            second_screen_shows: None,
            pad: None,
            keyboard: setup.keyboard,
            was_resized: false,
            wants_quit: false,
            wants_screenshot: false,
        };
        runner.follow_screens();
        Ok(runner)
    }

    /// Changes to another pack, which the game takes up through [`App::reload`]. After an error the old pack is
    /// still in use.
    pub fn change_pack(
        &mut self,
        pack: Pack,
        streaming: Option<Streaming>,
        device: &mut Device,
    ) -> Result<()> {
        let mut assets = Assets::load(pack, streaming, device)?;
        assets.scene.visibility = self.state.assets.scene.visibility;
        if assets.screens.follows_window && self.state.assets.screens.follows_window {
            assets.screens.main = self.state.assets.screens.main;
        }
        mem::swap(&mut self.state.assets, &mut assets);
        let outcome = self.app.reload(&mut Host { state: &mut self.state, device });
        if outcome.is_err() {
            mem::swap(&mut self.state.assets, &mut assets);
        }
        assets.release(device)?;
        outcome?;
        self.follow_screens();
        self.grant_request(device)
    }

    /// Ends the game and takes its pack off `device`. Returns the mixer, silent, for another game to play through.
    pub fn close(self, device: &mut Device) -> Result<Mixer> {
        let HostState { assets, mut mixer, .. } = self.state;
        drop(self.app);
        mixer.set_paused(false);
        mixer.stop_voices();
        mixer.stop_music(0.0);
        mixer.pump();
        assets.release(device).map(|()| mixer)
    }

    /// Hands play to the autopilot, leaving the title or a menu if need be, or gives it back to the player.
    /// It does nothing in an unattended run.
    pub fn set_autopilot(&mut self, device: &mut Device, is_on: bool) -> Result<()> {
        if !self.state.mode.has_clock() {
            return Ok(());
        }
        self.state.mode = if is_on { Mode::Demo } else { Mode::Play };
        match self.state.flow.base {
            Page::Title | Page::Results if is_on => self.state.request = Some(Request::Start),
            _ if is_on => self.state.flow.show(Page::Play),
            _ => {}
        }
        self.follow_page();
        self.grant_request(device)
    }

    /// Acts on the input and runs the ticks that are due. `now` counts from any fixed moment.
    pub fn update(&mut self, device: &mut Device, now: Duration) -> Result<()> {
        self.follow_wanted_pack(device)?;
        if mem::take(&mut self.was_resized) {
            self.tell(device, Event::Resized)?;
        }
        if !self.state.mode.has_clock() {
            self.tick_app(device, None);
            self.state.mixer.tick();
            self.state.mixer.pump();
            return Ok(());
        }
        let seconds = self.clock.begin_frame(now);
        if self.state.flow.base != Page::Pause {
            self.state.assets.scene.governor.record(self.clock.was_late());
        }
        for ticks_left in (1..=self.clock.take_ticks()).rev() {
            self.tick(device, ticks_left)?;
        }
        self.state.mixer.pump();
        self.curtain = math::approach(self.curtain, 0.0, seconds / CURTAIN_SECONDS);
        if let Some(words) = self.state.saves.message.take() {
            self.state.notify(words);
        }
        self.state.notice.take_if(|notice| notice.age(seconds));
        Ok(())
    }

    /// Pauses play, lets go of every button and saves the settings: for when the player looks away, and before
    /// the game ends.
    pub fn suspend(&mut self, device: &mut Device) -> Result<()> {
        self.state.controls.release_all();
        self.pause(device)
    }

    /// As [`Self::suspend`], but what is held stays held: for a shell that goes on reporting every release.
    pub fn pause(&mut self, device: &mut Device) -> Result<()> {
        if self.state.flow.page == Page::Play && self.state.mode == Mode::Play {
            self.state.flow.show(Page::Pause);
            self.state.controls.interrupt();
        }
        self.state.preferences.save_changes(&mut self.state.saves);
        self.follow_page();
        self.state.mixer.pump();
        self.tell(device, Event::Suspended)
    }

    /// Takes up what another copy of the game has saved: for when the player comes back.
    pub fn reload_saves(&mut self, device: &mut Device) -> Result<()> {
        self.state.preferences.synchronise(&mut self.state.saves);
        self.tell(device, Event::SavesChanged)
    }

    /// Pauses play because a pad was unplugged, and says so.
    pub fn lose_pad(&mut self, device: &mut Device, pad: usize) -> Result<()> {
        self.suspend(device)?;
        self.notify("A gamepad was disconnected.");
        self.tell(device, Event::PadLost(pad))
    }

    /// The game, if it is an `A`.
    pub fn app<A: App>(&self) -> Option<&A> {
        (&*self.app as &dyn Any).downcast_ref()
    }

    fn tell(&mut self, device: &mut Device, event: Event) -> Result<()> {
        self.app.event(&mut Host { state: &mut self.state, device }, event)
    }

    /// One tick of the menus and, unless it is paused, of the game.
    fn tick(&mut self, device: &mut Device, ticks_left: u32) -> Result<()> {
        let layout = self.state.layout();
        let labels = self.legend().pad;
        let HostState { controls, flow, preferences, saves, text_focus, .. } = &mut self.state;
        let page = flow.page;
        let playing = (page == Page::Play).then_some(&self.info);
        let mut input = controls.take_input(&layout, &labels, playing, ticks_left);
        input.look *= preferences.settings.look_gain();

        for button in [Button::Select, Button::F12] {
            let is_an_action =
                |info: &Info| info.actions.iter().any(|action| action.buttons().contains(&button));
            self.wants_screenshot |= input.pressed(button) && !playing.is_some_and(is_an_action);
        }
        let leaves_text = text_focus.is_active && page == Page::Play && input.pressed(Button::Escape);
        let request = if leaves_text { None } else { flow.tick(&input, &self.info, &layout, preferences) };
        let has_turned = flow.page != page || request.is_some();
        // A slider is saved when it comes to rest, and not at each notch on its way.
        if has_turned || !(flow.menu.is_stepping() || input.fingers(layout.panel_screen).next().is_some()) {
            preferences.save_changes(saves);
        }
        if has_turned {
            controls.turn_page(&input, &layout);
            self.state.request = request;
        } else if flow.base != Page::Pause {
            self.tick_app(device, (page == Page::Play).then_some(&input));
            match self.state.flow.base {
                _ if !self.state.is_finished => {}
                Page::Play if self.state.is_played() => self.state.flow.show(Page::Results),
                Page::Title => self.restart(device)?,
                _ => {}
            }
        }
        self.grant_request(device)?;
        self.follow_page();
        self.state.mixer.tick();
        Ok(())
    }

    fn tick_app(&mut self, device: &mut Device, input: Option<&Input>) {
        let mut own;
        let input = match input {
            Some(input) if self.state.is_played() => input,
            _ => {
                own = Input::default();
                if !self.state.is_played() {
                    self.app.autopilot(&mut own);
                }
                &own
            }
        };
        self.state.ticks = self.state.ticks.wrapping_add(1);
        self.state.eye = None;
        self.state.text_focus.is_active = false;
        self.app.tick(&mut Host { state: &mut self.state, device }, input);
    }

    fn grant_request(&mut self, device: &mut Device) -> Result<()> {
        let page = match self.state.request.take().filter(|_| self.state.mode.has_clock()) {
            None => return Ok(()),
            Some(Request::Quit) => {
                self.wants_quit = true;
                return Ok(());
            }
            Some(Request::Title) if self.info.has_title_page => Page::Title,
            Some(Request::Title | Request::Start) => Page::Play,
        };
        self.state.flow.show(page);
        self.follow_page();
        self.restart(device)
    }

    fn restart(&mut self, device: &mut Device) -> Result<()> {
        self.state.ticks = 0;
        self.state.is_finished = false;
        self.state.controls.unlatch(self.info.latching_buttons());
        self.state.mixer.stop_voices();
        self.curtain = 1.0;
        self.app.restart(&mut Host { state: &mut self.state, device })
    }

    /// Brings the pointer and the sound in line with the page.
    fn follow_page(&mut self) {
        let state = &mut self.state;
        state.controls.wants_pointer = state.flow.page == Page::Play
            && state.is_played()
            && self.info.looks
            && !state.controls.shows_own_menu
            && state.layout().presentation == Presentation::Single;
        if state.mode.has_clock() {
            let volume =
                if matches!(state.flow.base, Page::Title | Page::Results) { BACKGROUND_VOLUME } else { 1.0 };
            state.mixer.set_master_volume(volume * state.preferences.settings.volume());
            state.mixer.set_paused(state.flow.base == Page::Pause);
        }
    }

    /// Brings the interface in line with a new pack or presentation.
    fn follow_screens(&mut self) {
        self.state.controls.scheme = match self.state.layout().presentation {
            Presentation::Touch => Scheme::Touch,
            _ if self.keyboard => Scheme::Keyboard,
            _ => Scheme::Pad,
        };
        self.state.flow.has_post = !self.state.assets.scene.pack().tuning().post.is_empty();
        self.state.second_screen_is_stale = true;
        self.follow_page();
    }

    fn legend(&self) -> Legend {
        Legend {
            scheme: self.state.controls.scheme,
            face_buttons_aim: self.info.face_buttons_aim,
            pad: self.pad.unwrap_or(self.state.assets.screens.pad),
            mouse_looks: self.info.looks && self.state.layout().presentation == Presentation::Single,
        }
    }
}
