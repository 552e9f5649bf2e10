//! `memcpy` and `memset`, in place of the compiler's.
//!
//! Nearly every call is for a few aligned words, on which the general routines spend more in setting up than in
//! moving. Volatile writes keep the compiler from turning these loops back into calls to themselves.

/// Writes `len` bytes at `to`, from the word or byte that each of their addresses gives.
///
/// # Safety
/// `to` must be valid for `len` bytes.
#[inline(always)]
unsafe fn fill(to: *mut u8, len: usize, word: impl Fn(*mut u8) -> u32, byte: impl Fn(*mut u8) -> u8) {
    // SAFETY: each write lies before `end`, and words are written only once `at` is aligned.
    unsafe {
        let (mut at, end) = (to, to.add(len));
        let put = |at: *mut u8| at.cast::<u32>().write_volatile(word(at));
        while !at.cast::<u32>().is_aligned() && at != end {
            core::hint::cold_path();
            at.write_volatile(byte(at));
            at = at.add(1);
        }
        let rest = end.offset_from_unsigned(at);
        let (blocks_end, words_end) = (end.sub(rest % 32), end.sub(rest % 4));
        while at != blocks_end {
            [0, 4, 8, 12, 16, 20, 24, 28].into_iter().for_each(|step| put(at.add(step)));
            at = at.add(32);
        }
        while at != words_end {
            put(at);
            at = at.add(4);
        }
        while at != end {
            at.write_volatile(byte(at));
            at = at.add(1);
        }
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn memcpy(to: *mut u8, from: *const u8, len: usize) -> *mut u8 {
    // SAFETY: the caller gives `len` bytes at each. A word is read as aligned only if both pointers are.
    unsafe {
        let source = |at: *mut u8| from.add(at.offset_from_unsigned(to));
        let byte = |at| source(at).read();
        if (to.addr() | from.addr()).is_multiple_of(4) {
            fill(to, len, |at| source(at).cast::<u32>().read(), byte);
        } else {
            fill(to, len, |at| source(at).cast::<u32>().read_unaligned(), byte);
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
