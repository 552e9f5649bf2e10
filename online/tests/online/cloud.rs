//! Accounts and cloud saves.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use grapnel_online::memory::Network;
use grapnel_online::{CloudSaves, Conflict, ErrorKind, Event, Keep, Online, SyncState};
use grapnel_runtime::{Saves, Storage};
use proptest::prelude::*;

use crate::party::{BAD, TICK_MS};

const SLOT: &str = "slot-1";
const PASSWORD: &str = "correct horse";

/// A save lists every time that its line of play was saved, so one that holds another has come from it.
type Save = Vec<u32>;

#[derive(Clone, Default)]
struct Disk {
    files: Rc<RefCell<BTreeMap<String, Vec<u8>>>>,
    is_full: Rc<Cell<bool>>,
}

impl Storage for Disk {
    fn read(&mut self, name: &str) -> Result<Option<Vec<u8>>, String> {
        self.files.borrow_mut().read(name)
    }

    fn write(&mut self, name: &str, bytes: &[u8]) -> Result<(), String> {
        if self.is_full.get() {
            Err("the disk is full".into())
        } else {
            self.files.borrow_mut().write(name, bytes)
        }
    }
}

struct Device {
    online: Online,
    saves: Saves,
    cloud: CloudSaves<Save>,
    disk: Disk,
    failures: Vec<ErrorKind>,
    replacements: u32,
}

impl Device {
    fn save(&mut self, mark: u32) {
        self.saves.update(SLOT, &mut Save::new(), |save| save.push(mark));
        self.cloud.sync();
    }

    fn load(&mut self) -> Save {
        let mut save = Save::new();
        self.saves.load(SLOT, &mut save);
        save
    }

    fn aside(&mut self) -> Vec<Save> {
        self.cloud.set_aside(&mut self.saves, SLOT)
    }

    fn resolve(&mut self, keep: Keep) -> bool {
        self.cloud.resolve(&mut self.saves, SLOT, keep).is_ok()
    }
}

struct Home {
    network: Network,
    devices: [Device; 2],
}

impl Home {
    /// Two devices that are signed in to one account.
    fn new(seed: u64) -> Self {
        let network = Network::new(seed, BAD);
        let device = |_| {
            let disk = Disk::default();
            Device {
                online: network.client(),
                disk: disk.clone(),
                saves: Saves::new(Box::new(disk)),
                cloud: CloudSaves::new("a story/é", &[SLOT, "slot-2"]),
                failures: Vec::new(),
                replacements: 0,
            }
        };
        let mut home = Self { devices: std::array::from_fn(device), network };
        home.devices[0].online.sign_up("Ann", PASSWORD);
        home.wait(1000);
        home.devices[1].online.sign_in("ann", PASSWORD);
        home.wait(1000);
        home
    }

    /// Each device has saved something else, and the second has found out.
    fn in_conflict() -> Self {
        let mut home = Self::new(1);
        home.devices[0].save(1);
        home.settle();
        home.network.set_cut_off(1, true);
        home.devices[0].save(2);
        home.devices[1].save(3);
        home.wait(2000);
        home.network.set_cut_off(1, false);
        home.settle();
        home
    }

    fn wait(&mut self, milliseconds: u32) {
        for _ in 0..milliseconds / TICK_MS {
            self.network.advance(TICK_MS);
            for device in &mut self.devices {
                device.online.poll();
                while let Some(event) = device.online.next_event() {
                    if let Event::AccountFailed(error) = event {
                        device.failures.push(error.kind);
                    }
                }
                device.replacements +=
                    u32::from(device.cloud.poll(&mut device.online, &mut device.saves).is_some());
            }
        }
    }

    fn settle(&mut self) {
        for index in [0, 1, 0] {
            self.devices[index].cloud.sync();
            self.wait(3000);
        }
    }

    fn loads(&mut self) -> [Save; 2] {
        self.devices.each_mut().map(Device::load)
    }
}

#[test]
fn a_save_made_offline_reaches_the_other_device_later() {
    let mut home = Home::new(1);
    home.network.set_cut_off(0, true);
    home.devices[0].save(1);
    home.wait(100_000);
    assert!(
        matches!(home.devices[0].cloud.state(SLOT), SyncState::Failed(error) if error.kind == ErrorKind::Unreachable)
    );
    assert_eq!(home.loads(), [vec![1], vec![]]);
    home.network.set_cut_off(0, false);
    home.wait(100_000);
    assert_eq!(home.loads(), [[1], [1]]);
    assert!(home.devices.iter().all(|device| *device.cloud.state(SLOT) == SyncState::Synced));
    assert_eq!(home.devices.map(|device| device.replacements), [0, 1]);
}

#[test]
fn a_conflict_waits_for_the_player_and_loses_neither_save() {
    for (keep, kept, other) in [(Keep::Local, [1, 3], [1, 2]), (Keep::Cloud, [1, 2], [1, 3])] {
        let mut home = Home::in_conflict();
        let conflict = Conflict { local: vec![1, 3], cloud: vec![1, 2] };
        assert_eq!(home.devices[1].cloud.conflicts().collect::<Vec<_>>(), [(SLOT, &conflict)]);
        assert_eq!(home.loads(), [[1, 2], [1, 3]]);

        assert!(home.devices[1].resolve(keep));
        home.settle();
        assert_eq!(home.loads(), [kept, kept]);
        assert_eq!(home.devices[1].aside(), [other]);

        let device = &mut home.devices[1];
        device.cloud.restore(&mut device.saves, SLOT, 0).unwrap();
        home.settle();
        assert_eq!(home.loads(), [other, other]);
        assert_eq!(home.devices[1].aside(), [kept]);
    }
}

