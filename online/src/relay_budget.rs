//! Keeps what is relayed within the server's rate limits, beyond which the server would disconnect.

use alloc::collections::BTreeMap;

use crate::PlayerId;

const BYTES_PER_SECOND: u64 = 220_000;
/// A packet counts as at least this long, which keeps their number within the server's limit too.
const LEAST_PACKET_BYTES: u64 = 480;
/// How far sending may run ahead of the steady rate.
const BURST_MICROSECONDS: u64 = 3_000_000;

/// Each time here is when all that has been sent would have gone at the steady rate, in microseconds.
#[derive(Default)]
pub(crate) struct RelayBudget {
    all_sent_at: u64,
    /// The same for each player, at an equal share of the rate.
    share_sent_at: BTreeMap<PlayerId, u64>,
}

impl RelayBudget {
    /// Counts a packet to one of `others` players, or says that it must be dropped.
    ///
    /// A player who has had more than their share gets only the first half of a burst. The rest is kept for the others, whom
    /// one player could otherwise starve by asking for a great deal.
    pub fn admits(&mut self, now_ms: u64, to: PlayerId, others: usize, length: usize) -> bool {
        let now = now_ms * 1000;
        let cost = (length as u64).max(LEAST_PACKET_BYTES) * 1_000_000 / BYTES_PER_SECOND;
        let share_sent_at = self.share_sent_at.entry(to).or_default();
        let own = now.max(*share_sent_at) + cost * others as u64;
        let all = now.max(self.all_sent_at) + cost;
        let is_within_share = own <= now + BURST_MICROSECONDS / 2;
        if all > now + if is_within_share { BURST_MICROSECONDS } else { BURST_MICROSECONDS / 2 } {
            return false;
        }
        self.all_sent_at = all;
        if is_within_share {
            *share_sent_at = own;
        }
        true
    }
}
