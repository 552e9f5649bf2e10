//! Real files, from the folder that `GRAPNEL_CORPUS` names.

use std::path::PathBuf;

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
