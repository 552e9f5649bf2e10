//! Keeps what the last cook made, so that after an edit only what has changed is made again.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

use grapnel_cook::Content;
use precinct_reader::Line;

static LAST: Mutex<Option<HashMap<String, Content>>> = Mutex::new(None);

/// Takes what was kept, by all that each piece was made from.
pub fn take() -> HashMap<String, Content> {
    LAST.lock().unwrap_or_else(PoisonError::into_inner).take().unwrap_or_default()
}

pub fn keep(made: HashMap<String, Content>) {
    *LAST.lock().unwrap_or_else(PoisonError::into_inner) = Some(made);
}

/// Some lines with all that is under them, and without their numbers, which change with any edit above them.
pub fn spelt<'a>(lines: impl IntoIterator<Item = &'a Line>) -> String {
    lines.into_iter().map(|line| format!("{}\n[{}]", line.text, spelt(&line.children))).collect()
}
