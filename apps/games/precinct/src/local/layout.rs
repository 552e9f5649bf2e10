//! Where the parts of each view lie, for the code that paints them and the code that takes taps alike.

use grapnel_runtime::Presentation;
use grapnel_runtime::math::{floor, max, min};
use grapnel_runtime::prelude::*;
use grapnel_runtime::ui::Layout;
use precinct_rules::ItemId;

use crate::{Game, SLOTS};

/// The most room that a view spreads over. On a larger screen it is centred.
const LARGEST: Vec2 = vec2(500.0, 320.0);
/// Between two panels, and around them all.
pub const GAP: f32 = 4.0;
const MARGIN: f32 = 6.0;
/// The height of a small heading over a part of the inventory.
pub const LABEL_HEIGHT: f32 = 12.0;
const COLUMNS: usize = 6;
/// The room that the runtime's pause key takes at the top of a touch screen, and at the foot of a second screen.
const PAUSE_KEY_HEIGHT: f32 = 48.0;

/// The area that lies so many of its own heights under `first`.
pub fn below(first: Area, rows: usize) -> Area {
    first.moved(vec2(0.0, first.size().y * rows as f32))
}

/// The middle of a screen, within margins.
pub fn content(screen: Area) -> Area {
    let size = screen.size().min(LARGEST);
    let corner = screen.min + ((screen.size() - size) * 0.5).map(floor);
    Area { min: corner, max: corner + size }.inset(MARGIN, MARGIN)
}

/// A strip of this height along the foot of a screen.
pub fn foot(screen: Area, height: f32) -> Area {
    let content = content(screen);
    Area::new(content.min.x, floor(screen.max.y - MARGIN - height), content.size().x, height)
}

fn key_height(layout: &Layout) -> f32 {
    max(22.0, layout.finger)
}

/// The first of a few rows in the middle of the screen.
pub fn first_menu_row(layout: &Layout) -> Area {
    let (panel, height) = (layout.panel, key_height(layout));
    let top = match layout.is_dual() {
        true => 30.0,
        false => min(panel.at(0.0, 0.56).y, panel.max.y - MARGIN - 3.0 * height),
    };
    Area::new(floor(panel.centre().x - 70.0), floor(top), 140.0, height)
}

/// The rows of the first page with its two keys for playing online. Where a column would run off the screen, the last
/// three lie side by side.
pub fn long_menu(layout: &Layout, has_saves: bool) -> impl Iterator<Item = Area> {
    let (first, above) = (first_menu_row(layout), 1 + usize::from(has_saves));
    let first = first.moved(vec2(0.0, min(0.0, floor(layout.panel.at(0.0, 0.48).y) - first.min.y)));
    let fits = below(first, above + 2).max.y <= layout.panel.max.y - MARGIN;
    let width = min(first.size().x, floor((layout.panel.size().x - 2.0 * MARGIN) / 3.0));
    (0..above + 3).map(move |row| match row.checked_sub(above) {
        Some(place) if !fits => {
            let left = first.centre().x + width * (place as f32 - 1.5);
            Area::new(floor(left), below(first, above).min.y, width, first.size().y)
        }
        _ => below(first, row),
    })
}

/// The key on a second screen that opens the inventory.
pub fn items_key(layout: &Layout) -> Area {
    Area::new(MARGIN, layout.panel.max.y - MARGIN - 44.0, 110.0, 44.0)
}

/// The keys that look closer at an item, and that leave it.
pub fn examine_keys(layout: &Layout) -> [Area; 2] {
    let (content, height) = (content(layout.panel), key_height(layout));
    let top = if layout.is_dual() { content.min.y } else { layout.panel.min.y + MARGIN };
    [Area::new(content.max.x - 124.0, top, 124.0, height), Area::new(content.min.x, top, 110.0, height)]
}

/// The inventory, the notebook and the slots, which share their tabs and a strip about the player.
#[derive(Clone, Copy)]
pub struct CaseLayout {
    pub first_tab: Area,
    pub status: Area,
    /// All under the strip.
    pub body: Area,
    /// The part of that for the items.
    pub grid: Area,
    /// What is said of the selected item. With two screens it is on the main one.
    pub description: Area,
    /// How many rows the slots take, and the key items.
    pub slot_rows: usize,
    key_rows: usize,
    key_height: f32,
}

