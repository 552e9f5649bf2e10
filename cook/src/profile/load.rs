//! Finds a profile's TOML and lays it over the profile that it extends.

use std::io::Read;
use std::path::Path;

use serde::de::DeserializeOwned;
use toml::{Table, Value};

use super::Profile;
use super::game::{GameValues, NoValues, take_own};

const BUILT_IN: [(&str, &str); 5] = [
    ("desktop", include_str!("../../profiles/desktop.toml")),
    ("vita", include_str!("../../profiles/vita.toml")),
    ("psp", include_str!("../../profiles/psp.toml")),
    ("n3ds", include_str!("../../profiles/n3ds.toml")),
    ("ipod", include_str!("../../profiles/ipod.toml")),
];
/// A file that extends no profile starts from a game's values for this one, which asks the least of a device.
const MODEST: &str = "psp";
const LARGEST_FILE: u64 = 64 * 1024;

/// Why a profile cannot be used.
#[derive(Debug, thiserror::Error)]
#[error("profile {origin}: {cause}")]
pub struct ProfileError {
    /// Its file or name.
    pub origin: String,
    /// What is wrong, starting with the key if there is one.
    pub cause: String,
}

impl Profile {
    /// The names of the built-in profiles.
    pub fn names() -> [&'static str; 5] {
        BUILT_IN.map(|(name, _)| name)
    }

    /// The file that [`Self::named`] reads for `name`, unless that is a built-in profile's.
    pub fn file(name: &str) -> Option<&Path> {
        built_in(name).is_err().then(|| Path::new(name))
    }

    /// A built-in profile, or else the one in the file of this name.
    pub fn named(name: &str) -> Result<Self, ProfileError> {
        Self::with_game::<NoValues>(name).map(|(profile, _)| profile)
    }

    /// The profile that [`Self::named`] gives, and a game's own values for it.
    pub fn with_game<G: GameValues>(name: &str) -> Result<(Self, G), ProfileError> {
        let path = Path::new(name);
        let profile = match built_in(name) {
            Ok((name, text)) => Self::parse(name, text),
            Err(unknown) if path.extension().is_none() && !path.is_file() => {
                Err(format!("{unknown}, or name a .toml file"))
            }
            Err(_) => read(path)
                .and_then(|text| Self::parse(&path.file_stem().unwrap_or_default().to_string_lossy(), &text)),
        };
        profile.map_err(|cause| ProfileError { origin: name.into(), cause })
    }

    pub(super) fn parse<G: GameValues>(name: &str, text: &str) -> Result<(Self, G), String> {
        let (mut file, base) = parse_table(text)?;
        let is_built_in = BUILT_IN.contains(&(name, text));
        let mut values = game_table::<G>(if is_built_in { name } else { base.unwrap_or(MODEST) })?;
        let changes = take_own(&mut file, &values, &device_table(MODEST)?);
        overlay(&mut values, changes);
        let mut device = base.map(device_table).transpose()?.unwrap_or_default();
        overlay(&mut device, file);

        let profile: Self = convert(device.clone()).map_err(|cause| incomplete(&device).unwrap_or(cause))?;
        profile.check()?;
        let values: G = convert(values)?;
        values.check()?;
        Ok((Self { name: name.into(), ..profile }, values))
    }
}

fn convert<T: DeserializeOwned>(table: Table) -> Result<T, String> {
    table.try_into().map_err(|error: toml::de::Error| {
        // The library puts the key on a line after the cause.
        let text = error.to_string();
        match text.trim_end().rsplit_once("\nin ") {
            Some((cause, key)) => format!("{}: {cause}", key.trim_matches('`')),
            None => text.trim_end().into(),
        }
    })
}

