//! `grapnel view`.

use std::path::PathBuf;

use anyhow::Result;
use grapnel_cook::Profile;

use super::Outcome;
use super::cook::{ImportArgs, is_pack};
use crate::play::{self, Activity, WindowArgs};
use crate::registry::Registry;
use crate::world::{Visibility, read_pack};

/// Walk, fly or orbit through a pack, a glTF file or a BSP map
#[derive(clap::Args)]
pub struct Args {
    /// The .pack, .glb, .gltf or .bsp file
    file: PathBuf,
    /// The device to cook a glTF file or a map for: desktop, vita, psp, n3ds, ipod or FILE.toml
    #[arg(long, value_name = "NAME", default_value = "desktop")]
    profile: String,
    #[command(flatten)]
    import: ImportArgs,
    /// What decides that something in range is not drawn
    #[arg(long, value_enum, value_name = "KIND", default_value_t)]
    visibility: Visibility,
    #[command(flatten)]
    window: WindowArgs,
}

pub fn run(args: Args, registry: &Registry) -> Result<Outcome> {
    let pack = match is_pack(&args.file)? {
        true => read_pack(&args.file)?,
        false => args.import.cook(&args.file, &Profile::named(&args.profile)?)?.pack,
    };
    play::open(&args.window, registry, Activity::View, args.visibility, || Ok(pack)).map(|()| Outcome::Fine)
}
