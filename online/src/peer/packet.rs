//! What two players' copies of this crate say to each other.

use alloc::string::String;

use serde::{Deserialize, Serialize};

/// Real descriptions and candidates are about a tenth as long as these.
const MOST_SDP_BYTES: usize = 8 << 10;
const MOST_CANDIDATE_BYTES: usize = 2 << 10;

/// One message on a data channel or through the relay, in postcard's format.
#[derive(Debug, Serialize, Deserialize)]
pub enum Packet<'a> {
    /// Starts a session. It goes only through the relay, where an older one cannot overtake it.
    Hello {
        /// The sender's random number, which is new whenever it has forgotten the session.
        nonce: u32,
        /// The receiver's, if the sender has heard it.
        echo: Option<u32>,
        /// Whether the sender has yet to hear its own number echoed.
        wants_reply: bool,
    },
    Session {
        /// The two random numbers, combined.
        session: u32,
        /// How many bytes of the receiver's stream the sender has.
        acknowledged: u64,
        /// Whether the sender hears the receiver on the direct path.
        hears_direct: bool,
        #[serde(borrow)]
        body: Body<'a>,
    },
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Body<'a> {
    /// Nothing but the acknowledgement.
    Empty,
    Unreliable(&'a [u8]),
    /// A part of the stream of reliable messages.
    Segment {
        offset: u64,
        bytes: &'a [u8],
    },
    /// Shows that a path works, and measures it.
    Heartbeat {
        /// The sender's clock.
        sent_at: u64,
        /// The receiver's last `sent_at`, plus the time since that arrived.
        echo: Option<u64>,
    },
}

/// A step in opening a direct path, as JSON in the server's `signal`.
#[derive(Serialize, Deserialize)]
pub struct Signal {
    pub session: u32,
    /// Counts the offers of the session.
    pub attempt: u32,
    pub step: Step,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Step {
    Offer(String),
    Answer(String),
    Candidate(String),
}

impl Step {
    /// Whether it asks only for data channels, at a usual length. Nothing else reaches a WebRTC library, so another player
    /// cannot have sound or video decoded.
    pub fn is_plain(&self) -> bool {
        match self {
            Self::Offer(sdp) | Self::Answer(sdp) => {
                let mut media = sdp.split(['\r', '\n']).filter(|line| line.trim_start().starts_with("m="));
                let is_data = media.next().is_some_and(|line| line.starts_with("m=application "));
                is_data && media.next().is_none() && sdp.len() <= MOST_SDP_BYTES
            }
            Self::Candidate(candidate) => candidate.len() <= MOST_CANDIDATE_BYTES,
        }
    }
}
