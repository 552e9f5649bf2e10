//! Turns a game's id and title into the names that each system wants.

use anyhow::{Result, ensure};

/// The ASCII words of `id`, joined and each with a capital: `RedFox` for `red-fox`.
pub fn capitalised(id: &str) -> String {
    let name: String = id.split(|letter: char| !letter.is_ascii_alphanumeric()).map(with_capital).collect();
    if name.is_empty() { "Game".into() } else { name }
}

/// `word` with its first letter in upper case.
pub fn with_capital(word: &str) -> String {
    let mut letters = word.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// `text` with one space for each run of spaces and control characters, cut between letters to at most `most_bytes`.
pub fn one_line(text: &str, most_bytes: usize) -> String {
    let words = text.split(|letter: char| letter.is_control() || letter.is_whitespace());
    let line = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
    line[..line.floor_char_boundary(most_bytes)].trim_end().into()
}

/// `text` as it is written in XML or HTML, between tags or in a quoted attribute.
pub fn escape_markup(text: &str) -> String {
    let entities = [('&', "&amp;"), ('<', "&lt;"), ('>', "&gt;"), ('"', "&quot;"), ('\'', "&#39;")];
    entities.iter().fold(text.into(), |text: String, &(letter, entity)| text.replace(letter, entity))
}

/// Replaces each `{name}` of `template` that `fields` has. A value that looks like a field is left as it is.
pub fn fill(template: &str, fields: &[(&str, &str)]) -> String {
    let mut parts = template.split('{');
    let mut text = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let field = part
            .split_once('}')
            .and_then(|(name, rest)| Some((fields.iter().find(|it| it.0 == name)?.1, rest)));
        let (start, rest) = field.unwrap_or(("{", part));
        text += start;
        text += rest;
    }
    text
}

/// The four capitals and five digits by which a Vita tells programs apart.
pub fn vita_title_id(id: &str, chosen: Option<&str>) -> Result<String> {
    if let Some(chosen) = chosen {
        let fits =
            |(at, byte): (usize, u8)| if at < 4 { byte.is_ascii_uppercase() } else { byte.is_ascii_digit() };
        ensure!(
            chosen.len() == 9 && chosen.bytes().enumerate().all(fits),
            "the vita-title-id {chosen:?} is not four capitals and five digits"
        );
        return Ok(chosen.into());
    }
    // The first letter keeps clear of Sony's own ids, which start with P or N.
    let hash = crc32fast::hash(id.as_bytes());
    let letters = [1, 26, 26 * 26].map(|place| char::from(b'A' + (hash / 100_000 / place % 26) as u8));
    Ok(format!("G{}{:05}", String::from_iter(letters), hash % 100_000))
}

/// The dotted name by which iOS tells apps apart.
pub fn ios_bundle_id(id: &str, chosen: Option<&str>) -> Result<String> {
    if let Some(chosen) = chosen {
        let fits = |part: &str| {
            !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
        };
        ensure!(
            chosen.split('.').all(fits),
            "the ios-bundle-id {chosen:?} is not letters, digits and hyphens with dots between them"
        );
        return Ok(chosen.into());
    }
    // It can have no underscore, and the hash keeps `a_b` apart from `a-b`.
    let hash =
        if id.contains('_') { format!(".{:08x}", crc32fast::hash(id.as_bytes())) } else { String::new() };
    Ok(format!("org.grapnel.games.{}{hash}", id.replace('_', "-")))
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn a_folder_is_named_after_the_id() {
        assert_eq!(
            ["grapnel", "red-fox_2", "3d", "--"].map(capitalised),
            ["Grapnel", "RedFox2", "3d", "Game"]
        );
    }

    #[test]
    fn a_title_is_cut_between_letters() {
        assert_eq!(one_line(" Ren\u{e9}e\r\n\0runs ", 99), "Ren\u{e9}e runs");
        assert_eq!(one_line("Ren\u{e9}e", 4), "Ren");
    }

    #[test]
    fn a_value_is_never_taken_for_a_field() {
        assert_eq!(fill("{a} {b} { c } {", &[("a", "{b}"), ("b", "2")]), "{b} 2 { c } {");
    }

    #[test]
    fn derived_ids_are_valid_and_differ() {
        let ids: Vec<_> =
            (0..500).flat_map(|number| [format!("game-{number}"), format!("game_{number}")]).collect();
        for derive in [vita_title_id, ios_bundle_id] {
            let derived: BTreeSet<_> = ids.iter().map(|id| derive(id, None).unwrap()).collect();
            assert_eq!(derived.len(), ids.len());
            assert!(derived.iter().all(|id| derive("", Some(id)).unwrap() == *id));
            assert!(derive("fox", Some("my <fox>")).is_err());
        }
    }

    /// A change would install a player's game a second time, beside the first.
    #[test]
    fn derived_ids_never_change() {
        assert_eq!(vita_title_id("fox", None).unwrap(), "GWWD01574");
        assert_eq!(ios_bundle_id("fox", None).unwrap(), "org.grapnel.games.fox");
    }
}
