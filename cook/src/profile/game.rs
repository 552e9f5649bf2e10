//! The values that one game adds to each profile.

use serde::de::DeserializeOwned;
use toml::{Table, Value};

/// A game's own values, such as how many triangles its hero has, which differ from one device to another.
///
/// A user's profile file may change any of them, by the same keys.
pub trait GameValues: DeserializeOwned {
    /// TOML with a table for each built-in profile, as in `[psp]`. `desktop` may leave its values to `vita`.
    const TABLES: &str;

    /// Says which value is out of range, starting with its key.
    fn check(&self) -> Result<(), String> {
        Ok(())
    }
}

/// For a game that has no values of its own.
#[derive(Debug, serde::Deserialize)]
pub(super) struct NoValues {}

impl GameValues for NoValues {
    const TABLES: &str = "";
}

/// Takes out of `file` the keys that `game` has and `device` has not.
pub(super) fn take_own(file: &mut Table, game: &Table, device: &Table) -> Table {
    let mut taken = Table::new();
    for (key, own) in game {
        match (file.get_mut(key), own, device.get(key)) {
            (Some(Value::Table(file)), Value::Table(game), Some(Value::Table(device))) => {
                taken.insert(key.clone(), take_own(file, game, device).into());
            }
            (_, _, None) => taken.extend(file.remove_entry(key)),
            _ => {}
        }
    }
    taken
}
