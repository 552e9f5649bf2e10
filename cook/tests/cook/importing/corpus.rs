//! Real files, from the folder that `GRAPNEL_CORPUS` names.

use std::path::PathBuf;

use glam::Vec3;
use grapnel_conformance::{Tolerance, compare};
use grapnel_cook::content::LevelOptions;
use grapnel_cook::model;
use grapnel_cook::worst_view::{ViewCost, ViewMeter};
use grapnel_cook::{Content, reachable};
use grapnel_hal::{Color, Screen, Size};
use grapnel_scene::{Load, Visibility};
use grapnel_sim::solids::Hull;
use grapnel_sim::{Mover, MoverSettings, Solids, World, math, world};

use super::occlusion::{NO_LIMIT, share_drawn};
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

/// The files with this extension in a folder and all under it, in order.
fn files_under(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            files.extend(files_under(&path, extension));
        } else if path.extension().is_some_and(|own| own == extension) {
            files.push(path);
        }
    }
    files.sort();
    files
}

/// The files in the folders that `variable` lists, as `PATH` does.
fn files_named_by(variable: &str, extension: &str) -> Vec<PathBuf> {
    let Some(folders) = std::env::var_os(variable) else {
        eprintln!("skipped: {variable} names no folder of .{extension} files");
        return Vec::new();
    };
    let files: Vec<_> =
        std::env::split_paths(&folders).flat_map(|own| files_under(&own, extension)).collect();
    assert!(!files.is_empty(), "{variable} has no .{extension} files");
    files
}

#[test]
fn a_towns_visibility_changes_no_picture() {
    let Some(corpus) = corpus() else { return };
    let pack = cook(&corpus.join("gltf/TruckTown/truck_town.glb"));
    assert!(share_drawn(&pack, reachable::views(&pack, 100)) < 1.0);
}

#[test]
#[ignore = "takes seconds for each level in GRAPNEL_LEVELS"]
fn walls_change_no_picture_of_any_level() {
    for level in files_named_by("GRAPNEL_LEVELS", "glb") {
        let pack = cook(&level);
        let share = share_drawn(&pack, reachable::views(&pack, 500));
        println!("{}: {share:.2} of the frustum's triangles are drawn", level.display());
    }
}

/// Two cooks of one level look alike if at most a hundredth of the picture differs plainly. Their palettes, mip levels
/// and triangles are not the same, so it is wider than the tolerance of a backend.
pub const ALIKE: Tolerance =
    Tolerance { levels: 24, blob: u32::MAX, block: u32::MAX, share: 0.01, bias: f32::MAX, reach: 1 };

/// How a map fares with one profile.
struct Verdict {
    /// The most triangles and the most draws of any view.
    most: Load,
    is_within: bool,
    /// The view that differs most from the map cooked without limits, and the share of its pixels that do.
    unlike: (ViewCost, f32),
    /// That view with the limits and without, side by side.
    pictures: Image,
}

/// Measures 200 views, and draws the 12 that give up most and 12 more.
fn judge(map: &Path, profile: &str) -> Verdict {
    let limited = Profile::named(profile).unwrap();
    let mut free = limited.clone();
    free.limits.frame = NO_LIMIT;
    free.limits.pack_bytes = u32::MAX;
    let packs = [&limited, &free].map(|profile| {
        import::cook(map, profile, &Options::default(), &|_| ())
            .unwrap_or_else(|error| panic!("{error}"))
            .cooked
            .pack
    });
    let views = reachable::views(&packs[0], 200);
    let mut device = Device::new(Soft::default());
    let mut meters = packs.map(|pack| ViewMeter::new(pack, &mut device).unwrap());
    let mut costs: Vec<ViewCost> = views.iter().map(|&view| meters[0].measure(view, &device).0).collect();
    let most = costs.iter().fold(Load::default(), |most, ViewCost { load, .. }| Load {
        triangles: most.triangles.max(load.triangles),
        draws: most.draws.max(load.draws),
    });
    let spread: Vec<ViewCost> = costs.iter().step_by(17).copied().collect();
    let loss = |ViewCost { report, load, .. }: &ViewCost| {
        (report.dropped.pixels + report.untextured.pixels + report.pixel_error * 100.0, load.triangles)
    };
    costs.sort_by(|a, b| loss(b).partial_cmp(&loss(a)).unwrap());
    let draw = |&cost: &ViewCost| {
        let pictures = meters.each_mut().map(|meter| {
            let (_, list) = meter.measure(cost.view, &device);
            device.submit(list).unwrap();
            device.picture([Screen::Main]).unwrap()
        });
        (cost, compare(&pictures[1], &pictures[0], &ALIKE).unwrap().figures.share, pictures)
    };
    let (cost, share, pictures) =
        costs[..12].iter().chain(&spread).map(draw).max_by(|a, b| a.1.total_cmp(&b.1)).unwrap();
    let Size { width, height } = pictures[0].size();
    let beside = |x: u32, y: u32| -> Color { pictures[(x / width) as usize][(x % width, y)] };
    Verdict {
        most,
        is_within: most.fits(limited.limits.frame.less(limited.limits.interface)),
        unlike: (cost, share),
        pictures: Image::from_fn(Size::new(width * 2, height), beside),
    }
}

/// Prints a row for each map and profile. `GRAPNEL_PICTURES` names a folder for each row's most different view.
#[test]
#[ignore = "takes seconds for each map in GRAPNEL_MAPS"]
fn every_map_fits_the_consoles_and_looks_as_it_does_without_limits() {
    let mut failures = Vec::new();
    for map in files_named_by("GRAPNEL_MAPS", "bsp") {
        for profile in ["psp", "n3ds", "ipod"] {
            let Verdict { most, is_within, unlike: (ViewCost { view, report, .. }, share), pictures } =
                judge(&map, profile);
            let name = map.file_stem().unwrap().to_string_lossy();
            let verdict = if !is_within {
                "OVER"
            } else if share > ALIKE.share {
                "UNLIKE"
            } else {
                "ok"
            };
            println!(
                "{name:<18} {profile:<4} {verdict:<6} {:>5} triangles {:>3} draws {:>5.2}% unlike, with an error of {:>4.1} px, {:>4} \
                 untextured and {:>4} dropped, at --view {view}",
                most.triangles,
                most.draws,
                share * 100.0,
                report.pixel_error,
                report.untextured.triangles,
                report.dropped.triangles,
            );
            if verdict != "ok" {
                failures.push(format!("{name} for {profile}"));
            }
            if let Some(folder) = std::env::var_os("GRAPNEL_PICTURES") {
                let Size { width, height } = pictures.size();
                let path = Path::new(&folder).join(format!("{name}-{profile}.png"));
                image::save_buffer(path, pictures.bytes(), width, height, image::ColorType::Rgba8).unwrap();
            }
        }
    }
    assert!(failures.is_empty(), "{failures:?}");
}
