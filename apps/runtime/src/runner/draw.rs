//! Builds a frame: the game's world, the interface over it, and the look.

use core::mem;

use anyhow::Result;
use grapnel_hal::{CommandList, Device, Error, Screen, Size, Target};
use grapnel_scene::painter::Painter;

use super::Runner;
use crate::host::HostState;
use crate::ui::theme::INK;
use crate::ui::{Pages, Ui, emblem_screen};
use crate::{Event, Host, Info, Mode, Page, Preset};

impl Runner {
    /// Builds the frame, for the shell to submit to `device`. A second screen is in it only if it has changed.
    pub fn draw(&mut self, device: &mut Device) -> Result<&CommandList> {
        let is_running = self.state.mode.has_clock() && !self.state.flow.is_paused();
        self.state.between_ticks = if is_running { self.clock.between_ticks() } else { 1.0 };
        let outcome = self.build_frame(device);
        self.state.between_ticks = 1.0;
        outcome.map(|()| &self.list)
    }

    /// The same with every screen in it, as a picture or a capture needs. It always has labels.
    pub fn draw_all(&mut self, device: &mut Device) -> Result<&CommandList> {
        self.redraw_all();
        let was_recording = self.list.labels.is_recording();
        self.list.labels.set_recording(true);
        let outcome = self.draw(device).map(drop);
        self.list.labels.set_recording(was_recording);
        outcome.map(|()| &self.list)
    }

    /// Leaves the labels out of the frames of [`Self::draw`], for a device with no time or memory to spare.
    pub fn skip_labels(&mut self) {
        self.list.labels.set_recording(false);
    }

    /// Spreads the making of a look's meshes and textures over frames, for a device on which one would be late.
    pub fn make_looks_gradually(&mut self) {
        self.state.assets.looks.is_gradual = true;
    }

    /// Puts every screen in the next frame.
    pub fn redraw_all(&mut self) {
        self.state.second_screen_is_stale = true;
    }

    /// Waits until all that the next frame shows has been streamed in, and has that frame finish its look.
    /// `wait` lets the source work.
    pub fn catch_up(&mut self, device: &mut Device, wait: impl FnMut()) -> Result<()> {
        if self.state.eye.is_none() {
            self.draw(device)?;
            self.redraw_all();
        }
        self.state.assets.looks.catch_up();
        Ok(self.state.assets.scene.catch_up(device, self.state.eye.unwrap_or_default(), wait)?)
    }

    fn build_frame(&mut self, device: &mut Device) -> Result<()> {
        let size = self.state.assets.screens.main;
        let page = match self.state.mode {
            Mode::Unattended { page, .. } => page,
            _ => Some(self.state.flow.page),
        };
        let fitted = match page {
            Some(Page::Emblem) => emblem_screen(size),
            // Type is fitted to 400 units across, of which this screen then shows 320.
            _ if self.info.upright && size.height > size.width => Size::new(size.width * 5 / 4, size.height),
            _ => size,
        };
        self.state.assets.typeface.fit(device, fitted)?;
        self.state.assets.scene.pump(device)?;
        let prepared = self.prepare_look(device);
        self.give_up_look_if_exhausted(prepared)?;

        self.list.clear();
        if page != Some(Page::Loading) {
            let between_ticks = self.state.between_ticks;
            self.app.draw(&mut Host { state: &mut self.state, device }, &mut self.list, between_ticks)?;
        }
        if self.list.commands.is_empty() {
            self.list.target(Target::new(size, INK));
        }
        self.state.assets.start_streaming();
        self.paint_interface(device, page.is_some());

        let seconds = self.state.seconds();
        self.state.assets.scene.finish(&mut self.list);
        self.state.assets.looks.follow_morphs(&mut self.state.assets.scene);
        let applied = self.state.assets.looks.apply(&mut self.list, device, seconds);
        self.give_up_look_if_exhausted(applied.map_err(Into::into))
    }

    fn paint_interface(&mut self, device: &Device, is_shown: bool) {
        let pages = Pages {
            flow: self.state.flow,
            preferences: self.state.preferences,
            layout: self.state.layout(),
            legend: self.legend(),
        };
        let screens = self.state.assets.screens;
        if is_shown {
            let mut ui = open_ui(&mut self.list, &self.state, &self.info, &pages, screens.main);
            if self.curtain > 0.0 {
                ui.fill(pages.layout.main, INK.with_alpha((self.curtain * 255.0) as u8));
            }
            pages.draw_main(&mut ui, &*self.app);
            if pages.flow.page == Page::Play {
                ui.overlay(&self.state.controls);
            }
            if let Some(notice) = &self.state.notice {
                notice.draw(&mut ui);
            }
        }
        let Some(size) = screens.second else { return };
        let has_changed = self.second_screen_shows.replace(pages) != Some(pages);
        if mem::take(&mut self.state.second_screen_is_stale)
            || has_changed
            || device.screen_size(Screen::Second).is_none()
        {
            self.list.target(Target { screen: Screen::Second, ..Target::new(size, INK) });
            if is_shown {
                pages.draw_second(
                    &mut open_ui(&mut self.list, &self.state, &self.info, &pages, size),
                    &*self.app,
                );
            }
        }
    }

    fn prepare_look(&mut self, device: &mut Device) -> Result<()> {
        let look = self.app.look(self.state.preferences.look().look());
        let has_changed = mem::replace(&mut self.state.assets.looks.look, look) != look;
        self.state.assets.looks.follow(&mut self.state.assets.scene);
        if has_changed { self.tell(device, Event::LookChanged) } else { Ok(()) }
    }

    /// A saved look must not keep the game from running on a device with less memory.
    fn give_up_look_if_exhausted(&mut self, outcome: Result<()>) -> Result<()> {
        match outcome {
            Err(error) if matches!(error.downcast_ref(), Some(Error::Exhausted { .. })) => {
                self.set_look(Preset::Plain);
                self.notify("There is not enough memory for this look.");
                Ok(())
            }
            outcome => outcome,
        }
    }
}

fn open_ui<'a>(
    list: &'a mut CommandList,
    state: &'a HostState,
    info: &'a Info,
    pages: &Pages,
    size: Size,
) -> Ui<'a> {
    Ui {
        painter: Painter::new(list, &state.assets.typeface, size),
        info,
        is_played: state.is_played(),
        map: state.assets.map.as_ref(),
        layout: pages.layout,
        legend: pages.legend,
        base_page: pages.flow.base,
        seconds: state.seconds(),
    }
}
