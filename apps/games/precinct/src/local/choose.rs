//! What input does in each view but play.

use grapnel_runtime::hal::Screen;
use grapnel_runtime::prelude::*;
use grapnel_runtime::ui::Layout;
use precinct_rules::script::Op;
use precinct_rules::{Command, ItemId, Refusal};

use super::{Key, LocalPlayer, Message, Page, Request, SlotUse, Verb, View, words_of};
use crate::sounds::Cue;
use crate::{Game, controls};

/// Ticks in which a new list takes no choice, so that a press that was meant for the line before it chooses nothing.
const GUARD_TICKS: u32 = 10;
/// The same after the game has ended.
const ENDED_GUARD_TICKS: u32 = 70;
/// Radians that an item turns in a tick of the stick, and for a unit that a finger drags it.
const STICK_TURN: f32 = 0.055;
const DRAG_TURN: f32 = 0.018;
/// Radians by which an item has been turned over.
const TURNED_OVER: f32 = 2.6;

type Asked = (Option<Command>, Option<Request>);

const NOTHING: Asked = (None, None);

fn command(command: Command) -> Asked {
    (Some(command), None)
}

fn request(request: Request) -> Asked {
    (None, Some(request))
}

impl LocalPlayer {
    /// `step` is the cursor's, right and up.
    pub(super) fn choose(&mut self, game: &Game, layout: &Layout, input: &Input, step: [i8; 2]) -> Asked {
        let tap = self.tap(input, layout.panel_screen);
        match self.view {
            View::Ending(..) | View::Died if self.ticks_ended < ENDED_GUARD_TICKS => return NOTHING,
            View::Line(_) | View::Ending(..) => {
                let is_tapped = tap.or(self.tap(input, Screen::Main)).is_some();
                let goes_on = controls::confirmed(input) || controls::cancelled(input) || is_tapped;
                return if goes_on { self.read_on(game) } else { NOTHING };
            }
            View::Page(Page::Examine(item)) => {
                if self.turn_item(input) && game.campaign[item].examine.is_some() {
                    return command(Command::Examine(item));
                }
            }
            View::Lock(_) => self.work_dials(input, step),
            _ => self.move_cursor(game, layout, input, step),
        }
        if matches!(self.view, View::List(_) | View::Lock(_)) && self.age < GUARD_TICKS {
            return NOTHING;
        }
        let is_in_case = !matches!(
            self.page,
            Page::Play | Page::Start | Page::Slots(SlotUse::Continue) | Page::Confirm(..)
        );
        let key = match tap {
            Some(at) => self.tapped(at),
            None if input.pressed(controls::ITEMS) && is_in_case && self.view == View::Page(self.page) => {
                Some(Key::Open(Page::Play))
            }
            None if controls::cancelled(input) => Some(Key::Back),
            None if !controls::confirmed(input) => None,
            None => match self.selected().map(|cell| cell.key) {
                None | Some(Key::Dial(_)) => Some(Key::Accept),
                key => key,
            },
        };
        key.map_or(NOTHING, |key| self.press(game, key))
    }

    /// Shows the rest of the words, or goes on from them.
    fn read_on(&mut self, game: &Game) -> Asked {
        if self.typed < words_of(game, self.view).len() {
            self.typed = usize::MAX;
            return NOTHING;
        }
        match self.view {
            View::Ending(ending, paragraph) if paragraph + 1 < game.campaign[ending].paragraphs.len() => {
                self.paragraph += 1;
                NOTHING
            }
            View::Ending(..) => request(Request::Finish),
            _ => command(Command::Next),
        }
    }

    /// Gives whether the item has just been turned over for the first time.
    fn turn_item(&mut self, input: &Input) -> bool {
        let fingers = input.fingers(Screen::Main).chain(input.fingers(Screen::Second));
        let dragged: Vec2 = fingers.map(|finger| finger.travel).sum();
        self.item_turn += input.direction() * STICK_TURN + dragged * vec2(DRAG_TURN, -DRAG_TURN);
        let is_over = self.item_turn.abs().max_element() > TURNED_OVER;
        is_over && !core::mem::replace(&mut self.has_turned_item_over, true)
    }

