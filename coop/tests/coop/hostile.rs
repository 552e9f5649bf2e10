//! Peers that send what they should not.

use grapnel_coop::{Rules, Session, Status, fuzz};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::coins::{Coins, Intent, STEP};
use crate::network::Network;

#[test]
fn a_coin_out_of_reach_stays_where_it_is() {
    let mut network = Network::playing(2, 1);
    for coin in [3, 200] {
        network.peers[1].intents[0].take = Some(coin);
        network.run(1);
    }
    network.assert_agreement();
    assert_eq!(network.view(0).purse, 0);
    assert_eq!(network.peers[0].events.len(), 2, "the host heard both");
}

#[test]
fn a_guest_with_a_fast_clock_gains_no_speed() {
    let mut network = Network::playing(2, 2);
    network.peers[1].intents[0].walk = 127;
    for _ in 0..3_000 {
        network.run(1);
        for _ in 0..4 {
            network.tick(1);
        }
    }
    let ticks_walked = network.view(0).players[1].unwrap() / STEP;
    assert!((2_900.0..3_000.0 * 1.06).contains(&ticks_walked), "{ticks_walked}");
}

#[test]
fn only_the_host_is_believed() {
    let mut network = Network::playing(3, 3);
    let rules = Coins::new();
    // Peer 2 takes itself for the host of a richer game, and peer 1's hello reaches it.
    let mut impostor = Session::new(rules.identity(), 2, 2, 1);
    impostor.connect(1);
    impostor.begin(&rules, crate::coins::State { purse: 99, ..rules.start() });
    let mut follower = Session::new(rules.identity(), 1, 2, 1);
    follower.connect(2);
    follower.tick(&rules, &[]);
    impostor.receive(&rules, 1, &follower.take_packets()[0].bytes);
    for _ in 0..1_000 {
        impostor.tick(&rules, &[Intent { walk: 0, take: Some(0) }]);
        for packet in impostor.take_packets() {
            follower.receive(&rules, 2, &packet.bytes);
            for peer in &mut network.peers[..2] {
                peer.session.receive(&rules, 2, &packet.bytes);
            }
        }
    }
    assert_eq!(follower.confirmed().unwrap().purse, 100, "the packets are good ones");
    assert_eq!(network.peers[1].session.confirmed().unwrap().purse, 0);
    network.assert_agreement();
    assert!(network.peers[1].events.is_empty());
}

#[test]
fn a_state_that_is_not_valid_is_dropped() {
    let mut network = Network::new(2, 4);
    let rules = Coins::new();
    network.peers[0].session.begin(&rules, crate::coins::State { taken: Vec::new(), ..rules.start() });
    network.run(120);
    assert_eq!(network.peers[1].session.status(), Status::Joining);
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 4_000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn no_bytes_bring_a_peer_to_a_state_that_is_not_valid(input in prop::collection::vec(any::<u8>(), 1..24)) {
        let rules = Coins::new();
        fuzz::feed(&rules, &rules.start(), Intent { walk: 1, take: Some(0) }, &input, |view, events| {
            assert!(rules.is_valid(view));
            assert!(events.iter().all(|event| rules.is_valid_event(event)));
        });
    }
}
