//! The half of the mixer that makes samples.

mod bus;
mod oscillator;
mod resampler;
mod track;
mod voice;

use alloc::{boxed::Box, vec::Vec};

use rtrb::Consumer;

use self::bus::{Frame, Gain, Limiter};
use self::track::TrackPlayer;
use self::voice::VoicePlayer;
use crate::VOICES;
use crate::snapshot::{Packet, Snapshot, TRACKS};
use crate::synthesizer::Rack;

/// The most frames that are mixed at a time.
const CHUNK: usize = 256;

/// Renders what its [`Mixer`](crate::Mixer) describes. It may live on another thread, and never waits, allocates or
/// frees. It uses no doubles.
pub struct Output {
    rate: u32,
    snapshots: triple_buffer::Output<Snapshot>,
    voices: Vec<VoicePlayer>,
    tracks: Box<[TrackPlayer; TRACKS]>,
    synthesizers: Rack,
    master: Option<Gain>,
    limiter: Limiter,
    mix: Box<[Frame; CHUNK]>,
}

impl Output {
    pub(crate) fn new(
        rate: u32,
        snapshots: triple_buffer::Output<Snapshot>,
        packets: [Consumer<Packet>; TRACKS],
        synthesizers: Rack,
    ) -> Self {
        Self {
            rate,
            snapshots,
            voices: (0..VOICES).map(|_| VoicePlayer::default()).collect(),
            tracks: Box::new(packets.map(TrackPlayer::new)),
            synthesizers,
            master: None,
            limiter: Limiter::default(),
            mix: Box::new([[0.0; 2]; CHUNK]),
        }
    }

    /// Frames a second.
    pub fn rate(&self) -> u32 {
        self.rate
    }

    /// Fills `frames` (left, right) with what comes next.
    pub fn render(&mut self, frames: &mut [[i16; 2]]) {
        for chunk in frames.chunks_mut(CHUNK) {
            self.render_chunk(chunk);
        }
    }

    fn render_chunk(&mut self, frames: &mut [[i16; 2]]) {
        self.synthesizers.exchange();
        if !self.snapshots.update() && self.master.is_none() {
            frames.fill([0; 2]);
            return;
        }
        let snapshot = self.snapshots.output_buffer();
        let period = 1.0 / self.rate as f32;
        let mix = &mut self.mix[..frames.len()];
        mix.fill([0.0; 2]);

        for (voice, state) in self.voices.iter_mut().zip(&snapshot.voices) {
            voice.add_to(mix, state, period);
        }
        for (track, state) in self.tracks.iter_mut().zip(&snapshot.tracks) {
            track.add_to(mix, state, period);
        }
        for synthesizer in self.synthesizers.playing.iter_mut().flatten() {
            let goal = if synthesizer.is_dropped() { 0.0 } else { snapshot.synthesizer_volume };
            let mut gain = Gain([synthesizer.gain.unwrap_or(goal); 2]);
            let mut ramp = gain.ramp_to([goal; 2], frames.len(), period);
            synthesizer.gain = Some(gain.0[0]);
            frames.fill([0; 2]);
            (synthesizer.render)(frames);
            for (sum, frame) in mix.iter_mut().zip(&*frames) {
                ramp.add(sum, [frame[0].into(), frame[1].into()]);
            }
        }

        let volume = [snapshot.master_volume; 2];
        let ramp = self.master.get_or_insert(Gain(volume)).ramp_to(volume, frames.len(), period);
        self.limiter.write(mix, ramp, period, frames);
    }
}
