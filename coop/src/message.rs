//! What peers say to each other, in postcard's format.

use alloc::vec::Vec;
use core::fmt;

use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::{Identity, MOST_EVENTS, MOST_PENDING, MOST_PLAYERS, MOST_STATE_BYTES, PeerId};

/// Changes when a message does.
pub const PROTOCOL: u16 = 1;
/// The longest message that is read.
pub const MOST_BYTES: usize = 16_000;
/// The longest that fits one datagram. A longer one goes by the reliable channel.
const MOST_UNRELIABLE_BYTES: usize = 1_100;

/// How a packet must travel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Channel {
    /// It arrives once and in order, unless the connection ends.
    Reliable,
    /// It may be lost, late or repeated.
    Unreliable,
}

/// Bytes to send.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Packet {
    /// Who they are for.
    pub to: PeerId,
    /// How they must travel.
    pub channel: Channel,
    /// Up to 1,100 on the unreliable channel, and 16,000 on the other.
    pub bytes: Vec<u8>,
}

/// Why a host will not have a guest. It displays as a sentence for the guest's player.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Refusal {
    /// Their programs differ.
    Version,
    /// Their content differs.
    Content,
    /// Every player is taken.
    Full,
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Version => "The host has another version of the game. You both need the same one.",
            Self::Content => "The host has another campaign, or another version of this one.",
            Self::Full => "That game already has four players.",
        })
    }
}

/// The first two variants keep their places and their fields in every version, so that any two can refuse each other.
///
/// A `stream` counts a guest's attempts to join. What belongs to an earlier attempt is dropped.
#[derive(Serialize, Deserialize)]
pub enum Message<'a> {
    /// A guest asks to play, until a snapshot comes. `rest` is a [`Request`].
    Hello {
        protocol: u16,
        identity: Identity,
        rest: &'a [u8],
    },
    Refused(Refusal),
    /// The host has no record of this stream, so the guest must say hello again.
    UnknownStream(u8),
    Intents(Intents<'a>),
    Snapshot(Snapshot<'a>),
    /// One event after another.
    Events(&'a [u8]),
}

#[derive(Serialize, Deserialize)]
pub struct Request<'a> {
    pub stream: u8,
    pub players: u8,
    /// The guest's last world, for a host that has none.
    pub world: Option<&'a [u8]>,
}

/// Every intent that the host is not known to have, so that the next packet makes up for a lost one.
#[derive(Serialize, Deserialize)]
pub struct Intents<'a> {
    pub stream: u8,
    /// The tick of the newest snapshot that the guest has.
    pub acknowledged: u32,
    /// How many ticks of intents came before these.
    pub first: u32,
    /// From [`encode_intents`].
    pub runs: &'a [u8],
}

#[derive(Serialize, Deserialize)]
pub struct Snapshot<'a> {
    pub stream: u8,
    pub tick: u32,
    /// How many ticks older the baseline is; zero if there is none.
    pub baseline_age: u16,
    /// How many of the guest's ticks the world includes, and how many more the host holds.
    pub applied: u32,
    pub queued: u8,
    /// The world in LZ4, with the baseline as its dictionary. Unlike a byte-wise difference, that stays small when a
    /// number grows by a byte and moves all that follows.
    pub delta: &'a [u8],
}

impl<'a> Message<'a> {
    pub fn decode(bytes: &'a [u8]) -> Option<Self> {
        if bytes.len() > MOST_BYTES {
            return None;
        }
        postcard::from_bytes(bytes).ok()
    }

    pub fn packet(&self, to: PeerId) -> Packet {
        let bytes = encode(self);
        let may_be_lost = matches!(self, Self::UnknownStream(_) | Self::Intents(_) | Self::Snapshot(_));
        let is_unreliable = may_be_lost && bytes.len() <= MOST_UNRELIABLE_BYTES;
        Packet { to, channel: if is_unreliable { Channel::Unreliable } else { Channel::Reliable }, bytes }
    }
}

pub fn encode(value: &impl Serialize) -> Vec<u8> {
    postcard::to_allocvec(value).expect("messages, intents and events are plain data")
}

pub fn compress(world: &[u8], baseline: &[u8]) -> Vec<u8> {
    lz4_flex::block::compress_with_dict(world, baseline)
}

pub fn decompress(delta: &[u8], baseline: &[u8]) -> Option<Vec<u8>> {
    let mut world = lz4_flex::block::decompress_with_dict(delta, MOST_STATE_BYTES, baseline).ok()?;
    world.shrink_to_fit();
    Some(world)
}

/// One tick's intents, for each of a peer's players in turn.
pub type TickIntents<I> = [I; MOST_PLAYERS];

/// Writes runs of equal ticks: a count, then an intent for each of `players`.
pub fn encode_intents<I: Serialize + PartialEq>(ticks: &[TickIntents<I>], players: usize) -> Vec<u8> {
    let mut bytes = Vec::new();
    for run in ticks.chunk_by(|a, b| a == b) {
        bytes.push(run.len() as u8);
        bytes.extend(run[0].iter().take(players).flat_map(encode));
    }
    bytes
}

pub fn decode_intents<I: DeserializeOwned + Copy + Default>(
    mut bytes: &[u8],
    players: usize,
) -> Option<Vec<TickIntents<I>>> {
    let mut ticks = Vec::new();
    while let [count, rest @ ..] = bytes {
        bytes = rest;
        let mut tick = TickIntents::default();
        for intent in tick.iter_mut().take(players) {
            (*intent, bytes) = postcard::take_from_bytes(bytes).ok()?;
        }
        let total = ticks.len() + usize::from(*count);
        if total > MOST_PENDING {
            return None;
        }
        ticks.resize(total, tick);
    }
    Some(ticks)
}

/// Reads events up to the first that is damaged.
pub fn decode_events<E: DeserializeOwned>(mut bytes: &[u8]) -> impl Iterator<Item = E> {
    let next = move || {
        let (event, rest) = postcard::take_from_bytes(bytes).ok().filter(|_| !bytes.is_empty())?;
        bytes = rest;
        Some(event)
    };
    core::iter::from_fn(next).take(MOST_EVENTS)
}
