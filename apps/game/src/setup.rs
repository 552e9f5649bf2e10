//! What a shell chooses when it starts the game, and what can go wrong.

use alloc::{boxed::Box, collections::BTreeMap};

use crate::{Page, Storage, Viewpoint};

/// Who plays, and by which clock.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Mode {
    /// A person, from the title.
    #[default]
    Play,
    /// The autopilot, in real time. The menus still work, and no run is saved.
    Demo,
    /// The autopilot, one tick for each [`Game::update`](crate::Game::update), with no input and no governor.
    /// The same number of updates gives the same state and picture on every target.
    Unattended {
        /// Replaces the game's camera.
        view: Option<Viewpoint>,
        /// The page to show, or `None` for no interface.
        page: Option<Page>,
    },
}

/// A shell's choices. The default is a person with a pad, and saves that last until the game ends.
pub struct Setup {
    /// Who plays.
    pub mode: Mode,
    /// Where saves go.
    pub storage: Box<dyn Storage>,
    /// Whether the interface names keys until a pad is used.
    pub keyboard: bool,
    /// Whether the title offers to quit.
    pub can_quit: bool,
}

impl Default for Setup {
    fn default() -> Self {
        Self { mode: Mode::Play, storage: Box::new(BTreeMap::new()), keyboard: false, can_quit: false }
    }
}

/// How the interface is laid out, which a pack's profile chooses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Presentation {
    /// One screen, and buttons.
    Single,
    /// The map and the lists are on a second screen, which takes taps.
    Dual,
    /// One screen, with a stick and keys on it.
    Touch,
}

/// Why the game cannot start or draw.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The pack lacks this part, or has a value for it that means nothing.
    #[error("the pack has no usable {0}; cook it again")]
    Missing(&'static str),
    /// The pack's collision world is damaged.
    #[error(transparent)]
    World(#[from] town_rules::world::WorldError),
    /// The pack's font or map is damaged.
    #[error(transparent)]
    Art(#[from] grapnel_scene::painter::ArtError),
    /// The pack's figure is damaged.
    #[error(transparent)]
    Model(#[from] grapnel_scene::ModelError),
    /// The pack is damaged.
    #[error(transparent)]
    Pack(#[from] grapnel_scene::PackError),
    /// The device refused something.
    #[error(transparent)]
    Device(#[from] grapnel_hal::Error),
}
