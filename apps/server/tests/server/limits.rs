//! The limits refuse abuse, and let a household through.

use std::time::Duration;

use futures_util::future::join_all;
use grapnel_protocol::MOST_MESSAGE_BYTES;
use serde_json::json;

use crate::harness::{Client, PASSWORD, Server, Store};
use crate::lobbies::three_players;

fn from(server: &Server, address: &str) -> Client {
    server.client().with("x-forwarded-for", address)
}

/// Guesses until refused, and gives how many guesses were answered.
async fn guess_passwords(client: impl Fn(usize) -> Client) -> usize {
    for count in 0..20 {
        let reply = client(count).sign_in("Ann", "guess").await;
        if reply.status != 401 {
            assert!(reply.expect_refusal(429, "too_fast").headers.contains_key("retry-after"));
            return count;
        }
    }
    panic!("no guess was refused");
}

#[tokio::test]
async fn wrong_passwords_lock_out_only_the_guesser() {
    let store = Store::sqlite();
    let server = Server::start(&store, &["--proxies", "1"]);
    let mut ann = from(&server, "192.0.2.1").new_account("Ann").await;
    let guesser = |claim| from(&server, &format!("198.51.100.{claim}, 192.0.2.2"));
    assert_eq!(guess_passwords(guesser).await, 10);
    guesser(0).sign_in("ANN", PASSWORD).await.expect(429);
    guesser(0).new_account("Bo").await;
    ann.sign_in("Ann", PASSWORD).await.expect(200);
}

#[tokio::test]
async fn a_forwarded_address_is_not_believed_by_default() {
    let store = Store::sqlite();
    let server = Server::start(&store, &[]);
    assert_eq!(guess_passwords(|claim| from(&server, &format!("192.0.2.{claim}"))).await, 10);
    assert!(server.log().contains("--proxies"));
}

#[tokio::test]
async fn wrong_codes_stop_joining_but_not_rejoining() {
    let store = Store::sqlite();
    let server = Server::start(&store, &["--proxies", "1"]);
    let guesser = from(&server, "192.0.2.2");
    let ann = guesser.create("Ann", 4).await.welcomed().await;
    let answers = join_all((0..40).map(async |_| guesser.join("Bo", "222222").await.closed().await)).await;
    let answered = answers.iter().filter(|(_, error)| error == "no_lobby").count();
    assert!((20..30).contains(&answered), "{answers:?}");
    assert!(answers.contains(&(4029, "too_fast".into())));
    guesser.rejoin(&ann.welcome).await.welcomed().await;
    from(&server, "192.0.2.3").join("Cy", ann.code()).await.welcomed().await;
}

#[tokio::test]
async fn a_full_house_behind_one_address_meets_no_limit() {
    let store = Store::sqlite();
    let server = Server::start(&store, &[]);
    let play = async |index: usize| {
        let mut client = server.client().new_account(&format!("Player {index}")).await;
        client.sign_in(&format!("Player {index}"), "typo").await.expect(401);
        client.join("Ann", "typo").await.expect_close(4001, "no_lobby").await;
        for revision in 0..5 {
            client.save("1", revision, "progress").await.expect(200);
        }
        three_players([&client; 3]).await
    };
    let mut lobbies = join_all((0..12).map(play)).await;

    // A host who has stalled for five seconds catches up at once: 60 messages a second for each of two guests.
    let [ann, bo, cy] = &mut lobbies[0];
    (0..600).for_each(|index| ann.relay(2 + (index % 2) as u8, &[0; 200]));
    for _ in 0..300 {
        assert_eq!([bo.relayed().await.len(), cy.relayed().await.len()], [201; 2]);
    }
    ann.expect_quiet().await;
}

#[tokio::test]
async fn an_address_and_a_server_hold_so_many_players() {
    let store = Store::sqlite();
    let server =
        Server::start(&store, &["--proxies", "1", "--players-per-address", "2", "--most-players", "3"]);
    let (mut home, away) = (from(&server, "2001:db8::1"), from(&server, "192.0.2.1"));
    let ann = home.create("Ann", 8).await.welcomed().await;
    let _bo = home.join("Bo", ann.code()).await.welcomed().await;
    from(&server, "2001:db8::2").join("Cy", ann.code()).await.expect_close(4029, "too_fast").await;
    let _di = away.join("Di", ann.code()).await.welcomed().await;
    away.join("Ed", ann.code()).await.expect_close(1013, "unavailable").await;

    for (name, status) in [("Ann", 201), ("Bo", 201), ("Cy", 429)] {
        home.register(name, PASSWORD).await.expect(status);
    }
}

#[tokio::test]
async fn a_flood_ends_only_its_own_connection() {
    let store = Store::sqlite();
    let server = Server::start(&store, &[]);
    let client = server.client();
    let [mut ann, bo, mut cy] = three_players([&client; 3]).await;
    (0..2000).for_each(|_| bo.say(json!({ "type": "ping" })));
    bo.socket.expect_close(4029, "too_fast").await;

    // Twice the burst is thinned, with a warning.
    let largest = vec![0; MOST_MESSAGE_BYTES - 1];
    (0..32).for_each(|_| cy.relay(1, &largest));
    assert_eq!(cy.heard().await["error"], "too_fast");
    (0..400).for_each(|_| cy.relay(1, &largest));
    cy.socket.expect_close(4029, "too_fast").await;
    let mut arrived = 0;
    while tokio::time::timeout(Duration::from_millis(500), ann.relayed()).await.is_ok() {
        arrived += 1;
    }
    assert!((4..100).contains(&arrived), "{arrived}");

    let bo = client.rejoin(&bo.welcome).await.welcomed().await;
    bo.relay(1, &vec![0; MOST_MESSAGE_BYTES]);
    bo.socket.expect_close(4000, "too_large").await;
    assert_eq!(ann.lobby["players"][0]["connected"], true);
}
