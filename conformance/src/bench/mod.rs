//! What each frame costs on several backends, measured in turns so that they all meet the same machine.

mod summary;

use std::time::Instant;

use grapnel_hal::{Capture, Command, CommandList, Device, Features, Image, Screen};
use serde::Serialize;

pub use self::summary::*;

/// Whatever stops a workload or a device.
pub type Cause = Box<dyn std::error::Error + Send + Sync>;

/// A source of frames. Each backend has its own, since handles and fallbacks belong to a device.
pub trait Workload {
    /// Moves to just before the next frame, off the clock.
    fn skip(&mut self, _: &mut Device) -> Result<(), Cause> {
        Ok(())
    }
    /// Runs the rules for one frame.
    fn tick(&mut self, _: &mut Device) -> Result<(), Cause> {
        Ok(())
    }
    /// Builds the frame.
    fn frame(&mut self, device: &mut Device) -> Result<&CommandList, Cause>;
}

/// The same frame again and again.
impl Workload for &CommandList {
    fn frame(&mut self, _: &mut Device) -> Result<&CommandList, Cause> {
        Ok(self)
    }
}

/// A backend, ready to be measured.
pub struct Entrant<'a> {
    /// Its name.
    pub backend: &'a str,
    /// Its device, which holds the workload's resources.
    pub device: &'a mut Device,
    /// Its frames.
    pub workload: Box<dyn Workload + 'a>,
}

/// One frame on one backend. Times are wall-clock milliseconds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Sample {
    /// [`Workload::tick`].
    pub sim_ms: f64,
    /// [`Workload::frame`].
    pub scene_ms: f64,
    /// `submit`, with validation.
    pub lowering_ms: f64,
    /// `submit` and `finish`.
    pub render_ms: f64,
    /// `finish`, if that runs a model of the device.
    pub model_ms: Option<f64>,
    /// Sim, scene and render, less the time of a model.
    pub frame_ms: f64,
    /// Triangles that the device was given.
    pub triangles: u32,
    /// Draw calls.
    pub draws: u32,
    /// Changes of state between them.
    pub state_changes: u32,
    /// Bytes written for the device.
    pub command_bytes: u32,
    /// Fragments for each pixel of the frame's targets, where the backend counts them.
    pub overdraw: Option<f64>,
}

/// The frame with the largest `frame_ms`.
pub struct WorstFrame {
    /// Its place among the samples.
    pub frame: usize,
    /// What the backend drew.
    pub picture: Image,
    /// What it was given.
    pub capture: Capture,
}

/// Every frame on one backend.
pub struct Track {
    /// The backend's name.
    pub backend: String,
    /// What is behind it.
    pub adapter: String,
    /// The optional features that its frames used. Backends that differ in these did different work.
    pub features: Features,
    /// In order.
    pub samples: Vec<Sample>,
    /// `None` if there were no frames.
    pub worst: Option<WorstFrame>,
}

/// A backend could not draw a frame.
#[derive(Debug, thiserror::Error)]
#[error("backend {backend}, frame {frame}: {cause}")]
pub struct BenchError {
    backend: String,
    frame: usize,
    cause: Cause,
}

/// Times that the first frame is drawn off the clock, for caches to fill and programs to compile.
const WARM_UP: usize = 3;

/// Draws `frames` frames on every entrant, calling `progress` after each round.
pub fn measure(
    entrants: &mut [Entrant],
    frames: usize,
    mut progress: impl FnMut(),
) -> Result<Vec<Track>, BenchError> {
    let track = |entrant: &Entrant| Track {
        backend: entrant.backend.into(),
        adapter: entrant.device.capabilities().adapter.clone(),
        features: Features::empty(),
        samples: Vec::new(),
        worst: None,
    };
    let mut tracks: Vec<_> = entrants.iter().map(track).collect();
    for frame in 0..frames {
        // The order rotates, so that no backend always inherits the same caches.
        for turn in 0..entrants.len() {
            let index = (frame + turn) % entrants.len();
            let track = &mut tracks[index];
            entrants[index].draw(track).map_err(|cause| BenchError {
                backend: track.backend.clone(),
                frame,
                cause,
            })?;
        }
        progress();
    }
    Ok(tracks)
}

impl Entrant<'_> {
    fn draw(&mut self, track: &mut Track) -> Result<(), Cause> {
        let Self { device, workload, .. } = self;
        if track.samples.is_empty() {
            for _ in 0..WARM_UP {
                let list = workload.frame(device)?;
                device.submit(list)?;
                device.finish()?;
            }
        }
        workload.skip(device)?;
        let mut clock = Instant::now();
        let mut lap = || {
            let start = std::mem::replace(&mut clock, Instant::now());
            (clock - start).as_secs_f64() * 1000.0
        };
        workload.tick(device)?;
        let sim_ms = lap();
        let list = workload.frame(device)?;
        let scene_ms = lap();
        let stats = device.submit(list)?;
        let lowering_ms = lap();
        device.finish()?;
        let finish_ms = lap();

        let model_ms = device.capabilities().modelled.then_some(finish_ms);
        let pixels: usize = list.passes().map(|pass| pass.target.size.area()).sum();
        let sample = Sample {
            sim_ms,
            scene_ms,
            lowering_ms,
            render_ms: lowering_ms + finish_ms,
            model_ms,
            frame_ms: sim_ms + scene_ms + lowering_ms + model_ms.map_or(finish_ms, |_| 0.0),
            triangles: stats.triangles,
            draws: stats.draws,
            state_changes: stats.state_changes,
            command_bytes: stats.command_bytes,
            overdraw: stats.fragments.map(|fragments| fragments as f64 / pixels.max(1) as f64),
        };
        if track.worst.as_ref().is_none_or(|worst| sample.frame_ms > track.samples[worst.frame].frame_ms) {
            let picture = device.picture(list.passes().map(|pass| pass.target.screen))?;
            track.worst =
                Some(WorstFrame { frame: track.samples.len(), picture, capture: device.capture(list)? });
        }
        track.features |= list.commands.iter().map(costly_features).collect();
        track.samples.push(sample);
        Ok(())
    }
}

/// The features of a command that a scene leaves out for a backend that lacks them.
fn costly_features(command: &Command) -> Features {
    match command {
        Command::Target(target) if target.multisample => Features::MULTISAMPLE,
        Command::Target(target) if target.screen == Screen::Second => Features::SECOND_SCREEN,
        Command::Post(post) => post.features(),
        _ => Features::empty(),
    }
}
