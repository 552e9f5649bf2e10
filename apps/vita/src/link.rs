//! The link, over TCP. newlib starts the network libraries when the first socket is made.

use std::ffi::{CStr, c_char};
use std::mem;
use std::time::Duration;

use grapnel_console::link::protocol::tcp::Socket;
use grapnel_console::link::{Connector, Identity, Port, System};
use grapnel_runtime::Result;
use grapnel_runtime::anyhow::ensure;
use vitasdk_sys::*;

const MOST_REQUEST_BYTES: u32 = 16 << 20;
const MOST_KEPT_BYTES: u32 = 64 << 20;

/// newlib's `struct mallinfo`, of whose ten numbers the eighth is the bytes in use.
#[repr(C)]
struct HeapInfo([usize; 10]);

unsafe extern "C" {
    safe fn mallinfo() -> HeapInfo;
}

pub fn open() -> Result<Connector> {
    let listener = Box::new(Socket::on_console()?);
    let mut seed = [0_u8; 16];
    // SAFETY: the length is that of the array, and under the 64 bytes that the call allows.
    let status = unsafe { sceKernelGetRandomNumber(seed.as_mut_ptr().cast(), seed.len() as u32) };
    ensure!(status >= 0, "the system gives no random numbers: {status:#010x}");
    // SAFETY: it takes nothing.
    let is_television = unsafe { sceKernelGetModelForCDialog() } == SCE_KERNEL_MODEL_VITATV as i32;
    let identity = Identity {
        model: if is_television { "PlayStation TV" } else { "PS Vita" }.into(),
        firmware: firmware(),
        backend: "gxm".into(),
        most_request_bytes: MOST_REQUEST_BYTES,
        most_kept_bytes: MOST_KEPT_BYTES,
        ..Identity::default()
    };
    let system = System {
        // SAFETY: it takes nothing.
        microseconds: || unsafe { sceKernelGetProcessTimeLow() },
        pause,
        // The link spaces its frames, so the display's queue always has room.
        display_wait: || 0,
        memory: || Some(mallinfo().0[7] as u64),
        is_pipelined: true,
    };
    Ok(Connector {
        port: Port { listener, seed, identity, system },
        place: address().map_or_else(|| "once Wi-Fi is connected".into(), |address| format!("at {address}")),
        keeps_backend: true,
        // A game may not write to its own installation.
        program: None,
    })
}

/// No button is pressed while the desk has the screen, so this also keeps the console awake.
fn pause() {
    // SAFETY: it takes no pointers.
    unsafe { sceKernelPowerTick(SCE_KERNEL_POWER_TICK_DEFAULT) };
    std::thread::sleep(Duration::from_millis(1));
}

fn firmware() -> String {
    let size = size_of::<SceKernelSystemSwVersion>() as u32;
    let mut version = SceKernelSystemSwVersion { size, versionString: [0; 28], version: 0, unk_24: 0 };
    // SAFETY: it fills one value, whose size it is told.
    unsafe { sceKernelGetSystemSwVersion(&mut version) };
    text(&version.versionString)
}

fn address() -> Option<String> {
    // SAFETY: every field of the union is plain bytes, and the call fills one union.
    unsafe {
        let mut info: SceNetCtlInfo = mem::zeroed();
        (sceNetCtlInetGetInfo(SCE_NETCTL_INFO_GET_IP_ADDRESS as i32, &mut info) >= 0)
            .then(|| text(&info.ip_address))
    }
}

fn text(characters: &[c_char]) -> String {
    let bytes: Vec<u8> = characters.iter().flat_map(|character| character.to_ne_bytes()).collect();
    CStr::from_bytes_until_nul(&bytes).unwrap_or_default().to_string_lossy().into()
}
