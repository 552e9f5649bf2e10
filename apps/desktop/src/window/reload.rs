//! Loads a pack again, on a thread of its own, whenever one of its files changes.
//!
//! Files are polled by name, so one that an editor replaces by renaming is followed like any other.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::Duration;

use anyhow::{Result, anyhow};
use grapnel_cook::Inputs;
use grapnel_scene::Pack;

use crate::PackSource;

/// The time between two looks at the files.
const POLL: Duration = Duration::from_millis(200);
/// How long an editor is given to finish a save that has been noticed.
const SETTLE: Duration = Duration::from_millis(100);

/// Watches the files of a pack for as long as it lives.
pub struct Reloader {
    outcomes: Receiver<Result<Pack>>,
    /// The thread ends when this is dropped.
    _keep_watching: Sender<()>,
}

impl Reloader {
    /// Loads the pack for the first time, and starts watching.
    pub fn start(source: PackSource) -> Result<(Pack, Self)> {
        let inputs = Inputs::default();
        let pack = source.load_noting(&inputs)?;
        let (sender, outcomes) = mpsc::channel();
        let (keep_watching, owner) = mpsc::channel();
        // Content's code was written for the main thread, whose stack is this large on most systems.
        let thread = std::thread::Builder::new().name("reload".into()).stack_size(8 << 20);
        thread.spawn(move || watch(&source, inputs, &sender, &owner))?;
        Ok((pack, Self { outcomes, _keep_watching: keep_watching }))
    }

    /// The newest pack that is ready, or why the newest change gave none.
    pub fn take(&self) -> Option<Result<Pack>> {
        self.outcomes.try_iter().last()
    }
}

fn watch(source: &PackSource, mut inputs: Inputs, outcomes: &Sender<Result<Pack>>, owner: &Receiver<()>) {
    while owner.recv_timeout(POLL) == Err(RecvTimeoutError::Timeout) {
        if !inputs.have_changed() {
            continue;
        }
        std::thread::sleep(SETTLE);
        let fresh = Inputs::default();
        let outcome = match catch_unwind(AssertUnwindSafe(|| source.load_noting(&fresh))) {
            Ok(outcome) => {
                inputs = fresh;
                outcome
            }
            // A panic may have kept the cook from noting its files, so the known ones stay watched.
            Err(_) => {
                let known = std::mem::replace(&mut inputs, fresh);
                for path in known.files() {
                    inputs.watch(&path);
                }
                Err(anyhow!("cooking stopped with a panic"))
            }
        };
        // A file that has changed again was caught in the middle of a save, and the next round reads all of it.
        if !inputs.have_changed() && outcomes.send(outcome).is_err() {
            return;
        }
    }
}

#[cfg(test)]
mod tests;
