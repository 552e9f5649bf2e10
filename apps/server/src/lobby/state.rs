//! A lobby and its rules, with no input or output.

use grapnel_protocol::{self as protocol, MOST_PLAYERS, PlayerId};
use serde::{Deserialize, Serialize};

use crate::clock::{self, Millis};
use crate::refusal::Refusal;
use crate::text::{Code, Name};

/// A lobby ends at this age, whoever is in it.
pub const GREATEST_AGE: Millis = clock::DAY;
/// A host who rejoins within this time stays the host.
const HOST_GRACE: Millis = 3 * clock::SECOND;
const MOST_GAME_BYTES: usize = 128;

/// One run of one copy of the server.
pub type ServerId = i64;

/// A WebSocket, among those of all copies.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Connection {
    pub server: ServerId,
    pub number: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum Presence {
    Connected(Connection),
    AwaySince(Millis),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Player {
    pub id: PlayerId,
    name: Name,
    secret_hash: String,
    ready: bool,
    rejoins: u32,
    presence: Presence,
}

impl Player {
    pub fn connection(&self) -> Option<Connection> {
        match self.presence {
            Presence::Connected(connection) => Some(connection),
            Presence::AwaySince(_) => None,
        }
    }

    fn away_since(&self) -> Option<Millis> {
        match self.presence {
            Presence::Connected(_) => None,
            Presence::AwaySince(since) => Some(since),
        }
    }
}

/// One who asks for a place.
#[derive(Clone)]
pub struct Newcomer {
    pub game: String,
    pub name: Name,
    pub secret_hash: String,
    pub connection: Connection,
}

/// What a player can do to their lobby.
#[derive(Clone, Copy, Debug)]
pub enum Act {
    Ready(bool),
    Leave,
    Start,
    Lock(bool),
    Kick(PlayerId),
    PassHost(PlayerId),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Lobby {
    pub code: Code,
    /// Grows with every change.
    pub revision: i64,
    pub created: Millis,
    /// Moves on while anyone is connected, so that a lobby whose servers have all died expires too.
    pub expires: Millis,
    pub players: Vec<Player>,
    game: String,
    capacity: u8,
    host: PlayerId,
    term: u32,
    last_id: PlayerId,
    started: bool,
    locked: bool,
}

impl Lobby {
    pub fn new(code: Code, capacity: u8, host: Newcomer, now: Millis, life: Millis) -> Result<Self, Refusal> {
        if !(2..=MOST_PLAYERS).contains(&capacity) {
            return Err(Refusal::BadRequest(format!("A lobby holds 2 to {MOST_PLAYERS} players.")));
        }
        if host.game.len() > MOST_GAME_BYTES {
            return Err(Refusal::BadRequest(format!("A game is named by at most {MOST_GAME_BYTES} bytes.")));
        }
        let mut lobby = Self {
            code,
            revision: now,
            created: now,
            expires: now,
            players: Vec::new(),
            game: host.game.clone(),
            capacity,
            host: 1,
            term: 1,
            last_id: 0,
            started: false,
            locked: false,
        };
        lobby.join(host)?;
        lobby.renew(now, life);
        Ok(lobby)
    }

    pub fn is_over(&self, now: Millis) -> bool {
        now >= self.expires
    }

    pub fn player(&self, id: PlayerId) -> Option<&Player> {
        self.players.iter().find(|player| player.id == id)
    }

    pub fn player_on(&self, connection: Connection) -> Option<&Player> {
        self.connected().find(|player| player.connection() == Some(connection))
    }

    pub fn connected(&self) -> impl Iterator<Item = &Player> {
        self.players.iter().filter(|player| player.connection().is_some())
    }

    pub fn join(&mut self, newcomer: Newcomer) -> Result<PlayerId, Refusal> {
        if newcomer.game != self.game {
            return Err(Refusal::WrongGame);
        }
        if self.locked {
            return Err(Refusal::LobbyLocked);
        }
        let id = self.next_id();
        if self.players.len() >= self.capacity.into() {
            // A game that was killed has lost its secret, and its player comes back by the code and their name.
            let away = self.players.iter().filter(|player| player.connection().is_none());
            let replaced = away.min_by_key(|player| (player.name != newcomer.name, player.away_since()));
            let replaced = replaced.ok_or(Refusal::LobbyFull)?.id;
            self.players.retain(|player| player.id != replaced);
        }
        self.last_id = id;
        self.players.push(Player {
            id,
            name: newcomer.name,
            secret_hash: newcomer.secret_hash,
            ready: false,
            rejoins: 0,
            presence: Presence::Connected(newcomer.connection),
        });
        Ok(id)
    }

    /// A number comes round again as late as it can, so that no game takes a newcomer for one who has left.
    fn next_id(&self) -> PlayerId {
        let mut id = self.last_id;
        loop {
            id = id % PlayerId::MAX + 1;
            if self.player(id).is_none() {
                return id;
            }
        }
    }

    pub fn rejoin(&mut self, secret_hash: &str, connection: Connection) -> Result<PlayerId, Refusal> {
        let player = self.players.iter_mut().find(|player| player.secret_hash == secret_hash);
        let player = player.ok_or(Refusal::NoPlace)?;
        player.presence = Presence::Connected(connection);
        player.rejoins = player.rejoins.wrapping_add(1);
        Ok(player.id)
    }

    pub fn act(&mut self, connection: Connection, act: Act) -> Result<(), Refusal> {
        let index = self.players.iter().position(|player| player.connection() == Some(connection));
        let index = index.ok_or(Refusal::NoPlace)?;
        let actor = self.players[index].id;
        let other = |id| self.player(id).filter(|_| id != actor).ok_or(Refusal::NoPlayer);
        match act {
            Act::Ready(ready) => self.players[index].ready = ready,
            Act::Leave => self.players.retain(|player| player.id != actor),
            _ if actor != self.host => return Err(Refusal::NotHost),
            Act::Start => {
                if !self.started && self.connected().any(|player| player.id != actor && !player.ready) {
                    return Err(Refusal::NotReady);
                }
                self.started = true;
            }
            Act::Lock(locked) => self.locked = locked,
            Act::Kick(id) => {
                other(id)?;
                self.players.retain(|player| player.id != id);
            }
            Act::PassHost(id) => {
                other(id)?.connection().ok_or(Refusal::NoPlayer)?;
                self.set_host(id);
            }
        }
        Ok(())
    }

    /// Does what follows from time passing and connections ending. A place is kept for `life`.
    pub fn settle(&mut self, now: Millis, life: Millis, is_open: impl Fn(Connection) -> bool) {
        for player in &mut self.players {
            if player.connection().is_some_and(|connection| !is_open(connection)) {
                player.presence = Presence::AwaySince(now);
            }
        }
        self.players.retain(|player| player.away_since().is_none_or(|since| now < since + life));

        let is_gone = |host: &Player| host.away_since().is_some_and(|since| now >= since + HOST_GRACE);
        let successor = self.connected().next().map(|player| player.id);
        if let Some(successor) = successor.filter(|_| self.player(self.host).is_none_or(is_gone)) {
            self.set_host(successor);
        }
        self.renew(now, life);
    }

    fn set_host(&mut self, id: PlayerId) {
        self.host = id;
        self.term = self.term.wrapping_add(1);
    }

    fn renew(&mut self, now: Millis, life: Millis) {
        let expires = if self.connected().next().is_none() {
            let last_seen = self.players.iter().filter_map(Player::away_since).max();
            last_seen.map_or(self.created, |since| since + life)
        } else if self.expires < now + life {
            // The extra half saves a write at every look.
            now + life + life / 2
        } else {
            self.expires
        };
        self.expires = expires.min(self.created + GREATEST_AGE);
    }

    /// What players are told.
    pub fn view(&self) -> protocol::Lobby {
        let player = |player: &Player| protocol::Player {
            id: player.id,
            name: player.name.as_str().into(),
            ready: player.ready,
            connected: player.connection().is_some(),
            rejoins: player.rejoins,
        };
        protocol::Lobby {
            host: self.host,
            term: self.term,
            capacity: self.capacity,
            started: self.started,
            locked: self.locked,
            players: self.players.iter().map(player).collect(),
        }
    }
}

#[cfg(test)]
mod tests;
