//! The keys that turn, blend, fog or remove what is in a map.

use glam::{Vec2, Vec3, vec3};
use grapnel_cook::Content;
use grapnel_hal::HazeCurve;
use grapnel_sim::Mover;

use super::layouts::{Parts, floats, words};
use super::maps::{map, map_with, miptex, read_map};
use super::*;

/// The floor, and a copy of it that has these keys.
fn with_brush(version: u32, texture: &str, keys: &str) -> (ir::World, String) {
    let entities = format!(
        r#"{{"model" "*1" "origin" "0 0 128" {keys}}}
        // A "comment {{
        {{"classname" "path_corner" "targetname" "first" "origin" "320 0 64" "target" "second"}}
        {{"classname" "path_corner" "targetname" "second" "origin" "320 64 64"}}"#
    );
    read_map(&map_with(version, &[miptex(texture, Some(1))], &entities)).unwrap()
}

/// The corners of the copy that are drawn, with their surfaces.
fn drawn(world: &ir::World) -> Vec<(&ir::Surface, ir::Vertex)> {
    let all =
        world.patches.iter().flat_map(|patch| patch.vertices.iter().map(move |&own| (patch.surface, own)));
    all.filter(|(_, own)| own.position.y != 0.0)
        .map(|(surface, own)| (&world.surfaces[surface], own))
        .collect()
}

#[track_caller]
fn assert_fills(version: u32, keys: &str, [low, high]: [[f32; 3]; 2]) {
    let (world, _) = with_brush(version, "floor", keys);
    let places: Vec<Vec3> = drawn(&world).iter().map(|(_, vertex)| vertex.position).collect();
    let found = [Vec3::min, Vec3::max].map(|pick| places.iter().copied().reduce(pick).unwrap());
    assert!(found[0].abs_diff_eq(low.into(), 0.01) && found[1].abs_diff_eq(high.into(), 0.01), "{found:?}");
}

const IN_PLACE: [[f32; 3]; 2] = [[0.0, 4.0, -2.0], [2.0, 4.0, 0.0]];
const TURNED_LEFT: [[f32; 3]; 2] = [[-2.0, 4.0, -2.0], [0.0, 4.0, 0.0]];

