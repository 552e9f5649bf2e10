//! The pages behind the items button: the inventory, the notebook and the slots.

use grapnel_runtime::Scheme;
use grapnel_runtime::prelude::*;
use precinct_rules::campaign::ItemKind;
use precinct_rules::{ItemId, Save};

use super::parts::*;
use super::talk::scroll_key;
use super::{Interface, back_keys, clock, confirm_keys};
use crate::local::layout::{CaseLayout, GAP, LABEL_HEIGHT, below};
use crate::local::{Key, Page, SlotUse, TABS, Verb};

/// A notebook's page and its ink.
const PAPER: [Color; 2] = [Color::rgb(222, 210, 176), Color::rgb(188, 172, 134)];
const INK: Color = Color::rgb(30, 28, 44);

fn tab_name(page: Page) -> &'static str {
    match page {
        Page::Items => "ITEMS",
        Page::Notes => "NOTES",
        Page::Slots(SlotUse::Save) => "SAVE",
        Page::Slots(_) => "LOAD",
        _ => "CLOSE",
    }
}

impl Interface<'_> {
    /// Darkens the room, and with two screens says on the main one what the selected item is.
    pub(super) fn case_backdrop(self, ui: &mut Ui) {
        if !self.layout.is_dual() {
            ui.fill(self.layout.main, BLACK.with_alpha(205));
        } else if let Page::Items | Page::Verbs(_) | Page::Combine(_) = self.local.page() {
            self.description(ui, CaseLayout::new(self.layout, self.game).description);
        }
    }

    pub(super) fn case(self, ui: &mut Ui, page: Page) {
        let case = CaseLayout::new(self.layout, self.game);
        match page {
            Page::Slots(SlotUse::Continue) | Page::Confirm(SlotUse::Continue, _) => {
                panel(ui, case.status);
                ui.text("CONTINUE", case.status.at(0.0, 0.5) + vec2(12.0, 0.0), colored(HEADING, BRASS));
            }
            _ => self.status(ui, case.status),
        }
        match page {
            Page::Notes => self.notes(ui, case.notes(), self.local.scroll),
            Page::Confirm(usage, slot) => self.question(ui, case.body, usage, slot),
            Page::Slots(_) => {}
            _ => self.inventory(ui, &case, page),
        }
        if let Page::Verbs(_) | Page::Confirm(SlotUse::Save | SlotUse::Load, _) = page {
            for (row, tab) in TABS.into_iter().enumerate() {
                ui.faded(0.3, |ui| key(ui, below(case.first_tab, row), tab_name(tab), false));
            }
        }
        for cell in &self.local.cells {
            let is_selected = self.is_selected(cell);
            let words = match (cell.key, page) {
                (Key::Open(page), _) => tab_name(page),
                (Key::Accept, Page::Confirm(usage, _)) => tab_name(Page::Slots(usage)),
                (Key::Back, Page::Confirm(..)) => "CANCEL",
                (Key::Back, _) => "BACK",
                (Key::Verb(verb), Page::Verbs(item)) => self.verb(verb, item),
                _ => "",
            };
            match cell.key {
                Key::Slot(slot) => self.slot(ui, cell.area, slot, is_selected),
                Key::Scroll(step) => {
                    let notes = self.game.state.story.notes.len();
                    scroll_key(
                        ui,
                        cell,
                        step,
                        self.local.scroll.checked_add_signed(step.into()).is_some_and(|to| to < notes),
                    );
                }
                Key::Text if is_selected => highlight(ui, cell.area),
                Key::Item(_) | Key::Text => {}
                _ => key(ui, cell.area, words, is_selected),
            }
            if cell.key == Key::Open(page) {
                pointer(ui, cell.area.at(1.0, 0.5), Vec2::X, 5.5, BRASS);
            }
        }
    }

    fn verb(self, verb: Verb, item: ItemId) -> &'static str {
        let (campaign, state) = (&self.game.campaign, &self.game.state);
        match verb {
            Verb::Apply if state.weapon(campaign, self.local.number).0 == Some(item) => "PUT AWAY",
            Verb::Apply if matches!(campaign[item].kind, ItemKind::Weapon(_)) => "EQUIP",
            Verb::Use if self.local.faces_a_person(self.game) => "SHOW",
            Verb::Apply | Verb::Use => "USE",
            Verb::Examine => "EXAMINE",
            Verb::Combine => "COMBINE",
            Verb::Discard => "DISCARD",
        }
    }

    /// Who the player is, how they are, and what they wield.
    pub(super) fn status(self, ui: &mut Ui, area: Area) {
        let (campaign, state) = (&self.game.campaign, &self.game.state);
        let person = campaign.player(self.local.number);
        panel(ui, area);
        let inner = area.inset(5.0, 5.0);
        let portrait = Area::new(inner.min.x, inner.min.y, inner.size().y, inner.size().y);
        let weapon = Area { min: vec2(inner.max.x - 46.0, inner.min.y), ..inner };
        let trace_width = if inner.size().x > 300.0 { 84.0 } else { 56.0 };
        let trace = Area::new(weapon.min.x - GAP - trace_width, inner.min.y, trace_width, inner.size().y);
        let seconds = ui.seconds;
        let (word, color) = pulse(ui, trace, state.players[self.local.number].health, seconds);
        let at = portrait.at(1.0, 0.3) + vec2(7.0, 0.0);
        let name = ui.truncated(&campaign[person].title, trace.min.x - at.x - GAP, Style::Body);
        ui.text(name, at, BODY);
        ui.text(word, at + vec2(0.0, 15.0), colored(CAPTION, color));
        well(ui, portrait);
        self.weapon(ui, weapon);
        if let Some(face) = &self.pictures.faces[person.index()] {
            picture(ui, face, portrait.inset(1.0, 1.0));
        }
    }

    fn inventory(self, ui: &mut Ui, case: &CaseLayout, page: Page) {
        let (campaign, story) = (&self.game.campaign, &self.game.state.story);
        panel(ui, case.grid);
        for (row, words) in [(0, "POCKETS"), (case.slot_rows, "KEY ITEMS")] {
            ui.text(words, case.item(0, row).min + vec2(2.0, -LABEL_HEIGHT * 0.5), CAPTION);
        }
        if !self.layout.is_dual() {
            self.description(ui, case.description);
        }
        let cells = || {
            case.items(self.game).map(|(item, column, row)| (item, case.item(column, row).inset(1.0, 1.0)))
        };
        let held = if let Page::Verbs(item) | Page::Combine(item) = page { Some(item) } else { None };
        for (item, area) in cells() {
            match item {
                None => well(ui, area),
                _ if item == held => bar(ui, area),
                _ => tray(ui, area),
            }
        }
        // The pictures come together, since each change between one and type is another draw.
        let filled = || cells().filter_map(|(item, area)| Some((item?, area)));
        for (item, area) in filled() {
            if let Some(icon) = &self.pictures.icons[item.index()] {
                picture(ui, icon, area.inset(1.0, 1.0));
            }
        }
        let wielded = self.game.state.weapon(campaign, self.local.number).0;
        for (item, area) in filled() {
            if campaign[item].kind.is_supply() {
                ui.text(
                    &Label::new(story.count(item)),
                    area.max - vec2(4.0, 7.0),
                    colored(BODY, GREEN).right(),
                );
            } else if wielded == Some(item) {
                ui.text("E", area.min + vec2(4.0, 8.0), colored(BODY, BRASS));
            }
        }
        if let Some(cell) = self.local.selected().filter(|cell| matches!(cell.key, Key::Item(_))) {
            highlight(ui, cell.area);
        }
    }

    fn description(self, ui: &mut Ui, area: Area) {
        let campaign = &self.game.campaign;
        let under_cursor =
            self.local.selected().and_then(|cell| if let Key::Item(item) = cell.key { item } else { None });
        panel(ui, area);
        let inner = area.inset(9.0, 5.0);
        let (title, text) = match (self.local.page(), under_cursor) {
            (Page::Combine(first), second) => {
                let second =
                    second.filter(|&second| second != first).map_or("…", |second| &campaign[second].title);
                (
                    Label::new(format_args!("{} + {second}", campaign[first].title)),
                    "Choose what to combine it with.",
                )
            }
            (Page::Verbs(item), _) | (_, Some(item)) => {
                (Label::new(&campaign[item].title), campaign[item].text.as_str())
            }
            _ => return,
        };
        ui.text(&title, inner.min + vec2(0.0, 8.0), colored(HEADING, BRASS));
        // What does not fit can be read by examining the item.
        let room = Area { min: inner.min + vec2(0.0, 17.0), ..inner };
        let fits = |words: &&str| ui.paragraph_height(words, room.size().x, Style::Body) <= room.size().y;
        let words =
            (0..=text.len()).rev().step_by(16).map(|bytes| typed(text, bytes)).find(fits).unwrap_or_default();
        ui.paragraph(words, room, BODY);
        if words.len() < text.len() {
            ui.text("…", inner.max - vec2(0.0, 4.0), BODY.right());
        }
    }

    /// As many notes as fit, newest first, leaving out so many.
    pub(super) fn notes(self, ui: &mut Ui, area: Area, skipped: usize) {
        let (campaign, notes) = (&self.game.campaign, &self.game.state.story.notes);
        gradient(ui, area, PAPER);
        bevel(ui, area, 2.0, [Color::rgb(120, 84, 50), Color::rgb(70, 46, 28)]);
        ui.fill(
            Area::new(area.min.x + 24.0, area.min.y + 2.0, 1.0, area.size().y - 4.0),
            RED.with_alpha(120),
        );
        let pen = Pen::new(Style::Body, INK);
        let mut room = Area { min: area.min + vec2(30.0, 6.0), max: area.max - vec2(8.0, 4.0) };
        if notes.is_empty() {
            ui.paragraph("Nothing is written yet.", room, colored(pen, INK.with_alpha(150)));
        }
        for (shown, (index, &note)) in notes.iter().enumerate().rev().skip(skipped).enumerate() {
            let height = ui.paragraph_height(&campaign[note], room.size().x, pen.style);
            if height > room.size().y && shown > 0 {
                break;
            }
            let number_at = room.min + vec2(-9.0, ui.line_height(pen.style) * 0.5);
            ui.text(&Label::new(index + 1), number_at, colored(pen, Color::rgb(150, 40, 32)).right());
            ui.paragraph(&campaign[note], room, pen);
            ui.fill(
                Area::new(area.min.x + 2.0, room.min.y + height + 2.0, area.size().x - 4.0, 1.0),
                INK.with_alpha(40),
            );
            room.min.y += height + 5.0;
        }
    }

    fn slot(self, ui: &mut Ui, area: Area, slot: usize, is_selected: bool) {
        panel(ui, area);
        if is_selected {
            bar(ui, area.inset(3.0, 3.0));
            highlight(ui, area);
        }
        let at = area.at(0.0, 0.5) + vec2(14.0, 0.0);
        ui.text(&Label::new(slot + 1), at, Pen::new(Style::Figure, BRASS).shadowed());
        match &self.game.slots[slot] {
            Some(Save { room_title, ticks, .. }) => {
                ui.text(room_title, at + vec2(28.0, -7.0), HEADING);
                ui.text(&clock(*ticks), at + vec2(28.0, 9.0), colored(CAPTION, TEXT));
            }
            None => {
                _ = ui.text(
                    "EMPTY",
                    at + vec2(28.0, 0.0),
                    colored(CAPTION, if is_selected { TEXT } else { DIM }),
                )
            }
        }
    }

    fn question(self, ui: &mut Ui, area: Area, usage: SlotUse, slot: usize) {
        let Some(save) = &self.game.slots[slot] else { return };
        panel(ui, area);
        let answers = CaseLayout::new(self.layout, self.game).answers();
        let mut room =
            Area { min: area.min + vec2(10.0, 8.0), max: vec2(area.max.x - 10.0, answers[0].min.y - 2.0) };
        let verb = if usage == SlotUse::Save { "Save over" } else { "Load" };
        ui.text(
            &Label::new(format_args!("{verb} slot {}?", slot + 1)),
            room.min + vec2(0.0, 7.0),
            colored(HEADING, BRASS),
        );
        room.min.y += 18.0;
        room.min.y += ui.paragraph(
            &Label::new(format_args!("{}, {}.", save.room_title, &*clock(save.ticks))),
            room,
            BODY,
        );
        if usage == SlotUse::Load {
            room.min.y += ui.paragraph("What is not saved will be lost.", room, BODY);
        }
        let losses = &self.local.losses;
        if losses.is_empty() {
            return;
        }
        room.min.y += ui.paragraph("Since this save, the game has lost:", room, colored(BODY, RED));
        let line = ui.line_height(Style::Body);
        let lines = ((room.size().y / line) as usize).max(1);
        for (index, loss) in losses.iter().enumerate().take(lines) {
            let more = Label::new(format_args!("{} more things", losses.len() - index));
            let words = if index + 1 == lines && lines < losses.len() { &*more } else { loss };
            let words = ui.truncated(words, room.size().x - 8.0, Style::Body);
            ui.text(words, room.min + vec2(8.0, line * (index as f32 + 0.5)), BODY);
        }
    }

    pub(super) fn examine_keys(self, ui: &mut Ui) {
        for cell in &self.local.cells {
            let (keys, words) = if cell.key == Key::Back {
                (back_keys(ui), "BACK")
            } else {
                (confirm_keys(ui), "LOOK CLOSER")
            };
            key_with_button(ui, cell.area, &keys, words);
        }
        let (keys, panel) = (ui.legend.moving(), self.layout.panel);
        if self.layout.is_dual() {
            ui.text("DRAG TO TURN IT", panel.centre(), CAPTION.centred());
        } else if let Some(back) = self.local.cells.last() {
            let at = back.area.at(0.0, 1.0) + vec2(4.0, 12.0);
            let is_touch = ui.legend.scheme == Scheme::Touch;
            theme::hints(ui, &[if is_touch { (&[], "DRAG TO TURN IT") } else { (&keys, "TURN") }], at);
        }
    }
}
