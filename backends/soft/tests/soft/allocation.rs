//! A warm frame leaves the heap alone.

use std::num::NonZeroUsize;

use allocation_counter::measure;

use super::*;

/// Only this thread is counted. Alone it does all the work, and with a helper it also hands the work out.
#[test]
fn warm_frames_allocate_nothing() {
    for threads in [1, 2] {
        let mut device = Device::new(Soft::new().with_threads(NonZeroUsize::new(threads).unwrap()));
        let lists: Vec<_> = (0..12).map(|seed| scenes::frame(seed, &mut device)).collect();
        let mut allocations =
            || measure(|| lists.iter().for_each(|list| assert!(device.submit(list).is_ok()))).count_total;
        assert!(allocations() > 0);
        assert_eq!((0..5).map(|_| allocations()).sum::<u64>(), 0);
    }
}
