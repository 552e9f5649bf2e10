//! Morph targets, held and played.

use grapnel_hal::{Command, Draw, Shape};
use grapnel_scene::looks::{Fur, Look, LookRenderer, Toon};
use grapnel_sim::animation::{ClipId, Transform};

use super::*;

/// A mesh with the targets "wide" and "tall", which each double it along one axis.
fn stretching(corners: &[Vec3]) -> File {
    let mut file = File::new();
    file.node(corners, json!({"name": "sheet"}));
    let targets = [Vec3::X, Vec3::Y]
        .map(|axis| json!({"POSITION": file.vectors(corners.iter().map(|corner| corner * axis))}));
    file.0["meshes"][0]["primitives"][0]["targets"] = json!(targets);
    file.0["meshes"][0]["extras"] = json!({"targetNames": ["wide", "tall"]});
    file
}

fn assert_ratio(area: usize, plain: usize, ratio: f32) {
    assert!((area as f32 / plain as f32 / ratio - 1.0).abs() < 0.04, "{area} is not {ratio} times {plain}");
}

#[test]
fn weights_that_never_change_are_held_in_what_stands_still() {
    let mut file = stretching(&sheet(1));
    let corner = |file: &File| {
        let (world, notes) = file.read();
        assert!(world.figure.is_none() && notes.is_empty(), "{notes}");
        world.collision.into_iter().flatten().reduce(Vec3::max).unwrap()
    };
    file.0["meshes"][0]["weights"] = json!([0.5, 0]);
    assert_eq!(corner(&file), vec3(1.5, 1.0, 0.0));
    file.0["nodes"][0]["weights"] = json!([0, 1]);
    assert_eq!(corner(&file), vec3(1.0, 2.0, 0.0));
    file.clip(&[0], "weights", &[[1.0], [0.25], [1.0], [0.25]]);
    assert_eq!(corner(&file), vec3(2.0, 1.25, 0.0));
}

#[test]
fn a_clip_plays_weights_in_each_kind_of_curve() {
    let cubic = [0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0].map(|value| [value]);
    let keys = [[0.0], [1.0], [1.0], [0.0]];
    for (kind, values, wide) in
        [("STEP", &keys[..], 0.0), ("LINEAR", &keys, 0.25), ("CUBICSPLINE", &cubic, 0.156)]
    {
        let mut file = stretching(&sheet(1));
        file.0["meshes"][0]["weights"] = json!([0.5, 0]);
        file.clip(&[0], "weights", values);
        file.0["animations"][0]["samplers"][0]["interpolation"] = json!(kind);
        let mut stage = file.stage();
        let mut animator = stage.model.animator();
        let at_rest = stage.green(&animator);
        animator.play(ClipId(0));
        animator.advance(0.25);
        assert!((animator.weight(stage.model.morph_target("wide").unwrap()) - wide).abs() < 0.005, "{kind}");
        assert_ratio(stage.green(&animator), at_rest, (1.0 + wide) * (2.0 - wide) / 1.5);
    }
}

#[test]
fn the_viewer_plays_weights() {
    let mut file = stretching(&sheet(1));
    file.clip(&[0], "weights", &[[0.0], [0.0], [1.0], [0.0]]);
    let mut viewer = Viewer::from(file.cook("psp"), "0,0,5,0,0,0,50");
    let [start, later] = [0, 30].map(|ticks| count_green(&viewer.after(ticks).0));
    assert!(later > start * 7 / 5 && later < start * 8 / 5, "{start} {later}");
}

