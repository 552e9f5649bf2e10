//! What `check` finds.

use super::*;

fn planted(edits: &[(&str, &str)]) -> String {
    mistakes(edited_lodge(edits).path())
}

#[track_caller]
fn assert_finds(edits: &[(&str, &str)], expected: &[&str]) {
    let found = planted(edits);
    assert!(expected.iter().all(|part| found.contains(part)), "{found}");
}

#[test]
fn the_mystery_and_the_lodge_have_no_mistakes() {
    assert_eq!(
        precinct_reader::check(&MYSTERY.compiled, &MYSTERY.surveys, MOST_NODES).mistakes.to_string(),
        ""
    );
    assert_eq!(planted(&[]), "");
}

#[test]
fn a_key_behind_its_own_door() {
    assert_finds(
        &[
            ("pickup brass_key at 5.3 3 up 0.8", "# moved"),
            ("pickup handle at 1 1", "pickup handle at 1 1\n  pickup brass_key at 1 3"),
        ],
        &[
            "rooms/hall.txt:8: this door never opens: it needs the item brass_key, which comes from rooms/others.txt:7",
        ],
    );
}

#[test]
fn an_item_that_is_used_up_too_early() {
    assert_eq!(
        planted(&[("It stays shut.", "It stays shut.\n    @with crank\n      @take crank")]),
        "rooms/others.txt:14: after these steps the game can no longer be won:
  1. in hall, take brass_key (rooms/hall.txt:11)
  2. in hall, take shaft (rooms/hall.txt:12)
  3. in hall, go through study_door (rooms/hall.txt:8)
  4. in study, take handle (rooms/others.txt:6)
  5. in study, combine shaft with handle (campaign.txt:45)
  6. in study, use crank on safe (rooms/others.txt:14)"
    );
}

#[test]
fn floor_that_is_in_no_cameras_area() {
    assert_finds(
        &[("area 0 3.5 6 7", "area 0 5 6 7")],
        &["rooms/hall.txt:1: no camera shows the floor between 0.4 4.1 and 5.6 4.9"],
    );
}

#[test]
fn floor_that_its_camera_looks_away_from() {
    assert_finds(
        &[("look 3 0.5 5.5 fov 75", "look 6 0.5 5.5 fov 25")],
        &["rooms/hall.txt:7: this camera does not show a player"],
    );
}

#[test]
fn floor_that_a_wall_hides() {
    assert_finds(
        &[("behind following 0 3.4 0.2", "behind at 11.5 3 0.5 tracking")],
        &["rooms/others.txt:19: this camera does not show"],
    );
}

#[test]
fn a_misspelt_flag() {
    assert_finds(
        &[("@set knows_number", "@set knows_nubmer")],
        &[
            "campaign.txt:42: the flag \"knows_nubmer\" is never tested; did you mean \"knows_number\"?",
            "rooms/hall.txt:22: the flag \"knows_number\" is never set; did you mean \"knows_nubmer\"?",
        ],
    );
}

#[test]
fn a_door_that_shuts_behind_a_player_who_has_left_something() {
    assert_finds(
        &[("door hall_door to hall at 2.5 5", "door hall_door to hall at 2.5 5 if has crank or gate_open")],
        &["rooms/hall.txt:8: after these steps", "2. in hall, go through study_door"],
    );
}

#[test]
fn a_choice_that_closes_the_way() {
    assert_finds(
        &[("* Never mind.", "* Never mind.\n        @take brass_key")],
        &["after these steps", "take brass_key", "choose \"Never mind.\" (rooms/hall.txt:28)"],
    );
}

#[test]
fn pockets_that_can_be_filled_too_soon() {
    assert_finds(&[("slots 4", "slots 3")], &["after these steps", "dial the right number"]);
}

#[test]
fn a_pickup_that_nobody_can_reach() {
    assert_finds(
        &[("pickup shaft at 1 1", "pickup shaft at -2 1")],
        &["rooms/hall.txt:12: nobody can reach \"shaft\""],
    );
}

#[test]
fn a_thing_that_furniture_has_cut_off() {
    assert_finds(
        &[
            ("put crate at 3 4 repeat 3 0.7 0 0", "put crate at 0.4 5 repeat 10 0.7 0 0"),
            ("at 2 7", "at 2 2"),
        ],
        &["rooms/others.txt:22: nobody can reach \"gate\""],
    );
}

#[test]
fn a_room_with_no_way_in() {
    assert_finds(
        &[
            ("door study_door to study at 3 0 key brass_key", "marker back at 3 1"),
            ("at 2.5 5", "at 2.5 5 arrive back"),
            (" if gate_open", ""),
        ],
        &["rooms/others.txt:1: nothing leads into this room"],
    );
}

#[test]
fn an_ending_that_nothing_reaches() {
    assert_finds(&[("@end lost", "@stop")], &["campaign.txt:53: this ending can never be reached"]);
}

#[test]
fn a_list_that_cannot_be_left() {
    assert_finds(
        &[("* Never mind.", "* Never mind.\n        @goto nag\nscript nag\n  * Sorry?\n    @goto nag")],
        &["after these steps", "choose \"Never mind.\""],
    );
}

#[test]
fn a_search_that_stops_at_its_limit_says_so_and_claims_nothing() {
    let game = read(&own_path("tests/lodge")).unwrap();
    let found = precinct_reader::check(&game.compiled, &game.surveys, 200).mistakes;
    assert_eq!(found.0.len(), 1, "{found}");
    assert!(
        found.to_string().contains("campaign.txt:2: the search stopped at its limit of 200 nodes"),
        "{found}"
    );
}

#[test]
fn sixty_levers_are_searched_whole() {
    let lever = |index: usize| {
        let (x, z) = (0.7 + 0.8 * (index % 8) as f32, 0.7 + (index / 8) as f32);
        format!(
            "  thing l{index} at {x} {z}\n    @if up{index}\n      @clear up{index}\n    @else\n      @set up{index}\n"
        )
    };
    let levers: String = (0..60).map(lever).collect();
    let game = read(edited_lodge(&[("  thing gate", &format!("{levers}  thing gate"))]).path()).unwrap();
    let report = precinct_reader::check(&game.compiled, &game.surveys, MOST_NODES);
    assert_eq!(report.mistakes.to_string(), "");
    assert!(report.states > 1e18, "{}", report.states);
    assert_eq!(game.planned().plans.len(), 2);
}
