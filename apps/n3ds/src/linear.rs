//! Linear memory, which the GPU and the sound hardware can read.

use grapnel_citro3d::LINEAR_ALIGN;
use grapnel_hal::{Bytes, BytesOwner};

/// Items on a 128-byte boundary.
///
/// libctru's allocator has no lock, and its own libraries call it from the main thread. So on any other thread
/// there is no linear memory to be had, and a block that is dropped there is never freed.
pub struct Linear<T>(*mut [T]);

// SAFETY: it owns its items, as a `Box` does, and only the main thread calls the allocator.
unsafe impl<T: Send> Send for Linear<T> {}
// SAFETY: a shared `Linear` gives only shared items.
unsafe impl<T: Sync> Sync for Linear<T> {}

fn on_main_thread() -> bool {
    // SAFETY: it takes nothing. Only the main thread has no handle.
    unsafe { ctru_sys::threadGetCurrent() }.is_null()
}

impl<T: Copy + Default> Linear<T> {
    pub fn new(len: usize) -> Option<Self> {
        const { assert!(align_of::<T>() <= LINEAR_ALIGN as usize) };
        if !on_main_thread() {
            return None;
        }
        // SAFETY: it takes no pointers, and this is the main thread.
        let start = unsafe { ctru_sys::linearAlloc(len.checked_mul(size_of::<T>())?.max(1)) }.cast::<T>();
        (!start.is_null()).then(|| {
            // SAFETY: the block holds `len` items.
            (0..len).for_each(|place| unsafe { start.add(place).write(T::default()) });
            Self(std::ptr::slice_from_raw_parts_mut(start, len))
        })
    }

    pub fn items(&mut self) -> &mut [T] {
        // SAFETY: `new` filled it, and it is borrowed through `self`.
        unsafe { &mut *self.0 }
    }
}

impl<T> Drop for Linear<T> {
    fn drop(&mut self) {
        if on_main_thread() {
            // SAFETY: it came from `linearAlloc`, and this is the main thread.
            unsafe { ctru_sys::linearFree(self.0.cast()) };
        }
    }
}

// SAFETY: the block never moves, and this is its only owner.
unsafe impl BytesOwner for Linear<u8> {
    fn bytes(&self) -> &[u8] {
        // SAFETY: as in `items`.
        unsafe { &*self.0 }
    }

    fn bytes_mut(&mut self) -> &mut [u8] {
        self.items()
    }
}

/// `len` bytes, or else how many are free.
pub fn allocate(len: usize) -> Result<Bytes, usize> {
    Linear::new(len).map(Bytes::new).ok_or_else(|| ctru::linear::LinearAllocator::free_space() as usize)
}

/// Writes `items` back from the data cache, and drops them from it.
pub fn write_back<T>(items: &[T]) {
    // SAFETY: the range is a live slice.
    _ = unsafe { ctru_sys::GSPGPU_FlushDataCache(items.as_ptr().cast(), size_of_val(items) as u32) };
}
