//! The comparer on scenes with 16-bit dither and a shift of a sixteenth of a pixel.

use grapnel_conformance::{Figures, SizeMismatch, Tolerance, compare};
use grapnel_hal::glam::vec3;
use grapnel_hal::*;
use grapnel_soft::Soft;
use proptest::prelude::*;

const SIZE: Size = Size::new(480, 272);

#[derive(Clone, Copy, PartialEq)]
enum Change {
    None,
    NoObject,
    NoWire,
    Tint,
}

/// Sixty triangles on a gradient, under a 4 × 4 object and a wire 100 pixels long.
fn scene(seed: u32, shift: f32, change: Change) -> Image {
    let mut state = seed;
    let mut below = |end: u32| {
        state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (state >> 8) % end
    };
    let mut quads = vec![Quad::filled([-1.0, -1.0, 481.0, 273.0], Color::rgb(50, 70, 90))];
    quads[0].0[1].color = Color::rgb(90, 70, 40);
    for _ in 0..60 {
        let (x, y, color) = (below(480), below(272), Color::from([0; 4].map(|_| 30 + below(70) as u8)));
        let [a, b, c] =
            [(); 3].map(|()| vec3((x + below(120)) as f32 - 60.0, (y + below(120)) as f32 - 60.0, 0.0));
        quads.push(Quad([a, b, c, c].map(|position| FrameVertex {
            position,
            color,
            ..FrameVertex::default()
        })));
    }
    quads
        .extend((change != Change::NoObject).then(|| Quad::filled([100.0, 50.0, 104.0, 54.0], Color::BLACK)));
    quads
        .extend((change != Change::NoWire).then(|| Quad::filled([200.0, 150.0, 300.0, 151.0], Color::BLACK)));
    for corner in quads.iter_mut().flat_map(|quad| &mut quad.0) {
        corner.position += vec3(shift, shift, 0.0);
        corner.color.r += if change == Change::Tint { 3 } else { 0 };
    }
    let mut list = CommandList::default();
    list.target(Target::new(SIZE, Color::BLACK));
    list.quads(Material::default(), SIZE.into(), quads);
    // The shifted picture has its dither in another phase, as a rotated frame buffer would.
    let ColorDepth::Rgb565 { mut dither } = ColorDepth::DITHERED else { unreachable!() };
    dither.rotate_left(usize::from(shift != 0.0));
    let precision = Precision { color: ColorDepth::Rgb565 { dither }, ..Precision::FULL };
    let mut device = Device::new(Soft::like(&Capabilities { precision, ..Capabilities::full("") }));
    device.submit(&list).unwrap();
    device.picture([Screen::Main]).unwrap()
}

/// The figures of ten scenes, each with its verdict checked.
fn figures(change: Change) -> impl Iterator<Item = Figures> {
    (0..10).map(move |seed| {
        let (reference, result) = (scene(seed, 0.0, Change::None), scene(seed, 1.0 / 16.0, change));
        let comparison = compare(&reference, &result, &Tolerance::DEFAULT).unwrap();
        assert_eq!(comparison.passes(), change == Change::None, "seed {seed}: {}", comparison.figures);
        comparison.figures
    })
}

#[test]
fn edges_and_dither_are_forgiven() {
    assert!(figures(Change::None).all(|figures| figures.differing > 50_000 && figures.largest > 50));
}

#[test]
fn a_missing_object_is_a_blob_of_sixteen() {
    assert!(figures(Change::NoObject).all(|f| (f.blob, f.block, f.blob_at) == (16, 4, [100, 50])));
}

#[test]
fn a_missing_wire_is_a_blob_of_its_length() {
    assert!(figures(Change::NoWire).all(|figures| (100..105).contains(&figures.blob)));
}

#[test]
fn a_tint_is_a_bias() {
    assert!(figures(Change::Tint).all(|figures| (figures.bias[0] - 6.0).abs() < 0.5));
}

#[test]
fn scattered_faults_add_up() {
    let grey = Image::new(SIZE, Color::NEUTRAL);
    let specks =
        Image::from_fn(SIZE, |x, y| Color::rgb(if x % 8 + y % 8 == 0 { 160 } else { 128 }, 128, 128));
    let comparison = compare(&grey, &specks, &Tolerance::DEFAULT).unwrap();
    assert_eq!(comparison.faults(), ["1.56% of the pixels are bad"]);
    let heat = comparison.heat_map();
    assert!(heat[(8, 8)].r == 255 && heat[(9, 8)].r < 64);
}

#[test]
fn the_heat_map_is_reddest_where_worst_and_forgives_no_bias_that_fails() {
    let grey = Image::new(SIZE, Color::rgb(20, 20, 20));
    let heat = |result: Image| compare(&grey, &result, &Tolerance::DEFAULT).unwrap().heat_map();
    let mut specks = grey.clone();
    specks.pixels_mut()[..3].copy_from_slice(&[255, 40, 24].map(|level| Color::rgb(level, 20, 20)));
    let [worst, bad, forgiven] = [0, 1, 2].map(|x| heat(specks.clone())[(x, 0)]);
    assert!(worst.r == 255 && bad.r == 255 && worst.g < bad.g && bad.g < 64 && forgiven.b > forgiven.r);

    let [slight, biased] = [21, 24].map(|level| heat(Image::new(SIZE, Color::rgb(20, level, 20)))[(0, 0)]);
    assert!(slight.b > slight.r && biased.r > 128 && biased.b == 0, "{slight} {biased}");
}

#[test]
fn sizes_must_match() {
    let (a, b) = (Image::new(SIZE, Color::BLACK), Image::new(Size::new(2, 3), Color::BLACK));
    assert_eq!(compare(&a, &b, &Tolerance::DEFAULT).err(), Some(SizeMismatch(SIZE, b.size())));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn it_is_symmetric_and_follows_the_definition(width in 1..7u32, levels in prop::collection::vec((0..40u8, 0..40u8), 42)) {
        let size = Size::new(width, 42 / width);
        let [a, b] = [0, 1].map(|side| Image::from_fn(size, |x, y| {
            Color::rgb(0, <[u8; 2]>::from(levels[(y * width + x) as usize])[side], 0)
        }));
        let places = || (0..size.height).flat_map(|y| (0..width).map(move |x| (x, y)));
        let strays = |own: &Image, other: &Image, (x, y): (u32, u32)| {
            let near = || places().filter(|at| at.0.abs_diff(x) <= 1 && at.1.abs_diff(y) <= 1).map(|at| other[at].g);
            near().all(|level| own[(x, y)].g > level + 10) || near().all(|level| own[(x, y)].g + 10 < level)
        };
        let bad = places().filter(|&at| strays(&a, &b, at) || strays(&b, &a, at)).count() as u32;
        let [forth, back] = [(&a, &b), (&b, &a)].map(|(a, b)| compare(a, b, &Tolerance::DEFAULT).unwrap().figures);
        prop_assert_eq!(forth.bad, bad);
        prop_assert_eq!(forth, Figures { bias: back.bias.map(|bias| -bias), ..back });
    }
}
