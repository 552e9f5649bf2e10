//! A sort that takes little code, and orders equal keys the same way on every target.
//!
//! Each use of `core`'s sorts adds up to 30 kB to a console's program, which lives in the same memory as the game.
//! These add under one, and are as quick for the few dozen items that a frame sorts.

use alloc::vec::Vec;

/// Ciura's gaps, continued by a factor of 2.25.
const GAPS: [usize; 14] = [90_927, 40_412, 17_961, 7_983, 3_548, 1_577, 701, 301, 132, 57, 23, 10, 4, 1];

/// Shell's sort, in place. Items with equal keys may change their order.
#[inline(never)]
pub fn by_key<T, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K) {
    for &gap in &GAPS {
        for start in gap..items.len() {
            let own = key(&items[start]);
            let mut at = start;
            while at >= gap && key(&items[at - gap]) > own {
                items.swap(at - gap, at);
                at -= gap;
            }
        }
    }
}

/// The items in the order of their keys. Those with equal keys keep their order.
pub fn stable_by_key<T, K: Ord>(items: Vec<T>, key: impl Fn(&T) -> K) -> Vec<T> {
    let mut numbered: Vec<(usize, T)> = items.into_iter().enumerate().collect();
    by_key(&mut numbered, |(index, item)| (key(item), *index));
    numbered.into_iter().map(|(_, item)| item).collect()
}
