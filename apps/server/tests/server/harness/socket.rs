//! A client of the lobbies. It speaks plain JSON, so that a change to the shared types cannot go unseen.

use axum::body::Bytes;
use futures_util::{SinkExt, StreamExt};
use serde_json::{Value, json};
use tokio::net::TcpStream;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use tokio::time::timeout;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::client::IntoClientRequest;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::{WebSocketStream, client_async_with_config};

use super::{Client, PATIENCE};

/// Answers pings by itself, as a browser does. Dropping it cuts the connection.
pub struct Socket {
    outgoing: UnboundedSender<Message>,
    incoming: UnboundedReceiver<Message>,
}

/// One who has been welcomed.
pub struct Player {
    pub socket: Socket,
    pub welcome: Value,
    /// The latest that has been read.
    pub lobby: Value,
}

impl Client {
    pub async fn bare_socket(&self) -> WebSocketStream<TcpStream> {
        let mut request = format!("ws://{}/api/lobby", self.address).into_client_request().unwrap();
        request.headers_mut().extend(self.headers.clone());
        let stream = TcpStream::connect(self.address).await.unwrap();
        stream.set_nodelay(true).unwrap();
        let config = WebSocketConfig::default().read_buffer_size(2048);
        client_async_with_config(request, stream, Some(config)).await.unwrap().0
    }

    pub async fn open(&self, first: impl Into<Message>) -> Socket {
        let mut stream = self.bare_socket().await;
        let ((outgoing, mut to_send), (received, incoming)) = (unbounded_channel(), unbounded_channel());
        outgoing.send(first.into()).unwrap();
        tokio::spawn(async move {
            loop {
                tokio::select! {
                    message = to_send.recv() => match message {
                        Some(message) => drop(stream.send(message).await),
                        None => break,
                    },
                    message = stream.next() => match message {
                        Some(Ok(Message::Ping(_))) => {}
                        Some(Ok(message)) => drop(received.send(message)),
                        _ => break,
                    },
                }
            }
        });
        Socket { outgoing, incoming }
    }

    pub async fn create(&self, name: &str, capacity: u8) -> Socket {
        self.open(
            json!({ "type": "create", "game": "tale/1", "name": name, "capacity": capacity }).to_string(),
        )
        .await
    }

    pub async fn join(&self, name: &str, code: &str) -> Socket {
        self.open(json!({ "type": "join", "game": "tale/1", "name": name, "code": code }).to_string()).await
    }

    pub async fn rejoin(&self, welcome: &Value) -> Socket {
        self.open(
            json!({ "type": "rejoin", "code": welcome["code"], "secret": welcome["secret"] }).to_string(),
        )
        .await
    }
}

impl Socket {
    pub fn send(&self, message: impl Into<Message>) {
        let _ = self.outgoing.send(message.into());
    }

    pub async fn next(&mut self) -> Message {
        timeout(PATIENCE, self.incoming.recv()).await.expect("nothing came").expect("the connection was cut")
    }

    pub async fn next_json(&mut self) -> Value {
        serde_json::from_str(self.next().await.to_text().unwrap()).unwrap()
    }

    pub async fn welcomed(mut self) -> Player {
        let welcome = self.next_json().await;
        assert_eq!(welcome["type"], "welcome", "{welcome}");
        let lobby = self.next_json().await;
        assert_eq!(lobby["type"], "lobby", "{lobby}");
        Player { socket: self, welcome, lobby }
    }

    /// Reads to the close, and gives its code with the last error before it.
    pub async fn closed(mut self) -> (u16, String) {
        let mut error = String::new();
        loop {
            match self.next().await {
                Message::Close(frame) => return (frame.unwrap().code.into(), error),
                Message::Text(text) => {
                    if let Some(word) = serde_json::from_str::<Value>(&text).unwrap()["error"].as_str() {
                        error = word.into();
                    }
                }
                _ => {}
            }
        }
    }

    pub async fn expect_close(self, code: u16, error: &str) {
        assert_eq!(self.closed().await, (code, error.into()));
    }
}

impl Player {
    pub fn code(&self) -> &str {
        self.welcome["code"].as_str().unwrap()
    }

    pub fn say(&self, message: Value) {
        self.socket.send(message.to_string());
    }

    pub fn relay(&self, to: u8, payload: &[u8]) {
        self.socket.send([&[to], payload].concat());
    }

    /// The next message that is not the lobby.
    pub async fn next(&mut self) -> Message {
        loop {
            match self.socket.next().await {
                Message::Text(text) if text.starts_with(r#"{"type":"lobby""#) => {
                    self.lobby = serde_json::from_str(&text).unwrap();
                }
                other => return other,
            }
        }
    }

    pub async fn heard(&mut self) -> Value {
        serde_json::from_str(self.next().await.to_text().unwrap()).unwrap()
    }

    pub async fn relayed(&mut self) -> Bytes {
        match self.next().await {
            Message::Binary(bytes) => bytes,
            other => panic!("{other:?}"),
        }
    }

    /// Reads until the lobby is as wanted.
    pub async fn until(&mut self, is_wanted: impl Fn(&Value) -> bool) {
        while !is_wanted(&self.lobby) {
            self.lobby = self.socket.next_json().await;
            assert_eq!(self.lobby["type"], "lobby", "{}", self.lobby);
        }
    }

    /// Shows that the server has dealt with all that this player sent, and has nothing else for them.
    pub async fn expect_quiet(&mut self) {
        self.say(json!({ "type": "ping" }));
        assert_eq!(self.next().await, Message::text(r#"{"type":"pong"}"#));
    }
}
