//! Capture files and their replay.

use grapnel_hal::*;
use proptest::prelude::*;
use proptest::sample::Index;

use crate::{every_command, seeded, triangle};

fn sample() -> Capture {
    let mut device = Device::new(Recorder::default());
    let list = every_command(&mut device);
    device.capture(&list).unwrap()
}

#[test]
fn a_format_1_file_opens_whole() {
    assert_eq!(Capture::decode(include_bytes!("format-1.cap")), Ok(sample()));
}

/// The body of a format 2 file that holds `capture`.
fn as_format_2(capture: &Capture) -> Vec<u8> {
    fn encoded(value: impl serde::Serialize) -> Vec<u8> {
        postcard::to_allocvec(&value).unwrap()
    }
    let mut body = encoded(capture.steps.len());
    for step in &capture.steps {
        let Step::Submit(list) = step else {
            body.extend(encoded(step));
            continue;
        };
        let mut commands = Vec::new();
        for command in &list.commands {
            match *command {
                Command::Target(Target { screen, size, multisample, clear, canvas }) => {
                    commands.push(encoded((0u8, screen, size, multisample, clear)));
                    commands.extend(canvas.map(|canvas| encoded((6u8, canvas))));
                }
                Command::Picks(picks) => commands.push(encoded((7u8, picks))),
                other => commands.push(encoded(other)),
            }
        }
        body.extend(encoded((4u8, commands.len())));
        body.extend(commands.concat());
        body.extend(encoded((&list.ranges, &list.bones, &list.vertices, &list.indices, &list.picks)));
    }
    body
}

#[test]
fn format_2_files_open_whole() {
    let files: [(&[u8], &str); 3] = [
        (include_bytes!("format-2-canvas.cap"), ", dithered to 15 bits"),
        (include_bytes!("format-2-picks.cap"), "picked triangles of mesh"),
        (include_bytes!("format-2-style.cap"), "snap to"),
    ];
    for (file, words) in files {
        assert_eq!(file[8], 2);
        let capture = Capture::decode(file).unwrap();
        assert!(capture.to_string().contains(words), "{capture}");
        assert_eq!(as_format_2(&capture), file[16..]);
        capture.play(&mut Device::new(Recorder::default())).unwrap();
        assert_eq!(Capture::decode(&capture.encode()), Ok(capture));
    }
}

#[test]
fn replay_uses_the_device_s_own_handles_and_leaves_nothing_behind() {
    let mut device = Device::new(Recorder::default());
    let other = device.create_mesh(triangle(VertexLayout::Static16)).unwrap();
    let mesh = sample().replay(&mut device, |device, list| {
        let mesh = *list.clone().commands[2].mesh_mut().unwrap();
        assert_eq!(device.mesh(mesh), Some(&triangle(VertexLayout::Static12)));
        Ok(mesh)
    });
    assert!(device.mesh(mesh.unwrap()).is_none() && device.mesh(other).is_some());
}

#[test]
fn other_files_and_versions_are_told_apart() {
    let mut bytes = sample().encode();
    bytes[8] = 4;
    assert_eq!(Capture::decode(&bytes), Err(CaptureError::Version(4)));
    assert_eq!(Capture::decode(b"\x89PNG\r\n\x1a\n........"), Err(CaptureError::NotACapture));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, ..seeded() })]

    #[test]
    fn a_cut_or_changed_file_is_refused(at: Index, flip in 1..=255u8) {
        let mut bytes = sample().encode();
        let at = at.index(bytes.len());
        prop_assert!(Capture::decode(&bytes[..at]).is_err());
        bytes[at] ^= flip;
        prop_assert!(Capture::decode(&bytes).is_err());
    }

    /// With the checksum bypassed, only validation stands between the bytes and the backend.
    #[test]
    fn whatever_decodes_replays_without_a_panic_or_a_leak(at: Index, byte: u8) {
        let mut body = sample().encode().split_off(16);
        *at.get_mut(&mut body) = byte;
        if let Ok(capture) = postcard::from_bytes::<Capture>(&body) {
            let mut device = Device::new(Recorder::default());
            _ = capture.replay(&mut device, |_, _| Ok(()));
            let count = |kind: fn(&Step) -> bool| device.backend().capture.steps.iter().filter(|step| kind(step)).count();
            prop_assert!(count(|s| matches!(s, Step::DestroyTexture(_))) == count(|s| matches!(s, Step::SetTexture(..))));
        }
    }
}
