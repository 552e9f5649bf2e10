//! Accounts, cloud saves, lobbies and a game's site. `docs/server.md` is its manual.

mod address;
mod api;
mod clock;
mod database;
mod http;
mod limits;
mod lobby;
mod options;
mod password;
mod rate;
mod refusal;
mod secret;
mod site;
mod text;
mod workers;

use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use clap::Parser;
use tokio::net::TcpListener;

use crate::database::Database;
use crate::limits::Limits;
use crate::lobby::{Hub, Ice};
use crate::options::Options;
use crate::password::Hasher;

/// How often expired rows and idle rate limits are forgotten.
const SWEEP_PERIOD: Duration = Duration::from_secs(60);

/// What every request shares.
struct Server {
    options: Options,
    database: Arc<Database>,
    hasher: Hasher,
    hub: Arc<Hub>,
    ice: Ice,
    limits: Limits,
}

#[tokio::main]
async fn main() -> ExitCode {
    match run(Options::parse()).await {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("grapnel-server: {error:#}");
            ExitCode::from(2)
        }
    }
}

async fn run(options: Options) -> Result<()> {
    // Each player is an open file, and the usual soft limit is 1,024.
    rlimit::increase_nofile_limit(u64::MAX).context("cannot raise the limit on open files")?;
    let ice = Ice::new(&options)?;
    let site = options.site.as_deref().map(|site| site::router(site, &options.database)).transpose()?;
    let listener = TcpListener::bind(options.listen)
        .await
        .with_context(|| format!("cannot listen on {}", options.listen))?;
    let database = Arc::new(Database::open(&options.database).await?);
    let server = Arc::new(Server {
        hub: Hub::start(database.clone(), options.lobby_life).await?,
        hasher: Hasher::start(),
        limits: Limits::new(options.players_per_address, options.most_players),
        database,
        ice,
        options,
    });
    tokio::spawn(sweep(server.clone()));

    let stop = stop_signal().context("cannot listen for signals")?;
    println!("Listening at http://{}/", listener.local_addr()?);
    http::serve(listener, api::router(&server, site), &server, stop).await;
    server.database.close().await;
    Ok(())
}

async fn sweep(server: Arc<Server>) {
    loop {
        server.limits.forget_idle();
        server.database.delete_expired().await;
        tokio::time::sleep(SWEEP_PERIOD).await;
    }
}

/// Waits for Ctrl+C, or for a service manager's request to stop.
#[cfg(unix)]
fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut interrupt, mut terminate) = (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}

/// Waits for Ctrl+C.
#[cfg(windows)]
fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    Ok(async move {
        interrupt.recv().await;
    })
}

#[cfg(test)]
mod testing {
    use proptest::test_runner::{Config, RngSeed};

    /// Makes a property test try the same cases on every run.
    pub fn seeded() -> Config {
        Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
    }
}
