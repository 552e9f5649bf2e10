//! What is kept from one visit to the next.

use grapnel_desktop::SaveFolder;
use grapnel_runtime::Setup;
use pup::Record;

use crate::rig::*;

fn visit(folder: &tempfile::TempDir) -> Setup {
    Setup { storage: Box::new(SaveFolder::at(folder.path().into())), ..Setup::default() }
}

#[test]
fn a_finger_names_it_and_chooses_its_coat_and_all_is_there_next_time() {
    let folder = tempfile::tempdir().unwrap();
    let mut rig = Rig::phone_with(UPRIGHT, visit(&folder));
    for _ in 0..3 {
        rig.tap(Target::Pup);
        rig.run(100);
    }
    rig.tap_pixel(1, vec2(60.0, 30.0));
    rig.tap_pixel(1, vec2(170.0, 150.0));
    rig.tap_pixel(1, vec2(200.0, 90.0));
    (0..7).for_each(|_| rig.press(Button::Backspace));
    rig.runner.controls().type_text(" Zoë ");
    rig.tap_pixel(1, vec2(200.0, 200.0));
    rig.tap(Target::Bowl);
    assert_eq!(rig.behaviour(), Drink);
    rig.runner.suspend(&mut rig.device).unwrap();
    let pup = rig.sim().pup;
    assert!(pup.joy > 0.7);

    let next = Rig::phone_with(SIDEWAYS, visit(&folder));
    let record = Record {
        name: "Zoë".into(),
        coat: 2,
        joy: pup.joy,
        energy: pup.energy,
        touches: Record::HINTED_TOUCHES,
    };
    assert_eq!(*next.game().record(), record);
    assert!((next.sim().pup.joy - pup.joy).abs() < 0.02);
}

#[test]
fn the_finger_that_opens_the_card_does_nothing_on_it() {
    let mut rig = Rig::phone_with(SIDEWAYS, Setup::default());
    rig.tap_pixel(1, vec2(60.0, 30.0));
    rig.runner.controls().type_text("x");
    rig.press(Button::Enter);
    assert_eq!(rig.game().record().name, Record::default().name);
}

#[test]
fn a_pad_does_the_same_and_an_empty_name_is_not_taken() {
    let folder = tempfile::tempdir().unwrap();
    let mut rig = Rig::start("psp", visit(&folder)).playing();
    use Button::*;
    [North, PadLeft, PadUp, South, PadLeft, PadLeft, PadLeft, South]
        .into_iter()
        .for_each(|button| rig.press(button));
    [South, PadLeft, PadLeft, PadLeft, PadLeft, South, East].into_iter().for_each(|button| rig.press(button));
    assert_eq!(rig.behaviour(), Idle);
    let next = Rig::start("psp", visit(&folder));
    assert_eq!((&*next.game().record().name, next.game().record().coat), ("Bisc", 5));
}

#[test]
fn the_autopilot_behind_the_title_saves_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let mut rig = Rig::start("psp", visit(&folder));
    rig.run(2000);
    rig.runner.suspend(&mut rig.device).unwrap();
    assert_eq!(*Rig::start("psp", visit(&folder)).game().record(), Record::default());
}
