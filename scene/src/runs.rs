//! The ranges of triangles that a frame draws, joined until they fit its draw limit.

use alloc::{vec, vec::Vec};

use grapnel_hal::IndexRange;

use crate::Load;

/// A gap of this many triangles costs less to draw than a call does.
const FREE_GAP: u32 = 6;
/// A gap that holds something which must not show.
const BARRED: u32 = u32::MAX;
const NONE: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct Run {
    first: u32,
    end: u32,
    /// Triangles since the run before it in its lane; zero once the two are joined.
    gap: u32,
    next: u32,
}

#[derive(Clone, Copy)]
struct Lane {
    first: u32,
    last: u32,
    epoch: u32,
}

/// Runs of triangles, each in a lane: a mesh with one surface, in one depth range.
pub(crate) struct Runs {
    runs: Vec<Run>,
    lanes: Vec<Lane>,
    used: Vec<u32>,
    gaps: Vec<u32>,
    triangles: u32,
}

impl Runs {
    const EMPTY: Lane = Lane { first: NONE, last: NONE, epoch: 0 };

    /// Makes room for the most that a frame can add, so that none allocates.
    pub fn new(lanes: usize, runs: usize) -> Self {
        let (used, gaps) = (Vec::with_capacity(lanes), Vec::with_capacity(runs));
        Self { runs: Vec::with_capacity(runs), lanes: vec![Self::EMPTY; lanes], used, gaps, triangles: 0 }
    }

    pub fn clear(&mut self) {
        self.used.drain(..).for_each(|lane| self.lanes[lane as usize] = Self::EMPTY);
        self.runs.clear();
        self.triangles = 0;
    }

    /// Adds triangles after the last of `lane`. What lies between may be drawn only if `epoch` has not changed.
    #[inline(always)]
    pub fn push(&mut self, lane: u32, epoch: u32, first: u32, end: u32) {
        if first < end {
            self.append(lane, epoch, first, end);
        }
    }

    #[inline(never)]
    fn append(&mut self, lane: u32, epoch: u32, first: u32, end: u32) {
        let (place, state) = (self.runs.len() as u32, &mut self.lanes[lane as usize]);
        let mut gap = BARRED;
        if let Some(last) = self.runs.get_mut(state.last as usize) {
            if first == last.end || (first > last.end && epoch == state.epoch) {
                gap = first - last.end;
            }
            if gap <= FREE_GAP {
                self.triangles = self.triangles.saturating_add(end - last.end);
                (last.end, state.epoch) = (end, epoch);
                return;
            }
            last.next = place;
        } else {
            state.first = place;
            self.used.push(lane);
        }
        (state.last, state.epoch) = (place, epoch);
        self.triangles = self.triangles.saturating_add(end - first);
        self.runs.push(Run { first, end, gap, next: NONE });
    }

    /// Joins runs across their smallest gaps until there are at most `draws`, if it can. Returns the cost.
    pub fn settle(&mut self, draws: u32) -> Load {
        self.used.sort_unstable();
        let mut load = Load { triangles: self.triangles, draws: self.runs.len() as u32 };
        let excess = load.draws.saturating_sub(draws) as usize;
        if excess == 0 {
            return load;
        }
        self.gaps.clear();
        self.gaps.extend(self.runs.iter().map(|run| run.gap));
        let (smaller, &mut widest, _) = self.gaps.select_nth_unstable(excess - 1);
        let mut ties =
            if widest == BARRED { 0 } else { 1 + smaller.iter().filter(|&&gap| gap == widest).count() };
        for run in &mut self.runs {
            if run.gap < widest || (run.gap == widest && ties > 0) {
                ties -= usize::from(run.gap == widest);
                load.triangles = load.triangles.saturating_add(core::mem::take(&mut run.gap));
                load.draws -= 1;
            }
        }
        load
    }

    /// The lanes that have runs, in order once settled.
    pub fn lanes(&self) -> &[u32] {
        &self.used
    }

    pub fn ranges(&self, lane: u32) -> impl Iterator<Item = IndexRange> {
        let mut next = self.lanes[lane as usize].first;
        core::iter::from_fn(move || {
            let mut run = self.runs.get(next as usize)?;
            let first = run.first;
            while let Some(joined) = self.runs.get(run.next as usize).filter(|later| later.gap == 0) {
                run = joined;
            }
            next = run.next;
            Some(IndexRange { first: first * 3, count: (run.end - first) * 3 })
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn settled(draws: u32) -> (Load, Vec<(u32, u32)>) {
        let mut runs = Runs::new(1, 8);
        for (epoch, first) in [(0, 0), (0, 10), (0, 120), (0, 150), (1, 170)] {
            runs.push(0, epoch, first, first + 10);
        }
        let load = runs.settle(draws);
        (load, runs.ranges(0).map(|range| (range.first / 3, (range.first + range.count) / 3)).collect())
    }

    #[test]
    fn neighbours_are_one_range() {
        let ranges = vec![(0, 20), (120, 130), (150, 160), (170, 180)];
        assert_eq!(settled(9), (Load { triangles: 50, draws: 4 }, ranges));
    }

    #[test]
    fn the_smallest_gap_closes_first_and_a_barred_one_never() {
        assert_eq!(settled(3), (Load { triangles: 70, draws: 3 }, vec![(0, 20), (120, 160), (170, 180)]));
        assert_eq!(settled(0), (Load { triangles: 170, draws: 2 }, vec![(0, 160), (170, 180)]));
    }
}
