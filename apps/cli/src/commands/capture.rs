//! `grapnel capture`.

use std::path::PathBuf;

use anyhow::Result;
use grapnel_hal::{Device, Recorder};

use super::Outcome;
use crate::args::BackendArgs;
use crate::files::{Files, Kind};
use crate::registry::Registry;
use crate::session::{FrameArgs, Session};
use crate::world::WorldArgs;

/// Save one frame with the resources that it uses, built for what the backend can draw
#[derive(clap::Args)]
pub struct Args {
    /// The capture to write
    #[arg(long, value_name = "F")]
    out: PathBuf,
    #[command(flatten)]
    frame: FrameArgs,
    #[command(flatten)]
    world: WorldArgs,
    #[command(flatten)]
    backend: BackendArgs,
}

pub fn run(args: Args, registry: &Registry) -> Result<Outcome> {
    let files = &Files::default();
    let output = files.output(&args.out, Kind::CAPTURE)?;
    let device = &mut Device::new(Recorder::like(args.backend.open(registry)?.capabilities()));
    args.frame.check(device.capabilities().features)?;
    let mut session = Session::open(&args.world, &args.frame, device, files)?;
    let list = session.whole_frame(device)?;
    output.write(&device.capture(list)?.encode())?;
    Ok(Outcome::Fine)
}
