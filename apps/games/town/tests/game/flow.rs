//! From the title to the results, by inputs alone.

use glam::{Vec2, vec2};
use grapnel_hal::Screen::{Main, Second};
use grapnel_runtime::Button::*;
use grapnel_runtime::{App, Mode, Page, Settings, Stick};

use town::Town;

use crate::rig::{Card, Rig, pack};

/// What a player does in one presentation.
struct Hands {
    profile: &'static str,
    /// Chooses the first row of the title or the results.
    start: fn(&mut Rig),
    pause: fn(&mut Rig),
    resume: fn(&mut Rig),
    run: fn(&mut Rig),
    cut: fn(&mut Rig),
}

const PAD: Hands = Hands {
    profile: "psp",
    start: |rig| rig.press(&[South]),
    pause: |rig| rig.press(&[Start]),
    resume: |rig| rig.press(&[South]),
    run: |rig| rig.game.controls().tilt(Stick::Left, Vec2::Y),
    cut: |rig| rig.press(&[West]),
};

fn loudest(rig: &mut Rig) -> u16 {
    let mut samples = [[0; 2]; 2048];
    (0..2).for_each(|_| rig.speaker.render(&mut samples));
    samples.as_flattened().iter().map(|sample| sample.unsigned_abs()).max().unwrap()
}

fn play_through(hands: Hands) {
    let rig = &mut Rig::new(hands.profile);
    rig.wait(30);
    assert_eq!((rig.game.page(), rig.town().sim().ticks), (Page::Title, 30), "the autopilot flies behind it");

    (hands.start)(rig);
    assert_eq!((rig.game.page(), rig.town().sim().ticks), (Page::Play, 0));
    (hands.run)(rig);
    rig.wait(40);
    assert!(rig.town().sim().player.speed() > 9.0 && loudest(rig) > 0);

    (hands.pause)(rig);
    let stopped = rig.town().sim().hash();
    rig.wait(60);
    assert_eq!((rig.game.page(), rig.town().sim().hash(), loudest(rig)), (Page::Pause, stopped, 0));

    (hands.resume)(rig);
    assert_eq!(rig.game.page(), Page::Play);
    (hands.run)(rig);
    rig.wait(2);
    assert!(rig.town().sim().player.ground.is_some(), "the button that resumed must not jump");
    rig.finish_run(hands.cut);
    assert_eq!(rig.town().best(), Some(rig.town().sim().run.ticks));

    (hands.start)(rig);
    assert_eq!((rig.game.page(), rig.town().sim().run.giants_cut), (Page::Play, 0));
}

#[test]
fn single_plays_by_pad() {
    play_through(PAD);
}

#[test]
fn single_plays_by_keyboard_and_mouse() {
    play_through(Hands {
        start: |rig| {
            assert!(!rig.game.captures_pointer());
            rig.game.controls().point(Main, vec2(80.0, 147.0));
            rig.press(&[MouseLeft]);
            assert!(rig.game.captures_pointer());
        },
        pause: |rig| rig.press(&[Escape]),
        resume: |rig| {
            rig.game.controls().set(Space, true);
            rig.frame();
        },
        run: |rig| rig.game.controls().set(W, true),
        cut: |rig| rig.press(&[F]),
        ..PAD
    });
}

#[test]
fn dual_plays_by_pad_and_taps() {
    play_through(Hands {
        profile: "n3ds",
        start: |rig| rig.tap(Second, 60.0, 58.0),
        pause: |rig| rig.tap(Second, 280.0, 214.0),
        resume: |rig| rig.press(&[East]),
        ..PAD
    });
}

#[test]
fn touch_plays_by_fingers() {
    play_through(Hands {
        profile: "ipod",
        start: |rig| rig.tap(Main, 80.0, 174.0),
        pause: |rig| {
            rig.tap(Main, 240.0, 22.0);
            rig.game.controls().lift(1);
        },
        resume: |rig| rig.tap(Main, 80.0, 74.0),
        run: |rig| [264.0, 220.0].into_iter().for_each(|y| rig.game.controls().touch(1, Main, vec2(56.0, y))),
        cut: |rig| rig.tap(Main, 376.0, 286.0),
    });
}

