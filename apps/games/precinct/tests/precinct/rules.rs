//! Moving, carrying, fighting, and playing together.

use glam::Vec3Swizzles;
use precinct_rules::body::Activity;
use precinct_rules::camera::{Coverage, Director};
use precinct_rules::enemy::Mode;
use precinct_rules::floor::{Floor, RADIUS};
use proptest::prelude::*;

use super::reading::cases;
use super::*;

const YARD: RoomId = RoomId(2);

fn going(direction: Vec2) -> Intent {
    Intent {
        steer: Steer { stick: Steer::quantize(direction), runs: true, ..Steer::default() },
        ..Intent::default()
    }
}

fn run(game: &mut RulesGame, intent: Intent, ticks: u32) {
    for _ in 0..ticks {
        game.state.step(game.campaign, &[intent], &mut game.events);
    }
}

fn roomy_points(floor: &Floor) -> Vec<Vec2> {
    let cells =
        (0..floor.cells.len() as i32).map(|index| glam::ivec2(index % floor.size.x, index / floor.size.x));
    cells.filter(|&cell| floor.cell(cell).has_room()).map(|cell| floor.middle(cell)).collect()
}

#[test]
fn a_held_direction_keeps_its_meaning_across_every_cut_of_the_mystery() {
    let campaign = &MYSTERY.compiled.campaign;
    let mut cut_to = Vec::new();
    let mut sharp_cuts = 0;
    for room in campaign.room_ids() {
        for (&start, eighth) in
            campaign[room].floor.waypoints.iter().flat_map(|start| (0..8).map(move |eighth| (start, eighth)))
        {
            let mut game = RulesGame::new(campaign);
            game.stand(0, room, start);
            let stick = math::facing(eighth as f32 * std::f32::consts::FRAC_PI_4).xz();
            let mut director = Director::new(campaign, &game.state, 0);
            let mut steering = Steering::default();
            let first = steering.direction(stick, &director.view(1.0));
            for tick in 0..150 {
                // A thumb is never quite still.
                let wobble = Vec2::from_angle(0.1 * math::sin(tick as f32));
                let direction = steering.direction(wobble.rotate(stick), &director.view(1.0));
                assert!(direction.dot(first) > 0.99, "{} from {start}", campaign[room].name);
                game.state.act(campaign, 0, going(direction), &mut game.events);
                let before = director.camera();
                director.tick(campaign, &game.state, 0);
                if director.camera() != before {
                    cut_to.push(director.camera());
                    sharp_cuts +=
                        u32::from(Steering::default().direction(stick, &director.view(1.0)).dot(first) < 0.0);
                }
            }
            let view = director.view(1.0);
            steering.direction(Vec2::ZERO, &view);
            assert!(
                steering.direction(Vec2::Y, &view).dot(view.forward.xz().unit()) > 0.99,
                "letting go takes up the new camera"
            );
        }
        let walked: Vec<_> =
            campaign[room].camera_ids().filter(|&id| campaign[id].coverage != Coverage::Scripted).collect();
        assert!(walked.len() == 1 || walked.iter().all(|id| cut_to.contains(id)), "{}", campaign[room].name);
    }
    assert!(sharp_cuts > 20, "{sharp_cuts}");
}

#[test]
fn a_walker_finds_its_way_between_any_two_places_of_every_room() {
    for room in MYSTERY.compiled.campaign.rooms.iter().chain(&LODGE.rooms) {
        let points = roomy_points(&room.floor);
        for pair in 0..60 {
            let [mut here, goal] =
                [0, 1].map(|end| points[math::scramble(2 * pair + end) as usize % points.len()]);
            let arrives = (0..2000).any(|_| {
                here = room.floor.slide(here, (room.floor.way(here, goal) - here).at_most(0.05));
                here.distance(goal) < 0.1
            });
            assert!(arrives, "{}: stuck at {here} on the way to {goal}", room.name);
        }
    }
}

#[test]
fn tank_controls_turn_walk_and_turn_round() {
    let mut game = RulesGame::new(&LODGE);
    let tank =
        |stick| Intent { steer: Steer { stick, is_tank: true, ..Steer::default() }, ..Intent::default() };
    run(&mut game, tank([0, 127]), 60);
    assert!(game.state.bodies[0].position.abs_diff_eq(vec3(3.0, 0.0, 2.5), 0.1));
    run(&mut game, tank([127, 0]), 29);
    assert!(math::facing(game.state.bodies[0].yaw).x > 0.99);
    run(&mut game, Intent { steer: Steer { turns_round: true, ..Steer::default() }, ..Intent::default() }, 1);
    run(&mut game, Intent::default(), 20);
    assert!(math::facing(game.state.bodies[0].yaw).x < -0.99);
}

#[test]
fn slots_are_limited_but_keys_and_gifts_always_fit() {
    let mut game = RulesGame::new(&LODGE);
    game.use_things(&["shaft", "tea", "rounds", "handle", "brass_key"]);
    assert_eq!(
        ["stick", "shaft", "tea", "handle", "brass_key"].map(|name| game.count(name)),
        [1, 1, 1, 0, 1]
    );
    assert!(game.has_happened(Happening::Refused(Refusal::NoRoom)));
    game.command(0, Command::Discard(item(&LODGE, "shaft")));
    game.command(0, Command::Discard(item(&LODGE, "tea")));
    game.use_things(&["handle", "safe"]);
    game.command(0, Command::Dial(407));
    assert_eq!(["shaft", "tea", "handle", "pistol"].map(|name| game.count(name)), [1, 0, 1, 1]);
}