    fn work_dials(&mut self, input: &Input, [across, up]: [i8; 2]) {
        for digit in input.typed().bytes().filter(u8::is_ascii_digit) {
            self.dials[usize::from(self.cursor.column)] = digit - b'0';
            self.step_cursor([1, 0]);
        }
        self.step_cursor([across, 0]);
        if up != 0 {
            self.turn_dial(self.cursor.column as u8, up);
        }
    }

    fn turn_dial(&mut self, dial: u8, step: i8) {
        let digit = &mut self.dials[usize::from(dial)];
        *digit = (*digit + 10).wrapping_add_signed(step) % 10;
        self.cursor.column = dial.into();
        self.cue = Some(Cue::Cursor);
    }

    fn move_cursor(&mut self, game: &Game, layout: &Layout, input: &Input, step: [i8; 2]) {
        let wheel = if input.wheel == 0.0 { 0 } else { input.wheel.signum() as i8 };
        match self.selected().map(|cell| cell.key) {
            Some(Key::Text) if step[0] == 0 => self.scroll_by(game, -step[1] - wheel),
            _ if wheel != 0 => self.scroll_by(game, -wheel),
            _ => self.step_cursor(step),
        }
        let pointer = input.pointer.filter(|pointer| pointer.moved && pointer.screen == layout.panel_screen);
        let landings =
            input.fingers(layout.panel_screen).filter(|finger| finger.ticks == 0).map(|finger| finger.at);
        for at in pointer.map(|pointer| pointer.at).into_iter().chain(landings) {
            let under = self.cells.iter().find(|cell| cell.area.contains(at));
            self.cursor = under.and_then(|cell| cell.place).unwrap_or(self.cursor);
        }
    }

    fn step_cursor(&mut self, step: [i8; 2]) {
        let next = self.stepped(self.cursor, step);
        if core::mem::replace(&mut self.cursor, next) != next {
            self.cue = Some(Cue::Cursor);
        }
    }

    fn scroll_by(&mut self, game: &Game, rows: i8) {
        let shown =
            self.cells.iter().filter(|cell| cell.place.is_some() && cell.area != Area::default()).count();
        let last = match self.view {
            View::Page(Page::Notes) => game.state.story.notes.len().saturating_sub(1),
            View::List(_) => self.cells.iter().filter(|cell| cell.place.is_some()).count() - shown,
            _ => return,
        };
        let scroll = self.scroll.saturating_add_signed(rows.into()).min(last);
        if core::mem::replace(&mut self.scroll, scroll) != scroll {
            self.cue = Some(Cue::Cursor);
        }
        if let View::List(_) = self.view {
            self.cursor.row = self.cursor.row.clamp(scroll as u16, (scroll + shown - 1) as u16);
        }
    }

    fn tapped(&mut self, at: Vec2) -> Option<Key> {
        let Some(cell) = self.cells.iter().find(|cell| cell.area.contains(at)) else {
            return matches!(self.view, View::Page(Page::Verbs(_))).then_some(Key::Back);
        };
        self.cursor = cell.place.unwrap_or(self.cursor);
        Some(cell.key)
    }

