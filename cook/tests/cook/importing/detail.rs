//! Levels whose levels of detail the cooker makes.

use std::sync::LazyLock;

use glam::{Vec2, Vec3, vec3};
use grapnel_cook::ir::{Alpha, Daylight, Level, Patch, Rooms, Surface, Texture, Vertex, World};
use grapnel_cook::{Content, CookError, Source};
use grapnel_hal::{Bytes, Capabilities, Color, CommandList, Features, FrameVertex, Material, Recorder, Size};
use grapnel_scene::pack::{Meshlet, Tier};
use grapnel_scene::pvs::Fork;
use grapnel_scene::stream::{self, Answer, Memory, Read};
use grapnel_scene::{Camera, Load, Scene, Shot, Visibility};
use grapnel_sim::animation::Transform;
use image::{Rgba, RgbaImage};

use super::*;
use crate::hamlet::cooked;
use crate::{frame, load, picture};

const RED: [u8; 4] = [128, 0, 0, 255];
const GREEN: [u8; 4] = [0, 128, 0, 255];

/// A sheet of `steps` squares each way, whose corners `place` puts for U and V from 0 to 1.
fn sheet(surface: usize, steps: u32, color: [u8; 4], place: impl Fn(f32, f32) -> Vec3) -> Patch {
    let row = steps + 1;
    let vertex = |index: u32| {
        let uv = Vec2::new((index % row) as f32, (index / row) as f32) / steps as f32;
        Vertex { position: place(uv.x, uv.y), normal: Vec3::Y, uv, color }
    };
    let square = |index: u32| {
        let low = index + index / steps;
        [[low, low + 1, low + row + 1], [low, low + row + 1, low + row]]
    };
    Patch {
        surface,
        level: Level::Near,
        anchor: Vec3::ZERO,
        vertices: (0..row * row).map(vertex).collect(),
        triangles: (0..steps * steps).flat_map(square).collect(),
    }
}

/// A rectangle that faces +Z.
fn panel(surface: usize, color: [u8; 4], center: Vec3, size: Vec2) -> Patch {
    sheet(surface, 1, color, |u, v| center + ((Vec2::new(u, v) - 0.5) * size).extend(0.0))
}

fn ball(center: Vec3, radius: f32, steps: u32) -> Patch {
    sheet(0, steps, RED, |u, v| {
        let (around, up) = ((u % 1.0) * std::f32::consts::TAU, (v - 0.5) * std::f32::consts::PI);
        let ring = if v % 1.0 == 0.0 { 0.0 } else { up.cos() };
        center + vec3(around.sin() * ring, up.sin(), around.cos() * ring) * radius
    })
}

/// Green hills, `side` metres across.
fn hills(side: f32, steps: u32) -> Patch {
    sheet(0, steps, GREEN, |u, v| {
        vec3(u - 0.5, 0.012 * ((u * 41.0).sin() * (v * 37.0).cos() - 1.0), 0.5 - v) * side
    })
}

fn level(patches: Vec<Patch>) -> World {
    World {
        patches,
        surfaces: vec![Surface::default()],
        automatic_detail: true,
        collision: vec![[Vec3::ZERO, Vec3::Z, Vec3::X]],
        daylight: Daylight { zenith: [0, 0, 255], haze: [0, 0, 255], glow: [0, 0, 255], ..Daylight::NOON },
        ..World::default()
    }
}

/// `name`, made quick to cook, with a frame of this many triangles.
fn profile(name: &str, triangles: u32) -> Profile {
    let mut profile = Profile::named(name).unwrap();
    profile.limits.frame.triangles = triangles;
    profile.limits.interface.triangles = 0;
    profile.air.sky_side = 32;
    profile.game.map_side = 8;
    profile
}

fn open(pack: &Pack) -> (Device<Soft>, Scene) {
    let mut device = Device::new(Soft::new());
    let scene = Scene::new(pack.clone(), &mut device).unwrap();
    (device, scene)
}

fn view(pack: &Pack, camera: Camera) -> Image {
    let (mut device, mut scene) = open(pack);
    let list = frame(&mut scene, camera);
    picture(&mut device, &list)
}

