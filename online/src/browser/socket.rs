//! The lobby's WebSocket.

use alloc::boxed::Box;
use alloc::format;

use grapnel_protocol::{LOBBY_PATH, MOST_MESSAGE_BYTES};
use wasm_bindgen::prelude::*;

use super::bindings::{Listener, Object, clear_interval, set_interval, window};
use super::{Shared, message_bytes, send_bytes};
use crate::platform::{CONNECTION_LOST, Frame, Handle, Report};

/// A hidden page gets no frames, so its game stands still. This leaves time for a glance at another tab.
const MOST_HIDDEN_SECONDS: u32 = 3;

pub struct Socket {
    pub handle: Handle,
    socket: Object,
    _listeners: [Listener; 3],
    timer: Option<(u32, Closure<dyn FnMut()>)>,
}

impl Socket {
    pub fn open(shared: &Shared, site: &str, handle: Handle) -> Option<Self> {
        let url = format!("{}{LOBBY_PATH}", site.trim_end_matches('/')).replacen("http", "ws", 1);
        let socket = Object::new("WebSocket", &url.into())?;
        socket.set("binaryType", "arraybuffer");
        let listen = |name, read: fn(Handle, Object) -> Option<Report>| {
            let shared = shared.clone();
            socket.listen(name, move |event| {
                if !read(handle, event.clone()).is_some_and(|report| shared.report(report)) {
                    event.get("target").close();
                }
            })
        };
        let listeners = [
            listen("open", |handle, _| Some(Report::SocketOpened(handle))),
            listen("message", |handle, event| Some(Report::Frame(handle, read_frame(&event)?))),
            listen("close", |handle, event| {
                // A close that this side began is not the server's word that the player has left.
                let code = event.get("code").as_f64().map(|code| code as u16).filter(|code| *code != 1000);
                Some(Report::SocketClosed(handle, code.unwrap_or(CONNECTION_LOST)))
            }),
        ];
        Some(Self { handle, socket, _listeners: listeners, timer: None })
    }

    pub fn send(&self, frame: &Frame) {
        match frame {
            Frame::Text(text) => _ = self.socket.send(&text.into()),
            Frame::Binary(bytes) => send_bytes(&self.socket, bytes),
        }
    }

    /// A hidden page's timers still run once a second, for its first five minutes.
    pub fn close_when_hidden(&mut self) {
        let socket = self.socket.clone();
        let mut seconds = 0;
        let count = move || {
            seconds = if window().get("document").get("hidden").is_truthy() { seconds + 1 } else { 0 };
            if seconds > MOST_HIDDEN_SECONDS {
                socket.close();
            }
        };
        self.timer.get_or_insert_with(|| {
            let closure = Closure::wrap(Box::new(count) as Box<dyn FnMut()>);
            (set_interval(closure.as_ref().unchecked_ref(), 1000), closure)
        });
    }
}

fn read_frame(event: &Object) -> Option<Frame> {
    let data = event.get("data");
    match data.dyn_ref::<js_sys::JsString>() {
        Some(text) => (text.length() as usize <= 2 * MOST_MESSAGE_BYTES).then(|| Frame::Text(text.into())),
        None => message_bytes(event).map(Frame::Binary),
    }
}

impl Drop for Socket {
    fn drop(&mut self) {
        self.socket.close();
        if let Some((timer, _)) = &self.timer {
            clear_interval(*timer);
        }
    }
}
