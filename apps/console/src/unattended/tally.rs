//! The mean and the greatest of one figure over a run.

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
