//! The `shot` command.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use grapnel_hal::{Image, Size};
use image::codecs::gif::{GifEncoder, Repeat};
use image::{Delay, Frame, RgbaImage};

use crate::args::{BackendArgs, PackArgs, VisibilityArgs};
use crate::device::DeviceArgs;
use crate::files::Kind;
use crate::unattended::FrameArgs;
use crate::{Invocation, Outcome};

/// A GIF counts in hundredths of a second, so 20 frames a second is the fastest that divides the tick rate.
const TICKS_PER_GIF_FRAME: u32 = 3;

/// Draw one frame, or a short clip, without a window
#[derive(clap::Args)]
pub struct Args {
    /// The PNG or GIF to write; a second screen is stacked under the first
    #[arg(long, value_name = "F.png")]
    out: PathBuf,
    /// For a GIF, how many frames to record from --tick on, at 20 a second [default: 1]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1200))]
    frames: Option<u32>,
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
    let is = |kind: &str| args.out.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(kind));
    let clip = args.frames.or(is("gif").then_some(1));
    let files = &invocation.files;
    let output = files.output(&args.out, if clip.is_some() { Kind::GIF } else { Kind::PNG })?;
    let endings = if clip.is_some() { ".gif, since --frames records a clip" } else { ".png or .gif" };
    ensure!(
        output.is_stream() || is("png") || is("gif"),
        "{}: the name must end in {endings}",
        args.out.display()
    );

    // Each call plays this many ticks, and then draws.
    let mut next_picture: Box<dyn FnMut(u32) -> Result<Image>> =
        if let Some(mut client) = args.device.connect_at_frame(&args.frame, invocation)? {
            Box::new(move |ticks| Ok(client.advance(ticks).and_then(|()| client.shot())?))
        } else {
            let mut device = args.backend.open(registry)?;
            args.frame.check(device.capabilities().features)?;
            let mut run = invocation.unattended_run(&args.pack, args.visibility, &args.frame, &mut device)?;
            Box::new(move |ticks| run.advance(&mut device, ticks).and_then(|()| run.picture(&mut device)))
        };
    match clip {
        Some(frames) => output.write(&record(&mut next_picture, frames)?)?,
        None => output.write_png(&next_picture(0)?)?,
    }
    Ok(Outcome::Fine)
}

fn record(next_picture: &mut dyn FnMut(u32) -> Result<Image>, frames: u32) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut encoder = GifEncoder::new_with_speed(&mut bytes, 10);
    encoder.set_repeat(Repeat::Infinite)?;
    let delay = Delay::from_numer_denom_ms(1000 * TICKS_PER_GIF_FRAME, grapnel_sim::TICK_RATE);
    for frame in 0..frames {
        let picture = next_picture(if frame == 0 { 0 } else { TICKS_PER_GIF_FRAME })?;
        let Size { width, height } = picture.size();
        let pixels = RgbaImage::from_raw(width, height, picture.bytes().into()).context("a short picture")?;
        encoder.encode_frame(Frame::from_parts(pixels, 0, 0, delay))?;
    }
    drop(encoder);
    Ok(bytes)
}
