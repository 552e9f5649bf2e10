//! `grapnel sim`.

use anyhow::{Result, bail};

use super::Outcome;
use crate::registry::Registry;

/// Not built yet.
#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: Args, _: &Registry) -> Result<Outcome> {
    bail!("`sim` is not built yet")
}
