//! Plays the game through a player's inputs.
//!
//! Three layers: the [`Plan`] says where to go, the [`Lookout`] bends that round what is in the way, and
//! the [`Hands`] work the wires, the gas, the stick and the camera to fly it.

mod hands;
mod lookout;
mod plan;

use self::hands::Hands;
use self::lookout::Lookout;
use self::plan::Plan;
use crate::{Input, Sim, World};

/// Flies the world's route, felling the giants beside it, then hunts the rest, then tours for ever.
#[derive(Clone, Debug)]
pub struct Autopilot {
    plan: Plan,
    lookout: Lookout,
    hands: Hands,
}

impl Autopilot {
    /// An autopilot for a run that has just started.
    pub fn new(world: &World) -> Self {
        Self { plan: Plan::new(world.sites()), lookout: Lookout::default(), hands: Hands::default() }
    }

    /// The input for the next tick. In a world with no route and no giants it stands still.
    pub fn steer(&mut self, world: &World, sim: &Sim) -> Input {
        let Some(goal) = self.plan.goal(world, sim) else { return Input::default() };
        let course = self.lookout.course(world, sim, &goal);
        self.hands.fly(sim, &goal, course, self.lookout.room)
    }
}
