//! `grapnel.cfg`, whose words steer an unattended run.

use alloc::string::String;

use crate::files;

/// Words such as `frames=600`, separated by white space.
pub struct Config(String);

impl Config {
    const FILE: &str = "grapnel.cfg";

    /// The file beside the program; no words if there is none.
    pub fn read() -> Self {
        Self(files::read_text(Self::FILE).unwrap_or_default())
    }

    /// Whether the run is unattended.
    pub fn exists() -> bool {
        files::File::open(Self::FILE).is_ok()
    }

    /// The value of the last word that starts with `key=`.
    pub fn get(&self, key: &str) -> Option<&str> {
        let mut pairs =
            self.0.trim_start_matches('\u{feff}').split_whitespace().filter_map(|word| word.split_once('='));
        pairs.rfind(|(own, _)| own.eq_ignore_ascii_case(key)).map(|(_, value)| value)
    }
}
