//! Whole games on several screens, over a bad network.

use grapnel_lobby::coop::{Rules, Session, Status as SessionStatus, fuzz};
use grapnel_runtime::hal::Screen;
use grapnel_runtime::ui::Layout;
use grapnel_runtime::{Page as RuntimePage, Presentation, Stick, Value};
use precinct::local::{LocalPlayer, Page};
use proptest::prelude::{ProptestConfig, any, prop, proptest};
use proptest::test_runner::RngSeed;

use super::peers::{Peer, Peers};
use super::rig::{LODGE_PACK, MYSTERY_PACK};
use super::*;

/// IPv4, UDP, DTLS and SCTP, around each packet on a data channel.
const HEADER_BYTES: u64 = 20 + 8 + 37 + 28;

#[test]
fn four_share_the_mystery_in_under_5_kb_a_second() {
    let mut all = Peers::playing(&MYSTERY_PACK, 4);
    all.start_autopilots();
    let start = all.ticks;
    let (mut last, mut busiest) = (all.network.traffic(3).iter().sum::<u64>(), 0);
    while all.state(0).outcome.is_none() && all.ticks < 60_000 {
        all.run(60);
        let total = all.network.traffic(3).iter().sum();
        busiest = busiest.max(total - std::mem::replace(&mut last, total));
    }
    let seconds = u64::from(all.ticks - start) / 60;
    all.finish(&[0, 1, 2, 3]);
    for peer in 0..4 {
        assert!(matches!(all.status(peer, "found"), Some(Value::Integer(3..))), "each has done a share");
    }
    let ([up, down], traffic) = (all.network.traffic(3), all.session(3).traffic());
    let headers =
        [traffic.packets_sent, traffic.packets_received].map(|packets| packets * HEADER_BYTES / seconds);
    println!(
        "{seconds} s: {} up and {} down, with {headers:?} of headers; {busiest} at most",
        up / seconds,
        down / seconds
    );
    assert!((up + down) / seconds < 5_000);
    assert!(up / seconds + headers[0] < 5_000 && down / seconds + headers[1] < 5_000);
}

#[test]
fn the_mystery_is_finished_though_a_guest_drops_out_and_the_host_is_killed() {
    let mut all = Peers::playing(&MYSTERY_PACK, 3);
    all.start_autopilots();
    all.run(2_000);
    let player = all.local(2).number;
    all.network.set_cut_off(2, true);
    all.until(|all| all.state(1).present().count() == 2);
    assert_eq!(all.peer(1).runner.notice(), Some("Guest 2 has dropped out."));
    all.until(|all| all.app(2).sheet().is_some_and(|sheet| sheet.title == "NO ANSWER"));
    all.network.set_cut_off(2, false);
    all.until(|all| all.session(2).status() == SessionStatus::Following && all.app(2).sheet().is_none());
    assert_eq!((all.local(2).number, all.state(2).present().count()), (player, 3));

    all.run(2_000);
    let notes = all.session(1).confirmed().unwrap().story.notes.clone();
    all.peers[0] = None;
    all.until(|all| all.session(1).status() == SessionStatus::Hosting);
    assert!(!notes.is_empty() && all.state(1).story.notes.starts_with(&notes));
    all.finish(&[1, 2]);
}

#[test]
fn a_guest_moves_in_the_frame_of_its_push_and_is_never_corrected() {
    let mut all = Peers::playing(&LODGE_PACK, 2);
    let start = all.state(1).bodies[1];
    all.peer(1).runner.controls().tilt(Stick::Left, Vec2::Y);
    all.run(1);
    assert_ne!(all.state(1).bodies[1].position, start.position);
    assert_eq!(all.state(0).bodies[1].position, start.position, "the host has not heard yet");
    all.run(40);
    all.peer(1).runner.controls().tilt(Stick::Left, Vec2::ZERO);
    all.run(10);
    let predicted = all.state(1).bodies[1];
    assert_ne!(all.state(0).bodies[1], predicted);
    all.run(90);
    assert_eq!([all.state(0).bodies[1], all.state(1).bodies[1]], [predicted; 2]);
}

