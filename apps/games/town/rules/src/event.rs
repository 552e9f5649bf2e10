//! Things that happen in a tick, for sound, effects and the interface.

use crate::wire::Side;

/// Something that happened in the last tick.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Event {
    /// A hook left the hip.
    Fired(Side),
    /// A hook took hold.
    Bit(Side),
    /// A wire let go.
    Released(Side),
    /// A wire's button was pressed with nothing in reach.
    Missed(Side),
    /// The player jumped from the ground.
    Jumped,
    /// A press of gas in the air.
    Burst,
    /// A press of gas with too little in the tank.
    Empty,
    /// A running foot came down.
    Step(Side),
    /// The player came down on the ground, at this speed into it.
    Landed(f32),
    /// The player hit a wall or a giant, at this speed into it.
    Struck(f32),
    /// The blades swung.
    Slashed,
    /// The nape of this giant was cut.
    Cut(usize),
    /// This giant hit the ground.
    Toppled(usize),
    /// A depot filled the tank.
    Refilled,
    /// The last giant was cut, and the clock stopped.
    Finished,
    /// The player fell out of a level that has a hole in it, and is back at the start.
    Respawned,
}

/// One tick's events, in a fixed space.
#[derive(Clone, Debug)]
pub(crate) struct Events {
    list: [Event; Self::ROOM],
    count: usize,
}

impl Events {
    const ROOM: usize = 16;
    pub const NONE: Self = Self { list: [Event::Jumped; Self::ROOM], count: 0 };

    pub fn clear(&mut self) {
        self.count = 0;
    }

    pub fn push(&mut self, event: Event) {
        if let Some(slot) = self.list.get_mut(self.count) {
            *slot = event;
            self.count += 1;
        }
    }

    pub fn as_slice(&self) -> &[Event] {
        &self.list[..self.count]
    }
}
