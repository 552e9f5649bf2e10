//! What frames of the hamlet look like.

use glam::{Vec2, Vec3, vec3};
use grapnel_conformance::{Tolerance, compare};
use grapnel_hal::*;
use grapnel_scene::{Camera, Load, Pack, Scene, Shot, Sphere, Visibility};
use grapnel_soft::Soft;

use crate::{frame, hamlet, load, picture};

fn open(pack: &Pack, capabilities: &Capabilities) -> (Device<Soft>, Scene) {
    let mut device = Device::new(Soft::like(capabilities));
    let scene = Scene::new(pack.clone(), &mut device).unwrap();
    (device, scene)
}

/// No post passes and no multisampling, so colours are the world's own.
fn plain() -> Capabilities {
    Capabilities { features: Features::SQUARED_HAZE, ..Capabilities::full("plain") }
}

fn across() -> Camera {
    Camera::look_at(vec3(3.0, 20.0, 5.0), vec3(30.0, 0.0, -100.0), 1.1)
}

/// The colour that a frame shows at `point`.
fn color_at(device: &mut Device, scene: &mut Scene, shot: Shot, point: Vec3) -> Color {
    let mut list = CommandList::default();
    let frame = scene.frame(&mut list, &shot);
    let pixel = frame.project(point).unwrap().as_uvec2();
    frame.end();
    scene.finish(&mut list);
    picture(device, &list)[(pixel.x, pixel.y)]
}

/// Which level is under `point`: 0 for near, 1 for middle and 2 for coarse.
pub fn level_at(device: &mut Device, scene: &mut Scene, camera: Camera, point: Vec3) -> usize {
    color_at(device, scene, Shot::new(camera, Size::new(200, 120)), point).to_vec3().max_position()
}

#[test]
fn detail_falls_with_distance_and_the_governor_pulls_it_in() {
    let (mut device, mut scene) = open(&hamlet::PACK, &plain());
    let camera = Camera::look_at(vec3(-30.0, 40.0, 0.0), vec3(-30.0, 0.0, -100.0), 1.1);
    let mut levels = |scene: &mut Scene| {
        [50.0, 200.0, 300.0].map(|z| level_at(&mut device, scene, camera, vec3(-30.0, 0.0, -z)))
    };
    assert_eq!(levels(&mut scene), [0, 1, 2]);
    (0..600).for_each(|_| scene.governor.record(true));
    assert_eq!(levels(&mut scene), [0, 2, 2]);
}

#[test]
fn no_crack_opens_between_cells_or_levels() {
    let (mut device, mut scene) = open(&hamlet::PACK, &plain());
    for step in 0..24 {
        let eye = vec3(step as f32 * 7.3 - 80.0, 6.0 + step as f32 * 4.0, step as f32 * 3.1);
        let image =
            picture(&mut device, &frame(&mut scene, Camera::look_at(eye, eye + vec3(0.3, -2.0, 1.0), 1.0)));
        // The ground lacks a channel that the sky has.
        let holes = image.pixels().iter().filter(|pixel| pixel.to_vec3().min_element() > 0.5).count();
        assert_eq!(holes, 0, "from {eye}");
    }
}

#[test]
fn a_world_with_one_level_shows_it_everywhere() {
    let pack = hamlet::cooked(&hamlet::profile(), hamlet::plain_world()).unwrap().pack;
    let (mut device, mut scene) = open(&pack, &plain());
    assert_eq!(level_at(&mut device, &mut scene, across(), vec3(-30.0, 0.0, -300.0)), 0);
}

#[test]
fn surfaces_are_cut_out_blended_and_scrolled() {
    let (mut device, mut scene) = open(&hamlet::PACK, &plain());
    let camera = Camera::look_at(vec3(214.0, 2.0, 230.0), vec3(214.0, 4.0, 200.0), 1.1);
    let mut blue = |x: f32, seconds| {
        let shot = Shot { seconds, ..Shot::new(camera, Size::new(200, 120)) };
        color_at(&mut device, &mut scene, shot, vec3(x, 3.0, 200.0)).b / 40
    };
    assert_eq!([blue(202.0, 0.0), blue(206.0, 0.0)], [0, 5], "a yellow bar, then sky");
    assert_eq!([blue(202.0, 1.0), blue(206.0, 1.0)], [5, 0], "half a repeat later");
    assert_eq!(blue(224.0, 0.0), 2, "sky through dark glass");
}

