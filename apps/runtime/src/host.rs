//! What the runtime offers a game.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt::{self, Write};
use core::str::FromStr;

use anyhow::Result;
use glam::{Vec2, Vec3};
use grapnel_audio::{Mixer, Music, Sound};
use grapnel_hal::{CommandList, Device, Size};
use grapnel_scene::looks::{Groom, Look, LookRenderer};
use grapnel_scene::painter::{Map, Style};
use grapnel_scene::{Camera, Frame, Model, Pack, Scene, Shot, Sprite};
use grapnel_sim::{DT, math};

use crate::assets::Assets;
use crate::flow::{Flow, Request};
use crate::menu::TextFocus;
use crate::screens::Display;
use crate::settings::Preferences;
use crate::ui::{Layout, Notice};
use crate::{Buttons, Controls, Mode, Page, Saves, Settings, Vibration, Viewpoint};

/// Metres between the eyes at full strength.
const EYE_SEPARATION: f32 = 0.18;
/// Lines are left out of the log while it holds this many bytes that the shell has not taken.
const MOST_LOG_BYTES: usize = 16 << 10;

/// The part of a [`Runner`](crate::Runner) that its game can reach.
pub(crate) struct HostState {
    pub mode: Mode,
    pub options: Vec<(String, String)>,
    pub assets: Assets,
    pub display: Display,
    pub controls: Controls,
    pub saves: Saves,
    pub preferences: Preferences,
    pub mixer: Mixer,
    pub flow: Flow,
    /// What the game has asked for since the runner last looked.
    pub request: Option<Request>,
    /// Whether the game has finished since it last started.
    pub is_finished: bool,
    pub notice: Option<Notice>,
    /// Since the game last started.
    pub ticks: u32,
    /// Of the frame that is being drawn; 1 at other times.
    pub between_ticks: f32,
    pub stereo: f32,
    /// Where the last frame was seen from; `None` if there has been a tick since.
    pub eye: Option<Vec3>,
    pub second_screen_is_stale: bool,
    /// Replaces the game's camera.
    pub view: Option<Viewpoint>,
    /// The lines that the shell has not taken yet, if it wants them.
    pub log: Option<String>,
    /// The pulse that the shell has not taken yet.
    pub vibration: Option<Vibration>,
    pub text_focus: TextFocus,
}

impl HostState {
    pub fn layout(&self) -> Layout {
        self.assets.screens.layout(self.display, self.assets.typeface.scale())
    }

    pub fn is_played(&self) -> bool {
        self.mode == Mode::Play && self.flow.base != Page::Title
    }

    pub fn log(&mut self, line: &dyn fmt::Display) {
        if let Some(log) = self.log.as_mut().filter(|log| log.len() < MOST_LOG_BYTES) {
            _ = writeln!(log, "{line}");
        }
    }

    pub fn notify(&mut self, words: String) {
        self.log(&words);
        self.notice = Some(Notice::new(words));
    }

    pub fn seconds(&self) -> f32 {
        math::max(self.ticks as f32 - 1.0 + self.between_ticks, 0.0) * DT
    }
}

/// A game's way to its pack, its screens, its saves and its sound.
pub struct Host<'a> {
    pub(crate) state: &'a mut HostState,
    pub(crate) device: &'a mut Device,
}

/// The pack.
impl Host<'_> {
    /// The game's content, cooked for this device.
    pub fn pack(&self) -> &Pack {
        self.state.assets.scene.pack()
    }

    /// The pack's level, models and textures, on the device.
    pub fn scene(&mut self) -> &mut Scene {
        &mut self.state.assets.scene
    }

    /// The device, for meshes and textures that the game makes itself. The game destroys those too.
    pub fn device(&mut self) -> &mut Device {
        self.device
    }

    /// The pack's level from above, if it has one. [`Ui::map`](crate::ui::Ui::map) paints it.
    pub fn map(&self) -> Option<&Map> {
        self.state.assets.map.as_ref().map(|(map, _)| map)
    }

    /// The style that draws in the pack's font of this name.
    pub fn font(&self, name: &str) -> Result<Style> {
        Ok(self.state.assets.typeface.style(name)?)
    }

    /// The pack's model of this name.
    pub fn model(&self, name: &str) -> Result<Model> {
        Ok(self.state.assets.scene.model(name)?)
    }

    /// The pack's groom of this name, which is made anew for each call.
    pub fn groom(&mut self, name: &str) -> Result<Groom> {
        Ok(Groom::load(&mut self.state.assets.scene, self.device, name)?)
    }

    /// The pack's sprite of this name.
    pub fn sprite(&self, name: &str) -> Result<Sprite> {
        Ok(self.state.assets.scene.sprite(name)?)
    }

    /// The pack's sound of this name.
    pub fn sound(&self, name: &str) -> Result<Sound> {
        Ok(Sound::load(self.pack(), name)?)
    }

    /// The pack's music of this name, which is streamed if the device has no room for it.
    pub fn music(&mut self, name: &str) -> Result<Music> {
        let music = Music::load(self.pack(), name)?;
        if let Some(open) = self.state.assets.open_source.as_mut().filter(|_| !music.is_in_memory()) {
            music.stream(open());
        }
        Ok(music)
    }
}

