//! The connection to one other player.
//!
//! It starts on the relay, so play never waits for WebRTC. The two sides exchange random numbers, which together name a
//! session; packets of any other session are ignored. Meanwhile the player with the lower number offers a direct
//! path, and packets take that for as long as each side hears the other's heartbeats on it.

mod direct;
mod packet;
mod stream;

use alloc::string::String;
use alloc::vec::Vec;

use grapnel_protocol::ToServer;

use self::direct::Direct;
use self::packet::{Body, Packet, Signal, Step};
use self::stream::{Overlong, Receiver, SEGMENT_BYTES, Sender};
use crate::context::{Context, to_json};
use crate::lobby::Membership;
use crate::platform::{Command, Handle};
use crate::{Channel, Event, LobbyState, PlayerId, SendError};

const HELLO_MS: u64 = 500;
/// Replies are no closer together than this, or a flood of hellos would use up this player's share of the relay.
const HELLO_REPLY_MS: u64 = 50;
const HEARTBEAT_MS: u64 = 400;
/// How long an acknowledgement waits for a packet to ride on.
const ACKNOWLEDGE_MS: u64 = 40;
/// The session ends after this much silence on both paths.
const SILENCE_MS: u64 = 15_000;
/// The same, once the server has lost the player too.
const ABSENT_SILENCE_MS: u64 = 3000;
/// What is assumed of a round trip until it is measured, and the most that is believed.
const FIRST_ROUND_TRIP_MS: u64 = 300;
const LONGEST_ROUND_TRIP_MS: u64 = 5000;

/// The way that messages take to a player.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Route {
    /// WebRTC data channels, which may pass through a TURN server.
    Direct,
    /// Through the server.
    Relayed,
}

/// All that is forgotten when either side starts again.
#[derive(Default)]
struct Session {
    their_nonce: Option<u32>,
    /// Whether the other side is known to have both numbers. The game has been told so.
    is_connected: bool,
    is_direct: bool,
    they_hear_direct: bool,
    sender: Sender,
    receiver: Receiver,
    acknowledge_at: Option<u64>,
    heard_at: u64,
    next_heartbeat_at: u64,
    /// The other side's last heartbeat by its own clock, and when it arrived.
    their_heartbeat: Option<(u64, u64)>,
    round_trip: Option<u64>,
}

pub(crate) struct Peer {
    pub id: PlayerId,
    /// This player's own number.
    pub me: PlayerId,
    nonce: u32,
    session: Session,
    direct: Direct,
    hello_sent_at: Option<u64>,
    owes_hello: bool,
}

impl Peer {
    pub fn new(context: &mut Context, id: PlayerId, me: PlayerId) -> Self {
        Self {
            id,
            me,
            nonce: context.platform.random(),
            session: Session::default(),
            direct: Direct::default(),
            hello_sent_at: None,
            owes_hello: false,
        }
    }

    pub fn route(&self) -> Option<Route> {
        self.session.is_connected.then_some(if self.session.is_direct {
            Route::Direct
        } else {
            Route::Relayed
        })
    }

    pub fn round_trip(&self) -> Option<u64> {
        self.session.round_trip
    }

    pub fn owns(&self, handle: Handle) -> bool {
        self.direct.owns(handle)
    }

    pub fn send(
        &mut self,
        context: &mut Context,
        server: &mut Membership,
        channel: Channel,
        message: &[u8],
    ) -> Result<(), SendError> {
        if !self.session.is_connected {
            return Err(SendError::NotConnected);
        }
        match channel {
            Channel::Reliable => {
                self.session.sender.push(message)?;
                self.send_segments(context, server);
            }
            Channel::Unreliable => self.send_body(context, server, Body::Unreliable(message)),
        }
        Ok(())
    }

