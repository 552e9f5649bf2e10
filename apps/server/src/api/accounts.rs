//! Making an account, changing its password, and deleting it.

use axum::body::Bytes;
use axum::extract::State;
use axum::http::StatusCode;
use axum::{Extension, Json};
use serde::Deserialize;
use serde_json::{Value, json};

use super::sessions::Session;
use super::{Shared, body};
use crate::address::Address;
use crate::database::sql;
use crate::password::Password;
use crate::refusal::Refusal;
use crate::text::Name;
use crate::{Server, clock, secret};

#[derive(Deserialize)]
pub struct Credentials {
    pub name: String,
    pub password: String,
}

#[derive(Deserialize)]
struct PasswordChange {
    password: String,
    new_password: String,
}

#[derive(Deserialize)]
struct Confirmation {
    password: String,
}

/// An account whose password has just been given.
pub struct Account {
    pub id: i64,
    pub name: String,
    /// What is done on the strength of the password must check that this is still the account's.
    pub password_hash: String,
}

/// Gives the account, or nothing if the name or the password is wrong.
pub async fn check_password(
    server: &Server,
    client: Address,
    name: &Name,
    password: &str,
) -> Result<Option<Account>, Refusal> {
    // One who is locked out costs no hash.
    server.limits.guess_password(client, name, true)?;
    let find = sql!("SELECT id, name, password_hash FROM accounts WHERE name_key = $1", name.key());
    let mut found = None;
    // An unknown name is answered sooner, which tells no more than trying to register it.
    if let (Some(mut row), Ok(password)) = (server.database.row(find).await?, Password::parse(password)) {
        let account = Account { id: row.integer(), name: row.text(), password_hash: row.text() };
        server.limits.password_checks.take(client)?;
        found = server.hasher.matches(password, account.password_hash.clone()).await?.then_some(account);
    }
    server.limits.guess_password(client, name, found.is_some())?;
    Ok(found)
}

/// Asks one who is signed in for the password again, so that a stolen token cannot take the account.
async fn confirm(
    server: &Server,
    client: Address,
    session: &Session,
    password: &str,
) -> Result<Account, Refusal> {
    let find = sql!("SELECT name FROM accounts WHERE id = $1", session.account);
    let name = Name::parse(&server.database.row(find).await?.ok_or(Refusal::SignedOut)?.text())?;
    let account = check_password(server, client, &name, password).await?;
    account.filter(|account| account.id == session.account).ok_or(Refusal::WrongPassword)
}

pub async fn create(
    State(server): Shared,
    Extension(client): Extension<Address>,
    body: Bytes,
) -> Result<(StatusCode, Json<Value>), Refusal> {
    let credentials: Credentials = body::parse(&body)?;
    let (name, password) = (Name::parse(&credentials.name)?, Password::parse(&credentials.password)?);
    server.limits.new_accounts.take(client)?;
    let insert = sql!(
        "INSERT INTO accounts (id, name, name_key, password_hash, signed_in) VALUES ($1, $2, $3, $4, $5)
         ON CONFLICT (name_key) DO NOTHING",
        secret::random_id(),
        name.as_str(),
        name.key(),
        server.hasher.hash(password).await?,
        clock::now(),
    );
    if !server.database.change([insert]).await? {
        return Err(Refusal::NameTaken);
    }
    Ok((StatusCode::CREATED, Json(json!({ "name": name }))))
}

pub async fn change_password(
    State(server): Shared,
    Extension(client): Extension<Address>,
    session: Session,
    body: Bytes,
) -> Result<StatusCode, Refusal> {
    let change: PasswordChange = body::parse(&body)?;
    let new_password = Password::parse(&change.new_password)?;
    let account = confirm(&server, client, &session, &change.password).await?;
    let statements = [
        sql!(
            "UPDATE accounts SET password_hash = $3 WHERE id = $1 AND password_hash = $2",
            account.id,
            account.password_hash,
            server.hasher.hash(new_password).await?,
        ),
        sql!("DELETE FROM sessions WHERE account = $1 AND token_hash <> $2", account.id, session.token_hash),
    ];
    server.database.change(statements).await?.then_some(StatusCode::NO_CONTENT).ok_or(Refusal::WrongPassword)
}

pub async fn delete(
    State(server): Shared,
    Extension(client): Extension<Address>,
    session: Session,
    body: Bytes,
) -> Result<StatusCode, Refusal> {
    let confirmation: Confirmation = body::parse(&body)?;
    let account = confirm(&server, client, &session, &confirmation.password).await?;
    // The schema deletes its sessions and saves with it.
    let delete =
        sql!("DELETE FROM accounts WHERE id = $1 AND password_hash = $2", account.id, account.password_hash);
    server.database.change([delete]).await?.then_some(StatusCode::NO_CONTENT).ok_or(Refusal::WrongPassword)
}
