//! The one C function that Rust's standard library needs and a 3DS lacks.
//!
//! `ctru-rs` links a crate of this name for it. That crate has no releases, and its older revisions do not compile
//! against the pinned `ctru-sys`, so this one takes its place.

#![no_std]

use core::ffi::{c_uint, c_void};

/// Fills a buffer from the system's generator, which seeds hash maps. Returns its length, or −1.
///
/// # Safety
/// `buffer` must be valid for `len` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn getrandom(buffer: *mut c_void, len: usize, _flags: c_uint) -> isize {
    // SAFETY: the caller gives the buffer, and the service is used only while it is open.
    unsafe {
        if ctru_sys::psInit() < 0 {
            return -1;
        }
        let status = ctru_sys::PS_GenerateRandomBytes(buffer, len);
        ctru_sys::psExit();
        if status < 0 { -1 } else { len as isize }
    }
}
