//! A bench's figures, as a table, JSON, CSV and a page.

use std::fmt;

use grapnel_hal::Features;
use serde::Serialize;

use super::{Sample, Track};
use crate::ReportFile;
use crate::case::file_stem;
use crate::report::{Page, data_url};

/// The file of a report that holds [`Summary::to_json`].
pub const JSON_FILE: &str = "bench.json";
/// The file of a report that holds [`Summary::to_csv`].
pub const CSV_FILE: &str = "frames.csv";

/// How one figure is spread over the frames. Percentiles are by nearest rank.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[allow(missing_docs, reason = "each name is its field's documentation")]
pub struct Spread {
    pub mean: f64,
    pub p50: f64,
    pub p90: f64,
    pub p99: f64,
    pub max: f64,
}

impl Spread {
    /// `None` if there are no values.
    pub fn of(values: impl IntoIterator<Item = f64>) -> Option<Self> {
        let mut values: Vec<_> = values.into_iter().collect();
        values.sort_by(f64::total_cmp);
        let max = *values.last()?;
        let [p50, p90, p99] = [50, 90, 99].map(|percent| values[(values.len() * percent).div_ceil(100) - 1]);
        Some(Self { mean: values.iter().sum::<f64>() / values.len() as f64, p50, p90, p99, max })
    }
}

type Figure = fn(&Sample) -> Option<f64>;

/// Every figure of a sample, under its name in JSON and CSV.
const FIGURES: [(&str, Figure); 12] = [
    ("sim_ms", |sample| Some(sample.sim_ms)),
    ("scene_ms", |sample| Some(sample.scene_ms)),
    ("lowering_ms", |sample| Some(sample.lowering_ms)),
    ("render_ms", |sample| Some(sample.render_ms)),
    ("model_ms", |sample| sample.model_ms),
    ("frame_ms", |sample| Some(sample.frame_ms)),
    ("triangles", |sample| Some(sample.triangles.into())),
    ("draws", |sample| Some(sample.draws.into())),
    ("state_changes", |sample| Some(sample.state_changes.into())),
    ("command_bytes", |sample| Some(sample.command_bytes.into())),
    ("overdraw", |sample| sample.overdraw),
    ("scene_lowering_us", |sample| sample.model_ms.map(|_| (sample.scene_ms + sample.lowering_ms) * 1e3)),
];

impl Track {
    fn spread(&self, figure: Figure) -> Option<Spread> {
        Spread::of(self.samples.iter().filter_map(figure))
    }

    fn is_modelled(&self) -> bool {
        self.samples.iter().any(|sample| sample.model_ms.is_some())
    }

    /// Its render times, unless they are a model's.
    fn render(&self) -> Option<Spread> {
        self.spread(|sample| Some(sample.render_ms).filter(|_| sample.model_ms.is_none()))
    }
}

/// The tracks of one bench.
pub struct Summary {
    /// What was drawn, in words.
    pub workload: String,
    /// One for each backend, with the same frames.
    pub tracks: Vec<Track>,
}

