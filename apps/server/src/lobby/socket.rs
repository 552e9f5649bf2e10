//! One player's WebSocket, from its first message to its close.

use std::convert::Infallible;
use std::pin::pin;
use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::Extension;
use axum::body::Bytes;
use axum::extract::State;
use axum::extract::ws::rejection::WebSocketUpgradeRejection;
use axum::extract::ws::{CloseFrame, Message, WebSocket, WebSocketUpgrade};
use axum::response::Response;
use grapnel_protocol::{FromServer, MOST_MESSAGE_BYTES, PlayerId, ToServer, close};
use tokio::time::{MissedTickBehavior, interval_at, timeout};

use super::hub::Link;
use super::outbox::Frame;
use super::state::{Act, GREATEST_AGE};
use crate::address::Address;
use crate::http::Stop;
use crate::rate::{Bucket, Rate};
use crate::refusal::Refusal;
use crate::text::{Code, Name};
use crate::{Server, clock, secret};

/// How long the first message may take to come, and any to be sent.
const PATIENCE: Duration = Duration::from_secs(10);
const PING_PERIOD: Duration = Duration::from_millis(2500);
const MOST_UNANSWERED_PINGS: u32 = 4;
/// How long a game has to answer the close, so that it has read why.
const CLOSE_TIME: Duration = Duration::from_secs(1);
/// The library's default is 128 kB for each connection.
const READ_BUFFER_BYTES: usize = 2048;
/// A message that is somewhat too large is read, so that its sender gets to hear the refusal.
const MOST_READ_BYTES: usize = 2 * MOST_MESSAGE_BYTES;

const TEXT_MESSAGES: Rate = Rate::per_second(20, 200);
const RELAYED_MESSAGES: Rate = Rate::per_second(500, 2000);
/// Signals and relayed messages, counted for each recipient.
const FORWARDED_BYTES: Rate = Rate::per_second(256 * 1024, 1024 * 1024);
/// Beyond this much dropped for coming too fast, the connection is closed.
const DROPPED_KILOBYTES: Rate = Rate::per_second(256, 4096);
const WARNINGS: Rate = Rate::per_second(1, 1);
const TOO_LARGE: Refusal = Refusal::TooLarge { what: "A message", most_bytes: MOST_MESSAGE_BYTES };

/// Why a connection ends.
enum End {
    Left,
    Lost,
    Refused(Refusal),
}

impl From<Refusal> for End {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal)
    }
}

pub async fn upgrade(
    State(server): State<Arc<Server>>,
    Extension(client): Extension<Address>,
    Extension(stop): Extension<Stop>,
    upgrade: Result<WebSocketUpgrade, WebSocketUpgradeRejection>,
) -> Result<Response, Refusal> {
    let upgrade = upgrade.map_err(|why| Refusal::BadRequest(format!("This must be a WebSocket. {why}.")))?;
    let upgrade = upgrade.read_buffer_size(READ_BUFFER_BYTES).write_buffer_size(0);
    let upgrade = upgrade.max_frame_size(MOST_READ_BYTES).max_message_size(MOST_READ_BYTES);
    Ok(upgrade.on_upgrade(move |socket| serve(server, client, stop, Socket(socket))))
}

async fn serve(server: Arc<Server>, client: Address, mut stop: Stop, mut socket: Socket) {
    // A page cannot read a refused handshake, so these refusals come as messages too.
    let Some(_of_address) = server.limits.players.open(client) else {
        return socket.close(Refusal::CrowdedAddress.into()).await;
    };
    let Some(_of_all) = server.limits.all_players.open(()) else {
        return socket.close(Refusal::Busy.into()).await;
    };
    // Boxed, the state of entering is freed once it is over.
    let (link, id) = match Box::pin(enter(&server, client, &mut socket)).await {
        Ok(entered) => entered,
        Err(end) => return socket.close(end).await,
    };
    let mut player = Player::new(socket, link, id);
    let Err(end) = player.run(&mut stop).await;
    if let End::Refused(Refusal::Stopping) = end {
        player.socket.close(end).await;
        // The player is not marked as away, so that a restart changes no host.
        std::mem::forget(player.link);
    } else {
        Box::pin(async { tokio::join!(player.link.disconnect(), player.socket.close(end)) }).await;
    }
}