    /// Sends what is due. `is_present` is whether the server has a socket to the player.
    pub fn update(
        &mut self,
        context: &mut Context,
        server: &mut Membership,
        is_present: bool,
        allows_direct: bool,
    ) {
        let patience = if is_present { SILENCE_MS } else { ABSENT_SILENCE_MS };
        if self.session.is_connected && context.since(self.session.heard_at) > patience {
            self.start_again(context);
        }
        let can_signal = is_present && server.state() == LobbyState::Inside;
        if can_signal {
            self.send_hello_if_due(context, server);
        }
        if !self.session.is_connected {
            return;
        }

        self.direct.check_silence(context);
        if !allows_direct {
            self.direct.reset(context);
        } else if self.is_offerer() && can_signal {
            self.direct.offer_if_due(context, &server.ice_servers);
        }
        let session = &mut self.session;
        let is_direct =
            self.direct.open_handle().is_some() && self.direct.is_heard(context) && session.they_hear_direct;
        if is_direct != session.is_direct {
            session.is_direct = is_direct;
            session.sender.rewind();
        }

        let round_trip = session.round_trip.unwrap_or(FIRST_ROUND_TRIP_MS);
        session.sender.check_timeout(context.now, round_trip * 3 / 2 + 3 * ACKNOWLEDGE_MS);
        self.send_segments(context, server);
        self.send_heartbeats_if_due(context, server);
        if self.session.acknowledge_at.is_some_and(|moment| context.now >= moment) {
            self.send_body(context, server, Body::Empty);
        }
    }

    /// Reads a packet, which may hold anything.
    pub fn receive(&mut self, context: &mut Context, route: Route, bytes: &[u8]) {
        match postcard::from_bytes(bytes) {
            Ok(Packet::Hello { nonce, echo, wants_reply }) if route == Route::Relayed => {
                if self.session.their_nonce.is_some_and(|known| known != nonce) {
                    self.end_session(context);
                }
                self.session.their_nonce = Some(nonce);
                self.owes_hello |= wants_reply || echo != Some(self.nonce);
                if echo == Some(self.nonce) {
                    self.hear(context);
                }
            }
            Ok(Packet::Session { session, acknowledged, hears_direct, body })
                if Some(session) == self.session_number() =>
            {
                self.hear(context);
                if route == Route::Direct {
                    self.direct.hear(context.now);
                }
                self.session.they_hear_direct = hears_direct;
                self.session.sender.acknowledge(acknowledged, context.now);
                if self.receive_body(context, route, body).is_err() {
                    self.start_again(context);
                }
            }
            _ => {}
        }
    }

    /// Reads a signal, which may hold anything.
    pub fn receive_signal(&mut self, context: &mut Context, server: &Membership, text: &str) {
        let Ok(Signal { session, attempt, step }) = serde_json::from_str(text) else { return };
        let is_theirs_to_send = match step {
            Step::Offer(_) => !self.is_offerer(),
            Step::Answer(_) => self.is_offerer(),
            Step::Candidate(_) => true,
        };
        if is_theirs_to_send && Some(session) == self.session_number() {
            self.direct.follow(context, &server.ice_servers, attempt, step);
        }
    }

    pub fn send_description(&self, context: &mut Context, server: &mut Membership, sdp: String) {
        self.signal(context, server, if self.is_offerer() { Step::Offer(sdp) } else { Step::Answer(sdp) });
    }

    pub fn send_candidate(&self, context: &mut Context, server: &mut Membership, candidate: String) {
        self.signal(context, server, Step::Candidate(candidate));
    }

    pub fn open_direct(&mut self) {
        self.direct.set_open();
        self.session.next_heartbeat_at = 0;
    }

    pub fn lose_direct(&mut self, context: &mut Context) {
        self.direct.fail(context);
    }

    pub fn end_session(&mut self, context: &mut Context) {
        if core::mem::take(&mut self.session).is_connected {
            context.events.push(Event::Disconnected(self.id));
        }
        self.direct.reset(context);
    }

    /// Ends the session in a way that makes the other side end it too.
    fn start_again(&mut self, context: &mut Context) {
        self.end_session(context);
        self.nonce = context.platform.random();
    }

    fn is_offerer(&self) -> bool {
        self.me < self.id
    }

    fn session_number(&self) -> Option<u32> {
        Some(self.nonce ^ self.session.their_nonce?)
    }

    fn hear(&mut self, context: &mut Context) {
        self.session.heard_at = context.now;
        if !self.session.is_connected {
            self.session.is_connected = true;
            context.events.push(Event::Connected(self.id));
        }
    }

