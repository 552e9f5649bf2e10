//! The same frame, drawn in different ways.

use std::num::NonZeroUsize;

use grapnel_soft::InstructionSet;

use super::plain::Plain;
use super::*;

type Scene = fn(u64, &mut Device) -> CommandList;

const SCENES: [Scene; 3] = [scenes::frame, scenes::styled_frame, scenes::extreme_frame];

fn draw(backend: impl Backend + 'static, scene: Scene, seed: u64) -> (Image, FrameStats) {
    let mut device = Device::new(backend);
    let list = scene(seed, &mut device);
    let stats = device.submit(&list).unwrap();
    (device.picture([Screen::Main]).unwrap(), stats)
}

fn seeded(seed: u64) -> Capabilities {
    capabilities(scenes::precision(&mut Random(seed << 32)))
}

/// FNV-1a.
fn hash(bytes: &[u8]) -> u32 {
    bytes.iter().fold(0x811c_9dc5, |hash, &byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}

#[test]
fn frames_match_the_plain_renderer() {
    for seed in 0..72 {
        let scene = if seed < 48 { scenes::frame } else { scenes::styled_frame };
        let capabilities = seeded(seed);
        let (fast, stats) = draw(Soft::like(&capabilities), scene, seed);
        let (plain, expected) = draw(Plain::new(capabilities.clone()), scene, seed);
        // Each blended layer may round the other way, and a last bit can tip an edge, a texel or a level.
        let step = if capabilities.precision.color == ColorDepth::Rgb8 && seed < 48 { 3 } else { 9 };
        let pairs = || fast.pixels().iter().zip(plain.pixels());
        let apart = pairs().filter(|&(&a, &b)| distance(a, b) > step).count();
        let bias: f32 = pairs().map(|(a, b)| (a.to_vec3() - b.to_vec3()).element_sum() * 85.0).sum();
        let area = fast.size().area();
        assert!(apart * 100 <= area, "seed {seed}: {apart} of {area} pixels differ");
        assert!(bias.abs() < 0.3 * area as f32, "seed {seed}: the mean differs by {}", bias / area as f32);
        assert_eq!((stats.draws, stats.triangles), (expected.draws, expected.triangles));
        let [fragments, expected] = [stats, expected].map(|stats| stats.fragments.unwrap());
        assert!(fragments.abs_diff(expected) * 1000 <= expected, "seed {seed}: {fragments}, not {expected}");
    }
}

#[test]
fn bits_depend_on_neither_threads_nor_instructions() {
    for (scene, seed) in (0..24).flat_map(|seed| SCENES.map(|scene| (scene, seed))) {
        let on = |threads, instructions| {
            let soft = Soft::like(&seeded(seed)).with_threads(NonZeroUsize::new(threads).unwrap());
            draw(soft.with_instruction_set(instructions), scene, seed)
        };
        let expected = on(1, InstructionSet::best());
        assert_eq!(on(5, InstructionSet::best()), expected, "seed {seed} on 5 threads");
        for instructions in InstructionSet::available() {
            assert_eq!(on(2, instructions), expected, "seed {seed} with {}", instructions.name());
        }
    }
}

/// A change here changes what every backend is compared with: make it on purpose.
#[test]
fn pictures_keep_their_hashes() {
    let hashes = [0, 1, 2, 3, 4, 5, 6, 7]
        .map(|seed| hash(draw(Soft::like(&seeded(seed)), scenes::frame, seed).0.bytes()));
    assert_eq!(
        hashes,
        [0x6e206d98, 0xf15c9922, 0x5d099e59, 0x57cc362c, 0x30345d1c, 0xf6500112, 0x30032038, 0xa30f8e16]
    );
}

/// No processor has the instructions of both x86-64 and ARM, so those are compared through hashes.
#[test]
fn bits_are_the_same_on_every_architecture() {
    let hashes = SCENES.map(|scene| {
        let frame_hash = |seed| {
            let (image, stats) = draw(Soft::like(&seeded(seed)), scene, seed);
            let hash = hash(image.bytes()) ^ stats.fragments.unwrap() as u32;
            println!("seed {seed}: {hash:08x}");
            hash
        };
        hash(&(0..100).map(frame_hash).flat_map(u32::to_le_bytes).collect::<Vec<_>>())
    });
    assert_eq!(hashes, [0xe53f0ee3, 0x9cb511ab, 0x04708eed], "{hashes:#010x?}");
}

#[test]
fn a_frame_does_not_depend_on_those_before_it() {
    let mut device = Device::new(Soft::new());
    for seed in 0..24 {
        let list = scenes::frame(seed, &mut device);
        device.submit(&list).unwrap();
        assert_eq!(device.backend().picture(Screen::Main), &draw(Soft::new(), scenes::frame, seed).0);
    }
}

#[test]
fn like_adopts_all_but_layouts_and_formats() {
    let other = Capabilities {
        layouts: VertexLayout::ALL,
        limits: Limits::CORE,
        features: Features::STEREO,
        ..seeded(1)
    };
    let own = Soft::like(&other).capabilities().clone();
    assert_eq!((own.features, own.limits, own.precision), (other.features, other.limits, other.precision));
    assert_eq!(own.layouts, Soft::new().capabilities().layouts);
}
