//! The error for a name that nothing has.

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

/// Nothing of some kind has this name. The message lists the names that are most like it.
///
/// ```
/// let error = grapnel_hal::UnknownName::new("clip", "walk", ["Run", "Survey", "Walk"]);
/// assert_eq!(error.to_string(), r#"there is no clip called "walk"; the nearest are "Walk", "Run", "Survey""#);
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnknownName {
    /// What was looked for, such as `model` or `bone`.
    pub kind: &'static str,
    /// The name that was given.
    pub name: String,
    /// Up to five names that exist, the most alike first.
    pub nearest: Vec<String>,
}

impl UnknownName {
    const MOST_LISTED: usize = 5;

    /// Chooses the nearest of the `known` names.
    pub fn new(kind: &'static str, name: &str, known: impl IntoIterator<Item: AsRef<str>>) -> Self {
        let wanted = folded(name);
        let mut ranked: Vec<(usize, String)> = known
            .into_iter()
            .map(|known| (edit_distance(&wanted, &folded(known.as_ref())), known.as_ref().into()))
            .collect();
        ranked.sort_unstable();
        ranked.dedup();
        let nearest = ranked.into_iter().take(Self::MOST_LISTED).map(|(_, known)| known).collect();
        Self { kind, name: name.into(), nearest }
    }
}

impl fmt::Display for UnknownName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "there is no {} called \"{}\"", self.kind, self.name)?;
        match self.nearest.as_slice() {
            [] => write!(f, ", nor any other"),
            [only] => write!(f, "; the only one is \"{only}\""),
            several => write!(f, "; the nearest are \"{}\"", several.join("\", \"")),
        }
    }
}

impl core::error::Error for UnknownName {}

/// The start of a name in lower case. Leaving out the rest bounds the time that a comparison takes.
fn folded(name: &str) -> Vec<char> {
    name.chars().take(64).map(|character| character.to_ascii_lowercase()).collect()
}

/// How many characters must be added, removed or replaced to turn one name into the other.
fn edit_distance(from: &[char], to: &[char]) -> usize {
    let mut row: Vec<usize> = (0..=to.len()).collect();
    for (i, a) in from.iter().enumerate() {
        let mut diagonal = core::mem::replace(&mut row[0], i + 1);
        for (j, b) in to.iter().enumerate() {
            let best = (diagonal + usize::from(a != b)).min(row[j] + 1).min(row[j + 1] + 1);
            diagonal = core::mem::replace(&mut row[j + 1], best);
        }
    }
    row[to.len()]
}
