//! `grapnel cook`.

use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use grapnel_cook::{Cooked, Profile, cook_town, import};
use grapnel_scene::pack::Header;

use super::Outcome;
use crate::files;
use crate::registry::Registry;
use crate::world::{TownArgs, with_progress};

/// Chooses how a glTF file or a map is read.
#[derive(clap::Args)]
pub struct ImportArgs {
    /// Multiply a glTF file's lengths, to make them metres
    #[arg(long, value_name = "FACTOR", value_parser = parse_scale)]
    scale: Option<f32>,
    /// Let a glTF file name files outside its own folder
    #[arg(long)]
    allow_outside: bool,
    /// Another folder in which to look for a map's WADs and palette
    #[arg(long, value_name = "DIR")]
    search: Vec<PathBuf>,
}

fn parse_scale(text: &str) -> Result<f32, &'static str> {
    text.parse()
        .ok()
        .filter(|scale| (1e-6..=1e6).contains(scale))
        .ok_or("expected a number from 0.000001 to 1000000")
}

impl ImportArgs {
    /// Cooks a file, and says what was left out of it.
    pub fn cook(&self, path: &Path, profile: &Profile) -> Result<Cooked> {
        let options = import::Options {
            scale: self.scale,
            allow_outside: self.allow_outside,
            search: self.search.clone(),
        };
        let imported = with_progress(profile, |watcher| import::cook(path, profile, &options, watcher))?;
        imported.notes.iter().for_each(|note| eprintln!("warning: {}: {note}", path.display()));
        Ok(imported.cooked)
    }
}

/// Whether a file is a pack already, rather than something to cook.
pub fn is_pack(path: &Path) -> Result<bool> {
    let mut start = Vec::new();
    std::fs::File::open(path)
        .and_then(|file| file.take(Header::MAGIC.len() as u64).read_to_end(&mut start))
        .with_context(|| format!("cannot read {}", path.display()))?;
    Ok(start == Header::MAGIC)
}

/// Cook the town, a glTF file or a BSP map into a pack for one device
#[derive(clap::Args)]
pub struct Args {
    /// The .glb, .gltf or .bsp file [default: the town]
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
    let profile = Profile::named(&args.town.profile)?;
    let Cooked { pack, receipt } = match &args.source {
        Some(source) => {
            let same = matches!([source, &args.out].map(std::fs::canonicalize), [Ok(a), Ok(b)] if a == b);
            ensure!(!same, "{}: the pack would replace its source", args.out.display());
            args.import.cook(source, &profile)?
        }
        None => {
            let recipe = args.town.recipe()?;
            with_progress(&profile, |watcher| cook_town(&profile, recipe, watcher))?
        }
    };
    let (receipt_path, json) =
        (args.out.with_added_extension("json"), serde_json::to_string_pretty(&receipt)? + "\n");
    files::write(&args.out, pack.bytes())?;
    files::write(&receipt_path, json.as_bytes())?;
    let [used, limit] = [receipt.bytes["total"], receipt.bytes["limit"]].map(|bytes| bytes as f64 / 1e6);
    if pack.bytes().len() > profile.limits.pack_bytes as usize && !profile.screen.follows_window {
        let most = f64::from(profile.limits.pack_bytes) / 1e6;
        eprintln!("warning: {} holds {most} MB, so this town is only for a computer", profile.name);
    }
    let seconds: f64 = receipt.passes.iter().map(|pass| pass.seconds).sum();
    let (out, source, name) = (args.out.display(), &receipt.source, &profile.name);
    let summary = format!(
        "{out}: {source} for {name}, {used:.1} of {limit} MB, in {seconds:.1} s\n{}: its receipt\n",
        receipt_path.display()
    );
    std::io::stdout().write_all(if args.json { json } else { summary }.as_bytes())?;
    Ok(Outcome::Fine)
}
