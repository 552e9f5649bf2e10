//! Holds backends against the software reference, pixel by pixel.
//!
//! A [`Case`] is written once and recorded into a capture. The backend draws that, the reference draws it
//! again with the backend's declared precision, and [`compare`] judges the two pictures.
//!
//! ```
//! use grapnel_conformance::Suite;
//!
//! let run = Suite::standard().filtered(&["clear/"]).run(grapnel_soft::DRIVER, &mut |_, _, _| {});
//! assert!(run.conforms(), "{run}");
//! ```

mod altered;
pub mod bench;
mod bisect;
mod case;
mod cases;
mod cause;
mod compare;
mod frames;
mod guard;
pub mod inspect;
mod known;
pub mod models;
mod player;
mod report;
mod suite;
mod verdict;

pub use self::altered::Altered;
pub use self::bisect::Divergence;
pub use self::case::Case;
pub use self::compare::*;
pub use self::frames::*;
pub use self::known::*;
pub use self::player::{Fault, Player};
pub use self::report::{Hint, Page, REPORT_PAGE, Report, ReportFile};
pub use self::suite::{Observer, Suite};
pub use self::verdict::*;

/// Runs the standard suite on a backend, for a `#[test]`.
///
/// # Panics
/// If the backend is unavailable or fails a case, with the failures grouped by their likely cause.
#[track_caller]
pub fn assert_conforms(driver: grapnel_hal::Driver) {
    let run = Suite::standard().run(driver, &mut |_, _, _| {});
    assert!(run.conforms(), "{run}");
    println!("{run}");
}
