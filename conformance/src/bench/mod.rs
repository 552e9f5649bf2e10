//! What each frame costs on several backends, and whether that has changed since a baseline.
//!
//! A *pass* draws every frame once, and gives a [`Sample`] for each. A [`Track`] is all the passes on one backend, and a
//! [`Summary`] makes the table, the JSON and the page from tracks. [`Bench`] measures passes on this machine, but a
//! track takes samples from anywhere:
//!
//! ```
//! use grapnel_conformance::bench::{Baseline, Figure, Sample, Summary, Track};
//!
//! let summary = |milliseconds: f64| {
//!     let mut track = Track::new("ge", "a handheld");
//!     for _ in 0..4 {
//!         track.add_pass(vec![Sample::default().with(Figure::Cpu, milliseconds); 100]);
//!     }
//!     Summary { tracks: vec![track], ..Summary::default() }
//! };
//! let baseline = Baseline::read(summary(4.0).to_json().to_string().as_bytes())?;
//! assert!(baseline.compare(&summary(4.6), 0.05)?.has_regression());
//! # Ok::<(), grapnel_conformance::bench::BaselineError>(())
//! ```

mod baseline;
mod clock;
mod comparison;
mod estimate;
mod figure;
mod limit;
mod measure;
mod summary;
mod table;
mod track;

pub use self::baseline::{Baseline, BaselineError};
pub use self::clock::processor_name;
pub use self::comparison::{Change, Comparison, Judgement};
pub use self::estimate::{Estimate, Spread, Statistic};
pub use self::figure::{Figure, FigureKind, Sample};
pub use self::limit::{Limit, LimitVerdict};
pub use self::measure::{Bench, BenchError, Cause, Entrant, Workload};
pub use self::summary::{CSV_FILE, JSON_FILE, Summary, Work};
pub use self::track::{Track, WorstFrame};
