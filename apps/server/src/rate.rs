//! Token buckets, and counts of what is open at once.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use crate::refusal::Refusal;

/// Allows `burst` at once, and then one each `period`.
#[derive(Clone, Copy)]
pub struct Rate {
    pub burst: u32,
    pub period: Duration,
}

impl Rate {
    pub const fn per_second(count: u32, burst: u32) -> Self {
        Self { burst, period: Duration::from_nanos(1_000_000_000 / count as u64) }
    }
}

/// A token bucket, kept as the time at which it will be full again.
#[derive(Clone, Copy)]
pub struct Bucket {
    rate: Rate,
    full_at: Instant,
}

impl Bucket {
    pub fn new(rate: Rate, now: Instant) -> Self {
        Self { rate, full_at: now }
    }

    /// Takes all of `count` tokens, or none.
    pub fn take(&mut self, count: u32, now: Instant) -> Result<(), Refusal> {
        let full_at = self.full_at.max(now) + self.rate.period * count;
        let wait = (full_at - now).saturating_sub(self.rate.period * self.rate.burst);
        if !wait.is_zero() {
            return Err(Refusal::TooFast(wait));
        }
        self.full_at = full_at;
        Ok(())
    }
}

/// A bucket for each key.
pub struct Buckets<Key> {
    rate: Rate,
    buckets: Mutex<HashMap<Key, Bucket>>,
}

impl<Key: Eq + Hash> Buckets<Key> {
    pub fn new(rate: Rate) -> Self {
        Self { rate, buckets: Mutex::default() }
    }

    pub fn take(&self, key: Key) -> Result<(), Refusal> {
        let now = Instant::now();
        self.buckets.lock().unwrap().entry(key).or_insert(Bucket::new(self.rate, now)).take(1, now)
    }

    /// Counts only a wrong guess, but refuses a right one too while there are no tokens, so that it tells nothing.
    pub fn guess(&self, key: Key, is_right: bool) -> Result<(), Refusal> {
        if !is_right {
            return self.take(key);
        }
        let copy = self.buckets.lock().unwrap().get(&key).copied();
        copy.map_or(Ok(()), |mut copy| copy.take(1, Instant::now()))
    }

    pub fn forget_idle(&self) {
        let now = Instant::now();
        self.buckets.lock().unwrap().retain(|_, bucket| bucket.full_at > now);
    }
}

/// How many things each key has open.
pub struct Counts<Key> {
    most: u32,
    counts: Arc<Mutex<HashMap<Key, u32>>>,
}

/// Is counted until it is dropped.
pub struct Counted<Key: Eq + Hash> {
    key: Key,
    counts: Arc<Mutex<HashMap<Key, u32>>>,
}

impl<Key: Copy + Eq + Hash> Counts<Key> {
    pub fn new(most: u32) -> Self {
        Self { most, counts: Arc::default() }
    }

    pub fn open(&self, key: Key) -> Option<Counted<Key>> {
        let mut counts = self.counts.lock().unwrap();
        let count = counts.get(&key).map_or(1, |count| count + 1);
        (count <= self.most).then(|| {
            counts.insert(key, count);
            Counted { key, counts: self.counts.clone() }
        })
    }
}

impl<Key: Eq + Hash> Drop for Counted<Key> {
    fn drop(&mut self) {
        let mut counts = self.counts.lock().unwrap();
        match counts.get_mut(&self.key) {
            Some(count) if *count > 1 => *count -= 1,
            _ => drop(counts.remove(&self.key)),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn a_bucket_gives_its_burst_and_its_rate_and_no_more(
            steps in prop::collection::vec((0..300u64, 1..=20u32), 0..100),
        ) {
            let mut now = Instant::now();
            let mut bucket = Bucket::new(Rate::per_second(10, 20), now);
            let mut hundredths = 2000;
            for (pause, count) in steps {
                now += Duration::from_millis(pause);
                hundredths = (hundredths + pause).min(2000);
                let cost = u64::from(count) * 100;
                if cost <= hundredths {
                    prop_assert_eq!(bucket.take(count, now), Ok(()));
                    hundredths -= cost;
                } else {
                    let wait = Duration::from_millis(cost - hundredths);
                    prop_assert_eq!(bucket.take(count, now), Err(Refusal::TooFast(wait)));
                }
            }
        }
    }
}
