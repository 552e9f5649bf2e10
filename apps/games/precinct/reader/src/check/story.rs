//! Says what the search has found wrong with a story.

use precinct_rules::campaign::ThingKind;
use precinct_rules::plan::Deed;
use precinct_rules::script::Op;
use precinct_rules::{Command, FactId, OpId, ThingId};

use super::graph::Exit;
use super::route::Move;
use super::search::{Search, States};
use super::sets::Set;
use crate::{Compiled, Location, Mistake};

/// What can never happen. A room that cannot be reached explains all the rest, so then only that is given.
pub(super) fn unreachable(compiled: &Compiled, search: &mut Search) -> Vec<Mistake> {
    let (campaign, locations) = (&compiled.campaign, &compiled.locations);
    let mut is_entered = vec![false; campaign.rooms.len()];
    let mut has_ended = vec![false; campaign.endings.len()];
    let mut is_ever_true = vec![false; campaign.facts.len()];
    let mut deeds = std::collections::HashSet::new();
    let places = search.graph.places.len();
    for place in 0..places {
        is_entered[search.graph.places[place].room.index()] |= search.reached[place] != Set::NONE;
        for edge in
            search.graph.edges[place].clone().into_iter().filter(|edge| search.ever(place, edge.guard))
        {
            deeds.insert(edge.deed);
            for (fact, value) in edge.writes {
                is_ever_true[fact.index()] |= value;
            }
            if let Exit::Ending(ending) = edge.exit {
                has_ended[ending.index()] = true;
            }
        }
    }
    for (item, _) in &campaign.carried {
        is_ever_true[item.index()] = true;
    }

    let mut mistakes = Vec::new();
    let closed = campaign.room_ids().filter(|room| !is_entered[room.index()]);
    for room in closed.clone() {
        let doors = campaign.thing_ids().filter(|&id| campaign[id].kind == ThingKind::Door(room));
        for door in doors.filter(|&id| is_entered[campaign[id].spot.room.index()]) {
            let cause = format!("this door never opens{}", door_needs(compiled, door, &is_ever_true));
            mistakes.push(locations.things[door.index()].mistake(cause));
        }
    }
    if mistakes.is_empty() {
        mistakes
            .extend(closed.map(|room| locations.rooms[room.index()].mistake("nothing leads into this room")));
    }
    if !mistakes.is_empty() {
        return mistakes;
    }
    let is_done = |command| deeds.contains(&Deed::Command(command));
    for id in campaign.thing_ids().filter(|&id| !is_done(Command::Use(id))) {
        let is_there = search.graph.holds(&campaign[id].when, &Default::default());
        // Someone may be there only to be seen during a script.
        let is_seen = |place: usize| {
            search.graph.places[place].room == campaign[id].spot.room && search.ever(place, is_there)
        };
        if matches!(campaign[id].kind, ThingKind::Person(..)) && (0..places).any(is_seen) {
            continue;
        }
        mistakes.push(locations.things[id.index()].mistake(
            match search.ever(campaign[id].spot.room.index(), is_there) {
                true => "the player never has a free slot for this",
                false => {
                    "this is never there, since its condition never holds while the player is in the room"
                }
            },
        ));
    }
    for (recipe, location) in campaign.recipes.iter().zip(&locations.recipes) {
        if !is_done(Command::Combine(recipe.items[0], recipe.items[1])) {
            mistakes.push(location.mistake("the player never has both of these at once"));
        }
    }
    if mistakes.is_empty() {
        let lasting = campaign.item_ids().filter(|&item| !campaign[item].kind.is_supply());
        let missed = lasting.filter(|item| !is_ever_true[item.index()]);
        mistakes.extend(
            missed.map(|item| locations.items[item.index()].mistake("the player never gets this item")),
        );
    }
    let unseen = campaign.ending_ids().filter(|ending| !has_ended[ending.index()]);
    mistakes.extend(
        unseen.map(|ending| locations.endings[ending.index()].mistake("this ending can never be reached")),
    );
    mistakes
}

/// The first thing that a door asks for and never gets, with where that would come from.
fn door_needs(compiled: &Compiled, door: ThingId, is_ever_true: &[bool]) -> String {
    let campaign = &compiled.campaign;
    let before_it_opens =
        campaign.ops[campaign[door].script.index()..].iter().take_while(|op| !matches!(op, Op::Go(_)));
    let mut tested = before_it_opens.flat_map(|op| match op {
        Op::Unless(condition, _) => condition.0.concat(),
        _ => Vec::new(),
    });
    let Some((fact, _)) = tested.find(|&(fact, value)| value && !is_ever_true[fact.index()]) else {
        return String::new();
    };
    match origin(compiled, fact) {
        Some(origin) => format!(
            ": it needs the {}, which comes from {origin}, and the player cannot do that first",
            campaign[fact]
        ),
        None => format!(": it needs the {}, which nothing gives", campaign[fact]),
    }
}

