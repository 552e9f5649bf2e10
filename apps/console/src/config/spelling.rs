//! Finds the word that a slip of the keyboard was meant to be.

use alloc::vec::Vec;

/// The letters of a mistake that are compared and quoted. A console's screen has little room for more.
const MOST_LETTERS: usize = 60;

/// The start of `typed`, if it is too long to quote.
pub fn shortened(typed: &str) -> &str {
    typed.char_indices().nth(MOST_LETTERS).map_or(typed, |(end, _)| &typed[..end])
}

/// The first of the `known` words that the fewest edits turn into `typed`.
pub fn nearest<'a>(typed: &str, known: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    known.min_by_key(|word| edit_distance(shortened(typed), word))
}

/// The Levenshtein distance: how many letters must be added, removed or replaced.
fn edit_distance(from: &str, to: &str) -> usize {
    // From the letters of `from` so far to each prefix of `to`.
    let mut row: Vec<usize> = (0..=to.chars().count()).collect();
    for letter in from.chars() {
        let mut diagonal = row[0];
        row[0] += 1;
        for (n, other) in to.chars().enumerate() {
            let replaced = diagonal + usize::from(letter != other);
            diagonal = row[n + 1];
            row[n + 1] = replaced.min(row[n] + 1).min(diagonal + 1);
        }
    }
    row[row.len() - 1]
}
