//! The parts of the browser's API that are used here.
//!
//! web-sys has them too, but behind features. Turning those on would build it and wgpu again for each online game.

use alloc::boxed::Box;
use alloc::string::{String, ToString};

use js_sys::{Function, Promise};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// Any object that the browser has made. Each member below belongs to the interface that its group names.
    #[derive(Clone)]
    pub type Object;

    #[wasm_bindgen(thread_local_v2, js_name = globalThis)]
    pub static WINDOW: Object;

    // EventTarget.
    #[wasm_bindgen(method, js_name = addEventListener)]
    pub fn add_event_listener(this: &Object, name: &str, listener: &Function);
    #[wasm_bindgen(method, js_name = removeEventListener)]
    pub fn remove_event_listener(this: &Object, name: &str, listener: &Function);

    // Window.
    #[wasm_bindgen(js_namespace = performance)]
    pub fn now() -> f64;
    #[wasm_bindgen(js_name = setInterval)]
    pub fn set_interval(callback: &Function, milliseconds: u32) -> u32;
    #[wasm_bindgen(js_name = clearInterval)]
    pub fn clear_interval(timer: u32);
    pub fn fetch(url: &str, options: &JsValue) -> Promise;
    #[wasm_bindgen(js_namespace = AbortSignal, js_name = timeout)]
    pub fn abort_after(milliseconds: u32) -> JsValue;
    #[wasm_bindgen(js_namespace = Reflect, js_name = construct, catch)]
    pub fn construct(class: &Object, arguments: &js_sys::Array) -> Result<Object, JsValue>;

    // Storage and URLSearchParams.
    #[wasm_bindgen(method, catch, js_name = getItem)]
    pub fn get_item(this: &Object, key: &str) -> Result<Option<String>, JsValue>;
    #[wasm_bindgen(method, catch, js_name = setItem)]
    pub fn set_item(this: &Object, key: &str, value: &str) -> Result<(), JsValue>;
    #[wasm_bindgen(method, catch, js_name = removeItem)]
    pub fn remove_item(this: &Object, key: &str) -> Result<(), JsValue>;
    #[wasm_bindgen(method, js_name = get)]
    pub fn parameter(this: &Object, name: &str) -> Option<String>;

    // ReadableStream and its reader.
    #[wasm_bindgen(method, js_name = getReader)]
    pub fn get_reader(this: &Object) -> Object;
    #[wasm_bindgen(method)]
    pub fn read(this: &Object) -> Promise;
    #[wasm_bindgen(method)]
    pub fn cancel(this: &Object) -> Promise;

    // WebSocket and RTCDataChannel.
    #[wasm_bindgen(method, catch)]
    pub fn send(this: &Object, data: &JsValue) -> Result<(), JsValue>;
    #[wasm_bindgen(method)]
    pub fn close(this: &Object);
    #[wasm_bindgen(method, getter, js_name = bufferedAmount)]
    pub fn buffered_amount(this: &Object) -> f64;

    // RTCPeerConnection.
    #[wasm_bindgen(method, catch, js_name = createDataChannel)]
    pub fn create_data_channel(this: &Object, label: &str, options: &JsValue) -> Result<Object, JsValue>;
    #[wasm_bindgen(method, js_name = setLocalDescription)]
    pub fn set_local_description(this: &Object) -> Promise;
    #[wasm_bindgen(method, js_name = setRemoteDescription)]
    pub fn set_remote_description(this: &Object, description: &JsValue) -> Promise;
    #[wasm_bindgen(method, js_name = addIceCandidate)]
    pub fn add_ice_candidate(this: &Object, candidate: &JsValue) -> Promise;

    // Navigator and Clipboard.
    #[wasm_bindgen(method, catch)]
    pub fn share(this: &Object, data: &JsValue) -> Result<Promise, JsValue>;
    #[wasm_bindgen(method, catch, js_name = writeText)]
    pub fn write_text(this: &Object, text: &str) -> Result<Promise, JsValue>;
}

impl Object {
    /// `new CLASS(argument)`. It fails where the class is missing or turned off.
    pub fn new(class: &str, argument: &JsValue) -> Option<Self> {
        construct(&window().get(class), &js_sys::Array::of1(argument)).ok()
    }

    /// A property, which is undefined if it cannot be read.
    pub fn get(&self, name: &str) -> Self {
        js_sys::Reflect::get(self, &name.into()).unwrap_or_default().unchecked_into()
    }

    pub fn set(&self, name: &str, value: impl Into<JsValue>) {
        _ = js_sys::Reflect::set(self, &name.into(), &value.into());
    }

    /// A plain object with these properties.
    pub fn from_json(value: &serde_json::Value) -> Self {
        js_sys::JSON::parse(&value.to_string()).unwrap_or_default().unchecked_into()
    }

    /// Calls `handler` for each such event, until the listener is dropped.
    pub fn listen(&self, name: &'static str, handler: impl FnMut(Self) + 'static) -> Listener {
        let closure = Closure::wrap(Box::new(handler) as Box<dyn FnMut(Self)>);
        self.add_event_listener(name, closure.as_ref().unchecked_ref());
        Listener { target: self.clone(), name, closure }
    }
}

pub fn window() -> Object {
    WINDOW.with(Object::clone)
}

/// What a promise gives, unless it is rejected.
pub async fn settled(promise: Promise) -> Option<Object> {
    wasm_bindgen_futures::JsFuture::from(promise).await.ok().map(JsCast::unchecked_into)
}

/// Lets a promise run. A rejection that nothing handled would be logged as an error.
pub fn ignore(promise: Promise) {
    wasm_bindgen_futures::spawn_local(async move { _ = settled(promise).await });
}

pub struct Listener {
    target: Object,
    name: &'static str,
    closure: Closure<dyn FnMut(Object)>,
}

impl Drop for Listener {
    fn drop(&mut self) {
        self.target.remove_event_listener(self.name, self.closure.as_ref().unchecked_ref());
    }
}
