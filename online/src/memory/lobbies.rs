//! The in-memory server's lobbies. They follow the real server's protocol, without its limits and expiry.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use grapnel_protocol::{FromServer, Lobby, Player, PlayerId, ToServer, close};

use super::End;
use crate::context::to_json;
use crate::platform::Frame;

/// How long a host may be away before another takes over.
const HOST_GRACE_MS: u64 = 3000;

pub enum Output {
    Frame(Frame),
    Close(u16),
}

struct Room {
    code: String,
    game: String,
    lobby: Lobby,
    last_id: PlayerId,
    sockets: Vec<(PlayerId, End)>,
    host_lost_at: u64,
}

impl Room {
    fn player(&mut self, id: PlayerId) -> Option<&mut Player> {
        self.lobby.players.iter_mut().find(|player| player.id == id)
    }

    fn socket(&self, id: PlayerId) -> Option<End> {
        self.sockets.iter().find(|(own, _)| *own == id).map(|(_, end)| *end)
    }

    fn set_host(&mut self, id: PlayerId) {
        self.lobby.host = id;
        self.lobby.term += 1;
    }

    /// Gives the lobby to its first connected player, and says whether there was one.
    fn replace_host(&mut self) -> bool {
        let next = self.lobby.players.iter().find(|player| player.connected).map(|player| player.id);
        next.inspect(|id| self.set_host(*id)).is_some()
    }

    fn remove(&mut self, id: PlayerId) {
        self.sockets.retain(|(own, _)| *own != id);
        self.lobby.players.retain(|player| player.id != id);
        if self.lobby.host == id {
            self.replace_host();
        }
    }
}

/// The server's word for a refusal, and its sentence.
type Refusal = (&'static str, &'static str);

#[derive(Default)]
pub struct Lobbies {
    rooms: Vec<Room>,
    pub output: Vec<(End, Output)>,
}

impl Lobbies {
    pub fn receive(&mut self, from: End, frame: Frame) {
        match (self.find(from), frame) {
            (Some((room, id)), Frame::Binary(mut bytes)) => {
                let Some(to) = bytes.first_mut().map(|first| core::mem::replace(first, id)) else { return };
                self.output.extend(
                    self.rooms[room].socket(to).map(|end| (end, Output::Frame(Frame::Binary(bytes)))),
                );
            }
            (None, Frame::Binary(_)) => {}
            (place, Frame::Text(text)) => {
                let Ok(message) = serde_json::from_str(&text) else { return };
                let outcome = match place {
                    Some((room, id)) => self.follow(from, room, id, message),
                    None => self.enter(from, message),
                };
                if let Err(refusal) = outcome {
                    self.refuse(from, refusal, place.is_none().then_some(close::REFUSED));
                }
            }
        }
    }

    pub fn disconnect(&mut self, end: End, now: u64) {
        let Some((index, id)) = self.find(end) else { return };
        let room = &mut self.rooms[index];
        room.sockets.retain(|(own, _)| *own != id);
        if room.lobby.host == id {
            room.host_lost_at = now;
        }
        self.announce(index);
    }

    pub fn replace_lost_hosts(&mut self, now: u64, is_server_down: bool) {
        for index in 0..self.rooms.len() {
            let room = &mut self.rooms[index];
            if is_server_down {
                room.host_lost_at = now;
            }
            let is_lost = room.socket(room.lobby.host).is_none() && now >= room.host_lost_at + HOST_GRACE_MS;
            if is_lost && room.replace_host() {
                self.announce(index);
            }
        }
    }

    fn find(&self, end: End) -> Option<(usize, PlayerId)> {
        let id = |room: &Room| room.sockets.iter().find(|(_, own)| *own == end).map(|(id, _)| *id);
        self.rooms.iter().enumerate().find_map(|(index, room)| Some((index, id(room)?)))
    }

    fn find_code(&self, code: &str) -> Result<usize, Refusal> {
        let index = self.rooms.iter().position(|room| room.code == code && !room.lobby.players.is_empty());
        index.ok_or(("no_lobby", "No lobby has that code."))
    }

