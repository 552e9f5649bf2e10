//! Where a device is.

use alloc::string::{String, ToString};
use alloc::{boxed::Box, format, vec::Vec};
use core::fmt;
use core::str::FromStr;
use core::time::Duration;
use std::io;
use std::net::{IpAddr, SocketAddr, TcpStream, ToSocketAddrs};
use std::path::{Path, PathBuf};

use super::shared_folder;
use crate::{Stream, tcp};

/// Where a device is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Address {
    /// A host's name or number, with a port.
    Network(String),
    /// The game's folder, which the device shares with the desk.
    Folder(PathBuf),
}

impl Address {
    pub(super) fn connect(&self, timeout: Duration) -> io::Result<Box<dyn Stream>> {
        let name = match self {
            Self::Folder(path) => return shared_folder::connect(path),
            Self::Network(name) => name,
        };
        let mut outcome = Err(io::ErrorKind::NotFound.into());
        for address in name.to_socket_addrs()?.collect::<Vec<_>>() {
            outcome = outcome.or_else(|_| TcpStream::connect_timeout(&address, timeout));
        }
        tcp::stream(outcome?)
    }
}

/// Reads a number with or without a port, `NAME:PORT`, or a folder's path. A name needs its port, so that a mistyped
/// folder is never looked up as a host.
impl FromStr for Address {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if let Ok(number) = text.trim().parse::<IpAddr>() {
            return Ok(Self::Network(SocketAddr::new(number, tcp::PORT).to_string()));
        }
        if Path::new(text).is_dir() {
            return Ok(Self::Folder(text.into()));
        }
        match text.trim().rsplit_once(':') {
            Some((host, port))
                if !host.is_empty() && !host.contains(['/', '\\']) && port.parse::<u16>().is_ok() =>
            {
                Ok(Self::Network(text.trim().into()))
            }
            _ => Err(format!(
                "no folder has this name; expected the game's folder, an IP address, or HOST:PORT such as 192.168.1.20:{}",
                tcp::PORT
            )),
        }
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Network(name) => f.write_str(name),
            Self::Folder(path) => path.display().fmt(f),
        }
    }
}
