//! Plays a peer that sends anything at all, for a game's fuzzer and its property tests.
//!
//! A game passes if nothing panics or hangs. That shows [`Rules::is_valid`] to be strict enough, and [`Rules::act`] to
//! take any intent.

use alloc::vec::Vec;

use crate::message::{self, Intents, Message, PROTOCOL, Request, Snapshot};
use crate::world::World;
use crate::{Identity, PeerId, Rules, SEND_INTERVAL, Session};

/// The game's own may take long to work out.
const IDENTITY: Identity = Identity { version: 0, content: 0 };
const HOST: PeerId = 1;
const GUEST: PeerId = 2;
/// Enough for a state to be sent, shown and acted on.
const TICKS: u32 = 3 * SEND_INTERVAL;

/// Starts a host and a guest from `state`, gives one of them `input` as if from the other, and runs on, with `intent`
/// for both. Then the guest takes over. `show` gets each view with its events, and should draw them if it can.
///
/// The first byte chooses what the rest is: a whole packet, a part of one, or changes to `state`.
pub fn feed<R: Rules>(
    rules: &R,
    state: &R::State,
    intent: R::Intent,
    input: &[u8],
    mut show: impl FnMut(&R::State, &[R::Event]),
) {
    let [layer, bytes @ ..] = input else { return };
    let mut host = Session::new(IDENTITY, HOST, HOST, 1);
    let mut guest = Session::new(IDENTITY, GUEST, HOST, 1);
    host.connect(GUEST);
    guest.connect(HOST);
    host.begin(rules, state.clone());
    let mut tick = |session: &mut Session<R>| {
        let events = session.tick(rules, &[intent]);
        if let Some(view) = session.view() {
            show(view, &events);
        }
        session.take_packets()
    };
    let mut stream = 0;
    while guest.view().is_none() {
        for packet in tick(&mut guest) {
            host.receive(rules, GUEST, &packet.bytes);
        }
        for packet in tick(&mut host) {
            if let Some(Message::Snapshot(snapshot)) = Message::decode(&packet.bytes) {
                stream = snapshot.stream;
            }
            guest.receive(rules, HOST, &packet.bytes);
        }
    }

    let snapshot = |delta: &[u8]| {
        let snapshot =
            Snapshot { stream, tick: 2 * SEND_INTERVAL, baseline_age: 0, applied: 0, queued: 0, delta };
        message::encode(&Message::Snapshot(snapshot))
    };
    let packet = match layer % 8 {
        0 => bytes.into(),
        1 => message::encode(&Message::Intents(Intents { stream, acknowledged: 0, first: 0, runs: bytes })),
        2 => message::encode(&Message::Events(bytes)),
        3 => snapshot(bytes),
        4 => {
            let request = Request { stream: bytes.len() as u8, players: layer / 8, world: Some(bytes) };
            let rest = &message::encode(&request);
            message::encode(&Message::Hello { protocol: PROTOCOL, identity: IDENTITY, rest })
        }
        5 => snapshot(&message::compress(bytes, &[])),
        _ => snapshot(&message::compress(&changed_world(rules, state, bytes), &[])),
    };
    host.receive(rules, GUEST, &packet);
    guest.receive(rules, HOST, &packet);

    for _ in 0..TICKS {
        tick(&mut host);
        tick(&mut guest);
    }
    guest.disconnect(rules, HOST);
    guest.set_host(rules, GUEST);
    for _ in 0..TICKS {
        tick(&mut guest);
    }
}

/// The bytes of a good world, with a change for each three of `changes`. Random bytes are seldom a state at all.
fn changed_world<R: Rules>(rules: &R, state: &R::State, changes: &[u8]) -> Vec<u8> {
    let mut world = World::new(rules, state.clone());
    world.seat(rules, HOST, 1);
    world.seat(rules, GUEST, 1);
    let mut bytes = message::encode(&world);
    for &[low, high, value] in changes.as_chunks().0 {
        let place = usize::from(u16::from_le_bytes([low, high & 0x7f])) % bytes.len();
        if high & 0x80 == 0 {
            bytes[place] = value;
        } else {
            bytes.insert(place, value);
        }
    }
    bytes
}