#[test]
fn each_reads_an_opening_that_changes_nothing() {
    let mut healing = LODGE.clone();
    healing.ops[healing.opening.next().index()] = script::Op::Heal(1);
    for (campaign, is_shared) in [(&MYSTERY.compiled.campaign, true), (&healing, false)] {
        let mut state = State::new(campaign);
        (0..2).for_each(|player| campaign.join(&mut state, player));
        assert!(state.players[0].talk.is_some());
        assert_eq!(state.players[1].talk.is_some(), is_shared);
    }
}

#[test]
fn two_guests_who_take_one_pickup_get_it_once() {
    let campaign = &*LODGE;
    let is_supply = |id: &ThingId| matches!(campaign[*id].kind, campaign::ThingKind::Pickup(item) if campaign[item].kind.is_supply());
    let pickup = campaign.thing_ids().find(is_supply).unwrap();
    let mut once = RulesGame::new(campaign);
    once.stand(0, campaign[pickup].spot.room, campaign[pickup].approach);
    once.state.ticks = 10_000;
    let mut sessions = [0, 1, 2].map(|peer| Session::new(campaign.identity(), peer, 0, 1));
    sessions[0].begin(campaign, once.state.clone());
    once.command(0, Command::Use(pickup));

    let mut gifts = [0; 3];
    for tick in 0..200 {
        let command = Some(if tick == 100 { Command::Use(pickup) } else { Command::Next });
        for from in 0..3 {
            if tick == 0 {
                (0..3).for_each(|peer| sessions[from].connect(peer));
            }
            let events = sessions[from]
                .tick(campaign, &[Intent { command: command.filter(|_| from > 0), ..Intent::default() }]);
            gifts[from] += events.iter().filter(|event| matches!(event.what, Happening::Got(_))).count();
            if tick == 100 && from > 0 {
                assert_eq!(
                    sessions[from].view().unwrap().story,
                    once.state.story,
                    "each takes it in its own view"
                );
            }
            for packet in sessions[from].take_packets() {
                sessions[usize::from(packet.to)].receive(campaign, from as u8, &packet.bytes);
            }
        }
    }
    assert_eq!(gifts, [1; 3]);
    for session in &sessions {
        assert_eq!(session.view().unwrap().story, once.state.story);
    }
}

#[test]
fn the_game_goes_on_under_the_hosts_pause_page_and_without_the_server() {
    let mut all = Peers::playing(&LODGE_PACK, 2);
    all.press(0, Button::Escape);
    all.network.set_server_down(true);
    let before = all.state(1).ticks;
    all.run(600);
    assert_eq!(all.peer(0).runner.page(), RuntimePage::Pause);
    assert!(all.state(1).ticks > before + 580);
    assert!(!all.state(1).players[0].is_exposed());

    // With both gone, nobody can choose a new host.
    all.peers[0] = None;
    all.until(|all| all.app(1).sheet().is_some());
    all.choose(1, "PLAY ON ALONE");
    assert_eq!((all.session(1).status(), all.state(1).present().count()), (SessionStatus::Hosting, 1));
}

#[test]
fn a_wrong_code_and_another_campaign_are_explained() {
    let mut all = Peers::new(&[&LODGE_PACK, &MYSTERY_PACK, &LODGE_PACK]);
    let code = all.make_lobby(0);
    all.join(1, &code);
    all.join(2, "ZZZZZZ");
    all.until(|all| all.sheet(1).is_failure && all.sheet(2).is_failure);
    assert!(all.sheet(1).note.contains("another campaign"));
    assert_eq!(all.sheet(2).title, "JOIN BY CODE");
    all.until(|all| all.sheet(0).entries.len() == 1);
}

