//! A place in a lobby, and the socket that holds it.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::ops::Deref;

use grapnel_protocol::{self as protocol, FromServer, IceServer, MOST_PLAYERS, ToServer, close};
use serde::{Deserialize, Serialize};

use crate::context::{Context, to_json};
use crate::platform::{CONNECTION_LOST, Command, Frame, Handle, Secret};
use crate::relay_budget::RelayBudget;
use crate::{Error, ErrorKind, Event, Player, PlayerId};

const PING_MS: u64 = 3000;
/// A socket that has been silent for this long is given up.
const SILENCE_MS: u64 = 12_000;
/// The waits before each attempt to rejoin. The last is repeated.
const REJOIN_WAITS_MS: [u64; 5] = [0, 250, 500, 1000, 2000];
/// The server keeps a place no longer than this.
const GIVE_UP_MS: u64 = 600_000;

/// A lobby, as this player sees it. It derefs to what all its players see: `host`, `started`, `players` and so on.
#[derive(Clone, Debug, PartialEq)]
pub struct Lobby {
    /// What others type to join.
    pub code: String,
    /// An address that opens the game in a browser, with the code in it.
    pub link: String,
    /// This player's number, which stays the same when they rejoin. Before the start, one who was away for long gets another.
    pub me: PlayerId,
    shared: protocol::Lobby,
}

impl Deref for Lobby {
    type Target = protocol::Lobby;

    fn deref(&self) -> &protocol::Lobby {
        &self.shared
    }
}

impl Lobby {
    /// Whether this player is the host.
    pub fn is_host(&self) -> bool {
        self.host == self.me
    }

    /// The player with this number.
    pub fn player(&self, id: PlayerId) -> Option<&Player> {
        self.players.iter().find(|player| player.id == id)
    }

    /// Whether every connected player but the host is ready, so that the host may start.
    pub fn can_start(&self) -> bool {
        self.players.iter().all(|player| player.ready || !player.connected || player.id == self.host)
    }
}

/// How this player stands with the server.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LobbyState {
    /// In no lobby.
    Outside,
    /// Waiting for the server to make a lobby or to let them in.
    Entering,
    /// In a lobby.
    Inside,
    /// In a lobby, but cut off from the server and trying again. Direct paths to other players go on working.
    Rejoining,
}

/// What gets a player their old place and number back. Whoever has it can take that place.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Ticket {
    code: String,
    secret: String,
}

impl Ticket {
    /// The code of its lobby.
    pub fn code(&self) -> &str {
        &self.code
    }

    pub(crate) fn load(context: &mut Context) -> Option<Self> {
        serde_json::from_str(&context.platform.load(Secret::Ticket)?).ok()
    }
}

/// The code in a link, or as it was typed, in capitals with nothing between them.
pub(crate) fn read_code(text: &str) -> String {
    let start = text.split_once("join=").map_or(text, |(_, rest)| rest);
    let code = start.chars().take_while(|character| !"&#".contains(*character));
    code.filter(char::is_ascii_alphanumeric)
        .take(16)
        .map(|character| character.to_ascii_uppercase())
        .collect()
}

/// What another player has sent through the server.
pub(crate) enum FromPlayer {
    Packet(PlayerId, Vec<u8>),
    Signal(PlayerId, String),
}

struct Socket {
    handle: Handle,
    /// The player's number, once the server has let them in.
    welcomed_as: Option<PlayerId>,
    heard_at: u64,
    pinged_at: u64,
}

/// Enters one lobby and stays in it.
pub(crate) struct Membership {
    pub lobby: Option<Lobby>,
    pub ticket: Option<Ticket>,
    pub ice_servers: Vec<IceServer>,
    /// Why it is over.
    pub ending: Option<Error>,
    /// How to get in without a ticket. Once the game has started, a player who loses their place stays out.
    entry: Option<ToServer>,
    socket: Option<Socket>,
    /// The server's last refusal, which explains a close that follows it.
    refusal: Option<Error>,
    /// What the player has asked to be, to be said again if the server missed it.
    wants_ready: Option<bool>,
    failures: usize,
    retry_at: u64,
    last_inside_at: u64,
    relay_budget: RelayBudget,
}

