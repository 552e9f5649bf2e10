//! What can go wrong, in words that name the call and the rule.

use alloc::{boxed::Box, string::String};

use crate::{Features, Rect, Screen, Size};

/// The result of a call on a device.
pub type Result<T, E = Error> = core::result::Result<T, E>;

/// Why a call on a device failed.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Error {
    /// A command in a list breaks a rule. Nothing was drawn.
    #[error("command {index} ({command}{}): {rule}", Quoted(.label.as_deref()))]
    Command {
        /// Its place in the list.
        index: usize,
        /// Its kind.
        command: &'static str,
        /// Its [`DrawLabel`](crate::DrawLabel), if it has one.
        label: Option<Box<str>>,
        /// What is wrong with it.
        rule: Rule,
    },
    /// Another call breaks a rule.
    #[error("{call}: {rule}")]
    Call {
        /// The method's name.
        call: &'static str,
        /// What is wrong with its arguments.
        rule: Rule,
    },
    /// The backend ran out of something, and stays usable.
    #[error("out of {what}: {needed} bytes needed, {available} available")]
    Exhausted {
        /// What ran out, such as "command buffer".
        what: &'static str,
        /// Bytes asked for.
        needed: usize,
        /// Bytes there were.
        available: usize,
    },
    /// The backend cannot run here, for this reason.
    #[error("{0}")]
    Unavailable(String),
    /// The device or its driver failed.
    #[error("{0}")]
    Device(String),
}

impl Error {
    /// Whether the call was sound, and only asked for more than this backend declares.
    pub fn is_unsupported(&self) -> bool {
        let (Self::Command { rule, .. } | Self::Call { rule, .. }) = self else { return false };
        matches!(rule, Rule::Feature(_) | Rule::Limit { .. })
    }
}

/// A broken rule.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[allow(missing_docs, reason = "each message is its variant's documentation")]
pub enum Rule {
    #[error("the backend lacks {}", FeatureNames(*.0))]
    Feature(Features),
    #[error("{what} is {value}, over the backend's limit of {limit}")]
    Limit { what: &'static str, value: usize, limit: u32 },
    #[error("out of order: each target is followed by views with their draws, at most one post, then quads")]
    Order,
    #[error("the {0:?} screen is already a target in this list")]
    RepeatedScreen(Screen),
    #[error("the {0:?} screen has not been drawn")]
    BlankScreen(Screen),
    #[error("the {0} was destroyed, or belongs to another device")]
    DeadHandle(&'static str),
    #[error("{what} is out of range: it must be {range}")]
    Value { what: &'static str, range: &'static str },
    #[error("the {what}, {rect}, is empty or leaves the {target} target")]
    Outside { what: &'static str, rect: Rect, target: Size },
    #[error("{end} {what} are needed and there are {len}")]
    Bounds { what: &'static str, end: u64, len: usize },
    #[error("the {what} take {len} bytes, not {expected}")]
    Length { what: &'static str, len: usize, expected: usize },
    #[error("{0}")]
    Malformed(&'static str),
}

/// A space and a label in quotation marks, or nothing.
struct Quoted<'a>(Option<&'a str>);

impl core::fmt::Display for Quoted<'_> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        self.0.map_or(Ok(()), |label| write!(f, " \"{label}\""))
    }
}

struct FeatureNames(Features);

impl core::fmt::Display for FeatureNames {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        bitflags::parser::to_writer(&self.0, f)
    }
}

impl Rule {
    pub(crate) fn require(holds: bool, rule: &'static str) -> Result<(), Self> {
        if holds { Ok(()) } else { Err(Self::Malformed(rule)) }
    }

    pub(crate) fn value(holds: bool, what: &'static str, range: &'static str) -> Result<(), Self> {
        if holds { Ok(()) } else { Err(Self::Value { what, range }) }
    }

    pub(crate) fn limit(what: &'static str, value: usize, limit: u32) -> Result<(), Self> {
        if value <= limit as usize { Ok(()) } else { Err(Self::Limit { what, value, limit }) }
    }

    /// Checks that `count` items from `first` lie within `len`.
    pub(crate) fn bounds(what: &'static str, first: u32, count: u32, len: usize) -> Result<(), Self> {
        let end = u64::from(first) + u64::from(count);
        if end <= len as u64 { Ok(()) } else { Err(Self::Bounds { what, end, len }) }
    }

    /// Checks that `indices` are whole triangles over `vertices` vertices.
    pub(crate) fn triangles(indices: &[u16], vertices: usize) -> Result<(), Self> {
        Self::require(indices.len().is_multiple_of(3), "indices must come in threes")?;
        // One sign bit gathers them all, with no branch for a console to stall on.
        let last = vertices.min(1 << 16) as i32 - 1;
        let room = |index: u16| last - i32::from(index);
        if indices.as_chunks().0.iter().fold(0, |all, &[a, b, c]| all | room(a) | room(b) | room(c)) >= 0 {
            return Ok(());
        }
        Self::bounds("vertices", indices.iter().copied().max().unwrap_or(0).into(), 1, vertices)
    }

    pub(crate) fn in_call(call: &'static str) -> impl Fn(Self) -> Error {
        move |rule| Error::Call { call, rule }
    }
}
