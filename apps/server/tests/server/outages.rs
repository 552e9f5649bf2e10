//! The database goes away, and comes back.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use serde_json::json;
use tokio::time::{sleep, timeout};

use crate::harness::{Player, Server, Store, cluster, control_cluster, eventually};
use crate::lobbies::three_players;

async fn until_healthy(server: &Server) {
    eventually(async || server.client().get("/healthz").await.status == 200).await;
}

/// Relays until a message gets through.
async fn until_relayed(from: &Player, to: &mut Player) {
    let id = to.welcome["you"].as_u64().unwrap() as u8;
    eventually(async || {
        from.relay(id, b"again");
        timeout(Duration::from_millis(200), to.relayed()).await.is_ok()
    })
    .await;
}

#[tokio::test]
#[ignore = "needs PostgreSQL: run it through with-postgres"]
async fn servers_recover_when_postgresql_is_back_from_a_crash() {
    let (store, _alone) = Store::postgres_alone().await;
    let (east, west) = (Server::start(&store, &[]), Server::start(&store, &[]));
    let mut client = east.client().new_account("Ann").await;
    client.save("1", 0, "before").await.expect(200);
    let [mut ann, mut bo, mut cy] = three_players([&east.client(), &west.client(), &east.client()]).await;

    control_cluster("stop").await;
    let replies = [client.get("/healthz").await, client.save("1", 1, "during").await];
    let newcomer = client.join("Di", ann.code()).await.closed().await;
    ann.relay(3, b"on one server");
    let relayed = cy.relayed().await;
    drop(cy);
    sleep(Duration::from_secs(1)).await;
    // The checks come after this, so that a failure leaves the cluster running for the other tests.
    control_cluster("start").await;
    for reply in replies {
        reply.expect_refusal(503, "unavailable");
    }
    assert_eq!(newcomer, (1013, "unavailable".into()));
    assert_eq!(relayed, &b"\x01on one server"[..]);

    until_healthy(&east).await;
    assert_eq!(client.load("1").await.json(), json!({ "revision": 1, "data": "before" }));
    client.save("1", 1, "after").await.expect(200);
    bo.until(|lobby| lobby["players"][2]["connected"] == false).await;
    until_relayed(&ann, &mut bo).await;
    until_relayed(&bo, &mut ann).await;
    assert_eq!([&bo.lobby["host"], &bo.lobby["term"]], [1, 1]);
    assert!(east.log().contains("the database failed"));
}

/// Forwards a port to the cluster.
///
/// When `epoch` changes, the connections so far hang for ever. New ones hang too while it is odd.
#[cfg(unix)]
async fn unreliable_network(epoch: Arc<AtomicU32>) -> std::net::SocketAddr {
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let address = listener.local_addr().unwrap();
    tokio::spawn(async move {
        while let Ok((mut near, _)) = listener.accept().await {
            let epoch = epoch.clone();
            tokio::spawn(async move {
                let mut far = tokio::net::UnixStream::connect(cluster() + "/.s.PGSQL.5432").await.unwrap();
                let born = epoch.load(Ordering::Relaxed) & !1;
                let mut forward = std::pin::pin!(tokio::io::copy_bidirectional(&mut near, &mut far));
                let is_cut = || epoch.load(Ordering::Relaxed) != born;
                let _ = std::future::poll_fn(|context| match is_cut() {
                    true => std::task::Poll::Pending,
                    false => forward.as_mut().poll(context),
                })
                .await;
            });
        }
    });
    address
}

#[cfg(unix)]
#[tokio::test(flavor = "multi_thread", worker_threads = 1)]
#[ignore = "needs PostgreSQL: run it through with-postgres"]
async fn a_server_recovers_when_the_network_to_postgresql_hangs() {
    let store = Store::postgres().await;
    let epoch = Arc::new(AtomicU32::new(0));
    let database = store.location.split(['/', '?']).nth(3).unwrap();
    let url =
        format!("postgres://grapnel:secret-word@{}/{database}", unreliable_network(epoch.clone()).await);
    let (east, west) = (Server::spawn(&mut crate::harness::command(&url, &[])), Server::start(&store, &[]));
    let mut client = east.client().new_account("Ann").await;
    let mut ann = east.client().create("Ann", 2).await.welcomed().await;

    epoch.store(1, Ordering::Relaxed);
    let bo = west.client().join("Bo", ann.code()).await.welcomed().await;
    client.get("/healthz").await.expect_refusal(503, "unavailable");
    epoch.store(2, Ordering::Relaxed);

    eventually(async || matches!(client.save("1", 0, "after").await.status, 200 | 409)).await;
    // On a slow machine, the other server may have taken this one for dead meanwhile.
    let news = ann.socket.next_json().await;
    if news["type"] == "error" {
        ann = east.client().rejoin(&ann.welcome).await.welcomed().await;
    } else {
        assert_eq!(news["players"][1]["name"], "Bo");
    }
    until_relayed(&bo, &mut ann).await;
    assert!(!east.log().contains("secret-word"));
}

#[tokio::test]
async fn a_server_recovers_when_another_program_lets_go_of_its_sqlite_file() {
    let store = Store::sqlite();
    let server = Server::start(&store, &[]);
    let mut client = server.client().new_account("Ann").await;
    let other = rusqlite::Connection::open(&store.location).unwrap();
    other.execute_batch("BEGIN EXCLUSIVE").unwrap();
    client.save("1", 0, "during").await.expect_refusal(503, "unavailable");
    drop(other);
    client.save("2", 0, "after").await.expect(200);
}

#[cfg(unix)]
#[tokio::test]
async fn nothing_is_acknowledged_while_the_sqlite_file_is_gone() {
    let store = Store::sqlite();
    let server = Server::start(&store, &[]);
    let mut client = server.client().new_account("Ann").await;
    let elsewhere = store.location.clone() + ".moved";
    std::fs::rename(&store.location, &elsewhere).unwrap();
    client.get("/healthz").await.expect(503);
    client.save("1", 0, "during").await.expect(503);
    std::fs::rename(&elsewhere, &store.location).unwrap();
    client.save("1", 0, "after").await.expect(200);
}
