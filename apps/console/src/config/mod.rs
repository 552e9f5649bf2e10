//! Reads a file of settings such as `grapnel.cfg`, as people type and save one.
//!
//! A setting is `word=value`, in any letter case and with any spaces around the `=`. A line may hold several, and
//! the last setting of a word counts. A comment runs from `#` or `//` to the end of the line, or is a line that
//! starts with `;`.
//!
//! ```
//! use grapnel_console::config::Config;
//!
//! let words = ["auto", "frames"];
//! let config = Config::parse("grapnel.cfg", b"Frames = 600  # auto=1", &words)?;
//! assert_eq!(config.number("frames")?, Some(600));
//! assert_eq!(config.flag("auto")?, None);
//!
//! let error = Config::parse("grapnel.cfg", b"auto=1\nframs=600", &words).unwrap_err();
//! assert_eq!(error.to_string(), "grapnel.cfg, line 2: unknown word \"frams\"; the nearest is \"frames\"");
//! # Ok::<(), grapnel_console::config::Error>(())
//! ```

#[cfg(test)]
mod tests;

use alloc::string::{String, ToString};
use alloc::{format, vec::Vec};
use core::fmt::{self, Display};
use core::str::FromStr;

use grapnel_hal::UnknownName;

/// The most bytes that a file may have.
pub const MAX_LEN: usize = 64 << 10;

const ON: [&str; 4] = ["1", "on", "true", "yes"];
const OFF: [&str; 4] = ["0", "off", "false", "no"];

/// The settings in a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Config {
    file: &'static str,
    settings: Vec<Setting>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Setting {
    line: usize,
    word: &'static str,
    /// In lower case.
    value: String,
}

/// What is wrong with a file, and where.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    file: &'static str,
    /// Counted from one; `None` if the fault is the whole file's.
    line: Option<usize>,
    cause: String,
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "{}, line {line}: {}", self.file, self.cause),
            None => write!(f, "{}: {}", self.file, self.cause),
        }
    }
}

impl core::error::Error for Error {}

impl Config {
    /// Reads the contents of `file`, which may set only these lower-case `words`.
    pub fn parse(file: &'static str, bytes: &[u8], words: &[&'static str]) -> Result<Self, Error> {
        if bytes.len() > MAX_LEN {
            return Err(Error { file, line: None, cause: format!("it is over {} KiB", MAX_LEN >> 10) });
        }
        if bytes.contains(&0) {
            return Err(Error {
                file,
                line: None,
                cause: "it is UTF-16, or not text: save it as UTF-8".into(),
            });
        }
        let text = String::from_utf8_lossy(bytes).to_ascii_lowercase();
        let lines = text.trim_start_matches('\u{feff}').lines().flat_map(|line| line.split('\r'));
        let mut settings = Vec::new();
        for (line, text) in (1..).zip(lines) {
            let mut rest = without_comment(text);
            while !rest.is_empty() {
                let (word, value) = take_setting(&mut rest, words).map_err(|cause| Error {
                    file,
                    line: Some(line),
                    cause,
                })?;
                settings.push(Setting { line, word, value });
            }
        }
        Ok(Self { file, settings })
    }

    /// A switch: `1`, `on`, `true` or `yes`, or one of their opposites.
    pub fn flag(&self, word: &str) -> Result<Option<bool>, Error> {
        self.read(word, |value| {
            if ON.contains(&value) || OFF.contains(&value) {
                return Ok(ON.contains(&value));
            }
            Err(with_nearest("expected 1 or 0", value, ON.into_iter().chain(OFF)))
        })
    }

    /// A whole number.
    pub fn number(&self, word: &str) -> Result<Option<u32>, Error> {
        self.read(word, |value| {
            value.parse().map_err(|_| format!("expected a whole number from 0 to {}", u32::MAX))
        })
    }

    /// A value of any type that can be parsed.
    pub fn value<T: FromStr<Err: Display>>(&self, word: &str) -> Result<Option<T>, Error> {
        self.choice(word, &[])
    }

    /// As [`Self::value`], for a type whose values have these `names`. An error gives the nearest.
    pub fn choice<T: FromStr<Err: Display>>(&self, word: &str, names: &[&str]) -> Result<Option<T>, Error> {
        self.read(word, |value| {
            value.parse().map_err(|cause| with_nearest(cause, value, names.iter().copied()))
        })
    }

    /// Parses every setting of `word`, so that no slip goes unreported, and returns the last.
    fn read<T>(&self, word: &str, parse: impl Fn(&str) -> Result<T, String>) -> Result<Option<T>, Error> {
        let mut last = None;
        for Setting { line, value, .. } in self.settings.iter().filter(|setting| setting.word == word) {
            last = Some(parse(value).map_err(|cause| Error {
                file: self.file,
                line: Some(*line),
                cause: format!("{word}={}: {cause}", shortened(value)),
            })?);
        }
        Ok(last)
    }
}

/// The start of `typed`, if it is too long for a console's screen to quote.
fn shortened(typed: &str) -> &str {
    const MOST_LETTERS: usize = 60;
    typed.char_indices().nth(MOST_LETTERS).map_or(typed, |(end, _)| &typed[..end])
}

fn with_nearest<'a>(cause: impl Display, typed: &str, known: impl Iterator<Item = &'a str>) -> String {
    match UnknownName::new("word", typed, known).nearest.first() {
        Some(nearest) => format!("{cause}; the nearest is \"{nearest}\""),
        None => cause.to_string(),
    }
}

fn without_comment(line: &str) -> &str {
    // After a setting, a semicolon might as well be meant to part it from the next.
    if line.trim_start().starts_with(';') {
        return "";
    }
    let start = [line.find('#'), line.find("//")].into_iter().flatten().min();
    line[..start.unwrap_or(line.len())].trim()
}

/// Takes one setting from the start of `rest`.
fn take_setting(rest: &mut &str, words: &[&'static str]) -> Result<(&'static str, String), String> {
    let typed = take_token(rest);
    if typed.is_empty() {
        return Err(format!("expected a word before \"{}\"", shortened(rest)));
    }
    let Some(&word) = words.iter().find(|&&word| word == typed) else {
        let cause = format!("unknown word \"{}\"", shortened(typed));
        return Err(with_nearest(cause, typed, words.iter().copied()));
    };
    let no_value = || format!("\"{word}\" needs a value, as in {word}=VALUE");
    *rest = rest.strip_prefix('=').ok_or_else(no_value)?.trim_start();

    // Commas join the parts of a value, such as the numbers of a view.
    let mut parts = Vec::new();
    while !rest.is_empty() && !starts_with_setting(rest) {
        parts.push(take_token(rest));
        let Some(after) = rest.strip_prefix(',') else { break };
        *rest = after.trim_start();
    }
    match parts.join(",").trim_matches(['"', '\'']) {
        "" => Err(no_value()),
        value => Ok((word, value.into())),
    }
}

/// Takes all that comes before the next space, comma or `=`, and then any spaces.
fn take_token<'a>(rest: &mut &'a str) -> &'a str {
    let end = rest.find(|letter: char| letter.is_whitespace() || matches!(letter, ',' | '='));
    let (token, after) = rest.split_at(end.unwrap_or(rest.len()));
    *rest = after.trim_start();
    token
}

fn starts_with_setting(mut text: &str) -> bool {
    take_token(&mut text);
    text.starts_with('=')
}
