//! Skins, instances, nodes that stand still, and what the viewer takes a file for.

use super::*;

/// A sheet that is skinned to the first nodes, with the same joints and weights at every corner.
fn skin(file: &mut File, joints: usize, sets: &[([f32; 4], [f32; 4])]) {
    let node = file.node(&sheet(1), json!({"skin": 0}));
    file.push("skins", json!({"joints": Vec::from_iter(0..joints)}));
    let mesh = file.0["nodes"][node]["mesh"].as_u64().unwrap() as usize;
    for (set, &(joints, weights)) in sets.iter().enumerate() {
        for (name, values) in [("JOINTS", joints), ("WEIGHTS", weights)] {
            let accessor = file.accessor(&[values; 6]);
            file.0["meshes"][mesh]["primitives"][0]["attributes"][format!("{name}_{set}")] = json!(accessor);
        }
    }
}

#[test]
fn the_strongest_joints_are_found_in_any_set() {
    let mut file = File::new();
    for _ in 0..6 {
        file.push("nodes", json!({}));
    }
    skin(
        &mut file,
        6,
        &[([0.0, 1.0, 2.0, 3.0], [0.05, 0.2, 0.05, 0.1]), ([4.0, 5.0, 0.0, 0.0], [0.0, 0.6, 0.0, 0.0])],
    );
    let (world, notes) = file.read();
    let figure = world.figure.unwrap();
    let corner = figure.corners().next().unwrap();
    let bones = corner
        .bones
        .map(|binding| &*figure.skeleton.bones()[figure.bindings[binding as usize].bone.index()].name);
    assert_eq!(bones, ["node 5", "node 1"]);
    assert!((corner.weight - 0.75).abs() < 1e-6 && notes.contains("two strongest"), "{notes}");
}

#[test]
fn what_is_mirrored_keeps_its_front() {
    let mut skinned = File::new();
    skinned.push("nodes", json!({}));
    skinned.push("nodes", json!({"scale": [-1, 1, 1], "children": [0]}));
    skin(&mut skinned, 1, &[([0.0; 4], [1.0, 0.0, 0.0, 0.0])]);
    let scaled = |rest: [f32; 3], keys: [[f32; 3]; 2]| {
        let mut file = File::new();
        let node = file.node(&sheet(1), json!({"scale": rest}));
        file.clip(&[node], "scale", &keys);
        file
    };
    let mirror = [-1.0, 1.0, 1.0];
    let files = [
        skinned,
        scaled(mirror, [[-2.0, 1.0, 1.0], mirror]),
        scaled([0.0; 3], [[0.0; 3], mirror]),
        scaled([1.0; 3], [[1.0; 3], mirror]),
    ];
    for (number, file) in files.iter().enumerate() {
        let mut stage = file.stage();
        let mut animator = stage.model.animator();
        animator.play(grapnel_sim::animation::ClipId(0).once());
        animator.advance(2.0);
        assert!(stage.green(&animator) > 3500, "{number}");
    }
}

#[test]
fn the_viewer_frames_a_model_wherever_and_however_large_it_is() {
    let prop = |node: Value| {
        let mut file = File::new();
        file.node(&cube(1), node);
        file
    };
    let mut growing = prop(json!({"scale": [0, 0, 0], "translation": [900, 0, 0]}));
    growing.clip(&[0], "scale", &[[0.0; 3], [1.0; 3]]);
    let files = [
        (prop(json!({"scale": [0.2, 0.2, 0.2], "translation": [1200, 0, 0]})), "moved to the origin"),
        (prop(json!({"scale": [30, 45, 30]})), "makes it a level"),
        (growing, "moved to the origin"),
    ];
    for (file, words) in files {
        let notes = file.read().1;
        let (picture, _) = Viewer::new(file.cook("psp")).after(55);
        assert!(is_green(picture[(80, 48)]) && !is_green(picture[(150, 70)]), "{notes}");
        assert!(notes.contains(words), "{notes}");
    }
}

#[test]
fn ground_and_rooms_are_levels_without_a_spawn() {
    let is_level = |nodes: &[(Vec<Vec3>, [f32; 3], [f32; 3])]| {
        let mut file = File::new();
        for (corners, scale, translation) in nodes {
            file.node(corners, json!({"scale": scale, "translation": translation}));
        }
        !file.read().0.showing.unwrap().orbits
    };
    let slab = (cube(1), [15.0, 0.5, 15.0], [0.0; 3]);
    let tower = (cube(1), [2.0, 30.0, 2.0], [0.0, 30.0, 0.0]);
    let house = (cube(1), [2.0, 10.0, 2.0], [0.0, 10.0, 0.0]);
    let room = (cube(1).into_iter().rev().collect(), [11.0; 3], [0.0; 3]);
    let table_top = (cube(1), [15.0, 0.5, 15.0], [0.0, 60.0, 0.0]);
    assert!(is_level(&[slab.clone(), house]) && is_level(std::slice::from_ref(&slab)) && is_level(&[room]));
    let storeys = [12.0, 18.0].map(|height| (cube(1), [15.0, 0.5, 15.0], [0.0, height, 0.0]));
    let column = (cube(1), [2.0, 10.0, 2.0], [0.0, 10.0, 0.0]);
    assert!(is_level(&[&storeys[..], &[column]].concat()));
    assert!(!is_level(&[table_top, tower.clone()]) && !is_level(&[slab, tower]));
}

