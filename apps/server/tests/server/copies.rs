//! Several servers on one PostgreSQL.

use serde_json::json;

use crate::harness::{Server, Store};
use crate::lobbies::{expect_exact_fill, three_players};

/// They start at once, so that both try to make the schema.
fn two_servers(store: &Store) -> [Server; 2] {
    std::thread::scope(|scope| {
        [(); 2].map(|()| scope.spawn(|| Server::start(store, &[]))).map(|it| it.join().unwrap())
    })
}

#[tokio::test]
#[ignore = "needs PostgreSQL: run it through with-postgres"]
async fn two_servers_put_players_in_one_lobby() {
    let store = Store::postgres().await;
    let [east, west] = two_servers(&store);
    let [mut ann, mut bo, mut cy] = three_players([&east.client(), &west.client(), &east.client()]).await;
    bo.say(json!({ "type": "ready", "ready": true }));
    ann.until(|lobby| lobby["players"][1]["ready"] == true).await;

    let offer = "é\0\n".repeat(4000);
    bo.say(json!({ "type": "signal", "to": 1, "data": offer }));
    assert_eq!(ann.heard().await, json!({ "type": "signal", "from": 2, "data": offer }));
    // Some are equal, which PostgreSQL would merge, and some are larger than a notification.
    let payloads: Vec<Vec<u8>> =
        (0..100).map(|it| vec![it / 2; if it % 40 == 0 { 60_000 } else { 9 }]).collect();
    payloads.iter().for_each(|payload| ann.relay(0, payload));
    for payload in payloads {
        let expected = [&[1], &payload[..]].concat();
        assert!(bo.relayed().await == expected && cy.relayed().await == expected);
    }

    let mut moved = west.client().rejoin(&cy.welcome).await.welcomed().await;
    cy.socket.expect_close(4002, "replaced").await;
    ann.relay(3, b"moved");
    assert_eq!(moved.relayed().await, &b"\x01moved"[..]);

    let host = west.client().create("Di", 8).await.welcomed().await;
    expect_exact_fill(&host, [&east.client(), &west.client()]).await;
}

#[tokio::test]
#[ignore = "needs PostgreSQL: run it through with-postgres"]
async fn two_servers_share_sessions_and_saves() {
    let store = Store::postgres().await;
    let [east, west] = two_servers(&store);
    let mut at_east = east.client().new_account("Ann").await;
    let mut at_west = at_east.at(west.address);
    at_east.save("1", 0, "from the east").await.expect(200);
    at_west.save("1", 0, "from the west").await.expect(409);
    assert_eq!(at_west.load("1").await.json()["data"], "from the east");
    at_west.request("DELETE", "/api/sessions", "").await.expect(204);
    at_east.load("1").await.expect(401);
}

#[tokio::test]
#[ignore = "needs PostgreSQL: run it through with-postgres"]
async fn a_lobby_goes_on_when_the_hosts_server_is_killed() {
    let store = Store::postgres().await;
    let [east, west] = two_servers(&store);
    let [ann, mut bo, _cy] = three_players([&east.client(), &west.client(), &west.client()]).await;
    drop(east);
    bo.until(|lobby| lobby["host"] == 2).await;
    assert_eq!([&bo.lobby["players"][0]["connected"], &bo.lobby["players"][2]["connected"]], [false, true]);
    west.client().rejoin(&ann.welcome).await.welcomed().await.relay(2, b"back");
    assert_eq!(bo.relayed().await, &b"\x01back"[..]);
}
