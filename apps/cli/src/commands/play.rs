//! `grapnel play`.

use anyhow::Result;

use super::Outcome;
pub use crate::play::Args;
use crate::registry::Registry;

pub fn run(args: Args, registry: &Registry) -> Result<Outcome> {
    crate::play::run(&args, registry).map(|()| Outcome::Fine)
}
