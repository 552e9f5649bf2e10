//! The game's sound, synthesised from state and events.
//!
//! The game keeps one [`Cues`] and lets it [hear](Cues::hear) every tick. A [`Synth`], on any thread, renders
//! from the newest copy. Cues count events instead of queueing them, so copies may be skipped or repeated.

mod synth;

pub use synth::Synth;

use grapnel_sim::math::{self, Norm, max};

use crate::player::Motion;
use crate::wire::Side;
use crate::{Event, Sim};

/// A sound that plays once. Those with a side come left first.
#[derive(Clone, Copy)]
enum Effect {
    LeftHook,
    RightHook,
    LeftBite,
    RightBite,
    LeftStep,
    RightStep,
    Dud,
    Puff,
    Landing,
    Slash,
    Cut,
    Groan,
    Fall,
    Refill,
    Fanfare,
}

const EFFECTS: usize = Effect::Fanfare as usize + 1;

/// How strong each lasting sound is, from zero to one.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Levels {
    wind: f32,
    gas: f32,
    reel: f32,
    scrape: f32,
}

/// What there is to hear.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cues {
    /// From zero to one. Set it to zero for a pause or for mute: the sound fades to exact silence.
    pub volume: f32,
    levels: Levels,
    /// How often each effect has begun, and how loud its latest was, out of 255.
    effects: [(u8, u8); EFFECTS],
}

impl Default for Cues {
    /// Full volume, and nothing to hear.
    fn default() -> Self {
        Self { volume: 1.0, levels: Levels::default(), effects: [(0, 0); EFFECTS] }
    }
}

impl Cues {
    /// Takes in the tick that `sim` has just run.
    pub fn hear(&mut self, sim: &Sim) {
        let player = &sim.player;
        let attached = sim.wires.iter().filter(|wire| wire.is_attached());
        let winding = attached.map(|wire| player.velocity.dot((wire.hook - player.position).unit()));
        self.levels = Levels {
            wind: math::ramp(2.0, 50.0, player.speed()),
            gas: match player.motion {
                Motion::Thrust => 1.0,
                Motion::Reel => 0.6,
                _ => 0.0,
            },
            reel: math::ramp(1.0, 45.0, winding.fold(0.0, max)),
            scrape: if player.motion == Motion::Slide { math::ramp(2.0, 25.0, player.speed()) } else { 0.0 },
        };
        for &event in sim.events() {
            let sided = |side, left, right| if side == Side::Left { left } else { right };
            let (effect, strength) = match event {
                Event::Fired(side) => (sided(side, Effect::LeftHook, Effect::RightHook), 1.0),
                Event::Bit(side) => {
                    let distance = sim.wires[side as usize].length;
                    (sided(side, Effect::LeftBite, Effect::RightBite), math::ramp(150.0, 10.0, distance))
                }
                Event::Step(side) => (sided(side, Effect::LeftStep, Effect::RightStep), 1.0),
                Event::Missed(_) | Event::Empty => (Effect::Dud, 1.0),
                Event::Jumped => (Effect::Puff, 0.6),
                Event::Burst => (Effect::Puff, 1.0),
                Event::Landed(speed) | Event::Struck(speed) => {
                    (Effect::Landing, math::ramp(-4.0, 22.0, speed))
                }
                Event::Slashed => (Effect::Slash, 1.0),
                Event::Cut(_) => {
                    self.begin(Effect::Groan, 1.0);
                    (Effect::Cut, 1.0)
                }
                Event::Toppled(index) => {
                    let distance = (sim.giants[index].site.stand.position - player.position).norm();
                    (Effect::Fall, math::ramp(220.0, 20.0, distance))
                }
                Event::Refilled => (Effect::Refill, 1.0),
                Event::Finished => (Effect::Fanfare, 1.0),
                Event::Released(_) | Event::Respawned => continue,
            };
            self.begin(effect, strength);
        }
    }

    fn begin(&mut self, effect: Effect, strength: f32) {
        let slot = &mut self.effects[effect as usize];
        *slot = (slot.0.wrapping_add(1), (strength * 255.0) as u8);
    }
}
