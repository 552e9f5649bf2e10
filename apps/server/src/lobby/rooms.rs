//! This copy's part of each lobby: its connections, and the latest state that it has seen.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use grapnel_protocol::{FromServer, PlayerId};

use super::outbox::{Frame, Outbox};
use super::state::{Connection, Lobby, ServerId};
use crate::refusal::Refusal;
use crate::text::Code;

struct Member {
    number: u64,
    outbox: Outbox,
    /// Set once a state has listed this connection.
    id: Option<PlayerId>,
}

#[derive(Default)]
struct Room {
    lobby: Option<Arc<Lobby>>,
    members: Vec<Member>,
    /// Whether the database may have a state that this copy has not heard of.
    is_stale: bool,
}

pub struct Rooms {
    server: ServerId,
    rooms: Mutex<HashMap<Code, Room>>,
}

impl Rooms {
    pub fn new(server: ServerId) -> Self {
        Self { server, rooms: Mutex::default() }
    }

    fn with<T>(&self, code: &Code, visit: impl FnOnce(&mut Room) -> T) -> Option<T> {
        self.rooms.lock().unwrap().get_mut(code).map(visit)
    }

    /// A connection is added before it asks for a place, so that it misses nothing that follows.
    pub fn add(&self, code: &Code, number: u64, outbox: Outbox) {
        let mut rooms = self.rooms.lock().unwrap();
        rooms.entry(code.clone()).or_default().members.push(Member { number, outbox, id: None });
    }

    pub fn remove(&self, code: &Code, number: u64) {
        self.with(code, |room| room.members.retain(|member| member.number != number));
    }

    pub fn has(&self, code: &Code, number: u64) -> bool {
        self.with(code, |room| room.members.iter().any(|member| member.number == number)) == Some(true)
    }

    pub fn lobby(&self, code: &Code) -> Option<Arc<Lobby>> {
        self.with(code, |room| room.lobby.clone())?
    }

    pub fn deliver(&self, code: &Code, number: u64, frame: Frame) {
        self.with(code, |room| {
            if let Some(member) = room.members.iter().find(|member| member.number == number) {
                member.outbox.offer(frame);
            }
        });
    }

    /// Takes up a state unless a later one is known, tells the players, and closes those that it has no place for.
    pub fn apply(&self, lobby: Lobby) {
        let lobby = Arc::new(lobby);
        self.with(&lobby.code, |room| {
            if room.lobby.as_ref().is_some_and(|known| known.revision >= lobby.revision) {
                return;
            }
            let view = lobby.view();
            let is_news = room.lobby.replace(lobby.clone()).is_none_or(|known| known.view() != view);
            let frame = Frame::from(FromServer::Lobby(view));
            room.members.retain_mut(|member| {
                let player = lobby.player_on(Connection { server: self.server, number: member.number });
                let result = match (player, member.id) {
                    (None, None) => Ok(()),
                    (None, Some(id)) => Err(why_displaced(&lobby, id)),
                    (Some(_), Some(_)) if !is_news => Ok(()),
                    (Some(player), _) => {
                        member.id = Some(player.id);
                        member.outbox.send(frame.clone())
                    }
                };
                result.map_err(|reason| member.outbox.close(reason)).is_ok()
            });
        });
    }

    /// Closes the connections of a lobby that is over.
    pub fn end(&self, code: &Code) {
        self.with(code, |room| {
            room.lobby = None;
            for member in room.members.extract_if(.., |member| member.id.is_some()) {
                member.outbox.close(Refusal::Expired);
            }
        });
    }

    pub fn mark_stale(&self, code: &Code) {
        self.rooms.lock().unwrap().entry(code.clone()).or_default().is_stale = true;
    }

    pub fn mark_all_stale(&self) {
        self.rooms.lock().unwrap().values_mut().for_each(|room| room.is_stale = true);
    }

    /// Forgets the rooms that no longer concern this copy. Gives the others, with no state if it must be read again.
    pub fn review(&self) -> Vec<(Code, Option<Arc<Lobby>>)> {
        let mut rooms = self.rooms.lock().unwrap();
        rooms.retain(|_, room| {
            // A connection that has ended is this copy's concern until the database says so.
            let mut listed =
                room.lobby.iter().flat_map(|lobby| &lobby.players).filter_map(|it| it.connection());
            room.is_stale || !room.members.is_empty() || listed.any(|it| it.server == self.server)
        });
        let reviewed = rooms.iter_mut().filter_map(|(code, room)| {
            let lobby = if std::mem::take(&mut room.is_stale) { None } else { Some(room.lobby.clone()?) };
            Some((code.clone(), lobby))
        });
        reviewed.collect()
    }
}

/// Why a player's connection is no longer the one that the lobby lists.
pub fn why_displaced(lobby: &Lobby, id: PlayerId) -> Refusal {
    match lobby.player(id).map(|player| player.connection()) {
        None => Refusal::Kicked,
        Some(Some(_)) => Refusal::Replaced,
        // Another copy took this one for dead.
        Some(None) => Refusal::ConnectionLost,
    }
}
