//! What is particular to one console.

use core::fmt;

use grapnel_hal::{Backend, Bytes, Device};
use grapnel_runtime::audio::Output;
use grapnel_runtime::{PadLabels, Result, Runner, Streaming};
use grapnel_scene::Pack;
use grapnel_scene::pack::Header;

use crate::Shortage;
use crate::files::Folder;
use crate::unattended::Figures;

/// The rates that every console's sound hardware takes. A pack's rate is raised to the next of them.
pub const SOUND_RATES: [u32; 9] = [8000, 11_025, 12_000, 16_000, 22_050, 24_000, 32_000, 44_100, 48_000];

/// Where a game's files are.
#[derive(Clone, Debug)]
pub struct Folders<F> {
    /// Holds the pack, and may be read-only.
    pub program: F,
    /// For saves, screenshots, the log and `grapnel.cfg`.
    pub data: F,
    /// For what an unattended run leaves.
    pub reports: F,
}

/// What the system has done since the last frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Activity {
    /// Nothing.
    Running,
    /// It has come back from sleep or from its own menu.
    Resumed,
    /// It wants the game to end.
    Closing,
}

/// One console: its files, memory, GPU, sound, clock and input.
pub trait Platform {
    /// A folder on its card.
    type Folder: Folder;
    /// What draws on it.
    type Backend: Backend + 'static;

    /// What is printed on its buttons, if it has any.
    const PAD: Option<PadLabels>;
    /// Whether the menus offer to quit.
    const CAN_QUIT: bool = false;

    /// Where the game's files are.
    fn folders(&self) -> Folders<Self::Folder>;

    /// Puts words on the screen without the GPU. It is called only while there is no backend.
    fn show(&mut self, message: fmt::Arguments);

    /// Memory for the pack through one of its tiers. Short of the last tier, [`Self::streaming`] gives the rest.
    fn pack_memory(&mut self, header: &Header) -> Result<Bytes, Shortage>;

    /// The way to what `pack` lacks.
    fn streaming(&mut self, _pack: &Pack) -> Option<Streaming> {
        None
    }

    /// Opens the GPU.
    fn open_backend(&mut self) -> Result<Self::Backend>;

    /// Plays `output` from now on, at one of the [`SOUND_RATES`]. An error is a sentence for the player.
    fn start_sound(&mut self, output: Output) -> Result<(), &'static str>;

    /// Gives the speaker more, on a console where no thread does. It follows each frame's ticks.
    fn fill_sound(&mut self) {}

    /// The time since any fixed moment.
    fn microseconds(&mut self) -> u64;

    /// Lets the system have its turn before a frame.
    fn activity(&mut self) -> Activity;

    /// Reports the buttons, sticks and touches.
    fn read_input(&mut self, runner: &mut Runner);

    /// Lets streaming go on for a moment.
    fn yield_briefly(&mut self) {}

    /// The microseconds that the backend has spent waiting, if it counts them. The count may wrap.
    fn idle_microseconds(_device: &Device<Self::Backend>) -> Option<u32> {
        None
    }

    /// Keeps lowered frames from the GPU, or gives them to it again, if the backend can.
    fn set_blind(_device: &mut Device<Self::Backend>, _is_blind: bool) {}

    /// What the console adds to an unattended run's `stats.json`.
    fn figures(_device: &Device<Self::Backend>) -> Figures {
        Figures::new()
    }

    /// Opens this console's way to the desk. It is called once, before any pack is read.
    #[cfg(feature = "link")]
    fn open_link(&mut self, _game: &grapnel_runtime::Info) -> Result<crate::link::Connector> {
        grapnel_runtime::anyhow::bail!("this console has no link")
    }

    /// Has [`Self::streaming`] read this file of the data folder from now on, or with `None` the package's pack.
    #[cfg(feature = "link")]
    fn stream_from(&mut self, _pushed_pack: Option<&'static str>) {}
}
