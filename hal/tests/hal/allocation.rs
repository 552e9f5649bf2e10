//! How much of a console's small heap the HAL takes.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use super::*;

thread_local!(static ALLOCATED_BYTES: Cell<usize> = const { Cell::new(0) });

struct Counting;

// SAFETY: every call goes on to the system's allocator as it came.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATED_BYTES.set(ALLOCATED_BYTES.get() + layout.size());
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

#[test]
fn encoding_a_texture_makes_no_spare_copy() {
    let levels = [256, 128, 64].map(|side| gradient(Size::new(side, side)));
    for &format in TextureFormat::ALL {
        let before = ALLOCATED_BYTES.get();
        let texture = Texture::encode(format, &levels).unwrap();
        let allocated = ALLOCATED_BYTES.get() - before;
        assert!(allocated < texture.texels.len() * 5 / 4, "{format:?} took {allocated} bytes");
    }
}
