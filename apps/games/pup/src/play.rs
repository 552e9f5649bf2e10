//! The game without its picture and sound: the rules, the hand that drives them, and the camera that a finger sees by.

use grapnel_runtime::prelude::*;
use grapnel_runtime::ui::Layout;
use pup_rules::Sim;

use crate::camera::{CameraTarget, Lens};
use crate::gestures::Gestures;

/// The camera keeps the glove in the picture for this many ticks after it was used.
const GLOVE_TICKS: u32 = 50;

/// All that input changes.
#[derive(Clone)]
pub struct Play {
    /// The pup and its toys.
    pub sim: Sim,
    /// The player's hand.
    pub gestures: Gestures,
    /// The view that the next touch is read in.
    pub lens: Lens,
    camera_target: CameraTarget,
    follows_glove: bool,
}

impl Play {
    /// Play on these screens.
    pub fn new(sim: Sim, layout: &Layout) -> Self {
        let camera_target = CameraTarget::new(&sim);
        Self {
            sim,
            gestures: Gestures::new(),
            lens: camera_target.lens(layout.main.size()),
            camera_target,
            follows_glove: false,
        }
    }

    /// Advances by a sixtieth of a second.
    pub fn tick(&mut self, input: &Input, layout: &Layout) {
        self.fit(layout);
        let hand = self.gestures.tick(input, &self.sim, &self.lens, layout);
        self.sim.tick(&hand);
        let glove = self.gestures.glove;
        // Once it has asked for something, the pup's answer is what there is to see.
        self.follows_glove = glove.velocity.norm() > 0.5
            || self.follows_glove
                && hand.command.is_none()
                && glove.idle_ticks.is_some_and(|ticks| ticks < GLOVE_TICKS);
        let in_use = self.follows_glove.then_some(glove.at);
        self.camera_target.tick(&self.sim, in_use, self.gestures.finger.is_some());
        self.lens = self.camera_target.lens(layout.main.size());
    }

    /// Takes up a screen of another shape.
    pub(crate) fn fit(&mut self, layout: &Layout) {
        if self.lens.screen != layout.main.size() {
            self.lens = self.camera_target.lens(layout.main.size());
        }
    }
}
