//! What the town's draws are called.

use grapnel_hal::{Command, CommandList};
use grapnel_runtime::Button::South;
use grapnel_runtime::Preset;

use crate::rig::Rig;

/// The label of each draw, or `None` if any has none.
fn labels(list: &CommandList) -> Option<Vec<String>> {
    let is_draw = |&index: &usize| matches!(list.commands[index], Command::Draw(_) | Command::Quads(_));
    (0..list.commands.len()).filter(is_draw).map(|index| Some(list.label_of(index)?.to_string())).collect()
}

#[test]
fn every_draw_has_a_name_in_every_look() {
    for profile in ["psp", "n3ds"] {
        let rig = &mut Rig::new(profile);
        rig.press(&[South]);
        for look in Preset::ALL {
            rig.game.set_look(look);
            let list = rig.frame();
            let labels = labels(list).unwrap_or_else(|| panic!("{list}"));
            for wanted in ["cell", "player", "giant 0", "wires", "interface"] {
                assert!(
                    labels.iter().any(|label| label.contains(wanted)),
                    "{wanted} in {look:?}: {labels:?}"
                );
            }
        }
    }
}

#[test]
fn a_shell_that_skips_labels_still_has_them_in_a_capture() {
    let rig = &mut Rig::new("psp");
    rig.press(&[South]);
    rig.game.skip_labels();
    let plain = rig.game.draw(&mut rig.device).unwrap().clone();
    assert!((0..plain.commands.len()).all(|index| plain.label_of(index).is_none()));
    let captured = rig.game.draw_all(&mut rig.device).unwrap();
    assert!(labels(captured).is_some());
    assert_eq!(captured.commands, plain.commands);
    assert!(labels(rig.frame()).is_none());
}
