//! The scoreboard.

use breach_rules::{MOST_PLAYERS, Sim};
use grapnel_runtime::prelude::*;
use grapnel_runtime::ui::theme::{BODY, CAPTION, HEADING, INK, MUTED, PAPER};

use super::{TEAM_COLORS, team_color};

const ROW_HEIGHT: f32 = 15.0;

/// The rounds that each team has won, or else the player's score and the best of the others.
pub fn sides(sim: &Sim) -> [i32; 2] {
    if sim.rules.has_teams {
        return sim.standing.wins.map(|wins| wins as i32);
    }
    [sim.players[0].score, sim.players[1..].iter().map(|player| player.score).max().unwrap_or(0)]
}

/// Two columns: one for each team, or the upper and the lower half of the ranking.
pub fn paint(ui: &mut Ui, sim: &Sim) {
    let players = &sim.players;
    let mut ranking: [usize; MOST_PLAYERS] = core::array::from_fn(|index| index);
    let ranking = &mut ranking[..players.len()];
    ranking.sort_unstable_by_key(|&index| {
        (if sim.rules.has_teams { players[index].team } else { 0 }, -players[index].score, index)
    });

    let rows = players.len().div_ceil(2);
    let screen = ui.layout.main;
    let half = vec2(math::min(0.5 * screen.size().x - 8.0, 200.0), 24.0 + 0.5 * ROW_HEIGHT * rows as f32);
    let board = Area::around(screen.centre(), half);
    ui.fill(board, INK.with_alpha(215));
    let news = sim.standing.announcement.as_ref().filter(|news| sim.ticks < news.ticks[1]);
    ui.text(
        news.map_or(&sim.rules.name, |news| &news.text),
        board.at(0.5, 0.0) + vec2(0.0, 12.0),
        HEADING.centred(),
    );
    for (column, members) in ranking.chunks(rows).enumerate() {
        let left = board.at(0.5 * column as f32, 0.0) + vec2(10.0, 31.0);
        let width = half.x - 20.0;
        if sim.rules.has_teams {
            ui.text(["COBALT", "RUST"][column], left, Pen { color: TEAM_COLORS[column], ..CAPTION });
        }
        ui.text("SCORE", left + vec2(width - 48.0, 0.0), CAPTION.right());
        ui.text("DEATHS", left + vec2(width, 0.0), CAPTION.right());
        for (row, &index) in members.iter().enumerate() {
            let player = &players[index];
            let at = left + vec2(0.0, ROW_HEIGHT * (row + 1) as f32);
            if index == 0 {
                ui.fill(Area::new(at.x - 4.0, at.y - 7.0, width + 8.0, 14.0), PAPER.with_alpha(30));
            }
            ui.text(
                player.name,
                at,
                Pen { color: if player.is_alive() { team_color(player) } else { MUTED }, ..BODY },
            );
            ui.text(&Label::new(player.score), at + vec2(width - 48.0, 0.0), BODY.right());
            ui.text(&Label::new(player.deaths), at + vec2(width, 0.0), BODY.right());
        }
    }
}
