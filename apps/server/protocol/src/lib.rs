//! What a game and `grapnel-server` say to each other over a lobby's WebSocket, and the limits that both keep.
//!
//! A text message is a [`ToServer`] or a [`FromServer`] as JSON. A binary message is relayed: its first byte is the
//! [`PlayerId`] that it is for, or [`EVERYONE`], and the server replaces that with the sender's.
#![no_std]

extern crate alloc;

use alloc::string::String;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

/// Where the WebSocket is.
pub const LOBBY_PATH: &str = "/api/lobby";
/// The characters of a lobby's code. None is easily taken for another.
pub const CODE_ALPHABET: &str = "23456789ABCDEFGHJKMNPQRSTUVWXYZ";
/// How many characters a lobby's code has.
pub const CODE_LENGTH: usize = 6;
/// The most players that a lobby can hold.
pub const MOST_PLAYERS: u8 = 8;
/// The most characters in the name of a player or an account.
pub const MOST_NAME_CHARACTERS: usize = 32;
/// The fewest characters in a password.
pub const FEWEST_PASSWORD_CHARACTERS: usize = 8;
/// The most characters in a password.
pub const MOST_PASSWORD_CHARACTERS: usize = 256;
/// The most bytes in a WebSocket message of either kind that is sent to the server.
pub const MOST_MESSAGE_BYTES: usize = 64 * 1024;
/// The most bytes in a save's `data`, as JSON.
pub const MOST_SAVE_BYTES: usize = 256 * 1024;

/// A player's number in a lobby, from 1. It stays the same when they rejoin.
pub type PlayerId = u8;
/// As the first byte of a binary message, sends it to all the other players.
pub const EVERYONE: PlayerId = 0;

/// What a game says. Its first message is `Create`, `Join` or `Rejoin`, and no later one is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum ToServer {
    /// Makes a lobby, and becomes its host.
    Create {
        /// Any text that names the game and its version. Only those who give the same can join.
        game: String,
        /// The player's name.
        name: String,
        /// How many players the lobby holds, from 2 to [`MOST_PLAYERS`].
        capacity: u8,
    },
    /// Enters a lobby as a new player.
    Join {
        /// As in `Create`.
        game: String,
        /// The player's name.
        name: String,
        /// The lobby's code. Letter case, spaces and hyphens do not matter.
        code: String,
    },
    /// Comes back as the same player.
    Rejoin {
        /// The lobby's code.
        code: String,
        /// The secret from `Welcome`.
        secret: String,
    },
    /// Says whether this player is ready to start.
    Ready {
        /// Whether they are.
        ready: bool,
    },
    /// The host starts the game, once every other connected player is ready.
    Start,
    /// The host keeps new players out, or lets them in again.
    Lock {
        /// Whether they are kept out.
        locked: bool,
    },
    /// The host removes another player.
    Kick {
        /// Who goes.
        player: PlayerId,
    },
    /// The host makes another connected player the host.
    PassHost {
        /// The new host.
        player: PlayerId,
    },
    /// Sends text, such as a WebRTC offer, to one player.
    Signal {
        /// Who gets it.
        to: PlayerId,
        /// The server does not read this.
        data: String,
    },
    /// Asks for a `Pong`, since a page cannot see the WebSocket's own pings.
    Ping,
    /// Gives up the player's place for good.
    Leave,
}

/// What the server says.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum FromServer {
    /// The answer to the first message. A `Lobby` always comes next.
    Welcome {
        /// What others join with.
        code: String,
        /// This player's number.
        you: PlayerId,
        /// What this player rejoins with.
        secret: String,
        /// The STUN and TURN servers that the operator has named.
        ice_servers: Vec<IceServer>,
    },
    /// The whole lobby, whenever any of it changes.
    Lobby(Lobby),
    /// Another player's `Signal`.
    Signal {
        /// Who sent it.
        from: PlayerId,
        /// What they sent.
        data: String,
    },
    /// The answer to `Ping`.
    Pong,
    /// A refusal. If it ends the connection, a code from [`close`] follows.
    Error {
        /// A word for programs, such as `lobby_full`.
        error: String,
        /// A sentence for the player.
        message: String,
    },
}

/// A lobby, as all its players see it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Lobby {
    /// Who owns the game.
    pub host: PlayerId,
    /// Starts at 1, and grows whenever the host changes.
    pub term: u32,
    /// How many players it holds.
    pub capacity: u8,
    /// Whether the host has started the game.
    pub started: bool,
    /// Whether new players are kept out.
    pub locked: bool,
    /// In the order that they joined.
    pub players: Vec<Player>,
}

/// One who has a place in a lobby.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Player {
    /// Their number.
    pub id: PlayerId,
    /// Plain text, which need not be unique.
    pub name: String,
    /// Whether they have said that they are ready.
    pub ready: bool,
    /// Whether they have a WebSocket now.
    pub connected: bool,
    /// How often they have rejoined. Messages to or from them may have been lost each time.
    pub rejoins: u32,
}

/// A STUN or TURN server, in the form that `RTCPeerConnection` takes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct IceServer {
    /// Such as `stun:example.org:3478`.
    pub urls: Vec<String>,
    /// For TURN.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub username: Option<String>,
    /// For TURN.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub credential: Option<String>,
}

/// The codes that the server closes a WebSocket with.
pub mod close {
    /// The player left.
    pub const LEFT: u16 = 1000;
    /// The server is stopping, is full, has lost its database, or could not deliver a message.
    pub const TRY_AGAIN: u16 = 1013;
    /// A message made no sense, or was too large.
    pub const BAD_MESSAGE: u16 = 4000;
    /// The lobby cannot be entered.
    pub const REFUSED: u16 = 4001;
    /// The player has rejoined on another connection.
    pub const REPLACED: u16 = 4002;
    /// The host removed the player.
    pub const KICKED: u16 = 4003;
    /// The lobby has reached its greatest age.
    pub const EXPIRED: u16 = 4004;
    /// The player went beyond a rate limit.
    pub const TOO_FAST: u16 = 4029;

    /// Whether a game should rejoin by itself after this code, which may also be its own for a lost connection.
    pub fn should_rejoin(code: u16) -> bool {
        !matches!(code, LEFT | BAD_MESSAGE..=EXPIRED)
    }
}
