//! What a game holds.

use alloc::boxed::Box;
use alloc::collections::VecDeque;
use alloc::string::String;

use grapnel_protocol::ToServer;
use grapnel_runtime::Host;

use crate::account::Account;
use crate::context::Context;
use crate::lobby::{Membership, read_code};
use crate::mesh::Mesh;
use crate::peer::Peer;
use crate::platform::{Handle, Platform, Report, Response, Secret};
use crate::{Channel, Error, Event, Lobby, LobbyState, PlayerId, Route, SendError, Ticket, native};

/// Bounds the time of one poll, however fast the others send.
const MOST_REPORTS_PER_POLL: usize = 2048;
/// How many responses are kept until a [`CloudSaves`](crate::CloudSaves) takes them.
const MOST_RESPONSES: usize = 16;
/// Whether this target can have a network. Where it cannot, the compiler leaves the logic out.
const MAY_BE_ONLINE: bool =
    cfg!(any(feature = "desktop", target_arch = "wasm32", target_os = "linux", target_os = "macos", windows));

/// The logic, on a device that has a network.
pub(crate) struct Client {
    pub context: Context,
    pub account: Account,
    mesh: Option<Mesh>,
    responses: VecDeque<(Handle, Result<Response, Error>)>,
}

impl Client {
    pub fn take_response(&mut self, handle: Handle) -> Option<Result<Response, Error>> {
        let index = self.responses.iter().position(|(own, _)| *own == handle)?;
        Some(self.responses.remove(index)?.1)
    }

    fn poll(&mut self, allows_direct: bool) {
        let context = &mut self.context;
        context.read_clock();
        for _ in 0..MOST_REPORTS_PER_POLL {
            if context.events.is_full() {
                break;
            }
            match (context.platform.next_report(), &mut self.mesh) {
                (None, _) => break,
                (Some(Report::Response(handle, response)), _) if self.account.is_waiting_for(handle) => {
                    self.account.receive(context, response);
                }
                (Some(Report::Response(handle, response)), _) => {
                    self.responses.truncate(MOST_RESPONSES - 1);
                    self.responses.push_front((handle, response));
                }
                (Some(report), Some(mesh)) => mesh.receive(context, report, allows_direct),
                (Some(_), None) => {}
            }
        }
        let Some(mesh) = &mut self.mesh else { return };
        mesh.update(context, allows_direct);
        if let Some(error) = mesh.server.ending.take() {
            self.leave();
            self.context.events.push(Event::LobbyEnded(error));
        }
    }

    fn leave(&mut self) {
        if let Some(mesh) = self.mesh.take() {
            mesh.leave(&mut self.context);
        }
    }
}

/// A game's way to the server and to other players. Dropping it closes every connection but keeps the player's
/// place in a lobby, as when the game is killed.
pub struct Online {
    client: Result<Box<Client>, Error>,
    /// Without a client, the outcome of the last request.
    failure: Option<Event>,
    game: String,
    invitation: Option<String>,
    allows_direct: bool,
}

/// Starting and polling.
impl Online {
    /// Goes by the page's own server in a browser, and on the desktop by the game's `--server`, `--join` and `--relay`.
    ///
    /// Only players who give the same `game` can share a lobby, so put a version in it, as in `fox/2`.
    pub fn open(host: &Host, game: &str) -> Self {
        Self::open_with_default(host, game, None)
    }

    /// As [`Self::open`], with the address of a server for a desktop player who names none.
    pub fn open_with_default(host: &Host, game: &str, server: Option<&str>) -> Self {
        let join = native::option(host, "join");
        let linked = join.as_deref().and_then(|link| link.split_once('?')).map(|(site, _)| site);
        let named = native::option(host, "server");
        let mut online = Self::at(named.as_deref().or(linked).or(server), game);
        online.invitation =
            join.map(|join| read_code(&join)).filter(|code| !code.is_empty()).or(online.invitation);
        online.allows_direct =
            native::option(host, "relay").is_none_or(|value| ["false", "0"].contains(&&*value));
        online
    }

    /// Goes by the server at this address, such as `https://example.org`. A browser always goes by the page's own.
    pub fn at(server: Option<&str>, game: &str) -> Self {
        match native::platform(server) {
            Ok(platform) => Self::with_platform(platform, game),
            Err(error) => Self::new(Err(error), game),
        }
    }

