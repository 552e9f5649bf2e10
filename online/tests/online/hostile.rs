//! A client whose server and peer say whatever some bytes tell them to. The property tests and tools/online-fuzz share it.

use std::cell::RefCell;
use std::collections::{BTreeMap, VecDeque};
use std::rc::Rc;

use grapnel_online::platform::{Command, Frame, Handle, Platform, Report, Response, Secret};
use grapnel_online::{Channel, CloudSaves, Event, Keep, Online};
use grapnel_runtime::Saves;

const WELCOME: &str = r#"{"type":"welcome","code":"ABCDEF","you":2,"secret":"s","ice_servers":[]}"#;
const LOBBY: &str = r#"{"type":"lobby","host":1,"term":1,"capacity":4,"started":true,"locked":false,"players":[
    {"id":1,"name":"a","ready":true,"connected":true,"rejoins":0},
    {"id":2,"name":"b","ready":true,"connected":true,"rejoins":0},
    {"id":3,"name":"c","ready":true,"connected":true,"rejoins":0}]}"#;
/// A hello with the nonce 1 that echoes the client's 0, so the session's number is 1.
const HELLO: [u8; 5] = [0, 1, 1, 0, 0];
/// The start of a packet of that session.
const SESSION: [u8; 2] = [1, 1];

#[derive(Default)]
struct State {
    now: u64,
    reports: VecDeque<Report>,
    socket: Handle,
    direct: Handle,
    request: Handle,
    connections_opened: u64,
}

struct Scripted(Rc<RefCell<State>>);

impl Platform for Scripted {
    fn now(&self) -> u64 {
        self.0.borrow().now
    }

    fn random(&mut self) -> u32 {
        0
    }

    fn site(&self) -> &str {
        "http://localhost/"
    }

    fn run(&mut self, command: Command) {
        let state = &mut *self.0.borrow_mut();
        match command {
            Command::Request(handle, _) => state.request = handle,
            Command::OpenSocket(handle) => state.socket = handle,
            Command::OpenDirect { handle, .. } => {
                state.direct = handle;
                state.connections_opened += 1;
            }
            _ => {}
        }
    }

    fn next_report(&mut self) -> Option<Report> {
        self.0.borrow_mut().reports.pop_front()
    }

