//! Starting and stopping.

use std::fs;
use std::path::Path;

use crate::harness::{Server, Store, command};

on_both_databases!(a_newer_schema_is_refused);

#[track_caller]
fn expect_failure(database: &str, arguments: &[&str], cause: &str) -> String {
    let output = command(database, arguments).output().unwrap();
    let message = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.code() == Some(2) && message.contains(cause), "{message}");
    message
}

async fn a_newer_schema_is_refused(store: Store) {
    drop(Server::start(&store, &[]));
    store.query("INSERT INTO migrations VALUES (1000)").await;
    expect_failure(&store.location, &[], "a newer server");
}

#[test]
fn a_mistake_is_named_and_harms_nothing() {
    let store = Store::sqlite();
    let (file, folder) = (&store.location, Path::new(&store.location).parent().unwrap().to_str().unwrap());
    expect_failure(file, &["--site", &format!("{folder}/none")], "cannot serve");
    expect_failure(file, &["--site", folder], "anyone could download");
    expect_failure(file, &["--stun", "127.0.0.1:3478"], "such as stun:");
    expect_failure(file, &["--turn", "turn:127.0.0.1"], "GRAPNEL_TURN_SECRET");
    expect_failure("host=localhost dbname=game", &[], "postgres://");
    expect_failure("mysql://localhost/game", &[], "postgres://");
    let message =
        expect_failure(&format!("postgres://ann:secret-word@/game?host={folder}"), &[], "PostgreSQL");
    assert!(!message.contains("secret-word"));

    let letter = format!("{folder}/letter.txt");
    fs::write(&letter, "Dear Ann, this is no database.").unwrap();
    expect_failure(&letter, &[], "letter.txt: file is not a database");
    assert_eq!(fs::read_to_string(letter).unwrap(), "Dear Ann, this is no database.");

    let _first = Server::start(&store, &[]);
    expect_failure(file, &[], "another server is using it");
}

#[cfg(unix)]
#[tokio::test]
async fn a_server_that_is_told_to_stop_sends_its_players_on_and_leaves_one_whole_file() {
    use std::os::unix::fs::PermissionsExt;

    let store = Store::sqlite();
    let mut server = Server::start(&store, &[]);
    let ann = server.client().create("Ann", 2).await.welcomed().await;
    let stop = format!("kill -TERM {}", server.process.id());
    assert!(std::process::Command::new("sh").args(["-c", &stop]).status().unwrap().success());
    ann.socket.expect_close(1013, "unavailable").await;
    assert!(server.process.wait().unwrap().success());
    assert_eq!(fs::metadata(&store.location).unwrap().permissions().mode() & 0o777, 0o600);

    let copy = Store::sqlite();
    fs::copy(&store.location, &copy.location).unwrap();
    let server = Server::start(&copy, &[]);
    server.client().rejoin(&ann.welcome).await.welcomed().await;
}