    /// Goes by any network.
    pub fn with_platform(platform: Box<dyn Platform>, game: &str) -> Self {
        let mut context = Context::new(platform);
        let invitation = Ticket::load(&mut context).map(|ticket| ticket.code().into());
        let account = Account::load(&mut context);
        let client = Client { context, account, mesh: None, responses: VecDeque::new() };
        Self { invitation, ..Self::new(Ok(Box::new(client)), game) }
    }

    fn new(client: Result<Box<Client>, Error>, game: &str) -> Self {
        Self { client, failure: None, game: game.into(), invitation: None, allows_direct: true }
    }

    /// Whether there is a server to try, and if not, why. Without one, each request fails with this error.
    pub fn availability(&self) -> Result<(), &Error> {
        self.client.as_ref().map(|_| ())
    }

    /// Takes in what has arrived, and sends what is due. Call it in every tick.
    pub fn poll(&mut self) {
        let allows_direct = self.allows_direct;
        if let Some(client) = self.client() {
            client.poll(allows_direct);
        }
    }

    /// The oldest event that has not been taken. Take them all after each poll.
    pub fn next_event(&mut self) -> Option<Event> {
        self.failure.take().or_else(|| self.client()?.context.events.pop())
    }

    pub(crate) fn client(&mut self) -> Option<&mut Client> {
        self.client.as_deref_mut().ok().filter(|_| MAY_BE_ONLINE)
    }

    /// As `client`, for a request. Without one, the game gets the event `failed`.
    fn client_or(&mut self, failed: fn(Error) -> Event) -> Option<&mut Client> {
        self.failure = self.client.as_ref().err().cloned().map(failed);
        self.client()
    }

    fn mesh(&self) -> Option<&Mesh> {
        self.client.as_ref().ok()?.mesh.as_ref()
    }
}

/// The lobby.
impl Online {
    /// The code of a lobby that the player means to be in: from the link that opened the game, from `--join`, or from
    /// before the page was reloaded.
    pub fn invitation(&self) -> Option<&str> {
        self.invitation.as_deref()
    }

    /// Makes a lobby for 2 to 8 players, with this player as its host under `name`.
    pub fn create_lobby(&mut self, name: &str, capacity: u8) {
        self.enter(ToServer::Create { game: self.game.clone(), name: name.into(), capacity }, None);
    }

    /// Joins the lobby with this code or link. A page that was reloaded gets its old place back.
    pub fn join_lobby(&mut self, code: &str, name: &str) {
        let code = read_code(code);
        let ticket = self.client().and_then(|client| Ticket::load(&mut client.context));
        let ticket = ticket.filter(|ticket| ticket.code() == code);
        self.enter(ToServer::Join { game: self.game.clone(), name: name.into(), code }, ticket);
    }

    /// Takes an old place back, or joins that lobby anew if the place has gone. It is for a game that has been started
    /// again: a lost connection is mended without it.
    pub fn rejoin_lobby(&mut self, ticket: &Ticket, name: &str) {
        let entry = ToServer::Join { game: self.game.clone(), name: name.into(), code: ticket.code().into() };
        self.enter(entry, Some(ticket.clone()));
    }

    /// Gives up this player's place.
    pub fn leave_lobby(&mut self) {
        self.invitation = None;
        if let Some(client) = self.client() {
            client.leave();
            client.context.platform.store(Secret::Ticket, None);
        }
    }

    /// How this player stands with the server.
    pub fn lobby_state(&self) -> LobbyState {
        self.mesh().map_or(LobbyState::Outside, |mesh| mesh.server.state())
    }

    /// The lobby that this player is in.
    pub fn lobby(&self) -> Option<&Lobby> {
        self.mesh()?.server.lobby.as_ref()
    }

    /// What [`Self::rejoin_lobby`] needs.
    pub fn ticket(&self) -> Option<&Ticket> {
        self.lobby().and(self.mesh()?.server.ticket.as_ref())
    }

    /// In a browser, offers the lobby's link to a phone's other apps or copies it. Call it in the tick of a tap or a key
    /// press. If it gives `false`, show the link or the code instead.
    pub fn share_link(&self) -> bool {
        self.lobby().is_some_and(|lobby| native::share(&lobby.link))
    }

    /// Says whether this player is ready to start.
    pub fn set_ready(&mut self, ready: bool) {
        self.tell(&ToServer::Ready { ready });
    }

    /// For the host: marks the lobby as started. Players can still join.
    pub fn start(&mut self) {
        self.tell(&ToServer::Start);
    }

    /// For the host: keeps new players out, or lets them in again.
    pub fn set_locked(&mut self, locked: bool) {
        self.tell(&ToServer::Lock { locked });
    }

