//! The cheapest way to part a grid in two, by Boykov and Kolmogorov's maximum flow.

use std::collections::VecDeque;

use glam::{IVec2, ivec2};

use crate::character::grid::{Grid, Mask};

/// The steps to a cell's neighbours. The opposite of each is four places on.
const STEPS: [IVec2; 8] = [
    ivec2(1, 0),
    ivec2(1, 1),
    ivec2(0, 1),
    ivec2(-1, 1),
    ivec2(-1, 0),
    ivec2(-1, -1),
    ivec2(0, -1),
    ivec2(1, -1),
];
/// Costs become whole numbers in steps of one over this, so that the flow ends.
const PRECISION: f32 = 256.0;

#[derive(Clone, Copy, PartialEq)]
enum Tree {
    Source,
    Sink,
    Neither,
}

#[derive(Clone, Copy, PartialEq)]
enum Parent {
    Terminal,
    /// An index into [`STEPS`].
    Toward(u8),
    Lost,
}

#[derive(Clone, Copy)]
struct Node {
    /// What can still flow to each neighbour.
    spare: [i32; 8],
    /// What can still flow in from the source, or if negative out to the sink.
    terminal: i32,
    tree: Tree,
    parent: Parent,
    /// The last round in which it was known to hang from its terminal, and by how many links.
    round: u32,
    depth: u32,
}

struct Flow {
    /// The grid with a border of nodes that nothing flows to.
    nodes: Vec<Node>,
    offsets: [isize; 8],
    active: VecDeque<usize>,
    orphans: VecDeque<usize>,
    round: u32,
}

/// Chooses the cells for which the sum of their `gain`, less the `cost` of each pair of neighbours that is parted,
/// is greatest.
pub fn choose(gain: &Grid<f32>, cost: impl Fn(IVec2, IVec2) -> f32) -> Mask {
    let stride = gain.width + 2;
    let index = |cell: IVec2| ((cell.y + 1) * stride + cell.x + 1) as usize;
    let free =
        Node { spare: [0; 8], terminal: 0, tree: Tree::Neither, parent: Parent::Lost, round: 0, depth: 1 };
    let mut flow = Flow {
        nodes: vec![free; (stride * (gain.height + 2)) as usize],
        offsets: STEPS.map(|step| (step.y * stride + step.x) as isize),
        active: VecDeque::new(),
        orphans: VecDeque::new(),
        round: 0,
    };
    for cell in gain.places() {
        for (way, next) in STEPS[..4].iter().map(|&step| cell + step).enumerate() {
            if gain.contains(next) {
                let capacity = (cost(cell, next) * PRECISION) as i32;
                flow.nodes[index(cell)].spare[way] = capacity;
                flow.nodes[index(next)].spare[way ^ 4] = capacity;
            }
        }
        let node = &mut flow.nodes[index(cell)];
        node.terminal = (gain[cell] * PRECISION) as i32;
        if node.terminal != 0 {
            node.tree = if node.terminal > 0 { Tree::Source } else { Tree::Sink };
            node.parent = Parent::Terminal;
            flow.active.push_back(index(cell));
        }
    }
    while let Some((from, way)) = flow.grow() {
        flow.round += 1;
        flow.augment(from, way);
        while let Some(orphan) = flow.orphans.pop_front() {
            flow.adopt(orphan);
        }
    }
    gain.map(|cell, _| flow.nodes[index(cell)].tree == Tree::Source)
}

impl Flow {
    fn neighbour(&self, node: usize, way: usize) -> usize {
        node.wrapping_add_signed(self.offsets[way])
    }

    /// The edge that carries flow if `node` hangs in `tree` from its neighbour: where it starts, and its way.
    fn link(&self, tree: Tree, node: usize, way: usize) -> (usize, usize) {
        if tree == Tree::Source { (self.neighbour(node, way), way ^ 4) } else { (node, way) }
    }

    fn spare(&self, (from, way): (usize, usize)) -> i32 {
        self.nodes[from].spare[way]
    }

    fn push(&mut self, (from, way): (usize, usize), amount: i32) {
        let to = self.neighbour(from, way);
        self.nodes[from].spare[way] -= amount;
        self.nodes[to].spare[way ^ 4] += amount;
    }

    /// Grows both trees until they touch, and returns the edge between them.
    fn grow(&mut self) -> Option<(usize, usize)> {
        while let Some(&node) = self.active.front() {
            let Node { tree, round, depth, .. } = self.nodes[node];
            for way in (0..8).filter(|_| tree != Tree::Neither) {
                let next = self.neighbour(node, way);
                let edge = self.link(tree, next, way ^ 4);
                if self.spare(edge) == 0 {
                    continue;
                }
                let other = &mut self.nodes[next];
                if other.tree == Tree::Neither {
                    self.active.push_back(next);
                } else if other.tree != tree {
                    return Some(edge);
                } else if other.round > round || other.depth <= depth {
                    continue;
                }
                *other =
                    Node { tree, parent: Parent::Toward(way as u8 ^ 4), round, depth: depth + 1, ..*other };
            }
            self.active.pop_front();
        }
        None
    }

