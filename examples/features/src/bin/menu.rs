//! A menu of the game's own, and a value that is saved.

use grapnel_runtime::menu::{Grid, Menu, Response, Row, RowValue};
use grapnel_runtime::prelude::*;
use grapnel_runtime::ui::Layout;

const FLAVOURS: [&str; 3] = ["VANILLA", "LEMON", "MINT"];

struct Parlour {
    menu: Menu,
    flavour: usize,
    eaten: u32,
}

impl Parlour {
    fn rows(&self) -> [Row<'static>; 2] {
        [Row::new("EAT ONE"), Row { name: "FLAVOUR", value: RowValue::Choice(FLAVOURS[self.flavour]) }]
    }

    fn grid(layout: &Layout) -> Grid {
        Grid::new(layout, layout.panel.inset(20.0, 70.0), 280.0, 2)
    }

    fn paint(&self, ui: &mut Ui) {
        ui.text(&Label::new(format_args!("Ices eaten: {}", self.eaten)), vec2(30.0, 44.0), theme::FIGURE);
        let grid = Self::grid(&ui.layout);
        self.menu.draw(ui, &self.rows(), &grid);
    }
}

impl App for Parlour {
    const INFO: Info = Info::new("parlour", "Parlour");

    fn new(host: &mut Host) -> Result<Self> {
        let mut eaten = 0;
        host.saves().load("eaten", &mut eaten);
        Ok(Self { menu: Menu::new(0), flavour: 0, eaten })
    }

    fn tick(&mut self, host: &mut Host, input: &Input) {
        let rows = self.rows();
        match self.menu.tick(&rows, &Self::grid(&host.layout()), input) {
            // This adds to what is saved, so ices that are eaten in a second window count too.
            Some(Response::Chosen(_)) => host.saves().update("eaten", &mut self.eaten, |eaten| *eaten += 1),
            Some(Response::Changed(_, steps)) => {
                self.flavour =
                    (self.flavour + FLAVOURS.len()).wrapping_add_signed(steps.into()) % FLAVOURS.len();
            }
            _ => {}
        }
        host.redraw_second_screen();
    }

    /// With no world to draw, the screen is blank.
    fn draw(&mut self, _: &mut Host, _: &mut CommandList, _: f32) -> Result<()> {
        Ok(())
    }

    fn hud(&self, ui: &mut Ui) {
        if !ui.layout.is_dual() {
            self.paint(ui);
        }
    }

    /// Menus go on the second screen where there is one, since that is the one that takes taps.
    fn decorate(&self, ui: &mut Ui, decoration: Decoration) {
        match decoration {
            Decoration::SecondScreen => self.paint(ui),
            other => ui.decorate_plainly(other),
        }
    }
}

fn main() -> std::process::ExitCode {
    grapnel_desktop::game!(Parlour).main()
}
