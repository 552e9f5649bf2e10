//! The link between a desk and the stand-in console, over loopback.

use std::cell::Cell;
use std::io::{Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::time::Duration;

use grapnel_console::link::{Connector, Identity, LinkedSession, Port, ProgramFile, System};
use grapnel_console::{PACK, Platform};
use grapnel_cook::{Content, Profile, shapes::cuboid};
use grapnel_hal::{Bytes, Device};
use grapnel_link::desk::{Address, Client, Error, Remote, Timeouts, Transfers};
use grapnel_link::handshake::GREETING_LEN;
use grapnel_link::message::{Input, Request, Run, Upload};
use grapnel_link::server::MOST_SILENCE;
use grapnel_link::{Key, tcp};
use grapnel_runtime::Page;
use grapnel_scene::Pack;
use grapnel_soft::Soft;

use crate::picture_after;
use crate::stand_in::{PROGRAM, StandIn, pack};

const KEY: [u8; 64] = [b'7'; 64];
const PATIENT: Timeouts = Timeouts { connect: Duration::from_secs(60), reply: Duration::from_secs(60) };

thread_local! {
    /// The link's microseconds on the console. They pass only when it pauses, or when a test says so.
    static CLOCK: Cell<u32> = const { Cell::new(0) };
}

fn pass(microseconds: u32) {
    CLOCK.set(CLOCK.get() + microseconds);
}

struct Linked {
    console: StandIn,
    session: LinkedSession<StandIn>,
    address: SocketAddr,
}

impl Linked {
    fn new() -> Self {
        Self::on(StandIn::new())
    }

    fn on(mut console: StandIn) -> Self {
        let socket = tcp::Socket::bind(([127, 0, 0, 1], 0).into()).unwrap();
        let address = socket.address();
        let identity =
            Identity { most_request_bytes: 1 << 20, most_kept_bytes: 1 << 20, ..Identity::default() };
        let system = System {
            microseconds: || CLOCK.get(),
            pause: || {
                pass(1000);
                std::thread::sleep(Duration::from_micros(500));
            },
            display_wait: || 0,
            memory: || Some(5),
            is_pipelined: true,
        };
        console.folders.program.put(Key::FILE, KEY);
        console.link = Some(Connector {
            port: Port { listener: Box::new(socket), seed: [0; 16], identity, system },
            place: "here".into(),
            keeps_backend: false,
            program: Some(ProgramFile { name: "game.exe".into(), magic: b"EXE", set_open: |_| () }),
        });
        Self { session: LinkedSession::start(PROGRAM, &mut console).unwrap(), console, address }
    }

    fn frame(&mut self) {
        assert_eq!(self.session.frame(&mut self.console).unwrap(), None);
    }

    /// Runs frames while a desk with this key does its work, and until the console has seen it go.
    fn with_key<T: Send>(&mut self, key: &[u8], desk: impl FnOnce(Client) -> T + Send) -> Result<T, Error> {
        let address = Address::Network(self.address.to_string());
        let outcome = std::thread::scope(|scope| {
            let desk =
                scope.spawn(|| Client::connect(&address, &Key::parse(key).unwrap(), PATIENT).map(desk));
            while !desk.is_finished() {
                self.frame();
            }
            desk.join().unwrap()
        });
        for _ in 0..3 {
            self.frame();
        }
        outcome
    }

    fn desk<T: Send>(&mut self, desk: impl FnOnce(Client) -> T + Send) -> T {
        self.with_key(&KEY, desk).unwrap()
    }

    fn pack(&mut self) -> Bytes {
        self.session.session().unwrap().runner.scene().pack().bytes().clone()
    }

    fn ticks(&mut self) -> u32 {
        self.session.session().unwrap().runner.ticks()
    }
}

/// A pack with a model of this name and colour, and much that is the same in every other.
fn other_pack(model: &str, color: u32) -> Pack {
    let mut noise = vec![0; 300_000];
    let mut state = 1_u32;
    noise.fill_with(|| {
        state = state.wrapping_mul(747_796_405).wrapping_add(1);
        (state >> 24) as u8
    });
    let content = Content::new().model(model, cuboid([1.0; 3]).color(color)).blob("noise", noise);
    content.cook(&Profile::named("psp").unwrap(), &|_| ()).unwrap().pack
}

fn refusal<T>(outcome: Result<T, Error>) -> String {
    outcome.err().expect("it is refused").to_string()
}

#[test]
fn a_package_without_a_key_opens_no_link() {
    // The stand-in has no link to give, and would panic if it were asked for one.
    let console = &mut StandIn::new();
    let mut session = LinkedSession::start(PROGRAM, console).unwrap();
    assert_eq!(session.frame(console).unwrap(), None);
    assert_eq!(session.session().unwrap().runner.notice(), None);
}

#[test]
fn a_peer_without_the_key_gets_the_challenge_and_nothing_else() {
    let mut linked = Linked::new();
    assert!(matches!(linked.with_key(&[b'8'; 64], drop), Err(Error::Refused)));

    let mut stranger = TcpStream::connect(linked.address).unwrap();
    stranger.write_all(&[0; 64]).unwrap();
    linked.desk(drop);
    let mut heard = Vec::new();
    stranger.read_to_end(&mut heard).unwrap();
    assert_eq!(heard.len(), GREETING_LEN);
    assert!(!heard.windows(4).any(|bytes| bytes == [0x77; 4] || bytes == b"7777"), "the key is not in it");
}

#[test]
fn silent_peers_cost_no_frame_keep_nobody_out_and_are_dropped() {
    let mut linked = Linked::new();
    let mut silent: Vec<_> = (0..6).map(|_| TcpStream::connect(linked.address).unwrap()).collect();
    let (ticks, time) = (linked.ticks(), CLOCK.get());
    for _ in 0..20 {
        linked.frame();
    }
    assert!(linked.ticks() >= ticks + 19 && CLOCK.get() == time, "the link never paused");
    assert!(linked.desk(|mut client| client.status().is_ok()));

    for _ in 0..=MOST_SILENCE / 200_000 {
        pass(200_000);
        linked.frame();
    }
    for stream in &mut silent {
        assert_eq!(stream.read_to_end(&mut Vec::new()).unwrap(), GREETING_LEN);
    }
}

#[test]
fn a_peer_that_reads_no_replies_does_not_stop_the_game() {
    let mut linked = Linked::new();
    let _deaf = linked.desk(|mut client| {
        for _ in 0..20 {
            client.send(&Request::Capture).unwrap();
        }
        // Only one reply is taken, which also sends the requests.
        client.receive().unwrap();
        client
    });
    let ticks = linked.ticks();
    for _ in 0..10 {
        linked.frame();
    }
    assert!(linked.ticks() >= ticks + 9);
}

#[test]
fn a_press_reaches_the_game_and_its_log_reaches_the_desk() {
    Linked::new().desk(|mut client| {
        let (text, start) = client.log(0).unwrap();
        assert_eq!(text, "The link is open here\n");
        client.order(&Request::Input(Input::Button("South".into(), true))).unwrap();
        while !client.status().unwrap().contains(&("score".into(), "1".into())) {}
        assert_eq!(client.log(start).unwrap().0, "the score is 1\n");
        assert_eq!(
            refusal(client.order(&Request::Input(Input::Button("Z".into(), true)))),
            "there is no such button"
        );
    });
}

#[test]
fn a_run_gives_the_hosts_picture_and_then_the_player_has_the_game_back() {
    let mut linked = Linked::new();
    let (picture, capture, samples) = linked.desk(|mut client| {
        client.start_run(Run { page: Some("play".into()), ..Run::default() }, 17).unwrap();
        let samples = client.measure(3, 2, |_| ()).unwrap();
        assert!(refusal(client.order(&Request::Advance(u32::MAX))).contains("at most 3600 ticks"));
        (client.shot().unwrap(), client.capture().unwrap(), samples)
    });
    assert!(picture == picture_after(23, Page::Play, None));
    assert!(picture == capture.draw(&mut Device::new(Soft::new())).unwrap());
    assert!(samples.iter().all(|sample| sample.stats.triangles > 0 && sample.memory == Some(5)));
    assert!(linked.ticks() < 17, "the player's game has started anew");
}

#[test]
fn a_resource_crosses_once_however_many_captures_use_it() {
    let mut linked = Linked::new();
    linked.desk(|mut client| {
        let capture = client.capture().unwrap();
        let expected = capture.draw(&mut Device::new(Soft::new())).unwrap();
        let mut remote = Remote::open(client).unwrap();
        assert!(remote.draw(&capture).unwrap() == expected);
        let first = remote.transfers();
        remote.reopen().unwrap();
        assert!(remote.draw(&capture).unwrap() == expected);
        assert!(first.sent > 0);
        assert_eq!(remote.transfers(), Transfers { used: 2 * first.used, ..first });
    });
    assert!(linked.session.session().is_some());
}

#[test]
fn a_pushed_pack_is_used_at_once_and_after_a_restart_and_only_its_changes_cross() {
    let mut linked = Linked::new();
    let packs = [other_pack("cube", 0x00ff00), other_pack("cube", 0x0000ff)];
    let sent = packs.each_ref().map(|pack| {
        let ticks = linked.ticks();
        let [_, sent] =
            linked.desk(|mut client| client.push_pack(pack, &|_| ()).map(|()| client.traffic()).unwrap());
        assert!(linked.pack() == *pack.bytes() && linked.ticks() > ticks);
        sent
    });
    assert!(sent[0] > 300_000 && sent[1] < 10_000, "{sent:?}");
    assert_eq!(linked.console.folders.data.names(), ["pushed-b.pack", "pushed.txt"]);
    assert!(linked.console.folders.program.get(PACK) == pack());

    let mut restarted = Linked::on(linked.console);
    assert!(restarted.pack() == *packs[1].bytes());
    restarted.console.folders.program.put(PACK, packs[0].bytes());
    assert!(Linked::on(restarted.console).pack() == *packs[0].bytes(), "a newer package wins");
}

#[test]
fn a_cut_transfer_a_bad_pack_and_a_full_card_leave_the_old_pack() {
    let mut linked = Linked::new();
    let good = other_pack("cube", 0x00ff00);
    let check = |linked: &mut Linked| {
        assert!(*linked.pack() == *pack());
        assert_eq!(linked.console.folders.data.names(), [""; 0]);
    };
    linked.desk(|mut client| {
        client.order(&Request::StartUpload(Upload::Pack, good.bytes().len() as u32)).unwrap();
        client.send(&Request::UploadPart(good.bytes().slice(0..5000))).unwrap();
        client.order(&Request::Check).unwrap();
    });
    check(&mut linked);

    let words = Bytes::copy_of(b"words");
    assert!(
        refusal(linked.desk(|mut client| client.upload_whole(Upload::Pack, &words, &|_| ())))
            .contains("neither")
    );
    check(&mut linked);
    let unfit = other_pack("ball", 0);
    assert!(refusal(linked.desk(|mut client| client.push_pack(&unfit, &|_| ()))).contains("cube"));
    check(&mut linked);

    linked.console.memory = pack().len();
    assert!(
        refusal(linked.desk(|mut client| client.push_pack(&good, &|_| ()))).contains("too little memory")
    );
    check(&mut linked);
    linked.console.folders.data.room.set(Some(200_000));
    assert!(refusal(linked.desk(|mut client| client.push_pack(&good, &|_| ()))).contains("the card is full"));
    check(&mut linked);
}

#[test]
fn a_program_is_replaced_only_by_a_whole_one() {
    let mut linked = Linked::new();
    let data = linked.console.folders().data;
    data.put("game.exe", "EXE old");
    linked.desk(|mut client| {
        client.order(&Request::StartUpload(Upload::Program, 7)).unwrap();
        client.send(&Request::UploadPart(Bytes::copy_of(b"EXE"))).unwrap();
        assert!(client.order(&Request::FinishUpload([0; 32])).is_err());
    });
    assert_eq!((data.names().len(), data.get("game.exe")), (1, b"EXE old".into()));
    linked.desk(|mut client| {
        client.upload_whole(Upload::Program, &Bytes::copy_of(b"EXE new"), &|_| ()).unwrap()
    });
    assert_eq!((data.names().len(), data.get("game.exe")), (1, b"EXE new".into()));
}

#[test]
fn a_game_that_cannot_start_says_why_over_the_link_and_takes_a_better_pack() {
    let console = StandIn::new();
    console.folders.program.put(PACK, "words");
    let mut linked = Linked::on(console);
    assert!(linked.console.shown.last().unwrap().ends_with("The link is still open."));
    let good = other_pack("cube", 0);
    linked.desk(|mut client| {
        assert!(client.log(0).unwrap().0.contains("this is not a Grapnel pack"));
        assert!(refusal(client.shot()).starts_with("the game has stopped"));
        client.push_pack(&good, &|_| ()).unwrap();
    });
    assert!(linked.pack() == *good.bytes());
}

#[test]
fn the_only_files_that_can_be_read_are_shaders() {
    let mut linked = Linked::new();
    linked.console.folders.data.put("shaders/world-1.gxp", "GXP");
    linked.desk(|mut client| {
        assert_eq!(*client.shader("world-1.gxp").unwrap(), *b"GXP");
        for name in ["../link.key", "../score-a.gxp", "/world-1.gxp", "world-1"] {
            assert_eq!(refusal(client.shader(name)), "that is not the name of a compiled shader");
        }
    });
}
