//! Where things go, for the code that draws them and the code that takes taps alike.

use glam::{Vec2, vec2};
use grapnel_hal::Screen;
use grapnel_scene::painter::Area;
use grapnel_sim::math::{floor, min};

use crate::flow::Flow;
use crate::{Page, Presentation};

/// The screens, in a painter's units.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Layout {
    pub presentation: Presentation,
    pub main: Area,
    /// The screen that lists are on.
    pub panel: Area,
    /// Pixels in a unit.
    pub scale: f32,
}

impl Layout {
    /// The most room that a page spreads over; on a larger screen it is centred.
    const PAGE: Vec2 = vec2(560.0, 300.0);

    pub fn is_dual(&self) -> bool {
        self.presentation == Presentation::Dual
    }

    pub fn panel_screen(&self) -> Screen {
        if self.is_dual() { Screen::Second } else { Screen::Main }
    }

    /// The part of a screen that a page keeps within.
    pub fn content(screen: Area) -> Area {
        let size = screen.size().min(Self::PAGE);
        let margin = if size.x < 400.0 { 14.0 } else { 28.0 };
        let corner = ((screen.size() - size) * 0.5).map(floor);
        Area { min: corner, max: corner + size }.inset(margin, if size.y < 260.0 { 12.0 } else { 18.0 })
    }

    /// The panel between its heading and its footer.
    pub fn body(&self) -> Area {
        let content = Self::content(self.panel);
        Area { min: content.min + vec2(0.0, 32.0), max: content.max - vec2(0.0, 18.0) }
    }

    /// Whether a page's list lies under its banner, over the world, rather than on a panel with a heading.
    pub fn is_open(&self, page: Page) -> bool {
        !self.is_dual() && matches!(page, Page::Title | Page::Results)
    }

    /// Row `index` of the page's list.
    pub fn row(&self, flow: &Flow, index: usize) -> Area {
        let body = self.body();
        let roomy = if self.presentation == Presentation::Single { 23.0 } else { 28.0 };
        let height = min(roomy, floor(body.size().y / flow.items().len() as f32));
        let (top, width) = match flow.page {
            Page::Settings => (body.min.y, min(body.size().x, 292.0)),
            Page::Controls => (body.max.y - 4.0, 76.0),
            page if self.is_open(page) => (floor(Self::content(self.panel).at(0.0, 0.5).y), 140.0),
            _ => (body.min.y, min(140.0, body.size().x - body.size().y - 6.0)),
        };
        Area::new(body.min.x, top + height * index as f32, width, height)
    }

    /// A slider's track in its row.
    pub fn track(row: Area) -> Area {
        Area::new(row.max.x - 104.0, floor(row.centre().y) - 4.0, 90.0, 8.0)
    }

    /// The map beside a list.
    pub fn map(&self) -> Area {
        let body = self.body();
        let side = min(body.size().y, body.size().x - 126.0);
        Area::new(body.max.x - side, body.min.y, side, side)
    }

    /// The key that pauses, on a screen that takes touches in play.
    pub fn pause_key(&self) -> Option<Area> {
        match self.presentation {
            Presentation::Single => None,
            Presentation::Dual => {
                Some(Area::new(self.panel.max.x - 80.0, self.panel.max.y - 52.0, 80.0, 52.0))
            }
            Presentation::Touch => Some(Area::new(self.main.centre().x - 26.0, 0.0, 52.0, 46.0)),
        }
    }
}
