//! Reads a manifest: the TOML file that lists a game's sources.

use std::fmt::Display;
use std::ops::Range;
use std::path::{Path, PathBuf};

use grapnel_hal::UnknownName;
use serde::de::{DeserializeOwned, IntoDeserializer};
use serde::{Deserialize, Serialize};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::{Content, about};
use crate::Inputs;

const MOST_BYTES: u64 = 1 << 20;
const KEYS: [&str; 8] = ["level", "models", "sprites", "fonts", "sounds", "music", "blobs", "values"];
const SLASHES: &str = "write a path with / between its folders";

/// What is wrong, and the bytes of the manifest that are at fault.
struct Mistake(Range<usize>, String);

type Result<T> = std::result::Result<T, Mistake>;
type Value<'a> = Spanned<DeValue<'a>>;

impl Mistake {
    fn at<T>(place: &Spanned<T>, cause: impl Display) -> Self {
        Self(place.span(), cause.to_string())
    }
}

impl From<toml::de::Error> for Mistake {
    fn from(error: toml::de::Error) -> Self {
        Self(error.span().unwrap_or_default(), error.message().into())
    }
}

/// For an entry that is only a file.
#[derive(Default, Serialize, Deserialize)]
struct NoOptions {}

/// The content that the manifest at `path` lists, with the line of each entry.
pub(super) fn read(path: &Path, inputs: &Inputs) -> std::result::Result<Content, String> {
    let text = inputs.read_text(path, MOST_BYTES).map_err(|cause| about(path, cause))?;
    let breaks: Vec<usize> = text.match_indices('\n').map(|(at, _)| at).collect();
    let line = |at: usize| format!("{}:{}", path.display(), breaks.partition_point(|&end| end < at) + 1);
    let content = Content::in_folder(path.parent().unwrap_or(Path::new("")));
    parse(&text, content, line).map_err(|Mistake(span, cause)| format!("{}: {cause}", line(span.start)))
}

fn parse(text: &str, mut content: Content, line: impl Fn(usize) -> String) -> Result<Content> {
    let table = DeTable::parse(text).map_err(|error| explain(error.into(), text))?;
    let mark = |mut content: Content, at: usize| {
        if let Some(entry) = content.entries.last_mut() {
            entry.line = Some(line(at));
        }
        content
    };
    for (key, value) in with_known_keys(table.into_inner(), &KEYS)? {
        if key.get_ref() == "level" {
            let (file, options) = entry(value)?;
            content = mark(content.level_with(file, options), key.span().start);
            continue;
        }
        let DeValue::Table(table) = value.into_inner() else {
            return Err(Mistake::at(&key, format_args!("expected a line [{key}], with name = … below it")));
        };
        let mut entries: Vec<_> = table.into_iter().collect();
        entries.sort_by_key(|(name, _)| name.span().start);
        for (name, value) in entries {
            if name.get_ref().eq_ignore_ascii_case("level")
                && (key.get_ref() == "models" || names_a_level(&value))
            {
                return Err(Mistake::at(
                    &name,
                    format_args!("the level goes at the top of the file, above [{key}]"),
                ));
            }
            content = mark(add(content, key.get_ref(), name.get_ref(), value)?, name.span().start);
        }
    }
    Ok(content)
}

fn names_a_level(value: &Value) -> bool {
    let name = value.get_ref().as_str().unwrap_or_default().to_lowercase();
    [".glb", ".gltf", ".bsp"].iter().any(|ending| name.ends_with(ending))
}

/// Adds to a mistake of syntax what people most often mean by it.
fn explain(Mistake(span, cause): Mistake, text: &str) -> Mistake {
    let start = text.get(..span.start).and_then(|before| before.rfind('\n')).map_or(0, |at| at + 1);
    let line = text[start..].lines().next().unwrap_or_default();
    let hint = match line {
        _ if line.contains(['“', '”', '‘', '’']) => "; use straight quotes".into(),
        _ if line.contains('\u{a0}') => "; the line has a no-break space, so type its spaces again".into(),
        _ if line.contains('\\') => format!("; {SLASHES}"),
        _ if starts_a_bare_value(&text[start..], span.start - start) => {
            "; a name or a text needs quotes".into()
        }
        _ => String::new(),
    };
    Mistake(span, cause + &hint)
}

