//! What the town's frames cost, with the PSP's profile.

use std::time::Duration;

use allocation_counter::measure;
use breach::Breach;
use grapnel_desktop::conformance::{Tolerance, compare};
use grapnel_desktop::cook::reachable;
use grapnel_runtime::hal::{Device, Recorder, Screen, Size};
use grapnel_runtime::scene::{Load, Scene, Shot, Visibility};
use grapnel_runtime::{Mode, Page, Program, Runner, Setup};
use grapnel_soft::Soft;

use super::*;

static WHOLE: LazyLock<Pack> = LazyLock::new(|| cook(breach_cook::content(&[Map::Town]), "psp"));

#[test]
fn frames_keep_their_limit_and_seldom_allocate_but_for_the_script() {
    let mut device = Device::new(Recorder::default());
    let setup = Setup { mode: Mode::Unattended { view: None, page: Some(Page::Play) }, ..Setup::default() };
    let mut runner = Runner::new(Program::of::<Breach>(), WHOLE.clone(), &mut device, setup).unwrap();
    runner.skip_labels();
    let limit = Profile::named("psp").unwrap().limits.frame;
    let mut allocating = Vec::with_capacity(1024);
    for tick in 1..=3 * MINUTE {
        let clock = runner.app::<Breach>().unwrap().sim().standing.clock;
        let mut load = Load::default();
        let heap = measure(|| {
            runner.update(&mut device, Duration::ZERO).unwrap();
            load = Load::of(runner.draw(&mut device).unwrap(), &device);
        });
        assert!(load.triangles <= limit.triangles && load.draws <= limit.draws, "tick {tick}: {load:?}");
        let sim = runner.app::<Breach>().unwrap().sim();
        let has_news = sim.events.iter().any(|event| matches!(event, breach_rules::Event::Killed(_)));
        let ran_script = tick.is_multiple_of(30) || has_news || clock.is_none_or(|left| left == 1);
        if tick > 2 * MINUTE && heap.count_total > 0 && !ran_script {
            allocating.push(tick);
        }
    }
    // A list still grows when a frame is larger than any before it.
    assert!(allocating.len() <= 3, "{allocating:?}");
}

#[test]
fn the_autopilot_plays_through_input_as_a_bot_does_without() {
    let mut device = Device::new(Recorder::default());
    let mut unseen = Sim::new(arena(&TOWN), SHIPPED_RULES[0], breach_rules::Setup::default());
    let mut runner = Runner::new(
        Program::of::<Breach>(),
        WHOLE.clone(),
        &mut device,
        Setup { mode: Mode::RulesOnly, ..Setup::default() },
    )
    .unwrap();
    autoplay(&mut unseen, 900);
    for _ in 0..900 {
        runner.update(&mut device, Duration::ZERO).unwrap();
    }
    assert_eq!(runner.hash(), hash(&unseen.state()));
}

#[test]
fn the_towns_visibility_changes_no_picture() {
    let mut device = Device::new(Soft::default());
    let mut scene = Scene::new(WHOLE.clone(), &mut device).unwrap();
    let mut list = CommandList::default();
    let mut triangles = [0; 2];
    for view in reachable::views(&WHOLE, 200) {
        let [cooked, frustum] = [Visibility::Cooked, Visibility::Frustum].map(|visibility| {
            scene.visibility = visibility;
            scene.frame(&mut list, &Shot::new(view.camera(), Size::new(240, 136))).end();
            scene.finish(&mut list);
            triangles[visibility as usize] += Load::of(&list, &device).triangles;
            device.submit(&list).unwrap();
            device.picture([Screen::Main]).unwrap()
        });
        // A lone pixel may show a hidden room through a crack, or a back along an edge.
        let tolerance = Tolerance { reach: 0, blob: 2, block: 1, share: 0.0005, ..Tolerance::DEFAULT };
        let faults = compare(&frustum, &cooked, &tolerance).unwrap().faults();
        assert!(faults.is_empty(), "--view {view}: {faults:?}");
    }
    assert!(2 * triangles[0] < triangles[1], "{triangles:?}");
}
