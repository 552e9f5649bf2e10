//! The little that lies over the room during play.

use grapnel_runtime::prelude::*;
use grapnel_runtime::ui::theme;
use grapnel_runtime::{Presentation, Scheme};
use precinct_rules::Refusal;
use precinct_rules::body::Activity;
use precinct_rules::campaign::ThingKind;
use precinct_rules::enemy::Mode;

use super::Interface;
use super::parts::*;
use crate::controls;
use crate::local::layout::{self, GAP};
use crate::local::{MESSAGE_TICKS, Message, Page, View};

/// Ticks in which a room fades in, and for which its title stays.
const FADE_TICKS: f32 = 22.0;
const TITLE_TICKS: f32 = 170.0;
/// Ticks for which the picture is red after a blow, and for which health then shows.
const FLASH_TICKS: f32 = 24.0;
const HURT_TICKS: u32 = 240;
/// The buttons are named for so many ticks of a game, in its first room.
const HINT_TICKS: u32 = 60 * 120;

impl Interface<'_> {
    /// The dark of a room that is fading in, and the red of a blow.
    pub(super) fn fades(self, ui: &mut Ui) {
        let dark = math::ramp(FADE_TICKS, 4.0, self.local.ticks_in_room as f32);
        let red = math::ramp(FLASH_TICKS, 0.0, self.local.ticks_unhurt as f32);
        if self.local.page() != Page::Start && self.game.state.ticks > 0 {
            ui.faded(dark, |ui| ui.fill(self.layout.main, BLACK));
        }
        ui.faded(0.4 * red, |ui| ui.fill(self.layout.main, Color::rgb(170, 0, 0)));
    }

    pub(super) fn play(self, ui: &mut Ui) {
        let (campaign, state, screen) = (&self.game.campaign, &self.game.state, self.layout.main);
        let body = &state.bodies[self.local.number];
        let ticks = self.local.ticks_in_room as f32;
        ui.faded(math::ramp(TITLE_TICKS, TITLE_TICKS - 30.0, ticks), |ui| {
            let at = screen.min + vec2(14.0, 17.0);
            let width = ui.text(&campaign[body.room].title, at, HEADING);
            ui.fill(Area::new(at.x, at.y + 9.0, width * theme::ease(0.0, 40.0, ticks), 2.0), BRASS);
        });
        let is_hunted =
            state.threats(campaign, body.room).any(|id| state.enemies[id.index()].mode != Mode::Waiting);
        let is_armed = matches!(body.activity, Activity::Aiming | Activity::Attacking);
        if !self.layout.is_dual() && (is_hunted || is_armed || self.local.ticks_unhurt < HURT_TICKS) {
            self.vitals(ui, Area::new(screen.max.x - 124.0, screen.min.y + 6.0, 118.0, 34.0));
        }
        if is_armed || (is_hunted && state.story.focus(campaign, body).is_none()) {
            let (action, words) =
                if is_armed { (controls::USE, "ATTACK") } else { (controls::AIM, "HOLD TO AIM") };
            let is_touch = ui.legend.scheme == Scheme::Touch;
            if is_hunted && !is_touch {
                self.prompt(ui, action, words, "");
            }
        } else if let Some(thing) = state.story.focus(campaign, body).filter(|_| body.wait == 0) {
            let verb = match campaign[thing].kind {
                ThingKind::Scenery => "LOOK",
                ThingKind::Door(_) => "GO",
                ThingKind::Pickup(_) => "TAKE",
                ThingKind::Person(..) => "TALK",
            };
            self.prompt(ui, controls::USE, verb, &campaign[thing].title);
        } else if state.ticks < HINT_TICKS
            && body.room == campaign.start.room
            && ui.legend.scheme != Scheme::Touch
        {
            let legend = ui.legend;
            let keys = [legend.moving(), legend.keys(&[controls::RUN]), legend.keys(&[controls::ITEMS])];
            let mut at = vec2(screen.min.x + 12.0, screen.max.y - 16.0);
            for (keys, words) in keys.iter().zip(["MOVE", "RUN", "ITEMS"]) {
                theme::plated_hint(ui, (keys, words), at);
                at.x += theme::plated_hint_width(ui, (keys, words)) + GAP;
            }
        }
    }

    /// What a button would do, and to what.
    fn prompt(self, ui: &mut Ui, action: Action, verb: &str, title: &str) {
        let mut keys = ui.legend.keys(&[action]);
        if ui.legend.scheme == Scheme::Touch {
            keys.clear();
        }
        let hint = theme::plated_hint_width(ui, (&keys, verb)) - 4.0;
        let width = hint + ui.measure(title, Style::Body) + if title.is_empty() { 14.0 } else { 20.0 };
        let middle = self.layout.main.at(0.5, 1.0) - vec2(0.0, 19.0);
        let area = ui.aligned(Area::around(middle, vec2(width * 0.5, 12.0)));
        panel(ui, area);
        let at = area.at(0.0, 0.5) + vec2(8.0, 0.0);
        let after_keys = theme::keys(ui, &keys, at);
        ui.text(verb, at + vec2(after_keys + 1.0, 0.0), colored(CAPTION, BRASS));
        ui.text(title, at + vec2(hint + 2.0, 0.0), BODY);
    }

    /// Health, and the weapon with its ammunition.
    fn vitals(self, ui: &mut Ui, area: Area) {
        panel(ui, area);
        let inner = area.inset(5.0, 5.0);
        let weapon = Area { min: vec2(inner.max.x - 40.0, inner.min.y), ..inner };
        let health = self.game.state.players[self.local.number].health;
        let seconds = ui.seconds;
        pulse(ui, Area { max: weapon.at(0.0, 1.0) - vec2(2.0, 0.0), ..inner }, health, seconds);
        self.weapon(ui, weapon);
    }

    pub(super) fn weapon(self, ui: &mut Ui, area: Area) {
        let (item, weapon) = self.game.state.weapon(&self.game.campaign, self.local.number);
        tray(ui, area);
        match item.and_then(|item| self.pictures.icons[item.index()].as_ref()) {
            Some(icon) => picture(ui, icon, area.inset(1.0, 1.0)),
            None => _ = ui.text("HANDS", area.centre(), colored(CAPTION, TEXT).centred()),
        }
        if let Some(count) = weapon.ammo.map(|ammo| self.game.state.story.count(ammo)) {
            let pen = colored(BODY, if count == 0 { RED } else { GREEN }).right();
            ui.text(&Label::new(count), area.max - vec2(3.0, 6.0), pen);
        }
    }

    /// A second screen while nothing is to be chosen: the player, and the newest notes.
    pub(super) fn second_screen(self, ui: &mut Ui) {
        let (content, key_area) = (layout::content(self.layout.panel), layout::items_key(self.layout));
        let status = Area { max: content.at(1.0, 0.0) + vec2(0.0, 44.0), ..content };
        self.status(ui, status);
        self.notes(
            ui,
            Area {
                min: status.at(0.0, 1.0) + vec2(0.0, GAP),
                max: vec2(content.max.x, key_area.min.y - GAP),
            },
            0,
        );
        ui.faded(if self.local.is_walking() { 1.0 } else { 0.35 }, |ui| key(ui, key_area, "ITEMS", false));
    }

    pub(super) fn message(self, ui: &mut Ui) {
        let Some((message, age)) = self.local.message else { return };
        let words = match message {
            Message::Noted => "Written in the notebook.",
            Message::Saved => "Saved.",
            Message::NotSaved => "Not saved: that slot has changed, or cannot be written.",
            Message::Refused(Refusal::NoRoom) => "You cannot carry any more.",
            Message::Refused(Refusal::NoUse) if self.local.faces_a_person(self.game) => {
                "It means nothing to them."
            }
            Message::Refused(Refusal::NoUse) => "There is no use for it here.",
            Message::Refused(Refusal::NoRecipe) => "Those do not go together.",
            Message::Refused(Refusal::NoAmmo) => "It is empty.",
            Message::Refused(Refusal::Unhurt) => "You are not hurt.",
            Message::Refused(Refusal::InUse) => "Wait your turn.",
            Message::Refused(Refusal::WrongCode) => "That is not the number.",
        };
        // The pause key of a touch screen is at the top, and under that the pages have what they are about.
        let screen = self.layout.main;
        let middle = match (self.layout.presentation, self.local.view()) {
            (Presentation::Touch, View::Page(page)) if page != Page::Play => {
                screen.at(0.5, 1.0) - vec2(0.0, 22.0)
            }
            (Presentation::Touch, _) => {
                screen.at(0.5, 0.0) + vec2(0.0, self.layout.pause_key().unwrap_or_default().max.y + 8.0)
            }
            (_, View::Page(Page::Play)) => screen.at(0.5, 0.0) + vec2(0.0, 46.0),
            _ => screen.at(0.5, 0.0) + vec2(0.0, 18.0),
        };
        let area = ui.aligned(Area::around(middle, vec2(ui.measure(words, Style::Body) * 0.5 + 12.0, 12.0)));
        ui.faded(math::ramp(MESSAGE_TICKS as f32, MESSAGE_TICKS as f32 - 15.0, age as f32), |ui| {
            ui.fill(area, BLACK);
            panel(ui, area);
            highlight(ui, area);
            ui.text(words, area.centre(), BODY.centred());
        });
    }
}