    fn enter(&mut self, from: End, message: ToServer) -> Result<(), Refusal> {
        let (index, id) = match message {
            ToServer::Create { game, name, capacity } => {
                let lobby =
                    Lobby { host: 1, term: 1, capacity, started: false, locked: false, players: Vec::new() };
                let code = format!("TEST{:02}", self.rooms.len() + 22);
                self.rooms.push(Room {
                    code,
                    game: game.clone(),
                    lobby,
                    last_id: 0,
                    sockets: Vec::new(),
                    host_lost_at: 0,
                });
                self.add_player(self.rooms.len() - 1, &game, name)?
            }
            ToServer::Join { game, name, code } => self.add_player(self.find_code(&code)?, &game, name)?,
            // A secret is the player's number.
            ToServer::Rejoin { code, secret } => {
                let index = self.find_code(&code)?;
                let room = &mut self.rooms[index];
                let player = secret.parse().ok().and_then(|id| room.player(id));
                let player = player.ok_or(("no_place", "Your place in the lobby has gone."))?;
                player.rejoins += 1;
                let id = player.id;
                if let Some(old) = room.socket(id) {
                    room.sockets.retain(|(own, _)| *own != id);
                    self.refuse(old, ("replaced", "You have joined from elsewhere."), Some(close::REPLACED));
                }
                (index, id)
            }
            _ => return Ok(()),
        };
        self.rooms[index].sockets.push((id, from));
        let code = self.rooms[index].code.clone();
        self.tell(
            from,
            &FromServer::Welcome { code, you: id, secret: format!("{id}"), ice_servers: Vec::new() },
        );
        self.announce(index);
        Ok(())
    }

    fn add_player(&mut self, index: usize, game: &str, name: String) -> Result<(usize, PlayerId), Refusal> {
        let room = &mut self.rooms[index];
        if room.game != game {
            return Err(("wrong_game", "That lobby is for another game."));
        }
        if room.lobby.locked {
            return Err(("lobby_locked", "That lobby is locked."));
        }
        if room.lobby.players.len() >= room.lobby.capacity.into() {
            return Err(("lobby_full", "That lobby is full."));
        }
        room.last_id = room.last_id % PlayerId::MAX + 1;
        room.lobby.players.push(Player { id: room.last_id, name, ready: false, connected: true, rejoins: 0 });
        Ok((index, room.last_id))
    }

    fn follow(&mut self, from: End, index: usize, id: PlayerId, message: ToServer) -> Result<(), Refusal> {
        let room = &mut self.rooms[index];
        match message {
            ToServer::Ping => {
                self.tell(from, &FromServer::Pong);
                return Ok(());
            }
            ToServer::Signal { to, data } => {
                if let Some(end) = room.socket(to) {
                    self.tell(end, &FromServer::Signal { from: id, data });
                }
                return Ok(());
            }
            ToServer::Ready { ready } => {
                if let Some(player) = room.player(id) {
                    player.ready = ready;
                }
            }
            ToServer::Leave => room.remove(id),
            _ if room.lobby.host != id => return Err(("not_host", "Only the host can do that.")),
            ToServer::Start
                if room.lobby.players.iter().any(|it| it.connected && !it.ready && it.id != id) =>
            {
                return Err(("not_ready", "Not everyone is ready."));
            }
            ToServer::Start => room.lobby.started = true,
            ToServer::Lock { locked } => room.lobby.locked = locked,
            ToServer::PassHost { player } if room.socket(player).is_some() => room.set_host(player),
            ToServer::Kick { player } if player != id => {
                let socket = room.socket(player);
                room.remove(player);
                if let Some(end) = socket {
                    self.refuse(end, ("kicked", "The host has removed you."), Some(close::KICKED));
                }
            }
            _ => return Err(("no_player", "There is no such player.")),
        }
        self.announce(index);
        Ok(())
    }

    fn announce(&mut self, index: usize) {
        let Room { lobby, sockets, .. } = &mut self.rooms[index];
        for player in &mut lobby.players {
            player.connected = sockets.iter().any(|(id, _)| *id == player.id);
        }
        let text = to_json(&FromServer::Lobby(lobby.clone()));
        self.output.extend(sockets.iter().map(|(_, end)| (*end, Output::Frame(Frame::Text(text.clone())))));
    }

    fn refuse(&mut self, to: End, (error, message): Refusal, close: Option<u16>) {
        self.tell(to, &FromServer::Error { error: error.into(), message: message.into() });
        self.output.extend(close.map(|code| (to, Output::Close(code))));
    }

    fn tell(&mut self, to: End, message: &FromServer) {
        self.output.push((to, Output::Frame(Frame::Text(to_json(message)))));
    }
}