    fn press(&mut self, game: &Game, key: Key) -> Asked {
        let earlier_cue = self.cue.replace(Cue::Choose);
        match (key, self.view) {
            (Key::Back, _) => return self.go_back(game),
            (Key::Open(page), _) => {
                self.open(page, if page == Page::Play { Cue::Back } else { Cue::Choose });
                return (None, matches!(page, Page::Slots(_)).then_some(Request::ReadSlots));
            }
            (Key::NewGame, _) => return request(Request::NewGame),
            (Key::Together, _) => return request(Request::Together),
            (Key::CloudSaves, _) => return request(Request::CloudSaves),
            (Key::Title, _) => return request(Request::Title),
            (Key::Choice(row), _) => return command(Command::Choose(row)),
            (Key::Item(Some(second)), View::Page(Page::Combine(first))) if first != second => {
                self.page = Page::Items;
                return command(Command::Combine(first, second));
            }
            (Key::Item(Some(item)), View::Page(Page::Items)) => self.page = Page::Verbs(item),
            (Key::Verb(verb), View::Page(Page::Verbs(item))) => return self.do_verb(game, verb, item),
            (Key::Slot(slot), View::Page(Page::Slots(usage))) => return self.use_slot(game, usage, slot),
            (Key::Accept, View::Page(Page::Confirm(SlotUse::Save, slot))) => {
                self.page = Page::Slots(SlotUse::Save);
                return request(Request::Save(slot));
            }
            (Key::Accept, View::Page(Page::Confirm(_, slot))) => return request(Request::Load(slot)),
            (Key::Accept, View::Page(Page::Examine(item))) if game.campaign[item].examine.is_some() => {
                self.has_turned_item_over = true;
                return command(Command::Examine(item));
            }
            (Key::Accept, View::Page(Page::Examine(_))) => return self.go_back(game),
            (Key::Accept, View::Lock(op)) if let Op::Lock(lock) = game.campaign[op] => {
                let digits = self.dials[..lock.digits.into()].iter();
                return command(Command::Dial(digits.fold(0, |code, &digit| code * 10 + u32::from(digit))));
            }
            (Key::Turn(dial, step), _) => self.turn_dial(dial, step),
            (Key::Scroll(rows), _) => {
                self.cue = earlier_cue;
                self.scroll_by(game, rows);
            }
            _ => self.cue = earlier_cue,
        }
        NOTHING
    }

    fn go_back(&mut self, game: &Game) -> Asked {
        self.cue = Some(Cue::Back);
        self.page = match self.view {
            View::List(_) | View::Lock(_) => return command(Command::Leave),
            View::Page(Page::Start) => return request(Request::Title),
            View::Page(Page::Verbs(_) | Page::Combine(_) | Page::Examine(_)) => Page::Items,
            View::Page(Page::Confirm(usage, _)) => Page::Slots(usage),
            View::Page(Page::Slots(SlotUse::Continue)) if game.state.outcome.is_none() => Page::Start,
            _ => Page::Play,
        };
        NOTHING
    }

    fn do_verb(&mut self, game: &Game, verb: Verb, item: ItemId) -> Asked {
        let Game { campaign, state, .. } = game;
        self.page = Page::Items;
        match verb {
            Verb::Apply => return command(Command::Apply(item)),
            Verb::Discard => return command(Command::Discard(item)),
            Verb::Combine => self.page = Page::Combine(item),
            Verb::Examine => {
                self.page = Page::Examine(item);
                self.item_turn = Vec2::ZERO;
                self.has_turned_item_over = false;
            }
            Verb::Use => {
                let focus = state.story.focus(campaign, &state.bodies[self.number]);
                if let Some(thing) =
                    focus.filter(|&thing| campaign[thing].with.iter().any(|&(own, _)| own == item))
                {
                    self.page = Page::Play;
                    return command(Command::UseOn(item, thing));
                }
                self.tell(Message::Refused(Refusal::NoUse));
                self.cue = Some(Cue::Refuse);
            }
        }
        NOTHING
    }

    /// Nothing is saved over, and no game is left or opened with parts missing, without a question first.
    fn use_slot(&mut self, game: &Game, usage: SlotUse, slot: usize) -> Asked {
        match (usage, game.restore(slot)) {
            (SlotUse::Save, None) => return request(Request::Save(slot)),
            (_, None) => self.cue = Some(Cue::Refuse),
            (SlotUse::Continue, Some(restored)) if restored.lost.is_empty() => {
                return request(Request::Load(slot));
            }
            (_, Some(restored)) => {
                self.losses = restored.lost;
                self.page = Page::Confirm(usage, slot);
            }
        }
        NOTHING
    }
}
