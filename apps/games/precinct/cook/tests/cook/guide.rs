//! Follows `docs/campaigns.md`.

use glam::{Vec3, vec2};
use grapnel_cook::{ir, shapes};
use image::{Rgb, RgbImage};

use super::*;

/// A room of 5 by 4 m with a chest in it, as Blender exports one: its walls face outward, and show from both sides.
fn cellar() -> Vec<u8> {
    let walls = shapes::cuboid([5.0, 2.6, 4.0]).on([0.0; 3]);
    let chest = shapes::cuboid([0.9, 0.6, 0.5]).on([1.5, 0.0, -1.7]);
    let corners = |shape| {
        ir::Model::from(shape).mesh.corners().map(|corner| corner.vertex.position).collect::<Vec<Vec3>>()
    };
    let positions = corners(walls).into_iter().chain(corners(chest));
    let bytes: Vec<u8> =
        positions.flat_map(|position| position.to_array()).flat_map(f32::to_le_bytes).collect();
    let (length, count) = (bytes.len(), bytes.len() / 12);
    let mut json = format!(
        r#"{{"asset": {{"version": "2.0"}}, "scene": 0, "scenes": [{{"nodes": [0, 1, 2, 3]}}],
        "nodes": [{{"name": "Cube", "mesh": 0}}, {{"name": "stairs", "translation": [-1.5, 0, 1.4]}},
            {{"name": "Chest", "translation": [1.5, 0.6, -1.6]}},
            {{"name": "corner", "camera": 0, "translation": [-2.4, 2.4, 1.9], "rotation": [-0.24, -0.43, -0.12, 0.862]}}],
        "cameras": [{{"type": "perspective", "perspective": {{"yfov": 1, "znear": 0.1}}}}],
        "meshes": [{{"primitives": [{{"attributes": {{"POSITION": 0}}, "material": 0}}]}}],
        "materials": [{{"doubleSided": true, "pbrMetallicRoughness": {{"metallicFactor": 0}}}}],
        "accessors": [{{"bufferView": 0, "componentType": 5126, "count": {count}, "type": "VEC3",
            "min": [-2.5, 0, -2], "max": [2.5, 2.6, 2]}}],
        "bufferViews": [{{"buffer": 0, "byteLength": {length}}}], "buffers": [{{"byteLength": {length}}}]}}"#
    );
    json += &" ".repeat(json.len().next_multiple_of(4) - json.len());
    let number = |number: usize| (number as u32).to_le_bytes();
    let header = [*b"glTF", number(2), number(28 + json.len() + length), number(json.len()), *b"JSON"];
    [header.as_flattened(), json.as_bytes(), &number(length), b"BIN\0", &bytes].concat()
}

/// Someone in red before a pale wall.
fn photograph() -> RgbImage {
    let strokes = [
        ([0.0, 0.94], [0.0, 0.92], 0.052, [200, 140, 110]),
        ([0.1, 0.79], [0.27, 0.46], 0.027, [150, 40, 40]),
        ([0.0, 0.8], [0.1, 0.79], 0.035, [150, 40, 40]),
        ([0.04, 0.76], [0.04, 0.56], 0.055, [150, 40, 40]),
        ([0.0, 0.9], [0.0, 0.82], 0.027, [190, 130, 100]),
        ([0.05, 0.52], [0.075, 0.04], 0.038, [40, 50, 90]),
    ];
    RgbImage::from_fn(300, 360, |x, y| {
        let point = vec2((x as f32 - 149.5).abs(), 340.0 - y as f32) / 310.0;
        let covers = |(from, to, radius, _): &&([f32; 2], [f32; 2], f32, [u8; 3])| {
            let [from, to] = [from, to].map(|end| glam::Vec2::from(*end).extend(0.0));
            grapnel_sim::math::nearest_on_segment(point.extend(0.0), from, to).truncate().distance(point)
                < *radius
        };
        Rgb(strokes.iter().find(covers).map_or([222, 220, 210], |stroke| stroke.3))
    })
}

#[test]
fn the_guides_campaign_can_be_won_and_fits_a_psp() {
    let blocks = |kind: &str| -> Vec<&str> {
        let blocks = GUIDE.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'));
        blocks.filter(|block| block.0 == kind).map(|block| block.1).collect()
    };
    let whole = blocks("campaign");
    let text = [&whole[..1], &blocks("campaign-hall"), &whole[1..]].concat().concat();
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);

    fs::write(path("campaign.txt"), whole[0]).unwrap();
    let source = precinct_reader::read(&Folder::open(folder.path()).unwrap()).unwrap();
    precinct_reader::compile(&source, &surveys(folder.path()).unwrap())
        .expect("the first step plays by itself");

    fs::write(path("campaign.txt"), text).unwrap();
    fs::write(path("Cellar.GLB"), cellar()).unwrap();
    photograph().save(path("porter.jpg")).unwrap();
    let campaign = checked(folder.path()).campaign;
    assert_eq!((campaign.rooms.len(), precinct_reader::plans(&campaign).len()), (2, 1));

    let cooked = cook(folder.path()).unwrap();
    let mut device = Device::new(grapnel_soft::Soft::default());
    let mut scene = Scene::new(cooked.pack, &mut device).unwrap();
    let (levels, _) = look(&mut scene, &mut device, "cellar", campaign.cameras[2].view(Vec3::ZERO));
    assert!(levels[1] > 150, "the lamp lights the inside of the walls: {levels:?}");
    for clip in ["Idle", "Walk", "Talk", "Strike", "Fall"] {
        scene.model("person/porter").unwrap().clip(clip).unwrap();
    }
    scene.sprite("face/porter").unwrap();
    scene.sprite("icon/brass_key").unwrap();
}

#[test]
fn a_picture_with_nobody_in_it_is_refused_by_its_line() {
    let folder = campaign("walls 0 0 4 0 4 4 0 4", "person ada \"Ada\"\n  look picture wall.png\n");
    RgbImage::from_pixel(64, 64, Rgb([200; 3])).save(folder.path().join("wall.png")).unwrap();
    let error = cook(folder.path()).err().unwrap();
    assert!(error.contains("campaign.txt:10: no model can be made of this picture"), "{error}");
}
