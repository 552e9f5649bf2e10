//! Splits a script into words, numbers, strings and signs.

use alloc::{format, string::String, vec::Vec};

use crate::{Fault, MOST_SOURCE_BYTES, MOST_STRING_BYTES, Outcome};

const KEYWORDS: [&str; 21] = [
    "and", "break", "do", "else", "elseif", "end", "false", "for", "function", "if", "in", "local", "nil",
    "not", "or", "repeat", "return", "then", "true", "until", "while",
];
/// A sign comes before any shorter one that it starts with.
const SIGNS: [&str; 24] = [
    "==", "~=", "<=", ">=", "..", "//", "+", "-", "*", "/", "%", "#", "<", ">", "=", "(", ")", "{", "}", "[",
    "]", ";", ",", ".",
];

#[derive(Clone, Debug, PartialEq)]
pub enum Token<'a> {
    Name(&'a str),
    Number(f32),
    Text(String),
    /// A keyword or a sign.
    Fixed(&'static str),
    End,
}

/// Each token with its line. The last is [`Token::End`].
pub fn tokens(source: &[u8]) -> Outcome<Vec<(Token<'_>, u32)>> {
    if source.len() > MOST_SOURCE_BYTES {
        return Err(Fault::new(1, format!("it has more than {MOST_SOURCE_BYTES} bytes, which is the limit")));
    }
    let text = core::str::from_utf8(source).map_err(|error| {
        let breaks = source[..error.valid_up_to()].iter().filter(|&&byte| byte == b'\n').count();
        Fault::new(1 + breaks as u32, "it is not UTF-8 text; save it with that encoding")
    })?;
    let mut rest = text.trim_start_matches('\u{feff}');
    let mut line = 1;
    let mut tokens = Vec::new();
    while let Some(first) = rest.chars().next() {
        let (token, len) = match first {
            _ if first.is_whitespace() => (None, first.len_utf8()),
            _ if rest.starts_with("--[[") => (
                None,
                rest.find("]]").ok_or_else(|| Fault::new(line, "this comment has no ]] to end it"))? + 2,
            ),
            _ if rest.starts_with("--") => (None, rest.find(['\n', '\r']).unwrap_or(rest.len())),
            _ => token(rest, first)
                .map(|(token, len)| (Some(token), len))
                .map_err(|cause| Fault::new(line, cause))?,
        };
        tokens.extend(token.map(|token| (token, line)));
        let bytes = rest.as_bytes();
        let ends_line =
            |&at: &usize| bytes[at] == b'\n' || (bytes[at] == b'\r' && bytes.get(at + 1) != Some(&b'\n'));
        line += (0..len).filter(ends_line).count() as u32;
        rest = &rest[len..];
    }
    let last_line = tokens.last().map_or(1, |(_, line)| *line);
    tokens.push((Token::End, last_line));
    Ok(tokens)
}

/// The token that `rest` starts with, and its length.
fn token(rest: &str, first: char) -> Result<(Token<'_>, usize), String> {
    let is_in_word = |character: char| character.is_ascii_alphanumeric() || character == '_';
    let starts_with_digit = |text: &str| text.starts_with(|character: char| character.is_ascii_digit());
    if starts_with_digit(rest.strip_prefix('.').unwrap_or(rest)) {
        let word = &rest[..rest.find(|own| !is_in_word(own) && own != '.').unwrap_or(rest.len())];
        let number = word.parse().ok().filter(|number: &f32| number.is_finite());
        return Ok((Token::Number(number.ok_or_else(|| format!("{word} is not a number"))?), word.len()));
    }
    if is_in_word(first) {
        let word = &rest[..rest.find(|own| !is_in_word(own)).unwrap_or(rest.len())];
        let keyword = KEYWORDS.into_iter().find(|keyword| *keyword == word);
        return Ok((keyword.map_or(Token::Name(word), Token::Fixed), word.len()));
    }
    match (first, SIGNS.into_iter().find(|sign| rest.starts_with(sign))) {
        ('"' | '\'', _) => string(rest, first),
        (_, Some(sign)) => Ok((Token::Fixed(sign), sign.len())),
        ('!', _) => Err("write ~= for \"is not equal\", and not for \"not\"".into()),
        ('“' | '”' | '‘' | '’', _) => Err("a string needs straight quotes".into()),
        _ => Err(format!("{first} (U+{:04X}) has no meaning here", u32::from(first))),
    }
}

fn string(rest: &str, quote: char) -> Result<(Token<'_>, usize), String> {
    let mut text = String::new();
    let mut characters = rest.char_indices().skip(1);
    while let Some((at, character)) = characters.next() {
        match character {
            '\n' | '\r' => break,
            _ if text.len() > MOST_STRING_BYTES => return Err(crate::interpreter::string_too_long()),
            _ if character == quote => return Ok((Token::Text(text), at + 1)),
            '\\' => text.push(match characters.next() {
                Some((_, 'n')) => '\n',
                Some((_, own @ ('\\' | '"' | '\''))) => own,
                _ => return Err("in a string, \\ must be followed by n, \\ or a quote".into()),
            }),
            _ => text.push(character),
        }
    }
    Err("this string has no closing quote".into())
}
