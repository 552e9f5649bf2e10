//! What is wrong with a campaign, and where.

use std::fmt;
use std::sync::Arc;

/// A line of a file.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Location {
    /// The file's path.
    pub file: Arc<str>,
    /// From one; zero stands for the whole file.
    pub number: u32,
}

impl Location {
    /// A mistake here.
    pub fn mistake(&self, cause: impl fmt::Display) -> Mistake {
        Mistake { location: self.clone(), cause: cause.to_string() }
    }
}

impl fmt::Display for Location {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.number {
            0 => write!(out, "{}", self.file),
            number => write!(out, "{}:{number}", self.file),
        }
    }
}

/// One thing that is wrong.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Mistake {
    /// Where it is.
    pub location: Location,
    /// What it is.
    pub cause: String,
}

impl fmt::Display for Mistake {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}: {}", self.location, self.cause)
    }
}

impl std::error::Error for Mistake {}

/// All that was found to be wrong. It prints one on each line.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Mistakes(pub Vec<Mistake>);

impl Mistakes {
    /// No more than so many are printed.
    const MOST_SHOWN: usize = 40;

    /// Keeps the mistake, if there is one, so that reading can go on.
    pub fn note<T>(&mut self, outcome: Result<T, Mistake>) -> Option<T> {
        outcome.map_err(|mistake| self.0.push(mistake)).ok()
    }

    /// `value` if there are none, and otherwise all of them, in the order of their files and lines.
    pub fn or<T>(mut self, value: T) -> Result<T, Self> {
        self.0.sort();
        self.0.dedup();
        if self.0.is_empty() { Ok(value) } else { Err(self) }
    }
}

impl From<Mistake> for Mistakes {
    fn from(mistake: Mistake) -> Self {
        Self(vec![mistake])
    }
}

impl fmt::Display for Mistakes {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let shown: Vec<String> = self.0.iter().take(Self::MOST_SHOWN).map(Mistake::to_string).collect();
        out.write_str(&shown.join("\n"))?;
        match self.0.len() - shown.len() {
            0 => Ok(()),
            others => write!(out, "\nand {others} more"),
        }
    }
}

impl std::error::Error for Mistakes {}