    /// Sends all that fits along the path through an edge, and orphans the nodes whose links it fills.
    fn augment(&mut self, from: usize, way: usize) {
        let ends = [(Tree::Source, from), (Tree::Sink, self.neighbour(from, way))];
        let mut amount = self.spare((from, way));
        for (tree, mut node) in ends {
            while let Parent::Toward(way) = self.nodes[node].parent {
                amount = amount.min(self.spare(self.link(tree, node, way.into())));
                node = self.neighbour(node, way.into());
            }
            amount = amount.min(self.nodes[node].terminal.abs());
        }
        self.push((from, way), amount);
        for (tree, mut node) in ends {
            while let Parent::Toward(way) = self.nodes[node].parent {
                let link = self.link(tree, node, way.into());
                self.push(link, amount);
                if self.spare(link) == 0 {
                    self.orphan(node);
                }
                node = self.neighbour(node, way.into());
            }
            let terminal = &mut self.nodes[node].terminal;
            *terminal -= amount * terminal.signum();
            if *terminal == 0 {
                self.orphan(node);
            }
        }
    }

    fn orphan(&mut self, node: usize) {
        self.nodes[node].parent = Parent::Lost;
        self.orphans.push_back(node);
    }

    /// By how many links a node hangs from its terminal, if it still does.
    fn depth(&mut self, start: usize) -> Option<u32> {
        let (mut node, mut depth) = (start, 0);
        loop {
            match self.nodes[node].parent {
                Parent::Lost => return None,
                _ if self.nodes[node].round == self.round => break depth += self.nodes[node].depth,
                Parent::Terminal => break depth += 1,
                Parent::Toward(way) => (node, depth) = (self.neighbour(node, way.into()), depth + 1),
            }
        }
        let (mut node, mut left) = (start, depth);
        while self.nodes[node].round != self.round {
            (self.nodes[node].round, self.nodes[node].depth) = (self.round, left);
            if let Parent::Toward(way) = self.nodes[node].parent {
                (node, left) = (self.neighbour(node, way.into()), left - 1);
            }
        }
        Some(depth)
    }

    /// Finds an orphan another parent, or else frees it and orphans its children.
    fn adopt(&mut self, node: usize) {
        let tree = self.nodes[node].tree;
        let parents = (0..8).filter_map(|way| {
            let next = self.neighbour(node, way);
            let is_linked = self.nodes[next].tree == tree && self.spare(self.link(tree, node, way)) > 0;
            if is_linked { Some((self.depth(next)?, way as u8)) } else { None }
        });
        if let Some((depth, way)) = parents.min() {
            let (parent, round) = (Parent::Toward(way), self.round);
            self.nodes[node] = Node { parent, round, depth: depth + 1, ..self.nodes[node] };
            return;
        }
        for way in 0..8 {
            let next = self.neighbour(node, way);
            if self.nodes[next].tree == tree {
                if self.spare(self.link(tree, node, way)) > 0 {
                    self.active.push_back(next);
                }
                if self.nodes[next].parent == Parent::Toward(way as u8 ^ 4) {
                    self.orphan(next);
                }
            }
        }
        self.nodes[node].tree = Tree::Neither;
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 48, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn no_other_choice_gains_more(gains in prop::array::uniform12(-9..9i8), ties in prop::array::uniform12(0..3u8)) {
            let gain = Grid { width: 4, height: 3, cells: gains.map(f32::from).to_vec() };
            let ties = Grid { width: 4, height: 3, cells: ties.map(f32::from).to_vec() };
            let cost = |a: IVec2, b: IVec2| ties[a].min(ties[b]);
            let worth = |mask: &Mask| -> f32 {
                let parted = |cell: IVec2| -> f32 {
                    let outside = STEPS.iter().map(|&step| cell + step).filter(|&next| mask.contains(next) && !mask[next]);
                    outside.map(|next| cost(cell, next)).sum()
                };
                mask.members().map(|cell| gain[cell] - parted(cell)).sum()
            };
            let all = (0..1 << 12).map(|bits| worth(&gain.map(|cell, _| bits >> (cell.y * 4 + cell.x) & 1 == 1)));
            prop_assert_eq!(worth(&choose(&gain, cost)), all.fold(0.0, f32::max));
        }
    }
}
