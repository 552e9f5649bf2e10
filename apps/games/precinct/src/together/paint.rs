//! Draws a game with company: a view for each player at this screen, the companions' names, and the engine's pages in
//! Precinct's style.

use grapnel_lobby::{Theme, Tone};
use grapnel_runtime::hal::Rect;
use grapnel_runtime::menu::{Grid, Menu, Row, TextField};
use grapnel_runtime::prelude::*;
use grapnel_runtime::scene::Shot;
use grapnel_runtime::ui::Layout;
use grapnel_runtime::{Page as RuntimePage, Presentation};
use precinct_rules::camera::ASPECT;

use super::{Pages, Together};
use crate::local::LocalPlayer;
use crate::paint::parts::*;
use crate::{paint, stage};

/// The least width, in units, that one player's interface needs.
const LEAST_WIDTH: f32 = 340.0;
/// Metres from a companion's feet to their name.
const LABEL_HEIGHT: f32 = 2.0;

/// The screen as each of `players` has it. Two have half each, in smaller units if need be.
pub fn layouts(whole: &Layout, players: usize) -> [Layout; 2] {
    if players < 2 {
        return [*whole; 2];
    }
    let half = whole.main.size() * vec2(0.5, 1.0);
    let shrink = math::min(half.x / LEAST_WIDTH, 1.0);
    let size = half / shrink;
    [0.0, size.x].map(|left| {
        let main = Area::new(left, 0.0, size.x, size.y);
        Layout {
            main,
            panel: main,
            presentation: Presentation::Single,
            scale: whole.scale * shrink,
            finger: 0.0,
            ..*whole
        }
    })
}

/// The part of half a screen that shows the room, in the shape that the cameras were composed for.
fn picture_area(half: &Layout) -> Area {
    let size = half.main.size();
    Area::around(half.main.centre(), 0.5 * vec2(size.x, math::min(size.x / ASPECT, size.y)))
}

fn half_shot(host: &mut Host, local: &LocalPlayer, half: &Layout, between_ticks: f32) -> Shot {
    let area = picture_area(half);
    let [min, size] = [area.min, area.size()].map(|units| (units * half.scale).as_uvec2());
    let viewport = Some(Rect::new(min.x, min.y, size.x, size.y));
    Shot { viewport, post: false, ..host.shot(local.director.view(between_ticks)) }
}

struct Chunky;

impl Theme for Chunky {
    fn pen(&self, tone: Tone) -> Pen {
        match tone {
            Tone::Title => Pen::new(Style::Figure, TEXT).shadowed(),
            Tone::Code => Pen::new(Style::Figure, BRASS).shadowed(),
            Tone::Text => BODY,
            Tone::Faint => colored(BODY, DIM),
            Tone::Good => colored(BODY, GREEN),
            Tone::Bad => colored(BODY, Color::rgb(255, 128, 108)),
        }
    }

    fn panel(&self, ui: &mut Ui, area: Area) {
        let screen = ui.area();
        ui.fill(screen, BLACK.with_alpha(140));
        panel(ui, area);
    }

    fn menu(&self, ui: &mut Ui, menu: &Menu, rows: &[Row], grid: &Grid) {
        for (index, row) in rows.iter().enumerate() {
            key(ui, grid.cell(index), row.name, index == menu.selected().min(rows.len() - 1));
        }
    }

    fn field(&self, ui: &mut Ui, field: &TextField, area: Area) {
        field.draw(ui, area, true);
        highlight(ui, area);
    }
}

impl Together {
    pub(super) fn draw_company(&mut self, host: &mut Host, list: &mut CommandList, between_ticks: f32) {
        self.alone.follow_settings(host);
        let (game, first) = (&self.alone.game, &self.alone.local);
        let Some(show) = &self.alone.show else { return };
        let halves = layouts(&host.layout(), 2);
        let second =
            self.second.as_ref().map(|second| (second, half_shot(host, second, &halves[1], between_ticks)));
        let shot = match second {
            Some(_) => half_shot(host, first, &halves[0], between_ticks),
            None => stage::shot(host, first, None, between_ticks),
        };
        let mut frame = host.scene().frame(list, &shot);
        show.stage.place(&mut frame, game, first, between_ticks);
        self.labels = core::array::from_fn(|player| {
            frame.project(game.state.bodies[player].position + Vec3::Y * LABEL_HEIGHT)
        });
        if let Some((second, shot)) = second {
            frame = frame.next_view(&shot);
            show.stage.place(&mut frame, game, second, between_ticks);
        }
        frame.end();
        for (local, shot) in [(first, shot)].into_iter().chain(second) {
            stage::add_fog(list, &shot, game, local);
        }
    }

