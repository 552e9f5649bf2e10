//! The `play` command.

use anyhow::Result;

use crate::args::PackArgs;
use crate::{Invocation, Outcome, WindowArgs, window};

/// Play the game in a window
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    pack: PackArgs,
    #[command(flatten)]
    window: WindowArgs,
}

pub fn run(args: Args, invocation: &Invocation) -> Result<Outcome> {
    let source = invocation.chosen_source(&args.pack)?;
    window::run(invocation, &|pack| invocation.game.apps.for_pack(pack).program, source, &args.window)?;
    Ok(Outcome::Fine)
}
