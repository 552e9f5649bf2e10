//! One WebRTC peer connection.

use alloc::string::String;

use grapnel_protocol::IceServer;
use serde_json::json;
use wasm_bindgen_futures::spawn_local;

use super::bindings::{Listener, Object, ignore, settled};
use super::{Shared, message_bytes, send_bytes};
use crate::Channel;
use crate::platform::{Handle, Report};

pub struct Connection {
    connection: Object,
    /// The reliable channel, then the other.
    channels: [Object; 2],
    _listeners: [Listener; 7],
}

impl Connection {
    pub fn open(
        shared: &Shared,
        handle: Handle,
        ice_servers: &[IceServer],
        offer: Option<String>,
    ) -> Option<Self> {
        let connection =
            Object::new("RTCPeerConnection", &Object::from_json(&json!({ "iceServers": ice_servers })))?;
        let channel = |options| {
            let channel = connection.create_data_channel("", &Object::from_json(&options)).ok()?;
            channel.set("binaryType", "arraybuffer");
            Some(channel)
        };
        let reliable = channel(json!({ "negotiated": true, "id": 0 }))?;
        let unreliable =
            channel(json!({ "negotiated": true, "id": 1, "ordered": false, "maxRetransmits": 0 }))?;

        let listen = |target: &Object, name, read: fn(Handle, Object) -> Option<Report>| {
            let shared = shared.clone();
            target.listen(name, move |event| _ = read(handle, event).map(|report| shared.report(report)))
        };
        let packet = |handle, event: Object| Some(Report::Direct(handle, message_bytes(&event)?));
        let closed = |handle, _| Some(Report::DirectClosed(handle));
        let listeners = [
            listen(&connection, "icecandidate", |handle, event| {
                let text =
                    event.get("candidate").get("candidate").as_string().filter(|text| !text.is_empty());
                Some(Report::Candidate(handle, text?))
            }),
            listen(&connection, "connectionstatechange", |handle, event| {
                (*event.get("target").get("connectionState") == "failed")
                    .then_some(Report::DirectClosed(handle))
            }),
            // This crate opens no further channel, so a peer that does is up to something else.
            listen(&connection, "datachannel", closed),
            listen(&reliable, "open", |handle, _| Some(Report::DirectOpened(handle))),
            listen(&reliable, "close", closed),
            listen(&reliable, "message", packet),
            listen(&unreliable, "message", packet),
        ];

        // The browser queues these and any candidates behind one another, so none has to wait here.
        if let Some(offer) = offer {
            ignore(connection.set_remote_description(&description("offer", &offer)));
        }
        let described = connection.set_local_description();
        let (shared, own) = (shared.clone(), connection.clone());
        spawn_local(async move {
            let sdp =
                settled(described).await.and_then(|_| own.get("localDescription").get("sdp").as_string());
            shared.report(sdp.map_or(Report::DirectClosed(handle), |sdp| Report::Description(handle, sdp)));
        });
        Some(Self { connection, channels: [reliable, unreliable], _listeners: listeners })
    }

    pub fn accept_answer(&self, answer: &str) {
        ignore(self.connection.set_remote_description(&description("answer", answer)));
    }

    pub fn add_candidate(&self, candidate: &str) {
        let candidate = Object::from_json(&json!({ "candidate": candidate, "sdpMLineIndex": 0 }));
        ignore(self.connection.add_ice_candidate(&candidate));
    }

    pub fn send(&self, channel: Channel, bytes: &[u8]) {
        send_bytes(&self.channels[usize::from(channel == Channel::Unreliable)], bytes);
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.connection.close();
    }
}

fn description(kind: &str, sdp: &str) -> Object {
    Object::from_json(&json!({ "type": kind, "sdp": sdp }))
}