#[test]
fn a_level_beyond_the_limit_is_moved_with_its_markers() {
    let mut file = File::new();
    file.node(&cube(1), json!({"scale": [20, 1, 20], "translation": [500_000, 0, 0]}));
    file.push("nodes", json!({"name": "spawn", "translation": [500_003, 1, 0]}));
    let (world, _) = file.read();
    assert_eq!(world.markers[0].position, vec3(3.0, 1.0, 0.0));
    assert!(world.spawn.position.distance(world.markers[0].position) < 0.1);
}

#[test]
fn instances_are_placed_inside_their_node() {
    let mut file = File::new();
    let attributes = json!({
        "TRANSLATION": file.vectors([Vec3::X * 2.0, Vec3::X * -2.0]),
        "ROTATION": file.accessor(&[[0.0, 0.0, 0.0, 1.0], [0.0, 1.0, 0.0, 0.0]]),
        "SCALE": file.vectors([vec3(-0.5, 0.5, 0.5), Vec3::ONE]),
    });
    let node = json!({"translation": [0, 1, 0], "extensions": {"EXT_mesh_gpu_instancing": {"attributes": attributes}}});
    file.node(&sheet(1), node);
    let (world, _) = file.read();
    let fronts: Vec<_> =
        world.collision.iter().map(|&[a, b, c]| (a.max(b).max(c), (b - a).cross(c - a).z)).collect();
    assert_eq!(fronts, [[(vec3(2.5, 1.5, 0.0), 1.0); 2], [(vec3(-1.0, 2.0, 0.0), -4.0); 2]].concat());
    assert_eq!(file.stage().model.loads().next().unwrap().triangles, 4);

    file.0["nodes"][0]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"]["SCALE"] = json!(3);
    let cause = file.cook_model("psp", model::Options::default()).err().unwrap();
    assert!(cause.contains("node 0: the attributes of its instances differ"), "{cause}");
}

#[test]
fn a_hidden_node_hides_its_children() {
    let mut file = File::new();
    let child = file.node(&cube(1), json!({}));
    file.node(
        &cube(1),
        json!({"children": [child], "extensions": {"KHR_node_visibility": {"visible": false}}}),
    );
    file.node(&sheet(1), json!({}));
    assert_eq!(file.read().0.collision.len(), 2);
}

#[test]
fn a_node_whose_keys_are_equal_stands_still_where_they_say() {
    let mut file = File::new();
    let floor = file.node(&cube(1), json!({"scale": [20, 1, 20]}));
    let parent = file.push("nodes", json!({"children": [floor]}));
    file.clip(&[floor], "rotation", &[[0.0, 0.0, 0.0, 1.0], [0.0, 0.0, 0.0, -1.0]]);
    file.clip(&[parent], "translation", &[[0.0, -5.0, 0.0]; 2]);
    let (world, _) = file.read();
    assert!(world.figure.is_none());
    assert_eq!(world.collision.as_flattened().iter().map(|corner| corner.y).reduce(f32::max), Some(-4.0));

    // It moves when one clip gives way to another.
    file.clip(&[parent], "translation", &[[0.0, 5.0, 0.0]; 2]);
    assert!(file.read().0.collision.is_empty());
}

#[test]
fn an_error_names_the_model_and_a_clip_that_was_left_out() {
    let mut file = File::new();
    let node = file.node(&sheet(1), json!({"name": "lid"}));
    for end in [1.0, 2.0] {
        file.clip(&[node], "translation", &[[0.0; 3], [end; 3]]);
    }
    let options = model::Options { clips: Some(vec!["Clip 1".into()]), ..Default::default() };
    let model = Stage::new(file.cook_model("psp", options).unwrap(), "thing").model;
    for (error, words) in [
        (model.clip("Clip 2").unwrap_err(), "without its clip \"Clip 2\"; add that to its `clips` option"),
        (model.clip("Clip 3").unwrap_err(), "the only one is \"Clip 1\""),
        (model.bone("lip").unwrap_err(), "the nearest are \"lid\""),
    ] {
        let message = error.to_string();
        assert!(message.contains("model \"thing\"") && message.contains(words), "{message}");
    }
}
