use town_rules::{Buttons, Input};

#[test]
fn an_input_survives_its_stored_form() {
    let input = Input { buttons: Buttons::GAS | Buttons::DIVE, stick: [-128, 90], look: [i16::MIN, 300] };
    assert_eq!(Input::from(<[u8; Input::BYTES]>::from(input)), input);
    assert!(input.tilt().length() <= 1.0 + 1e-6);
    assert_eq!(Input::new(Buttons::empty(), glam::Vec2::NAN, glam::Vec2::NAN), Input::default());
}