#[test]
fn angles_turn_only_the_classes_that_keep_them() {
    assert_fills(30, r#""classname" "func_rotating" "angles" "0 90 0""#, TURNED_LEFT);
    assert_fills(30, r#""classname" "func_tank" "angles" "90 0 0""#, [[0.0, 2.0, -2.0], [0.0, 4.0, 0.0]]);
    assert_fills(30, r#""classname" "func_pendulum" "angles" "0 0 90""#, [[0.0, 4.0, 0.0], [2.0, 6.0, 0.0]]);
    for class in ["func_wall", "func_illusionary", "func_door", "func_button", "func_breakable"] {
        assert_fills(30, &format!(r#""classname" "{class}" "angle" "90""#), IN_PLACE);
    }
}

#[test]
fn a_turned_brush_turns_its_hull() {
    let fan = r#"{"classname" "func_rotating" "model" "*1" "origin" "0 0 999" "angles" "0 90 0"}"#;
    let mut parts = Parts::of(&map_with(30, &[miptex("floor", Some(1))], fan));
    // The copy of the floor gets the floor's own hull.
    parts.lumps[14][104..108].fill(0);
    let (world, _) = read_map(&parts.bytes()).unwrap();
    let hull = grapnel_sim::solids::Hull::read(world.hull.as_ref().unwrap()).unwrap();
    let walls = hull.bodies.iter().map(|body| hull.planes[hull.planes[body.root as usize].links[0] as usize]);
    let normals: Vec<Vec3> = walls.map(|wall| wall.normal.round()).collect();
    assert_eq!(normals, [Vec3::NEG_Z, Vec3::NEG_X]);
}

#[test]
fn doors_lifts_and_trains_start_where_their_game_puts_them() {
    let moved = |by: [f32; 3]| IN_PLACE.map(|corner| (Vec3::from(corner) + Vec3::from(by) / 32.0).to_array());
    let open = r#""classname" "func_door" "angle" "90" "spawnflags" "1""#;
    assert_fills(29, open, moved([0.0, 0.0, -58.0]));
    assert_fills(30, open, moved([0.0, 0.0, -64.0]));
    assert_fills(30, r#""classname" "func_door_rotating" "distance" "90" "spawnflags" "1""#, TURNED_LEFT);
    assert_fills(29, r#""classname" "func_plat" "height" "96""#, moved([0.0, -96.0, 0.0]));
    assert_fills(29, r#""classname" "func_plat" "height" "96" "targetname" "lift""#, IN_PLACE);
    let train = r#""classname" "func_train" "target" "first""#;
    assert_fills(29, train, moved([321.0, -63.0, -1.0]));
    assert_fills(30, train, moved([288.0, -64.0, 32.0]));
    assert_fills(30, r#""classname" "func_tracktrain" "target" "first""#, moved([320.0, -64.0, 64.0]));
}

#[test]
fn skill_and_switches_remove_a_brush_with_a_warning() {
    for (version, class, flags, is_there) in [
        (29, "func_wall", 1792, false),
        (29, "func_wall", 512, false),
        (29, "func_wall", 256 + 1024 + 2048, true),
        (29, "func_episodegate", 1, false),
        (30, "func_wall", 1792, true),
        (30, "func_wall_toggle", 1, false),
        (30, "func_wall_toggle", 0, true),
    ] {
        let (world, notes) =
            with_brush(version, "floor", &format!(r#""classname" "{class}" "spawnflags" "{flags}""#));
        let found = [!drawn(&world).is_empty(), world.collision.len() == 4, !notes.contains("left out")];
        assert_eq!(found, [is_there; 3], "{class} {flags}");
    }
}

#[test]
fn a_map_with_only_deathmatch_starts_is_read_for_deathmatch() {
    for (flags, triangles) in [(1792, 4), (2048, 2)] {
        let mut parts = Parts::of(&map(29, &[miptex("floor", Some(1))]));
        let wall = format!(r#"{{"classname" "func_wall" "model" "*1" "spawnflags" "{flags}"}}"#);
        parts.lumps[0] =
            format!(r#"{{}} {{"classname" "info_player_deathmatch" "origin" "9 9 40"}} {wall}"#).into();
        assert_eq!(read_map(&parts.bytes()).unwrap().0.collision.len(), triangles);
    }
}

#[test]
fn each_render_mode_has_its_blend_texels_and_light() {
    use ir::Alpha::*;
    let green = |alpha| [0, 255, 0, alpha];
    for (keys, expected) in [
        (r#""rendermode" "0" "renderamt" "9""#, Some((Opaque, green(255), true))),
        (r#""rendermode" "1" "renderamt" "99" "rendercolor" "1 2 3""#, Some((Blended, [1, 2, 3, 99], false))),
        (r#""rendermode" "2" "renderamt" "99""#, Some((Blended, green(99), false))),
        (r#""rendermode" "3" "renderamt" "99""#, Some((Blended, green(99), false))),
        (r#""rendermode" "4" "renderamt" "99""#, Some((Opaque, green(255), true))),
        (r#""rendermode" "5" "renderamt" "255""#, Some((Additive, green(255), false))),
        (r#""alpha" "0.4""#, Some((Blended, green(102), true))),
        (r#""rendermode" "2""#, None),
        (r#""rendermode" "4" "renderamt" "0""#, None),
        (r#""effects" "128""#, None),
    ] {
        let (world, _) = with_brush(30, "floor", &format!(r#""classname" "func_wall" {keys}"#));
        let corners = drawn(&world);
        let is_shaded = corners.iter().any(|(_, corner)| corner.color[0] != 128);
        let texel = |surface: &ir::Surface| world.textures[surface.texture.unwrap()].image[(0, 0)].0;
        assert_eq!(corners.first().map(|(own, _)| (own.alpha, texel(own), is_shaded)), expected, "{keys}");
        assert_eq!(world.collision.len(), 4, "{keys}");
    }
}

#[test]
fn a_conveyor_scrolls_and_may_be_passable() {
    let (world, _) =
        with_brush(30, "scrollbelt", r#""classname" "func_conveyor" "speed" "32" "spawnflags" "2""#);
    assert_eq!((drawn(&world)[0].0.scroll, world.collision.len()), (Vec2::new(-2.0, 0.0), 2));
}

/// The floor under a worldspawn that has these keys. They may end it and begin another entity.
fn with_settings(version: u32, texture: &str, keys: &str) -> ir::World {
    let mut parts = Parts::of(&map(version, &[miptex(texture, Some(1))]));
    parts.lumps[0] = format!(r#"{{{keys}}} {{"classname" "info_player_start" "origin" "9 9 40"}}"#).into();
    read_map(&parts.bytes()).unwrap().0
}

#[test]
fn each_liquid_has_its_own_alpha_or_else_the_waters() {
    for (texture, alpha) in
        [("*water1", 153), ("*slime", 153), ("*lava1", 255), ("*teleport", 51), ("wall", 255)]
    {
        let world = with_settings(29, texture, r#""_wateralpha" ".6" "lavaalpha" "1" "_telealpha" "0.2""#);
        assert_eq!(
            (world.textures[0].image[(0, 0)][3], world.surfaces[0].alpha.is_clear()),
            (alpha, alpha < 255)
        );
    }
}

#[test]
fn fog_is_read_as_each_engine_writes_it() {
    let squared = HazeCurve::Squared { density: 0.25 };
    let linear = HazeCurve::Linear { start: 2.0, end: 10.0 };
    let placed = |keys: &str| format!(r#"}} {{"classname" "env_fog" "rendercolor" "255 0 51" {keys}"#);
    for (version, keys, curve) in [
        (29, r#""_fog" "0.5 1 0 .2""#.into(), Some(squared)),
        (29, r#""fog_density" "0.5" "fog_colour" "1 0 .2""#.into(), Some(squared)),
        (29, r#""fog" "0 1 0 .2""#.into(), None),
        (30, r#""fog" "64 320 100 0 20""#.into(), Some(linear)),
        (30, r#""fog" "64 320 255 0 51""#.into(), Some(linear)),
        (30, placed(r#""density" "0.0078125""#), Some(squared)),
        (30, placed(r#""startdist" "64" "enddist" "320""#), Some(linear)),
        (30, placed(r#""startdist" "64" "enddist" "320" "targetname" "later""#), None),
    ] {
        let fog = curve.map(|curve| ir::Fog { color: [255, 0, 51], curve });
        assert_eq!(with_settings(version, "floor", &keys).fog, fog, "{keys}");
    }
    let veiled = with_settings(29, "sky1", r#""fog" "0.5 1 0 0" "skyfog" "0.2""#);
    assert_eq!(veiled.sky_box.unwrap().faces[4][(9, 9)].0, [51, 0, 204, 255]);
}

#[test]
fn a_start_that_falls_into_a_teleporter_is_moved_to_its_end() {
    // The floor stops a fall at Z = 0.
    for (height, spawn_x) in [(64, 10.0), (-64, 1.0)] {
        let teleporter = format!(
            r#"}} {{"classname" "info_player_start" "origin" "32 16 300"}}
            {{"classname" "trigger_teleport" "model" "*1" "origin" "0 0 {height}" "target" "end"}}
            {{"classname" "info_teleport_destination" "targetname" "end" "origin" "320 0 0""#
        );
        assert_eq!(with_settings(30, "floor", &teleporter).spawn.position.x, spawn_x);
    }
}

/// A game's pack, from a Quake map in a folder with a palette.
fn cook_content(map: &[u8], list: impl Fn(Content) -> Content) -> Pack {
    let folder = folder_with("a.bsp", map);
    std::fs::write(folder.path().join("palette.lmp"), [200; 768]).unwrap();
    list(Content::in_folder(folder.path())).cook(&Profile::named("psp").unwrap(), &|_| ()).unwrap().pack
}

#[test]
fn a_game_gets_turned_markers_and_knows_which_are_absent() {
    let entities = r#"{"classname" "func_rotating" "model" "*1" "origin" "0 0 128" "angles" "0 90 0"}
        {"classname" "func_wall" "model" "*1" "spawnflags" "1792"}
        {"classname" "item_health" "origin" "32 64 96" "spawnflags" "512"}"#;
    let pack = cook_content(&map_with(29, &[miptex("floor", Some(1))], entities), |own| own.level("a.bsp"));
    let markers = pack.markers().unwrap();
    let [fan, wall, item] =
        ["func_rotating", "func_wall", "item_health"].map(|name| markers.find(name).unwrap());
    let far_corner = fan.transform().transform_point3(vec3(2.0, 0.0, -2.0));
    assert!(far_corner.abs_diff_eq(vec3(-2.0, 4.0, -2.0), 1e-4) && fan.model().is_some() && !fan.is_absent());
    let brush = wall.brush.as_ref().unwrap();
    assert!(wall.is_absent() && wall.model().is_none() && brush.is_drawn && !brush.is_solid);
    assert_eq!((item.is_absent(), item.position), (true, vec3(1.0, 3.0, -2.0)));
    assert_eq!(pack.collision().unwrap().triangles().count(), 2);
}

#[test]
fn a_clip_brush_stops_a_mover_in_a_level_with_its_hull() {
    let pack = cook_content(&map(30, &[miptex("floor", Some(1))]), |own| own.level("a.bsp"));
    let [by_faces, by_hull] = [pack.collision(), pack.collision_with_hull()].map(|level| {
        let level = level.unwrap();
        let mut mover = Mover::at(level.spawn());
        for _ in 0..90 {
            mover.step(&level, Vec3::NEG_Z, false);
        }
        mover.position
    });
    assert!(by_faces.y < -1.0 && by_hull.abs_diff_eq(vec3(1.0, 0.0, -1.25), 0.01), "{by_faces} {by_hull}");
}

/// A tetrahedron with no entities, whose faces turn outward or inward.
fn tetrahedron(is_outward: bool) -> Vec<u8> {
    let mut parts = Parts::of(&map(29, &[miptex("box", Some(1))]));
    let faces = [[0, 1, 2], [0, 3, 1], [0, 2, 3], [1, 3, 2]]
        .map(|[a, b, c]| if is_outward { [a, b, c] } else { [c, b, a] });
    parts.lumps[0] = b"{}".into();
    parts.lumps[3] = floats(&[0.0, 0.0, 0.0, 32.0, 0.0, 0.0, 0.0, 32.0, 0.0, 0.0, 0.0, 32.0]);
    parts.lumps[4].clear();
    parts.lumps[7] = (0..4).flat_map(|face| words(&[0, face * 3, 3, -1, -1])).collect();
    parts.lumps[12] = words(faces.as_flattened());
    parts.lumps[13] = words(&Vec::from_iter(0..12));
    parts.lumps[14][60] = 4;
    parts.bytes()
}

#[test]
fn an_item_is_orbited_or_made_a_model_and_a_room_is_walked() {
    let orbits =
        [true, false].map(|is_outward| read_map(&tetrahedron(is_outward)).unwrap().0.showing.unwrap().orbits);
    assert_eq!(orbits, [true, false]);
    let pack = cook_content(&tetrahedron(true), |own| own.model("box", "a.bsp"));
    let scene = grapnel_scene::Scene::new(pack, &mut Device::new(Soft::default())).unwrap();
    assert_eq!(scene.model("box").unwrap().loads().next().unwrap().triangles, 4);
}
