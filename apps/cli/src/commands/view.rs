//! `grapnel view`.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::Outcome;
use crate::files::Files;
use crate::import::{Format, ImportArgs};
use crate::play::{self, Activity, WindowArgs};
use crate::registry::Registry;
use crate::world::{Visibility, read_pack, read_profile};

/// Walk, fly or orbit through a pack, a glTF file or a BSP map
#[derive(clap::Args)]
pub struct Args {
    /// The .pack, .toml, .glb, .gltf or .bsp file
    file: PathBuf,
    /// The device to cook a glTF file or a map for: desktop, vita, psp, n3ds, ipod or FILE.toml [default: desktop]
    #[arg(long, value_name = "NAME")]
    profile: Option<String>,
    #[command(flatten)]
    import: ImportArgs,
    /// What decides that something in range is not drawn
    #[arg(long, value_enum, value_name = "KIND", default_value_t)]
    visibility: Visibility,
    #[command(flatten)]
    window: WindowArgs,
}

pub fn run(args: Args, registry: &Registry) -> Result<Outcome> {
    let files = &Files::default();
    args.import.check(std::slice::from_ref(&args.file))?;
    let pack = if Format::of(&args.file)? == Format::Pack {
        ensure!(
            args.profile.is_none(),
            "--profile cannot change {}, which is cooked already",
            args.file.display()
        );
        read_pack(&args.file, files)?
    } else {
        let profile = read_profile(args.profile.as_deref().unwrap_or("desktop"), files)?;
        args.import.cook(&args.file, &profile.device, files)?.pack
    };
    play::open(&args.window, registry, Activity::View, args.visibility, || Ok(pack)).map(|()| Outcome::Fine)
}
