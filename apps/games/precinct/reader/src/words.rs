//! Reads the words of a line, one after another.

use std::fmt;
use std::ops::RangeInclusive;

use unicode_normalization::UnicodeNormalization;

use crate::{Line, Mistake};

/// Word processors and phones change straight quotes to the others.
const QUOTES: [char; 4] = ['"', '“', '”', '„'];
const COMPASS: [&str; 8] =
    ["north", "northeast", "east", "southeast", "south", "southwest", "west", "northwest"];
const MOST_NAME_CHARACTERS: usize = 48;
const MOST_TITLE_CHARACTERS: usize = 40;
/// No number is further than this from zero, so that no sum of them overflows.
const LARGEST: f32 = 100_000.0;

/// A name in the form in which names are compared: in lower case, and without the accents of European letters.
pub fn fold(name: &str) -> String {
    let is_accent = |character: &char| ('\u{300}'..='\u{36f}').contains(character);
    name.nfd().filter(|character| !is_accent(character)).flat_map(char::to_lowercase).nfc().collect()
}

/// What is left of a line. Text in quotes is one word, and a comment is none.
#[derive(Clone, Debug)]
pub struct Words<'a> {
    line: &'a Line,
    rest: &'a str,
}

impl<'a> Iterator for Words<'a> {
    type Item = &'a str;

    fn next(&mut self) -> Option<&'a str> {
        let text = self.rest.trim_start();
        let quoted = text.strip_prefix(QUOTES).and_then(|inner| inner.split_once(QUOTES));
        let (word, rest) = quoted.or_else(|| text.split_once(char::is_whitespace)).unwrap_or((text, ""));
        let is_end = quoted.is_none() && matches!(word, "" | "#");
        self.rest = if is_end { "" } else { rest };
        (!is_end).then_some(word)
    }
}

impl<'a> Words<'a> {
    pub(crate) fn new(line: &'a Line, rest: &'a str) -> Self {
        Self { line, rest }
    }

    /// A mistake in the line.
    pub fn mistake(&self, cause: impl fmt::Display) -> Mistake {
        self.line.mistake(cause)
    }

    /// The mistake that the next word is not `what`.
    pub fn expected(&self, what: impl fmt::Display) -> Mistake {
        match self.peek() {
            Some(word) => self.mistake(format!("expected {what}, but found \"{word}\"")),
            None => self.mistake(format!("expected {what} at the end of the line")),
        }
    }

    /// The next word, which stays the next.
    pub fn peek(&self) -> Option<&'a str> {
        self.clone().next()
    }

    /// Passes the next word if it is this one, in any letter case.
    pub fn accept(&mut self, word: &str) -> bool {
        self.next_if(|own| own.eq_ignore_ascii_case(word).then_some(())).is_some()
    }

    /// The next word, which must be there. `what` says what it is for, as in "a file".
    pub fn word(&mut self, what: &str) -> Result<&'a str, Mistake> {
        self.next().ok_or_else(|| self.expected(what))
    }

    /// The next word as a name, [folded](fold).
    pub fn name(&mut self, what: &str) -> Result<String, Mistake> {
        let is_name = |word: &str| {
            (1..=MOST_NAME_CHARACTERS).contains(&word.chars().count())
                && word.chars().all(|character| character.is_alphanumeric() || "_-.".contains(character))
        };
        let name = self.next_if(|word| is_name(word).then(|| fold(word)));
        name.ok_or_else(|| self.expected(format_args!("{what} (one word of letters, digits and _)")))
    }

    /// The next word, if it is in quotes.
    pub fn title(&mut self) -> Result<Option<String>, Mistake> {
        let Some(inner) = self.rest.trim_start().strip_prefix(QUOTES) else { return Ok(None) };
        if !inner.contains(QUOTES) {
            return Err(self.mistake("these quotes are never closed"));
        }
        match self.next().map(str::trim) {
            Some(title) if (1..=MOST_TITLE_CHARACTERS).contains(&title.chars().count()) => {
                Ok(Some(title.into()))
            }
            _ => Err(self.mistake(format!("a title has 1 to {MOST_TITLE_CHARACTERS} characters"))),
        }
    }

    /// The next word, if it is a number.
    pub fn maybe_number(&mut self) -> Option<f32> {
        self.next_if(|word| {
            word.replace('−', "-").parse().ok().filter(|number: &f32| number.abs() <= LARGEST)
        })
    }

    /// The next word as a number.
    pub fn number(&mut self, what: &str) -> Result<f32, Mistake> {
        self.maybe_number().ok_or_else(|| self.expected(format_args!("{what} (a number such as 1.5)")))
    }

    /// The next word as a number within a range.
    pub fn number_in(&mut self, what: &str, range: RangeInclusive<f32>) -> Result<f32, Mistake> {
        let number = self.number(what)?;
        match range.contains(&number) {
            true => Ok(number),
            false => Err(self.mistake(format!(
                "{what} is from {} to {}, not {number}",
                range.start(),
                range.end()
            ))),
        }
    }

    /// The next word as a whole number within a range.
    pub fn whole(&mut self, what: &str, range: RangeInclusive<u16>) -> Result<u16, Mistake> {
        let count = self.next_if(|word| word.parse().ok().filter(|count| range.contains(count)));
        count.ok_or_else(|| {
            self.expected(format_args!("{what} (a whole number from {} to {})", range.start(), range.end()))
        })
    }

    /// The next word as a point of the compass or as degrees clockwise from north. It gives a yaw: radians
    /// counter-clockwise from −Z.
    pub fn facing(&mut self) -> Result<f32, Mistake> {
        let point = self.next_if(|word| COMPASS.iter().position(|point| word.eq_ignore_ascii_case(point)));
        let degrees = point.map(|point| 45.0 * point as f32).or_else(|| self.maybe_number());
        let degrees =
            degrees.ok_or_else(|| self.expected("north, east, south, west or a number of degrees"))?;
        Ok(grapnel_sim::math::wrap_angle(-degrees.to_radians()))
    }

    /// Checks that no word is left.
    pub fn end(&self) -> Result<(), Mistake> {
        self.peek().map_or(Ok(()), |_| Err(self.expected("the end of the line")))
    }

    fn next_if<T>(&mut self, read: impl FnOnce(&'a str) -> Option<T>) -> Option<T> {
        let mut ahead = self.clone();
        let value = read(ahead.next()?)?;
        *self = ahead;
        Some(value)
    }
}
