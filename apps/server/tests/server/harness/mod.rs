//! Starts servers, and plays their clients.

mod http;
mod server;
mod socket;
mod store;

use std::time::{Duration, Instant};

pub use self::http::{Client, PASSWORD};
pub use self::server::{Server, command};
pub use self::socket::Player;
pub use self::store::{Store, cluster, control_cluster};

/// How long anything may take on a busy machine before a test fails.
pub const PATIENCE: Duration = Duration::from_secs(60);

pub async fn eventually(mut is_done: impl AsyncFnMut() -> bool) {
    let start = Instant::now();
    while !is_done().await {
        assert!(start.elapsed() < PATIENCE, "it never happened");
        tokio::time::sleep(Duration::from_millis(100)).await;
    }
}