impl Summary {
    fn fastest(&self) -> Option<&Track> {
        let medians = self.tracks.iter().filter_map(|track| Some((track, track.render()?.p50)));
        medians.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(track, _)| track)
    }

    /// The median over the frames of a track's render time over the fastest backend's. A model has none.
    pub fn ratio(&self, track: &Track) -> Option<f64> {
        let pairs = track.samples.iter().zip(&self.fastest().filter(|_| !track.is_modelled())?.samples);
        Spread::of(pairs.map(|(own, best)| own.render_ms / best.render_ms)).map(|spread| spread.p50)
    }

    /// What a reader must know before comparing the figures.
    fn caveats(&self) -> Vec<String> {
        let all: Features = self.tracks.iter().map(|track| track.features).collect();
        let caveats = self.tracks.iter().flat_map(|track| {
            let missing: Vec<_> =
                (all - track.features).iter_names().map(|(name, _)| name.to_lowercase()).collect();
            let lighter = format!("{} drew lighter frames, without {}.", track.backend, missing.join(", "));
            let model =
                format!("{} runs on a model, whose time says nothing about the device.", track.backend);
            [(!missing.is_empty()).then_some(lighter), track.is_modelled().then_some(model)]
        });
        caveats.flatten().collect()
    }

    /// The spread of every figure on every backend.
    pub fn to_json(&self) -> serde_json::Value {
        let run = |track: &Track| {
            let mut run = serde_json::json!({
                "backend": track.backend,
                "adapter": track.adapter,
                "modelled": track.is_modelled(),
                "features": track.features,
                "frames": track.samples.len(),
                "ratio": self.ratio(track),
                "worst_frame": track.worst.as_ref().map(|worst| worst.frame),
            });
            FIGURES.iter().for_each(|&(name, figure)| run[name] = serde_json::json!(track.spread(figure)));
            run
        };
        let runs: Vec<_> = self.tracks.iter().map(run).collect();
        serde_json::json!({ "workload": self.workload, "caveats": self.caveats(), "runs": runs })
    }

    /// A row for each frame on each backend.
    pub fn to_csv(&self) -> String {
        let mut csv = format!("backend,frame,{}\n", FIGURES.map(|(name, _)| name).join(","));
        for track in &self.tracks {
            // A stem holds nothing that a spreadsheet could take for a separator or a formula.
            let backend = file_stem(&track.backend);
            for (frame, sample) in track.samples.iter().enumerate() {
                let cells = FIGURES
                    .map(|(_, figure)| figure(sample).map(|value| ((value * 1e4).round() / 1e4).to_string()));
                csv += &format!(
                    "{},{frame},{}\n",
                    backend.trim_start_matches('-'),
                    cells.map(Option::unwrap_or_default).join(",")
                );
            }
        }
        csv
    }

    /// The names of the [`Self::files`] beside the page, for a bench of these backends.
    pub fn file_names<'a>(backends: impl Iterator<Item = &'a str>) -> Vec<String> {
        backends.map(capture_name).chain([JSON_FILE.into(), CSV_FILE.into()]).collect()
    }

    /// The page, `bench.json`, `frames.csv` and the capture of each backend's worst frame.
    pub fn files(&self) -> Vec<ReportFile> {
        let mut data = self.to_json();
        let mut files =
            vec![(JSON_FILE.into(), format!("{data:#}\n").into()), (CSV_FILE.into(), self.to_csv().into())];
        for (index, track) in self.tracks.iter().enumerate() {
            let run = &mut data["runs"][index];
            run["samples"] = serde_json::json!(track.samples);
            if let Some(worst) = &track.worst {
                let name = capture_name(&track.backend);
                (run["picture"], run["capture"]) =
                    (data_url(&worst.picture, false).into(), name.clone().into());
                files.push((name, worst.capture.encode()));
            }
        }
        data["fastest"] = serde_json::json!(self.fastest().map(|track| &track.backend));
        files.push(Page::Bench.file(&data));
        files
    }
}

fn capture_name(backend: &str) -> String {
    format!("{}.worst.cap", file_stem(backend))
}

/// A table with a column for each backend.
impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}\n", self.workload)?;
        let mut row = |label: &str, cell: &dyn Fn(&Track) -> Option<String>| {
            let cells: Vec<_> = self.tracks.iter().map(cell).collect();
            if cells.iter().all(Option::is_none) {
                return Ok(());
            }
            write!(f, "{label:32}")?;
            cells.iter().try_for_each(|cell| write!(f, "{:>24}", cell.as_deref().unwrap_or("-")))?;
            writeln!(f)
        };
        row("", &|track| Some(track.backend.clone()))?;
        for (name, figure) in FIGURES {
            let spread =
                |track: &Track| if name == "render_ms" { track.render() } else { track.spread(figure) };
            let (label, decimals) = (name.replace('_', " "), if name == "overdraw" { 2 } else { 0 });
            if name == "scene_lowering_us" {
                let cell = |Spread { mean, p50, p99, .. }| format!("{mean:7.0} {p50:7.0} {p99:7.0}");
                row("scene + lowering µs mean p50 p99", &|track| spread(track).map(cell))?;
            } else if name.ends_with("_ms") {
                let cell = |Spread { p50, p99, max, .. }| format!("{p50:7.3} {p99:7.2} {max:7.2}");
                row(&format!("{label:21}p50 p99 max"), &|track| spread(track).map(cell))?;
            } else {
                let cell = |Spread { mean, max, .. }| format!("{mean:7.decimals$} {max:7.decimals$}");
                row(&format!("{label:24}mean max"), &|track| spread(track).map(cell))?;
            }
        }
        row("render ratio, median of frames", &|track| {
            self.ratio(track).map(|ratio| format!("{ratio:.2}x"))
        })?;
        if let Some(Track { backend, .. }) = self.fastest().filter(|_| self.tracks.len() > 1) {
            write!(f, "\nEach frame's render time is divided by {backend}'s for the same frame. ")?;
            writeln!(f, "The ratio is the median of those, not one p50 over another.")?;
        }
        self.tracks.iter().try_for_each(|track| write!(f, "\n{}: {}", track.backend, track.adapter))?;
        self.caveats().iter().try_for_each(|caveat| write!(f, "\n{caveat}"))
    }
}
