//! What people call the things that a list draws.

use alloc::{string::String, vec::Vec};
use core::fmt::{self, Display, Formatter, Write};

use serde::{Deserialize, Serialize};

use super::{Command, CommandList, Draw, Pick, Quads, Shape, Span};

/// What a person would call a thing that is drawn: a name, then any numbers, then any detail.
///
/// It is put into words only when it is shown, so making one costs no formatting and no memory.
///
/// ```
/// # use grapnel_hal::DrawLabel;
/// assert_eq!(DrawLabel::new("guard").numbered(7).to_string(), "guard 7");
/// assert_eq!(DrawLabel::new("cell").at(12, 4).with_detail("near").to_string(), "cell 12,4 near");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DrawLabel<'a> {
    name: &'a str,
    numbers: Numbers,
    detail: &'a str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
enum Numbers {
    None,
    One(u32),
    Two(i32, i32),
}

impl<'a> DrawLabel<'a> {
    /// Leaves what follows without a label.
    pub const NONE: Self = Self::new("");
    /// A list keeps this many bytes of a name, and as many of a detail.
    pub const MAX_TEXT: usize = 64;

    /// A name alone.
    pub const fn new(name: &'a str) -> Self {
        Self { name, numbers: Numbers::None, detail: "" }
    }

    /// Says which of its kind it is, in place of any other numbers.
    pub const fn numbered(self, number: u32) -> Self {
        Self { numbers: Numbers::One(number), ..self }
    }

    /// Says where it lies in a grid, in place of any other numbers.
    pub const fn at(self, column: i32, row: i32) -> Self {
        Self { numbers: Numbers::Two(column, row), ..self }
    }

    /// Says which part or version of the thing this is.
    pub const fn with_detail(self, detail: &'a str) -> Self {
        Self { detail, ..self }
    }
}

impl<'a> From<&'a str> for DrawLabel<'a> {
    fn from(name: &'a str) -> Self {
        Self::new(name)
    }
}

/// One line of text. A name may come from anyone's file, so characters that would steer a terminal, break the line
/// or reorder what follows are shown as `�`.
impl Display for DrawLabel<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write_plainly(f, self.name)?;
        match self.numbers {
            Numbers::None => {}
            Numbers::One(number) => write!(f, " {number}")?,
            Numbers::Two(column, row) => write!(f, " {column},{row}")?,
        }
        if !self.detail.is_empty() {
            f.write_char(' ')?;
        }
        write_plainly(f, self.detail)
    }
}

fn write_plainly(f: &mut Formatter<'_>, text: &str) -> fmt::Result {
    let steers = |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    for (place, piece) in text.split(steers).enumerate() {
        if place > 0 {
            f.write_char(char::REPLACEMENT_CHARACTER)?;
        }
        f.write_str(piece)?;
    }
    Ok(())
}

/// A list's labels. [`CommandList::label`] adds one, and [`CommandList::label_of`] finds a command's.
///
/// A label belongs to a stretch of the list's arrays, and a draw has the label of its data. So commands need no room
/// for labels, and keep them however they are copied, moved or removed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct DrawLabels {
    /// In the order of their starts.
    entries: Vec<Entry>,
    text: String,
    #[serde(skip)]
    is_skipping: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Entry {
    /// Where its stretch starts in each [`Array`].
    starts: [u32; 4],
    name: Text,
    numbers: Numbers,
    detail: Text,
}

/// Bytes of [`DrawLabels::text`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Text {
    first: u32,
    len: u8,
}

/// The arrays by which a draw's label is found.
#[derive(Clone, Copy, Debug)]
enum Array {
    Ranges,
    Bones,
    Indices,
    Picks,
}

/// The first item of a draw's data.
#[derive(Clone, Copy, Debug)]
pub(crate) struct DataStart(Array, u32);

impl DataStart {
    /// `None` if the draw has no data.
    pub(crate) fn of(shape: &Shape, picks: Option<Span<Pick>>) -> Option<Self> {
        let (array, first, count) = match (shape, picks) {
            (Shape::Cells { .. }, Some(picks)) => (Array::Picks, picks.first, picks.count),
            (Shape::Cells { ranges, .. }, None) => (Array::Ranges, ranges.first, ranges.count),
            (Shape::Skinned { bones, .. }, _) => (Array::Bones, bones.first, bones.count),
            (Shape::Geometry(geometry), _) => {
                (Array::Indices, geometry.indices.first, geometry.indices.count)
            }
        };
        (count > 0).then_some(Self(array, first))
    }
}

