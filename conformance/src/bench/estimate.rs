//! The statistics: from many noisy timings to one figure and its uncertainty.
//!
//! The frames of a pass share its luck, so they are not independent trials. Each pass is reduced to one number, and
//! an interval comes from how those numbers differ.

use serde::{Deserialize, Serialize};

use super::{Figure, FigureKind, Track};

/// A timing counts as at most this many times its frame's median. More than that is an interruption.
const MOST_OVER_MEDIAN: f64 = 1.25;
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
    /// What each pass gave, at the run's usual speed of the processor. A count has one value.
    pub passes: Vec<f64>,
}

impl Track {
    /// All that a baseline is compared by.
    pub fn estimates(&self) -> Vec<Estimate> {
        let calibration = self.calibration();
        let mut estimates = Vec::new();
        for &figure in Figure::ALL {
            let Some(spread) = self.spread(figure) else { continue };
            let mut add = |statistic, passes| estimates.push(Estimate { figure, statistic, passes });
            match figure.kind() {
                FigureKind::Wall | FigureKind::Reading => {}
                FigureKind::Count => {
                    add(Statistic::Mean, vec![spread.mean]);
                    add(Statistic::Max, vec![spread.max]);
                }
                kind => {
                    let mut frames = self.timings(figure, calibration.filter(|_| kind == FigureKind::Cpu));
                    add(Statistic::Mean, pass_means(&frames));
                    let slowest = frames.len() / FRAMES_FOR_EACH_SLOWEST;
                    if figure == Figure::Cpu && slowest > 0 {
                        frames.sort_by(|a, b| b.median.total_cmp(&a.median));
                        add(Statistic::Slowest, pass_means(&frames[..slowest]));
                    }
                }
            }
        }
        estimates.sort_by_key(|estimate| estimate.figure.kind() == FigureKind::Count);
        estimates
    }

    /// The timings of each frame that has one in every pass, as they would be if the calibration always took `usual`.
    fn timings(&self, figure: Figure, usual: Option<f64>) -> Vec<Timings> {
        let timings = |frame: usize| {
            let steadied = self.passes.iter().map(|pass| {
                let speed = usual.zip(pass[frame].get(Figure::Calibration)).map(|(usual, then)| usual / then);
                Some(pass[frame].get(figure)? * speed.filter(|speed| speed.is_finite()).unwrap_or(1.0))
            });
            let passes: Vec<_> = steadied.collect::<Option<_>>()?;
            Some(Timings { median: median(passes.iter().copied())?, passes })
        };
        (0..self.samples().len()).filter_map(timings).collect()
    }
}

/// One figure of one frame, in each pass.
struct Timings {
    passes: Vec<f64>,
    median: f64,
}

fn pass_means(frames: &[Timings]) -> Vec<f64> {
    let total = |pass: usize| -> f64 {
        frames.iter().map(|frame| frame.passes[pass].min(frame.median * MOST_OVER_MEDIAN)).sum()
    };
    (0..frames.first().map_or(0, |frame| frame.passes.len()))
        .map(|pass| total(pass) / frames.len() as f64)
        .collect()
}

pub(super) fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

pub(super) fn median(values: impl Iterator<Item = f64>) -> Option<f64> {
    let mut values: Vec<_> = values.collect();
    values.sort_by(f64::total_cmp);
    Some(values.get(values.len() / 2)?.midpoint(values[(values.len() - 1) / 2]))
}

/// Half the width of the 99 % confidence interval for the difference of two means, by Welch's method. `None` unless
/// each side has two values.
pub(super) fn uncertainty(sides: [&[f64]; 2]) -> Option<f64> {
    /// Student's t at 0.995, for each of these degrees of freedom. Between two of them, the lower one's is safe.
    const T: [(f64, f64); 13] = [
        (1.0, 63.657),
        (2.0, 9.925),
        (3.0, 5.841),
        (4.0, 4.604),
        (5.0, 4.032),
        (6.0, 3.707),
        (7.0, 3.499),
        (8.0, 3.355),
        (10.0, 3.169),
        (12.0, 3.055),
        (15.0, 2.947),
        (20.0, 2.845),
        (30.0, 2.750),
    ];
    let (mut variance, mut weights) = (0.0, 0.0);
    for side in sides {
        let (count, middle) = (side.len() as f64, mean(side));
        if side.len() < 2 {
            return None;
        }
        let of_mean = side.iter().map(|value| (value - middle).powi(2)).sum::<f64>() / (count - 1.0) / count;
        variance += of_mean;
        weights += of_mean * of_mean / (count - 1.0);
    }
    let freedom = variance * variance / weights;
    let (_, t) = T.iter().rfind(|&&(least, _)| least <= freedom).unwrap_or(&T[0]);
    Some(t * variance.sqrt())
}
