//! Changes lobbies in the database, and routes messages between their players.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use futures_util::StreamExt;
use grapnel_protocol::{EVERYONE, PlayerId};

use super::copies::{Copies, Envelope};
use super::heartbeat::Heartbeat;
use super::outbox::{self, Frame, Outgoing};
use super::rooms::{self, Rooms};
use super::state::{Act, Connection, Lobby, Newcomer, ServerId};
use crate::clock::{self, Millis};
use crate::database::{self, Database, sql};
use crate::refusal::Refusal;
use crate::secret;
use crate::text::{Code, Name};

const REVIEW_PERIOD: Duration = Duration::from_millis(500);
const MOST_REVIEWED_AT_ONCE: usize = 32;
/// How often a change is tried, when others keep coming first.
const ATTEMPTS: usize = 32;

pub struct Hub {
    id: ServerId,
    lobby_life: Millis,
    database: Arc<Database>,
    rooms: Arc<Rooms>,
    copies: Copies,
    heartbeat: Heartbeat,
    next_number: AtomicU64,
}

/// A connection's hold on a lobby. Once it is dropped, its player is marked as away.
pub struct Link {
    hub: Arc<Hub>,
    pub connection: Connection,
    pub code: Code,
    pub outgoing: Outgoing,
}

impl Hub {
    pub async fn start(database: Arc<Database>, lobby_life: Duration) -> anyhow::Result<Arc<Self>> {
        let id = secret::random_id();
        let rooms = Arc::new(Rooms::new(id));
        let hub = Arc::new(Self {
            copies: Copies::start(database.clone(), rooms.clone(), id).await?,
            lobby_life: clock::millis(lobby_life),
            heartbeat: Heartbeat::default(),
            next_number: AtomicU64::new(0),
            id,
            database,
            rooms,
        });
        let running = hub.clone();
        tokio::spawn(
            async move { tokio::join!(running.heartbeat.run(&running.database, id), running.review()) },
        );
        Ok(hub)
    }

    fn link(self: &Arc<Self>, code: Code) -> Link {
        let connection =
            Connection { server: self.id, number: self.next_number.fetch_add(1, Ordering::Relaxed) };
        let (outbox, outgoing) = outbox::new();
        self.rooms.add(&code, connection.number, outbox);
        Link { hub: self.clone(), connection, code, outgoing }
    }

    pub async fn create(
        self: &Arc<Self>,
        game: String,
        name: Name,
        capacity: u8,
        secret: &str,
    ) -> Result<(Link, PlayerId), Refusal> {
        for _ in 0..ATTEMPTS {
            let link = self.link(Code::random());
            let host = link.newcomer(game.clone(), name.clone(), secret);
            let lobby = Lobby::new(link.code.clone(), capacity, host, clock::now(), self.lobby_life)?;
            let insert = sql!(
                "INSERT INTO lobbies (code, revision, expires, state) VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING",
                lobby.code.as_str(),
                lobby.revision,
                lobby.expires,
                to_json(&lobby),
            );
            if self.database.change([insert]).await? {
                let id = lobby.players[0].id;
                self.rooms.apply(lobby);
                return Ok((link, id));
            }
        }
        Err(Refusal::Busy)
    }

    pub async fn exists(&self, code: &Code) -> Result<bool, Refusal> {
        Ok(self.load(code).await?.is_some())
    }

    pub async fn join(
        self: &Arc<Self>,
        code: Code,
        game: String,
        name: Name,
        secret: &str,
    ) -> Result<(Link, PlayerId), Refusal> {
        let link = self.link(code);
        let newcomer = link.newcomer(game, name, secret);
        let id = self.change(&link.code, |lobby| lobby.join(newcomer.clone())).await?;
        link.admitted(id)
    }

    pub async fn rejoin(self: &Arc<Self>, code: Code, secret: &str) -> Result<(Link, PlayerId), Refusal> {
        let (link, hash) = (self.link(code), secret::hash(secret));
        let id = self.change(&link.code, |lobby| lobby.rejoin(&hash, link.connection)).await?;
        link.admitted(id)
    }

    async fn load(&self, code: &Code) -> Result<Option<Lobby>, Refusal> {
        let find =
            sql!("SELECT state FROM lobbies WHERE code = $1 AND expires > $2", code.as_str(), clock::now());
        let lobby = self.database.row(find).await?.map(|mut row| serde_json::from_str(&row.text()));
        Ok(lobby.transpose().map_err(|error| database::report(error.into()))?)
    }

    async fn change<T>(
        &self,
        code: &Code,
        edit: impl Fn(&mut Lobby) -> Result<T, Refusal>,
    ) -> Result<T, Refusal> {
        let result = self.try_change(code, edit).await;
        // A write that gave no answer may yet have been made.
        if let Err(Refusal::Unavailable) = result {
            self.rooms.mark_stale(code);
        }
        result
    }

