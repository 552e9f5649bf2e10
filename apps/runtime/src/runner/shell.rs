//! What a shell tells a runner about its device, and asks it about the game.

use alloc::{string::String, vec::Vec};
use core::mem;

use glam::Vec2;
use grapnel_hal::{Limits, Screen, Size};
use grapnel_scene::painter::Area;
use grapnel_scene::{Pack, Scene};
use grapnel_sim::math;

use super::Runner;
use crate::menu::FocusedText;
use crate::ui::{Notice, PageLayout};
use crate::{Controls, Info, Input, Mode, PadLabels, Page, Preset, Settings, Status, Vibration, Viewpoint};

/// The width of the comb in [`Runner::comb`], in heights of the screen.
const COMB_WIDTH: f32 = 0.13;

/// What a shell tells it.
impl Runner {
    /// Where input goes.
    pub fn controls(&mut self) -> &mut Controls {
        &mut self.state.controls
    }

    /// Changes the size of the main screen from the profile's.
    pub fn resize(&mut self, size: Size) {
        let most = Limits::MAX.target;
        let size = Size::new(size.width.clamp(1, most.width), size.height.clamp(1, most.height));
        self.was_resized |= mem::replace(&mut self.state.assets.screens.main, size) != size;
    }

    /// Says how many points on the glass one pixel of each screen covers, so that menus are sized for fingers.
    /// A point is a CSS pixel, or a phone's own point. Until this is called, each pixel covers one.
    pub fn set_pixel_ratio(&mut self, main: f32, second: f32) {
        self.state.display.pixel_ratios = [main, second].map(|ratio| math::max(ratio, 0.01));
    }

    /// Says whether the player is using a touch screen. Menus are then sized for fingers, and a game that follows
    /// the window's size gets its stick and keys on the picture.
    pub fn set_touch(&mut self, is_touched: bool) {
        let before = self.state.layout().presentation;
        self.state.display.is_touched = is_touched;
        if self.state.layout().presentation != before {
            self.follow_screens();
        }
    }

    /// Says whether the system has really handed over the pointer, on one that can refuse until a click.
    pub fn set_pointer_held(&mut self, is_held: bool) {
        self.state.controls.pointer_refused = !is_held;
    }

    /// Names the pad's buttons, where those of the pack's device are wrong. `None` goes back to those.
    pub fn set_pad(&mut self, labels: impl Into<Option<PadLabels>>) {
        self.pad = labels.into();
    }

    /// Says that the shell plays what [`Self::take_vibration`] gives. A game that vibrates then has a setting for it.
    pub fn enable_vibration(&mut self) {
        if self.info.vibrates {
            self.state.flow.has_vibration = true;
            self.state.preferences.vibration = Some(true);
            self.state.preferences.synchronise(&mut self.state.saves);
        }
    }

    /// Replaces the text of [`Self::focused_text`] with what the shell's own editor holds.
    pub fn edit_text(&mut self, text: String) {
        self.state.text_focus.edited = self.state.text_focus.is_active.then_some(text);
    }

    /// Sets how far apart the eyes are, from 0 (one picture) to 1.
    pub fn set_stereo(&mut self, strength: f32) {
        self.state.stereo = if strength > 0.0 { math::min(strength, 1.0) } else { 0.0 };
    }

    /// Changes the look until the game ends or the player chooses another. The saved one stays as it is.
    pub fn set_look(&mut self, look: Preset) {
        self.state.preferences.given_look = Some(look);
    }

    /// Replaces the game's camera, or with `None` gives it back.
    pub fn set_view(&mut self, view: Option<Viewpoint>) {
        self.state.view = view;
        self.state.eye = None;
    }

    /// Strokes the fur in the next frame, between two pixels of the main screen.
    pub fn comb(&mut self, from: Vec2, to: Vec2) {
        let assets = &mut self.state.assets;
        assets.looks.comb(from, to, COMB_WIDTH * assets.screens.main.height as f32);
    }

    /// Shows a message for a few seconds.
    pub fn notify(&mut self, words: &str) {
        self.state.notify(words.into());
    }

    /// The scene, for a shell that sets its visibility or watches its streaming.
    pub fn scene(&mut self) -> &mut Scene {
        &mut self.state.assets.scene
    }
}

/// What a shell asks it.
impl Runner {
    /// What the game says of itself.
    pub fn info(&self) -> &Info {
        &self.info
    }

