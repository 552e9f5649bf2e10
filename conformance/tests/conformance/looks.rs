//! What the scene's looks do to a picture, on the reference.

use glam::{Affine3, Vec2, Vec3, vec2};
use grapnel_conformance::{Suite, Tolerance, compare};
use grapnel_hal::*;
use grapnel_scene::looks::{Fur, Look, LookRenderer, Pixel, Psx, Toon};
use grapnel_scene::{Load, fit};
use grapnel_soft::Soft;

const SIZE: Size = Size::new(160, 120);
const FUR: Look = Look::Fur(Fur { layers: 16, length: 1.0 });

fn without(missing: Features) -> Capabilities {
    Capabilities { features: Features::all() - missing, ..Capabilities::full("") }
}

fn case(name: &str, capabilities: &Capabilities) -> Image {
    let case = Suite::standard().cases.into_iter().find(|case| case.name == name).unwrap();
    case.record(capabilities).unwrap().draw(&mut Device::new(Soft::like(capabilities))).unwrap()
}

/// A white ball 60 pixels wide, lit from the right, on blue.
struct Studio {
    device: Device<Soft>,
    looks: LookRenderer,
    mesh: MeshId,
    stats: FrameStats,
}

impl Studio {
    fn new(look: Look) -> Self {
        Self::on(look, Soft::new())
    }

    fn on(look: Look, backend: Soft) -> Self {
        let vertex = |i: u16| {
            let (around, down) = (f32::from(i % 25) / 12.0, f32::from(i / 25) / 16.0);
            let [(x, z), (radius, y)] = [around, down].map(|turns| (turns * std::f32::consts::PI).sin_cos());
            let normal = Vec3::new(x * radius, y, z * radius);
            Vertex {
                position: (normal * 1024.0).round().to_array().map(|steps| steps as i16),
                normal: (normal * 127.0).round().to_array().map(|steps| steps as i8),
                color: Color::WHITE,
                ..Vertex::default()
            }
        };
        let cells = (0..400).filter(|i| i % 25 < 24).flat_map(|i| [i, i + 25, i + 26, i, i + 26, i + 1]);
        let (vertices, indices): (Vec<_>, Vec<_>) = ((0..425).map(vertex).collect(), cells.collect());
        let mesh =
            Mesh::encode(VertexLayout::Skinned20, &vertices, &indices, 1.0 / 1024.0, Vec2::ONE).unwrap();
        let mut device = Device::new(backend);
        Self {
            mesh: device.create_mesh(mesh).unwrap(),
            device,
            looks: LookRenderer::new(look),
            stats: FrameStats::default(),
        }
    }

    /// The ball is at `x` metres, and the camera keeps it in the middle.
    fn list(&self, x: f32) -> CommandList {
        let (mut list, place) = (CommandList::default(), Vec3::X * x);
        let view = View::perspective(
            SIZE,
            View::look_at(place + Vec3::Z * 9.0, place),
            1.0,
            DepthRange::new(1.0, 20.0),
        );
        let sun = Beam { direction: Vec3::X, color: Vec3::splat(0.2) };
        list.target(Target::new(SIZE, Color::rgb(0, 0, 255)));
        list.view(View {
            lens: Lens { perspective: false, half_extent: SIZE.to_vec2() / 60.0, ..view.lens },
            ..view
        });
        let light = Light { ambient: Vec3::splat(0.2), beams: [sun, Beam::default()] };
        list.skinned(Material::default(), self.mesh, light, &[Affine3::from_translation(place)]);
        list
    }

    fn shoot(&mut self, x: f32, seconds: f32) -> Image {
        let mut list = self.list(x);
        self.looks.apply(&mut list, &mut self.device, seconds).unwrap();
        self.stats = self.device.submit(&list).unwrap();
        self.device.picture([Screen::Main]).unwrap()
    }
}

/// The first and last column, then row, that the ball reaches.
fn reach(image: &Image) -> [u32; 4] {
    let pixels = || {
        (0..SIZE.area() as u32)
            .map(|i| (i % SIZE.width, i / SIZE.width))
            .filter(|&at| image[at].b < 255 || image[at].r > 0)
    };
    let (columns, rows) = (|| pixels().map(|at| at.0), || pixels().map(|at| at.1));
    [columns().min(), columns().max(), rows().min(), rows().max()].map(Option::unwrap)
}

#[test]
fn no_look_leaves_the_list_alone() {
    let mut studio = Studio::new(Look::Plain);
    let mut list = studio.list(0.0);
    studio.looks.apply(&mut list, &mut studio.device, 0.0).unwrap();
    assert_eq!(list, studio.list(0.0));
}

