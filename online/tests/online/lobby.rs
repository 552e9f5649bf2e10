//! Getting into a lobby, and staying in it.

use grapnel_online::{Channel, ErrorKind, Event, LobbyState, Online, Route};

use crate::party::{BAD, GOOD, Member, Party};

fn ending(member: &Member) -> Option<ErrorKind> {
    member.events.iter().rev().find_map(|event| match event {
        Event::LobbyEnded(error) => Some(error.kind),
        _ => None,
    })
}

#[test]
fn a_lobby_is_joined_by_its_link_or_a_sloppy_code_and_starts_when_all_are_ready() {
    let mut party = Party::gathered(1, BAD, 1);
    let link = party.online(0).lobby().unwrap().link.clone();
    let code = party.code().to_lowercase();
    let (first, rest) = code.split_at(3);
    for typed in [format!("{link}&api=webgl"), format!(" {first} - {rest}\n")] {
        let mut guest = party.network.client();
        guest.join_lobby(&typed, "Guest");
        guest.set_ready(party.members.len() == 1);
        party.add(guest);
        party.until(Party::is_connected);
    }
    party.online(0).start();
    party.wait(1);
    assert!(party.members[0].events.iter().any(|event| matches!(event, Event::Refused(_))));
    assert!(!party.online(0).lobby().unwrap().can_start());

    party.online(2).set_ready(true);
    party.until(|party| party.members[0].online.lobby().unwrap().can_start());
    party.online(0).start();
    party.until(|party| party.members.iter().all(|member| member.online.lobby().unwrap().started));
}

#[test]
fn a_lobby_that_cannot_be_entered_says_why() {
    let mut party = Party::apart(1, GOOD, 2);
    party.add(Online::at(None, "test"));
    party.online(0).join_lobby("NOSUCH", "Ann");
    party.wait(1);
    party.network.set_server_down(true);
    party.online(1).create_lobby("Bo", 2);
    party.online(2).create_lobby("Cy", 2);
    party.wait(1);
    let endings: Vec<_> = party.members.iter().filter_map(ending).collect();
    assert_eq!(endings, [ErrorKind::NoLobby, ErrorKind::Unreachable, ErrorKind::Unavailable]);
    assert!(party.members.iter().all(|member| member.online.lobby_state() == LobbyState::Outside));
}

#[test]
fn a_killed_host_is_replaced_and_comes_back_as_a_guest_with_its_number() {
    let mut party = Party::gathered(2, BAD, 3);
    let ticket = party.online(0).ticket().unwrap().clone();
    party.members[0].online = party.network.client();
    let noticed = |member: &Member| {
        [Event::HostChanged(2), Event::Disconnected(1)].iter().all(|it| member.count(it) == 1)
    };
    assert!(party.until(|party| party.members[1..].iter().all(noticed)) < 4000);

    party.online(0).rejoin_lobby(&ticket, "Ann");
    party.until(Party::is_connected);
    let lobby = party.online(0).lobby().unwrap();
    assert_eq!((lobby.me, lobby.host), (1, 2));
}

#[test]
fn a_game_that_restarts_before_it_is_missed_gets_a_fresh_stream() {
    let mut party = Party::gathered(3, GOOD, 2);
    party.online(0).send(2, Channel::Reliable, b"for the old one").unwrap();
    let ticket = party.online(1).ticket().unwrap().clone();
    party.members[1].online = party.network.client();
    party.online(1).rejoin_lobby(&ticket, "Bo");
    party.until(|party| party.members[0].count(&Event::Connected(2)) == 2);
    party.online(0).send(2, Channel::Reliable, b"for the new one").unwrap();
    party.until(|party| party.members[0].online.route(2) == Some(Route::Direct));
    assert_eq!(party.members[0].count(&Event::Disconnected(2)), 1);
    assert_eq!(party.members[1].messages(1, Channel::Reliable), [b"for the new one"]);
}

#[test]
fn a_guest_that_is_cut_off_or_frozen_comes_back_by_itself() {
    for is_frozen in [false, true] {
        let mut party = Party::gathered(4, BAD, 3);
        party.network.set_cut_off(2, !is_frozen);
        party.members[2].is_frozen = is_frozen;
        party.wait(40);
        assert_eq!(party.online(0).connected().collect::<Vec<_>>(), [2]);
        party.network.set_cut_off(2, false);
        party.members[2].is_frozen = false;
        assert!(party.until(Party::is_connected) < 4000);
        party.wait(2);
        party.online(2).broadcast(Channel::Reliable, b"back").unwrap();
        party.wait(3);
        assert!(party.members[..2].iter().all(|member| member.messages(3, Channel::Reliable) == [b"back"]));
    }
}

#[test]
fn a_player_who_is_removed_stays_out() {
    let mut party = Party::gathered(5, GOOD, 3);
    party.online(0).kick(2);
    party.online(2).leave_lobby();
    party.wait(10);
    assert_eq!(ending(&party.members[1]), Some(ErrorKind::Refused));
    assert_eq!(party.online(0).lobby().unwrap().players.len(), 1);
    assert!(party.members.iter().all(|member| member.online.connected().count() == 0));
}

#[test]
fn a_player_whose_place_has_gone_joins_anew_only_before_the_start() {
    for is_started in [false, true] {
        let mut party = Party::gathered(6, GOOD, 2);
        party.online(1).set_ready(true);
        party.wait(1);
        if is_started {
            party.online(0).start();
        }
        party.wait(1);
        party.network.set_cut_off(1, true);
        party.online(0).kick(2);
        party.wait(1);
        party.network.set_cut_off(1, false);
        party.wait(5);
        assert_eq!(party.online(1).lobby().map(|lobby| lobby.me), (!is_started).then_some(3));
        assert_eq!(party.is_connected(), !is_started);
    }
}
