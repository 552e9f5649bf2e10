//! Where the bake cuts triangles, and how its work grows.

use std::collections::HashMap;
use std::f32::consts::TAU;

use base64::Engine;
use glam::{Vec3, Vec3Swizzles, vec3};
use grapnel_cook::bake::bake;
use serde_json::json;

use super::*;

type Triangles = Vec<[Vec3; 3]>;

/// The parallelogram between two edges, facing `first` × `second`.
fn sheet(corner: Vec3, first: Vec3, second: Vec3) -> Triangles {
    let far = corner + first + second;
    vec![[corner, corner + first, far], [corner, far, corner + second]]
}

fn floor(side: f32) -> Triangles {
    sheet(vec3(-side / 2.0, 0.0, -side / 2.0), Vec3::Z * side, Vec3::X * side)
}

fn block(low: Vec3, size: Vec3) -> Triangles {
    let [x, y, z] = Vec3::AXES.map(|axis| axis * size);
    let pairs = [(x, y, z), (y, z, x), (z, x, y)];
    pairs.into_iter().flat_map(|(a, b, out)| [sheet(low + out, a, b), sheet(low, b, a)].concat()).collect()
}

/// A glTF file of white triangles, read and baked, with what was said about it.
fn baked(triangles: &[[Vec3; 3]]) -> (ir::World, String) {
    let bytes: &[u8] = bytemuck::cast_slice(triangles);
    let uri =
        format!("data:application/octet-stream;base64,{}", base64::prelude::BASE64_STANDARD.encode(bytes));
    let document = json!({
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": triangles.len() * 3, "type": "VEC3"}],
        "bufferViews": [{"buffer": 0, "byteLength": bytes.len()}],
        "buffers": [{"uri": uri}],
    });
    let folder = folder_with("a.gltf", document.to_string().as_bytes());
    let options = Options { scale: Some(1.0), ..Options::default() };
    let (mut world, notes) = read(&folder.path().join("a.gltf"), &options).unwrap();
    bake(&mut world, |_, _| ());
    (world, notes)
}

fn drawn(world: &ir::World) -> impl Iterator<Item = [ir::Vertex; 3]> {
    world
        .patches
        .iter()
        .flat_map(|patch| patch.triangles.iter().map(|own| own.map(|at| patch.vertices[at as usize])))
}

/// The stored green of the floor where the sun's ray through `point` lands.
fn light_behind(world: &ir::World, point: Vec3) -> f32 {
    let place = (point - world.daylight.to_sun * point.y / world.daylight.to_sun.y).xz();
    let light = |corners: [ir::Vertex; 3]| {
        let [a, b, c] = corners.map(|corner| corner.position.xz() - place);
        let shares = vec3(c.perp_dot(b), a.perp_dot(c), b.perp_dot(a));
        let is_floor = corners.iter().all(|corner| corner.position.y == 0.0);
        let greens = Vec3::from(corners.map(|corner| f32::from(corner.color[1])));
        (is_floor && shares.min_element() >= 0.0).then(|| shares.dot(greens) / shares.element_sum())
    };
    drawn(world).find_map(light).unwrap()
}

#[test]
fn evenly_lit_faces_are_not_cut() {
    assert_eq!(drawn(&baked(&block(Vec3::ZERO, Vec3::ONE)).0).count(), 12);
    assert_eq!(drawn(&baked(&floor(30.0)).0).count(), 8);
}

#[test]
fn a_small_prop_keeps_its_shadow_on_a_floor_of_two_kilometres() {
    let middle = vec3(311.3, 5.5, -127.9);
    let (world, _) = baked(&[floor(2000.0), block(middle - 0.5, Vec3::ONE)].concat());
    let [under, beside, far] = [0.0, 2.5, 50.0].map(|aside| light_behind(&world, middle + Vec3::X * aside));
    assert!(under < far * 0.8 && beside > far * 0.97, "{under} {beside} {far}");
    assert!(drawn(&world).count() < drawn(&baked(&floor(2000.0)).0).count() + 600);
}

