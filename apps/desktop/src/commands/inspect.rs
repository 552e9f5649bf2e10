//! The `inspect` command.

use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, bail, ensure};
use grapnel_conformance::models;
use grapnel_hal::{Bytes, Capture};
use grapnel_scene::Pack;
use grapnel_scene::pack::Header;

use crate::{Invocation, Outcome};

/// Print a capture or a pack as text
#[derive(clap::Args)]
pub struct Args {
    /// The capture or pack
    file: PathBuf,
    /// Print what this console backend gives its hardware for the capture's last frame
    #[arg(long, value_name = "NAME")]
    backend: Option<String>,
}

pub fn run(args: Args, invocation: &Invocation) -> Result<Outcome> {
    let registry = &invocation.registry;
    let backend = args.backend.map(|name| registry.find(&name)).transpose()?.map(|driver| driver.name);
    let text = describe(&invocation.files.read(&args.file)?, backend)
        .with_context(|| args.file.display().to_string())?;
    print!("{text}");
    Ok(Outcome::Fine)
}

fn describe(bytes: &[u8], backend: Option<&str>) -> Result<String> {
    if bytes.starts_with(&Header::MAGIC) {
        ensure!(backend.is_none(), "--backend needs a capture, and this is a pack");
        return Ok(Pack::open(Bytes::copy_of(bytes))?.to_string());
    }
    if !bytes.starts_with(&Capture::MAGIC) {
        bail!("neither a Grapnel capture nor a pack");
    }
    let capture = Capture::decode(bytes)?;
    let Some(backend) = backend else { return Ok(capture.to_string()) };
    let console =
        models::CONSOLES.iter().find(|console| console.driver.name == backend).ok_or_else(|| {
            let names: Vec<_> = models::CONSOLES.iter().map(|console| console.driver.name).collect();
            anyhow!("{backend} has no hardware commands to print; choose from {}", names.join(", "))
        })?;
    Ok((console.listing)(&capture)?)
}
