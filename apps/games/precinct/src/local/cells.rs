//! What can be chosen in each view, and how the cursor moves among it.
//!
//! The cursor goes by columns and rows that are the same on every screen, so the same presses do the same everywhere.

use grapnel_runtime::prelude::*;
use grapnel_runtime::ui::Layout;
use precinct_rules::ItemId;
use precinct_rules::campaign::ItemKind;
use precinct_rules::script::{List, Op};

use super::layout::{self, CaseLayout, ListLayout, LockLayout};
use super::{LocalPlayer, Page, SlotUse, View};
use crate::{Game, SLOTS};

/// The pages that the tabs open, from the top.
pub(crate) const TABS: [Page; 5] =
    [Page::Items, Page::Notes, Page::Slots(SlotUse::Save), Page::Slots(SlotUse::Load), Page::Play];

/// What choosing a cell means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Key {
    /// Opens a page.
    Open(Page),
    /// A place in the inventory, with what is in it.
    Item(Option<ItemId>),
    /// Something to do with the item that was chosen.
    Verb(Verb),
    /// The row of a list that has this place among all of its rows.
    Choice(u8),
    /// The notebook's text, which the cursor scrolls.
    Text,
    /// Scrolls down by so many rows.
    Scroll(i8),
    /// The dial in this place.
    Dial(u8),
    /// Turns that dial by so much.
    Turn(u8, i8),
    /// A save's slot.
    Slot(usize),
    /// Starts the story.
    NewGame,
    /// Opens the pages for playing with others.
    Together,
    /// Opens the account's pages.
    CloudSaves,
    /// Leaves for the title page.
    Title,
    /// Does what the view is for.
    Accept,
    /// Leaves the view.
    Back,
}

/// Something to do with an item.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verb {
    /// Wields it, puts it away, or takes it for health.
    Apply,
    /// Uses it on what the player faces.
    Use,
    /// Shows it large.
    Examine,
    /// Asks for another to combine it with.
    Combine,
    /// Throws it away.
    Discard,
}

/// A column and a row.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cursor {
    pub(crate) column: u16,
    pub(crate) row: u16,
}

impl Cursor {
    /// The first cell beside the tabs.
    pub(super) const FIRST_ON_PAGE: Self = Self::at(1, 0);

    pub(super) const fn at(column: usize, row: usize) -> Self {
        Self { column: column as u16, row: row as u16 }
    }
}

/// Something that can be chosen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cell {
    /// What it does.
    pub key: Key,
    /// Where the cursor finds it; `None` if only a finger or the mouse does.
    pub place: Option<Cursor>,
    /// Where it is on the screen that menus are on. It has no size while it is scrolled away.
    pub area: Area,
}

impl LocalPlayer {
    /// The cell that the cursor is on.
    pub(crate) fn selected(&self) -> Option<&Cell> {
        self.cells.iter().find(|cell| cell.place == Some(self.cursor))
    }

    /// Where a step right and up takes the cursor. It goes round at the edges.
    pub(crate) fn stepped(&self, from: Cursor, [across, up]: [i8; 2]) -> Cursor {
        let places = self.cells.iter().filter_map(|cell| cell.place);
        let ahead = |to: u16, from: u16, step: i8| {
            ((i32::from(to) - i32::from(from)) * i32::from(step) - 1).rem_euclid(1 << 16)
        };
        let next = match (across, up) {
            (0, 0) => None,
            (0, _) => {
                places.filter(|to| to.column == from.column).min_by_key(|to| ahead(to.row, from.row, -up))
            }
            _ => places.min_by_key(|to| (ahead(to.column, from.column, across), to.row.abs_diff(from.row))),
        };
        next.unwrap_or(from)
    }

    fn add(&mut self, key: Key, place: impl Into<Option<Cursor>>, area: Area) {
        self.cells.push(Cell { key, place: place.into(), area });
    }

    fn add_column(&mut self, keys: impl Iterator<Item = Key>, first: Area) {
        for (row, key) in keys.enumerate() {
            self.add(key, Cursor::at(0, row), layout::below(first, row));
        }
    }

    /// Lists the view's cells, and keeps the cursor on one.
    pub(super) fn list_cells(&mut self, game: &Game, layout: &Layout) {
        self.cells.clear();
        let has_saves = game.slots.iter().any(Option::is_some);
        let to_saves = has_saves.then_some(Key::Open(Page::Slots(SlotUse::Continue)));
        match self.view {
            View::Page(Page::Play) | View::Line(_) | View::Ending(..) => {}
            View::Page(Page::Start) if game.offers_company => {
                let keys =
                    to_saves.into_iter().chain([Key::NewGame, Key::Together, Key::CloudSaves, Key::Title]);
                for (row, (key, area)) in keys.zip(layout::long_menu(layout, has_saves)).enumerate() {
                    self.add(key, Cursor::at(0, row), area);
                }
            }
            View::Page(Page::Start) | View::Died => {
                self.add_column(
                    to_saves.into_iter().chain([Key::NewGame, Key::Title]),
                    layout::first_menu_row(layout),
                );
            }
            View::Page(page) => self.list_page(game, layout, page),
            View::List(op) | View::Lock(op) => match &game.campaign[op] {
                Op::Choose(list) => self.list_choices(game, layout, list),
                Op::Lock(lock) => self.list_dials(&LockLayout::new(layout, lock.digits), lock.digits),
                _ => {}
            },
        }
        if self.selected().is_none() {
            let distance =
                |to: &Cursor| (to.column.abs_diff(self.cursor.column), to.row.abs_diff(self.cursor.row));
            self.cursor =
                self.cells.iter().filter_map(|cell| cell.place).min_by_key(distance).unwrap_or_default();
        }
    }