impl CaseLayout {
    pub fn new(layout: &Layout, Game { campaign, state, .. }: &Game) -> Self {
        let content = content(layout.panel);
        let tab_width = if content.size().x < 400.0 { 62.0 } else { 76.0 };
        let tab_height = min(max(26.0, layout.finger), floor(content.size().y / 5.0));
        let left = content.min.x + tab_width + GAP;
        let status = Area::new(left, content.min.y, content.max.x - left, 44.0);
        let mut body = Area { min: status.at(0.0, 1.0) + vec2(0.0, GAP), max: content.max };
        let mut description = Area { min: vec2(left, content.max.y - 58.0), max: content.max };
        if layout.is_dual() {
            body.max.y = layout.panel.max.y - PAUSE_KEY_HEIGHT;
            description = foot(layout.main, 58.0);
        }
        let slots = state.story.in_slots(campaign).count().max(campaign.slots.into());
        Self {
            first_tab: Area::new(content.min.x, content.min.y, tab_width, tab_height),
            status,
            body,
            grid: if layout.is_dual() {
                body
            } else {
                Area { max: description.at(1.0, 0.0) - vec2(0.0, GAP), ..body }
            },
            description,
            slot_rows: slots.div_ceil(COLUMNS),
            key_rows: state.story.key_items(campaign).count().div_ceil(COLUMNS).max(2),
            key_height: key_height(layout),
        }
    }

    /// Each place in the inventory, with its item, its column and its row.
    pub fn items<'a>(
        &self,
        game: &'a Game,
    ) -> impl Iterator<Item = (Option<ItemId>, usize, usize)> + use<'a> {
        let Game { campaign, state, .. } = game;
        let slots = state.story.in_slots(campaign).count().max(campaign.slots.into());
        let empty = core::iter::repeat(None);
        let in_slots = (0..slots).zip(state.story.in_slots(campaign).map(Some).chain(empty.clone()));
        let keys = (self.slot_rows * COLUMNS..(self.slot_rows + self.key_rows) * COLUMNS)
            .zip(state.story.key_items(campaign).map(Some).chain(empty));
        in_slots.chain(keys).map(|(index, item)| (item, index % COLUMNS, index / COLUMNS))
    }

    pub fn item(&self, column: usize, row: usize) -> Area {
        let inner = self.grid.inset(5.0, 4.0);
        let rows = (self.slot_rows + self.key_rows) as f32;
        let size =
            vec2(inner.size().x / COLUMNS as f32, (inner.size().y - 2.0 * LABEL_HEIGHT) / rows).map(floor);
        let labels = if row < self.slot_rows { LABEL_HEIGHT } else { 2.0 * LABEL_HEIGHT };
        let spare = floor((inner.size().x - size.x * COLUMNS as f32) * 0.5);
        let corner = inner.min + size * vec2(column as f32, row as f32) + vec2(spare, labels);
        Area { min: corner, max: corner + size }
    }

    /// The first row of the list of verbs, which lies beside its item.
    pub fn first_verb(&self, game: &Game, item: ItemId, count: usize) -> Area {
        const WIDTH: f32 = 92.0;
        let found = self.items(game).find(|&(own, ..)| own == Some(item));
        let cell = found.map_or(self.grid, |(_, column, row)| self.item(column, row));
        let height = min(self.key_height, floor(self.body.size().y / count as f32));
        let left = if cell.max.x + WIDTH + GAP < self.body.max.x {
            cell.max.x + GAP
        } else {
            cell.min.x - WIDTH - GAP
        };
        Area::new(left, min(cell.min.y, self.body.max.y - height * count as f32), WIDTH, height)
    }

    pub fn notes(&self) -> Area {
        Area { max: self.body.max - vec2(self.key_height + GAP, 0.0), ..self.body }
    }

    pub fn note_arrows(&self) -> [Area; 2] {
        halves(Area { min: vec2(self.body.max.x - self.key_height, self.body.min.y), ..self.body })
    }

    pub fn slot(&self, slot: usize) -> Area {
        let pitch = min(floor((self.body.size().y + GAP) / SLOTS as f32), 70.0);
        Area::new(self.body.min.x, self.body.min.y + pitch * slot as f32, self.body.size().x, pitch - GAP)
    }

    /// The two answers to a question about a slot.
    pub fn answers(&self) -> [Area; 2] {
        side_by_side(self.body.inset(8.0, 8.0), self.key_height)
    }
}

