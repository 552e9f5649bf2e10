//! What is painted over the match.

mod pages;
mod scores;
mod sights;

use alloc::collections::VecDeque;

use breach_rules::{Event, Kill, Player, Sim, Weapon};
use grapnel_runtime::Presentation;
use grapnel_runtime::prelude::*;
use grapnel_runtime::sim::TICK_RATE;
use grapnel_runtime::ui::theme::{AMBER, BODY, CAPTION, EMBER, FIGURE, HEADING, INK, PAPER};

use self::sights::Sights;
use crate::controls;
use crate::spectator::Spectator;

const TEAM_COLORS: [Color; 2] = [Color::rgb(120, 190, 255), Color::rgb(255, 140, 90)];
const FEED_LINES: usize = 4;
const FEED_TICKS: u32 = 5 * TICK_RATE;
const FAILURE_TICKS: u32 = 15 * TICK_RATE;

pub struct Hud {
    plan: Sprite,
    sights: Sights,
    /// The latest deaths, each with its tick.
    feed: VecDeque<(Kill, u32)>,
    shows_scores: bool,
    /// The tick in which the last round ended, until the next starts.
    round_ended_at: Option<u32>,
}

fn team_color(player: &Player) -> Color {
    TEAM_COLORS[player.team.min(1)]
}

impl Hud {
    pub fn load(host: &Host) -> Result<Self> {
        let feed = VecDeque::with_capacity(FEED_LINES);
        Ok(Self {
            plan: host.sprite("plan")?,
            sights: Sights::default(),
            feed,
            shows_scores: false,
            round_ended_at: None,
        })
    }

    pub fn tick(&mut self, sim: &Sim, spectator: &Spectator, wants_scores: bool) {
        self.sights.tick(sim, spectator.watched);
        for event in &sim.events {
            match *event {
                Event::Killed(kill) => {
                    if self.feed.len() == FEED_LINES {
                        self.feed.pop_front();
                    }
                    self.feed.push_back((kill, sim.ticks));
                }
                Event::RoundEnded(_) => self.round_ended_at = Some(sim.ticks),
                Event::Spawned(_) => self.round_ended_at = None,
                _ => {}
            }
        }
        self.feed.retain(|(_, tick)| sim.ticks - tick < FEED_TICKS);
        // A touch screen has no key for them, so they also come between rounds and while waiting to respawn.
        let me = &sim.players[0];
        let is_between_rounds = self.round_ended_at.is_some_and(|tick| sim.ticks - tick > 3 * TICK_RATE / 2);
        let is_waiting = !sim.rules.has_teams && !me.is_alive() && sim.ticks - me.died_at > TICK_RATE;
        self.shows_scores = wants_scores || is_between_rounds || is_waiting;
    }

    pub fn paint(&self, ui: &mut Ui, sim: &Sim, spectator: &Spectator) {
        let player = &sim.players[spectator.watched];
        let screen = ui.layout.main;
        if self.shows_scores {
            paint_clock(ui, sim);
            return scores::paint(ui, sim);
        }
        self.sights.paint(ui, sim, player, spectator.view(1.0).fov);
        paint_clock(ui, sim);
        self.paint_feed(ui, sim);
        if player.is_alive() {
            paint_supplies(ui, player);
        }
        if let Some(news) = sim.standing.announcement.as_ref().filter(|news| sim.ticks < news.ticks[1]) {
            let shown =
                math::ramp(-1.0, 8.0, (sim.ticks - news.ticks[0]).min(news.ticks[1] - sim.ticks) as f32);
            ui.faded(shown, |ui| _ = ui.text(&news.text, screen.at(0.5, 0.39), FIGURE.centred().shadowed()));
        }
        let note = match spectator.killer {
            Some(killer) if !player.is_alive() => Some(("KILLED BY", &sim.players[killer])),
            _ => (spectator.watched != 0).then_some(("WATCHING", player)),
        };
        if let Some((words, other)) = note {
            let at = screen.at(0.5, 0.74);
            ui.text(words, at, Pen { color: PAPER, ..CAPTION }.centred().shadowed());
            ui.text(
                other.name,
                at + vec2(0.0, 13.0),
                Pen { color: team_color(other), ..HEADING }.centred().shadowed(),
            );
        } else if sim.standing.is_frozen && sim.standing.winner.is_none() {
            let keys = ui.legend.keys(&[controls::RELOAD]);
            let hint = (&keys[..], "CHANGE GUN");
            let at = screen.at(0.5, 0.62) - Vec2::X * (0.5 * theme::plated_hint_width(ui, hint));
            theme::plated_hint(ui, hint, at);
        }
        // The hints are timed from the start of the match, and not from that of the lobby.
        ui.seconds = 2.0 * DT * sim.ticks as f32;
        ui.opening_hints(&[
            (&[controls::FIRE], "FIRE"),
            (&[controls::JUMP], "JUMP"),
            (&[controls::NEXT], "WEAPON"),
        ]);
    }

