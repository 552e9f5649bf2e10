//! What a script shows: lines, lists and locks.

use grapnel_runtime::math::max;
use grapnel_runtime::prelude::*;
use precinct_rules::script::Op;
use precinct_rules::{ItemId, OpId};

use super::parts::*;
use super::{Interface, back_keys, confirm_keys};
use crate::local::layout::{self, ListLayout, LockLayout};
use crate::local::{Cell, Key, View};

const PORTRAIT: f32 = 48.0;
const PADDING: f32 = 7.0;
/// The narrator's words differ a little from speech.
const NARRATION: Color = Color::rgb(190, 208, 232);

impl Interface<'_> {
    pub(super) fn line(self, ui: &mut Ui, op: OpId) {
        let campaign = &self.game.campaign;
        match &campaign[op] {
            Op::Say(Some(person), text) => {
                let face = self.pictures.faces[person.index()].as_ref();
                self.text_box(ui, &campaign[*person].title, face, text, self.local.typed, BODY);
            }
            Op::Say(None, text) => {
                self.text_box(ui, "", None, text, self.local.typed, colored(BODY, NARRATION))
            }
            Op::Show(item, count) => self.item_text(ui, *item, *count, self.local.typed),
            _ => {}
        }
    }

    pub(super) fn item_text(self, ui: &mut Ui, item: ItemId, count: u16, bytes: usize) {
        let item = &self.game.campaign[item];
        let counted = Label::new(format_args!("{} × {count}", item.title));
        self.text_box(ui, if count > 1 { &counted } else { &item.title }, None, &item.text, bytes, BODY);
    }

    /// Words at the foot of the screen, of which so many bytes have appeared.
    fn text_box(self, ui: &mut Ui, title: &str, face: Option<&Sprite>, text: &str, bytes: usize, pen: Pen) {
        let indent = if face.is_some() { PORTRAIT + PADDING } else { 3.0 };
        let width = layout::content(self.layout.main).size().x - 2.0 * PADDING - indent - 12.0;
        let height = max(ui.paragraph_height(text, width, pen.style), PORTRAIT) + 2.0 * PADDING;
        let area = layout::foot(self.layout.main, math::floor(height));
        panel(ui, area);
        title_tab(ui, area, title);
        let inner = area.inset(PADDING, PADDING);
        ui.paragraph(typed(text, bytes), Area::new(inner.min.x + indent, inner.min.y, width, height), pen);
        if bytes >= text.len() && matches!(self.local.view, View::Line(_)) {
            let bob = if math::fract(ui.seconds * 1.5) < 0.5 { 0.0 } else { 2.0 };
            pointer(ui, inner.max - vec2(4.0, 5.0 - bob), Vec2::Y, 4.5, BRASS);
        }
        if let Some(face) = face {
            let frame = Area::new(inner.min.x, inner.min.y, PORTRAIT, PORTRAIT);
            well(ui, frame.inset(-1.0, -1.0));
            picture(ui, face, frame);
        }
    }

    pub(super) fn list(self, ui: &mut Ui, op: OpId) {
        let Op::Choose(list) = &self.game.campaign[op] else { return };
        let count = self.local.cells.iter().filter(|cell| cell.place.is_some()).count();
        let parts = ListLayout::new(self.layout, count);
        panel(ui, parts.panel);
        let subject = self.game.state.players[self.local.number].talk.and_then(|talk| talk.thing);
        if let Some(thing) = subject.filter(|_| !self.layout.is_dual()) {
            title_tab(ui, parts.panel, &self.game.campaign[thing].title);
        }
        for cell in self.local.cells.iter().filter(|cell| cell.area != Area::default()) {
            let (words, is_spent) = match cell.key {
                Key::Choice(row) => {
                    let choice = &list.choices[usize::from(row)];
                    (
                        choice.text.as_str(),
                        choice.question.is_some_and(|at| self.game.state.story.asked.get(at.into())),
                    )
                }
                Key::Scroll(step) => {
                    let is_live =
                        if step < 0 { self.local.scroll > 0 } else { self.local.scroll + parts.rows < count };
                    scroll_key(ui, cell, step, is_live);
                    continue;
                }
                _ => ("Leave.", true),
            };
            let is_selected = self.is_selected(cell);
            if is_selected {
                bar(ui, cell.area);
                pointer(ui, cell.area.at(0.0, 0.5) + vec2(8.0, 0.0), Vec2::X, 4.5, BRASS);
            } else if self.layout.finger > 0.0 {
                ui.fill(cell.area.inset(0.0, 1.0), TEXT.with_alpha(14));
            }
            let pen = colored(BODY, if is_spent && !is_selected { DIM } else { TEXT });
            let width = cell.area.size().x - 22.0;
            let height = ui.paragraph_height(words, width, pen.style);
            ui.paragraph(
                words,
                Area::new(cell.area.min.x + 17.0, cell.area.centre().y - height * 0.5, width, height),
                pen,
            );
        }
    }

    pub(super) fn lock(self, ui: &mut Ui, op: OpId) {
        let Op::Lock(lock) = self.game.campaign[op] else { return };
        let area = LockLayout::new(self.layout, lock.digits).panel;
        panel(ui, area);
        for cell in &self.local.cells {
            match cell.key {
                Key::Dial(dial) => {
                    let face = cell.area.inset(2.0, 0.0);
                    let [edge, middle] = [Color::rgb(70, 58, 36), Color::rgb(236, 220, 176)];
                    gradient(ui, Area { max: face.at(1.0, 0.45), ..face }, [edge, middle]);
                    gradient(ui, Area { min: face.at(0.0, 0.45), ..face }, [middle, edge]);
                    bevel(ui, face, 1.0, [BLACK; 2]);
                    let digit = Label::new(self.local.dials[usize::from(dial)]);
                    ui.text(&digit, face.centre(), Pen::new(Style::Figure, BLACK).centred());
                    if self.is_selected(cell) {
                        bevel(ui, face.inset(-2.0, -2.0), 2.0, [RED; 2]);
                    }
                }
                Key::Turn(dial, step) => {
                    let color = if self.local.cursor.column == u16::from(dial) { BRASS } else { DIM };
                    pointer(ui, cell.area.centre(), Vec2::NEG_Y * f32::from(step), 6.5, color);
                }
                Key::Accept => {
                    let keys = confirm_keys(ui);
                    key_with_button(ui, cell.area, &keys, "TRY");
                }
                _ => {
                    let keys = back_keys(ui);
                    key_with_button(ui, cell.area, &keys, "LEAVE");
                }
            }
        }
    }
}

/// A title on a tab that stands on a panel's top edge.
fn title_tab(ui: &mut Ui, panel_area: Area, title: &str) {
    if !title.is_empty() {
        let width = math::floor(ui.measure(title, Style::Heading)) + 20.0;
        let area = Area::new(panel_area.min.x, panel_area.min.y - 20.0, width, 21.0);
        blank_key(ui, area.inset(-1.0, 0.0), false);
        ui.text(title, area.centre(), colored(HEADING, BRASS).centred());
    }
}

pub(super) fn scroll_key(ui: &mut Ui, cell: &Cell, step: i8, is_live: bool) {
    blank_key(ui, cell.area, false);
    pointer(
        ui,
        cell.area.centre(),
        Vec2::Y * f32::from(step),
        5.5,
        if is_live { BRASS } else { DIM.with_alpha(110) },
    );
}
