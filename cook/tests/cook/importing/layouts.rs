//! One map in each layout that compilers write, and with each way to store its light.

use std::fs;

use bytemuck::cast_slice;

use super::maps::{map, map_with, miptex, read_map};
use super::*;

const TEXTURES: usize = 2;
const VERTICES: usize = 3;
const NODES: usize = 5;
const FACES: usize = 7;
const LIGHTING: usize = 8;
const CLIP_NODES: usize = 9;
const LEAVES: usize = 10;
const EDGES: usize = 12;
const MODELS: usize = 14;

pub fn words(numbers: &[i32]) -> Vec<u8> {
    cast_slice(numbers).to_vec()
}

pub fn floats(numbers: &[f32]) -> Vec<u8> {
    cast_slice(numbers).to_vec()
}

/// A map, taken apart.
#[derive(Clone)]
pub struct Parts {
    signature: [u8; 4],
    /// What follows the header.
    extra: Vec<u8>,
    pub lumps: Vec<Vec<u8>>,
    bspx: Vec<(&'static str, Vec<u8>)>,
}

impl Parts {
    pub fn of(map: &[u8]) -> Self {
        let places = map[4..124].chunks(8).map(bytemuck::pod_read_unaligned::<[u32; 2]>);
        let lumps = places.map(|[start, len]| map[start as usize..][..len as usize].to_vec()).collect();
        Self { signature: *map.first_chunk().unwrap(), extra: Vec::new(), lumps, bspx: Vec::new() }
    }

    fn floor(version: u32) -> Self {
        Self::of(&map(version, &[miptex("floor", Some(1))]))
    }

    /// Its lumps lie in reverse order, with no regard for alignment.
    pub fn bytes(&self) -> Vec<u8> {
        let mut file = [&self.signature[..], &[0; 120], &self.extra].concat();
        for (index, lump) in self.lumps.iter().enumerate().rev() {
            file.push(0);
            let place = words(&[file.len() as i32, lump.len() as i32]);
            file[4 + 8 * index..][..8].copy_from_slice(&place);
            file.extend(lump);
        }
        file.resize(file.len().next_multiple_of(4), 0);
        let mut start = file.len() + 8 + 32 * self.bspx.len();
        file.extend([b"BSPX", &words(&[self.bspx.len() as i32])[..]].concat());
        for (name, lump) in &self.bspx {
            file.extend(format!("{name:\0<24}").bytes().chain(words(&[start as i32, lump.len() as i32])));
            start += lump.len();
        }
        file.extend(self.bspx.iter().flat_map(|(_, lump)| lump));
        file
    }

    fn with(mut self, lump: usize, bytes: Vec<u8>) -> Self {
        self.lumps[lump] = bytes;
        self
    }

    fn with_bspx(mut self, name: &'static str, bytes: Vec<u8>) -> Self {
        self.bspx.push((name, bytes));
        self
    }

    fn with_wide_clip_nodes(self) -> Self {
        self.with(CLIP_NODES, words(&[1, 1, -2, 2, -2, -1]))
    }

    /// With 32-bit indices, and boxes of so many words.
    fn widened(self, signature: &[u8; 4], box_words: usize) -> Self {
        let bounds = &[0; 6][..box_words];
        Self { signature: *signature, ..self }
            .with_wide_clip_nodes()
            .with(NODES, words(&[&[0, -2, -1], bounds, &[0, 1]].concat()))
            .with(LEAVES, words(&[&[-2, -1], bounds, &[0; 3], &[-1, 0], bounds, &[0; 3]].concat()))
            .with(FACES, words(&[0, 0, 0, 4, 0, -256, 0]))
            .with(EDGES, words(&[0, 1, 1, 2, 2, 3, 3, 0]))
    }

    fn extended(self) -> Self {
        Self { extra: [&b"XASH\x04\0\0\0"[..], &[0; 96]].concat(), ..self }
    }

    /// Asserts that it gives the same world as `other`.
    #[track_caller]
    fn is_read_as(&self, other: &Self) {
        let [own, other] = [self, other].map(|parts| format!("{:?}", read_map(&parts.bytes()).unwrap().0));
        assert!(own == other);
    }