impl Membership {
    /// Tries `ticket` if there is one, and otherwise or afterwards `entry`.
    pub fn enter(context: &mut Context, entry: ToServer, ticket: Option<Ticket>) -> Self {
        let mut membership = Self {
            lobby: None,
            ticket,
            ice_servers: Vec::new(),
            ending: None,
            entry: Some(entry),
            socket: None,
            refusal: None,
            wants_ready: None,
            failures: 0,
            retry_at: 0,
            last_inside_at: context.now,
            relay_budget: RelayBudget::default(),
        };
        membership.open_socket(context);
        membership
    }

    pub fn state(&self) -> LobbyState {
        match (&self.lobby, self.socket.as_ref().and_then(|socket| socket.welcomed_as)) {
            (None, _) => LobbyState::Entering,
            (Some(_), Some(_)) => LobbyState::Inside,
            (Some(_), None) => LobbyState::Rejoining,
        }
    }

    /// Sends a message to the server, or drops it while there is no socket.
    pub fn tell(&mut self, context: &mut Context, message: &ToServer) {
        if let ToServer::Ready { ready } = message {
            self.wants_ready = Some(*ready);
        }
        self.send(context, Frame::Text(to_json(message)));
    }

    /// Sends a packet through the relay. One beyond the rate is dropped.
    pub fn relay(&mut self, context: &mut Context, to: PlayerId, packet: &[u8]) {
        let others = self.lobby.as_ref().map_or(1, |lobby| lobby.players.len().saturating_sub(1));
        if self.relay_budget.admits(context.now, to, others, packet.len()) {
            self.send(context, Frame::Binary([&[to], packet].concat()));
        }
    }

    /// Gives up the place.
    pub fn leave(mut self, context: &mut Context) {
        self.tell(context, &ToServer::Leave);
        self.close_socket(context);
    }

    pub fn update(&mut self, context: &mut Context) {
        if self.state() == LobbyState::Inside {
            self.last_inside_at = context.now;
        }
        match &mut self.socket {
            None if context.now >= self.retry_at && self.ending.is_none() => self.open_socket(context),
            Some(socket) if context.since(socket.heard_at) > SILENCE_MS => {
                self.lose(context, CONNECTION_LOST)
            }
            Some(socket) if context.since(socket.pinged_at) >= PING_MS => {
                socket.pinged_at = context.now;
                self.tell(context, &ToServer::Ping);
            }
            _ => {}
        }
    }

    pub fn owns(&self, handle: Handle) -> bool {
        self.socket.as_ref().is_some_and(|socket| socket.handle == handle)
    }

    pub fn greet(&mut self, context: &mut Context) {
        let greeting = match self.ticket.clone() {
            Some(Ticket { code, secret }) => Some(ToServer::Rejoin { code, secret }),
            None => self.entry.clone(),
        };
        if let (Some(socket), Some(greeting)) = (&self.socket, greeting) {
            context.run(Command::SendFrame(socket.handle, Frame::Text(to_json(&greeting))));
        }
    }

