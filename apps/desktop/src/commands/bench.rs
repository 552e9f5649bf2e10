//! The `bench` command.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use grapnel_conformance::Page;
use grapnel_conformance::bench::{Cause, Entrant, Summary, Track, Workload, measure};
use grapnel_conformance::models::UNDRAWN;
use grapnel_hal::{Backend, Capture, CommandList, Device, Driver};
use indicatif::ProgressBar;

use super::report::ReportFolder;
use crate::args::{PackArgs, VisibilityArgs};
use crate::registry::Registry;
use crate::unattended::{FrameArgs, UnattendedRun};
use crate::{Choices, Invocation, Outcome};

/// Measures what each frame of the autopilot's run costs, on several backends in turn
#[derive(clap::Args)]
pub struct Args {
    /// A backend to measure; repeatable. Without it, all that are available and are not models
    #[arg(long, value_name = "NAME")]
    backend: Vec<String>,
    /// Give soft this backend's features, limits and precision, so that both draw the same lists
    #[arg(long, value_name = "BACKEND")]
    like: Option<String>,
    /// Lower a console backend's frames, but do not draw them in its model
    #[arg(long, requires = "backend")]
    no_model: bool,
    /// How many frames
    #[arg(long, value_name = "N", default_value_t = 600, value_parser = clap::value_parser!(u32).range(1..=100_000))]
    frames: u32,
    /// Ticks from one frame to the next; 1 is every frame of play
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u32).range(1..=3600))]
    every: u32,
    /// Draw this capture's last frame again and again, in place of the game
    #[arg(long, value_name = "FILE", conflicts_with_all = ["every", "pack", "profile", "visibility", "tick", "view", "screen", "no_ui", "size", "stereo", "look", "comb"])]
    capture: Option<PathBuf>,
    #[command(flatten)]
    pack: PackArgs,
    #[command(flatten)]
    visibility: VisibilityArgs,
    #[command(flatten)]
    start: FrameArgs,
    /// Write index.html, frames.csv, bench.json and the worst frames' captures to this folder
    #[arg(long, value_name = "DIR")]
    report: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