impl DrawLabels {
    /// Whether the list keeps the labels that it is given. A new list does.
    #[inline]
    pub fn is_recording(&self) -> bool {
        !self.is_skipping
    }

    /// Starts or stops keeping labels. While stopped, a label costs one branch and no memory.
    pub fn set_recording(&mut self, is_recording: bool) {
        self.is_skipping = !is_recording;
    }

    pub(super) fn clear(&mut self) {
        self.entries.clear();
        self.text.clear();
    }

    pub(crate) fn find(&self, start: DataStart) -> Option<DrawLabel<'_>> {
        let Entry { name, numbers, detail, .. } = self.entry(start)?;
        let label = DrawLabel { name: self.read(name), numbers, detail: self.read(detail) };
        (label != DrawLabel::NONE).then_some(label)
    }

    fn entry(&self, DataStart(array, first): DataStart) -> Option<Entry> {
        let after = self.entries.partition_point(|entry| entry.starts[array as usize] <= first);
        self.entries[..after].last().copied()
    }

    /// A capture may hold any numbers here, so they are checked and bounded again.
    fn read(&self, Text { first, len }: Text) -> &str {
        let rest = self.text.get(first as usize..).unwrap_or_default();
        shortened(rest, usize::from(len))
    }

    fn write(&mut self, text: &str) -> Text {
        let text = shortened(text, DrawLabel::MAX_TEXT);
        let first = self.text.len() as u32;
        self.text.push_str(text);
        Text { first, len: text.len() as u8 }
    }

    fn push(&mut self, entry: Entry) {
        match self.entries.last_mut() {
            Some(unused) if unused.starts == entry.starts => *unused = entry,
            _ => self.entries.push(entry),
        }
    }
}

/// The whole characters in the first `len` bytes, and in no more than [`DrawLabel::MAX_TEXT`].
fn shortened(text: &str, len: usize) -> &str {
    let end = (0..=len.min(DrawLabel::MAX_TEXT)).rfind(|&end| text.is_char_boundary(end));
    &text[..end.unwrap_or(0)]
}

impl CommandList {
    /// Names all that is added to the list from now on, up to the next label.
    ///
    /// Labels never change what is drawn, so quads that join an earlier command have that one's label.
    #[inline]
    pub fn label<'a>(&mut self, label: impl Into<DrawLabel<'a>>) {
        if self.labels.is_recording() {
            self.record_label(label.into());
        }
    }

    #[inline(never)]
    fn record_label(&mut self, label: DrawLabel) {
        let name = self.labels.write(label.name);
        let detail = self.labels.write(label.detail);
        self.labels.push(Entry { starts: self.ends(), name, numbers: label.numbers, detail });
    }

    /// Names what follows after `original`, a shape in this list from which it is made. A `detail` replaces that
    /// of the original's label.
    pub fn label_like(&mut self, original: &Shape, detail: Option<&str>) {
        if !self.labels.is_recording() {
            return;
        }
        let Some(start) = DataStart::of(original, None).filter(|&start| self.labels.find(start).is_some())
        else {
            return self.label(DrawLabel::NONE);
        };
        if let Some(entry) = self.labels.entry(start) {
            let detail = detail.map_or(entry.detail, |detail| self.labels.write(detail));
            self.labels.push(Entry { starts: self.ends(), detail, ..entry });
        }
    }

    /// The length of each [`Array`].
    fn ends(&self) -> [u32; 4] {
        [self.ranges.len(), self.bones.len(), self.indices.len(), self.picks.len()].map(|len| len as u32)
    }

    /// The label of the command at `index`, if it is a draw, quads or picks and has one. The list need not be valid.
    pub fn label_of(&self, index: usize) -> Option<DrawLabel<'_>> {
        let start = match self.commands.get(index)? {
            Command::Draw(Draw { shape, .. }) => {
                let before = self.commands[..index].iter().rfind(|other| !matches!(other, Command::Style(_)));
                let picks = if let Some(&Command::Picks(picks)) = before { Some(picks) } else { None };
                DataStart::of(shape, picks)
            }
            Command::Quads(Quads { geometry, .. }) => DataStart::of(&Shape::Geometry(*geometry), None),
            Command::Picks(picks) => (picks.count > 0).then_some(DataStart(Array::Picks, picks.first)),
            _ => None,
        };
        self.labels.find(start?)
    }
}
