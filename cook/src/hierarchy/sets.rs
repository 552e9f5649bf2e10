//! Finds what is connected.

/// Disjoint sets of the numbers from zero.
pub(super) struct Sets(Vec<u32>);

impl Sets {
    pub fn new(count: usize) -> Self {
        Self((0..count as u32).collect())
    }

    /// The least member of the set that holds `member`.
    pub fn find(&mut self, mut member: u32) -> u32 {
        loop {
            let parent = self.0[member as usize];
            if parent == member {
                return member;
            }
            self.0[member as usize] = self.0[parent as usize];
            member = parent;
        }
    }

    /// Puts a triangle's corners in one set.
    pub fn join(&mut self, corners: [u32; 3]) {
        let [a, b, c] = corners.map(|corner| self.find(corner));
        for root in [a, b, c] {
            self.0[root as usize] = a.min(b).min(c);
        }
    }
}
