//! What every part of the logic shares.

use alloc::boxed::Box;
use alloc::string::String;

use serde::Serialize;

use crate::event::Events;
use crate::platform::{Command, Handle, Platform};

/// The most that the clock moves in one poll. A game that has stood still must not blame others for the silence.
const LONGEST_STEP_MS: u64 = 1000;

pub(crate) struct Context {
    pub platform: Box<dyn Platform>,
    pub events: Events,
    /// Milliseconds for which the game has been polling.
    pub now: u64,
    last_reading: u64,
    last_handle: Handle,
}

impl Context {
    pub fn new(mut platform: Box<dyn Platform>) -> Self {
        let last_reading = platform.now();
        let last_handle = platform.random();
        Self { platform, events: Events::default(), now: 0, last_reading, last_handle }
    }

    pub fn read_clock(&mut self) {
        let reading = self.platform.now();
        self.now += reading.saturating_sub(self.last_reading).min(LONGEST_STEP_MS);
        self.last_reading = reading;
    }

    pub fn since(&self, moment: u64) -> u64 {
        self.now.saturating_sub(moment)
    }

    pub fn new_handle(&mut self) -> Handle {
        self.last_handle = self.last_handle.wrapping_add(1);
        self.last_handle
    }

    pub fn run(&mut self, command: Command) {
        self.platform.run(command);
    }
}

pub(crate) fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("messages are plain data")
}
