//! Which page is up, and what its list does.

use core::str::FromStr;

use glam::Vec2;
use grapnel_sim::math;

use crate::input::{ARROWS, Button, Controls, DIRECTION_PAD, PadLabels, Stick, WASD};
use crate::ui::Layout;
use crate::{Preset, Settings};

/// One of the game's screens.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Page {
    /// While a pack arrives, through [`Splash`](crate::Splash).
    Loading,
    /// The autopilot flies behind it.
    Title,
    /// A run.
    Play,
    /// A run, stopped and silent.
    Pause,
    /// Over the title or a pause.
    Settings,
    /// Over the title or a pause.
    Controls,
    /// A run's time against the best.
    Results,
    /// The logo alone, for an icon. Play never comes to it.
    Emblem,
}

impl Page {
    /// Every page.
    pub const ALL: [Self; 8] = [
        Self::Loading,
        Self::Title,
        Self::Play,
        Self::Pause,
        Self::Settings,
        Self::Controls,
        Self::Results,
        Self::Emblem,
    ];

    /// The name that [`FromStr`] takes.
    pub const fn name(self) -> &'static str {
        ["loading", "title", "play", "pause", "settings", "controls", "results", "emblem"][self as usize]
    }
}

impl FromStr for Page {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let found = Self::ALL.into_iter().find(|page| page.name().eq_ignore_ascii_case(name.trim()));
        found.ok_or("expected loading, title, play, pause, settings, controls, results or emblem")
    }
}

/// A row of a list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Item {
    Start,
    Resume,
    Restart,
    Again,
    Settings,
    Controls,
    Title,
    Quit,
    Back,
    Sound,
    Look,
    Invert,
    Post,
    Ghost,
    Picture,
}

/// What a setting's row shows.
pub(crate) enum Value {
    Slider(u8),
    Switch(bool),
    Choice(&'static str),
}

/// What the flow needs the rest of the game to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Order {
    StartRun,
    ShowTitle,
    Quit,
}

/// Repeats a direction that is held.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Repeater {
    direction: [i8; 2],
    wait: f32,
}

impl Repeater {
    /// Ignores the direction that is held until it changes.
    pub fn hold_off(&mut self) {
        self.wait = f32::INFINITY;
    }

    /// The step to take in this frame, right and up.
    fn step(&mut self, controls: &Controls, seconds: f32) -> [i8; 2] {
        let sum = |set: crate::input::ButtonSet| {
            [WASD, ARROWS, DIRECTION_PAD].map(|four| set.direction(four)).iter().sum::<Vec2>()
        };
        let snap = |push: Vec2| match push.abs() {
            size if size.y > 0.5 && size.y >= size.x => [0, push.y.signum() as i8],
            size if size.x > 0.5 => [push.x.signum() as i8, 0],
            _ => [0, 0],
        };
        let (tapped, held) =
            (snap(sum(controls.pressed)), snap(sum(controls.held) + controls.sticks[Stick::Left as usize]));
        let fresh = core::mem::replace(&mut self.direction, held) != held;
        self.wait -= seconds;
        if tapped != [0, 0] || fresh {
            self.wait = 0.38;
        } else if self.wait <= 0.0 {
            self.wait = 0.11;
        } else {
            return [0, 0];
        }
        if tapped == [0, 0] { held } else { tapped }
    }
}

/// All that the lists show. It stops changing once they are at rest.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Flow {
    pub page: Page,
    /// The page under the settings or the controls, and otherwise `page`.
    pub base: Page,
    pub selected: usize,
    /// The row where the highlight is drawn, on its way to `selected`.
    pub cursor: f32,
    /// Seconds on this page, up to [`Self::SETTLED`].
    pub age: f32,
    pub settings: Settings,
    pub picture: Preset,
    can_quit: bool,
    has_post: bool,
}

impl Flow {
    /// Seconds after which a page has finished arriving.
    pub const SETTLED: f32 = 0.5;

    pub fn new(settings: Settings, picture: Preset, can_quit: bool) -> Self {
        let page = Page::Title;
        Self {
            page,
            base: page,
            selected: 0,
            cursor: 0.0,
            age: 0.0,
            settings,
            picture,
            can_quit,
            has_post: false,
        }
    }

    /// Says whether there are post passes to switch.
    pub fn offer_post(&mut self, has_post: bool) {
        self.has_post = has_post;
        self.selected = self.selected.min(self.items().len().saturating_sub(1));
    }

