//! How a frame keeps within its triangles and its draws.

use super::*;

#[test]
fn a_tight_limit_costs_a_little_everywhere_and_no_object() {
    let (mut device, mut scene) = open(&PARK);
    let list = frame(&mut scene, in_the_park());
    let report = scene.detail_report();
    assert!((11_000..=12_000).contains(&load(&list, &device).triangles));
    assert!(report.pixel_error > 0.25 && report.pixel_error < 4.0, "{report:?}");
    assert_eq!(report.dropped.triangles, 0);

    let unlimited = view(&cooked(&profile("psp", 1_000_000), park()).unwrap().pack, in_the_park());
    let limited = picture(&mut device, &list);
    let red = pixels(&unlimited).filter(|&color| is_red(color)).count();
    let changed = pixels(&unlimited).zip(pixels(&limited)).filter(|&(a, b)| is_red(a) != is_red(b)).count();
    assert!(red > 10_000 && changed < red / 20, "{changed} of {red}");
}

#[test]
fn the_limit_holds_from_everywhere_and_on_a_split_screen() {
    let (mut device, mut scene) = open(&PARK);
    let limit = PARK.tuning().limit.less(PARK.tuning().interface);
    let mut list = CommandList::default();
    for number in 0..120 {
        let turn = number as f32 * 2.4;
        let eye = vec3(turn.sin(), 0.1, turn.cos()) * (2.0 + number as f32 * 0.5);
        let views = 1 + number % 4;
        let shot = Shot::new(Camera::look_at(eye, vec3(0.0, 0.0, -15.0), 1.1), PARK.tuning().screen);
        let mut frame = scene.frame(&mut list, &shot.split(0, views));
        for view in 1..views {
            frame = frame.next_view(&shot.split(view, views));
        }
        frame.end();
        assert!(load(&list, &device).fits(limit), "{number}: {:?}", load(&list, &device));
    }
    device.submit(&list).unwrap();
}

/// A wall of 100 panels, each with a texture of its own in a shade of red.
fn gallery() -> World {
    let place = |index: usize| vec3((index % 10) as f32 - 4.5, (index / 10) as f32 - 4.5, 0.0);
    let size = |index: usize| Vec2::splat(0.4 + 0.005 * index as f32);
    let mut world = level((0..100).map(|index| panel(index, [128; 4], place(index), size(index))).collect());
    let image = |index: u8| RgbaImage::from_pixel(8, 8, Rgba([152 + index, 0, 0, 255]));
    world.textures = (0..100).map(|index| Texture { image: image(index), ..Default::default() }).collect();
    world.surfaces = (0..100).map(|index| Surface { texture: Some(index), ..Default::default() }).collect();
    world
}

#[test]
fn surfaces_beyond_the_draws_keep_their_colour_in_stereo_too() {
    let pack = cooked(&profile("n3ds", 52_000), gallery()).unwrap().pack;
    let camera = Camera::look_at(Vec3::Z * 11.0, Vec3::ZERO, 1.0);
    let (mut device, mut scene) = open(&pack);
    let mut list = CommandList::default();
    scene.frame(&mut list, &Shot { eye_separation: 0.06, ..Shot::new(camera, pack.tuning().screen) }).end();
    scene.finish(&mut list);
    assert_eq!(list.passes().count(), 2);
    assert!(load(&list, &device).fits(Load { triangles: 52_000, draws: 60 - 2 * 8 }));
    let report = scene.detail_report();
    assert!(
        report.untextured.triangles > 150
            && report.untextured.at.z.abs() < 0.1
            && report.dropped.triangles == 0
    );

    let mut roomy = profile("n3ds", 52_000);
    roomy.limits.frame.draws = 200;
    let whole = view(&cooked(&roomy, gallery()).unwrap().pack, camera);
    let list = frame(&mut scene, camera);
    assert!(pixels(&picture(&mut device, &list)).zip(pixels(&whole)).all(|(a, b)| a.r.abs_diff(b.r) <= 8));
}

#[test]
fn a_backend_without_picks_draws_the_same_within_the_limit() {
    let mut profile = profile("n3ds", 12_000);
    profile.limits.frame.draws = 16;
    let pack = cooked(&profile, park()).unwrap().pack;
    let all = open(&pack).0.capabilities().clone();
    let mut device =
        Device::new(Soft::like(&Capabilities { features: all.features - Features::PICKS, ..all }));
    let list = frame(&mut Scene::new(pack.clone(), &mut device).unwrap(), in_the_park());
    assert!(load(&list, &device).fits(Load { triangles: 12_000, draws: 8 }));
    let (own, usual) = (picture(&mut device, &list), view(&pack, in_the_park()));
    assert!(pixels(&own).zip(pixels(&usual)).filter(|&(a, b)| is_red(a) != is_red(b)).count() < 20);
}

#[test]
fn models_count_toward_the_limit_and_no_actor_costs_the_whole_level() {
    let pack = with_cubes(gallery(), &profile("n3ds", 3000));
    let (device, mut scene) = open(&pack);
    let cube = scene.model("cube").unwrap();
    let shot = Shot::new(Camera::look_at(Vec3::Z * 11.0, Vec3::ZERO, 1.0), pack.tuning().screen);
    let mut list = CommandList::default();
    for eye_separation in [0.0, 0.06] {
        let mut frame = scene.frame(&mut list, &Shot { eye_separation, ..shot });
        for index in 0..400 {
            frame.place(&cube, Transform::at(vec3((index % 20 - 10) as f32, (index / 20 - 10) as f32, -9.0)));
        }
        frame.end();
        scene.finish(&mut list);
        let load = load(&list, &device);
        assert!(
            load.triangles > 400 && load.fits(pack.tuning().limit.less(pack.tuning().interface)),
            "{load:?}"
        );
        assert_eq!(scene.detail_report().dropped.triangles, 0);
    }
    let mut frame = scene.frame(&mut list, &shot);
    for _ in 0..100 {
        frame.geometry(Material::default(), [FrameVertex::default(); 3], [0, 1, 2].repeat(20));
    }
    frame.end();
    assert_eq!(scene.detail_report().dropped.triangles, 0);
}