    /// The sizes of the main screen and of the second, in whose pixels touches are given.
    pub fn screens(&self) -> (Size, Option<Size>) {
        (self.state.assets.screens.main, self.state.assets.screens.second)
    }

    /// Whether the mouse turns the camera now, so that its pointer should be hidden and held.
    pub fn captures_pointer(&self) -> bool {
        self.state.controls.wants_pointer
    }

    /// Whether the player chose to quit.
    pub fn wants_quit(&self) -> bool {
        self.wants_quit
    }

    /// Whether the player has pressed SELECT or F12 since this was last asked. The shell should then save a picture
    /// and a capture of [`Self::draw_all`].
    pub fn take_screenshot_request(&mut self) -> bool {
        mem::take(&mut self.wants_screenshot)
    }

    /// The last pulse that the game has asked for since this was last called.
    pub fn take_vibration(&mut self) -> Option<Vibration> {
        self.state.vibration.take()
    }

    /// The text field that the player is in. Its text is out of date while [`Self::is_text_edited`].
    pub fn focused_text(&self) -> Option<&FocusedText> {
        let focus = &self.state.text_focus;
        (focus.is_active && self.page() == Page::Play && self.state.is_played()).then_some(&focus.field)
    }

    /// Whether the game has yet to hear of the last [`Self::edit_text`].
    pub fn is_text_edited(&self) -> bool {
        self.state.text_focus.edited.is_some()
    }

    /// The pack that the shell last gave it, on which the game can be started anew.
    pub fn shell_pack(&self) -> &Pack {
        let assets = &self.state.assets;
        assets.outer.as_ref().map_or(assets.scene.pack(), |outer| &outer.pack)
    }

    /// Whether play has been handed to the autopilot.
    pub fn is_on_autopilot(&self) -> bool {
        self.state.mode != Mode::Play
    }

    /// The page that is up.
    pub fn page(&self) -> Page {
        self.state.flow.page
    }

    /// Each row of the menu that is up: its name, its screen, and its place in that screen's pixels.
    pub fn menu_rows(&self) -> Vec<(&'static str, Screen, Area)> {
        let layout = self.state.layout();
        let rows = self.state.flow.rows(&self.info, &self.state.preferences);
        let grid = PageLayout::new(&layout, self.page(), rows.len()).grid;
        let in_pixels = |area: Area| Area { min: area.min * layout.scale, max: area.max * layout.scale };
        rows.iter()
            .enumerate()
            .map(|(index, row)| (row.name, grid.screen, in_pixels(grid.cell(index))))
            .collect()
    }

    /// The message that the player is being shown.
    pub fn notice(&self) -> Option<&str> {
        self.state.notice.as_ref().map(Notice::words)
    }

    /// The lines of [`Host::log`](crate::Host::log) and the messages to the player, if
    /// [`Setup::keeps_log`](crate::Setup::keeps_log). The shell empties it, and may add lines of its own.
    pub fn log(&mut self) -> Option<&mut String> {
        self.state.log.as_mut()
    }

    /// A character that has been drawn as a box for want of a glyph, for the shell's log. Each is given once.
    pub fn next_missing_character(&self) -> Option<char> {
        self.state.assets.typeface.next_missing()
    }

    /// What the [autopilot](crate::App::autopilot) would do in the next tick, for a script that plays as a person.
    pub fn advice(&mut self) -> Input {
        let mut input = Input::default();
        self.app.autopilot(&mut input);
        input
    }

    /// The settings in force.
    pub fn settings(&self) -> Settings {
        self.state.preferences.settings
    }

    /// The look that the player or the shell has chosen.
    pub fn look(&self) -> Preset {
        self.state.preferences.look()
    }

    /// Ticks since the game last started.
    pub fn ticks(&self) -> u32 {
        self.state.ticks
    }

    /// The game's [hash](crate::App::hash).
    pub fn hash(&self) -> u64 {
        self.app.hash()
    }

    /// `ticks`, `hash`, `finished`, and the game's own [status](crate::App::status), which may replace any of them.
    pub fn status(&self) -> Status {
        let own = self.app.status();
        let hash = alloc::format!("{:016x}", self.hash());
        let mut status = alloc::vec![
            ("ticks", self.ticks().into()),
            ("hash", hash.as_str().into()),
            ("finished", self.state.is_finished.into()),
        ];
        status.retain(|(name, _)| own.iter().all(|(own, _)| own != name));
        status.extend(own);
        status
    }
}
