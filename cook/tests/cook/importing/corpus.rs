//! Real files, from the folder that `GRAPNEL_CORPUS` names.

use std::path::PathBuf;

use glam::Vec3;
use grapnel_cook::Content;
use grapnel_cook::content::LevelOptions;
use grapnel_cook::model;
use grapnel_scene::Visibility;
use grapnel_sim::solids::Hull;
use grapnel_sim::{Mover, MoverSettings, Solids, World, math, world};

use super::*;

fn corpus() -> Option<PathBuf> {
    let beside = || concat!(env!("CARGO_MANIFEST_DIR"), "/../../shared/corpus").into();
    let folder = Some(std::env::var_os("GRAPNEL_CORPUS").map_or_else(beside, PathBuf::from))
        .filter(|folder| folder.is_dir());
    if folder.is_none() {
        eprintln!("skipped: GRAPNEL_CORPUS names no folder of maps and models");
    }
    folder
}

#[test]
fn a_maps_visibility_changes_no_pixel() {
    let Some(corpus) = corpus() else { return };
    let mut viewer = Viewer::new(cook(&corpus.join("bsp/v30/ndu.bsp")));
    for stop in 0..60 {
        viewer.game.scene().visibility = Visibility::Cooked;
        let (cooked, _) = viewer.after(50);
        viewer.game.scene().visibility = Visibility::Frustum;
        assert!(cooked == viewer.after(0).0, "stop {stop}");
    }
}

#[test]
fn a_rig_of_many_bones_keeps_its_clips_and_takes_four_bones_a_draw() {
    let Some(corpus) = corpus() else { return };
    let pack = cook(&corpus.join("gltf/Knight/Knight.glb"));
    let scene = grapnel_scene::Scene::new(pack.clone(), &mut Device::new(Soft::default())).unwrap();
    assert_eq!(scene.model("figure").unwrap().clips().len(), 76);
    assert!(pack.index().meshes.iter().all(|mesh| mesh.layout.batch_bones() <= 4));
    assert!(Viewer::new(pack).after(20).1 > 5000);
}

#[test]
fn a_small_character_alone_makes_a_small_pack() {
    let Some(corpus) = corpus() else { return };
    let content = Content::in_folder(corpus).model("fox", "gltf/Fox/Fox.glb");
    let pack = content.cook(&Profile::named("psp").unwrap(), &|_| ()).unwrap().pack;
    assert!(pack.bytes().len() <= 700_000, "{pack}");
}

#[test]
fn a_maps_brushes_are_placed_where_the_whole_map_has_them() {
    let Some(corpus) = corpus() else { return };
    let mut solids = 0;
    for map in ["bsp/v30/ndu.bsp", "bsp/v29/lq_e0m1.bsp"] {
        let [apart, whole] = [false, true].map(|whole| {
            let content =
                Content::in_folder(&corpus).level_with(map, LevelOptions { whole, ..Default::default() });
            content.cook(&Profile::named("psp").unwrap(), &|_| ()).unwrap().pack
        });
        let scene = grapnel_scene::Scene::new(apart.clone(), &mut Device::new(Soft::default())).unwrap();
        let whole = whole.collision().unwrap();
        for marker in apart.markers().unwrap().iter() {
            let Some(brush) = &marker.brush else { continue };
            assert_eq!(scene.model(&brush.name).is_ok(), brush.is_drawn);
            if brush.is_solid && !marker.class.starts_with("func_door") {
                let shape = apart.brush_collision(&brush.name).unwrap();
                let mut corners = shape.triangles().flatten().map(|corner| corner + marker.position);
                assert!(corners.any(|corner| whole.nearest(corner, 0.05).is_some()), "{marker:?}");
                solids += 1;
            }
        }
    }
    assert!(solids > 0);
}

