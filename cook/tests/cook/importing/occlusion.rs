//! Levels built here: what their walls hide, how their materials merge, and their worst views.

use std::f32::consts::TAU;

use glam::{Vec3, vec3};
use grapnel_conformance::{Tolerance, compare};
use grapnel_cook::reachable::{self, ReachableView};
use grapnel_cook::shapes::{MeshBuilder, Picture, cuboid, marker, polygon, sphere};
use grapnel_cook::worst_view::ViewMeter;
use grapnel_cook::{Content, Cooked};
use grapnel_hal::{CommandList, Recorder, Screen, Size};
use grapnel_scene::pack::{Tree, Writer};
use grapnel_scene::{Camera, Load, Scene, Shot, Sphere, Visibility};
use grapnel_sim::math::chance;

use super::*;

/// Metres along a room of a [`building`], and from its floor to its ceiling.
const ROOM: f32 = 6.0;
const HEIGHT: f32 = 3.0;

/// A wall along X from the origin, with an opening a metre wide from `sill` up to 2.1 m.
fn wall(door: f32, sill: f32, thickness: f32) -> MeshBuilder {
    let part = |[left, right]: [f32; 2], [low, high]: [f32; 2]| match thickness {
        0.0 => {
            let corners = [[left, low, 0.0], [right, low, 0.0], [right, high, 0.0], [left, high, 0.0]];
            polygon(corners) + polygon(corners.into_iter().rev())
        }
        _ => cuboid([right - left, high - low, thickness]).on([left.midpoint(right), low, 0.0]),
    };
    let beside = part([0.0, door], [0.0, HEIGHT]) + part([door + 1.0, ROOM], [0.0, HEIGHT]);
    let open = beside + part([door, door + 1.0], [2.1, HEIGHT]);
    if sill > 0.0 { open + part([door, door + 1.0], [0.0, sill]) } else { open }
}

/// `side` × `side` rooms with a door in each inner wall, high windows in the outer ones, and balls in each room.
fn building(side: u32, thickness: f32) -> MeshBuilder {
    let whole = side as f32 * ROOM;
    let slab = |level: f32| cuboid([whole, 0.3, whole]).color(0x909090).on([whole / 2.0, level, whole / 2.0]);
    let mut all = slab(-0.3) + slab(HEIGHT) + marker("spawn").at([3.0, 0.0, 3.0]);
    for line in 0..=side {
        for along in 0..side {
            let seed = (line * 64 + along) * 8;
            let sill = if line % side == 0 { 1.6 } else { 0.0 };
            let own = |seed: u32| {
                wall(0.5 + chance(seed) * 4.0, sill, thickness)
                    .color(0x404040 | (chance(seed + 1) * 1.6e7) as u32)
            };
            let [line, along] = [line, along].map(|count| count as f32 * ROOM);
            all = all + own(seed).at([along, 0.0, line]) + own(seed + 2).turned(-90.0).at([line, 0.0, along]);
        }
    }
    for room in 0..side * side {
        let corner = vec3((room % side) as f32, 0.0, (room / side) as f32) * ROOM;
        for offset in [vec3(1.8, 0.0, 1.8), vec3(4.2, 0.0, 4.2)] {
            all += sphere(0.4).color(0xe8743b).on(corner + offset);
        }
    }
    all
}

/// The PSP's profile with another limit for a frame.
fn psp_with(frame: Load) -> Profile {
    let mut profile = Profile::named("psp").unwrap();
    profile.limits.frame = frame;
    profile
}

pub const NO_LIMIT: Load = Load { triangles: 100_000_000, draws: 100_000 };

fn cook_level(level: MeshBuilder, profile: &Profile) -> Cooked {
    Content::new().level(level).cook(profile, &|_| ()).unwrap()
}

/// Views from anywhere in a box, also inside walls, in every direction.
fn anywhere([low, high]: [Vec3; 2], count: u32) -> impl Iterator<Item = ReachableView> {
    (0..count).map(move |index| {
        let [x, y, z, yaw, pitch] = [0, 1, 2, 3, 4].map(|part| chance(index * 5 + part));
        ReachableView::on_foot(low + (high - low) * vec3(x, y, z), yaw * TAU, (pitch - 0.5) * 2.0)
    })
}

