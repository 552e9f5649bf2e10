//! Carries messages between copies of the server, as PostgreSQL's notifications. They need no other way to each other.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::{Context, Result};
use axum::body::Bytes;
use base64::prelude::{BASE64_STANDARD, Engine};
use tokio::sync::{Notify, mpsc};
use tokio::time::{sleep, timeout};

use super::outbox::Frame;
use super::rooms::Rooms;
use super::state::ServerId;
use crate::database::{self, Database, Heard, LOBBIES_CHANNEL, Postgres};
use crate::text::Code;

/// A notification's payload must be shorter than this.
pub const MOST_PAYLOAD_BYTES: usize = 8000;
/// This leaves room for the count before it.
const PIECE_BYTES: usize = MOST_PAYLOAD_BYTES - 16;
/// How many messages may wait. More are dropped.
const QUEUE: usize = 2048;
const MOST_IN_A_BATCH: usize = 256;
const RETRY_PERIOD: Duration = Duration::from_millis(500);
const START_TIME: Duration = Duration::from_secs(10);

/// A message for a connection of another copy.
#[derive(Clone, Debug, PartialEq)]
pub struct Envelope {
    pub code: Code,
    pub number: u64,
    pub frame: Frame,
}

pub struct Copies {
    queue: mpsc::Sender<(ServerId, Envelope)>,
}

impl Copies {
    /// Returns once this copy hears the others.
    pub async fn start(database: Arc<Database>, rooms: Arc<Rooms>, own: ServerId) -> Result<Self> {
        let (queue, waiting) = mpsc::channel(QUEUE);
        let listening = Arc::new(Notify::new());
        let notify = listening.clone();
        tokio::spawn(async move {
            match &*database {
                Database::Sqlite(_) => notify.notify_one(),
                Database::Postgres(postgres) => {
                    tokio::join!(send(postgres, waiting), receive(postgres, &rooms, own, &notify));
                }
            }
        });
        timeout(START_TIME, listening.notified()).await.context("cannot listen to PostgreSQL")?;
        Ok(Self { queue })
    }

    pub fn offer(&self, server: ServerId, envelope: Envelope) {
        let _ = self.queue.try_send((server, envelope));
    }
}

fn channel(server: ServerId) -> String {
    format!("grapnel_{server}")
}

/// Sends all that came during the last round trip together.
async fn send(postgres: &Postgres, mut queue: mpsc::Receiver<(ServerId, Envelope)>) {
    let mut waiting = Vec::new();
    while queue.recv_many(&mut waiting, MOST_IN_A_BATCH).await > 0 {
        let mut batches: HashMap<ServerId, Vec<Envelope>> = HashMap::new();
        for (server, envelope) in waiting.drain(..) {
            batches.entry(server).or_default().push(envelope);
        }
        for (server, batch) in batches {
            let _ = postgres.notify(&channel(server), &encode(&batch)).await.map_err(database::report);
        }
    }
}

async fn receive(postgres: &Postgres, rooms: &Rooms, own: ServerId, listening: &Notify) {
    loop {
        let decoder = Mutex::new(Decoder::default());
        let hear = |heard: Heard| match heard {
            Heard::Listening => {
                rooms.mark_all_stale();
                listening.notify_one();
            }
            Heard::Notification { channel: LOBBIES_CHANNEL, payload } => {
                match serde_json::from_str(payload) {
                    Ok(lobby) => rooms.apply(lobby),
                    Err(error) => drop(database::report(error.into())),
                }
            }
            Heard::Notification { payload, .. } => {
                for envelope in decoder.lock().unwrap().push(payload) {
                    rooms.deliver(&envelope.code, envelope.number, envelope.frame);
                }
            }
        };
        let Err(lost) = postgres.listen([LOBBIES_CHANNEL, &channel(own)], hear).await;
        database::report(lost);
        sleep(RETRY_PERIOD).await;
    }
}

/// Writes a line for each envelope, and cuts the whole into payloads. Each begins with how many more follow.
fn encode(batch: &[Envelope]) -> Vec<String> {
    let line = |Envelope { code, number, frame }: &Envelope| {
        let kind = if let Frame::Text(_) = frame { "text" } else { "binary" };
        format!("{} {number} {kind} {}\n", code.as_str(), BASE64_STANDARD.encode(frame.bytes()))
    };
    let lines: String = batch.iter().map(line).collect();
    let pieces = lines.as_bytes().chunks(PIECE_BYTES);
    let following = (0..pieces.len()).rev();
    pieces
        .zip(following)
        .map(|(piece, count)| format!("{count} {}", String::from_utf8_lossy(piece)))
        .collect()
}

#[derive(Default)]
struct Decoder {
    lines: String,
}

impl Decoder {
    /// Gives a batch when its last payload comes.
    fn push(&mut self, payload: &str) -> Vec<Envelope> {
        let Some((following, piece)) = payload.split_once(' ') else { return Vec::new() };
        self.lines += piece;
        if following != "0" {
            return Vec::new();
        }
        std::mem::take(&mut self.lines).lines().filter_map(decode_line).collect()
    }
}

fn decode_line(line: &str) -> Option<Envelope> {
    let [code, number, kind, bytes] = *line.split(' ').collect::<Vec<_>>() else { return None };
    let bytes = Bytes::from(BASE64_STANDARD.decode(bytes).ok()?);
    let frame = if kind == "text" { Frame::Text(bytes.try_into().ok()?) } else { Frame::Binary(bytes) };
    Some(Envelope { code: Code::parse(code)?, number: number.parse().ok()?, frame })
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;

    fn envelope() -> impl Strategy<Value = Envelope> {
        let frame = prop_oneof![
            ".{0,20}".prop_map(|text| Frame::Text(text.into())),
            (vec(any::<u8>(), 0..4), 0..5000usize)
                .prop_map(|(bytes, times)| Frame::Binary(bytes.repeat(times).into())),
        ];
        (any::<u64>(), frame).prop_map(|(number, frame)| Envelope {
            code: Code::parse("K7M2QX").unwrap(),
            number,
            frame,
        })
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn a_batch_arrives_whole_in_payloads_that_postgresql_takes(batch in vec(envelope(), 1..5)) {
            let payloads = encode(&batch);
            prop_assert!(payloads.iter().all(|it| it.len() < MOST_PAYLOAD_BYTES && !it.contains('\0')));
            prop_assert_eq!(payloads.iter().collect::<HashSet<_>>().len(), payloads.len());
            let mut decoder = Decoder::default();
            let decoded: Vec<_> = payloads.iter().flat_map(|payload| decoder.push(payload)).collect();
            prop_assert_eq!(decoded, batch);
        }

        #[test]
        fn a_damaged_batch_does_not_spoil_the_next(junk in "(K7M2QX|text|[ 0-9=\n]|.){0,30}", next in envelope()) {
            let mut decoder = Decoder::default();
            decoder.push(&format!("0 {junk}"));
            let batch = [next];
            let decoded: Vec<_> = encode(&batch).iter().flat_map(|payload| decoder.push(payload)).collect();
            prop_assert_eq!(decoded, batch);
        }
    }
}
