//! The fastest run in one world, which every copy of the game shares.

use alloc::{format, string::String, vec::Vec};

use grapnel_runtime::Saves;
use serde::{Deserialize, Serialize};
use town_rules::RULES_VERSION;

/// A finished run.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Best {
    pub ticks: u32,
    /// The version of the rules, under which alone the inputs give the same run.
    pub rules: u32,
    /// A [`Tape`](crate::tape::Tape).
    pub inputs: Vec<u8>,
}

/// One world's save.
pub(crate) struct Record {
    world: u32,
    name: String,
    best: Option<Best>,
}

impl Record {
    pub fn load(world: u32, saves: &mut Saves) -> Self {
        let mut record = Self { world, name: format!("best-{world:08x}"), best: None };
        saves.load(&record.name, &mut record.best);
        record
    }

    pub fn world(&self) -> u32 {
        self.world
    }

    pub fn best(&self) -> Option<&Best> {
        self.best.as_ref()
    }

    /// Keeps a run if it is the fastest, and gives the time that it had to beat.
    pub fn offer(&mut self, ticks: u32, inputs: &[u8], saves: &mut Saves) -> Option<u32> {
        let known = self.best().map(|best| best.ticks);
        if known.is_some_and(|known| known <= ticks) {
            return known;
        }
        let saved = self.keep(Best { ticks, rules: RULES_VERSION, inputs: inputs.into() }, saves);
        saved.into_iter().chain(known).min()
    }

    /// Takes up a faster run from another copy of the game, or puts back one that was lost to a write at the same
    /// moment, which a browser has no lock against.
    pub fn synchronise(&mut self, saves: &mut Saves) {
        match self.best.take() {
            Some(own) => _ = self.keep(own, saves),
            None => saves.load(&self.name, &mut self.best),
        }
    }

    /// Leaves the faster of `run` and the saved run in both places, and gives the saved one's time.
    fn keep(&mut self, run: Best, saves: &mut Saves) -> Option<u32> {
        let mut saved_ticks = None;
        saves.update(&self.name, &mut self.best, |saved| {
            saved_ticks = saved.as_ref().map(|saved| saved.ticks);
            if saved_ticks.is_none_or(|saved| run.ticks < saved) {
                *saved = Some(run);
            }
        });
        saved_ticks
    }
}

#[cfg(test)]
mod tests {
    use alloc::{boxed::Box, collections::BTreeMap, vec};

    use super::*;

    #[test]
    fn version_1_opens_for_its_own_world_alone() {
        let file = ("best-0123abcd-a.sav".into(), include_bytes!("../tests/fixtures/best-v1.sav").to_vec());
        let saves = &mut Saves::new(Box::new(BTreeMap::<String, _>::from([file])));
        let run = Best { ticks: 15_000, rules: 1, inputs: vec![0x05, 0x04, 0x7f, 0xbb] };
        assert_eq!(Record::load(0x0123_abcd, saves).best(), Some(&run));
        assert_eq!(Record::load(0x0123_abce, saves).best(), None);
    }
}