/// The first line that makes a fact true.
fn origin(compiled: &Compiled, fact: FactId) -> Option<&Location> {
    let (campaign, locations) = (&compiled.campaign, &compiled.locations);
    let gives =
        |op: &Op| matches!(op, Op::Give(item, _) if item.fact() == fact) || *op == Op::Set(fact, true);
    let by_defeat = || {
        campaign.enemies.iter().position(|enemy| enemy.sets == Some(fact)).map(|at| &locations.enemies[at])
    };
    campaign.ops.iter().position(gives).map(|at| &locations.ops[at]).or_else(by_defeat)
}

/// The search takes an enemy's flag to say whether it is defeated.
pub(super) fn shared_enemy_flags(compiled: &Compiled) -> impl Iterator<Item = Mistake> {
    let campaign = &compiled.campaign;
    let is_shared = |index: usize, fact: FactId| {
        campaign.enemies[..index].iter().any(|other| other.sets == Some(fact))
            || campaign.ops.iter().any(|op| matches!(op, Op::Set(own, _) if *own == fact))
    };
    let enemies = campaign.enemies.iter().zip(&compiled.locations.enemies).enumerate();
    enemies.filter(move |(index, (enemy, _))| enemy.sets.is_some_and(|fact| is_shared(*index, fact))).map(
        |(_, (_, location))| {
            location.mistake("another line changes the flag that this enemy sets; give it one of its own")
        },
    )
}

/// A way for the player to be locked out. While free to walk they must be able to reach an ending that is not bad, if
/// there is one, and in a conversation any ending at all.
pub(super) fn lock_out(compiled: &Compiled, search: &mut Search) -> Option<Mistake> {
    let campaign = &compiled.campaign;
    let has_good = campaign.endings.iter().any(|ending| !ending.is_bad);
    let can_win = search.ways_to_end(|ending| !has_good || !campaign[ending].is_bad).states;
    if can_win[search.graph.start()] == Set::NONE {
        return Some(compiled.locations.header.mistake("the game cannot be won"));
    }
    let has_bad = has_good && campaign.endings.iter().any(|ending| ending.is_bad);
    let can_end = if has_bad { search.ways_to_end(|_| true).states } else { can_win.clone() };
    let places = 0..can_win.len();
    let stuck: States = places
        .map(|place| {
            let able = if search.graph.places[place].op.is_some() { &can_end } else { &can_win };
            search.graph.sets.without(search.reached[place], able[place])
        })
        .collect();
    if stuck.iter().all(|&set| set == Set::NONE) {
        return None;
    }
    let ways = search.ways_into(stuck.clone());
    // There is none only if the search has stopped at its limit, which is reported instead.
    let moves = search.graph.way_into(&stuck, &ways)?;
    let telling = moves
        .iter()
        .enumerate()
        .skip(1)
        .filter(|(index, step)| step.changes_facts() || index + 1 == moves.len());
    let mut location = &compiled.locations.header;
    let mut cause = String::from("after these steps the game can no longer be won:");
    for (number, (_, step)) in (1..).zip(telling) {
        let words;
        (words, location) = describe(compiled, search, step);
        let room = &campaign[search.graph.places[step.from.place].room].name;
        cause += &format!("\n  {number}. in {room}, {words} ({location})");
    }
    Some(location.mistake(cause))
}

fn describe<'a>(compiled: &'a Compiled, search: &Search, step: &Move) -> (String, &'a Location) {
    let (campaign, locations) = (&compiled.campaign, &compiled.locations);
    let line_of = |op: OpId| &locations.ops[op.index()];
    let waiting = search.graph.places[step.from.place].op.unwrap_or(campaign.opening);
    let command = match step.edge.deed {
        Deed::Defeat(id) => {
            return (format!("defeat {}", campaign[campaign[id].kind].name), &locations.enemies[id.index()]);
        }
        Deed::Command(command) => command,
    };
    match (command, &campaign[waiting]) {
        (Command::Use(id), _) => {
            let verb = match campaign[id].kind {
                ThingKind::Door(_) => "go through",
                ThingKind::Pickup(_) => "take",
                ThingKind::Person(..) => "talk to",
                ThingKind::Scenery => "use",
            };
            (format!("{verb} {}", campaign[id].name), &locations.things[id.index()])
        }
        (Command::UseOn(item, id), _) => {
            let script =
                campaign[id].with.iter().find(|(own, _)| *own == item).map_or(waiting, |(_, script)| *script);
            (format!("use {} on {}", campaign[item].name, campaign[id].name), line_of(script))
        }
        (Command::Combine(a, b), _) => (
            format!("combine {} with {}", campaign[a].name, campaign[b].name),
            line_of(campaign.recipe(a, b).unwrap_or(waiting)),
        ),
        (Command::Examine(item), _) => {
            (format!("examine {}", campaign[item].name), &locations.items[item.index()])
        }
        (Command::Choose(row), Op::Choose(list)) => {
            let choice = &list.choices[usize::from(row)];
            (format!("choose \"{}\"", choice.text), line_of(choice.script))
        }
        (Command::Dial(code), Op::Lock(lock)) if code == lock.code => {
            ("dial the right number".into(), line_of(waiting))
        }
        (Command::Dial(_), _) => ("dial a wrong number".into(), line_of(waiting)),
        _ => ("walk away".into(), line_of(waiting)),
    }
}
