//! Messages between players, on paths that come and go.

use grapnel_online::{Channel, Event, Route, SendError};
use proptest::prelude::*;

use crate::party::{BAD, GOOD, Party, TICK_MS};

fn is_on(party: &Party, route: Route) -> bool {
    party.members[0].online.route(2) == Some(route) && party.members[1].online.route(1) == Some(route)
}

fn numbered(number: usize, length: usize) -> Vec<u8> {
    (0..length).map(|index| (number + index / 3) as u8).collect()
}

#[derive(Clone, Debug)]
enum Step {
    Send {
        from: usize,
        length: usize,
    },
    BlockDirect(bool),
    /// Too short for anyone to be given up.
    DropSocket(usize),
    Wait(u32),
}

fn step() -> impl Strategy<Value = Step> {
    let length = prop_oneof![8 => 0..200usize, 1 => 4000..=Channel::Reliable.most_bytes()];
    prop_oneof![
        6 => (0..2usize, length).prop_map(|(from, length)| Step::Send { from, length }),
        1 => any::<bool>().prop_map(Step::BlockDirect),
        1 => (0..2usize).prop_map(Step::DropSocket),
        4 => (0..90u32).prop_map(Step::Wait),
    ]
}

proptest! {
    #![proptest_config(crate::readers::seeded(150))]

    #[test]
    fn no_reliable_message_is_lost_doubled_or_out_of_order_as_paths_change(
        seed: u64,
        steps in prop::collection::vec(step(), 0..80),
    ) {
        let mut party = Party::gathered(seed, BAD, 2);
        let mut sent = [Vec::new(), Vec::new()];
        for step in steps {
            match step {
                Step::Send { from, length } => {
                    let message = numbered(sent[from].len(), length);
                    party.online(from).broadcast(Channel::Reliable, &message).unwrap();
                    sent[from].push(message);
                }
                Step::BlockDirect(is_blocked) => party.network.set_direct_blocked(is_blocked),
                Step::DropSocket(client) => {
                    party.network.set_cut_off(client, true);
                    party.network.set_cut_off(client, false);
                    party.wait(2);
                }
                Step::Wait(ticks) => (0..ticks).for_each(|_| party.tick()),
            }
        }
        party.wait(60);
        prop_assert!(party.members[1].messages(1, Channel::Reliable) == sent[0]);
        prop_assert!(party.members[0].messages(2, Channel::Reliable) == sent[1]);
        prop_assert_eq!(party.members[0].count(&Event::Disconnected(2)), 0);
    }
}

#[test]
fn the_relay_takes_over_from_a_dead_path_and_gives_way_when_it_is_mended() {
    let mut party = Party::gathered(1, BAD, 2);
    assert!(party.until(|party| is_on(party, Route::Direct)) < 3000);
    for outage_seconds in [1, 30] {
        party.network.set_direct_blocked(true);
        assert!(party.until(|party| is_on(party, Route::Relayed)) < 2500);
        party.wait(outage_seconds);
        party.network.set_direct_blocked(false);
        party.until(|party| is_on(party, Route::Direct));
    }
    assert_eq!(party.members[0].count(&Event::Connected(2)), 1);
}

#[test]
fn a_direct_path_outlives_the_server() {
    let mut party = Party::gathered(1, BAD, 2);
    party.until(|party| is_on(party, Route::Direct));
    party.network.set_server_down(true);
    party.wait(60);
    party.online(1).send(1, Channel::Reliable, b"still here").unwrap();
    party.wait(2);
    assert_eq!(party.members[0].messages(2, Channel::Reliable), [b"still here"]);
    party.network.set_server_down(false);
    party.wait(10);
    assert!(party.online(0).lobby().unwrap().players.iter().all(|player| player.connected));
    assert_eq!(party.members[0].count(&Event::Disconnected(2)), 0);
}

#[test]
fn one_player_can_keep_to_the_relay() {
    for shy in 0..2 {
        let mut party = Party::gathered(1, GOOD, 2);
        party.online(shy).set_relay_only(true);
        party.wait(60);
        assert!(is_on(&party, Route::Relayed));
    }
}

#[test]
fn unreliable_messages_arrive_at_most_once_with_little_added() {
    let mut party = Party::gathered(1, BAD, 2);
    party.wait(5);
    let [before, _] = party.network.traffic(0);
    for number in 0..1000u32 {
        party.online(0).send(2, Channel::Unreliable, &number.to_be_bytes()).unwrap();
        (0..3).for_each(|_| party.tick());
    }
    party.wait(1);
    let mut got = party.members[1].messages(1, Channel::Unreliable);
    got.sort();
    assert!((920..980).contains(&got.len()) && got.windows(2).all(|pair| pair[0] != pair[1]));
    assert!(party.network.traffic(0)[0] - before < 1000 * (4 + 13));
    assert!((300..420).contains(&party.online(0).round_trip_ms(2).unwrap()));
}

#[test]
fn what_cannot_be_sent_is_refused_and_the_rest_arrives() {
    let mut party = Party::gathered(1, GOOD, 2);
    party.online(0).set_relay_only(true);
    let online = party.online(0);
    assert_eq!(online.send(3, Channel::Reliable, b""), Err(SendError::NotConnected));
    assert_eq!(online.send(2, Channel::Unreliable, &[0; 1101]), Err(SendError::TooLong));
    let accepted = (0..).take_while(|_| online.send(2, Channel::Reliable, &[7; 1000]).is_ok()).count();
    assert_eq!((accepted, online.send(2, Channel::Reliable, &[7; 1000])), (1044, Err(SendError::Full)));
    party.wait(10);
    assert_eq!(party.members[1].messages(1, Channel::Reliable).len(), accepted);
}

#[test]
fn a_game_that_takes_no_events_holds_a_bounded_amount() {
    let mut party = Party::gathered(1, GOOD, 2);
    party.until(|party| is_on(party, Route::Direct));
    party.members[1].is_frozen = true;
    for _ in 0..60 {
        (0..500).for_each(|_| party.online(0).send(2, Channel::Unreliable, &[0; 1000]).unwrap());
        party.online(1).poll();
        party.tick();
    }
    assert!(party.network.traffic(1)[1] > 20_000_000);
    party.members[1].is_frozen = false;
    party.wait(1);
    assert!((1000..4000).contains(&party.members[1].events.len()));
}

#[test]
fn a_flood_to_one_player_keeps_to_the_relay_s_rate_and_starves_no_other() {
    let mut party = Party::gathered(1, GOOD, 4);
    party.online(0).set_relay_only(true);
    party.wait(1);
    let [before, _] = party.network.traffic(0);
    for _ in 0..10_000 / TICK_MS {
        (0..20).for_each(|_| party.online(0).send(2, Channel::Unreliable, &[0; 1000]).unwrap());
        party.online(0).send(3, Channel::Unreliable, &[0; 1000]).unwrap();
        party.tick();
    }
    party.wait(1);
    assert_eq!(party.members[2].messages(1, Channel::Unreliable).len(), 625);
    assert!((2_000_000..2_860_000).contains(&(party.network.traffic(0)[0] - before)));
}
