use alloc::{rc::Rc, vec};
use core::cell::{Cell, RefCell};

use super::*;

const WORLD: u32 = 0x0123_abcd;
const BEST_A: &str = "best-0123abcd-a.sav";
const BEST_B: &str = "best-0123abcd-b.sav";

/// A memory card that writes in place, and can be pulled out after some number of bytes.
#[derive(Clone, Default)]
struct Card {
    files: Rc<RefCell<BTreeMap<String, Vec<u8>>>>,
    bytes_left: Rc<Cell<Option<usize>>>,
    unreadable: bool,
}

impl Storage for Card {
    fn read(&mut self, name: &str) -> Result<Option<Vec<u8>>, String> {
        if self.unreadable { Err("the card is busy".into()) } else { self.files.borrow_mut().read(name) }
    }

    fn write(&mut self, name: &str, bytes: &[u8]) -> Result<(), String> {
        let len = self.bytes_left.get().map_or(bytes.len(), |left| left.min(bytes.len()));
        self.bytes_left.set(self.bytes_left.get().map(|left| left - len));
        self.files.borrow_mut().write(name, &bytes[..len])?;
        if len == bytes.len() { Ok(()) } else { Err("the card is gone".into()) }
    }
}

impl Card {
    fn with_runs(times: &[u32]) -> Self {
        let card = Self::default();
        times.iter().for_each(|&ticks| card.open().keep_best(run(ticks)));
        card
    }

    fn open(&self) -> Saves {
        Saves::open(Box::new(self.clone()), WORLD)
    }

    fn file(&self, name: &str) -> Vec<u8> {
        self.files.borrow()[name].clone()
    }

    fn holds(&self, bytes: &[u8]) -> bool {
        self.files.borrow().values().any(|file| file == bytes)
    }
}

fn run(ticks: u32) -> Best {
    Best { ticks, rules: 1, inputs: vec![0x05, 0x04, 0x7f, 0xbb] }
}

#[test]
fn version_1_opens() {
    let mut card = Card::default();
    card.write("settings-a.sav", include_bytes!("../../tests/fixtures/settings-v1.sav")).unwrap();
    card.write(BEST_A, include_bytes!("../../tests/fixtures/best-v1.sav")).unwrap();
    let saves = card.open();
    assert_eq!(saves.message, None);
    assert_eq!(saves.settings(), Settings { sound: 3, look: 7, invert: true, post: false, ghost: true });
    assert_eq!(saves.best(), Some(&run(15_000)));
}

#[test]
fn the_newest_run_is_kept_for_its_own_world_alone() {
    let card = Card::with_runs(&[900, 800, 700]);
    let mut saves = card.open();
    assert_eq!((saves.best(), &saves.message), (Some(&run(700)), &None));
    saves.change_world(WORLD + 1);
    assert_eq!(saves.best(), None);
}

#[test]
fn any_flipped_bit_is_noticed_once_and_the_file_is_kept() {
    for bit in 0..Card::with_runs(&[900, 800]).file(BEST_B).len() * 8 {
        let mut card = Card::with_runs(&[900, 800]);
        let mut damaged = card.file(BEST_B);
        damaged[bit / 8] ^= 1 << (bit % 8);
        card.write(BEST_B, &damaged).unwrap();
        let mut saves = card.open();
        assert!(saves.message.as_ref().is_some_and(|message| message.contains("best-0123abcd-b.sav.1")));
        assert_eq!(saves.best(), Some(&run(900)));
        [700, 600].into_iter().for_each(|ticks| saves.keep_best(run(ticks)));
        assert!(card.holds(&damaged));
        assert_eq!((card.open().best(), card.open().message), (Some(&run(600)), None));
    }
}

#[test]
fn saves_from_a_newer_version_are_never_lost() {
    let mut card = Card::default();
    let newer = [&b"GRPNLSAV\x02\0\0\0 one format"[..], b"GRPNLSAV\x09\0\0\0 another"];
    for bytes in newer {
        card.write("settings-a.sav", bytes).unwrap();
        let mut saves = card.open();
        assert!(saves.message.as_ref().is_some_and(|message| message.contains("newer version")));
        (1..4).for_each(|sound| saves.keep_settings(Settings { sound, ..Settings::default() }));
    }
    assert!(newer.into_iter().all(|bytes| card.holds(bytes)));
}

#[test]
fn a_write_cut_at_any_byte_loses_nothing_even_if_the_repair_is_cut_too() {
    let len = Card::with_runs(&[900]).file(BEST_A).len();
    for (first, second) in (0..len).flat_map(|first| (0..2 * len).map(move |second| (first, second))) {
        let card = Card::with_runs(&[900, 800]);
        let mut saves = card.open();
        card.bytes_left.set(Some(first));
        saves.keep_best(run(700));
        assert_eq!(saves.message.as_deref(), Some("This run was not saved: the card is gone"));
        card.bytes_left.set(Some(second));
        card.open();
        card.bytes_left.set(None);
        assert_eq!(card.open().best(), Some(&run(800)));
    }
}

#[test]
fn files_that_cannot_be_read_are_not_written() {
    let card = Card::with_runs(&[900, 800]);
    let before = card.files.borrow().clone();
    let mut saves = Card { unreadable: true, ..card.clone() }.open();
    assert_eq!(saves.message.as_deref(), Some("Progress will not be saved: the card is busy"));
    saves.keep_best(run(2000));
    assert_eq!(*card.files.borrow(), before);
}

#[test]
fn a_changed_byte_under_a_checksum_that_holds_is_read_within_bounds_or_set_aside() {
    let whole = Card::with_runs(&[900]);
    whole.open().keep_settings(Settings { sound: 3, ..Settings::default() });
    for (name, original) in whole.files.borrow().iter() {
        for (place, value) in
            (0..original.len() - 4).flat_map(|place| (0..=255).map(move |value| (place, value)))
        {
            let (mut card, mut forged) = (Card::default(), original[..original.len() - 4].to_vec());
            forged[place] = value;
            forged.extend(crc32fast::hash(&forged).to_le_bytes());
            card.write(name, &forged).unwrap();
            let saves = card.open();
            assert!(saves.settings().volume() <= 1.0 && saves.settings().look_gain().x < 3.0);
            assert!(saves.best().is_none_or(|best| best.inputs.len() < forged.len()));
            assert!(card.holds(&forged));
        }
    }
}
