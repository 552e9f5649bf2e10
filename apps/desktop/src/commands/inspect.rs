//! The `inspect` command.

use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, ensure};
use grapnel_conformance::Page;
use grapnel_conformance::inspect::{Inspection, LISTERS, Lister};
use grapnel_hal::{Bytes, Capabilities, Capture};
use grapnel_scene::Pack;
use grapnel_scene::pack::Header;

use super::report::ReportFolder;
use crate::{Invocation, Outcome};

/// Print a capture or a pack as text, or write the frame debugger's page for a capture
#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("figures").args(["report", "json"]).multiple(true))]
pub struct Args {
    /// The capture or pack
    file: PathBuf,
    /// List what this backend gives its device for the capture's last frame
    #[arg(long, value_name = "NAME")]
    backend: Option<String>,
    /// Write index.html to this folder: the last frame, command by command
    #[arg(long, value_name = "DIR")]
    report: Option<PathBuf>,
    /// Print each command's figures as one JSON object
    #[arg(long)]
    json: bool,
    /// Draw and count with this backend's precision
    #[arg(long, value_name = "BACKEND", requires = "figures")]
    like: Option<String>,
}

pub fn run(args: Args, invocation: &Invocation) -> Result<Outcome> {
    let Invocation { registry, files, .. } = invocation;
    let listers = listers(invocation);
    let chosen = args.backend.as_ref().map(|name| find(&listers, registry.find(name)?.name)).transpose()?;
    let like = match &args.like {
        Some(name) => registry.open(Some(name), None)?.capabilities().clone(),
        None => Capabilities::full(""),
    };
    let bytes = files.read(&args.file)?;
    let named = || args.file.display().to_string();
    if bytes.starts_with(&Header::MAGIC) {
        for (option, given) in
            [("--backend", chosen.is_some()), ("--report", args.report.is_some()), ("--json", args.json)]
        {
            ensure!(!given, "{}: {option} needs a capture, and this is a pack", named());
        }
        print!("{}", Pack::open(Bytes::copy_of(&bytes)).with_context(named)?);
        return Ok(Outcome::Fine);
    }
    ensure!(bytes.starts_with(&Capture::MAGIC), "{}: neither a Grapnel capture nor a pack", named());
    let capture = Capture::decode(&bytes).with_context(named)?;
    let claim = |path: &PathBuf| ReportFolder::claim(files, path, Page::Inspect, &[]);
    let folder = args.report.as_ref().map(claim).transpose()?;
    let listing = chosen.map(|lister| (lister.list)(&capture)).transpose().with_context(named)?;
    if folder.is_none() && !args.json {
        print!("{}", listing.map_or_else(|| capture.to_string(), |listing| listing.to_string()));
        return Ok(Outcome::Fine);
    }

    let inspection = Inspection::new(&capture, &like).with_context(named)?;
    if args.json {
        let mut figures = inspection.to_json();
        if let Some(listing) = &listing {
            figures["listing"] = serde_json::to_value(&listing.lines)?;
        }
        println!("{figures}");
    }
    if let Some(folder) = folder {
        let attempt =
            |lister: &Lister| (lister.backend, (lister.list)(&capture).map_err(|error| error.to_string()));
        let listings = match chosen.zip(listing) {
            Some((lister, listing)) => vec![(lister.backend, Ok(listing))],
            None => listers.iter().map(attempt).collect(),
        };
        let name = args.file.file_name().unwrap_or_default().to_string_lossy();
        folder.write(&[inspection.page(&name, &listings)])?;
    }
    Ok(Outcome::Fine)
}

/// The game's own listers, then those of the built-in backends that it has not replaced.
fn listers(invocation: &Invocation) -> Vec<Lister> {
    let game = invocation.game;
    let is_kept = |lister: &&Lister| {
        game.drivers.iter().all(|driver| driver.name != lister.backend)
            && game.listers.iter().all(|own| own.backend != lister.backend)
    };
    game.listers.iter().chain(LISTERS.iter().filter(is_kept)).copied().collect()
}

fn find(listers: &[Lister], backend: &str) -> Result<Lister> {
    listers.iter().find(|lister| lister.backend == backend).copied().ok_or_else(|| {
        let names: Vec<_> = listers.iter().map(|lister| lister.backend).collect();
        anyhow!("{backend} has no listing to print; choose from {}", names.join(", "))
    })
}
