//! Finds every state that a game can be in, and those from which it can be ended.

use std::collections::BTreeSet;

use precinct_rules::{Campaign, EndingId, Story};

use super::graph::{Exit, Graph};
use super::sets::Set;

/// Some states of a game: a set of them for each of a graph's places.
pub(super) type States = Vec<Set>;

/// The states from which a goal can be reached, and a way there from each.
#[derive(Clone)]
pub(super) struct Ways {
    pub states: States,
    /// For each place, its set after each time that it grew, with the index of the edge that made it grow. A state's
    /// edge is that of the first set to hold it, and leads to the goal or to a state that was found earlier.
    pub growth: Vec<Vec<(Set, usize)>>,
}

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

    /// The ways to any ending that is `wanted`.
    pub fn ways_to_end(&mut self, wanted: impl Fn(EndingId) -> bool) -> Ways {
        let Graph { sets, edges, .. } = &mut self.graph;
        let mut ways = Ways { states: vec![Set::NONE; edges.len()], growth: vec![Vec::new(); edges.len()] };
        for (place, edges) in edges.iter().enumerate() {
            for (index, edge) in edges.iter().enumerate() {
                if matches!(edge.exit, Exit::Ending(ending) if wanted(ending)) {
                    let able = sets.and(self.reached[place], edge.guard);
                    ways.states[place] = sets.or(ways.states[place], able);
                    ways.growth[place].push((ways.states[place], index));
                }
            }
        }
        self.grow(ways)
    }

    /// The ways into `states`.
    pub fn ways_into(&mut self, states: States) -> Ways {
        self.grow(Ways { growth: vec![Vec::new(); states.len()], states })
    }

    fn grow(&mut self, Ways { mut states, mut growth }: Ways) -> Ways {
        let Graph { sets, edges, .. } = &mut self.graph;
        let mut arrivals = vec![Vec::new(); states.len()];
        for (from, edges) in edges.iter().enumerate() {
            for (index, edge) in edges.iter().enumerate() {
                if let Exit::Place(to) = edge.exit
                    && (to != from || !edge.writes.is_empty())
                {
                    arrivals[to].push((from, index, edge));
                }
            }
        }
        let mut stale: BTreeSet<usize> =
            (0..states.len()).filter(|&place| states[place] != Set::NONE).collect();
        while let Some(to) = stale.pop_last() {
            for &(from, index, edge) in arrivals[to].iter().rev() {
                if states[from] == self.reached[from] {
                    continue;
                }
                let before = sets.before(states[to], edge.values);
                let able = sets.and(before, edge.guard);
                let real = sets.and(able, self.reached[from]);
                let grown = sets.or(states[from], real);
                if grown != states[from] && !sets.is_full() {
                    states[from] = grown;
                    growth[from].push((grown, index));
                    stale.insert(from);
                }
            }
        }
        Ways { states, growth }
    }

    /// Whether any state that is reached at a place is in `set`.
    pub fn ever(&mut self, place: usize, set: Set) -> bool {
        self.graph.sets.and(self.reached[place], set) != Set::NONE
    }
}