/// Checks that each view looks the same with both kinds of visibility. Returns the share of triangles that is kept.
pub fn share_drawn(pack: &Pack, views: impl IntoIterator<Item = ReachableView>) -> f32 {
    let mut device = Device::new(Soft::default());
    let mut scene = Scene::new(pack.clone(), &mut device).unwrap();
    let mut list = CommandList::default();
    let mut triangles = [0; 2];
    for view in views {
        let [cooked, frustum] = [Visibility::Cooked, Visibility::Frustum].map(|visibility| {
            scene.visibility = visibility;
            scene.frame(&mut list, &Shot::new(view.camera(), Size::new(160, 96))).end();
            scene.finish(&mut list);
            triangles[visibility as usize] += Load::of(&list, &device).triangles;
            crate::picture(&mut device, &list)
        });
        // A lone pixel may show a hidden room through a crack, or a back along an edge.
        let tolerance = Tolerance { reach: 0, blob: 2, block: 1, share: 0.0005, ..Tolerance::DEFAULT };
        let faults = compare(&frustum, &cooked, &tolerance).unwrap().faults();
        assert!(faults.is_empty(), "--view {view}: {faults:?}");
    }
    triangles[0] as f32 / triangles[1] as f32
}

#[test]
fn walls_hide_most_of_a_building_and_change_no_picture() {
    for (thickness, degrees) in [(0.2, 0.0), (0.2, 31.0), (0.0, 0.0)] {
        let pack = cook_level(building(6, thickness).turned(degrees), &psp_with(NO_LIMIT)).pack;
        let share = share_drawn(&pack, reachable::views(&pack, 60));
        assert!(share < 0.3, "{thickness} m, {degrees} degrees: {share}");
        let [low, high] = pack.collision().unwrap().bounds();
        share_drawn(&pack, anywhere([low - 0.5, high + 0.5], 60));
        share_drawn(&pack, anywhere([low - 40.0, high + 40.0], 8));
    }
}

#[test]
fn both_eyes_see_past_a_door_frame() {
    let pack = cook_level(building(4, 0.2), &psp_with(NO_LIMIT)).pack;
    let level = pack.collision().unwrap();
    let mut scene = Scene::new(pack.clone(), &mut Device::new(Recorder::default())).unwrap();
    scene.visibility = Visibility::Frustum;
    let mut list = CommandList::default();
    let mut seen_by_one = 0;
    for camera in reachable::views(&pack, 100).iter().map(ReachableView::camera) {
        let frame =
            scene.frame(&mut list, &Shot { eye_separation: 0.6, ..Shot::new(camera, Size::new(160, 96)) });
        for center in anywhere([Vec3::ZERO, vec3(24.0, HEIGHT, 24.0)], 1000).map(|view| view.eye) {
            let sees = [-0.3, 0.3].map(|aside| level.is_clear(camera.eye + camera.right() * aside, center));
            let offset = center - camera.eye;
            if sees.contains(&true) && offset.length() > 2.0 && offset.angle_between(camera.forward()) < 0.4 {
                assert!(frame.is_unoccluded(Sphere { center, radius: 0.01 }), "{center} from {camera:?}");
                seen_by_one += u32::from(sees[0] != sees[1]);
            }
        }
    }
    assert!(seen_by_one > 50 && pack.blob("portals/tree").is_some());
}

/// Two closed rooms side by side along X, with `divider` between them.
fn two_rooms(divider: MeshBuilder) -> MeshBuilder {
    let slabs = [-0.2, HEIGHT].map(|level| cuboid([12.4, 0.2, 6.4]).on([0.0, level, 0.0]));
    let sides = [-3.1, 3.1].map(|z| cuboid([12.4, HEIGHT, 0.2]).on([0.0, 0.0, z]));
    let ends = [-6.1, 6.1].map(|x| cuboid([0.2, HEIGHT, 6.0]).on([x, 0.0, 0.0]));
    let start = divider + marker("spawn").at([-3.0, 0.0, 0.0]);
    slabs.into_iter().chain(sides).chain(ends).fold(start, |all, part| all + part)
}

#[test]
fn only_an_opaque_front_hides_an_actor() {
    let facing_the_eye = [[0.0, 0.0, -3.0], [0.0, 0.0, 3.0], [0.0, HEIGHT, 3.0], [0.0, HEIGHT, -3.0]];
    let grille =
        image::RgbaImage::from_fn(8, 8, |x, _| image::Rgba([90, 90, 90, if x < 4 { 0 } else { 255 }]));
    let dividers = [
        (polygon(facing_the_eye), false),
        (polygon(facing_the_eye.into_iter().rev()), true),
        (polygon(facing_the_eye).texture(grille), true),
    ];
    for (case, (divider, shows)) in dividers.into_iter().enumerate() {
        // Two rooms alone hide too little to be kept.
        let level = two_rooms(divider) + building(3, 0.2).at([10.0, 0.0, 0.0]);
        let pack = cook_level(level, &psp_with(NO_LIMIT)).pack;
        let mut scene = Scene::new(pack, &mut Device::new(Recorder::default())).unwrap();
        let mut list = CommandList::default();
        let shot = Shot::new(Camera::look_at(vec3(-4.0, 1.5, 0.0), Vec3::Y, 1.0), Size::new(160, 96));
        let frame = scene.frame(&mut list, &shot);
        let is_visible = |x: f32| frame.is_visible(Sphere { center: vec3(x, 1.0, 0.0), radius: 0.5 });
        assert_eq!([is_visible(-1.0), is_visible(0.3), is_visible(3.0)], [true, true, shows], "case {case}");
    }
}

