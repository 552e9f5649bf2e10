//! Two games that share their saves.

use grapnel_desktop::SaveFolder;
use grapnel_runtime::Button::*;
use grapnel_runtime::{App, Mode, Preset, Settings};
use town::Town;

use crate::rig::{Card, Rig, pack};

fn open(card: &Card) -> Rig {
    Rig::with(pack("psp", 1), Mode::Play, card)
}

/// Plays a run that begins with a wait, and gives its time.
fn run(rig: &mut Rig, wait: u32) -> u32 {
    rig.press(&[South]);
    rig.wait(wait);
    rig.win();
    rig.town().sim().run.ticks
}

#[test]
fn the_faster_run_wins_with_its_ghost_whichever_comes_first() {
    for waits in [[0, 60], [60, 0]] {
        let card = Card::default();
        let mut games = [open(&card), open(&card)];
        let times = [0, 1].map(|game| run(&mut games[game], waits[game]));
        let best = times[0].min(times[1]);
        assert_ne!(times[0], times[1]);
        assert_eq!(games[1].town().best(), Some(best));

        let later = &mut open(&card);
        assert_eq!(later.town().best(), Some(best));
        later.press(&[South]);
        later.until(|rig| rig.town().ghost().is_some_and(|ghost| ghost.run.finished));
        assert_eq!(later.town().ghost().unwrap().run.ticks, best);
    }
}

#[test]
fn two_desktop_games_on_one_folder_lose_no_best_time_and_no_setting() {
    for waits in [[0, 60], [60, 0]] {
        let folder = tempfile::tempdir().unwrap();
        let open =
            || Rig::with_storage(pack("psp", 1), Mode::Play, Box::new(SaveFolder::at(folder.path().into())));
        let mut games = [open(), open()];
        games[0].press(&[S, Enter, A, A, Escape, W]);
        games[1].press(&[S, Enter, S, D, Escape, W]);
        let times = [0, 1].map(|game| run(&mut games[game], waits[game]));
        assert_ne!(times[0], times[1]);
        for game in &mut games {
            game.suspend();
        }

        let later = open();
        assert_eq!(later.town().best(), times.into_iter().min());
        assert_eq!(later.game.settings(), Settings { sound: 6, look_speed: 6, ..Settings::new(&Town::INFO) });
    }
}

#[test]
fn a_run_that_another_game_wrote_over_is_put_back() {
    let card = Card::default();
    let first = &mut open(&card);
    let best = run(first, 0);
    // What a second tab does if it read the saves just before the first wrote them.
    card.0.borrow_mut().clear();
    run(&mut open(&card), 60);
    first.game.reload_saves(&mut first.device).unwrap();
    assert_eq!(open(&card).town().best(), Some(best));
}

#[test]
fn each_setting_keeps_its_latest_change() {
    let card = Card::default();
    let [first, second] = &mut [open(&card), open(&card)];
    first.press(&[S, Enter, A, A]);
    first.wait(1);
    second.press(&[S, Enter, S, D, S, S, Enter, S, D, Escape]);
    first.press(&[S, S, Enter, Escape]);
    second.suspend();
    let expected =
        Settings { sound: 6, look_speed: 6, invert: true, switches: 0, ..Settings::new(&Town::INFO) };
    let later = open(&card);
    assert_eq!((later.game.settings(), later.game.look()), (expected, Preset::Psx));

    second.game.reload_saves(&mut second.device).unwrap();
    second.press(&[Enter, D, Escape]);
    first.suspend();
    assert_eq!(open(&card).game.settings(), Settings { sound: 7, ..expected });
}

#[test]
fn the_ghost_appears_when_it_is_switched_on_in_mid_run() {
    let card = Card::default();
    let rig = &mut open(&card);
    rig.press(&[S, Enter, S, S, S, Enter, Escape, W]);
    run(rig, 0);
    rig.press(&[South]);
    rig.wait(40);
    assert!(rig.town().ghost().is_none());
    rig.press(&[Escape, S, S, Enter, S, S, S, Enter, Escape, Escape]);
    rig.wait(1);
    let ghost = rig.town().ghost().unwrap();
    assert!(ghost.ticks == rig.town().sim().ticks && ghost.player.speed() > 9.0);
}

#[test]
fn settings_of_version_1_open() {
    let card = Card::default();
    card.0.borrow_mut().insert("settings-a.sav".into(), include_bytes!("../fixtures/settings-v1.sav").into());
    let rig = &mut open(&card);
    rig.frame();
    assert_eq!(
        rig.game.settings(),
        Settings { sound: 3, look_speed: 7, invert: true, post: false, switches: 1 }
    );
    assert_eq!(rig.game.notice(), None);
}
