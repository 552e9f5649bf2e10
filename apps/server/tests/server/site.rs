//! Serving a site.

use std::fs;

use tempfile::TempDir;

use crate::harness::{Server, Store};

const SCRIPT: &str = "/app-0123456789abcdef/main.js";
const PIECE: &str = "/pieces/0123456789abcdef.bin";

/// The site is the folder `site`, beside a file that is not to be served.
fn serve(store: &Store) -> (Server, TempDir) {
    let folder = TempDir::new().unwrap();
    for name in ["/index.html", "/sw.js", "/game.webmanifest", "/.git/config", "/../private", SCRIPT, PIECE] {
        let path = folder.path().join(format!("site{name}"));
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, name.repeat(100)).unwrap();
    }
    (Server::start(store, &["--site", folder.path().join("site").to_str().unwrap()]), folder)
}

#[tokio::test]
async fn files_come_with_their_type_and_how_long_to_keep_them() {
    let store = Store::sqlite();
    let (server, _folder) = serve(&store);
    let for_ever = "public, max-age=31536000, immutable";
    let files = [
        ("/?join=K7M2QX", "text/html; charset=utf-8", "no-cache", true),
        ("/sw.js", "text/javascript", "no-cache", true),
        ("/game.webmanifest", "application/manifest+json", "no-cache", true),
        (SCRIPT, "text/javascript", for_ever, true),
        (PIECE, "application/octet-stream", for_ever, false),
    ];
    for (path, kind, caching, is_compressed) in files {
        let plain = server.client().get(path).await.expect(200);
        assert_eq!([&plain.headers["content-type"], &plain.headers["cache-control"]], [kind, caching]);
        let offered = server.client().with("accept-encoding", "gzip").get(path).await.expect(200);
        assert_eq!(offered.headers.contains_key("content-encoding"), is_compressed, "{path}");
        assert_eq!(offered.body.len() < plain.body.len(), is_compressed);
        server
            .client()
            .with("if-none-match", plain.headers["etag"].to_str().unwrap())
            .get(path)
            .await
            .expect(304);
    }
    let mut ranged = server.client().with("range", "bytes=1-3").with("accept-encoding", "gzip");
    assert_eq!(ranged.get(SCRIPT).await.expect(206).body, "app");
    let missing = server.client().get("/pieces/fedcba9876543210.bin").await.expect(404);
    assert_eq!(missing.headers["cache-control"], "no-cache");
}

#[tokio::test]
async fn nothing_hidden_or_outside_the_site_is_served() {
    let store = Store::sqlite();
    let (server, _folder) = serve(&store);
    for path in [
        "/../private",
        "/%2e%2e/private",
        "/pieces/..%2f..%2fprivate",
        "/%2egit/config",
        "/pieces/",
        "//pieces",
        "/%00",
    ] {
        server.client().get(path).await.expect(404);
    }
    server.client().get("/api/nothing").await.expect_refusal(404, "not_found");
    server.client().get("/api/lobby").await.expect_refusal(400, "bad_request");
    server.client().request("POST", "/api/saves/tale/1", "").await.expect_refusal(405, "wrong_method");
}

#[tokio::test]
async fn a_page_on_another_host_may_call_the_server() {
    let store = Store::sqlite();
    let server = Server::start(&store, &[]);
    let asked = server.client().request("OPTIONS", "/api/saves/tale/1", "").await.expect(204);
    assert_eq!(asked.headers["access-control-allow-headers"], "authorization, content-type");
    assert_eq!(server.client().load("1").await.expect(401).headers["access-control-allow-origin"], "*");
}
