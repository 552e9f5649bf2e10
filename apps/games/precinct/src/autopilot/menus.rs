//! The autopilot in a conversation or a menu.

use precinct_rules::Command;
use precinct_rules::script::Op;

use super::{Advice, Press};
use crate::Game;
use crate::local::{Key, LocalPlayer, Page, Verb, View, words_of};

/// Ticks for which it looks at words that have all appeared, and at anything else.
const READING_TICKS: usize = 30;
const GLANCE_TICKS: u32 = 14;

/// The next press toward giving `command`, or toward play if there is none.
pub(super) fn advise(game: &Game, local: &LocalPlayer, command: Option<Command>) -> Advice {
    if local.age < GLANCE_TICKS {
        return Advice::default();
    }
    let has = |key| local.cells.iter().any(|cell| cell.key == key);
    let key = match (local.view, command) {
        (View::Line(_) | View::Ending(..), _) => {
            let has_read = local.age as usize > words_of(game, local.view).len() / 2 + READING_TICKS;
            return if has_read { Advice::press(Press::Use) } else { Advice::default() };
        }
        (View::Died, _) => return Advice::default(),
        (View::List(_), Some(Command::Choose(row))) if has(Key::Choice(row)) => Key::Choice(row),
        (View::List(_), _) if !has(Key::Back) => local.cells[0].key,
        (View::Lock(op), Some(Command::Dial(code))) if let Op::Lock(lock) = game.campaign[op] => {
            return dial(local, code, lock.digits);
        }
        (View::List(_) | View::Lock(_), _) => Key::Back,
        (View::Page(Page::Start), _) => Key::NewGame,
        (View::Page(page), command) => item_key(game, local, page, command),
    };
    Advice::toward(local, key)
}

fn item_key(game: &Game, local: &LocalPlayer, page: Page, command: Option<Command>) -> Key {
    let Game { campaign, state, .. } = game;
    let focus = state.story.focus(campaign, &state.bodies[local.number]);
    let (item, verb) = match command {
        Some(Command::UseOn(item, thing)) if focus == Some(thing) => (item, Verb::Use),
        Some(Command::Combine(first, second)) if page == Page::Combine(first) => {
            return Key::Item(Some(second));
        }
        Some(Command::Combine(first, _)) => (first, Verb::Combine),
        Some(Command::Examine(item)) if page == Page::Examine(item) => return Key::Accept,
        Some(Command::Examine(item)) => (item, Verb::Examine),
        Some(Command::Apply(item)) => (item, Verb::Apply),
        Some(Command::Discard(item)) => (item, Verb::Discard),
        _ => return if page == Page::Items { Key::Open(Page::Play) } else { Key::Back },
    };
    match page {
        Page::Items => Key::Item(Some(item)),
        Page::Verbs(own) if own == item => Key::Verb(verb),
        _ => Key::Back,
    }
}

impl Advice {
    /// The next press toward choosing a cell: along to its column, up or down to its row, and then on it.
    pub fn toward(local: &LocalPlayer, key: Key) -> Advice {
        let place = local.cells.iter().find(|cell| cell.key == key).and_then(|cell| cell.place);
        let sign = |to: u16, from: u16| to.cmp(&from) as i8;
        let press = match place {
            _ if matches!(key, Key::Back | Key::Open(Page::Play)) => Press::Back,
            Some(to) if to.column != local.cursor.column => {
                Press::Step([sign(to.column, local.cursor.column), 0])
            }
            Some(to) if to.row != local.cursor.row => Press::Step([0, -sign(to.row, local.cursor.row)]),
            _ => Press::Use,
        };
        Advice { goal: Some(key), ..Advice::press(press) }
    }
}

fn dial(local: &LocalPlayer, code: u32, digits: u8) -> Advice {
    let wanted = |dial: u8| (code / 10u32.pow((digits - 1 - dial).into()) % 10) as u8;
    let Some(dial) = (0..digits).find(|&dial| local.dials[usize::from(dial)] != wanted(dial)) else {
        return Advice::toward(local, Key::Accept);
    };
    let step = if (wanted(dial) + 10 - local.dials[usize::from(dial)]) % 10 <= 5 { 1 } else { -1 };
    let advice = if local.cursor.column == u16::from(dial) {
        Advice::press(Press::Step([0, step]))
    } else {
        Advice::toward(local, Key::Dial(dial))
    };
    Advice { goal: Some(Key::Turn(dial, step)), ..advice }
}
