//! The STUN and TURN servers that players are told of. The server itself never contacts them.

use anyhow::{Context, Result, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use grapnel_protocol::IceServer;
use hmac::{Hmac, KeyInit, Mac};
use sha1::Sha1;

use crate::clock::{self, Millis};
use crate::options::Options;

/// Other users of the machine could read an argument.
const SECRET_VARIABLE: &str = "GRAPNEL_TURN_SECRET";

pub struct Ice {
    stun: Vec<String>,
    turn: Vec<String>,
    turn_secret: String,
}

impl Ice {
    pub fn new(options: &Options) -> Result<Self> {
        // One bad URL makes a browser refuse the whole list.
        for (urls, scheme) in [(&options.stun, "stun"), (&options.turn, "turn")] {
            for url in urls {
                let rest =
                    url.strip_prefix(&format!("{scheme}:")).or(url.strip_prefix(&format!("{scheme}s:")));
                let is_valid = rest.is_some_and(|rest| !rest.is_empty() && !rest.contains(['/', '@', ' ']));
                ensure!(is_valid, "--{scheme} takes a URL such as {scheme}:example.org:3478");
            }
        }
        let secret = std::env::var(SECRET_VARIABLE).ok().filter(|secret| !secret.is_empty());
        let turn_secret = secret
            .or(options.turn.is_empty().then(String::new))
            .with_context(|| format!("--turn needs the TURN server's shared secret in {SECRET_VARIABLE}"))?;
        Ok(Self { stun: options.stun.clone(), turn: options.turn.clone(), turn_secret })
    }

    /// The list for one player, whose password for TURN works until `expires`.
    pub fn servers(&self, player: &str, expires: Millis) -> Vec<IceServer> {
        let mut servers = Vec::new();
        if !self.stun.is_empty() {
            servers.push(IceServer { urls: self.stun.clone(), username: None, credential: None });
        }
        if !self.turn.is_empty() {
            // This is the scheme that coturn calls `use-auth-secret`.
            let username = format!("{}:{player}", expires / clock::SECOND);
            let mut mac =
                Hmac::<Sha1>::new_from_slice(self.turn_secret.as_bytes()).expect("HMAC takes any key");
            mac.update(username.as_bytes());
            let credential = Some(BASE64_STANDARD.encode(mac.finalize().into_bytes()));
            servers.push(IceServer { urls: self.turn.clone(), username: Some(username), credential });
        }
        servers
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_turn_password_is_the_names_hmac() {
        let ice = Ice { stun: Vec::new(), turn: vec!["turn:127.0.0.1".into()], turn_secret: "north".into() };
        let servers = ice.servers("ann", 1_800_000_000_000);
        assert_eq!(servers[0].username.as_deref(), Some("1800000000:ann"));
        // printf 1800000000:ann | openssl sha1 -hmac north -binary | base64
        assert_eq!(servers[0].credential.as_deref(), Some("Sqiimhz6m4x0uPJBfx56aqeAS4E="));
    }
}
