//! Finds the boxes that touch a box.
//!
//! The tree is split at medians, so that a heap of equal boxes takes no longer than any others. A builder that
//! joins neighbours, as the bake's does, takes the square of their number.

use glam::Vec3;

use crate::cells::Extent;

/// The most boxes in a leaf.
const LEAF: usize = 8;

pub struct BoxTree {
    /// Each box with its index. A node has a run of them, and its children have the halves of that.
    boxes: Vec<(Extent, usize)>,
    /// The root is at 1, and the children of a node are at twice its index and the next.
    nodes: Vec<Extent>,
}

impl BoxTree {
    /// Each box grows by `margin` metres.
    pub fn new(boxes: impl Iterator<Item = Extent>, margin: f32) -> Self {
        let grown = |Extent { low, high }| Extent { low: low - margin, high: high + margin };
        let mut boxes: Vec<_> = boxes.map(grown).zip(0..).collect();
        let mut nodes = vec![Extent::default(); 2 * boxes.len().div_ceil(LEAF).next_power_of_two()];
        fill(&mut nodes, 1, &mut boxes);
        Self { boxes, nodes }
    }

    /// The indices of the boxes that touch `extent`, until there are about `most`.
    pub fn touching(&self, extent: Extent, most: usize) -> Vec<usize> {
        let mut found = Vec::new();
        self.search(1, &self.boxes, &extent, most, &mut found);
        found
    }

    fn search(
        &self,
        node: usize,
        own: &[(Extent, usize)],
        extent: &Extent,
        most: usize,
        found: &mut Vec<usize>,
    ) {
        let touches = |other: &Extent| (other.low.cmple(extent.high) & other.high.cmpge(extent.low)).all();
        if found.len() >= most || !touches(&self.nodes[node]) {
            return;
        }
        if own.len() <= LEAF {
            return found.extend(own.iter().filter(|(other, _)| touches(other)).map(|&(_, index)| index));
        }
        let (first, second) = own.split_at(own.len() / 2);
        self.search(2 * node, first, extent, most, found);
        self.search(2 * node + 1, second, extent, most, found);
    }
}

fn fill(nodes: &mut [Extent], node: usize, boxes: &mut [(Extent, usize)]) {
    let (mut low, mut high) = (Vec3::INFINITY, Vec3::NEG_INFINITY);
    for (own, _) in boxes.iter() {
        (low, high) = (low.min(own.low), high.max(own.high));
    }
    nodes[node] = Extent { low, high };
    if boxes.len() <= LEAF {
        return;
    }
    let axis = (high - low).max_position();
    let along = |(own, _): &(Extent, usize)| own.low[axis] + own.high[axis];
    let half = boxes.len() / 2;
    boxes.select_nth_unstable_by(half, |a, b| along(a).total_cmp(&along(b)));
    let (first, second) = boxes.split_at_mut(half);
    fill(nodes, 2 * node, first);
    fill(nodes, 2 * node + 1, second);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_finds_what_a_search_of_every_box_finds() {
        let numbered = |index: usize| {
            let low = Vec3::from([7, 11, 13].map(|stride| (index * stride % 17) as f32));
            Extent { low, high: low + (index % 4) as f32 }
        };
        for count in [0, 1, 8, 9, 17, 64, 65, 300] {
            let tree = BoxTree::new((0..count).map(numbered), 0.5);
            for asked in (0..20).map(numbered) {
                let is_near = |&index: &usize| {
                    let own = numbered(index);
                    (own.low - asked.high).max(asked.low - own.high).max_element() <= 0.5
                };
                let mut found = tree.touching(asked, usize::MAX);
                found.sort_unstable();
                assert_eq!(found, Vec::from_iter((0..count).filter(is_near)));
            }
        }
    }
}
