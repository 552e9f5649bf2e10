//! The limits that last longer than one connection. Each copy of the server counts for itself.
//!
//! Those on honest use grow with the number of players behind an address. Those on wrong guesses do not.

use std::time::Duration;

use crate::address::Address;
use crate::rate::{Buckets, Counts, Rate};
use crate::refusal::Refusal;
use crate::text::Name;

const SECOND: Duration = Duration::from_secs(1);

pub struct Limits {
    pub connections: Counts<Address>,
    pub players: Counts<Address>,
    pub all_players: Counts<()>,
    pub requests: Buckets<Address>,
    pub new_accounts: Buckets<Address>,
    pub password_checks: Buckets<Address>,
    pub new_lobbies: Buckets<Address>,
    pub lobby_entries: Buckets<Address>,
    pub wrong_codes: Buckets<Address>,
    /// This is the tightest, so that a stranger elsewhere cannot lock a player out.
    wrong_passwords: Buckets<(Address, String)>,
    wrong_passwords_by_address: Buckets<Address>,
    wrong_passwords_by_name: Buckets<String>,
}

impl Limits {
    pub fn new(players_per_address: u32, most_players: u32) -> Self {
        let each_player = |burst: u32, period: Duration| {
            Buckets::new(Rate { burst: burst * players_per_address, period: period / players_per_address })
        };
        Self {
            connections: Counts::new(6 * players_per_address),
            players: Counts::new(players_per_address),
            all_players: Counts::new(most_players),
            requests: each_player(16, SECOND / 8),
            new_accounts: each_player(1, 3600 * SECOND),
            password_checks: each_player(1, 60 * SECOND),
            new_lobbies: each_player(2, 60 * SECOND),
            lobby_entries: each_player(4, 8 * SECOND),
            wrong_codes: Buckets::new(Rate { burst: 20, period: 3 * SECOND }),
            wrong_passwords: Buckets::new(Rate { burst: 10, period: 30 * SECOND }),
            wrong_passwords_by_address: Buckets::new(Rate { burst: 100, period: 3 * SECOND }),
            wrong_passwords_by_name: Buckets::new(Rate { burst: 100, period: 10 * SECOND }),
        }
    }

    /// Counts a wrong password, and refuses any once there have been too many.
    pub fn guess_password(&self, address: Address, name: &Name, is_right: bool) -> Result<(), Refusal> {
        self.wrong_passwords.guess((address, name.key()), is_right)?;
        self.wrong_passwords_by_address.guess(address, is_right)?;
        self.wrong_passwords_by_name.guess(name.key(), is_right)
    }

    pub fn forget_idle(&self) {
        let by_address = [
            &self.requests,
            &self.new_accounts,
            &self.password_checks,
            &self.new_lobbies,
            &self.lobby_entries,
            &self.wrong_codes,
            &self.wrong_passwords_by_address,
        ];
        by_address.into_iter().for_each(Buckets::forget_idle);
        self.wrong_passwords.forget_idle();
        self.wrong_passwords_by_name.forget_idle();
    }
}
