//! A run in progress: the rules, who steers, the ghost, and the recording.

use town_rules::{Autopilot, Input, RULES_VERSION, Sim, World};

use crate::Viewpoint;
use crate::save::{Best, Playhead, Tape};

pub(crate) struct Race {
    pub world: World,
    pub sim: Sim,
    /// The time to beat, as it stood at the start.
    pub target: Option<u32>,
    /// Whether a person steers. Only their runs are recorded.
    pub piloted: bool,
    autopilot: Autopilot,
    ghost: Sim,
    /// The ghost's place in the best run, while it races.
    playhead: Option<Playhead>,
    tape: Tape,
    /// The camera a tick ago.
    before: Viewpoint,
}

impl Race {
    pub fn new(world: World) -> Self {
        let sim = Sim::new(&world);
        Self {
            target: None,
            piloted: false,
            autopilot: Autopilot::new(&world),
            ghost: Sim::new(&world),
            playhead: None,
            tape: Tape::new(),
            before: (&sim.camera).into(),
            sim,
            world,
        }
    }

    /// Goes back to the start, to race `best`'s time, and its ghost if that is wanted.
    pub fn restart(&mut self, piloted: bool, best: Option<&Best>, ghost: bool) {
        self.sim.restart(&self.world);
        self.ghost.restart(&self.world);
        self.autopilot = Autopilot::new(&self.world);
        self.tape.clear();
        self.playhead =
            best.filter(|best| piloted && ghost && best.rules == RULES_VERSION).map(|_| Playhead::default());
        (self.piloted, self.target, self.before) =
            (piloted, best.map(|best| best.ticks), (&self.sim.camera).into());
    }

    /// Runs a tick on `input`, or on the autopilot's. Gives the run if it has just beaten `best`.
    pub fn tick(&mut self, input: Input, best: Option<&Best>) -> Option<Best> {
        let input = if self.piloted { input } else { self.autopilot.steer(&self.world, &self.sim) };
        let racing = self.piloted && !self.sim.run.finished;
        self.before = (&self.sim.camera).into();
        self.sim.tick(&self.world, input);
        if !racing {
            self.playhead = None;
            return None;
        }
        self.tape.push(input);
        match self.playhead.as_mut().zip(best).and_then(|(playhead, best)| playhead.next(&best.inputs)) {
            Some(input) => self.ghost.tick(&self.world, input),
            None => self.playhead = None,
        }
        let ticks = self.sim.run.ticks;
        (self.sim.run.finished && best.is_none_or(|best| ticks < best.ticks)).then(|| Best {
            ticks,
            rules: RULES_VERSION,
            inputs: self.tape.bytes().into(),
        })
    }

    pub fn ghost(&self) -> Option<&Sim> {
        self.playhead.as_ref().map(|_| &self.ghost)
    }

    /// The camera `blend` of the way from the tick before the last to the last.
    pub fn view(&self, blend: f32) -> Viewpoint {
        self.before.toward((&self.sim.camera).into(), blend)
    }
}
