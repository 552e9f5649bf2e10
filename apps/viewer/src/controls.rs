//! The viewer's actions.

use grapnel_runtime::Button::*;
use grapnel_runtime::sim::walker::Steering;
use grapnel_runtime::{Action, Input};

/// Jumps, or rises in flight.
pub const RISE: Action = Action::new("Jump", &[South, Space]).note("Rise, in flight").touch_key(0, "UP");
/// Sinks in flight, and goes back a clip in an orbit.
pub const SINK: Action =
    Action::new("Sink", &[East, C]).note("In an orbit, the clip before").touch_key(5, "DOWN");
/// Hurries, and strokes fur in an orbit.
pub const LEFT_HURRY: Action = Action::new("Hurry", &[LeftShoulder, LeftTrigger, Q, MouseLeft])
    .note("In an orbit, comb fur")
    .touch_key(2, "L");
/// Hurries, and moves the comb without touching in an orbit.
pub const RIGHT_HURRY: Action =
    Action::new("Hurry", &[RightShoulder, RightTrigger, E, MouseRight]).touch_key(3, "R");
/// Plays the next clip.
pub const CLIP: Action = Action::new("Next clip", &[West, F]).touch_key(1, "CLIP");
/// Changes between walking, flying and orbiting.
pub const GAIT: Action = Action::new("Mode", &[North, R]).note("Walk, fly or orbit").touch_key(4, "MODE");

pub(crate) const ALL: [Action; 6] = [RISE, SINK, LEFT_HURRY, RIGHT_HURRY, CLIP, GAIT];

pub(crate) fn steering(input: &Input) -> Steering {
    Steering {
        stick: input.movement,
        turn: input.look,
        rise: input.held(RISE),
        sink: input.held(SINK),
        hurry: input.held(LEFT_HURRY) || input.held(RIGHT_HURRY),
    }
}
