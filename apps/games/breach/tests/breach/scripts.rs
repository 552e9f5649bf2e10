//! The shipped scripts, and what becomes of a match when a script goes wrong.

use super::*;

#[test]
fn a_round_goes_from_freeze_time_to_its_result() {
    let mut sim = Sim::new(arena(&TOWN), SHIPPED_RULES[0], Setup::default());
    let start = sim.players[0].body.position;
    let eager = Orders { movement: Vec2::Y, fire: true, ..Orders::default() };
    for tick in 0..170 {
        sim.tick(&Orders { reload: tick == 9, ..eager });
    }
    assert!(sim.standing.is_frozen && sim.players[0].body.position.distance(start) < 0.05);
    assert_eq!((sim.players[0].weapon, sim.players[0].held_ammo().loaded), (Weapon::Smg, 30));
    while sim.total_rounds == 0 {
        autoplay(&mut sim, 1);
    }
    let survivor = sim.players.iter().find(|player| player.is_alive()).unwrap().team;
    assert_eq!((sim.standing.wins[survivor], sim.standing.wins[1 - survivor]), (1, 0));
    autoplay(&mut sim, 250);
    assert!(sim.standing.is_frozen && sim.players.iter().all(|player| player.health == 100.0));
}

#[test]
fn both_mods_are_won_by_their_own_rules() {
    for (source, winning_score) in [(SHIPPED_RULES[1], 20), (SHIPPED_RULES[2], 9)] {
        let mut sim = Sim::new(arena(&TOWN), source, Setup { players: 16, ..Setup::default() });
        while sim.standing.winner.is_none() && sim.ticks < 15 * MINUTE {
            autoplay(&mut sim, 1);
        }
        let Some(Winner::Team(winner)) = sim.standing.winner else { panic!("nobody won {}", source.file) };
        assert_eq!((sim.players[winner].score, sim.failure), (winning_score, None));
    }
}

#[test]
fn a_mod_changes_only_the_values_that_it_lists() {
    let sim =
        with_script(&TOWN, &format!("\u{feff}weapons = {{\r\n rifle = {{ magazine = 7 }} }}{SANDBOX}"), 2);
    assert_eq!((sim.players[0].held_ammo(), sim.failure), (Ammo { loaded: 7, spare: 90 }, None));
}

#[test]
fn a_script_that_fails_names_its_line_and_the_game_goes_on() {
    let cases = [
        ("weapons = {\n riffle = {} }", "mod.lua:2: riffle is not one of knife, pistol"),
        ("weapons = { rifle = {\n\n speed = 0 } }", "mod.lua:3: speed must be a number from 50 to 1000"),
        ("x = 1", "mod.lua:1: it needs a function called update"),
        ("function update()\n spawn(9) end", "mod.lua:2: spawn needs a player's id from 1 to 8, and got 9"),
        ("function update()\n give(1, 'axe') end", "mod.lua:2: give needs one of knife"),
        ("function update(game)\n while game.time > 1 do end end", "mod.lua:2: it has taken 12000 steps"),
        (
            "s = 'x' function update(game)\n while game.time > 1 do s = s .. s end end",
            "mod.lua:2: a string has grown",
        ),
    ];
    for (script, start) in cases {
        let mut sim = with_script(&TOWN, script, 8);
        autoplay(&mut sim, MINUTE);
        let message = sim.failure.as_ref().unwrap().0.to_string();
        assert!(message.starts_with(start), "{message}");
        assert!(&*sim.rules.name == "Team elimination" && sim.total_kills > 0);
    }
}
