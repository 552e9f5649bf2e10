//! What bots know, and how well they play.

use std::f32::consts::PI;

use super::*;

/// The bot is held 10 m from the player, who is given these orders. Gives its last belief, and the player's health.
fn watched(pack: &Pack, bot_yaw: Option<f32>, orders: &Orders) -> (Option<Vec3>, f32) {
    let mut sim = with_script(pack, SANDBOX, 2);
    stand(&mut sim, 0, [0.0, 0.0, 5.0], PI);
    for _ in 0..150 {
        let yaw = bot_yaw.unwrap_or(sim.players[1].yaw);
        stand(&mut sim, 1, [0.0, 0.0, -5.0], yaw);
        sim.tick(orders);
    }
    (sim.belief(1, 0), sim.players[0].health)
}

#[test]
fn a_bot_cannot_see_through_a_wall_or_behind_itself() {
    let open = level(ground(12.0));
    let walled = level(ground(12.0) + cuboid([8.0, 3.0, 0.05]).on([0.0; 3]));
    let quiet = Orders::default();
    assert_eq!(watched(&walled, Some(PI), &quiet), (None, 100.0));
    assert_eq!(watched(&open, Some(0.0), &quiet), (None, 100.0));

    let mut sim = with_script(&open, SANDBOX, 2);
    stand(&mut sim, 0, [0.0, 0.0, 5.0], PI);
    stand(&mut sim, 1, [0.0, 0.0, -5.0], PI);
    for _ in 0..6 {
        sim.tick(&quiet);
    }
    assert!(sim.belief(1, 0).is_some_and(|feet| feet.distance(sim.players[0].body.position) < 0.1));
}

#[test]
fn a_bot_hears_shots_and_running_through_a_wall_but_not_walking() {
    let walled = level(ground(12.0) + cuboid([24.0, 3.0, 0.05]).on([0.0; 3]));
    let heard = |orders: Orders| watched(&walled, None, &orders).0;
    let circling = Orders { movement: Vec2::Y, turn: vec2(0.05, 0.0), ..Orders::default() };
    let place = heard(Orders { fire: true, ..Orders::default() }).unwrap();
    assert!((0.001..1.1).contains(&place.distance(vec3(0.0, 0.0, 5.0))), "{place}");
    assert!(heard(circling).is_some());
    assert!(heard(Orders { walk: true, ..circling }).is_none());
}

#[test]
fn a_bot_holds_its_fire_for_its_reaction_time() {
    let mut sim = with_script(
        &level(ground(12.0)),
        &format!("skills = {{ normal = {{ reaction = 1, field_of_view = 360 }} }}{SANDBOX}"),
        2,
    );
    let first_shot = (1..200).find(|_| {
        sim.tick(&Orders::default());
        sim.events.iter().any(|event| matches!(event, breach_rules::Event::Attacked { player: 1, .. }))
    });
    assert!(first_shot.is_some_and(|tick| (60..130).contains(&tick)), "{first_shot:?}");
}

/// Everyone is given all weapons, and the bot uses its tactics with this chance.
fn with_tactics(pack: &Pack, tactics: f32) -> Sim {
    let mut sim =
        with_script(pack, &format!("skills = {{ normal = {{ tactics = {tactics} }} }}{SANDBOX}"), 2);
    sim.tick(&Orders::default());
    stand(&mut sim, 0, [0.0, 0.0, 7.0], 0.0);
    stand(&mut sim, 1, [0.0, 0.0, -7.0], PI);
    sim
}

