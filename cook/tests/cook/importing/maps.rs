//! Maps made here.

use std::fs;

use bytemuck::cast_slice;
use glam::vec3;
use proptest::prelude::*;

use super::*;

/// A 16 × 16 texture of colour 1, with its texels and a palette if `whole`.
fn miptex(name: &str, whole: bool) -> Vec<u8> {
    let offsets = [40u32, 296, 360, 376].map(|offset| offset * u32::from(whole));
    let header =
        [format!("{name:\0<16}").as_bytes(), cast_slice(&[16u32, 16]), cast_slice(&offsets)].concat();
    if whole { [&header[..], &[1; 340], &[0, 1], &[[0, 255, 0]; 256].concat()].concat() } else { header }
}

/// One floor of 64 × 64 units under one leaf, with a light that brightens toward +X.
fn map(version: u32, texture: &[u8]) -> Vec<u8> {
    let entities = "{\"classname\" \"worldspawn\" \"wad\" \"C:\\Sierra\\valve\\Rooms.wad;\"}\n\
        {\"classname\" \"info_player_start\" \"origin\" \"32 16 36\" \"angle\" \"90\"}\n\0";
    let floats = |numbers: &[f32]| cast_slice(numbers).to_vec();
    let shorts = |numbers: &[i16]| cast_slice(numbers).to_vec();
    let words = |numbers: &[i32]| cast_slice(numbers).to_vec();
    let channels = if version == 30 { 3 } else { 1 };
    let lumps: [Vec<u8>; 15] = [
        entities.into(),
        floats(&[0.0, 0.0, 1.0, 0.0, 0.0]),
        [&words(&[1, 8]), texture].concat(),
        floats(&[0.0, 0.0, 0.0, 0.0, 64.0, 0.0, 64.0, 64.0, 0.0, 64.0, 0.0, 0.0]),
        vec![1],
        shorts(&[0, 0, -2, -1, 0, 0, 0, 0, 0, 0, 0, 1]),
        floats(&[1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0]),
        shorts(&[0, 0, 0, 0, 4, 0, -256, -1, 0, 0]),
        (0..25 * channels).map(|i| i / channels % 5 * 32).collect(),
        Vec::new(),
        words(&[-2, -1, 0, 0, 0, 0, 0, -1, 0, 0, 0, 0, 0, 0]),
        Vec::new(),
        shorts(&[0, 1, 1, 2, 2, 3, 3, 0]),
        words(&[0, 1, 2, 3]),
        words(&[0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 1]),
    ];
    let mut header = vec![version];
    lumps.iter().fold(124, |offset, lump| {
        header.extend([offset, lump.len() as u32]);
        offset + lump.len() as u32
    });
    [cast_slice(&header), &lumps.concat()[..]].concat()
}

#[test]
fn a_floor_is_diced_lit_and_stood_on_once_its_wad_is_found() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("room.bsp");
    fs::write(&path, map(30, &miptex("Floor", false))).unwrap();
    let cause = read(&path, &Options::default()).unwrap_err();
    assert!(cause.contains("Rooms.wad") && cause.contains(folder.path().to_str().unwrap()), "{cause}");

    let texture = miptex("FLOOR", true);
    let len = texture.len() as u32;
    let wad = [
        b"WAD3",
        cast_slice(&[1, 12 + len]),
        &texture[..],
        cast_slice(&[12, len, len, 0x43]),
        &texture[..16],
    ]
    .concat();
    fs::write(folder.path().join("ROOMS.WAD"), wad).unwrap();
    let (world, _) = read(&path, &Options::default()).unwrap();
    assert_eq!(world.textures[0].image[(3, 3)].0, [0, 255, 0, 255]);
    assert_eq!((world.sites.spawn.position, world.sites.spawn.yaw), (vec3(1.0, 0.0, -0.5), 0.0));
    assert!(world.collision.iter().all(|[a, b, c]| (b - a).cross(c - a).y > 0.0));
    let patch = &world.patches[0];
    assert_eq!((patch.vertices.len(), patch.triangles.len()), (9, 8));
    for vertex in &patch.vertices {
        assert_eq!(vertex.color[0], [0, 74, 128][vertex.position.x as usize]);
    }
}

#[test]
fn a_quake_map_takes_its_palette_and_light_from_beside_it() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("room.bsp");
    fs::write(&path, map(29, &miptex("floor", true))).unwrap();
    assert!(read(&path, &Options::default()).unwrap_err().contains("palette.lmp"));
    fs::write(folder.path().join("PALETTE.LMP"), [[0, 0, 255]; 256].concat()).unwrap();
    fs::write(folder.path().join("Room.Lit"), [&b"QLIT\x01\0\0\0"[..], &[[128, 0, 0]; 25].concat()].concat())
        .unwrap();
    let (world, _) = read(&path, &Options::default()).unwrap();
    assert_eq!(world.textures[0].image[(0, 0)].0, [0, 0, 255, 255]);
    assert!(world.patches[0].vertices.iter().all(|vertex| vertex.color == [128, 0, 0, 255]));
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn a_damaged_map_gives_a_world_or_a_cause(
        changes in prop::collection::vec((any::<prop::sample::Index>(), any::<u8>()), 1..6),
        cut in prop::option::weighted(0.1, any::<prop::sample::Index>()),
    ) {
        let (mut bytes, file) = (map(30, &miptex("{floor", true)), tempfile::NamedTempFile::new().unwrap());
        changes.iter().for_each(|(place, byte)| *place.get_mut(&mut bytes) = *byte);
        fs::write(&file, &bytes[..cut.map_or(bytes.len(), |cut| cut.index(bytes.len()))]).unwrap();
        match read(file.path(), &Options::default()) {
            Ok((world, _)) => prop_assert!(world.collision.as_flattened().iter().all(|corner| corner.is_finite())),
            Err(cause) => prop_assert!(!cause.is_empty()),
        }
    }
}
