//! The `bench` command.

mod backends;
mod source;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use grapnel_conformance::Page;
use grapnel_conformance::bench::{Baseline, Bench, Cause, Change, Judgement, Summary, Track};
use indicatif::{ProgressBar, ProgressStyle};

use self::backends::Backends;
use self::source::Source;
use super::report::ReportFolder;
use crate::args::{PackArgs, VisibilityArgs};
use crate::unattended::FrameArgs;
use crate::{Invocation, Outcome};

/// Without `--passes`, no pass starts after this long unless the figures need it.
const USUAL_TIME: Duration = Duration::from_secs(5);
/// The same for figures that may become a baseline.
const KEPT_TIME: Duration = Duration::from_secs(20);
const MOST_USUAL_PASSES: usize = 10;
const MOST_PASSES: u32 = 100;
/// What figures need that may become a baseline, for their noise to be known.
const LEAST_KEPT_PASSES: usize = 5;
/// While a time is unsure or worse, a run goes on to this many times its passes, in case the machine calms down.
const DOUBT_FACTOR: usize = 3;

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
    /// How many times to draw all the frames [default: up to 10, by how long they take, or the baseline's]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=i64::from(MOST_PASSES)))]
    passes: Option<u32>,
    /// Draw this capture's last frame again and again, in place of the game
    #[arg(long, value_name = "FILE", conflicts_with_all = ["every", "pack", "profile", "visibility", "tick", "view", "screen", "no_ui", "size", "stereo", "look", "comb"])]
    capture: Option<PathBuf>,
    #[command(flatten)]
    pack: PackArgs,
    #[command(flatten)]
    visibility: VisibilityArgs,
    #[command(flatten)]
    start: FrameArgs,
    /// Compare with the bench.json of an earlier run, and exit with 1 if this one is worse
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// By how much a figure may grow before that is a regression
    #[arg(long, value_name = "PERCENT", default_value = "5", requires = "baseline", value_parser = parse_percent)]
    threshold: f64,
    /// Write index.html, frames.csv, bench.json and the worst frames' captures to this folder
    #[arg(long, value_name = "DIR")]
    report: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

/// Parses a percentage into a share.
fn parse_percent(text: &str) -> Result<f64, String> {
    let percent = text.trim().trim_end_matches('%').trim_end().parse::<f64>().ok();
    let percent = percent.filter(|percent| (0.0..=1000.0).contains(percent));
    percent.map(|percent| percent / 100.0).ok_or_else(|| "expected a percentage from 0 to 1000".into())
}

pub fn run(args: Args, invocation: &Invocation) -> Result<Outcome> {
    let files = &invocation.files;
    let judge = args.baseline.as_ref().map(|path| Judge::read(path, &args, invocation)).transpose()?;
    let backends = Backends::choose(&args, invocation)?;
    args.start.check(backends.features())?;
    let tracks = backends.tracks();
    let names = Summary::file_names(tracks.iter().map(|track| &*track.backend));
    let folder =
        args.report.as_ref().map(|path| ReportFolder::claim(files, path, Page::Bench, &names)).transpose()?;
    let source = Source::load(&args, invocation)?;
    let mut summary = Summary { tracks, ..source.describe()? };
    if let Some(judge) = &judge {
        judge.check(&summary)?;
    }

    // A model takes so long that the next frame would find the caches cold, so it has a pass of its own.
    let frames = args.frames as usize;
    let without_models = |name: &str| source.start(backends.open_undrawn(name)?).map_err(with_causes);
    let with_models = |name: &str| source.start(backends.open(name)?).map_err(with_causes);
    let timed = Bench { frames, start: &without_models };
    let drawn = Bench { frames, start: &with_models };
    args.run_passes(&mut summary, judge.as_ref(), |tracks| pass(&timed, tracks))?;
    for track in &mut summary.tracks {
        timed.retime_worst(track)?;
        if !args.no_model && backends.is_console(&track.backend) {
            let mut model = [Track::new(&track.backend, &track.adapter)];
            pass(&drawn, &mut model)?;
            track.add_model(&model[0]);
        }
        if folder.is_some() {
            drawn.keep_worst(track)?;
        }
    }

    if let Some(judge) = &judge {
        judge.compare(&mut summary)?;
    }
    if args.json {
        println!("{}", summary.to_json());
    } else {
        println!("{summary}");
    }
    if let Some(folder) = folder {
        folder.write(&summary.files())?;
    }
    let has_regression = summary.comparison.is_some_and(|comparison| comparison.has_regression());
    Ok(if has_regression { Outcome::ComparisonFailed } else { Outcome::Fine })
}

