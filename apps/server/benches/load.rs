//! Holds lobbies on one server while it takes saves on SQLite, and measures both. It reads Linux's `/proc`.
//!
//! `LOAD_SECONDS`, `LOBBIES`, `RELAYED_LOBBIES` and `SAVES_A_SECOND` in the environment change the load.

#[allow(dead_code, unused_imports, reason = "the tests use the rest")]
#[path = "../tests/server/harness/mod.rs"]
mod harness;

use std::fs;
use std::process::ExitCode;
use std::time::Duration;

use axum::body::Bytes;
use futures_util::future::join_all;
use futures_util::{StreamExt, stream};
use tokio::time::{Instant, sleep_until};
use tokio_tungstenite::tungstenite::Message;

use crate::harness::{Client, Player, Server, Store};

const SAVE_BYTES: usize = 16 * 1024;
const ACCOUNTS: u32 = 125;
/// Each has a connection and a slot of its own.
const DEVICES_AN_ACCOUNT: u32 = 4;
const RELAY_PERIOD: Duration = Duration::from_millis(50);
const RELAY_BYTES: usize = 100;
const MOST_P99: Duration = Duration::from_millis(50);
const MOST_MEGABYTES: f64 = 200.0;

/// When the load starts and ends.
#[derive(Clone, Copy)]
struct Span {
    start: Instant,
    end: Instant,
}

impl Span {
    /// The turns of one among `count` who each act once a period, evenly spread.
    fn turns(self, period: Duration, index: u32, count: u32) -> impl Iterator<Item = Instant> {
        let first = self.start + period * index / count;
        (0..).map(move |turn| first + period * turn).take_while(move |&time| time < self.end)
    }
}

fn setting(name: &str, default: u32) -> u32 {
    std::env::var(name).map_or(default, |text| text.parse().expect("a setting is a whole number"))
}

/// Each home has an address of its own, so that the server keeps its default limits.
fn home(server: &Server, index: u32) -> Client {
    server.client().with("x-forwarded-for", &format!("2001:db8:{:x}:{:x}::1", index >> 16, index & 0xffff))
}

