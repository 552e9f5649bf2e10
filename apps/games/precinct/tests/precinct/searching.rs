//! Holds the search against the rules themselves, which play every state of small random campaigns one by one.

use std::collections::HashMap;

use precinct_reader::Survey;
use precinct_rules::plan::Deed;
use precinct_rules::script::Op;
use proptest::prelude::*;

use super::reading::cases;
use super::*;

fn condition() -> impl Strategy<Value = String> {
    let term = "(not )?(f[0-2]|has i[0-2])";
    prop_oneof![term, (term, " (and|or) ", term).prop_map(|(a, join, b)| a + &join + &b)]
}

/// Lines with no indentation of their own.
fn script() -> impl Strategy<Value = String> {
    let line = prop_oneof![
        8 => "@(set|set|clear) f[0-2]\n",
        6 => "@(give|take) i[0-2]\n",
        2 => "Words\n",
        1 => "@(go r[01]|stop|end good|end good|end bad)\n",
    ];
    line.prop_recursive(3, 8, 2, |inner| {
        let under = || inner.clone().prop_map(|lines| indented(&lines, 2));
        prop_oneof![
            (inner.clone(), inner.clone()).prop_map(|(a, b)| a + &b),
            (condition(), under(), under()).prop_map(|(test, a, b)| format!("@if {test}\n{a}@else\n{b}")),
            ("@(once|code 12)", under()).prop_map(|(head, lines)| format!("{head}\n{lines}")),
            ("[?*]", condition(), under(), "[?*]", under()).prop_map(|(first, test, a, second, b)| format!(
                "{first} A [if {test}]\n{a}{second} B\n{b}Done\n"
            )),
        ]
    })
}

fn indented(lines: &str, depth: usize) -> String {
    lines.lines().map(|line| format!("{}{line}\n", " ".repeat(depth))).collect()
}

fn text() -> impl Strategy<Value = String> {
    (prop::collection::vec(script(), 6), prop::collection::vec(condition(), 3)).prop_map(|(scripts, tests)| {
        let [a, b, c, d, e, f] = [0, 1, 2, 3, 4, 5].map(|index| indented(&scripts[index], 6));
        format!(
            "campaign random\n  players p\n  start r0 at 1 1\n  slots 1\nperson p\nending good\nending bad bad
item i0\n  examine\n{a}item i1\nitem i2\n  key\nrecipe i0 i2\n{b}
room r0\n  camera c at 0 9 0 tracking\n  door d to r1 at 0 0 if {}\n  pickup i0 at 2 0\n  thing a at 0 2\n{c}      @with i1\n{}
room r1\n  camera c at 0 9 0 tracking\n  door d to r0 at 0 0\n  pickup i1 at 2 0 if {}\n  thing a at 0 2\n{e}  thing b at 2 2\n{f}
  thing out at 1 1 if {}\n    @end good\n",
            tests[0],
            indented(&d, 2),
            tests[1],
            tests[2]
        )
    })
}

/// Every command that could do anything.
fn commands(game: &RulesGame) -> Vec<Command> {
    let campaign = game.campaign;
    match game.state.players[0].talk.map(|talk| &campaign[talk.op]) {
        Some(Op::Lock(_)) => vec![Command::Dial(12), Command::Dial(0), Command::Leave],
        Some(_) => (0..8).map(Command::Choose).chain([Command::Leave]).collect(),
        None => {
            let things = campaign[game.state.bodies[0].room].thing_ids();
            let uses = things.flat_map(|thing| [Command::Use(thing), Command::UseOn(ItemId(1), thing)]);
            uses.chain([Command::Examine(ItemId(0)), Command::Combine(ItemId(2), ItemId(0))]).collect()
        }
    }
}

/// How many states there are, whether the game can be won, and whether it always can.
fn play_every_state(campaign: &Campaign) -> (usize, bool, bool) {
    let key = |RulesGame { state, .. }: &RulesGame| {
        (state.story.facts.clone(), state.bodies[0].room, state.players[0].talk.map(|talk| talk.op))
    };
    let mut tables = vec![RulesGame::new(campaign)];
    let mut indices = HashMap::from([(key(&tables[0]), 0)]);
    let mut moves = Vec::new();
    // Whether each state can be won, and whether it can be ended at all.
    let mut able = Vec::new();
    while let Some(game) = tables.get(able.len()).cloned() {
        let from = able.len();
        able.push([false; 2]);
        for command in commands(&game) {
            let mut next = RulesGame { events: Vec::new(), ..game.clone() };
            next.go_and(0, command);
            if let Some(Outcome::Ended(ending)) = next.state.outcome {
                able[from] = [able[from][0] || !campaign[ending].is_bad, true];
                continue;
            }
            let to = *indices.entry(key(&next)).or_insert_with(|| {
                tables.push(next);
                tables.len() - 1
            });
            moves.push((from, to));
        }
    }
    loop {
        let before = able.clone();
        for &(from, to) in moves.iter().rev() {
            able[from] = [0, 1].map(|kind| able[from][kind] || able[to][kind]);
        }
        if able == before {
            break;
        }
    }
    let is_safe =
        tables.iter().zip(&able).all(|(game, able)| able[usize::from(game.state.players[0].talk.is_some())]);
    (tables.len(), able[0][0], is_safe)
}

proptest! {
    #![proptest_config(cases(200))]

    #[test]
    fn the_search_agrees_with_the_rules(text in text()) {
        let folder = TempDir::new().unwrap();
        fs::write(folder.path().join("campaign.txt"), &text).unwrap();
        let source = precinct_reader::read(&Folder::open(folder.path()).unwrap()).unwrap();
        let floor = [vec3(-2.0, 0.0, -2.0), vec3(-2.0, 0.0, 7.0), vec3(7.0, 0.0, -2.0)];
        let surveys = vec![Survey { solid: vec![floor], ..Survey::default() }; 2];
        let compiled = precinct_reader::compile(&source, &surveys).unwrap();
        let (campaign, report) = (&compiled.campaign, precinct_reader::check(&compiled, &surveys, MOST_NODES));

        let (states, can_be_won, is_safe) = play_every_state(campaign);
        let found = report.mistakes.to_string();
        prop_assert_eq!(report.states, states as f64, "{}", text);
        prop_assert_eq!(found.contains("cannot be won"), !can_be_won, "{}", text);
        prop_assert_eq!(found.contains("after these steps"), can_be_won && !is_safe, "{}", text);

        let plans = precinct_reader::plans(campaign);
        prop_assert_eq!(plans.iter().any(|plan| !campaign[plan.ending].is_bad), can_be_won);
        for plan in plans {
            let mut game = RulesGame::new(campaign);
            for step in plan.steps {
                prop_assert_eq!(step.facts, game.state.story.facts.digest());
                let Deed::Command(command) = step.deed else { unreachable!("there are no enemies") };
                game.go_and(0, command);
            }
            prop_assert_eq!(game.state.outcome, Some(Outcome::Ended(plan.ending)));
        }
    }
}
