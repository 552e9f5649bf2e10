use std::collections::HashSet;

use grapnel_protocol::MOST_NAME_CHARACTERS;
use proptest::prelude::*;

use super::*;
use crate::lobby::copies::MOST_PAYLOAD_BYTES;
use crate::secret;

const LIFE: Millis = 600 * clock::SECOND;

fn connection(number: u64) -> Connection {
    Connection { server: i64::MAX, number }
}

fn newcomer(number: u64) -> Newcomer {
    let name = Name::parse(&format!("Player {number}")).unwrap();
    Newcomer { game: "game".into(), name, secret_hash: number.to_string(), connection: connection(number) }
}

/// A lobby made at time 0, whose players have the connections 1 to `count`.
fn full_lobby(count: u8) -> Lobby {
    let mut lobby = Lobby::new(Code::random(), count, newcomer(1), 0, LIFE).unwrap();
    for number in 2..=count {
        assert_eq!(lobby.join(newcomer(number.into())), Ok(number));
    }
    lobby
}

fn ids(lobby: &Lobby) -> Vec<PlayerId> {
    lobby.players.iter().map(|player| player.id).collect()
}

#[test]
fn a_host_who_is_back_at_once_stays_the_host() {
    for (back_at, host) in [(HOST_GRACE - 1, 1), (HOST_GRACE, 2)] {
        let mut lobby = full_lobby(3);
        lobby.settle(0, LIFE, |connection| connection.number != 1);
        lobby.settle(back_at, LIFE, |_| true);
        assert_eq!(lobby.rejoin("1", connection(9)), Ok(1));
        lobby.settle(LIFE, LIFE, |_| true);
        assert_eq!(lobby.host, host);
    }
}

#[test]
fn in_a_full_lobby_a_newcomer_takes_their_own_old_place_or_else_the_longest_empty() {
    let mut lobby = full_lobby(4);
    assert_eq!(lobby.join(newcomer(5)), Err(Refusal::LobbyFull));
    for (now, dropped) in [(1, 4), (2, 3), (3, 2)] {
        lobby.settle(now, LIFE, |connection| connection.number != dropped);
    }
    assert_eq!(lobby.join(newcomer(3)), Ok(5));
    assert_eq!(lobby.join(newcomer(6)), Ok(6));
    assert_eq!(ids(&lobby), [1, 2, 5, 6]);
}

#[test]
fn a_namesake_takes_no_place_while_there_is_room() {
    let mut lobby = Lobby::new(Code::random(), 2, newcomer(1), 0, LIFE).unwrap();
    lobby.settle(0, LIFE, |_| false);
    assert_eq!(lobby.join(Newcomer { name: newcomer(1).name, ..newcomer(2) }), Ok(2));
    assert_eq!(lobby.rejoin("1", connection(3)), Ok(1));
}

#[test]
fn numbers_come_round_past_those_in_use() {
    let mut lobby = full_lobby(2);
    let mut last = 2;
    for number in 3..=257 {
        lobby.act(connection(1), Act::Kick(last)).unwrap();
        last = lobby.join(newcomer(number)).unwrap();
    }
    assert_eq!(ids(&lobby), [1, 3]);
}

#[test]
fn a_lobby_in_use_lasts_a_day() {
    let mut lobby = full_lobby(2);
    let mut now = 0;
    while !lobby.is_over(now) {
        lobby.settle(now, LIFE, |_| true);
        now += 60 * clock::SECOND;
    }
    assert_eq!(now, GREATEST_AGE);
}

#[test]
fn the_largest_lobby_fits_in_a_notification() {
    let widest = |number| Newcomer {
        game: "\u{1}".repeat(MOST_GAME_BYTES),
        name: Name::parse(&"🦀".repeat(MOST_NAME_CHARACTERS)).unwrap(),
        secret_hash: secret::hash(""),
        connection: connection(u64::MAX - number),
    };
    let mut lobby = Lobby::new(Code::random(), MOST_PLAYERS, widest(0), clock::now(), LIFE).unwrap();
    for number in 1..MOST_PLAYERS {
        lobby.join(widest(number.into())).unwrap();
    }
    assert!(serde_json::to_string(&lobby).unwrap().len() < MOST_PAYLOAD_BYTES);
}

#[derive(Clone, Debug)]
enum Step {
    Join,
    Rejoin(u64),
    Drop(u64),
    Act(u64, Act),
    Wait(Millis),
}

fn step() -> impl Strategy<Value = Step> {
    let act = prop_oneof![
        any::<bool>().prop_map(Act::Ready),
        any::<bool>().prop_map(Act::Lock),
        Just(Act::Leave),
        Just(Act::Start),
        (0..8u8).prop_map(Act::Kick),
        (0..8u8).prop_map(Act::PassHost),
    ];
    prop_oneof![
        2 => Just(Step::Join),
        1 => (1..12u64).prop_map(Step::Rejoin),
        1 => (1..12u64).prop_map(Step::Drop),
        5 => (1..12u64, act).prop_map(|(number, act)| Step::Act(number, act)),
        1 => prop_oneof![0..2 * HOST_GRACE, 0..LIFE].prop_map(Step::Wait),
    ]
}

proptest! {
    #![proptest_config(crate::testing::seeded())]

    #[test]
    fn whatever_players_do_the_lobby_stays_sound(steps in prop::collection::vec(step(), 0..60)) {
        let (mut lobby, mut now, mut next) = (full_lobby(4), 0, 5..);
        for step in steps {
            let before = lobby.clone();
            let result = match step {
                Step::Join => lobby.join(newcomer(next.next().unwrap())).map(drop),
                Step::Rejoin(secret) => lobby.rejoin(&secret.to_string(), connection(next.next().unwrap())).map(drop),
                Step::Act(number, act) => lobby.act(connection(number), act),
                Step::Drop(_) | Step::Wait(_) => Ok(()),
            };
            prop_assert!(result.is_ok() || lobby == before, "a refusal changes nothing");
            if let Step::Act(number, _) = step {
                let actor = before.player_on(connection(number)).map(|player| player.id);
                let of_others = |lobby: &Lobby| {
                    let mut view = lobby.view();
                    view.players.retain(|player| Some(player.id) != actor);
                    view
                };
                prop_assert!(actor == Some(before.host) || of_others(&lobby) == of_others(&before));
            }

            now += if let Step::Wait(time) = step { time } else { 0 };
            let is_open = |connection: Connection| !matches!(step, Step::Drop(number) if number == connection.number);
            lobby.settle(now, LIFE, is_open);
            let mut again = lobby.clone();
            again.settle(now, LIFE, is_open);
            prop_assert_eq!(&again, &lobby);

            prop_assert!(lobby.players.len() <= 4);
            prop_assert_eq!(HashSet::<PlayerId>::from_iter(ids(&lobby)).len(), lobby.players.len());
            prop_assert_eq!(lobby.is_over(now), lobby.players.is_empty());
            prop_assert!(lobby.connected().next().is_none() || lobby.player(lobby.host).is_some());
            prop_assert_eq!(lobby.term > before.term, lobby.host != before.host);
            if lobby.is_over(now) {
                break;
            }
        }
    }
}
