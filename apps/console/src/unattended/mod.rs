//! A run that `grapnel.cfg` steers, and that leaves its last frame and its figures.

mod script;
mod tally;

use alloc::{string::String, vec};

use grapnel_runtime::Result;
use grapnel_runtime::anyhow::Context;
pub use serde_json::json;

pub(crate) use self::script::{FrameTimes, Script};
use crate::config::{self, Config};
use crate::files::{Error, File, Folder};

/// The file whose words steer a run.
pub const CONFIG: &str = "grapnel.cfg";
/// The main screen's last frame, as RGBA bytes.
pub const FRAME: &str = "frame.raw";
/// The run's figures.
pub const STATS: &str = "stats.json";
/// Written last. It is empty unless the run failed.
pub const DONE: &str = "done";

/// The words of a game and of the conformance player, so that one file can serve either.
const WORDS: &[&str] = &["auto", "clip", "draw", "frames", "from", "look", "ui", "until", "view"];

/// Named values for [`STATS`], which [`json!`] makes.
pub type Figures = serde_json::Map<String, serde_json::Value>;

/// The settings in the folder's [`CONFIG`], if it has one.
pub fn read_config(folder: &impl Folder) -> Result<Option<Config>> {
    let contents = folder.open(CONFIG).and_then(|mut file| {
        // One byte over the limit is enough for the parser to refuse it.
        let mut bytes = vec![0; file.size()?.min(config::MAX_LEN + 1)];
        file.read_at(0, &mut bytes).map(|()| bytes)
    });
    match contents {
        Err(Error::Missing) => Ok(None),
        contents => Ok(Some(Config::parse(CONFIG, &contents.context(CONFIG)?, WORDS)?)),
    }
}
