//! Names a new game after its folder.

use anyhow::{Result, ensure};
use deunicode::deunicode;

use crate::names;

/// The longest id that the runtime takes.
const MOST_ID_LEN: usize = 32;

/// What no id or program may be called: the engine's own, whose saves it would share, the folders that cargo keeps
/// beside a program, and the names that Windows gives to devices.
const NOT_FOR_PROGRAMS: &str = "grapnel grapnel-viewer build deps examples incremental aux con nul prn \
    com1 com2 com3 com4 com5 com6 com7 com8 com9 lpt1 lpt2 lpt3 lpt4 lpt5 lpt6 lpt7 lpt8 lpt9";
/// What no crate may be called: Rust's keywords, primitive types and own crates, and the crates that only a console's
/// shell uses.
const NOT_FOR_CRATES: &str = "abstract as async await become box break const continue crate do dyn else enum extern \
    false final fn for gen if impl in let loop macro match mod move mut override priv pub ref return self static struct \
    super trait true try type typeof unsafe unsized use virtual where while yield \
    bool char f16 f32 f64 f128 i8 i16 i32 i64 i128 isize str u8 u16 u32 u64 u128 usize \
    alloc core proc_macro std test psp ctru";
/// What no type may be called, though the starter does not mention it: a keyword, and a trait whose methods it calls.
const NOT_FOR_TYPES: &str = "Self Norm";

/// The starter's own names.
const INFO: &str = r#"Info::new("starter", "Starter")"#;
const LIBRARY: &str = "starter";
const TYPE: &str = "Starter";

/// What a new game is called, in each place that has its own rules.
#[derive(Debug)]
pub struct Names {
    pub title: String,
    /// The name of its program, which is also its id.
    pub program: String,
    pub package: String,
    pub app_type: String,
}

impl Names {
    /// Keeps clear of the engine's `crates`, and of the names in the starter's `sources`.
    pub fn new(folder: &str, crates: &[String], sources: &[(&str, &str)]) -> Result<Self> {
        let ascii = deunicode(folder).replace('\'', "");
        let is_separator = |letter: char| !letter.is_ascii_alphanumeric();
        let parts =
            ascii.split(|letter| is_separator(letter) && letter != '_').filter(|part| !part.is_empty());
        let mut slug = parts.collect::<Vec<_>>().join("-").trim_start_matches(is_separator).to_owned();
        slug.truncate(MOST_ID_LEN);
        let slug = slug.trim_end_matches(is_separator);
        ensure!(!slug.is_empty(), "its name has no letter or digit to name the game by");

        let mut program = slug.to_ascii_lowercase();
        if is_in(NOT_FOR_PROGRAMS, &program) {
            program += "-game";
        }

        let starts_with_digit = slug.starts_with(|letter: char| letter.is_ascii_digit());
        let library = program.replace('-', "_");
        let is_taken = is_in(NOT_FOR_CRATES, &library)
            || crates.iter().any(|name| name.replace('-', "_") == library)
            || (library.starts_with("grapnel_") && !library.ends_with("_game"))
            // The desktop program has a module of this name, which would hide the library.
            || sources.iter().any(|(path, _)| *path == format!("src/{library}.rs") && !["lib", "main"].contains(&&*library));
        let package = match (starts_with_digit, is_taken) {
            (true, _) => format!("game-{program}"),
            (false, true) => format!("{program}-game"),
            (false, false) => program.clone(),
        };

        let mut app_type = names::capitalised(slug);
        if starts_with_digit {
            app_type.insert_str(0, "Game");
        }
        let is_used = |name: &str| name != TYPE && sources.iter().any(|(_, text)| has_identifier(text, name));
        while is_in(NOT_FOR_TYPES, &app_type) || is_used(&app_type) {
            app_type += "Game";
        }

        let words = names::one_line(&folder.replace(['-', '_'], " "), usize::MAX);
        let title = words.split(' ').map(names::with_capital).collect::<Vec<_>>().join(" ");
        Ok(Self { title, program, package, app_type })
    }

