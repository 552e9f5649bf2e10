//! Plays a campaign one state at a time, to turn what the search knows into steps.

use std::collections::HashSet;

use precinct_rules::plan::{Plan, Step};
use precinct_rules::{Bits, EndingId, Story};

use super::graph::{Edge, Exit, Graph};
use super::search::{States, Ways};

/// How many states are tried in looking for one next thing to do.
const MOST_TRIED: usize = 20_000;
/// After so many, a way that is known to the goal is taken without looking further for anything new to do first.
const ENOUGH_TRIED: usize = 2000;

/// One state of a game.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Position {
    pub place: usize,
    pub facts: Bits,
}

/// An edge, and the state in which it is taken.
#[derive(Clone)]
pub(super) struct Move<'a> {
    pub from: Position,
    pub edge: &'a Edge,
}

impl Move<'_> {
    /// The state that it leads to, unless it ends the game.
    fn after(&self) -> Option<Position> {
        let Exit::Place(place) = self.edge.exit else { return None };
        let mut facts = self.from.facts.clone();
        for (fact, &value) in &self.edge.writes {
            facts.set(fact.index(), value);
        }
        Some(Position { place, facts })
    }

    pub fn changes_facts(&self) -> bool {
        self.edge.writes.iter().any(|(fact, &value)| self.from.facts.get(fact.index()) != value)
    }
}

/// What a search makes of a move.
#[derive(Clone, Copy, PartialEq)]
enum Verdict {
    Avoid,
    GoOn,
    /// It will do, if nothing better is near.
    Settle,
    Stop,
}

impl Graph<'_> {
    fn first_position(&self) -> Position {
        Position { place: self.start(), facts: Story::new(self.campaign).facts }
    }

    fn is_among(&self, position: Option<Position>, states: &States) -> bool {
        position.is_some_and(|position| self.contains(states[position.place], &position.facts))
    }

    /// The fewest moves from `start` to one that `judge` stops at.
    fn nearest<'g>(&'g self, start: &Position, judge: impl Fn(&Move) -> Verdict) -> Option<Vec<Move<'g>>> {
        // Each move that was tried, with the index of the one before it.
        let mut tried: Vec<(Move, Option<usize>)> = Vec::new();
        let mut seen = HashSet::from([start.clone()]);
        let mut found = None;
        let mut last = None;
        let mut position = Some(start.clone());
        'search: while let Some(from) = position {
            for edge in self.edges[from.place].iter().filter(|edge| self.contains(edge.guard, &from.facts)) {
                let step = Move { from: from.clone(), edge };
                match judge(&step) {
                    Verdict::Stop => {
                        found = Some((step, last));
                        break 'search;
                    }
                    Verdict::Settle => found = found.or(Some((step, last))),
                    Verdict::GoOn if step.after().is_some_and(|after| seen.insert(after)) => {
                        tried.push((step, last))
                    }
                    Verdict::GoOn | Verdict::Avoid => {}
                }
            }
            let next = last.map_or(0, |last| last + 1);
            let most = if found.is_some() { ENOUGH_TRIED } else { MOST_TRIED };
            position = tried.get(next).filter(|_| tried.len() < most).and_then(|(step, _)| step.after());
            last = Some(next);
        }
        let backward =
            std::iter::successors(Some(found?), |(_, before)| before.map(|before| tried[before].clone()));
        let mut moves: Vec<Move> = backward.map(|(step, _)| step).collect();
        moves.reverse();
        Some(moves)
    }

    /// Plays to a goal, always doing the nearest new thing that leaves a way there.
    fn explore<'g>(
        &'g self,
        ways: &Ways,
        at_goal: impl Fn(&Move) -> Option<Verdict>,
    ) -> Option<Vec<Move<'g>>> {
        let mut position = self.first_position();
        let mut has_been = position.facts.clone();
        let mut moves = Vec::new();
        // Once nothing new is near, the search's own way is followed. It is not the shortest, but it cannot fail.
        let mut is_exploring = true;
        loop {
            let judge = |step: &Move| {
                let is_new =
                    step.edge.writes.iter().any(|(fact, &value)| value && !has_been.get(fact.index()));
                at_goal(step).unwrap_or_else(|| match self.is_among(step.after(), &ways.states) {
                    true if is_new => Verdict::Stop,
                    true => Verdict::GoOn,
                    false => Verdict::Avoid,
                })
            };
            match is_exploring.then(|| self.nearest(&position, judge)).flatten() {
                Some(nearest) => moves.extend(nearest),
                None => {
                    is_exploring = false;
                    let growth = &ways.growth[position.place];
                    let (_, edge) = growth
                        .get(growth.partition_point(|&(set, _)| !self.contains(set, &position.facts)))?;
                    moves.push(Move { edge: &self.edges[position.place][*edge], from: position });
                }
            }
            let last = moves.last()?;
            if at_goal(last).is_some() {
                return Some(moves);
            }
            for (fact, _) in last.edge.writes.iter().filter(|(_, value)| **value) {
                has_been.set(fact.index(), true);
            }
            position = last.after()?;
        }
    }

    /// A way to an ending that does all there is to do first.
    pub fn plan(&self, ending: EndingId, ways: &Ways) -> Option<Plan> {
        let moves =
            self.explore(ways, |step| (step.edge.exit == Exit::Ending(ending)).then_some(Verdict::Settle))?;
        let mut steps: Vec<Step> = Vec::new();
        for Move { from, edge } in moves.into_iter().skip(1) {
            let step = Step { facts: from.facts.digest(), place: self.places[from.place], deed: edge.deed };
            // The autopilot knows only the state, so it would go round a loop for ever.
            if let Some(earlier) =
                steps.iter().position(|own| (own.facts, own.place) == (step.facts, step.place))
            {
                steps.truncate(earlier);
            }
            steps.push(step);
        }
        Some(Plan { ending, steps })
    }

    /// Moves that lead into `goal`, none of which could be left out.
    pub fn way_into<'g>(&'g self, goal: &States, ways: &Ways) -> Option<Vec<Move<'g>>> {
        let mut moves =
            self.explore(ways, |step| self.is_among(step.after(), goal).then_some(Verdict::Stop))?;
        let mut needed: Vec<&Edge> =
            moves.iter().filter(|step| step.changes_facts()).map(|step| step.edge).collect();
        for index in (0..needed.len()).rev() {
            let edge = needed.remove(index);
            match self.replay(&needed, goal) {
                Some(fewer) => moves = fewer,
                None => needed.insert(index, edge),
            }
        }
        Some(moves)
    }

    /// Does the deeds of `edges` in turn and nothing else that changes a fact, until the game is in `goal`.
    fn replay<'g>(&'g self, edges: &[&Edge], goal: &States) -> Option<Vec<Move<'g>>> {
        let mut position = self.first_position();
        let mut moves = Vec::new();
        for wanted in edges.iter().map(Some).chain([None]) {
            moves.extend(self.nearest(&position, |step| {
                let is_wanted = wanted
                    .is_some_and(|wanted| wanted.deed == step.edge.deed && wanted.writes == step.edge.writes);
                match () {
                    _ if is_wanted => Verdict::Stop,
                    _ if step.changes_facts() => Verdict::Avoid,
                    _ if self.is_among(step.after(), goal) => Verdict::Stop,
                    _ => Verdict::GoOn,
                }
            })?);
            position = moves.last()?.after()?;
            if self.contains(goal[position.place], &position.facts) {
                return Some(moves);
            }
        }
        None
    }
}
