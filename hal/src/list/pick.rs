//! Scattered triangles of a mesh, drawn in one call.

use bytemuck::{Pod, Zeroable};
use serde::{Deserialize, Serialize};

use super::IndexRange;

/// Some of 32 consecutive triangles of a mesh.
///
/// [`Command::Picks`](super::Command::Picks) gives the view's next draw a run of these, in place of its whole
/// mesh or of its ranges, which must be empty. They are in rising order, and name no triangle twice.
/// A backend [gathers](Self::gather) their indices into the frame's memory, and draws those in one call, or in
/// one for each batch of bones.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable, Serialize, Deserialize)]
#[repr(C)]
pub struct Pick {
    /// The triangle that the lowest bit stands for. Triangles keep their numbers in every layout.
    pub first: u32,
    /// A bit for each triangle, set if it is drawn.
    pub bits: u32,
}

impl Pick {
    /// How many triangles `picks` draw.
    pub fn count(picks: &[Self]) -> u32 {
        picks.iter().map(|pick| pick.bits.count_ones()).sum()
    }

    /// The numbers of its triangles.
    #[inline]
    pub fn triangles(self) -> impl Iterator<Item = u32> {
        let mut bits = self.bits;
        core::iter::from_fn(move || {
            let next = (bits != 0).then(|| self.first + bits.trailing_zeros());
            bits &= bits.wrapping_sub(1);
            next
        })
    }

    /// Those of its triangles that lie in `range`, such as one batch's.
    #[inline]
    pub fn within(self, range: IndexRange) -> Self {
        let from = |index: u32| u32::MAX.unbounded_shl((index / 3).saturating_sub(self.first));
        Self { bits: self.bits & from(range.first) & !from(range.first + range.count), ..self }
    }

    /// [`Self::within`] for each of a draw's picks that comes near `range`.
    pub fn all_within(picks: &[Self], range: IndexRange) -> impl ExactSizeIterator<Item = Self> + Clone {
        let before = |index: u32| picks.partition_point(|pick| pick.first < index / 3);
        let near = before(range.first.saturating_sub(3 * u32::BITS))..before(range.first + range.count);
        picks[near].iter().map(move |pick| pick.within(range))
    }

    /// Copies the picked triangles of a mesh's `indices` to the start of `out`, which has room for them, and
    /// returns how many indices that is. It may write over the rest of `out`.
    #[inline]
    pub fn gather(picks: impl IntoIterator<Item = Self>, indices: &[u16], out: &mut [u16]) -> usize {
        let (triangles, mut out) = (indices.as_chunks::<3>().0, out.as_chunks_mut().0);
        let room = out.len();
        for pick in picks {
            match triangles.get(pick.first as usize..).and_then(<[_]>::first_chunk::<32>) {
                // With no instruction that finds a set bit, a routine for each pattern of four is twice as quick.
                Some(window) if cfg!(target_arch = "mips") => {
                    let mut bits = pick.bits;
                    for four in window.as_chunks().0 {
                        macro_rules! by_pattern {
                            ($($pattern:literal)*) => {
                                match bits & 15 { $($pattern => copy_some::<$pattern>(four, &mut out),)* _ => {} }
                            };
                        }
                        by_pattern!(1 2 3 4 5 6 7 8 9 10 11 12 13 14 15);
                        bits >>= 4;
                    }
                }
                _ if let Some(count) = copy_runs(pick, triangles, out) => {
                    out = &mut core::mem::take(&mut out)[count..];
                }
                _ => pick.triangles().for_each(|triangle| {
                    *out.split_off_first_mut().expect(ROOM) = triangles[triangle as usize];
                }),
            }
        }
        (room - out.len()) * 3
    }
}

const ROOM: &str = "room for every triangle";

/// Copies a pick's triangles to the start of `out`, up to eight neighbours at a time, and returns how many they are.
/// `None` if the CPU has no vectors, or if there is no room to read and write past the last of them.
#[inline(always)]
fn copy_runs(pick: Pick, triangles: &[[u16; 3]], out: &mut [[u16; 3]]) -> Option<usize> {
    const RUN: usize = 8;
    if !cfg!(any(target_feature = "neon", target_feature = "sse2")) {
        return None;
    }
    let from = triangles.get(pick.first as usize..)?.first_chunk::<{ 32 + RUN }>()?;
    let to = out.first_chunk_mut::<{ 32 + RUN }>()?;
    let (mut bits, mut count) = (pick.bits, 0);
    while bits != 0 {
        let start = bits.trailing_zeros();
        let len = (!(bits >> start) | 1 << RUN).trailing_zeros();
        to[count % 32..][..RUN].copy_from_slice(&from[start as usize..][..RUN]);
        count += len as usize;
        bits &= u32::MAX << start << len;
    }
    Some(count)
}

/// Copies the triangles that `BITS` name to the start of `out`, and moves past them.
#[inline(always)]
fn copy_some<const BITS: u32>(four: &[[u16; 3]; 4], out: &mut &mut [[u16; 3]]) {
    let room = out.split_off_mut(..BITS.count_ones() as usize).expect(ROOM);
    for bit in 0..4 {
        if BITS >> bit & 1 == 1 {
            room[(BITS & !(!0 << bit)).count_ones() as usize] = four[bit];
        }
    }
}
