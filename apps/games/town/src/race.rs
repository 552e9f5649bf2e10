//! A run in progress: the rules, who steers, the ghost, and the recording.

use alloc::vec::Vec;

use grapnel_runtime::Viewpoint;
use town_rules::{Autopilot, Input, RULES_VERSION, Sim, World};

use crate::best::Best;
use crate::tape::{Playhead, Tape};

pub(crate) struct Race {
    pub world: World,
    pub sim: Sim,
    /// The time to beat.
    pub target: Option<u32>,
    /// Whether a person steers. Only their runs are recorded.
    pub piloted: bool,
    autopilot: Autopilot,
    /// What it has chosen for the next tick, once it has been asked.
    advice: Option<Input>,
    /// It runs whether it is shown or not, so that it can be switched on at any moment.
    ghost: Sim,
    /// The best run as it stood at the start, since another copy of the game may replace that.
    ghost_inputs: Vec<u8>,
    /// The ghost's place in them, while it races.
    playhead: Option<Playhead>,
    tape: Tape,
    /// The camera a tick ago.
    before: Viewpoint,
}

fn viewpoint(sim: &Sim) -> Viewpoint {
    let camera = &sim.camera;
    Viewpoint { eye: camera.eye, forward: camera.forward(), up: camera.up(), fov: camera.fov }
}

impl Race {
    pub fn new(world: World) -> Self {
        let sim = Sim::new(&world);
        Self {
            target: None,
            piloted: false,
            autopilot: Autopilot::new(&world),
            advice: None,
            ghost: Sim::new(&world),
            ghost_inputs: Vec::new(),
            playhead: None,
            tape: Tape::new(),
            before: viewpoint(&sim),
            sim,
            world,
        }
    }

    /// Goes back to the start, to race `best`'s time and its ghost.
    pub fn restart(&mut self, piloted: bool, best: Option<&Best>) {
        self.sim.restart(&self.world);
        self.ghost.restart(&self.world);
        self.autopilot = Autopilot::new(&self.world);
        self.advice = None;
        self.tape.clear();
        self.ghost_inputs.clear();
        self.playhead = None;
        if let Some(best) = best.filter(|best| piloted && best.rules == RULES_VERSION) {
            self.ghost_inputs.extend(&best.inputs);
            self.playhead = Some(Playhead::default());
        }
        self.piloted = piloted;
        self.target = best.map(|best| best.ticks);
        self.before = viewpoint(&self.sim);
    }

    /// The autopilot's input for the next tick.
    pub fn advice(&mut self) -> Input {
        *self.advice.get_or_insert_with(|| self.autopilot.steer(&self.world, &self.sim))
    }

    /// Runs a tick on `input`, or on the autopilot's, and says whether a person has just finished.
    pub fn tick(&mut self, input: Input) -> bool {
        let input = if self.piloted { input } else { self.advice() };
        self.advice = None;
        let racing = self.piloted && !self.sim.run.finished;
        self.before = viewpoint(&self.sim);
        self.sim.tick(&self.world, input);
        if !racing {
            self.playhead = None;
            return false;
        }
        self.tape.push(input);
        match self.playhead.as_mut().and_then(|playhead| playhead.next(&self.ghost_inputs)) {
            Some(input) => self.ghost.tick(&self.world, input),
            None => self.playhead = None,
        }
        self.sim.run.finished
    }

    /// The recording of this run.
    pub fn inputs(&self) -> &[u8] {
        self.tape.bytes()
    }

    pub fn ghost(&self) -> Option<&Sim> {
        self.playhead.as_ref().map(|_| &self.ghost)
    }

    /// The camera `blend` of the way from the tick before the last to the last.
    pub fn view(&self, blend: f32) -> Viewpoint {
        self.before.toward(viewpoint(&self.sim), blend)
    }
}
