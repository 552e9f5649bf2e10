//! A warm frame leaves the heap alone.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::num::NonZeroUsize;

use super::*;

thread_local!(static ALLOCATIONS: Cell<usize> = const { Cell::new(0) });

struct Counting;

// SAFETY: every call goes on to the system's allocator as it came.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller's contract is the same.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: the caller's contract is the same.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

/// Only this thread is counted. Alone it does all the work, and with a helper it also hands the work out.
#[test]
fn warm_frames_allocate_nothing() {
    for threads in [1, 2] {
        let mut device = Device::new(Soft::new().with_threads(NonZeroUsize::new(threads).unwrap()));
        let lists: Vec<_> = (0..12).map(|seed| scenes::frame(seed, &mut device)).collect();
        let mut allocations = || {
            let before = ALLOCATIONS.get();
            lists.iter().for_each(|list| assert!(device.submit(list).is_ok()));
            ALLOCATIONS.get() - before
        };
        assert!(allocations() > 0);
        assert_eq!((0..5).map(|_| allocations()).sum::<usize>(), 0);
    }
}
