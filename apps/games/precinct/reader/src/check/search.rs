//! Finds every state that a game can be in, and those from which it can be ended.

use std::collections::BTreeSet;

use precinct_rules::{Campaign, EndingId, Story};

use super::graph::{Exit, Graph};
use super::sets::Set;

/// Some states of a game: a set of them for each of a graph's places.
pub(super) type States = Vec<Set>;

pub(super) struct Search<'a> {
    pub graph: Graph<'a>,
    /// All that a player can bring about, or as many as were found before the limit.
    pub reached: States,
}

impl<'a> Search<'a> {
    pub fn new(campaign: &'a Campaign, most_nodes: usize) -> Self {
        let mut graph = Graph::new(campaign, most_nodes);
        let mut reached = vec![Set::NONE; graph.places.len()];
        let facts = Story::new(campaign).facts;
        reached[graph.start()] =
            graph.all_of(campaign.fact_ids().map(|fact| (fact, facts.get(fact.index()))));
        let mut stale = BTreeSet::from([graph.start()]);
        let Graph { sets, edges, .. } = &mut graph;
        while let Some(from) = stale.pop_last() {
            for edge in &edges[from] {
                let Exit::Place(to) = edge.exit else { continue };
                if to == from && edge.writes.is_empty() {
                    continue;
                }
                let able = sets.and(reached[from], edge.guard);
                let after = sets.assign(able, edge.values);
                let grown = sets.or(reached[to], after);
                if grown != reached[to] && !sets.is_full() {
                    reached[to] = grown;
                    stale.insert(to);
                }
            }
        }
        Self { graph, reached }
    }

    pub fn is_complete(&self) -> bool {
        !self.graph.sets.is_full()
    }

    /// The states from which an ending that is `wanted` can be reached.
    pub fn able_to_end(&mut self, wanted: impl Fn(EndingId) -> bool) -> States {
        let Graph { sets, edges, .. } = &mut self.graph;
        let last_steps = edges.iter().zip(&self.reached).map(|(edges, &reached)| {
            let ends =
                edges.iter().filter(|edge| matches!(edge.exit, Exit::Ending(ending) if wanted(ending)));
            let guard = ends.fold(Set::NONE, |set, edge| sets.or(set, edge.guard));
            sets.and(reached, guard)
        });
        let last_steps = last_steps.collect();
        self.able_to_reach(last_steps)
    }

    /// The states from which one of `states` can be reached.
    pub fn able_to_reach(&mut self, mut states: States) -> States {
        let Graph { sets, edges, .. } = &mut self.graph;
        let mut arrivals = vec![Vec::new(); states.len()];
        for (from, edge) in
            edges.iter().enumerate().flat_map(|(from, edges)| edges.iter().map(move |edge| (from, edge)))
        {
            if let Exit::Place(to) = edge.exit
                && (to != from || !edge.writes.is_empty())
            {
                arrivals[to].push((from, edge));
            }
        }
        let mut stale: BTreeSet<usize> =
            (0..states.len()).filter(|&place| states[place] != Set::NONE).collect();
        while let Some(to) = stale.pop_last() {
            for &(from, edge) in arrivals[to].iter().rev() {
                if states[from] == self.reached[from] {
                    continue;
                }
                let before = sets.before(states[to], edge.values);
                let able = sets.and(before, edge.guard);
                let real = sets.and(able, self.reached[from]);
                let grown = sets.or(states[from], real);
                if grown != states[from] && !sets.is_full() {
                    states[from] = grown;
                    stale.insert(from);
                }
            }
        }
        states
    }

    /// Whether any state that is reached at a place is in `set`.
    pub fn ever(&mut self, place: usize, set: Set) -> bool {
        self.graph.sets.and(self.reached[place], set) != Set::NONE
    }
}
