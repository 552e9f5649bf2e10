//! The rules and the autopilot in the real town.

use glam::{Vec2, Vec3};
use grapnel_sim::TICK_RATE;
use grapnel_sim::math::{Level, chance, scramble};
use rayon::prelude::*;
use town_cook::Recipe;
use town_rules::{Autopilot, Buttons, Event, Input, Sim, World};

const MINUTE: u32 = 60 * TICK_RATE;

fn town(recipe: impl Into<Recipe>) -> World {
    let recipe = recipe.into();
    let bytes = town_cook::collision(recipe).unwrap();
    assert!(bytes.len() <= recipe.scaled(2_500_000) as usize, "{recipe} takes {} bytes", bytes.len());
    World::open(bytes).unwrap()
}

#[test]
fn the_autopilot_fells_all_32_giants_within_20_minutes_on_ten_seeds_and_in_larger_towns() {
    let larger = [(11, 9000), (12, 54_000)].map(|(seed, houses)| Recipe::new(seed, houses).unwrap());
    (1..=10).into_par_iter().map(Recipe::from).chain(larger).for_each(|recipe| {
        let world = town(recipe);
        let (mut sim, mut autopilot) = (Sim::new(&world), Autopilot::new(&world));
        while !sim.run.finished && sim.ticks < 20 * MINUTE {
            let input = autopilot.steer(&world, &sim);
            sim.tick(&world, input);
        }
        println!("{recipe}: {} giants in {} s", sim.run.giants_cut, sim.run.ticks / TICK_RATE);
        assert_eq!((sim.run.giants_cut, sim.run.finished), (32, true), "in {recipe}");
    });
}

#[test]
fn the_first_three_minutes_swing_through_streets_roofs_wall_and_trees_in_clear_view() {
    let world = town(1);
    let (mut sim, mut autopilot) = (Sim::new(&world), Autopilot::new(&world));
    let [mut streets, mut roofs, mut wall, mut trees, mut wired, mut fast, mut cramped] = [0; 7];
    while sim.ticks < 3 * MINUTE {
        let input = autopilot.steer(&world, &sim);
        sim.tick(&world, input);
        let (position, eye) = (sim.player.position, sim.camera.eye);
        let (radius, drop) = (position.level().length(), world.ray(position, Vec3::NEG_Y, 200.0).unwrap());
        streets += u32::from(radius < 550.0 && position.y < 12.0 && drop.point.y < 1.0);
        roofs += u32::from(radius < 550.0 && drop.point.y > 6.0);
        wall += u32::from((radius - 600.0).abs() < 35.0 && position.y > 25.0);
        trees += u32::from(radius > 700.0);
        wired += u32::from(sim.wires.iter().any(|wire| wire.is_attached()));
        fast += u32::from(sim.player.speed() > 15.0);
        cramped += u32::from(world.nearest(eye, 0.5).is_some());
        assert!(
            world.is_clear(position + Vec3::Y * 0.35, eye),
            "a wall hides the player at tick {}",
            sim.ticks
        );
    }
    let seconds = [streets, roofs, wall, trees].map(|ticks| ticks / TICK_RATE);
    assert!(seconds.iter().all(|&spent| spent >= 5), "seconds in each place: {seconds:?}");
    assert!(wired * 3 > sim.ticks && fast * 10 > sim.ticks * 8, "{wired} ticks on a wire, {fast} fast");
    assert_eq!(cramped, 0, "ticks with the camera against a wall");
}

/// Buttons and stick that change at their own paces, so that there are long holds as well as taps.
fn random_input(tick: u32, seed: u32) -> Input {
    let draw = |lane: u32, ticks: u32| scramble(seed ^ lane << 8).wrapping_add(tick / ticks);
    let pace = [3, 17, 70, 200][scramble(draw(9, 600)) as usize % 4];
    let is_down = |&(lane, button): &(u32, Buttons)| {
        chance(draw(lane, pace + lane)) < if button == Buttons::DIVE { 0.15 } else { 0.45 }
    };
    let pair = |lane, ticks| Vec2::new(chance(draw(lane, ticks)), chance(draw(lane + 1, ticks))) * 2.0 - 1.0;
    let look = if chance(draw(14, 50)) < 0.5 { pair(12, 25) * 0.06 } else { Vec2::ZERO };
    let held = (0..).zip(Buttons::all()).filter(is_down).map(|(_, button)| button).collect();
    Input::new(held, pair(10, pace) * 1.3 + Vec2::Y * 0.6, look)
}

#[test]
fn a_million_ticks_of_random_input_stay_finite_and_inside_the_world() {
    (0..2).into_par_iter().for_each(|half| {
        let world = town(1 + u64::from(half));
        let (sites, [low, high]) = (world.sites(), world.bounds());
        for episode in 0..25 {
            // Each begins somewhere else, the last few heading out at the very edge.
            let (mut sim, seed) = (Sim::new(&world), half * 100 + episode);
            sim.player.position = sites.route[episode as usize * sites.route.len() / 25];
            if episode >= 22 {
                sim.player.position =
                    (sim.player.position.level().normalize() * (sites.radius - 2.0)).with_y(100.0);
                sim.camera.yaw = sim.player.position.yaw();
            }
            for tick in 0..20_000 {
                let before = sim.player.position;
                sim.tick(&world, random_input(tick, seed));
                let (player, camera, at) = (&sim.player, &sim.camera, (seed, tick, before));
                let vectors = [
                    player.position,
                    player.velocity,
                    camera.eye,
                    camera.up(),
                    sim.wires[0].hook,
                    sim.wires[1].hook,
                ];
                assert!(
                    vectors.iter().all(|vector| vector.is_finite()) && player.gas.is_finite(),
                    "NaN at {at:?}"
                );
                // At speed the straight line may cut a corner that the path went round, but not by a radius.
                let crossed = !world.is_clear(before, player.position);
                assert!(!crossed || before.distance(player.position) > 0.8, "through a surface at {at:?}");
                let is_over_ground = world.ray(player.position, Vec3::NEG_Y, 1e3).is_some();
                assert!(is_over_ground && !sim.events().contains(&Event::Respawned), "fell out at {at:?}");
                let is_inside = player.position.level().length() < sites.radius + 1.0;
                assert!(
                    is_inside && (low.y..high.y + 151.0).contains(&player.position.y),
                    "escaped at {at:?}"
                );
            }
        }
    });
}
