//! What a game is told.

use alloc::collections::VecDeque;
use alloc::vec::Vec;

use crate::{Error, PlayerId};

/// Nothing more is read from the network while the game leaves this much untaken.
const MOST_QUEUED_BYTES: usize = 1 << 20;

/// How a message travels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Channel {
    /// Each arrives once and in order, from [`Event::Connected`] until [`Event::Disconnected`].
    Reliable,
    /// Each arrives once or never, in any order, and none waits for another.
    Unreliable,
}

impl Channel {
    /// The length of the longest message. An unreliable one fits in one UDP datagram.
    pub const fn most_bytes(self) -> usize {
        match self {
            Self::Reliable => 64 << 10,
            Self::Unreliable => 1100,
        }
    }
}

/// What [`Online::next_event`](crate::Online::next_event) gives.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event {
    /// Messages can now go to this player. They may be new or may have been away, so send them all that they need.
    Connected(PlayerId),
    /// Messages no longer reach this player, and the last few may not have. They may be connected again later.
    Disconnected(PlayerId),
    /// A player has sent this.
    Message {
        /// Who sent it. No player can pass for another.
        from: PlayerId,
        /// How it came.
        channel: Channel,
        /// What they sent, which may be anything.
        bytes: Vec<u8>,
    },
    /// The lobby has this host now. It is also the first event in a lobby.
    HostChanged(PlayerId),
    /// The server has refused something, such as a start before all are ready. The lobby goes on.
    Refused(Error),
    /// The lobby could not be entered, or this player is no longer in it.
    LobbyEnded(Error),
    /// A request about the account has succeeded.
    AccountChanged,
    /// A request about the account has failed, or the server has ended the session.
    AccountFailed(Error),
}

impl Event {
    fn size(&self) -> usize {
        size_of::<Self>() + if let Self::Message { bytes, .. } = self { bytes.len() } else { 0 }
    }
}

/// The events that the game has yet to take.
#[derive(Default)]
pub(crate) struct Events {
    queue: VecDeque<Event>,
    bytes: usize,
}

impl Events {
    pub fn push(&mut self, event: Event) {
        self.bytes += event.size();
        self.queue.push_back(event);
    }

    pub fn pop(&mut self) -> Option<Event> {
        self.queue.pop_front().inspect(|event| self.bytes -= event.size())
    }

    pub fn is_full(&self) -> bool {
        self.bytes >= MOST_QUEUED_BYTES
    }
}
