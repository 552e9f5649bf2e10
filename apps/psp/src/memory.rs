//! `memcpy` and `memset`, in place of the compiler's.
//!
//! Nearly every call is for a few aligned words, on which the general routines spend more in setting up than in
//! moving. Volatile writes keep the compiler from turning these loops back into calls to themselves.

/// Writes `len` bytes at `to`, from the word or byte that each offset gives.
///
/// # Safety
/// `to` must be valid for `len` bytes.
#[inline(always)]
unsafe fn fill(to: *mut u8, len: usize, word: impl Fn(usize) -> u32, byte: impl Fn(usize) -> u8) {
    let mut at = 0;
    // SAFETY: each write lies below `len`, and words are written only once `to + at` is aligned.
    unsafe {
        let put = |at: usize| to.add(at).cast::<u32>().write_volatile(word(at));
        while !to.add(at).cast::<u32>().is_aligned() && at < len {
            to.add(at).write_volatile(byte(at));
            at += 1;
        }
        for _ in 0..(len - at) / 16 {
            [0, 4, 8, 12].into_iter().for_each(|step| put(at + step));
            at += 16;
        }
        for _ in 0..(len - at) / 4 {
            put(at);
            at += 4;
        }
        (at..len).for_each(|at| to.add(at).write_volatile(byte(at)));
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn memcpy(to: *mut u8, from: *const u8, len: usize) -> *mut u8 {
    // SAFETY: the caller gives `len` bytes at each. A word is read as aligned only if both pointers are.
    unsafe {
        let byte = |at: usize| from.add(at).read();
        if (to.addr() | from.addr()).is_multiple_of(4) {
            fill(to, len, |at| from.add(at).cast::<u32>().read(), byte);
        } else {
            fill(to, len, |at| from.add(at).cast::<u32>().read_unaligned(), byte);
        }
    }
    to
}

#[unsafe(no_mangle)]
unsafe extern "C" fn memset(to: *mut u8, value: i32, len: usize) -> *mut u8 {
    // SAFETY: the caller gives `len` bytes.
    unsafe { fill(to, len, |_| u32::from_ne_bytes([value as u8; 4]), |_| value as u8) };
    to
}
