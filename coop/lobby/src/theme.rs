//! How the pages look.

use grapnel_runtime::menu::{Grid, Menu, Row, TextField};
use grapnel_runtime::prelude::*;

/// What a piece of text is for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tone {
    /// A page's heading.
    Title,
    /// A lobby's code, which is read out across a room.
    Code,
    /// A name or a sentence.
    #[default]
    Text,
    /// What matters less.
    Faint,
    /// What is ready or safe.
    Good,
    /// What has gone wrong, or needs the player.
    Bad,
}

/// Paints the parts of a page. Each default is in the style of the runtime's own pages.
pub trait Theme {
    /// The pen for text of this tone.
    fn pen(&self, tone: Tone) -> Pen {
        let color = match tone {
            Tone::Title => return theme::FIGURE,
            Tone::Code => return Pen { color: theme::AMBER, ..theme::FIGURE },
            Tone::Text => theme::PAPER,
            Tone::Faint => theme::MUTED,
            Tone::Good => theme::SKY,
            Tone::Bad => theme::EMBER,
        };
        Pen { color, ..theme::BODY }
    }

    /// Paints what lies behind a page that keeps within `area`.
    fn panel(&self, ui: &mut Ui, _area: Area) {
        let screen = ui.area();
        ui.fill(screen, theme::INK.with_alpha(214));
    }

    /// Paints a page's rows.
    fn menu(&self, ui: &mut Ui, menu: &Menu, rows: &[Row], grid: &Grid) {
        menu.draw(ui, rows, grid);
    }

    /// Paints the field that the player is typing in.
    fn field(&self, ui: &mut Ui, field: &TextField, area: Area) {
        field.draw(ui, area, true);
    }
}

/// The style of the runtime's own pages.
pub struct Plain;

impl Theme for Plain {}
