//! The folder that the option `--report` fills.

use std::path::Path;

use anyhow::Result;
use grapnel_conformance::bench::{CSV_FILE, JSON_FILE};
use grapnel_conformance::{Page, REPORT_PAGE, ReportFile};

use crate::files::{Files, Folder, Kind};

/// A report's folder, claimed.
pub struct ReportFolder<'a> {
    folder: Folder<'a>,
    page: Page,
}

impl<'a> ReportFolder<'a> {
    /// Claims the page, and any other files whose `names` are known before the work is done.
    pub fn claim(files: &'a Files, path: &Path, page: Page, names: &[String]) -> Result<Self> {
        let mut folder = files.folder(path, REPORT_PAGE, kind(page, REPORT_PAGE))?;
        for name in names {
            folder.output(name, kind(page, name))?;
        }
        Ok(Self { folder, page })
    }

    /// Replaces the report that was there, with all its captures, and says where the page is.
    pub fn write(self, report: &[ReportFile]) -> Result<()> {
        let Self { mut folder, page } = self;
        // Nothing is written unless all of it may be.
        for (name, _) in report {
            folder.output(name, kind(page, name))?;
        }
        let old_captures = Page::captures(&folder.read_index()?.unwrap_or_default());
        for (name, bytes) in report {
            folder.output(name, kind(page, name))?.write(bytes)?;
        }
        for name in old_captures {
            folder.remove_stale(&name, Kind::CAPTURE)?;
        }
        eprintln!("Report: {}", folder.path().join(REPORT_PAGE).display());
        Ok(())
    }
}

/// The kind of the file that a report keeps under `name`.
fn kind(page: Page, name: &str) -> Kind {
    match (name, page) {
        (REPORT_PAGE, Page::Conformance) => Kind {
            name: "a conformance report",
            extensions: &["html"],
            matches: |start| Page::Conformance.begins(start),
        },
        (REPORT_PAGE, Page::Bench) => {
            Kind { name: "a bench report", extensions: &["html"], matches: |start| Page::Bench.begins(start) }
        }
        (REPORT_PAGE, Page::Inspect) => Kind {
            name: "a frame's report",
            extensions: &["html"],
            matches: |start| Page::Inspect.begins(start),
        },
        (CSV_FILE, _) => Kind {
            name: "a bench's table of frames",
            extensions: &["csv"],
            matches: |start| start.starts_with(b"backend,frame,sim_ms,"),
        },
        (JSON_FILE, _) => Kind {
            name: "a bench's figures",
            extensions: &["json"],
            matches: |start| String::from_utf8_lossy(start).contains("\n  \"caveats\": ["),
        },
        _ => Kind::CAPTURE,
    }
}
