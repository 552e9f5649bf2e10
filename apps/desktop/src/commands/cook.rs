//! The `cook` command.

use std::path::PathBuf;

use anyhow::Result;
use grapnel_cook::worst_view::WorstView;
use grapnel_cook::{Cooked, Inputs};

use crate::files::Kind;
use crate::import::ImportArgs;
use crate::invocation::DEFAULT_PROFILE;
use crate::pack_source::cook_afresh;
use crate::{Invocation, Outcome};

const RECEIPT: Kind = Kind {
    name: "a pack's receipt",
    extensions: &["json"],
    matches: |start| {
        start.starts_with(b"{") && String::from_utf8_lossy(start).contains("\n    \"cooker\": \"")
    },
};

/// Cook the game's content, a manifest, a glTF file or a BSP map into a pack for one device
#[derive(clap::Args)]
pub struct Args {
    /// The .toml, .glb, .gltf or .bsp file [default: the game's content]
    source: Option<PathBuf>,
    /// The pack to write; its receipt goes beside it, with .json added
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// The device to cook for: desktop, vita, psp, n3ds, ipod or FILE.toml
    #[arg(long, value_name = "NAME", default_value = DEFAULT_PROFILE)]
    profile: String,
    #[command(flatten)]
    import: ImportArgs,
    /// Print the receipt
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args, invocation: &Invocation) -> Result<Outcome> {
    let files = &invocation.files;
    let profile = &invocation.profile(&args.profile)?;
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
            let (content, _) = invocation.game_source(&args.profile)?.list(&Inputs::default())?;
            cook_afresh(&content, profile, files)?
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
        let noun = invocation.game.content_name.unwrap_or("pack");
        eprintln!("warning: {} holds {most} MB, so this {noun} is only for a computer", profile.name);
    }
    let seconds: f64 = receipt.passes.iter().map(|pass| pass.seconds).sum();
    let (out, source, name) = (args.out.display(), &receipt.source, &profile.name);
    if args.json {
        files.print(json);
    } else {
        files.print(format!("{out}: {source} for {name}, {used:.1} of {limit} MB, in {seconds:.1} s"));
        if let Some(WorstView { view, triangles, draws, limit, .. }) = &receipt.worst_view {
            files.print(format!(
                "the worst view has {triangles} of {} triangles and {draws} of {} draws: --view {view}",
                limit.triangles, limit.draws
            ));
        }
        if receipt_output.is_some() {
            files.print(format!("{}: its receipt", receipt_path.display()));
        }
    }
    Ok(Outcome::Fine)
}
