//! The `capture` command.

use std::path::PathBuf;

use anyhow::Result;
use grapnel_hal::{Device, Recorder};

use crate::args::{BackendArgs, PackArgs, VisibilityArgs};
use crate::device::DeviceArgs;
use crate::files::Kind;
use crate::unattended::FrameArgs;
use crate::{Invocation, Outcome};

/// Save one frame with the resources that it uses, built for what the backend can draw
#[derive(clap::Args)]
pub struct Args {
    /// The capture to write
    #[arg(long, value_name = "F")]
    out: PathBuf,
    #[command(flatten)]
    frame: FrameArgs,
    #[command(flatten)]
    pack: PackArgs,
    #[command(flatten)]
    visibility: VisibilityArgs,
    #[command(flatten)]
    backend: BackendArgs,
    #[command(flatten)]
    device: DeviceArgs,
}

pub fn run(args: Args, invocation: &Invocation) -> Result<Outcome> {
    let registry = &invocation.registry;
    let files = &invocation.files;
    let output = files.output(&args.out, Kind::CAPTURE)?;
    if let Some(mut client) = args.device.connect_at_frame(&args.frame, invocation)? {
        output.write(&client.capture()?.encode())?;
        return Ok(Outcome::Fine);
    }
    let device = &mut Device::new(Recorder::like(args.backend.open(registry)?.capabilities()));
    args.frame.check(device.capabilities().features)?;
    let mut run = invocation.unattended_run(&args.pack, args.visibility, &args.frame, device)?;
    let list = run.whole_frame(device)?;
    output.write(&device.capture(list)?.encode())?;
    Ok(Outcome::Fine)
}
