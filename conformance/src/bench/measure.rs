//! Measures frames on this machine. The backends take turns, so that they all meet the same conditions.

use std::collections::BTreeSet;

use grapnel_hal::{Backend, Capture, Command, CommandList, Device, Features, Recorder, Screen};

use super::clock::{self, Elapsed, timed};
use super::{Figure, Sample, Track, WorstFrame};
use crate::models::counts;

/// Times that the first frame is drawn off the clock, for caches to fill and programs to compile.
const WARM_UP: usize = 3;
/// The frames that a backend draws before the next one does. The first of them finds the caches cold.
const TURN: usize = 20;
/// How many of the costliest frames are timed again in one replay.
const CANDIDATES: usize = 8;
/// How many of those timings the worst frame must have had.
const RETIMINGS: usize = 4;
/// Where many frames cost about the same, there is always another to try.
const MOST_REPLAYS: usize = 10;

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
    /// A hash of its state, by which two runs are known to have played alike.
    fn hash(&self) -> Option<u64> {
        None
    }
}

/// The same frame again and again.
impl Workload for CommandList {
    fn frame(&mut self, _: &mut Device) -> Result<&CommandList, Cause> {
        Ok(self)
    }
}

/// A backend, ready to draw its first frame.
pub struct Entrant {
    /// Its frames.
    pub workload: Box<dyn Workload>,
    /// Its device, which holds the workload's resources.
    pub device: Device<Box<dyn Backend>>,
}

/// A backend could not draw a frame.
#[derive(Debug, thiserror::Error)]
#[error("backend {backend}{}: {cause}", frame.map(|frame| format!(", frame {frame}")).unwrap_or_default())]
pub struct BenchError {
    backend: String,
    frame: Option<usize>,
    cause: Cause,
}

/// Some frames that can be played any number of times.
pub struct Bench<'a> {
    /// How many there are.
    pub frames: usize,
    /// Starts them on the backend of this name. Each pass has a fresh device and fresh memory, since where things
    /// lie in memory is one of the ways in which two runs differ.
    pub start: &'a dyn Fn(&str) -> Result<Entrant, Cause>,
}

impl Bench<'_> {
    /// Adds a pass to each track, calling `progress` after each frame.
    pub fn pass(&self, tracks: &mut [Track], mut progress: impl FnMut()) -> Result<(), BenchError> {
        let mut entrants = tracks.iter().map(|track| self.warm(track)).collect::<Result<Vec<_>, _>>()?;
        let mut passes = vec![Vec::new(); tracks.len()];
        // Each pass starts its turns at other frames, so that no frame is always cold.
        let shift = tracks.first().map_or(0, Track::passes) * 7;
        let frames: Vec<_> = (0..self.frames).collect();
        for (round, frames) in frames.chunk_by(|_, next| !(next + shift).is_multiple_of(TURN)).enumerate() {
            // The order rotates, so that no backend always follows the same one.
            for turn in 0..tracks.len() {
                let index = (round + turn) % tracks.len();
                let track = &mut tracks[index];
                for &frame in frames {
                    let (sample, features) = entrants[index].measure().map_err(failed(track, frame))?;
                    track.features |= features;
                    passes[index].push(sample);
                }
            }
            frames.iter().for_each(|_| progress());
        }
        let is_busy = clock::is_busy();
        for ((track, entrant), mut pass) in tracks.iter_mut().zip(entrants).zip(passes) {
            track.hash = entrant.workload.hash();
            track.busy_passes += usize::from(is_busy);
            drop(entrant);
            self.add_cpu_times(track, &mut pass)?;
            track.add_pass(pass);
        }
        Ok(())
    }

    /// Times the sim and the scene in a replay that draws nothing. After a backend has emptied the caches, their time
    /// depends more on what other programs do with memory than on their own code.
    fn add_cpu_times(&self, track: &Track, pass: &mut [Sample]) -> Result<(), BenchError> {
        let mut entrant = self.warm(track)?;
        for (frame, sample) in pass.iter_mut().enumerate() {
            let Built { sim, scene, .. } = entrant.build().map_err(failed(track, frame))?;
            *sample = sample
                .with(Figure::SimCpu, sim.cpu)
                .with(Figure::SceneCpu, scene.cpu)
                .with(Figure::Cpu, sample.get(Figure::RenderCpu).map(|render| sim.cpu + scene.cpu + render));
        }
        Ok(())
    }

    /// Plays the frames again and times only the costliest, until one stays the worst however often it is timed.
    pub fn retime_worst(&self, track: &mut Track) -> Result<(), BenchError> {
        for _ in 0..MOST_REPLAYS {
            let costliest = track.costliest_frames();
            if costliest.len() < 2 || track.retimings(costliest[0]) >= RETIMINGS {
                break;
            }
            let candidates: BTreeSet<_> = costliest.into_iter().take(CANDIDATES).collect();
            let mut entrant = self.warm(track)?;
            for frame in 0..=candidates.last().copied().unwrap_or(0) {
                if candidates.contains(&frame) {
                    let (sample, _) = entrant.measure().map_err(failed(track, frame))?;
                    track.add_retiming(frame, sample);
                } else if candidates.contains(&(frame + 1)) {
                    // A candidate must find the caches as it does in a pass.
                    entrant.measure().map_err(failed(track, frame))?;
                } else {
                    entrant.build().map_err(failed(track, frame))?;
                }
            }
        }
        Ok(())
    }

    /// Plays to the track's worst frame, and keeps its picture and its capture in [`Track::worst`].
    pub fn keep_worst(&self, track: &mut Track) -> Result<(), BenchError> {
        let Some(worst) = track.worst_frame() else { return Ok(()) };
        let mut entrant = self.warm(track)?;
        for frame in 0..worst {
            entrant.build().map_err(failed(track, frame))?;
        }
        track.worst = Some(entrant.keep().map_err(failed(track, worst))?);
        Ok(())
    }

    fn warm(&self, track: &Track) -> Result<Entrant, BenchError> {
        let started = (self.start)(&track.backend);
        let mut entrant =
            started.map_err(|cause| BenchError { backend: track.backend.clone(), frame: None, cause })?;
        entrant.warm_up().map_err(failed(track, 0))?;
        Ok(entrant)
    }
}

