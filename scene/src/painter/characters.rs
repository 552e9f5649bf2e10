//! Which characters a text shows, and where its lines may end.

use unicode_linebreak::{BreakClass, BreakOpportunity, break_property, linebreaks};
use unicode_normalization::char::compose;

/// The space of Chinese and Japanese, which is as wide as their other characters.
pub(super) const IDEOGRAPHIC_SPACE: char = '\u{3000}';

/// The characters of `text` as they are drawn, each with the offset at which it starts. A letter and the accents that
/// follow it become one character where Unicode has one for them, and so do the parts of a Korean syllable.
pub fn composed(text: &str) -> impl Iterator<Item = (usize, char)> {
    /// Nothing before this combines with what it follows.
    /// In UTF-8, nothing that composes with the character before it starts with a lower byte.
    const FIRST_MARK: u8 = "\u{300}".as_bytes()[0];
    let mut characters = text.char_indices();
    core::iter::from_fn(
        #[inline(always)]
        move || {
            let (at, mut character) = characters.next()?;
            while let [FIRST_MARK..=u8::MAX, ..] = characters.as_str().as_bytes()
                && let Some(both) = compose_with_first(character, characters.as_str())
            {
                character = both;
                characters.next();
            }
            Some((at, character))
        },
    )
}

#[inline(never)]
fn compose_with_first(character: char, rest: &str) -> Option<char> {
    compose(character, rest.chars().next()?)
}

/// Whether a character takes no room and needs no glyph, as a byte order mark or a carriage return does not.
pub fn is_invisible(character: char) -> bool {
    matches!(
        character,
        '\r' | '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{206f}'
            | '\u{fe00}'..='\u{fe0f}' | '\u{feff}' | '\u{e0100}'..='\u{e01ef}'
    )
}

/// Splits off the first line of `text`, by Unicode's rules: between words, or between most characters of Chinese and
/// Japanese. Its characters' `advance`s add up to at most `room`. A word that is too long by itself is broken.
pub(super) fn split_line(text: &str, mut room: f32, advance: impl Fn(char) -> f32) -> (&str, &str) {
    let split = |at: usize| (text[..at].trim_end(), &text[at..]);
    let mut start = 0;
    for (end, opportunity) in linebreaks(text) {
        for (offset, character) in composed(&text[start..end]) {
            room -= advance(character);
            // Spaces hang past the edge, and a mark stays with its letter.
            let overflows = room < 0.0
                && start + offset > 0
                && !character.is_whitespace()
                && break_property(character.into()) != BreakClass::CombiningMark;
            if overflows {
                return split(if start > 0 { start } else { offset });
            }
        }
        if opportunity == BreakOpportunity::Mandatory {
            return split(end);
        }
        start = end;
    }
    (text, "")
}

#[cfg(test)]
mod tests {
    use alloc::{string::String, vec::Vec};

    use proptest::prelude::*;

    use super::*;

    fn lines(mut text: &str, room: f32) -> Vec<&str> {
        let mut lines = Vec::new();
        while !text.is_empty() {
            let (line, rest) = split_line(text, room, |_| 1.0);
            lines.push(line);
            text = rest;
        }
        lines
    }

    #[test]
    fn accents_kana_and_hangul_are_composed() {
        let text = "e\u{301}e\u{323}\u{302}か\u{3099}\u{1112}\u{1161}\u{11ab}q\u{301}";
        assert_eq!(composed(text).map(|(_, character)| character).collect::<String>(), "éệが한q\u{301}");
    }

    #[test]
    fn lines_break_between_words_and_where_the_text_says() {
        assert_eq!(lines("one two  three\r\n\r\nfour\n", 7.0), ["one two", "three", "", "four"]);
        assert_eq!(lines("a bcdefgh 5\u{a0}m", 4.0), ["a", "bcde", "fgh", "5\u{a0}m"]);
        assert_eq!(lines("cafe\u{301} x", 4.0), ["cafe\u{301}", "x"]);
    }

    #[test]
    fn no_japanese_line_starts_with_a_full_stop_or_ends_with_an_opening_bracket() {
        assert_eq!(lines("今日は晴れ。明日「雨」です", 5.0), ["今日は晴", "れ。明日", "「雨」です"]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn lines_fit_and_lose_only_spaces(text in "[a-c日。「 \n\r-]{0,40}", room in 0..12usize) {
            let lines = lines(&text, room as f32);
            prop_assert!(lines.iter().all(|line| line.chars().count() <= room.max(1)));
            let inked = |text: &str| text.split_whitespace().collect::<String>();
            prop_assert_eq!(inked(&lines.concat()), inked(&text));
        }
    }
}