    fn list_page(&mut self, game: &Game, layout: &Layout, page: Page) {
        let case = CaseLayout::new(layout, game);
        match page {
            Page::Items | Page::Notes | Page::Slots(SlotUse::Save | SlotUse::Load) => {
                self.add_column(TABS.map(Key::Open).into_iter(), case.first_tab);
            }
            Page::Combine(_) | Page::Slots(SlotUse::Continue) => {
                self.add(Key::Back, Cursor::at(0, 0), case.first_tab)
            }
            _ => {}
        }
        match page {
            Page::Items | Page::Combine(_) => {
                for (item, column, row) in case.items(game) {
                    self.add(Key::Item(item), Cursor::at(column + 1, row), case.item(column, row));
                }
            }
            Page::Verbs(item) => {
                let verbs: &[Verb] = match game.campaign[item].kind {
                    ItemKind::Plain | ItemKind::Key => &[Verb::Use, Verb::Examine, Verb::Combine],
                    ItemKind::Weapon(_) => &[Verb::Apply, Verb::Use, Verb::Examine, Verb::Combine],
                    ItemKind::Heals(_) => &[Verb::Apply, Verb::Examine, Verb::Discard],
                    ItemKind::Ammo => &[Verb::Examine, Verb::Discard],
                };
                self.add_column(
                    verbs.iter().map(|&verb| Key::Verb(verb)),
                    case.first_verb(game, item, verbs.len()),
                );
            }
            Page::Examine(item) => {
                let [closer, back] = layout::examine_keys(layout);
                if game.campaign[item].examine.is_some() {
                    self.add(Key::Accept, None, closer);
                }
                self.add(Key::Back, None, back);
            }
            Page::Notes => {
                self.add(Key::Text, Cursor::FIRST_ON_PAGE, case.notes());
                self.add_arrows(case.note_arrows());
            }
            Page::Slots(_) => {
                for slot in 0..SLOTS {
                    self.add(Key::Slot(slot), Cursor::at(1, slot), case.slot(slot));
                }
            }
            Page::Confirm(..) => {
                // The key that loses nothing comes first, where a second press lands.
                for (column, (key, area)) in
                    [Key::Back, Key::Accept].into_iter().zip(case.answers()).enumerate()
                {
                    self.add(key, Cursor::at(column, 0), area);
                }
            }
            Page::Play | Page::Start => {}
        }
    }

    fn add_arrows(&mut self, [up, down]: [Area; 2]) {
        self.add(Key::Scroll(-1), None, up);
        self.add(Key::Scroll(1), None, down);
    }

    fn list_choices(&mut self, game: &Game, layout: &Layout, list: &List) {
        let facts = &game.state.story.facts;
        // A companion may have hidden every row, and then only leaving is left.
        let keys = list
            .shown(facts)
            .map(|(row, _)| Key::Choice(row))
            .chain(list.can_be_left(facts).then_some(Key::Back));
        let count = keys.clone().count();
        let parts = ListLayout::new(layout, count);
        let cursor = usize::from(self.cursor.row).min(count - 1);
        self.scroll =
            self.scroll.clamp((cursor + 1).saturating_sub(parts.rows), cursor).min(count - parts.rows);
        for (row, key) in keys.enumerate() {
            let shown = row.checked_sub(self.scroll).filter(|&shown| shown < parts.rows);
            self.add(
                key,
                Cursor::at(0, row),
                shown.map_or_else(Area::default, |shown| layout::below(parts.first, shown)),
            );
        }
        if let Some(arrows) = parts.arrows {
            self.add_arrows(arrows);
        }
    }

    fn list_dials(&mut self, parts: &LockLayout, digits: u8) {
        for dial in 0..digits {
            let [up, middle, down] = parts.dial(dial);
            self.add(Key::Dial(dial), Cursor::at(dial.into(), 0), middle);
            self.add(Key::Turn(dial, 1), None, up);
            self.add(Key::Turn(dial, -1), None, down);
        }
        self.add(Key::Back, None, parts.keys[0]);
        self.add(Key::Accept, None, parts.keys[1]);
    }
}
