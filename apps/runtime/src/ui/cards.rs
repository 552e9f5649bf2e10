//! What stands alone, with no menu: the loading page, the emblem and messages.

use alloc::string::String;

use glam::vec2;
use grapnel_hal::Size;
use grapnel_scene::painter::{Area, Painter, Pen, Style};
use grapnel_sim::math::{self, floor};

use super::theme::*;
use super::{Decoration, Ui};
use crate::app::DynApp;

/// The loading page, with `progress` from 0 to 1.
pub(super) fn loading(ui: &mut Ui, app: &dyn DynApp, progress: f32) {
    let screen = ui.area();
    let width = ui.logo_width();
    let at = (screen.at(0.5, 0.42) - vec2(width * 0.5, 0.0)).map(floor);
    ui.line([at + vec2(0.0, LOGO_RULE), at + vec2(width + 4.0, LOGO_RULE)], 1.0, MUTED.with_alpha(60));
    app.decorate(ui, Decoration::Logo { at, drawn: progress });
    let area = Area::new(screen.centre().x - 170.0, at.y + 44.0, 340.0, 0.0);
    let words = ui.info.words.loading;
    ui.paragraph(words, area, Pen { color: MUTED, ..BODY }.centred());
}

/// The size of screen whose type makes the logo fill one of `size`.
pub(crate) fn emblem_screen(size: Size) -> Size {
    Size::new(size.width * 5 / 3, size.height * 3)
}

/// The logo over the dimmed world, or on a square the game's icon.
pub(super) fn emblem(ui: &mut Ui, app: &dyn DynApp) {
    let screen = ui.area();
    let size = ui.pixels();
    ui.fill(screen, INK.with_alpha(140));
    if size.width == size.height {
        app.decorate(ui, Decoration::Icon);
    } else {
        let at = screen.centre() - vec2(ui.logo_width() * 0.5 + 2.0, 8.0);
        app.decorate(ui, Decoration::Logo { at, drawn: 1.0 });
    }
}

/// A message for the player.
pub(crate) struct Notice {
    words: String,
    age: f32,
}

impl Notice {
    pub fn new(words: String) -> Self {
        Self { words, age: 0.0 }
    }

    pub fn words(&self) -> &str {
        &self.words
    }

    /// Lets time pass, and says whether the message is over.
    pub fn age(&mut self, seconds: f32) -> bool {
        self.age += seconds;
        self.age > self.life()
    }

    /// Seconds for which it stays, which is longer for more to read.
    fn life(&self) -> f32 {
        2.5 + 0.06 * self.words.len() as f32
    }

    /// Paints it at the bottom of the screen.
    pub fn draw(&self, painter: &mut Painter) {
        let screen = painter.area();
        let shown = ease(0.0, 0.25, self.age) * math::ramp(self.life(), self.life() - 0.4, self.age);
        let widest = math::max(screen.size().x - 270.0, 180.0);
        let width = math::min(painter.measure(&self.words, Style::Body) + 1.0, widest);
        let height = painter.paragraph_height(&self.words, width, Style::Body);
        let top = screen.max.y - height - 6.0 - 8.0 * shown;
        let text = Area::new(floor(screen.centre().x - width * 0.5), top, width, height);
        faded(painter, shown, |painter| {
            painter.rounded(text.inset(-9.0, -4.0), 5.0, PAPER);
            painter.paragraph(&self.words, text, Pen { color: INK, ..BODY }.centred());
        });
    }
}
