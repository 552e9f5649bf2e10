//! Mixes samples, synthesised voices and streamed music.
//!
//! ```
//! use grapnel_audio::Tone;
//!
//! let (mut mixer, mut output) = grapnel_audio::channel(22_050);
//!
//! // The game's thread, sixty times a second:
//! mixer.play(Tone::COIN).volume(0.8).pan(-0.5);
//! mixer.tick();
//! mixer.pump();
//!
//! // The sound thread, whenever the speaker wants more:
//! let mut frames = [[0; 2]; 512];
//! output.render(&mut frames);
//! assert_ne!(frames, [[0; 2]; 512]);
//! ```
//!
//! The [`Mixer`] sends the [`Output`] a description of what should be heard now, through a triple buffer. There is no
//! queue of commands, so neither half waits for the other and an `Output` that falls behind has no backlog. The
//! `Mixer` keeps its own clock and learns nothing from the `Output`, so its answers are the same on every target.

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

pub mod adpcm;
mod mixer;
mod music;
mod output;
mod snapshot;
mod sound;
mod synthesizer;
mod tone;

use core::ops::RangeInclusive;

pub use self::mixer::{Mixer, Voice, VoiceId};
pub use self::music::Music;
pub use self::output::Output;
pub use self::snapshot::Playable;
pub use self::sound::{Format, Sound, SoundError};
pub use self::synthesizer::{Synthesizer, SynthesizerControl};
pub use self::tone::{Tone, Wave};

/// How many sounds and tones can play at once, beside the music and the synthesisers.
pub const VOICES: usize = 32;

/// The rates of sounds and of the output, in frames a second.
pub const RATES: RangeInclusive<u32> = 4_000..=384_000;

/// Makes the two halves of a mixer that gives `rate` frames a second. The rate is held within [`RATES`].
pub fn channel(rate: u32) -> (Mixer, Output) {
    /// How far the music is read ahead of the speaker.
    const MUSIC_SECONDS: usize = 2;

    let rate = rate.clamp(*RATES.start(), *RATES.end());
    let (publisher, snapshots) = triple_buffer::triple_buffer(&snapshot::Snapshot::default());
    let packets = MUSIC_SECONDS * rate.min(48_000) as usize / adpcm::BLOCK_FRAMES;
    let (first_feed, first_packets) = rtrb::RingBuffer::new(packets);
    let (second_feed, second_packets) = rtrb::RingBuffer::new(packets);
    let (registry, rack) = synthesizer::channel();
    let mixer = Mixer::new(rate, publisher, [first_feed, second_feed], registry);
    (mixer, Output::new(rate, snapshots, [first_packets, second_packets], rack))
}

/// `value` held within `least..=most`, or `least` if it is not a number.
fn within(value: f32, least: f32, most: f32) -> f32 {
    use grapnel_sim::math::{max, min};
    min(max(value, least), most)
}
