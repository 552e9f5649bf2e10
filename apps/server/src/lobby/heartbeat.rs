//! Tells which other copies of the server have died.
//!
//! Each copy changes its row of `servers` every second. Silence is counted in this copy's own successful looks, not in
//! time, so an outage of the database makes none of them look dead.

use std::collections::HashMap;
use std::sync::Mutex;
use std::time::Duration;

use super::state::ServerId;
use crate::clock::{self, Millis};
use crate::database::{Database, Unavailable, sql};

const PERIOD: Duration = Duration::from_secs(1);
/// This also gives the players of a server that has restarted time to rejoin, before a host is replaced.
const SILENT_LOOKS: u32 = 8;

#[derive(Default)]
struct Sighting {
    expires: Millis,
    silent_looks: u32,
}

#[derive(Default)]
pub struct Heartbeat {
    servers: Mutex<HashMap<ServerId, Sighting>>,
}

impl Heartbeat {
    pub fn is_alive(&self, server: ServerId) -> bool {
        self.servers.lock().unwrap().entry(server).or_default().silent_looks < SILENT_LOOKS
    }

    pub async fn run(&self, database: &Database, own: ServerId) {
        loop {
            let _ = self.beat(database, own).await;
            tokio::time::sleep(PERIOD).await;
        }
    }

    async fn beat(&self, database: &Database, own: ServerId) -> Result<(), Unavailable> {
        // An SQLite file has no other copy to tell, and its disk may as well sleep.
        if let Database::Postgres(_) = database {
            let beat = sql!(
                "INSERT INTO servers (id, expires) VALUES ($1, $2) ON CONFLICT (id) DO UPDATE SET expires = $2",
                own,
                clock::now() + clock::DAY,
            );
            database.change([beat]).await?;
        }
        let rows = database.rows(sql!("SELECT id, expires FROM servers")).await?;
        let mut servers = self.servers.lock().unwrap();
        servers.values_mut().for_each(|it| it.silent_looks = it.silent_looks.saturating_add(1));
        for mut row in rows {
            let (sighting, expires) = (servers.entry(row.integer()).or_default(), row.integer());
            if sighting.expires != expires {
                *sighting = Sighting { expires, silent_looks: 0 };
            }
        }
        Ok(())
    }
}
