//! SQLite, with one thread that writes and others that read beside it.

use std::fs::{File, TryLockError};
use std::path::{self, Path, PathBuf};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};

use anyhow::{Context, Result, anyhow, bail, ensure};
use file_id::{FileId, get_file_id};
use rusqlite::types::{Assign, ValueRef};
use rusqlite::{CachedStatement, Connection, ToSql, TransactionBehavior, params_from_iter};
use tokio::sync::oneshot;
use tokio::time::timeout;

use super::schema::{self, Dialect};
use super::{PATIENCE, Statement, Value};
use crate::workers::Workers;

const READERS: usize = 2;
/// How many changes may wait. More are refused.
const QUEUE: usize = 4096;
const MOST_CHANGES_IN_A_COMMIT: usize = 256;
const OVERLOADED: &str = "too many statements are waiting";

struct Change {
    statements: Vec<Statement>,
    reply: oneshot::Sender<Result<bool>>,
}

pub struct Sqlite {
    readers: Workers<Connection>,
    changes: SyncSender<Change>,
    file: PathBuf,
    file_id: FileId,
    _lock: File,
}

impl Sqlite {
    pub fn open(file: &Path) -> Result<Self> {
        // SQLite reads some relative names, such as `:memory:`, as other than files.
        let file = path::absolute(file)?;
        create_private(&file)?;
        let lock = lock(&file)?;

        let mut writer = connect(&file)?;
        let migration = writer.transaction_with_behavior(TransactionBehavior::Immediate)?;
        migration.execute_batch(schema::PREPARE)?;
        let version = migration.query_row(schema::VERSION, [], |row| row.get(0))?;
        migration.execute_batch(&schema::upgrade(version, Dialect::Sqlite)?)?;
        migration.commit()?;
        writer.pragma_update(None, "journal_mode", "WAL")?;

        let readers = Workers::start((0..READERS).map(|_| connect(&file)).collect::<Result<_>>()?);
        let (changes, queue) = sync_channel(QUEUE);
        std::thread::spawn(move || write(writer, queue));
        Ok(Self { readers, changes, file_id: get_file_id(&file)?, file, _lock: lock })
    }

    /// SQLite would go on writing to a file that has been deleted or replaced, and all of that would be lost.
    fn ensure_in_place(&self) -> Result<()> {
        let is_in_place = get_file_id(&self.file).is_ok_and(|id| id == self.file_id);
        ensure!(is_in_place, "{} has been moved, replaced or deleted", self.file.display());
        Ok(())
    }

    pub async fn read(&self, statement: Statement) -> Result<Vec<Vec<Value>>> {
        self.ensure_in_place()?;
        let rows = self.readers.run(move |connection| read(connection, &statement));
        timeout(PATIENCE, rows).await?.context(OVERLOADED)?
    }

    pub async fn change(&self, statements: Vec<Statement>) -> Result<bool> {
        self.ensure_in_place()?;
        let (reply, result) = oneshot::channel();
        self.changes.try_send(Change { statements, reply }).ok().context(OVERLOADED)?;
        timeout(PATIENCE, result).await??
    }
}

/// Makes a file that only its owner can read, if there is none. SQLite's log takes the same permissions.
fn create_private(file: &Path) -> Result<File> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    Ok(options.create(true).append(true).read(true).open(file)?)
}

/// Two servers on one file could not pass messages, and would each take the other's players for gone.
fn lock(file: &Path) -> Result<File> {
    let lock = create_private(&file.canonicalize()?.with_added_extension("lock"))?;
    match lock.try_lock() {
        Err(TryLockError::WouldBlock) => {
            bail!("another server is using it. Several can share only PostgreSQL")
        }
        result => result?,
    }
    Ok(lock)
}

fn connect(file: &Path) -> Result<Connection> {
    let connection = Connection::open(file)?;
    connection.set_prepared_statement_cache_capacity(64);
    // With less than FULL, a power cut could undo a commit that has been acknowledged.
    connection.execute_batch("PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA foreign_keys = ON")?;
    Ok(connection)
}

fn prepare<'a>(connection: &'a Connection, statement: &Statement) -> rusqlite::Result<CachedStatement<'a>> {
    // SQLite would take `$2` for a name, and number it by where it first stands.
    connection.prepare_cached(&statement.sql.replace('$', "?"))
}

fn read(connection: &Connection, statement: &Statement) -> Result<Vec<Vec<Value>>> {
    let mut prepared = prepare(connection, statement)?;
    let columns = prepared.column_count();
    let column = |row: &rusqlite::Row, index: usize| match row.get_ref(index)? {
        ValueRef::Integer(integer) => Ok(Value::Integer(integer)),
        _ => row.get(index).map(Value::Text),
    };
    let values = params_from_iter(&statement.values);
    let rows = prepared.query_map(values, |row| (0..columns).map(|index| column(row, index)).collect())?;
    Ok(rows.collect::<Result<_, _>>()?)
}

/// Commits all the changes that came during the last commit together, so that they share one wait for the disk.
fn write(mut connection: Connection, queue: Receiver<Change>) {
    while let Ok(first) = queue.recv() {
        let waiting =
            std::iter::once(first).chain(queue.try_iter()).filter(|change| !change.reply.is_closed());
        let changes: Vec<Change> = waiting.take(MOST_CHANGES_IN_A_COMMIT).collect();
        let results = commit(&mut connection, &changes);
        for (index, change) in changes.into_iter().enumerate() {
            let result = results.as_ref().map(|changed| changed[index]);
            let _ = change.reply.send(result.map_err(|error| anyhow!("{error}")));
        }
    }
}

/// Statements meet a conflict by changing nothing. So an error is the disk's, and rightly fails them all.
fn commit(connection: &mut Connection, changes: &[Change]) -> rusqlite::Result<Vec<bool>> {
    let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    let apply = |change: &Change| {
        for (index, statement) in change.statements.iter().enumerate() {
            let rows = prepare(&transaction, statement)?.execute(params_from_iter(&statement.values))?;
            if index == 0 && rows == 0 {
                return Ok(false);
            }
        }
        Ok(true)
    };
    let changed = changes.iter().map(apply).collect::<rusqlite::Result<_>>()?;
    transaction.commit()?;
    Ok(changed)
}

impl ToSql for Value {
    fn to_sql(&self, assign: Assign) -> rusqlite::Result<()> {
        match self {
            Self::Integer(integer) => integer.to_sql(assign),
            Self::Text(text) => text.to_sql(assign),
        }
    }
}
