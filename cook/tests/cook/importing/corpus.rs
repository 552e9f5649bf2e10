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
fn a_maps_visibility_saves_triangles_and_changes_no_pixel() {
    let Some(corpus) = corpus() else { return };
    for name in ["bsp/v30/ndu.bsp", "bsp/v29/lq_e0m1.bsp"] {
        let (mut viewer, mut totals) = (Viewer::new(cook(&corpus.join(name))), [0; 2]);
        for stop in 0..20 {
            viewer.game.scene().visibility = Visibility::Cooked;
            let cooked = viewer.after(120);
            viewer.game.scene().visibility = Visibility::Frustum;
            let all = viewer.after(0);
            assert!(cooked.0 == all.0, "{name} at stop {stop}");
            totals = [totals[0] + cooked.1, totals[1] + all.1];
        }
        assert!(totals[0] * 5 < totals[1] * 4, "{name}: {totals:?}");
    }
}

#[test]
fn a_rig_with_too_many_bones_is_split_and_keeps_its_clips() {
    let Some(corpus) = corpus() else { return };
    let pack = cook(&corpus.join("gltf/Knight/Knight.glb"));
    let rig: grapnel_scene::rig::Rig = postcard::from_bytes(&pack.blob("figure").unwrap()).unwrap();
    assert_eq!(rig.clips.len(), 76);
    assert!(rig.pieces.len() > 1 && rig.pieces.iter().all(|piece| piece.bones.len() <= 24));
    assert!(Viewer::new(pack).after(20).1 > 5000);
}