/// Drawing.
impl Host<'_> {
    /// Starts the frame in `list` with the pack's level, seen through `camera`. Place models in it, then end it.
    pub fn frame<'a>(&'a mut self, list: &'a mut CommandList, camera: impl Into<Camera>) -> Frame<'a> {
        let shot = self.shot(camera);
        self.scene().frame(list, &shot)
    }

    /// What [`Self::frame`] would show, for a game that changes it and then calls [`Scene::frame`] itself.
    pub fn shot(&mut self, camera: impl Into<Camera>) -> Shot {
        let camera = self.fixed_view().map_or_else(|| camera.into(), Camera::from);
        self.state.eye = Some(camera.eye);
        Shot {
            seconds: self.seconds(),
            post: self.settings().post,
            eye_separation: self.state.stereo * EYE_SEPARATION,
            ..Shot::new(camera, self.screen())
        }
    }

    /// The camera that replaces the game's, if the command line or the link has given one.
    pub fn fixed_view(&self) -> Option<Viewpoint> {
        self.state.view
    }

    /// Whether any frame will be drawn. If not, a tick can leave out what only affects the picture.
    pub fn draws(&self) -> bool {
        self.state.mode != Mode::RulesOnly
    }

    /// The size of the main screen in pixels.
    pub fn screen(&self) -> Size {
        self.state.assets.screens.main
    }

    /// The screens in a painter's units.
    pub fn layout(&self) -> Layout {
        self.state.layout()
    }

    /// The look in force.
    pub fn look(&self) -> Look {
        self.state.assets.looks.look
    }

    /// What draws the look, through which one model can be given its own.
    pub fn look_renderer(&mut self) -> &mut LookRenderer {
        &mut self.state.assets.looks
    }

    /// Strokes the fur that the next frame shows, with a comb `width` wide. Places and the width are in heights of
    /// the screen, from its middle, right and down.
    pub fn comb(&mut self, stroke: [Vec2; 2], width: f32) {
        let screen = self.screen().to_vec2();
        let [from, to] = stroke.map(|at| screen / 2.0 + at * screen.y);
        self.state.assets.looks.comb(from, to, width * screen.y);
    }

    /// Has the second screen painted again. It otherwise keeps its picture while the menus are at rest.
    pub fn redraw_second_screen(&mut self) {
        self.state.second_screen_is_stale = true;
    }
}

/// Time, sound and saves.
impl Host<'_> {
    /// Ticks since the game last started, with the one that is running.
    pub fn ticks(&self) -> u32 {
        self.state.ticks
    }

    /// The same in seconds. While a frame is drawn, it is that frame's time.
    pub fn seconds(&self) -> f32 {
        self.state.seconds()
    }

    /// Plays sounds, tones and music. The runtime pauses it, and sets its master volume.
    pub fn mixer(&mut self) -> &mut Mixer {
        &mut self.state.mixer
    }

    /// What is kept between runs.
    pub fn saves(&mut self) -> &mut Saves {
        &mut self.state.saves
    }

    /// The player's settings.
    pub fn settings(&self) -> Settings {
        self.state.preferences.settings
    }
}

/// The player and the pages.
impl Host<'_> {
    /// Whether a person is playing, rather than the autopilot. Only then should a score be saved.
    pub fn is_played(&self) -> bool {
        self.state.is_played()
    }

    /// The value of one of the game's own options, such as `bots` for `--bots 3`. A flag reads as a `bool`. It is
    /// the command line's, or else the one that `Content::option` kept in the pack, and `None` if that is missing or
    /// not of this type.
    pub fn option<T: FromStr>(&self, name: &str) -> Option<T> {
        match self.state.options.iter().rfind(|(own, _)| own == name) {
            Some((_, given)) => given.parse().ok(),
            None => self.pack().game_text(&format!("--{name}")).ok()?.parse().ok(),
        }
    }

    /// The page that is up.
    pub fn page(&self) -> Page {
        self.state.flow.page
    }

    /// The title, play, a pause or the results: whichever lies under the page that is up.
    pub fn base_page(&self) -> Page {
        self.state.flow.base
    }

    /// Ends the round. A player is shown the results page, behind which the game is still ticked.
    pub fn finish(&mut self) {
        self.state.is_finished = true;
    }

    /// Says whether the pause page stops the game. One that others are playing too is still ticked there, with no
    /// input. Starting again makes it pausable.
    pub fn set_pausable(&mut self, is_pausable: bool) {
        self.state.flow.is_pausable = is_pausable;
    }

    /// Leaves play for the title page, or starts again if the game has none.
    pub fn show_title(&mut self) {
        self.state.request = Some(Request::Title);
    }

    /// Lets go of an action that a tap has [latched](crate::Action::latching).
    pub fn unlatch(&mut self, action: impl Into<Buttons>) {
        self.state.controls.unlatch(action.into());
    }

    /// Shows a message for a few seconds.
    pub fn notify(&mut self, words: impl Into<String>) {
        self.state.notify(words.into());
    }

    /// Writes a line for `link log` to print, on any device. Without a link the line is not even formatted, so
    /// `host.log(format_args!("{x}"))` may stay in a game.
    pub fn log(&mut self, line: impl fmt::Display) {
        self.state.log(&line);
    }
}
