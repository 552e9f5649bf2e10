//! The link, over TCP.

use std::ffi::{CStr, c_int};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::time::Duration;
use std::{mem, ptr};

use ctru::services::cfgu::{Cfgu, SystemModel};
use ctru::services::soc::Soc;
use grapnel_console::link::protocol::tcp::Socket;
use grapnel_console::link::{Connector, Identity, Port, ProgramFile, System};
use grapnel_n3ds_core::TICKS_PER_SECOND;
use grapnel_runtime::anyhow::anyhow;
use grapnel_runtime::{Info, Result};

/// An Old 3DS has a heap of 24 MiB, which also holds a request beside its decoded copy.
const MOST_REQUEST_BYTES: u32 = 3 << 20;
const MOST_KEPT_BYTES: u32 = 12 << 20;

static DISPLAY_WAIT: AtomicU32 = AtomicU32::new(0);

/// newlib's `struct mallinfo`, of whose ten numbers the eighth is the bytes in use.
#[repr(C)]
struct HeapInfo([usize; 10]);

unsafe extern "C" {
    safe fn mallinfo() -> HeapInfo;
    safe fn atexit(callback: extern "C" fn()) -> c_int;
    /// libctru sets it before `main`.
    safe static __ctru_linear_heap_size: u32;
}

pub fn open(game: &Info) -> Result<Connector> {
    extern "C" fn close_network() {
        // SAFETY: `main` has returned, and closed every socket.
        _ = unsafe { ctru_sys::socExit() };
    }
    let network = Soc::new().map_err(|error| anyhow!("the network does not start: {error}"))?;
    let address = network.host_address();
    // The service must outlast every socket.
    mem::forget(network);
    atexit(close_network);

    // SAFETY: they take nothing.
    let (date, ticks) = unsafe { (ctru_sys::osGetTime(), ctru_sys::svcGetSystemTick()) };
    let seed = (u128::from(date) << 64 | u128::from(ticks)).to_le_bytes();
    let identity = Identity {
        model: model().into(),
        firmware: firmware(),
        backend: "citro3d".into(),
        most_request_bytes: MOST_REQUEST_BYTES,
        most_kept_bytes: MOST_KEPT_BYTES,
        ..Identity::default()
    };
    let system = System {
        microseconds,
        pause: || std::thread::sleep(Duration::from_millis(1)),
        display_wait: || DISPLAY_WAIT.load(Relaxed),
        memory,
        is_pipelined: true,
    };
    Ok(Connector {
        port: Port { listener: Box::new(Socket::on_console()?), seed, identity, system },
        place: if address.is_unspecified() {
            "once Wi-Fi is connected".into()
        } else {
            format!("at {address}")
        },
        keeps_backend: false,
        program: Some(ProgramFile {
            name: format!("{}.3dsx", game.id),
            magic: b"3DSX",
            set_open: mount_romfs,
        }),
    })
}

pub fn microseconds() -> u32 {
    // SAFETY: it takes nothing.
    let ticks = unsafe { ctru_sys::svcGetSystemTick() };
    (u128::from(ticks) * 1_000_000 / u128::from(TICKS_PER_SECOND)) as u32
}

/// Counts the time since `start` as spent waiting for the display.
pub fn count_display_wait(start: u32) {
    DISPLAY_WAIT.fetch_add(microseconds().wrapping_sub(start), Relaxed);
}

/// The bytes in use of the ordinary heap and of linear memory.
fn memory() -> Option<u64> {
    // SAFETY: it takes nothing.
    let linear = __ctru_linear_heap_size - unsafe { ctru_sys::linearSpaceFree() };
    Some(mallinfo().0[7] as u64 + u64::from(linear))
}

fn model() -> &'static str {
    match Cfgu::new().and_then(|settings| settings.model()) {
        Ok(SystemModel::Old3DS) => "3DS",
        Ok(SystemModel::Old3DSXL) => "3DS XL",
        Ok(SystemModel::Old2DS) => "2DS",
        Ok(SystemModel::New3DS) => "New 3DS",
        Ok(SystemModel::New3DSXL) => "New 3DS XL",
        Ok(SystemModel::New2DSXL) => "New 2DS XL",
        Err(_) => "3DS of unknown model",
    }
}

fn firmware() -> String {
    let mut text = [0_u8; 32];
    // SAFETY: the length is that of the array, and the other two results are optional. A failure leaves it empty.
    _ = unsafe {
        ctru_sys::osGetSystemVersionDataString(
            ptr::null_mut(),
            ptr::null_mut(),
            text.as_mut_ptr().cast(),
            text.len() as u32,
        )
    };
    CStr::from_bytes_until_nul(&text).unwrap_or_default().to_string_lossy().into()
}

/// The RomFS is inside the program's file, which cannot be renamed while that is open.
fn mount_romfs(is_mounted: bool) {
    let name = c"romfs".as_ptr();
    // SAFETY: the name is terminated, and no file of the RomFS is open between two frames.
    _ = unsafe { if is_mounted { ctru_sys::romfsMountSelf(name) } else { ctru_sys::romfsUnmount(name) } };
}
