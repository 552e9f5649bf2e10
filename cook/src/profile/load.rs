//! Finds a profile's TOML and lays it over the profile that it extends.

use std::io::Read;
use std::path::Path;

use toml::{Table, Value};

use super::Profile;

const BUILT_IN: [(&str, &str); 5] = [
    ("desktop", include_str!("../../profiles/desktop.toml")),
    ("vita", include_str!("../../profiles/vita.toml")),
    ("psp", include_str!("../../profiles/psp.toml")),
    ("n3ds", include_str!("../../profiles/n3ds.toml")),
    ("ipod", include_str!("../../profiles/ipod.toml")),
];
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

    /// A built-in profile, or else the one in the file of this name.
    pub fn named(name: &str) -> Result<Self, ProfileError> {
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

    pub(super) fn parse(name: &str, text: &str) -> Result<Self, String> {
        let profile: Self = resolve(text)?.try_into().map_err(|error: toml::de::Error| {
            // The library puts the key on a line after the cause.
            let text = error.to_string();
            match text.trim_end().rsplit_once("\nin ") {
                Some((cause, key)) => format!("{}: {cause}", key.trim_matches('`')),
                None => text.trim_end().into(),
            }
        })?;
        profile.check()?;
        Ok(Self { name: name.into(), ..profile })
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

/// The table of `text` over that of the profile it extends.
fn resolve(text: &str) -> Result<Table, String> {
    let parsed = text.trim_start_matches('\u{feff}').parse::<Table>();
    let mut table = parsed.map_err(|error| error.to_string().trim_end().to_owned())?;
    let Some(base) = table.remove("extends") else { return Ok(table) };
    let base = base.as_str().ok_or("extends: expected the name of a built-in profile")?;
    let mut whole = resolve(built_in(base).map_err(|unknown| format!("extends: {unknown}"))?.1)?;
    overlay(&mut whole, table);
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
