//! Streams over TCP, for the systems that have `std::net`.

use alloc::{boxed::Box, vec};
use std::io::{self, ErrorKind, Read, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};

use crate::{Error, Listener, Stream};

/// The port on which a console listens.
pub const PORT: u16 = 7417;

const BUFFER_LEN: usize = 64 << 10;

/// A socket that takes connections.
pub struct Socket {
    /// `None` after it has failed, as it does when a console sleeps. It is then opened again.
    listener: Option<TcpListener>,
    address: SocketAddr,
    /// The system is asked for a connection at one poll in this many.
    period: u32,
    polls: u32,
}

impl Socket {
    /// Listens on `address`, and nowhere else.
    pub fn bind(address: SocketAddr) -> io::Result<Self> {
        let listener = listen(address)?;
        let address = if address.port() == 0 { listener.local_addr()? } else { address };
        Ok(Self { listener: Some(listener), address, period: 1, polls: 0 })
    }

    /// Listens on a console's [`PORT`], on whichever network it joins. A console's network calls are slow, so most
    /// frames make none.
    pub fn on_console() -> io::Result<Self> {
        Ok(Self { period: 15, ..Self::bind((Ipv4Addr::UNSPECIFIED, PORT).into())? })
    }

    /// Where it listens.
    pub fn address(&self) -> SocketAddr {
        self.address
    }
}

fn listen(address: SocketAddr) -> io::Result<TcpListener> {
    let listener = TcpListener::bind(address)?;
    listener.set_nonblocking(true)?;
    Ok(listener)
}

impl Listener for Socket {
    fn accept(&mut self) -> Option<Box<dyn Stream>> {
        self.polls = (self.polls + 1) % self.period;
        if self.polls != 0 {
            return None;
        }
        let listener = self.listener.take().or_else(|| listen(self.address).ok())?;
        let accepted = listener.accept();
        let is_passing = |error: &io::Error| {
            matches!(
                error.kind(),
                ErrorKind::WouldBlock | ErrorKind::Interrupted | ErrorKind::ConnectionAborted
            )
        };
        if accepted.as_ref().err().is_none_or(is_passing) {
            self.listener = Some(listener);
        }
        stream(accepted.ok()?.0).ok()
    }
}

/// A connected socket as a stream.
pub fn stream(socket: TcpStream) -> io::Result<Box<dyn Stream>> {
    socket.set_nonblocking(true)?;
    // Where this is refused, each exchange is only slower.
    _ = socket.set_nodelay(true);
    Ok(Box::new(Connection { socket, buffer: vec![0; BUFFER_LEN].into() }))
}

struct Connection {
    socket: TcpStream,
    buffer: Box<[u8]>,
}

impl Stream for Connection {
    fn read(&mut self) -> Result<&[u8], Error> {
        let len = transferred(self.socket.read(&mut self.buffer))?;
        Ok(&self.buffer[..len])
    }

    fn write(&mut self, bytes: &[u8]) -> Result<usize, Error> {
        transferred(self.socket.write(bytes))
    }
}

fn transferred(outcome: io::Result<usize>) -> Result<usize, Error> {
    match outcome {
        Ok(len @ 1..) => Ok(len),
        Err(error) if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) => Ok(0),
        _ => Err(Error::Closed),
    }
}
