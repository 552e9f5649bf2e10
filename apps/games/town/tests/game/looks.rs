//! Choosing a look, and keeping it.

use grapnel_hal::{Command, CommandList, Features};
use grapnel_runtime::Button::*;
use grapnel_runtime::{Mode, Preset};

use crate::rig::{Card, Rig, pack};

fn features(list: &CommandList) -> Features {
    let own = |command: &Command| match command {
        Command::Style(style) => style.features(),
        Command::Target(grapnel_hal::Target { canvas: Some(canvas), .. }) => canvas.features(),
        _ => Features::empty(),
    };
    list.commands.iter().map(own).collect()
}

#[test]
fn the_settings_go_round_every_look_and_keep_the_last() {
    let card = Card::default();
    let open = || Rig::with(pack("psp", 1), Mode::Play, &card);
    let rig = &mut open();
    rig.press(&[S, Enter, W, W]);
    for look in Preset::ALL {
        assert_eq!((rig.game.look(), look.name().parse()), (look, Ok(look)));
        rig.press(&[D]);
    }
    rig.press(&[A, Escape]);
    assert_eq!(open().game.look(), Preset::Pixel);

    let rig = &mut open();
    rig.game.set_look(Preset::Toon);
    rig.suspend();
    assert_eq!(open().game.look(), Preset::Pixel, "a shell's choice is not saved");
    rig.press(&[S, Enter, W, W, Enter, Escape]);
    assert_eq!(open().game.look(), Preset::Fur8);
}

#[test]
fn each_look_dresses_the_run() {
    let rig = &mut Rig::new("ipod");
    rig.press(&[South]);
    let toon = Features::RAMP | Features::SWELL;
    for (look, expected) in [
        (Preset::Psx, Features::LOOKS - toon),
        (Preset::Toon, toon),
        (Preset::Fur, Features::SWELL),
        (Preset::Pixel, toon | Features::CANVAS),
        (Preset::Plain, Features::empty()),
    ] {
        rig.game.set_look(look);
        assert_eq!(features(rig.frame()), expected, "{look:?}");
    }
}

#[test]
fn a_look_that_does_not_fit_in_memory_is_given_up() {
    let rig = &mut Rig::new("ipod");
    rig.press(&[South]);
    rig.device.backend_mut().is_full = true;
    for look in [Preset::PsxScanlines, Preset::Toon, Preset::Fur, Preset::Pixel] {
        rig.game.set_look(look);
        assert_eq!(features(rig.frame()), Features::empty(), "{look:?}");
        assert_eq!(rig.game.look(), Preset::Plain);
    }
}
