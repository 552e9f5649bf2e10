//! A whole game on a stand-in console.

mod link;
mod stand_in;

use grapnel_console::failure::{self, Page};
use grapnel_console::{Activity, Ending, PACK, play, player, text};
use grapnel_hal::{Bytes, Capture, Device, Image, Screen, Size};
use grapnel_runtime::{Button, Mode, PadLabels, Runner, Setup};
use grapnel_scene::Pack;
use grapnel_soft::Soft;
use serde_json::{Value, json};

use self::stand_in::{Folder, PROGRAM, StandIn, pack};

const SCREEN: Size = Size::new(480, 272);

/// The picture of a runner that no console drives.
fn picture_after(ticks: u32, page: grapnel_runtime::Page, pad: Option<PadLabels>) -> Image {
    let device = &mut Device::new(Soft::new());
    let setup = Setup { mode: Mode::Unattended { view: None, page: Some(page) }, ..Setup::default() };
    let mut runner =
        Runner::new(PROGRAM, Pack::open(Bytes::copy_of(pack())).unwrap(), device, setup).unwrap();
    runner.set_pad(pad);
    for _ in 0..ticks {
        runner.update(device, Default::default()).unwrap();
    }
    let list = runner.draw(device).unwrap();
    device.submit(list).unwrap();
    device.picture([Screen::Main]).unwrap()
}

#[test]
fn a_game_loads_sounds_saves_pauses_and_quits() {
    let console = &mut StandIn::new();
    let mut session = console.start();
    assert_eq!(console.shown, ["A cube\n\nLoading 0%"]);
    console.press(&mut session, Button::South);
    let mut output = console.output.take().unwrap();
    let mut frames = [[0; 2]; 256];
    output.render(&mut frames);
    assert_eq!(output.rate(), 11_025);
    assert_ne!(frames, [[0; 2]; 256]);

    console.activity = Activity::Resumed;
    session.frame(console).unwrap();
    assert_eq!(session.runner.page(), grapnel_runtime::Page::Pause);
    console.activity = Activity::Closing;
    assert_eq!(session.frame(console).unwrap(), Some(Ending::Quit));

    assert_eq!(console.folders.data.names(), ["score-a.sav"]);
    assert!(console.folders.reports.names().is_empty());
    assert!(console.start().runner.status().contains(&("score", 1.into())));
}

#[test]
fn an_unattended_run_leaves_its_frame_its_figures_and_the_games_status() {
    let console = &mut StandIn::new();
    console.folders.data.put("grapnel.cfg", "\u{feff}Auto = 1\r\nfrom=20 frames=3");
    console.folders.reports.put("done", "failed");
    assert_eq!(play(PROGRAM, console).unwrap(), Ending::Reported);

    let reports = &console.folders.reports;
    assert!(reports.get("done").is_empty());
    assert!(reports.get("frame.raw") == picture_after(23, grapnel_runtime::Page::Play, None).bytes());
    let stats: Value = serde_json::from_slice(&reports.get("stats.json")).unwrap();
    assert_eq!(stats["frames"], 3);
    assert_eq!(stats["triangles"]["max_at"], 21);
    assert_eq!(
        stats["status"],
        json!({ "ticks": 23, "hash": "0000000000000000", "finished": false, "score": 0, "motto": "say \"hi\"" })
    );
    assert!(stats["frame_ms"].is_object() && stats["cpu_ms"].is_null(), "waits were not counted");
}

#[test]
fn what_keeps_a_game_from_starting_is_named() {
    type Change = fn(&mut StandIn);
    let cause = |change: Change| {
        let console = &mut StandIn::new();
        change(console);
        format!("{:#}", play(PROGRAM, console).unwrap_err())
    };
    let cases: [(Change, &str); _] = [
        (|console| console.folders.program = Folder::default(), "world.pack: the file is missing"),
        (|console| console.folders.program.put(PACK, ""), "world.pack: this is not a Grapnel pack"),
        (|console| console.memory = 2048, "and 2 KiB are free"),
        (|console| console.folders.program.put(PACK, &pack()[..pack().len() - 1]), "cut"),
        (|console| console.folders.data.put("grapnel.cfg", "\nframs=1"), "grapnel.cfg, line 2: unknown word"),
    ];
    for (change, expected) in cases {
        let cause = cause(change);
        assert!(cause.contains(expected), "{cause}");
    }
}

