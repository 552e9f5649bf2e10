//! What reads a peer's bytes: the handshake, the frames and the messages.

use grapnel_link::frame::{PIECE_LEN, Reader, Writer};
use grapnel_link::handshake::{ANSWER_LEN, Greeting};
use grapnel_link::message::{self, Reply, Request, Run};
use grapnel_link::{Error, Key, KeyError};
use grapnel_runtime::hal::{Bytes, Color, Image, Size};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

const LIMIT: usize = 4 * PIECE_LEN;

fn key(digit: char) -> Key {
    Key::parse(digit.to_string().repeat(64).as_bytes()).unwrap()
}

/// The frames of these messages, each by itself.
fn frames(messages: &[Vec<u8>]) -> Vec<Vec<u8>> {
    let mut writer = Writer::new(key('1'));
    let mut frames = Vec::new();
    for message in messages {
        let mut start = 0;
        while start < message.len() {
            let mut frame = Vec::new();
            start = writer.write(message, start, &mut frame);
            frames.push(frame);
        }
    }
    frames
}

/// The messages in `bytes`, which arrive `step` at a time, up to the first error.
fn read(bytes: &[u8], step: usize) -> (Vec<Vec<u8>>, Option<Error>) {
    let mut reader = Reader::new(key('1'), LIMIT);
    let mut messages = Vec::new();
    for part in bytes.chunks(step) {
        reader.feed(part);
        loop {
            match reader.next_message() {
                Ok(Some(message)) => messages.push(message),
                Ok(None) => break,
                Err(error) => return (messages, Some(error)),
            }
        }
    }
    (messages, None)
}

/// Short and long ones, around the length of a piece, that compress well or not at all.
fn messages() -> impl Strategy<Value = Vec<Vec<u8>>> {
    let len = prop_oneof![1..200_usize, PIECE_LEN - 2..PIECE_LEN + 3, 1..=LIMIT];
    let message = (len, any::<u64>(), prop_oneof![Just(1), Just(255_u8)]).prop_map(|(len, seed, mask)| {
        let mut bytes = vec![0; len];
        blake3::Hasher::new().update(&seed.to_le_bytes()).finalize_xof().fill(&mut bytes);
        bytes.iter().map(|byte| byte & mask).collect()
    });
    vec(message, 1..4)
}

