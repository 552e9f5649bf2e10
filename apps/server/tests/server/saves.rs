//! Cloud saves.

use std::time::Duration;

use futures_util::future::join_all;
use grapnel_protocol::MOST_SAVE_BYTES;
use serde_json::json;

use crate::harness::{Client, Server, Store};

on_both_databases!(
    a_save_replaces_only_the_revision_that_it_names,
    one_of_many_who_save_at_once_wins,
    saves_are_their_owners_alone,
    a_save_and_an_account_have_size_limits,
    no_acknowledged_save_is_lost_when_the_server_is_killed,
);

async fn a_save_replaces_only_the_revision_that_it_names(store: Store) {
    let server = Server::start(&store, &[]);
    let mut ann = server.client().new_account("Ann").await;
    ann.load("1").await.expect_refusal(404, "not_found");
    assert_eq!(ann.save("1", 1, "early").await.expect_refusal(409, "stale").json()["revision"], 0);
    assert_eq!(ann.save("1", 0, "first").await.expect(200).json(), json!({ "revision": 1 }));
    assert_eq!(ann.save("1", 1, "second").await.expect(200).json(), json!({ "revision": 2 }));
    for stale in [0, 1, 3, u64::MAX] {
        assert_eq!(ann.save("1", stale, "lost").await.expect_refusal(409, "stale").json()["revision"], 2);
    }
    assert_eq!(ann.load("1").await.expect(200).json(), json!({ "revision": 2, "data": "second" }));

    let exact = r#"{"z": [1e400, 0.10], "a": "\u0000é\ud800"}"#;
    let path = "/api/saves/caf%C3%A9/a%20b%2Fc";
    ann.request("PUT", path, format!("\u{feff}{{\"revision\": 0,\r\n\"data\": {exact}}}\r\n"))
        .await
        .expect(200);
    assert_eq!(ann.get(path).await.body, format!(r#"{{"revision":1,"data":{exact}}}"#));

    let all = ann.get("/api/saves").await.json();
    assert_eq!([&all["saves"][0]["campaign"], &all["saves"][0]["slot"]], ["café", "a b/c"]);
    assert_eq!([&all["saves"][1]["revision"], &all["saves"][1]["bytes"]], [2, 8]);
    assert_eq!(ann.get("/api/saves/tale").await.json(), json!({ "saves": [all["saves"][1]] }));
}

async fn one_of_many_who_save_at_once_wins(store: Store) {
    let server = Server::start(&store, &[]);
    let mut ann = server.client().new_account("Ann").await;
    for revision in 0..3 {
        let save = async |device: usize| ann.at(server.address).save("1", revision, device).await.status;
        let statuses = join_all((0..16).map(save)).await;
        assert_eq!(statuses.iter().filter(|&&status| status == 409).count(), 15);
        let winner = statuses.iter().position(|&status| status == 200);
        assert_eq!(ann.load("1").await.json(), json!({ "revision": revision + 1, "data": winner.unwrap() }));
    }
}

async fn saves_are_their_owners_alone(store: Store) {
    let server = Server::start(&store, &[]);
    let mut ann = server.client().new_account("Ann").await;
    let mut bo = server.client().new_account("Bo").await;
    ann.save("1", 0, "Ann's").await.expect(200);
    server.client().save("1", 1, "nobody's").await.expect(401);
    bo.load("1").await.expect(404);
    bo.save("1", 1, "Bo's").await.expect(409);
    assert_eq!(bo.get("/api/saves").await.json(), json!({ "saves": [] }));
    bo.save("1", 0, "Bo's").await.expect(200);
    bo.save("1", 1, "Bo's again").await.expect(200);
    assert_eq!(ann.load("1").await.json(), json!({ "revision": 1, "data": "Ann's" }));
}

async fn a_save_and_an_account_have_size_limits(store: Store) {
    let server = Server::start(&store, &[]);
    let mut ann = server.client().new_account("Ann").await;
    let mut save = async |slot: &str, revision: u64, bytes: usize| {
        let body = format!(r#"{{"revision":{revision},"data":"{}"}}"#, "x".repeat(bytes - 2));
        ann.request("PUT", &format!("/api/saves/tale/{slot}"), body).await
    };
    save("large", 0, MOST_SAVE_BYTES + 1).await.expect_refusal(413, "too_large");
    save("large", 0, 8 * MOST_SAVE_BYTES).await.expect_refusal(413, "too_large");
    save("large", 0, MOST_SAVE_BYTES).await.expect(200);
    save(&"s".repeat(65), 0, 10).await.expect_refusal(400, "bad_request");
    save("small", 0, 10).await.expect(200);

    // This leaves room for 5,000 bytes, and spares sending 32 MB.
    let bytes = 32 * 1024 * 1024 - 2 * 4096 - 10 - 5000;
    store.query(&format!("UPDATE saves SET bytes = {bytes} WHERE slot = 'large'")).await;
    save("new", 0, 1000).await.expect_refusal(413, "account_full");
    save("small", 1, 5011).await.expect_refusal(413, "account_full");
    save("small", 1, 5010).await.expect(200);
    save("large", 1, 10).await.expect(200);
    save("new", 0, 1000).await.expect(200);
}

/// Data that shows which write it came from, in every part.
fn contents(slot: usize, revision: u64) -> String {
    format!("{slot}:{revision:05} ").repeat(2048)
}

/// Checks what the last server left, then saves until this one dies.
async fn keep_saving(mut client: Client, slot: usize, acknowledged: &mut u64, saving: impl Fn()) {
    let found = client.load(&slot.to_string()).await.expect(200).json();
    let mut revision = found["revision"].as_u64().unwrap();
    assert!(revision >= *acknowledged, "revision {acknowledged} was acknowledged, but {revision} is stored");
    assert!(found["data"] == contents(slot, revision), "revision {revision} is damaged");
    saving();
    loop {
        let body = format!(r#"{{"revision":{revision},"data":"{}"}}"#, contents(slot, revision + 1));
        let Ok(reply) = client.try_request("PUT", &format!("/api/saves/tale/{slot}"), body.into()).await
        else {
            return;
        };
        // PostgreSQL may finish a dead server's last write late, and then this one is stale.
        assert!(matches!(reply.status, 200 | 409), "{reply:?}");
        revision = reply.json()["revision"].as_u64().unwrap();
        if reply.status == 200 {
            *acknowledged = revision;
        }
    }
}

async fn no_acknowledged_save_is_lost_when_the_server_is_killed(store: Store) {
    const SLOTS: usize = 4;
    let kills: u64 = std::env::var("GRAPNEL_TEST_KILLS").map_or(100, |kills| kills.parse().unwrap());
    let server = Server::start(&store, &[]);
    let mut ann = server.client().new_account("Ann").await;
    for slot in 0..SLOTS {
        ann.save(&slot.to_string(), 0, contents(slot, 1)).await.expect(200);
    }
    drop(server);

    let mut acknowledged = [1; SLOTS];
    for round in 0..kills {
        let server = Server::start(&store, &[]);
        let (address, saving) = (server.address, tokio::sync::Semaphore::new(0));
        let writers = acknowledged.iter_mut().enumerate();
        let writers =
            writers.map(|(slot, it)| keep_saving(ann.at(address), slot, it, || saving.add_permits(1)));
        let killer = async {
            drop(saving.acquire_many(SLOTS as u32).await);
            tokio::time::sleep(Duration::from_millis(5 + round * 7 % 40)).await;
            drop(server);
        };
        tokio::join!(join_all(writers), killer);
    }
    let total = acknowledged.iter().map(|revision| revision - 1).sum::<u64>();
    println!("{total} saves in {kills} kills");
    assert!(total > 0, "no save was acknowledged, so none could be lost");
}
