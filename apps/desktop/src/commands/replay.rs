//! The `replay` command.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use grapnel_hal::{Capabilities, Capture, Device, Recorder, Step};

use crate::args::BackendArgs;
use crate::files::Kind;
use crate::{Invocation, Outcome};

/// Draw a capture on any backend
#[derive(clap::Args)]
pub struct Args {
    /// The capture
    file: PathBuf,
    /// The PNG to write; several screens are stacked
    #[arg(long, value_name = "F.png")]
    out: PathBuf,
    /// Stop the last frame after the command with this index, as `inspect` numbers them
    #[arg(long, value_name = "INDEX")]
    until: Option<usize>,
    #[command(flatten)]
    backend: BackendArgs,
}

pub fn run(args: Args, invocation: &Invocation) -> Result<Outcome> {
    let registry = &invocation.registry;
    let files = &invocation.files;
    let mut capture = files.read_capture(&args.file)?;
    let output = files.output(&args.out, Kind::PNG)?;
    let last = capture.lists_mut().next_back();
    if let (Some(list), Some(index)) = (last, args.until) {
        let count = list.commands.len();
        ensure!(
            index < count,
            "--until {index}: the last frame of {} has {count} commands, numbered from 0",
            args.file.display()
        );
        list.commands.truncate(index + 1);
    }
    ensure!(capture.screens().next().is_some(), "{}: the capture draws nothing", args.file.display());
    let device = &mut args.backend.open(registry)?;
    let named = || args.file.display().to_string();
    let fitted = fitted(&capture, device.capabilities()).with_context(named)?;
    if fitted != capture {
        eprintln!("note: this backend lacks some of what {} uses, so fallbacks stand in", named());
    }
    output.write_png(&fitted.draw(device).with_context(named)?)?;
    Ok(Outcome::Fine)
}

/// The capture with the scene's fallbacks for whatever a backend lacks.
fn fitted(capture: &Capture, capabilities: &Capabilities) -> Result<Capture> {
    // The fallbacks expect valid lists and textures.
    capture.play(&mut Device::new(Recorder::default()))?;
    let mut fitted = capture.clone();
    for step in &mut fitted.steps {
        match step {
            Step::SetTexture(_, texture) => *texture = texture.shrunk_to(capabilities.limits.texture_side)?,
            Step::Submit(list) => grapnel_scene::fit(list, capabilities),
            _ => {}
        }
    }
    Ok(fitted)
}
