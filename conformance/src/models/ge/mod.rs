//! A model of the PSP's GE and the memory around it.
//!
//! It runs a list as late as the hardware could, when the CPU waits for it, so memory that was freed or
//! rewritten too early is caught. It is stricter than an emulator: the GE sees only what was written back from
//! the data cache, registers start each list unknown, and a texture must be flushed before it is used.

mod disassemble;
mod execute;
mod fields;
mod memory;
mod pixels;
mod registers;
#[cfg(test)]
mod tests;
mod vertices;

use grapnel_ge::{Address, Ge, Machine};
use grapnel_hal::{Driver, Error, Pipelined, Result};

pub use self::disassemble::disassemble;
use self::execute::Execution;
use self::memory::Memory;
use super::Console;

/// The GE backend over this model.
pub const CONSOLE: Console =
    Console { driver: Driver { name: "ge", open: || Ok(Box::new(open()?)) }, listing: disassemble::list };

/// The GE backend over a model that draws nothing, for timing it with warm caches.
pub const UNDRAWN: Driver =
    Driver { name: "ge", open: || Ok(Box::new(Ge::new(Model { undrawn: true, ..Model::default() })?)) };

/// The GE backend over a fresh model.
pub fn open() -> Result<Pipelined<Ge<Model>>> {
    Ge::new(Model::default())
}

/// A PSP, as far as the GE backend can tell.
#[derive(Default)]
pub struct Model {
    memory: Memory,
    running: Option<Address>,
    shown: Option<Address>,
    /// The first rule that the CPU's side broke, to report at the next wait.
    fault: Option<Fault>,
    /// Whether it skips each frame's commands.
    undrawn: bool,
}

/// A broken hardware rule.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
enum Fault {
    #[error("{what} at {address:#010x} lie in memory that is not there, or was freed")]
    Unmapped { what: &'static str, address: Address },
    #[error("{what} at {address:#010x} were not written back from the data cache")]
    NotWrittenBack { what: &'static str, address: Address },
    #[error("{what} at {address:#010x} are not aligned to {align} bytes")]
    Misaligned { what: &'static str, address: Address, align: u32 },
    #[error("{0} is used but this list never set it")]
    Unset(String),
    #[error("{0} holds a value that the model does not know")]
    Unknown(String),
    #[error("{0}")]
    Rule(&'static str),
}

impl Fault {
    fn require(holds: bool, rule: &'static str) -> Result<(), Self> {
        if holds { Ok(()) } else { Err(Self::Rule(rule)) }
    }
}

impl Model {
    fn note(&mut self, outcome: Result<(), Fault>) {
        self.fault = self.fault.take().or(outcome.err());
    }
}

impl Machine for Model {
    const MODELLED: bool = true;

    fn map(&mut self, _: *const u8, len: usize) -> Result<Address> {
        self.memory.map(len)
    }

    fn unmap(&mut self, address: Address) {
        self.memory.unmap(address);
    }

    fn write_back(&mut self, address: Address, bytes: &[u8]) {
        let outcome = self.memory.write_back(address, bytes);
        self.note(outcome);
    }

    fn write_video(&mut self, address: Address, bytes: &[u8]) {
        let outcome =
            self.memory.video("copied bytes", address, bytes.len()).map(|video| video.copy_from_slice(bytes));
        self.note(outcome);
    }

    fn read_video(&mut self, address: Address, bytes: &mut [u8]) {
        let outcome =
            self.memory.video("copied bytes", address, bytes.len()).map(|video| bytes.copy_from_slice(video));
        self.note(outcome);
    }

    fn run(&mut self, list: Address) {
        let idle = self.running.replace(list).is_none();
        self.note(Fault::require(idle, "a list was started before the last one was done"));
    }

    fn wait(&mut self) -> Result<()> {
        let list = self.running.take().filter(|_| !self.undrawn);
        if let Some(fault) = self.fault.take() {
            return Err(Error::Device(format!("GE rule broken: {fault}")));
        }
        let Some(list) = list else { return Ok(()) };
        let outcome = Execution::new(&mut self.memory, self.shown).run(list);
        outcome.map_err(|(word, fault)| Error::Device(format!("GE rule broken at word {word}: {fault}")))
    }

    fn show(&mut self, frame: Address) {
        self.shown = Some(frame);
    }
}
