//! Cloud saves. Each write names the revision that it replaces, so none overwrites what its sender has not seen.

use axum::Json;
use axum::body::Bytes;
use axum::extract::rejection::PathRejection;
use axum::extract::{Path, State};
use axum::http::header;
use axum::response::{IntoResponse, Response};
use grapnel_protocol::MOST_SAVE_BYTES;
use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::sessions::Session;
use super::{Shared, body};
use crate::database::{Row, sql};
use crate::refusal::Refusal;
use crate::{Server, clock};

const MOST_KEY_CHARACTERS: usize = 64;
const MOST_ACCOUNT_BYTES: i64 = 32 * 1024 * 1024;
/// What each save counts for beside its data, so that their number has a limit too.
const OVERHEAD_BYTES: i64 = 4096;

/// The condition that a save of `$4` bytes fits in the account `$1` with all its others.
macro_rules! fits {
    () => {
        "$4 + $7 + (SELECT COALESCE(SUM(other.bytes + $7), 0) FROM saves AS other
                    WHERE other.account = $1 AND NOT (other.campaign = $2 AND other.slot = $3)) <= $8"
    };
}

const INSERT: &str = concat!(
    "INSERT INTO saves (account, campaign, slot, bytes, updated, data, revision)
     SELECT id, $2, $3, $4, $5, $6, $9 + 1 FROM accounts WHERE id = $1 AND ",
    fits!(),
    " ON CONFLICT DO NOTHING"
);

const UPDATE: &str = concat!(
    "UPDATE saves SET bytes = $4, updated = $5, data = $6, revision = revision + 1
     WHERE account = $1 AND campaign = $2 AND slot = $3 AND revision = $9 AND ($4 <= bytes OR ",
    fits!(),
    ")"
);

#[derive(Deserialize)]
struct Save {
    revision: u64,
    data: Box<RawValue>,
}

/// Checks the campaign, or the campaign and the slot, that a path names.
fn keys<const N: usize>(path: Result<Path<[String; N]>, PathRejection>) -> Result<[String; N], Refusal> {
    let is_key = |key: &String| {
        (1..=MOST_KEY_CHARACTERS).contains(&key.chars().count()) && !key.chars().any(char::is_control)
    };
    path.ok().map(|Path(keys)| keys).filter(|keys| keys.iter().all(is_key)).ok_or_else(|| {
        Refusal::BadRequest(format!(
            "A campaign or a slot is named by 1 to {MOST_KEY_CHARACTERS} printable characters."
        ))
    })
}

pub async fn put(
    State(server): Shared,
    session: Session,
    path: Result<Path<[String; 2]>, PathRejection>,
    body: Bytes,
) -> Result<Json<Value>, Refusal> {
    let [campaign, slot] = keys(path)?;
    let save: Save = body::parse(&body)?;
    let data = String::from(Box::<str>::from(save.data));
    if data.len() > MOST_SAVE_BYTES {
        return Err(Refusal::TooLarge { what: "A save", most_bytes: MOST_SAVE_BYTES });
    }
    let replaced = i64::try_from(save.revision).unwrap_or(i64::MAX);
    let write = sql!(
        if replaced == 0 { INSERT } else { UPDATE },
        session.account,
        campaign.as_str(),
        slot.as_str(),
        data.len() as i64,
        clock::now(),
        data,
        OVERHEAD_BYTES,
        MOST_ACCOUNT_BYTES,
        replaced,
    );
    if server.database.change([write]).await? {
        return Ok(Json(json!({ "revision": replaced + 1 })));
    }
    let find = sql!(
        "SELECT revision FROM saves WHERE account = $1 AND campaign = $2 AND slot = $3",
        session.account,
        campaign,
        slot,
    );
    let present = server.database.row(find).await?.map_or(0, |mut row| row.integer());
    Err(if present == replaced { Refusal::AccountFull } else { Refusal::Stale(present) })
}

pub async fn get(
    State(server): Shared,
    session: Session,
    path: Result<Path<[String; 2]>, PathRejection>,
) -> Result<Response, Refusal> {
    let [campaign, slot] = keys(path)?;
    let find = sql!(
        "SELECT revision, data FROM saves WHERE account = $1 AND campaign = $2 AND slot = $3",
        session.account,
        campaign,
        slot,
    );
    let mut row = server.database.row(find).await?.ok_or(Refusal::NoSave)?;
    // The data was checked as JSON when it came, and goes back byte for byte.
    let body = format!(r#"{{"revision":{},"data":{}}}"#, row.integer(), row.text());
    Ok(([(header::CONTENT_TYPE, "application/json")], body).into_response())
}

pub async fn list_all(State(server): Shared, session: Session) -> Result<Json<Value>, Refusal> {
    listing(&server, &session, "").await
}

pub async fn list(
    State(server): Shared,
    session: Session,
    path: Result<Path<[String; 1]>, PathRejection>,
) -> Result<Json<Value>, Refusal> {
    let [campaign] = keys(path)?;
    listing(&server, &session, &campaign).await
}

/// Lists one campaign's saves, or all if its name is empty.
async fn listing(server: &Server, session: &Session, campaign: &str) -> Result<Json<Value>, Refusal> {
    let find = sql!(
        "SELECT campaign, slot, revision, bytes, updated FROM saves
         WHERE account = $1 AND $2 IN ('', campaign) ORDER BY campaign, slot",
        session.account,
        campaign,
    );
    let describe = |mut row: Row| {
        let (campaign, slot) = (row.text(), row.text());
        let (revision, bytes, updated) = (row.integer(), row.integer(), row.integer() / clock::SECOND);
        json!({ "campaign": campaign, "slot": slot, "revision": revision, "bytes": bytes, "updated": updated })
    };
    let saves: Value = server.database.rows(find).await?.into_iter().map(describe).collect();
    Ok(Json(json!({ "saves": saves })))
}
