//! What a frame's draws are called.

use glam::Vec3;
use grapnel_hal::{Capabilities, Command, CommandList, Device, DrawLabel, Recorder};
use grapnel_scene::looks::{Fur, Look, LookRenderer, Psx, Toon};
use grapnel_sim::animation::Transform;

use super::Fair;
use super::yard::{self, Yard};

/// The label of each draw. Every draw must have one.
fn labels(list: &CommandList) -> Vec<String> {
    let mut labels = Vec::new();
    for (index, command) in list.commands.iter().enumerate() {
        if matches!(command, Command::Draw(_) | Command::Quads(_)) {
            labels.push(
                list.label_of(index).unwrap_or_else(|| panic!("command {index} of\n{list}")).to_string(),
            );
        }
    }
    labels
}

#[test]
fn every_kind_of_thing_is_named_in_every_look() {
    let looks =
        [Look::default(), Look::Psx(Psx::default()), Look::Toon(Toon::default()), Look::Fur(Fur::default())];
    for capabilities in [Capabilities::full(""), Capabilities::core("")] {
        for look in looks {
            let mut device = Device::new(Recorder::like(&capabilities));
            let mut fair = Fair::new(&yard::PSP, &mut device);
            let mut list = CommandList::default();
            (0..55).for_each(|tick| fair.tick(tick));
            fair.draw(&mut list, 1);
            let mut renderer = LookRenderer::default();
            renderer.look = look;
            renderer.follow_morphs(&mut fair.scene);
            renderer.apply(&mut list, &mut device, 0.0).unwrap();
            let labels = labels(&list);
            for wanted in ["robot 0", "robot 0 crate", "ball 0", "crate 120", "billboards", "particles"] {
                assert!(labels.iter().any(|label| label == wanted), "{wanted} in {look:?}: {labels:?}");
            }
            let has_fur = labels.iter().any(|label| label.ends_with(" fur"));
            assert_eq!(has_fur, matches!(look, Look::Fur(_)), "{labels:?}");
        }
    }
}

#[test]
fn a_copy_keeps_its_number_when_others_are_out_of_sight_and_a_game_names_its_own() {
    let mut yard = Yard::new();
    yard.draw(Vec3::ZERO, |frame, [_, ball, _]| {
        let unseen = Transform::at(Vec3::Y * 5000.0);
        frame.labelled("lost").place(ball, unseen);
        frame.place(ball, Transform::IDENTITY);
        frame.labelled(DrawLabel::new("prize").numbered(7)).place(ball, Transform::at(Vec3::X));
        frame.place(ball, Transform::at(Vec3::NEG_X));
    });
    let mut labels = labels(&yard.list);
    labels.retain(|label| ["ball", "prize", "lost"].iter().any(|name| label.starts_with(name)));
    labels.sort();
    labels.dedup();
    assert_eq!(labels, ["ball 1", "ball 3", "prize 7"]);
}
