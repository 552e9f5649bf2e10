//! Labels: which draws have them, and where they show.

use grapnel_hal::glam::{Affine3, Vec2, Vec3};
use grapnel_hal::*;
use proptest::prelude::*;

use crate::{SIZE, seeded, triangle};

/// Target, view, cells, picks, style, picked cells, skinned, geometry, quads.
fn labelled(device: &mut Device, mut list: CommandList) -> CommandList {
    let fixed = device.create_mesh(triangle(VertexLayout::Static16)).unwrap();
    let skinned = device.create_mesh(triangle(VertexLayout::Skinned20)).unwrap();
    let material = Material::default();
    list.target(Target::new(SIZE, Color::BLACK));
    list.view(View::overlay(SIZE));
    list.label(DrawLabel::new("cell").at(12, -4).with_detail("near"));
    list.cells(material, fixed, Affine3::IDENTITY, [IndexRange { first: 0, count: 3 }]);
    list.label("wall");
    list.picks([Pick { first: 0, bits: 1 }]);
    list.style(Style::PLAIN);
    list.cells(material, fixed, Affine3::IDENTITY, []);
    list.label("never drawn");
    list.label(DrawLabel::new("giant").numbered(7));
    list.skinned(material, skinned, Light::default(), &[Affine3::IDENTITY; 3]);
    list.label(DrawLabel::NONE);
    list.geometry(material, [FrameVertex::new(Vec3::X, Vec2::ZERO, Color::WHITE)], [0; 3]);
    list.label("interface");
    list.quads(material, SIZE.into(), [Quad::filled([1.0, 2.0, 30.0, 40.0], Color::NEUTRAL)]);
    list
}

fn sample() -> (Device<Recorder>, CommandList) {
    let mut device = Device::new(Recorder::default());
    let list = labelled(&mut device, CommandList::default());
    (device, list)
}

fn words(list: &CommandList) -> Vec<String> {
    let word = |index| list.label_of(index).map(|label| label.to_string()).unwrap_or_default();
    (0..list.commands.len()).map(word).collect()
}

const WORDS: [&str; 9] = ["", "", "cell 12,-4 near", "wall", "", "wall", "giant 7", "", "interface"];

#[test]
fn a_draw_keeps_its_label_when_commands_move() {
    let (_, mut list) = sample();
    assert_eq!(words(&list), WORDS);
    list.commands.swap(2, 6);
    list.commands.drain(3..6);
    list.commands.extend_from_within(2..4);
    assert_eq!(
        words(&list)[2..],
        ["giant 7", "cell 12,-4 near", "", "interface", "giant 7", "cell 12,-4 near"]
    );
}

#[test]
fn labels_reach_captures_listings_errors_and_calls() {
    let (mut device, mut list) = sample();
    let capture = Capture::decode(&device.capture(&list).unwrap().encode()).unwrap();
    assert_eq!(words(capture.lists().next().unwrap()), WORDS);
    assert!(capture.to_string().contains("skinned  \"giant 7\": mesh"), "{capture}");

    let mut meshes = Slots::default();
    for step in &capture.steps {
        if let Step::SetMesh(id, mesh) = step {
            meshes.insert(*id, lower::Uploaded::new(mesh, ()));
        }
    }
    let calls = lower::Calls::new(&list, &meshes, glam::Mat4::IDENTITY);
    let pass = list.passes().next().unwrap();
    let labels: Vec<_> =
        calls.of_views(pass).chain(calls.of_quads(pass)).map(|call| calls.label(&call)).collect();
    assert_eq!(labels, [2, 5, 6, 7, 8].map(|index| list.label_of(index)));

    list.bones[1].translation.x = f32::NAN;
    let error = device.submit(&list).unwrap_err().to_string();
    assert!(error.starts_with("command 6 (skinned \"giant 7\"): a bone is out of range"), "{error}");
}

#[test]
fn a_list_that_skips_labels_is_otherwise_the_same() {
    let mut skipping = CommandList::default();
    skipping.labels.set_recording(false);
    let empty = skipping.labels.clone();
    skipping.clear();
    let skipping = labelled(&mut Device::new(Recorder::default()), skipping);
    assert_eq!(skipping, CommandList { labels: empty, ..sample().1 });
}

#[test]
fn what_is_made_from_a_draw_is_named_after_it() {
    let (_, mut list) = sample();
    for (original, detail, expected) in
        [(6, Some("fur"), "giant 7 fur"), (2, None, "cell 12,-4 near"), (7, Some("fur"), "")]
    {
        let Command::Draw(Draw { material, shape }) = list.commands[original] else { panic!() };
        list.label_like(&shape, detail);
        list.geometry(material, [FrameVertex::default()], [0; 3]);
        assert_eq!(words(&list).last().unwrap(), expected);
    }
}

#[test]
fn a_label_is_one_short_line() {
    let (_, mut list) = sample();
    let long = "é".repeat(10_000);
    list.label(DrawLabel::new("a\n\0\u{1b}[2J\u{202e}<b>").with_detail(&long));
    list.geometry(Material::default(), [FrameVertex::default()], [0; 3]);
    assert_eq!(words(&list).last().unwrap(), &format!("a���[2J�<b> {}", "é".repeat(32)));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1000, ..seeded() })]

    /// The tuples are the encoding of `DrawLabels`, with numbers that no list would write.
    #[test]
    fn any_stored_labels_are_short_lines(
        entries in prop::collection::vec((any::<[bool; 4]>(), (0..400u32, any::<u8>()), (0..400u32, any::<u8>())), 0..6),
        text in "[a-zé\\n\\x00\\x1b漢]{0,300}",
    ) {
        let entries: Vec<_> = entries.into_iter().map(|(starts, name, detail)| (starts.map(u32::from), name, 0u8, detail)).collect();
        let labels = postcard::from_bytes(&postcard::to_allocvec(&(entries, text)).unwrap()).unwrap();
        for label in words(&CommandList { labels, ..sample().1 }) {
            prop_assert!(label.chars().count() <= 2 * DrawLabel::MAX_TEXT + 1);
            prop_assert!(!label.contains(char::is_control));
        }
    }
}
