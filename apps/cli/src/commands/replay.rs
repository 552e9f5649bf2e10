//! `grapnel replay`.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use super::Outcome;
use crate::args::BackendArgs;
use crate::files;
use crate::registry::Registry;

/// Draw a capture on any backend
#[derive(clap::Args)]
pub struct Args {
    /// The capture
    file: PathBuf,
    /// The PNG to write; several screens are stacked
    #[arg(long, value_name = "F.png")]
    out: PathBuf,
    /// Stop the last frame after the command with this index, as `inspect` numbers them
    #[arg(long, value_name = "INDEX")]
    until: Option<usize>,
    #[command(flatten)]
    backend: BackendArgs,
}

pub fn run(args: Args, registry: &Registry) -> Result<Outcome> {
    let mut capture = files::read_capture(&args.file)?;
    let last = capture.lists_mut().next_back();
    if let (Some(list), Some(index)) = (last, args.until) {
        list.commands.truncate(index.saturating_add(1));
    }
    ensure!(capture.screens().next().is_some(), "{}: the capture draws nothing", args.file.display());
    let picture =
        capture.draw(&mut args.backend.open(registry)?).with_context(|| args.file.display().to_string())?;
    files::write_png(&args.out, &picture)?;
    Ok(Outcome::Fine)
}
