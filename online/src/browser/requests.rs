//! HTTP requests.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use js_sys::Uint8Array;
use serde_json::json;

use super::Shared;
use super::bindings::{Object, abort_after, fetch, settled, window};
use crate::Error;
use crate::platform::{Handle, MOST_RESPONSE_BYTES, REQUEST_SECONDS, Report, Request, Response};

pub fn send(shared: Shared, handle: Handle, request: Request) {
    wasm_bindgen_futures::spawn_local(async move {
        let outcome = match window().get("isSecureContext").is_truthy() {
            true => exchange(request).await.ok_or_else(Error::unreachable),
            false => Err(Error::insecure()),
        };
        shared.report(Report::Response(handle, outcome));
    });
}

async fn exchange(Request { method, path, token, body }: Request) -> Option<Response> {
    let headers = json!({ "Content-Type": "application/json" });
    let options = json!({ "method": method, "body": body, "headers": headers, "cache": "no-store", "redirect": "error" });
    let options = Object::from_json(&options);
    options.set("signal", abort_after(REQUEST_SECONDS * 1000));
    if let Some(token) = token {
        options.get("headers").set("Authorization", format!("Bearer {token}"));
    }
    let response = settled(fetch(&path, &options)).await?;
    let body = String::from_utf8(read_body(&response.get("body")).await?).ok()?;
    Some(Response { status: response.get("status").as_f64()? as u16, body })
}

/// Reads it a piece at a time, so as to stop at the limit.
async fn read_body(stream: &Object) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    if stream.is_falsy() {
        return Some(bytes);
    }
    let reader = stream.get_reader();
    while bytes.len() <= MOST_RESPONSE_BYTES {
        let piece = settled(reader.read()).await?;
        if piece.get("done").is_truthy() {
            return Some(bytes);
        }
        bytes.extend(Uint8Array::new(&piece.get("value")).to_vec());
    }
    settled(reader.cancel()).await;
    None
}
