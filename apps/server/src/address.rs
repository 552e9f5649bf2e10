//! Whom a rate limit counts a request against.

use std::net::{IpAddr, Ipv6Addr, SocketAddr};

use axum::http::HeaderMap;

pub const FORWARDED_FOR: &str = "x-forwarded-for";

/// An IPv4 address, or the first half of an IPv6 one, since a subscriber can choose the second.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Address(IpAddr);

impl Address {
    pub fn new(ip: IpAddr) -> Self {
        Self(match ip.to_canonical() {
            IpAddr::V6(ip) => Ipv6Addr::from_bits(ip.to_bits() >> 64 << 64).into(),
            ip => ip,
        })
    }

    /// The client as the outermost of the operator's proxies saw it.
    ///
    /// Each proxy appends to the header, so whatever stands further left is the client's own word.
    pub fn forwarded(headers: &HeaderMap, proxies: u8) -> Option<Self> {
        let lines = headers.get_all(FORWARDED_FOR).iter().rev();
        let mut entries = lines.flat_map(|line| line.as_bytes().rsplit(|&byte| byte == b','));
        let entry = str::from_utf8(entries.nth(proxies.checked_sub(1)?.into())?).ok()?.trim();
        let ip = entry.parse().or_else(|_| entry.parse().map(|with_port: SocketAddr| with_port.ip()));
        ip.ok().map(Self::new)
    }
}

#[cfg(test)]
mod tests {
    use axum::http::HeaderValue;
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn one_subscriber_is_one_address() {
        let address = |text: &str| Address::new(text.parse().unwrap());
        assert_eq!(address("2001:db8::1"), address("2001:db8::ffff:2"));
        assert_ne!(address("2001:db8::1"), address("2001:db8:0:1::1"));
        assert_eq!(address("::ffff:192.0.2.1"), address("192.0.2.1"));
        assert_ne!(address("::ffff:192.0.2.1"), address("::ffff:192.0.2.2"));
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn a_client_cannot_choose_its_address(claim in "[ -~é]{0,40}", ip: IpAddr, has_port: bool, has_own_line: bool) {
            let seen = if has_port { SocketAddr::new(ip, 4711).to_string() } else { ip.to_string() };
            let added = format!("{seen}, 192.0.2.9");
            let lines = if has_own_line { vec![claim, added] } else { vec![format!("{claim},{added}")] };
            let mut headers = HeaderMap::new();
            for line in lines {
                headers.append(FORWARDED_FOR, HeaderValue::from_bytes(line.as_bytes()).unwrap());
            }
            prop_assert_eq!(Address::forwarded(&headers, 2), Some(Address::new(ip)));
            prop_assert_eq!(Address::forwarded(&headers, 0), None);
        }
    }
}
