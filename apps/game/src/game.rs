//! The game as a shell sees it.

use alloc::string::String;
use core::time::Duration;

use glam::Vec2;
use grapnel_hal::{CommandList, Device, Limits, Screen, Size};
use grapnel_scene::looks::Look;
use grapnel_scene::{Pack, Scene};
use grapnel_sim::math;
use town_rules::sound::Cues;
use town_rules::{Input, Sim};

use crate::clock::Clock;
use crate::comb::Comb;
use crate::flow::{Flow, Order, Repeater};
use crate::input::{Helm, Scheme, touch::TouchPad};
use crate::race::Race;
use crate::save::Saves;
use crate::tour::{Gait, Tour};
use crate::ui::{Hud, Pages};
use crate::venue::{Venue, open_world};
use crate::{Controls, Error, Mode, PadLabels, Page, Presentation, Preset, Settings, Setup};

/// Ticks from the last cut to the results, in which the giant falls.
const VICTORY_TICKS: u32 = 110;
/// Seconds in which a new run fades in.
const CURTAIN_SECONDS: f32 = 0.4;
/// How loud the run behind the title or the results is.
const BACKGROUND_VOLUME: f32 = 0.4;

/// A message for the player.
pub(crate) struct Notice {
    pub words: String,
    pub age: f32,
}

impl Notice {
    /// Seconds for which it stays, which is longer for more to read.
    pub fn life(&self) -> f32 {
        2.5 + 0.06 * self.words.len() as f32
    }
}

/// The whole game. Each frame a shell reports input to [`Self::controls`], then calls [`Self::update`] and
/// [`Self::draw`].
pub struct Game {
    pub(crate) mode: Mode,
    pub(crate) venue: Venue,
    pub(crate) race: Race,
    /// While the viewer stands in for the race.
    pub(crate) tour: Option<Tour>,
    pub(crate) flow: Flow,
    pub(crate) hud: Hud,
    pub(crate) comb: Comb,
    pub(crate) clock: Clock,
    pub(crate) controls: Controls,
    pub(crate) touch: TouchPad,
    pub(crate) pad: Option<PadLabels>,
    pub(crate) notice: Option<Notice>,
    /// How much of the world is still hidden, from 0 to 1.
    pub(crate) curtain: f32,
    pub(crate) stereo: f32,
    pub(crate) list: CommandList,
    /// What the second screen was last drawn from.
    pub(crate) second_shows: Option<Pages>,
    world_id: u32,
    saves: Saves,
    /// The look that a shell has set, which is not saved.
    given_look: Option<Preset>,
    helm: Helm,
    repeater: Repeater,
    cues: Cues,
    keyboard: bool,
    wants_quit: bool,
}

impl Game {
    /// Loads a pack onto `device` and opens the saves. An imported world opens in the viewer.
    pub fn new(pack: Pack, device: &mut Device, setup: Setup) -> Result<Self, Error> {
        let (world, world_id) = open_world(&pack)?;
        let (race, saves) = (Race::new(world), Saves::open(setup.storage, world_id));
        let mut game = Self {
            mode: setup.mode,
            tour: Tour::asked_for(&pack, &race.world),
            venue: Venue::new(pack, device, &race.world, &race.sim)?,
            race,
            flow: Flow::new(saves.settings(), saves.look(), setup.can_quit),
            hud: Hud::default(),
            comb: Comb::default(),
            clock: Clock::START,
            controls: Controls::default(),
            touch: TouchPad::default(),
            pad: None,
            notice: None,
            curtain: 0.0,
            stereo: 0.0,
            list: CommandList::default(),
            second_shows: None,
            world_id,
            saves,
            given_look: None,
            helm: Helm::default(),
            repeater: Repeater::default(),
            cues: Cues::default(),
            keyboard: setup.keyboard,
            wants_quit: false,
        };
        game.adopt_venue();
        match game.mode {
            Mode::Play if game.tour.is_none() => game.obey(Order::ShowTitle),
            Mode::Play | Mode::Demo => game.obey(Order::StartRun),
            Mode::Unattended { page, .. } => {
                game.flow.show(page.unwrap_or(Page::Play));
                game.flow.age = Flow::SETTLED;
            }
        }
        Ok(game)
    }

    /// Changes to another pack. If it is of the same world, as every profile's is, the run goes on.
    /// After an error the old pack is still in use.
    pub fn change_pack(&mut self, pack: Pack, device: &mut Device) -> Result<(), Error> {
        let (world, world_id) = open_world(&pack)?;
        if world_id == self.world_id {
            let venue = Venue::new(pack, device, &world, &self.race.sim)?;
            self.race.world = world;
            core::mem::replace(&mut self.venue, venue).release(device)?;
        } else {
            let race = Race::new(world);
            let venue = Venue::new(pack, device, &race.world, &race.sim)?;
            (self.race, self.world_id) = (race, world_id);
            self.saves.change_world(world_id);
            core::mem::replace(&mut self.venue, venue).release(device)?;
            self.obey(Order::ShowTitle);
        }
        self.adopt_venue();
        Ok(())
    }

