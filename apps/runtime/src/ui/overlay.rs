//! What the runtime paints over play: the touch controls, and a request for the pointer.

use glam::{Vec2, vec2};
use grapnel_scene::painter::{Painter, Pen, Style};

use super::Ui;
use super::theme::*;
use crate::input::touch;
use crate::{Controls, Presentation, Scheme};

impl Ui<'_> {
    pub(crate) fn overlay(&mut self, controls: &Controls) {
        if self.layout.presentation == Presentation::Touch {
            self.touch_controls(controls);
        }
        if controls.wants_pointer && controls.pointer_refused && controls.scheme == Scheme::Keyboard {
            let hint = (&["CLICK"][..], "TO LOOK AROUND");
            let at = self.area().at(0.5, 0.7) - vec2(plated_hint_width(self, hint) * 0.5, 0.0);
            plated_hint(self, hint, at);
        }
    }

    fn touch_controls(&mut self, controls: &Controls) {
        let screen = self.layout.main;
        let pause = self.layout.pause_key().unwrap_or_default().centre();
        round_key(self, pause, 13.0, false);
        pause_sign(self, pause, PAPER);
        // A player on a pad or keys has no use for the rest.
        if controls.scheme != Scheme::Touch || controls.shows_own_menu {
            return;
        }
        if self.info.moves {
            let stick = controls.touch_stick;
            let base = stick.map_or(touch::stick_home(screen), |stick| stick.base);
            round_key(self, base, touch::STICK_REACH + 6.0, false);
            let tilt = stick.map_or(Vec2::ZERO, |stick| stick.tilt);
            let knob = base + tilt * vec2(touch::STICK_REACH, -touch::STICK_REACH);
            self.disc(knob, 16.0, PAPER.with_alpha(if stick.is_some() { 220 } else { 130 }));
        }
        for key in touch::keys(self.info, &self.layout) {
            let lit = controls.drawn_buttons().has_any(key.button);
            round_key(self, key.centre, key.radius, lit);
            let is_large =
                key.radius > 20.0 && self.measure(key.label, Style::Heading) < 2.0 * key.radius - 4.0;
            let style = if is_large { Style::Heading } else { Style::Caption };
            self.text(key.label, key.centre, Pen::new(style, if lit { INK } else { PAPER }).centred());
        }
    }
}

fn round_key(painter: &mut Painter, at: Vec2, radius: f32, lit: bool) {
    painter.disc(at, radius, PAPER.with_alpha(if lit { 0 } else { 60 }));
    painter.disc(at, radius - 1.2, if lit { AMBER.with_alpha(230) } else { INK.with_alpha(130) });
}
