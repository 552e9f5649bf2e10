//! Lobbies, signalling and the relay, on one server.

use futures_util::SinkExt;
use futures_util::future::join_all;
use serde_json::{Value, json};

use crate::harness::{Client, Player, Server, Store, command, eventually};

on_both_databases!(
    players_join_say_ready_and_start,
    messages_reach_only_whom_they_are_for,
    the_host_decides_who_stays,
    a_guest_rejoins_by_a_secret,
    the_earliest_guest_takes_over_from_the_host,
    a_rush_fills_a_lobby_exactly,
    a_lobby_outlives_its_server,
    a_lobby_expires_once_nobody_is_in_it,
);

/// A host and two guests, who all know of each other.
pub async fn three_players(clients: [&Client; 3]) -> [Player; 3] {
    let ann = clients[0].create("Ann", 4).await.welcomed().await;
    let bo = clients[1].join("Bo", ann.code()).await.welcomed().await;
    let cy = clients[2].join("Cy", ann.code()).await.welcomed().await;
    let mut players = [ann, bo, cy];
    for player in &mut players {
        player.until(|lobby| lobby["players"][2]["name"] == "Cy").await;
    }
    players
}

async fn players_join_say_ready_and_start(store: Store) {
    let server = Server::start(&store, &[]);
    let client = server.client();
    let mut ann = client.create("<i>Ann</i>", 2).await.welcomed().await;
    assert_eq!(ann.welcome["ice_servers"], json!([]));

    let other_game = json!({ "type": "join", "game": "tale/2", "name": "Bo", "code": ann.code() });
    client.open(other_game.to_string()).await.expect_close(4001, "wrong_game").await;
    client.join("", ann.code()).await.expect_close(4001, "bad_name").await;
    client.join("Bo", "no such").await.expect_close(4001, "no_lobby").await;
    client.create("Bo", 9).await.expect_close(4000, "bad_request").await;
    let typed = format!("{} {}", &ann.code()[..3], ann.code()[3..].to_lowercase());
    let mut bo = client.join("Bo", &typed).await.welcomed().await;
    client.join("Cy", ann.code()).await.expect_close(4001, "lobby_full").await;
    assert_eq!([&ann.welcome["you"], &bo.welcome["you"]], [1, 2]);

    ann.say(json!({ "type": "start" }));
    assert_eq!(ann.heard().await["error"], "not_ready");
    bo.say(json!({ "type": "ready", "ready": true }));
    bo.say(json!({ "type": "start" }));
    assert_eq!(bo.heard().await["error"], "not_host");
    ann.say(json!({ "type": "start" }));
    bo.until(|lobby| lobby["started"] == true).await;
    let players = json!([
        { "id": 1, "name": "<i>Ann</i>", "ready": false, "connected": true, "rejoins": 0 },
        { "id": 2, "name": "Bo", "ready": true, "connected": true, "rejoins": 0 },
    ]);
    let expected = json!({
        "type": "lobby", "host": 1, "term": 1, "capacity": 2, "started": true, "locked": false, "players": players,
    });
    assert_eq!(bo.lobby, expected);
}

async fn messages_reach_only_whom_they_are_for(store: Store) {
    let server = Server::start(&store, &[]);
    let client = server.client();
    let [mut ann, mut bo, mut cy] = three_players([&client; 3]).await;
    let mut stranger = client.create("Di", 2).await.welcomed().await;

    bo.say(json!({ "type": "signal", "to": 1, "from": 3, "data": "offer" }));
    assert_eq!(ann.heard().await, json!({ "type": "signal", "from": 2, "data": "offer" }));
    cy.relay(2, b"to Bo");
    assert_eq!(bo.relayed().await, &b"\x03to Bo"[..]);
    ann.relay(0, b"to all");
    assert_eq!([bo.relayed().await, cy.relayed().await], [&b"\x01to all"[..]; 2]);
    for to in [0, 1, 2, 255] {
        stranger.relay(to, b"to nobody");
    }
    for player in [&mut stranger, &mut ann, &mut bo, &mut cy] {
        player.expect_quiet().await;
    }
}

async fn the_host_decides_who_stays(store: Store) {
    let server = Server::start(&store, &[]);
    let client = server.client();
    let [mut ann, mut bo, cy] = three_players([&client; 3]).await;
    bo.say(json!({ "type": "kick", "player": 3 }));
    assert_eq!(bo.heard().await["error"], "not_host");

    ann.say(json!({ "type": "lock", "locked": true }));
    ann.say(json!({ "type": "kick", "player": 3 }));
    cy.socket.expect_close(4003, "kicked").await;
    client.rejoin(&cy.welcome).await.expect_close(4001, "no_place").await;
    client.join("Cy", ann.code()).await.expect_close(4001, "lobby_locked").await;

    ann.say(json!({ "type": "pass_host", "player": 3 }));
    assert_eq!(ann.heard().await["error"], "no_player");
    ann.say(json!({ "type": "pass_host", "player": 2 }));
    bo.until(|lobby| lobby["host"] == 2 && lobby["term"] == 2).await;
}

