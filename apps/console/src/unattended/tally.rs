//! The mean and the greatest of one figure over a run.

use alloc::collections::VecDeque;

use serde_json::{Value, json};

#[derive(Clone, Copy, Default)]
pub(super) struct Tally {
    sum: u64,
    count: u32,
    max: u32,
    /// The tick of the greatest value.
    max_at: u32,
}

impl Tally {
    pub fn add(&mut self, value: u32, tick: u32) {
        if value > self.max || self.count == 0 {
            self.max = value;
            self.max_at = tick;
        }
        self.sum += u64::from(value);
        self.count += 1;
    }

    /// Its figures, divided by `unit`.
    pub fn json(self, unit: f64) -> Value {
        let mean = self.sum as f64 / f64::from(self.count.max(1));
        json!({ "mean": mean / unit, "max": f64::from(self.max) / unit, "max_at": self.max_at })
    }
}

/// Finds the ten seconds of a run over which a figure has its greatest mean.
#[derive(Default)]
pub(super) struct WorstStretch {
    recent: VecDeque<u32>,
    sum: u64,
    worst_sum: u64,
    /// The tick at which the worst stretch ends.
    worst_end: u32,
}

impl WorstStretch {
    const FRAMES: usize = 600;

    pub fn add(&mut self, value: u32, tick: u32) {
        if self.recent.len() == Self::FRAMES {
            self.sum -= u64::from(self.recent.pop_front().unwrap_or(0));
        }
        self.recent.push_back(value);
        self.sum += u64::from(value);
        if self.sum >= self.worst_sum {
            (self.worst_sum, self.worst_end) = (self.sum, tick);
        }
    }

    /// Its figures, divided by `unit`. A shorter run is one stretch.
    pub fn json(&self, unit: f64) -> Value {
        let mean = self.worst_sum as f64 / self.recent.len().max(1) as f64;
        json!({ "mean": mean / unit, "ends_at": self.worst_end })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_worst_stretch_is_the_costliest_600_frames() {
        let mut stretch = WorstStretch::default();
        for tick in 1..=3000 {
            let cost = match tick {
                100 => 900,
                1001..=1600 => 5,
                _ => 2,
            };
            stretch.add(cost, tick);
        }
        assert_eq!(stretch.json(2.0), json!({ "mean": 2.5, "ends_at": 1600 }));
    }
}
