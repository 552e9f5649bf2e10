//! What the [`Mixer`](crate::Mixer) tells the [`Output`](crate::Output).
//!
//! The `Output` only borrows a snapshot. The `Mixer` overwrites it later, so a sound's memory is always freed on the
//! game's thread.

use crate::adpcm::Block;
use crate::{Sound, Tone, VOICES};

/// Two pieces of music play during a cross-fade.
pub(crate) const TRACKS: usize = 2;

/// Anything that a voice can play. It is made from a `&`[`Sound`] or a [`Tone`].
#[derive(Clone, Debug)]
pub struct Playable(pub(crate) Signal);

#[derive(Clone, Debug)]
pub(crate) enum Signal {
    Sound(Sound),
    Tone(Tone),
}

impl Signal {
    pub fn seconds(&self) -> f32 {
        match self {
            Self::Sound(sound) => sound.format.seconds(),
            Self::Tone(tone) => tone.seconds(),
        }
    }
}

impl From<&Sound> for Playable {
    fn from(sound: &Sound) -> Self {
        Self(Signal::Sound(sound.clone()))
    }
}

impl From<Tone> for Playable {
    fn from(tone: Tone) -> Self {
        Self(Signal::Tone(tone.sanitized()))
    }
}

impl From<&Tone> for Playable {
    fn from(tone: &Tone) -> Self {
        (*tone).into()
    }
}

#[derive(Clone, Default)]
pub(crate) struct Snapshot {
    pub voices: [VoiceState; VOICES],
    pub tracks: [TrackState; TRACKS],
    pub master_volume: f32,
    pub synthesizer_volume: f32,
}

#[derive(Clone, Default)]
pub(crate) struct VoiceState {
    /// Changes whenever `signal` does. It is zero when there is none.
    pub serial: u32,
    pub signal: Option<Signal>,
    pub playback: Playback,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Playback {
    /// Left and right.
    pub gains: [f32; 2],
    pub pitch: f32,
    pub looping: bool,
    /// The voice fades out, and then keeps its place.
    pub held: bool,
    /// Seconds for which it has played by the game's clock.
    pub age: f32,
    /// How many seconds into the signal it is by the game's clock.
    pub position: f32,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct TrackState {
    /// Counts the pieces that the track has begun.
    pub serial: u32,
    pub rate: u32,
    pub gain: f32,
    /// Whether the gain is part of a fade from silence.
    pub fades_in: bool,
    /// The track fades out, and then keeps its place.
    pub held: bool,
}

/// A block of music on its way to the `Output`.
#[derive(Clone, Copy)]
pub(crate) struct Packet {
    /// The [`TrackState::serial`] that it belongs to.
    pub serial: u32,
    pub channels: u8,
    pub frames: u8,
    pub blocks: [Block; 2],
}