    fn load(&mut self, secret: Secret) -> Option<String> {
        (secret == Secret::Session).then(|| r#"{"name":"a","token":"t"}"#.into())
    }

    fn store(&mut self, _: Secret, _: Option<&str>) {}
}

fn report(state: &State, kind: u8, bytes: &[u8]) -> Report {
    let text = String::from_utf8_lossy(bytes).into_owned();
    let from = if kind & 0x10 == 0 { 1 } else { 3 };
    let relayed =
        |parts: &[&[u8]]| Report::Frame(state.socket, Frame::Binary([&[from], &parts.concat()[..]].concat()));
    let said = |text: String| Report::Frame(state.socket, Frame::Text(text));
    let signal =
        |data: String| said(serde_json::json!({ "type": "signal", "from": from, "data": data }).to_string());
    let answer = |status, body| Report::Response(state.request, Ok(Response { status, body }));
    match kind & 0x0f {
        0 => relayed(&[bytes]),
        1 => relayed(&[&SESSION, bytes]),
        // A segment at the start of the stream.
        2 => relayed(&[&SESSION, &[0, 1, 2, 0, bytes.len().min(127) as u8], bytes]),
        3 => relayed(&[&HELLO]),
        4 => Report::Direct(state.direct, [&SESSION, bytes].concat()),
        5 => Report::DirectOpened(state.direct),
        6 => Report::DirectClosed(state.direct),
        7 => signal(text),
        8 => {
            let step = ["offer", "answer", "candidate"][bytes.len() % 3];
            let text = format!("m=application {text}");
            signal(serde_json::json!({ "session": 1, "attempt": 1, "step": { step: text } }).to_string())
        }
        9 => said(text),
        10 => said(if from == 1 { WELCOME } else { LOBBY }.into()),
        // The lobby, with one byte changed.
        11 => {
            let mut lobby = LOBBY.as_bytes().to_vec();
            if let [place, byte, ..] = *bytes {
                lobby[usize::from(place) % LOBBY.len()] = byte;
            }
            said(String::from_utf8_lossy(&lobby).into_owned())
        }
        12 => Report::SocketClosed(state.socket, if from == 1 { 1006 } else { 4000 + bytes.len() as u16 }),
        13 => answer(if from == 1 { 200 } else { 409 }, text),
        14 => answer(
            200,
            serde_json::json!({ "revision": u64::MAX >> (bytes.len() % 64), "data": text }).to_string(),
        ),
        _ => Report::Frame(state.socket, Frame::Binary(bytes.into())),
    }
}

/// Plays `script`, in which each step is a kind, a length and that many bytes. It panics if the client does, or breaks
/// a promise to the game. It gives the number of messages that reached the game.
pub fn play(mut script: &[u8]) -> usize {
    let state = Rc::new(RefCell::new(State::default()));
    let mut online = Online::with_platform(Box::new(Scripted(state.clone())), "test");
    let mut saves = Saves::new(Box::new(BTreeMap::new()));
    saves.update("slot", &mut String::new(), |save| save.push('x'));
    let mut cloud = CloudSaves::<String>::new("test", &["slot"]);
    online.join_lobby("ABCDEF", "b");

    let mut steps: Vec<(u8, &[u8])> = vec![(0x0a, &[]), (0x1a, &[]), (0x03, &[]), (0x13, &[])];
    while let [kind, length, rest @ ..] = script {
        let (bytes, rest) = rest.split_at(rest.len().min(usize::from(*length)));
        steps.push((*kind, bytes));
        script = rest;
    }
    let mut connected = Vec::new();
    let mut messages = 0;
    for (kind, bytes) in steps {
        let report = report(&state.borrow(), kind, bytes);
        state.borrow_mut().reports.push_back(report);
        state.borrow_mut().now += u64::from(kind >> 5).pow(3) * 3;
        online.poll();
        cloud.poll(&mut online, &mut saves);
        while let Some(event) = online.next_event() {
            match event {
                Event::Connected(player) => {
                    assert!(!connected.contains(&player));
                    connected.push(player);
                }
                Event::Disconnected(player) => {
                    assert_eq!(connected.extract_if(.., |it| *it == player).count(), 1)
                }
                Event::Message { from, channel, bytes } => {
                    assert!(connected.contains(&from) && bytes.len() <= channel.most_bytes());
                    messages += 1;
                }
                _ => {}
            }
        }
        assert_eq!(online.connected().count(), connected.len());
        _ = online.broadcast(Channel::Reliable, bytes);
        if kind & 0x10 != 0 {
            _ = cloud.resolve(&mut saves, "slot", if bytes.is_empty() { Keep::Local } else { Keep::Cloud });
            cloud.sync();
        }
    }
    messages
}

/// How many peer connections a peer causes by sending `count` offers in each of ten seconds. Each ends in `sdp`, whose
/// length is a multiple of three.
pub fn connections_caused_by_offers(count: u64, sdp: &[u8]) -> u64 {
    let state = Rc::new(RefCell::new(State::default()));
    let mut online = Online::with_platform(Box::new(Scripted(state.clone())), "test");
    online.join_lobby("ABCDEF", "b");
    let offers = std::iter::repeat_n(0x08, 10 * count as usize);
    for kind in [0x0a, 0x1a, 0x03].into_iter().chain(offers) {
        let report = report(&state.borrow(), kind, sdp);
        state.borrow_mut().reports.push_back(report);
        state.borrow_mut().now += 1000 / count;
        online.poll();
    }
    state.borrow().connections_opened
}
