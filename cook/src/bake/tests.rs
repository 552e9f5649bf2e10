use glam::{Vec3, vec3};

use super::bake;
use super::lamp::BOUNCE;
use crate::ir::{Daylight, Level, Patch, Surface, Vertex, World};

const DAYLIGHT: Daylight = Daylight {
    to_sun: vec3(0.8, 0.6, 0.0),
    sun: vec3(2.0, 1.5, 1.0),
    above: vec3(0.3, 0.4, 0.6),
    below: vec3(0.4, 0.3, 0.2),
    zenith: [0; 3],
    haze: [0; 3],
    glow: [0; 3],
};
const TINT: [u8; 4] = [255, 188, 128, 77];
/// [`TINT`], linear.
const ALBEDO: Vec3 = vec3(1.0, 0.5029, 0.2159);

fn square(middle: Vec3, normal: Vec3, half: f32) -> Patch {
    let (x, y) = normal.any_orthonormal_pair();
    let vertex =
        |offset: Vec3| Vertex { position: middle + offset * half, normal, color: TINT, ..Vertex::default() };
    let vertices = [-x - y, x - y, x + y, y - x].map(vertex).to_vec();
    Patch { surface: 0, level: Level::Near, anchor: middle, vertices, triangles: vec![[0, 1, 2], [0, 2, 3]] }
}

fn baked(patches: Vec<Patch>) -> Vec<Patch> {
    let mut world =
        World { patches, surfaces: vec![Surface::default()], daylight: DAYLIGHT, ..World::default() };
    bake(&mut world, |_, _| ());
    world.patches
}

#[track_caller]
fn assert_lit(patch: &Patch, light: Vec3) {
    let stored = (ALBEDO * light).map(|linear| (1.055 * libm::powf(linear, 1.0 / 2.4) - 0.055) * 127.5);
    for vertex in &patch.vertices {
        let [red, green, blue, alpha] = vertex.color.map(f32::from);
        assert!(vec3(red, green, blue).abs_diff_eq(stored, 0.6), "{:?} is not {stored}", vertex.color);
        assert_eq!(alpha, f32::from(TINT[3]));
    }
}

#[test]
fn open_surfaces_follow_the_formula() {
    let Daylight { sun, above, below, .. } = DAYLIGHT;
    let sides = (above + below) / 2.0;
    for (normal, light) in [
        (Vec3::Y, sun * 0.6 + above),
        (Vec3::X, sun * 0.8 + sides),
        (Vec3::NEG_X, sides),
        (Vec3::NEG_Y, below),
    ] {
        assert_lit(&baked(vec![square(Vec3::ZERO, normal, 1.0)])[0], light);
    }
}

#[test]
fn a_distant_roof_takes_the_sun_and_leaves_the_sky() {
    let patches =
        baked(vec![square(Vec3::ZERO, Vec3::Y, 1.0), square(DAYLIGHT.to_sun * 300.0, Vec3::Y, 5.0)]);
    assert_lit(&patches[0], DAYLIGHT.above);
}

#[test]
fn a_close_lid_leaves_only_bounced_light() {
    let patches = baked(vec![square(Vec3::ZERO, Vec3::Y, 1.0), square(Vec3::Y * 0.082, Vec3::NEG_Y, 50.0)]);
    assert_lit(&patches[0], DAYLIGHT.above * BOUNCE);
}

#[test]
fn patches_agree_along_a_seam_that_a_shadow_crosses() {
    let floor = |x| square(Vec3::X * x, Vec3::Y, 1.0);
    let patches =
        baked(vec![floor(-1.0), floor(1.0), square(DAYLIGHT.to_sun * 30.0 + Vec3::X * 9.0, Vec3::Y, 9.0)]);
    let red = |patch: usize, x: f32| {
        let corner = patches[patch].vertices.iter().find(|vertex| vertex.position == vec3(x, 0.0, 1.0));
        corner.unwrap().color[0]
    };
    assert_eq!(red(0, 0.0), red(1, 0.0));
    assert!(red(0, -2.0) > red(0, 0.0) && red(1, 0.0) > red(1, 2.0));
}

#[test]
fn an_empty_world_is_left_empty() {
    assert!(baked(Vec::new()).is_empty());
}
