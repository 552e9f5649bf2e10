//! A lobby, with a connection to each of its other players.

use alloc::vec::Vec;

use crate::context::Context;
use crate::lobby::{FromPlayer, Membership};
use crate::peer::Peer;
use crate::platform::Report;
use crate::{Channel, PlayerId, Route, SendError};

pub(crate) struct Mesh {
    pub server: Membership,
    peers: Vec<Peer>,
}

impl Mesh {
    pub fn new(server: Membership) -> Self {
        Self { server, peers: Vec::new() }
    }

    pub fn peers(&self) -> &[Peer] {
        &self.peers
    }

    pub fn send(
        &mut self,
        context: &mut Context,
        to: PlayerId,
        channel: Channel,
        message: &[u8],
    ) -> Result<(), SendError> {
        let peer = self.peers.iter_mut().find(|peer| peer.id == to).ok_or(SendError::NotConnected)?;
        peer.send(context, &mut self.server, channel, message)
    }

    pub fn receive(&mut self, context: &mut Context, report: Report, allows_direct: bool) {
        let handle = report.handle();
        if self.server.owns(handle) {
            return self.receive_from_server(context, report, allows_direct);
        }
        let Some(peer) = self.peers.iter_mut().find(|peer| peer.owns(handle)) else { return };
        match report {
            Report::Description(_, sdp) => peer.send_description(context, &mut self.server, sdp),
            Report::Candidate(_, candidate) => peer.send_candidate(context, &mut self.server, candidate),
            Report::DirectOpened(_) => peer.open_direct(),
            Report::Direct(_, bytes) => peer.receive(context, Route::Direct, &bytes),
            Report::DirectClosed(_) => peer.lose_direct(context),
            _ => {}
        }
    }

    pub fn update(&mut self, context: &mut Context, allows_direct: bool) {
        self.server.update(context);
        for peer in &mut self.peers {
            let player = self.server.lobby.as_ref().and_then(|lobby| lobby.player(peer.id));
            let is_present = player.is_some_and(|player| player.connected);
            peer.update(context, &mut self.server, is_present, allows_direct);
        }
    }

    pub fn leave(self, context: &mut Context) {
        for mut peer in self.peers {
            peer.end_session(context);
        }
        self.server.leave(context);
    }

    fn receive_from_server(&mut self, context: &mut Context, report: Report, allows_direct: bool) {
        let frame = match report {
            Report::SocketOpened(_) => return self.server.greet(context),
            Report::SocketClosed(_, code) => return self.server.lose(context, code),
            Report::Frame(_, frame) => frame,
            _ => return,
        };
        let Some(sent) = self.server.receive(context, frame) else { return self.follow_players(context) };
        let (FromPlayer::Packet(from, _) | FromPlayer::Signal(from, _)) = sent;
        let Some(peer) = self.peers.iter_mut().find(|peer| peer.id == from) else { return };
        match sent {
            FromPlayer::Packet(_, bytes) => peer.receive(context, Route::Relayed, &bytes),
            FromPlayer::Signal(_, text) if allows_direct => peer.receive_signal(context, &self.server, &text),
            FromPlayer::Signal(..) => {}
        }
    }

    /// Keeps one peer for each other player in the lobby.
    fn follow_players(&mut self, context: &mut Context) {
        let Some(lobby) = &self.server.lobby else { return };
        for mut gone in
            self.peers.extract_if(.., |peer| peer.me != lobby.me || lobby.player(peer.id).is_none())
        {
            gone.end_session(context);
        }
        for player in &lobby.players {
            if player.id != lobby.me && self.peers.iter().all(|peer| peer.id != player.id) {
                self.peers.push(Peer::new(context, player.id, lobby.me));
            }
        }
    }
}
