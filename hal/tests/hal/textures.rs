//! The texture codec and resampling.

use std::collections::BTreeSet;

use grapnel_hal::*;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use crate::{gradient, seeded};

fn size() -> impl Strategy<Value = Size> {
    (3..7u32, 3..7u32).prop_map(|(across, down)| Size::new(1 << across, 1 << down))
}

fn bc1_block(block: &[u8]) -> Image {
    TextureFormat::Bc1Morton.decode(Size::new(4, 4), block, &[])
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn colours_that_a_format_holds_survive_it(format in select(TextureFormat::ALL), size in size(), seed: u32) {
        // Two colours whose channels are all 0 or 255 are exact in every format.
        let noise = |x: u32, y: u32| (x * 977 + y * 131_071).wrapping_add(seed).wrapping_mul(0x9e37_79b9) >> 31;
        let level = |n| Image::from_fn(size.mip(n), |x, y| [Color::rgb(255, 0, 0), Color::rgb(0, 255, 255)][noise(x, y) as usize]);
        let levels: Vec<_> = (0..Texture::max_levels(size)).map(level).collect();
        let texture = Texture::encode(format, &levels).unwrap();
        texture.validate(&Limits::CORE).unwrap();
        prop_assert_eq!(texture.decode(), levels);
    }

    #[test]
    fn every_texel_has_a_place_of_its_own(format in select(TextureFormat::ALL), size in size()) {
        let places: BTreeSet<_> = (0..size.area() as u32).map(|i| format.element(size, i % size.width, i / size.width)).collect();
        prop_assert_eq!(places.len(), size.area() / if format == TextureFormat::Bc1Morton { 16 } else { 1 });
    }

    #[test]
    fn bc1_decodes_as_an_independent_library_does(block in vec(any::<u8>(), 8)) {
        let mut expected = [0; 64];
        texpresso::Format::Bc1.decompress(&block, 4, 4, &mut expected);
        prop_assert_eq!(bc1_block(&block).bytes().to_vec(), expected);
    }

    #[test]
    fn resampling_keeps_a_flat_colour(color: [u8; 4], from in [1..40u32, 1..40], to in [1..40u32, 1..40]) {
        let (from, to) = (Size::new(from[0], from[1]), Size::new(to[0], to[1]));
        prop_assert_eq!(Image::new(from, color.into()).resized(to), Image::new(to, color.into()));
    }
}

#[test]
fn tiled_formats_order_texels_as_documented() {
    let size = Size::new(32, 16);
    let elements =
        |format: TextureFormat, texels: [(u32, u32); 4]| texels.map(|(x, y)| format.element(size, x, y));
    assert_eq!(
        elements(TextureFormat::Indexed8Swizzled, [(15, 0), (0, 1), (16, 0), (0, 8)]),
        [15, 16, 128, 256]
    );
    assert_eq!(elements(TextureFormat::Rgb565Tiled, [(0, 15), (1, 15), (0, 14), (8, 7)]), [0, 1, 2, 320]);
    assert_eq!(elements(TextureFormat::Bc1Morton, [(0, 4), (4, 0), (0, 8), (16, 0)]), [1, 2, 4, 16]);
}

#[test]
fn bc1_fits_better_than_a_range_fit_and_keeps_holes() {
    let noise = |x: u32, y: u32| ((x * 7919 + y * 104_729).wrapping_mul(0x9e37_79b9) >> 27) as u8;
    let image = Image::from_fn(Size::new(64, 64), |x, y| {
        Color::rgb(x as u8 * 3 + noise(x, y), 60 + noise(x, y) * 2, y as u8 * 2)
    });
    let error = |decoded: &[u8]| {
        decoded.iter().zip(image.bytes()).map(|(a, b)| u64::from(a.abs_diff(*b)).pow(2)).sum::<u64>()
    };
    let (mut blocks, mut theirs) = (vec![0; 2048], vec![0; 64 * 64 * 4]);
    let params = texpresso::Params { algorithm: texpresso::Algorithm::RangeFit, ..Default::default() };
    texpresso::Format::Bc1.compress(image.bytes(), 64, 64, params, &mut blocks);
    texpresso::Format::Bc1.decompress(&blocks, 64, 64, &mut theirs);
    let round_trip = |image: &Image| {
        Texture::encode(TextureFormat::Bc1Morton, std::slice::from_ref(image)).unwrap().decode().remove(0)
    };
    assert!(error(round_trip(&image).bytes()) < error(&theirs));

    let holed =
        Image::from_fn(image.size(), |x, y| image[(x, y)].with_alpha(if x % 3 == y % 2 { 0 } else { 255 }));
    assert!(round_trip(&holed).pixels().iter().zip(holed.pixels()).all(|(a, b)| a.a == b.a));
}

#[test]
fn a_hidden_colour_does_not_leak_into_the_next_level() {
    let keyed = Image::from_fn(Size::new(2, 2), |x, _| {
        [Color::rgb(10, 200, 30), Color::rgba(255, 0, 255, 0)][x as usize]
    });
    assert_eq!(keyed.halved().pixels(), [Color::rgba(10, 200, 30, 128)]);
}

#[test]
fn a_large_texture_shrinks_by_dropping_levels_or_else_by_resampling() {
    let mips = gradient(Size::new(32, 64)).into_mips();
    let shrunk =
        |levels| Texture::encode(TextureFormat::Rgba8, levels).unwrap().shrunk_to(32).unwrap().decode();
    assert_eq!(shrunk(&mips), mips[1..]);
    assert_eq!(shrunk(&mips[..1]), [mips[0].resized(Size::new(32, 32))]);
}

#[test]
fn shapes_that_some_device_cannot_sample_are_refused() {
    let refused = |format, levels: &[Image]| Texture::encode(format, levels).unwrap_err().to_string();
    let small = gradient(Size::new(8, 8));
    assert!(refused(TextureFormat::Rgba8, &[gradient(Size::new(300, 200))]).contains("power of two"));
    assert!(refused(TextureFormat::Rgba8, &[small.clone(), small.halved()]).contains("level count"));
    let colorful = Image::from_fn(Size::new(32, 32), |x, y| Color::rgb(x as u8, y as u8, 0));
    assert!(refused(TextureFormat::Indexed8, &[colorful]).contains("256 colours"));
}
