//! A campaign's text, as people save it and as they get it wrong.

use std::sync::atomic::{AtomicBool, Ordering};

use grapnel_desktop::cook::cache::Cache;
use grapnel_desktop::cook::{Inputs, Profile};
use precinct_reader::{Line, parse};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

pub fn cases(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(24),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

#[test]
fn text_as_people_save_it_reads_like_clean_text() {
    type Change = fn(String) -> String;
    let changes: [(&str, Change); 9] = [
        ("a byte order mark and CRLF", |text| format!("\u{feff}{}", text.replace('\n', "\r\n"))),
        ("CR alone", |text| text.replace('\n', "\r")),
        ("tabs", |text| {
            text.replace("\n      ", "\n\t\t\t").replace("\n    ", "\n\t\t").replace("\n  ", "\n\t")
        }),
        ("no-break spaces", |text| text.replace("\n  ", "\n\u{a0}\u{a0}").replace(" at ", "\u{a0}at\u{a0}")),
        ("spaces at the ends of lines", |text| text.replace('\n', " \t\n \n")),
        ("accents apart from their letters", |text| text.replace('é', "e\u{301}").replace('ë', "e\u{308}")),
        ("curly quotes", |text| text.replace(" \"", " “").replace('"', "”")),
        ("capitals", |text| {
            text.replace("room ", "Room ").replace("@set gate_open", "@SET Gate_Open").replace(" at ", " AT ")
        }),
        ("a path in another case", |text| {
            text.replace("include rooms", "include .\\ROOMS\\Hall.TXT\ninclude Rooms/")
        }),
    ];
    for (name, change) in changes {
        let campaign =
            read(lodge_with(change).path()).unwrap_or_else(|mistakes| panic!("{name}: {mistakes}")).planned();
        assert!(campaign == *LODGE, "{name}");
    }
}

#[test]
fn a_files_name_may_differ_in_case_and_accents() {
    let folder = edited_lodge(&[("include rooms", "include pièces")]);
    fs::rename(folder.path().join("rooms"), folder.path().join("PIE\u{300}CES")).unwrap();
    fs::rename(folder.path().join("campaign.txt"), folder.path().join("Campaign.TXT")).unwrap();
    assert!(read(folder.path()).unwrap().planned() == *LODGE);
}

#[test]
fn no_file_outside_the_folder_is_read() {
    let outside = TempDir::new().unwrap();
    let secret = outside.path().join("secret.txt");
    fs::write(&secret, "ending secret\n").unwrap();
    let climbing = format!("../{}/secret.txt", outside.path().file_name().unwrap().display());
    let mut names = vec![
        climbing.clone(),
        climbing.replace('/', "\\"),
        secret.display().to_string(),
        "C:\\secret.txt".into(),
    ];
    names.extend(cfg!(unix).then(|| "link.txt".into()));
    for name in &names {
        for line in ["include", "sound bang", "room shed\n  gltf", "item rope\n  look picture"] {
            let folder = edited_lodge(&[("include rooms", &format!("include rooms\n{line} {name}"))]);
            #[cfg(unix)]
            std::os::unix::fs::symlink(&secret, folder.path().join("link.txt")).unwrap();
            let found = mistakes(folder.path());
            assert!(
                found.contains("campaign.txt:") && found.contains("outside the campaign's folder"),
                "{line} {name}: {found}"
            );
        }
    }
}

#[test]
fn a_mistake_names_its_file_its_line_and_its_cause() {
    let long = format!("It {}", "goes on and ".repeat(30));
    for (old, new, expected) in [
        ("\"The Lodge\"", "\"The Lodge", "campaign.txt:2: these quotes are never closed"),
        ("  slots 4", " slots 4", "campaign.txt:5: this line's indentation matches none"),
        ("  slots 4", "  slots three", "campaign.txt:5: expected the number of slots"),
        (
            "include rooms",
            "include romos",
            "campaign.txt:8: there is no file called \"romos\"; the nearest are \"rooms\"",
        ),
        ("at 3 4 facing", "at 3,5 4 facing", "campaign.txt:4: expected numbers such as 1.5"),
        ("at 3 4 facing", "at 5.5 9 facing", "campaign.txt:4: nobody can stand there"),
        ("item tea", "item stick", "campaign.txt:27: there is another item called \"stick\""),
        (
            "René: Good",
            "Rena: Good",
            "rooms/hall.txt:21: there is no person called \"rena\"; the nearest are \"rene\"",
        ),
        ("@take crank", "@tkae crank", "rooms/hall.txt:17: there is no command called \"@tkae\""),
        ("[if knows_number]", "[if has tea]", "rooms/hall.txt:22: the story cannot depend on \"tea\""),
        ("It has no handle.", &long, "rooms/hall.txt:15: a box of text holds 280 characters"),
        ("to study at", "to stduy at", "rooms/hall.txt:8: there is no room called \"stduy\""),
        (
            "@end home",
            "@goto round\nscript round\n  Again.\n  @goto round\nscript rest",
            "can go round for ever",
        ),
    ] {
        let found = mistakes(edited_lodge(&[(old, new)]).path());
        assert!(found.contains(expected), "{new}: {found}");
    }
}

#[test]
fn what_is_beyond_a_limit_is_refused() {
    let deep: String = (0..40).map(|depth| format!("{}@once\n", " ".repeat(depth + 1))).collect();
    let flags: String = (0..2100).map(|flag| format!("  @set f{flag}\n")).collect();
    let rooms: String = (0..200).map(|room| format!("room r{room}\n")).collect();
    for (added, expected) in [
        (format!("script deep\n{deep}"), "indented at most 24 deep"),
        (format!("script flags\n{flags}"), "at most 2000 items, flags"),
        (rooms, "at most 200 rooms"),
        ("x".repeat(5000), "at most 4000 bytes"),
        ("# padding\n".repeat(110_000), "at most 1 MiB"),
        ("\0".into(), "not UTF-8 text"),
    ] {
        let found = mistakes(edited_lodge(&[("include rooms", &format!("include rooms\n{added}"))]).path());
        assert!(found.contains(expected), "{expected}: {found}");
    }
}

/// Each line's depth and text.
fn flatten(lines: &[Line], depth: usize, flat: &mut Vec<(usize, String)>) {
    for line in lines {
        flat.push((depth, line.text.clone()));
        flatten(&line.children, depth + 1, flat);
    }
}

proptest! {
    #![proptest_config(cases(120))]

    #[test]
    fn a_tree_of_lines_reads_back_however_it_is_indented(
        lines in prop::collection::vec((0..6usize, "[a-zé@?*][a-z #\":]{0,12}[a-z]"), 0..30),
        indent in prop::sample::select(&[" ", "  ", "    ", "\t"][..]),
        end in prop::sample::select(&["\n", "\r\n", "\n\n", "\n   # so\n"][..]),
    ) {
        let mut most = 0;
        let lines: Vec<_> = lines.into_iter().map(|(depth, text)| {
            most = depth.min(most) + 1;
            (most - 1, text)
        }).collect();
        let text: String = lines.iter().map(|(depth, text)| format!("{}{text}{end}", indent.repeat(*depth))).collect();
        let mut flat = Vec::new();
        flatten(&parse("text", &text).unwrap(), 0, &mut flat);
        prop_assert_eq!(flat, lines);
    }

    #[test]
    fn a_slip_anywhere_gives_mistakes_with_places_or_a_campaign_that_plays(
        slips in prop::collection::vec((any::<prop::sample::Index>(), prop::sample::select(&[
            "", "\n", "\n  ", "\"", "-1", "99999", "nan", "1e9", "0", "if", "not", "@else", "@stop", "*", "?", "[if", ":", "é", "at", "hall",
        ][..])), 1..3),
        file in 0..3usize,
    ) {
        let folder = lodge_with(|text| text);
        let path = folder.path().join(LODGE_FILES[file]);
        let text = fs::read_to_string(&path).unwrap();
        let mut words: Vec<&str> = text.split(' ').collect();
        for (at, slip) in slips {
            *at.get_mut(&mut words) = slip;
        }
        fs::write(&path, words.join(" ")).unwrap();
        match read(folder.path()) {
            Err(found) => prop_assert!(found.lines().all(|line| line.contains(".txt:") || line.ends_with(" more")), "{found}"),
            Ok(game) => {
                precinct_reader::check(&game.compiled, &game.surveys, MOST_NODES);
                let campaign = game.planned();
                prop_assert_eq!(Campaign::decode(&campaign.encode()), Ok(campaign.clone()));
                prop_assert_eq!(RulesGame::new(&campaign).state.check(&campaign), Ok(()));
            }
        }
    }
}

#[test]
fn an_edit_to_the_story_cooks_no_room_again_and_one_to_the_scenery_does() {
    let (lodge, packs) = (lodge_with(|text| text), TempDir::new().unwrap());
    let cache = Cache { folder: packs.path().into() };
    let cooks_after = |file: &str, edit: fn(String) -> String| {
        let path = lodge.path().join(file);
        let before = fs::read_to_string(&path).unwrap();
        assert_ne!(edit(before.clone()), before);
        fs::write(&path, edit(before)).unwrap();
        let cooks = AtomicBool::new(false);
        let (content, profile) = (read(lodge.path()).unwrap().content(), Profile::named("psp").unwrap());
        let found =
            cache.get(&content, &profile, &Inputs::default(), &|_| cooks.store(true, Ordering::Relaxed));
        (cooks.into_inner(), precinct::Game::load(&found.unwrap().pack).unwrap().campaign.title)
    };
    assert!(cooks_after("campaign.txt", |text| format!("# A comment.\n{text}")).0);
    let (cooks, title) = cooks_after("campaign.txt", |text| text.replacen("The Lodge", "Another Lodge", 1));
    assert!(!cooks && title.contains("Another"), "{title}");
    assert!(cooks_after("rooms/hall.txt", |text| text.replacen("desk at 5.5 3", "desk at 5.5 3.1", 1)).0);
}
