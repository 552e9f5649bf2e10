//! The device's end, which is the same on the desktop and on every console.
//!
//! A shell opens a [`Port`], makes a [`Server`] of it, and calls [`Server::poll`] before each frame. The server asks
//! for whatever is particular to the device through [`Shell`].

mod kept;
mod log;
mod measure;
mod peer;
mod requests;
mod transfer;

use alloc::{boxed::Box, string::String, vec::Vec};

use grapnel_runtime::anyhow::bail;
use grapnel_runtime::hal::{Bytes, Device};
use grapnel_runtime::{Mode, Result, Runner};

use self::peer::{Peer, Stranger};
use self::requests::Service;
use crate::handshake::Greeting;
use crate::message::{Identity, Upload};
use crate::{Key, Listener};

/// The most connections that have shown the key, and the most that have yet to.
pub const MOST_PEERS: usize = 4;
/// A connection is closed once it has been silent for this many microseconds, or has taken as long to show the key.
pub const MOST_SILENCE: u32 = 20_000_000;
/// A longer time between two polls is the device's doing, such as sleep, and is not held against a connection.
const LONGEST_GAP: u32 = 200_000;
/// A poll starts nothing more after this many microseconds.
const POLL_TIME: u32 = 12_000;

/// What a shell opens for the link.
pub struct Port {
    /// Where connections come from.
    pub listener: Box<dyn Listener>,
    /// Bytes that differ in each run of the program, such as random ones or the date. They need not be secret.
    pub seed: [u8; 16],
    /// What the desk is told once it has shown the key.
    pub identity: Identity,
    /// The system's calls.
    pub system: System,
}

/// The few calls that the link makes on the system.
#[derive(Clone, Copy)]
pub struct System {
    /// Microseconds since any fixed moment. It may wrap.
    pub microseconds: fn() -> u32,
    /// Sleeps for about a millisecond.
    pub pause: fn(),
    /// The microseconds that the backend has spent waiting for the display. It may wrap.
    pub display_wait: fn() -> u32,
    /// The bytes of memory in use.
    pub memory: fn() -> Option<u64>,
    /// Whether in play the GPU draws one frame while the CPU builds the next.
    pub is_pipelined: bool,
}

/// What the link asks of the program that it runs in.
pub trait Shell {
    /// The game that is on the screen, or why there is none.
    fn game(&mut self) -> Result<(&mut Runner, &mut Device)>;

    /// Puts the game aside, and starts it anew in `mode`, with these of its own options and no saves.
    fn start_run(&mut self, mode: Mode, options: Vec<(String, String)>) -> Result<()>;

    /// Puts the game aside, and makes [`Self::device`] as fresh as the system allows.
    fn open_backend(&mut self) -> Result<()>;

    /// The device, whether or not a game is on it.
    fn device(&mut self) -> Result<&mut Device>;

    /// Goes back to the player's game.
    fn resume(&mut self) -> Result<()>;

    /// Fills `bytes` from `offset` in the pack that is in use.
    fn read_pack(&mut self, offset: usize, bytes: &mut [u8]) -> Result<()>;

    /// Begins a file of `len` bytes, and gives up any other that was begun.
    fn start_upload(&mut self, upload: Upload, len: usize) -> Result<()>;

    /// Appends to that file.
    fn continue_upload(&mut self, bytes: &[u8]) -> Result<()>;

    /// Takes up that file, which is whole. After an error the old one is in use.
    fn finish_upload(&mut self) -> Result<()>;

    /// Gives up that file.
    fn abandon_upload(&mut self);

    /// The compiled shader with this name, which has no folder in it.
    fn shader(&mut self, _name: &str) -> Result<Bytes> {
        bail!("this device keeps no compiled shaders")
    }
}

/// Serves every connection to a device.
pub struct Server {
    listener: Box<dyn Listener>,
    key: Key,
    seed: [u8; 16],
    identity: Identity,
    system: System,
    /// How many connections have come, which numbers each.
    connections: u32,
    /// Oldest first.
    strangers: Vec<Stranger>,
    peers: Vec<Peer>,
    last_poll: u32,
    service: Service,
}

impl Server {
    /// A server for whoever has `key`.
    pub fn new(Port { listener, seed, identity, system }: Port, key: Key) -> Self {
        Self {
            service: Service::new(system, identity.most_kept_bytes as usize),
            listener,
            key,
            seed,
            identity,
            system,
            connections: 0,
            strangers: Vec::with_capacity(MOST_PEERS),
            peers: Vec::with_capacity(MOST_PEERS),
            last_poll: 0,
        }
    }

    /// Whether a desk has the screen, so that the shell must run no frame of the game.
    pub fn has_screen(&self) -> bool {
        self.service.has_screen()
    }

    /// Adds lines to the log.
    pub fn log(&mut self, lines: &str) {
        self.service.log.write(lines);
    }

    /// Moves a game's own lines to the log. The shell calls it after each frame.
    pub fn take_log(&mut self, runner: &mut Runner) {
        self.service.log.take_from(runner);
    }

    /// Does what has been asked. While the game has the screen it returns as soon as nothing more has arrived, and
    /// with no connection it neither allocates nor reads the clock.
    pub fn poll(&mut self, shell: &mut dyn Shell) {
        self.accept();
        if self.strangers.is_empty() && self.peers.is_empty() {
            return;
        }
        let start = (self.system.microseconds)();
        let gap = start.wrapping_sub(core::mem::replace(&mut self.last_poll, start)).min(LONGEST_GAP);
        self.greet(gap);
        for peer in &mut self.peers {
            peer.silence += gap;
        }
        while (self.system.microseconds)().wrapping_sub(start) < POLL_TIME {
            if self.serve(shell) {
                continue;
            }
            if !self.has_screen() {
                break;
            }
            (self.system.pause)();
        }
    }

    fn accept(&mut self) {
        let Some(stream) = self.listener.accept() else { return };
        // The oldest makes way, so that connections which say nothing cannot keep the owner out.
        if self.strangers.len() == MOST_PEERS {
            self.strangers.remove(0);
        }
        self.connections = self.connections.wrapping_add(1);
        let greeting = Greeting::new(&self.key, &self.seed, self.connections);
        self.strangers.push(Stranger::new(self.connections, stream, greeting));
    }

    fn greet(&mut self, gap: u32) {
        let mut index = 0;
        while let Some(stranger) = self.strangers.get_mut(index) {
            stranger.age += gap;
            match stranger.shake_hands(&self.key) {
                Ok(None) if stranger.age < MOST_SILENCE => index += 1,
                Ok(Some(keys)) if self.peers.len() < MOST_PEERS => {
                    self.peers.push(self.strangers.remove(index).admit(keys, &self.identity));
                }
                _ => drop(self.strangers.remove(index)),
            }
        }
    }

    /// Gives each peer one turn, and says whether any had something to do.
    fn serve(&mut self, shell: &mut dyn Shell) -> bool {
        let mut was_busy = false;
        let mut index = 0;
        while let Some(peer) = self.peers.get_mut(index) {
            let cause: Option<String> = match peer.serve(&mut self.service, shell) {
                Ok(is_busy) if peer.silence < MOST_SILENCE => {
                    was_busy |= is_busy;
                    index += 1;
                    continue;
                }
                Ok(_) | Err(crate::Error::Closed) => None,
                Err(error) => Some(alloc::format!("The link dropped a connection: {error}")),
            };
            // Its buffers go first, since the game may need their memory to start again.
            let id = self.peers.remove(index).id;
            self.service.log.write(cause.as_deref().unwrap_or_default());
            self.service.forget_peer(id, shell);
        }
        was_busy
    }
}
