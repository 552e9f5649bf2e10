//! Each behaviour, brought about by touch, by pad, by `--stage` and by the autopilot.

use grapnel_runtime::Value;
use grapnel_runtime::math::Level;

use crate::rig::*;

macro_rules! by_touch_and_by_pad {
    ($($name:ident)*) => {
        mod by_touch {
            $(#[test] fn $name() { super::$name(&mut super::Rig::phone()); })*
        }
        mod by_pad {
            $(#[test] fn $name() { super::$name(&mut super::Rig::psp()); })*
        }
        const TESTED: [&str; 19] = [$(stringify!($name)),*];
    };
}

by_touch_and_by_pad! {
    idle sniff go wiggle fetch drink sleepy nap stretch petted rollover beg eat tug parade playbow zoomies flop come
}

fn gap(a: Vec3, b: Vec3) -> f32 {
    (a - b).level().norm()
}

fn idle(rig: &mut Rig) {
    wiggle(rig);
    rig.until_in(3, Idle, Phase::Act);
    let at = rig.sim().pup.at;
    rig.run(240);
    assert_eq!((rig.behaviour(), rig.sim().pup.at), (Idle, at));
}

fn sniff(rig: &mut Rig) {
    idle(rig);
    rig.until_in(6, Sniff, Phase::Approach);
    rig.until_in(12, Idle, Phase::Act);
    assert!(gap(rig.sim().pup.at, yard::HOME) > 1.0);
}

fn go(rig: &mut Rig) {
    rig.tap(Target::Grass);
    assert_eq!(rig.behaviour(), Go);
    rig.until(4, |sim| sim.pup.height > 0.1);
    rig.until_in(2, Idle, Phase::Act);
    assert!(gap(rig.sim().pup.at, place_of(rig.sim(), Target::Grass)) < 0.2);
}

fn wiggle(rig: &mut Rig) {
    let joy = rig.sim().pup.joy;
    rig.tap(Target::Pup);
    assert_eq!(rig.behaviour(), Wiggle);
    rig.until(1, |sim| sim.pup.height > 0.1 && sim.pup.joy > joy);
}

fn fetch(rig: &mut Rig) {
    for is_thrown in [false, true] {
        rig.down(Target::Ball);
        let start = rig.sim().ball.at;
        if is_thrown {
            rig.drag(vec2(-0.3, 0.9), 14);
        }
        rig.up();
        assert_eq!(rig.behaviour(), Fetch);
        rig.until(3, |sim| gap(sim.ball.at, start) > 0.8);
        rig.until(6, |sim| sim.pup.carries == Some(Toy::Ball));
        rig.until_in(8, Idle, Phase::Act);
        rig.run(60);
        assert!(rig.sim().pup.carries.is_none() && gap(rig.sim().ball.at, start) < 0.6, "{:?}", rig.sim());
    }
}

fn drink(rig: &mut Rig) {
    rig.tap(Target::Bowl);
    rig.until_in(5, Drink, Phase::Act);
    rig.run(90);
    assert!(gap(rig.sim().pup.mouth(), yard::BOWL) < yard::BOWL_RADIUS);
    rig.until_in(3, Idle, Phase::Act);
    assert_eq!(rig.sim().pup.wet, 1.0);
    rig.until(3, |sim| sim.pup.shake > 0);
    rig.until(1, |sim| sim.pup.wet == 0.0);
}

fn sleepy(rig: &mut Rig) {
    rig.tap(Target::Bed);
    rig.until_in(6, Sleepy, Phase::Act);
    assert!(gap(rig.sim().pup.at, yard::BED) < 0.2);
}

fn nap(rig: &mut Rig) {
    sleepy(rig);
    rig.until_in(4, Nap, Phase::Act);
    let energy = rig.sim().pup.energy;
    rig.run(60);
    assert!(rig.sim().pup.energy > energy);
}

fn stretch(rig: &mut Rig) {
    nap(rig);
    rig.tap(Target::Pup);
    assert_eq!(rig.behaviour(), Stretch);
    rig.until_in(2, Wiggle, Phase::Act);
}

fn petted(rig: &mut Rig) {
    let joy = rig.sim().pup.joy;
    rig.down(Target::Pup);
    rig.stroke(4);
    assert!(rig.behaviour() == Petted && rig.sim().pup.joy > joy + 0.05);
}

fn rollover(rig: &mut Rig) {
    petted(rig);
    rig.stroke(3);
    assert_eq!(rig.behaviour(), Rollover);
    rig.up();
    rig.until_in(2, Idle, Phase::Act);
}

fn beg(rig: &mut Rig) {
    rig.down(Target::Grass);
    rig.run(15);
    assert_eq!(rig.behaviour(), Idle);
    rig.until_in(3, Beg, Phase::Act);
    assert!(gap(rig.sim().pup.at, rig.sim().treat.unwrap()) < 0.6);
}

fn eat(rig: &mut Rig) {
    beg(rig);
    rig.up();
    assert_eq!(rig.behaviour(), Eat);
    rig.until(2, |sim| sim.treat.is_none() && sim.pup.is(Eat, Phase::Act));
}

fn tug(rig: &mut Rig) {
    rig.down(Target::Rope);
    rig.drag(Vec2::X * 0.5, 20);
    rig.run(400);
    let sim = rig.sim();
    assert_eq!((sim.pup.behaviour, sim.pup.carries), (Tug, Some(Toy::Rope)));
    assert!((0.3..yard::ROPE_LENGTH).contains(&gap(sim.pup.mouth(), sim.rope_end)), "{sim:?}");
    rig.up();
    assert_eq!(rig.behaviour(), Parade);
}

fn parade(rig: &mut Rig) {
    rig.tap(Target::Rope);
    rig.until_in(4, Tug, Phase::Act);
    rig.until_in(4, Parade, Phase::Act);
    rig.run(120);
    assert!(rig.sim().pup.carries == Some(Toy::Rope) && rig.sim().pup.speed > 0.5);
}

fn playbow(rig: &mut Rig) {
    rig.key(Button::West, 1.0);
    assert_eq!(rig.behaviour(), Playbow);
}

fn zoomies(rig: &mut Rig) {
    rig.tap(Target::Grass);
    match rig.game().play().gestures.glove.idle_ticks {
        Some(_) => rig.press(Button::South),
        None => rig.tap(Target::Grass),
    }
    assert_eq!(rig.behaviour(), Playbow);
    rig.until(4, |sim| sim.pup.behaviour == Zoomies && sim.pup.speed > 2.8);
}

fn flop(rig: &mut Rig) {
    let energy = rig.sim().pup.energy;
    playbow(rig);
    rig.until_in(10, Flop, Phase::Act);
    assert!(rig.sim().pup.energy < energy - 0.05);
}

fn come(rig: &mut Rig) {
    rig.tap(Target::Bowl);
    rig.until_in(5, Drink, Phase::Act);
    rig.key(Button::East, 0.0);
    rig.until_in(3, Come, Phase::Act);
    assert!(gap(rig.sim().pup.at, yard::HOME) < 0.7);
}

#[test]
fn each_can_be_staged() {
    assert_eq!(TESTED, Behaviour::NAMES);
    for behaviour in Behaviour::ALL {
        let mut rig = Rig::unattended("psp", Some(behaviour));
        assert_eq!(rig.sim().seen().collect::<Vec<_>>(), [behaviour]);
        rig.run(30);
        assert_eq!(rig.behaviour(), behaviour);
    }
}

#[test]
fn the_autopilot_shows_them_all_within_two_minutes_and_alike_on_any_screen() {
    let hashes = ["psp", "n3ds", "desktop"].map(|profile| {
        let mut rig = Rig::unattended(profile, None);
        rig.runner.resize(UPRIGHT);
        rig.run(7200);
        assert_eq!(rig.sim().seen().count(), 19);
        assert!(rig.runner.status().contains(&("finished", Value::Bool(true))));
        rig.runner.hash()
    });
    assert_eq!(hashes, [hashes[0]; 3]);
}

#[test]
fn a_pup_that_has_run_out_of_energy_goes_to_bed() {
    let mut rig = Rig::psp();
    while rig.sim().pup.energy > 0.0 {
        playbow(&mut rig);
        rig.until_in(10, Flop, Phase::Act);
    }
    rig.until_in(20, Nap, Phase::Act);
    rig.until_in(30, Stretch, Phase::Act);
    assert!(rig.sim().pup.energy > 0.99);
}

#[test]
fn a_tap_redirects_it_with_what_it_carries_unless_it_tugs() {
    let mut rig = Rig::phone();
    let tap_grass = |rig: &mut Rig| rig.tap_pixel(1, rig.size() * vec2(0.5, 0.86));
    rig.tap(Target::Rope);
    rig.until_in(4, Tug, Phase::Act);
    tap_grass(&mut rig);
    assert_eq!((rig.behaviour(), rig.sim().pup.carries), (Go, None));

    let mut rig = Rig::phone();
    rig.tap(Target::Ball);
    rig.until_in(8, Fetch, Phase::Return);
    tap_grass(&mut rig);
    rig.until_in(5, Go, Phase::Act);
    assert_eq!(rig.sim().pup.carries, Some(Toy::Ball));
}
