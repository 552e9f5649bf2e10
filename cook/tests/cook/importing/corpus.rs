//! Real files, from the folder that `GRAPNEL_CORPUS` names.

use std::path::PathBuf;

use grapnel_cook::Content;
use grapnel_cook::content::LevelOptions;
use grapnel_scene::Visibility;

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
