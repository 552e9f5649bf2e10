//! The link, over TCP.

use std::ffi::{CStr, c_char, c_int, c_uint, c_void};
use std::ptr;
use std::time::Duration;

use grapnel_console::link::protocol::tcp::{PORT, Socket};
use grapnel_console::link::{Connector, Identity, Port, System};
use grapnel_runtime::Result;

use crate::platform::CACurrentMediaTime;

const MOST_REQUEST_BYTES: u32 = 16 << 20;
const MOST_KEPT_BYTES: u32 = 48 << 20;

/// `malloc_statistics_t`.
#[repr(C)]
#[derive(Default)]
struct MallocStatistics {
    blocks_in_use: c_uint,
    size_in_use: usize,
    max_size_in_use: usize,
    size_allocated: usize,
}

unsafe extern "C" {
    fn arc4random_buf(bytes: *mut c_void, len: usize);
    fn malloc_zone_statistics(zone: *mut c_void, statistics: *mut MallocStatistics);
    fn sysctlbyname(
        name: *const c_char,
        old: *mut c_void,
        old_len: *mut usize,
        new: *mut c_void,
        new_len: usize,
    ) -> c_int;
}

pub fn open() -> Result<Connector> {
    let mut seed = [0_u8; 16];
    // SAFETY: the length is that of the array.
    unsafe { arc4random_buf(seed.as_mut_ptr().cast(), seed.len()) };
    let identity = Identity {
        model: system_text(c"hw.machine"),
        firmware: format!("iOS build {}", system_text(c"kern.osversion")),
        backend: "gles2".into(),
        most_request_bytes: MOST_REQUEST_BYTES,
        most_kept_bytes: MOST_KEPT_BYTES,
        ..Identity::default()
    };
    let system = System {
        microseconds: || (CACurrentMediaTime() * 1e6) as u64 as u32,
        pause: || std::thread::sleep(Duration::from_millis(1)),
        display_wait: || 0,
        memory: heap_in_use,
        is_pipelined: true,
    };
    Ok(Connector {
        port: Port { listener: Box::new(Socket::on_console()?), seed, identity, system },
        place: format!("at this device's Wi-Fi address, port {PORT}"),
        keeps_backend: false,
        // An app's bundle is signed and read-only.
        program: None,
    })
}

fn system_text(name: &CStr) -> String {
    let mut text = [0_u8; 64];
    let mut len = text.len();
    // SAFETY: the name is terminated, the length is that of the array, and nothing is set.
    unsafe { sysctlbyname(name.as_ptr(), text.as_mut_ptr().cast(), &mut len, ptr::null_mut(), 0) };
    CStr::from_bytes_until_nul(&text).unwrap_or_default().to_string_lossy().into()
}

fn heap_in_use() -> Option<u64> {
    let mut statistics = MallocStatistics::default();
    // SAFETY: it fills one value, and takes a null zone for all of them.
    unsafe { malloc_zone_statistics(ptr::null_mut(), &mut statistics) };
    Some(statistics.size_in_use as u64)
}
