//! Reads an earlier run's `bench.json`, and checks that it is of the same work.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;
use serde_json::Value;

use super::{Estimate, Figure, FigureKind, Summary, Work};

/// Changes whenever figures that were measured before can no longer be compared.
pub(super) const FORMAT: u64 = 1;
pub(super) const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Why a file cannot be this run's baseline.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message is its variant's documentation")]
pub enum BaselineError {
    #[error("it is not JSON in UTF-8: {0}")]
    NotJson(serde_json::Error),
    #[error("it is not what `bench --json` prints")]
    NotABench,
    #[error("it is damaged: {0}")]
    Damaged(String),
    #[error(
        "it is from {0}, and this is version {VERSION} with baseline format {FORMAT}; measure the baseline again"
    )]
    Version(String),
    #[error("it is of other work:{}", .0.iter().map(|line| format!("\n  {line}")).collect::<String>())]
    OtherWork(Vec<String>),
    #[error("it has one pass, and so no measure of its noise; measure the baseline again without --passes 1")]
    OnePass,
}

/// The figures of an earlier run.
#[derive(Debug, Deserialize)]
pub struct Baseline {
    work: Work,
    pub(super) processor: String,
    pub(super) runs: Vec<BaselineRun>,
}

/// Its figures for one backend.
#[derive(Debug, Deserialize)]
pub(super) struct BaselineRun {
    pub backend: String,
    pub adapter: String,
    hash: Option<String>,
    frames: usize,
    passes: usize,
    pub busy: bool,
    pub usual_calibration_us: Option<f64>,
    pub estimates: Vec<Estimate>,
    pub series: BTreeMap<Figure, Vec<Option<f64>>>,
}

impl Baseline {
    /// Reads what [`Summary::to_json`] gave.
    pub fn read(bytes: &[u8]) -> Result<Self, BaselineError> {
        let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
        let json: Value = serde_json::from_slice(bytes).map_err(BaselineError::NotJson)?;
        if json["runs"].as_array().is_none_or(Vec::is_empty) || !json["workload"].is_string() {
            return Err(BaselineError::NotABench);
        }
        if json["format"].is_null() {
            return Err(BaselineError::Version("a version that had no baselines".into()));
        }
        let (Some(version), Some(format)) = (json["version"].as_str(), json["format"].as_u64()) else {
            return Err(BaselineError::Damaged("its version must be text, and its format an integer".into()));
        };
        if (version, format) != (VERSION, FORMAT) {
            let version = version.escape_debug();
            return Err(BaselineError::Version(format!("version {version} with baseline format {format}")));
        }
        let baseline = Self::deserialize(json).map_err(|error| BaselineError::Damaged(error.to_string()))?;
        if baseline.passes() < 2 {
            return Err(BaselineError::OnePass);
        }
        match baseline.runs.iter().find(|run| !run.is_sound()) {
            Some(run) => {
                Err(BaselineError::Damaged(format!("the figures of {:?} are incomplete", run.backend)))
            }
            None => Ok(baseline),
        }
    }

    /// How many passes it had. A run with fewer would seem slower, since each frame counts with its least time.
    pub fn passes(&self) -> usize {
        self.runs.iter().map(|run| run.passes).min().unwrap_or(0)
    }

    /// Refuses a summary of other work. It can be called before any pass, and learns more after the first.
    pub fn check(&self, summary: &Summary) -> Result<(), BaselineError> {
        let mut differences = Vec::new();
        let mut compare = |what: &str, then: Option<&String>, now: Option<&String>| {
            if then != now {
                let [then, now] = [then, now].map(|value| value.map_or("none".into(), |text| plain(text)));
                differences.push(format!("{}: {then} in the baseline, {now} now", plain(what)));
            }
        };
        for key in self.work.keys().chain(summary.work.keys()).collect::<BTreeSet<_>>() {
            compare(key, self.work.get(key), summary.work.get(key));
        }
        let then = sorted(self.runs.iter().map(|run| &*run.backend));
        compare("backends", Some(&then), Some(&sorted(summary.tracks.iter().map(|track| &*track.backend))));
        for track in summary.tracks.iter().filter(|track| track.passes() > 0) {
            let Some(run) = self.run(&track.backend) else { continue };
            compare("frames", Some(&run.frames.to_string()), Some(&track.samples().len().to_string()));
            let hash = track.hash.map(|hash| format!("{hash:016x}"));
            compare(
                "the game played differently; its hash at the last frame",
                run.hash.as_ref(),
                hash.as_ref(),
            );
        }
        differences.dedup();
        if differences.is_empty() { Ok(()) } else { Err(BaselineError::OtherWork(differences)) }
    }

    pub(super) fn run(&self, backend: &str) -> Option<&BaselineRun> {
        self.runs.iter().find(|run| run.backend == backend)
    }
}

impl BaselineRun {
    fn is_sound(&self) -> bool {
        let is_sound = |estimate: &Estimate| {
            let is_exact = estimate.figure.kind() == FigureKind::Count;
            estimate.value >= 0.0 && estimate.margin.map_or(is_exact, |margin| margin >= 0.0)
        };
        !self.estimates.is_empty()
            && self.estimates.iter().all(is_sound)
            && self.series.values().all(|series| series.len() == self.frames)
            && self.usual_calibration_us.is_none_or(|time| time > 0.0)
    }
}

fn sorted<'a>(names: impl Iterator<Item = &'a str>) -> String {
    Vec::from_iter(names.collect::<BTreeSet<_>>()).join(", ")
}

/// Text from a file, with nothing in it that would steer a terminal.
pub(super) fn plain(text: &str) -> String {
    text.replace(char::is_control, "\u{fffd}")
}
