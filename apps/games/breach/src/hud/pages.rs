//! Breach's parts of the runtime's pages, and the plan of the map.

use breach_rules::{Sim, Winner};
use grapnel_runtime::Page;
use grapnel_runtime::hal::Rect;
use grapnel_runtime::prelude::*;
use grapnel_runtime::ui::theme::{AMBER, BODY, CAPTION, DISPLAY, HEADING, PAPER};

use super::{Hud, TEAM_COLORS, scores};
use crate::record::{self, Record};

impl Hud {
    pub fn decorate(&self, ui: &mut Ui, decoration: Decoration, sim: &Sim, record: &Record) {
        let [own, other] = scores::sides(sim);
        match decoration {
            Decoration::Tagline(at) if record.matches > 0 => {
                let Record { wins, matches, kills } = *record;
                ui.text(
                    &Label::new(format_args!("Matches won: {wins} of {matches}. Kills: {kills}.")),
                    at,
                    BODY,
                );
            }
            Decoration::Tagline(at) => _ = ui.text("Two teams. One life each.", at, BODY),
            Decoration::Score(at) => {
                let outcome = match sim.standing.winner {
                    _ if ui.base_page == Page::Pause => "PAUSED",
                    None | Some(Winner::Nobody) => "DRAW",
                    _ if record::has_won(sim) => "VICTORY",
                    _ => "DEFEAT",
                };
                let me = &sim.players[0];
                ui.text(outcome, at, DISPLAY);
                let line =
                    Label::new(format_args!("{own} to {other}. Kills: {}. Deaths: {}.", me.kills, me.deaths));
                ui.text(&line, at + vec2(0.0, 32.0), BODY);
            }
            Decoration::Summary(at) => {
                _ = ui.text(&Label::new(format_args!("{own} : {other}")), at, HEADING.right())
            }
            Decoration::Aside(area) => self.paint_plan(ui, area, sim),
            Decoration::SecondScreen => {
                let screen = ui.area();
                self.paint_plan(ui, Area::new(4.0, 4.0, screen.size().y - 8.0, screen.size().y - 8.0), sim);
                for (line, words) in ["DRAG", "TO AIM"].into_iter().enumerate() {
                    ui.text(words, screen.at(0.87, 0.5) + vec2(0.0, 12.0 * line as f32), CAPTION.centred());
                }
            }
            Decoration::Icon => {
                let (middle, size) = (ui.area().centre(), ui.area().size().min_element());
                ui.ring(middle, 0.28 * size, 0.05 * size, AMBER);
                for way in [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y] {
                    ui.line([middle + way * (0.14 * size), middle + way * (0.4 * size)], 0.05 * size, PAPER);
                }
            }
            _ => ui.decorate_plainly(decoration),
        }
    }

    /// It shows the player's own team, and no enemy.
    fn paint_plan(&self, ui: &mut Ui, area: Area, sim: &Sim) {
        ui.sprite_part(
            &self.plan,
            Rect::new(0, 0, self.plan.size.width, self.plan.size.height),
            area,
            Color::WHITE,
        );
        for (index, player) in sim.players.iter().enumerate().rev() {
            if player.team == sim.players[0].team && player.is_alive() {
                let place = sim.arena.on_plan(player.body.position).clamp(Vec2::ZERO, Vec2::ONE);
                let facing = math::facing(player.yaw);
                let color = if index == 0 { PAPER } else { TEAM_COLORS[0] };
                theme::arrow(ui, area.at(place.x, place.y), vec2(facing.x, facing.z), 5.0, color);
            }
        }
    }
}