#[test]
fn a_failure_is_logged_under_the_games_name_and_ends_an_unattended_run() {
    let folders = &StandIn::new().folders;
    let page = Page { info: &PROGRAM.info, folders, cause: &"no luck", way_out: "Go." };
    assert_eq!(
        page.to_string(),
        "A cube has stopped.\n\nno luck\n\nThis is also in cube.log, in the folder. Go."
    );
    failure::report(&page, SCREEN);
    assert_eq!(folders.data.get("cube.log"), b"no luck\n");
    assert!(folders.reports.names().is_empty());

    folders.data.put("grapnel.cfg", "");
    failure::report(&page, SCREEN);
    let mut expected = Image::new(SCREEN, text::PAPER);
    text::write(SCREEN, format_args!("{page}"), |x, y| expected[(x, y)] = text::INK);
    assert!(folders.reports.get("frame.raw") == expected.bytes());
    assert_eq!(folders.reports.get("cube.log"), b"no luck\n");
    assert_eq!(folders.reports.get("done"), b"failed");
}

#[test]
fn select_saves_a_picture_and_a_capture_that_draws_it_under_the_first_free_number() {
    let console = &mut StandIn::new();
    let data = console.folders.data.clone();
    data.put("cube-001.png", "mine");
    data.put("cube-002.capture", "mine");
    let mut session = console.start();
    console.press(&mut session, Button::Select);
    assert_eq!(session.runner.notice(), Some("Saved cube-003.png and cube-003.capture"));
    assert_eq!([data.get("cube-001.png"), data.get("cube-002.capture")], [b"mine"; 2]);

    let png = image::load_from_memory(&data.get("cube-003.png")).unwrap().into_rgba8();
    let capture = Capture::decode(&data.get("cube-003.capture")).unwrap();
    let replayed = capture.draw(&mut Device::new(Soft::new())).unwrap();
    assert_eq!(png.dimensions(), (SCREEN.width, SCREEN.height));
    assert!(png.as_raw() == replayed.bytes());
    assert_ne!(replayed[(240, 136)], replayed[(0, 0)], "the cube is in it");
}

#[test]
fn a_full_card_keeps_no_half_of_a_screenshot_and_the_game_goes_on() {
    let console = &mut StandIn::new();
    let mut session = console.start();
    console.press(&mut session, Button::Select);
    let capture_len = console.folders.data.get("cube-001.capture").len();
    for (room, file) in [(100, "cube-002.capture"), (capture_len + 100_000, "cube-002.png")] {
        console.folders.data.room.set(Some(room));
        console.press(&mut session, Button::Select);
        let expected = format!("No screenshot was saved: {file}: the file is cut short, or the card is full");
        assert_eq!(session.runner.notice(), Some(expected.as_str()));
        assert_eq!(console.folders.data.names(), ["cube-001.capture", "cube-001.png"]);
    }
}

#[test]
fn a_character_with_no_glyph_is_logged_once() {
    let console = &mut StandIn::new();
    let mut session = console.start();
    session.runner.notify("犬 and 犬");
    for _ in 0..3 {
        session.frame(console).unwrap();
    }
    assert_eq!(console.folders.data.get("cube.log"), b"no font has U+72AC, so it is drawn as a box\n");
}

#[test]
fn a_pack_for_the_psp_names_one_stick() {
    let controls = |pad| picture_after(1, grapnel_runtime::Page::Controls, pad);
    assert_eq!(controls(None), controls(Some(PadLabels::SHAPES_ONE_STICK)));
    assert_ne!(controls(None), controls(Some(PadLabels::SHAPES)));
}

#[test]
fn the_player_draws_each_case_once_and_reports_a_bad_one() {
    let console = &mut StandIn::new();
    let mut session = console.start();
    console.press(&mut session, Button::Select);
    let cases = Folder::default();
    cases.put("index.txt", "good\r\nbad\r\n");
    cases.put("good.cap", console.folders.data.get("cube-001.capture"));
    cases.put("bad.cap", "words");

    assert!(player::has_new_cases(&cases));
    player::play(&mut Device::new(Soft::new()), &cases, &cases, || true).unwrap();
    assert!(!player::has_new_cases(&cases));
    assert_eq!(cases.get("good.raw").len(), 8 + 4 * SCREEN.area());
    assert_eq!(cases.get("bad.err"), b"not a Grapnel capture");
}
