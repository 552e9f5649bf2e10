//! Values that come again and again, such as the corners that a building's walls share.

use crate::coder::{Coder, Stream};

/// How many values are remembered.
const LEN: usize = 128;

/// The values that were last coded, the latest first. Each is `N` numbers.
pub struct Recent<const N: usize>([[u16; N]; LEN]);

impl<const N: usize> Recent<N> {
    pub fn new() -> Self {
        Self([[0; N]; LEN])
    }

    /// Codes a value by its place among the others in `places`, or else by how it differs from the last in `steps`.
    pub fn code<C: Coder>(
        &mut self,
        coder: &mut C,
        places: Stream,
        steps: Stream,
        value: [u16; N],
    ) -> [u16; N] {
        let found = if C::FOLDS { self.0.iter().position(|&known| known == value) } else { None };
        let place = usize::from(coder.byte(places, found.unwrap_or(LEN) as u8));
        let value = match self.0.get(place) {
            Some(&known) => known,
            None => std::array::from_fn(|axis| coder.near(steps, value[axis], self.0[0][axis])),
        };
        self.0.copy_within(..place.min(LEN - 1), 1);
        self.0[0] = value;
        value
    }
}

/// Points, whose places on the ground come again at other heights, and whose heights come again at other places.
pub struct RecentPoints {
    ground: Recent<2>,
    heights: Recent<1>,
}

impl RecentPoints {
    pub fn new() -> Self {
        Self { ground: Recent::new(), heights: Recent::new() }
    }

    /// It uses four streams from `first`.
    pub fn code(&mut self, coder: &mut impl Coder, first: Stream, [x, y, z]: [u16; 3]) -> [u16; 3] {
        let [x, z] = self.ground.code(coder, first, first.nth(1), [x, z]);
        let [y] = self.heights.code(coder, first.nth(2), first.nth(3), [y]);
        [x, y, z]
    }
}
