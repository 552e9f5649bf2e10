//! Sounds what the rules report.

use grapnel_runtime::Vibration;
use grapnel_runtime::prelude::*;
use pup_rules::{Cue, Sim};

/// Each cue's sound and volume.
const CUES: [(Cue, &str, f32); 14] = [
    (Cue::Bark, "bark", 0.8),
    (Cue::Yip, "yip", 0.6),
    (Cue::Whistle, "whistle", 0.35),
    (Cue::Squeak, "squeak", 0.45),
    (Cue::Growl, "growl", 0.6),
    (Cue::Chomp, "chomp", 0.6),
    (Cue::Snore, "snore", 0.35),
    (Cue::Whine, "whine", 0.3),
    (Cue::Yawn, "yawn", 0.45),
    (Cue::Lap, "lap", 0.35),
    (Cue::Sniff, "sniff", 0.22),
    (Cue::Shake, "shake", 0.5),
    (Cue::Bounce, "bounce", 0.5),
    (Cue::Love, "love", 0.14),
];
/// The beats of a stroke climb a pentatonic scale.
const SCALE: [f32; 6] = [1.0, 1.125, 1.25, 1.5, 1.667, 1.5];
/// A bird may sing once in this many ticks.
const BIRD_TICKS: u32 = 190;

pub struct Sounds {
    cues: Vec<Sound>,
    bird: Sound,
}

impl Sounds {
    pub fn load(host: &Host) -> Result<Self> {
        let cues = CUES.iter().map(|(_, name, _)| host.sound(name)).collect::<Result<_>>()?;
        Ok(Self { cues, bird: host.sound("bird")? })
    }

    pub fn tick(&self, host: &mut Host, sim: &Sim) {
        let random = math::chance(sim.ticks);
        for ((cue, _, volume), sound) in
            CUES.into_iter().zip(&self.cues).filter(|(own, _)| sim.has_cue(own.0))
        {
            let beat = sim.pup.ticks as usize / 20 % SCALE.len();
            let pitch = if cue == Cue::Love { SCALE[beat] } else { 0.94 + 0.12 * random };
            host.mixer().play(sound).volume(volume).pitch(pitch);
        }
        if sim.has_cue(Cue::Love) {
            host.vibrate(Vibration::TAP);
        }
        if sim.ticks.is_multiple_of(BIRD_TICKS) && random < 0.5 {
            host.mixer().play(&self.bird).volume(0.05).pitch(0.8 + 0.6 * random).pan(4.0 * random - 1.0);
        }
    }
}