#[test]
fn forged_rooms_cause_no_panic_and_no_hang() {
    let whole = cook_level(building(3, 0.2), &psp_with(NO_LIMIT)).pack;
    let views = reachable::views(&whole, 8);
    let changes = proptest::collection::vec(any::<(bool, prop::sample::Index, u8)>(), 1..24);
    proptest!(seeded(200), |(changes in changes)| {
        let mut writer = Writer::new(whole.tuning().clone(), *whole.daylight());
        for (name, is_tree) in [("portals/tree", true), ("portals/rooms", false)] {
            let mut blob = whole.blob(name).unwrap().to_vec();
            for (_, place, byte) in changes.iter().filter(|change| change.0 == is_tree) {
                *place.get_mut(&mut blob) = *byte;
            }
            writer.blob(name, &blob);
        }
        let bytes = writer.finish(Vec::new(), Vec::new(), Tree { unit: 1.0, cell: 1.0, ..Tree::default() });
        let pack = Pack::open(bytes.unwrap()).unwrap();
        let mut scene = Scene::new(pack, &mut Device::new(Recorder::default())).unwrap();
        let mut list = CommandList::default();
        for view in &views {
            let frame = scene.frame(&mut list, &Shot::new(view.camera(), Size::new(160, 96)));
            let behind = Sphere { center: view.eye * 2.0 - view.target, radius: 0.5 };
            frame.is_visible(Sphere { center: view.target, ..behind });
            prop_assert!(!frame.is_visible(behind));
        }
    });
}

#[test]
fn open_ground_gets_no_rooms() {
    let props = (0..9).map(|i| cuboid([1.0; 3]).on([i as f32 * 4.0 - 16.0, 0.0, chance(i) * 20.0]));
    let level = props.fold(cuboid([60.0, 1.0, 60.0]).at([0.0, -0.5, 0.0]), |all, prop| all + prop);
    assert!(cook_level(level, &psp_with(NO_LIMIT)).pack.blob("portals/tree").is_none());
}

#[test]
fn views_reach_every_room_and_what_lies_beyond_a_marker() {
    let pack = cook_level(building(5, 0.2), &psp_with(NO_LIMIT)).pack;
    let views = reachable::views(&pack, 300);
    let rooms: BTreeSet<_> =
        views.iter().map(|view| (view.eye / ROOM).floor().as_ivec3().to_array()).collect();
    assert_eq!(rooms.len(), 25);
    assert!(views.iter().all(|view| view.eye.y < HEIGHT), "the roof is out of reach");

    let divider = || cuboid([0.2, HEIGHT, 6.0]).on([0.0; 3]);
    for (level, is_reached) in [(divider(), false), (divider() + marker("exit").at([3.0, 0.0, 0.0]), true)] {
        let pack = cook_level(two_rooms(level), &psp_with(NO_LIMIT)).pack;
        assert_eq!(reachable::views(&pack, 20).iter().any(|view| view.eye.x > 0.0), is_reached);
    }
}

#[test]
fn the_receipt_gives_the_view_that_costs_most() {
    let crowd =
        (0..40).map(|i| sphere(0.25).on([20.0 + (i % 8) as f32 * 0.3, 2.2, 20.0 + (i / 8) as f32 * 0.5]));
    let level = crowd.fold(building(4, 0.2), |all, ball| all + ball);
    let Cooked { pack, receipt, notes } = cook_level(level, &psp_with(NO_LIMIT));
    let worst = receipt.worst_view.unwrap();
    assert_eq!((worst.limit, notes), (NO_LIMIT, Vec::new()));

    let mut device = Device::new(Recorder::default());
    let mut scene = Scene::new(pack.clone(), &mut device).unwrap();
    let mut load = |camera| crate::load(&crate::frame(&mut scene, camera), &device);
    let view: grapnel_sim::Viewpoint = worst.view.parse().unwrap();
    assert_eq!(load(view.into()), Load { triangles: worst.triangles, draws: worst.draws });
    let most = reachable::views(&pack, 500).iter().map(|view| load(view.camera()).triangles).max().unwrap();
    assert!(worst.triangles * 10 >= most * 9, "{worst:?}, {most}");
}