type Named = (&'static str, Device<Box<dyn Backend>>);

/// The autopilot's run.
struct Route {
    run: UnattendedRun,
    every: u32,
}

impl Workload for Route {
    fn skip(&mut self, device: &mut Device) -> Result<(), Cause> {
        Ok(self.run.advance(device, self.every - 1)?)
    }

    fn tick(&mut self, device: &mut Device) -> Result<(), Cause> {
        Ok(self.run.advance(device, 1)?)
    }

    fn frame(&mut self, device: &mut Device) -> Result<&CommandList, Cause> {
        Ok(self.run.frame(device)?)
    }
}

pub fn run(args: Args, invocation: &Invocation) -> Result<Outcome> {
    let registry = &invocation.registry;
    let files = &invocation.files;
    let mut devices = args.open(registry)?;
    args.start.check(devices.iter().map(|(_, device)| device.capabilities().features).collect())?;
    let names = Summary::file_names(devices.iter().map(|&(name, _)| name));
    let folder =
        args.report.as_ref().map(|path| ReportFolder::claim(files, path, Page::Bench, &names)).transpose()?;
    let mut summary = if let Some(path) = &args.capture {
        let capture = files.read_capture(path)?;
        let tracks = args
            .on_capture(&capture, &mut devices, Vec::new())
            .with_context(|| path.display().to_string())?;
        Summary { workload: format!("{}, {} times", path.display(), args.frames), tracks }
    } else {
        let mut entrants = Vec::new();
        for (backend, device) in &mut devices {
            let run = invocation.unattended_run(&args.pack, args.visibility, &args.start, device)?;
            entrants.push(Entrant { backend, device, workload: Box::new(Route { run, every: args.every }) });
        }
        let Args { frames, every, .. } = &args;
        let world = describe_pack(&args.pack, invocation)?;
        let workload =
            format!("{world}: {frames} frames, at every {every} ticks after tick {}", args.start.tick);
        Summary { workload, tracks: args.measure(entrants)? }
    };
    if args.json {
        println!("{}", summary.to_json());
    } else {
        println!("{summary}");
    }
    if let Some(folder) = folder {
        for track in summary.tracks.iter_mut().filter(|track| args.undrawn(&track.backend).is_some()) {
            if let Some(worst) = &mut track.worst {
                worst.picture =
                    worst.capture.draw(&mut Device::new(registry.open(Some(&track.backend), None)?))?;
            }
        }
        folder.write(&summary.files())?;
    }
    Ok(Outcome::Fine)
}

/// The pack's file, or else the profile and the game's options.
fn describe_pack(args: &PackArgs, invocation: &Invocation) -> Result<String> {
    if let Some(path) = &args.pack {
        return Ok(path.display().to_string());
    }
    let mut parts = vec![format!("Profile {}", args.profile)];
    match invocation.game.describe_options {
        Some(describe) => {
            let profile = &invocation.profile(&args.profile)?;
            parts.push(describe(&Choices {
                matches: invocation.matches,
                profile_name: &args.profile,
                profile,
            })?);
        }
        None => parts.extend(invocation.options.iter().map(|(name, value)| format!("{name} {value}"))),
    }
    Ok(parts.join(", "))
}

impl Args {
    /// What stands in for a console backend under `--no-model`.
    fn undrawn(&self, backend: &str) -> Option<&'static Driver> {
        UNDRAWN.iter().find(|driver| self.no_model && driver.name == backend)
    }

    fn open(&self, registry: &Registry) -> Result<Vec<Named>> {
        let soft = grapnel_soft::DRIVER.name;
        let mut devices: Vec<Named> = Vec::new();
        let drivers = match registry.added().filter(|_| self.backend.is_empty()) {
            Some(added) => vec![added, grapnel_soft::DRIVER],
            None => registry.select(&self.backend)?,
        };
        for driver in drivers {
            if devices.iter().any(|&(name, _)| name == driver.name) {
                continue;
            }
            if let Some(undrawn) = self.undrawn(driver.name) {
                devices.push((driver.name, Device::new((undrawn.open)()?)));
                continue;
            }
            let like = self.like.as_deref().filter(|_| driver.name == soft);
            match registry.open(Some(driver.name), like) {
                // A model is slow, and most profiles are beyond its device.
                Ok(backend)
                    if self.backend.is_empty()
                        && registry.added().is_none()
                        && backend.capabilities().modelled => {}
                Ok(backend) => devices.push((driver.name, Device::new(backend))),
                Err(error) if self.backend.is_empty() && like.is_none() => eprintln!("{error:#}"),
                Err(error) => return Err(error),
            }
        }
        let has_soft = devices.iter().any(|&(name, _)| name == soft);
        ensure!(self.like.is_none() || has_soft, "--like changes {soft}, so add --backend {soft}");
        let has_model = devices.iter().any(|&(name, _)| self.undrawn(name).is_some());
        ensure!(
            !self.no_model || has_model,
            "--no-model applies only to a console's backend, and none is named"
        );
        Ok(devices)
    }

    fn measure(&self, mut entrants: Vec<Entrant>) -> Result<Vec<Track>> {
        let bar = ProgressBar::new(self.frames.into());
        let tracks = measure(&mut entrants, self.frames as usize, || bar.inc(1));
        bar.finish_and_clear();
        Ok(tracks?)
    }

    /// A capture's resources live only during its replay, so each device's replay goes on to the next device.
    fn on_capture(
        &self,
        capture: &Capture,
        devices: &mut [Named],
        ready: Vec<Entrant>,
    ) -> Result<Vec<Track>> {
        let Some(((backend, device), rest)) = devices.split_first_mut() else { return self.measure(ready) };
        let replayed = capture.replay(device, |device, list| {
            let mut ready = ready;
            ready.push(Entrant { backend, device, workload: Box::new(list) });
            Ok(self.on_capture(capture, rest, ready))
        });
        replayed.with_context(|| format!("backend {backend}"))?
    }
}
