//! Weapons, against a target that is held in place and has no ammunition.

use grapnel_runtime::math::Level as _;

use super::*;

static RANGE: LazyLock<Pack> =
    LazyLock::new(|| level(ground(14.0) + cuboid([2.0, 3.0, 0.2]).on([6.0, 0.0, -5.0])));
const FIRE: Orders = Orders {
    fire: true,
    movement: Vec2::ZERO,
    turn: Vec2::ZERO,
    jump: false,
    crouch: false,
    walk: false,
    scope: false,
    reload: false,
    select: None,
};

fn run(sim: &mut Sim, orders: &Orders, ticks: u32, target: [f32; 3]) {
    for _ in 0..ticks {
        stand(sim, 1, target, 0.0);
        sim.players[1].ammo = [None; 6];
        sim.tick(orders);
    }
}

/// The player, with this weapon out, aims at a part of a target.
fn aim_at(weapon: Weapon, target: [f32; 3], zone: Zone) -> Sim {
    let mut sim = with_script(&RANGE, SANDBOX, 2);
    stand(&mut sim, 0, [target[0], 0.0, 0.0], 0.0);
    run(&mut sim, &Orders { select: Some(weapon), ..Orders::default() }, 28, target);
    sim.players[0].pitch = (sim.players[1].centre_of(zone, 1.0) - sim.players[0].body.eye()).pitch();
    sim
}

fn damage_of_one_shot(target: [f32; 3], zone: Zone, armour: f32) -> f32 {
    let mut sim = aim_at(Weapon::Rifle, target, zone);
    sim.players[1].health = 1000.0;
    sim.players[1].armour = armour;
    run(&mut sim, &FIRE, 1, target);
    1000.0 - sim.players[1].health
}

#[test]
fn a_shot_lands_in_the_tick_of_the_trigger_by_zone_and_armour() {
    let target = [0.0, 0.0, -8.0];
    let chest = damage_of_one_shot(target, Zone::Chest, 0.0);
    assert!((31.0..33.0).contains(&chest), "{chest}");
    for (zone, armour, factor) in
        [(Zone::Head, 0.0, 4.0), (Zone::Legs, 100.0, 0.75), (Zone::Chest, 100.0, 0.78)]
    {
        let damage = damage_of_one_shot(target, zone, armour);
        assert!((damage - factor * chest).abs() < 0.2, "{zone:?}: {damage}");
    }
}

#[test]
fn a_wall_stops_a_bullet() {
    assert_eq!(damage_of_one_shot([6.0, 0.0, -8.0], Zone::Chest, 0.0), 0.0);
}

#[test]
fn a_burst_climbs_and_the_aim_comes_back() {
    let target = [6.0, 0.0, -8.0];
    let mut sim = aim_at(Weapon::Rifle, target, Zone::Chest);
    run(&mut sim, &FIRE, 30, target);
    assert_eq!(sim.players[0].held_ammo().loaded, 25);
    assert!((sim.players[0].recoil.y.to_degrees() - (0.7 + 0.9 + 1.1 + 1.1 + 1.0)).abs() < 0.01);
    run(&mut sim, &Orders::default(), 90, target);
    assert_eq!(sim.players[0].recoil, Vec2::ZERO);
}

#[test]
fn a_pistol_needs_a_pull_for_each_shot_and_a_reload_takes_its_time() {
    let target = [6.0, 0.0, -8.0];
    let mut sim = aim_at(Weapon::Pistol, target, Zone::Chest);
    run(&mut sim, &FIRE, 40, target);
    run(&mut sim, &Orders { reload: true, ..Orders::default() }, 100, target);
    assert_eq!(sim.players[0].held_ammo(), Ammo { loaded: 11, spare: 48 });
    run(&mut sim, &Orders::default(), 4, target);
    assert_eq!(sim.players[0].held_ammo(), Ammo { loaded: 12, spare: 47 });
}

#[test]
fn a_knife_reaches_only_so_far() {
    for (distance, hits) in [(1.6, true), (3.0, false)] {
        let target = [0.0, 0.0, -distance];
        let mut sim = aim_at(Weapon::Knife, target, Zone::Chest);
        run(&mut sim, &FIRE, 1, target);
        assert_eq!(sim.players[1].health < 100.0, hits);
    }
}

#[test]
fn a_grenade_hurts_whoever_it_lands_by_and_is_used_up() {
    let target = [0.0, 0.0, -10.0];
    let mut sim = aim_at(Weapon::Grenade, target, Zone::Legs);
    sim.players[0].pitch = -0.25;
    run(&mut sim, &FIRE, 110, target);
    assert!(sim.players[1].health < 70.0 && sim.players[0].health == 100.0, "{:?}", sim.players);
    assert_eq!(sim.players[0].weapon, Weapon::Rifle);
}

#[test]
fn a_player_who_falls_out_of_the_world_dies() {
    let mut sim = with_script(&RANGE, SANDBOX, 2);
    stand(&mut sim, 0, [30.0, 0.0, 0.0], 0.0);
    run(&mut sim, &Orders::default(), 120, [0.0; 3]);
    assert_eq!((sim.players[0].deaths, sim.total_kills), (1, 0));
}
