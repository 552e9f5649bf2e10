//! Everything but play: a banner on the main screen, and a panel with a menu.

use glam::{Vec2, vec2};
use grapnel_scene::painter::{Area, Pen};
use grapnel_sim::math::{self, floor};

use super::theme::*;
use super::{Decoration, Keys, Layout, Legend, PageLayout, Ui, cards};
use crate::app::DynApp;
use crate::flow::{Flow, Item};
use crate::menu::Menu;
use crate::settings::Preferences;
use crate::{Page, Scheme};

/// The width from which a page has room for notes beside its rows.
const WIDE: f32 = 400.0;
/// The share of an upright screen that is shaded behind the banner at its top, and behind the menu at its bottom.
const UPRIGHT_SHADE: f32 = 0.36;

/// All of the runtime's that can change on the pages. While it stays equal, so does their picture.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Pages {
    pub flow: Flow,
    pub preferences: Preferences,
    pub layout: Layout,
    pub legend: Legend,
}

impl Pages {
    /// Draws what goes over the world.
    pub fn draw_main(&self, ui: &mut Ui, app: &dyn DynApp) {
        match self.flow.page {
            Page::Play => app.hud(ui),
            Page::Loading => cards::loading(ui, app, 0.6),
            Page::Emblem => cards::emblem(ui, app),
            page if self.layout.is_dual() || self.layout.is_open(page) => self.banner(ui, app),
            page => {
                let arrived = if page == Page::Pause { 0.6 + 0.4 * ease(0.0, 0.15, self.age()) } else { 1.0 };
                // The world shows through while its look is being chosen.
                let veil = if self.selected(ui) == Some(Item::Picture) { 130 } else { 214 };
                faded(ui, arrived, |painter| painter.fill(self.layout.main, INK.with_alpha(veil)));
                self.panel(ui, app);
            }
        }
    }

    /// Draws the second screen.
    pub fn draw_second(&self, ui: &mut Ui, app: &dyn DynApp) {
        match self.flow.page {
            Page::Loading | Page::Emblem => {}
            Page::Play => {
                app.decorate(ui, Decoration::SecondScreen);
                let key = self.layout.pause_key().unwrap_or_default();
                ui.rounded(key.inset(7.0, 8.0), 5.0, PAPER.with_alpha(30));
                pause_sign(ui, key.centre() - vec2(0.0, 6.0), PAPER);
                ui.text("PAUSE", key.centre() + vec2(0.0, 9.0), CAPTION.centred());
            }
            _ => self.panel(ui, app),
        }
    }

    fn age(&self) -> f32 {
        self.flow.menu.age()
    }

    fn selected(&self, ui: &Ui) -> Option<Item> {
        self.flow.items(ui.info).get(self.flow.menu.selected()).copied()
    }

    /// The logo or the score over the world, and with one screen the menu under it.
    fn banner(&self, ui: &mut Ui, app: &dyn DynApp) {
        let screen = self.layout.main;
        let content = self.layout.content(screen);
        let at = if self.layout.is_upright() {
            for edge in [0.0, 1.0] {
                // The lower area is upside down, so that its shade fades upward.
                let inner =
                    screen.at(1.0, edge) + vec2(0.0, (1.0 - 2.0 * edge) * UPRIGHT_SHADE * screen.max.y);
                shade(ui, Area { min: screen.at(0.0, edge), max: inner }, Vec2::Y, 160.0);
            }
            vec2(content.min.x, 56.0)
        } else {
            let shaded_width = content.min.x + math::min(360.0, screen.max.x * 0.75);
            shade(ui, Area { max: vec2(shaded_width, screen.max.y), ..screen }, Vec2::X, 178.0);
            content.at(0.0, if self.layout.is_dual() { 0.42 } else { 0.19 })
        };
        let arrived =
            if self.flow.page == self.flow.base { ease(0.0, Menu::SETTLED, self.age()) } else { 1.0 };
        let at = at.map(floor) + vec2(10.0, 0.0);
        if self.flow.base == Page::Title {
            app.decorate(ui, Decoration::Logo { at, drawn: arrived });
            app.decorate(ui, Decoration::Tagline(at + vec2(0.0, 41.0)));
        } else {
            ui.faded(arrived, |ui| app.decorate(ui, Decoration::Score(at)));
        }
        if !self.layout.is_dual() {
            self.menu(ui, &self.parts(ui));
        }
    }

    fn parts(&self, ui: &Ui) -> PageLayout {
        PageLayout::new(&self.layout, self.flow.page, self.flow.items(ui.info).len())
    }

