//! What the suite found.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt;

use grapnel_hal::{Capabilities, Capture, Image};
use serde::Serialize;

use crate::{Divergence, Figures};

/// How a case ended on a backend.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    /// The picture matches the reference's.
    Passed,
    /// It does not, or the backend gave an error or panicked, or a known failure passed.
    Failed,
    /// It failed, as its entry in the known failures says that it will.
    Known,
    /// It needs more than the backend declares, and was not drawn.
    Unsupported,
}

/// One case on one backend.
#[derive(Clone, Debug, Serialize)]
pub struct Verdict {
    /// The case's name.
    pub case: String,
    /// How it ended.
    pub status: Status,
    /// Why, unless it passed.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub reason: String,
    /// The comparer's figures, if there were two pictures.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub figures: Option<Figures>,
    /// Where a failure begins.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub divergence: Option<Divergence>,
    /// The likely cause of a failure, which failures of one bug share. That takes every case to tell, so an observer is
    /// shown none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cause: Option<String>,
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.case, self.reason)?;
        self.divergence.iter().try_for_each(|divergence| write!(f, "; begins at {}", divergence.summary))
    }
}

/// What was drawn for a capture.
#[derive(Clone, Debug, Default)]
pub struct Pictures {
    /// By the reference.
    pub reference: Option<Image>,
    /// By the backend.
    pub result: Option<Image>,
}

/// What a [`Verdict`] rests on. It is large, so a run shows it to an observer and does not keep it.
#[derive(Clone, Debug, Default)]
pub struct Evidence {
    /// The calls that were made.
    pub capture: Option<Capture>,
    /// What they drew.
    pub pictures: Pictures,
    /// What they had drawn at the verdict's divergence.
    pub at_divergence: Pictures,
}

/// The suite on one backend.
#[derive(Clone, Debug)]
pub struct Run {
    /// The backend's name.
    pub backend: String,
    /// What it declares, or why it is unavailable.
    pub capabilities: Result<Capabilities, String>,
    /// One for each case; none if the backend is unavailable.
    pub verdicts: Vec<Verdict>,
}

impl Run {
    /// The verdicts that have `status`.
    pub fn with(&self, status: Status) -> impl Iterator<Item = &Verdict> {
        self.verdicts.iter().filter(move |verdict| verdict.status == status)
    }

    /// Whether the backend opened, and failed no case.
    pub fn conforms(&self) -> bool {
        self.capabilities.is_ok() && self.with(Status::Failed).next().is_none()
    }

    /// Each likely cause with its failures. The one with the most comes first.
    pub fn causes(&self) -> Vec<(&str, Vec<&Verdict>)> {
        let mut groups = BTreeMap::<&str, Vec<&Verdict>>::new();
        for verdict in self.with(Status::Failed) {
            groups.entry(verdict.cause.as_deref().unwrap_or("unknown")).or_default().push(verdict);
        }
        let mut groups: Vec<_> = groups.into_iter().collect();
        groups.sort_by_key(|(_, failures)| Reverse(failures.len()));
        groups
    }

    /// Its counts and verdicts.
    pub fn to_json(&self) -> serde_json::Value {
        let causes = self.causes().into_iter().map(|(cause, failures)| {
            let cases: Vec<_> = failures.iter().map(|verdict| &verdict.case).collect();
            serde_json::json!({ "cause": cause, "cases": cases })
        });
        serde_json::json!({
            "backend": self.backend,
            "adapter": self.capabilities.as_ref().ok().map(|capabilities| &capabilities.adapter),
            "unavailable": self.capabilities.as_ref().err(),
            "passed": self.with(Status::Passed).count(),
            "failed": self.with(Status::Failed).count(),
            "known": self.with(Status::Known).count(),
            "unsupported": self.with(Status::Unsupported).count(),
            "causes": causes.collect::<Vec<_>>(),
            "cases": self.verdicts,
        })
    }
}

/// How many failures of one cause are told in full.
const TOLD_IN_FULL: usize = 3;

/// Its counts on one line, then the failures under their likely causes.
impl fmt::Display for Run {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let adapter = match &self.capabilities {
            Ok(capabilities) => &capabilities.adapter,
            Err(reason) => return write!(f, "{}: unavailable: {reason}", self.backend),
        };
        let [passed, failed, known, unsupported] =
            [Status::Passed, Status::Failed, Status::Known, Status::Unsupported]
                .map(|s| self.with(s).count());
        let known = if known > 0 { format!(", {known} known to fail") } else { String::new() };
        write!(
            f,
            "{}: {passed} passed, {failed} failed{known}, {unsupported} unsupported ({adapter})",
            self.backend
        )?;
        for (cause, failures) in self.causes() {
            let plural = if failures.len() == 1 { "" } else { "s" };
            write!(f, "\n  {} failure{plural}; likely cause: {cause}", failures.len())?;
            let (told, named) = failures.split_at(failures.len().min(TOLD_IN_FULL));
            for verdict in told {
                write!(f, "\n    FAILED {verdict}")?;
            }
            if !named.is_empty() {
                let names: Vec<_> = named.iter().map(|verdict| verdict.case.as_str()).collect();
                write!(f, "\n    and {}", names.join(", "))?;
            }
        }
        self.with(Status::Known).try_for_each(|verdict| write!(f, "\n  known  {verdict}"))
    }
}
