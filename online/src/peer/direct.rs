//! The direct path to one player: opening it, watching it, and trying again.

use alloc::string::String;

use grapnel_protocol::IceServer;

use super::packet::Step;
use crate::context::Context;
use crate::platform::{Command, Handle};

/// The relay takes over after this much silence on the direct path.
const SUSPECT_MS: u64 = 2000;
/// A peer connection that has been silent for this long, or has not opened, is closed.
const DEAD_MS: u64 = 20_000;
/// The waits before each new offer. The last is repeated.
const RETRY_WAITS_MS: [u64; 4] = [2000, 10_000, 60_000, 300_000];
/// A peer connection is costly to make, so another player cannot cause them faster than this.
const LEAST_GAP_MS: u64 = 1000;
/// The most answers and candidates that one peer connection takes from the other side.
const MOST_STEPS: u32 = 64;

struct Connection {
    handle: Handle,
    is_open: bool,
    made_at: u64,
    heard_at: Option<u64>,
    steps: u32,
}

#[derive(Default)]
pub struct Direct {
    connection: Option<Connection>,
    /// The number of the latest offer.
    pub attempt: u32,
    failures: usize,
    next_offer_at: u64,
    next_connection_at: u64,
}

impl Direct {
    pub fn owns(&self, handle: Handle) -> bool {
        self.connection.as_ref().is_some_and(|connection| connection.handle == handle)
    }

    /// What to send on, once the data channels are open.
    pub fn open_handle(&self) -> Option<Handle> {
        self.connection.as_ref().filter(|connection| connection.is_open).map(|connection| connection.handle)
    }

    pub fn is_heard(&self, context: &Context) -> bool {
        let heard_at = self.connection.as_ref().and_then(|connection| connection.heard_at);
        heard_at.is_some_and(|moment| context.since(moment) <= SUSPECT_MS)
    }

    pub fn set_open(&mut self) {
        if let Some(connection) = &mut self.connection {
            connection.is_open = true;
        }
    }

    pub fn hear(&mut self, now: u64) {
        if let Some(connection) = &mut self.connection {
            connection.heard_at = Some(now);
            self.failures = 0;
        }
    }

    pub fn offer_if_due(&mut self, context: &mut Context, ice_servers: &[IceServer]) {
        if self.connection.is_none() && context.now >= self.next_offer_at.max(self.next_connection_at) {
            self.attempt = self.attempt.wrapping_add(1);
            self.connect(context, ice_servers, None);
        }
    }

    /// Takes a step that the other side has signalled.
    pub fn follow(&mut self, context: &mut Context, ice_servers: &[IceServer], attempt: u32, step: Step) {
        if !step.is_plain() {
            return;
        }
        let current = self.connection.as_mut().filter(|it| attempt == self.attempt && it.steps < MOST_STEPS);
        match (step, current) {
            (Step::Offer(offer), _) if context.now >= self.next_connection_at => {
                self.close(context);
                self.attempt = attempt;
                self.connect(context, ice_servers, Some(offer));
            }
            (Step::Answer(answer), Some(connection)) if connection.steps == 0 => {
                connection.steps += 1;
                context.run(Command::AcceptAnswer(connection.handle, answer));
            }
            (Step::Candidate(candidate), Some(connection)) => {
                connection.steps += 1;
                context.run(Command::AddCandidate(connection.handle, candidate));
            }
            _ => {}
        }
    }

    pub fn check_silence(&mut self, context: &mut Context) {
        let last_sign = self.connection.as_ref().map(|it| it.heard_at.unwrap_or(it.made_at));
        if last_sign.is_some_and(|moment| context.since(moment) > DEAD_MS) {
            self.fail(context);
        }
    }

    pub fn fail(&mut self, context: &mut Context) {
        self.close(context);
        self.next_offer_at = context.now + RETRY_WAITS_MS[self.failures];
        self.failures = (self.failures + 1).min(RETRY_WAITS_MS.len() - 1);
    }

    /// Closes the path, and lets a new one be offered soon.
    pub fn reset(&mut self, context: &mut Context) {
        self.close(context);
        self.next_offer_at = 0;
        self.failures = 0;
    }

    fn close(&mut self, context: &mut Context) {
        if let Some(connection) = self.connection.take() {
            context.run(Command::Close(connection.handle));
        }
    }

    fn connect(&mut self, context: &mut Context, ice_servers: &[IceServer], offer: Option<String>) {
        let handle = context.new_handle();
        // The side that offers waits longer, so that the other is not still refusing when its offer comes.
        self.next_connection_at = context.now + if offer.is_none() { 2 * LEAST_GAP_MS } else { LEAST_GAP_MS };
        self.connection =
            Some(Connection { handle, is_open: false, made_at: context.now, heard_at: None, steps: 0 });
        context.run(Command::OpenDirect { handle, ice_servers: ice_servers.into(), offer });
    }
}
