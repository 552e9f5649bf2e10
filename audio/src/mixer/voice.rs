//! One playing sound or tone, as the game sees it.

use glam::Vec3;
use grapnel_sim::DT;
use grapnel_sim::math::{self, Norm, max, min};

use super::MAX_VOLUME;
use crate::snapshot::{Playback, Signal, VoiceState};
use crate::within;

/// Seconds for which a voice that has ended is kept, since the speaker is somewhat behind the game.
const LINGER: f32 = 0.5;
/// How far to one side a placed voice can be. The far ear still hears a little.
const WIDEST_PAN: f32 = 0.8;

/// Names a voice from one tick to the next. The default names none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct VoiceId {
    pub(super) index: u8,
    pub(super) serial: u32,
}

/// Changes one playing sound or tone. The calls can be chained.
pub struct Voice<'a> {
    pub(super) id: VoiceId,
    pub(super) slot: Option<&'a mut Slot>,
}

impl Voice<'_> {
    /// Sets its volume, from zero to four. It starts at one.
    pub fn volume(self, volume: f32) -> Self {
        self.change(|slot| slot.volume = within(volume, 0.0, MAX_VOLUME))
    }

    /// Sets its speed, from 1/16 to 16: at two it is an octave higher and half as long. It starts at one.
    pub fn pitch(self, pitch: f32) -> Self {
        self.change(|slot| slot.pitch = within(pitch, 1.0 / 16.0, 16.0))
    }

    /// Sets it between the left speaker (−1) and the right one (1), wherever the listener is. It starts at zero.
    pub fn pan(self, pan: f32) -> Self {
        self.change(|slot| slot.place = Place::Pan(within(pan, -1.0, 1.0)))
    }

    /// Places it in the world, so that its side and loudness follow the [listener](super::Mixer::set_listener).
    pub fn at(self, position: Vec3) -> Self {
        self.change(|slot| slot.place = Place::World(position))
    }

    /// Sets how far it carries when it is placed: it has its full volume within `near` metres, and is silent beyond
    /// `far`. They start at 4 and 60.
    pub fn range(self, near: f32, far: f32) -> Self {
        self.change(|slot| {
            slot.near = within(near, 0.01, 1e5);
            slot.far = within(far, slot.near * 1.01, 1e6);
        })
    }

    /// Makes it repeat until it is stopped, or with `false` play on to its end.
    pub fn looping(self, looping: bool) -> Self {
        self.change(|slot| slot.looping = looping)
    }

    /// Ends it, with a fade just long enough not to click.
    pub fn stop(self) {
        self.change(Slot::stop);
    }

    /// The name by which [`Mixer::voice`](super::Mixer::voice) finds it again.
    pub fn id(self) -> VoiceId {
        self.id
    }

    fn change(mut self, change: impl FnOnce(&mut Slot)) -> Self {
        if let Some(slot) = &mut self.slot {
            change(slot);
        }
        self
    }
}

pub(super) struct Listener {
    pub position: Vec3,
    /// A unit vector through the right ear.
    pub right: Vec3,
}

#[derive(Clone, Copy)]
enum Place {
    Pan(f32),
    World(Vec3),
}

impl Default for Place {
    fn default() -> Self {
        Self::Pan(0.0)
    }
}

/// Room for one voice.
#[derive(Default)]
pub(super) struct Slot {
    serial: u32,
    signal: Option<Signal>,
    /// The signal's length in seconds.
    length: f32,
    volume: f32,
    pitch: f32,
    place: Place,
    near: f32,
    far: f32,
    looping: bool,
    pub paused: bool,
    stopped: bool,
    age: f32,
    position: f32,
    /// Seconds since it ended or was stopped.
    ended: Option<f32>,
}

impl Slot {
    pub fn new(serial: u32, signal: Signal) -> Self {
        Self {
            serial,
            length: signal.seconds(),
            signal: Some(signal),
            volume: 1.0,
            pitch: 1.0,
            near: 4.0,
            far: 60.0,
            ..Self::default()
        }
    }

    pub fn is_playing(&self, serial: u32) -> bool {
        self.serial == serial && self.signal.is_some() && self.ended.is_none()
    }

    pub fn stop(&mut self) {
        self.stopped = true;
        self.ended.get_or_insert(0.0);
    }

    /// How much would be lost if a new voice took this slot, or `None` if none may.
    pub fn cost_of_replacing(&self, listener: &Listener) -> Option<f32> {
        match self.ended {
            _ if self.signal.is_none() => Some(f32::MIN),
            Some(seconds) => Some(-seconds - DT),
            None if self.looping => None,
            None => {
                let [left, right] = self.gains(listener);
                Some(max(left, right) * (1.0 - self.position / self.length))
            }
        }
    }

    pub fn tick(&mut self) {
        if self.signal.is_none() || (self.paused && !self.stopped) {
            return;
        }
        self.age += DT;
        self.position += DT * self.pitch;
        match &mut self.ended {
            Some(seconds) if *seconds >= LINGER => *self = Self::default(),
            Some(seconds) => *seconds += DT,
            None if self.looping => {
                self.position = match &self.signal {
                    Some(Signal::Tone(tone)) => min(self.position, tone.release_start()),
                    _ => math::fract(self.position / self.length) * self.length,
                }
            }
            None if self.position >= self.length => self.ended = Some(0.0),
            None => {}
        }
    }

    /// Brings `state`, which is a few ticks old, up to date.
    pub fn describe(&self, listener: &Listener, volume: f32, state: &mut VoiceState) {
        if state.serial != self.serial {
            state.serial = self.serial;
            state.signal.clone_from(&self.signal);
        }
        if self.signal.is_some() {
            state.playback = Playback {
                gains: self.gains(listener).map(|gain| gain * volume),
                pitch: self.pitch,
                looping: self.looping,
                held: self.paused || self.stopped,
                age: self.age,
                position: self.position,
            };
        }
    }

    fn gains(&self, listener: &Listener) -> [f32; 2] {
        let (loudness, pan) = match self.place {
            Place::Pan(pan) => (1.0, pan),
            Place::World(position) => {
                let offset = position - listener.position;
                let distance = offset.norm();
                if !(..self.far).contains(&distance) {
                    return [0.0; 2];
                }
                // Loudness halves as the distance doubles, and is tapered over the outer half of the range.
                let taper = math::ramp(self.far, max(self.near, 0.5 * self.far), distance);
                // Within a metre it moves to the middle, so it does not jump across as the listener passes through.
                let side = offset.dot(listener.right) / max(distance, 1.0);
                (taper * self.near / max(distance, self.near), WIDEST_PAN * side)
            }
        };
        [1.0 - pan, 1.0 + pan].map(|share| self.volume * loudness * min(share, 1.0))
    }
}
