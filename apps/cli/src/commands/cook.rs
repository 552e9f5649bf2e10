//! `grapnel cook`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use grapnel_cook::{Cooked, Profile, cook_town};

use super::Outcome;
use crate::files;
use crate::registry::Registry;
use crate::world::{TownArgs, with_progress};

/// Cook the town into a pack for one device
#[derive(clap::Args)]
pub struct Args {
    /// The pack to write; its receipt goes beside it, with .json added
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    #[command(flatten)]
    town: TownArgs,
    /// Print the receipt
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args, _: &Registry) -> Result<Outcome> {
    let profile = Profile::named(&args.town.profile)?;
    let Cooked { pack, receipt } =
        with_progress(&profile, |watcher| cook_town(&profile, args.town.seed, watcher))?;
    let (receipt_path, json) =
        (args.out.with_added_extension("json"), serde_json::to_string_pretty(&receipt)? + "\n");
    files::write(&args.out, pack.bytes())?;
    files::write(&receipt_path, json.as_bytes())?;
    let [used, limit] = [receipt.bytes["total"], receipt.bytes["limit"]].map(|bytes| bytes as f64 / 1e6);
    let seconds: f64 = receipt.passes.iter().map(|pass| pass.seconds).sum();
    let (out, source, name) = (args.out.display(), &receipt.source, &profile.name);
    let summary = format!(
        "{out}: {source} for {name}, {used:.1} of {limit} MB, in {seconds:.1} s\n{}: its receipt\n",
        receipt_path.display()
    );
    std::io::stdout().write_all(if args.json { json } else { summary }.as_bytes())?;
    Ok(Outcome::Fine)
}