#[test]
fn the_sun_falls_through_a_small_gap_in_a_wide_roof() {
    let panel =
        |x: f32, z: f32, width: f32, depth: f32| sheet(vec3(x, 30.0, z), Vec3::Z * depth, Vec3::X * width);
    let roof = [
        panel(-90.0, -90.0, 93.0, 180.0),
        panel(5.0, -90.0, 85.0, 180.0),
        panel(3.0, -90.0, 2.0, 97.0),
        panel(3.0, 9.0, 2.0, 81.0),
    ];
    let (world, _) = baked(&[floor(100.0), roof.concat()].concat());
    let [gap, beside] = [4.0, 8.0].map(|x| light_behind(&world, vec3(x, 30.0, 8.0)));
    assert!(gap > beside * 1.3, "{gap} {beside}");
}

#[test]
fn solids_stay_closed_and_get_no_slivers() {
    let ground = block(vec3(-30.0, -20.0, -30.0), vec3(60.0, 20.0, 60.0));
    let tower = block(vec3(-26.0, 1.0, -29.0), vec3(3.0, 6.0, 3.0));
    let (world, _) = baked(&[ground, tower].concat());
    let mut balances: HashMap<[[u32; 3]; 2], i32> = HashMap::new();
    for corners in drawn(&world) {
        let [a, b, c] = corners.map(|corner| corner.position);
        let longest = a.distance(b).max(b.distance(c)).max(c.distance(a));
        assert!((b - a).cross(c - a).length() > longest * longest / 8.0, "{a} {b} {c}");
        let [a, b, c] = [a, b, c].map(|position| (position + Vec3::ZERO).to_array().map(f32::to_bits));
        for (from, to) in [(a, b), (b, c), (c, a)] {
            *balances.entry([from.min(to), from.max(to)]).or_default() += from.cmp(&to) as i32;
        }
    }
    assert!(balances.len() > 600, "{}", balances.len());
    assert!(balances.values().all(|&balance| balance == 0));
}

#[test]
fn a_heap_of_copies_gives_rays_no_more_to_try_than_a_few() {
    let [few, many] = [10, 160].map(|copies| {
        let heap = block(Vec3::Y, Vec3::ONE).repeat(copies);
        baked(&[floor(40.0), heap].concat()).0.shadow_casters.len()
    });
    assert_eq!(few, many);
}

#[test]
fn a_fan_is_not_cut_and_shades_what_is_under_it() {
    const SPOKES: usize = 6000;
    let rim = |spoke: usize| {
        let (sin, cos) = libm::sincosf((spoke % SPOKES) as f32 * TAU / SPOKES as f32);
        vec3(sin * 20.0, 20.0, cos * 20.0)
    };
    let fan = (0..SPOKES).map(|spoke| [Vec3::Y * 20.0, rim(spoke), rim(spoke + 1)]).collect();
    let (world, notes) = baked(&[floor(100.0), fan].concat());
    assert_eq!(drawn(&world).filter(|corners| corners[0].position.y > 0.0).count(), SPOKES);
    // Each spoke would be two casters, one for each side.
    assert!(world.shadow_casters.len() < SPOKES && !notes.contains("thin"), "{notes}");
    let shade = light_behind(&world, Vec3::Y * 20.0);
    assert!(shade < 0.8 * light_behind(&world, vec3(-30.0, 20.0, 0.0)));
    for spoke in (0..SPOKES).step_by(500) {
        assert!((light_behind(&world, rim(spoke).midpoint(Vec3::Y * 20.0)) - shade).abs() < 1.0);
    }
}

#[test]
fn crossing_slivers_are_thinned_with_a_warning() {
    let sliver = |index: usize| {
        let (sin, cos) = libm::sincosf(index as f32 * 2.4);
        let (middle, along) = (Vec3::Y * (3.0 + index as f32 * 1e-3), vec3(sin, 0.0, cos) * 11.0);
        [middle + along, middle - along, middle - along + Vec3::Y * 0.002]
    };
    let (world, notes) = baked(&(0..3000).map(sliver).collect::<Vec<_>>());
    assert!(world.shadow_casters.len() <= 2 * 1024 && notes.contains("long, thin triangles"), "{notes}");
}
