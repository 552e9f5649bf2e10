//! The server's address.

use std::format;
use std::net::IpAddr;
use std::string::String;

use tungstenite::http::Uri;

use crate::{Error, ErrorKind};

#[derive(Clone)]
pub struct Address {
    /// Such as `https://example.org/`. It always ends in a slash.
    pub site: String,
    /// An IPv6 address has no brackets here.
    pub host: String,
    pub port: u16,
    has_tls: bool,
}

impl Address {
    /// Reads an address as people write it. With no scheme it is `https`, or `http` on this machine.
    pub fn parse(text: &str) -> Result<Self, Error> {
        let advice = "A server's address is like https://example.org or http://127.0.0.1:8080.";
        Self::read(text.trim()).ok_or_else(|| Error::new(ErrorKind::Unavailable, advice))
    }

    fn read(text: &str) -> Option<Self> {
        let (scheme, rest) = text.split_once("://").unwrap_or(("", text));
        let uri: Uri = format!("http://{rest}").parse().ok()?;
        let authority = uri.authority()?.as_str().to_ascii_lowercase();
        let host = uri.host()?.trim_matches(['[', ']']).to_ascii_lowercase();
        let has_tls = match scheme.to_ascii_lowercase().as_str() {
            "https" => true,
            "http" => false,
            "" => !is_loopback(&host),
            _ => return None,
        };
        let (scheme, usual_port) = if has_tls { ("https", 443) } else { ("http", 80) };
        let port = match authority.strip_prefix(&uri.host()?.to_ascii_lowercase())? {
            "" => usual_port,
            suffix => suffix.strip_prefix(':')?.parse().ok()?,
        };
        let site = format!("{scheme}://{authority}/");
        (!host.is_empty()).then_some(Self { site, host, port, has_tls })
    }

    /// Whether nobody else can read what is sent there.
    pub fn is_private(&self) -> bool {
        self.has_tls || is_loopback(&self.host)
    }

    pub fn url(&self, path: &str) -> String {
        format!("{}{path}", self.site.trim_end_matches('/'))
    }

    pub fn socket_url(&self, path: &str) -> String {
        self.url(path).replacen("http", "ws", 1)
    }
}

fn is_loopback(host: &str) -> bool {
    host == "localhost" || host.parse().is_ok_and(|ip: IpAddr| ip.is_loopback())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_tls_and_this_machine_are_private() {
        let is_private = |text| Address::parse(text).unwrap().is_private();
        for text in
            ["https://example.org", "example.org", "HTTP://LocalHost:1/", "127.0.0.2:80", "http://[::1]:8"]
        {
            assert!(is_private(text), "{text}");
        }
        for text in [
            "http://example.org",
            "http://192.0.2.1",
            "http://localhost.example.org",
            "http://127.0.0.1.example.org",
        ] {
            assert!(!is_private(text), "{text}");
        }
    }

    #[test]
    fn an_address_is_read_as_people_write_it() {
        let address = Address::parse(" Example.org:8443/index.html?join=ABC ").unwrap();
        assert_eq!(address.socket_url("/api/lobby"), "wss://example.org:8443/api/lobby");
        assert_eq!(Address::parse("localhost").unwrap().site, "http://localhost/");
        for text in [
            "",
            "ftp://example.org",
            "http://localhost@example.org",
            "http://a b",
            "http://a:99999",
            "http://:1",
        ] {
            assert!(Address::parse(text).is_err(), "{text}");
        }
    }
}
