//! Turns a file into a tree of lines, by their indentation.

use std::fmt;
use std::sync::Arc;

use unicode_normalization::UnicodeNormalization;

use crate::{Location, Mistake, Words, fold};

const MOST_DEPTH: usize = 24;
const MOST_LINE_BYTES: usize = 4000;
const TAB_WIDTH: usize = 4;

/// A line that is neither blank nor a comment, with those that are indented under it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Line {
    /// The path of its file.
    pub file: Arc<str>,
    /// From one.
    pub number: u32,
    /// Without the space around it.
    pub text: String,
    /// The lines under it.
    pub children: Vec<Line>,
}

impl Line {
    /// Its words, from the first.
    pub fn words(&self) -> Words<'_> {
        Words::new(self, &self.text)
    }

    /// Its first word, [folded](fold).
    pub fn keyword(&self) -> String {
        fold(self.text.split_whitespace().next().unwrap_or_default())
    }

    /// Its words, from the second.
    pub fn arguments(&self) -> Words<'_> {
        Words::new(self, self.rest())
    }

    /// All of it but the first word, as it is written.
    pub fn rest(&self) -> &str {
        self.text.split_once(char::is_whitespace).map_or("", |(_, rest)| rest.trim_start())
    }

    /// Where it is.
    pub fn location(&self) -> Location {
        Location { file: self.file.clone(), number: self.number }
    }

    /// A mistake in it.
    pub fn mistake(&self, cause: impl fmt::Display) -> Mistake {
        self.location().mistake(cause)
    }

    /// Checks that nothing is indented under it.
    pub fn childless(&self) -> Result<(), Mistake> {
        let cause = || format!("this is indented under line {}, which takes nothing under it", self.number);
        self.children.first().map_or(Ok(()), |child| Err(child.mistake(cause())))
    }
}

/// The lines at the margin of a text, whose file has this name.
pub fn parse(file: &str, text: &str) -> Result<Vec<Line>, Mistake> {
    let file: Arc<str> = file.into();
    let text = text.replace("\r\n", "\n").replace(['\u{feff}', '\u{200b}'], "");
    // The lines that may still get children, each with its indentation. The first stands for the file.
    let mut open = vec![(None, Line::default())];
    for (number, raw) in (1..).zip(text.split(['\n', '\r'])) {
        let trimmed = raw.trim();
        if trimmed.is_empty() || trimmed.starts_with('#') {
            continue;
        }
        let mut line = Line { file: file.clone(), number, ..Line::default() };
        if trimmed.len() > MOST_LINE_BYTES {
            return Err(line.mistake(format!("a line has at most {MOST_LINE_BYTES} bytes")));
        }
        line.text =
            trimmed.nfc().map(|character| if character.is_control() { ' ' } else { character }).collect();
        let indent = Some(indentation(raw));
        if close(&mut open, indent).is_some_and(|sibling| sibling != indent) {
            return Err(line.mistake(
                "this line's indentation matches none of those above it; a tab counts as four spaces",
            ));
        }
        if open.len() > MOST_DEPTH {
            return Err(line.mistake(format!("lines are indented at most {MOST_DEPTH} deep")));
        }
        open.push((indent, line));
    }
    close(&mut open, Some(0));
    Ok(open.swap_remove(0).1.children)
}

fn indentation(line: &str) -> usize {
    let blanks = line.chars().take_while(|character| character.is_whitespace());
    blanks.fold(
        0,
        |column, blank| if blank == '\t' { (column / TAB_WIDTH + 1) * TAB_WIDTH } else { column + 1 },
    )
}

/// Ends each open line that is indented at least so far, and gives the indentation of the last.
fn close(open: &mut Vec<(Option<usize>, Line)>, indent: Option<usize>) -> Option<Option<usize>> {
    let mut last = None;
    while let Some((own, line)) = open.pop_if(|(own, _)| *own >= indent) {
        open.last_mut().expect("the file is never closed").1.children.push(line);
        last = Some(own);
    }
    last
}
