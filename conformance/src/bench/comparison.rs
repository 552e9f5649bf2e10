//! Judges a run against a baseline.

use std::collections::BTreeMap;

use serde::Serialize;

use super::baseline::{BaselineRun, plain};
use super::{Baseline, BaselineError, Estimate, Figure, FigureKind, Statistic, Summary, Track};

/// Reading the clocks takes about this many milliseconds, so a smaller change means nothing.
const LEAST_TIME: f64 = 0.0005;
/// The share by which a number may change on its way through JSON.
const ROUNDING: f64 = 1e-12;

/// What a change amounts to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Judgement {
    /// A regression: it has surely grown by more than the threshold.
    Worse,
    /// It has surely shrunk by more than the threshold.
    Better,
    /// None of the others.
    Same,
    /// It seems to have grown by more than the threshold, or may have grown by twice that.
    Unsure,
    /// The two runs cannot be compared by it.
    Unjudged,
}

/// One figure on one backend, then and now.
#[derive(Clone, Debug, Serialize)]
pub struct Change {
    /// The backend's name.
    pub backend: String,
    /// What was measured.
    pub figure: Figure,
    /// How the frames were put together.
    pub statistic: Statistic,
    /// The baseline's.
    pub before: f64,
    /// This run's. A CPU time is at the speed that the processor had for the baseline.
    pub after: f64,
    /// The difference as a share of `before`, or for a wait of the whole frame. It is infinite if that is zero.
    pub change: f64,
    /// The 99 % confidence interval of `change`. A count has none.
    pub interval: Option<[f64; 2]>,
    /// What that amounts to.
    pub verdict: Judgement,
}

/// A run against its baseline.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Comparison {
    /// The share by which a figure may grow.
    pub threshold: f64,
    /// Each figure that both runs have.
    pub changes: Vec<Change>,
    /// What a reader must know of it.
    pub notes: Vec<String>,
    /// The baseline's figures for each frame, by backend, with CPU times at this run's speed.
    #[serde(skip)]
    pub(super) series: BTreeMap<String, BTreeMap<Figure, Vec<Option<f64>>>>,
}

impl Comparison {
    /// Whether any figure is [`Judgement::Worse`].
    pub fn has_regression(&self) -> bool {
        self.count(Judgement::Worse) > 0
    }

    /// How many figures have this verdict.
    pub fn count(&self, verdict: Judgement) -> usize {
        self.changes.iter().filter(|change| change.verdict == verdict).count()
    }

    /// The verdict on the whole, as a sentence.
    pub fn verdict(&self) -> String {
        let threshold = (self.threshold * 1e4).round() / 1e2;
        let named = |verdict| {
            let changes = self.changes.iter().filter(|change| change.verdict == verdict);
            let mut names: Vec<_> =
                changes.map(|change| format!("{} on {}", change.figure.name(), change.backend)).collect();
            names.dedup();
            names.join(", ")
        };
        if self.has_regression() {
            format!("Regression: {} grew by more than {threshold} %.", named(Judgement::Worse))
        } else if self.count(Judgement::Unsure) > 0 {
            let advice = "A baseline with more --passes would tell.";
            format!(
                "No regression is shown, but noise could hide one in {}. {advice}",
                named(Judgement::Unsure)
            )
        } else if self.count(Judgement::Unjudged) > 0 {
            format!("No regression: nothing that could be judged grew by more than {threshold} %.")
        } else {
            format!("No regression: nothing grew by more than {threshold} %.")
        }
    }
}

impl Baseline {
    /// Judges each figure of `summary`. One may grow by the share `threshold`.
    pub fn compare(&self, summary: &Summary, threshold: f64) -> Result<Comparison, BaselineError> {
        self.check(summary)?;
        let mut comparison = Comparison { threshold, ..Comparison::default() };
        for track in &summary.tracks {
            let Some(run) = self.run(&track.backend) else { continue };
            let machines = [(&self.processor, &summary.processor), (&run.adapter, &track.adapter)];
            let other_machine = machines.into_iter().find(|(then, now)| then != now);
            comparison.add(run, track, other_machine);
        }
        Ok(comparison)
    }
}

impl Comparison {
    fn add(&mut self, run: &BaselineRun, track: &Track, other_machine: Option<(&String, &String)>) {
        let slowness =
            track.calibration().zip(run.usual_calibration_us).map_or(1.0, |(now, then)| now / then);
        let was_busy = run.busy || track.was_busy();
        if let Some((then, now)) = other_machine {
            self.note(format!(
                "Only counts are judged, since the baseline ran on {} and this on {now}.",
                plain(then)
            ));
        } else if was_busy && track.spread(Figure::Wait).is_some() {
            self.note("Waits are not judged, since other programs kept the machine busy.".into());
        }
        if (slowness - 1.0).abs() > self.threshold.max(0.01) {
            let backend = &track.backend;
            self.note(format!(
                "Beside {backend}, the calibration took {slowness:.2} times as long as in the baseline, so CPU times are divided by that."
            ));
        }

        let is_whole_frame = |estimate: &&Estimate| {
            matches!(estimate.figure, Figure::Cpu | Figure::Wait) && estimate.statistic == Statistic::Mean
        };
        let whole_frame: f64 = run.estimates.iter().filter(is_whole_frame).map(|then| then.value).sum();
        let slowness_of = |figure: Figure| if figure.kind() == FigureKind::Cpu { slowness } else { 1.0 };
        for estimate in track.estimates() {
            let Estimate { figure, statistic, .. } = estimate;
            let is_same = |then: &&Estimate| (then.figure, then.statistic) == (figure, statistic);
            let Some(then) = run.estimates.iter().find(is_same) else { continue };
            let (before, after, kind) = (then.value, estimate.value / slowness_of(figure), figure.kind());
            let whole = if kind == FigureKind::Wait { whole_frame } else { before };
            let uncertainty = then.margin_against(&estimate);
            let verdict = match (kind, uncertainty) {
                (FigureKind::Count, _) => judge(after - before, 0.0, whole * (self.threshold + ROUNDING)),
                (FigureKind::Wait, _) if was_busy => Judgement::Unjudged,
                (_, Some(uncertainty)) if other_machine.is_none() => {
                    judge(after - before, uncertainty, (whole * self.threshold).max(LEAST_TIME))
                }
                _ => Judgement::Unjudged,
            };
            let is_unchanged = (after - before).abs() <= before * ROUNDING;
            let change = if is_unchanged { 0.0 } else { (after - before) / whole };
            let interval = uncertainty.map(|half| [change - half / whole, change + half / whole]);
            let backend = track.backend.clone();
            self.changes.push(Change {
                backend,
                figure,
                statistic,
                before,
                after,
                change,
                interval,
                verdict,
            });
        }

        let at_this_speed = |(&figure, series): (&Figure, &Vec<Option<f64>>)| {
            (figure, series.iter().map(|value| value.map(|value| value * slowness_of(figure))).collect())
        };
        self.series.insert(track.backend.clone(), run.series.iter().map(at_this_speed).collect());
    }

    fn note(&mut self, note: String) {
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }
}

fn judge(difference: f64, uncertainty: f64, allowed: f64) -> Judgement {
    let (least, most) = (difference - uncertainty, difference + uncertainty);
    if least > allowed {
        Judgement::Worse
    } else if difference > allowed || most > 2.0 * allowed {
        Judgement::Unsure
    } else if most < -allowed {
        Judgement::Better
    } else {
        Judgement::Same
    }
}