async fn a_guest_rejoins_by_a_secret(store: Store) {
    let server = Server::start(&store, &[]);
    let client = server.client();
    let [mut ann, bo, _cy] = three_players([&client; 3]).await;
    drop(bo.socket);
    ann.until(|lobby| lobby["players"][1]["connected"] == false).await;

    let guess = json!({ "code": ann.code(), "secret": "a guess" });
    client.rejoin(&guess).await.expect_close(4001, "no_place").await;
    let first = client.rejoin(&bo.welcome).await.welcomed().await;
    let mut second = client.rejoin(&bo.welcome).await.welcomed().await;
    assert_eq!(second.welcome, bo.welcome);
    first.socket.expect_close(4002, "replaced").await;

    second.relay(1, b"back");
    assert_eq!(ann.relayed().await, &b"\x02back"[..]);
    assert_eq!(ann.lobby["players"][1]["rejoins"], 2);
    ann.relay(2, b"good");
    assert_eq!(second.relayed().await, &b"\x01good"[..]);
}

async fn the_earliest_guest_takes_over_from_the_host(store: Store) {
    let server = Server::start(&store, &[]);
    let client = server.client();
    let [ann, bo, mut cy] = three_players([&client; 3]).await;
    drop(ann.socket);
    cy.until(|lobby| lobby["host"] == 2 && lobby["term"] == 2).await;
    let mut ann = client.rejoin(&ann.welcome).await.welcomed().await;
    assert_eq!(ann.lobby["host"], 2);

    bo.say(json!({ "type": "leave" }));
    bo.socket.expect_close(1000, "").await;
    ann.until(|lobby| lobby["players"][1]["name"] == "Cy").await;
    assert_eq!([&ann.lobby["host"], &ann.lobby["term"]], [1, 3]);
}

async fn a_rush_fills_a_lobby_exactly(store: Store) {
    let server = Server::start(&store, &[]);
    let client = server.client();
    let ann = client.create("Ann", 8).await.welcomed().await;
    expect_exact_fill(&ann, [&client; 2]).await;
}

/// Sends twelve players at once to a lobby with seven free places.
pub async fn expect_exact_fill(host: &Player, clients: [&Client; 2]) {
    let join = async |index: usize| {
        let mut socket = clients[index % 2].join("Guest", host.code()).await;
        (socket.next_json().await, socket)
    };
    let answers = join_all((0..12).map(join)).await;
    let mut ids: Vec<u64> = answers.iter().filter_map(|(answer, _)| answer["you"].as_u64()).collect();
    ids.sort();
    assert_eq!(ids, [2, 3, 4, 5, 6, 7, 8]);
    assert_eq!(answers.iter().filter(|(answer, _)| answer["error"] == "lobby_full").count(), 5);
}

async fn a_lobby_outlives_its_server(store: Store) {
    let server = Server::start(&store, &[]);
    let [ann, bo, _cy] = three_players([&server.client(); 3]).await;
    drop(server);
    let server = Server::start(&store, &[]);
    let mut bo = server.client().rejoin(&bo.welcome).await.welcomed().await;
    let ann = server.client().rejoin(&ann.welcome).await.welcomed().await;
    ann.relay(2, b"still here");
    assert_eq!(bo.relayed().await, &b"\x01still here"[..]);
    assert_eq!([&bo.lobby["host"], &bo.lobby["term"]], [1, 1]);
}

async fn a_lobby_expires_once_nobody_is_in_it(store: Store) {
    let server = Server::start(&store, &["--lobby-life", "4s"]);
    let client = server.client();
    let mut kept = client.create("Ann", 2).await.welcomed().await;
    let left = client.create("Bo", 2).await.welcomed().await;
    left.say(json!({ "type": "leave" }));
    let code = left.code().to_owned();
    left.socket.expect_close(1000, "").await;
    client.join("Cy", &code).await.expect_close(4001, "no_lobby").await;

    let dropped = client.create("Di", 2).await.welcomed().await.welcome;
    // This is longer than any one renewal lasts.
    tokio::time::sleep(std::time::Duration::from_millis(6500)).await;
    client.rejoin(&dropped).await.expect_close(4001, "no_place").await;
    client.join("Ed", dropped["code"].as_str().unwrap()).await.expect_close(4001, "no_lobby").await;
    kept.expect_quiet().await;
    client.join("Ed", kept.code()).await.welcomed().await;

    drop(server);
    let _server = Server::start(&store, &[]);
    eventually(async || store.query("SELECT code FROM lobbies").await.iter().all(|code| code == kept.code()))
        .await;
}

#[tokio::test]
async fn a_player_who_falls_silent_is_marked_away() {
    let store = Store::sqlite();
    let server = Server::start(&store, &[]);
    let mut ann = server.client().create("Ann", 2).await.welcomed().await;
    let mut silent = server.client().bare_socket().await;
    let join = json!({ "type": "join", "game": "tale/1", "name": "Bo", "code": ann.code() });
    silent.send(join.to_string().into()).await.unwrap();
    ann.until(|lobby| lobby["players"][1]["connected"] == false).await;
    assert_eq!(ann.lobby["players"][0]["connected"], true);
}

#[tokio::test]
async fn players_are_told_of_the_operators_stun_and_turn_servers() {
    let store = Store::sqlite();
    let (stun, turn) = ("stun:127.0.0.1:3478", "turn:127.0.0.1:3478?transport=udp");
    let mut command = command(&store.location, &["--stun", stun, "--turn", turn]);
    let server = Server::spawn(command.env("GRAPNEL_TURN_SECRET", "shared with coturn"));
    let welcome: Value = server.client().create("Ann", 2).await.welcomed().await.welcome;
    let servers = &welcome["ice_servers"];
    assert_eq!([&servers[0], &servers[1]["urls"]], [&json!({ "urls": [stun] }), &json!([turn])]);
    assert!(servers[1]["username"].is_string() && servers[1]["credential"].is_string());
    assert!(!welcome.to_string().contains("shared with coturn"));
}
