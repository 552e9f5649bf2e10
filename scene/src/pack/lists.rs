//! A list for each of a run of things, in a blob that is read in place.

use alloc::vec::Vec;

use bytemuck::{Pod, cast_slice};

/// The lists. Its blob has their number, where each starts and where the last ends, and then their items.
#[derive(Clone, Copy)]
pub struct Lists<'a, T> {
    starts: &'a [u32],
    items: &'a [T],
}

impl<'a, T: Pod> Lists<'a, T> {
    /// The blob for `lists`.
    pub fn encode(lists: &[&[T]]) -> Vec<u8> {
        let ends = lists.iter().scan(0, |end, list| {
            *end += list.len() as u32;
            Some(*end)
        });
        let numbers: Vec<u32> = [lists.len() as u32, 0].into_iter().chain(ends).collect();
        [cast_slice::<_, u8>(&numbers), cast_slice(&lists.concat())].concat()
    }

    pub(crate) fn read(blob: &'a [u32]) -> Option<Self> {
        let (&count, rest) = blob.split_first()?;
        let (starts, items) = rest.split_at_checked((count as usize).checked_add(1)?)?;
        Some(Self { starts, items: bytemuck::try_cast_slice(items).ok()? })
    }

    #[inline(always)]
    pub(crate) fn get(&self, list: usize) -> Option<&'a [T]> {
        let &[start, end, ..] = self.starts.get(list..)? else { return None };
        self.items.get(start as usize..end as usize)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn each_list_comes_back(lists in proptest::collection::vec(proptest::collection::vec(any::<[u16; 2]>(), 0..4), 0..6)) {
            let blob = Lists::encode(&lists.iter().map(Vec::as_slice).collect::<Vec<_>>());
            let words: Vec<u32> = bytemuck::pod_collect_to_vec(&blob);
            let read = Lists::<[u16; 2]>::read(&words).unwrap();
            (0..8).for_each(|n| assert_eq!(read.get(n), lists.get(n).map(Vec::as_slice)));
        }
    }
}
