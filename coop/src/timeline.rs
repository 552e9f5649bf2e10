//! The states that a guest has had from the host, and the moment among them that it shows.

use alloc::collections::VecDeque;

use crate::SEND_INTERVAL;

/// Ticks by which the moment shown trails the newest state, on average. One snapshot can be lost without a halt.
const DELAY: f32 = 2.0 * SEND_INTERVAL as f32;
/// The share of its distance from that delay by which the clock is sped up or slowed each tick.
const PULL: f32 = 0.02;
/// Further behind than this many ticks, the clock jumps.
const MOST_DELAY: f32 = 4.0 * DELAY;
/// Enough states to span that.
const MOST_STATES: usize = 16;

pub struct Timeline<S> {
    /// With the host's tick for each, oldest first.
    states: VecDeque<(u32, S)>,
    /// Ticks from the moment shown to the newest state.
    delay: f32,
}

impl<S> Timeline<S> {
    pub fn new() -> Self {
        Self { states: VecDeque::new(), delay: DELAY }
    }

    /// `tick` is later than any before it.
    pub fn push(&mut self, tick: u32, state: S) {
        if let Some((newest, _)) = self.states.back() {
            self.delay += (tick - newest) as f32;
        }
        if self.delay > MOST_DELAY {
            self.delay = DELAY;
        }
        if self.states.len() == MOST_STATES {
            self.states.pop_front();
        }
        self.states.push_back((tick, state));
    }

    /// Moves on by about a tick. Gives the states on each side of the new moment, and its share of the way between them.
    pub fn advance(&mut self) -> Option<([&S; 2], f32)> {
        self.delay = (self.delay - 1.0 - PULL * (self.delay - DELAY)).max(0.0);
        let newest = self.states.back()?.0;
        let age = |index: usize| (newest - self.states[index].0) as f32;
        let after = (0..self.states.len()).find(|&index| age(index) <= self.delay)?;
        let before = after.saturating_sub(1);
        let share =
            if before == after { 1.0 } else { (age(before) - self.delay) / (age(before) - age(after)) };
        Some(([&self.states[before].1, &self.states[after].1], share))
    }
}
