//! Whole games, from the title to each ending.

use grapnel_runtime::Page as RuntimePage;
use grapnel_runtime::hal::{Device, Recorder};
use grapnel_runtime::{Mode, Program, Runner, Setup};
use precinct::Precinct;
use precinct::autopilot::Autopilot;
use precinct::local::{Key, Page, SlotUse, View};

use super::rig::{Controller, LODGE_PACK, MYSTERY_PACK, Rig, SharedStorage};
use super::*;

fn play_to_each_ending(controller: Controller) {
    let mut rig = Rig::new(&MYSTERY_PACK, controller, &SharedStorage::default());
    let campaign = &MYSTERY.compiled.campaign;
    assert_eq!(campaign.endings.len(), 2);
    for ending in campaign.ending_ids() {
        rig.autopilot = Autopilot::new(&rig.game().campaign, Some(ending));
        rig.leave_page();
        rig.play_until(|rig| rig.runner.page() == RuntimePage::Results || rig.view() == View::Died);
        assert_eq!(
            rig.game().state.outcome,
            Some(Outcome::Ended(ending)),
            "{:?}",
            rig.game().state.bodies[0]
        );
        rig.run(40);
    }
}

#[test]
fn keys_play_the_mystery_to_both_endings() {
    play_to_each_ending(Controller::Keys);
}

#[test]
fn a_pad_plays_the_mystery_to_both_endings() {
    play_to_each_ending(Controller::Pad);
}

#[test]
fn fingers_play_the_mystery_to_both_endings() {
    play_to_each_ending(Controller::Touch);
}

#[test]
fn the_autopilot_solves_another_campaign() {
    let mut rig = Rig::started(&LODGE_PACK, Controller::Pad, &SharedStorage::default());
    rig.runner.set_autopilot(&mut rig.device, true).unwrap();
    rig.run(6000);
    assert_eq!(rig.game().state.outcome, Some(Outcome::Ended(EndingId(0))));
}

/// A state that comes back whole goes on as it would have, since the rules keep nothing else.
#[test]
fn a_save_at_any_tick_of_the_autopilots_game_gives_back_that_very_state() {
    let mut device = Device::new(Recorder::default());
    let setup = Setup { mode: Mode::RulesOnly, ..Setup::default() };
    let mut runner =
        Runner::new(Program::of::<Precinct>(), MYSTERY_PACK.clone(), &mut device, setup).unwrap();
    for _ in 0..40_000 {
        runner.update(&mut device, Default::default()).unwrap();
        let game = runner.app::<Precinct>().unwrap().game();
        let save: Save = postcard::from_bytes(&postcard::to_allocvec(&game.to_save(0)).unwrap()).unwrap();
        assert_eq!(save.restore(&game.campaign, game.fingerprint).state, game.state);
        if game.state.outcome.is_some() {
            return assert_eq!(game.state.outcome, Some(Outcome::Ended(game.campaign.plans[0].ending)));
        }
    }
    panic!("the game did not end");
}

#[test]
fn saving_quitting_and_loading_after_every_step_gives_the_same_ending() {
    let storage = SharedStorage::default();
    let mut rig = Rig::playing(&MYSTERY_PACK, Controller::Pad, &storage);
    let mut loads = 0;
    loop {
        let moment = |rig: &Rig| (rig.game().state.story.facts.clone(), rig.game().state.bodies[0].room);
        let before = moment(&rig);
        rig.play_until(|rig| {
            rig.game().state.outcome.is_some()
                || (moment(rig) != before && rig.view() == View::Page(Page::Play))
        });
        if rig.game().state.outcome.is_some() {
            break;
        }
        rig.press(Button::North);
        rig.choose(Key::Open(Page::Slots(SlotUse::Save)));
        rig.choose(Key::Slot(1));
        if loads > 0 {
            rig.choose(Key::Accept);
        }
        let story = rig.game().state.story.clone();
        // Pause, restart, and yes.
        for button in [Button::Start, Button::PadDown, Button::South, Button::PadDown, Button::South] {
            rig.press(button);
            rig.run(1);
        }
        assert_eq!((rig.view(), rig.game().state.ticks < 5), (View::Page(Page::Start), true));
        rig.choose(Key::Open(Page::Slots(SlotUse::Continue)));
        rig.choose(Key::Slot(1));
        rig.autopilot = Autopilot::default();
        assert_eq!(rig.game().state.story, story);
        loads += 1;
    }
    assert!(loads > 40, "{loads}");
    assert_eq!(rig.game().state.outcome, Some(Outcome::Ended(rig.game().campaign.plans[0].ending)));
}

#[test]
fn a_player_who_dies_can_start_again() {
    let mut rig = Rig::playing(&LODGE_PACK, Controller::Pad, &SharedStorage::default());
    rig.play_until(|rig| {
        rig.game().state.enemies[0].mode != enemy::Mode::Waiting && rig.view() == View::Page(Page::Play)
    });
    rig.run(2000);
    assert_eq!(rig.view(), View::Died);
    rig.choose(Key::NewGame);
    assert_eq!((rig.game().state.outcome, rig.game().state.players[0].health), (None, FULL_HEALTH));
}

#[test]
fn an_option_that_names_nothing_in_a_cooked_pack_is_refused() {
    let start = |options: &[(&str, &str)]| {
        let options = options.iter().map(|&(name, value)| (name.into(), value.into())).collect();
        let setup = Setup { mode: Mode::RulesOnly, options, ..Setup::default() };
        let mut device = Device::new(Recorder::default());
        let runner = Runner::new(Program::of::<Precinct>(), LODGE_PACK.clone(), &mut device, setup);
        runner.map(|runner| runner.app::<Precinct>().unwrap().game().state.bodies[0].room)
    };
    let last = LODGE.room_ids().next_back().unwrap();
    assert_eq!(start(&[("room", &LODGE[last].name.to_uppercase())]).unwrap(), last);
    for option in ["room", "camera", "ending"] {
        let error = format!("{:#}", start(&[("room", "hall"), (option, "moon")]).unwrap_err());
        assert!(error.contains(&format!(r#"there is no {option} called "moon""#)), "{error}");
    }
}

#[test]
fn turning_an_item_over_examines_it() {
    let mut rig = Rig::playing(&LODGE_PACK, Controller::Pad, &SharedStorage::default());
    rig.play_until(|rig| rig.view() == View::Page(Page::Examine(item(&LODGE, "crank"))));
    rig.runner.controls().set(Button::PadLeft, true);
    rig.run(30);
    assert!(rig.game().state.players[0].talk.is_none());
    rig.run(30);
    assert!(matches!(rig.view(), View::Line(_)));
}
