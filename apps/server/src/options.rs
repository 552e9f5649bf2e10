//! The command line.

use std::convert::Infallible;
use std::net::SocketAddr;
use std::path::PathBuf;
use std::time::Duration;

use clap::{Parser, value_parser};

use crate::database::Location;

/// Accounts, cloud saves, lobbies and a game's site.
#[derive(Parser)]
#[command(version)]
pub struct Options {
    /// The address and port to listen on. Port 0 takes any that is free
    #[arg(long, value_name = "ADDRESS:PORT", default_value = "127.0.0.1:8080")]
    pub listen: SocketAddr,

    /// An SQLite file, or a postgres:// URL
    #[arg(long, value_name = "FILE|URL", default_value = "grapnel.db", value_parser = location)]
    #[arg(env = "GRAPNEL_DATABASE", hide_env_values = true)]
    pub database: Location,

    /// A folder to serve, such as dist/web
    #[arg(long, value_name = "FOLDER")]
    pub site: Option<PathBuf>,

    /// How many proxies stand in front, each of which adds to X-Forwarded-For
    #[arg(long, value_name = "COUNT", default_value_t = 0)]
    pub proxies: u8,

    /// A STUN server for players to use, such as stun:example.org:3478. May be repeated
    #[arg(long, value_name = "URL")]
    pub stun: Vec<String>,

    /// A TURN server, such as turn:example.org:3478, with its secret in GRAPNEL_TURN_SECRET. May be repeated
    #[arg(long, value_name = "URL")]
    pub turn: Vec<String>,

    /// How many players may share one address. The other limits on an address grow with it
    #[arg(long, value_name = "COUNT", default_value_t = 256, value_parser = value_parser!(u32).range(1..=1_000_000))]
    pub players_per_address: u32,

    /// How many players this copy holds in lobbies at once
    #[arg(long, value_name = "COUNT", default_value_t = 10_000)]
    pub most_players: u32,

    /// How long a player stays signed in
    #[arg(long, value_name = "TIME", default_value = "30d", value_parser = life)]
    pub session_life: Duration,

    /// How long a lobby keeps the place of a player who has dropped out
    #[arg(long, value_name = "TIME", default_value = "10m", value_parser = life)]
    pub lobby_life: Duration,
}

/// This never fails, since clap would repeat the text, which may hold a password.
fn location(text: &str) -> Result<Location, Infallible> {
    // libpq's `host=db password=word` is refused later as a bad URL, and must not become the name of a file.
    let is_url = ["://", "host=", "dbname="].iter().any(|mark| text.contains(mark));
    Ok(if is_url { Location::Url(text.into()) } else { Location::File(text.into()) })
}

fn life(text: &str) -> anyhow::Result<Duration> {
    let life = humantime::parse_duration(text)?;
    anyhow::ensure!((2..=3650 * 24 * 3600).contains(&life.as_secs()), "it must be from 2s to 3650d");
    Ok(life)
}