fn samples() -> [Vec<u8>; 4] {
    let run = Run { page: Some("play".into()), options: vec![("bots".into(), "3".into())], ..Run::default() };
    [
        message::encode(&Request::StartRun(run)).unwrap(),
        message::encode(&Request::UploadPart(Bytes::copy_of(&[7_u8; 40]))).unwrap(),
        message::encode(&Reply::Picture(Image::new(Size::new(3, 2), Color::WHITE))).unwrap(),
        message::encode(&Reply::Status(vec![("ticks".into(), "12".into())])).unwrap(),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 128, rng_seed: RngSeed::Fixed(19), failure_persistence: None, ..Default::default() })]

    #[test]
    fn messages_arrive_whole_however_the_stream_is_cut_up(sent in messages(), step in 16..70_000_usize) {
        prop_assert!(read(&frames(&sent).concat(), step) == (sent, None));
    }

    #[test]
    fn a_changed_bit_never_changes_a_message(sent in messages(), at: Index, bit in 0..8_u8) {
        let mut bytes = frames(&sent).concat();
        *at.get_mut(&mut bytes) ^= 1_u8 << bit;
        let (got, _) = read(&bytes, 4096);
        prop_assert!(got.len() < sent.len() && sent.starts_with(&got));
    }

    #[test]
    fn a_stream_that_ends_early_gives_only_whole_messages(sent in messages(), end: Index) {
        let bytes = frames(&sent).concat();
        let (got, error) = read(&bytes[..end.index(bytes.len())], 4096);
        prop_assert!(error.is_none() && got.len() < sent.len() && sent.starts_with(&got));
    }

    #[test]
    fn a_frame_counts_only_once_and_in_its_place(sent in messages(), which: Index) {
        let mut frames = frames(&sent);
        let at = which.index(frames.len());
        frames.insert(at, frames[at].clone());
        let (got, error) = read(&frames.concat(), 4096);
        prop_assert!(error == Some(Error::Unauthentic) && sent.starts_with(&got));
    }

    #[test]
    fn noise_is_no_message(noise in vec(any::<u8>(), 0..300), len in 0..200_u32) {
        let bytes = [&len.to_le_bytes()[..], &len.to_le_bytes(), &noise].concat();
        prop_assert!(read(&bytes, 7).0.is_empty());
    }

    #[test]
    fn a_peer_with_the_key_is_still_held_to_the_limit(
        frames in vec((prop_oneof![0..300_u32, any::<u32>()], vec(any::<u8>(), 0..300)), 1..4),
    ) {
        let mut writer = Writer::new(key('1'));
        let mut bytes = Vec::new();
        for (len, payload) in &frames {
            writer.write_payload(*len, payload, &mut bytes);
        }
        let (got, error) = read(&bytes, 64);
        prop_assert!(got.iter().all(|message| frames.iter().any(|&(len, _)| len as usize == message.len())));
        let len = frames[0].0 as usize;
        prop_assert!(len <= LIMIT || error == Some(Error::TooLarge { len, limit: LIMIT }), "{error:?}");
    }

    #[test]
    fn a_damaged_message_is_refused_or_is_another_that_encodes_again(which: Index, edits in vec((any::<Index>(), any::<u8>()), 1..4)) {
        let mut bytes = which.get(&samples()).clone();
        for (at, byte) in edits {
            *at.get_mut(&mut bytes) = byte;
        }
        if let Ok(request) = message::decode::<Request>(&bytes) {
            prop_assert!(message::decode::<Request>(&message::encode(&request).unwrap()).is_ok());
        }
        if let Ok(reply) = message::decode::<Reply>(&bytes) {
            prop_assert!(message::decode::<Reply>(&message::encode(&reply).unwrap()).is_ok());
        }
    }

    #[test]
    fn only_the_answer_to_this_greeting_with_this_key_is_taken(nonce: [u8; 32], seed: [u8; 16], bit in 0..ANSWER_LEN * 8) {
        let greeting = Greeting::new(&key('1'), &seed, 1);
        let check = |answer: &[u8]| greeting.check(&key('1'), answer).map(|keys| keys.is_some());
        let (mut answer, _) = Greeting::read(greeting.bytes()).unwrap().unwrap().answer(&key('1'), &nonce);
        prop_assert_eq!(check(&answer), Ok(true));
        prop_assert_eq!(check(&answer[..bit / 8]), Ok(false));
        prop_assert_eq!(check(&greeting.answer(&key('2'), &nonce).0), Err(Error::Unauthentic));
        prop_assert_eq!(check(&Greeting::new(&key('1'), &seed, 2).answer(&key('1'), &nonce).0), Err(Error::Unauthentic));
        answer[bit / 8] ^= 1 << (bit % 8);
        prop_assert_eq!(check(&answer), Err(Error::Unauthentic));
    }
}

#[test]
fn another_program_and_another_version_are_told_apart() {
    let mut greeting = Greeting::new(&key('1'), &[0; 16], 1).bytes().to_vec();
    greeting[8..12].copy_from_slice(&7_u32.to_le_bytes());
    assert_eq!(Greeting::read(&greeting).err(), Some(Error::Version(7)));
    assert_eq!(Greeting::read(b"SSH").err(), Some(Error::NotALink));
}

#[test]
fn a_keys_file_is_made_once_and_read_as_editors_save_it() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("new/a.key");
    let made = Key::read_or_make(&path).unwrap();
    assert_eq!(Key::read_or_make(&path).unwrap(), made);
    assert_ne!(Key::read_or_make(&folder.path().join("b.key")).unwrap(), made);
    let saved = format!("\u{feff} {}\r\n", made.to_file().trim().to_uppercase());
    assert_eq!(Key::parse(saved.as_bytes()), Ok(made));

    std::fs::write(&path, "my notes").unwrap();
    assert_eq!(Key::read_or_make(&path).unwrap_err().to_string(), KeyError.to_string());
    assert_eq!(std::fs::read(&path).unwrap(), b"my notes");
}
