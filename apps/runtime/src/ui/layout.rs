//! Where the parts of a page go.

use glam::{Vec2, vec2};
use grapnel_hal::Screen;
use grapnel_scene::painter::Area;
use grapnel_sim::math::{floor, max, min};

use crate::menu::Grid;
use crate::{Page, Presentation};

/// The most room that a page spreads over, unless fingers need more. On a larger screen it is centred.
const PAGE: Vec2 = vec2(560.0, 300.0);
/// The width of a row that has only a name.
const ROW_WIDTH: f32 = 140.0;
/// The same on an upright screen, and the space under the last row there.
const UPRIGHT_ROW_WIDTH: f32 = 160.0;
const UPRIGHT_FOOT: f32 = 20.0;
const HEADING_HEIGHT: f32 = 32.0;
const FOOTER_HEIGHT: f32 = 18.0;

/// The screens, in a painter's units.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Layout {
    /// How the interface is arranged.
    pub presentation: Presentation,
    /// The main screen.
    pub main: Area,
    /// The screen that menus are on: the second, if there is one.
    pub panel: Area,
    /// Which screen that is.
    pub panel_screen: Screen,
    /// Pixels in a unit.
    pub scale: f32,
    /// The least side of something that a finger must hit on the panel; zero if it takes no touches.
    pub finger: f32,
}

impl Layout {
    /// Whether the menus have a screen of their own.
    pub fn is_dual(&self) -> bool {
        self.presentation == Presentation::Dual
    }

    /// Whether the main screen is much taller than it is wide.
    pub fn is_upright(&self) -> bool {
        self.main.size().y > 1.25 * self.main.size().x
    }

    /// The key that pauses, on a screen that takes touches in play.
    pub fn pause_key(&self) -> Option<Area> {
        let size = |width: f32, height: f32| vec2(width, height).max(Vec2::splat(self.finger));
        match self.presentation {
            Presentation::Single => None,
            Presentation::Dual => Some(Area { min: self.panel.max - size(80.0, 52.0), max: self.panel.max }),
            Presentation::Touch => {
                let size = size(52.0, 46.0);
                Some(Area::new(self.main.centre().x - size.x * 0.5, 0.0, size.x, size.y))
            }
        }
    }

    /// The part of a screen that a page keeps within.
    pub(crate) fn content(&self, screen: Area) -> Area {
        let size = screen.size().min(vec2(PAGE.x, max(PAGE.y, 7.0 * self.finger + 90.0)));
        let corner = ((screen.size() - size) * 0.5).map(floor);
        let side = if size.x < 400.0 { 14.0 } else { 28.0 };
        Area { min: corner, max: corner + size }.inset(side, if size.y < 260.0 { 12.0 } else { 18.0 })
    }

    /// Whether a page's menu lies under its banner, over the world, rather than on a panel with a heading.
    pub(crate) fn is_open(&self, page: Page) -> bool {
        !self.is_dual() && matches!(page, Page::Title | Page::Results)
    }
}

/// The parts of one page on the panel.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PageLayout {
    /// The heading is at its top.
    pub heading: Area,
    /// Between the heading and the footer.
    pub body: Area,
    pub grid: Grid,
    /// The square beside the menu, if there is room for it.
    pub aside: Option<Area>,
    /// Where the footer starts, if there is room for it.
    pub footer: Option<Vec2>,
}

impl PageLayout {
    pub fn new(layout: &Layout, page: Page, rows: usize) -> Self {
        let content = layout.content(layout.panel);
        let mut body = content;
        body.min.y += HEADING_HEIGHT;
        body.max.y -= FOOTER_HEIGHT;
        // Fingers matter more than the footer does.
        let bottom =
            if layout.finger > 0.0 { min(content.max.y + 12.0, layout.panel.max.y) } else { body.max.y };
        let from = |top: f32| Area { min: vec2(body.min.x, top), max: vec2(body.max.x, bottom) };
        let grid_from = |top: f32, width: f32| Grid::new(layout, from(top), width, rows);

        let mut heading = content;
        let mut aside = None;
        let grid = match page {
            Page::Settings => grid_from(body.min.y, 292.0),
            Page::Confirm => grid_from(body.min.y + 28.0, ROW_WIDTH),
            Page::Controls => {
                let top = if layout.finger > 0.0 { bottom - layout.finger } else { body.max.y - 4.0 };
                body.max.y = min(body.max.y, top + 4.0);
                let room = Area::new(body.min.x, top, body.size().x, max(23.0, layout.finger));
                Grid::new(layout, room, max(76.0, layout.finger), rows)
            }
            // The rows keep out of the middle of the picture, and within a thumb's reach.
            _ if layout.is_open(page) && layout.is_upright() => {
                let height = max(layout.finger, 24.0) * rows as f32 + 1.0;
                let corner = layout.main.at(0.5, 1.0) - vec2(UPRIGHT_ROW_WIDTH * 0.5, UPRIGHT_FOOT + height);
                let room = Area::new(floor(corner.x), floor(corner.y), UPRIGHT_ROW_WIDTH, height);
                Grid::new(layout, room, UPRIGHT_ROW_WIDTH, rows)
            }
            _ if layout.is_open(page) => grid_from(floor(content.centre().y), ROW_WIDTH),
            _ => {
                let side = min(body.size().y, body.size().x - 126.0);
                let square = Area::new(body.max.x - side, body.min.y, side, side);
                let width = min(ROW_WIDTH, body.size().x - side - 10.0);
                let under_heading = grid_from(body.min.y, width);
                let centred = floor((layout.panel.max.y - layout.finger * rows as f32) * 0.5);
                let beside_heading = grid_from(max(centred, 0.0), width);
                if under_heading.is_one_column() {
                    aside = Some(square);
                    under_heading
                } else if beside_heading.is_one_column() {
                    aside = Some(square);
                    heading.min.x = square.min.x;
                    beside_heading
                } else {
                    grid_from(body.min.y, ROW_WIDTH)
                }
            }
        };
        let footer = content.at(0.0, 1.0) + vec2(10.0, -4.0);
        Self { heading, body, grid, aside, footer: (grid.area().max.y <= footer.y - 7.0).then_some(footer) }
    }
}
