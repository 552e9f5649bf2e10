//! Picks: their rules and their arithmetic.

use grapnel_hal::*;
use proptest::prelude::*;

use crate::{every_command, seeded};

/// Submits a list in which `picks` come before the command at `place`.
fn submit(features: Features, place: usize, picks: &[Pick]) -> Result<CommandList> {
    let mut device = Device::new(Recorder::like(&Capabilities { features, ..Capabilities::full("") }));
    let mut list = every_command(&mut device);
    list.picks(picks.iter().copied());
    list.commands[place..].rotate_right(1);
    device.submit(&list).map(|_| list)
}

const ONE: Pick = Pick { first: 0, bits: 1 };

#[test]
fn picks_belong_to_the_next_draw_alone() {
    let list = submit(Features::all(), 3, &[ONE]).unwrap();
    let (_, draws) = list.passes().next().unwrap().styled_views().next().unwrap();
    assert_eq!(draws.map(|(.., picks)| picks).collect::<Vec<_>>(), [None, Some(&[ONE][..]), None]);
    assert!(list.to_string().contains("picks    1 triangles for the next draw"));
}

#[test]
fn each_broken_rule_is_named() {
    let all = Features::all();
    let cases: [(_, _, &[Pick], _); 7] = [
        (all - Features::PICKS, 3, &[ONE], "the backend lacks PICKS"),
        (all, 1, &[ONE], "command 1 (picks): out of order"),
        (all, 2, &[ONE], "cells with no ranges"),
        (all, 4, &[ONE], "command 5 (geometry): picks must be followed"),
        (all, 3, &[ONE, ONE], "must start after"),
        (all, 3, &[Pick { first: 0, bits: 2 }], "2 triangles are needed and there are 1"),
        (all, 3, &[Pick { first: u32::MAX, bits: u32::MAX }], "triangles are needed"),
    ];
    for (features, place, picks, words) in cases {
        let error = submit(features, place, picks).unwrap_err().to_string();
        assert!(error.contains(words), "{error} should say {words}");
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn gathering_a_batch_copies_its_picked_triangles(bits: [u32; 3], run in 0..=32u32, first in 0..110u32, count in 0..110u32) {
        // Random bits seldom have the long runs that are copied together.
        let run = (!u32::MAX.unbounded_shl(run)).rotate_left(first);
        let picks = [0, 1, 2].map(|n| Pick { first: 5 + 33 * n, bits: bits[n as usize] | run });
        let batch = IndexRange { first: first * 3, count: count * 3 };
        let (indices, mut out): (Vec<u16>, _) = ((0..330).collect(), [0; 288]);
        let len = Pick::gather(picks.map(|pick| pick.within(batch)), &indices, &mut out);
        let is_picked = |index: &u16| {
            let bit = |pick: &Pick| pick.bits.checked_shr((u32::from(*index) / 3).wrapping_sub(pick.first));
            batch.range().contains(&(*index).into()) && picks.iter().any(|pick| bit(pick).unwrap_or(0) & 1 == 1)
        };
        prop_assert_eq!(&out[..len], indices.into_iter().filter(is_picked).collect::<Vec<_>>());
    }
}
