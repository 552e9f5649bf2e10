//! A model of the 3DS's PICA200 and the memory around it.
//!
//! It runs a frame as late as the hardware could, when the CPU waits for it, so memory that was freed or
//! rewritten too early is caught. It is stricter than an emulator: vertex programs compute in 24-bit floats, the
//! GPU sees only what was written back from the data cache, each frame starts with nothing set or loaded, and
//! what would hang the GPU is an error.

mod disassemble;
mod execute;
mod fields;
mod memory;
mod pixels;
mod program;
mod registers;
#[cfg(test)]
mod tests;
mod textures;
mod vertices;

use grapnel_citro3d::{Address, BUFFER_LEN, Buffers, Citro3d, FAR_DEPTH, MAX_WORDS, Machine};
use grapnel_hal::{Bytes, Driver, Error, Pipelined, Result, Screen};

pub use self::disassemble::disassemble;
use self::execute::Execution;
use self::memory::Memory;
use self::textures::Decoded;
use super::Console;

/// The citro3d backend over this model.
pub const CONSOLE: Console = Console {
    driver: Driver { name: "citro3d", open: || Ok(Box::new(open()?)) },
    listing: disassemble::list,
};

/// The citro3d backend over a model that draws nothing, for timing it with warm caches.
pub const UNDRAWN: Driver = Driver {
    name: "citro3d",
    open: || Ok(Box::new(Citro3d::new(Model { undrawn: true, ..Model::default() })?)),
};

/// The citro3d backend over a fresh model.
pub fn open() -> Result<Pipelined<Citro3d<Model>>> {
    Citro3d::new(Model::default())
}

type Clears = [Option<u32>; Screen::ALL.len()];

/// A 3DS, as far as the citro3d backend can tell.
pub struct Model {
    memory: Memory,
    targets: [Buffers; Screen::ALL.len()],
    decoded: Decoded,
    running: Option<(Clears, Vec<u32>)>,
    /// The first rule that the CPU's side broke, to report at the next wait.
    fault: Option<Fault>,
    /// Whether it skips each frame's commands.
    undrawn: bool,
}

/// A broken hardware rule.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
enum Fault {
    #[error("{what} at {address:#010x} lie in memory that is not there, or was freed")]
    Absent { what: &'static str, address: Address },
    #[error("{what} at {address:#010x} were not written back from the data cache")]
    NotWrittenBack { what: &'static str, address: Address },
    #[error("{what} at {address:#010x} are not aligned to {align} bytes")]
    Misaligned { what: &'static str, address: Address, align: u32 },
    #[error("{0} is used but this frame never set it")]
    Unset(String),
    #[error("{0} holds a value that the model does not know")]
    Unknown(String),
    #[error("{0}")]
    Rule(&'static str),
}

fn require(holds: bool, rule: &'static str) -> Result<(), Fault> {
    if holds { Ok(()) } else { Err(Fault::Rule(rule)) }
}

impl Default for Model {
    fn default() -> Self {
        let mut memory = Memory::default();
        let mut buffer = || memory.take_video(&[0xa5; BUFFER_LEN]).expect("room for the targets");
        let targets = Screen::ALL.map(|_| Buffers { color: buffer(), depth: buffer() });
        Self { memory, targets, decoded: Decoded::default(), running: None, fault: None, undrawn: false }
    }
}

impl Model {
    /// Bytes of linear memory in use.
    pub fn linear_memory_used(&self) -> usize {
        self.memory.linear_used()
    }

    /// Bytes of video memory in use, the targets included.
    pub fn video_memory_used(&self) -> usize {
        self.memory.video_used()
    }

    fn note<T>(&mut self, outcome: Result<T, Fault>) -> Option<T> {
        outcome.map_err(|fault| _ = self.fault.get_or_insert(fault)).ok()
    }
}

impl Machine for Model {
    const MODELLED: bool = true;

    fn allocate(&mut self, len: usize) -> Result<Bytes, usize> {
        self.memory.allocate(len)
    }

    fn address(&self, bytes: &[u8]) -> Option<Address> {
        self.memory.address(bytes)
    }

    fn write_back(&mut self, bytes: &[u8]) {
        let outcome = self.memory.write_back(bytes);
        self.note(outcome);
    }

    fn copy_to_video(&mut self, bytes: &[u8]) -> Option<Address> {
        let source = self.memory.address(bytes).unwrap_or(0);
        let seen = self.memory.read("copied bytes", source, bytes.len(), 16).map(<[u8]>::to_vec);
        let seen = self.note(seen)?;
        self.memory.take_video(&seen)
    }

    fn free_video(&mut self, address: Address) {
        let outcome = self.memory.free_video(address);
        self.note(outcome);
    }

    fn buffers(&self, screen: Screen) -> Buffers {
        self.targets[screen as usize]
    }

    fn run(&mut self, clears: Clears, words: &[u32]) {
        let idle = self.running.replace((clears, words.to_vec())).is_none();
        self.note(require(idle, "a frame was started before the last one was done"));
        self.note(require(words.len() <= MAX_WORDS, "the words overrun citro3d's command buffer"));
    }

    fn wait(&mut self) -> Result<()> {
        let frame = self.running.take().filter(|_| !self.undrawn);
        if let Some(fault) = self.fault.take() {
            return Err(Error::Device(format!("PICA200 rule broken: {fault}")));
        }
        let Some((clears, words)) = frame else { return Ok(()) };
        let mut cleared = Vec::new();
        for (&target, color) in self.targets.iter().zip(clears).filter_map(|(to, color)| Some((to, color?))) {
            let [colors, depths] = self.memory.target(target);
            colors.fill(color.to_le_bytes());
            depths.fill(FAR_DEPTH.to_le_bytes());
            cleared.push(target);
        }
        let outcome = Execution::new(&mut self.memory, &mut self.decoded, cleared).run(&words);
        outcome.map_err(|(word, fault)| Error::Device(format!("PICA200 rule broken at word {word}: {fault}")))
    }

    fn read_colors(&mut self, screen: Screen, copy: &mut [u8]) {
        copy.copy_from_slice(self.memory.target(self.targets[screen as usize])[0].as_flattened());
    }
}
