//! The first byte of an input chooses which layer gets the rest.

#![no_main]

use grapnel_link::Key;
use grapnel_link::frame::{Reader, Writer};
use grapnel_link::handshake::Greeting;
use grapnel_link::message::{self, Reply, Request};

const LIMIT: usize = 80_000;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let [layer, bytes @ ..] = input else { return };
    let key = Key::parse(&[b'1'; 64]).unwrap();
    match layer % 5 {
        0 => {
            _ = Greeting::read(bytes);
            assert!(!matches!(Greeting::new(&key, &[0; 16], 1).check(&key, bytes), Ok(Some(_))));
            assert!(read(key, bytes).is_empty(), "a peer without the key was heard");
        }
        1 => _ = read(key.clone(), &authenticated(key, bytes)),
        2 if !bytes.is_empty() => {
            let mut frames = Vec::new();
            Writer::new(key.clone()).write(bytes, 0, &mut frames);
            assert_eq!(read(key, &frames), [bytes]);
        }
        3 => {
            if let Ok(request) = message::decode::<Request>(bytes) {
                message::decode::<Request>(&message::encode(&request).unwrap()).unwrap();
            }
        }
        _ => {
            if let Ok(reply) = message::decode::<Reply>(bytes) {
                message::decode::<Reply>(&message::encode(&reply).unwrap()).unwrap();
            }
        }
    }
});

/// Frames with the right hashes, which no fuzzer would find. Each takes its two lengths and its payload from `bytes`.
fn authenticated(key: Key, mut bytes: &[u8]) -> Vec<u8> {
    let mut writer = Writer::new(key);
    let mut frames = Vec::new();
    while let [low, middle, high, len, rest @ ..] = bytes {
        let (payload, rest) = rest.split_at(rest.len().min(usize::from(*len)));
        writer.write_payload(u32::from_le_bytes([*low, *middle, *high, 0]), payload, &mut frames);
        bytes = rest;
    }
    frames
}

fn read(key: Key, bytes: &[u8]) -> Vec<Vec<u8>> {
    let mut reader = Reader::new(key, LIMIT);
    let mut messages = Vec::new();
    for part in bytes.chunks(61) {
        reader.feed(part);
        while let Some(outcome) = reader.next_message().transpose() {
            let Ok(message) = outcome else { return messages };
            assert!(message.len() <= LIMIT);
            messages.push(message);
        }
    }
    messages
}
