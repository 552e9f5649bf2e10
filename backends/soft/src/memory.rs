//! Large buffers that are read or written out of order.

/// The size of a huge page on x86-64, and on 64-bit ARM with small pages of 4 KiB.
#[cfg(target_os = "linux")]
const HUGE_PAGE: usize = 2 << 20;

/// Asks for huge pages under memory that has not been touched yet, where the system gives them only on request.
/// The processor then spends less time translating addresses.
pub fn prefer_huge_pages<T>(_memory: &mut [T]) {
    #[cfg(target_os = "linux")]
    {
        let bytes = size_of_val(_memory);
        let start = _memory.as_mut_ptr().cast::<u8>();
        let skipped = start.addr().next_multiple_of(HUGE_PAGE) - start.addr();
        let len = bytes.saturating_sub(skipped) / HUGE_PAGE * HUGE_PAGE;
        // SAFETY: the advice changes no contents, and the range is empty or lies inside `_memory`.
        unsafe { libc::madvise(start.wrapping_add(skipped).cast(), len, libc::MADV_HUGEPAGE) };
    }
}
