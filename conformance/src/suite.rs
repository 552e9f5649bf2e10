//! Runs cases on a backend and judges them.

use grapnel_hal::{Backend, Capabilities, Capture, Driver, Error, Image, Result};
use grapnel_soft::Soft;

use crate::bisect::bisect;
use crate::cause::{Clue, Suspects, likely_causes};
use crate::guard::{Subject, guarded};
use crate::*;

/// The likely cause of a case that the device did not survive.
const LOST: &str = "a hang or a crash on the device";

/// Cases, in the order in which a new backend should take them on.
pub struct Suite {
    /// The cases.
    pub cases: Vec<Case>,
    /// The failures to expect.
    pub known: Vec<KnownFailure>,
}

/// Is shown each case as soon as it is judged.
pub type Observer<'a> = &'a mut dyn FnMut(&Case, &Verdict, &Evidence);

impl Suite {
    /// Every built-in case.
    pub fn standard() -> Self {
        let known = KnownFailure::parse_list(include_str!("../known-failures.txt"));
        Self { cases: cases::all(), known: known.expect("the built-in list is well formed") }
    }

    /// Keeps the cases whose names contain any of `texts`, in either letter case.
    pub fn filtered(mut self, texts: &[impl AsRef<str>]) -> Self {
        self.cases.retain(|case| texts.iter().any(|text| case.is_named_by(text.as_ref())));
        self
    }

    /// Runs every case on a backend, one after another on one device.
    pub fn run(&self, driver: Driver, observer: Observer) -> Run {
        self.run_with(driver.name, driver.open, observer)
    }

    /// As [`Self::run`], for a backend that a closure opens.
    pub fn run_with(
        &self,
        backend: &str,
        open: impl Fn() -> Result<Box<dyn Backend>>,
        observer: Observer,
    ) -> Run {
        let mut subject = Subject::new(Box::new(open));
        let capabilities = match subject.with(|device| Ok(device.capabilities().clone())) {
            Ok(capabilities) => capabilities,
            Err(error) => {
                return Run {
                    backend: backend.into(),
                    capabilities: Err(error.to_string()),
                    verdicts: Vec::new(),
                };
            }
        };
        self.run_on(backend, &capabilities, &mut subject, observer)
    }

    /// As [`Self::run`], on anything that draws captures, such as a device at the end of a link. If `player` is lost
    /// for good, the run has no verdicts for the cases after that.
    pub fn run_on(
        &self,
        backend: &str,
        capabilities: &Capabilities,
        player: &mut dyn Player,
        observer: Observer,
    ) -> Run {
        self.judge_all(backend, capabilities, observer, |trial| {
            let capture = trial.record(capabilities)?;
            if !player.make_ready() {
                return Err(Stop::Abandoned);
            }
            let result = player.play(&capture);
            if let Err(Fault::Exhausted(what)) = &result {
                trial.excuse(what)?;
            }
            let is_lost = matches!(result, Err(Fault::Lost(_)));
            let ending = trial.judge(&capture, result.map_err(|fault| fault.to_string()));
            if is_lost {
                trial.clue = Clue::Stated(LOST.into());
            } else if ending.is_err() {
                trial.diagnose(&capture, player);
            }
            ending
        })
    }

    /// Runs `attempt` on each case, and applies the known failures to how it ends.
    pub(crate) fn judge_all(
        &self,
        backend: &str,
        capabilities: &Capabilities,
        observer: Observer,
        mut attempt: impl FnMut(&mut Trial) -> Result<(), Stop>,
    ) -> Run {
        let mut reference = Subject::new(Box::new(|| Ok(Box::new(Soft::like(capabilities)))));
        let mut clues = Vec::new();
        let judge = |case: &Case| {
            let verdict = Verdict {
                case: case.name.clone(),
                status: Status::Passed,
                reason: String::new(),
                figures: None,
                divergence: None,
                cause: None,
            };
            let mut trial = Trial {
                case,
                reference: &mut reference,
                verdict,
                evidence: Evidence::default(),
                clue: Clue::None,
            };
            let ending = attempt(&mut trial);
            let Trial { mut verdict, evidence, clue, .. } = trial;
            let known = self.known.iter().find(|known| known.covers(backend, &case.name));
            clues.push(match (&ending, known, clue) {
                (Ok(()), Some(_), _) => Clue::Stated("the list of known failures is out of date".into()),
                (Err(Stop::Failed(reason)), None, Clue::None) => {
                    Clue::of_error(&reason.replace(&case.stem(), "CASE"))
                }
                (Ok(()) | Err(Stop::Failed(_)), None, clue) => clue,
                _ => Clue::None,
            });
            (verdict.status, verdict.reason) = match (ending, known.map(|known| &known.reason)) {
                (Ok(()), None) => (Status::Passed, String::new()),
                (Ok(()), Some(why)) => {
                    (Status::Failed, format!("it passes, but is listed as a known failure ({why})"))
                }
                (Err(Stop::Failed(reason)), None) => (Status::Failed, reason + &verdict.reason),
                (Err(Stop::Failed(reason)), Some(why)) => (Status::Known, format!("{why} ({reason})")),
                (Err(Stop::Unsupported(reason)), _) => (Status::Unsupported, reason),
                (Err(Stop::Abandoned), _) => {
                    clues.pop();
                    return None;
                }
            };
            observer(case, &verdict, &evidence);
            Some(verdict)
        };
        let mut verdicts: Vec<_> = self.cases.iter().map_while(judge).collect();
        for (verdict, cause) in verdicts.iter_mut().zip(likely_causes(&clues)) {
            verdict.cause = cause;
        }
        Run { backend: backend.into(), capabilities: Ok(capabilities.clone()), verdicts }
    }
}

