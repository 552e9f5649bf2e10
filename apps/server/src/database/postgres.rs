//! PostgreSQL, through a pool that replaces the connections it loses.

use std::convert::Infallible;
use std::future::poll_fn;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use deadpool_postgres::{Client, GenericClient, Manager, Pool, PoolError};
use postgres_native_tls::MakeTlsConnector;
use tokio::time::{Instant, sleep, timeout, timeout_at};
use tokio_postgres::config::SslMode;
use tokio_postgres::types::{ToSql, Type};
use tokio_postgres::{AsyncMessage, Config, Row};

use super::schema::{self, Dialect};
use super::{PATIENCE, Statement, Value};

const CONNECTIONS: usize = 12;
const NO_ANSWER: &str = "PostgreSQL does not answer";
/// Any number will do, as long as all copies lock the same.
const MIGRATION_LOCK: i64 = i64::from_be_bytes(*b"grapnel ");
/// A connection that only listens would not otherwise find out that the network has lost it.
const PROBE_PERIOD: Duration = Duration::from_secs(5);

pub struct Postgres {
    config: Config,
    tls: MakeTlsConnector,
    pool: Pool,
}

/// What a listener is told.
pub enum Heard<'a> {
    /// Nothing is missed from here on.
    Listening,
    Notification {
        channel: &'a str,
        payload: &'a str,
    },
}

impl Postgres {
    pub async fn open(url: &str) -> Result<Self> {
        let is_postgres = url.starts_with("postgres://") || url.starts_with("postgresql://");
        ensure!(is_postgres, "its URL must begin with postgres://. For SQLite, give a file's path");
        let config: Config = url.parse()?;
        // `prefer` would accept no TLS at all, so refusing Debian's self-signed certificate would protect nothing.
        let is_optional = config.get_ssl_mode() == SslMode::Prefer;
        let tls = native_tls::TlsConnector::builder().danger_accept_invalid_certs(is_optional).build()?;
        let tls = MakeTlsConnector::new(tls);
        let pool = Pool::builder(Manager::new(config.clone(), tls.clone())).max_size(CONNECTIONS).build()?;

        let (mut client, connection) =
            timeout(PATIENCE, config.connect(tls.clone())).await.context(NO_ANSWER)??;
        tokio::spawn(connection);
        let migration = client.transaction().await?;
        migration.execute("SELECT pg_advisory_xact_lock($1)", &[&MIGRATION_LOCK]).await?;
        migration.batch_execute(schema::PREPARE).await?;
        let version = migration.query_one(schema::VERSION, &[]).await?.try_get(0)?;
        migration.batch_execute(&schema::upgrade(version, Dialect::Postgres)?).await?;
        migration.commit().await?;
        Ok(Self { config, tls, pool })
    }

    pub async fn read(&self, statement: Statement) -> Result<Vec<Vec<Value>>> {
        let (client, deadline) = self.client().await?;
        let query =
            async { Ok(client.query(&prepare(&client, &statement).await?, &values(&statement)).await?) };
        let rows = timeout_at(deadline, query).await.ok();
        finish(client, rows)?.iter().map(columns).collect()
    }

    pub async fn change(&self, statements: Vec<Statement>) -> Result<bool> {
        let (mut client, deadline) = self.client().await?;
        let changed = timeout_at(deadline, change(&mut client, &statements)).await.ok();
        finish(client, changed)
    }

    /// Sends notifications in one transaction, so that they arrive together and in order. No two may be equal.
    pub async fn notify(&self, channel: &str, payloads: &[String]) -> Result<()> {
        let (client, deadline) = self.client().await?;
        let send = async {
            let sql = "SELECT pg_notify($1, payload) FROM unnest($2::TEXT[]) AS payload";
            client.execute(&client.prepare_cached(sql).await?, &[&channel, &payloads]).await?;
            Ok(())
        };
        let sent = timeout_at(deadline, send).await.ok();
        finish(client, sent)
    }

    /// Listens on a connection of its own, until that is lost.
    pub async fn listen(&self, channels: [&str; 2], hear: impl Fn(Heard)) -> Result<Infallible> {
        let connect = self.config.connect(self.tls.clone());
        let (client, mut connection) = timeout(PATIENCE, connect).await.context(NO_ANSWER)??;
        let receive = async {
            while let Some(message) = poll_fn(|context| connection.poll_message(context)).await {
                if let AsyncMessage::Notification(it) = message? {
                    hear(Heard::Notification { channel: it.channel(), payload: it.payload() });
                }
            }
            bail!("PostgreSQL closed the connection")
        };
        let probe = async {
            let listen = channels.map(|channel| format!("LISTEN {channel};")).concat();
            timeout(PATIENCE, client.batch_execute(&listen)).await.context(NO_ANSWER)??;
            hear(Heard::Listening);
            loop {
                sleep(PROBE_PERIOD).await;
                timeout(PATIENCE, client.batch_execute("")).await.context(NO_ANSWER)??;
            }
        };
        tokio::select! {
            lost = receive => lost,
            lost = probe => lost,
        }
    }

    /// A connection, and the time by which its work must be done.
    async fn client(&self) -> Result<(Client, Instant)> {
        let deadline = Instant::now() + PATIENCE;
        match timeout_at(deadline, self.pool.get()).await.context(NO_ANSWER)? {
            // The pool's own message only repeats this one.
            Err(PoolError::Backend(error)) => Err(error.into()),
            client => Ok((client?, deadline)),
        }
    }
}

/// Closes a connection that failed or gave no result in time: it may be dead, or lead to what is now a standby.
fn finish<T>(client: Client, result: Option<Result<T>>) -> Result<T> {
    result.context(NO_ANSWER).flatten().inspect_err(|_| drop(Client::take(client)))
}

async fn change(client: &mut Client, statements: &[Statement]) -> Result<bool> {
    if let [only] = statements {
        return execute(client, only).await;
    }
    let transaction = client.transaction().await?;
    for (index, statement) in statements.iter().enumerate() {
        if !execute(&transaction, statement).await? && index == 0 {
            return Ok(false);
        }
    }
    transaction.commit().await?;
    Ok(true)
}

/// Gives whether a row changed.
async fn execute(client: &impl GenericClient, statement: &Statement) -> Result<bool> {
    Ok(client.execute(&prepare(client, statement).await?, &values(statement)).await? > 0)
}

async fn prepare(client: &impl GenericClient, statement: &Statement) -> Result<tokio_postgres::Statement> {
    let kind = |value: &Value| match value {
        Value::Integer(_) => Type::INT8,
        Value::Text(_) => Type::TEXT,
    };
    let types: Vec<Type> = statement.values.iter().map(kind).collect();
    Ok(client.prepare_typed_cached(statement.sql, &types).await?)
}

fn values(statement: &Statement) -> Vec<&(dyn ToSql + Sync)> {
    let values = statement.values.iter().map(|value| match value {
        Value::Integer(integer) => integer as &(dyn ToSql + Sync),
        Value::Text(text) => text,
    });
    values.collect()
}

fn columns(row: &Row) -> Result<Vec<Value>> {
    let column = |index: usize| match *row.columns()[index].type_() {
        Type::INT8 => row.try_get(index).map(Value::Integer),
        _ => row.try_get(index).map(Value::Text),
    };
    Ok((0..row.len()).map(column).collect::<Result<_, _>>()?)
}