fn with_causes(error: anyhow::Error) -> Cause {
    format!("{error:#}").into()
}

/// Adds a pass to each track, with a bar on a terminal.
fn pass(bench: &Bench, tracks: &mut [Track]) -> Result<()> {
    let number = tracks.first().map_or(0, Track::passes) + 1;
    let style = ProgressStyle::with_template("Pass {prefix} {wide_bar} {pos}/{len}")?;
    let bar = ProgressBar::new(bench.frames as u64).with_style(style).with_prefix(number.to_string());
    let passed = bench.pass(tracks, || bar.inc(1));
    bar.finish_and_clear();
    Ok(passed?)
}

impl Args {
    /// Has `pass` add a pass to each track, as often as was asked or as the figures need.
    fn run_passes(
        &self,
        summary: &mut Summary,
        judge: Option<&Judge>,
        mut pass: impl FnMut(&mut [Track]) -> Result<()>,
    ) -> Result<()> {
        let (least, time) = match (self.passes, judge) {
            (Some(passes), _) => (passes as usize, Duration::ZERO),
            (None, Some(judge)) => (judge.baseline.passes().min(MOST_PASSES as usize), Duration::ZERO),
            (None, None) if self.json || self.report.is_some() => (LEAST_KEPT_PASSES, KEPT_TIME),
            (None, None) => (1, USUAL_TIME),
        };
        let start = Instant::now();
        let mut passes = 0;
        while passes < least || (passes < MOST_USUAL_PASSES && start.elapsed() < time) {
            pass(&mut summary.tracks)?;
            passes += 1;
            if let Some(judge) = judge {
                judge.check(summary)?;
            }
        }
        let Some(judge) = judge.filter(|_| self.passes.is_none()) else { return Ok(()) };
        for _ in passes..passes * DOUBT_FACTOR {
            judge.compare(summary)?;
            let mut changes = summary.comparison.iter().flat_map(|comparison| &comparison.changes);
            let is_in_doubt = |change: &Change| {
                change.interval.is_some() && matches!(change.verdict, Judgement::Unsure | Judgement::Worse)
            };
            if !changes.any(is_in_doubt) {
                break;
            }
            pass(&mut summary.tracks)?;
        }
        Ok(())
    }
}

/// A baseline, with the name of its file for messages.
struct Judge {
    baseline: Baseline,
    threshold: f64,
    refusal: String,
}

impl Judge {
    fn read(path: &std::path::Path, args: &Args, invocation: &Invocation) -> Result<Self> {
        let refusal = format!("{} cannot be the baseline", path.display());
        let baseline = Baseline::read(&invocation.files.read(path)?).context(refusal.clone())?;
        let least = baseline.passes();
        ensure!(
            args.passes.is_none_or(|passes| passes as usize >= least),
            "{} had {least} passes, and a run with fewer would seem slower; leave out --passes",
            path.display()
        );
        Ok(Self { baseline, threshold: args.threshold, refusal })
    }

    fn check(&self, summary: &Summary) -> Result<()> {
        self.baseline.check(summary).context(self.refusal.clone())
    }

    fn compare(&self, summary: &mut Summary) -> Result<()> {
        summary.comparison =
            Some(self.baseline.compare(summary, self.threshold).context(self.refusal.clone())?);
        Ok(())
    }
}
