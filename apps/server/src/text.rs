//! The text that players type: names, and the codes of lobbies.

use grapnel_protocol::{CODE_ALPHABET, CODE_LENGTH, MOST_NAME_CHARACTERS};
use serde::{Deserialize, Serialize};
use unicase::UniCase;
use unicode_normalization::UnicodeNormalization;

use crate::refusal::Refusal;
use crate::secret;

/// The name of an account or a player. It is only ever text, so it may hold quotes and angle brackets.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Name(String);

impl Name {
    pub fn parse(text: &str) -> Result<Self, Refusal> {
        let name = Self(text.trim().nfc().take(MOST_NAME_CHARACTERS + 1).collect());
        let fits = name.0.chars().count() <= MOST_NAME_CHARACTERS;
        let is_visible = !name.0.chars().any(is_hidden) && !name.key().is_empty();
        (fits && is_visible).then_some(name).ok_or(Refusal::BadName)
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// What is equal for two names that differ only in letter case, width or spacing.
    pub fn key(&self) -> String {
        let plain: String = self.0.chars().filter(|&character| !is_shaping(character)).nfkc().collect();
        let folded: String = UniCase::unicode(plain).to_folded_case().nfkc().collect();
        folded.split_whitespace().collect::<Vec<_>>().join(" ")
    }
}

/// Whether a character shows as nothing, breaks a line, or turns the text around it.
fn is_hidden(character: char) -> bool {
    character.is_control()
        || matches!(character,
            '\u{ad}' | '\u{61c}' | '\u{115f}' | '\u{1160}' | '\u{180e}' | '\u{200b}' | '\u{200e}' | '\u{200f}'
            | '\u{2028}'..='\u{202e}' | '\u{2060}'..='\u{206f}' | '\u{3164}' | '\u{feff}' | '\u{ffa0}')
}

/// Whether a character only changes how its neighbours are drawn, as Persian and emoji need.
fn is_shaping(character: char) -> bool {
    matches!(character, '\u{34f}' | '\u{200c}' | '\u{200d}' | '\u{fe00}'..='\u{fe0f}' | '\u{e0000}'..='\u{e0fff}')
}

/// What players join a lobby by.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Code(String);

impl Code {
    pub fn random() -> Self {
        let alphabet = CODE_ALPHABET.as_bytes();
        let character = |_| char::from(alphabet[secret::random_id() as usize % alphabet.len()]);
        Self((0..CODE_LENGTH).map(character).collect())
    }

    pub fn parse(text: &str) -> Option<Self> {
        let kept = text.chars().filter(|&character| !character.is_whitespace() && character != '-');
        let code = kept.collect::<String>().to_ascii_uppercase();
        let is_code =
            code.len() == CODE_LENGTH && code.chars().all(|character| CODE_ALPHABET.contains(character));
        is_code.then_some(Self(code))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn key(text: &str) -> String {
        Name::parse(text).unwrap().key()
    }

    #[test]
    fn names_that_read_alike_have_one_key() {
        let pairs = [
            ("Ann", " aNN\r\n"),
            ("Zoë", "ZOE\u{308}"),
            ("Straße", "STRASSE"),
            ("Οδυσσέας", "ΟΔΥΣΣΈΑΣ"),
            ("Ann Lee", "Ａｎｎ \u{a0}Lee"),
            ("Ann", "A\u{200d}nn"),
        ];
        for (one, other) in pairs {
            assert_eq!(key(one), key(other));
        }
        assert_ne!(key("Zoë"), key("Zoe"));
    }

    #[test]
    fn a_name_must_be_short_and_visible() {
        for text in ["", "  ", "a\nb", "a\0", "a\u{202e}b", "\u{200d}", "\u{3164}", &"é".repeat(33)] {
            assert_eq!(Name::parse(text), Err(Refusal::BadName), "{text:?}");
        }
        assert!(Name::parse(&"é".repeat(32)).is_ok());
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn a_name_reads_back_as_itself(text in "(\\PC|\\s|.){0,40}") {
            if let Ok(name) = Name::parse(&text) {
                prop_assert!(name.as_str().len() <= 4 * MOST_NAME_CHARACTERS);
                prop_assert_eq!(Name::parse(name.as_str()), Ok(name));
            }
        }

        #[test]
        fn letter_case_never_makes_another_name(text in "[a-zà-öα-ωа-я][a-zà-öα-ωа-яß ]{0,15}") {
            prop_assert_eq!(key(&text), key(&text.to_uppercase()));
        }

        #[test]
        fn a_code_is_found_however_it_is_typed(code in "[2-9A-HJKMNP-Z]{6}", gap in "[ \t-]{0,2}") {
            let typed = format!(" {}{gap}{}\n", code[..3].to_lowercase(), &code[3..]);
            prop_assert_eq!(Code::parse(&typed), Some(Code(code)));
        }

        #[test]
        fn other_text_is_no_code(before in "[2-9]{0,5}", odd in "[^2-9a-zA-Z\\s-]", after in ".{0,5}") {
            prop_assert_eq!(Code::parse(&format!("{before}{odd}{after}")), None);
        }
    }
}
