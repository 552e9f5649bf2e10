//! The real town in each profile. `--nocapture` prints the figures that the manual quotes.

use std::f32::consts::TAU;
use std::time::Duration;

use glam::Vec3;
use grapnel_conformance::{Tolerance, compare};
use grapnel_cook::{Profile, cache, cook_town};
use grapnel_game::{Game, Mode, Page, Setup};
use grapnel_hal::{Device, Recorder};
use grapnel_scene::{Camera, Load, Pack, Scene, Visibility};
use grapnel_sim::World;
use grapnel_sim::math::{chance, facing};
use grapnel_soft::Soft;

use crate::{frame, load, picture};

const HANDHELDS: [&str; 3] = ["psp", "n3ds", "ipod"];
/// Three minutes, which take the autopilot around its tour.
const ROUTE_TICKS: u32 = 10_800;

fn town(profile: &str, seed: u64) -> Pack {
    cache::town(&Profile::named(profile).unwrap(), seed, &|_| ()).unwrap()
}

#[test]
fn every_profile_fits_its_size_and_has_the_same_collision() {
    let packs = Profile::names().map(|name| town(name, 1));
    for (pack, megabytes) in packs.iter().zip([34, 28, 24, 24, 24]) {
        assert!(pack.bytes().len() <= megabytes * 1_000_000, "{pack}");
        assert_eq!(pack.blob("collision"), packs[0].blob("collision"));
    }
}

#[test]
fn one_thread_cooks_the_same_bytes_as_several() {
    let alone = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    let cooked = alone.install(|| cook_town(&Profile::named("psp").unwrap(), 1, &|_| ())).unwrap();
    assert_eq!(cooked.pack.bytes(), town("psp", 1).bytes());
}

/// Checks every fourth frame of the route against the limits. Returns the world's triangles as a share of
/// those that the frustum alone leaves.
fn fly_route(profile: &str, seed: u64) -> f64 {
    let pack = town(profile, seed);
    let (limit, mut device) = (pack.tuning().limit, Device::new(Recorder::default()));
    let setup = Setup { mode: Mode::Unattended { view: None, page: Some(Page::Play) }, ..Setup::default() };
    let mut game = Game::new(pack, &mut device, setup).unwrap();
    let (mut whole, mut world, mut peak) = ([0; 2], [0; 2], Load::default());
    for tick in (0..ROUTE_TICKS).step_by(4) {
        for (kind, visibility) in [Visibility::Cooked, Visibility::Frustum].into_iter().enumerate() {
            game.scene().visibility = visibility;
            game.redraw_all();
            let list = game.draw(&mut device).unwrap();
            let load @ Load { triangles, draws } = load(list, &device);
            whole[kind] += triangles;
            world[kind] += list.ranges.iter().map(|range| range.count / 3).sum::<u32>();
            if visibility == Visibility::Cooked {
                assert!(load.fits(limit), "{profile} at tick {tick}: {load:?}");
                peak = Load { triangles: peak.triangles.max(triangles), draws: peak.draws.max(draws) };
            }
        }
        (0..4).for_each(|_| game.update(Duration::ZERO));
    }
    let share = |[cooked, frustum]: [u32; 2]| f64::from(cooked) / f64::from(frustum);
    let means =
        |sums: [u32; 2]| format!("{:?} ({:.2})", sums.map(|sum| sum / (ROUTE_TICKS / 4)), share(sums));
    println!(
        "{profile}, seed {seed}: mean triangles {}, in the world {}; peak {peak:?}",
        means(whole),
        means(world)
    );
    share(world)
}

/// Views from places that the camera can reach: in a clear line from the route, or over any roof or ground.
fn reachable_views(world: &World) -> impl Iterator<Item = Camera> {
    (0..).filter_map(|view: u32| {
        let draw = |which: u32| chance(view * 8 + which);
        let (sites, away) = (world.sites(), facing(draw(0) * TAU));
        let eye = if view.is_multiple_of(2) {
            let from = sites.route[(draw(1) * sites.route.len() as f32) as usize % sites.route.len()];
            Some(from + away * draw(2) * 60.0 + Vec3::Y * (draw(3) - 0.6) * 16.0)
                .filter(|&to| world.is_clear(from, to))?
        } else {
            let above = away * draw(1) * sites.radius + Vec3::Y * 200.0;
            world.ray(above, Vec3::NEG_Y, 400.0)?.point + Vec3::Y * (0.8 + draw(2).powi(3) * 40.0)
        };
        let (ahead, fov) =
            (facing(draw(4) * TAU) + Vec3::Y * (draw(5) * 2.0 - 1.1).powi(3), 62.0 + 18.0 * draw(6));
        world.nearest(eye, 0.75).is_none().then(|| Camera::look_at(eye, eye + ahead, fov.to_radians()))
    })
}

fn assert_nothing_pops(profile: &str, seed: u64, views: std::ops::Range<usize>) {
    let pack = town(profile, seed);
    let world = World::open(pack.blob("collision").unwrap()).unwrap();
    let mut device = Device::new(Soft::new());
    let mut scene = Scene::new(pack, &mut device).unwrap();
    let (mut changed, mut failures) = (0, Vec::new());
    for camera in reachable_views(&world).take(views.end).skip(views.start) {
        let [cooked, frustum] = [Visibility::Cooked, Visibility::Frustum].map(|visibility| {
            scene.visibility = visibility;
            picture(&mut device, &frame(&mut scene, camera))
        });
        if cooked != frustum {
            changed += 1;
            let faults = compare(&frustum, &cooked, &Tolerance::DEFAULT).unwrap().faults();
            let ([x, y, z], [tx, ty, tz]) =
                (camera.eye.to_array(), (camera.eye + camera.forward() * 100.0).to_array());
            let fov = camera.fov_y.to_degrees();
            failures.extend(
                faults.first().map(|fault| format!("--view {x},{y},{z},{tx},{ty},{tz},{fov}: {fault}")),
            );
        }
    }
    println!(
        "{profile}, seed {seed}: {} views, {changed} with any changed pixel, {} fail",
        views.len(),
        failures.len()
    );
    assert!(failures.is_empty(), "{profile}, seed {seed}:\n{}", failures.join("\n"));
}

#[test]
fn the_route_stays_inside_every_limit() {
    let shares = ["vita", "psp", "n3ds", "ipod"].map(|profile| fly_route(profile, 1));
    assert!(shares.iter().all(|&share| share < 0.9), "{shares:?}");
}

#[test]
fn cooked_visibility_changes_no_picture() {
    for (profile, views) in HANDHELDS.into_iter().zip([0..200, 200..350, 350..500]) {
        assert_nothing_pops(profile, 1, views);
    }
}

#[test]
#[ignore = "takes a minute"]
fn every_device_holds_on_another_seed() {
    for profile in HANDHELDS.into_iter().chain(["vita"]) {
        fly_route(profile, 7);
        assert_nothing_pops(profile, 7, 0..500);
    }
}
