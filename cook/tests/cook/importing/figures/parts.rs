//! Many moving things, and things that lie far apart.

use grapnel_sim::animation::{ClipId, Transform};

use super::*;

fn play(stage: &mut Stage, eye: Vec3, target: Vec3, seconds: f32) -> Load {
    let mut animator = stage.model.animator();
    animator.play(ClipId(0).once());
    animator.advance(seconds);
    stage.build(eye, target, |frame, model| _ = frame.place(model, Transform::IDENTITY).animated(&animator))
}

fn ball() -> Vec<Vec3> {
    cube(8).into_iter().map(Vec3::normalize).collect()
}

/// A level in which copies of a mesh stand 3 m apart, and swell.
fn field(corners: &[Vec3], side: usize) -> File {
    let mut file = File::new();
    let mesh = file.mesh(corners);
    let place = |number: usize| [3 * (number % side), 0, 3 * (number / side)];
    let nodes: Vec<usize> = (0..side * side)
        .map(|number| {
            file.push("nodes", json!({"mesh": mesh, "translation": place(number), "scale": [0.5, 0.5, 0.5]}))
        })
        .collect();
    file.clip(&nodes, "scale", &[[0.5; 3], [0.6; 3]]);
    file.push("nodes", json!({"name": "spawn"}));
    file
}

#[test]
fn a_thousand_moving_things_all_show_within_the_limit_and_cost_little_out_of_sight() {
    let file = field(&cube(1), 32);
    for profile in ["psp", "n3ds", "ipod"] {
        let pack = file.cook(profile);
        let limit = pack.tuning().limit.less(pack.tuning().interface);
        let mut stage = Stage::new(pack, Model::FIGURE);
        let middle = vec3(46.5, 0.0, 46.5);
        let all = play(&mut stage, vec3(46.5, 100.0, 60.0), middle, 0.5);
        assert!(all.fits(limit) && all.triangles >= 1024 * 12, "{profile}: {all:?}");
        let corner = play(&mut stage, vec3(6.0, 2.0, 6.0), Vec3::ZERO, 0.5);
        assert!(corner.triangles < all.triangles / 5, "{profile}: {corner:?}");
    }
}

#[test]
fn the_nearest_of_many_keeps_its_detail() {
    let pack = field(&ball(), 10).cook("psp");
    let limit = pack.tuning().limit.less(pack.tuning().interface);
    let mut many = Stage::new(pack, Model::FIGURE);
    let mut one = Stage::new(field(&ball(), 1).cook("psp"), Model::FIGURE);
    // From here the first ball has the sky behind its lower half.
    let areas = [&mut many, &mut one].map(|stage| {
        assert!(play(stage, vec3(-1.0, 0.0, -1.0), Vec3::ZERO, 0.0).fits(limit));
        let picture = stage.picture();
        picture.pixels()[480 * 190..].iter().filter(|&&color| is_green(color)).count()
    });
    assert!(areas[1] > 3000 && areas[0].abs_diff(areas[1]) < areas[1] / 100, "{areas:?}");
}

#[test]
fn a_small_thing_keeps_its_shape_beside_a_wide_one() {
    let picture = |has_neighbour: bool| {
        let mut file = File::new();
        let mut nodes = vec![file.node(&ball(), json!({"scale": [0.02, 0.02, 0.02]}))];
        if has_neighbour {
            nodes.push(
                file.node(&cube(1), json!({"scale": [1500, 1, 1500], "translation": [1505, -3, 1505]})),
            );
        }
        file.clip(&nodes, "rotation", &[[0.0, 0.0, 0.0, 1.0], [0.0, 0.1, 0.0, 1.0]]);
        let mut stage = file.stage();
        stage.build(Vec3::Z * 3.0, Vec3::ZERO, |frame, model| {
            _ = frame.place(model, Transform::IDENTITY.scaled(40.0))
        });
        stage.picture()
    };
    let [alone, beside] = [false, true].map(picture);
    let differing =
        alone.pixels().iter().zip(beside.pixels()).filter(|(a, b)| is_green(**a) != is_green(**b)).count();
    assert!(count_green(&alone) > 10_000 && differing < 100, "{differing}");
}

#[test]
fn different_models_with_one_surface_share_a_draw() {
    let mut content = Content::new();
    for number in 0..150 {
        content = content.model(&format!("door {number}"), grapnel_cook::shapes::cuboid([0.5, 1.0, 0.1]));
    }
    let pack = content.cook(&Profile::named("n3ds").unwrap(), &|_| ()).unwrap().pack;
    let limit = pack.tuning().limit.less(pack.tuning().interface);
    let mut stage = Stage::new(pack, "door 0");
    let doors = Vec::from_iter((0..150).map(|number| stage.scene.model(&format!("door {number}")).unwrap()));
    let load = stage.build(Vec3::Z * 20.0, Vec3::ZERO, |frame, _| {
        for (number, door) in doors.iter().enumerate() {
            frame.place(
                door,
                Transform::at(vec3((number % 15) as f32 - 7.0, (number / 15) as f32 - 5.0, 0.0)),
            );
        }
    });
    assert!(load.fits(limit) && load.triangles == 150 * 12, "{load:?}");
}

#[test]
fn a_prop_on_one_part_has_the_detail_of_its_own_distance() {
    let mut file = File::new();
    file.node(&ball(), json!({"name": "ball", "translation": [0, -900, 0]}));
    file.node(&cube(1), json!({"translation": [0, -2, 0]}));
    file.push("nodes", json!({"name": "hook"}));
    let folder = file.folder();
    let ball = model::Options { node: Some("ball".into()), ..Default::default() };
    let content =
        Content::in_folder(folder.path()).model("crane", "a.gltf").model_with("ball", "a.gltf", ball);
    let mut stage = Stage::new(content.cook(&Profile::named("psp").unwrap(), &|_| ()).unwrap().pack, "crane");
    let ball = stage.scene.model("ball").unwrap();
    let load = stage.build(Vec3::Z * 2.5, Vec3::ZERO, |frame, crane| {
        frame.place(crane, Transform::IDENTITY).attach(&ball, crane.bone("hook").unwrap());
    });
    assert!(load.triangles >= 768 && is_green(stage.picture()[(240, 136)]), "{load:?}");
}

#[test]
fn a_thing_that_travels_is_judged_where_it_is_now() {
    let mut file = File::new();
    let train = file.node(&ball(), json!({}));
    file.node(&cube(1), json!({"translation": [0, -500, 0]}));
    file.clip(&[train], "translation", &[[0.0; 3], [400.0, 0.0, 0.0]]);
    let mut stage = file.stage();
    let end = Vec3::X * 400.0;
    let [gone, here] =
        [0.0, 1.0].map(|seconds| play(&mut stage, end + Vec3::Z * 2.0, end, seconds).triangles);
    assert_eq!(here - gone, 768);
}
