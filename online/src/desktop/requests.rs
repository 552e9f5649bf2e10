//! HTTP requests.

use std::format;
use std::time::Duration;

use ureq::Agent;
use ureq::tls::{RootCerts, TlsConfig, TlsProvider};

use super::{Address, Shared};
use crate::platform::{Handle, MOST_RESPONSE_BYTES, REQUEST_SECONDS, Report, Request, Response};
use crate::{Error, ErrorKind};

#[derive(Clone)]
pub struct Requests {
    agent: Agent,
    address: Address,
}

impl Requests {
    pub fn new(address: &Address) -> Self {
        let tls =
            TlsConfig::builder().provider(TlsProvider::NativeTls).root_certs(RootCerts::PlatformVerifier);
        // A proxy or a redirect could take a password that was meant for this machine elsewhere.
        let config = Agent::config_builder()
            .proxy(None)
            .max_redirects(0)
            .http_status_as_error(false)
            .timeout_global(Some(Duration::from_secs(REQUEST_SECONDS.into())))
            .tls_config(tls.build());
        Self { agent: config.build().into(), address: address.clone() }
    }

    pub fn send(&self, shared: &Shared, handle: Handle, request: Request) {
        let requests = self.clone();
        let failure = move || Report::Response(handle, Err(Error::unreachable()));
        shared.spawn(failure, move |_| {
            Some(Report::Response(handle, requests.exchange(request).map_err(describe)))
        });
    }

    fn exchange(&self, request: Request) -> Result<Response, ureq::Error> {
        let mut head =
            ureq::http::Request::builder().method(request.method).uri(self.address.url(&request.path));
        if let Some(token) = request.token {
            head = head.header("Authorization", format!("Bearer {token}"));
        }
        let mut response = match request.body {
            Some(body) => self.agent.run(head.header("Content-Type", "application/json").body(body)?)?,
            None => self.agent.run(head.body(())?)?,
        };
        let body = response.body_mut().with_config().limit(MOST_RESPONSE_BYTES as u64).read_to_string()?;
        Ok(Response { status: response.status().as_u16(), body })
    }
}

fn describe(error: ureq::Error) -> Error {
    match error {
        ureq::Error::NativeTls(_) => {
            Error::new(ErrorKind::Unreachable, "The server's certificate is not trusted, or it has no TLS.")
        }
        ureq::Error::BodyExceedsLimit(_) | ureq::Error::Protocol(_) => Error::unreadable(),
        _ => Error::unreachable(),
    }
}