/// Answers the first message.
async fn enter(server: &Server, client: Address, socket: &mut Socket) -> Result<(Link, PlayerId), End> {
    let first = async {
        loop {
            match socket.receive().await? {
                Some(Frame::Text(text)) => return Ok::<_, End>(Some(parse(&text)?)),
                Some(Frame::Binary(_)) => return Ok(None),
                None => server.limits.requests.take(client)?,
            }
        }
    };
    let first = timeout(PATIENCE, first).await.or(Err(Refusal::ConnectionLost))??;
    let (hub, limits) = (&server.hub, &server.limits);
    limits.lobby_entries.take(client)?;
    let mut secret = secret::new();
    let (link, id) = match first {
        Some(ToServer::Create { game, name, capacity }) => {
            limits.new_lobbies.take(client)?;
            hub.create(game, Name::parse(&name)?, capacity, &secret).await?
        }
        Some(ToServer::Join { game, name, code }) => {
            let (name, code) = (Name::parse(&name)?, Code::parse(&code));
            let exists = match &code {
                Some(code) => hub.exists(code).await?,
                None => false,
            };
            limits.wrong_codes.guess(client, exists)?;
            hub.join(code.filter(|_| exists).ok_or(Refusal::NoLobby)?, game, name, &secret).await?
        }
        Some(ToServer::Rejoin { code, secret: known }) => {
            secret = known;
            // This has no limit on wrong codes, so it must not tell which exist.
            let hide = |refusal| if refusal == Refusal::NoLobby { Refusal::NoPlace } else { refusal };
            hub.rejoin(Code::parse(&code).ok_or(Refusal::NoPlace)?, &secret).await.map_err(hide)?
        }
        _ => {
            return Err(
                Refusal::BadRequest("The first message must be create, join or rejoin.".into()).into()
            );
        }
    };
    // TURN sends its user's name in the clear, so that must not be the code.
    let turn_user = format!("{:x}", secret::random_id());
    let ice_servers = server.ice.servers(&turn_user, clock::now() + GREATEST_AGE);
    socket.say(FromServer::Welcome { code: link.code.as_str().into(), you: id, secret, ice_servers }).await?;
    Ok((link, id))
}

fn parse(text: &str) -> Result<ToServer, Refusal> {
    serde_json::from_str(text)
        .map_err(|error| Refusal::BadRequest(format!("Cannot read the message: {error}.")))
}

struct Socket(WebSocket);

impl Socket {
    /// The next message, or nothing for a ping or a pong.
    async fn receive(&mut self) -> Result<Option<Frame>, End> {
        let frame = match self.0.recv().await {
            Some(Ok(Message::Text(text))) => Frame::Text(text),
            Some(Ok(Message::Binary(bytes))) => Frame::Binary(bytes),
            Some(Ok(Message::Ping(_) | Message::Pong(_))) => return Ok(None),
            Some(Ok(Message::Close(_))) | None => return Err(End::Lost),
            Some(Err(error)) => {
                return Err(Refusal::BadRequest(format!("Cannot read the message: {error}.")).into());
            }
        };
        if frame.bytes().len() > MOST_MESSAGE_BYTES {
            return Err(TOO_LARGE.into());
        }
        Ok(Some(frame))
    }

    async fn send(&mut self, message: Message) -> Result<(), End> {
        timeout(PATIENCE, self.0.send(message)).await.ok().and_then(Result::ok).ok_or(End::Lost)
    }

    async fn say(&mut self, message: FromServer) -> Result<(), End> {
        self.send(Frame::from(message).into()).await
    }

    async fn close(mut self, end: End) {
        let goodbye = async {
            let code = match end {
                End::Left => close::LEFT,
                End::Lost => close::TRY_AGAIN,
                End::Refused(refusal) => {
                    let _ = self.say(refusal.to_message()).await;
                    refusal.close_code()
                }
            };
            let _ = self.send(Message::Close(Some(CloseFrame { code, reason: "".into() }))).await;
            while let Some(Ok(_)) = self.0.recv().await {}
        };
        let _ = timeout(CLOSE_TIME, goodbye).await;
    }
}

/// A connection that has a place in a lobby.
struct Player {
    socket: Socket,
    link: Link,
    id: PlayerId,
    text_messages: Bucket,
    relayed_messages: Bucket,
    forwarded_bytes: Bucket,
    dropped_kilobytes: Bucket,
    warnings: Bucket,
}

