//! The real town in each profile. `--nocapture` prints the figures that the manual quotes.

use std::f32::consts::TAU;
use std::time::Duration;

use ::town::Town;
use glam::Vec3;
use grapnel_conformance::{Tolerance, compare};
use grapnel_cook::Profile;
use grapnel_cook::cache::Cache;
use grapnel_hal::{CommandList, Device, Recorder};
use grapnel_runtime::{Mode, Page, Program, Runner, Setup};
use grapnel_scene::{Camera, Load, Pack, Scene, Visibility};
use grapnel_sim::math::{chance, facing};
use grapnel_soft::Soft;
use town_cook::TownProfile;
use town_rules::World;

use crate::frames::{frame, load, picture};

/// `desktop` has the same world as `vita`.
const DEVICES: [&str; 4] = ["psp", "n3ds", "ipod", "vita"];
const BOTH: [Visibility; 2] = [Visibility::Cooked, Visibility::Frustum];

fn town(profile: &str, seed: u64) -> Pack {
    town_cook::cached(&Cache::default(), &TownProfile::named(profile).unwrap(), seed, &|_| ()).unwrap().pack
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
    let cooked = alone.install(|| town_cook::cook(&TownProfile::named("psp").unwrap(), 1, &|_| ())).unwrap();
    assert_eq!(cooked.pack.bytes(), town("psp", 1).bytes());
}

/// Flies the autopilot's whole run, and calls `visit` at every `step`th tick.
fn fly(pack: Pack, device: &mut Device, step: usize, mut visit: impl FnMut(u32, &mut Runner, &mut Device)) {
    let setup = Setup { mode: Mode::Unattended { view: None, page: Some(Page::Play) }, ..Setup::default() };
    let mut game = Runner::new(Program::of::<Town>(), pack, device, setup).unwrap();
    for tick in (0..60_000).step_by(step) {
        if game.app::<Town>().unwrap().sim().giants.iter().all(|giant| !giant.is_standing()) {
            return;
        }
        visit(tick, &mut game, device);
        for _ in 0..step {
            game.update(device, Duration::ZERO).unwrap();
        }
    }
    panic!("the autopilot did not finish");
}

fn draw<'a>(game: &'a mut Runner, device: &mut Device, visibility: Visibility) -> &'a CommandList {
    game.scene().visibility = visibility;
    game.redraw_all();
    game.draw(device).unwrap()
}

/// Checks every eighth frame of the route against the limits. Returns its triangles as a share of those that
/// the frustum alone leaves.
fn share_on_route(profile: &str, seed: u64) -> f64 {
    let pack = town(profile, seed);
    let (limit, mut sums, mut frames, mut peak) = (pack.tuning().limit, [0; 2], 0, Load::default());
    fly(pack, &mut Device::new(Recorder::default()), 8, |tick, game, device| {
        let [cooked, frustum] = BOTH.map(|visibility| load(draw(game, device, visibility), device));
        assert!(cooked.fits(limit), "{profile} at tick {tick}: {cooked:?}");
        peak = Load { triangles: peak.triangles.max(cooked.triangles), draws: peak.draws.max(cooked.draws) };
        (sums, frames) = ([sums[0] + cooked.triangles, sums[1] + frustum.triangles], frames + 1);
    });
    let share = f64::from(sums[0]) / f64::from(sums[1]);
    println!(
        "{profile}, seed {seed}: mean triangles {:?}, {share:.3}; peak {peak:?}",
        sums.map(|sum| sum / frames)
    );
    share
}

/// The route's frames have what still views lack: bodies, in every pose.
fn faults_on_route(profile: &str, seed: u64, step: usize) -> Vec<String> {
    let mut failures = Vec::new();
    fly(town(profile, seed), &mut Device::new(Soft::new()), step, |tick, game, device| {
        let [cooked, frustum] = BOTH.map(|visibility| {
            let list = draw(game, device, visibility);
            picture(device, list)
        });
        let faults =
            (cooked != frustum).then(|| compare(&frustum, &cooked, &Tolerance::DEFAULT).unwrap().faults());
        if let Some(fault) = faults.iter().flatten().next() {
            failures.push(format!("{profile}, seed {seed}, tick {tick}: {fault}"));
        }
    });
    failures
}

/// Views from places that the camera can reach: in a clear line from the route, or over any roof or ground.
fn reachable_views(world: &World) -> impl Iterator<Item = Camera> {
    // A ray alone can slip into a house between two fronts, where nothing with any width can.
    let is_passable = |from: Vec3, to: Vec3| {
        (0..=300).all(|step| world.nearest(from.lerp(to, step as f32 / 300.0), 0.15).is_none())
    };
    (0..).filter_map(move |view: u32| {
        let draw = |which: u32| chance(view * 8 + which);
        let (sites, away) = (world.sites(), facing(draw(0) * TAU));
        let eye = if view.is_multiple_of(2) {
            let from = sites.route[(draw(1) * sites.route.len() as f32) as usize % sites.route.len()];
            Some(from + away * draw(2) * 60.0 + Vec3::Y * (draw(3) - 0.6) * 16.0)
                .filter(|&to| is_passable(from, to))?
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
        let [cooked, frustum] = BOTH.map(|visibility| {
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
fn the_route_stays_inside_every_limit_with_half_the_triangles() {
    let shares = DEVICES.map(|profile| share_on_route(profile, 1));
    assert!(shares.iter().all(|&share| share <= 0.5), "{shares:?}");
}

#[test]
fn picked_bodies_look_whole() {
    assert_eq!(faults_on_route("psp", 1, 50), [""; 0]);
    assert_eq!(faults_on_route("vita", 1, 600), [""; 0]);
}

#[test]
fn cooked_visibility_changes_no_picture() {
    for (profile, views) in DEVICES.into_iter().zip([0..180, 180..320, 320..460, 460..500]) {
        assert_nothing_pops(profile, 1, views);
    }
}

fn assert_all_holds_on_other_seeds(profile: &str) {
    let mut failures = Vec::new();
    for seed in [7, 40, 2027] {
        assert!(share_on_route(profile, seed) <= 0.5);
        assert_nothing_pops(profile, seed, 0..500);
        failures.extend(faults_on_route(profile, seed, 50));
    }
    assert_eq!(failures, [""; 0]);
}

#[test]
#[ignore = "takes minutes"]
fn the_handhelds_hold_on_another_seed() {
    ["psp", "n3ds", "ipod"].into_iter().for_each(assert_all_holds_on_other_seeds);
}

#[test]
#[ignore = "takes minutes"]
fn the_vita_holds_on_another_seed() {
    assert_all_holds_on_other_seeds("vita");
}
