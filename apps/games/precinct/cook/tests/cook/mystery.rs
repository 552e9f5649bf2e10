//! The mystery that comes with the game.

use precinct_rules::camera::Coverage;

use super::*;

#[test]
fn every_camera_shows_a_lit_room_that_leaves_a_psp_room_for_ten_figures() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../mystery");
    let campaign = checked(&path).campaign;
    let Cooked { pack, notes, .. } = cook(&path).unwrap();
    assert_eq!(notes, [""; 0]);
    assert!(pack.bytes().len() < 6_000_000);
    let mut device = Device::new(grapnel_soft::Soft::default());
    let mut scene = Scene::new(pack, &mut device).unwrap();
    let limit = Profile::named("psp").unwrap().limits.frame;
    for room in &campaign.rooms {
        for camera in room.camera_ids().map(|id| &campaign[id]) {
            let feet = match camera.coverage {
                Coverage::Area(low, high) => low.midpoint(high),
                _ => room.floor.middle(room.floor.size / 2),
            };
            let view = camera.view([feet.x, 0.0, feet.y].into());
            let ([dark, middle, bright], load) = look(&mut scene, &mut device, &room.name, view);
            let name = format!("{} {}", room.name, camera.name);
            assert!(
                load.triangles + 10 * 1170 < limit.triangles && load.draws < limit.draws / 3,
                "{name}: {load:?}"
            );
            assert!(
                middle > 30 && bright > dark + 60,
                "{name} is too dark or flat: {dark} {middle} {bright}"
            );
        }
    }
}
