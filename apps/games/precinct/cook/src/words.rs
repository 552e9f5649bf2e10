//! Reads the colours, places and options of a line of scenery.

use std::path::PathBuf;

use glam::{Vec3, vec3};
use grapnel_cook::paint::rgb;
use grapnel_hal::UnknownName;
use grapnel_sim::math;
use precinct_reader::{Folder, Mistake, Words, fold};

/// Nothing lies more metres than this from its room's origin.
const FARTHEST: f32 = 200.0;

/// What scenery needs of [`Words`].
pub trait SceneryWords {
    /// The next word, which must be one of `known`.
    fn one_of<'k>(&mut self, kind: &'static str, known: &[&'k str]) -> Result<&'k str, Mistake>;
    /// The next word, which must be in one of two lists; `None` at the end of the line.
    fn option<'k>(&mut self, own: &[&'k str], shared: &[&'k str]) -> Result<Option<&'k str>, Mistake>;
    /// The value that the next word stands for.
    fn choice<T: Copy>(&mut self, kind: &'static str, choices: &[(&str, T)]) -> Result<T, Mistake>;
    /// An sRGB colour, from 0 to 1.
    fn color(&mut self) -> Result<Vec3, Mistake>;
    fn length(&mut self) -> Result<f32, Mistake>;
    /// All the numbers that come next.
    fn lengths(&mut self) -> Result<Vec<f32>, Mistake>;
    /// `X Z` or `X Y Z`, and any `up` after it.
    fn place(&mut self) -> Result<Vec3, Mistake>;
    /// The unit vector of what follows `facing`.
    fn direction(&mut self) -> Result<Vec3, Mistake>;
    fn text(&mut self) -> Result<String, Mistake>;
    fn has_file_next(&self) -> bool;
    /// A file of the campaign, as its author wrote it and as a path.
    fn file(&mut self, folder: &Folder) -> Result<(String, PathBuf), Mistake>;
}

impl SceneryWords for Words<'_> {
    fn one_of<'k>(&mut self, kind: &'static str, known: &[&'k str]) -> Result<&'k str, Mistake> {
        let word = fold(self.word(&format!("the {kind}"))?);
        let word = if word == "colour" { "color" } else { &word };
        known
            .iter()
            .copied()
            .find(|own| *own == word)
            .ok_or_else(|| self.mistake(UnknownName::new(kind, word, known)))
    }

    fn option<'k>(&mut self, own: &[&'k str], shared: &[&'k str]) -> Result<Option<&'k str>, Mistake> {
        self.peek().map(|_| self.one_of("option here", &[own, shared].concat())).transpose()
    }

    fn choice<T: Copy>(&mut self, kind: &'static str, choices: &[(&str, T)]) -> Result<T, Mistake> {
        let names: Vec<&str> = choices.iter().map(|choice| choice.0).collect();
        let name = self.one_of(kind, &names)?;
        Ok(choices[names.iter().position(|own| *own == name).unwrap_or_default()].1)
    }

    fn color(&mut self) -> Result<Vec3, Mistake> {
        let digits = self.peek().and_then(|word| word.strip_prefix('#')).unwrap_or_default();
        let digits: String =
            if digits.len() == 3 { digits.chars().flat_map(|own| [own; 2]).collect() } else { digits.into() };
        let color = u32::from_str_radix(&digits, 16).ok().filter(|_| digits.len() == 6);
        let color = color.ok_or_else(|| self.expected("a colour such as #c08040"))?;
        self.next();
        Ok(rgb(color))
    }

    fn length(&mut self) -> Result<f32, Mistake> {
        self.number_in("a length", -FARTHEST..=FARTHEST)
    }

    fn lengths(&mut self) -> Result<Vec<f32>, Mistake> {
        let mut lengths = Vec::new();
        while self.clone().maybe_number().is_some() {
            lengths.push(self.length()?);
        }
        match self.peek().is_some_and(|word| word.contains(',')) {
            true => Err(self.expected("numbers such as 1.5, with only spaces between them")),
            false => Ok(lengths),
        }
    }

    fn place(&mut self) -> Result<Vec3, Mistake> {
        let place = match self.lengths()?[..] {
            [x, z] => vec3(x, 0.0, z),
            [x, y, z] => vec3(x, y, z),
            _ => return Err(self.mistake("a place in scenery is X Z, or X Y Z")),
        };
        Ok(place + Vec3::Y * if self.accept("up") { self.length()? } else { 0.0 })
    }

    fn direction(&mut self) -> Result<Vec3, Mistake> {
        self.facing().map(math::facing)
    }

    fn text(&mut self) -> Result<String, Mistake> {
        self.title()?.ok_or_else(|| self.expected("some words in quotes"))
    }

    fn has_file_next(&self) -> bool {
        self.peek().is_some_and(|word| word.contains('.')) && self.clone().maybe_number().is_none()
    }

    fn file(&mut self, folder: &Folder) -> Result<(String, PathBuf), Mistake> {
        let name = self.word("a file's name")?;
        Ok((name.into(), folder.find(name).map_err(|cause| self.mistake(cause))?))
    }
}
