//! A body follows cooked paths over each kind of link.

use grapnel_fps::paths::{LinkKind, Pathfinder, Progress, Route};
use grapnel_sim::math::{self, Level as _};

use super::entities::{DOORWAY, corridor};
use super::*;

/// Steers from the start to `goal` and back, and gives the kinds of link that the level has.
fn there_and_back(builder: Builder, goal: [f32; 3]) -> Vec<LinkKind> {
    let mut play = builder.play();
    let mut pathfinder = Pathfinder::new(&play.graph);
    let mut route = Route::new(&play.graph);
    for goal in [goal.into(), Vec3::ZERO] {
        let end = play.graph.closest(goal);
        assert!(play.graph.nodes[end].distance(goal) < 2.5, "no path leads to {goal}");
        let mut yaw = 0.0;
        let has_arrived = (0..900).any(|_| {
            let Progress::Going(steering) = route.steer(&play.graph, &play.level, &play.body, 250.0 * UNIT)
            else {
                let start = play.graph.nearest(&play.level, play.body.position);
                assert!(pathfinder.find(&play.graph, [start, end], 0, &mut route));
                return play.body.position.distance(play.graph.nodes[end]) < 1.0;
            };
            yaw = if steering.wish == Vec3::ZERO { yaw } else { steering.wish.yaw() };
            let movement = Vec2::Y * steering.wish.dot(math::facing(yaw));
            let intent =
                Intent { movement, yaw, speed: 250.0, jump: steering.jump, crouch: steering.crouch, ..STILL };
            if play.tick(&intent).1.is_some() {
                route.note_launch();
            }
            false
        });
        assert!(has_arrived, "it stopped at {} on its way to {goal}", play.body.position);
        route.clear();
    }
    play.graph.links.iter().map(|link| link.kind).collect()
}

/// The corridor's far end, raised by so many metres.
fn with_ledge(height: f32) -> Builder {
    corridor().solid([[-1.0, 0.0, -30.0], [1.0, height, -5.0]])
}

#[test]
fn it_jumps_onto_a_ledge_and_drops_back() {
    let kinds = there_and_back(with_ledge(1.1), [0.0, 1.1, -10.0]);
    assert!(kinds.contains(&LinkKind::Jump) && kinds.contains(&LinkKind::Drop));
}

#[test]
fn it_leaps_a_gap() {
    let islands = Builder::floor(2.0, 6.0).solid([[-2.0, -1.0, -20.0], [2.0, 0.0, -8.0]]);
    assert!(there_and_back(islands, [0.0, 0.0, -14.0]).contains(&LinkKind::Leap));
}

#[test]
fn it_climbs_a_ladder() {
    let level = with_ledge(4.0).entity("func_ladder", [[-0.5, 0.0, -5.0], [0.5, 4.1, -4.9]], &[]);
    assert!(there_and_back(level, [0.0, 4.0, -10.0]).contains(&LinkKind::Ladder));
}

#[test]
fn it_rides_a_lift() {
    let level =
        with_ledge(4.0).entity("func_plat", [[-1.0, 3.8, -5.0], [1.0, 4.0, -3.0]], &[("height", "152")]);
    assert!(there_and_back(level, [0.0, 4.0, -10.0]).contains(&LinkKind::Lift));
}

#[test]
fn it_takes_a_teleporter() {
    let level =
        with_ledge(4.0).entity("trigger_teleport", [[-1.0, 0.0, 6.0], [1.0, 2.0, 6.5]], &[("target", "top")]);
    assert!(
        there_and_back(level.destination("top", [0.0, 4.0, -9.0]), [0.0, 4.0, -16.0])
            .contains(&LinkKind::Launch)
    );
}

#[test]
fn it_goes_through_a_door() {
    there_and_back(corridor().entity("func_door", DOORWAY, &[("angle", "-1")]), [0.0, 0.0, -10.0]);
}

#[test]
fn no_path_leads_over_a_high_wall_or_into_harm() {
    for level in
        [with_ledge(4.0), corridor().entity("trigger_hurt", [[-1.0, 0.0, -15.0], [1.0, 3.0, -5.0]], &[])]
    {
        assert!(level.play().graph.nodes.iter().all(|node| node.z > -5.0));
    }
}

#[test]
fn a_level_with_no_floor_is_refused() {
    let wall = ir::World { collision: vec![[Vec3::X, Vec3::Y, Vec3::ZERO]], ..ir::World::default() };
    let error = cook::prepare(&wall, &[], |_| false, &mut Vec::new()).err().unwrap();
    assert!(error.contains("no floor"), "{error}");
}
