//! The `new` command.

use std::path::PathBuf;

use anyhow::Result;
use grapnel_desktop::{Invocation, Outcome, clap};

/// Make a small playable game of your own, named after its folder
#[derive(clap::Args)]
pub struct Args {
    /// A new folder, or an empty one
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// A checkout of Grapnel for the game to depend on [default: the one that this program was built from]
    #[arg(long, value_name = "PATH")]
    engine: Option<PathBuf>,
}

pub fn run(args: Args, invocation: &Invocation) -> Result<Outcome> {
    let game = grapnel_package::new_game(&args.folder, args.engine.as_deref())?;
    let files = invocation.files();
    files.print(format!(
        "{} is in {}. To play it, enter that folder and run `cargo run`.",
        game.title,
        args.folder.display()
    ));
    if !game.has_sound {
        files.print("Sound and gamepads are off, since the ALSA and udev headers are missing. Its Cargo.toml says more.");
    }
    Ok(Outcome::Fine)
}
