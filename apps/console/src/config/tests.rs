extern crate std;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use super::*;

const WORDS: &[&str] = &["auto", "frames", "from", "look", "until", "view"];

fn parse(text: impl AsRef<[u8]>) -> Result<Config, Error> {
    Config::parse("grapnel.cfg", text.as_ref(), WORDS)
}

#[test]
fn a_file_reads_the_same_however_it_is_typed_and_saved() {
    let variants: [&[u8]; _] = [
        b"auto=1 frames=600 look=toon view=1,2,-3",
        b"auto = 1\nframes = 600\nlook = toon\nview = 1, 2 , -3\n",
        b"\xef\xbb\xbfAUTO=On\r\nFrames =600\r\n\r\nLook= Toon\r\n\tview=1,2,-3\r\n",
        b"auto=true\rframes=600\rlook=\"toon\"\rview='1, 2, -3'\r",
        b"# caf\xe9: from=9\n; from=9\nauto=yes // from=9\nframes=600# from=9\nview=1,2,-3 look=toon",
        b"frames=5, auto=1, view=1, 2, -3, look=toon, frames\xc2\xa0=\xc2\xa0600",
    ];
    for bytes in variants {
        let config = parse(bytes).unwrap();
        assert_eq!(config.flag("auto"), Ok(Some(true)));
        assert_eq!(config.number("frames"), Ok(Some(600)));
        assert_eq!(config.number("from"), Ok(None));
        assert_eq!(config.value("look"), Ok(Some("toon".to_string())));
        assert_eq!(config.value("view"), Ok(Some("1,2,-3".to_string())));
    }
}

#[test]
fn a_slip_is_an_error_that_says_where_and_what() {
    let message = |text: &str| {
        let read = parse(text).and_then(|config| {
            config.flag("auto")?;
            config.number("frames")?;
            config.choice::<bool>("until", &["true", "false"])
        });
        read.unwrap_err().to_string()
    };
    for (text, expected) in [
        ("\r\n# note\r\nfarmes=600", r#"line 3: unknown word "farmes"; the nearest is "frames""#),
        ("frames: 600", r#"line 1: unknown word "frames:"; the nearest is "frames""#),
        ("auto", r#"line 1: "auto" needs a value"#),
        ("frames 600", r#"line 1: "frames" needs a value"#),
        ("frames=\n600", r#"line 1: "frames" needs a value"#),
        ("frames= auto=1", r#"line 1: "frames" needs a value"#),
        ("=600", r#"line 1: expected a word before "=600""#),
        ("frames=1 200", r#"line 1: unknown word "200""#),
        ("frames=1,200", "line 1: frames=1,200: expected a whole number"),
        ("frames=6oo\nframes=600", "line 1: frames=6oo: expected a whole number"),
        ("auto=1; frames=600", "line 1: auto=1;: expected 1 or 0"),
        ("frames=1\nauto=ture", r#"line 2: auto=ture: expected 1 or 0; the nearest is "true""#),
    ] {
        let message = message(text);
        assert!(message.starts_with(&format!("grapnel.cfg, {expected}")), "{message}");
    }
    assert!(message("until=flase").ends_with(r#"the nearest is "false""#));
    assert_eq!(message("a\0u\0t\0o\0"), "grapnel.cfg: it is UTF-16, or not text: save it as UTF-8");
    assert_eq!(message(&" ".repeat(MAX_LEN + 1)), "grapnel.cfg: it is over 64 KiB");
    assert!(message(&"é".repeat(MAX_LEN / 2)).len() < 200);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_layout_gives_the_last_value_of_each_word(
        settings in prop::collection::vec(
            (select(WORDS), any::<u32>(), any::<bool>(), "[ \t]{0,2}=[ \t]{0,2}", " |, |\n|\r\n| ?#[ -~]{0,20}\r?\n"),
            0..12,
        ),
    ) {
        let mut text = String::new();
        for (word, value, shouted, equals, end) in &settings {
            let word = if *shouted { word.to_uppercase() } else { word.to_string() };
            text += &format!("{word}{equals}{value}{end}");
        }
        let config = parse(&text).unwrap();
        for word in WORDS {
            let last = settings.iter().rfind(|setting| setting.0 == *word).map(|setting| setting.1);
            prop_assert_eq!(config.number(word), Ok(last));
        }
    }

    #[test]
    fn a_stray_letter_is_traced_to_its_line_and_word(word in select(WORDS), place: Index, letter in "[a-z]", above in 0..9usize) {
        let mut typed = word.to_string();
        typed.insert_str(place.index(word.len() + 1), &letter);
        let error = parse(format!("{}{typed}=1", "auto=1\r\n".repeat(above))).unwrap_err();
        prop_assert_eq!(error.line, Some(above + 1));
        prop_assert_eq!(error.cause, format!("unknown word \"{typed}\"; the nearest is \"{word}\""));
    }

    #[test]
    fn any_text_is_read_or_refused_at_one_of_its_lines(text in "(auto|view|[=,#;/\"1 \n]|[^\0\r]){0,30}") {
        match parse(&text) {
            Ok(config) => prop_assert!(config.settings.iter().all(|setting| !setting.value.is_empty())),
            Err(error) => prop_assert!((1..=text.lines().count()).contains(&error.line.unwrap())),
        }
    }
}
