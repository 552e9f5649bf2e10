//! A co-op session over a lobby's connections.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use grapnel_coop::{self as coop, PeerId, Rules, Session, Status};
use grapnel_online::{Channel, Error, ErrorKind, Event, LobbyState, Online};

/// Follows a lobby with a [`Session`]. If the lobby ends during a game, the players at this screen go on alone.
pub struct Party<R: Rules> {
    /// The way to the server, through which lobbies are made and joined.
    pub online: Online,
    /// How many play at this screen. It counts from the next lobby, or the next game without one.
    pub local_players: usize,
    session: Option<Session<R>>,
    /// This peer's number in the lobby that the session follows.
    me: Option<PeerId>,
    /// The names of the peers that are connected. The lobby forgets a name before the connection ends.
    names: BTreeMap<PeerId, String>,
    notice: Option<String>,
}

impl<R: Rules> Party<R> {
    /// A party that is in no lobby and no game.
    pub fn new(online: Online) -> Self {
        Self { online, local_players: 1, session: None, me: None, names: BTreeMap::new(), notice: None }
    }

    /// Takes in what has arrived, in place of [`Online::poll`]. It gives the events that the pages should hear.
    pub fn poll(&mut self, rules: &R) -> Vec<Event> {
        self.online.poll();
        if self.online.lobby().is_none() {
            self.go_alone(rules);
        }
        let mut others = Vec::new();
        while let Some(event) = self.online.next_event() {
            others.extend(self.follow(rules, event));
        }
        let Some(session) = &mut self.session else { return others };
        if let Status::Refused(refusal) = session.status() {
            others.push(Event::LobbyEnded(Error::new(ErrorKind::Refused, &refusal.to_string())));
            self.online.leave_lobby();
            self.go_alone(rules);
        } else if self.online.lobby().is_some_and(|lobby| lobby.started) {
            session.begin_from_guest(rules);
        }
        others
    }

    /// Starts a game from `state`: for all in the lobby if this peer is its host, and for this screen if there is none.
    pub fn begin(&mut self, rules: &R, state: R::State) {
        if self.me.is_none() {
            self.session = Some(Session::new(rules.identity(), 0, 0, self.local_players));
        }
        if let Some(session) = &mut self.session {
            session.begin(rules, state);
        }
    }

    /// Runs [`Session::tick`], and sends what is due. Call it in every tick, in the lobby too.
    pub fn tick(&mut self, rules: &R, intents: &[R::Intent]) -> Vec<R::Event> {
        let Some(session) = &mut self.session else { return Vec::new() };
        let events = session.tick(rules, intents);
        for packet in session.take_packets() {
            let channel = match packet.channel {
                coop::Channel::Reliable => Channel::Reliable,
                coop::Channel::Unreliable => Channel::Unreliable,
            };
            // It fails only for a peer that is going or not reading, and a later snapshot makes up for any packet.
            _ = self.online.send(packet.to, channel, &packet.bytes);
        }
        events
    }

    /// Leaves the lobby and the game.
    pub fn leave(&mut self) {
        self.online.leave_lobby();
        self.session = None;
        self.me = None;
        self.names.clear();
    }

    /// The session, once there is a game to show.
    pub fn playing(&self) -> Option<&Session<R>> {
        self.session.as_ref().filter(|session| session.view().is_some())
    }

    /// The name that the lobby has for a player.
    pub fn name(&self, player: usize) -> Option<&str> {
        Some(&self.online.lobby()?.player(self.session.as_ref()?.owner(player)?)?.name)
    }

    /// A sentence on who has come or gone since this was last called.
    pub fn take_notice(&mut self) -> Option<String> {
        self.notice.take()
    }

    /// A few words on what is wrong with the game's connections, for as long as it is.
    pub fn trouble(&self) -> Option<&'static str> {
        match (self.playing()?.status(), self.online.lobby_state()) {
            (Status::Waiting, LobbyState::Rejoining) => Some("Connection lost. Trying again."),
            (Status::Waiting, _) => Some("Waiting for the host."),
            (Status::Oversized, _) => Some("This game has grown too large to share."),
            (_, LobbyState::Rejoining) => Some("The server is away. Nobody can join."),
            _ => None,
        }
    }

    /// Gives an event back if it is not the session's.
    fn follow(&mut self, rules: &R, event: Event) -> Option<Event> {
        let Some(lobby) = self.online.lobby() else { return Some(event) };
        if self.me.replace(lobby.me).is_none() {
            self.session = Some(Session::new(rules.identity(), lobby.me, lobby.host, self.local_players));
        }
        let session = self.session.as_mut()?;
        let name = |peer| lobby.player(peer).map_or("A player", |player| &player.name);
        let notice = match event {
            Event::Message { from, bytes, .. } => {
                session.receive(rules, from, &bytes);
                None
            }
            Event::Connected(peer) => {
                session.connect(peer);
                self.names.insert(peer, name(peer).into());
                Some(format!("{} is here.", name(peer)))
            }
            Event::Disconnected(peer) => {
                session.disconnect(rules, peer);
                self.names.remove(&peer).map(|name| format!("{name} has dropped out."))
            }
            Event::HostChanged(peer) => {
                session.set_host(rules, peer);
                let who = if peer == lobby.me { "You are".into() } else { format!("{} is", name(peer)) };
                Some(format!("{who} the host now."))
            }
            other => return Some(other),
        };
        // Before the game, the lobby's page shows all this.
        if notice.is_some() && session.view().is_some() {
            self.notice = notice;
        }
        None
    }

    fn go_alone(&mut self, rules: &R) {
        let Some(me) = self.me.take() else { return };
        self.session.take_if(|session| session.view().is_none());
        let names = core::mem::take(&mut self.names);
        if let Some(session) = &mut self.session {
            for peer in names.into_keys() {
                session.disconnect(rules, peer);
            }
            session.set_host(rules, me);
        }
    }
}
