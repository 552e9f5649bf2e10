//! Honest peers, with 150 ms of delay each way and 5 % loss.

use grapnel_coop::{Refusal, Rules, Session, Status};

use crate::coins::{Coins, Event, STEP};
use crate::network::Network;

#[test]
fn a_guest_moves_in_the_tick_of_its_intent_and_is_never_pulled_back() {
    for seed in 0..20 {
        let mut network = Network::playing(4, seed);
        for _ in 0..600 {
            let walks = [0; 4].map(|_| network.random(3) as i8 - 1);
            let before = [0, 1, 2, 3].map(|id| network.place(id));
            for (peer, walk) in network.peers.iter_mut().zip(walks) {
                peer.intents[0].walk = walk;
            }
            network.run(1);
            for id in 0..4 {
                assert_eq!(network.place(id), before[id] + STEP * f32::from(walks[id]), "seed {seed}");
            }
        }
        network.assert_agreement();
    }
}

#[test]
fn what_a_guest_does_not_control_moves_evenly() {
    let mut network = Network::playing(2, 3);
    let mut uneven = 0;
    for _ in 0..3_000 {
        let before = network.view(1).ghost;
        network.run(1);
        let speed = (network.view(1).ghost - before) / STEP;
        assert!((0.0..1.25).contains(&speed), "{speed}");
        uneven += u32::from(speed < 0.8);
    }
    assert!(uneven < 60, "{uneven} slow ticks");
}

#[test]
fn two_who_take_one_coin_get_it_once() {
    for seed in 0..20 {
        let mut network = Network::playing(3, seed);
        network.peers[1].intents[0].take = Some(0);
        network.peers[2].intents[0].take = Some(0);
        network.run(1);
        assert_eq!(network.peers[1].events, [Event::Reached { player: network.player(1) }]);
        network.assert_agreement();
        assert_eq!(network.view(0).purse, 1);
        let winner =
            network.peers[0].events.iter().find(|event| matches!(event, Event::Took { .. })).unwrap();
        for peer in &network.peers {
            let took: Vec<_> =
                peer.events.iter().filter(|event| matches!(event, Event::Took { .. })).collect();
            assert_eq!(took, [winner]);
            assert_eq!(peer.events.len(), 3, "each reach is heard once");
        }
    }
}

#[test]
fn a_guest_rejoins_as_the_same_player() {
    let mut network = Network::playing(3, 1);
    let player = network.player(1);
    network.cut(1);
    assert_eq!(network.peers[1].session.status(), Status::Waiting);
    network.peers[2].intents[0].take = Some(0);
    let newcomer = network.add(Coins::new(), 1);
    network.run(120);
    assert_eq!(network.view(2).players[player], None);
    assert_ne!(network.player(newcomer), player);

    // Its program has started again, too.
    network.peers[1].session = Session::new(Coins::new().identity(), 1, 0, 1);
    network.connect(1);
    network.assert_agreement();
    assert_eq!((network.player(1), network.view(1).purse), (player, 1));
    assert_eq!(network.peers[1].session.status(), Status::Following);
}

#[test]
fn the_game_goes_on_without_its_host_who_comes_back_as_a_guest() {
    let mut network = Network::playing(3, 2);
    network.peers[0].intents[0].take = Some(0);
    network.peers[2].intents[0].walk = 1;
    network.run(64);
    network.assert_agreement();
    network.cut(0);
    network.run(180);
    network.set_host(1);
    network.run(90);
    assert_eq!(network.view(2).players[0], None);
    assert_eq!(network.place(2), 4.0, "a guest that stays is not moved");
    network.peers[2].intents[0].take = Some(1);
    network.run(1);
    network.connect(0);
    network.assert_agreement();
    assert_eq!(network.view(0).purse, 2);
    let statuses: Vec<_> = network.peers.iter().map(|peer| peer.session.status()).collect();
    assert_eq!(statuses, [Status::Following, Status::Hosting, Status::Following]);
}

