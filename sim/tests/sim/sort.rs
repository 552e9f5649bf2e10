//! The small sorts agree with the standard one.

use grapnel_sim::sort;

#[test]
fn every_length_sorts_as_the_standard_library_does() {
    for len in (0..40).chain([133, 702, 5000]) {
        let items: Vec<(u32, u32)> =
            (0..len).map(|index: u32| (index.wrapping_mul(2_654_435_761) % 97, index)).collect();
        let mut expected = items.clone();
        expected.sort_by_key(|&(key, _)| key);
        assert_eq!(sort::stable_by_key(items.clone(), |&(key, _)| key), expected);

        let mut whole = items;
        sort::by_key(&mut whole, |&item| item);
        assert_eq!(whole, expected);
    }
}
