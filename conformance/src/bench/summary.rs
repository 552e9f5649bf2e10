//! A bench's figures, as JSON, CSV and a page.

use std::collections::BTreeMap;

use grapnel_hal::Features;
use serde_json::{Value, json};

use super::baseline::{FORMAT, VERSION};
use super::{Comparison, Figure, FigureKind, Limit, LimitVerdict, Spread, Track};
use crate::ReportFile;
use crate::case::file_stem;
use crate::report::{Page, data_url};

/// The file of a report that holds [`Summary::to_json`].
pub const JSON_FILE: &str = "bench.json";
/// The file of a report that holds [`Summary::to_csv`].
pub const CSV_FILE: &str = "frames.csv";

/// Each choice that decides what is measured, with its value. A baseline must have the same.
pub type Work = BTreeMap<String, String>;

/// The tracks of one bench.
#[derive(Default)]
pub struct Summary {
    /// What was drawn, in words.
    pub workload: String,
    /// The same, exactly.
    pub work: Work,
    /// What the CPU times were measured on.
    pub processor: String,
    /// What no frame should exceed.
    pub limits: Vec<Limit>,
    /// One for each backend, with the same frames.
    pub tracks: Vec<Track>,
    /// How they stand to a baseline.
    pub comparison: Option<Comparison>,
}

impl Summary {
    pub(super) fn fastest(&self) -> Option<&Track> {
        let medians = self.tracks.iter().filter_map(|track| Some((track, track.shown(Figure::Render)?.p50)));
        medians.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(track, _)| track)
    }

    /// The median over the frames of a track's render time over the fastest backend's. A model has none.
    pub fn ratio(&self, track: &Track) -> Option<f64> {
        let fastest = self.fastest().filter(|_| !track.is_modelled())?;
        let pairs = track.values(Figure::Render).zip(fastest.values(Figure::Render));
        Spread::of(pairs.map(|(own, best)| own / best)).map(|spread| spread.p50)
    }

    /// How a track stands to each limit that it has a figure for.
    pub fn verdicts(&self, track: &Track) -> Vec<LimitVerdict> {
        self.limits.iter().filter_map(|limit| limit.judge(track)).collect()
    }

    /// What a reader must know before comparing the figures.
    pub(super) fn caveats(&self) -> Vec<String> {
        let all: Features = self.tracks.iter().map(|track| track.features).collect();
        let caveats = self.tracks.iter().flat_map(|track| {
            let missing: Vec<_> =
                (all - track.features).iter_names().map(|(name, _)| name.to_lowercase()).collect();
            let lighter = format!("{} drew lighter frames, without {}.", track.backend, missing.join(", "));
            let model =
                format!("{} runs on a model, whose time says nothing about the device.", track.backend);
            [(!missing.is_empty()).then_some(lighter), track.is_modelled().then_some(model)]
        });
        let busy = "Other programs kept the machine busy, so trust the CPU times over the others.";
        caveats.flatten().chain(self.tracks.iter().any(Track::was_busy).then(|| busy.into())).collect()
    }

    /// The spread of every figure on every backend, and all that a [`Baseline`](super::Baseline) needs.
    pub fn to_json(&self) -> Value {
        let run = |track: &Track| {
            let worst = track.worst_frame();
            let mut run = json!({
                "backend": track.backend,
                "adapter": track.adapter,
                "modelled": track.is_modelled(),
                "features": track.features,
                "frames": track.samples().len(),
                "passes": track.passes(),
                "busy": track.was_busy(),
                "hash": track.hash.map(|hash| format!("{hash:016x}")),
                "ratio": self.ratio(track),
                "worst_frame": worst,
                "worst_frame_cost_ms": worst.map(|frame| track.cost(frame)),
                "worst_frame_timings": worst.map(|frame| track.passes() + track.retimings(frame)),
                "limits": self.verdicts(track),
                "usual_calibration_us": track.calibration(),
                "estimates": track.estimates(),
                "series": series(track, |figure| figure.kind() != FigureKind::Wall),
            });
            for &figure in Figure::ALL {
                run[figure.name()] = json!(track.spread(figure));
            }
            run
        };
        let comparison = self.comparison.as_ref().map(|comparison| {
            let mut json = json!(comparison);
            json["regression"] = comparison.has_regression().into();
            json["verdict"] = comparison.verdict().into();
            json
        });
        // A report's file is known again by its caveats, so they stay first.
        json!({
            "caveats": self.caveats(),
            "comparison": comparison,
            "format": FORMAT,
            "processor": self.processor,
            "runs": self.tracks.iter().map(run).collect::<Vec<_>>(),
            "version": VERSION,
            "work": self.work,
            "workload": self.workload,
        })
    }

    /// A row for each frame on each backend.
    pub fn to_csv(&self) -> String {
        let names: Vec<_> = Figure::ALL.iter().map(|figure| figure.name()).collect();
        let mut csv = format!("backend,frame,{}\n", names.join(","));
        for track in &self.tracks {
            // A stem holds nothing that a spreadsheet could take for a separator or a formula.
            let backend = file_stem(&track.backend);
            for (frame, sample) in track.samples().iter().enumerate() {
                let cell = |&figure| sample.get(figure).map(|value| rounded(value).to_string());
                let cells: Vec<_> = Figure::ALL.iter().map(cell).map(Option::unwrap_or_default).collect();
                csv += &format!("{},{frame},{}\n", backend.trim_start_matches('-'), cells.join(","));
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
            run["series"] = json!(series(track, |_| true));
            run["baseline"] = json!(self.comparison.as_ref().and_then(|it| it.series.get(&track.backend)));
            if let Some(worst) = &track.worst {
                let name = capture_name(&track.backend);
                run["picture"] = data_url(&worst.picture, false).into();
                run["capture"] = name.clone().into();
                files.push((name, worst.capture.encode()));
            }
        }
        let describe =
            |figure: &Figure| json!({ "key": figure, "title": figure.title(), "kind": figure.kind() });
        data["figures"] = Figure::ALL.iter().map(describe).collect();
        data["fastest"] = json!(self.fastest().map(|track| &track.backend));
        files.push(Page::Bench.file(&data));
        files
    }
}

/// Each frame's value, for every `wanted` figure that the track has.
fn series(track: &Track, wanted: fn(Figure) -> bool) -> BTreeMap<Figure, Vec<Option<f64>>> {
    let figures =
        Figure::ALL.iter().filter(|&&figure| wanted(figure) && track.values(figure).next().is_some());
    let values = |figure| track.samples().iter().map(|sample| sample.get(figure).map(rounded)).collect();
    figures.map(|&figure| (figure, values(figure))).collect()
}

fn rounded(value: f64) -> f64 {
    (value * 1e4).round() / 1e4
}

fn capture_name(backend: &str) -> String {
    format!("{}.worst.cap", file_stem(backend))
}
