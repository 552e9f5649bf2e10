//! The lobby's WebSocket.

use std::io::ErrorKind;
use std::net::{TcpStream, ToSocketAddrs};
use std::sync::mpsc::{Receiver, TryRecvError};
use std::time::Duration;

use grapnel_protocol::{LOBBY_PATH, MOST_MESSAGE_BYTES};
use tungstenite::protocol::WebSocketConfig;
use tungstenite::stream::MaybeTlsStream;
use tungstenite::{Message, WebSocket};

use super::{Address, Shared};
use crate::platform::{Frame, Handle, Report};

const PATIENCE: Duration = Duration::from_secs(10);
/// A TLS stream cannot be read and written from two threads, so one thread reads for this long and then writes.
const READ_TURN: Duration = Duration::from_millis(2);
/// See `Command::CloseWhenIdle`.
const IDLE: Duration = Duration::from_secs(5);
/// The server adds a little to what it passes on.
const MOST_INCOMING_BYTES: usize = 2 * MOST_MESSAGE_BYTES;

/// Carries frames both ways until either side stops. It gives a report only if the server said why.
pub fn run(shared: &Shared, address: &Address, handle: Handle, frames: &Receiver<Frame>) -> Option<Report> {
    let mut socket = connect(shared, address)?;
    shared.report(Report::SocketOpened(handle));
    loop {
        let is_wanted = write_waiting(&mut socket, frames)?;
        let is_idle = {
            let state = shared.lock();
            state.idle_socket == Some(handle) && state.polled_at.elapsed() > IDLE
        };
        if !is_wanted || is_idle {
            _ = socket.close(None);
            return None;
        }
        let frame = match socket.read() {
            Ok(Message::Text(text)) => Frame::Text(text.as_str().into()),
            Ok(Message::Binary(bytes)) => Frame::Binary(bytes.into()),
            Ok(Message::Close(close)) => return Some(Report::SocketClosed(handle, close?.code.into())),
            Ok(_) => continue,
            Err(tungstenite::Error::Io(error)) if is_timeout(error.kind()) => continue,
            Err(_) => return None,
        };
        if !shared.report(Report::Frame(handle, frame)) {
            return None;
        }
    }
}

fn is_timeout(kind: ErrorKind) -> bool {
    matches!(kind, ErrorKind::WouldBlock | ErrorKind::TimedOut | ErrorKind::Interrupted)
}

fn connect(shared: &Shared, address: &Address) -> Option<WebSocket<MaybeTlsStream<TcpStream>>> {
    let mut candidates = (address.host.as_str(), address.port).to_socket_addrs().ok()?;
    let stream =
        candidates.find_map(|candidate| TcpStream::connect_timeout(&candidate, PATIENCE / 2).ok())?;
    stream.set_nodelay(true).ok()?;
    stream.set_write_timeout(Some(PATIENCE)).ok()?;
    stream.set_read_timeout(Some(PATIENCE)).ok()?;
    shared.lock().local_ip = Some(stream.local_addr().ok()?.ip());

    // Each read first zeroes the free part of the buffer, so that is kept small.
    let config = WebSocketConfig::default()
        .read_buffer_size(8 << 10)
        .max_message_size(Some(MOST_INCOMING_BYTES))
        .max_frame_size(Some(MOST_INCOMING_BYTES));
    let url = address.socket_url(LOBBY_PATH);
    let (socket, _) = tungstenite::client_tls_with_config(url, stream, Some(config), None).ok()?;
    let stream = match socket.get_ref() {
        MaybeTlsStream::Plain(stream) => stream,
        MaybeTlsStream::NativeTls(tls) => tls.get_ref(),
        _ => return None,
    };
    stream.set_read_timeout(Some(READ_TURN)).ok()?;
    Some(socket)
}

/// Says whether the game still wants the socket.
fn write_waiting(
    socket: &mut WebSocket<MaybeTlsStream<TcpStream>>,
    frames: &Receiver<Frame>,
) -> Option<bool> {
    loop {
        let message = match frames.try_recv() {
            Ok(Frame::Text(text)) => Message::text(text),
            Ok(Frame::Binary(bytes)) => Message::binary(bytes),
            Err(end) => return socket.flush().ok().map(|()| end == TryRecvError::Empty),
        };
        socket.write(message).ok()?;
    }
}
