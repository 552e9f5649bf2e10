//! Paints the interface.

pub(crate) mod cards;
mod case;
pub(crate) mod parts;
mod play;
mod talk;

use alloc::format;

use grapnel_runtime::Scheme;
use grapnel_runtime::prelude::*;
use grapnel_runtime::ui::{Keys, Layout};
use precinct_rules::Campaign;

use crate::local::{Cell, LocalPlayer, Page, View};
use crate::{Game, controls};

/// The pack's portraits and pictures of items, in the order of the campaign's people and items.
pub struct Pictures {
    faces: Vec<Option<Sprite>>,
    icons: Vec<Option<Sprite>>,
}

impl Pictures {
    pub fn load(host: &Host, campaign: &Campaign) -> Self {
        Self {
            faces: campaign
                .people
                .iter()
                .map(|person| host.sprite(&format!("face/{}", person.name)).ok())
                .collect(),
            icons: campaign
                .items
                .iter()
                .map(|item| host.sprite(&format!("icon/{}", item.name)).ok())
                .collect(),
        }
    }
}

/// All that one player's interface is painted from.
#[derive(Clone, Copy)]
struct Interface<'a> {
    layout: &'a Layout,
    pictures: &'a Pictures,
    game: &'a Game,
    local: &'a LocalPlayer,
}

/// Paints what lies over the room. `layout` says which part of the screen is this player's.
pub fn main_screen(ui: &mut Ui, layout: &Layout, pictures: &Pictures, game: &Game, local: &LocalPlayer) {
    let own = Interface { layout, pictures, game, local };
    own.fades(ui);
    match local.view {
        View::Page(Page::Play) => own.play(ui),
        View::Page(Page::Start) => own.start_card(ui),
        View::Page(Page::Examine(item)) => own.item_text(ui, item, 1, usize::MAX),
        View::Page(_) => own.case_backdrop(ui),
        View::Line(op) => own.line(ui, op),
        View::Ending(ending, _) => own.ending_card(ui, ending),
        View::Died => own.death_card(ui),
        View::List(_) | View::Lock(_) => {}
    }
    if !layout.is_dual() {
        own.menus(ui);
    }
    own.message(ui);
}

/// Paints the game's part of one of the runtime's pages.
pub fn decorate(ui: &mut Ui, decoration: Decoration, pictures: &Pictures, game: &Game, local: &LocalPlayer) {
    let layout = ui.layout;
    let own = Interface { layout: &layout, pictures, game, local };
    match decoration {
        Decoration::SecondScreen if local.cells.is_empty() => own.second_screen(ui),
        Decoration::SecondScreen => own.menus(ui),
        other => own.decorate_page(ui, other),
    }
}

impl Interface<'_> {
    /// Paints all that can be chosen, on the screen that menus are on.
    fn menus(self, ui: &mut Ui) {
        match self.local.view {
            View::Page(Page::Play) | View::Line(_) | View::Ending(..) => {}
            View::Page(Page::Start) | View::Died => self.card_menu(ui),
            View::Page(Page::Examine(_)) => self.examine_keys(ui),
            View::Page(page) => self.case(ui, page),
            View::List(op) => self.list(ui, op),
            View::Lock(op) => self.lock(ui, op),
        }
    }

    fn is_selected(self, cell: &Cell) -> bool {
        cell.place == Some(self.local.cursor)
    }
}

/// What goes back, for the device in hand.
fn back_keys(ui: &Ui) -> Keys {
    if ui.legend.scheme == Scheme::Keyboard { ui.legend.keys(&[controls::BACK]) } else { ui.legend.back() }
}

/// What chooses. On a keyboard it is the key that uses things, so that a hand need not move.
fn confirm_keys(ui: &Ui) -> Keys {
    if ui.legend.scheme == Scheme::Keyboard { ui.legend.keys(&[controls::USE]) } else { ui.legend.confirm() }
}

/// Ticks as hours, minutes and seconds.
pub(crate) fn clock(ticks: u32) -> Label {
    let seconds = ticks / grapnel_runtime::sim::TICK_RATE;
    Label::new(format_args!("{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60))
}
