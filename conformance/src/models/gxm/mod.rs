//! A model of the PS Vita's GXM.
//!
//! It takes the calls that the console would, checks each, and draws by running the backend's own Cg. Scenes are
//! checked and drawn as late as the GPU could draw them, when the CPU waits, and touching their memory
//! before then is a fault.

mod calls;
mod context;
mod listing;
mod memory;
mod programs;
mod render;
#[cfg(test)]
mod tests;

use std::collections::VecDeque;
use std::ops::Range;

use grapnel_gxm::Gxm;
use grapnel_gxm::api::*;
use grapnel_hal::{Driver, Error, Result, Size};

use self::context::Log;
use self::memory::Memory;
use self::programs::{PatchedFragment, PatchedVertex, Translated};
use self::render::{Draw, State};
use super::Console;
use crate::inspect::listing::{Line, Role};

const LARGEST: Size = Size::new(4096, 4096);

/// The GXM backend over this model.
pub const CONSOLE: Console = Console {
    driver: Driver { name: "gxm", open: || Ok(Box::new(Gxm::new(Model::default())?)) },
    listing: listing::list,
};

/// The GXM backend over a model that neither checks nor draws a frame, for timing it with warm caches.
pub const UNDRAWN: Driver =
    Driver { name: "gxm", open: || Ok(Box::new(Gxm::new(Model { undrawn: true, ..Model::default() })?)) };

/// A Vita, as far as the GXM backend can tell.
#[derive(Default)]
pub struct Model {
    memory: Memory,
    has_context: bool,
    programs: Vec<(&'static Translated, Stage)>,
    vertex_programs: Vec<PatchedVertex>,
    fragment_programs: Vec<PatchedFragment>,
    /// Each one's size and whether it is multisampled, until it is destroyed.
    targets: Vec<Option<(Size, bool)>>,
    log: Log,
    state: State,
    open: Option<Recorded>,
    queued: VecDeque<Recorded>,
    /// The last number notified, and the display buffer on show.
    notified: u32,
    shown: Option<usize>,
    /// A rule that was broken, to report at the next wait.
    fault: Option<Error>,
    /// The calls of the frame so far, if they are wanted.
    trace: Option<Vec<(Role, Line)>>,
    last_frame: Vec<(Role, Line)>,
    /// Whether a frame's calls are dropped.
    undrawn: bool,
}

/// A scene that is not drawn yet.
struct Recorded {
    scene: Scene,
    draws: Vec<Draw>,
    /// The memory that it reads or writes.
    uses: Vec<Range<Address>>,
    notify: Option<u32>,
}

fn broken(rule: impl std::fmt::Display) -> Error {
    Error::Device(format!("GXM rule broken: {rule}"))
}

fn require(holds: bool, rule: &str) -> Result<()> {
    if holds { Ok(()) } else { Err(broken(rule)) }
}
