//! Accounts and sessions.

use futures_util::future::join_all;
use serde_json::json;

use crate::harness::{PASSWORD, Server, Store, eventually};

on_both_databases!(
    a_name_is_taken_in_any_letter_case,
    a_session_lasts_from_sign_in_to_sign_out,
    a_session_expires,
    a_new_password_ends_the_other_sessions,
    an_account_is_deleted_with_its_data,
    no_secret_is_stored_or_logged,
);

async fn a_name_is_taken_in_any_letter_case(store: Store) {
    let server = Server::start(&store, &[]);
    let names = ["Zoë", "ZOË", "zoe\u{308}", " zoë "];
    let replies =
        join_all(names.map(async |name| server.client().register(name, PASSWORD).await.status)).await;
    assert_eq!([201, 409].map(|status| replies.iter().filter(|&&it| it == status).count()), [1, 3]);

    let mut client = server.client();
    client.sign_in("zOË", PASSWORD).await.expect(200);
    client.register("", PASSWORD).await.expect_refusal(400, "bad_name");
    client.register(&"n".repeat(33), PASSWORD).await.expect_refusal(400, "bad_name");
    client.register("Bo", "short").await.expect_refusal(400, "bad_password");
    client.register("Bo", &"p".repeat(257)).await.expect_refusal(400, "bad_password");

    let odd = r#"<b>"'); DROP TABLE saves; --"#;
    client.register(odd, "mot de passe\u{301}").await.expect(201);
    assert_eq!(client.sign_in(odd, "mot de passé").await.expect(200).json()["name"], odd);
}

async fn a_session_lasts_from_sign_in_to_sign_out(store: Store) {
    let server = Server::start(&store, &[]);
    let mut ann = server.client().new_account("Ann").await;
    let mut elsewhere = server.client();
    for (name, password) in [("Ann", "wrong password"), ("Ann", ""), ("Nobody", PASSWORD), ("\0", PASSWORD)] {
        elsewhere.sign_in(name, password).await.expect_refusal(401, "wrong_password");
    }
    elsewhere.get("/api/saves").await.expect_refusal(401, "signed_out");
    server.client().with("authorization", "Bearer made-up").load("1").await.expect(401);
    elsewhere.sign_in("Ann", PASSWORD).await.expect(200);

    ann.request("DELETE", "/api/sessions", "").await.expect(204);
    ann.get("/api/saves").await.expect_refusal(401, "signed_out");
    elsewhere.get("/api/saves").await.expect(200);
}

async fn a_session_expires(store: Store) {
    let server = Server::start(&store, &["--session-life", "2s"]);
    let mut ann = server.client().new_account("Ann").await;
    eventually(async || ann.get("/api/saves").await.status == 401).await;
    drop(server);
    let _server = Server::start(&store, &[]);
    eventually(async || store.query("SELECT token_hash FROM sessions").await.is_empty()).await;
}

async fn a_new_password_ends_the_other_sessions(store: Store) {
    let server = Server::start(&store, &[]);
    let mut ann = server.client().new_account("Ann").await;
    let mut bo = server.client().new_account("Bo").await;
    let mut elsewhere = server.client();
    elsewhere.sign_in("Ann", PASSWORD).await.expect(200);

    let change = |password| json!({ "password": password, "new_password": "another password" });
    ann.request("PUT", "/api/accounts/password", change("not the one"))
        .await
        .expect_refusal(403, "wrong_password");
    elsewhere.get("/api/saves").await.expect(200);
    ann.request("PUT", "/api/accounts/password", change(PASSWORD)).await.expect(204);
    elsewhere.get("/api/saves").await.expect(401);
    ann.get("/api/saves").await.expect(200);
    bo.get("/api/saves").await.expect(200);
    elsewhere.sign_in("Ann", PASSWORD).await.expect(401);
    elsewhere.sign_in("Ann", "another password").await.expect(200);
}

async fn an_account_is_deleted_with_its_data(store: Store) {
    let server = Server::start(&store, &[]);
    let mut ann = server.client().new_account("Ann").await;
    let mut bo = server.client().new_account("Bo").await;
    ann.save("1", 0, "Ann's").await.expect(200);
    bo.save("1", 0, "Bo's").await.expect(200);

    ann.request("DELETE", "/api/accounts", json!({ "password": "not the one" })).await.expect(403);
    ann.request("DELETE", "/api/accounts", json!({ "password": PASSWORD })).await.expect(204);
    ann.load("1").await.expect(401);
    assert_eq!(store.query("SELECT data FROM saves").await, ["\"Bo's\""]);
    assert_eq!(store.query("SELECT token_hash FROM sessions").await.len(), 1);
    server.client().new_account("Ann").await.load("1").await.expect(404);
}

async fn no_secret_is_stored_or_logged(store: Store) {
    let server = Server::start(&store, &[]);
    server.client().new_account("Bo").await;
    let mut ann = server.client().new_account("Ann").await;
    let token = ann.sign_in("Ann", PASSWORD).await.json()["token"].as_str().unwrap().to_owned();
    let host = ann.create("Ann", 2).await.welcomed().await;

    let hashes = store.query("SELECT password_hash FROM accounts").await;
    assert!(hashes.iter().all(|hash| hash.starts_with("$argon2id$v=19$m=19456,t=2,p=1$")), "{hashes:?}");
    assert_ne!(hashes[0], hashes[1]);
    let token_hashes = store.query("SELECT token_hash FROM sessions").await;
    let kept =
        [hashes.concat(), token_hashes.concat(), store.query("SELECT state FROM lobbies").await.concat()];
    for secret in [PASSWORD, &token, host.welcome["secret"].as_str().unwrap()] {
        assert!(!kept.concat().contains(secret));
    }
    assert_eq!(server.log(), "");

    server
        .client()
        .with("authorization", &format!("Bearer {}", token_hashes[0]))
        .get("/api/saves")
        .await
        .expect(401);
    server.client().get(&format!("/api/saves?token={token}")).await.expect(401);
}