    /// Changes to the viewer, which walks, flies or orbits through any pack, or back to the game in a town.
    pub fn set_viewing(&mut self, viewing: bool) {
        let viewing = viewing || self.venue.scene.pack().text("viewer").is_some();
        if viewing != self.tour.is_some() {
            self.tour = viewing.then(|| Tour::new(self.venue.scene.pack(), &self.race.world));
            self.obey(if viewing || self.mode != Mode::Play { Order::StartRun } else { Order::ShowTitle });
            self.turn_page();
        }
    }

    /// Where input goes.
    pub fn controls(&mut self) -> &mut Controls {
        &mut self.controls
    }

    /// Acts on the input and runs the ticks that are due. `now` counts from any fixed moment.
    pub fn update(&mut self, now: Duration) {
        if matches!(self.mode, Mode::Unattended { .. }) {
            return self.tick(Input::default());
        }
        let (seconds, page) = (self.clock.begin_frame(now), self.flow.page);
        let layout = self.venue.layout();
        if layout.presentation == Presentation::Touch && self.controls.fingers(Screen::Main).next().is_some()
        {
            self.controls.scheme = Scheme::Touch;
        }
        let pad = self.pad_labels();
        if let Some(order) = self.flow.update(&self.controls, &mut self.repeater, (&layout, pad), seconds) {
            self.obey(order);
        } else if self.flow.base != Page::Pause {
            self.run_ticks(page == Page::Play && self.flow.page == page);
        }
        if self.flow.page != page {
            self.turn_page();
        }
        self.controls.end_frame(seconds);
        self.curtain = math::approach(self.curtain, 0.0, seconds / CURTAIN_SECONDS);
        if let Some(words) = self.saves.message.take() {
            self.notice = Some(Notice { words, age: 0.0 });
        }
        self.notice.take_if(|notice| {
            notice.age += seconds;
            notice.age > notice.life()
        });
    }

    /// What should be heard now, for a [`Synth`](crate::Synth) on any thread. Missing some loses nothing.
    pub fn sound(&self) -> Cues {
        let volume = match self.flow.base {
            _ if self.tour.is_some() => 0.0,
            Page::Play => 1.0,
            Page::Title | Page::Results => BACKGROUND_VOLUME,
            _ => 0.0,
        };
        let mut cues = self.cues;
        cues.volume = volume * self.flow.settings.volume();
        cues
    }

    /// The samples a second that the pack's device can afford.
    pub fn sound_rate(&self) -> u32 {
        self.venue.scene.pack().number("sound_rate").map_or(22_050, |rate| rate as u32)
    }

    /// Pauses a run, lets go of every button and writes the settings: for when the player looks away, and
    /// before the game ends.
    pub fn suspend(&mut self) {
        if self.flow.page == Page::Play && self.mode == Mode::Play {
            self.flow.show(Page::Pause);
        }
        self.controls.release_all();
        self.turn_page();
    }

    /// Shows a message for a few seconds.
    pub fn notify(&mut self, words: &str) {
        self.notice = Some(Notice { words: words.into(), age: 0.0 });
    }

    /// Changes the size of the main screen from the profile's.
    pub fn resize(&mut self, Size { width, height }: Size) {
        let most = Limits::MAX.target;
        self.venue.size = Size::new(width.clamp(1, most.width), height.clamp(1, most.height));
    }

    /// The sizes of the main screen and of the second, in whose pixels touches are given.
    pub fn screens(&self) -> (Size, Option<Size>) {
        (self.venue.size, self.venue.second)
    }

    /// Sets how far apart the eyes are, from 0 (one picture) to 1.
    pub fn set_stereo(&mut self, strength: f32) {
        self.stereo = if strength > 0.0 { math::min(strength, 1.0) } else { 0.0 };
    }

    /// Names the pad's buttons, where the presentation's usual ones are wrong.
    pub fn set_pad(&mut self, labels: PadLabels) {
        self.pad = Some(labels);
    }

    /// Puts the stick and keys on the screen of a pack that is for buttons, or takes them off.
    pub fn set_touch(&mut self, touch: bool) {
        let wanted = if touch { Presentation::Touch } else { Presentation::Single };
        if self.venue.presentation != wanted && self.venue.scene.pack().text("interface") == Some("single") {
            self.venue.presentation = wanted;
            self.adopt_venue();
        }
    }

    /// Whether the mouse turns the camera now, so that its pointer should be hidden and held.
    pub fn captures_pointer(&self) -> bool {
        self.controls.captured
    }

    /// Whether the player chose to quit.
    pub fn wants_quit(&self) -> bool {
        self.wants_quit
    }

    /// The page that is up.
    pub fn page(&self) -> Page {
        self.flow.page
    }

    /// The settings in force.
    pub fn settings(&self) -> Settings {
        self.flow.settings
    }

