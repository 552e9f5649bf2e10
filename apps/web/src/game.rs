//! The game that the page plays. Nothing else in the shell names it.

use grapnel_runtime::Program;
use town::Town;
use town_rules::{Autopilot, World};
use wasm_bindgen::prelude::*;

use crate::Shell;

pub(crate) const PROGRAM: Program = Program::of::<Town>();

/// Says what the autopilot would do, so that a script can finish a run through the player's own controls.
#[wasm_bindgen]
pub struct Adviser {
    world: World,
    autopilot: Autopilot,
}

#[wasm_bindgen]
impl Adviser {
    /// An adviser for the run that `shell` has just begun.
    #[wasm_bindgen(constructor)]
    pub fn new(shell: &mut Shell) -> Result<Self, JsError> {
        let bytes = shell.runner.scene().pack().blob(grapnel_runtime::sim::World::BLOB);
        let world = World::open(bytes.ok_or_else(|| JsError::new("the pack holds no town"))?)?;
        Ok(Self { autopilot: Autopilot::new(&world), world })
    }

    /// The next tick's input: the bits of the rules' buttons, the stick's tilt right and forward, and the radians
    /// to turn right and up.
    pub fn advise(&mut self, shell: &Shell) -> Vec<f32> {
        let town = shell.runner.app::<Town>().expect("the shell runs the town");
        let input = self.autopilot.steer(&self.world, town.sim());
        vec![input.buttons.bits().into(), input.tilt().x, input.tilt().y, input.turn().x, input.turn().y]
    }
}
