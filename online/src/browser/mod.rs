//! The browser's platform: `fetch`, `WebSocket` and `RTCPeerConnection`, to the page's own server.

mod bindings;
mod requests;
mod rtc;
mod socket;

use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use alloc::format;
use alloc::rc::Rc;
use alloc::string::String;
use core::cell::RefCell;

use grapnel_runtime::Host;
use js_sys::{ArrayBuffer, Uint8Array};
use wasm_bindgen::JsCast;

use self::bindings::{Object, ignore, window};
use self::rtc::Connection;
use self::socket::Socket;
use crate::Error;
use crate::platform::{CONNECTION_LOST, Command, Handle, Inbox, Platform, Report, Secret};

/// Packets are dropped while this much waits to go on a socket or a data channel.
const MOST_BUFFERED_BYTES: f64 = 256_000.0;

/// The page's URL parameter of this name. The server is never one: a link must not choose where a password goes.
pub fn option(_: &Host, name: &str) -> Option<String> {
    Object::new("URLSearchParams", &window().get("location").get("search"))?.parameter(name)
}

pub fn platform(_server: Option<&str>) -> Result<Box<dyn Platform>, Error> {
    let origin = window().get("location").get("origin").as_string().unwrap_or_default();
    let site = format!("{origin}/");
    Ok(Box::new(Browser { site, shared: Shared::default(), socket: None, directs: BTreeMap::new() }))
}

/// A phone has a sheet for sharing, and any other browser the clipboard. Neither is there on a page without TLS.
pub fn share(link: &str) -> bool {
    let navigator = window().get("navigator");
    let is_touched = navigator.get("maxTouchPoints").is_truthy();
    let shared =
        is_touched.then(|| navigator.share(&Object::from_json(&serde_json::json!({ "url": link }))).ok());
    shared.flatten().or_else(|| navigator.get("clipboard").write_text(link).ok()).map(ignore).is_some()
}

/// Where the browser's callbacks put their reports.
#[derive(Clone, Default)]
struct Shared(Rc<RefCell<Inbox>>);

impl Shared {
    fn report(&self, report: Report) -> bool {
        self.0.borrow_mut().push(report)
    }
}

/// The bytes of a binary message's event, unless there are more than any packet has.
fn message_bytes(event: &Object) -> Option<alloc::vec::Vec<u8>> {
    let buffer: ArrayBuffer = event.get("data").dyn_into().ok()?;
    (buffer.byte_length() as usize <= grapnel_protocol::MOST_MESSAGE_BYTES)
        .then(|| Uint8Array::new(&buffer).to_vec())
}

fn send_bytes(target: &Object, bytes: &[u8]) {
    if target.buffered_amount() < MOST_BUFFERED_BYTES {
        _ = target.send(&Uint8Array::from(bytes));
    }
}

/// A secret's storage and its key there. Each tab has its own `sessionStorage`, which outlasts a reload.
fn place(secret: Secret) -> (Object, &'static str) {
    match secret {
        Secret::Session => (window().get("localStorage"), "grapnel-online:session"),
        Secret::Ticket => (window().get("sessionStorage"), "grapnel-online:ticket"),
    }
}

struct Browser {
    site: String,
    shared: Shared,
    socket: Option<Socket>,
    directs: BTreeMap<Handle, Connection>,
}

impl Browser {
    fn with_socket(&mut self, handle: Handle, act: impl FnOnce(&mut Socket)) {
        if let Some(socket) = self.socket.as_mut().filter(|socket| socket.handle == handle) {
            act(socket);
        }
    }

    fn with_direct(&self, handle: Handle, act: impl FnOnce(&Connection)) {
        if let Some(connection) = self.directs.get(&handle) {
            act(connection);
        }
    }
}

impl Platform for Browser {
    fn now(&self) -> u64 {
        bindings::now() as u64
    }

    fn random(&mut self) -> u32 {
        (js_sys::Math::random() * f64::from(u32::MAX)) as u32
    }

    fn site(&self) -> &str {
        &self.site
    }

    fn run(&mut self, command: Command) {
        match command {
            Command::Request(handle, request) => requests::send(self.shared.clone(), handle, request),
            Command::OpenSocket(handle) => {
                self.socket = Socket::open(&self.shared, &self.site, handle);
                if self.socket.is_none() {
                    self.shared.report(Report::SocketClosed(handle, CONNECTION_LOST));
                }
            }
            Command::SendFrame(handle, frame) => self.with_socket(handle, |socket| socket.send(&frame)),
            Command::CloseWhenIdle(handle) => self.with_socket(handle, Socket::close_when_hidden),
            Command::OpenDirect { handle, ice_servers, offer } => {
                match Connection::open(&self.shared, handle, &ice_servers, offer) {
                    Some(connection) => _ = self.directs.insert(handle, connection),
                    None => _ = self.shared.report(Report::DirectClosed(handle)),
                }
            }
            Command::AcceptAnswer(handle, answer) => self.with_direct(handle, |it| it.accept_answer(&answer)),
            Command::AddCandidate(handle, text) => self.with_direct(handle, |it| it.add_candidate(&text)),
            Command::SendDirect(handle, channel, bytes) => {
                self.with_direct(handle, |it| it.send(channel, &bytes))
            }
            Command::Close(handle) => {
                self.socket.take_if(|socket| socket.handle == handle);
                self.directs.remove(&handle);
            }
        }
    }

    fn next_report(&mut self) -> Option<Report> {
        self.shared.0.borrow_mut().pop()
    }

    fn load(&mut self, secret: Secret) -> Option<String> {
        let (storage, key) = place(secret);
        storage.get_item(key).ok()?
    }

    fn store(&mut self, secret: Secret, value: Option<&str>) {
        let (storage, key) = place(secret);
        _ = match value {
            Some(value) => storage.set_item(key, value),
            None => storage.remove_item(key),
        };
    }
}
