//! Spawns on maps that have few or none, and real maps from the folder that `GRAPNEL_CORPUS` names.

use std::path::PathBuf;

use super::*;

fn gap(arena: &Arena) -> f32 {
    let [own, other] = &arena.team_spawns;
    own.iter().flat_map(|a| other.iter().map(|b| a.position.distance(b.position))).fold(f32::MAX, f32::min)
}

fn with_spawns(spawns: &[(&str, f32, f32)]) -> Arena {
    let markers = spawns.iter().map(|&(class, x, z)| marker(class).at([x, 0.9, z]));
    arena(&level(cuboid([12.0, 1.0, 60.0]).at([0.0, -0.5, 0.0]) + markers.sum()))
}

#[test]
fn team_spawns_are_used_as_they_are() {
    let (start, other) = ("info_player_start", "info_player_deathmatch");
    let arena =
        with_spawns(&[(start, 2.0, 9.0), (start, -2.0, 9.0), (other, 2.0, -9.0), (other, -2.0, -9.0)]);
    assert_eq!(
        arena.team_spawns.each_ref().map(|team| (team[1].position.z, team.len())),
        [(9.0, 8), (-9.0, 8)]
    );
}

#[test]
fn without_them_the_spawns_that_are_farthest_apart_are_used() {
    let arena = with_spawns(&[0.0, 22.0, 5.0, -20.0].map(|z| ("info_player_deathmatch", 0.0, z)));
    assert_eq!((arena.team_spawns[0][0].position.z - arena.team_spawns[1][0].position.z).abs(), 42.0);
}

#[test]
fn a_map_with_none_or_with_all_in_one_room_gets_some() {
    for spawns in [&[][..], &[("info_player_1_spawn", 0.0, 25.0), ("info_player_2_spawn", 2.0, 25.0)]] {
        let arena = with_spawns(spawns);
        assert!(gap(&arena) > 35.0 && arena.lone_spawns.len() >= 12, "{}", gap(&arena));
    }
}

#[test]
fn the_towns_paths_reach_its_roof_by_the_ladder() {
    let graph = arena(&TOWN).graph;
    assert!(graph.links.iter().any(|link| link.kind == grapnel_fps::paths::LinkKind::Ladder));
    assert!(graph.nodes[graph.closest(vec3(12.0, 3.0, -5.0))].y > 2.9);
}

#[test]
fn bots_finish_rounds_on_real_maps_with_none_stuck() {
    let beside = || concat!(env!("CARGO_MANIFEST_DIR"), "/../../../../shared/corpus").into();
    let corpus = std::env::var_os("GRAPNEL_CORPUS").map_or_else(beside, PathBuf::from);
    if !corpus.is_dir() {
        return eprintln!("skipped: GRAPNEL_CORPUS names no folder of maps");
    }
    for name in ["bsp/v29/lqdm2.bsp", "bsp/v30/ndu.bsp"] {
        let pack = cook(breach_cook::rules_content(&Map::File(corpus.join(name), Default::default())), "psp");
        let mut sim = Sim::new(arena(&pack), SHIPPED_RULES[0], Setup::default());
        autoplay(&mut sim, 5 * MINUTE);
        assert!(
            sim.total_rounds >= 3 && sim.total_kills >= 12 && sim.stuck_bots() == 0,
            "{name}: {:?}",
            sim.standing
        );
    }
}
