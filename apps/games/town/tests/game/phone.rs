//! What the runtime offers a game for an upright phone: flicks, vibration and typed text.

use std::time::Duration;

use grapnel_hal::Screen::Main;
use grapnel_hal::Size;
use grapnel_runtime::menu::{TextField, TextKind, TextResponse};
use grapnel_runtime::prelude::*;
use grapnel_runtime::{Finger, Mode, Page, Program};

use crate::rig::{Card, Rig, pack};

const FIELD: Area = Area { min: vec2(20.0, 60.0), max: vec2(220.0, 104.0) };

/// Vibrates under a finger, and has a field for a code until the player leaves it.
struct Toy {
    finger: Option<Finger>,
    field: TextField,
    response: Option<TextResponse>,
    screen: Area,
}

impl App for Toy {
    const INFO: Info = Info { upright: true, vibrates: true, ..Info::new("toy", "Toy") };

    fn new(_: &mut Host) -> Result<Self> {
        let field = TextField::new("Code", TextKind::Code, 4);
        Ok(Self { finger: None, field, response: None, screen: Area::default() })
    }

    fn tick(&mut self, host: &mut Host, input: &Input) {
        self.screen = host.layout().main;
        self.finger = input.fingers(Main).next().copied();
        if self.finger.is_some() {
            host.vibrate(Vibration::TAP);
        }
        self.response = self.response.or_else(|| self.field.tick(host, input, FIELD));
    }

    fn draw(&mut self, _: &mut Host, _: &mut CommandList, _: f32) -> Result<()> {
        Ok(())
    }

    fn hud(&self, ui: &mut Ui) {
        self.field.draw(ui, FIELD, true);
    }
}

fn open(profile: &'static str, card: &Card) -> Rig {
    Rig::of(Program::of::<Toy>(), pack(profile, 1), Mode::Play, Box::new(card.clone()))
}

fn toy(rig: &Rig) -> &Toy {
    rig.game.app().unwrap()
}

/// The velocity with which a finger lifts, after it has been at these distances across at these milliseconds.
fn flick(reports: &[(u64, f32)], lifted_at: u64) -> f32 {
    let rig = &mut open("ipod", &Card::default());
    let controls = rig.game.controls();
    for &(time, x) in reports {
        controls.set_event_time(Duration::from_millis(time));
        controls.touch(1, Main, vec2(x, 200.0));
    }
    controls.set_event_time(Duration::from_millis(lifted_at));
    controls.lift(1);
    rig.frame();
    toy(rig).finger.unwrap().velocity.x
}

#[test]
fn a_flick_has_the_speed_of_its_end_however_it_is_reported() {
    let steady = |times: &[u64]| times.iter().map(|&time| (time, time as f32 * 2.0)).collect::<Vec<_>>();
    assert!((flick(&steady(&[0, 16, 33]), 35) - 2000.0).abs() < 1.0);
    assert!((flick(&steady(&[0, 3, 30, 30, 34, 70]), 75) - 2000.0).abs() < 1.0);
    assert!(
        (flick(&[(0, 0.0), (900, 10.0), (916, 42.0), (932, 74.0)], 940) - 2000.0).abs() < 1.0,
        "after a rest"
    );
    assert_eq!(flick(&steady(&[0, 16, 33]), 200), 0.0, "it stopped before it lifted");

    let wind_up = (0..10).map(|step| (step * 16, 300.0 - 8.0 * step as f32));
    let throw = (1..=5).map(|step| (144 + step * 16, 228.0 + 32.0 * step as f32));
    let speed = flick(&wind_up.chain(throw).collect::<Vec<_>>(), 226);
    assert!((1850.0..=2000.0).contains(&speed), "{speed}");
}

#[test]
fn a_finger_with_no_times_goes_by_the_ticks_and_comes_to_rest() {
    let rig = &mut open("ipod", &Card::default());
    for step in 0..5 {
        rig.game.controls().touch(1, Main, vec2(100.0, 100.0 + 10.0 * step as f32));
        rig.frame();
    }
    assert!(toy(rig).finger.unwrap().velocity.abs_diff_eq(vec2(0.0, 600.0), 1.0));
    rig.wait(8);
    assert_eq!(toy(rig).finger.unwrap().velocity, Vec2::ZERO);
}

#[test]
fn vibration_needs_a_motor_and_has_a_setting_that_is_kept() {
    let card = Card::default();
    let felt = |rig: &mut Rig| {
        rig.tap(Main, 400.0, 200.0);
        rig.game.take_vibration()
    };
    let rig = &mut open("ipod", &card);
    assert_eq!(felt(rig), None);
    rig.game.enable_vibration();
    assert_eq!(felt(rig), Some(Vibration::TAP));
    assert_eq!(rig.game.take_vibration(), None);

    rig.press(&[Button::Start]);
    rig.tap_row("SETTINGS");
    rig.tap_row("VIBRATION");
    let later = &mut open("ipod", &card);
    later.game.enable_vibration();
    assert_eq!(felt(later), None);
}

#[test]
fn a_field_takes_keys_a_shells_editor_and_a_pad() {
    let rig = &mut open("ipod", &Card::default());
    rig.game.controls().type_text("a é-7");
    rig.press(&[Button::Space]);
    assert_eq!((toy(rig).field.text(), toy(rig).response), ("A7", None));

    rig.game.edit_text(" wxyz9".into());
    rig.frame();
    let focused = rig.game.focused_text().unwrap();
    assert_eq!((&*focused.text, focused.area), ("WXYZ", FIELD));

    use Button::{Backspace, PadDown, PadLeft, PadRight, PadUp};
    rig.press(&[Backspace, PadLeft, PadDown, PadRight, PadUp]);
    assert_eq!(toy(rig).field.text(), "WY9");

    rig.press(&[Button::Escape]);
    assert_eq!((toy(rig).response, rig.game.page()), (Some(TextResponse::Cancelled), Page::Play));
    rig.frame();
    assert_eq!(rig.game.focused_text(), None);
    rig.press(&[Button::Escape]);
    assert_eq!(rig.game.page(), Page::Pause);
}

#[test]
fn an_upright_game_gets_larger_units_on_an_upright_screen() {
    let rig = &mut open("desktop", &Card::default());
    rig.game.resize(Size::new(640, 1136));
    rig.wait(2);
    assert_eq!(toy(rig).screen.size(), vec2(320.0, 568.0));
}
