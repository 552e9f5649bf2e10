//! A player who shows every behaviour in turn. It uses the glove, so it plays the same on a screen of any shape.

use grapnel_runtime::math::Level;
use grapnel_runtime::prelude::*;
use pup_rules::Behaviour::{self, *};
use pup_rules::{Phase, Sim, Target, yard};

use crate::controls::{self, Glove};

/// Where the glove goes before it is pressed.
#[derive(Clone, Copy)]
enum Place {
    On(Target),
    /// The grass nearest to this point that nothing lies on.
    Grass(Vec3),
}

#[derive(Clone, Copy)]
enum Gesture {
    Watch,
    Press(Action),
    /// Holds for so many ticks, with the stick tilted this way.
    Hold(Place, u32, Vec2),
    /// Holds for so many ticks, with the glove going to and fro.
    Rub(Place, u32),
}

const fn tap(place: Place) -> Gesture {
    Gesture::Hold(place, 3, Vec2::ZERO)
}

/// A gesture, and the behaviours that it brings about. The next step comes when the pup has been in the last of them, and
/// has then sat, or slept, for so many ticks.
struct Step(Gesture, &'static [Behaviour], u32);

const STEPS: [Step; 12] = [
    Step(Gesture::Watch, &[Idle], 130),
    Step(Gesture::Rub(Place::On(Target::Pup), 290), &[Petted, Rollover], 30),
    Step(Gesture::Hold(Place::On(Target::Ball), 22, vec2(-0.05, 1.0)), &[Fetch], 20),
    Step(Gesture::Hold(Place::Grass(vec3(0.5, 0.0, 0.3)), 230, Vec2::ZERO), &[Beg, Eat], 20),
    Step(Gesture::Rub(Place::On(Target::Rope), 240), &[Tug, Parade], 20),
    Step(tap(Place::On(Target::Pup)), &[Wiggle], 20),
    Step(Gesture::Press(controls::PLAY), &[Playbow, Zoomies, Flop], 20),
    Step(tap(Place::On(Target::Bowl)), &[Drink], 170),
    Step(Gesture::Press(controls::WHISTLE), &[Come], 20),
    Step(Gesture::Watch, &[Sniff], 20),
    Step(tap(Place::On(Target::Bed)), &[Sleepy, Nap], 330),
    Step(tap(Place::Grass(vec3(0.2, 0.0, -0.2))), &[Stretch, Go], 30),
];

/// A step is left after this many ticks, whatever has come of it.
const MOST_TICKS: u32 = 1200;

/// How far it has come through its steps.
#[derive(Clone, Copy, Default)]
pub struct Autopilot {
    step: usize,
    ticks: u32,
    /// Ticks since the step's button went down.
    pressed: Option<u32>,
    has_seen_last: bool,
    /// How many times it has been through them all.
    pub rounds: u32,
}

impl Autopilot {
    /// One that goes straight for a behaviour.
    pub fn bringing_about(behaviour: Behaviour) -> Self {
        let step = STEPS.iter().position(|step| step.1.contains(&behaviour)).unwrap_or(0);
        // Only a pup that sleeps can stretch.
        Self { step: step - usize::from(matches!(behaviour, Stretch | Go)), ..Self::default() }
    }

    /// Whether its button is down.
    pub fn is_holding(&self) -> bool {
        let (Gesture::Hold(_, ticks, _) | Gesture::Rub(_, ticks)) = STEPS[self.step].0 else { return false };
        self.pressed.is_some_and(|pressed| pressed <= ticks)
    }

    pub fn steer(&mut self, sim: &Sim, glove: &Glove, input: &mut Input) {
        let Step(gesture, behaviours, rest) = STEPS[self.step];
        self.ticks += 1;
        self.pressed = self.pressed.map(|ticks| ticks + 1);
        match (gesture, self.pressed) {
            (Gesture::Press(action), None) => {
                input.press(action);
                self.pressed = Some(0);
            }
            (Gesture::Hold(place, ..) | Gesture::Rub(place, _), None) => {
                let (point, target) = place.find(sim, glove);
                let way = point - glove.at;
                input.movement = (vec2(way.x, -way.z) * 4.0).at_most(1.0);
                if way.norm() < 0.04 && glove.target(sim) == target || self.ticks > 240 {
                    input.press(controls::TOUCH);
                    self.pressed = Some(0);
                }
            }
            (Gesture::Hold(_, ticks, tilt), Some(pressed)) if pressed < ticks => {
                input.hold(controls::TOUCH);
                input.movement = tilt;
            }
            (Gesture::Rub(_, ticks), Some(pressed)) if pressed < ticks => {
                input.hold(controls::TOUCH);
                input.movement = Vec2::X * (0.3 * math::cos(pressed as f32 * 0.11));
            }
            _ => {}
        }
        let pup = &sim.pup;
        self.has_seen_last |= behaviours.last() == Some(&pup.behaviour);
        let has_rested = matches!(pup.behaviour, Idle | Nap) && pup.ticks >= rest;
        if self.has_seen_last && has_rested || self.ticks > MOST_TICKS {
            let step = (self.step + 1) % STEPS.len();
            *self = Self { step, rounds: self.rounds + u32::from(step == 0), ..Self::default() };
        }
    }
}

impl Place {
    fn find(self, sim: &Sim, glove: &Glove) -> (Vec3, Target) {
        let (centre, target) = match self {
            Self::Grass(point) => (point, Target::Grass),
            Self::On(Target::Ball) => (sim.ball.at.level(), Target::Ball),
            Self::On(Target::Rope) => (sim.rope, Target::Rope),
            Self::On(Target::Bowl) => (yard::BOWL, Target::Bowl),
            Self::On(Target::Bed) => (yard::BED, Target::Bed),
            Self::On(target) => (sim.pup.at, target),
        };
        // Something else may lie over the middle of it, so it tries around there too.
        let around =
            |step: u32| yard::inside(centre + math::facing(2.4 * step as f32) * (0.025 * step as f32));
        let is_on_it = |&at: &Vec3| Glove { at, ..*glove }.target(sim) == target;
        ((0..40).map(around).find(is_on_it).unwrap_or(centre), target)
    }
}

/// Whether the pup has come to the moment at which a behaviour is plainest to see.
pub fn is_on_show(sim: &Sim, behaviour: Behaviour) -> bool {
    let (phase, ticks) = match behaviour {
        Go => (Phase::Approach, 54),
        Sniff => (Phase::Approach, 70),
        Fetch => (Phase::Return, 40),
        Tug => (Phase::Finish, 50),
        Wiggle => (Phase::Act, 14),
        Eat | Playbow => (Phase::Act, 34),
        Come => (Phase::Act, 46),
        Parade => (Phase::Act, 62),
        Sleepy | Zoomies | Nap => (Phase::Act, 75),
        Idle => (Phase::Act, 0),
        Drink | Stretch | Petted | Rollover | Beg | Flop => (Phase::Act, 48),
    };
    sim.pup.is(behaviour, phase) && sim.pup.ticks >= ticks
}
