//! One line of text that the player edits, with keys, a phone's keyboard or a pad.

use alloc::string::String;

use glam::vec2;
use grapnel_scene::painter::{Area, Painter, Pen, Style};

use super::Stepper;
use crate::ui::Ui;
use crate::ui::theme::*;
use crate::{Button, Host, Input, Scheme};

/// What a pad steps through, for the last character.
const PAD_CHARACTERS: &str = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789- ";
/// Units between the field's edge and its text.
const PADDING: f32 = 8.0;
/// Units from one dot of a password to the next.
const DOT_PITCH: f32 = 7.0;

/// What a field is for, which decides the keyboard that a phone shows and what a browser offers to fill in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum TextKind {
    /// A name, whose words a phone starts with capitals.
    #[default]
    Name,
    /// The name of an account.
    Account,
    /// Capital letters and digits alone. Small letters become capitals.
    Code,
    /// The password of an account that exists. It is shown as dots.
    Password,
    /// A password that is being chosen.
    NewPassword,
}

/// How the player has left a [`TextField`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TextResponse {
    /// With Enter, or a pad's button that chooses.
    Entered,
    /// With Esc, or a pad's button that goes back.
    Cancelled,
}

/// One line of text. Tick the field that has the focus, and draw them all.
///
/// ```
/// use grapnel_runtime::menu::{TextField, TextKind, TextResponse};
/// use grapnel_runtime::prelude::*;
///
/// // The field is made with `TextField::new("Name", TextKind::Name, 12)`.
/// fn is_named(field: &mut TextField, host: &mut Host, input: &Input) -> bool {
///     let area = Area::new(20.0, 40.0, 200.0, host.layout().finger.max(24.0));
///     // `field.draw(ui, area, true)` paints it.
///     field.tick(host, input, area) == Some(TextResponse::Entered)
/// }
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct TextField {
    label: &'static str,
    kind: TextKind,
    most_characters: usize,
    text: String,
    /// Repeats a direction that is held on a pad.
    stepper: Stepper,
}

/// The field that has the focus, for a shell that lays an editor of its own over it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct FocusedText {
    /// What it is called.
    pub label: &'static str,
    /// What it is for.
    pub kind: TextKind,
    /// What it holds.
    pub text: String,
    /// Its place on the screen that menus are on, in pixels.
    pub area: Area,
}

/// What passes between a [`TextField`] and the shell.
#[derive(Default)]
pub(crate) struct TextFocus {
    pub field: FocusedText,
    /// Whether the game's last tick ticked a field.
    pub is_active: bool,
    /// What the shell's editor has made of the text since then.
    pub edited: Option<String>,
}

impl TextField {
    /// An empty field, which shows `label` until it has text.
    pub fn new(label: &'static str, kind: TextKind, most_characters: usize) -> Self {
        Self { label, kind, most_characters, text: String::new(), stepper: Stepper::default() }
    }

    /// What it holds.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Replaces what it holds with as much of `text` as it takes.
    pub fn set_text(&mut self, text: &str) {
        self.text.clear();
        self.append(text);
    }

    /// Takes in one tick of input, and gives the field the focus for this tick. `area` is where it is drawn.
    pub fn tick(&mut self, host: &mut Host, input: &Input, area: Area) -> Option<TextResponse> {
        let focus = &mut host.state.text_focus;
        if let Some(edited) = focus.edited.take().filter(|_| focus.field.label == self.label) {
            self.set_text(&edited);
        }
        if input.pressed(Button::Backspace) {
            self.text.pop();
        }
        self.append(input.typed());
        if host.scheme() == Scheme::Pad {
            self.spell(input);
        }

        let scale = host.layout().scale;
        let focus = &mut host.state.text_focus;
        focus.is_active = true;
        focus.field.label = self.label;
        focus.field.kind = self.kind;
        focus.field.text.clone_from(&self.text);
        focus.field.area = Area { min: area.min * scale, max: area.max * scale };

        // Space chooses in a menu, but here it types.
        if input.confirmed() && !input.pressed(Button::Space) {
            Some(TextResponse::Entered)
        } else {
            input.cancelled().then_some(TextResponse::Cancelled)
        }
    }

    /// Paints the field. Text that is too long for it shows its end.
    pub fn draw(&self, ui: &mut Ui, area: Area, has_focus: bool) {
        ui.rounded(area, 5.0, if has_focus { AMBER } else { MUTED.with_alpha(110) });
        ui.rounded(area.inset(1.5, 1.5), 4.0, INK);
        let start = area.at(0.0, 0.5) + vec2(PADDING, 0.0);
        let room = area.size().x - 2.0 * PADDING;
        if self.text.is_empty() {
            ui.text(self.label, start + vec2(3.0, 0.0), Pen { color: MUTED, ..BODY });
        }
        let width = if matches!(self.kind, TextKind::Password | TextKind::NewPassword) {
            let dots = self.text.chars().count().min((room / DOT_PITCH) as usize);
            for dot in 0..dots {
                ui.disc(start + vec2((dot as f32 + 0.5) * DOT_PITCH, 0.0), 2.2, PAPER);
            }
            dots as f32 * DOT_PITCH
        } else {
            let shown = ending_within(ui, &self.text, room);
            ui.text(shown, start, BODY)
        };
        if has_focus && ((ui.seconds * 2.0) as u32).is_multiple_of(2) {
            ui.fill(Area::new(start.x + width + 1.0, start.y - 7.0, 1.0, 14.0), AMBER);
        }
    }

    fn takes(&self, character: char) -> bool {
        match self.kind {
            TextKind::Code => character.is_ascii_uppercase() || character.is_ascii_digit(),
            _ => !character.is_control(),
        }
    }

    fn append(&mut self, text: &str) {
        let mut room = self.most_characters.saturating_sub(self.text.chars().count());
        for typed in text.chars() {
            let character = if self.kind == TextKind::Code { typed.to_ascii_uppercase() } else { typed };
            if room > 0 && self.takes(character) {
                self.text.push(character);
                room -= 1;
            }
        }
    }

    /// Right adds a character, left takes one away, and up and down change the last.
    fn spell(&mut self, input: &Input) {
        let first = if self.text.is_empty() && self.kind == TextKind::Name { "A" } else { "a" };
        match self.stepper.step(input) {
            [0, 0] => {}
            [-1, _] => _ = self.text.pop(),
            [0, up] if !self.text.is_empty() => {
                let last = self.text.pop();
                let choices = PAD_CHARACTERS.chars().filter(|&choice| self.takes(choice));
                let place = choices.clone().position(|choice| Some(choice) == last).unwrap_or(0);
                let steps = if up > 0 { choices.clone().count() - 1 } else { 1 };
                let next = choices.cycle().nth(place + steps);
                self.text.extend(next);
            }
            _ => self.append(first),
        }
    }
}

/// The longest end of `text` that is no wider than `room`.
fn ending_within<'a>(painter: &Painter, text: &'a str, room: f32) -> &'a str {
    let mut endings = text.char_indices().map(|(start, _)| &text[start..]);
    endings.find(|ending| painter.measure(ending, Style::Body) <= room).unwrap_or_default()
}