#[test]
fn a_mover_roams_real_maps_without_leaving_them_or_sticking() {
    let Some(corpus) = corpus() else { return };
    let small = MoverSettings { radius: 0.2, height: 0.5, step_height: 0.3, ..MoverSettings::PERSON };
    let fast = MoverSettings { speed: 30.0, acceleration: 300.0, ..MoverSettings::PERSON };
    for map in ["v30/ndu.bsp", "v30/weapon_test.bsp", "v29/lq_e0m1.bsp", "v29/lqdm2.bsp"] {
        let (source, _) = read(&corpus.join("bsp").join(map), &Options::default()).unwrap();
        let level = World::open(world::encode(&source.collision, source.spawn, &[]).unwrap()).unwrap();
        let by_faces = Solids::new(&level);
        let by_hull = by_faces.with_hull(Hull::read(source.hull.as_ref().unwrap()).unwrap());
        let person = MoverSettings::PERSON;
        let cases =
            [(by_faces, person), (by_faces, small), (by_faces, fast), (by_hull, person), (by_hull, fast)];
        for (case, (solids, settings)) in cases.into_iter().enumerate() {
            let mut mover = Mover::new(level.spawn().position, settings);
            let mut farthest = 0.0f32;
            let has_hull = case >= 3;
            for leg in 0..300 {
                let wish = math::facing(math::chance(leg) * 6.3);
                for tick in 0..60 {
                    let (before, middle) = (mover, Vec3::Y * (0.5 * settings.height));
                    let events = mover.step(solids, wish, leg % 3 == 0 && tick == 30);
                    let went_straight =
                        events.bumped.is_none() && !before.is_grounded() && !mover.is_grounded();
                    let is_clear = level.is_clear(before.position + middle, mover.position + middle);
                    assert!(is_clear || !went_straight || has_hull, "{map}, case {case}: {before:?}");
                }
                let place = format!("{map}, case {case}, leg {leg}: {mover:?}");
                assert!(solids.has_room(settings.cylinder(), mover.position + Vec3::Y * 1e-4), "{place}");
                let can_leave = (0..8).any(|eighth| {
                    let mut copy = mover;
                    (0..15).for_each(|_| _ = copy.step(solids, math::facing(eighth as f32 * 0.785), true));
                    copy.position.distance(mover.position) > 0.2
                });
                assert!(can_leave, "{place}");
                // A map's visible faces need not enclose it, as its hull does.
                if mover.position.y < level.bounds()[0].y - 1.0 {
                    assert!(!has_hull, "{place}");
                    mover.teleport(level.spawn().position);
                }
                farthest = farthest.max(mover.position.distance(level.spawn().position));
            }
            assert!(farthest > 5.0, "{map}, case {case}");
        }
    }
}

#[test]
fn a_prop_can_be_taken_from_a_character() {
    let Some(corpus) = corpus() else { return };
    let psp = Profile::named("psp").unwrap();
    let file = corpus.join("gltf/Knight/Knight.glb");
    let bare = model::Options {
        without: vec!["2H_Sword".into()],
        clips: Some(vec!["Idle".into()]),
        triangles: Some(u32::MAX),
        ..Default::default()
    };
    let sword = model::Options { node: Some("2H_Sword".into()), ..Default::default() };
    let content = Content::new().model_with("knight", &*file, bare).model_with("sword", &*file, sword);
    let pack = content.cook(&psp, &|_| ()).unwrap().pack;
    let textures = pack.index().textures.iter().filter(|entry| entry.name.starts_with("model"));
    assert_eq!(textures.count(), 1, "they share their image");
    let scene = grapnel_scene::Scene::new(pack, &mut Device::new(Soft::default())).unwrap();
    let [knight, sword] = ["knight", "sword"].map(|name| scene.model(name).unwrap());
    let found = [&knight, &sword].map(|model| (model.loads().next().unwrap().triangles, model.clips().len()));
    assert_eq!(found, [(6952 - 412, 1), (412, 0)]);
}
