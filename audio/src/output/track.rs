//! One piece of music, as the sound thread sees it.

use rtrb::Consumer;

use super::bus::{Frame, Gain, Tail};
use super::resampler::{Resampler, Window};
use crate::snapshot::{Packet, TrackState};

pub(super) struct TrackPlayer {
    packets: Consumer<Packet>,
    serial: u32,
    /// It is `None` until the piece's first frame.
    gain: Option<Gain>,
    /// The last frame that it added.
    last: Frame,
    tail: Tail,
    resampler: Resampler,
}

impl TrackPlayer {
    pub fn new(packets: Consumer<Packet>) -> Self {
        Self {
            packets,
            serial: 0,
            gain: None,
            last: [0.0; 2],
            tail: Tail::default(),
            resampler: Resampler::default(),
        }
    }

    pub fn add_to(&mut self, mix: &mut [Frame], state: &TrackState, period: f32) {
        if self.serial != state.serial {
            self.serial = state.serial;
            self.gain = None;
            self.tail.take_over(&mut self.last);
            self.resampler = Resampler::default();
        }
        while self.packets.peek().is_ok_and(|packet| packet.serial < state.serial) {
            let _ = self.packets.pop();
        }
        let done = self.add_music(mix, state, period);
        let (played, rest) = mix.split_at_mut(done);
        self.tail.add_to(played, period);
        if !rest.is_empty() {
            self.tail.take_over(&mut self.last);
            self.tail.add_to(rest, period);
        }
    }

    /// Returns how many frames it added to.
    fn add_music(&mut self, mix: &mut [Frame], state: &TrackState, period: f32) -> usize {
        if state.held && self.gain.is_none_or(Gain::is_silent) {
            return 0;
        }
        let goal = [if state.held { 0.0 } else { state.gain }; 2];
        let mut gain = self.gain.unwrap_or(if state.fades_in { Gain::default() } else { Gain(goal) });
        let ramp = gain.ramp_to(goal, mix.len(), period);
        let refill = |window: &mut Window| {
            // The next piece's packets can arrive before the snapshot that announces it.
            let Some(packet) = self.packets.peek().ok().filter(|packet| packet.serial == state.serial) else {
                return false;
            };
            window.load(&packet.blocks[..packet.channels.into()], packet.frames.into());
            self.packets.pop().is_ok()
        };
        let done = self.resampler.add_to(mix, state.rate as f32 * period, ramp, &mut self.last, refill);
        if done > 0 {
            // Music that ran dry waits for more, and then fades in where it left off.
            self.gain = Some(if done == mix.len() { gain } else { Gain::default() });
        } else if self.gain.is_some() {
            self.gain = Some(Gain::default());
        }
        done
    }
}