#[test]
fn toon_is_ink_three_bands_and_a_rim() {
    let image = Studio::new(Look::Toon(Toon { ink: 20.0 })).shoot(0.0, 0.0);
    let row: Vec<u8> = (0..SIZE.width).map(|x| image[(x, 60)].r).collect();
    let flats: Vec<u8> =
        row.chunk_by(u8::eq).filter(|run| run.len() > 3 && run[0] > 0).map(|run| run[0]).collect();
    assert!(flats.len() == 3 && flats.is_sorted(), "{row:?}");
    assert!(row[109] > flats[2] + 30, "no rim: {row:?}");
    assert_eq!(reach(&image), [48, 111, 28, 91]);
    assert!(row[48..50].iter().chain(&row[110..112]).all(|&ink| ink < 50), "{row:?}");
}

#[test]
fn a_gradual_look_leaves_a_model_plain_and_then_gives_the_same_picture() {
    let plain = Studio::new(Look::Plain).shoot(0.0, 0.0);
    for look in [Look::Toon(Toon::default()), FUR] {
        let at_once = Studio::new(look).shoot(0.0, 0.0);
        let mut studio = Studio::new(look);
        studio.looks.is_gradual = true;
        let mut pictures = (0..120).map(|_| studio.shoot(0.0, 0.0)).enumerate();
        let (frames, first) = pictures.find(|(_, picture)| *picture != plain).expect("the look within 2 s");
        assert!(frames > 4 && first == at_once, "{look:?} after {frames} frames");
    }
}

#[test]
fn a_gradual_look_is_ready_for_an_expected_model_and_after_catching_up() {
    let at_once = Studio::new(FUR).shoot(0.0, 0.0);
    let mut studio = Studio::new(FUR);
    studio.looks.is_gradual = true;
    studio.looks.expect(studio.mesh, Material::default());
    for _ in 0..120 {
        let mut empty = CommandList::default();
        empty.target(Target::new(SIZE, Color::BLACK));
        studio.looks.apply(&mut empty, &mut studio.device, 0.0).unwrap();
    }
    assert!(studio.shoot(0.0, 0.0) == at_once);

    let mut studio = Studio::new(FUR);
    studio.looks.is_gradual = true;
    studio.looks.catch_up();
    assert!(studio.shoot(0.0, 0.0) == at_once);
}

#[test]
fn a_near_model_has_fur_only_where_it_can_show_and_looks_the_same() {
    // The view is half a metre high, and passes from the ball's middle to beyond the tips of its fur.
    for x in [0.0, 0.9, 1.3, 1.6, 3.0] {
        let [(whole, all), (picked, some)] =
            [without(Features::PICKS), without(Features::empty())].map(|capabilities| {
                let mut studio = Studio::on(FUR, Soft::like(&capabilities));
                let mut list = studio.list(0.0);
                let Command::View(view) = &mut list.commands[1] else { panic!("a view follows the target") };
                view.lens.half_extent /= 8.0;
                view.view_from_world.translation.x -= x;
                studio.looks.apply(&mut list, &mut studio.device, 0.0).unwrap();
                let triangles = studio.device.submit(&list).unwrap().triangles;
                (studio.device.picture([Screen::Main]).unwrap(), triangles)
            });
        assert!(picked == whole && some < all * 3 / 4, "at {x} m, {some} triangles of {all}");
    }
}

#[test]
fn fur_trails_the_motion_and_settles() {
    let mut studio = Studio::new(FUR);
    let [left, right, top, bottom] = reach(&studio.shoot(0.0, 0.0));
    assert!(left < 46 && right > 113 && bottom - 89 > 30 - top, "it stands out, and hangs");
    let mut run = |speed: f32, start: f32| {
        let frames = (1..=30u8)
            .map(|n| f32::from(n) / 20.0)
            .map(|time| studio.shoot(speed * (time - 1.5), start + time));
        reach(&frames.last().unwrap())
    };
    let moving = run(8.0, 0.0);
    assert!(moving[0] + 2 < left && moving[1] + 2 < right, "{moving:?}");
    assert_eq!(run(0.0, 1.5), [left, right, top, bottom]);
}

#[test]
fn a_stroke_lays_fur_flat_under_it_and_it_springs_back() {
    let mut studio = Studio::new(FUR);
    let before = studio.shoot(0.0, 0.0);
    studio.looks.comb(vec2(50.0, 30.0), vec2(110.0, 30.0), 44.0);
    let combed = studio.shoot(0.0, 1.0);
    assert!(reach(&combed)[2] > reach(&before)[2] + 1, "{:?}", [&combed, &before].map(reach));
    assert!(combed.rows().skip(70).eq(before.rows().skip(70)));
    assert_eq!(studio.shoot(0.0, 2.0), combed);
    let rising = studio.shoot(0.0, 2.8);
    assert!(rising != combed && rising != before);
    assert_eq!(studio.shoot(0.0, 4.3), before);
}

