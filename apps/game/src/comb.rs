//! How a player strokes fur.

use glam::{Vec2, vec2};
use grapnel_hal::Size;
use grapnel_scene::looks::LookRenderer;
use town_rules::{Buttons, Input};

/// The comb. Places are in heights of the screen, from its middle, right and down.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Comb {
    pub at: Vec2,
    /// Whether it is in the hand, and if so whether it touches.
    pub held: Option<bool>,
    was_cutting: bool,
}

impl Comb {
    pub const WIDTH: f32 = 0.13;
    /// Heights of the screen for a radian that the camera would have turned.
    const GAIN: f32 = 0.4;
    /// Where a cut sweeps: across the player, and whatever is straight ahead.
    const SWEEP: [Vec2; 2] = [vec2(0.3, -0.12), vec2(-0.3, 0.3)];

    /// In an orbit the wire buttons take it up, and it moves in place of the camera: the left strokes, and the
    /// right lifts it. Returns what is left of the input.
    pub fn wield(&mut self, input: Input, looks: &mut LookRenderer, screen: Size) -> Input {
        let in_hand = input.buttons.intersects(Buttons::LEFT_WIRE | Buttons::RIGHT_WIRE);
        self.held = in_hand.then_some(input.buttons.contains(Buttons::LEFT_WIRE));
        let Some(touches) = self.held else { return input };
        let (from, edge) = (self.at, screen.to_vec2() / (2.0 * screen.height as f32));
        self.at = (from + input.turn() * vec2(Self::GAIN, -Self::GAIN)).clamp(-edge, edge);
        if touches && self.at != from {
            stroke([from, self.at], Self::WIDTH, looks, screen);
        }
        Input::new(input.buttons, input.tilt(), Vec2::ZERO)
    }

    /// In a run, each cut sweeps through the fur.
    pub fn sweep(&mut self, input: Input, looks: &mut LookRenderer, screen: Size) {
        let is_cutting = input.buttons.contains(Buttons::CUT);
        if !core::mem::replace(&mut self.was_cutting, is_cutting) && is_cutting {
            stroke(Self::SWEEP, 2.0 * Self::WIDTH, looks, screen);
        }
    }
}

fn stroke(way: [Vec2; 2], width: f32, looks: &mut LookRenderer, screen: Size) {
    let height = screen.height as f32;
    let [from, to] = way.map(|at| screen.to_vec2() / 2.0 + at * height);
    looks.comb(from, to, width * height);
}