#[test]
fn the_best_run_returns_as_a_ghost_on_another_device() {
    let card = Card::default();
    let first = &mut Rig::with(pack("psp", 1), Mode::Play, &card);
    first.press(&[South]);
    (PAD.run)(first);
    first.game.controls().tilt(Stick::Right, vec2(0.0, 0.4));
    first.wait(50);
    let (tick, hash) = (first.town().sim().ticks, first.town().sim().hash());
    first.finish_run(PAD.cut);

    let second = &mut Rig::with(pack("n3ds", 1), Mode::Play, &card);
    second.press(&[East]);
    second.until(|rig| rig.town().sim().ticks == tick);
    assert_eq!(second.town().ghost().map(|ghost| ghost.hash()), Some(hash));
    (PAD.run)(second);
    second.finish_run(PAD.cut);
    assert_eq!(second.town().best(), first.town().best(), "a slower run leaves the best");
    assert_eq!(Rig::with(pack("psp", 0), Mode::Play, &card).town().best(), None, "another world has its own");
}

#[test]
fn settings_are_kept_and_take_effect() {
    let card = Card::default();
    let rig = &mut Rig::with(pack("psp", 1), Mode::Play, &card);
    rig.press(&[PadDown, South, PadLeft, PadLeft, PadDown, PadRight, PadDown, South, East]);
    assert_eq!(rig.game.page(), Page::Title);

    let rig = &mut Rig::with(pack("psp", 1), Mode::Play, &card);
    assert_eq!(
        rig.game.settings(),
        Settings { sound: 6, look_speed: 6, invert: true, ..Settings::new(&Town::INFO) }
    );
    rig.press(&[South]);
    let level = rig.town().sim().camera.pitch;
    rig.game.controls().set(PadUp, true);
    rig.wait(10);
    assert!(rig.town().sim().camera.pitch < level - 0.2);
}

#[test]
fn a_damaged_save_starts_the_game_with_a_message_that_goes() {
    let card = Card::default();
    card.0.borrow_mut().insert("settings-a.sav".into(), b"not a save".into());
    let quads = |card: &Card, frames| {
        let rig = &mut Rig::with(pack("psp", 1), Mode::Play, card);
        rig.wait(frames);
        rig.frame()
            .passes()
            .flat_map(|pass| pass.quads())
            .map(|quads| quads.geometry.vertices.count)
            .sum::<u32>()
    };
    let damaged = Card(std::rc::Rc::new((*card.0).clone()));
    assert!(quads(&card, 60) > quads(&Card::default(), 60) + 4 * 40);
    assert_eq!(quads(&damaged, 600), quads(&Card::default(), 600));
}

#[test]
fn looking_away_pauses_and_lets_go() {
    let rig = &mut Rig::new("psp");
    rig.press(&[South]);
    (PAD.run)(rig);
    rig.wait(10);
    rig.suspend();
    assert_eq!(rig.game.page(), Page::Pause);
    rig.press(&[Start]);
    rig.until(|rig| rig.town().sim().player.speed() < 0.1);
}

#[test]
fn a_run_goes_on_in_another_profiles_pack() {
    let [changed, unchanged] = [true, false].map(|change| {
        let rig = &mut Rig::new("psp");
        rig.press(&[South]);
        (PAD.run)(rig);
        for profile in ["n3ds", "ipod", "psp"] {
            rig.wait(20);
            if change {
                rig.game.change_pack(pack(profile, 1), None, &mut rig.device).unwrap();
                assert_eq!(rig.game.screens().1.is_some(), profile == "n3ds");
            }
        }
        rig.finish_run(PAD.cut);
        rig.town().sim().hash()
    });
    assert_eq!(changed, unchanged);
}

#[test]
fn a_world_with_no_giants_is_free_flight() {
    let rig = &mut Rig::with(pack("psp", 0), Mode::Play, &Card::default());
    rig.press(&[South]);
    (PAD.run)(rig);
    rig.wait(300);
    assert!(rig.game.page() == Page::Play && rig.town().sim().player.position.z < 0.0);
    rig.press(&[Start]);
    rig.wait(30);
    assert_eq!((rig.game.page(), rig.town().best()), (Page::Pause, None));
}
