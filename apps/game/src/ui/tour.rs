//! The viewer's interface: what it shows, and its buttons.

use glam::vec2;
use grapnel_scene::painter::{Label, Painter, Pen};
use grapnel_sim::animation::Clip;
use grapnel_sim::{DT, math};

use super::legend::Legend;
use super::parts::*;
use super::{Pages, hud};
use crate::Presentation;
use crate::input::touch::TouchPad;
use crate::tour::{Gait, Tour};

/// Seconds for which the buttons are shown, from the start and from each change of gait.
const HINT_SECONDS: f32 = 8.0;

pub(crate) fn tour(painter: &mut Painter, pages: &Pages, tour: &Tour, clips: &[Clip], touch: &TouchPad) {
    let frame = pages.layout.main.inset(12.0, 12.0);
    let legend = Legend::new(pages.scheme, &pages.pad);
    let (name, next, hints): (_, _, &[_]) = match tour.gait {
        Gait::Walk => ("WALK", "FLY", &[(legend.gas, "JUMP"), (legend.wires, "RUN")]),
        Gait::Fly => {
            ("FLY", "ORBIT", &[(legend.gas, "RISE"), (legend.dive, "SINK"), (legend.wires, "HURRY")])
        }
        Gait::Orbit => ("ORBIT", "WALK", &[(legend.moving, "TURN AND ZOOM")]),
    };
    painter.text(name, frame.min + vec2(0.0, 6.0), HEADING.shadowed());
    if !clips.is_empty() {
        let (index, at) = (tour.clip(clips.len()), frame.at(1.0, 0.0) + vec2(0.0, 6.0));
        painter.text(&Label::new(clips[index].name()), at, BODY.right().shadowed());
        let count = Label::new(format_args!("CLIP {} OF {}", index + 1, clips.len()));
        painter.text(&count, at + vec2(0.0, 16.0), Pen { color: PAPER, ..CAPTION }.right().shadowed());
    }
    if pages.layout.presentation == Presentation::Touch {
        hud::touch_pad(painter, pages, touch);
    }
    let age = tour.ticks.wrapping_sub(tour.gait_start) as f32 * DT;
    let next_clip = (clips.len() > 1).then_some((legend.cut, "NEXT CLIP"));
    faded(painter, math::ramp(HINT_SECONDS, HINT_SECONDS - 1.0, age), |painter| {
        for (row, hint) in hints.iter().copied().chain(next_clip).chain([(legend.aimed, next)]).enumerate() {
            plated_hint(painter, hint, frame.min + vec2(2.0, 28.0 + 19.0 * row as f32));
        }
    });
}
