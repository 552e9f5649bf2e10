//! A run's inputs, stored as their changes.
//!
//! A byte with its top bit set repeats the last input as often as its low bits say. Any other byte is a
//! mask of the input's bytes that change, and their new values follow.

use alloc::vec::Vec;

use town_rules::Input;

const REPEAT: u8 = 0x80;
const _: () = assert!(Input::BYTES < 8);

/// Records inputs in memory that it takes once.
pub(crate) struct Tape {
    bytes: Vec<u8>,
    last: [u8; Input::BYTES],
    repeating: bool,
}

impl Tape {
    /// At least 13 minutes of constant change, and about 35 of play on a pad. The ghost of a longer run
    /// ends early.
    const ROOM: usize = 384 * 1024;

    pub fn new() -> Self {
        Self { bytes: Vec::with_capacity(Self::ROOM), last: [0; _], repeating: false }
    }

    pub fn clear(&mut self) {
        self.bytes.clear();
        (self.last, self.repeating) = ([0; _], false);
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub fn push(&mut self, input: Input) {
        if self.bytes.len() + 1 + Input::BYTES > Self::ROOM {
            return;
        }
        let next: [u8; Input::BYTES] = input.into();
        let last = core::mem::replace(&mut self.last, next);
        let changed = || (0..Input::BYTES).filter(|&i| next[i] != last[i]);
        match self.bytes.last_mut() {
            _ if next != last => {
                self.bytes.push(changed().map(|i| 1 << i).sum());
                self.bytes.extend(changed().map(|i| next[i]));
            }
            Some(count) if self.repeating && *count < u8::MAX => *count += 1,
            _ => self.bytes.push(REPEAT + 1),
        }
        self.repeating = next == last;
    }
}

/// A place in recorded bytes.
#[derive(Clone, Debug, Default)]
pub(crate) struct Playhead {
    position: usize,
    last: [u8; Input::BYTES],
    repeats: u8,
}

impl Playhead {
    /// The next input, until the bytes end.
    pub fn next(&mut self, bytes: &[u8]) -> Option<Input> {
        if self.repeats == 0 {
            let mut rest = bytes.get(self.position..)?.iter().copied();
            let code = rest.next()?;
            if code >= REPEAT {
                self.repeats = code - REPEAT;
            } else {
                for i in (0..Input::BYTES).filter(|i| code & 1 << i != 0) {
                    self.last[i] = rest.next()?;
                }
            }
            self.position = bytes.len() - rest.len();
        }
        self.repeats = self.repeats.saturating_sub(1);
        Some(self.last.into())
    }
}

#[cfg(test)]
mod tests {
    use proptest::{collection::vec, prelude::*, test_runner::RngSeed};

    use super::*;

    fn play(bytes: &[u8]) -> Vec<Input> {
        let mut head = Playhead::default();
        core::iter::from_fn(|| head.next(bytes)).collect()
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn inputs_come_back(runs in vec((prop::array::uniform7(prop_oneof![Just(0), Just(0x81), any::<u8>()]), 1..300usize), 0..20)) {
            let inputs: Vec<Input> = runs.into_iter().flat_map(|(bytes, count)| core::iter::repeat_n(bytes.into(), count)).collect();
            let mut tape = Tape::new();
            inputs.iter().for_each(|&input| tape.push(input));
            prop_assert_eq!(play(tape.bytes()), inputs);
        }

        #[test]
        fn any_bytes_play_to_an_end(bytes in vec(any::<u8>(), 0..64)) {
            prop_assert!(play(&bytes).len() <= bytes.len() * 127);
        }
    }

    #[test]
    fn a_full_tape_keeps_its_start_and_its_memory() {
        let mut tape = Tape::new();
        let inputs: Vec<Input> =
            (0..60_000).map(|tick: u32| [tick as u8 % 64; Input::BYTES].into()).collect();
        inputs.iter().for_each(|&input| tape.push(input));
        let played = play(tape.bytes());
        assert!(played.len() >= 13 * 3600 && inputs.starts_with(&played));
        assert_eq!(tape.bytes.capacity(), Tape::ROOM);
    }
}