#[test]
fn a_bot_throws_its_grenade_to_where_it_lost_an_enemy() {
    let hut = level(ground(24.0) + cuboid([10.0, 3.0, 0.2]).on([16.0, 0.0, 16.0]));
    let blast = |tactics: f32| {
        let mut sim = with_tactics(&hut, tactics);
        (0..360).find_map(|tick| {
            sim.players[0].health = 1e4;
            if tick == 40 {
                stand(&mut sim, 0, [18.0, 0.0, 18.0], 0.0);
            }
            sim.tick(&Orders::default());
            sim.events.iter().find_map(|event| match *event {
                breach_rules::Event::Exploded(place) => Some(place),
                _ => None,
            })
        })
    };
    assert!(blast(1.0).is_some_and(|place| place.distance(vec3(0.0, 0.0, 7.0)) < 6.0), "{:?}", blast(1.0));
    assert_eq!(blast(0.0), None);
}

#[test]
fn each_level_of_skill_beats_the_one_below_from_either_side() {
    for (better, worse) in [(2, 0), (2, 1), (1, 0)] {
        for side in 0..2 {
            let skills = if side == 0 { [better, worse] } else { [worse, better] };
            let mut sim = Sim::new(arena(&TOWN), SHIPPED_RULES[0], Setup { skills, ..Setup::default() });
            autoplay(&mut sim, 5 * MINUTE);
            assert_eq!(sim.standing.winner, Some(Winner::Team(side)), "{skills:?}: {:?}", sim.standing);
        }
    }
}

#[test]
fn sixteen_bots_finish_a_match_in_the_town_with_none_stuck() {
    let mut sim = Sim::new(arena(&TOWN), SHIPPED_RULES[0], Setup { players: 16, ..Setup::default() });
    autoplay(&mut sim, 6 * MINUTE);
    assert!(
        sim.standing.winner.is_some() && sim.total_kills > 40 && sim.stuck_bots() == 0,
        "{:?}",
        sim.standing
    );
}

#[test]
fn a_bot_that_cannot_move_is_counted_as_stuck() {
    let mut sim = with_script(&level(ground(12.0) + cuboid([20.0, 3.0, 0.05]).on([0.0; 3])), SANDBOX, 2);
    stand(&mut sim, 0, [0.0, 0.0, 5.0], 0.0);
    for tick in 0..620 {
        assert!(tick > 590 || sim.stuck_bots() == 0);
        stand(&mut sim, 1, [0.0, 0.0, -5.0], 0.0);
        sim.tick(&Orders::default());
    }
    assert_eq!(sim.stuck_bots(), 1);
}

#[test]
fn a_seed_decides_a_match() {
    let state = |seed: u32| {
        let mut sim = Sim::new(arena(&TOWN), SHIPPED_RULES[0], Setup { seed, ..Setup::default() });
        autoplay(&mut sim, 900);
        hash(&sim.state())
    };
    assert!(state(1) == state(1) && state(1) != state(2));
}

#[test]
fn a_hurt_bot_takes_cover_and_a_sound_one_stands_its_ground() {
    let walls = [-3.6, 3.6].map(|x| cuboid([5.0, 3.0, 0.3]).on([x, 0.0, -3.0]));
    let pack = level(ground(12.0) + walls.into_iter().sum());
    let hidden_ticks = |health: f32| {
        // It has no wish to sidestep while it is sound, which could take it behind a wall by chance.
        let tactics = u8::from(health < 100.0);
        let mut sim =
            with_script(&pack, &format!("skills = {{ normal = {{ tactics = {tactics} }} }}{SANDBOX}"), 2);
        stand(&mut sim, 0, [0.0, 0.0, 9.0], 0.0);
        sim.players[0].health = 1e6;
        sim.players[1].health = health;
        let is_hidden = |tick: &u32| {
            if *tick < 45 {
                stand(&mut sim, 1, [0.0, 0.0, -6.0], PI);
            }
            sim.tick(&Orders::default());
            !sim.arena.is_clear(sim.players[0].body.eye(), sim.players[1].body.eye())
        };
        (0..150).filter(is_hidden).count()
    };
    let [hurt, sound] = [20.0, 100.0].map(hidden_ticks);
    assert!(hurt > 50 && hurt > 2 * sound, "{hurt} and {sound}");
}
