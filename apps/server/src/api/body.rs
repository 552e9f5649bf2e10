//! Reads a request's body.

use std::time::Duration;

use axum::body::{Body, Bytes, HttpBody};
use axum::extract::Request;
use axum::http::header;
use futures_util::StreamExt;
use grapnel_protocol::MOST_SAVE_BYTES;
use serde::de::DeserializeOwned;
use tokio::time::timeout;

use crate::refusal::Refusal;

/// The largest save, and the fields around it.
const MOST_BYTES: usize = MOST_SAVE_BYTES + 1024;
const TOO_LARGE: Refusal = Refusal::TooLarge { what: "A request", most_bytes: MOST_SAVE_BYTES };
const RECEIVE_TIME: Duration = Duration::from_secs(60);
const DISCARD_TIME: Duration = Duration::from_secs(1);

/// Takes in the whole body before anything is refused, since many clients read no answer until they have sent it.
pub async fn receive(request: Request) -> Result<Request, Refusal> {
    let (parts, body) = request.into_parts();
    let promised = body.size_hint().lower();
    if promised > MOST_BYTES as u64 && parts.headers.contains_key(header::EXPECT) {
        return Err(TOO_LARGE);
    }
    let mut chunks = body.into_data_stream();
    let read = async {
        let mut bytes = Vec::new();
        while promised.max(bytes.len() as u64) <= MOST_BYTES as u64 {
            let Some(chunk) = chunks.next().await else { return Some(Ok(bytes)) };
            bytes.extend_from_slice(&chunk.ok()?);
        }
        let _ = timeout(DISCARD_TIME, async { while let Some(Ok(_)) = chunks.next().await {} }).await;
        Some(Err(TOO_LARGE))
    };
    let bytes = timeout(RECEIVE_TIME, read).await.ok().flatten();
    let bytes = bytes.ok_or_else(|| Refusal::BadRequest("The request did not arrive whole.".into()))??;
    Ok(Request::from_parts(parts, Body::from(bytes)))
}

/// Reads JSON whatever the `Content-Type`, as `curl -d` gives another, and past the mark that some editors begin with.
pub fn parse<T: DeserializeOwned>(body: &Bytes) -> Result<T, Refusal> {
    let json = body.strip_prefix("\u{feff}".as_bytes()).unwrap_or(body);
    serde_json::from_slice(json)
        .map_err(|error| Refusal::BadRequest(format!("Cannot read the request: {error}.")))
}
