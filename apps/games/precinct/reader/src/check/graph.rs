//! A campaign's story as a graph: the places where a player decides something, and what each decision does.
//!
//! Walking and fighting are left out. Every part of a room's floor can be walked to, and hands beat any enemy.

use std::collections::{BTreeMap, HashMap};

use precinct_rules::campaign::{ItemKind, ThingKind};
use precinct_rules::plan::{Deed, Place};
use precinct_rules::script::{Condition, Op};
use precinct_rules::{Bits, Campaign, Command, EndingId, FactId, ItemId, OpId, RoomId};

use super::sets::{Set, Sets};

/// What following one operation of a script counts for, toward the search's limit.
const STEPS_PER_OP: usize = 60;

/// The facts that a script has given values so far.
type Writes = BTreeMap<FactId, bool>;

/// Where an edge leads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Exit {
    /// To the place with this index.
    Place(usize),
    Ending(EndingId),
}

/// One way that a deed can turn out.
#[derive(Clone, Debug)]
pub(super) struct Edge {
    pub deed: Deed,
    /// The states in which it turns out so.
    pub guard: Set,
    pub writes: Writes,
    /// The same as a set.
    pub values: Set,
    pub exit: Exit,
}

pub(super) struct Graph<'a> {
    pub campaign: &'a Campaign,
    pub sets: Sets,
    /// The first are the rooms, in order, and the next is the one before the opening.
    pub places: Vec<Place>,
    /// Those that leave each place.
    pub edges: Vec<Vec<Edge>>,
    indices: HashMap<Place, usize>,
    /// Each variable's fact, and each fact's variable.
    facts: Vec<FactId>,
    variables: Vec<u16>,
}

impl<'a> Graph<'a> {
    pub fn new(campaign: &'a Campaign, most_nodes: usize) -> Self {
        let facts = order_facts(campaign);
        let mut variables = vec![0; facts.len()];
        for (variable, fact) in facts.iter().enumerate() {
            variables[fact.index()] = variable as u16;
        }
        let mut places: Vec<Place> = campaign.room_ids().map(|room| Place { room, op: None }).collect();
        let indices = places.iter().enumerate().map(|(index, &place)| (place, index)).collect();
        places.push(Place { room: campaign.start.room, op: None });
        let mut graph = Self {
            campaign,
            sets: Sets::new(most_nodes),
            places,
            edges: Vec::new(),
            indices,
            facts,
            variables,
        };
        let has_slot = graph.has_free_slot();
        while let Some(&Place { room, op }) = graph.places.get(graph.edges.len()) {
            let mut edges = Vec::new();
            match op {
                _ if graph.sets.is_full() => {}
                _ if graph.edges.len() == graph.start() => {
                    graph.follow(&mut edges, Deed::Command(Command::Next), Set::ALL, room, campaign.opening);
                }
                Some(op) => graph.add_answers(&mut edges, room, op),
                None => graph.add_room_deeds(&mut edges, room, has_slot),
            }
            graph.edges.push(edges);
        }
        graph
    }

    /// The index of the place before the opening, which is its only deed.
    pub fn start(&self) -> usize {
        self.campaign.rooms.len()
    }

    pub fn contains(&self, set: Set, facts: &Bits) -> bool {
        self.sets.contains(set, |variable| facts.get(self.facts[usize::from(variable)].index()))
    }

    pub fn literal(&mut self, fact: FactId, value: bool) -> Set {
        self.sets.literal(self.variables[fact.index()], value)
    }

    /// The states in which each of these facts has its value.
    pub fn all_of(&mut self, values: impl IntoIterator<Item = (FactId, bool)>) -> Set {
        let mut values: Vec<_> = values.into_iter().collect();
        // A diagram is built from its last variable.
        values.sort_by_key(|(fact, _)| std::cmp::Reverse(self.variables[fact.index()]));
        values.into_iter().fold(Set::ALL, |set, (fact, value)| {
            let literal = self.literal(fact, value);
            self.sets.and(set, literal)
        })
    }

    /// The states in which a condition holds once `writes` have been made.
    pub fn holds(&mut self, condition: &Condition, writes: &Writes) -> Set {
        let rows = condition
            .0
            .iter()
            .filter(|row| row.iter().all(|(fact, value)| writes.get(fact) != Some(&!value)));
        rows.fold(Set::NONE, |set, row| {
            let row = self.all_of(row.iter().copied().filter(|(fact, _)| !writes.contains_key(fact)));
            self.sets.or(set, row)
        })
    }

