//! Asks a STUN server how this machine's address looks from outside (RFC 8489).
//!
//! str0m leaves this to its user, and its own reader refuses a reply that is not signed, as these are not.

use std::net::{IpAddr, SocketAddr, ToSocketAddrs};
use std::vec::Vec;

use grapnel_protocol::IceServer;

const BINDING_REQUEST: [u8; 2] = [0x00, 0x01];
const BINDING_SUCCESS: [u8; 2] = [0x01, 0x01];
const XOR_MAPPED_ADDRESS: [u8; 2] = [0x00, 0x20];
const MAGIC_COOKIE: [u8; 4] = [0x21, 0x12, 0xa4, 0x42];
const USUAL_PORT: u16 = 3478;
const MOST_SERVERS: usize = 4;

/// The addresses of the servers that speak UDP. A TURN server answers these requests too. It may wait for DNS.
pub fn resolve(servers: &[IceServer], local: SocketAddr) -> Vec<SocketAddr> {
    let urls = servers.iter().flat_map(|server| &server.urls).filter(|url| !url.ends_with("transport=tcp"));
    let places =
        urls.filter_map(|url| url.strip_prefix("stun:").or(url.strip_prefix("turn:"))?.split('?').next());
    let resolve = |place: &str| {
        let with_usual_port = |_| (place.trim_matches(['[', ']']), USUAL_PORT).to_socket_addrs();
        place.to_socket_addrs().or_else(with_usual_port).ok()?.find(|it| it.is_ipv4() == local.is_ipv4())
    };
    places.take(MOST_SERVERS).filter_map(resolve).collect()
}

/// A binding request.
#[derive(Clone, Copy)]
pub struct Binding {
    /// The cookie and the transaction's id. The reply repeats them, and its address is XORed with them.
    key: [u8; 16],
}

impl Binding {
    pub fn new() -> Option<Self> {
        let mut key = [0; 16];
        getrandom::fill(&mut key).ok()?;
        key[..4].copy_from_slice(&MAGIC_COOKIE);
        Some(Self { key })
    }

    pub fn request(&self) -> Vec<u8> {
        [&BINDING_REQUEST[..], &[0, 0], &self.key].concat()
    }

    /// The address in `datagram`, if that is the reply to this request.
    pub fn read_reply(&self, datagram: &[u8]) -> Option<SocketAddr> {
        let mut attributes = datagram.strip_prefix(&BINDING_SUCCESS)?.get(2..)?.strip_prefix(&self.key)?;
        loop {
            let (kind, rest) = attributes.split_first_chunk()?;
            let (length, rest) = rest.split_first_chunk()?;
            let length = usize::from(u16::from_be_bytes(*length));
            if *kind == XOR_MAPPED_ADDRESS {
                return self.read_address(rest.get(..length)?);
            }
            attributes = rest.get(length.next_multiple_of(4)..)?;
        }
    }

    fn read_address(&self, value: &[u8]) -> Option<SocketAddr> {
        let [_, family, high, low, address @ ..] = value else { return None };
        let ip = match family {
            1 => IpAddr::from(self.unmask::<4>(address.try_into().ok()?)),
            2 => IpAddr::from(self.unmask::<16>(address.try_into().ok()?)),
            _ => return None,
        };
        Some(SocketAddr::new(ip, u16::from_be_bytes(self.unmask([*high, *low]))))
    }

    fn unmask<const N: usize>(&self, bytes: [u8; N]) -> [u8; N] {
        std::array::from_fn(|index| bytes[index] ^ self.key[index])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reply_is_read_only_when_whole_and_for_this_request() {
        let binding = Binding::new().unwrap();
        let software = [0x80, 0x22, 0, 3, b'a', b'b', b'c', 0];
        // RFC 5769 gives this attribute for 192.0.2.1, port 32853.
        let address = [0x00, 0x20, 0, 8, 0, 1, 0xa1, 0x47, 0xe1, 0x12, 0xa6, 0x43];
        let reply = [&[1, 1, 0, 20][..], &binding.key, &software, &address].concat();
        assert_eq!(binding.read_reply(&reply), "192.0.2.1:32853".parse().ok());
        assert_eq!(Binding::new().unwrap().read_reply(&reply), None);
        assert!((0..reply.len()).all(|length| binding.read_reply(&reply[..length]).is_none()));
    }
}
