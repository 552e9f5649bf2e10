//! What a shell chooses when it starts a game.

use alloc::{boxed::Box, collections::BTreeMap, string::String, vec::Vec};

use grapnel_audio::Mixer;
use grapnel_scene::Pack;
use grapnel_scene::stream::{Memory, Source};

use crate::{Page, Storage, Viewpoint};

/// Who plays, and by which clock.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Mode {
    /// A person, from the title if the game has one.
    #[default]
    Play,
    /// The autopilot, in real time. The menus still work.
    Demo,
    /// The autopilot, one tick for each [`Runner::update`](crate::Runner::update), with no input and no governor.
    /// The same number of updates gives the same state and picture on every target.
    Unattended {
        /// Replaces the game's camera.
        view: Option<Viewpoint>,
        /// The page to show, or `None` for no interface.
        page: Option<Page>,
    },
    /// As [`Self::Unattended`], for a run of which no frame will be drawn.
    RulesOnly,
}

impl Mode {
    pub(crate) fn has_clock(self) -> bool {
        matches!(self, Self::Play | Self::Demo)
    }
}

/// A shell's choices. The default is a person with a pad, no sound, and saves that last until the game ends.
pub struct Setup {
    /// Who plays.
    pub mode: Mode,
    /// Where saves go.
    pub storage: Box<dyn Storage>,
    /// The game's half of a [`channel`](grapnel_audio::channel). The shell plays the other half.
    pub mixer: Option<Mixer>,
    /// The way to what the pack lacks, if only its front is in memory.
    pub streaming: Option<Streaming>,
    /// Whether the interface names keys until a pad is used.
    pub keyboard: bool,
    /// Whether the menus offer to quit.
    pub can_quit: bool,
    /// The name and value of each of the game's own options, for [`Host::option`](crate::Host::option).
    pub options: Vec<(String, String)>,
    /// Whether the game's log is kept for [`Runner::log`](crate::Runner::log).
    pub keeps_log: bool,
}

impl Default for Setup {
    fn default() -> Self {
        let storage = Box::new(BTreeMap::new());
        Self {
            mode: Mode::Play,
            storage,
            mixer: None,
            streaming: None,
            keyboard: false,
            can_quit: false,
            options: Vec::new(),
            keeps_log: false,
        }
    }
}

/// How the rest of a pack is read while the game runs.
pub struct Streaming {
    /// Opens another reader of the pack. The level has one, and so has each piece of music.
    pub open: Box<dyn FnMut() -> Box<dyn Source>>,
    /// Where the level's streamed cells are kept.
    pub memory: Memory,
    /// How many of them may be read at once.
    pub reads: usize,
}

/// The frames of sound a second that a pack's device can afford.
pub fn sound_rate(pack: &Pack) -> u32 {
    pack.number("sound_rate").map_or(22_050, |rate| rate as u32)
}
