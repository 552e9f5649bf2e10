//! The statistics: from many noisy timings to one figure and its uncertainty.
//!
//! A disturbance only ever adds time, so each frame counts with its least time over the passes. The frames of a pass
//! share its luck, so the uncertainty comes from leaving out one whole pass at a time: a jackknife.

use serde::{Deserialize, Serialize};

use super::{Figure, FigureKind, Track};

/// How far two runs of one program may differ, as a share, for reasons that last a whole run and so show in no pass.
/// It is the 99 % interval for runs that each have a standard deviation of 1 %, as they do on a busy machine.
const BETWEEN_RUNS: f64 = 0.036;
/// [`Statistic::Slowest`] takes one frame in this many.
const FRAMES_FOR_EACH_SLOWEST: usize = 20;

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
        Some(Self { mean: mean(&values), p50, p90, p99, max })
    }
}

/// Which number stands for a figure over all the frames.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Statistic {
    /// The mean.
    Mean,
    /// The mean of the slowest 5 % of the frames, which shows a hitch that the mean of all would hide.
    Slowest,
    /// The largest, for a count.
    Max,
}

/// One number that is compared with a baseline's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Estimate {
    /// What was measured.
    pub figure: Figure,
    /// How the frames were put together.
    pub statistic: Statistic,
    /// In the figure's unit.
    pub value: f64,
    /// Half the width of its 99 % confidence interval within the run. A count has none, and nor has a single pass.
    pub margin: Option<f64>,
}

impl Estimate {
    /// Half the width of the 99 % confidence interval for the difference from another run's.
    pub(super) fn margin_against(&self, other: &Self) -> Option<f64> {
        Some(self.margin?.hypot(other.margin?).hypot(BETWEEN_RUNS * self.value))
    }
}

impl Track {
    /// All that a baseline is compared by, with the times first.
    pub fn estimates(&self) -> Vec<Estimate> {
        let mut estimates = Vec::new();
        for &figure in Figure::ALL {
            let Some(spread) = self.spread(figure) else { continue };
            match figure.kind() {
                FigureKind::Wall => {}
                FigureKind::Count => {
                    let values = [(Statistic::Mean, spread.mean), (Statistic::Max, spread.max)];
                    let exact = |(statistic, value)| Estimate { figure, statistic, value, margin: None };
                    estimates.extend(values.map(exact));
                }
                FigureKind::Cpu | FigureKind::Wait => {
                    let mut frames = self.timings(figure);
                    estimates.push(self.estimate(figure, Statistic::Mean, &frames));
                    let slowest = frames.len() / FRAMES_FOR_EACH_SLOWEST;
                    if figure == Figure::Cpu && slowest > 0 {
                        frames.sort_by(|a, b| b.least.total_cmp(&a.least));
                        estimates.push(self.estimate(figure, Statistic::Slowest, &frames[..slowest]));
                    }
                }
            }
        }
        estimates.sort_by_key(|estimate| estimate.figure.kind() == FigureKind::Count);
        estimates
    }

    fn estimate(&self, figure: Figure, statistic: Statistic, frames: &[Timings]) -> Estimate {
        let calibration = self.timings(Figure::Calibration);
        let without = |pass| {
            // A pass that was fast only because the processor was adds no doubt, since the calibration shows that.
            let is_calibrated = figure.kind() == FigureKind::Cpu && !calibration.is_empty();
            let slowness = mean_least(&calibration, Some(pass)) / mean_least(&calibration, None);
            mean_least(frames, Some(pass)) / if is_calibrated && slowness > 0.0 { slowness } else { 1.0 }
        };
        let margin = jackknife_margin(&(0..self.passes()).map(without).collect::<Vec<_>>());
        Estimate { figure, statistic, value: mean_least(frames, None), margin }
    }

    /// The timings of each frame that has any.
    fn timings(&self, figure: Figure) -> Vec<Timings> {
        let timings = |frame: usize| {
            let timing = |pass: usize| Some((self.passes[pass][frame].get(figure)?, pass));
            let mut sorted: Vec<_> = (0..self.passes()).filter_map(timing).collect();
            sorted.sort_by(|a, b| a.0.total_cmp(&b.0));
            let &(least, pass) = sorted.first()?;
            Some(Timings { least, pass, next: sorted.get(1).map_or(least, |&(time, _)| time) })
        };
        (0..self.samples().len()).filter_map(timings).collect()
    }
}

/// The two least timings of one figure of one frame.
struct Timings {
    least: f64,
    /// The pass that gave `least`.
    pass: usize,
    next: f64,
}

/// The mean of the frames' least timings, with one pass left out or none.
fn mean_least(frames: &[Timings], left_out: Option<usize>) -> f64 {
    let least = |frame: &Timings| if Some(frame.pass) == left_out { frame.next } else { frame.least };
    frames.iter().map(least).sum::<f64>() / frames.len() as f64
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

/// Half the width of an estimate's 99 % confidence interval, from its value without each pass. `None` for one pass.
fn jackknife_margin(values: &[f64]) -> Option<f64> {
    /// Student's t at 0.995, from one degree of freedom up. The last is safe for any more.
    const T: [f64; 12] =
        [63.657, 9.925, 5.841, 4.604, 4.032, 3.707, 3.499, 3.355, 3.250, 3.169, 3.106, 3.055];
    let t = T[values.len().checked_sub(2)?.min(T.len() - 1)];
    let (count, middle) = (values.len() as f64, mean(values));
    let squares: f64 = values.iter().map(|value| (value - middle).powi(2)).sum();
    Some(t * (squares * (count - 1.0) / count).sqrt())
}