fn pixels(image: &Image) -> impl Iterator<Item = Color> {
    let Size { width, height } = image.size();
    (0..width * height).map(move |index| image[(index % width, index / width)])
}

fn is_red(color: Color) -> bool {
    color.r > color.g.max(color.b)
}

/// Hills with 144 balls on them: 90,000 triangles.
fn park() -> World {
    let place = |index: i32| vec3((index % 12 - 6) as f32 * 3.0, 1.0, (index / 12) as f32 * -3.0);
    level((0..144).map(|index| ball(place(index), 0.5, 16)).chain([hills(100.0, 100)]).collect())
}

static PARK: LazyLock<Pack> = LazyLock::new(|| cooked(&profile("psp", 12_000), park()).unwrap().pack);

fn in_the_park() -> Camera {
    Camera::look_at(vec3(0.3, 1.7, 2.0), vec3(0.0, 1.0, -8.0), 1.0)
}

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

#[test]
fn culling_changes_no_pixel() {
    let (mut device, mut scene) = open(&PARK);
    let [cooked, frustum] = [Visibility::Cooked, Visibility::Frustum].map(|visibility| {
        scene.visibility = visibility;
        let list = frame(&mut scene, in_the_park());
        (picture(&mut device, &list), load(&list, &device).triangles)
    });
    assert!(cooked.0 == frustum.0 && cooked.1 < frustum.1, "{} and {}", cooked.1, frustum.1);
}

/// The directed edges of a list's level that no other triangle has the other way round.
fn open_edges(list: &CommandList, device: &Device<Soft>) -> usize {
    use grapnel_hal::{Command, Draw, Shape};
    let mut balances = std::collections::HashMap::new();
    let mut picked = Vec::new();
    for command in &list.commands {
        match command {
            Command::Picks(picks) => picked.extend(list[*picks].iter().flat_map(|pick| pick.triangles())),
            Command::Draw(Draw { material, shape: Shape::Cells { mesh, transform, ranges } })
                if material.hazed =>
            {
                let mesh = device.mesh(*mesh).unwrap();
                let (vertices, indices) = mesh.decode();
                let ranged =
                    list[*ranges].iter().flat_map(|range| range.first / 3..(range.first + range.count) / 3);
                for triangle in ranged.chain(picked.drain(..)) {
                    let [a, b, c] = [0, 1, 2].map(|corner| {
                        let steps = vertices[usize::from(indices[triangle as usize * 3 + corner])].position;
                        let place =
                            Vec3::from(steps.map(f32::from)) * mesh.position_scale + transform.translation;
                        (place + Vec3::ZERO).to_array().map(f32::to_bits)
                    });
                    for (from, to) in [(a, b), (b, c), (c, a)] {
                        *balances.entry([from.min(to), from.max(to)]).or_insert(0) += from.cmp(&to) as i32;
                    }
                }
            }
            _ => {}
        }
    }
    assert!(balances.len() > 500);
    balances.values().filter(|&&balance| balance != 0).count()
}

#[test]
fn a_closed_surface_stays_closed_across_levels_of_detail_and_grids() {
    // Its rings crowd toward one pole, which needs a far finer grid than the whole allows.
    let mut planet = ball(Vec3::ZERO, 1.0, 90);
    for vertex in &mut planet.vertices {
        let Vec3 { x, y, z } = vertex.position;
        vertex.position = vec3(x, y, z) * vec3(0.002 + (1.0 - y), 1.0, 0.002 + (1.0 - y)) * 300.0;
    }
    let mut world = level(vec![planet]);
    world.surfaces[0].two_sided = true;
    for triangles in [1500, 4000, 9000] {
        let mut profile = profile("desktop", triangles + 1000);
        profile.limits.pack_bytes = u32::MAX;
        let pack = cooked(&profile, world.clone()).unwrap().pack;
        let cells = pack
            .index()
            .meshes
            .iter()
            .filter(|mesh| matches!(mesh.role, grapnel_scene::pack::Role::Cells { .. }));
        let steps: BTreeSet<u32> = cells.map(|mesh| mesh.position_scale.to_bits()).collect();
        assert!(steps.len() > 1);
        let (device, mut scene) = open(&pack);
        let list = frame(&mut scene, Camera::look_at(vec3(0.1, 380.0, 0.0), Vec3::ZERO, 2.6));
        assert_eq!(open_edges(&list, &device), 0, "{triangles}");
    }
}

