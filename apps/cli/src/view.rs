//! `grapnel view`.

use std::path::PathBuf;

use anyhow::Result;
use grapnel_desktop::runtime::Program;
use grapnel_desktop::{ImportArgs, Invocation, Outcome, WindowArgs, clap};
use grapnel_viewer::Viewer;

/// Walk, fly or orbit through a pack, a manifest's level, a glTF file or a BSP map
#[derive(clap::Args)]
pub struct Args {
    /// The .pack, .toml, .glb, .gltf or .bsp file
    file: PathBuf,
    /// The device to cook it for: desktop, vita, psp, n3ds, ipod or FILE.toml [default: desktop]
    #[arg(long, value_name = "NAME")]
    profile: Option<String>,
    #[command(flatten)]
    import: ImportArgs,
    #[command(flatten)]
    window: WindowArgs,
}

pub fn run(args: Args, invocation: &Invocation) -> Result<Outcome> {
    let source = invocation.file_source(&args.file, args.profile.as_deref(), &args.import)?;
    invocation.play(Program::of::<Viewer>(), source, &args.window)?;
    Ok(Outcome::Fine)
}