impl Player {
    fn new(socket: Socket, link: Link, id: PlayerId) -> Self {
        let bucket = |rate| Bucket::new(rate, Instant::now());
        Self {
            socket,
            link,
            id,
            text_messages: bucket(TEXT_MESSAGES),
            relayed_messages: bucket(RELAYED_MESSAGES),
            forwarded_bytes: bucket(FORWARDED_BYTES),
            dropped_kilobytes: bucket(DROPPED_KILOBYTES),
            warnings: bucket(WARNINGS),
        }
    }

    async fn run(&mut self, stop: &mut Stop) -> Result<Infallible, End> {
        let mut pings = interval_at(tokio::time::Instant::now() + PING_PERIOD, PING_PERIOD);
        // A stall of the server's own must not count as the player's silence.
        pings.set_missed_tick_behavior(MissedTickBehavior::Delay);
        let mut unanswered_pings = 0;
        let mut stopping = pin!(stop.wait());
        loop {
            tokio::select! {
                () = &mut stopping => return Err(Refusal::Stopping.into()),
                frame = self.link.outgoing.next() => self.socket.send(frame?.into()).await?,
                frame = self.socket.receive() => {
                    unanswered_pings = 0;
                    self.handle(frame?).await?;
                }
                _ = pings.tick() => {
                    if unanswered_pings == MOST_UNANSWERED_PINGS {
                        return Err(Refusal::ConnectionLost.into());
                    }
                    unanswered_pings += 1;
                    self.socket.send(Message::Ping(Bytes::new())).await?;
                }
            }
        }
    }

    async fn handle(&mut self, frame: Option<Frame>) -> Result<(), End> {
        if let Some(Frame::Binary(bytes)) = &frame {
            return self.relay(bytes).await;
        }
        self.text_messages.take(1, Instant::now())?;
        let Some(Frame::Text(text)) = frame else { return Ok(()) };
        let act = match parse(&text)? {
            ToServer::Create { .. } | ToServer::Join { .. } | ToServer::Rejoin { .. } => {
                return Err(Refusal::BadRequest("This connection is in a lobby already.".into()).into());
            }
            ToServer::Ping => {
                // It waits behind what is queued, so that it measures what a relayed message meets.
                self.link.send(&[self.link.connection], &FromServer::Pong.into());
                return Ok(());
            }
            ToServer::Signal { to, data } => {
                return Ok(self.forward(to, FromServer::Signal { from: self.id, data }.into())?);
            }
            ToServer::Ready { ready } => Act::Ready(ready),
            ToServer::Start => Act::Start,
            ToServer::Lock { locked } => Act::Lock(locked),
            ToServer::Kick { player } => Act::Kick(player),
            ToServer::PassHost { player } => Act::PassHost(player),
            ToServer::Leave => Act::Leave,
        };
        match (act, Box::pin(self.link.act(act)).await) {
            // If that could not be stored, the player counts as away instead.
            (Act::Leave, _) => Err(End::Left),
            (_, Ok(())) => Ok(()),
            (_, Err(refusal)) => self.socket.say(refusal.to_message()).await,
        }
    }

    /// What comes too fast is dropped, as a network would drop it, and the sender is told.
    async fn relay(&mut self, bytes: &[u8]) -> Result<(), End> {
        let Some((&to, payload)) = bytes.split_first() else {
            return Err(Refusal::BadRequest(
                "A binary message begins with the player that it is for.".into(),
            )
            .into());
        };
        let now = Instant::now();
        let frame = Frame::Binary([&[self.id], payload].concat().into());
        if let Err(refusal) = self.relayed_messages.take(1, now).and_then(|()| self.forward(to, frame)) {
            self.dropped_kilobytes.take(bytes.len().div_ceil(1024) as u32, now)?;
            if self.warnings.take(1, now).is_ok() {
                self.socket.say(refusal.to_message()).await?;
            }
        }
        Ok(())
    }

    fn forward(&mut self, to: PlayerId, frame: Frame) -> Result<(), Refusal> {
        let recipients = self.link.recipients(to);
        let bytes = frame.bytes().len() * recipients.len().max(1);
        self.forwarded_bytes.take(bytes as u32, Instant::now())?;
        self.link.send(&recipients, &frame);
        Ok(())
    }
}
