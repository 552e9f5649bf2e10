//! Signing in and out.

use std::sync::Arc;

use axum::body::Bytes;
use axum::extract::{FromRequestParts, State};
use axum::http::request::Parts;
use axum::http::{StatusCode, header};
use axum::{Extension, Json};
use serde_json::{Value, json};

use super::accounts::{Credentials, check_password};
use super::{Shared, body};
use crate::address::Address;
use crate::database::sql;
use crate::refusal::Refusal;
use crate::text::Name;
use crate::{Server, clock, secret};

/// Beyond this many for one account, the oldest end.
const MOST_SESSIONS: i64 = 100;

/// Who sent a request. It is the only way that a request names an account, so none can reach another's.
pub struct Session {
    pub account: i64,
    pub token_hash: String,
}

impl FromRequestParts<Arc<Server>> for Session {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, server: &Arc<Server>) -> Result<Self, Refusal> {
        let token_hash = secret::hash(bearer(parts).ok_or(Refusal::SignedOut)?);
        let find = sql!(
            "SELECT account FROM sessions WHERE token_hash = $1 AND expires > $2",
            token_hash.as_str(),
            clock::now(),
        );
        let account = server.database.row(find).await?.ok_or(Refusal::SignedOut)?.integer();
        Ok(Self { account, token_hash })
    }
}

fn bearer(parts: &Parts) -> Option<&str> {
    let (scheme, token) = parts.headers.get(header::AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then(|| token.trim())
}

pub async fn create(
    State(server): Shared,
    Extension(client): Extension<Address>,
    body: Bytes,
) -> Result<Json<Value>, Refusal> {
    let credentials: Credentials = body::parse(&body)?;
    let name = Name::parse(&credentials.name).or(Err(Refusal::WrongSignIn))?;
    let account =
        check_password(&server, client, &name, &credentials.password).await?.ok_or(Refusal::WrongSignIn)?;

    let (token, now) = (secret::new(), clock::now());
    let expires = now + clock::millis(server.options.session_life);
    let statements = [
        // This locks the account's row, so a change of password either stops this session or sees it and ends it.
        sql!(
            "UPDATE accounts SET signed_in = $3 WHERE id = $1 AND password_hash = $2",
            account.id,
            account.password_hash,
            now,
        ),
        sql!(
            "DELETE FROM sessions WHERE account = $1 AND token_hash NOT IN
             (SELECT token_hash FROM sessions WHERE account = $1 ORDER BY expires DESC LIMIT $2)",
            account.id,
            MOST_SESSIONS - 1,
        ),
        sql!(
            "INSERT INTO sessions (token_hash, account, expires) VALUES ($1, $2, $3)",
            secret::hash(&token),
            account.id,
            expires,
        ),
    ];
    if !server.database.change(statements).await? {
        return Err(Refusal::WrongSignIn);
    }
    Ok(Json(json!({ "token": token, "name": account.name, "expires": expires / clock::SECOND })))
}

pub async fn delete(State(server): Shared, session: Session) -> Result<StatusCode, Refusal> {
    server.database.change([sql!("DELETE FROM sessions WHERE token_hash = $1", session.token_hash)]).await?;
    Ok(StatusCode::NO_CONTENT)
}
