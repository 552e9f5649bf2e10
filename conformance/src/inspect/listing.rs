//! What a backend gives its device for a frame, line by line, with the command that each line is for.

use std::fmt;

use grapnel_hal::{Capture, Command, Pass, Result};
use serde::Serialize;

use super::calls;
use super::commands::{self, LastFrame};
use crate::models::{ge, gxm, pica};

/// One word, register write or call.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Line {
    /// The index of the command that it is for; `None` if it is for the frame as a whole.
    pub command: Option<usize>,
    /// Its place and its bits, if it has any.
    pub word: String,
    /// The operation, register or function.
    pub name: String,
    /// Its arguments, decoded.
    pub fields: String,
}

impl Line {
    /// A line with no bits, for the command at this index.
    pub fn new(command: Option<usize>, name: impl Into<String>, fields: impl Into<String>) -> Self {
        Self { command, word: String::new(), name: name.into(), fields: fields.into() }
    }
}

impl fmt::Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let gap = if self.fields.is_empty() { "" } else { " " };
        write!(f, "{}  {}{gap}{}", self.word, self.name, self.fields)
    }
}

/// All that a backend gives its device for one frame, in order.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Listing {
    /// The lines.
    pub lines: Vec<Line>,
}

/// Each line, under a heading wherever the command changes.
impl fmt::Display for Listing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for lines in self.lines.chunk_by(|one, next| one.command == next.command) {
            match lines[0].command {
                Some(index) => writeln!(f, "command {index}:")?,
                None => writeln!(f, "frame:")?,
            }
            for line in lines {
                writeln!(f, "{line}")?;
            }
        }
        Ok(())
    }
}

/// Makes one backend's listings. A backend needs none to draw or to be tested.
#[derive(Clone, Copy, Debug)]
pub struct Lister {
    /// The name of the backend's [`Driver`](grapnel_hal::Driver).
    pub backend: &'static str,
    /// Lists a capture's last frame, or says why the backend cannot draw it.
    pub list: fn(&Capture) -> Result<Listing>,
}

/// Those of the built-in backends.
pub const LISTERS: &[Lister] = &[
    Lister { backend: ge::CONSOLE.driver.name, list: ge::CONSOLE.listing },
    Lister { backend: gxm::CONSOLE.driver.name, list: gxm::CONSOLE.listing },
    Lister { backend: pica::CONSOLE.driver.name, list: pica::CONSOLE.listing },
    Lister { backend: "gles2", list: calls::list },
    Lister { backend: "wgpu", list: calls::list },
];

/// What shows which command a console's line is for. Its backend notes none of this, since that would cost each frame.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Role {
    /// It sets up a target.
    Target,
    /// It sets up a view.
    View,
    /// It ends a draw call.
    Draw,
    Other,
}

/// The draw calls that a backend makes for a pass itself.
pub(crate) struct OwnDraws {
    /// Before the views.
    pub clears: u32,
    /// Between the views and the quads.
    pub covers: u32,
}

/// Deals a frame's lines out to its commands, by counting draw calls.
pub(crate) fn tie(
    lines: Vec<(Role, Line)>,
    frame: &LastFrame,
    own_draws: impl Fn(Pass) -> OwnDraws,
    draw_calls: impl Fn(usize) -> u32,
) -> Listing {
    let mut dealer = Dealer { lines, dealt: 0 };
    let all = &frame.list.commands;
    for (range, pass) in commands::passes(&frame.list) {
        let OwnDraws { clears, covers } = own_draws(pass);
        dealer.draws(range.start, clears);
        dealer.setup(range.start, Role::Target);
        let is_quads = |&index: &usize| matches!(all[index], Command::Quads(_));
        let quads = range.clone().find(is_quads).unwrap_or(range.end);
        let mut view = None;
        for (index, command) in all.iter().enumerate().take(quads).skip(range.start) {
            if matches!(command, Command::View(_)) {
                view = Some(index);
            } else if draw_calls(index) > 0 {
                if let Some(view) = view.take() {
                    dealer.setup(view, Role::View);
                }
                dealer.draws(index, draw_calls(index));
            }
        }
        dealer.draws(if pass.post.is_some() { quads - 1 } else { range.start }, covers);
        for index in quads..range.end {
            dealer.draws(index, draw_calls(index));
        }
    }
    Listing { lines: dealer.lines.into_iter().map(|(_, line)| line).collect() }
}

struct Dealer {
    lines: Vec<(Role, Line)>,
    dealt: usize,
}

impl Dealer {
    /// Gives `command` the lines up to the end of its draw calls.
    fn draws(&mut self, command: usize, count: u32) {
        let ends = self.rest().filter(|(_, role)| *role == Role::Draw).take(count as usize);
        self.deal(command, ends.last());
    }

    /// Gives `command` the lines up to the last that has `role` before the next draw call.
    fn setup(&mut self, command: usize, role: Role) {
        let before_draw = self.rest().take_while(|(_, own)| *own != Role::Draw);
        self.deal(command, before_draw.filter(|(_, own)| *own == role).last());
    }

    fn rest(&self) -> impl Iterator<Item = (usize, Role)> {
        (self.dealt..).zip(self.lines[self.dealt..].iter().map(|(role, _)| *role))
    }

    fn deal(&mut self, command: usize, last: Option<(usize, Role)>) {
        let Some((last, _)) = last else { return };
        for (_, line) in &mut self.lines[self.dealt..=last] {
            line.command = Some(command);
        }
        self.dealt = last + 1;
    }
}

/// Floats, four to a bracket.
pub(crate) fn vectors(values: &[f32]) -> String {
    values.chunks(4).map(|vector| format!("{vector:?}")).collect::<Vec<_>>().join(" ")
}
