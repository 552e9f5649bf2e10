//! `grapnel.cfg`, whose words steer an unattended run.

use alloc::vec;

use grapnel_console::config::{self, Config};

use crate::failure::fail;
use crate::files::{self, File};

const FILE: &str = "grapnel.cfg";
/// The words of both programs, so that one file can serve either.
const WORDS: &[&str] = &["auto", "clip", "draw", "frames", "from", "look", "ui", "until", "view"];

/// Whether the run is unattended.
pub fn exists() -> bool {
    File::open(FILE).is_ok()
}

/// What `interpret` makes of the file beside the program, if there is one. A mistake in it stops the program.
pub fn read<T>(interpret: impl FnOnce(&Config) -> Result<T, config::Error>) -> Option<T> {
    let contents = File::open(FILE).and_then(|file| {
        // One byte over the limit is enough for the parser to refuse it.
        let mut bytes = vec![0; file.size()?.min(config::MAX_LEN + 1)];
        file.read_at(0, &mut bytes).map(|()| bytes)
    });
    let bytes = match contents {
        Ok(bytes) => bytes,
        Err(files::Error::Missing) => return None,
        Err(error) => fail(format_args!("{FILE}: {error}")),
    };
    let settings = Config::parse(FILE, &bytes, WORDS).and_then(|config| interpret(&config));
    Some(settings.unwrap_or_else(|error| fail(error)))
}
