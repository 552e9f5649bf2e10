//! One person at this screen: their camera, the page that they have open, and what their input means there.

mod cells;
mod choose;
pub(crate) mod layout;

use grapnel_runtime::hal::Screen;
use grapnel_runtime::menu::Stepper;
use grapnel_runtime::prelude::*;
use grapnel_runtime::ui::Layout;
use precinct_rules::body::Activity;
use precinct_rules::camera::Director;
use precinct_rules::campaign::ThingKind;
use precinct_rules::script::Op;
use precinct_rules::{
    Command, EndingId, Happening, Intent, ItemId, OpId, Outcome, Refusal, RoomId, Steer, Steering,
};

pub(crate) use self::cells::TABS;
pub use self::cells::{Cell, Cursor, Key, Verb};
use crate::sounds::Cue;
use crate::{Game, controls, stage};

/// Bytes of a line that appear in a tick.
const TYPING_SPEED: usize = 2;
/// Ticks for which a message stays.
pub(crate) const MESSAGE_TICKS: u32 = 150;
/// Metres within which aiming turns to an enemy.
const AIM_HELP_RANGE: f32 = 14.0;

/// What a player has opened.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Page {
    /// Nothing.
    Play,
    /// The choice between a new game and a saved one.
    Start,
    /// The inventory.
    Items,
    /// What can be done with an item.
    Verbs(ItemId),
    /// The inventory, to choose what an item is combined with.
    Combine(ItemId),
    /// An item to turn over.
    Examine(ItemId),
    /// The notebook.
    Notes,
    /// The slots.
    Slots(SlotUse),
    /// The question before a slot is used.
    Confirm(SlotUse, usize),
}

/// What a slot is wanted for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SlotUse {
    /// To be saved in.
    Save,
    /// To be loaded, in place of the game that is being played.
    Load,
    /// To be loaded, before a game has begun or after it is lost.
    Continue,
}

/// What a player is being shown, which a script or the end of the game may decide.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum View {
    /// What they have opened.
    Page(Page),
    /// A line of text, or an item that they have been given.
    Line(OpId),
    /// Questions and choices.
    List(OpId),
    /// A row of dials.
    Lock(OpId),
    /// An ending, with the place of the paragraph that is being read.
    Ending(EndingId, usize),
    /// The game is lost.
    Died,
}

/// What a player asks of the program, and not of the rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Request {
    NewGame,
    Save(usize),
    Load(usize),
    ReadSlots,
    Together,
    CloudSaves,
    Title,
    Finish,
}

/// A few passing words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Message {
    Refused(Refusal),
    Noted,
    Saved,
    NotSaved,
}

/// One person at this screen.
pub struct LocalPlayer {
    /// Their place among the state's players.
    pub number: usize,
    pub(crate) director: Director,
    pub(crate) steering: Steering,
    page: Page,
    pub(crate) view: View,
    /// Ticks since the view changed.
    pub(crate) age: u32,
    /// What can be chosen in the view.
    pub(crate) cells: Vec<Cell>,
    pub(crate) cursor: Cursor,
    stepper: Stepper,
    /// Where the cursor last was in the inventory, and in a list.
    item_cursor: Cursor,
    list_cursor: Option<(OpId, Cursor)>,
    /// The first row or note that shows.
    pub(crate) scroll: usize,
    /// How many bytes of a line have appeared.
    pub(crate) typed: usize,
    pub(crate) dials: [u8; 8],
    /// Radians that an item has been turned, right and up.
    pub(crate) item_turn: Vec2,
    has_turned_item_over: bool,
    paragraph: usize,
    /// What the slot that is being asked about has, and the campaign no longer does.
    pub(crate) losses: Vec<String>,
    /// It comes with its age.
    pub(crate) message: Option<(Message, u32)>,
    room: RoomId,
    /// Ticks since they came into the room, since they were hurt, and since the game ended.
    pub(crate) ticks_in_room: u32,
    pub(crate) ticks_unhurt: u32,
    pub(crate) ticks_ended: u32,
    /// The sound of what they have just done in a menu.
    pub(crate) cue: Option<Cue>,
    pub(crate) particles: Particles,
}