    fn any_holds<'c>(&mut self, conditions: impl Iterator<Item = &'c Condition>, writes: &Writes) -> Set {
        conditions.fold(Set::NONE, |set, condition| {
            let own = self.holds(condition, writes);
            self.sets.or(set, own)
        })
    }

    /// Supplies do not count, since a player can throw them away.
    fn has_free_slot(&mut self) -> Set {
        let campaign = self.campaign;
        // For each number from zero, the states that have no more than that of the items so far.
        let mut at_most = vec![Set::ALL; campaign.slots.into()];
        for item in campaign
            .item_ids()
            .filter(|&item| matches!(campaign[item].kind, ItemKind::Plain | ItemKind::Weapon(_)))
        {
            let lacks = self.literal(item.fact(), false);
            for count in (0..at_most.len()).rev() {
                let without_it = self.sets.and(at_most[count], lacks);
                at_most[count] =
                    self.sets.or(without_it, count.checked_sub(1).map_or(Set::NONE, |fewer| at_most[fewer]));
            }
        }
        at_most[at_most.len() - 1]
    }

    fn add_room_deeds(&mut self, edges: &mut Vec<Edge>, room: RoomId, has_slot: Set) {
        let campaign = self.campaign;
        let none = Writes::new();
        for id in campaign[room].enemy_ids() {
            if let Some(fact) = campaign[id].sets {
                let guard = self.holds(&campaign[id].when.clone().and(fact, false), &none);
                let (values, exit) = (self.literal(fact, true), Exit::Place(room.index()));
                edges.push(Edge {
                    deed: Deed::Defeat(id),
                    guard,
                    writes: [(fact, true)].into(),
                    values,
                    exit,
                });
            }
        }
        let mut add = |own: &mut Self, command, guard, items: &[ItemId], script| {
            let has_items = own.all_of(items.iter().map(|item| (item.fact(), true)));
            let guard = own.sets.and(guard, has_items);
            own.follow(edges, Deed::Command(command), guard, room, script);
        };
        for item in campaign.item_ids() {
            if let Some(script) = campaign[item].examine {
                add(self, Command::Examine(item), Set::ALL, &[item], script);
            }
        }
        for recipe in &campaign.recipes {
            add(
                self,
                Command::Combine(recipe.items[0], recipe.items[1]),
                Set::ALL,
                &recipe.items,
                recipe.script,
            );
        }
        // With the doors last, the autopilot finishes a room before it leaves.
        let mut things: Vec<_> = campaign[room].thing_ids().collect();
        things.sort_by_key(|&id| matches!(campaign[id].kind, ThingKind::Door(_)));
        for id in things {
            let is_there = self.holds(&campaign[id].when, &none);
            let fits = match campaign[id].kind {
                ThingKind::Pickup(item) if campaign[item].kind.is_supply() => has_slot,
                ThingKind::Pickup(item) if campaign[item].kind != ItemKind::Key => {
                    let has_it = self.literal(item.fact(), true);
                    self.sets.or(has_slot, has_it)
                }
                _ => Set::ALL,
            };
            let guard = self.sets.and(is_there, fits);
            add(self, Command::Use(id), guard, &[], campaign[id].script);
            for &(item, script) in &campaign[id].with {
                add(self, Command::UseOn(item, id), is_there, &[item], script);
            }
        }
    }

    fn add_answers(&mut self, edges: &mut Vec<Edge>, room: RoomId, op: OpId) {
        let none = Writes::new();
        let leave = Deed::Command(Command::Leave);
        match &self.campaign[op] {
            Op::Choose(list) => {
                for (row, choice) in (0..).zip(&list.choices) {
                    let guard = self.holds(&choice.when, &none);
                    self.follow(edges, Deed::Command(Command::Choose(row)), guard, room, choice.script);
                }
                let binding = list.choices.iter().filter(|choice| choice.question.is_none());
                let must_choose = self.any_holds(binding.map(|choice| &choice.when), &none);
                let guard = self.sets.without(Set::ALL, must_choose);
                self.follow(edges, leave, guard, room, list.after);
            }
            Op::Lock(lock) => {
                self.follow(edges, Deed::Command(Command::Dial(lock.code)), Set::ALL, room, op.next());
                let exit = Exit::Place(room.index());
                edges.push(Edge { deed: leave, guard: Set::ALL, writes: none, values: Set::ALL, exit });
                self.follow(edges, Deed::Command(Command::Dial(lock.code ^ 1)), Set::ALL, room, lock.wrong);
            }
            _ => unreachable!("only lists and locks are places"),
        }
    }

    fn place(&mut self, place: Place) -> Exit {
        Exit::Place(*self.indices.entry(place).or_insert_with(|| {
            self.places.push(place);
            self.places.len() - 1
        }))
    }

    /// Adds an edge for each way that a script can turn out, from the states in `guard`.
    fn follow(&mut self, edges: &mut Vec<Edge>, deed: Deed, guard: Set, room: RoomId, script: OpId) {
        let campaign = self.campaign;
        // Taking the earliest first lets the branches of an `@if` meet again before they go on.
        let mut running = BTreeMap::from([((script, room, Writes::new()), guard)]);
        let mut ended = BTreeMap::new();
        while let Some(((op, mut room, mut writes), mut guard)) =
            running.pop_first().filter(|_| !self.sets.is_full())
        {
            self.sets.spend(STEPS_PER_OP + writes.len());
            let mut next = op.next();
            let mut side_way = None;
            let mut exit = None;
            match &campaign[op] {
                Op::Choose(list) => {
                    let shows = self.any_holds(list.choices.iter().map(|choice| &choice.when), &writes);
                    side_way = Some((list.after, self.sets.without(guard, shows)));
                    guard = self.sets.and(guard, shows);
                    exit = Some(self.place(Place { room, op: Some(op) }));
                }
                Op::Unless(condition, target) => {
                    let holds = self.holds(condition, &writes);
                    side_way = Some((*target, self.sets.without(guard, holds)));
                    guard = self.sets.and(guard, holds);
                }
                Op::Lock(_) => exit = Some(self.place(Place { room, op: Some(op) })),
                Op::Stop => exit = Some(Exit::Place(room.index())),
                Op::End(ending) => exit = Some(Exit::Ending(*ending)),
                Op::Jump(target) => next = *target,
                Op::Go(spot) => (room, next) = (spot.room, campaign[spot.room].enter),
                Op::Set(fact, value) => _ = writes.insert(*fact, *value),
                Op::Give(item, _) | Op::Take(item, _) if campaign[*item].kind.is_supply() => {}
                Op::Give(item, _) => _ = writes.insert(item.fact(), true),
                Op::Take(item, _) => _ = writes.insert(item.fact(), false),
                Op::Say(..) | Op::Show(..) | Op::Note(_) | Op::Heal(_) | Op::Sound(_) | Op::Camera(_) => {}
            }
            if let Some((target, guard)) = side_way {
                self.merge(&mut running, (target, room, writes.clone()), guard);
            }
            match exit {
                Some(exit) => self.merge(&mut ended, (exit, writes), guard),
                None => self.merge(&mut running, (next, room, writes), guard),
            }
        }
        for ((exit, writes), guard) in ended {
            let values = self.all_of(writes.clone());
            edges.push(Edge { deed, guard, writes, values, exit });
        }
    }

    fn merge<K: Ord>(&mut self, map: &mut BTreeMap<K, Set>, key: K, guard: Set) {
        if guard != Set::NONE {
            let own = map.entry(key).or_default();
            *own = self.sets.or(*own, guard);
        }
    }
}

/// Diagrams stay small when facts that depend on each other are close, as they are in the order that scripts set them.
fn order_facts(campaign: &Campaign) -> Vec<FactId> {
    let set = campaign.ops.iter().filter_map(|op| match op {
        Op::Set(fact, true) => Some(*fact),
        Op::Give(item, _) => Some(item.fact()),
        _ => None,
    });
    let mut is_placed = Bits::new(campaign.facts.len());
    let is_new = |fact: &FactId| {
        let was_placed = is_placed.get(fact.index());
        is_placed.set(fact.index(), true);
        !was_placed
    };
    set.chain(campaign.fact_ids()).filter(is_new).collect()
}