    /// The look in force.
    pub fn look(&self) -> Preset {
        self.flow.picture
    }

    /// Changes the look until the game ends or the player chooses another. The saved one stays as it is.
    pub fn set_look(&mut self, look: Preset) {
        (self.flow.picture, self.given_look) = (look, Some(look));
    }

    /// Strokes the fur in the next frame, between two pixels of the main screen.
    pub fn comb(&mut self, from: Vec2, to: Vec2) {
        self.venue.looks.comb(from, to, Comb::WIDTH * self.venue.size.height as f32);
    }

    /// The ticks of the fastest run in this world.
    pub fn best(&self) -> Option<u32> {
        self.saves.best().map(|best| best.ticks)
    }

    /// The state of the run.
    pub fn sim(&self) -> &Sim {
        &self.race.sim
    }

    /// The state of the best run at the same tick, while its ghost is shown.
    pub fn ghost(&self) -> Option<&Sim> {
        self.race.ghost().filter(|_| self.flow.settings.ghost)
    }

    /// The scene, for a shell that feeds its streaming or shows its figures.
    pub fn scene(&mut self) -> &mut Scene {
        &mut self.venue.scene
    }

    pub(crate) fn pad_labels(&self) -> PadLabels {
        self.pad.unwrap_or(if self.venue.second.is_some() { PadLabels::A_EAST } else { PadLabels::SHAPES })
    }

    /// Whether the wire buttons take up the comb.
    pub(crate) fn offers_comb(&self) -> bool {
        let is_orbit = self.tour.as_ref().is_some_and(|tour| tour.gait == Gait::Orbit);
        is_orbit && self.venue.figure.is_some() && matches!(self.look().look(), Look::Fur(_))
    }

    fn adopt_venue(&mut self) {
        self.controls.scheme = match self.venue.presentation {
            Presentation::Touch => Scheme::Touch,
            _ if self.keyboard => Scheme::Keyboard,
            _ => Scheme::Pad,
        };
        self.flow.offer_post(!self.venue.scene.pack().tuning().post.is_empty());
        self.second_shows = None;
        self.turn_page();
    }

    fn obey(&mut self, order: Order) {
        let page = match order {
            Order::StartRun => Page::Play,
            Order::ShowTitle => Page::Title,
            Order::Quit => return self.wants_quit = true,
        };
        let viewing = self.tour.is_some() && page == Page::Play;
        self.tour = viewing.then(|| Tour::new(self.venue.scene.pack(), &self.race.world));
        let piloted = page == Page::Play && self.mode == Mode::Play;
        self.race.restart(piloted, self.saves.best(), self.flow.settings.ghost);
        self.venue.stage.reset(&self.race.world, &self.race.sim);
        self.flow.show(page);
        (self.hud, self.curtain) = (Hud::default(), 1.0);
    }

    fn turn_page(&mut self) {
        self.controls.turn_page();
        self.repeater.hold_off();
        self.controls.captured = self.flow.page == Page::Play
            && self.race.piloted
            && self.venue.presentation == Presentation::Single;
        (self.helm, self.touch) = Default::default();
        self.saves.keep_settings(self.flow.settings);
        self.given_look.take_if(|given| *given != self.flow.picture);
        if self.given_look.is_none() {
            self.saves.keep_look(self.flow.picture);
        }
    }

    fn run_ticks(&mut self, listening: bool) {
        if listening {
            if self.venue.presentation == Presentation::Touch {
                self.touch.read(&self.controls, &self.venue.layout());
            }
            self.helm.gather(&self.controls, &self.touch);
        }
        self.venue.scene.governor.record(self.clock.was_late());
        for left in (1..=self.clock.take_ticks()).rev() {
            let input = self.helm.steer(&self.flow.settings, left);
            self.tick(input);
            self.touch.follow(&self.race.sim);
        }
        let Sim { ticks, run, .. } = self.race.sim;
        if self.flow.page == Page::Play
            && self.race.piloted
            && run.finished
            && ticks - run.ticks >= VICTORY_TICKS
        {
            self.flow.show(Page::Results);
        }
    }

    fn tick(&mut self, mut input: Input) {
        if self.offers_comb() {
            input = self.comb.wield(input, &mut self.venue.looks, self.venue.size);
        } else if self.tour.is_none() {
            self.comb.sweep(input, &mut self.venue.looks, self.venue.size);
        }
        if let Some(tour) = &mut self.tour {
            let input = if self.race.piloted { input } else { tour.wander(&self.race.world) };
            return tour.tick(&self.race.world, input);
        }
        if let Some(best) = self.race.tick(input, self.saves.best()) {
            self.saves.keep_best(best);
        }
        let ghost = self.race.ghost().filter(|_| self.flow.settings.ghost);
        self.venue.stage.tick(&self.race.world, &self.race.sim, ghost);
        self.hud.follow(&self.race.sim);
        self.cues.hear(&self.race.sim);
    }
}