/// Why a case did not pass.
pub(crate) enum Stop {
    Unsupported(String),
    Failed(String),
    /// Neither it nor any later case can be tried.
    Abandoned,
}

/// One case being judged.
pub(crate) struct Trial<'a, 'open> {
    pub case: &'a Case,
    reference: &'a mut Subject<'open>,
    verdict: Verdict,
    evidence: Evidence,
    /// It stays `None` for a failure that has no picture.
    clue: Clue,
}

impl Trial<'_, '_> {
    pub fn record(&self, capabilities: &Capabilities) -> Result<Capture, Stop> {
        guarded(|| self.case.record(capabilities)).map_err(|error| match &error {
            Error::Command { rule, .. } | Error::Call { rule, .. } if error.is_unsupported() => {
                Stop::Unsupported(rule.to_string())
            }
            _ => Stop::Failed(format!("the case cannot be recorded: {error}")),
        })
    }

    /// Stops a case that the backend has run out of something on, if the case allows that.
    pub fn excuse(&self, exhaustion: &str) -> Result<(), Stop> {
        if self.case.may_exhaust { Err(Stop::Unsupported(exhaustion.into())) } else { Ok(()) }
    }

    /// Holds what the backend made of `capture` against the reference.
    pub fn judge(&mut self, capture: &Capture, result: Result<Image, String>) -> Result<(), Stop> {
        let (pictures, figures, ending) = self.weigh(capture, result);
        (self.evidence.capture, self.evidence.pictures) = (Some(capture.clone()), pictures);
        self.verdict.figures = figures;
        self.clue = match (&ending, figures) {
            (Ok(()), _) => Clue::Passed(Suspects::in_capture(capture)),
            (Err(_), Some(_)) => {
                Clue::WrongPicture { shown: Suspects::default(), present: Suspects::in_capture(capture) }
            }
            (Err(_), None) => Clue::None,
        };
        ending.map_err(Stop::Failed)
    }

    fn weigh(
        &mut self,
        capture: &Capture,
        result: Result<Image, String>,
    ) -> (Pictures, Option<Figures>, Result<(), String>) {
        let reference =
            self.reference.draw(capture).map_err(|error| format!("the reference failed: {error}"));
        let figures = match (&reference, &result) {
            (Ok(reference), Ok(result)) => compare(reference, result, &self.case.tolerance)
                .map(|comparison| comparison.figures)
                .map_err(|mismatch| mismatch.to_string()),
            (Err(reason), _) | (_, Err(reason)) => Err(reason.clone()),
        };
        let ending = figures.clone().and_then(|figures| {
            let faults = figures.faults(&self.case.tolerance);
            if faults.is_empty() { Ok(()) } else { Err(faults.join(", and ")) }
        });
        (Pictures { reference: reference.ok(), result: result.ok() }, figures.ok(), ending)
    }

    /// Looks for the cause of a failure, on a fresh backend.
    fn diagnose(&mut self, capture: &Capture, player: &mut dyn Player) {
        player.reset();
        let mut is_lost = false;
        self.search(capture, |capture| {
            player.play(capture).map_err(|fault| {
                is_lost |= matches!(fault, Fault::Lost(_));
                fault.to_string()
            })
        });
        if is_lost {
            // Every attempt since the loss has failed, whatever it drew.
            (self.verdict.divergence, self.evidence.at_divergence) = (None, Pictures::default());
            self.verdict.reason = "; the device hung or crashed during the search for where it begins".into();
            self.clue = Clue::Stated(LOST.into());
        }
    }

    fn search(&mut self, capture: &Capture, mut draw: impl FnMut(&Capture) -> Result<Image, String>) {
        let has_picture = self.verdict.figures.is_some();
        let mut attempt = |capture: &Capture| {
            let (pictures, _, ending) = self.weigh(capture, draw(capture));
            ending.is_err().then_some(pictures)
        };
        if attempt(capture).is_none() {
            self.verdict.reason =
                "; it passes on a fresh backend, so an earlier case left state behind".into();
            self.clue = Clue::Stated("state that an earlier case left behind".into());
            return;
        }
        let Some((divergence, prefix)) = bisect(capture, |prefix| attempt(prefix).is_some()) else { return };
        let is_whole = prefix == *capture;
        let at_divergence = if is_whole { None } else { attempt(&prefix) };
        if has_picture {
            let mut shown = Suspects::by_experiment(capture, |simpler| attempt(simpler).is_none());
            if shown.is_empty() && !is_whole {
                // A second bug may lie further on.
                shown = Suspects::by_experiment(&prefix, |simpler| attempt(simpler).is_none());
            }
            self.clue = Clue::WrongPicture { shown, present: Suspects::at_end_of(&prefix) };
        }
        self.evidence.at_divergence = at_divergence.unwrap_or_default();
        self.verdict.divergence = Some(divergence);
    }
}
