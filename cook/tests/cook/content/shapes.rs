use std::f32::consts::{FRAC_PI_2, PI};

use glam::{Vec3, vec3};
use grapnel_cook::ir::Model;
use grapnel_cook::shapes::*;
use grapnel_hal::{Color, Device};
use grapnel_scene::{Camera, Scene};
use grapnel_soft::Soft;

use super::*;
use crate::{frame, picture};

#[test]
fn every_shape_is_closed_and_faces_out() {
    // Sixteen sides hold this share of a circle.
    let round = 8.0 * (PI / 8.0).sin() / PI;
    let shapes = [
        (cuboid([1.0, 2.0, 3.0]), 6.0),
        (cuboid([1.0, 2.0, 3.0]).scaled([-1.0, 1.0, 1.0]).turned(30.0), 6.0),
        (ramp([1.0, 2.0, 3.0]), 3.0),
        (cylinder(1.0, 2.0), 2.0 * PI * round),
        (cone(1.0, 3.0), PI * round),
        (sphere(1.0), 3.926),
    ];
    for (index, (shape, expected)) in shapes.into_iter().enumerate() {
        let model = Model::from(shape.at([3.0, 4.0, 5.0]));
        let mut volume = 0.0;
        for triangle in model.mesh.triangles.values().flatten() {
            let [a, b, c] = triangle.map(|corner| corner.vertex.position);
            let facing = (b - a).cross(c - a).normalize();
            assert!(triangle.iter().all(|corner| corner.vertex.normal.dot(facing) > 0.9), "shape {index}");
            volume += a.dot(b.cross(c)) / 6.0;
        }
        assert!((volume - expected).abs() < 0.01, "shape {index} holds {volume}, not {expected}");
    }
}

#[test]
fn a_level_of_shapes_is_drawn_solid_and_marked() {
    let post = cuboid([1.0, 2.0, 1.0]).color(0xff0000).on([0.0; 3]) + marker("flag").at([0.0, 2.0, -1.0]);
    let level =
        cuboid([10.0, 1.0, 10.0]).texture(checker(0x00ff00, 0x00c000)).tiled(2.0).at([0.0, -0.5, 0.0])
            + post.property("team", 2).turned(90.0).at([3.0, 0.0, 0.0])
            + sphere(1.0).passable().on([-3.0, 0.0, 0.0])
            + marker("spawn").at([0.0, 0.0, 4.0]);
    let pack = cook(&Content::new().level(level)).unwrap();

    let world = pack.collision().unwrap();
    let height = |x| world.ray(vec3(x, 9.0, 0.1), Vec3::NEG_Y, 20.0).unwrap().point.y;
    assert!((height(3.0) - 2.0).abs() < 0.01 && height(-3.0).abs() < 0.01);
    assert_eq!(world.spawn().position, vec3(0.0, 0.0, 4.0));
    let markers = pack.markers().unwrap();
    let flag = markers.find("flag").unwrap();
    assert!(flag.position.abs_diff_eq(vec3(2.0, 2.0, 0.0), 1e-5) && (flag.yaw() - FRAC_PI_2).abs() < 1e-5);
    assert_eq!(flag.number("team"), Some(2.0));

    let mut device = Device::new(Soft::new());
    let mut scene = Scene::new(pack, &mut device).unwrap();
    let camera = Camera::look_at(vec3(3.0, 2.0, 5.0), vec3(3.0, 1.0, 0.0), 1.0);
    let image = picture(&mut device, &frame(&mut scene, camera));
    let [post, ground]: [Color; 2] = [image[(240, 136)], image[(240, 240)]];
    assert!(post.r > 100 && post.g < 20 && ground.g > 100 && ground.r < 20, "{post:?} {ground:?}");
}

#[test]
fn shapes_that_cannot_be_cooked_say_why() {
    let error = |content: Content| cook(&content).unwrap_err();
    assert_eq!(error(Content::new().level(marker("spawn"))), "the level: it has no triangles to draw");
    assert!(error(Content::new().level(sphere(f32::NAN))).contains("not within 16 km"));
    assert_eq!(error(Content::new().model("dot", sphere(0.0))), r#"model "dot": it has no triangles"#);
}
