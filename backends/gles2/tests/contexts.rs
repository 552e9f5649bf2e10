//! What the conformance suite cannot see: several contexts on one thread, and the calls that are spared.

#![cfg(feature = "egl")]

use grapnel_hal::*;

const SIZE: Size = Size::new(16, 16);

/// A device, and a list that fills it with a texture of `color` in `strips` draws.
fn painter(color: Color, strips: u32) -> (Device<Box<dyn Backend>>, CommandList) {
    let mut device = Device::new((grapnel_gles2::DRIVER.open)().expect("an EGL device"));
    let texture = Texture::encode(TextureFormat::Rgba8, &[Image::new(SIZE, color)]).unwrap();
    let material = Material::textured(device.create_texture(texture).unwrap());
    let mut list = CommandList::default();
    list.target(Target::new(SIZE, Color::BLACK));
    list.view(View::overlay(SIZE));
    for strip in 0..strips {
        let [top, bottom] = [strip, strip + 1].map(|edge| (edge * SIZE.height / strips) as f32);
        list.geometry(material, Quad::filled([0.0, top, 16.0, bottom], Color::NEUTRAL).0, Quad::INDICES);
    }
    (device, list)
}

#[test]
fn contexts_that_share_a_thread_keep_their_own_objects() {
    let colors = [Color::rgb(100, 0, 0), Color::rgb(0, 100, 0), Color::rgb(0, 0, 100)];
    let mut painters = Vec::from(colors.map(|color| painter(color, 1)));
    while !painters.is_empty() {
        for (device, list) in &mut painters {
            device.submit(list).unwrap();
        }
        for ((device, _), color) in painters.iter_mut().zip(colors) {
            assert_eq!(device.picture([Screen::Main]).unwrap(), Image::new(SIZE, color));
        }
        painters.pop();
    }
}

#[test]
fn draws_that_look_alike_change_no_state() {
    let [one, many] = [1, 8].map(|strips| {
        let (mut device, list) = painter(Color::WHITE, strips);
        device.submit(&list).unwrap()
    });
    assert_eq!((many.draws, many.triangles, many.state_changes), (8, 16, one.state_changes));
}
