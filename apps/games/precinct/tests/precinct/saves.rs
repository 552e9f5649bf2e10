//! Saves, and campaigns that have changed since.

use precinct::local::{Key, Page, SlotUse, View};

use super::rig::{Controller, LODGE_PACK, Rig, SharedStorage, lodge_pack};
use super::*;

fn fingerprint(campaign: &Campaign) -> u64 {
    Campaign::fingerprint(&campaign.encode())
}

/// In the study, with the crank examined and some rounds.
fn half_way() -> RulesGame<'static> {
    let mut game = RulesGame::new(&LODGE);
    game.use_things(&["brass_key", "shaft", "study_door", "handle"]);
    game.command(0, Command::Combine(item(&LODGE, "handle"), item(&LODGE, "shaft")));
    game.command(0, Command::Examine(item(&LODGE, "crank")));
    game.use_things(&["rounds"]);
    game
}

fn restored_in(save: &Save, edits: &[(&str, &str)]) -> (Campaign, Restored) {
    let campaign = read(edited_lodge(edits).path()).unwrap().compiled.campaign;
    let restored = save.restore(&campaign, fingerprint(&campaign));
    assert_eq!(restored.state.check(&campaign), Ok(()));
    (campaign, restored)
}

fn assert_is_half_way(campaign: &Campaign, Restored { state, lost }: Restored) {
    assert_eq!(lost, [""; 0]);
    assert_eq!((&*campaign[state.bodies[0].room].name, state.story.notes.len()), ("study", 1));
    let mut game = RulesGame { campaign, state, events: Vec::new() };
    game.use_things(&["shaft", "rounds"]);
    assert_eq!(
        ["stick", "brass_key", "crank", "shaft", "rounds"].map(|name| game.count(name)),
        [1, 1, 1, 0, 4]
    );
}

#[test]
fn a_save_opens_whole_after_things_are_added_and_reworded() {
    let save = Save::new(&LODGE, fingerprint(&LODGE), &half_way().state, 0);
    let edits = [
        ("item stick", "item rope\n  look key\nitem stick"),
        ("Good evening.", "Good night.\n      @set greeted"),
        ("  pickup tea", "  pickup rope at 2 6\n  pickup tea"),
    ];
    let (campaign, restored) = restored_in(&save, &edits);
    assert_is_half_way(&campaign, restored);
}

/// The file holds [`half_way`] as the first release of the format wrote it.
#[test]
fn a_stored_save_still_opens() {
    let path = own_path("tests/fixtures/lodge-v1.save");
    let save: Save = postcard::from_bytes(&fs::read(path).unwrap()).unwrap();
    assert_is_half_way(&LODGE, save.restore(&LODGE, 0));
}

#[test]
fn a_save_says_what_no_longer_exists() {
    let save = Save::new(&LODGE, fingerprint(&LODGE), &half_way().state, 0);
    let edits = [
        ("room study", "room den"),
        ("to study", "to den"),
        ("knows_number", "knows"),
        ("item crank", "item lever"),
        ("makes crank", "makes lever"),
        ("@with crank", "@with lever"),
        ("@take crank", "@take lever"),
    ];
    let (campaign, Restored { state, lost }) = restored_in(&save, &edits);
    assert_eq!(lost[..2], ["the room study", "the item crank"]);
    assert!(
        lost.contains(&"the flag knows_number".into()) && lost.contains(&"the pickup study/rounds".into()),
        "{lost:?}"
    );
    assert_eq!(state.bodies[0].position, campaign.start.position);
}

#[test]
fn a_player_is_moved_out_of_furniture_that_is_new() {
    let state = half_way().state;
    let at = state.bodies[0].position;
    let crate_line = format!("put crate at {} {}\n  pickup handle", at.x, at.z);
    let (campaign, restored) =
        restored_in(&Save::new(&LODGE, 0, &state, 0), &[("pickup handle", &crate_line)]);
    let Body { room, position, .. } = restored.state.bodies[0];
    assert!(
        room == state.bodies[0].room
            && campaign[room].floor.clearance(vec2(position.x, position.z)) >= floor::RADIUS
    );
}

fn save_in_first_slot(rig: &mut Rig) {
    rig.press(Button::North);
    rig.choose(Key::Open(Page::Slots(SlotUse::Save)));
    rig.choose(Key::Slot(0));
}

#[test]
fn a_slot_is_never_saved_over_without_a_question_nor_behind_another_windows_back() {
    let storage = SharedStorage::default();
    let [mut first, mut second] = [(); 2].map(|()| Rig::playing(&LODGE_PACK, Controller::Pad, &storage));
    save_in_first_slot(&mut first);
    let saved = storage.files();
    assert!(first.game().slots[0].is_some());

    second.run(30);
    save_in_first_slot(&mut second);
    assert_eq!(second.view(), View::Page(Page::Confirm(SlotUse::Save, 0)));
    second.press(Button::South);
    assert_eq!((second.view(), storage.files()), (View::Page(Page::Slots(SlotUse::Save)), saved));

    second.choose(Key::Slot(0));
    first.choose(Key::Slot(0));
    first.choose(Key::Accept);
    let newer = storage.files();
    second.choose(Key::Accept);
    assert_eq!((&second.game().slots, storage.files()), (&first.game().slots, newer));
}

#[test]
fn a_game_goes_on_through_an_edit_and_an_older_save_asks_before_it_opens() {
    let storage = SharedStorage::default();
    let mut rig = Rig::playing(&LODGE_PACK, Controller::Pad, &storage);
    rig.play_until(|rig| {
        rig.game().state.story.has(item(&LODGE, "shaft")) && rig.view() == View::Page(Page::Play)
    });
    save_in_first_slot(&mut rig);
    let (saved, position) = (storage.files(), rig.game().state.bodies[0].position);

    let edited = lodge_pack(edited_lodge(&[("shaft", "rod")]).path(), "psp");
    rig.runner.change_pack(edited.clone(), None, &mut rig.device).unwrap();
    assert_eq!(
        rig.runner.notice(),
        Some("The campaign no longer has the item shaft, the pickup hall/shaft.")
    );
    assert_eq!((rig.game().state.bodies[0].position, rig.view()), (position, View::Page(Page::Play)));
    assert!(rig.game().state.story.has(item(&rig.game().campaign, "brass_key")));

    let mut later = Rig::started(&edited, Controller::Pad, &storage);
    later.choose(Key::Open(Page::Slots(SlotUse::Continue)));
    later.choose(Key::Slot(0));
    assert_eq!(later.view(), View::Page(Page::Confirm(SlotUse::Continue, 0)));
    later.choose(Key::Accept);
    assert_eq!((later.game().state.bodies[0].position, storage.files()), (position, saved));
}
