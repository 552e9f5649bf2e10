//! Finds the call or command at which a capture goes wrong.

use grapnel_hal::{Capture, Step};
use serde::Serialize;

/// A call or command without which the picture is right, and with which it is wrong.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Divergence {
    /// Its place among the capture's steps.
    pub step: usize,
    /// If that step is a frame, its place among the frame's commands.
    pub command: Option<usize>,
    /// Its place and kind, in words.
    pub summary: String,
    /// The last lines of the capture's listing up to it; its own line is the last.
    pub listing: Vec<String>,
}

const LISTED: usize = 4;

/// Bisects a capture that `fails`. Returns the divergence, and the capture up to and including it.
pub(crate) fn bisect(
    capture: &Capture,
    mut fails: impl FnMut(&Capture) -> bool,
) -> Option<(Divergence, Capture)> {
    let mut places = Vec::new();
    for (step, call) in capture.steps.iter().enumerate() {
        match call {
            Step::Submit(list) if !list.commands.is_empty() => {
                places.extend((0..list.commands.len()).map(|command| (step, Some(command))));
            }
            _ => places.push((step, None)),
        }
    }
    let prefix = |(step, command): (usize, Option<usize>)| {
        let mut steps = capture.steps[..=step].to_vec();
        if let (Step::Submit(list), Some(command)) = (&mut steps[step], command) {
            list.commands.truncate(command + 1);
        }
        Capture { steps }
    };
    let (_, before_last) = places.split_last()?;
    let (step, command) = places[before_last.partition_point(|&place| !fails(&prefix(place)))];
    let prefix = prefix((step, command));
    // The lines are the whole capture's, since the prefix's would count a shortened frame's commands.
    let listing = capture.to_string();
    let lines: Vec<_> = listing.lines().take(prefix.to_string().lines().count()).collect();
    let summary = match (&capture.steps[step], command) {
        (Step::Submit(list), Some(index)) => {
            let label = list.label_of(index).map(|label| format!(" \"{label}\"")).unwrap_or_default();
            let mut summary = format!("command {index} ({}{label})", list.commands[index].name());
            if capture.lists().count() > 1 {
                summary += &format!(" of frame {}", prefix.lists().count() - 1);
            }
            summary
        }
        _ => format!("step {step} ({})", lines.last()?.split(':').next()?),
    };
    let listing = lines[lines.len().saturating_sub(LISTED)..].iter().map(|&line| line.into()).collect();
    Some((Divergence { step, command, summary, listing }, prefix))
}
