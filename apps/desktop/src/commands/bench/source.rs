//! Where the frames of a bench come from, and how they are described.

use std::cell::Cell;
use std::path::Path;

use anyhow::{Context, Result};
use grapnel_conformance::bench::{Cause, Entrant, Limit, Summary, Work, Workload, processor_name};
use grapnel_cook::Profile;
use grapnel_hal::{Backend, Bytes, Capture, CommandList, Device};
use grapnel_scene::{Pack, Visibility};

use super::Args;
use crate::args::PackArgs;
use crate::unattended::{FrameArgs, UnattendedRun, warn_of_missing_characters};
use crate::{Choices, Invocation};

/// The game on a pack, or a capture.
pub struct Source<'a> {
    args: &'a Args,
    invocation: &'a Invocation<'a>,
    frames: Frames<'a>,
    has_started: Cell<bool>,
}

enum Frames<'a> {
    Game(Pack),
    Capture(&'a Path, Capture),
}

impl<'a> Source<'a> {
    pub fn load(args: &'a Args, invocation: &'a Invocation<'a>) -> Result<Self> {
        let files = &invocation.files;
        let frames = match &args.capture {
            Some(path) => Frames::Capture(path, files.read_capture(path)?),
            None => Frames::Game(invocation.chosen_source(&args.pack)?.load(files)?),
        };
        Ok(Self { args, invocation, frames, has_started: Cell::new(false) })
    }

    /// Starts the frames on a backend, from a copy of their data in fresh memory.
    pub fn start(&self, backend: Box<dyn Backend>) -> Result<Entrant> {
        let pack = match &self.frames {
            Frames::Game(pack) => Pack::open(Bytes::copy_of(&pack.bytes()[..]))?,
            Frames::Capture(path, capture) => {
                let copy = Capture::decode(&capture.encode())?;
                return Entrant::of_capture(&copy, backend).with_context(|| path.display().to_string());
            }
        };
        let mut device = Device::new(backend);
        let mut run = self.invocation.launcher().start(pack, &self.args.start, &mut device)?;
        run.runner.scene().visibility = self.args.visibility.into();
        let route = Route { run, every: self.args.every, is_first: !self.has_started.replace(true) };
        Ok(Entrant { workload: Box::new(route), device })
    }

    /// A summary with no tracks yet.
    pub fn describe(&self) -> Result<Summary> {
        let Args { frames, every, pack, start, .. } = self.args;
        let mut limits = vec![Limit::FRAME_TIME];
        let workload = match &self.frames {
            Frames::Capture(path, _) => format!("{}, {frames} times", path.display()),
            Frames::Game(loaded) => {
                limits.extend(Limit::of_load(loaded.tuning().limit));
                let world = describe_pack(pack, self.invocation)?;
                format!("{world}: {frames} frames, at every {every} ticks after tick {}", start.tick)
            }
        };
        Ok(Summary {
            workload,
            work: self.work()?,
            processor: processor_name(),
            limits,
            ..Summary::default()
        })
    }

    /// A file counts by what it holds, so that it may be moved. Content that is cooked counts by its options alone,
    /// since a change in it is one of the things that a baseline is there to judge.
    fn work(&self) -> Result<Work> {
        let Args { frames, every, like, no_model, pack, visibility, start, .. } = self.args;
        let checksum =
            |bytes: &[u8]| format!("a file of {} bytes with CRC {:08x}", bytes.len(), crc32fast::hash(bytes));
        let mut work = vec![
            ("build", Some(if cfg!(debug_assertions) { "debug" } else { "release" }.into())),
            ("--frames", Some(frames.to_string())),
            ("--like", like.as_ref().map(|name| name.trim().to_lowercase())),
            ("--no-model", flag(*no_model)),
        ];
        let loaded = match &self.frames {
            Frames::Game(loaded) => loaded,
            Frames::Capture(path, _) => {
                work.push(("--capture", Some(checksum(&self.invocation.files.read(path)?))));
                return Ok(given(work));
            }
        };
        work.push(if pack.pack.is_some() {
            ("--pack", Some(checksum(loaded.bytes())))
        } else if Profile::file(&pack.profile).is_some() {
            // Comments and line endings make no difference.
            let settings = serde_json::to_vec(&self.invocation.profile(&pack.profile)?)?;
            ("--profile", Some(format!("a file whose settings have CRC {:08x}", crc32fast::hash(&settings))))
        } else {
            ("--profile", Some(pack.profile.trim().to_lowercase()))
        });
        let FrameArgs { tick, view, screen, no_ui, size, stereo, look, comb } = start;
        work.extend([
            ("game", Some(self.invocation.game.apps.for_pack(loaded).program.info.id.into())),
            ("--every", Some(every.to_string())),
            ("--visibility", Some(format!("{:?}", Visibility::from(*visibility)).to_lowercase())),
            ("--tick", Some(tick.to_string())),
            ("--view", view.map(|view| format!("{view:?}"))),
            ("--screen", screen.map(|page| format!("{page:?}").to_lowercase())),
            ("--no-ui", flag(*no_ui)),
            ("--size", Some(size.unwrap_or(loaded.tuning().screen).to_string())),
            ("--stereo", flag(*stereo)),
            ("--look", Some(format!("{:?}", look.look.unwrap_or_default()).to_lowercase())),
            ("--comb", comb.map(|[from, to]| format!("{from} to {to}"))),
        ]);
        let mut work = given(work);
        for (name, value) in &self.invocation.options {
            let values = work.entry(format!("--{name}"));
            values.and_modify(|values| *values += &format!(", {value}")).or_insert_with(|| value.clone());
        }
        Ok(work)
    }
}

fn flag(is_on: bool) -> Option<String> {
    is_on.then(|| "on".into())
}

fn given(choices: Vec<(&str, Option<String>)>) -> Work {
    choices.into_iter().filter_map(|(name, value)| Some((name.into(), value?))).collect()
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
                inputs: &Default::default(),
            })?);
        }
        None => parts.extend(invocation.options.iter().map(|(name, value)| format!("{name} {value}"))),
    }
    Ok(parts.join(", "))
}

/// The autopilot's run.
struct Route {
    run: UnattendedRun,
    every: u32,
    /// Only the first run gives warnings, since every later one would repeat them.
    is_first: bool,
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

    fn hash(&self) -> Option<u64> {
        Some(self.run.runner.hash())
    }
}

impl Drop for Route {
    fn drop(&mut self) {
        if self.is_first {
            warn_of_missing_characters(&self.run.runner);
        }
        while self.run.runner.next_missing_character().is_some() {}
    }
}