    /// A heading, a menu, and beside it the game's own picture or what the rows mean.
    fn panel(&self, ui: &mut Ui, app: &dyn DynApp) {
        let page = self.flow.page;
        let parts = self.parts(ui);
        let heading = match (page, self.flow.opened_by) {
            (Page::Settings, _) => "SETTINGS",
            (Page::Controls, _) => "CONTROLS",
            (Page::Results, _) => "RESULTS",
            (Page::Pause, _) => "PAUSED",
            (Page::Confirm, Item::Restart) => "START AGAIN?",
            (Page::Confirm, Item::Title) => "LEAVE FOR THE TITLE?",
            (Page::Confirm, _) => "QUIT THE GAME?",
            _ => ui.info.words.heading,
        };
        ui.text(heading, parts.heading.min + vec2(0.0, 9.0), FIGURE);
        let rule = Area::new(parts.heading.min.x, parts.heading.min.y + 24.0, parts.heading.size().x, 1.0);
        ui.fill(Area { max: rule.at(ease(0.0, 0.4, self.age()), 1.0), ..rule }, MUTED.with_alpha(70));
        ui.faded(ease(0.0, 0.25, self.age()), |ui| match (page, parts.aside) {
            (Page::Settings, _) => self.explanation(ui, &parts),
            (Page::Controls, _) => self.bindings(ui, &parts),
            (Page::Confirm, _) => {
                let words = ui.info.words.loss;
                ui.text(words, parts.body.min + vec2(0.0, 9.0), BODY);
            }
            (_, Some(area)) => app.decorate(ui, Decoration::Aside(area)),
            _ => {}
        });
        if page == Page::Pause && !self.layout.is_dual() && parts.heading.size().x >= parts.body.size().x {
            app.decorate(ui, Decoration::Summary(parts.heading.at(1.0, 0.0) + vec2(0.0, 12.0)));
        }
        self.menu(ui, &parts);
    }

    /// The rows, and under them the buttons that work them.
    fn menu(&self, ui: &mut Ui, parts: &PageLayout) {
        let rows = self.flow.rows(ui.info, &self.preferences);
        self.flow.menu.draw(ui, &rows, &parts.grid);
        let Some(footer) = parts.footer.filter(|_| self.legend.scheme != Scheme::Touch) else { return };
        let [confirm, back] = [self.legend.confirm(), self.legend.back()];
        let all = [(&confirm[..], "SELECT"), (&back[..], "BACK")];
        let shown = match self.flow.page {
            Page::Title | Page::Results => &all[..1],
            Page::Pause | Page::Confirm => &all[..],
            Page::Settings if has_margin(parts) => &all[..],
            _ => return,
        };
        faded(ui, 0.8 * ease(0.2, Menu::SETTLED, self.age()), |painter| hints(painter, shown, footer));
    }

    /// What the selected setting does: beside the menu where there is room, and otherwise in the footer.
    fn explanation(&self, ui: &mut Ui, parts: &PageLayout) {
        let words = self.selected(ui).map_or("", |item| item.note(ui.info, &self.preferences));
        let pen = Pen { color: MUTED, ..BODY };
        if has_margin(parts) {
            let row = parts.grid.cell(self.flow.menu.selected());
            ui.paragraph(words, Area { min: row.at(1.0, 0.5) + vec2(14.0, -7.0), max: parts.body.max }, pen);
        } else if let Some(footer) = parts.footer {
            ui.text(words, footer, pen);
        }
    }

    /// The table of what each button does.
    fn bindings(&self, ui: &mut Ui, parts: &PageLayout) {
        let (info, legend) = (ui.info, self.legend);
        let actions = info.actions.chunk_by(|a, b| a.name == b.name).map(|actions| {
            let latches = actions[0].latches && legend.scheme == Scheme::Touch;
            let note = if latches { "Tap to latch, tap again to let go" } else { actions[0].note };
            (actions[0].name, legend.all_keys(actions), note)
        });
        let others: [Option<(&str, Keys, &str)>; 3] = [
            info.moves.then(|| ("Move", legend.moving(), "")),
            info.looks.then(|| ("Camera", legend.looking(), "")),
            Some(("Pause", legend.pause(), "")),
        ];
        let rows = actions.chain(others.into_iter().flatten()).filter(|(_, keys, _)| !keys.is_empty());

        let body = parts.body;
        let pitch = math::min(floor((body.size().y - 6.0) / rows.clone().count() as f32), 23.0);
        let [keys_at, note_at] = if body.size().x > WIDE { [100.0, 214.0] } else { [74.0, 0.0] };
        for (index, (action, names, note)) in rows.enumerate() {
            let row = Area::new(body.min.x, body.min.y + pitch * index as f32 - 2.0, body.size().x, pitch);
            if index % 2 == 1 {
                ui.fill(row, PAPER.with_alpha(12));
            }
            let at = row.at(0.0, 0.5);
            let keys_at = math::max(keys_at, ui.text(action, at + vec2(4.0, 0.0), BODY) + 10.0);
            let end = keys_at + keys(ui, &names, at + vec2(keys_at, 0.0)) + 5.0;
            ui.text(note, at + vec2(math::max(note_at, end), 0.0), Pen { color: MUTED, ..BODY });
        }
    }
}

/// Whether there is room for a note beside the settings.
fn has_margin(parts: &PageLayout) -> bool {
    parts.body.size().x > WIDE && parts.grid.is_one_column()
}