impl LocalPlayer {
    /// Starts to follow the player with this number.
    pub fn new(game: &Game, number: usize, page: Page, layout: &Layout) -> Self {
        let mut own = Self {
            number,
            director: Director::new(&game.campaign, &game.state, number),
            steering: Steering::default(),
            page,
            view: View::Page(Page::Play),
            age: 0,
            cells: Vec::with_capacity(48),
            cursor: Cursor::default(),
            stepper: Stepper::default(),
            item_cursor: Cursor::FIRST_ON_PAGE,
            list_cursor: None,
            scroll: 0,
            typed: 0,
            dials: [0; 8],
            item_turn: Vec2::ZERO,
            has_turned_item_over: false,
            paragraph: 0,
            losses: Vec::new(),
            message: None,
            room: game.state.bodies[number].room,
            ticks_in_room: 0,
            ticks_unhurt: u32::MAX,
            ticks_ended: 0,
            cue: None,
            particles: Particles::new(32),
        };
        own.follow_view(game, layout);
        own
    }

    /// What they have opened.
    pub fn page(&self) -> Page {
        self.page
    }

    /// What they are being shown.
    pub fn view(&self) -> View {
        self.view
    }

    /// What they can choose there.
    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }

    /// Whether they are shown nothing but the room.
    pub fn is_walking(&self) -> bool {
        self.view == View::Page(Page::Play)
    }

    pub(crate) fn tell(&mut self, message: Message) {
        self.message = Some((message, 0));
    }

    /// What their input asks of the rules in this tick, and of the program.
    pub(crate) fn intent(
        &mut self,
        game: &Game,
        host: &mut Host,
        input: &Input,
    ) -> (Intent, Option<Request>) {
        let layout = host.layout();
        let step = self.stepper.step(input);
        if !self.is_walking() {
            host.unlatch(controls::AIM);
            self.steering = Steering::default();
            let (command, request) = self.choose(game, &layout, input, step);
            // A command that closes a page is given from outside it.
            return (Intent { command, is_in_menu: self.page != Page::Play, ..Intent::default() }, request);
        }
        let taps_second_screen = layout.is_dual()
            && self.tap(input, Screen::Second).is_some_and(|at| layout::items_key(&layout).contains(at));
        if input.pressed(controls::ITEMS) || taps_second_screen {
            self.open(Page::Items, Cue::Choose);
            return (Intent { is_in_menu: true, ..Intent::default() }, None);
        }
        let steer = self.steer(game, host, input);
        let Game { campaign, state, .. } = game;
        let command = match input.pressed(controls::USE) || input.pressed(Button::MouseLeft) {
            false => None,
            true if steer.aims => Some(Command::Attack),
            true => state.story.focus(campaign, &state.bodies[self.number]).map(Command::Use),
        };
        (Intent { steer, command, is_in_menu: false }, None)
    }

    fn steer(&mut self, Game { campaign, state, .. }: &Game, host: &Host, input: &Input) -> Steer {
        // The autopilot plays the same game whatever the settings are.
        let switch = |index| host.is_played() && host.settings().switch(index);
        let stick = input.direction();
        let aims = input.held(controls::AIM);
        let direction = self.steering.direction(stick, &self.director.view(1.0));
        let target = || state.target(campaign, self.number, AIM_HELP_RANGE, core::f32::consts::PI);
        let (stick, is_tank) = match (aims && stick == Vec2::ZERO).then(target).flatten() {
            Some(enemy) => {
                let way = state.enemies[enemy.index()].position - state.bodies[self.number].position;
                (vec2(way.x, way.z).unit(), false)
            }
            None if switch(controls::TANK_CONTROLS) => (stick, true),
            None => (direction, false),
        };
        Steer {
            stick: Steer::quantize(stick),
            is_tank,
            runs: input.held(controls::RUN) != switch(controls::ALWAYS_RUN),
            aims,
            turns_round: input.pressed(controls::TURN_ROUND),
        }
    }

    /// Where a finger has lifted that landed on this view and has hardly moved.
    fn tap(&self, input: &Input, screen: Screen) -> Option<Vec2> {
        let mut taps = input.fingers(screen).filter(|finger| finger.lifted && finger.ticks <= self.age);
        taps.find(|finger| (finger.at - finger.start).norm() < 16.0).map(|finger| finger.start)
    }

    fn open(&mut self, page: Page, cue: Cue) {
        self.page = page;
        self.cue = Some(cue);
    }

    /// Takes in the state and the events that a tick has left.
    pub(crate) fn follow(&mut self, game: &Game, layout: &Layout) {
        let Game { campaign, state, events, .. } = game;
        let body = &state.bodies[self.number];
        if core::mem::replace(&mut self.room, body.room) != body.room {
            self.ticks_in_room = 0;
            self.particles.clear();
            self.page = Page::Play;
        }
        self.director.tick(campaign, state, self.number);
        self.age = self.age.saturating_add(1);
        self.typed = self.typed.saturating_add(TYPING_SPEED);
        self.ticks_in_room = self.ticks_in_room.saturating_add(1);
        self.ticks_unhurt = self.ticks_unhurt.saturating_add(1);
        self.ticks_ended = if state.outcome.is_some() { self.ticks_ended.saturating_add(1) } else { 0 };
        self.message =
            self.message.filter(|&(_, age)| age < MESSAGE_TICKS).map(|(message, age)| (message, age + 1));
        for event in events.iter().filter(|event| usize::from(event.player) == self.number) {
            match event.what {
                Happening::Refused(refusal) => self.message = Some((Message::Refused(refusal), 0)),
                Happening::Noted => self.message = Some((Message::Noted, 0)),
                Happening::Hurt => self.ticks_unhurt = 0,
                _ => {}
            }
        }
        stage::emit_particles(&mut self.particles, game, self.number, self.ticks_in_room);
        // A companion may have used up the item that this page is about.
        if matches!(self.page, Page::Verbs(item) | Page::Combine(item) | Page::Examine(item) if !state.story.has(item))
        {
            self.page = Page::Items;
        }
        if body.activity == Activity::Down && state.outcome.is_none() {
            self.page = Page::Play;
        }
        self.follow_view(game, layout);
    }

    fn follow_view(&mut self, game: &Game, layout: &Layout) {
        let Game { campaign, state, .. } = game;
        let view = match (state.outcome, state.players[self.number].talk) {
            _ if matches!(
                self.page,
                Page::Slots(SlotUse::Continue) | Page::Confirm(SlotUse::Continue, _)
            ) =>
            {
                View::Page(self.page)
            }
            (Some(Outcome::Ended(ending)), _) => View::Ending(ending, self.paragraph),
            (Some(Outcome::Died), _) => View::Died,
            (None, Some(talk)) => match campaign[talk.op] {
                Op::Choose(_) => View::List(talk.op),
                Op::Lock(_) => View::Lock(talk.op),
                _ => View::Line(talk.op),
            },
            (None, None) => View::Page(self.page),
        };
        if view != self.view {
            match self.view {
                View::Page(Page::Items) if self.cursor.column > 0 => self.item_cursor = self.cursor,
                View::List(op) => self.list_cursor = Some((op, self.cursor)),
                _ => {}
            }
            self.cursor = match view {
                View::Page(Page::Items | Page::Combine(_)) => self.item_cursor,
                View::Page(Page::Notes | Page::Slots(_)) => Cursor::FIRST_ON_PAGE,
                View::List(op) => self
                    .list_cursor
                    .filter(|&(own, _)| own == op)
                    .map(|(_, cursor)| cursor)
                    .unwrap_or_default(),
                _ => Cursor::default(),
            };
            if view == View::Page(Page::Play) {
                self.list_cursor = None;
                self.dials = [0; 8];
            }
            if matches!(view, View::Page(Page::Verbs(_) | Page::Confirm(..) | Page::Examine(_))) {
                self.message = None;
            }
            self.view = view;
            self.age = 0;
            self.typed = 0;
            self.scroll = 0;
        }
        self.list_cells(game, layout);
    }

    /// Whether the player faces someone, to whom an item is shown and not used.
    pub(crate) fn faces_a_person(&self, Game { campaign, state, .. }: &Game) -> bool {
        let focus = state.story.focus(campaign, &state.bodies[self.number]);
        focus.is_some_and(|thing| matches!(campaign[thing].kind, ThingKind::Person(..)))
    }

    /// The item that fills the picture: one that has just been given, or else the one that is being examined.
    pub(crate) fn item_on_show(&self, game: &Game) -> Option<ItemId> {
        match (self.view, self.page) {
            (View::Line(op), _) if let Op::Show(item, _) = game.campaign[op] => Some(item),
            (View::Ending(..) | View::Died, _) => None,
            (_, Page::Examine(item)) => Some(item),
            _ => None,
        }
    }
}

/// The words of a view that is read, which appear bit by bit.
pub(crate) fn words_of(game: &Game, view: View) -> &str {
    let campaign = &game.campaign;
    match view {
        View::Line(op) => match &campaign[op] {
            Op::Say(_, text) => text,
            Op::Show(item, _) => &campaign[*item].text,
            _ => "",
        },
        View::Ending(ending, paragraph) => {
            campaign[ending].paragraphs.get(paragraph).map_or("", String::as_str)
        }
        _ => "",
    }
}
