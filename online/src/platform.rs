//! The thin layer that does the I/O. A game needs nothing here unless it brings a network of its own.

use alloc::collections::VecDeque;
use alloc::string::String;
use alloc::vec::Vec;

use grapnel_protocol::{IceServer, MOST_SAVE_BYTES};

use crate::{Channel, Error};

/// Names one request, socket or peer connection. None is used twice, so a late report is known for one.
pub type Handle = u32;

/// The most bytes in the body of a response.
pub const MOST_RESPONSE_BYTES: usize = MOST_SAVE_BYTES + 1024;
/// The code of [`Report::SocketClosed`] when the server gave none, as in the WebSocket standard.
pub const CONNECTION_LOST: u16 = 1006;
/// Seconds after which a request fails.
pub const REQUEST_SECONDS: u32 = 20;

/// A clock, a little storage, and a way to the server and to other players. No method blocks.
pub trait Platform {
    /// Milliseconds since any fixed moment.
    fn now(&self) -> u64;
    /// A number that another run is unlikely to give. It need not be secret.
    fn random(&mut self) -> u32;
    /// The address of the server's site, such as `https://example.org/`.
    fn site(&self) -> &str;
    /// Starts something, whose outcome is reported later.
    fn run(&mut self, command: Command);
    /// The oldest report that has not been taken.
    fn next_report(&mut self) -> Option<Report>;
    /// What was last kept for this server.
    fn load(&mut self, secret: Secret) -> Option<String>;
    /// Keeps or forgets a secret. If it cannot be kept, the player only has to sign in or join again.
    fn store(&mut self, secret: Secret, value: Option<&str>);
}

/// What is kept between runs, out of other users' reach.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Secret {
    /// The account's name and token.
    Session,
    /// The place in a lobby. Two copies of a game must not share it, or each would take the other's place.
    Ticket,
}

/// An HTTP request to the server. It has no `Debug`, since it holds passwords and tokens.
pub struct Request {
    /// Such as `GET`.
    pub method: &'static str,
    /// Such as `/api/sessions`.
    pub path: String,
    /// For `Authorization: Bearer`.
    pub token: Option<String>,
    /// JSON.
    pub body: Option<String>,
}

/// The server's answer to a [`Request`].
pub struct Response {
    /// Such as 200.
    pub status: u16,
    /// No more than [`MOST_RESPONSE_BYTES`].
    pub body: String,
}

/// One WebSocket message.
#[derive(Clone, Debug, PartialEq)]
pub enum Frame {
    /// To or from the server itself.
    Text(String),
    /// To or from another player.
    Binary(Vec<u8>),
}

/// What the logic asks of a platform. A command for a handle that has closed is ignored.
pub enum Command {
    /// Answered by one [`Report::Response`].
    Request(Handle, Request),
    /// Opens the lobby's WebSocket.
    OpenSocket(Handle),
    /// Sends on it.
    SendFrame(Handle, Frame),
    /// Has the socket closed if the game stops polling for some seconds, as in a hidden tab. The server then makes
    /// another player the host, and this one rejoins at its next poll.
    CloseWhenIdle(Handle),
    /// Opens a WebRTC peer connection with two negotiated data channels: 0 is reliable, and 1 is neither ordered nor
    /// sent again.
    OpenDirect {
        /// Its name.
        handle: Handle,
        /// The only STUN and TURN servers that may be used.
        ice_servers: Vec<IceServer>,
        /// The other side's offer, to be answered. Without one, this side makes the offer.
        offer: Option<String>,
    },
    /// Gives a peer connection the answer to its offer.
    AcceptAnswer(Handle, String),
    /// Gives it one of the other side's ICE candidates.
    AddCandidate(Handle, String),
    /// Sends on a data channel, or drops the packet if too much is waiting.
    SendDirect(Handle, Channel, Vec<u8>),
    /// Closes a socket, after what was sent on it, or a peer connection.
    Close(Handle),
}

/// What a platform tells the logic.
pub enum Report {
    /// A request has ended.
    Response(Handle, Result<Response, Error>),
    /// The socket can be sent on.
    SocketOpened(Handle),
    /// The server has sent this.
    Frame(Handle, Frame),
    /// The socket has ended with this code, or never opened.
    SocketClosed(Handle, u16),
    /// A peer connection's offer or answer, in SDP. It comes before any candidate.
    Description(Handle, String),
    /// One of its own ICE candidates.
    Candidate(Handle, String),
    /// Its data channels have opened.
    DirectOpened(Handle),
    /// A packet has come on one of them.
    Direct(Handle, Vec<u8>),
    /// It has failed or been closed.
    DirectClosed(Handle),
}

impl Report {
    pub(crate) fn handle(&self) -> Handle {
        let (Self::Response(handle, _)
        | Self::SocketOpened(handle)
        | Self::Frame(handle, _)
        | Self::SocketClosed(handle, _)
        | Self::Description(handle, _)
        | Self::Candidate(handle, _)
        | Self::DirectOpened(handle)
        | Self::Direct(handle, _)
        | Self::DirectClosed(handle)) = self;
        *handle
    }
}

/// Reports that wait for the game to poll, within a bounded size.
#[derive(Default)]
pub struct Inbox {
    reports: VecDeque<Report>,
    bytes: usize,
}

impl Inbox {
    /// Players' packets are dropped beyond this, since the reliable ones are sent again.
    const MOST_PACKET_BYTES: usize = 2 << 20;
    const MOST_BYTES: usize = 4 << 20;

    /// Adds a report. `false` means that the server's own message did not fit, so its socket must be closed.
    pub fn push(&mut self, report: Report) -> bool {
        match report {
            Report::Direct(..) | Report::Frame(_, Frame::Binary(_))
                if self.bytes > Self::MOST_PACKET_BYTES => {}
            Report::Frame(..) | Report::Candidate(..) if self.bytes > Self::MOST_BYTES => return false,
            _ => {
                self.bytes += Self::size(&report);
                self.reports.push_back(report);
            }
        }
        true
    }

    /// Takes the oldest.
    pub fn pop(&mut self) -> Option<Report> {
        self.reports.pop_front().inspect(|report| self.bytes -= Self::size(report))
    }

    fn size(report: &Report) -> usize {
        size_of::<Report>()
            + match report {
                Report::Direct(_, bytes) | Report::Frame(_, Frame::Binary(bytes)) => bytes.len(),
                Report::Frame(_, Frame::Text(text)) | Report::Candidate(_, text) => text.len(),
                _ => 0,
            }
    }
}
