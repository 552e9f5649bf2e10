//! Property tests of what the server reads from a client, through the real program.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use serde_json::{Value, json};
use tokio_tungstenite::tungstenite::Message;

use crate::harness::{Server, Store};

on_both_databases!(any_json_is_kept_whole, any_request_gets_a_clear_answer, no_message_harms_another_player);

/// The same cases on every run. `GRAPNEL_TEST_CASES` asks for more.
fn cases<S: Strategy>(strategy: S) -> impl Iterator<Item = S::Value> {
    let count = std::env::var("GRAPNEL_TEST_CASES").map_or(150, |count| count.parse().unwrap());
    let mut runner = TestRunner::deterministic();
    (0..count).map(move |_| strategy.new_tree(&mut runner).unwrap().current())
}

fn text() -> impl Strategy<Value = String> + Clone {
    vec(any::<char>(), 0..12).prop_map(String::from_iter)
}

fn value() -> impl Strategy<Value = Value> + Clone {
    let leaf = prop_oneof![
        Just(Value::Null),
        any::<bool>().prop_map(Value::from),
        prop_oneof![0..4i64, any::<i64>()].prop_map(Value::from),
        text().prop_map(Value::from),
    ];
    leaf.prop_recursive(3, 12, 3, |inner| {
        prop_oneof![
            vec(inner.clone(), 0..3).prop_map(Value::from),
            vec((text(), inner), 0..3).prop_map(Value::from_iter),
        ]
    })
}

/// One of these objects as JSON: whole, with another value in one field, or with its bytes damaged.
fn spoiled(objects: Vec<Value>) -> impl Strategy<Value = Vec<u8>> {
    (select(objects), 0..6, any::<Index>(), value(), any::<u8>()).prop_map(
        |(mut object, how, at, value, byte)| {
            if how < 2 {
                let fields = object.as_object_mut().unwrap();
                let count = fields.len();
                *fields.values_mut().nth(at.index(count)).unwrap() = value;
            }
            let mut bytes = object.to_string().into_bytes();
            let at = at.index(bytes.len());
            match how {
                2 => bytes[at] = byte,
                3 => bytes.truncate(at),
                4 if byte < 32 => drop(bytes.splice(at..at, [b'['; 5000])),
                _ => {}
            }
            bytes
        },
    )
}

async fn any_json_is_kept_whole(store: Store) {
    let server = Server::start(&store, &[]);
    let mut ann = server.client().new_account("Ann").await;
    for (revision, data) in (0..).zip(cases(value())) {
        ann.save("1", revision, data.clone()).await.expect(200);
        assert_eq!(ann.load("1").await.json(), json!({ "revision": revision + 1, "data": data }));
    }
    let deep = format!(r#"{{"revision":0,"data":{}{}}}"#, "[".repeat(100_000), "]".repeat(100_000));
    ann.request("PUT", "/api/saves/tale/deep", deep).await.expect(200);
}

async fn any_request_gets_a_clear_answer(store: Store) {
    let server = Server::start(&store, &["--players-per-address", "100000"]);
    let mut ann = server.client().new_account("Ann").await;
    // These passwords are too short to cost a hash.
    let requests = [
        ("POST", "/api/accounts", json!({ "name": "Bo", "password": "short" })),
        ("POST", "/api/sessions", json!({ "name": "Bo", "password": "short" })),
        ("PUT", "/api/accounts/password", json!({ "password": "short", "new_password": "short" })),
        ("DELETE", "/api/accounts", json!({ "password": "short" })),
        ("PUT", "/api/saves/tale/*", json!({ "revision": 0, "data": "text" })),
        ("GET", "/api/saves/*/1", json!({ "unused": 0 })),
        ("GET", "/api/saves/*", json!({ "unused": 0 })),
    ];
    let request = select(requests.to_vec()).prop_flat_map(|(method, path, body)| {
        let path = "([a-z.]|%[0-9A-F]{2}|%00|%2F){1,4}".prop_map(move |key| path.replace('*', &key));
        (Just(method), path, spoiled(vec![body]))
    });
    for (method, path, body) in cases(request) {
        let reply = ann.try_request(method, &path, body.clone().into()).await.unwrap();
        let is_clear = reply.status < 300 || (reply.status < 500 && reply.json()["message"].is_string());
        assert!(is_clear, "{method} {path} {}: {reply:?}", String::from_utf8_lossy(&body));
    }
    assert_eq!(server.log(), "");
}

async fn no_message_harms_another_player(store: Store) {
    let server = Server::start(&store, &["--players-per-address", "100000", "--proxies", "1"]);
    let mut ann = server.client().create("Ann", 8).await.welcomed().await;
    let bo = server.client().join("Bo", ann.code()).await.welcomed().await.welcome;
    let json = spoiled(vec![
        json!({ "type": "create", "game": "tale/1", "name": "Bo", "capacity": 2 }),
        json!({ "type": "join", "game": "tale/1", "name": "Ann", "code": ann.code() }),
        json!({ "type": "rejoin", "code": ann.code(), "secret": "a guess" }),
        json!({ "type": "ready", "ready": true }),
        json!({ "type": "start" }),
        json!({ "type": "lock", "locked": true }),
        json!({ "type": "kick", "player": 1 }),
        json!({ "type": "pass_host", "player": 2 }),
        json!({ "type": "signal", "to": 1, "data": "offer" }),
    ]);
    let message = prop_oneof![
        4 => json.prop_map(|bytes| Message::text(String::from_utf8_lossy(&bytes).into_owned())),
        1 => vec(0..4u8, 0..4).prop_map(Message::binary),
    ];
    for (index, (message, is_first)) in cases((message, any::<bool>())).enumerate() {
        let client = server.client().with("x-forwarded-for", &format!("2001:db8:0:{:x}::", index as u16));
        let socket = if is_first {
            client.open(message.clone()).await
        } else {
            let socket = client.rejoin(&bo).await;
            socket.send(message.clone());
            socket
        };
        // This is not JSON, so the connection ends either way.
        socket.send("end");
        let (code, error) = socket.closed().await;
        assert!(matches!(code, 4000 | 4001) && !error.is_empty(), "{message:?}: {code} {error}");
    }

    ann.say(json!({ "type": "ping" }));
    while ann.next().await != Message::text(r#"{"type":"pong"}"#) {}
    assert_eq!([&ann.lobby["host"], &ann.lobby["term"], &ann.lobby["players"][0]["id"]], [1, 1, 1]);
    assert_eq!([&ann.lobby["started"], &ann.lobby["locked"], &ann.lobby["players"][0]["ready"]], [false; 3]);
    assert_eq!(server.log(), "");
}
