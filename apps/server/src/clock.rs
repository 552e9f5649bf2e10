//! The time as the database keeps it, which all copies of the server share.

use std::time::{Duration, SystemTime};

/// Milliseconds since 1970, or a span of them.
pub type Millis = i64;

pub const SECOND: Millis = 1000;
pub const DAY: Millis = 24 * 3600 * SECOND;

pub fn now() -> Millis {
    millis(SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default())
}

pub fn millis(span: Duration) -> Millis {
    span.as_millis() as Millis
}
