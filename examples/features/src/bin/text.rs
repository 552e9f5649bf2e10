//! Text in the built-in styles and in a font from a manifest, typed text, and a sprite.

use grapnel_desktop::{Content, game, shapes::*};
use grapnel_runtime::prelude::*;

struct Letters {
    large: Style,
    badge: Sprite,
    name: String,
}

impl App for Letters {
    const INFO: Info = Info::new("text", "Text");

    fn new(host: &mut Host) -> Result<Self> {
        Ok(Self { large: host.font("large")?, badge: host.sprite("badge")?, name: "Zoë".into() })
    }

    fn tick(&mut self, _: &mut Host, input: &Input) {
        if input.pressed(Button::Backspace) {
            self.name.pop();
        } else if self.name.len() < 24 {
            self.name.push_str(input.typed());
        }
    }

    fn draw(&mut self, _: &mut Host, _: &mut CommandList, _: f32) -> Result<()> {
        Ok(())
    }

    fn hud(&self, ui: &mut Ui) {
        ui.sprite(&self.badge, vec2(46.0, 50.0));
        ui.text(
            &Label::new(format_args!("¡Hola, {}!", self.name)),
            vec2(76.0, 50.0),
            Pen::new(self.large, theme::AMBER),
        );
        ui.text("Type your name", vec2(30.0, 100.0), theme::HEADING);
        let words = "A paragraph breaks its own lines, with déjà vu, smørbrød and €5. A character that no font has, such as 巨, shows as a box and is named in the terminal.";
        ui.paragraph(words, Area::new(30.0, 118.0, 320.0, 100.0), theme::BODY);
    }
}

fn content(content: Content) -> Content {
    let badge = Picture::from_fn(32, 32, |x, y| if (x / 8 + y / 8) % 2 == 0 { 0xffb842 } else { 0x8cdef5 });
    content.manifest("text.toml").sprite("badge", badge)
}

fn main() -> std::process::ExitCode {
    game!(Letters).content(content).main()
}