#[test]
fn a_barn_hides_what_is_behind_it() {
    let (_, mut scene) = open(&hamlet::PACK, &plain());
    let shot = Shot::new(
        Camera::look_at(vec3(30.0, 2.0, -160.0), vec3(30.0, 2.0, -200.0), 1.1),
        Size::new(400, 240),
    );
    let places =
        [vec3(30.0, 5.0, -260.0), vec3(30.0, 30.0, -260.0), vec3(90.0, 5.0, -260.0), vec3(30.0, 5.0, -190.0)];
    let mut seen = |visibility| {
        scene.visibility = visibility;
        let mut list = CommandList::default();
        let frame = scene.frame(&mut list, &shot);
        places.map(|center| frame.is_visible(Sphere { center, radius: 5.0 }))
    };
    assert_eq!(seen(Visibility::Cooked), [false, true, true, true]);
    assert_eq!(seen(Visibility::Frustum), [true; 4]);
}

#[test]
fn a_shallow_depth_buffer_draws_the_same_picture_in_two_ranges() {
    let shallow = Capabilities { precision: Precision { depth_bits: 16, ..Precision::FULL }, ..plain() };
    let [(deep, one), (shallow, two)] = [plain(), shallow].map(|capabilities| {
        let (mut device, mut scene) = open(&hamlet::PACK, &capabilities);
        let mut list = CommandList::default();
        let mut frame = scene.frame(&mut list, &Shot::new(across(), Size::new(400, 240)));
        // Posts that stand in the ground: close by, behind the barn, and far away.
        for foot in [vec3(3.0, -9.0, -30.0), vec3(35.0, -9.0, -240.0), vec3(150.0, -9.0, -370.0)] {
            let corners = [foot, foot + Vec3::X * 20.0, foot + Vec3::Y * 50.0];
            frame.geometry(
                Material::default(),
                corners.map(|at| FrameVertex::new(at, Vec2::ZERO, Color::BLACK)),
                [0, 1, 2],
            );
        }
        frame.end();
        scene.finish(&mut list);
        (
            picture(&mut device, &list),
            list.passes().flat_map(Pass::views).filter(|(view, _)| view.haze.is_some()).count(),
        )
    });
    assert!(two > one);
    assert_eq!(compare(&deep, &shallow, &Tolerance::DEFAULT).unwrap().faults(), [""; 0]);
}

/// A frame that asks for everything: stereo, a second screen and quads on both.
fn lavish(scene: &mut Scene) -> CommandList {
    let (mut list, size, lower) = (CommandList::default(), Size::new(400, 240), Size::new(320, 240));
    scene.frame(&mut list, &Shot { speed_blur: 1.0, eye_separation: 0.2, ..Shot::new(across(), size) }).end();
    list.quads(Material::default(), size.into(), [Quad::filled([0.0, 0.0, 40.0, 40.0], Color::BLACK)]);
    list.target(Target { screen: Screen::Second, ..Target::new(lower, Color::WHITE) });
    list.quads(
        Material::default(),
        lower.into(),
        [Quad::filled([160.0, 120.0, 320.0, 240.0], Color::rgb(128, 0, 128))],
    );
    scene.finish(&mut list);
    list
}

#[test]
fn the_least_backend_draws_the_most_demanding_frame() {
    let (mut device, mut scene) = open(&hamlet::PACK, &Capabilities::core("least"));
    let image = picture(&mut device, &lavish(&mut scene));
    assert_eq!(image.size(), Size::new(200, 240), "both screens, at half size");
    let expected = [
        ((10, 10), Color::BLACK),
        ((30, 130), Color::WHITE),
        ((170, 230), Color::rgb(255, 0, 255)),
        ((190, 230), Color::BLACK),
    ];
    expected.into_iter().for_each(|(pixel, color)| assert_eq!(image[pixel], color, "at {pixel:?}"));
}

#[test]
fn each_feature_falls_back_by_itself() {
    for missing in Features::all() {
        let (mut device, mut scene) = open(&hamlet::PACK, &Capabilities { features: !missing, ..plain() });
        assert!(device.submit(&lavish(&mut scene)).is_ok(), "without {missing:?}");
    }
}

#[test]
fn a_tight_limit_holds_for_both_eyes_together() {
    let mut profile = hamlet::profile();
    profile.limits.frame = Load { triangles: 4000, draws: 16 };
    profile.limits.interface = Load { triangles: 4, draws: 2 };
    let pack = hamlet::cooked(&profile, hamlet::whole_world()).unwrap().pack;
    let (mut device, mut scene) = open(&pack, &Capabilities::full("all"));
    let one_eye = load(&frame(&mut scene, across()), &device);
    assert!(one_eye.fits(profile.limits.frame) && one_eye.triangles > 2000, "{one_eye:?}");

    let list = lavish(&mut scene);
    assert!(load(&list, &device).triangles <= 4000);
    device.submit(&list).unwrap();
    assert_ne!(device.picture([Screen::Main]).unwrap(), device.picture([Screen::RightEye]).unwrap());
}