    /// Edits the stored lobby, and starts again if another change came in between.
    async fn try_change<T>(
        &self,
        code: &Code,
        edit: impl Fn(&mut Lobby) -> Result<T, Refusal>,
    ) -> Result<T, Refusal> {
        for _ in 0..ATTEMPTS {
            let Some(stored) = self.load(code).await? else {
                self.rooms.end(code);
                return Err(Refusal::NoLobby);
            };
            let (mut lobby, now) = (stored.clone(), clock::now());
            self.settle(&mut lobby, now);
            let result = edit(&mut lobby)?;
            self.settle(&mut lobby, now);
            if lobby != stored {
                // By the clock, it still grows after the database has gone back to an earlier state.
                lobby.revision = now.max(stored.revision + 1);
                let update = sql!(
                    "UPDATE lobbies SET revision = $2, expires = $3, state = $4 WHERE code = $1 AND revision = $5",
                    code.as_str(),
                    lobby.revision,
                    lobby.expires,
                    to_json(&lobby),
                    stored.revision,
                );
                if !self.database.change([update]).await? {
                    continue;
                }
            }
            self.rooms.apply(lobby);
            return Ok(result);
        }
        Err(Refusal::Busy)
    }

    fn settle(&self, lobby: &mut Lobby, now: Millis) {
        let code = lobby.code.clone();
        lobby.settle(now, self.lobby_life, |Connection { server, number }| {
            if server == self.id { self.rooms.has(&code, number) } else { self.heartbeat.is_alive(server) }
        });
    }

    /// Stores whatever time and lost connections have done to the lobbies that have players here.
    async fn review(&self) {
        loop {
            tokio::time::sleep(REVIEW_PERIOD).await;
            let now = clock::now();
            let is_current = |known: &Lobby| {
                let mut settled = known.clone();
                self.settle(&mut settled, now);
                settled == *known && !known.is_over(now)
            };
            let mut due = self.rooms.review();
            due.retain(|(_, known)| !known.as_deref().is_some_and(is_current));
            let codes: Vec<Code> = due.into_iter().map(|(code, _)| code).collect();
            let update = |code| async move { drop(self.change(&code, |_| Ok(())).await) };
            futures_util::stream::iter(codes).for_each_concurrent(MOST_REVIEWED_AT_ONCE, update).await;
        }
    }
}

fn to_json(lobby: &Lobby) -> String {
    serde_json::to_string(lobby).expect("a lobby is plain data")
}

impl Link {
    fn newcomer(&self, game: String, name: Name, secret: &str) -> Newcomer {
        Newcomer { game, name, secret_hash: secret::hash(secret), connection: self.connection }
    }

    /// The news that the place is lost again can overtake the answer that gave it.
    fn admitted(self, id: PlayerId) -> Result<(Self, PlayerId), Refusal> {
        let lobby = self.hub.rooms.lobby(&self.code).ok_or(Refusal::Expired)?;
        lobby.player_on(self.connection).ok_or_else(|| rooms::why_displaced(&lobby, id))?;
        Ok((self, id))
    }

    pub async fn act(&self, act: Act) -> Result<(), Refusal> {
        self.hub.change(&self.code, |lobby| lobby.act(self.connection, act)).await
    }

    /// The connections that a message to `to` is for. One who has lost their place reaches none.
    pub fn recipients(&self, to: PlayerId) -> Vec<Connection> {
        let Some(lobby) = self.hub.rooms.lobby(&self.code) else { return Vec::new() };
        let Some(sender) = lobby.player_on(self.connection) else { return Vec::new() };
        let chosen = lobby.players.iter().filter(|it| it.id != sender.id && (to == EVERYONE || to == it.id));
        chosen.filter_map(|player| player.connection()).collect()
    }

    pub fn send(&self, recipients: &[Connection], frame: &Frame) {
        for &Connection { server, number } in recipients {
            if server == self.hub.id {
                self.hub.rooms.deliver(&self.code, number, frame.clone());
            } else {
                self.hub
                    .copies
                    .offer(server, Envelope { code: self.code.clone(), number, frame: frame.clone() });
            }
        }
    }

    /// Ends the connection, and tells the others now rather than at the next review.
    pub async fn disconnect(self) {
        let (hub, code) = (self.hub.clone(), self.code.clone());
        drop(self);
        let _ = hub.change(&code, |_| Ok(())).await;
    }
}

impl Drop for Link {
    fn drop(&mut self) {
        self.hub.rooms.remove(&self.code, self.connection.number);
    }
}