    /// One of the starter's files, with these names in place of its own.
    pub fn rename(&self, source: &str) -> String {
        let library = self.package.replace('-', "_");
        let rename_words = |text: &str| -> String {
            let renamed = |word| match word {
                LIBRARY => &library,
                TYPE => &self.app_type,
                other => other,
            };
            words_and_gaps(text).map(renamed).collect()
        };
        // A string's debug form is its Rust literal.
        let info = format!("Info::new({:?}, {:?})", self.program, self.title);
        source.split(INFO).map(rename_words).collect::<Vec<_>>().join(&info)
    }
}

fn is_in(list: &str, name: &str) -> bool {
    list.split(' ').any(|word| word == name)
}

/// Whether the code of `source` has this identifier, outside its comments and strings.
fn has_identifier(source: &str, name: &str) -> bool {
    let code = source.lines().filter_map(|line| line.split("//").next());
    let outside_strings = code.flat_map(|line| line.split('"').step_by(2));
    outside_strings.flat_map(words_and_gaps).any(|word| word == name)
}

/// Cuts `text` at each edge of an identifier.
fn words_and_gaps(mut text: &str) -> impl Iterator<Item = &str> {
    let is_in_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    std::iter::from_fn(move || {
        let is_word = is_in_word(text.chars().next()?);
        let (piece, rest) =
            text.split_at(text.find(|letter| is_in_word(letter) != is_word).unwrap_or(text.len()));
        text = rest;
        Some(piece)
    })
}

#[cfg(test)]
mod tests {
    use grapnel_runtime::Info;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn names(folder: &str) -> Result<Names> {
        let source = "/// Coins.\nstruct Starter(Level);\nconst LABEL: &str = \"Coins\";";
        Names::new(folder, &["linked-hash".into()], &[("src/lib.rs", source), ("src/level.rs", "")])
    }

    #[test]
    fn each_name_follows_its_own_rules() {
        for (folder, expected) in [
            ("coins", ["Coins", "coins", "coins", "Coins"]),
            ("red_fox", ["Red Fox", "red_fox", "red_fox", "RedFox"]),
            ("MyGame", ["MyGame", "mygame", "mygame", "MyGame"]),
            ("Caf\u{e9}  au lait!", ["Caf\u{e9} Au Lait!", "cafe-au-lait", "cafe-au-lait", "CafeAuLait"]),
            ("cafe\u{301}", ["Cafe\u{301}", "cafe", "cafe", "Cafe"]),
            ("\u{72d0}", ["\u{72d0}", "hu", "hu", "Hu"]),
            ("3d-fox", ["3d Fox", "3d-fox", "game-3d-fox", "Game3dFox"]),
            ("match", ["Match", "match", "match-game", "Match"]),
            ("self", ["Self", "self", "self-game", "SelfGame"]),
            ("linked_hash", ["Linked Hash", "linked_hash", "linked_hash-game", "LinkedHash"]),
            ("level", ["Level", "level", "level-game", "LevelGame"]),
            ("build", ["Build", "build-game", "build-game", "Build"]),
            ("Grapnel", ["Grapnel", "grapnel-game", "grapnel-game", "Grapnel"]),
            ("grapnel-psp", ["Grapnel Psp", "grapnel-psp", "grapnel-psp-game", "GrapnelPsp"]),
            ("starter", ["Starter", "starter", "starter", "Starter"]),
        ] {
            let Names { title, program, package, app_type } = names(folder).unwrap();
            assert_eq!([title, program, package, app_type], expected);
        }
    }

    #[test]
    fn a_title_that_names_the_starter_is_left_as_it_is() {
        let renamed = names("Starter kit").unwrap().rename(&format!("starter::Starter {INFO} Starters"));
        assert_eq!(renamed, r#"starter_kit::StarterKit Info::new("starter-kit", "Starter Kit") Starters"#);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn any_name_gives_valid_ones(folder in "[-_ 0-9]{0,3}\\PC{0,40}x") {
            let Names { program, package, app_type, .. } = names(&folder).unwrap();
            assert_eq!(Info::new(program.clone().leak(), "").id, program);
            assert!(package.starts_with(|letter: char| letter.is_ascii_lowercase()));
            assert!(app_type.starts_with(|letter: char| letter.is_ascii_uppercase()));
            assert!(app_type.bytes().all(|byte| byte.is_ascii_alphanumeric()));
        }
    }
}