    fn receive_body(&mut self, context: &mut Context, route: Route, body: Body) -> Result<(), Overlong> {
        let session = &mut self.session;
        let message = |channel, bytes| Event::Message { from: self.id, channel, bytes };
        match body {
            Body::Unreliable(bytes) if bytes.len() <= Channel::Unreliable.most_bytes() => {
                context.events.push(message(Channel::Unreliable, bytes.into()));
            }
            Body::Segment { offset, bytes } if bytes.len() <= SEGMENT_BYTES => {
                session.acknowledge_at.get_or_insert(context.now + ACKNOWLEDGE_MS);
                // A full segment is part of a long transfer, which an acknowledgement that waited would slow.
                if bytes.len() == SEGMENT_BYTES {
                    session.acknowledge_at = Some(context.now);
                }
                session.receiver.accept(offset, bytes);
                while let Some(bytes) = session.receiver.next_message()? {
                    context.events.push(message(Channel::Reliable, bytes));
                }
            }
            Body::Heartbeat { sent_at, echo } if session.is_direct == (route == Route::Direct) => {
                session.their_heartbeat = Some((sent_at, context.now));
                if let Some(echo) = echo {
                    let sample = context.since(echo).min(LONGEST_ROUND_TRIP_MS);
                    session.round_trip =
                        Some(session.round_trip.map_or(sample, |old| (3 * old + sample) / 4));
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn send_hello_if_due(&mut self, context: &mut Context, server: &mut Membership) {
        let wants_reply = !self.session.is_connected;
        let waited = self.hello_sent_at.map_or(u64::MAX, |moment| context.since(moment));
        if (self.owes_hello && waited >= HELLO_REPLY_MS) || (wants_reply && waited >= HELLO_MS) {
            let hello = Packet::Hello { nonce: self.nonce, echo: self.session.their_nonce, wants_reply };
            server.relay(context, self.id, &encode(&hello));
            self.hello_sent_at = Some(context.now);
            self.owes_hello = false;
        }
    }

    fn send_segments(&mut self, context: &mut Context, server: &mut Membership) {
        while let Some((offset, bytes)) = self.session.sender.next_segment(context.now) {
            self.send_body(context, server, Body::Segment { offset, bytes: &bytes });
        }
    }

    /// A direct path gets heartbeats even while it is not in use, so that both sides learn when it works.
    fn send_heartbeats_if_due(&mut self, context: &mut Context, server: &mut Membership) {
        if context.now < self.session.next_heartbeat_at {
            return;
        }
        self.session.next_heartbeat_at = context.now + HEARTBEAT_MS;
        let echo =
            self.session.their_heartbeat.map(|(sent_at, came)| sent_at.saturating_add(context.since(came)));
        let packet = self.wrap(context, Body::Heartbeat { sent_at: context.now, echo });
        if !self.session.is_direct {
            server.relay(context, self.id, &packet);
        }
        if let Some(handle) = self.direct.open_handle() {
            context.run(Command::SendDirect(handle, Channel::Unreliable, packet));
        }
    }

    fn send_body(&mut self, context: &mut Context, server: &mut Membership, body: Body) {
        let channel =
            if matches!(body, Body::Segment { .. }) { Channel::Reliable } else { Channel::Unreliable };
        let packet = self.wrap(context, body);
        match self.direct.open_handle().filter(|_| self.session.is_direct) {
            Some(handle) => context.run(Command::SendDirect(handle, channel, packet)),
            None => server.relay(context, self.id, &packet),
        }
    }

    fn wrap(&mut self, context: &Context, body: Body) -> Vec<u8> {
        self.session.acknowledge_at = None;
        encode(&Packet::Session {
            session: self.session_number().unwrap_or_default(),
            acknowledged: self.session.receiver.received,
            hears_direct: self.direct.is_heard(context),
            body,
        })
    }

    fn signal(&self, context: &mut Context, server: &mut Membership, step: Step) {
        if let Some(session) = self.session_number() {
            let data = to_json(&Signal { session, attempt: self.direct.attempt, step });
            server.tell(context, &ToServer::Signal { to: self.id, data });
        }
    }
}

fn encode(packet: &Packet) -> Vec<u8> {
    postcard::to_allocvec(packet).expect("packets are plain data")
}
