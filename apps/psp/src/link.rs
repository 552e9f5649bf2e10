//! The link, as files in the game's folder. PSPLINK serves that folder from the desk over USB, and an emulator keeps
//! it on the desk's disk.
//!
//! A file can keep its caller waiting, so one thread does all of that while the game waits for the display. The
//! game's own thread only takes packets from it and gives it others.

use alloc::{boxed::Box, format, string::String, sync::Arc, vec::Vec};
use core::sync::atomic::{AtomicBool, Ordering};

use grapnel_console::files::{File, Folder};
use grapnel_console::link::protocol::folder::{Connection, FOLDER, Mailbox, UNFINISHED};
use grapnel_console::link::protocol::server::MOST_PEERS;
use grapnel_console::link::protocol::{Error, Listener, MOST_STREAM_BYTES, Stream};
use grapnel_console::link::{Connector, Identity, Port, ProgramFile, System};
use psp::sys::{self, PowerTick};

use crate::files::{self, FOLDERS};
use crate::system::{self, MAIN_PRIORITY, Shared, Thread};
use crate::{console, heap};

/// With the game put aside, these leave room for a request beside its decoded copy, and for the backend.
const MOST_REQUEST_BYTES: u32 = 3 << 20;
const MOST_KEPT_BYTES: u32 = 12 << 20;
/// The microseconds between two looks for a call, and between two looks for packets while none is moving.
const CALL_PERIOD: u32 = 250_000;
const PACKET_PERIOD: u32 = 2000;

/// A connection that the game's thread has yet to take.
static ARRIVED: Shared<Option<Arc<Pipe>>> = Shared::new(None);
/// Whether there is one. It costs each frame less to read than the lock does.
static HAS_ARRIVED: AtomicBool = AtomicBool::new(false);

pub fn open() -> Connector {
    Thread::spawn(c"link", MAIN_PRIORITY + 8, serve);
    let mut date = 0;
    // SAFETY: the first fills one number, and the second takes nothing.
    let version = unsafe {
        sys::sceRtcGetCurrentTick(&mut date);
        sys::sceKernelDevkitVersion()
    };
    let [major, tenths, hundredths, _] = version.to_be_bytes();
    let seed = (u128::from(date) << 64 | u128::from(system::microseconds())).to_le_bytes();
    let identity = Identity {
        model: if is_emulated() { "PSP (emulated)" } else { "PSP" }.into(),
        firmware: format!("{major}.{tenths}{hundredths}"),
        backend: "ge".into(),
        most_request_bytes: MOST_REQUEST_BYTES,
        most_kept_bytes: MOST_KEPT_BYTES,
        ..Identity::default()
    };
    let system = System {
        microseconds: system::microseconds,
        pause: system::yield_briefly,
        display_wait: || console::DISPLAY_WAIT.load(Ordering::Relaxed),
        memory: || Some(heap::used() as u64),
        is_pipelined: true,
    };
    Connector {
        port: Port { listener: Box::new(Calls), seed, identity, system },
        place: "in the game's folder".into(),
        keeps_backend: false,
        program: Some(ProgramFile { name: "EBOOT.PBP".into(), magic: b"\0PBP", set_open: |_| () }),
    }
}

/// PPSSPP has a device that says so. A console has none of that name.
fn is_emulated() -> bool {
    const IS_EMULATOR: u32 = 3;
    let mut answer = 0_u32;
    // SAFETY: the name is terminated, and the one buffer has the length that is given.
    unsafe {
        let name = c"emulator:".as_ptr().cast();
        sys::sceIoDevctl(name, IS_EMULATOR, core::ptr::null_mut(), 0, (&raw mut answer).cast(), 4) >= 0
            && answer == 1
    }
}

/// One packet each way between the two threads.
struct Pipe {
    incoming: Shared<Option<Vec<u8>>>,
    outgoing: Shared<Option<Vec<u8>>>,
}

/// Either thread ends a connection by letting go of its pipe.
fn is_closed(pipe: &Arc<Pipe>) -> bool {
    Arc::strong_count(pipe) == 1
}

struct Calls;

impl Listener for Calls {
    fn accept(&mut self) -> Option<Box<dyn Stream>> {
        if !HAS_ARRIVED.load(Ordering::Relaxed) {
            return None;
        }
        let pipe = ARRIVED.with(Option::take)?;
        HAS_ARRIVED.store(false, Ordering::Relaxed);
        Some(Box::new(PipeEnd { pipe, packet: Vec::new() }))
    }
}

