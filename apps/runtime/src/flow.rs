//! Which page is up, and what its menu does.

use core::str::FromStr;

use arrayvec::ArrayVec;

use crate::menu::{Menu, Response, Row, RowValue};
use crate::settings::Preferences;
use crate::ui::{Layout, PageLayout};
use crate::{Button, Info, Input, Settings};

/// One of the runtime's pages.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Page {
    /// The logo over a bar of progress. Play never comes to it.
    Loading,
    /// The autopilot flies behind it.
    Title,
    /// The game itself.
    Play,
    /// The game, stopped and silent.
    Pause,
    /// Over the title or a pause.
    Settings,
    /// Over the title or a pause.
    Controls,
    /// After [`Host::finish`](crate::Host::finish).
    Results,
    /// The logo alone, for an icon. Play never comes to it.
    Emblem,
    /// Over a pause: the question before play is left.
    Confirm,
}

impl Page {
    /// Every page.
    pub const ALL: [Self; 9] = [
        Self::Loading,
        Self::Title,
        Self::Play,
        Self::Pause,
        Self::Settings,
        Self::Controls,
        Self::Results,
        Self::Emblem,
        Self::Confirm,
    ];

    /// The name that [`FromStr`] takes.
    pub const fn name(self) -> &'static str {
        ["loading", "title", "play", "pause", "settings", "controls", "results", "emblem", "confirm"]
            [self as usize]
    }
}

impl FromStr for Page {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let found = Self::ALL.into_iter().find(|page| page.name().eq_ignore_ascii_case(name.trim()));
        found.ok_or("expected loading, title, play, pause, settings, controls, results, emblem or confirm")
    }
}

/// What must be done outside the menus.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Request {
    Start,
    Title,
    Quit,
}

/// A row of one of the pages.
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
    Stay,
    Sound,
    LookSpeed,
    Invert,
    Post,
    Vibration,
    Switch(u8),
    Picture,
}

const MOST_ROWS: usize = 7 + Info::MOST_SWITCHES;

/// The pages. It stops changing once they are at rest.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Flow {
    pub page: Page,
    /// The page under the settings, the controls or the question, and otherwise `page`.
    pub base: Page,
    pub menu: Menu,
    /// The row that opened the page that lies over `base`.
    pub opened_by: Item,
    pub can_quit: bool,
    pub has_post: bool,
    pub has_vibration: bool,
}

impl Flow {
    pub fn new(page: Page, can_quit: bool) -> Self {
        let mut flow = Self {
            page,
            base: Page::Title,
            menu: Menu::new(0),
            opened_by: Item::Restart,
            can_quit,
            has_post: false,
            has_vibration: false,
        };
        flow.show(page);
        flow
    }

    pub fn show(&mut self, page: Page) {
        self.base = match page {
            Page::Settings | Page::Controls => self.base,
            Page::Confirm => Page::Pause,
            _ => page,
        };
        self.page = page;
        self.menu = Menu::new(0);
    }

    pub fn items(&self, info: &Info) -> ArrayVec<Item, MOST_ROWS> {
        let mut items = ArrayVec::new();
        let quit = self.can_quit.then_some(Item::Quit);
        let leave = if info.has_title_page { Some(Item::Title) } else { quit };
        match self.page {
            Page::Loading | Page::Play | Page::Emblem => {}
            Page::Title => {
                items.extend([Item::Start, Item::Settings, Item::Controls].into_iter().chain(quit))
            }
            Page::Pause => {
                items.extend([Item::Resume, Item::Restart, Item::Settings, Item::Controls]);
                items.extend(leave);
            }
            Page::Settings => {
                items.push(Item::Sound);
                items.extend(self.has_vibration.then_some(Item::Vibration));
                if info.looks {
                    items.extend([Item::LookSpeed, Item::Invert]);
                }
                items.extend(self.has_post.then_some(Item::Post));
                items.extend((0..info.switches().len() as u8).map(Item::Switch));
                items.extend([Item::Picture, Item::Back]);
            }
            Page::Controls => items.push(Item::Back),
            Page::Results => items.extend([Item::Again].into_iter().chain(leave)),
            // The row that loses nothing comes first, where a second press lands.
            Page::Confirm => items.extend([Item::Stay, self.opened_by]),
        }
        items
    }

