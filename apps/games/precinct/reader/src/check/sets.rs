//! Sets of states, as binary decision diagrams.
//!
//! A state gives each variable a value. Forty things that can be done in any order make a million million states, but
//! a diagram holds them in forty nodes.

use std::collections::HashMap;

use foldhash::fast::FixedState;

/// The most nodes that one search may make.
pub const MOST_NODES: usize = 4_000_000;
/// It may take so many steps for each of those, which bounds its time.
const STEPS_PER_NODE: usize = 40;
const CACHE_BITS: u32 = 18;

/// A set of states, which belongs to one [`Sets`]. Equal sets are equal values.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Set(u32);

impl Set {
    pub const NONE: Self = Self(0);
    pub const ALL: Self = Self(1);
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Node {
    variable: u16,
    /// The set where the variable is false, and where it is true.
    branches: [Set; 2],
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Operation {
    #[default]
    And,
    Or,
    Without,
    /// Gives the states of the first the values that the second, a single row of values, has.
    Assign,
    /// The states that `Assign` would bring into the first.
    Before,
}

/// Holds sets. Once it is [full](Self::is_full), its answers mean nothing.
pub(super) struct Sets {
    nodes: Vec<Node>,
    unique: HashMap<Node, Set, FixedState>,
    cache: Vec<((Operation, Set, Set), Set)>,
    most_nodes: usize,
    steps: usize,
}

impl Sets {
    pub fn new(most_nodes: usize) -> Self {
        let leaves = [Set::NONE, Set::ALL].map(|leaf| Node { variable: u16::MAX, branches: [leaf; 2] });
        let cache = vec![Default::default(); 1 << CACHE_BITS];
        Self { nodes: leaves.into(), unique: HashMap::default(), cache, most_nodes, steps: 0 }
    }

    pub fn is_full(&self) -> bool {
        self.nodes.len() > self.most_nodes || self.steps > self.most_nodes * STEPS_PER_NODE
    }

    /// Counts work that is done elsewhere toward the limit.
    pub fn spend(&mut self, steps: usize) {
        self.steps += steps;
    }

    /// The states in which a variable has a value.
    pub fn literal(&mut self, variable: u16, value: bool) -> Set {
        self.node(variable, if value { [Set::NONE, Set::ALL] } else { [Set::ALL, Set::NONE] })
    }

    pub fn and(&mut self, a: Set, b: Set) -> Set {
        self.apply(Operation::And, a.min(b), a.max(b))
    }

    pub fn or(&mut self, a: Set, b: Set) -> Set {
        self.apply(Operation::Or, a.min(b), a.max(b))
    }

    pub fn without(&mut self, a: Set, b: Set) -> Set {
        self.apply(Operation::Without, a, b)
    }

    /// What the states of `set` become when they are given `values`, which is an `and` of literals.
    pub fn assign(&mut self, set: Set, values: Set) -> Set {
        self.apply(Operation::Assign, set, values)
    }

    /// The states that are in `set` once they are given `values`.
    pub fn before(&mut self, set: Set, values: Set) -> Set {
        self.apply(Operation::Before, set, values)
    }

    pub fn contains(&self, mut set: Set, value_of: impl Fn(u16) -> bool) -> bool {
        while set > Set::ALL {
            let node = self.nodes[set.0 as usize];
            set = node.branches[usize::from(value_of(node.variable))];
        }
        set == Set::ALL
    }

    /// How many states the sets have between them, if there are so many variables.
    pub fn count(&self, sets: &[Set], variables: u16) -> f64 {
        // A node is made after its branches.
        let mut counts = vec![0.0, 1.0];
        let from = |counts: &[f64], set: Set, first: u16| match counts[set.0 as usize] {
            0.0 => 0.0,
            count => count * f64::from(self.nodes[set.0 as usize].variable.min(variables) - first).exp2(),
        };
        for node in &self.nodes[2..] {
            counts.push(node.branches.iter().map(|&branch| from(&counts, branch, node.variable + 1)).sum());
        }
        sets.iter().map(|&set| from(&counts, set, 0)).sum()
    }

    fn node(&mut self, variable: u16, branches: [Set; 2]) -> Set {
        if branches[0] == branches[1] {
            return branches[0];
        }
        *self.unique.entry(Node { variable, branches }).or_insert_with_key(|&node| {
            self.nodes.push(node);
            Set(self.nodes.len() as u32 - 1)
        })
    }

    fn apply(&mut self, operation: Operation, a: Set, b: Set) -> Set {
        use Operation::*;
        match (operation, a, b) {
            (And | Without | Assign | Before, Set::NONE, _) | (Without, _, Set::ALL) => return Set::NONE,
            (And | Assign, Set::ALL, _) | (Or, Set::NONE, _) => return b,
            (Or | Before, Set::ALL, _) | (Without, _, Set::NONE) | (Assign | Before, _, Set::ALL) => {
                return a;
            }
            (And | Or, ..) if a == b => return a,
            _ if self.is_full() || (operation == Without && a == b) => return Set::NONE,
            _ => self.steps += 1,
        }
        let key = (u64::from(a.0) << 32 | u64::from(b.0) << 3 | operation as u64)
            .wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let slot = (key >> (64 - CACHE_BITS)) as usize;
        if self.cache[slot].0 == (operation, a, b) {
            return self.cache[slot].1;
        }
        let (first, second) = (self.nodes[a.0 as usize], self.nodes[b.0 as usize]);
        let variable = first.variable.min(second.variable);
        let own = if first.variable == variable { first.branches } else { [a; 2] };
        let other = if second.variable == variable { second.branches } else { [b; 2] };
        let value = usize::from(other[0] == Set::NONE);
        let result = match operation {
            Before if second.variable == variable => self.apply(Before, own[value], other[value]),
            Assign if second.variable == variable => {
                let either = self.or(own[0], own[1]);
                let mut branches = [Set::NONE; 2];
                branches[value] = self.apply(Assign, either, other[value]);
                self.node(variable, branches)
            }
            _ => {
                let branches =
                    [self.apply(operation, own[0], other[0]), self.apply(operation, own[1], other[1])];
                self.node(variable, branches)
            }
        };
        self.cache[slot] = ((operation, a, b), result);
        result
    }
}