fn failed(track: &Track, frame: usize) -> impl FnOnce(Cause) -> BenchError {
    move |cause| BenchError { backend: track.backend.clone(), frame: Some(frame), cause }
}

/// A frame that is ready to draw, and the time that it took.
struct Built<'a> {
    list: &'a CommandList,
    device: &'a mut Device,
    sim: Elapsed,
    scene: Elapsed,
}

impl Entrant {
    /// A capture's last frame, again and again.
    pub fn of_capture(capture: &Capture, backend: Box<dyn Backend>) -> grapnel_hal::Result<Self> {
        let mut device = Device::new(backend);
        capture.play(&mut device)?;
        // Fresh devices give out the same handles for the same calls.
        let list = capture.replay(&mut Device::new(Recorder::default()), |_, list| Ok(list.clone()))?;
        Ok(Self { workload: Box::new(list), device })
    }

    fn warm_up(&mut self) -> Result<(), Cause> {
        for _ in 0..WARM_UP {
            let list = self.workload.frame(&mut self.device)?;
            self.device.submit(list)?;
            self.device.finish()?;
        }
        Ok(())
    }

    /// Builds the next frame. None may be left out, since levels of detail depend on the frame before.
    fn build(&mut self) -> Result<Built<'_>, Cause> {
        let Self { workload, device } = self;
        workload.skip(device)?;
        let (ticked, sim) = timed(|| workload.tick(device));
        ticked?;
        let (list, scene) = timed(|| workload.frame(device));
        Ok(Built { list: list?, device, sim, scene })
    }

    fn keep(&mut self) -> Result<WorstFrame, Cause> {
        let Built { list, device, .. } = self.build()?;
        device.submit(list)?;
        let picture = device.picture(list.passes().map(|pass| pass.target.screen))?;
        Ok(WorstFrame { picture, capture: device.capture(list)? })
    }

    /// Draws the next frame. Returns its figures, and the optional features that it used.
    fn measure(&mut self) -> Result<(Sample, Features), Cause> {
        let Built { list, device, sim, scene } = self.build()?;
        counts::take();
        let helpers_before = clock::other_threads_ms();
        let (stats, lowering) = timed(|| device.submit(list));
        let stats = stats?;
        let (finished, finish) = timed(|| device.finish());
        finished?;
        // By the end of this, a backend's other threads have gone to sleep and their time is known.
        let calibration_us = clock::calibration_us();
        let helpers_ms = (clock::other_threads_ms() - helpers_before).max(0.0);

        let is_modelled = device.capabilities().modelled;
        let render_ms = lowering.wall + finish.wall;
        let (own_render_ms, render_cpu_ms) = if is_modelled {
            (lowering.wall, lowering.cpu)
        } else {
            (render_ms, lowering.cpu + finish.cpu + helpers_ms)
        };
        let modelled = counts::take();
        let pixels: usize = list.passes().map(|pass| pass.target.size.area()).sum();
        let fragments = stats.fragments.or(modelled.map(|counts| counts.fragments));
        let sample = Sample::default()
            .with(Figure::Sim, sim.wall)
            .with(Figure::Scene, scene.wall)
            .with(Figure::Lowering, lowering.wall)
            .with(Figure::Render, render_ms)
            .with(Figure::Model, is_modelled.then_some(finish.wall))
            .with(Figure::Frame, sim.wall + scene.wall + own_render_ms)
            .with(Figure::SceneLowering, is_modelled.then_some((scene.wall + lowering.wall) * 1e3))
            .with(Figure::SimCpu, sim.cpu)
            .with(Figure::SceneCpu, scene.cpu)
            .with(Figure::RenderCpu, render_cpu_ms)
            .with(Figure::Wait, (!is_modelled).then_some((render_ms - render_cpu_ms).max(0.0)))
            .with(Figure::Calibration, calibration_us)
            .with(Figure::Triangles, f64::from(stats.triangles))
            .with(Figure::Draws, f64::from(stats.draws))
            .with(Figure::StateChanges, f64::from(stats.state_changes))
            .with(Figure::CommandBytes, f64::from(stats.command_bytes))
            .with(Figure::Overdraw, fragments.map(|fragments| fragments as f64 / pixels.max(1) as f64))
            .with(Figure::Fragments, fragments.map(|fragments| fragments as f64))
            .with(Figure::Vertices, modelled.map(|counts| counts.vertices as f64))
            .with(Figure::TextureBytesRead, modelled.map(|counts| (counts.texture_bits / 8) as f64));
        Ok((sample, list.commands.iter().map(costly_features).collect()))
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
