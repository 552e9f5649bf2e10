//! A client of the requests, on one connection that it keeps.

use std::net::SocketAddr;

use axum::body::{Body, Bytes};
use axum::http::{HeaderMap, Request};
use hyper::client::conn::http1::{SendRequest, handshake};
use hyper_util::rt::TokioIo;
use serde_json::{Value, json};
use tokio::net::TcpStream;
use tokio::time::timeout;

use super::PATIENCE;

pub const PASSWORD: &str = "correct horse battery";

pub struct Client {
    pub address: SocketAddr,
    /// Sent with every request.
    pub headers: HeaderMap,
    sender: Option<SendRequest<Body>>,
}

#[derive(Debug)]
pub struct Reply {
    pub status: u16,
    pub headers: HeaderMap,
    pub body: Bytes,
}

impl Reply {
    pub fn json(&self) -> Value {
        serde_json::from_slice(&self.body).unwrap_or_else(|_| panic!("{self:?}"))
    }

    #[track_caller]
    pub fn expect(self, status: u16) -> Self {
        assert_eq!(self.status, status, "{self:?}");
        self
    }

    #[track_caller]
    pub fn expect_refusal(self, status: u16, error: &str) -> Self {
        assert_eq!(self.json()["error"], error);
        assert!(self.json()["message"].as_str().unwrap().ends_with('.'));
        self.expect(status)
    }
}

impl Client {
    pub fn new(address: SocketAddr) -> Self {
        Self { address, headers: HeaderMap::new(), sender: None }
    }

    pub fn with(mut self, header: &'static str, value: &str) -> Self {
        self.headers.insert(header, value.parse().unwrap());
        self
    }

    /// The same player, on a new connection.
    pub fn at(&self, address: SocketAddr) -> Self {
        Self { address, headers: self.headers.clone(), sender: None }
    }

    pub async fn try_request(&mut self, method: &str, path: &str, body: Body) -> anyhow::Result<Reply> {
        let mut request =
            Request::builder().method(method).uri(path).header("host", "localhost").body(body)?;
        request.headers_mut().extend(self.headers.clone());
        let mut sender = match self.sender.take() {
            Some(sender) if !sender.is_closed() => sender,
            _ => {
                let stream = TcpStream::connect(self.address).await?;
                stream.set_nodelay(true)?;
                let (sender, connection) = handshake(TokioIo::new(stream)).await?;
                tokio::spawn(connection);
                sender
            }
        };
        sender.ready().await?;
        let (parts, body) = timeout(PATIENCE, sender.send_request(request)).await??.into_parts();
        let body = axum::body::to_bytes(Body::new(body), usize::MAX).await?;
        self.sender = Some(sender);
        Ok(Reply { status: parts.status.as_u16(), headers: parts.headers, body })
    }

    pub async fn request(&mut self, method: &str, path: &str, body: impl ToString) -> Reply {
        self.try_request(method, path, body.to_string().into()).await.unwrap()
    }

    pub async fn get(&mut self, path: &str) -> Reply {
        self.request("GET", path, "").await
    }

    pub async fn register(&mut self, name: &str, password: &str) -> Reply {
        self.request("POST", "/api/accounts", json!({ "name": name, "password": password })).await
    }

    /// Keeps the token, if it gets one.
    pub async fn sign_in(&mut self, name: &str, password: &str) -> Reply {
        let reply =
            self.request("POST", "/api/sessions", json!({ "name": name, "password": password })).await;
        if let Some(token) = reply.json()["token"].as_str() {
            self.headers.insert("authorization", format!("Bearer {token}").parse().unwrap());
        }
        reply
    }

    /// Makes an account and signs in.
    pub async fn new_account(mut self, name: &str) -> Self {
        self.register(name, PASSWORD).await.expect(201);
        self.sign_in(name, PASSWORD).await.expect(200);
        self
    }

    pub async fn save(&mut self, slot: &str, revision: u64, data: impl Into<Value>) -> Reply {
        let body = json!({ "revision": revision, "data": data.into() });
        self.request("PUT", &format!("/api/saves/tale/{slot}"), body).await
    }

    pub async fn load(&mut self, slot: &str) -> Reply {
        self.get(&format!("/api/saves/tale/{slot}")).await
    }
}
