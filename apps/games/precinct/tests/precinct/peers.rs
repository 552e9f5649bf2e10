//! Several games on one network in memory, with 150 ms of delay each way and 5 % loss.

use std::time::Duration;

use grapnel_lobby::Sheet;
use grapnel_lobby::coop::Session;
use grapnel_lobby::online::memory::{Conditions, Network};
use grapnel_runtime::hal::{Device, Recorder, Screen};
use grapnel_runtime::scene::Pack;
use grapnel_runtime::{Program, Runner, Setup, Value};
use precinct::Together;
use precinct::local::{Key, LocalPlayer, Page, SlotUse};

use super::*;

const BAD: Conditions = Conditions { delay_ms: 150, jitter_ms: 20, loss: 0.05 };

pub struct Peer {
    pub runner: Runner,
    pub device: Device<Recorder>,
}

/// A peer's number is its place in the list, and its number on the network.
pub struct Peers {
    pub network: Network,
    pub peers: Vec<Option<Peer>>,
    pub ticks: u32,
}

impl Peers {
    /// Each is on the game's first page.
    pub fn new(packs: &[&Pack]) -> Self {
        let mut all = Self { network: Network::new(7, BAD), peers: Vec::new(), ticks: 0 };
        for pack in packs {
            let mut device = Device::new(Recorder::default());
            let setup = Setup { keyboard: true, ..Setup::default() };
            let mut runner =
                Runner::new(Program::of::<Together>(), (*pack).clone(), &mut device, setup).unwrap();
            runner.app_mut::<Together>().unwrap().set_online(all.network.client());
            all.peers.push(Some(Peer { runner, device }));
        }
        all.run(2);
        for peer in 0..packs.len() {
            all.press(peer, Button::Enter);
        }
        all
    }

    /// In a game that peer 0 hosts, with its opening read.
    pub fn playing(pack: &Pack, count: usize) -> Self {
        let mut all = Self::new(&vec![pack; count]);
        let code = all.make_lobby(0);
        for guest in 1..count {
            all.join(guest, &code);
            all.until(|all| all.sheet(guest).rows[0] == "READY");
            all.choose(guest, "READY");
        }
        all.until(|all| {
            all.sheet(0).entries.iter().filter(|entry| entry.state == "READY").count() == count - 1
        });
        all.choose(0, "START");
        all.until(|all| {
            (0..count)
                .all(|peer| all.app(peer).session().is_some() && all.state(peer).present().count() == count)
        });
        for peer in 0..count {
            while !all.local(peer).is_walking() {
                all.press(peer, Button::Enter);
            }
        }
        all.run(60);
        all
    }

    pub fn peer(&mut self, peer: usize) -> &mut Peer {
        self.peers[peer].as_mut().unwrap()
    }

    pub fn app(&self, peer: usize) -> &Together {
        self.peers[peer].as_ref().unwrap().runner.app().unwrap()
    }

    pub fn sheet(&self, peer: usize) -> &Sheet {
        self.app(peer).sheet().unwrap()
    }

    pub fn session(&self, peer: usize) -> &Session<Campaign> {
        self.app(peer).session().unwrap()
    }

    pub fn state(&self, peer: usize) -> &State {
        &self.app(peer).inner().game().state
    }

    pub fn local(&self, peer: usize) -> &LocalPlayer {
        self.app(peer).inner().local()
    }

    pub fn status(&self, peer: usize, name: &str) -> Option<Value> {
        self.app(peer).status().into_iter().find(|(own, _)| *own == name).map(|(_, value)| value)
    }

    pub fn run(&mut self, ticks: u32) {
        for _ in 0..ticks {
            self.ticks += 1;
            self.network.advance([16, 17, 17][self.ticks as usize % 3]);
            for peer in self.peers.iter_mut().flatten() {
                peer.runner.update(&mut peer.device, Duration::from_secs(self.ticks.into()) / 60).unwrap();
            }
        }
    }

    #[track_caller]
    pub fn until(&mut self, holds: impl Fn(&Self) -> bool) {
        self.within(1_800, holds);
    }

