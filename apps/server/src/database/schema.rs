//! The tables, as the steps that lead to them. A step that has been released is never changed: add another.

use anyhow::{Context, Result};

pub const PREPARE: &str = "CREATE TABLE IF NOT EXISTS migrations (version BIGINT PRIMARY KEY)";
pub const VERSION: &str = "SELECT COALESCE(MAX(version), 0) FROM migrations";
/// PostgreSQL announces the new state of each lobby here, in the transaction that changes it.
pub const LOBBIES_CHANNEL: &str = "grapnel_lobbies";

#[derive(PartialEq)]
pub enum Dialect {
    Sqlite,
    Postgres,
}

struct Migration {
    both: &'static str,
    postgres: &'static str,
}

/// Times are milliseconds since 1970.
const MIGRATIONS: [Migration; 1] = [Migration {
    both: "
        CREATE TABLE accounts (
            id BIGINT PRIMARY KEY,
            name TEXT NOT NULL,
            name_key TEXT NOT NULL UNIQUE,
            password_hash TEXT NOT NULL,
            signed_in BIGINT NOT NULL
        );
        CREATE TABLE sessions (
            token_hash TEXT PRIMARY KEY,
            account BIGINT NOT NULL REFERENCES accounts (id) ON DELETE CASCADE,
            expires BIGINT NOT NULL
        );
        CREATE INDEX sessions_by_account ON sessions (account);
        CREATE INDEX sessions_by_expiry ON sessions (expires);
        CREATE TABLE saves (
            account BIGINT NOT NULL REFERENCES accounts (id) ON DELETE CASCADE,
            campaign TEXT NOT NULL,
            slot TEXT NOT NULL,
            revision BIGINT NOT NULL,
            bytes BIGINT NOT NULL,
            updated BIGINT NOT NULL,
            data TEXT NOT NULL,
            PRIMARY KEY (account, campaign, slot)
        );
        CREATE INDEX save_sizes ON saves (account, campaign, slot, bytes);
        CREATE TABLE lobbies (
            code TEXT PRIMARY KEY,
            revision BIGINT NOT NULL,
            expires BIGINT NOT NULL,
            state TEXT NOT NULL
        );
        CREATE TABLE servers (
            id BIGINT PRIMARY KEY,
            expires BIGINT NOT NULL
        );",
    postgres: "
        CREATE FUNCTION announce_lobby() RETURNS trigger LANGUAGE plpgsql AS
            $$ BEGIN PERFORM pg_notify('grapnel_lobbies', NEW.state); RETURN NULL; END $$;
        CREATE TRIGGER announce AFTER UPDATE ON lobbies FOR EACH ROW EXECUTE FUNCTION announce_lobby();",
}];

/// The SQL that brings a database from `version` up to date.
pub fn upgrade(version: i64, dialect: Dialect) -> Result<String> {
    let pending = MIGRATIONS.get(version as usize..).with_context(|| {
        format!(
            "a newer server has made its schema version {version}, and this one knows {}",
            MIGRATIONS.len()
        )
    })?;
    let mut script = String::new();
    for (migration, version) in pending.iter().zip(version + 1..) {
        script += migration.both;
        if dialect == Dialect::Postgres {
            script += migration.postgres;
        }
        script += &format!("INSERT INTO migrations VALUES ({version});");
    }
    Ok(script)
}
