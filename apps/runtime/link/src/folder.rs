//! Connections as files in a folder that both ends can reach, for a device with no network.
//!
//! The desk writes a random id to the file `call`, which the device takes. Then each end writes numbered *packets*,
//! `ID-N.in` toward the device and `ID-N.out` toward the desk, and the other takes them in order. An empty packet
//! ends the connection. Each file is written under another name and then renamed, so none is seen half made.

use alloc::{format, string::String, vec::Vec};

use crate::Error;

/// The name of the folder, inside the game's.
pub const FOLDER: &str = "link";
/// The file that asks for a connection.
pub const CALL: &str = "call";
/// What a file's name ends with while it is being written.
pub const UNFINISHED: &str = ".part";

/// The folder, as one end sees it.
pub trait Mailbox {
    /// Reads a file and removes it, if it is there. One over [`MOST_STREAM_BYTES`](crate::MOST_STREAM_BYTES) is an
    /// error.
    fn take(&self, name: &str) -> Result<Option<Vec<u8>>, Error>;

    /// Makes a file appear whole.
    fn put(&self, name: &str, bytes: &[u8]) -> Result<(), Error>;
}

/// One end of one connection. Its methods wait for the folder, so a device calls them on a thread of their own.
pub struct Connection {
    id: u32,
    /// The extensions of the packets that this end sends, and of those that it receives.
    sends: &'static str,
    receives: &'static str,
    sent: u32,
    received: u32,
}

impl Connection {
    /// The desk's end.
    pub fn call(mailbox: &impl Mailbox, id: u32) -> Result<Self, Error> {
        mailbox.put(CALL, &id.to_le_bytes())?;
        Ok(Self { id, sends: "in", receives: "out", sent: 0, received: 0 })
    }

    /// The device's end, if a desk has called.
    pub fn answer(mailbox: &impl Mailbox) -> Option<Self> {
        let id = u32::from_le_bytes(mailbox.take(CALL).ok()??.try_into().ok()?);
        Some(Self { id, sends: "out", receives: "in", sent: 0, received: 0 })
    }

    /// Whether a packet has come.
    pub fn is_answered(&self) -> bool {
        self.received > 0
    }

    /// Sends a packet. An empty one ends the connection.
    pub fn send(&mut self, mailbox: &impl Mailbox, packet: &[u8]) -> Result<(), Error> {
        mailbox.put(&self.name(self.sent, self.sends), packet)?;
        self.sent += 1;
        Ok(())
    }

    /// The next packet, if it has come.
    pub fn receive(&mut self, mailbox: &impl Mailbox) -> Result<Option<Vec<u8>>, Error> {
        let Some(packet) = mailbox.take(&self.name(self.received, self.receives))? else { return Ok(None) };
        self.received += 1;
        if packet.is_empty() { Err(Error::Closed) } else { Ok(Some(packet)) }
    }

    fn name(&self, number: u32, extension: &str) -> String {
        format!("{:08x}-{number}.{extension}", self.id)
    }
}

/// Whether a file's name is that of a packet.
pub fn is_packet(name: &str) -> bool {
    let name = name.strip_suffix(UNFINISHED).unwrap_or(name);
    let parts = name.strip_suffix(".in").or(name.strip_suffix(".out")).and_then(|stem| stem.split_once('-'));
    parts.is_some_and(|(id, number)| {
        id.len() == 8 && u32::from_str_radix(id, 16).is_ok() && number.parse::<u32>().is_ok()
    })
}
