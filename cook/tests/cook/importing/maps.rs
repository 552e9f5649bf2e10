//! Maps made here.

use std::fs;

use bytemuck::cast_slice;
use glam::{Vec2, vec3};
use grapnel_sim::World;
use grapnel_sim::walker::{Hull, Steering, Walker};
use proptest::prelude::*;

use super::*;

/// A 16 × 16 texture of one of Quake's colours, which is green in its own palette; only a header if that is `None`.
pub fn miptex(name: &str, color: Option<u8>) -> Vec<u8> {
    let offsets = [40u32, 296, 360, 376].map(|offset| offset * u32::from(color.is_some()));
    let header =
        [format!("{name:\0<16}").as_bytes(), cast_slice(&[16u32, 16]), cast_slice(&offsets)].concat();
    let palette: Vec<u8> =
        (0..=255).flat_map(|index| if index == 1 { [0, 255, 0] } else { [255, 0, 0] }).collect();
    color.map_or(header.clone(), |color| [&header[..], &[color; 340], &[0, 1], &palette].concat())
}

/// One floor of 64 × 64 units in the first of `textures`, under one leaf, with a light that brightens toward +X.
/// A clip brush stops a GoldSrc player at Y = 40.
pub fn map(version: u32, textures: &[Vec<u8>]) -> Vec<u8> {
    map_with(version, textures, "")
}

/// The same with more entities, for which model 1 is a copy of the floor.
pub fn map_with(version: u32, textures: &[Vec<u8>], more: &str) -> Vec<u8> {
    let entities = "{\"classname\" \"worldspawn\" \"wad\" \"C:\\Sierra\\valve\\Rooms.wad;\" \"skyname\" \"dawn\"}\n\
        {\"classname\" \"info_player_start\" \"origin\" \"32 16 36\" \"angle\" \"90\"}\n";
    let floats = |numbers: &[f32]| cast_slice(numbers).to_vec();
    let shorts = |numbers: &[i16]| cast_slice(numbers).to_vec();
    let words = |numbers: &[i32]| cast_slice(numbers).to_vec();
    let channels = if version == 30 { 3 } else { 1 };
    let starts = (0..textures.len()).map(|index| 4 + 4 * textures.len() + textures[..index].concat().len());
    let starts: Vec<i32> = starts.map(|start| start as i32).collect();
    let lumps: [Vec<u8>; 15] = [
        [entities, more, "\0"].concat().into(),
        floats(&[0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 36.0, 0.0, 0.0, 1.0, 0.0, 40.0, 0.0]),
        [words(&[textures.len() as i32]), words(&starts), textures.concat()].concat(),
        floats(&[0.0, 0.0, 0.0, 0.0, 64.0, 0.0, 64.0, 64.0, 0.0, 64.0, 0.0, 0.0]),
        vec![1],
        shorts(&[0, 0, -2, -1, 0, 0, 0, 0, 0, 0, 0, 1]),
        floats(&[1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0]),
        shorts(&[0, 0, 0, 0, 4, 0, -256, -1, 0, 0]),
        (0..25 * channels).map(|i| i / channels % 5 * 32).collect(),
        shorts(&[1, 0, 1, -2, 2, 0, -2, -1]),
        words(&[-2, -1, 0, 0, 0, 0, 0, -1, 0, 0, 0, 0, 0, 0]),
        Vec::new(),
        shorts(&[0, 1, 1, 2, 2, 3, 3, 0]),
        words(&[0, 1, 2, 3]),
        [
            words(&[0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 1]),
            floats(&[0.0, 0.0, 0.0, 64.0, 64.0, 0.0]),
            words(&[0, 0, 0, 0, -1, 0, 0, 0, 0, 1]),
        ]
        .concat(),
    ];
    let mut header = vec![version];
    lumps.iter().fold(124, |offset, lump| {
        header.extend([offset, lump.len() as u32]);
        offset + lump.len() as u32
    });
    [cast_slice(&header), &lumps.concat()[..]].concat()
}

/// The world of a map and its warnings. Quake's colours are all blue.
pub fn read_map(map: &[u8]) -> Result<(ir::World, String), String> {
    let folder = folder_with("room.bsp", map);
    fs::write(folder.path().join("palette.lmp"), [[0, 0, 255]; 256].concat()).unwrap();
    read(&folder.path().join("room.bsp"), &Options::default())
}

#[test]
fn a_floor_is_diced_lit_and_stood_on_once_its_wad_is_found() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("room.bsp");
    fs::write(&path, map(30, &[miptex("Floor", None)])).unwrap();
    let cause = read(&path, &Options::default()).unwrap_err();
    assert!(cause.contains("Rooms.wad") && cause.contains(folder.path().to_str().unwrap()), "{cause}");

    let texture = miptex("FLOOR", Some(1));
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
    assert_eq!((world.spawn.position, world.spawn.yaw), (vec3(1.0, 1.0 / 32.0, -0.5), 0.0));
    assert!(world.collision.iter().all(|[a, b, c]| (b - a).cross(c - a).y > 0.0));
    let patch = &world.patches[0];
    assert!(patch.triangles.len() > 2);
    for vertex in &patch.vertices {
        assert_eq!(vertex.color[0], [0, 52, 82, 106, 128][(vertex.position.x * 2.0) as usize]);
    }
}

