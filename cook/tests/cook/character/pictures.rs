//! Pictures as people save them, and pictures that give no model.

use std::io::Cursor;

use grapnel_cook::character::{self, Cause, Edge, Options, PictureError};
use image::codecs::jpeg::JpegEncoder;
use image::{DynamicImage, ImageEncoder, ImageFormat, Rgba, RgbaImage, imageops};
use proptest::prelude::*;

use super::drawing::{HAIR, Person, clear, wall};
use super::{figure_of, vertices_of, world_of};

fn busy() -> RgbaImage {
    RgbaImage::from_fn(400, 360, |x, y| {
        let [red, green, blue, _] =
            ((x / 13 * 71 + y / 11 * 997).pow(2) % 65_521).wrapping_mul(0x9e37_79b9).to_be_bytes();
        Rgba([red, green, blue, 255])
    })
}

/// A JPEG that lies on its side, whose EXIF data says so and ends in a secret.
fn phone_photo() -> Vec<u8> {
    let lying = DynamicImage::from(imageops::rotate270(&Person::USUAL.on(wall()))).into_rgb8();
    let mut jpeg = Vec::new();
    let mut encoder = JpegEncoder::new_with_quality(&mut jpeg, 85);
    encoder
        .set_exif_metadata(b"II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0\x06\0\0\0\0\0\0\0my home".into())
        .unwrap();
    encoder.encode_image(&lying).unwrap();
    jpeg
}

#[test]
fn a_wall_with_a_shadow_or_a_mask_gives_the_figure_that_alpha_does() {
    let reach = |model| {
        vertices_of(&world_of(&model)).iter().map(|vertex| vertex.position.abs()).reduce(|a, b| a.max(b))
    };
    let expected = reach(figure_of(Person::USUAL)).unwrap();
    let mut inverted = Person::USUAL.on(clear());
    inverted.pixels_mut().for_each(|pixel| *pixel = Rgba([!pixel[3], !pixel[3], !pixel[3], 255]));
    let photo = character::decode(&phone_photo()).unwrap();
    for (picture, mask) in [(photo, None), (Person::USUAL.on(busy()), Some(&inverted))] {
        let model = character::figure(&picture, Options { mask, ..Options::default() }).unwrap();
        assert!(model.overlap() > 0.9 && model.warnings().is_empty());
        assert!(!model.to_glb().windows(7).any(|bytes| bytes == b"my home"));
        assert!(reach(model).unwrap().distance(expected) < 0.03);
    }
}

#[test]
fn white_shoes_that_are_lost_on_a_white_floor_get_a_warning() {
    let dark_shoes = Person::USUAL.on(RgbaImage::from_pixel(400, 360, Rgba([240, 240, 240, 255])));
    let is_shoe = |x: u32, y: u32| y > 300 && dark_shoes[(x, y)].0[..3] == HAIR;
    // Only the line of each sole tells them from the floor.
    let white_shoes = RgbaImage::from_fn(400, 360, |x, y| match is_shoe(x, y) {
        true if is_shoe(x, y + 2) => Rgba([241, 241, 241, 255]),
        true => Rgba([222, 222, 222, 255]),
        false => dark_shoes[(x, y)],
    });
    let warns = [&dark_shoes, &white_shoes].map(|picture| {
        let warnings = character::figure(picture, Options::default()).unwrap().warnings();
        warnings.iter().any(|warning| warning.contains("shoes"))
    });
    assert_eq!(warns, [false, true]);
}

#[test]
fn png_and_webp_are_read_and_other_files_are_named() {
    let mut png = Cursor::new(Vec::new());
    DynamicImage::from(wall()).into_rgb16().write_to(&mut png, ImageFormat::Png).unwrap();
    assert!(character::decode(png.get_ref()).unwrap() == wall());
    let mut webp = Vec::new();
    image_webp::WebPEncoder::new(&mut webp).encode(&wall(), 400, 360, image_webp::ColorType::Rgba8).unwrap();
    assert!(character::decode(&webp).unwrap() == wall());

    for file in [png.get_ref(), &webp, &phone_photo()] {
        assert!(matches!(character::decode(&file[..file.len() * 3 / 4]), Err(PictureError::Damaged(_))));
    }
    assert!(matches!(character::decode(b"\0\0\0\x18ftypheic"), Err(PictureError::Heif)));
    assert!(matches!(character::decode(b""), Err(PictureError::Unknown)));
}

#[test]
fn a_refusal_says_why_and_shows_the_cut_out() {
    let drawn = |mut picture: RgbaImage, places: &[[f32; 2]], height| {
        places.iter().for_each(|&feet| Person::USUAL.draw(&mut picture, feet, height));
        picture
    };
    let mut above_the_knees = Person::USUAL.on(clear());
    imageops::replace(&mut above_the_knees, &clear(), 0, 240);
    for (picture, cause) in [
        (wall(), Cause::Nothing),
        (Person::USUAL.on(busy()), Cause::Cluttered),
        (drawn(wall(), &[[110.0, 330.0], [290.0, 330.0]], 260.0), Cause::Several(2)),
        (drawn(clear(), &[[150.0, 330.0], [250.0, 330.0]], 300.0), Cause::Several(2)),
        (drawn(wall(), &[[200.0, 430.0]], 400.0), Cause::CutOff(Edge::Bottom)),
        (drawn(clear(), &[[200.0, 340.0]], 370.0), Cause::CutOff(Edge::Top)),
        (above_the_knees, Cause::CutOff(Edge::Bottom)),
        (drawn(clear(), &[[200.0, 200.0]], 30.0), Cause::TooSmall),
    ] {
        let refusal = character::figure(&picture, Options::default()).err();
        assert_eq!(refusal.map(|refusal| (refusal.cause, refusal.preview.is_some())), Some((cause, true)));
    }
    let square = RgbaImage::new(8, 80);
    for (options, cause) in [
        (Options { mask: Some(&square), ..Options::default() }, Cause::MaskShape),
        (Options { height: Some(0.0), ..Options::default() }, Cause::Size(0.0)),
    ] {
        assert_eq!(character::figure(&wall(), options).err().unwrap().cause, cause);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 12, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn a_defaced_picture_is_refused_or_gives_a_model_that_loads(
        blots in prop::collection::vec((100..300u32, 0..360u32, 1..90u32, 1..90u32, any::<bool>()), 1..5),
    ) {
        let mut picture = Person::USUAL.on(clear());
        for (x, y, width, height, is_opaque) in blots {
            let blot = RgbaImage::from_pixel(width, height, Rgba([90, 90, 90, 255 * u8::from(is_opaque)]));
            imageops::replace(&mut picture, &blot, x.into(), y.into());
        }
        if let Ok(model) = character::figure(&picture, Options::default()) {
            prop_assert!(model.overlap() >= 0.8);
            prop_assert!(vertices_of(&world_of(&model)).iter().all(|vertex| vertex.position.is_finite()));
        }
    }
}