/// Says what a table lacks, or first what is wrong with the keys that it has, since one may be misspelt.
fn incomplete(table: &Table) -> Option<String> {
    let mut whole = device_table(BUILT_IN[0].0).ok()?;
    overlay(&mut whole, table.clone());
    if let Err(cause) = convert::<Profile>(whole.clone()) {
        return Some(cause);
    }
    let is_needed = |path: &Vec<&str>| {
        let mut without = whole.clone();
        remove(&mut without, path);
        convert::<Profile>(without).is_err()
    };
    let missing: Vec<_> =
        absent(&whole, table).into_iter().filter(is_needed).map(|path| path.join(".")).collect();
    (!missing.is_empty()).then(|| {
        format!(
            "it lacks {}; give every key, or start the file with a line such as extends = \"psp\" and give only what differs",
            missing.join(", ")
        )
    })
}

/// The path of each key or table of `whole` that is not in `part`.
fn absent<'a>(whole: &'a Table, part: &Table) -> Vec<Vec<&'a str>> {
    let mut paths = Vec::new();
    for (key, value) in whole {
        match (value, part.get(key)) {
            (_, None) => paths.push(vec![key.as_str()]),
            (Value::Table(whole), Some(Value::Table(part))) => {
                paths.extend(absent(whole, part).into_iter().map(|path| [vec![key.as_str()], path].concat()));
            }
            _ => {}
        }
    }
    paths
}

fn remove(table: &mut Table, path: &[&str]) {
    let [key, rest @ ..] = path else { return };
    match table.get_mut(*key) {
        Some(Value::Table(inner)) if !rest.is_empty() => remove(inner, rest),
        _ => drop(table.remove(*key)),
    }
}

fn built_in(name: &str) -> Result<(&'static str, &'static str), String> {
    let found = BUILT_IN.into_iter().find(|(own, _)| own.eq_ignore_ascii_case(name.trim()));
    found.ok_or_else(|| format!("no profile is called {name:?}; choose from {}", Profile::names().join(", ")))
}

fn read(path: &Path) -> Result<String, String> {
    let mut bytes = Vec::new();
    let read = std::fs::File::open(path).and_then(|file| file.take(LARGEST_FILE + 1).read_to_end(&mut bytes));
    if read.map_err(|error| format!("cannot read it: {error}"))? as u64 > LARGEST_FILE {
        return Err(format!("it is over {LARGEST_FILE} bytes"));
    }
    let text = String::from_utf8(bytes).ok().filter(|text| !text.contains('\0'));
    text.ok_or_else(|| "it is not UTF-8 text; save it with that encoding".into())
}

/// The table of `text`, and the built-in profile that it extends.
fn parse_table(text: &str) -> Result<(Table, Option<&'static str>), String> {
    let parsed = text.trim_start_matches('\u{feff}').parse::<Table>();
    let mut table = parsed.map_err(|error| error.to_string().trim_end().to_owned())?;
    let Some(base) = table.remove("extends") else { return Ok((table, None)) };
    let base = base.as_str().ok_or("extends: expected the name of a built-in profile")?;
    Ok((table, Some(built_in(base).map_err(|unknown| format!("extends: {unknown}"))?.0)))
}

/// Every key of a built-in profile.
fn device_table(name: &str) -> Result<Table, String> {
    let (changes, base) = parse_table(built_in(name)?.1)?;
    let mut whole = base.map(device_table).transpose()?.unwrap_or_default();
    overlay(&mut whole, changes);
    Ok(whole)
}

/// A game's values for a built-in profile, over those for the profile that it extends.
fn game_table<G: GameValues>(name: &str) -> Result<Table, String> {
    let (_, base) = parse_table(built_in(name)?.1)?;
    let mut whole = base.map(game_table::<G>).transpose()?.unwrap_or_default();
    if let Some(Value::Table(changes)) = parse_table(G::TABLES)?.0.remove(name) {
        overlay(&mut whole, changes);
    }
    Ok(whole)
}

fn overlay(base: &mut Table, changes: Table) {
    for (key, value) in changes {
        match (base.get_mut(&key), value) {
            // The two kinds of haze share no keys, so one replaces the other.
            (Some(Value::Table(old)), Value::Table(new))
                if key != "haze" || new.keys().all(|key| old.contains_key(key)) =>
            {
                overlay(old, new);
            }
            (_, value) => drop(base.insert(key, value)),
        }
    }
}