#[test]
fn two_at_one_screen_each_steer_their_own_player() {
    let mut all = Peers::new(&[&LODGE_PACK]);
    all.choose(0, "TOGETHER");
    all.choose(0, "ADD A PLAYER HERE");
    all.press_on(0, 1, Button::North);
    all.choose(0, "PLAY AT THIS SCREEN");
    assert!(all.state(0).players[1].talk.is_some());
    while all.state(0).players[1].talk.is_some() {
        all.press_on(0, 1, Button::South);
    }
    assert!(all.state(0).players[0].talk.is_some(), "the first is still reading");
    while all.state(0).players[0].talk.is_some() {
        all.press_on(0, 0, Button::South);
    }
    for pad in 0..2 {
        let before = all.state(0).bodies;
        all.peer(0).runner.controls().tilt_on(pad, Stick::Left, Vec2::Y);
        all.run(20);
        all.peer(0).runner.controls().tilt_on(pad, Stick::Left, Vec2::ZERO);
        all.run(20);
        assert_ne!(all.state(0).bodies[pad], before[pad]);
        assert_eq!(all.state(0).bodies[1 - pad], before[1 - pad]);
    }
    let Peer { runner, device } = all.peer(0);
    let list = runner.draw(device).unwrap();
    device.submit(list).unwrap();
}

#[test]
fn a_save_made_offline_syncs_later_and_a_conflict_loses_neither() {
    let mut all = Peers::new(&[&LODGE_PACK, &LODGE_PACK]);
    all.sign_in(0, "NEW ACCOUNT", &["Ann", "short"]);
    assert!(all.sheet(0).is_failure);
    for text in [" enough", "short enough"] {
        all.answer(0, text);
    }
    all.until(|all| all.sheet(0).note == "Signed in as Ann.");
    all.choose(0, "BACK");
    all.network.set_cut_off(0, true);
    let first = all.save_a_game(0, 60);
    let second = all.save_a_game(1, 600);
    assert!(first.is_some() && second.is_some() && first != second);
    all.choose(0, "CLOUD SAVES");
    all.until(|all| all.sheet(0).entries[0].state == "NOT SYNCED");
    all.network.set_cut_off(0, false);
    all.until(|all| all.sheet(0).entries[0].state == "SYNCED");

    all.sign_in(1, "SIGN IN", &["Ann", "wrong password"]);
    all.until(|all| all.sheet(1).is_failure);
    all.answer(1, "");
    all.answer(1, "short enough");
    all.until(|all| all.sheet(1).rows[0] == "CHOOSE A SAVE");
    all.choose(1, "CHOOSE A SAVE");
    all.choose(1, "THE CLOUD'S");
    assert_eq!(all.slot(1), first);
    all.choose(1, "SAVES SET ASIDE");
    all.choose(1, "SWAP THEM");
    assert_eq!(all.slot(1), second);
    all.within(5_000, |all| all.slot(0) == second);
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1_500,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn no_bytes_from_a_peer_give_a_state_that_cannot_be_shown(
        layer in 0u8..16,
        bytes in prop::collection::vec(any::<u8>(), 1..10),
    ) {
        let campaign = &*LODGE;
        let intent = Intent { command: Some(Command::Next), ..Intent::default() };
        let input = [&[if layer < 8 { layer } else { 7 }], &bytes[..]].concat();
        let mut last = State::new(campaign);
        fuzz::feed(campaign, &State::new(campaign), intent, &input, |view, events| {
            assert!(events.iter().all(|event| campaign.is_valid_event(event)));
            assert!(view.bodies.iter().all(|body| body.position.is_finite()));
            last.clone_from(view);
        });
        let main = Area::new(0.0, 0.0, 480.0, 272.0);
        let layout =
            Layout { presentation: Presentation::Single, main, panel: main, panel_screen: Screen::Main, scale: 1.0, finger: 0.0 };
        let game = precinct::Game { state: last, ..precinct::Game::load(&LODGE_PACK).unwrap() };
        for (player, page) in [(0, Page::Items), (1, Page::Notes)] {
            LocalPlayer::new(&game, player, page, &layout);
        }
    }
}