    /// It keeps clear of a touch screen's keys.
    fn paint_feed(&self, ui: &mut Ui, sim: &Sim) {
        const GAP: f32 = 5.0;
        let name =
            |index: usize| (sim.players[index].name, Pen { color: team_color(&sim.players[index]), ..BODY });
        for (line, (kill, _)) in self.feed.iter().enumerate() {
            let cause = kill.weapon.map_or("ACCIDENT", Weapon::title);
            let cause = (cause, Pen { color: if kill.is_headshot { AMBER } else { PAPER }, ..CAPTION });
            let parts = || kill.killer.map(name).into_iter().chain([cause, name(kill.victim)]);
            let width = GAP + parts().map(|(words, pen)| ui.measure(words, pen.style) + GAP).sum::<f32>();
            let is_on_left = ui.layout.presentation == Presentation::Touch;
            let left = if is_on_left { 8.0 } else { ui.layout.main.max.x - 8.0 - width };
            let mut at = vec2(left + GAP, 44.0 + 14.0 * line as f32);
            ui.fill(Area::new(left, at.y - 6.5, width, 13.0), INK.with_alpha(150));
            for (words, pen) in parts() {
                at.x += ui.text(words, at, pen) + GAP;
            }
        }
    }
}

/// The clock, between the two teams' wins and their living, or between the player's score and the best of the others.
fn paint_clock(ui: &mut Ui, sim: &Sim) {
    // A touch screen has its pause key in the middle.
    let screen = ui.layout.main;
    let is_aside = ui.layout.presentation == Presentation::Touch;
    let middle = vec2(
        if is_aside { screen.max.x - 64.0 - 3.5 * sim.players.len() as f32 } else { screen.centre().x },
        14.0,
    );
    ui.fill(Area::around(middle, vec2(50.0, 10.0)), INK.with_alpha(150));
    if let Some(seconds) = sim.standing.clock.map(|ticks| ticks.div_ceil(TICK_RATE)) {
        let color = if seconds <= 10 { AMBER } else { PAPER };
        ui.text(
            &Label::new(format_args!("{}:{:02}", seconds / 60, seconds % 60)),
            middle,
            Pen { color, ..HEADING }.centred(),
        );
    }
    for (team, score) in scores::sides(sim).into_iter().enumerate() {
        let outward = [-1.0, 1.0][team];
        let color = TEAM_COLORS[team];
        ui.text(&Label::new(score), middle + vec2(36.0 * outward, 0.0), Pen { color, ..HEADING }.centred());
        let members = sim.players.iter().filter(|player| sim.rules.has_teams && player.team == team);
        for (place, player) in members.enumerate() {
            let area =
                Area::around(middle + vec2((56.0 + 7.0 * place as f32) * outward, 0.0), vec2(2.0, 7.0));
            ui.fill(area, if player.is_alive() { color } else { INK.with_alpha(130) });
        }
    }
}

/// Health and armour on the left and ammunition on the right, drawn in from the corners where thumbs cover those.
fn paint_supplies(ui: &mut Ui, player: &Player) {
    let screen = ui.layout.main;
    let has_thumbs = ui.layout.presentation == Presentation::Touch;
    let left = if has_thumbs {
        screen.at(0.0, 0.0) + vec2(8.0, 20.0)
    } else {
        screen.at(0.0, 1.0) + vec2(8.0, -20.0)
    };
    let right = screen.at(1.0, 1.0) + vec2(if has_thumbs { -170.0 } else { -8.0 }, -20.0);

    ui.fill(Area::new(left.x, left.y - 13.0, 104.0, 26.0), INK.with_alpha(150));
    let color = if player.health <= 30.0 { EMBER } else { PAPER };
    ui.text(&Label::new(player.health as u32), left + vec2(46.0, 0.0), Pen { color, ..FIGURE }.right());
    for (amount, top, height, color) in
        [(player.health, -7.0, 7.0, color), (player.armour, 3.0, 4.0, TEAM_COLORS[0])]
    {
        ui.fill(Area::new(left.x + 52.0, left.y + top, 46.0, height), PAPER.with_alpha(40));
        ui.fill(Area::new(left.x + 52.0, left.y + top, 0.46 * amount, height), color);
    }

    ui.text(
        player.weapon.title(),
        right + vec2(-2.0, -21.0),
        Pen { color: PAPER, ..CAPTION }.right().shadowed(),
    );
    if player.weapon.is_gun() {
        let ammo = player.held_ammo();
        let color = if ammo.loaded == 0 || player.reload_left > 0 { EMBER } else { PAPER };
        ui.fill(Area::new(right.x - 78.0, right.y - 13.0, 78.0, 26.0), INK.with_alpha(150));
        ui.text(&Label::new(ammo.loaded), right + vec2(-40.0, 0.0), Pen { color, ..FIGURE }.right());
        ui.text(&Label::new(ammo.spare), right + vec2(-33.0, 3.0), Pen { color: theme::MUTED, ..HEADING });
    }
}

/// Says where the script went wrong.
pub fn paint_failure(ui: &mut Ui, sim: &Sim) {
    let Some((error, _)) = sim.failure.as_ref().filter(|(_, tick)| sim.ticks - tick < FAILURE_TICKS) else {
        return;
    };
    let screen = ui.layout.main;
    let area = Area { min: screen.at(0.0, 0.56), max: screen.max }.inset(24.0, 0.0);
    let height = ui.paragraph_height(&error.cause, area.size().x - 16.0, BODY.style);
    ui.fill(Area { max: vec2(area.max.x, area.min.y + height + 42.0), ..area }, INK.with_alpha(230));
    let place = Label::new(format_args!("{}, line {}", error.file, error.line));
    ui.text(&place, area.min + vec2(8.0, 12.0), Pen { color: EMBER, ..HEADING });
    ui.paragraph(&error.cause, area.inset(8.0, 0.0).moved(vec2(0.0, 22.0)), BODY);
    ui.text("THE SCRIPT IS STOPPED. THIS IS TEAM ELIMINATION.", area.min + vec2(8.0, height + 32.0), CAPTION);
}