#[test]
fn a_full_disk_loses_nothing() {
    let mut home = Home::in_conflict();
    home.devices[1].disk.is_full.set(true);
    assert!(!home.devices[1].resolve(Keep::Local) && !home.devices[1].resolve(Keep::Cloud));
    home.settle();
    assert_eq!(home.loads(), [[1, 2], [1, 3]]);
}

#[test]
fn a_damaged_save_does_not_replace_the_account_s() {
    for damaged in [&["slot-1-b.sav"][..], &["slot-1-a.sav", "slot-1-b.sav"]] {
        let mut home = Home::new(1);
        home.devices[0].save(1);
        home.devices[0].save(2);
        home.settle();
        for name in damaged {
            home.devices[0].disk.write(name, b"noise").unwrap();
        }
        home.settle();
        assert_eq!(*home.devices[0].cloud.state(SLOT), SyncState::Conflict);
        home.devices[0].resolve(Keep::Cloud);
        home.settle();
        assert_eq!(home.loads(), [[1, 2], [1, 2]]);
    }
}

#[test]
fn an_answer_that_is_lost_is_no_conflict() {
    for cut_after in (0..600).step_by(TICK_MS as usize) {
        let mut home = Home::new(1);
        home.devices[0].save(1);
        home.wait(cut_after);
        home.network.set_cut_off(0, true);
        home.devices[0].save(2);
        home.wait(1000);
        home.network.set_cut_off(0, false);
        home.settle();
        assert_eq!(home.loads(), [[1, 2], [1, 2]]);
    }
}

#[test]
fn another_account_does_not_replace_this_device_s_save() {
    let mut home = Home::new(1);
    home.devices[0].online.sign_up("Bo", PASSWORD);
    home.wait(1000);
    for mark in [1, 2] {
        home.devices[0].save(mark);
        home.settle();
    }
    home.devices[1].save(3);
    home.settle();
    home.devices[1].online.sign_in("Bo", PASSWORD);
    home.settle();
    assert_eq!(*home.devices[1].cloud.state(SLOT), SyncState::Conflict);
}

#[test]
fn a_save_from_another_version_is_left_alone() {
    let mut home = Home::new(1);
    let device = &mut home.devices[0];
    let mut later = CloudSaves::<(Save, u8)>::new("a story/é", &[SLOT]);
    device.saves.update(SLOT, &mut (vec![1u32], 9u8), |_| {});
    for _ in 0..100 {
        home.network.advance(TICK_MS);
        device.online.poll();
        later.poll(&mut device.online, &mut device.saves);
    }
    device.online.sign_out();
    home.settle();
    assert!(
        matches!(home.devices[1].cloud.state(SLOT), SyncState::Failed(error) if error.kind == ErrorKind::Refused)
    );
    assert!(home.devices[1].load().is_empty());
}

#[test]
fn a_new_password_signs_the_other_device_out_and_leaves_its_saves() {
    let mut home = Home::new(1);
    home.devices[1].save(1);
    home.settle();
    home.devices[0].online.change_password("wrong", "battery staple");
    home.wait(1000);
    home.devices[0].online.change_password(PASSWORD, "battery staple");
    home.settle();
    assert_eq!(home.devices.each_ref().map(|device| device.online.account()), [Some("Ann"), None]);
    home.devices[1].online.sign_up("ANN", PASSWORD);
    home.devices[0].online.delete_account("battery staple");
    home.wait(1000);
    assert_eq!(home.devices[0].failures, [ErrorKind::WrongPassword]);
    assert_eq!(home.devices[1].failures[0], ErrorKind::SignedOut);
    assert_eq!(home.devices[0].online.account(), None);
    assert_eq!(home.loads(), [[1], [1]]);
}

proptest! {
    #![proptest_config(crate::readers::seeded(200))]

    #[test]
    fn whatever_two_devices_do_no_save_is_lost_and_they_end_alike(
        seed: u64,
        steps in prop::collection::vec((0..2usize, 0..7, 0..500u32), 0..50),
    ) {
        let mut home = Home::new(seed);
        let mut marks = 0;
        for (index, action, wait) in steps {
            let device = &mut home.devices[index];
            match action {
                0 | 1 => {
                    device.save(marks);
                    marks += 1;
                }
                2 => home.network.set_cut_off(index, wait % 2 == 0),
                3 => _ = device.resolve(Keep::Local),
                4 => _ = device.resolve(Keep::Cloud),
                // The game is started again.
                5 => device.cloud = CloudSaves::new("a story/é", &[SLOT]),
                _ => device.cloud.sync(),
            }
            home.wait(wait);
        }
        (0..2).for_each(|index| home.network.set_cut_off(index, false));
        for index in 0..2 {
            home.settle();
            home.devices[index].resolve(Keep::Local);
        }
        home.settle();
        let [first, second] = home.loads();
        prop_assert_eq!(&first, &second);
        let aside = home.devices.iter_mut().flat_map(Device::aside).flatten();
        let kept: Vec<u32> = aside.chain(first).collect();
        prop_assert!((0..marks).all(|mark| kept.contains(&mark)));
    }
}
