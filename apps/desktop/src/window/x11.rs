//! What happens when the X server goes away.

use std::ffi::c_int;

use x11_dl::xlib::{Display, Xlib};

/// Makes a lost connection exit as any other failure to run does. Xlib's own handler exits with 1.
pub fn report_lost_server() {
    // Without the library, no window is an X window.
    if let Ok(xlib) = Xlib::open() {
        // SAFETY: the handler has the signature that Xlib asks for, and does not return or unwind.
        unsafe { (xlib.XSetIOErrorHandler)(Some(on_io_error)) };
    }
}

extern "C" fn on_io_error(_: *mut Display) -> c_int {
    eprintln!("error: the connection to the X server was lost");
    std::process::exit(crate::command_line::COULD_NOT_RUN.into())
}