/// Whether the word at `at` follows an equals sign and starts with a letter.
fn starts_a_bare_value(line: &str, at: usize) -> bool {
    line.split_at_checked(at).is_some_and(|(before, word)| {
        before.trim_end().ends_with('=') && word.starts_with(char::is_alphabetic)
    })
}

fn add(content: Content, kind: &str, name: &str, value: Value) -> Result<Content> {
    let file = |value| entry::<NoOptions>(value).map(|(file, _)| file);
    Ok(match kind {
        "models" => {
            let (file, options) = entry(value)?;
            content.model_with(name, file, options)
        }
        "fonts" => {
            let (file, options) = entry(value)?;
            content.font(name, file, options)
        }
        "sprites" => content.sprite(name, file(value)?),
        "sounds" => content.sound(name, file(value)?),
        "music" => content.music(name, file(value)?),
        "blobs" => content.blob(name, file(value)?),
        _ => match value.get_ref() {
            DeValue::String(text) => content.text(name, text),
            DeValue::Boolean(flag) => content.number(name, f32::from(*flag)),
            DeValue::Integer(_) | DeValue::Float(_) => content.number(name, convert(value)?),
            _ => return Err(Mistake::at(&value, "expected a number, a text in quotes, true or false")),
        },
    })
}

/// Reads `"file"`, or a table of `file` and options.
fn entry<T: Default + Serialize + DeserializeOwned>(value: Value) -> Result<(PathBuf, T)> {
    let span = value.span();
    let table = match value.into_inner() {
        DeValue::String(file) => return Ok((path(Spanned::new(span, DeValue::String(file)))?, T::default())),
        DeValue::Table(table) => table,
        _ => return Err(Mistake(span, "expected a file's name in quotes, or { file = \"…\" }".into())),
    };
    let defaults = serde_json::to_value(T::default()).expect("options are plain data");
    let options = defaults.as_object().into_iter().flat_map(|fields| fields.keys());
    let known: Vec<&str> = options.map(String::as_str).chain(["file"]).collect();
    let mut table = with_known_keys(table, &known)?;
    let file = table.remove("file").ok_or_else(|| Mistake(span.clone(), "it needs file = \"…\"".into()))?;
    Ok((path(file)?, convert(Spanned::new(span, DeValue::Table(table)))?))
}

fn path(value: Value) -> Result<PathBuf> {
    let span = value.span();
    let text: String = convert(value)?;
    // Between double quotes, the `\f` of `models\fox.glb` is a form feed.
    if text.contains(char::is_control) {
        return Err(Mistake(span, SLASHES.into()));
    }
    match text.trim() {
        "" => Err(Mistake(span, "the file's name is empty".into())),
        name => Ok(name.into()),
    }
}

fn convert<T: DeserializeOwned>(value: Value) -> Result<T> {
    let span = value.span();
    T::deserialize(value.into_deserializer())
        .map_err(|error: toml::de::Error| Mistake(error.span().unwrap_or(span), error.message().into()))
}

/// The table with each key spelt as in `known`, whatever its letter case and its dashes.
fn with_known_keys<'a>(table: DeTable<'a>, known: &[&str]) -> Result<DeTable<'a>> {
    let mut spelt = DeTable::new();
    for (key, value) in table {
        let own = key.get_ref().to_lowercase().replace('-', "_");
        if !known.contains(&own.as_str()) {
            return Err(Mistake::at(&key, UnknownName::new("key", key.get_ref(), known)));
        }
        if spelt.insert(Spanned::new(key.span(), own.into()), value).is_some() {
            return Err(Mistake::at(&key, format_args!("{key} is given twice")));
        }
    }
    Ok(spelt)
}