#[test]
fn a_game_sets_a_weight_by_name_and_at_rest_the_cpu_does_nothing() {
    let file = stretching(&sheet(1));
    let mut stage = file.stage();
    let mut animator = stage.model.animator();
    let plain = stage.green(&animator);
    assert!(stage.list.vertices.is_empty());
    animator.set_weight(stage.model.morph_target("tall").unwrap(), 1.0);
    assert_ratio(stage.green(&animator), plain, 2.0);
    let message = stage.model.morph_target("tal").unwrap_err().to_string();
    assert!(message.contains("\"thing\"") && message.contains("nearest are \"tall\""), "{message}");

    let only = |name: &str| {
        file.cook_model(
            "psp",
            model::Options { morph_targets: Some(vec![name.into()]), ..Default::default() },
        )
    };
    assert!(Stage::new(only("wide").unwrap(), "thing").model.morph_target("tall").is_err());
    assert!(only("wid").err().unwrap().contains("nearest are \"wide\""));
}

#[test]
fn only_what_a_target_moves_is_left_to_the_cpu_and_it_survives_simplification() {
    // A flat sheet has no detail but the tooth that its target raises from the middle of its top.
    let corners = sheet(40);
    let mut file = File::new();
    file.node(&corners, json!({}));
    let tooth =
        file.vectors(corners.iter().map(|corner| Vec3::Y * (2.0 - 10.0 * corner.distance(Vec3::Y)).max(0.0)));
    file.0["meshes"][0]["primitives"][0]["targets"] = json!([{"POSITION": tooth}]);
    let areas = [None, Some(200)].map(|triangles| {
        let options = model::Options { triangles, detail_levels: false, ..Default::default() };
        let mut stage = Stage::new(file.cook_model("psp", options).unwrap(), "thing");
        assert!(stage.model.loads().next().unwrap().triangles <= triangles.unwrap_or(3200));
        let mut animator = stage.model.animator();
        let plain = stage.green(&animator);
        animator.set_weight(stage.model.morph_target("mesh 0 0").unwrap(), 1.0);
        let tooth = stage.green(&animator) - plain;
        assert!(stage.list.indices.len() / 3 < 200);
        tooth
    });
    assert!(areas[0] > 300 && areas[1].abs_diff(areas[0]) < areas[0] / 10, "{areas:?}");
}

#[test]
fn a_crowd_morphs_no_more_than_its_share_of_the_frame() {
    let ball: Vec<Vec3> = cube(12).into_iter().map(Vec3::normalize).collect();
    let mut stage = stretching(&ball).stage();
    let mut animator = stage.model.animator();
    animator.set_weight(stage.model.morph_target("tall").unwrap(), 1.0);
    stage.build(Vec3::Z * 8.0, Vec3::ZERO, |frame, model| {
        for number in 0..30 {
            frame
                .place(model, Transform::at(vec3(number as f32 % 5.0 - 2.0, 0.0, -number as f32 / 5.0)))
                .animated(&animator);
        }
    });
    assert!((1000..22_000 / 6).contains(&stage.list.vertices.len()), "{}", stage.list.vertices.len());
}

#[test]
fn ink_and_fur_follow_a_morphed_shape() {
    let ball: Vec<Vec3> = cube(4).into_iter().map(Vec3::normalize).collect();
    for look in [Look::Toon(Toon::default()), Look::Fur(Fur::default())] {
        let mut stage = stretching(&ball).stage();
        let mut animator = stage.model.animator();
        animator.set_weight(stage.model.morph_target("wide").unwrap(), 1.0);
        stage.green(&animator);
        let mut looks = LookRenderer::new(look);
        looks.follow_morphs(&mut stage.scene);
        looks.apply(&mut stage.list, &mut stage.device, 0.0).unwrap();
        stage.picture();
        let mut widths = Vec::new();
        for command in &stage.list.commands {
            let Command::Draw(Draw { shape, .. }) = command else { continue };
            let Shape::Geometry(geometry) = shape else { panic!("{look:?} drew {shape:?} at rest") };
            widths.push(
                stage.list[geometry.vertices].iter().fold(0.0f32, |most, vertex| most.max(vertex.position.x)),
            );
        }
        assert!(widths.len() > 1 && widths.iter().all(|&width| width > 1.95), "{look:?}: {widths:?}");
        assert!(widths[widths.len() - 1] > widths[0] + 0.005, "{look:?}: {widths:?}");
    }
}
