//! `grapnel cook`.

use std::path::PathBuf;

use anyhow::Result;
use grapnel_cook::Cooked;

use super::Outcome;
use crate::files::{Files, Kind};
use crate::import::ImportArgs;
use crate::registry::Registry;
use crate::world::{TownArgs, read_profile, with_progress};

const RECEIPT: Kind = Kind {
    name: "a pack's receipt",
    extensions: &["json"],
    matches: |start| {
        start.starts_with(b"{") && String::from_utf8_lossy(start).contains("\n    \"cooker\": \"")
    },
};

/// Cook the town, a manifest, a glTF file or a BSP map into a pack for one device
#[derive(clap::Args)]
pub struct Args {
    /// The .toml, .glb, .gltf or .bsp file [default: the town]
    #[arg(conflicts_with_all = ["seed", "houses"])]
    source: Option<PathBuf>,
    /// The pack to write; its receipt goes beside it, with .json added
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    #[command(flatten)]
    town: TownArgs,
    #[command(flatten)]
    import: ImportArgs,
    /// Print the receipt
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args, _: &Registry) -> Result<Outcome> {
    let files = &Files::default();
    let town = read_profile(&args.town.profile, files)?;
    let profile = &town.device;
    args.import.check(args.source.as_slice())?;
    if let Some(source) = &args.source {
        files.input(source)?;
    }
    let output = files.output(&args.out, Kind::PACK)?;
    let receipt_path = args.out.with_added_extension("json");
    let receipt_output = (!output.is_stream()).then(|| files.output(&receipt_path, RECEIPT)).transpose()?;

    let Cooked { pack, receipt, .. } = match &args.source {
        Some(source) => args.import.cook(source, profile, files)?,
        None => {
            let recipe = args.town.recipe()?;
            with_progress(profile, |watcher| town_cook::cook(&town, recipe, watcher))?
        }
    };
    let json = serde_json::to_string_pretty(&receipt)?;
    output.write(pack.bytes())?;
    if let Some(output) = &receipt_output {
        output.write(format!("{json}\n").as_bytes())?;
    }
    let [used, limit] = [receipt.bytes["total"], receipt.bytes["limit"]].map(|bytes| bytes as f64 / 1e6);
    if pack.bytes().len() > profile.limits.pack_bytes as usize && !profile.screen.follows_window {
        let most = f64::from(profile.limits.pack_bytes) / 1e6;
        eprintln!("warning: {} holds {most} MB, so this town is only for a computer", profile.name);
    }
    let seconds: f64 = receipt.passes.iter().map(|pass| pass.seconds).sum();
    let (out, source, name) = (args.out.display(), &receipt.source, &profile.name);
    if args.json {
        files.print(json);
    } else {
        files.print(format!("{out}: {source} for {name}, {used:.1} of {limit} MB, in {seconds:.1} s"));
        if receipt_output.is_some() {
            files.print(format!("{}: its receipt", receipt_path.display()));
        }
    }
    Ok(Outcome::Fine)
}