    /// The light along the floor's edges at X = 0 and X = 64, and the warnings.
    fn light(&self) -> ([[u8; 3]; 2], String) {
        let (world, notes) = read_map(&self.bytes()).unwrap();
        (ends(&world), notes)
    }
}

fn ends(world: &ir::World) -> [[u8; 3]; 2] {
    [0.0, 2.0].map(|x| {
        let vertex = world.patches[0].vertices.iter().find(|vertex| vertex.position.x == x).unwrap();
        *vertex.color.first_chunk().unwrap()
    })
}

/// A lightmap of `side` luxels a side, whose last column is `lit` and whose others are black.
fn lit_at_the_end(side: usize, lit: &[u8]) -> Vec<u8> {
    [&vec![0; lit.len() * (side - 1)], lit].concat().repeat(side)
}

const BLACK_TO_WHITE: [[u8; 3]; 2] = [[0; 3], [128; 3]];
const BLACK_TO_RED: [[u8; 3]; 2] = [[0; 3], [128, 0, 0]];
/// One, as a mantissa of 256 under an exponent of 16.
const FULL_RED: [u8; 4] = (16u32 << 27 | 256).to_le_bytes();

#[test]
fn bsp2_and_2psb_are_read_as_version_29() {
    let quake = Parts::floor(29);
    let (world, notes) = read_map(&quake.bytes()).unwrap();
    assert!(world.hull.is_some() && world.rooms.is_some() && notes.is_empty(), "{notes}");
    quake.clone().widened(b"BSP2", 6).is_read_as(&quake);
    quake.clone().widened(b"2PSB", 3).is_read_as(&quake);
}

#[test]
fn blue_shift_and_bsp30ext_are_read_as_version_30() {
    let goldsrc = Parts::floor(30);
    let mut swapped = goldsrc.clone();
    swapped.lumps.swap(0, 1);
    swapped.is_read_as(&goldsrc);
    goldsrc.clone().extended().is_read_as(&goldsrc);
    goldsrc.clone().extended().with_wide_clip_nodes().is_read_as(&goldsrc);
}

#[test]
fn hexen_2s_eight_hulls_are_read_as_quakes_four() {
    let quake = Parts::floor(29);
    let models = quake.lumps[MODELS].chunks(64).flat_map(|own| [&own[..52], &[0; 16], &own[52..]].concat());
    quake.clone().with(MODELS, models.collect()).is_read_as(&quake);
}

#[test]
fn quake_64_has_coloured_light_and_scaled_textures() {
    let texture = miptex("floor", Some(1));
    let texture = [&texture[..24], &words(&[1]), &texture[24..]].concat();
    let parts = Parts { signature: *b" 46Q", ..Parts::of(&map(29, &[texture])) };
    let (world, _) = read_map(&parts.with(LIGHTING, lit_at_the_end(5, &[0x80, 0])).bytes()).unwrap();
    assert_eq!(ends(&world), BLACK_TO_RED);
    let across = world.patches[0].vertices.iter().map(|vertex| vertex.uv.x);
    assert_eq!(across.clone().fold(f32::MIN, f32::max) - across.fold(f32::MAX, f32::min), 2.0);
}

#[test]
fn sixteen_bit_indices_count_on_past_32_767() {
    const UNUSED: usize = 40_000;
    let plain = Parts::floor(29);
    let far = |index: usize| (UNUSED + index) as u16;
    let after_unused = |size: usize, used: &[u8]| [&vec![0; UNUSED * size], used].concat();
    let mut large = plain
        .clone()
        .with(VERTICES, after_unused(12, &plain.lumps[VERTICES]))
        .with(EDGES, cast_slice(&[0, 1, 1, 2, 2, 3, 3, 0].map(far)).to_vec())
        .with(CLIP_NODES, after_unused(8, cast_slice(&[1, 0, far(1), 65_534, 2, 0, 65_534, 65_535])));
    large.lumps[MODELS][40..44].copy_from_slice(&words(&[UNUSED as i32]));
    large.is_read_as(&plain);
}

#[test]
fn an_empty_texture_slot_is_chequered_only_if_it_is_used() {
    let no_size = [&b"gone"[..], &[0; 36]].concat();
    Parts::of(&map(29, &[miptex("floor", Some(1)), no_size.clone()])).is_read_as(&Parts::floor(29));
    for lump in [Vec::new(), words(&[1, -1]), [words(&[1, 8]), no_size].concat()] {
        let (world, notes) = read_map(&Parts::floor(30).with(TEXTURES, lump).bytes()).unwrap();
        assert!(notes.contains("chequered"), "{notes}");
        assert_ne!(world.textures[0].image[(0, 0)], world.textures[0].image[(8, 0)]);
    }
}

#[test]
fn a_texture_is_taken_from_a_wad2_or_named_as_missing() {
    let texture = miptex("floor", Some(1));
    let len = texture.len() as i32;
    let entry = [&words(&[12, len, len, 0x44]), &texture[..16]].concat();
    let folder = folder_with("rooms.wad", &[b"WAD2", &words(&[1, 12 + len])[..], &texture, &entry].concat());
    fs::write(folder.path().join("palette.lmp"), [[0, 0, 255]; 256].concat()).unwrap();
    let [found, missing] = ["floor", "marble"].map(|name| {
        fs::write(folder.path().join("a.bsp"), map(29, &[miptex(name, None)])).unwrap();
        read(&folder.path().join("a.bsp"), &Options::default()).unwrap()
    });
    assert_eq!((found.0.textures[0].image[(0, 0)].0, &found.1[..]), ([0, 0, 255, 255], ""));
    assert!(missing.1.contains("chequers") && missing.1.contains("marble"), "{}", missing.1);
}

#[test]
fn a_quake_map_that_names_no_wad_is_chequered() {
    let [quake, goldsrc] = [29, 30].map(|version| {
        read_map(&Parts::of(&map(version, &[miptex("floor", None)])).with(0, b"{}".into()).bytes())
    });
    assert!(quake.unwrap().1.contains("chequers") && goldsrc.unwrap_err().contains("floor"));
}

#[test]
fn a_lightmap_has_the_scale_that_its_map_gives_it() {
    let fine = Parts::floor(29).with(LIGHTING, lit_at_the_end(9, &[128]));
    assert_ne!(fine.light().0, BLACK_TO_WHITE);
    assert_eq!(fine.clone().with_bspx("LMSHIFT", vec![3]).light(), (BLACK_TO_WHITE, String::new()));

    let mut keyed = fine.clone();
    keyed.lumps[0].splice(1..1, *b"\"_lightmap_scale\" \"8\"");
    assert_eq!(keyed.light().0, BLACK_TO_WHITE);

    let mut flagged = Parts::floor(30).extended().with(LIGHTING, lit_at_the_end(9, &[128; 3]));
    flagged.lumps[6][36] = 8;
    assert_eq!(flagged.light().0, BLACK_TO_WHITE);
}

#[test]
fn bspx_replaces_a_faces_offset_and_styles() {
    let switched_off = r#"{"classname" "light" "style" "40" "spawnflags" "1"}"#;
    let layers = [vec![9; 25], vec![99; 81], lit_at_the_end(9, &[128])].concat();
    let shifted = Parts::of(&map_with(29, &[miptex("floor", Some(1))], switched_off))
        .with(LIGHTING, layers)
        .with_bspx("LMSHIFT", vec![3])
        .with_bspx("LMOFFSET", words(&[25]));
    assert_eq!(shifted.clone().with_bspx("LMSTYLE", vec![40, 0, 255, 255]).light().0, BLACK_TO_WHITE);
    let wide = cast_slice(&[40u16, 255, u16::MAX]).to_vec();
    assert_eq!(shifted.with_bspx("LMSTYLE16", wide).light().0, BLACK_TO_WHITE);
}

#[test]
fn a_decoupled_lightmap_has_its_own_axes() {
    let backward = floats(&[-1.0 / 32.0, 0.0, 0.0, 2.0, 0.0, 1.0 / 32.0, 0.0, 0.0]);
    let parts = Parts::floor(29)
        .with(LIGHTING, [vec![77; 2], lit_at_the_end(3, &[128])].concat())
        .with_bspx("DECOUPLED_LM", [words(&[3 << 16 | 3, 2]), backward].concat());
    assert_eq!(parts.light().0, [[128; 3], [0; 3]]);
}

#[test]
fn bspx_colours_replace_the_light_or_stand_alone() {
    for (name, red) in [("RGBLIGHTING", &[128, 0, 0][..]), ("LIGHTING_E5BGR9", &FULL_RED)] {
        for version in [29, 30] {
            let parts = Parts::floor(version).with_bspx(name, lit_at_the_end(5, red));
            assert_eq!(parts.light().0, BLACK_TO_RED);
            assert_eq!(parts.with(LIGHTING, Vec::new()).light().0, BLACK_TO_RED);
        }
    }
}

#[test]
fn each_version_of_lit_is_read() {
    let second =
        [words(&[2, 1, 81, 0, 9 << 16 | 9, -256]), vec![3], lit_at_the_end(9, &[128, 0, 0])].concat();
    let folder = folder_with("a.bsp", &Parts::floor(29).bytes());
    fs::write(folder.path().join("palette.lmp"), [0; 768]).unwrap();
    for (lit, is_sound) in [
        ([words(&[0x1_0001]), lit_at_the_end(5, &FULL_RED)].concat(), true),
        (second, true),
        ([words(&[1]), vec![9; 30]].concat(), false),
    ] {
        fs::write(folder.path().join("a.lit"), [b"QLIT", &lit[..]].concat()).unwrap();
        let (world, notes) = read(&folder.path().join("a.bsp"), &Options::default()).unwrap();
        assert_eq!(ends(&world), if is_sound { BLACK_TO_RED } else { BLACK_TO_WHITE });
        assert_eq!(notes.contains("a.lit"), !is_sound);
    }
}

#[test]
fn bspx_lumps_that_are_left_out_are_named() {
    let parts = Parts::floor(29).with_bspx("ENVMAP", vec![0; 16]).with_bspx("BRUSHLIST", vec![0; 16]);
    let (light, notes) = parts.with_bspx("LMSHIFT", vec![3, 3]).light();
    assert_eq!(light, BLACK_TO_WHITE);
    assert!(notes.contains("ENVMAP") && notes.contains("LMSHIFT") && !notes.contains("BRUSHLIST"), "{notes}");
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn a_damaged_map_of_any_layout_gives_a_world_or_a_cause(
        layout in 0..4usize,
        changes in prop::collection::vec((any::<prop::sample::Index>(), prop_oneof![any::<u8>(), Just(0x7F), Just(0xFF)]), 1..6),
    ) {
        let lift = r#"{"classname" "func_train" "model" "*1" "origin" "0 0 9" "angles" "9 9 9"}"#;
        let plain = |version| Parts::of(&map_with(version, &[miptex("floor", Some(1))[..296].into()], lift));
        let decoupled = [words(&[5 << 16 | 5, 0]), floats(&[0.06, 0.0, 0.0, 0.0, 0.0, 0.06, 0.0, 0.0])].concat();
        let mut bytes = match layout {
            0 => plain(29).widened(b"BSP2", 6).with_bspx("DECOUPLED_LM", decoupled),
            1 => plain(29).widened(b"2PSB", 3).with_bspx("LMSHIFT", vec![4]).with_bspx("LMSTYLE16", vec![0; 2]),
            2 => Parts::floor(30).extended().with_wide_clip_nodes(),
            _ => plain(29).with_bspx("LIGHTING_E5BGR9", lit_at_the_end(5, &FULL_RED)),
        }
        .bytes();
        for (place, byte) in changes {
            *place.get_mut(&mut bytes) = byte;
        }
        match read_map(&bytes) {
            Ok((world, _)) => prop_assert!(world.collision.as_flattened().iter().all(|corner| corner.is_finite())),
            Err(cause) => prop_assert!(!cause.is_empty()),
        }
    }
}