    pub fn receive(&mut self, context: &mut Context, frame: Frame) -> Option<FromPlayer> {
        let socket = self.socket.as_mut()?;
        socket.heard_at = context.now;
        let text = match frame {
            Frame::Binary(bytes) if bytes.is_empty() => return None,
            Frame::Binary(mut bytes) => return Some(FromPlayer::Packet(bytes.remove(0), bytes)),
            Frame::Text(text) => text,
        };
        self.refusal = None;
        // A later server may say things that this version does not know.
        match serde_json::from_str(&text).ok()? {
            FromServer::Welcome { code, you, secret, ice_servers } if socket.welcomed_as.is_none() => {
                socket.welcomed_as = Some(you);
                let ticket = Ticket { code: read_code(&code), secret };
                context.platform.store(Secret::Ticket, Some(&to_json(&ticket)));
                if let Some(ToServer::Create { game, name, .. }) = self.entry.clone() {
                    self.entry = Some(ToServer::Join { game, name, code: ticket.code.clone() });
                }
                self.ticket = Some(ticket);
                self.ice_servers = ice_servers;
                if let Some(ready) = self.wants_ready {
                    self.tell(context, &ToServer::Ready { ready });
                }
            }
            FromServer::Lobby(shared) => self.adopt(context, shared),
            FromServer::Signal { from, data } => return Some(FromPlayer::Signal(from, data)),
            FromServer::Error { error, message } => {
                let refusal = Error::refusal(&error, &message);
                if socket.welcomed_as.is_some() {
                    context.events.push(Event::Refused(refusal.clone()));
                }
                self.refusal = Some(refusal);
            }
            FromServer::Pong => self.failures = 0,
            FromServer::Welcome { .. } => {}
        }
        None
    }

    /// Follows the end of the socket, with another or with the end of the membership.
    pub fn lose(&mut self, context: &mut Context, code: u16) {
        self.close_socket(context);
        let refusal = self.refusal.take();
        let is_wanted = close::should_rejoin(code) && context.since(self.last_inside_at) < GIVE_UP_MS;
        if self.lobby.is_some() && is_wanted {
            let wait = if code == close::TOO_FAST { usize::MAX } else { self.failures };
            self.retry_at = context.now + REJOIN_WAITS_MS[wait.min(REJOIN_WAITS_MS.len() - 1)];
            self.failures = self.failures.saturating_add(1);
        } else if code == close::REFUSED && self.entry.is_some() && self.ticket.take().is_some() {
            self.open_socket(context);
        } else if close::should_rejoin(code) {
            self.ending = Some(refusal.unwrap_or_else(Error::unreachable));
        } else {
            context.platform.store(Secret::Ticket, None);
            self.ending =
                Some(refusal.unwrap_or_else(|| Error::new(ErrorKind::Refused, "The lobby has ended.")));
        }
    }

    fn adopt(&mut self, context: &mut Context, mut shared: protocol::Lobby) {
        let welcomed_as = self.socket.as_ref().and_then(|socket| socket.welcomed_as);
        let (Some(me), Some(Ticket { code, .. })) = (welcomed_as, &self.ticket) else { return };
        shared.players.truncate(MOST_PLAYERS.into());
        for player in &mut shared.players {
            let plain = player.name.chars().filter(|character| !character.is_control());
            player.name = plain.take(protocol::MOST_NAME_CHARACTERS).collect();
        }
        if self.lobby.as_ref().is_none_or(|old| old.host != shared.host) {
            context.events.push(Event::HostChanged(shared.host));
        }
        // Before the start a hidden tab keeps its place, since its player is likely to be sending the link to a friend.
        if let Some(socket) = self.socket.as_ref().filter(|_| shared.started) {
            context.run(Command::CloseWhenIdle(socket.handle));
            self.entry = None;
        }
        let link = format!("{}?join={code}", context.platform.site());
        self.lobby = Some(Lobby { code: code.clone(), link, me, shared });
    }

    fn send(&self, context: &mut Context, frame: Frame) {
        if let Some(socket) = self.socket.as_ref().filter(|socket| socket.welcomed_as.is_some()) {
            context.run(Command::SendFrame(socket.handle, frame));
        }
    }

    fn open_socket(&mut self, context: &mut Context) {
        let handle = context.new_handle();
        self.socket =
            Some(Socket { handle, welcomed_as: None, heard_at: context.now, pinged_at: context.now });
        context.run(Command::OpenSocket(handle));
    }

    fn close_socket(&mut self, context: &mut Context) {
        if let Some(socket) = self.socket.take() {
            context.run(Command::Close(socket.handle));
        }
    }
}
