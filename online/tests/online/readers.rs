//! What reads the words of peers and of the server.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::hostile::{connections_caused_by_offers, play};

/// The same cases in every run.
pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

/// Small numbers make the tags, lengths and offsets that get past the first checks, and 255s make huge ones.
fn step() -> impl Strategy<Value = Vec<u8>> {
    let byte = prop_oneof![6 => 0..5u8, 1 => Just(255), 2 => any::<u8>()];
    (any::<u8>(), prop::collection::vec(byte, 0..24))
        .prop_map(|(kind, bytes)| [vec![kind, bytes.len() as u8], bytes].concat())
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn nothing_that_arrives_panics_or_breaks_the_order_of_events(steps in prop::collection::vec(step(), 0..40)) {
        play(&steps.concat());
    }
}

#[test]
fn a_script_can_reach_the_game() {
    let unreliable = [1, 5, 0, 0, 1, 1, b'u'];
    let two_reliable = [2, 9, 0, 0, 0, 0, 1, 0, 0, 0, b'r'];
    assert_eq!(play(&[&unreliable[..], &two_reliable, &two_reliable].concat()), 3);
}

#[test]
fn a_message_that_claims_to_be_huge_ends_the_session() {
    let unreliable = [1, 5, 0, 0, 1, 1, b'u'];
    assert_eq!(play(&[&[2, 4, 1, 0, 1, 0][..], &unreliable].concat()), 0);
}

#[test]
fn a_flood_of_offers_makes_one_peer_connection_a_second() {
    assert_eq!(connections_caused_by_offers(100, b""), 10);
}

#[test]
fn an_offer_of_video_or_of_great_length_is_ignored() {
    assert_eq!(connections_caused_by_offers(1, b"\r\nm=video"), 0);
    assert_eq!(connections_caused_by_offers(1, &[b'a'; 9000]), 0);
}
