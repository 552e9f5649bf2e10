//! The whole game in a shell with no screen, played by each kind of input.

use std::collections::BTreeMap;
use std::time::Duration;

use breach::Breach;
use grapnel_runtime::hal::{Device, Recorder, Screen};
use grapnel_runtime::{Mode, Page, Program, Runner, Setup, Stick};

use super::*;

/// A yard with a wall across it, and as a second map a wider one.
fn pack(profile: &str) -> Pack {
    let yard = |reach: f32| {
        let spawns = marker("info_player_team1").at([0.0, 0.0, 9.0])
            + marker("info_player_team2").at([0.0, 0.0, -9.0]);
        let shapes = ground(reach) + cuboid([2.0 * reach, 4.0, 0.4]).on([0.0, 0.0, -5.0]) + spawns;
        breach_cook::with_figures(Content::new().level(shapes).derived("paths", breach_cook::prepare))
    };
    let content = yard(12.0).text("maps", "Yard\nField");
    cook(if profile == "psp" { content.pack("1", yard(16.0).number("map", 1.0)) } else { content }, profile)
}

static PSP: LazyLock<Pack> = LazyLock::new(|| pack("psp"));

/// One bot that never reacts, and a match that the first kill ends.
const DUEL: &str = "
    skills = { normal = { reaction = 60 } }
    function update(game, events)
      for _, event in ipairs(events) do
        if event.kind == 'kill' then end_match(1) end
        if event.kind == 'start' then spawn(1) spawn(2) give(1, 'pistol') give(1, 'rifle') end
      end
    end";

struct Rig {
    runner: Runner,
    device: Device<Recorder>,
    now: Duration,
}

impl Rig {
    /// In the lobby, with [`DUEL`] beside the saves.
    fn new(pack: Pack, keyboard: bool) -> Self {
        let mut device = Device::new(Recorder::default());
        let storage = Box::new(BTreeMap::from([("rules.lua".to_string(), DUEL.as_bytes().to_vec())]));
        let setup =
            Setup { storage, keyboard, options: vec![("bots".into(), "1".into())], ..Setup::default() };
        let runner = Runner::new(Program::of::<Breach>(), pack, &mut device, setup).unwrap();
        let mut rig = Self { runner, device, now: Duration::ZERO };
        rig.run(40);
        rig.press(Button::Enter);
        assert_eq!(rig.runner.page(), Page::Play);
        rig
    }

    fn started(pack: Pack, keyboard: bool) -> Self {
        let mut rig = Self::new(pack, keyboard);
        rig.press(Button::Enter);
        rig.run(30);
        rig
    }

    fn run(&mut self, frames: u32) {
        for _ in 0..frames {
            self.now += Duration::from_nanos(16_666_667);
            self.runner.update(&mut self.device, self.now).unwrap();
        }
        self.runner.draw(&mut self.device).unwrap();
    }

    fn hold(&mut self, button: Button, frames: u32) {
        self.runner.controls().set(button, true);
        self.run(frames);
        self.runner.controls().set(button, false);
    }

    fn press(&mut self, button: Button) {
        self.hold(button, 2);
        self.run(2);
    }

    /// Lands a finger and drags it, and leaves it there.
    fn drag(&mut self, id: u64, screen: Screen, from: Vec2, to: Vec2) {
        for at in [from, to] {
            self.runner.controls().touch(id, screen, at);
            self.run(10);
        }
    }

    fn sim(&self) -> &Sim {
        self.runner.app::<Breach>().unwrap().sim()
    }

    /// Whether the player has moved forward, turned right and fired.
    fn has_done(&self) -> [bool; 3] {
        let me = &self.sim().players[0];
        [me.body.position.z < 8.5, me.yaw < -0.02, me.held_ammo().loaded < 30]
    }
}

#[test]
fn keys_and_a_mouse_play() {
    let mut rig = Rig::started(PSP.clone(), true);
    assert!(rig.runner.captures_pointer() && rig.has_done() == [false; 3]);
    rig.hold(Button::W, 20);
    rig.runner.controls().move_mouse(vec2(100.0, 0.0));
    rig.press(Button::MouseLeft);
    assert_eq!(rig.has_done(), [true; 3]);
    rig.press(Button::Digit2);
    assert_eq!(rig.sim().players[0].weapon, Weapon::Pistol);
}

#[test]
fn a_pad_with_one_stick_aims_with_its_face_buttons() {
    let mut rig = Rig::started(PSP.clone(), false);
    rig.runner.controls().tilt(Stick::Left, Vec2::Y);
    rig.hold(Button::East, 20);
    rig.press(Button::RightShoulder);
    assert_eq!(rig.has_done(), [true; 3]);
    rig.hold(Button::PadDown, 10);
    assert!(rig.sim().players[0].body.position.y > 0.3);
}

#[test]
fn one_finger_moves_while_another_fires_and_aims() {
    let mut rig = Rig::started(pack("ipod"), false);
    let corner = rig.runner.screens().0.to_vec2();
    let scale = corner.y / 320.0;
    let [stick, trigger] = [vec2(70.0 * scale, corner.y - 70.0 * scale), corner - 44.0 * scale];
    rig.drag(1, Screen::Main, stick, stick - vec2(0.0, 40.0 * scale));
    rig.drag(2, Screen::Main, trigger, trigger + vec2(30.0 * scale, 0.0));
    assert_eq!(rig.has_done(), [true; 3]);
}

#[test]
fn a_packaged_number_of_bots_is_played_and_one_too_large_is_explained() {
    for (bots, players, notice) in [(3, 4, None), (15, 8, Some("This device has room for 7 bots, not 15."))] {
        let level = Content::new().level(ground(12.0)).derived("paths", breach_cook::prepare_for_rules);
        let pack = cook(level.number("most players", 8.0).option("bots", Some(bots)), "psp");
        let setup = Setup { mode: Mode::RulesOnly, ..Setup::default() };
        let mut device = Device::new(Recorder::default());
        let runner = Runner::new(Program::of::<Breach>(), pack, &mut device, setup).unwrap();
        assert_eq!((runner.app::<Breach>().unwrap().sim().players.len(), runner.notice()), (players, notice));
    }
}

#[test]
fn a_second_screen_takes_aiming() {
    let mut rig = Rig::started(pack("n3ds"), false);
    rig.drag(1, Screen::Second, vec2(100.0, 120.0), vec2(140.0, 120.0));
    assert_eq!(rig.has_done(), [false, true, false]);
}

#[test]
fn the_lobby_changes_to_another_map_and_back() {
    let mut rig = Rig::new(PSP.clone(), true);
    for reach in [16.0, 12.0] {
        assert!(!rig.runner.captures_pointer());
        for button in [Button::ArrowDown, Button::ArrowRight, Button::ArrowUp, Button::Enter] {
            rig.press(button);
        }
        rig.run(20);
        assert_eq!(
            (rig.sim().arena.level.world().bounds()[1].x, &*rig.sim().rules.name),
            (reach, "rules.lua")
        );
        assert!(rig.runner.shell_pack().blob("pack/1").is_some(), "a link would start again on one map");
        // Running off the edge ends the match, and the results lead back to the lobby.
        rig.hold(Button::S, 200);
        assert_eq!(rig.runner.page(), Page::Results);
        rig.run(60);
        rig.press(Button::Enter);
    }
}