/// The upper and the lower half.
fn halves(area: Area) -> [Area; 2] {
    let first = Area { max: area.at(1.0, 0.5).map(floor), ..area };
    [first, Area { min: first.at(0.0, 1.0), ..area }]
}

/// Two keys along the foot of an area.
fn side_by_side(area: Area, height: f32) -> [Area; 2] {
    let width = floor((area.size().x - GAP) * 0.5);
    [area.min.x, area.max.x - width].map(|left| Area::new(left, area.max.y - height, width, height))
}

/// Questions and choices.
pub struct ListLayout {
    pub panel: Area,
    pub first: Area,
    /// How many rows show at once.
    pub rows: usize,
    /// The keys that scroll it, if not all do.
    pub arrows: Option<[Area; 2]>,
}

impl ListLayout {
    pub fn new(layout: &Layout, count: usize) -> Self {
        const BORDER: f32 = 5.0;
        let screen = layout.panel;
        // A narrow row takes two lines.
        let height = max(if screen.size().x < 400.0 { 28.0 } else { 16.0 }, layout.finger);
        let room = match layout.presentation {
            Presentation::Single if layout.finger == 0.0 => 0.5 * screen.size().y,
            _ => screen.size().y - PAUSE_KEY_HEIGHT - 2.0 * BORDER - MARGIN,
        };
        let rows = ((room / height) as usize).clamp(1, count.max(1));
        let mut panel = foot(screen, height * rows as f32 + 2.0 * BORDER);
        if layout.is_dual() {
            panel = panel.moved(vec2(0.0, MARGIN - panel.min.y));
        }
        let mut inner = panel.inset(BORDER, BORDER);
        let arrows = (rows < count).then(|| {
            let strip = Area { min: vec2(inner.max.x - key_height(layout), inner.min.y), ..inner };
            inner.max.x = strip.min.x - GAP;
            halves(strip)
        });
        Self { panel, first: Area::new(inner.min.x, inner.min.y, inner.size().x, height), rows, arrows }
    }
}

/// A row of dials.
pub struct LockLayout {
    pub panel: Area,
    first_dial: Area,
    /// To leave, and to try the number.
    pub keys: [Area; 2],
}

impl LockLayout {
    pub fn new(layout: &Layout, digits: u8) -> Self {
        let (screen, key) = (layout.panel, min(key_height(layout), 40.0));
        let width = min(max(34.0, layout.finger), floor((screen.size().x - 36.0) / f32::from(digits)));
        let size = vec2(max(width * f32::from(digits), 190.0) + 20.0, 3.0 * key + 36.0 + 24.0);
        let top = match layout.presentation {
            Presentation::Dual => MARGIN,
            Presentation::Touch => max(screen.min.y + PAUSE_KEY_HEIGHT, screen.centre().y - size.y * 0.5),
            Presentation::Single => screen.centre().y - size.y * 0.5,
        };
        let panel = Area::new(floor(screen.centre().x - size.x * 0.5), floor(top), size.x, size.y);
        let left = floor(panel.centre().x - width * f32::from(digits) * 0.5);
        Self {
            panel,
            first_dial: Area::new(left, panel.min.y + 8.0, width, key),
            keys: side_by_side(panel.inset(10.0, 8.0), key),
        }
    }

    /// The key over a dial, the dial, and the key under it.
    pub fn dial(&self, index: u8) -> [Area; 3] {
        let up = self.first_dial.moved(vec2(self.first_dial.size().x * f32::from(index), 0.0));
        let middle = Area::new(up.min.x, up.max.y, up.size().x, 36.0);
        [up, middle, up.moved(vec2(0.0, middle.max.y - up.min.y))]
    }
}