    /// For the host: removes a player.
    pub fn kick(&mut self, player: PlayerId) {
        self.tell(&ToServer::Kick { player });
    }

    /// For the host: makes another player the host.
    pub fn pass_host(&mut self, player: PlayerId) {
        self.tell(&ToServer::PassHost { player });
    }

    fn enter(&mut self, entry: ToServer, ticket: Option<Ticket>) {
        self.invitation = None;
        let Some(client) = self.client_or(Event::LobbyEnded) else { return };
        client.leave();
        client.mesh = Some(Mesh::new(Membership::enter(&mut client.context, entry, ticket)));
    }

    fn tell(&mut self, message: &ToServer) {
        if let Some(Client { mesh: Some(mesh), context, .. }) = self.client() {
            mesh.server.tell(context, message);
        }
    }
}

/// Other players.
impl Online {
    /// The players whom messages can go to.
    pub fn connected(&self) -> impl Iterator<Item = PlayerId> {
        self.peers().iter().filter(|peer| peer.route().is_some()).map(|peer| peer.id)
    }

    /// Sends a message to one player, at once.
    pub fn send(&mut self, to: PlayerId, channel: Channel, message: &[u8]) -> Result<(), SendError> {
        match self.client() {
            _ if message.len() > channel.most_bytes() => Err(SendError::TooLong),
            Some(Client { mesh: Some(mesh), context, .. }) => mesh.send(context, to, channel, message),
            _ => Err(SendError::NotConnected),
        }
    }

    /// Sends a message to every connected player. After an error for one, the others still get it.
    pub fn broadcast(&mut self, channel: Channel, message: &[u8]) -> Result<(), SendError> {
        let mut outcome = Ok(());
        for index in 0..self.peers().len() {
            let peer = &self.peers()[index];
            if peer.route().is_some() {
                outcome = outcome.and(self.send(peer.id, channel, message));
            }
        }
        outcome
    }

    /// The way that messages take to a player, or `None` if they are not connected.
    pub fn route(&self, player: PlayerId) -> Option<Route> {
        self.peer(player)?.route()
    }

    /// The smoothed time that a message takes to a player and back, in milliseconds.
    pub fn round_trip_ms(&self, player: PlayerId) -> Option<u32> {
        Some(self.peer(player)?.round_trip()? as u32)
    }

    /// Keeps all messages on the relay, or not. On the relay, other players do not learn this one's IP address.
    pub fn set_relay_only(&mut self, is_relay_only: bool) {
        self.allows_direct = !is_relay_only;
    }

    fn peers(&self) -> &[Peer] {
        self.mesh().map_or(&[], Mesh::peers)
    }

    fn peer(&self, player: PlayerId) -> Option<&Peer> {
        self.peers().iter().find(|peer| peer.id == player)
    }
}

/// The account. Each request ends in [`Event::AccountChanged`] or [`Event::AccountFailed`], unless a later one has
/// taken its place.
impl Online {
    /// The name of the account that the player is signed in to. It is remembered between runs.
    pub fn account(&self) -> Option<&str> {
        Some(&self.client.as_ref().ok()?.account.session.as_ref()?.name)
    }

    /// Whether a request about the account is waiting for its answer.
    pub fn is_account_busy(&self) -> bool {
        self.client.as_ref().is_ok_and(|client| client.account.is_busy())
    }

    /// Makes an account, and signs in to it.
    pub fn sign_up(&mut self, name: &str, password: &str) {
        self.with_account(|account, context| account.sign_up(context, name, password));
    }

    /// Signs in.
    pub fn sign_in(&mut self, name: &str, password: &str) {
        self.with_account(|account, context| account.sign_in(context, name, password));
    }

    /// Signs out. The saves on this device stay.
    pub fn sign_out(&mut self) {
        self.with_account(Account::sign_out);
    }

    /// Changes the password, which signs every other device out.
    pub fn change_password(&mut self, old: &str, new: &str) {
        self.with_account(|account, context| account.change_password(context, old, new));
    }

    /// Deletes the account with its cloud saves. The saves on this device stay.
    pub fn delete_account(&mut self, password: &str) {
        self.with_account(|account, context| account.delete(context, password));
    }

    fn with_account(&mut self, request: impl FnOnce(&mut Account, &mut Context)) {
        if let Some(client) = self.client_or(Event::AccountFailed) {
            request(&mut client.account, &mut client.context);
        }
    }
}