#[test]
fn an_enemy_notices_goes_round_what_is_in_the_way_and_kills() {
    let mut game = RulesGame::new(&LODGE);
    game.stand(0, YARD, vec2(11.0, 2.0));
    run(&mut game, Intent::default(), 120);
    assert_eq!(game.state.enemies[0].mode, Mode::Waiting);
    game.stand(0, YARD, vec2(3.7, 3.0));
    run(&mut game, Intent { is_in_menu: true, ..Intent::default() }, 600);
    assert_eq!((game.state.enemies[0].mode, game.state.players[0].health), (Mode::Waiting, FULL_HEALTH));
    run(&mut game, Intent::default(), 1500);
    assert_eq!(game.state.outcome, Some(Outcome::Died));
}

#[test]
fn a_gun_spends_its_rounds_and_a_defeat_sets_its_flag() {
    let mut game = RulesGame::new(&LODGE);
    game.use_things(&["rounds", "safe"]);
    game.command(0, Command::Dial(407));
    game.command(0, Command::Apply(item(&LODGE, "pistol")));
    game.stand(0, YARD, vec2(2.0, 8.5));
    let aim = Steer { aims: true, ..Steer::default() };
    run(&mut game, Intent { steer: aim, command: Some(Command::Attack), is_in_menu: false }, 200);
    assert_eq!((game.state.enemies[0].mode, game.count("rounds")), (Mode::Defeated, 0));
    assert!(game.has_happened(Happening::Refused(Refusal::NoAmmo)));
    game.use_things(&["gate"]);
    assert_eq!(game.state.outcome, Some(Outcome::Ended(EndingId(0))));
}

#[test]
fn each_act_is_checked_against_that_players_own_place_and_an_item_is_taken_once() {
    let mut game = RulesGame::new(&LODGE);
    let (tea, rounds) = (thing(&LODGE, "tea"), thing(&LODGE, "rounds"));
    game.state.join(&LODGE, 2, &mut game.events);
    game.stand(2, RoomId(0), LODGE[rounds].approach);
    game.command(2, Command::Use(rounds));
    game.command(2, Command::Use(tea));
    assert_eq!([game.count("rounds"), game.count("tea")], [0, 0]);
    for player in [0, 2] {
        game.stand(player, RoomId(0), LODGE[tea].approach);
    }
    let take = Intent { command: Some(Command::Use(tea)), ..Intent::default() };
    game.state.step(&LODGE, &[take; 3], &mut game.events);
    assert_eq!(game.count("tea"), 1);
}

#[test]
fn a_fallen_player_gets_up_while_a_companion_stands() {
    let mut game = RulesGame::new(&LODGE);
    game.state.join(&LODGE, 1, &mut game.events);
    game.stand(0, YARD, vec2(2.0, 6.0));
    game.state.players[0].health = 1;
    run(&mut game, Intent::default(), 120);
    assert_eq!((game.state.bodies[0].activity, game.state.outcome), (Activity::Down, None));
    run(&mut game, Intent { is_in_menu: true, ..Intent::default() }, 500);
    assert!(game.state.players[0].health > 0);
}

#[test]
fn a_player_who_leaves_in_a_script_loses_the_others_nothing() {
    let mut game = RulesGame::new(&LODGE);
    let crank = item(&LODGE, "crank");
    game.state.story.facts.set(crank.index(), true);
    run(&mut game, Intent { command: Some(Command::Examine(crank)), ..Intent::default() }, 1);
    assert!(game.state.story.notes.is_empty());
    game.state.leave(&LODGE, 0, &mut game.events);
    assert_eq!(game.state.story.notes.len(), 1);
}

fn intent() -> impl Strategy<Value = Intent> {
    let command = (0..12u8, 0..14u16, 0..14u16).prop_map(|(kind, a, b)| {
        let commands = [
            Command::Use(ThingId(a)),
            Command::UseOn(ItemId(a), ThingId(b)),
            Command::Combine(ItemId(a), ItemId(b)),
            Command::Examine(ItemId(a)),
            Command::Apply(ItemId(a)),
            Command::Discard(ItemId(a)),
            Command::Attack,
            Command::Next,
            Command::Choose(a as u8),
            Command::Dial(400 + u32::from(a)),
            Command::Leave,
        ];
        commands.get(usize::from(kind)).copied()
    });
    (any::<[i8; 2]>(), any::<[bool; 2]>(), 0..12u8, command).prop_map(
        |(stick, [is_tank, runs], rare, command)| Intent {
            steer: Steer { stick, is_tank, runs, aims: rare == 0, turns_round: rare == 1 },
            command,
            is_in_menu: rare == 2,
        },
    )
}

proptest! {
    #![proptest_config(cases(40))]

    #[test]
    fn no_intents_spoil_a_state_or_push_a_body_into_a_wall(turns in prop::collection::vec((0..5usize, intent(), 1..40u32), 150)) {
        let mut game = RulesGame::new(&LODGE);
        for player in 1..4 {
            game.state.join(&LODGE, player, &mut game.events);
            game.stand(player, RoomId(player as u16 - 1), vec2(2.0, 2.0));
        }
        for (player, intent, ticks) in turns {
            for _ in 0..ticks {
                game.state.act(&LODGE, player, intent, &mut game.events);
                game.state.advance(&LODGE, &mut game.events);
            }
            prop_assert_eq!(game.state.check(&LODGE), Ok(()));
            for body in game.state.bodies {
                prop_assert!(LODGE[body.room].floor.clearance(body.position.xz()) > 0.8 * RADIUS, "{body:?}");
            }
        }
    }
}
