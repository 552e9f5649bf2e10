//! The buttons, and the glove that they move over the lawn.

use grapnel_runtime::math::{Level, nearest_on_segment};
use grapnel_runtime::prelude::*;
use pup_rules::{Sim, Target, yard};

/// A finger does these on the picture itself, so none gets one of the runtime's touch keys.
const fn action(name: &'static str, buttons: &'static [Button], gesture: &'static str) -> Action {
    Action::new(name, buttons).touch_key(u8::MAX, gesture)
}

const HAND: &[Button] = &[Button::South, Button::Space, Button::Enter];
const UP: Action = action("Hand", &[Button::PadUp, Button::ArrowUp], "TAP");
const DOWN: Action = action("Hand", &[Button::PadDown, Button::ArrowDown], "HOLD");
const LEFT: Action = action("Hand", &[Button::PadLeft, Button::ArrowLeft], "DRAG");
const RIGHT: Action = action("Hand", &[Button::PadRight, Button::ArrowRight], "FLICK");
pub const TOUCH: Action = action("Touch", HAND, "TAP").note("Grass, pup, toy, bowl or bed");
pub const PLAY: Action = action("Play", &[Button::West, Button::P], "DOUBLE TAP");
pub const WHISTLE: Action = action("Whistle", &[Button::East, Button::E], "THE NOTE");
pub const CARD: Action = action("Name, coat", &[Button::North, Button::N], "ITS NAME");

pub const ACTIONS: &[Action] = &[
    UP,
    DOWN,
    LEFT,
    RIGHT,
    TOUCH,
    action("Pet", HAND, "STROKE").note("Hold on the pup"),
    action("Treat", HAND, "HOLD").note("Hold still on the grass"),
    action("Throw, tug", HAND, "DRAG").note("Hold a toy and move"),
    PLAY,
    WHISTLE,
    CARD,
];

/// The hand of a player who has a pad or keys.
#[derive(Clone, Copy)]
pub struct Glove {
    /// The point of the ground that it points at.
    pub at: Vec3,
    /// Metres a second.
    pub velocity: Vec3,
    /// Ticks since it was last used, or `None` if a finger has been used since.
    pub idle_ticks: Option<u32>,
}

impl Glove {
    /// Its speed at full tilt, in metres a second.
    pub const SPEED: f32 = 2.4;
    pub(crate) const START: Self =
        Self { at: vec3(-0.62, 0.0, 0.75), velocity: Vec3::ZERO, idle_ticks: None };

    pub(crate) fn tick(&mut self, input: &Input) {
        let push = input.direction();
        self.velocity = self.velocity.lerp(vec3(push.x, 0.0, -push.y) * Self::SPEED, 0.3);
        if self.velocity.length_squared() < 1e-6 {
            self.velocity = Vec3::ZERO;
        }
        self.at = yard::inside(self.at + self.velocity * DT);
        let is_used = push != Vec2::ZERO || input.held(TOUCH);
        self.idle_ticks =
            if is_used { Some(0) } else { self.idle_ticks.map(|ticks| ticks.saturating_add(1)) };
    }

    /// What it points at.
    pub fn target(&self, sim: &Sim) -> Target {
        let [rump, head] = sim.pup.outline().map(Level::level);
        let is_near = |point: Vec3, reach: f32| (point.level() - self.at).norm() < reach;
        let places = [
            (Target::Pup, nearest_on_segment(self.at, rump, head), 0.32),
            (Target::Ball, sim.ball.at, 0.28),
            (Target::Rope, sim.rope, 0.34),
            (Target::Bowl, yard::BOWL, yard::BOWL_RADIUS + 0.12),
            (Target::Bed, yard::BED, yard::BED_RADIUS),
        ];
        places
            .into_iter()
            .find(|&(_, point, reach)| is_near(point, reach))
            .map_or(Target::Grass, |found| found.0)
    }
}