#[test]
fn a_host_with_no_state_goes_on_from_a_guests() {
    let mut network = Network::playing(2, 4);
    network.peers[1].intents[0].take = Some(0);
    network.run(90);
    network.cut(0);
    network.peers[0].session = Session::new(Coins::new().identity(), 0, 0, 1);
    network.connect(0);
    network.run(60);
    let host = &mut network.peers[0];
    assert_eq!(host.session.status(), Status::Joining);
    assert!(host.session.begin_from_guest(&host.rules));
    network.assert_agreement();
    assert_eq!(network.view(0).purse, 1);
}

#[test]
fn peers_agree_after_any_run_of_drops_and_new_hosts() {
    for seed in 0..60 {
        let mut network = Network::playing(4, seed);
        network.loss_percent = 20;
        let mut host = 0;
        for _ in 0..40 {
            let id = network.random(4) as usize;
            match network.random(4) {
                0 if network.peers[id].is_running => network.cut(id),
                1 if network.peers[id].is_running => {
                    host = id;
                    network.set_host(id);
                }
                2 => network.peers[id].intents[0].walk = network.random(3) as i8 - 1,
                _ => network.connect(id),
            }
            let ticks = network.random(40);
            network.run(ticks);
        }
        network.connect(host);
        network.run(120);
        network.assert_agreement();
        let running = network.peers.iter().filter(|peer| peer.is_running).count();
        assert_eq!(network.view(host).players.iter().flatten().count(), running, "seed {seed}");
    }
}

#[test]
fn a_guest_stands_still_through_a_long_silence_and_then_catches_up() {
    let mut network = Network::playing(2, 5);
    network.peers[1].intents[0].walk = 1;
    network.loss_percent = 100;
    network.run(600);
    assert_eq!(network.peers[1].session.status(), Status::Waiting);
    assert!(network.place(1) <= 120.0 * STEP);
    network.loss_percent = 5;
    network.run(240);
    assert_eq!(network.peers[1].session.status(), Status::Following);
    network.assert_agreement();
}

#[test]
fn two_at_one_screen_take_two_places_and_a_fifth_player_is_refused() {
    let mut network = Network::playing(2, 6);
    let pair = network.add(Coins::new(), 2);
    network.run(60);
    network.peers[pair].intents[1].walk = 1;
    network.run(16);
    network.assert_agreement();
    assert_eq!(network.view(0).players, [Some(0.0), Some(0.0), Some(0.0), Some(1.0)]);
    let fifth = network.add(Coins::new(), 1);
    network.run(60);
    assert_eq!(network.peers[fifth].session.status(), Status::Refused(Refusal::Full));
}

#[test]
fn another_version_or_other_content_is_refused_before_the_game_begins() {
    let mut network = Network::new(2, 7);
    let newer = network.add(Coins { version: 2, ..Coins::new() }, 1);
    let modded = network.add(Coins { places: vec![1.0], ..Coins::new() }, 1);
    network.run(60);
    let status = |id: usize| network.peers[id].session.status();
    assert_eq!(status(1), Status::Joining);
    assert_eq!(status(newer), Status::Refused(Refusal::Version));
    assert_eq!(status(modded), Status::Refused(Refusal::Content));
}

#[test]
fn a_large_state_costs_little_while_it_is_at_rest_and_too_large_a_one_is_reported() {
    let coins = |count: usize| Coins { places: vec![0.0; count], version: 1 };
    let mut network = Network::new(0, 8);
    network.add(coins(14_000), 1);
    network.add(coins(14_000), 1);
    let mut state = coins(14_000).start();
    state.taken.fill_with(|| network.random(2) == 0);
    network.peers[0].session.begin(&coins(14_000), state);
    network.run(120);
    let before = network.peers[1].session.traffic().bytes_received;
    network.run(60);
    let bytes = network.peers[1].session.traffic().bytes_received - before;
    assert!(bytes < 3_000, "{bytes} bytes in a second");
    network.assert_agreement();

    network.peers[0].session.begin(&coins(14_000), coins(16_000).start());
    network.run(90);
    assert_eq!(network.peers[0].session.status(), Status::Oversized);
}
