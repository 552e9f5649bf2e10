//! What can go wrong.

use alloc::string::String;
use core::fmt;

/// The most characters that are kept of the server's words.
const MOST_MESSAGE_CHARACTERS: usize = 200;

/// A failure, which displays as a sentence for the player.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    /// What kind it is.
    pub kind: ErrorKind,
    message: String,
}

/// The kinds of [`Error`] that a game may want to tell apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// This device cannot go online, or has not been told of a server.
    Unavailable,
    /// The server cannot be reached, or is too busy. It may work later.
    Unreachable,
    /// The server is neither on this machine nor behind TLS, so no password or token goes to it.
    Insecure,
    /// No lobby has that code.
    NoLobby,
    /// The name or the password is wrong.
    WrongPassword,
    /// Another account has that name.
    NameTaken,
    /// The player must sign in again.
    SignedOut,
    /// Anything else, such as a full lobby or a short password. Trying the same again will not help.
    Refused,
}

impl Error {
    /// An error with these words for the player.
    pub fn new(kind: ErrorKind, message: &str) -> Self {
        let plain = message.chars().filter(|character| !character.is_control());
        Self { kind, message: plain.take(MOST_MESSAGE_CHARACTERS).collect() }
    }

    pub(crate) fn unreachable() -> Self {
        Self::new(ErrorKind::Unreachable, "The server cannot be reached.")
    }

    /// What a platform answers in place of sending a password or a token in the clear.
    pub fn insecure() -> Self {
        Self::new(ErrorKind::Insecure, "Accounts need a server whose address starts with https.")
    }

    pub(crate) fn unreadable() -> Self {
        Self::new(ErrorKind::Unreachable, "The server's answer makes no sense. Is it a grapnel-server?")
    }

    /// A refusal, from the server's word for programs and its sentence for players.
    pub(crate) fn refusal(word: &str, message: &str) -> Self {
        let kind = match word {
            "unavailable" | "too_fast" => ErrorKind::Unreachable,
            "no_lobby" => ErrorKind::NoLobby,
            "wrong_password" => ErrorKind::WrongPassword,
            "name_taken" => ErrorKind::NameTaken,
            "signed_out" => ErrorKind::SignedOut,
            _ => ErrorKind::Refused,
        };
        Self::new(kind, message)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl core::error::Error for Error {}

/// Why a message was not sent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SendError {
    /// There has been no [`Event::Connected`](crate::Event::Connected) for that player, or they have gone since.
    NotConnected,
    /// It is longer than [`Channel::most_bytes`](crate::Channel::most_bytes).
    TooLong,
    /// A megabyte of reliable messages is already waiting for that player.
    Full,
}

impl fmt::Display for SendError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::NotConnected => "that player is not connected",
            Self::TooLong => "the message is too long for its channel",
            Self::Full => "too much is already waiting for that player",
        })
    }
}

impl core::error::Error for SendError {}
