//! Every way that the server says no, over HTTP or a WebSocket.

use std::time::Duration;

use axum::Json;
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use grapnel_protocol::{
    FEWEST_PASSWORD_CHARACTERS, FromServer, MOST_NAME_CHARACTERS, MOST_PASSWORD_CHARACTERS, close,
};
use serde_json::json;

use crate::database::Unavailable;

#[derive(Clone, Debug, PartialEq)]
pub enum Refusal {
    /// Holds the sentence that says what is wrong.
    BadRequest(String),
    TooLarge {
        what: &'static str,
        most_bytes: usize,
    },
    /// Holds how long to wait.
    TooFast(Duration),
    NotFound,
    WrongMethod,
    Busy,
    Stopping,
    Unavailable,

    BadName,
    BadPassword,
    NameTaken,
    WrongSignIn,
    /// From one who is signed in, and stays so.
    WrongPassword,
    SignedOut,
    NoSave,
    /// Holds the save's present revision.
    Stale(i64),
    AccountFull,

    CrowdedAddress,
    NoLobby,
    NoPlace,
    WrongGame,
    LobbyFull,
    LobbyLocked,
    NotHost,
    NotReady,
    NoPlayer,
    Replaced,
    Kicked,
    Expired,
    ConnectionLost,
}

impl Refusal {
    /// A word for programs, and a sentence for the player.
    fn describe(&self) -> (&'static str, String) {
        let plain = |word, sentence: &str| (word, sentence.to_owned());
        match self {
            Self::BadRequest(sentence) => plain("bad_request", sentence),
            Self::TooLarge { what, most_bytes } => {
                ("too_large", format!("{what} can be at most {} kB.", most_bytes / 1024))
            }
            Self::TooFast(wait) => {
                ("too_fast", format!("Too many at once. Try again in {} s.", seconds(*wait)))
            }
            Self::NotFound => plain("not_found", "The server has no such request."),
            Self::WrongMethod => plain("wrong_method", "That request takes another HTTP method."),
            Self::Busy => plain("unavailable", "The server is busy. Try again soon."),
            Self::Stopping => plain("unavailable", "The server is stopping. Try again soon."),
            Self::Unavailable => {
                plain("unavailable", "The server's database does not answer. Try again soon.")
            }
            Self::BadName => (
                "bad_name",
                format!("A name has 1 to {MOST_NAME_CHARACTERS} characters, all of them visible."),
            ),
            Self::BadPassword => (
                "bad_password",
                format!(
                    "A password has {FEWEST_PASSWORD_CHARACTERS} to {MOST_PASSWORD_CHARACTERS} characters."
                ),
            ),
            Self::NameTaken => plain("name_taken", "That name is taken."),
            Self::WrongSignIn => plain("wrong_password", "The name or the password is wrong."),
            Self::WrongPassword => plain("wrong_password", "The password is wrong."),
            Self::SignedOut => plain("signed_out", "You are not signed in."),
            Self::NoSave => plain("not_found", "There is no such save."),
            Self::Stale(_) => plain("stale", "The save has changed since it was read."),
            Self::AccountFull => plain("account_full", "This account has no room for more saves."),
            Self::CrowdedAddress => plain("too_fast", "Too many players are connected from your address."),
            Self::NoLobby => plain("no_lobby", "No lobby has that code."),
            Self::NoPlace => plain("no_place", "Your place in the lobby is gone."),
            Self::WrongGame => plain("wrong_game", "That lobby is for another game or version."),
            Self::LobbyFull => plain("lobby_full", "That lobby is full."),
            Self::LobbyLocked => plain("lobby_locked", "The host has locked that lobby."),
            Self::NotHost => plain("not_host", "Only the host can do that."),
            Self::NotReady => plain("not_ready", "Not everyone is ready."),
            Self::NoPlayer => plain("no_player", "There is no such other player here."),
            Self::Replaced => plain("replaced", "You have rejoined from somewhere else."),
            Self::Kicked => plain("kicked", "The host has removed you from the lobby."),
            Self::Expired => plain("expired", "The lobby has expired."),
            Self::ConnectionLost => plain("unavailable", "The connection to the lobby was lost."),
        }
    }

    fn status(&self) -> StatusCode {
        match self {
            Self::WrongSignIn | Self::SignedOut => StatusCode::UNAUTHORIZED,
            Self::WrongPassword => StatusCode::FORBIDDEN,
            Self::NotFound | Self::NoSave => StatusCode::NOT_FOUND,
            Self::WrongMethod => StatusCode::METHOD_NOT_ALLOWED,
            Self::NameTaken | Self::Stale(_) => StatusCode::CONFLICT,
            Self::TooLarge { .. } | Self::AccountFull => StatusCode::PAYLOAD_TOO_LARGE,
            Self::TooFast(_) => StatusCode::TOO_MANY_REQUESTS,
            Self::Busy | Self::Unavailable => StatusCode::SERVICE_UNAVAILABLE,
            _ => StatusCode::BAD_REQUEST,
        }
    }

    /// The code that ends a WebSocket for this reason.
    pub fn close_code(&self) -> u16 {
        match self {
            Self::BadRequest(_) | Self::TooLarge { .. } => close::BAD_MESSAGE,
            Self::TooFast(_) | Self::CrowdedAddress => close::TOO_FAST,
            Self::Busy | Self::Stopping | Self::Unavailable | Self::ConnectionLost => close::TRY_AGAIN,
            Self::Replaced => close::REPLACED,
            Self::Kicked => close::KICKED,
            Self::Expired => close::EXPIRED,
            _ => close::REFUSED,
        }
    }

    pub fn to_message(&self) -> FromServer {
        let (word, message) = self.describe();
        FromServer::Error { error: word.into(), message }
    }
}

fn seconds(wait: Duration) -> u64 {
    wait.as_secs() + 1
}

impl From<Unavailable> for Refusal {
    fn from(_: Unavailable) -> Self {
        Self::Unavailable
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let (word, message) = self.describe();
        let mut body = json!({ "error": word, "message": message });
        if let Self::Stale(revision) = self {
            body["revision"] = revision.into();
        }
        let mut response = (self.status(), Json(body)).into_response();
        if let Self::TooFast(wait) = self {
            response.headers_mut().insert(header::RETRY_AFTER, seconds(wait).into());
        }
        if self.status() == StatusCode::UNAUTHORIZED {
            response.headers_mut().insert(header::WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
        }
        response
    }
}
