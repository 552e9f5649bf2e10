//! What waits to be sent to one player. It is bounded, so that a slow reader holds up nobody and costs little.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use axum::body::Bytes;
use axum::extract::ws::{Message, Utf8Bytes};
use grapnel_protocol::FromServer;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};

use crate::refusal::Refusal;

/// Beyond this, other players' messages are dropped.
const MOST_OFFERED_BYTES: usize = 256 * 1024;
/// Beyond this, even the lobby's changes do not fit, and the connection ends.
const MOST_BYTES: usize = 2 * MOST_OFFERED_BYTES;
/// What a message costs beside its contents.
const OVERHEAD_BYTES: usize = 64;

/// A WebSocket message, which is cheap to clone.
#[derive(Clone, Debug, PartialEq)]
pub enum Frame {
    Text(Utf8Bytes),
    Binary(Bytes),
}

impl Frame {
    pub fn bytes(&self) -> &[u8] {
        match self {
            Self::Text(text) => text.as_bytes(),
            Self::Binary(bytes) => bytes,
        }
    }

    pub fn cost(&self) -> usize {
        self.bytes().len() + OVERHEAD_BYTES
    }
}

impl From<FromServer> for Frame {
    fn from(message: FromServer) -> Self {
        Self::Text(serde_json::to_string(&message).expect("a message is plain data").into())
    }
}

impl From<Frame> for Message {
    fn from(frame: Frame) -> Self {
        match frame {
            Frame::Text(text) => Self::Text(text),
            Frame::Binary(bytes) => Self::Binary(bytes),
        }
    }
}

pub struct Outbox {
    queue: UnboundedSender<Result<Frame, Refusal>>,
    bytes: Arc<AtomicUsize>,
}

/// The end of an [`Outbox`] that the player's connection reads.
pub struct Outgoing {
    queue: UnboundedReceiver<Result<Frame, Refusal>>,
    bytes: Arc<AtomicUsize>,
}

pub fn new() -> (Outbox, Outgoing) {
    let (sender, receiver) = unbounded_channel();
    let bytes = Arc::new(AtomicUsize::new(0));
    (Outbox { queue: sender, bytes: bytes.clone() }, Outgoing { queue: receiver, bytes })
}

impl Outbox {
    /// Queues a message that may be dropped.
    pub fn offer(&self, frame: Frame) {
        let _ = self.push(frame, MOST_OFFERED_BYTES);
    }

    /// Queues a message without which the connection cannot go on.
    pub fn send(&self, frame: Frame) -> Result<(), Refusal> {
        self.push(frame, MOST_BYTES)
    }

    /// Ends the connection after what is queued.
    pub fn close(&self, reason: Refusal) {
        let _ = self.queue.send(Err(reason));
    }

    fn push(&self, frame: Frame, most_bytes: usize) -> Result<(), Refusal> {
        if self.bytes.load(Ordering::Relaxed) >= most_bytes {
            return Err(Refusal::ConnectionLost);
        }
        self.bytes.fetch_add(frame.cost(), Ordering::Relaxed);
        self.queue.send(Ok(frame)).or(Err(Refusal::ConnectionLost))
    }
}

impl Outgoing {
    /// The next message, or why the connection ends.
    pub async fn next(&mut self) -> Result<Frame, Refusal> {
        let frame = self.queue.recv().await.ok_or(Refusal::ConnectionLost)??;
        self.bytes.fetch_sub(frame.cost(), Ordering::Relaxed);
        Ok(frame)
    }
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;

    use super::*;

    #[test]
    fn a_slow_reader_loses_relayed_messages_but_not_the_lobbys_changes() {
        let (outbox, mut outgoing) = new();
        let relayed = Frame::Binary(vec![0; 16 * 1024 - OVERHEAD_BYTES].into());
        (0..1000).for_each(|_| outbox.offer(relayed.clone()));
        outbox.send(FromServer::Pong.into()).unwrap();

        let waiting: Vec<_> = std::iter::from_fn(|| outgoing.next().now_or_never()).flatten().collect();
        assert_eq!((waiting.len(), waiting.last()), (17, Some(&FromServer::Pong.into())));
        outbox.offer(relayed.clone());
        assert_eq!(outgoing.next().now_or_never(), Some(Ok(relayed)));
    }
}