    pub fn rows(&self, info: &Info, preferences: &Preferences) -> ArrayVec<Row<'static>, MOST_ROWS> {
        self.items(info).into_iter().map(|item| item.row(info, preferences)).collect()
    }

    /// Takes in one tick of input.
    pub fn tick(
        &mut self,
        input: &Input,
        info: &Info,
        layout: &Layout,
        preferences: &mut Preferences,
    ) -> Option<Request> {
        if self.page == Page::Play {
            let on_key = |at| layout.pause_key().is_some_and(|key| key.contains(at));
            let mut taps = input.fingers(layout.panel_screen).filter(|finger| finger.ticks == 0);
            if input.pressed([Button::Start, Button::Escape]) || taps.any(|finger| on_key(finger.start)) {
                self.show(Page::Pause);
            }
            return None;
        }
        // The buttons that finished the round may still be hammered.
        if self.page == Page::Results && !self.menu.is_settled() {
            self.menu.animate();
            return None;
        }
        let rows = self.rows(info, preferences);
        let grid = PageLayout::new(layout, self.page, rows.len()).grid;
        let can_go_back = !matches!(self.page, Page::Title | Page::Results);
        let response = match self.menu.tick(&rows, &grid, input) {
            None if input.pressed(Button::Start) && can_go_back => Response::Back,
            None if input.pressed(Button::Start) => Response::Chosen(self.menu.selected()),
            response => response?,
        };
        let items = self.items(info);
        match response {
            Response::Back if self.page == Page::Pause => self.show(Page::Play),
            Response::Back if can_go_back => self.go_back(info),
            Response::Back => {}
            Response::Chosen(row) => return self.choose(*items.get(row)?, info),
            Response::Changed(row, change) => items[row].change(change, preferences),
        }
        None
    }

    fn choose(&mut self, item: Item, info: &Info) -> Option<Request> {
        match item {
            Item::Restart | Item::Title | Item::Quit if self.page == Page::Pause => {
                self.open(Page::Confirm, item)
            }
            Item::Start | Item::Restart | Item::Again => return Some(Request::Start),
            Item::Title => return Some(Request::Title),
            Item::Quit => return Some(Request::Quit),
            Item::Resume => self.show(Page::Play),
            Item::Settings => self.open(Page::Settings, item),
            Item::Controls => self.open(Page::Controls, item),
            _ => self.go_back(info),
        }
        None
    }

    fn open(&mut self, page: Page, item: Item) {
        self.show(page);
        self.opened_by = item;
    }

    fn go_back(&mut self, info: &Info) {
        self.show(self.base);
        self.menu = Menu::new(self.items(info).iter().position(|&item| item == self.opened_by).unwrap_or(0));
    }
}

impl Item {
    fn row(self, info: &Info, preferences: &Preferences) -> Row<'static> {
        let settings = preferences.settings;
        let (name, value) = match self {
            Self::Start => ("START", RowValue::None),
            Self::Resume => ("RESUME", RowValue::None),
            Self::Restart => ("RESTART", RowValue::None),
            Self::Again => (info.words.again, RowValue::None),
            Self::Settings => ("SETTINGS", RowValue::None),
            Self::Controls => ("CONTROLS", RowValue::None),
            Self::Title => ("TITLE", RowValue::None),
            Self::Quit => ("QUIT", RowValue::None),
            Self::Back => ("BACK", RowValue::None),
            Self::Stay => ("CANCEL", RowValue::None),
            Self::Sound => ("SOUND", RowValue::Slider(settings.sound)),
            Self::LookSpeed => ("LOOK SPEED", RowValue::Slider(settings.look_speed)),
            Self::Invert => ("INVERT LOOK", RowValue::Switch(settings.invert)),
            Self::Post => ("POST EFFECTS", RowValue::Switch(settings.post)),
            Self::Vibration => ("VIBRATION", RowValue::Switch(preferences.vibration == Some(true))),
            Self::Switch(index) => {
                (info.switches[usize::from(index)].name, RowValue::Switch(settings.switch(index.into())))
            }
            Self::Picture => ("PICTURE", RowValue::Choice(preferences.look().words().0)),
        };
        Row { name, value }
    }

    /// What a setting does.
    pub fn note(self, info: &Info, preferences: &Preferences) -> &'static str {
        match self {
            Self::Sound => info.words.sound,
            Self::LookSpeed => "How fast the camera turns.",
            Self::Invert => "Push up to look down.",
            Self::Post => "Bloom, light shafts, grading and speed blur.",
            Self::Vibration => "On a phone or a pad that has a motor.",
            Self::Switch(index) => info.switches[usize::from(index)].note,
            Self::Picture => preferences.look().words().1,
            _ => "",
        }
    }

    fn change(self, steps: i8, preferences: &mut Preferences) {
        let settings = &mut preferences.settings;
        match self {
            Self::Sound => settings.sound = settings.sound.saturating_add_signed(steps),
            Self::LookSpeed => settings.look_speed = settings.look_speed.saturating_add_signed(steps),
            Self::Invert => settings.invert ^= true,
            Self::Post => settings.post ^= true,
            Self::Vibration => preferences.switch_vibration(),
            Self::Switch(index) => settings.switches ^= 1 << index,
            Self::Picture => preferences.choose_look(preferences.look().stepped(steps)),
            _ => {}
        }
        preferences.settings = Settings::clamped(preferences.settings);
    }
}
