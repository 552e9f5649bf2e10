//! One way to run SQL on SQLite and on PostgreSQL.
//!
//! Every column is a `BIGINT` or a `TEXT` that is never null, and statements keep to what both understand.

mod postgres;
mod schema;
mod sqlite;

use std::path::PathBuf;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

pub use self::postgres::{Heard, Postgres};
pub use self::schema::LOBBIES_CHANNEL;
use self::sqlite::Sqlite;
use crate::clock;

/// How long a statement may take, with its wait for a turn.
const PATIENCE: Duration = Duration::from_secs(5);
/// An outage fails every request, but is logged only this often.
const LOG_PERIOD: Duration = Duration::from_secs(10);

#[derive(Clone)]
pub enum Location {
    File(PathBuf),
    /// This may hold a password, so it is never printed.
    Url(String),
}

pub enum Value {
    Integer(i64),
    Text(String),
}

impl From<i64> for Value {
    fn from(integer: i64) -> Self {
        Self::Integer(integer)
    }
}

impl From<String> for Value {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

/// SQL with the values of `$1`, `$2` and so on. The SQL is static, so nothing that a player sends can become part of it.
pub struct Statement {
    pub sql: &'static str,
    pub values: Vec<Value>,
}

/// Makes a [`Statement`].
macro_rules! sql {
    ($sql:expr $(, $value:expr)* $(,)?) => {
        $crate::database::Statement { sql: $sql, values: vec![$($value.into()),*] }
    };
}
pub(crate) use sql;

/// Gives a row's columns in their order.
pub struct Row(std::vec::IntoIter<Value>);

impl Row {
    pub fn integer(&mut self) -> i64 {
        let Some(Value::Integer(integer)) = self.0.next() else { panic!("the next column is no integer") };
        integer
    }

    pub fn text(&mut self) -> String {
        let Some(Value::Text(text)) = self.0.next() else { panic!("the next column is no text") };
        text
    }
}

/// The database failed, and the log says why. A change may or may not have been made.
#[derive(Debug)]
pub struct Unavailable;

pub enum Database {
    Sqlite(Sqlite),
    Postgres(Box<Postgres>),
}

impl Database {
    /// Opens a database, and brings its schema up to date.
    pub async fn open(location: &Location) -> Result<Self> {
        Ok(match location {
            Location::File(file) => {
                Self::Sqlite(Sqlite::open(file).with_context(|| format!("cannot open {}", file.display()))?)
            }
            Location::Url(url) => Self::Postgres(Box::new(
                Postgres::open(url).await.context("cannot open the PostgreSQL database")?,
            )),
        })
    }

    pub async fn rows(&self, statement: Statement) -> Result<Vec<Row>, Unavailable> {
        let rows = match self {
            Self::Sqlite(sqlite) => sqlite.read(statement).await,
            Self::Postgres(postgres) => postgres.read(statement).await,
        };
        Ok(rows.map_err(report)?.into_iter().map(|values| Row(values.into_iter())).collect())
    }

    pub async fn row(&self, statement: Statement) -> Result<Option<Row>, Unavailable> {
        Ok(self.rows(statement).await?.pop())
    }

    /// Runs the first statement, and the others if that changed a row, as one transaction.
    ///
    /// Gives whether it did, once the change is on the disk.
    pub async fn change(&self, statements: impl Into<Vec<Statement>>) -> Result<bool, Unavailable> {
        let changed = match self {
            Self::Sqlite(sqlite) => sqlite.change(statements.into()).await,
            Self::Postgres(postgres) => postgres.change(statements.into()).await,
        };
        changed.map_err(report)
    }

    pub async fn check(&self) -> Result<(), Unavailable> {
        self.row(sql!(schema::VERSION)).await.map(drop)
    }

    /// Empties SQLite's log into its file, so that a copy of that alone is whole.
    pub async fn close(&self) {
        if let Self::Sqlite(_) = self {
            let _ = self.row(sql!("PRAGMA wal_checkpoint(TRUNCATE)")).await;
        }
    }

    /// Only frees space, since readers check the time themselves. So a failure can wait for the next call.
    pub async fn delete_expired(&self) {
        let deletions = [
            "DELETE FROM sessions WHERE expires <= $1",
            "DELETE FROM lobbies WHERE expires <= $1",
            "DELETE FROM servers WHERE expires <= $1",
        ];
        for deletion in deletions {
            let _ = self.change([sql!(deletion, clock::now())]).await;
        }
    }
}

/// Logs a failure of the database.
pub fn report(error: anyhow::Error) -> Unavailable {
    static LAST: Mutex<Option<Instant>> = Mutex::new(None);
    let mut last = LAST.lock().unwrap();
    if last.is_none_or(|last| last.elapsed() >= LOG_PERIOD) {
        *last = Some(Instant::now());
        eprintln!("the database failed: {error:#}");
    }
    Unavailable
}