/// Times each save from when it was due, so that a stall counts against all that it holds up.
async fn save(mut client: Client, slot: u32, turns: impl Iterator<Item = Instant>) -> Vec<Duration> {
    let mut noise = [0; SAVE_BYTES];
    getrandom::fill(&mut noise).unwrap();
    let data = String::from_iter(noise.map(|byte| char::from(b'a' + byte % 26)));
    let (path, mut times) = (format!("/api/saves/tale/{slot}"), Vec::new());
    for (revision, due) in turns.enumerate() {
        // SQLite skips the pages that have not changed, so every byte must move.
        let (front, back) = data.split_at(revision % SAVE_BYTES);
        let body = Bytes::from(format!(r#"{{"revision":{revision},"data":"{back}{front}"}}"#));
        sleep_until(due).await;
        client.try_request("PUT", &path, body.into()).await.unwrap().expect(200);
        times.push(due.elapsed());
    }
    times
}

/// Both players send at each turn, and both must receive.
async fn relay(mut pair: [Player; 2], turns: impl Iterator<Item = Instant>) -> ([Player; 2], Vec<Duration>) {
    let mut times = Vec::new();
    for due in turns {
        sleep_until(due).await;
        pair.iter().for_each(|player| player.relay(0, &[0; RELAY_BYTES]));
        for player in &mut pair {
            assert!(matches!(player.next().await, Message::Binary(_)));
            times.push(due.elapsed());
        }
    }
    (pair, times)
}

/// Prints a line, and gives the 99th percentile.
fn report(what: &str, mut times: Vec<Duration>, elapsed: Duration) -> Duration {
    times.sort();
    let at = |part: usize| times.get(times.len().saturating_sub(1) * part / 100).copied().unwrap_or_default();
    let rate = times.len() as f64 / elapsed.as_secs_f64();
    println!(
        "{what}: {rate:.0} a second, median {:.1?}, p99 {:.1?}, longest {:.1?}",
        at(50),
        at(99),
        at(100)
    );
    at(99)
}

fn read_proc(server: &Server, file: &str) -> String {
    fs::read_to_string(format!("/proc/{}/{file}", server.process.id())).unwrap()
}

fn peak_megabytes(server: &Server) -> f64 {
    let status = read_proc(server, "status");
    let kibibytes = status.split_whitespace().skip_while(|&word| word != "VmHWM:").nth(1).unwrap();
    kibibytes.parse::<f64>().unwrap() * 1024.0 / 1e6
}

/// The time in user and in kernel mode, which Linux gives in hundredths of a second.
fn cpu_seconds(server: &Server) -> f64 {
    read_proc(server, "stat")
        .split(' ')
        .skip(13)
        .take(2)
        .map(|ticks| ticks.parse::<f64>().unwrap() / 100.0)
        .sum()
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> ExitCode {
    let (lobbies, saves_a_second) = (setting("LOBBIES", 2000), setting("SAVES_A_SECOND", 1000));
    let relayed_lobbies = setting("RELAYED_LOBBIES", lobbies / 10).min(lobbies);
    rlimit::increase_nofile_limit(u64::MAX).unwrap();
    let store = Store::sqlite();
    let server = Server::start(&store, &["--proxies", "1", "--most-players", &(2 * lobbies).to_string()]);

    let register = async |index| home(&server, index).new_account(&format!("Player {index}")).await;
    let accounts: Vec<Client> = stream::iter(0..ACCOUNTS).map(register).buffered(8).collect().await;
    let gather = async |index: u32| {
        let host = home(&server, 2 * index).create("Host", 2).await.welcomed().await;
        let guest = home(&server, 2 * index + 1).join("Guest", host.code()).await.welcomed().await;
        [host, guest]
    };
    let gathering = Instant::now();
    let mut pairs: Vec<[Player; 2]> = stream::iter(0..lobbies).map(gather).buffered(64).collect().await;
    println!(
        "{lobbies} lobbies of two, made in {:.1?}; {relayed_lobbies} use the relay",
        gathering.elapsed()
    );

    // With many ports in use, Linux takes a while to find each new one, and that is not the server's time.
    let connect = async |device: u32| {
        let mut client = accounts[(device % ACCOUNTS) as usize].at(server.address);
        client.get("/healthz").await.expect(200);
        client
    };
    let devices = ACCOUNTS * DEVICES_AN_ACCOUNT;
    let clients = join_all((0..devices).map(connect)).await;

    let start = Instant::now() + Duration::from_millis(250);
    let span = Span { start, end: start + Duration::from_secs(setting("LOAD_SECONDS", 30).into()) };
    let cpu_before = cpu_seconds(&server);
    let save_period = Duration::from_secs(devices.into()) / saves_a_second;
    let savers = join_all((0..devices).zip(clients).map(|(device, client)| {
        tokio::spawn(save(client, device, span.turns(save_period, device, devices)))
    }));
    let relayers = (0..relayed_lobbies).zip(pairs.drain(..relayed_lobbies as usize));
    let relayers =
        join_all(relayers.map(|(index, pair)| {
            tokio::spawn(relay(pair, span.turns(RELAY_PERIOD, index, relayed_lobbies)))
        }));
    let (saved, relayed) = tokio::join!(savers, relayers);
    let (elapsed, cpu) = (start.elapsed(), cpu_seconds(&server) - cpu_before);

    let (mut relaying, relay_times): (Vec<_>, Vec<_>) = relayed.into_iter().map(Result::unwrap).unzip();
    for player in pairs.iter_mut().chain(&mut relaying).flatten() {
        player.expect_quiet().await;
        assert!(player.lobby["players"].as_array().unwrap().iter().all(|player| player["connected"] == true));
    }
    let save_p99 = report("Saves of 16 kB", saved.into_iter().flat_map(Result::unwrap).collect(), elapsed);
    let relay_p99 = report("Relayed messages", relay_times.concat(), elapsed);
    let megabytes = peak_megabytes(&server);
    println!("The server: {megabytes:.0} MB at its peak, {:.2} of a core", cpu / elapsed.as_secs_f64());
    print!("The machine's load: {}", fs::read_to_string("/proc/loadavg").unwrap());
    if save_p99.max(relay_p99) < MOST_P99 && megabytes < MOST_MEGABYTES {
        return ExitCode::SUCCESS;
    }
    println!("That misses the goal of a p99 under {MOST_P99:?} in under {MOST_MEGABYTES} MB");
    ExitCode::FAILURE
}