#[test]
fn thin_rails_survive_in_a_wide_world_and_far_from_its_origin() {
    let rails = |side: f32, at: Vec3| {
        let rail =
            |index: i32| panel(0, RED, at + vec3(index as f32 * 0.103, 1.0, 0.0), Vec2::new(0.012, 1.0));
        let floor = sheet(0, 8, GREEN, |u, v| vec3(u - 0.5, 0.0, 0.5 - v) * side);
        let pack = cooked(&profile("psp", 22_000), level((-12..12).map(rail).chain([floor]).collect()))
            .unwrap()
            .pack;
        let image = view(&pack, Camera::look_at(at + vec3(0.0, 1.0, 2.0), at + Vec3::Y, 1.0));
        (1..480).filter(|&x| is_red(image[(x, 136)]) && !is_red(image[(x - 1, 136)])).count()
    };
    assert_eq!([rails(40.0, Vec3::ZERO), rails(8000.0, vec3(3000.0, 0.0, -2000.0))], [24, 24]);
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
fn blended_surfaces_are_drawn_from_the_farthest() {
    let size = Vec2::splat(2.0);
    let mut world = level(vec![
        panel(0, GREEN, Vec3::Z, size),
        panel(1, [0, 0, 128, 255], Vec3::ZERO, size),
        panel(0, RED, -Vec3::Z, size),
    ]);
    let glass = Surface { alpha: Alpha::Blended, two_sided: true, ..Surface::default() };
    world.surfaces = vec![glass.clone(), glass];
    let pack = cooked(&profile("psp", 22_000), world).unwrap().pack;
    let [front, back] =
        [6.0, -6.0].map(|z| view(&pack, Camera::look_at(Vec3::Z * z, Vec3::ZERO, 1.0))[(240, 136)]);
    assert!(front.g > 240 && back.r > 240, "{front:?} {back:?}");
}

#[test]
fn a_layer_on_a_surface_covers_it_at_every_level_of_detail() {
    let mut glow = hills(100.0, 60);
    glow.surface = 1;
    for (index, vertex) in glow.vertices.iter_mut().enumerate() {
        vertex.color = [100 + (index % 28) as u8, 0, 0, 255];
    }
    let mut world = level(vec![glow, hills(100.0, 60)]);
    world.surfaces.push(Surface { alpha: Alpha::CutOut, ..Surface::default() });
    let image = view(
        &cooked(&profile("psp", 3000), world).unwrap().pack,
        Camera::look_at(vec3(0.0, 30.0, 50.0), Vec3::ZERO, 1.0),
    );
    assert!(pixels(&image).filter(|&color| is_red(color)).count() > 40_000);
    assert!(pixels(&image).all(|color| color.g <= color.r.max(color.b)));
}

#[test]
fn a_room_hides_the_other_and_shows_its_own_at_every_level_of_detail() {
    let mut world = level(vec![ball(vec3(-6.0, 0.0, 0.0), 4.0, 50), ball(vec3(6.0, 0.0, 0.0), 4.0, 50)]);
    let fork = Fork { normal: Vec3::X, distance: 0.0, links: [!0, !1] };
    world.rooms = Some(Rooms { forks: vec![fork], sees: vec![vec![0b01], vec![0b11]] });
    let pack = cooked(&profile("psp", 22_000), world).unwrap().pack;
    for distance in [12.0, 40.0, 110.0] {
        let halves = |x: f32| {
            let image = view(&pack, Camera::look_at(vec3(x, 0.0, distance), Vec3::ZERO, 1.0));
            [0..240, 240..480].map(|mut half| half.any(|x| is_red(image[(x, 136)])))
        };
        let [left, right] = halves(0.1);
        assert!(right && halves(-0.1) == [true; 2], "{distance}");
        // From afar the two are one meshlet.
        assert!(!left || distance > 12.0);
    }
}

/// Answers each read at once.
struct Disc(Pack, Vec<Read>);

impl stream::Source for Disc {
    fn request(&mut self, read: Read) {
        self.1.push(read);
    }

    fn poll(&mut self) -> Option<Answer> {
        let read = self.1.pop()?;
        let bytes = &self.0.bytes()[read.section.padded()];
        Some(read.fill(|memory| {
            memory.copy_from_slice(bytes);
            true
        }))
    }
}

fn park_within(pack_bytes: u32) -> Result<grapnel_cook::Cooked, CookError> {
    let mut profile = profile("psp", 22_000);
    profile.limits.pack_bytes = pack_bytes;
    cooked(&profile, park())
}

#[test]
fn the_front_of_a_pack_draws_it_coarsely_until_the_rest_is_streamed() {
    let whole = park_within(3_000_000).unwrap().pack;
    let len = whole.header().len_through(Tier::Coarse);
    assert!(len < whole.bytes().len() * 2 / 3);
    let front = Pack::open_front(Bytes::copy_of(&whole.bytes()[..len])).unwrap();
    let (coarse, fine) = (view(&front, in_the_park()), view(&whole, in_the_park()));
    let changed = pixels(&coarse).zip(pixels(&fine)).filter(|&(a, b)| is_red(a) != is_red(b)).count();
    assert!((1..3000).contains(&changed), "{changed}");

    let (mut device, mut scene) = open(&front);
    scene.stream(Disc(whole, Vec::new()), Memory::pool(&front, 3 << 20), 1);
    scene.catch_up(&mut device, in_the_park().eye, || ()).unwrap();
    let list = frame(&mut scene, in_the_park());
    assert!(picture(&mut device, &list) == fine);
}

#[test]
fn a_level_that_nearly_fits_loses_its_finest_detail_and_says_so() {
    let limit = PARK.bytes().len() as u32 * 3 / 4;
    let cooked = park_within(limit).unwrap();
    assert!((limit / 10 * 9..=limit).contains(&(cooked.pack.bytes().len() as u32)));
    assert!(
        cooked.notes.iter().any(|note| note.contains("loses its finest detail between [")),
        "{:?}",
        cooked.notes
    );
    assert!(pixels(&view(&cooked.pack, in_the_park())).filter(|&color| is_red(color)).count() > 10_000);
}

#[test]
fn a_level_that_cannot_fit_is_refused_before_the_bake() {
    let mut profile = profile("psp", 22_000);
    profile.limits.pack_bytes = 500_000;
    let source = || Source { name: "park".into(), hash: blake3::hash(b""), world: park(), lit: false };
    let outcome = grapnel_cook::cook(&profile, source, &|progress| assert_eq!(progress.pass, "source"));
    assert!(matches!(outcome, Err(CookError::Budget { key: "limits.pack_bytes", .. })));
}

#[test]
fn copies_are_stored_once_and_a_fan_of_slivers_fits_a_frame() {
    let copies = cooked(&profile("psp", 22_000), level(vec![ball(Vec3::ZERO, 1.0, 4); 500])).unwrap().pack;
    let finest = copies.hierarchy().unwrap().meshlets.iter().filter(|own| own.replaced_by == Meshlet::FINEST);
    assert_eq!(finest.map(|meshlet| meshlet.triangles).sum::<u32>(), 24);

    let rim = |index: u32| {
        let turn = index as f32 / 20_000.0 * std::f32::consts::TAU;
        vec3(turn.cos(), turn.sin(), 0.0) * 20.0
    };
    let vertex = |position| Vertex { position, color: RED, ..Vertex::default() };
    let fan = Patch {
        vertices: (0..20_000).map(rim).chain([Vec3::ZERO]).map(vertex).collect(),
        triangles: (0..20_000).map(|index| [20_000, index, (index + 1) % 20_000]).collect(),
        ..ball(Vec3::ZERO, 1.0, 1)
    };
    let pack = cooked(&profile("psp", 3000), level(vec![fan])).unwrap().pack;
    let image = view(&pack, Camera::look_at(Vec3::Z * 10.0, Vec3::ZERO, 1.0));
    assert!(pixels(&image).filter(|&color| !is_red(color)).count() < 20);
}

#[test]
fn a_grey_that_darkens_stays_grey_in_16_bits() {
    let mut wall = sheet(0, 40, [0; 4], |u, v| vec3(u - 0.5, v - 0.5, 0.0) * 4.0);
    for (index, vertex) in wall.vertices.iter_mut().enumerate() {
        let grey = 20 + (index * 7 % 90) as u8;
        vertex.color = [grey, grey, grey + 1, 255];
    }
    let pack = cooked(&profile("psp", 22_000), level(vec![wall])).unwrap().pack;
    let image = view(&pack, Camera::look_at(Vec3::Z, Vec3::ZERO, 1.0));
    assert!(pixels(&image).all(|Color { r, g, b, .. }| r == b && r.abs_diff(g) <= 5));
}

#[test]
fn the_same_level_gives_the_same_bytes_on_any_number_of_threads() {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(5).build().unwrap();
    let again = pool.install(|| cooked(&profile("psp", 12_000), park()).unwrap().pack);
    assert!(again.bytes()[..] == PARK.bytes()[..]);
}

/// `world` with a blended green cube, a metre across, and an opaque one.
fn with_cubes(mut world: World, profile: &Profile) -> Pack {
    for surface in &mut world.surfaces {
        surface.unlit = true;
    }
    let mut cube = ir::Model::default();
    cube.add_cuboid(ir::Model::ROOT, Vec3::ZERO, Vec3::ONE, Color::rgb(0, 220, 0));
    let mut glass = cube.clone();
    glass.surfaces[0].alpha = Alpha::Blended;
    let content = Content::new().world(world).model("cube", cube).model("glass", glass);
    content.cook(profile, &|_| ()).unwrap().pack
}

#[test]
fn a_blended_model_is_sorted_among_the_levels_surfaces() {
    let mut world = level(vec![panel(0, RED, Vec3::ZERO, Vec2::splat(4.0))]);
    world.surfaces[0].alpha = Alpha::Blended;
    let pack = with_cubes(world, &profile("psp", 22_000));
    let (mut device, mut scene) = open(&pack);
    let glass = scene.model("glass").unwrap();
    let is_behind = [-2.0, 2.0].map(|z| {
        let mut list = CommandList::default();
        let shot = Shot::new(Camera::look_at(Vec3::Z * 6.0, Vec3::ZERO, 1.0), pack.tuning().screen);
        let mut frame = scene.frame(&mut list, &shot);
        frame.place(&glass, Transform::at(Vec3::Z * z));
        frame.end();
        scene.finish(&mut list);
        is_red(picture(&mut device, &list)[(240, 136)])
    });
    assert_eq!(is_behind, [true, false]);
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

static SMALL: LazyLock<Pack> = LazyLock::new(|| {
    let mut world = level(vec![ball(Vec3::ZERO, 1.0, 24), Patch { surface: 1, ..ball(Vec3::X, 1.0, 8) }]);
    world.surfaces.push(Surface { alpha: Alpha::Blended, ..Surface::default() });
    cooked(&profile("n3ds", 1000), world).unwrap().pack
});

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn a_forged_hierarchy_never_panics(
        blob in prop::sample::select(&["detail/refinements", "detail/meshlets", "detail/parts"][..]),
        changes in prop::collection::vec(any::<(prop::sample::Index, u8)>(), 1..4),
    ) {
        let (_, section) = SMALL.index().blobs.iter().find(|(name, _)| name == blob).unwrap();
        let region = SMALL.index().sections[*section as usize].padded();
        let mut bytes = SMALL.bytes().to_vec();
        for (place, value) in changes {
            bytes[region.start + place.index(region.len())] = value;
        }
        crate::damage::reseal(&SMALL, &mut bytes, true);
        let Ok(pack) = Pack::open(Bytes::copy_of(&bytes)) else { return Ok(()) };
        let mut device = Device::new(Recorder::default());
        let mut scene = Scene::new(pack, &mut device).unwrap();
        // The device may refuse the frame, which is an error and not a panic.
        let _ = device.submit(&frame(&mut scene, Camera::look_at(Vec3::Z * 4.0, Vec3::ZERO, 1.0)));
    }
}