    #[track_caller]
    pub fn within(&mut self, ticks: u32, holds: impl Fn(&Self) -> bool) {
        for _ in 0..ticks {
            if holds(self) {
                return;
            }
            self.run(1);
        }
        let statuses: Vec<_> = self.peers.iter().flatten().map(|peer| peer.runner.status()).collect();
        panic!("it never came true: {statuses:?}");
    }

    pub fn press(&mut self, peer: usize, button: Button) {
        self.press_on(peer, 0, button);
    }

    pub fn press_on(&mut self, peer: usize, pad: usize, button: Button) {
        for is_down in [true, false] {
            self.peer(peer).runner.controls().set_on(pad, button, is_down);
        }
        self.run(2);
    }

    #[track_caller]
    pub fn choose(&mut self, peer: usize, row: &str) {
        for _ in 0..8 {
            if self.status(peer, "row") == Some(row.into()) {
                return self.press(peer, Button::Enter);
            }
            self.press(peer, Button::ArrowDown);
        }
        panic!("there is no {row}: {:?}", self.app(peer).sheet());
    }

    pub fn answer(&mut self, peer: usize, text: &str) {
        self.peer(peer).runner.controls().type_text(text);
        self.press(peer, Button::Enter);
    }

    pub fn make_lobby(&mut self, peer: usize) -> String {
        self.choose(peer, "TOGETHER");
        self.choose(peer, "MAKE A LOBBY");
        self.answer(peer, "Ann");
        self.until(|all| !all.sheet(peer).code.is_empty());
        self.sheet(peer).code.clone()
    }

    pub fn join(&mut self, peer: usize, code: &str) {
        self.choose(peer, "TOGETHER");
        self.choose(peer, "JOIN BY CODE");
        self.answer(peer, &code.to_lowercase());
        self.answer(peer, &format!("Guest {peer}"));
    }

    pub fn start_autopilots(&mut self) {
        for peer in self.peers.iter_mut().flatten() {
            peer.runner.set_autopilot(&mut peer.device, true).unwrap();
        }
    }

    /// Plays on to the good ending, at which all must have the very same state.
    #[track_caller]
    pub fn finish(&mut self, peers: &[usize]) {
        self.within(60_000, |all| {
            peers.iter().all(|&peer| all.session(peer).confirmed().unwrap().outcome.is_some())
        });
        self.run(60);
        let state = self.session(peers[0]).confirmed().unwrap();
        let campaign = &self.app(peers[0]).inner().game().campaign;
        assert!(
            matches!(state.outcome, Some(Outcome::Ended(ending)) if !campaign[ending].is_bad),
            "{state:?}"
        );
        for &peer in peers {
            assert_eq!(self.session(peer).confirmed(), Some(state));
        }
    }

    pub fn sign_in(&mut self, peer: usize, row: &str, answers: &[&str]) {
        self.choose(peer, "CLOUD SAVES");
        self.choose(peer, row);
        for text in answers {
            self.answer(peer, text);
        }
    }

    /// Starts a game, saves it in the first slot after so many ticks, and goes back to the first page.
    pub fn save_a_game(&mut self, peer: usize, ticks: u32) -> Option<Save> {
        self.choose(peer, "NEW GAME");
        while !self.local(peer).is_walking() {
            self.press(peer, Button::Enter);
        }
        self.run(ticks);
        self.press(peer, Button::Tab);
        self.tap(peer, Key::Open(Page::Slots(SlotUse::Save)));
        self.tap(peer, Key::Slot(0));
        for button in [Button::Escape, Button::ArrowDown, Button::Enter, Button::ArrowDown, Button::Enter] {
            self.press(peer, button);
        }
        assert_eq!(self.local(peer).page(), Page::Start);
        self.slot(peer)
    }

    pub fn tap(&mut self, peer: usize, key: Key) {
        let at = self.local(peer).cells().iter().find(|cell| cell.key == key).unwrap().area.centre();
        self.peer(peer).runner.controls().touch(1, Screen::Main, at);
        self.peer(peer).runner.controls().lift(1);
        self.run(30);
    }

    pub fn slot(&self, peer: usize) -> Option<Save> {
        self.app(peer).inner().game().slots[0].clone()
    }
}
