//! What frames cost, and how they keep time.

use allocation_counter::measure;
use glam::Vec2;
use grapnel_hal::{CommandList, Screen, Size};
use grapnel_runtime::Button::*;
use grapnel_runtime::{Mode, Page, Preset, Stick};
use town_rules::{Autopilot, Sim, World};

use crate::rig::{Card, Rig, pack};

const PROFILES: [&str; 3] = ["psp", "n3ds", "ipod"];

#[test]
fn a_warm_frame_allocates_nothing() {
    for profile in PROFILES {
        let rig = &mut Rig::new(profile);
        rig.game.set_stereo(1.0);
        // Every page, a run with a ghost, wires, gas and a cut. The first pass sets the best time.
        let tour = |rig: &mut Rig| {
            rig.wait(30);
            rig.press(&[Enter, Escape, S, S, Enter, Escape, S, Enter]);
            rig.wait(30);
            rig.press(&[Escape, Escape]);
            rig.game.controls().tilt(Stick::Left, Vec2::Y);
            rig.finish_run(|rig| rig.press(&[F]));
            rig.game.controls().tilt(Stick::Left, Vec2::ZERO);
            rig.press(&[Enter]);
            [Q, Space].into_iter().for_each(|button| rig.game.controls().set(button, true));
            rig.wait(90);
            rig.speaker.render(&mut [[0; 2]; 512]);
            rig.suspend();
            rig.press(&[W, Enter, S, Enter]);
            assert_eq!(rig.game.page(), Page::Title);
        };
        assert!(measure(|| (0..2).for_each(|_| tour(rig))).count_total > 0);
        assert_eq!(measure(|| tour(rig)).count_total, 0, "{profile}");
    }
}

#[test]
fn a_warm_frame_allocates_nothing_in_any_look() {
    let rig = &mut Rig::new("n3ds");
    rig.game.set_stereo(1.0);
    rig.press(&[East]);
    for look in Preset::ALL {
        rig.game.set_look(look);
        // A cut combs the fur.
        let mut lap = || {
            rig.press(&[F]);
            rig.wait(20);
        };
        lap();
        assert_eq!(measure(lap).count_total, 0, "{look:?}");
    }
}

#[test]
fn the_game_runs_at_one_speed_on_any_screen() {
    let states = [30, 60, 120, 144].map(|rate| {
        let rig = &mut Rig::new("psp");
        rig.press(&[South]);
        rig.rate = rate;
        rig.game.controls().tilt(Stick::Left, Vec2::Y);
        rig.game.controls().tilt(Stick::Right, Vec2::X * 0.5);
        rig.game.controls().set(RightShoulder, true);
        rig.wait(5 * rate);
        (rig.town().sim().ticks, rig.town().sim().hash())
    });
    assert_eq!(states, [(300, states[0].1); 4]);
}

#[test]
fn the_camera_moves_evenly_between_ticks() {
    let rig = &mut Rig::new("psp");
    rig.press(&[South]);
    rig.rate = 144;
    rig.game.controls().tilt(Stick::Left, Vec2::Y);
    rig.wait(144);
    let mut eye = || {
        rig.frame().passes().next().unwrap().views().next().unwrap().0.view_from_world.inverse().translation.z
    };
    let places: Vec<f32> = (0..24).map(|_| eye()).collect();
    assert!(places.windows(2).all(|pair| (pair[0] - pair[1] - 10.0 / 144.0).abs() < 0.01), "{places:?}");
}

#[test]
fn an_unattended_run_is_the_autopilots_whatever_is_pressed() {
    let world = World::open(pack("psp", 1).blob("collision").unwrap()).unwrap();
    let (mut sim, mut autopilot) = (Sim::new(&world), Autopilot::new(&world));
    for _ in 0..240 {
        let input = autopilot.steer(&world, &sim);
        sim.tick(&world, input);
    }
    for (profile, page) in PROFILES.into_iter().zip([None, Some(Page::Play), Some(Page::Pause)]) {
        let rig = &mut Rig::with(pack(profile, 1), Mode::Unattended { view: None, page }, &Card::default());
        rig.rate = 7;
        rig.press(&[Start, South].repeat(120));
        assert_eq!(rig.town().sim().hash(), sim.hash(), "{profile}");
    }
}

#[test]
fn the_second_screen_is_drawn_only_when_it_changes() {
    let has_second = |list: &CommandList| list.passes().any(|pass| pass.target.screen == Screen::Second);
    let redraws = |rig: &mut Rig| (0..60).filter(|_| has_second(rig.frame())).count();
    let rig = &mut Rig::new("n3ds");
    rig.press(&[East]);
    rig.wait(60);
    assert_eq!(redraws(rig), 0, "standing still");
    rig.game.controls().tilt(Stick::Left, Vec2::Y);
    // Ten metres on a map 80 m wide move the pin by 32 of its 256 places.
    assert!((1..=32).contains(&redraws(rig)), "running");
    rig.suspend();
    rig.wait(60);
    assert_eq!(redraws(rig), 0, "paused");
    rig.press(&[PadDown]);
    assert!((1..20).contains(&redraws(rig)), "moving in a list");
}

#[test]
fn every_page_draws_at_any_size_in_a_few_draws() {
    let sizes =
        [(0, 0), (1, 1), (7, 3000), (3000, 7), (333, 199), (400, 240), (3840, 2160), (u32::MAX, u32::MAX)];
    for (profile, page) in PROFILES.into_iter().flat_map(|profile| Page::ALL.map(|page| (profile, page))) {
        let rig = &mut Rig::with(
            pack(profile, 1),
            Mode::Unattended { view: None, page: Some(page) },
            &Card::default(),
        );
        rig.game.notify(&"A long message, with a wörd in another script: 巨人. ".repeat(4));
        for (width, height) in sizes {
            rig.game.resize(Size::new(width, height));
            let draws = rig.frame().passes().map(|pass| pass.quads().count()).max();
            assert!(matches!(draws, Some(1..=3)), "{profile} {page:?} {width}x{height}: {draws:?}");
        }
    }
}
