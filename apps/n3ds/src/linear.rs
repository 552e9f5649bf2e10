//! Linear memory, which the GPU and the sound hardware can read.

use grapnel_hal::{Bytes, Storage};

/// Items on a 128-byte boundary.
pub struct Linear<T>(*mut [T]);

// SAFETY: it owns its memory. libctru's allocator has no lock, but this program has one thread.
unsafe impl<T> Send for Linear<T> {}
// SAFETY: as above.
unsafe impl<T> Sync for Linear<T> {}

impl<T: Copy + Default> Linear<T> {
    pub fn new(len: usize) -> Option<Self> {
        // SAFETY: it takes no pointers.
        let start = unsafe { ctru_sys::linearAlloc(len.max(1).checked_mul(size_of::<T>())?) }.cast::<T>();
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
        // SAFETY: it came from `linearAlloc`.
        unsafe { ctru_sys::linearFree(self.0.cast()) };
    }
}

impl Storage for Linear<u8> {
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