    pub(super) fn paint_main_screen(&self, ui: &mut Ui) {
        match (&self.pages, &self.second) {
            (Some(_), _) if ui.layout.is_dual() => {}
            (Some(pages), _) => pages.draw(ui),
            (None, Some(second)) => self.paint_halves(ui, second),
            (None, None) => {
                if self.shown.is_some() && self.alone.local.is_walking() {
                    self.paint_companions(ui);
                }
                self.alone.hud(ui);
            }
        }
        if let Some(words) = self.party.trouble().filter(|_| self.pages.is_none()) {
            let middle = ui.layout.main.at(0.5, 0.0) + vec2(0.0, 88.0);
            let area =
                ui.aligned(Area::around(middle, vec2(ui.measure(words, Style::Body) * 0.5 + 12.0, 12.0)));
            panel(ui, area);
            ui.text(words, area.centre(), Chunky.pen(Tone::Bad).centred());
        }
    }

    pub(super) fn paint_decoration(&self, ui: &mut Ui, decoration: Decoration) {
        match (decoration, &self.pages, self.party.online.lobby()) {
            (Decoration::SecondScreen, Some(pages), _) => pages.draw(ui),
            // Somebody who comes late needs the code.
            (Decoration::Summary(at), _, Some(lobby)) if ui.base_page == RuntimePage::Pause => {
                let width = ui.text(&lobby.code, at, colored(HEADING, BRASS).right());
                ui.text("CODE", at - vec2(width + 6.0, 0.0), CAPTION.right());
            }
            _ => self.alone.decorate(ui, decoration),
        }
    }

    fn paint_halves(&self, ui: &mut Ui, second: &LocalPlayer) {
        let Some(show) = &self.alone.show else { return };
        let whole = ui.layout;
        let halves = layouts(&whole, 2);
        ui.set_scale(halves[0].scale);
        for (half, local) in halves.iter().zip([&self.alone.local, second]) {
            let picture = picture_area(half);
            ui.fill(Area { max: picture.at(1.0, 0.0) + Vec2::Y, ..half.main }, BLACK);
            ui.fill(Area { min: picture.at(0.0, 1.0) - Vec2::Y, ..half.main }, BLACK);
            paint::main_screen(ui, half, &show.pictures, &self.alone.game, local);
        }
        ui.fill(Area::new(halves[1].main.min.x - 1.5, 0.0, 3.0, halves[1].main.max.y), BLACK);
        ui.set_scale(whole.scale);
    }

    /// Names those who are in the picture, and lists where the others are.
    fn paint_companions(&self, ui: &mut Ui) {
        let (campaign, state, own) =
            (&self.alone.game.campaign, &self.alone.game.state, self.alone.local.number);
        let screen = ui.layout.main;
        let mut line = screen.min + vec2(14.0, 40.0);
        for player in state.present().filter(|&player| player != own) {
            let name = self.party.name(player).unwrap_or(&campaign[campaign.player(player)].title);
            let name = ui.truncated(name, 90.0, Style::Caption);
            let room = state.bodies[player].room;
            let pen = colored(CAPTION, if state.players[player].health == 0 { RED } else { TEXT }).shadowed();
            match self.labels[player].map(|pixel| pixel / ui.layout.scale) {
                Some(at) if room == state.bodies[own].room && screen.inset(8.0, 6.0).contains(at) => {
                    ui.text(name, at, pen.centred());
                }
                _ => {
                    let width = ui.text(name, line, pen);
                    ui.text(&campaign[room].title, line + vec2(width + 5.0, 0.0), CAPTION.shadowed());
                    line.y += 11.0;
                }
            }
        }
    }
}

impl Pages {
    fn draw(&self, ui: &mut Ui) {
        match self {
            Self::Lobby(pages) => pages.draw(ui, &Chunky),
            Self::Account(pages) => pages.draw(ui, &Chunky),
        }
    }
}