    pub fn items(&self) -> &'static [Item] {
        use Item::*;
        match self.page {
            Page::Loading | Page::Play | Page::Emblem => &[],
            Page::Title if self.can_quit => &[Start, Settings, Controls, Quit],
            Page::Title => &[Start, Settings, Controls],
            Page::Pause => &[Resume, Restart, Settings, Controls, Title],
            Page::Settings if self.has_post => &[Sound, Look, Invert, Post, Ghost, Picture, Back],
            Page::Settings => &[Sound, Look, Invert, Ghost, Picture, Back],
            Page::Controls => &[Back],
            Page::Results => &[Again, Title],
        }
    }

    pub fn value(&self, item: Item) -> Option<Value> {
        let Settings { sound, look, invert, post, ghost } = self.settings;
        match item {
            Item::Sound => Some(Value::Slider(sound)),
            Item::Look => Some(Value::Slider(look)),
            Item::Invert => Some(Value::Switch(invert)),
            Item::Post => Some(Value::Switch(post)),
            Item::Ghost => Some(Value::Switch(ghost)),
            Item::Picture => Some(Value::Choice(self.picture.words().0)),
            _ => None,
        }
    }

    pub fn show(&mut self, page: Page) {
        let left = core::mem::replace(&mut self.page, page);
        if !matches!(page, Page::Settings | Page::Controls) {
            self.base = page;
        }
        let came_from = |item: &Item| {
            matches!((left, item), (Page::Settings, Item::Settings) | (Page::Controls, Item::Controls))
        };
        self.selected = self.items().iter().position(came_from).unwrap_or(0);
        (self.cursor, self.age) = (self.selected as f32, 0.0);
    }

    /// Takes in one frame of input, `seconds` long.
    pub fn update(
        &mut self,
        controls: &Controls,
        repeater: &mut Repeater,
        (layout, pad): (&Layout, PadLabels),
        seconds: f32,
    ) -> Option<Order> {
        self.age = math::min(self.age + seconds, Self::SETTLED);
        let gap = self.selected as f32 - self.cursor;
        self.cursor = math::approach(self.cursor, self.selected as f32, (3.0 + 22.0 * gap.abs()) * seconds);
        let ([across, up], [confirm, back]) = (repeater.step(controls, seconds), pad.answers());
        let pressed = |buttons: &[Button]| controls.pressed.any(buttons);
        let items = self.items();
        match self.page {
            Page::Loading | Page::Emblem => None,
            Page::Play => {
                let mut taps = controls.fingers(layout.panel_screen()).filter(|finger| finger.landed);
                let on_key = |at: Vec2| layout.pause_key().is_some_and(|key| key.contains(at / layout.scale));
                if pressed(&[Button::Start, Button::Escape]) || taps.any(|finger| on_key(finger.start)) {
                    self.show(Page::Pause);
                }
                None
            }
            // The buttons that finished the run may still be hammered.
            Page::Results if self.age < Self::SETTLED => None,
            Page::Pause if pressed(&[Button::Start, Button::Escape, back]) => self.choose(Item::Resume),
            Page::Settings | Page::Controls if pressed(&[Button::Start, Button::Escape, back]) => {
                self.choose(Item::Back)
            }
            _ => {
                self.selected = (self.selected + items.len()).wrapping_add_signed((-up).into()) % items.len();
                let tapped = self.point(controls, layout);
                let item = items[self.selected];
                match self.value(item) {
                    Some(Value::Slider(level)) => self.slide(item, level.saturating_add_signed(across)),
                    Some(Value::Switch(_)) if across != 0 => return self.choose(item),
                    Some(Value::Choice(_)) => self.picture = self.picture.stepped(across),
                    _ => {}
                }
                let confirmed = tapped || pressed(&[confirm, Button::Start, Button::Enter, Button::Space]);
                confirmed.then(|| self.choose(item)).flatten()
            }
        }
    }

    /// Lets the pointer and fingers select rows and drag sliders, and says whether one finished a tap.
    fn point(&mut self, controls: &Controls, layout: &Layout) -> bool {
        let (flow, screen) = (*self, layout.panel_screen());
        let row_at = |at: Vec2| {
            (0..flow.items().len()).find(|&row| layout.row(&flow, row).contains(at / layout.scale))
        };
        if let Some(row) = controls.hover.filter(|hover| hover.0 == screen).and_then(|(_, at)| row_at(at)) {
            self.selected = row;
        }
        for finger in controls.fingers(screen) {
            let Some(row) = row_at(finger.start) else { continue };
            self.selected = row;
            let track = Layout::track(layout.row(&flow, row));
            if finger.start.x / layout.scale > track.min.x - 16.0 {
                let share = (finger.at.x / layout.scale - track.min.x) / track.size().x;
                self.slide(flow.items()[row], (share * f32::from(Settings::STEPS) + 0.9) as u8);
            }
            if finger.lifted && row_at(finger.at) == Some(row) {
                return true;
            }
        }
        false
    }

    fn slide(&mut self, item: Item, level: u8) {
        match item {
            Item::Sound => self.settings.sound = level.min(Settings::STEPS),
            Item::Look => self.settings.look = level.clamp(1, Settings::STEPS),
            _ => {}
        }
    }

    fn choose(&mut self, item: Item) -> Option<Order> {
        match item {
            Item::Start | Item::Restart | Item::Again => return Some(Order::StartRun),
            Item::Title => return Some(Order::ShowTitle),
            Item::Quit => return Some(Order::Quit),
            Item::Resume => self.show(Page::Play),
            Item::Settings => self.show(Page::Settings),
            Item::Controls => self.show(Page::Controls),
            Item::Back => self.show(self.base),
            Item::Invert => self.settings.invert ^= true,
            Item::Post => self.settings.post ^= true,
            Item::Ghost => self.settings.ghost ^= true,
            Item::Picture => self.picture = self.picture.stepped(1),
            Item::Sound | Item::Look => {}
        }
        None
    }
}
