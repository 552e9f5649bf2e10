use alloc::rc::Rc;
use core::cell::{Cell, RefCell};

use super::*;

const BEST_A: &str = "best-a.sav";
const BEST_B: &str = "best-b.sav";

/// A memory card that writes in place, and can be pulled out after some number of bytes.
#[derive(Clone, Default)]
struct Card {
    files: Rc<RefCell<BTreeMap<String, Vec<u8>>>>,
    bytes_left: Rc<Cell<Option<usize>>>,
    unreadable: Rc<Cell<bool>>,
    locked: Rc<Cell<bool>>,
}

impl Storage for Card {
    fn read(&mut self, name: &str) -> Result<Option<Vec<u8>>, String> {
        assert!(self.locked.get());
        if self.unreadable.get() {
            Err("the card is busy".into())
        } else {
            self.files.borrow_mut().read(name)
        }
    }

    fn write(&mut self, name: &str, bytes: &[u8]) -> Result<(), String> {
        assert!(self.locked.get());
        let len = self.bytes_left.get().map_or(bytes.len(), |left| left.min(bytes.len()));
        self.bytes_left.set(self.bytes_left.get().map(|left| left - len));
        self.put(name, &bytes[..len]);
        if len == bytes.len() { Ok(()) } else { Err("the card is gone".into()) }
    }

    fn lock(&mut self) -> Result<(), String> {
        assert!(!self.locked.replace(true));
        Ok(())
    }

    fn unlock(&mut self) {
        assert!(self.locked.replace(false));
    }
}

impl Card {
    fn with_runs(times: &[u32]) -> Self {
        let card = Self::default();
        for &ticks in times {
            card.finish(ticks);
        }
        card
    }

    fn open(&self) -> Saves {
        Saves::new(Box::new(self.clone()))
    }

    /// Offers a time, and gives the best one with what the player was told.
    fn finish(&self, ticks: u32) -> (u32, Option<String>) {
        let (mut saves, mut best) = (self.open(), u32::MAX);
        saves.update("best", &mut best, |best| *best = ticks.min(*best));
        (best, saves.message)
    }

    fn best(&self) -> (u32, Option<String>) {
        let (mut saves, mut best) = (self.open(), u32::MAX);
        saves.load("best", &mut best);
        (best, saves.message)
    }

    fn put(&self, name: &str, bytes: &[u8]) {
        self.files.borrow_mut().insert(name.into(), bytes.into());
    }

    fn file(&self, name: &str) -> Vec<u8> {
        self.files.borrow()[name].clone()
    }

    fn holds(&self, bytes: &[u8]) -> bool {
        self.files.borrow().values().any(|file| file == bytes)
    }
}

#[test]
fn a_change_applies_to_what_another_game_has_saved_since() {
    let card = Card::default();
    let mut games = [(card.open(), u32::MAX), (card.open(), u32::MAX)];
    for (game, ticks, expected) in [(0, 700, 700), (1, 900, 700), (1, 650, 650), (0, 680, 650), (0, 600, 600)]
    {
        let (saves, best) = &mut games[game];
        saves.update("best", best, |best| *best = ticks.min(*best));
        assert_eq!((*best, card.best()), (expected, (expected, None)));
    }
}

#[test]
fn nothing_is_written_unless_it_has_changed() {
    let card = Card::with_runs(&[900]);
    card.bytes_left.set(Some(0));
    assert_eq!(card.finish(950), (900, None));
}

#[test]
fn the_first_value_is_saved_even_if_the_game_already_held_it() {
    let card = Card::default();
    card.open().update("best", &mut 700u32, |best| *best = 700.min(*best));
    assert_eq!(card.best(), (700, None));
}

#[test]
fn any_flipped_bit_is_noticed_once_and_the_file_is_kept() {
    for bit in 0..Card::with_runs(&[900, 800]).file(BEST_B).len() * 8 {
        let card = Card::with_runs(&[900, 800]);
        let mut damaged = card.file(BEST_B);
        damaged[bit / 8] ^= 1 << (bit % 8);
        card.put(BEST_B, &damaged);
        let (best, message) = card.best();
        assert!(best == 900 && message.is_some_and(|message| message.contains("best-b.sav.1")));
        assert_eq!([700, 600].map(|ticks| card.finish(ticks)), [(700, None), (600, None)]);
        assert!(card.holds(&damaged));
        assert_eq!(card.best(), (600, None));
    }
}

#[test]
fn saves_from_a_newer_version_are_never_lost() {
    let card = Card::default();
    let newer = [&b"GRPNLSAV\x02\0\0\0 one format"[..], b"GRPNLSAV\x09\0\0\0 another"];
    for (bytes, ticks) in newer.into_iter().zip([900, 800]) {
        card.put(BEST_A, bytes);
        assert!(card.finish(ticks).1.is_some_and(|message| message.contains("newer version")));
        assert_eq!(card.finish(ticks - 1), (ticks - 1, None));
    }
    assert!(newer.into_iter().all(|bytes| card.holds(bytes)));
}

#[test]
fn a_write_cut_at_any_byte_loses_nothing_even_if_the_repair_is_cut_too() {
    let len = Card::with_runs(&[900]).file(BEST_A).len();
    for (first, second) in (0..len).flat_map(|first| (0..2 * len).map(move |second| (first, second))) {
        let card = Card::with_runs(&[900, 800]);
        card.bytes_left.set(Some(first));
        assert_eq!(card.finish(700), (700, Some("Progress is not being saved: the card is gone".into())));
        card.bytes_left.set(Some(second));
        card.best();
        card.bytes_left.set(None);
        assert_eq!(card.best().0, 800);
    }
}

#[test]
fn files_that_cannot_be_read_are_not_written_until_they_can_be() {
    let card = Card::with_runs(&[900, 800]);
    let before = card.files.borrow().clone();
    card.unreadable.set(true);
    assert_eq!(card.finish(2000), (2000, Some("Progress is not being saved: the card is busy".into())));
    assert_eq!(*card.files.borrow(), before);
    card.unreadable.set(false);
    assert_eq!(card.finish(2000), (800, None));
}

#[test]
fn a_name_cannot_leave_the_folder() {
    for name in ["", "../best", "Best", "a b", &"a".repeat(33)] {
        let card = Card::default();
        let mut saves = card.open();
        saves.update(name, &mut 0, |value| *value = 1);
        assert!(
            saves.message.is_some_and(|message| message.contains("lower-case"))
                && card.files.borrow().is_empty()
        );
    }
}

#[test]
fn a_changed_byte_under_a_checksum_that_holds_is_read_within_bounds_or_set_aside() {
    let whole = Card::default();
    whole.open().update("best", &mut Vec::new(), |inputs| inputs.extend([5u8, 4, 127, 187]));
    let original = whole.file(BEST_A);
    for (place, value) in (0..original.len() - 4).flat_map(|place| (0..=255).map(move |value| (place, value)))
    {
        let mut forged = original[..original.len() - 4].to_vec();
        forged[place] = value;
        forged.extend(crc32fast::hash(&forged).to_le_bytes());
        let card = Card::default();
        card.put(BEST_A, &forged);
        let mut inputs = Vec::<u8>::new();
        card.open().load("best", &mut inputs);
        assert!(inputs.len() < forged.len() && card.holds(&forged));
    }
}
