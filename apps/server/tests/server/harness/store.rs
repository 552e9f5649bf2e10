//! A new database for each test.

use std::process::Command;
use std::sync::atomic::{AtomicU32, Ordering};

use tempfile::TempDir;
use tokio::sync::{RwLock, RwLockReadGuard};
use tokio_postgres::{NoTls, SimpleQueryMessage};

/// A test that stops the cluster must have it alone.
static CLUSTER: RwLock<()> = RwLock::const_new(());

pub struct Store {
    /// What `--database` takes.
    pub location: String,
    folder: Option<TempDir>,
    _share: Option<RwLockReadGuard<'static, ()>>,
}

/// The folder of the cluster that `with-postgres` has started.
pub fn cluster() -> String {
    std::env::var("GRAPNEL_TEST_POSTGRES").expect("with-postgres sets GRAPNEL_TEST_POSTGRES")
}

pub async fn control_cluster(action: &'static str) {
    // The test's players must go on answering pings meanwhile.
    let control = move || Command::new(cluster() + "/control").arg(action).status().unwrap();
    assert!(tokio::task::spawn_blocking(control).await.unwrap().success());
}

fn url(database: &str) -> String {
    format!("postgres://grapnel@/{database}?host={}", cluster())
}

async fn run_on_postgres(url: &str, sql: &str) -> Vec<String> {
    let (client, connection) = tokio_postgres::connect(url, NoTls).await.unwrap();
    tokio::spawn(connection);
    let messages = client.simple_query(sql).await.unwrap();
    let text = |message| match message {
        SimpleQueryMessage::Row(row) => row.get(0).map(String::from),
        _ => None,
    };
    messages.into_iter().filter_map(text).collect()
}

impl Store {
    pub fn sqlite() -> Self {
        // Unlike /tmp, this is on a real disk.
        let folder = TempDir::new_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
        let location = folder.path().join("test.db").to_str().unwrap().into();
        Self { location, folder: Some(folder), _share: None }
    }

    pub async fn postgres() -> Self {
        let share = CLUSTER.read().await;
        Self { _share: Some(share), ..Self::create().await }
    }

    /// Also gives what keeps other tests off the cluster.
    pub async fn postgres_alone() -> (Self, impl Sized) {
        let whole = CLUSTER.write().await;
        (Self::create().await, whole)
    }

    async fn create() -> Self {
        static COUNT: AtomicU32 = AtomicU32::new(0);
        let name = format!("test_{}_{}", std::process::id(), COUNT.fetch_add(1, Ordering::Relaxed));
        run_on_postgres(&url("postgres"), &format!("CREATE DATABASE {name}")).await;
        Self { location: url(&name), folder: None, _share: None }
    }

    /// Runs SQL behind the server's back, and gives the first column, which must be text.
    pub async fn query(&self, sql: &str) -> Vec<String> {
        if self.folder.is_none() {
            return run_on_postgres(&self.location, sql).await;
        }
        let connection = rusqlite::Connection::open(&self.location).unwrap();
        let mut statement = connection.prepare(sql).unwrap();
        statement.query_map([], |row| row.get(0)).unwrap().map(Result::unwrap).collect()
    }
}
