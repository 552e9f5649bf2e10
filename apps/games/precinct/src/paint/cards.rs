//! The pages before and after a game, and the game's parts of the runtime's pages.

use grapnel_runtime::Page as RuntimePage;
use grapnel_runtime::prelude::*;
use grapnel_runtime::scene::painter::clock_hand;
use grapnel_runtime::ui::theme;
use precinct_rules::{EndingId, Outcome};

use super::parts::*;
use super::{Interface, clock};
use crate::local::{Key, layout, words_of};

/// Ticks in which the room fades out at the end.
const FADE_TICKS: f32 = 60.0;

/// An officer's star, which fills the screen.
fn badge(ui: &mut Ui) {
    const POINTS: u32 = 7;
    const SHADED: Color = Color::rgb(176, 128, 52);
    let (middle, size) = (ui.area().centre(), ui.area().size().min_element());
    let at = |point: f32, radius: f32| middle + clock_hand(point / POINTS as f32) * (radius * size);
    for point in (0..POINTS).map(|point| point as f32) {
        let (before, tip, after) = (at(point - 0.5, 0.25), at(point, 0.42), at(point + 0.5, 0.25));
        ui.polygon([middle, before, tip, after], BRASS);
        ui.polygon([middle, tip, after], SHADED);
    }
    ui.disc(middle, 0.17 * size, BRASS);
    ui.disc(middle, 0.13 * size, Color::rgb(28, 48, 120));
}

/// What a row of the first page or the last says.
pub(crate) fn card_words(key: Key) -> &'static str {
    match key {
        Key::NewGame => "NEW GAME",
        Key::Together => "TOGETHER",
        Key::CloudSaves => "CLOUD SAVES",
        Key::Title => "TITLE",
        _ => "CONTINUE",
    }
}

/// The largest type in which a title fits.
fn title_pen(ui: &Ui, title: &str, width: f32, color: Color) -> Pen {
    let fits = |&style: &Style| ui.measure(title, style) <= width;
    Pen::new([Style::Display, Style::Figure].into_iter().find(fits).unwrap_or(Style::Heading), color)
        .shadowed()
}

/// A title in the middle of the screen's width, over a rule.
fn centred_title(ui: &mut Ui, screen: Area, title: &str, down: f32, color: Color) {
    let (at, pen) = (screen.at(0.5, down), title_pen(ui, title, screen.size().x - 24.0, TEXT));
    let width = ui.text(title, at, pen.centred());
    ui.fill(Area::new(at.x - width * 0.5, at.y + pen.style.height() * 0.5 + 9.0, width, 2.0), color);
}

impl Interface<'_> {
    pub(super) fn start_card(self, ui: &mut Ui) {
        ui.fill(self.layout.main, BLACK.with_alpha(140));
        let down = if self.layout.is_dual() { 0.45 } else { 0.28 };
        centred_title(ui, self.layout.main, &self.game.campaign.title, down, BRASS);
    }

    pub(super) fn card_menu(self, ui: &mut Ui) {
        let shown = if self.game.state.outcome.is_some() { self.faded_out() } else { 1.0 };
        ui.faded(shown, |ui| {
            for cell in &self.local.cells {
                key(ui, cell.area, card_words(cell.key), self.is_selected(cell));
            }
        });
    }

    fn faded_out(self) -> f32 {
        math::smoothstep(0.0, FADE_TICKS, self.local.ticks_ended as f32)
    }

    pub(super) fn death_card(self, ui: &mut Ui) {
        ui.faded(self.faded_out(), |ui| {
            gradient(ui, self.layout.main, [BLACK.with_alpha(225), Color::rgba(70, 0, 4, 190)]);
            centred_title(
                ui,
                self.layout.main,
                "You died",
                if self.layout.is_dual() { 0.45 } else { 0.28 },
                RED,
            );
        });
    }

    pub(super) fn ending_card(self, ui: &mut Ui, ending: EndingId) {
        let (ending, screen) = (&self.game.campaign[ending], self.layout.main);
        ui.faded(self.faded_out(), |ui| {
            gradient(
                ui,
                screen,
                [BLACK, if ending.is_bad { Color::rgb(36, 6, 10) } else { Color::rgb(16, 28, 58) }],
            );
            centred_title(ui, screen, &ending.title, 0.28, if ending.is_bad { RED } else { BRASS });
            let content = layout::content(screen);
            let room = Area { min: vec2(content.min.x, screen.at(0.0, 0.52).y), ..content }
                .inset(content.size().x * 0.12, 0.0);
            let words = words_of(self.game, self.local.view);
            // Centred lines would shift as they were typed, so these fade in.
            let shown = math::ramp(0.0, 40.0, self.local.typed as f32);
            ui.faded(shown, |ui| _ = ui.paragraph(words, room, BODY.centred()));
            if self.local.typed >= words.len() {
                pointer(ui, screen.at(0.5, 1.0) - vec2(0.0, 20.0), Vec2::Y, 4.5, BRASS);
            }
        });
    }

    pub(super) fn decorate_page(self, ui: &mut Ui, decoration: Decoration) {
        let (campaign, state) = (&self.game.campaign, &self.game.state);
        let room = &campaign[state.bodies[self.local.number].room].title;
        match decoration {
            Decoration::Logo { at, drawn } if ui.base_page == RuntimePage::Title => {
                let pen = title_pen(ui, &campaign.title, self.layout.main.max.x - at.x - 12.0, TEXT);
                let width = ui.text(&campaign.title, at, pen);
                ui.fill(Area::new(at.x, at.y + theme::LOGO_RULE - 1.0, width * drawn, 2.0), BRASS);
            }
            Decoration::Icon => badge(ui),
            Decoration::Tagline(at) => {
                _ = ui.text("MADE WITH PRECINCT", at, colored(CAPTION, TEXT).shadowed())
            }
            Decoration::Score(at) => {
                let title = match state.outcome {
                    Some(Outcome::Ended(ending)) => &campaign[ending].title,
                    _ => room,
                };
                let pen = title_pen(ui, title, self.layout.main.max.x - at.x - 12.0, TEXT);
                ui.text(title, at, pen);
                let (time, notes) = (clock(state.ticks), state.story.notes.len());
                let words =
                    Label::new(format_args!("TIME {}    NOTES {notes} OF {}", &*time, campaign.notes.len()));
                ui.text(&words, at + vec2(0.0, 32.0), colored(CAPTION, BRASS).shadowed());
            }
            Decoration::Summary(at) => {
                _ = ui.text(
                    &Label::new(format_args!("{room}   {}", &*clock(state.ticks))),
                    at,
                    colored(BODY, DIM).right(),
                );
            }
            Decoration::Aside(area) if ui.base_page != RuntimePage::Title => self.notes(ui, area, 0),
            other => ui.decorate_plainly(other),
        }
    }
}