#[test]
fn a_limit_that_costs_detail_is_named_with_its_view() {
    let mut profile = psp_with(Load { triangles: 1400, draws: 193 });
    profile.limits.interface.triangles = 0;
    let crowd = (0..100).map(|i| sphere(0.25).on([(i % 10) as f32 * 0.6, 0.0, (i / 10) as f32 * 0.6 - 2.7]));
    let Cooked { receipt, notes, .. } = cook_level(two_rooms(crowd.sum()), &profile);
    assert!(
        notes.iter().any(|note| note.contains("1400 triangles") && note.contains("--view ")),
        "{notes:?}"
    );
    assert_eq!(notes, receipt.worst_view.unwrap().warnings);
}

/// A wall of panels on a floor, each with a texture of its own that `repeats` along each side.
fn gallery(count: u32, repeats: f32, picture: impl Fn(u32) -> Picture) -> MeshBuilder {
    let panel = |index: u32| {
        let shape = polygon([[0.0, 0.0, 0.0], [0.5, 0.0, 0.0], [0.5, 0.5, 0.0], [0.0, 0.5, 0.0]]);
        let place = [(index % 40) as f32 * 0.5 - 10.0, (index / 40) as f32 * 0.5, -12.0];
        shape.texture(picture(index)).tiled(0.5 / repeats).unlit().at(place)
    };
    let floor = cuboid([30.0, 1.0, 30.0]).at([0.0, -0.5, 0.0]) + marker("spawn");
    (0..count).map(panel).fold(floor, |all, panel| all + panel)
}

/// A colour of its own, which darkens to the right and downward.
fn shaded(index: u32, side: u32) -> Picture {
    Picture::from_fn(side, side, |x, y| {
        let channel = |part: u32| (96.0 + chance(index * 3 + part) * 159.0) as u32 - (x * 64 + y * 32) / side;
        channel(0) << 16 | channel(1) << 8 | channel(2)
    })
}

/// Checks that a level is within a profile's draws with no loss, and looks as it does without a limit.
fn assert_merges(level: MeshBuilder, profile: &str) {
    let limited = Profile::named(profile).unwrap();
    let mut free = limited.clone();
    free.limits.frame = NO_LIMIT;
    let [merged, apart] = [&limited, &free].map(|profile| cook_level(level.clone(), profile));
    assert!(apart.receipt.worst_view.unwrap().draws > limited.limits.frame.draws);
    let worst = merged.receipt.worst_view.unwrap();
    assert!(worst.draws <= worst.limit.less(worst.interface).draws, "{worst:?}");
    assert_eq!((worst.untextured_triangles, worst.dropped_triangles), (0, 0));

    let mut device = Device::new(Soft::default());
    let mut meters = [merged.pack, apart.pack].map(|pack| ViewMeter::new(pack, &mut device).unwrap());
    for (depth, yaw) in [(-11.0, 0.0), (-11.0, 1.2), (-8.0, 0.3), (4.0, 0.0)] {
        let [merged, apart] = meters.each_mut().map(|meter| {
            let (_, list) = meter.measure(ReachableView::on_foot(vec3(0.0, 1.5, depth), yaw, 0.1), &device);
            device.submit(list).unwrap();
            device.picture([Screen::Main]).unwrap()
        });
        let comparison = compare(&apart, &merged, &super::corpus::ALIKE).unwrap();
        assert!(comparison.passes(), "{profile} at {depth} m: {}", comparison.figures);
    }
}

#[test]
fn a_thousand_textures_fit_a_frame() {
    for profile in ["psp", "n3ds"] {
        assert_merges(gallery(1000, 1.0, |index| shaded(index, 16)), profile);
    }
}

#[test]
fn a_thousand_plain_colours_fit_a_frame() {
    assert_merges(
        gallery(1000, 1.0, |index| Picture::from_fn(8, 8, |_, _| 0x404040 + index * 0x2137)),
        "psp",
    );
}

#[test]
fn hundreds_of_repeating_textures_fit_a_frame() {
    assert_merges(gallery(300, 2.5, |index| shaded(index, 16)), "psp");
    assert_merges(gallery(200, 3.0, |index| shaded(index, 64)), "n3ds");
}
