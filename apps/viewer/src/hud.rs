//! The viewer's interface: what it shows, and its buttons.

use grapnel_runtime::Presentation;
use grapnel_runtime::prelude::theme::*;
use grapnel_runtime::prelude::*;

use crate::Viewer;
use crate::camera::Gait;
use crate::comb::Comb;
use crate::controls::{CLIP, GAIT, LEFT_HURRY, RIGHT_HURRY, RISE, SINK};

/// Seconds for which the buttons are shown, from the start and from each change of gait.
const HINT_SECONDS: f32 = 8.0;

pub(crate) fn draw(viewer: &Viewer, ui: &mut Ui) {
    let frame = ui.area().inset(12.0, 12.0);
    let legend = ui.legend;
    let rise = legend.keys(&[RISE]);
    let hurry = legend.all_keys(&[LEFT_HURRY, RIGHT_HURRY]);
    let (name, next, own_hints): (_, _, &[_]) = match viewer.camera.gait {
        Gait::Walk => ("WALK", "FLY", &[(rise, "JUMP"), (hurry, "RUN")]),
        Gait::Fly => ("FLY", "ORBIT", &[(rise, "RISE"), (legend.keys(&[SINK]), "SINK"), (hurry, "HURRY")]),
        Gait::Orbit => ("ORBIT", "WALK", &[(legend.moving(), "TURN AND ZOOM")]),
    };
    ui.text(name, frame.min + vec2(0.0, 6.0), HEADING.shadowed());
    let clips = viewer.figure.as_ref().map_or(&[][..], |(model, _)| model.clips());
    if let Some(clip) = clips.get(viewer.clip) {
        let at = frame.at(1.0, 0.0) + vec2(0.0, 6.0);
        ui.text(&Label::new(clip.name()), at, BODY.right().shadowed());
        let count = Label::new(format_args!("CLIP {} OF {}", viewer.clip + 1, clips.len()));
        ui.text(&count, at + vec2(0.0, 16.0), Pen { color: PAPER, ..CAPTION }.right().shadowed());
    }

    let age = ui.seconds - viewer.gait_start as f32 * DT;
    let next_clip = (clips.len() > 1).then(|| (legend.keys(&[CLIP]), "NEXT CLIP"));
    let all_hints = own_hints.iter().cloned().chain(next_clip).chain([(legend.keys(&[GAIT]), next)]);
    faded(ui, math::ramp(HINT_SECONDS, HINT_SECONDS - 1.0, age), |painter| {
        for (row, (names, words)) in all_hints.enumerate() {
            plated_hint(painter, (&names, words), frame.min + vec2(2.0, 28.0 + 19.0 * row as f32));
        }
    });
    if let Some(comb) = &viewer.comb {
        draw_comb(comb, ui);
    }
}

fn draw_comb(comb: &Comb, ui: &mut Ui) {
    let screen = ui.area();
    let height = screen.size().y;
    if comb.is_held {
        let color = if comb.touches { AMBER } else { PAPER.with_alpha(170) };
        return ui.ring(screen.centre() + comb.at * height, Comb::WIDTH * height / 2.0, 1.5, color);
    }
    // A touch screen has its stick in the corner.
    let foot = if ui.layout.presentation == Presentation::Touch { 0.56 } else { 1.0 };
    for (row, (action, words)) in
        [(LEFT_HURRY, "HOLD TO COMB"), (RIGHT_HURRY, "HOLD TO PLACE THE COMB")].into_iter().enumerate()
    {
        let names = ui.legend.keys(&[action]);
        plated_hint(ui, (&names, words), screen.at(0.0, foot) + vec2(14.0, 19.0 * row as f32 - 37.0));
    }
}
