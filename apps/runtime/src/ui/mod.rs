//! The interface: one set of parts, laid out for each presentation.

mod cards;
mod layout;
mod legend;
mod overlay;
mod pages;
pub mod theme;

use core::ops::{Deref, DerefMut};

use glam::{Vec2, vec2};
use grapnel_hal::{Color, Size, TextureId};
use grapnel_scene::painter::{Area, Map, Painter, Pen};
use grapnel_sim::math;

pub(crate) use self::cards::{Notice, emblem_screen};
pub use self::layout::Layout;
pub(crate) use self::layout::PageLayout;
pub use self::legend::{Keys, Legend};
pub(crate) use self::pages::Pages;
use self::theme::*;
use crate::{Info, Page, Presentation};

/// Seconds for which [`Ui::opening_hints`] stay.
const HINT_SECONDS: f32 = 14.0;

/// A [`Painter`] on one screen, which it derefs to, and what a game needs to know to paint there.
pub struct Ui<'a> {
    pub(crate) painter: Painter<'a>,
    pub(crate) info: &'a Info,
    pub(crate) map: Option<&'a (Map, TextureId)>,
    pub(crate) is_played: bool,
    /// The screens.
    pub layout: Layout,
    /// The names of the buttons in the player's hands.
    pub legend: Legend,
    /// The title, play, a pause or the results: whichever lies under the page that is up.
    pub base_page: Page,
    /// The frame's time since the game last started.
    pub seconds: f32,
}

/// A part of one of the runtime's pages that is the game's to paint.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Decoration {
    /// The game's name, in [`Style::Display`](grapnel_scene::painter::Style::Display), with a rule under it.
    Logo {
        /// The left end of the name, half way up its capitals.
        at: Vec2,
        /// From 0 to 1 as the rule is drawn.
        drawn: f32,
    },
    /// A line of small text under the title page's logo, which starts here.
    Tagline(Vec2),
    /// How the round stands, in large type from here: over the results, and over a pause that has two screens.
    Score(Vec2),
    /// How the round stands, in small type that ends here, at the right of a pause's heading.
    Summary(Vec2),
    /// The square beside a menu, for a map.
    Aside(Area),
    /// The second screen during play. [`Layout::pause_key`] is painted over it.
    SecondScreen,
    /// A sign for a square icon, which fills the screen.
    Icon,
}

impl<'a> Ui<'a> {
    /// Paints what a game gets if it leaves a decoration to the runtime.
    pub fn decorate_plainly(&mut self, decoration: Decoration) {
        let title = self.info.title;
        match decoration {
            Decoration::Logo { at, drawn } => {
                let pen = self.logo_pen();
                let logo = self.info.logo();
                let width = self.text(logo, at, pen);
                self.line([at + vec2(0.0, LOGO_RULE), at + vec2(width * drawn, LOGO_RULE)], 2.0, AMBER);
            }
            Decoration::Score(at) => {
                let words = if self.base_page == Page::Pause { "PAUSED" } else { "FINISHED" };
                self.text(words, at, DISPLAY);
            }
            Decoration::SecondScreen => {
                let at = self.area().at(0.5, 0.4);
                self.text(title, at, Pen { color: MUTED, ..FIGURE }.centred());
            }
            Decoration::Icon => {
                let initial = title.char_indices().nth(1).map_or(title, |(end, _)| &title[..end]);
                let at = self.area().centre();
                self.text(initial, at, DISPLAY.centred());
            }
            Decoration::Aside(area) => _ = self.map(area),
            Decoration::Tagline(_) | Decoration::Summary(_) => {}
        }
    }

    /// Paints the pack's level from above, and gives the map by which places are found on it.
    pub fn map(&mut self, area: Area) -> Option<&'a Map> {
        let (map, texture) = self.map?;
        self.fill(area.inset(-1.0, -1.0), MUTED.with_alpha(70));
        self.image(*texture, area, Area::new(0.0, 0.0, 1.0, 1.0), Color::WHITE);
        Some(map)
    }

    /// Names the buttons for moving, for looking and for each of `actions`, over a person's first seconds of play.
    /// On a touch screen the keys name themselves, so only the first two are shown.
    pub fn opening_hints(&mut self, actions: &[(&[crate::Action], &str)]) {
        let seconds = self.seconds;
        if seconds > HINT_SECONDS || !self.is_played {
            return;
        }
        let legend = self.legend;
        let has_touch_keys = legend.scheme == crate::Scheme::Touch;
        let basics = [
            self.info.moves.then(|| (legend.moving(), "MOVE")),
            self.info.looks.then(|| (legend.looking(), "LOOK")),
        ];
        let actions =
            actions.iter().filter(|_| !has_touch_keys).map(|&(own, words)| (legend.keys(own), words));
        let lines = basics.into_iter().flatten().chain(actions);
        // A touch screen has its stick in the corner.
        let foot = if self.layout.presentation == Presentation::Touch { 116.0 } else { 52.0 };
        let top = self.layout.main.max.y - foot - 19.0 * (lines.clone().count() as f32 - 1.0);
        for (index, (keys, words)) in lines.enumerate() {
            let shown = ease(0.0, 0.4, seconds - 0.6 - 0.15 * index as f32)
                * math::ramp(HINT_SECONDS, HINT_SECONDS - 1.0, seconds);
            let at = vec2(15.0, top + 19.0 * index as f32);
            faded(self, shown, |painter| plated_hint(painter, (&keys, words), at));
        }
    }

    /// Runs `paint` with its opacity multiplied by `share`, unless nothing would show.
    pub fn faded(&mut self, share: f32, paint: impl FnOnce(&mut Self)) {
        let outer = self.opacity;
        if outer * share > LEAST_OPACITY {
            self.opacity *= share;
            paint(self);
            self.opacity = outer;
        }
    }

    /// The largest type in which the game's title fits across the screen.
    pub(crate) fn logo_pen(&self) -> Pen {
        // The emblem page is the logo alone, so it needs no margins.
        let area =
            if self.base_page == Page::Emblem { self.area() } else { self.layout.content(self.area()) };
        let room = area.size().x - 10.0;
        if self.measure(self.info.logo(), DISPLAY.style) <= room { DISPLAY } else { FIGURE }
    }

    pub(crate) fn logo_width(&self) -> f32 {
        self.measure(self.info.logo(), self.logo_pen().style)
    }

    pub(crate) fn pixels(&self) -> Size {
        let size = self.area().size() * self.layout.scale + 0.5;
        Size::new(size.x as u32, size.y as u32)
    }
}

impl<'a> Deref for Ui<'a> {
    type Target = Painter<'a>;

    fn deref(&self) -> &Painter<'a> {
        &self.painter
    }
}

impl<'a> DerefMut for Ui<'a> {
    fn deref_mut(&mut self) -> &mut Painter<'a> {
        &mut self.painter
    }
}