struct PipeEnd {
    pipe: Arc<Pipe>,
    packet: Vec<u8>,
}

impl Stream for PipeEnd {
    fn read(&mut self) -> Result<&[u8], Error> {
        let was_closed = is_closed(&self.pipe);
        self.packet = self.pipe.incoming.with(Option::take).unwrap_or_default();
        if self.packet.is_empty() && was_closed { Err(Error::Closed) } else { Ok(&self.packet) }
    }

    fn write(&mut self, bytes: &[u8]) -> Result<usize, Error> {
        if is_closed(&self.pipe) {
            return Err(Error::Closed);
        }
        if self.pipe.outgoing.with(|packet| packet.is_some()) {
            return Ok(0);
        }
        let packet = bytes.to_vec();
        self.pipe.outgoing.with(|slot| *slot = Some(packet));
        Ok(bytes.len())
    }
}

fn serve() -> ! {
    let mut connections = Vec::new();
    let mut last_look = system::microseconds().wrapping_sub(CALL_PERIOD);
    loop {
        if system::microseconds().wrapping_sub(last_look) >= CALL_PERIOD {
            last_look = system::microseconds();
            if connections.len() <= 2 * MOST_PEERS
                && !HAS_ARRIVED.load(Ordering::Relaxed)
                && let Some(connection) = Connection::answer(&LinkFolder)
            {
                let pipe = Arc::new(Pipe { incoming: Shared::new(None), outgoing: Shared::new(None) });
                connections.push((connection, Arc::clone(&pipe)));
                ARRIVED.with(|slot| *slot = Some(pipe));
                HAS_ARRIVED.store(true, Ordering::Relaxed);
            }
            if !connections.is_empty() {
                // SAFETY: it takes no pointers. No button is pressed during a run, and the console would go to sleep.
                unsafe { sys::scePowerTick(PowerTick::All) };
            }
        }
        let mut has_moved = false;
        connections.retain_mut(|(connection, pipe)| {
            move_packets(connection, pipe).map(|moved| has_moved |= moved).is_ok()
        });
        if !has_moved {
            system::delay(if connections.is_empty() { CALL_PERIOD } else { PACKET_PERIOD });
        }
    }
}

/// Moves at most one packet each way, and says whether there was any.
fn move_packets(connection: &mut Connection, pipe: &Arc<Pipe>) -> Result<bool, Error> {
    let was_closed = is_closed(pipe);
    if let Some(packet) = pipe.outgoing.with(Option::take) {
        return connection.send(&LinkFolder, &packet).map(|()| true);
    }
    if was_closed {
        return connection.send(&LinkFolder, &[]).and(Err(Error::Closed));
    }
    if pipe.incoming.with(|packet| packet.is_some()) {
        return Ok(false);
    }
    let Some(packet) = connection.receive(&LinkFolder)? else { return Ok(false) };
    pipe.incoming.with(|slot| *slot = Some(packet));
    Ok(true)
}

struct LinkFolder;

fn path(name: &str) -> String {
    format!("{FOLDER}/{name}")
}

impl Mailbox for LinkFolder {
    fn take(&self, name: &str) -> Result<Option<Vec<u8>>, Error> {
        let path = path(name);
        if !files::exists(&path) {
            return Ok(None);
        }
        let read = || {
            let mut file = FOLDERS.program.open(&path).map_err(|_| Error::Closed)?;
            let len = file.size().ok().filter(|&len| len <= MOST_STREAM_BYTES).ok_or(Error::Malformed)?;
            let mut bytes = Vec::new();
            bytes.try_reserve_exact(len).map_err(|_| Error::OutOfMemory(len))?;
            bytes.resize(len, 0);
            file.read_at(0, &mut bytes).map_err(|_| Error::Closed)?;
            Ok(Some(bytes))
        };
        let bytes = read();
        _ = FOLDERS.program.remove(&path);
        bytes
    }

    fn put(&self, name: &str, bytes: &[u8]) -> Result<(), Error> {
        let path = path(name);
        let unfinished = format!("{path}{UNFINISHED}");
        let written = FOLDERS.program.write(&unfinished, bytes);
        written.and_then(|()| FOLDERS.program.rename(&unfinished, &path)).map_err(|_| Error::Closed)
    }
}