#[test]
fn a_quake_map_takes_its_palette_and_light_from_beside_it() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("room.bsp");
    fs::write(&path, map(29, &[miptex("floor", Some(1))])).unwrap();
    assert!(read(&path, &Options::default()).unwrap_err().contains("palette.lmp"));
    fs::write(folder.path().join("PALETTE.LMP"), [[0, 0, 255]; 256].concat()).unwrap();
    fs::write(folder.path().join("Room.Lit"), [&b"QLIT\x01\0\0\0"[..], &[[128, 0, 0]; 25].concat()].concat())
        .unwrap();
    let (world, _) = read(&path, &Options::default()).unwrap();
    assert_eq!(world.textures[0].image[(0, 0)].0, [0, 0, 255, 255]);
    assert!(world.patches[0].vertices.iter().all(|vertex| vertex.color == [128, 0, 0, 255]));
}

/// Where two seconds of walking ahead end.
fn walked(world: &ir::World) -> Walker {
    let solid = World::open(grapnel_sim::world::encode(&world.collision, world.spawn, &[]).unwrap()).unwrap();
    let hull = Hull::read(world.hull.as_ref().unwrap()).unwrap();
    let mut walker = Walker::new_in(&solid, &hull);
    (0..120).for_each(|_| walker.walk_in(&solid, &hull, Steering { stick: Vec2::Y, ..Steering::default() }));
    walker
}

#[test]
fn a_clip_brush_stops_the_walker_and_no_ray() {
    let folder = folder_with("room.bsp", &map(30, &[miptex("floor", Some(1))]));
    let (world, _) = read(&folder.path().join("room.bsp"), &Options::default()).unwrap();
    assert!(walked(&world).eye().abs_diff_eq(vec3(1.0, 2.0, -40.0 / 32.0), 0.01));
    assert!(world.collision.as_flattened().iter().all(|corner| corner.y == 0.0));
}

/// The middle of the floor from above, as time goes by.
fn floor_colors<const N: usize>(folder: &Path, ticks: [u32; N]) -> [[u8; 4]; N] {
    let mut viewer = Viewer::from(cook(&folder.join("room.bsp")), "0.7,1,-1,0.7,0,-1,20");
    ticks.map(|ticks| viewer.after(ticks).0[(80, 48)].to_array())
}

#[test]
fn an_animated_texture_steps_ten_times_a_second() {
    let frames = [miptex("+0lamp", Some(1)), miptex("+alamp", Some(1)), miptex("+1LAMP", Some(2))];
    let colors = floor_colors(folder_with("room.bsp", &map(30, &frames)).path(), [3, 6, 6]);
    assert_eq!(
        colors.map(|[red, green, ..]| (red > 99, green > 99)),
        [(false, true), (true, false), (false, true)]
    );
}

#[test]
fn a_full_bright_colour_ignores_the_light() {
    let [dim, bright] = [223, 224].map(|color| {
        let folder = folder_with("room.bsp", &map(29, &[miptex("lamp", Some(color))]));
        fs::write(folder.path().join("palette.lmp"), [[255, 0, 0]; 256].concat()).unwrap();
        floor_colors(folder.path(), [0])[0][0]
    });
    assert!(dim < 140 && bright > 245, "{dim} {bright}");
}

#[test]
fn a_sky_box_shows_through_the_sky_or_is_named_as_missing() {
    let folder = folder_with("room.bsp", &map(30, &[miptex("sky", None)]));
    assert!(
        read(&folder.path().join("room.bsp"), &Options::default()).unwrap().1.contains("gfx/env/dawnrt.tga")
    );
    fs::create_dir_all(folder.path().join("GFX/env")).unwrap();
    for side in ["rt", "lf", "bk", "ft", "up", "dn"] {
        let color = image::Rgb(if side == "dn" { [0, 0, 200] } else { [200, 0, 0] });
        image::RgbImage::from_pixel(4, 4, color)
            .save(folder.path().join(format!("GFX/env/Dawn{side}.tga")))
            .unwrap();
    }
    assert!(matches!(floor_colors(folder.path(), [0]), [[0..=4, 0..=4, 196..=204, _]]));
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn a_damaged_map_gives_a_world_or_a_cause(
        changes in prop::collection::vec((any::<prop::sample::Index>(), any::<u8>()), 1..6),
        cut in prop::option::weighted(0.1, any::<prop::sample::Index>()),
    ) {
        let (mut bytes, file) = (map(30, &[miptex("{floor", Some(1))]), tempfile::NamedTempFile::new().unwrap());
        changes.iter().for_each(|(place, byte)| *place.get_mut(&mut bytes) = *byte);
        fs::write(&file, &bytes[..cut.map_or(bytes.len(), |cut| cut.index(bytes.len()))]).unwrap();
        match read(file.path(), &Options::default()) {
            Ok((world, _)) => {
                prop_assert!(world.collision.as_flattened().iter().all(|corner| corner.is_finite()));
                let encodes = grapnel_sim::world::encode(&world.collision, world.spawn, &[]).is_ok();
                prop_assert!(world.hull.is_none() || !encodes || walked(&world).eye().is_finite());
            }
            Err(cause) => prop_assert!(!cause.is_empty()),
        }
    }
}
