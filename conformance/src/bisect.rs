//! Finds the call or command at which a capture goes wrong.

use grapnel_hal::{Capture, Command, Step};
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
    /// Its fields.
    pub detail: String,
}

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
    let (summary, detail) = match (&capture.steps[step], command) {
        (Step::Submit(list), Some(index)) => {
            let frame = capture.steps[..step].iter().filter(|step| matches!(step, Step::Submit(_))).count();
            let frame =
                if capture.lists().count() > 1 { format!(" of frame {frame}") } else { String::new() };
            (
                format!("command {index} ({}){frame}", list.commands[index].name()),
                fields(&list.commands[index]),
            )
        }
        (Step::Submit(_), None) => (format!("step {step} (an empty frame)"), String::new()),
        (call, _) => {
            let detail = format!("{call:?}");
            (format!("step {step} ({})", detail.split('(').next().unwrap_or_default()), detail)
        }
    };
    Some((Divergence { step, command, summary, detail }, prefix((step, command))))
}

fn fields(command: &Command) -> String {
    match command {
        Command::Target(target) => format!("{target:?}"),
        Command::View(view) => format!("{view:?}"),
        Command::Draw(draw) => format!("{:?}\n{:?}", draw.material, draw.shape),
        Command::Post(post) => format!("{post:?}"),
        Command::Quads(quads) => {
            format!("{:?}\nscissor {:?}\n{:?}", quads.material, quads.scissor, quads.geometry)
        }
    }
}