#[test]
fn fur_gives_way_to_the_governor_and_to_the_limit() {
    let mut studio = Studio::new(Look::Fur(Fur { layers: 24, length: 1.0 }));
    let layers = |studio: &mut Studio| {
        studio.shoot(0.0, 0.0);
        studio.stats.draws - 1
    };
    assert_eq!(layers(&mut studio), 24);
    (0..60).for_each(|_| studio.looks.governor.record(true));
    assert_eq!(layers(&mut studio), 16);
    studio.looks.limit = Some(Load { triangles: studio.stats.triangles - 1, draws: 99 });
    assert_eq!(layers(&mut studio), 8);
    studio.looks.limit = Some(Load { triangles: u32::MAX, draws: 4 });
    assert_eq!(layers(&mut studio), 0);
}

#[test]
fn psx_is_squares_of_15_bit_colour() {
    let image = Studio::new(Look::Psx(Psx { lines: 40, ..Psx::default() })).shoot(0.0, 0.0);
    assert_eq!(image, Image::from_fn(SIZE, |x, y| image[(x / 3 * 3, y / 3 * 3)]));
    assert!(image.bytes().iter().all(|channel| channel & 7 == channel >> 5));
}

#[test]
fn a_device_that_cannot_swell_or_ramp_gets_the_same_picture() {
    for name in ["look/toon", "look/toon-textured", "look/fur-combed"] {
        let expected = case(name, &without(Features::empty()));
        for missing in [Features::SWELL, Features::RAMP, Features::all()] {
            let figures =
                compare(&expected, &case(name, &without(missing)), &Tolerance::DEFAULT).unwrap().figures;
            assert!(figures.bad < 8, "{name} without {missing:?}: {figures}");
        }
    }
}

#[test]
fn every_look_case_runs_whatever_is_missing() {
    let suite = Suite::standard().filtered(&["look/"]);
    for missing in Features::LOOKS.iter().chain([Features::all()]) {
        for case in &suite.cases {
            assert_eq!(case.record(&without(missing)).err(), None, "{} without {missing:?}", case.name);
        }
    }
}

#[test]
fn a_styled_list_is_fitted_to_any_device() {
    let small = Capabilities {
        limits: Limits { target: Size::new(200, 100), ..Limits::MAX },
        ..Capabilities::full("")
    };
    for case in Suite::standard().filtered(&["style/", "canvas/"]).cases {
        for capabilities in [Capabilities::core(""), without(Features::CANVAS_DITHER), small.clone()] {
            let mut capture = case.record(&Capabilities::full("")).unwrap();
            capture.lists_mut().for_each(|list| fit(list, &capabilities));
            // A second screen with views of its own has no fallback.
            if capture.screens().count() == 1 && case.name != "canvas/two-screens" {
                assert_eq!(
                    capture.play(&mut Device::new(Recorder::like(&capabilities))),
                    Ok(()),
                    "{}",
                    case.name
                );
            }
        }
    }
}

#[test]
fn another_look_leaves_nothing_of_the_last_on_the_device() {
    let Studio { device, mesh, .. } = &Studio::new(Look::Plain);
    let mut recorder = Device::new(Recorder::default());
    assert_eq!(recorder.create_mesh(device.mesh(*mesh).unwrap().clone()), Ok(*mesh));
    let (mut looks, lined) = (LookRenderer::default(), Psx { scanlines: 0.5, ..Psx::default() });
    for look in
        [FUR, Look::Toon(Toon::default()), Look::Psx(lined), Look::Pixel(Pixel::default()), Look::Plain]
    {
        looks.look = look;
        looks.apply(&mut Studio::new(Look::Plain).list(0.0), &mut recorder, 0.0).unwrap();
    }
    let steps = &recorder.backend().capture.steps;
    let made = steps.iter().filter(|step| matches!(step, Step::SetMesh(..) | Step::SetTexture(..))).count();
    assert!(made > 24);
    assert_eq!(steps.len(), 2 * made - 1);
}

#[test]
fn wild_settings_and_strokes_give_a_valid_list() {
    for wild in [0.0, -1.0, 1e-30, 1e30, f32::INFINITY, f32::NAN] {
        let count = wild as u32;
        for look in [
            Look::Psx(Psx { lines: count, fog: Some([wild, wild]), scanlines: wild }),
            Look::Toon(Toon { ink: wild }),
            Look::Fur(Fur { layers: count, length: 0.5 }),
            Look::Fur(Fur { layers: 8, length: wild }),
            Look::Pixel(Pixel { viewport: Size::new(count, count), fill: false }),
        ] {
            let mut studio = Studio::new(look);
            studio.looks.set_fur_lengths(studio.mesh, &[wild]);
            studio.looks.comb(Vec2::ZERO, Vec2::splat(wild), wild);
            studio.shoot(0.0, wild);
            studio.shoot(0.1, 0.1);
        }
    }
}
