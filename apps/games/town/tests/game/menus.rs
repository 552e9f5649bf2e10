//! The menus, under slips of a thumb and of a mouse.

use glam::vec2;
use grapnel_hal::{Screen, Size};
use grapnel_runtime::Button::*;
use grapnel_runtime::{Page, Preset};

use crate::rig::Rig;

fn paused(profile: &'static str) -> Rig {
    let mut rig = Rig::new(profile);
    rig.press(&[Enter]);
    rig.wait(40);
    rig.press(&[Escape]);
    rig
}

#[test]
fn a_run_ends_only_after_a_question() {
    for (row, page) in [("RESTART", Page::Play), ("TITLE", Page::Title)] {
        let rig = &mut paused("ipod");
        rig.tap_row(row);
        assert_eq!((rig.game.page(), rig.town().sim().ticks), (Page::Confirm, 40));
        rig.tap_row("CANCEL");
        assert_eq!((rig.game.page(), rig.town().sim().ticks), (Page::Pause, 40));
        rig.tap_row(row);
        rig.tap_in_row(row, 0.5);
        assert_eq!((rig.game.page(), rig.town().sim().ticks), (page, 0));
    }
    let rig = &mut paused("psp");
    rig.press(&[S, Enter, Enter]);
    assert_eq!((rig.game.page(), rig.town().sim().ticks), (Page::Pause, 40), "a second press loses nothing");
}

#[test]
fn the_second_tap_of_a_double_tap_does_nothing() {
    for profile in ["psp", "n3ds", "ipod"] {
        for (row, page) in
            [("SETTINGS", Page::Settings), ("RESTART", Page::Confirm), ("TITLE", Page::Confirm)]
        {
            for across in [0.2, 0.9] {
                let rig = &mut paused(profile);
                let before = (rig.game.settings(), rig.game.look());
                let (_, screen, area) = rig.game.menu_rows().into_iter().find(|own| own.0 == row).unwrap();
                let at = area.at(across, 0.5);
                rig.tap(screen, at.x, at.y);
                rig.wait(12);
                rig.tap(screen, at.x + 3.0, at.y - 2.0);
                assert_eq!(
                    (rig.game.page(), (rig.game.settings(), rig.game.look())),
                    (page, before),
                    "{profile} {row}"
                );
            }
        }
    }
}

#[test]
fn a_click_that_resumes_or_takes_the_pointer_fires_no_wire() {
    let rig = &mut paused("psp");
    let resume = rig.game.menu_rows()[0].2.centre();
    rig.game.controls().point(Screen::Main, resume);
    rig.press(&[MouseLeft]);
    assert!(rig.game.captures_pointer());
    let fires = |rig: &mut Rig| {
        rig.game.controls().set(MouseLeft, true);
        rig.wait(8);
        let is_out = rig.town().sim().wires[0].is_out();
        rig.game.controls().set(MouseLeft, false);
        rig.wait(30);
        is_out
    };
    assert!(!fires(rig), "the second click of two");
    rig.game.set_pointer_held(false);
    assert!(!fires(rig), "the click that takes the pointer");
    rig.game.set_pointer_held(true);
    assert!(fires(rig));
}

#[test]
fn each_arrow_of_a_choice_steps_its_own_way() {
    for (profile, left, right) in [("psp", 0.55, 0.93), ("n3ds", 0.1, 0.9), ("ipod", 0.55, 0.93)] {
        let rig = &mut Rig::new(profile);
        rig.tap_row("SETTINGS");
        for (across, look) in
            [(left, Preset::Pixel), (left, Preset::Fur24), (right, Preset::Pixel), (right, Preset::Plain)]
        {
            rig.tap_in_row("PICTURE", across);
            assert_eq!(rig.game.look(), look, "{profile}");
        }
    }
}

#[test]
fn every_row_is_large_enough_for_a_finger_and_on_its_screen() {
    // A phone of 390 by 844 points either way up, at three pixels to a point or showing a whole handheld.
    let phones = [
        ("desktop", Some(Size::new(1170, 2532)), 1.0 / 3.0),
        ("desktop", Some(Size::new(2532, 1170)), 1.0 / 3.0),
        ("desktop", Some(Size::new(320, 480)), 1.0),
        ("vita", None, 0.38),
        ("psp", None, 0.76),
        ("n3ds", None, 1.0),
        ("n3ds", None, 0.8),
        ("ipod", None, 1.0),
        ("ipod", None, 0.76),
    ];
    for (profile, size, ratio) in phones {
        let rig = &mut Rig::new(profile);
        if let Some(size) = size {
            rig.game.resize(size);
        }
        rig.game.set_touch(true);
        rig.game.set_pixel_ratio(ratio, ratio);
        rig.frame();
        let check = |rig: &Rig| {
            let (main, second) = rig.game.screens();
            let rows = rig.game.menu_rows();
            assert!(!rows.is_empty());
            for (name, _, area) in rows {
                let is_inside = area.min.cmpge(vec2(0.0, 0.0)).all()
                    && area.max.cmple(second.unwrap_or(main).to_vec2() + 0.01).all();
                assert!(
                    is_inside && area.size().min_element() * ratio > 43.99,
                    "{profile} at {ratio}: {name} {area:?}"
                );
            }
        };
        for row in ["SETTINGS", "BACK", "CONTROLS", "BACK", "START"] {
            check(rig);
            rig.tap_row(row);
        }
        rig.suspend();
        for row in ["RESTART", "CANCEL", "RESUME"] {
            check(rig);
            rig.tap_row(row);
        }
        rig.win();
        check(rig);
    }
}

#[test]
fn select_and_f12_ask_for_one_screenshot() {
    let rig = &mut Rig::new("psp");
    for button in [Select, F12] {
        rig.press(&[button]);
        assert_eq!([(); 2].map(|()| rig.game.take_screenshot_request()), [true, false]);
    }
}
