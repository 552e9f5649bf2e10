//! The link's commands against a game in a window, over loopback.

use std::fs;
use std::io::{BufRead, BufReader, Read};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use serde_json::Value;
use tempfile::TempDir;

/// A game's folder, and the game playing there with its link open.
struct Desk {
    folder: TempDir,
    game: Option<Process>,
    address: String,
}

/// A program that ends when this is dropped.
struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

/// The lines that a program prints. They end if it is silent for a minute, so that no test waits for ever.
fn lines(pipe: Option<impl Read + Send + 'static>) -> impl Iterator<Item = String> {
    let (sender, receiver) = std::sync::mpsc::channel();
    let lines = BufReader::new(pipe.unwrap()).lines().map_while(Result::ok);
    std::thread::spawn(move || lines.for_each(|line| _ = sender.send(line)));
    std::iter::from_fn(move || receiver.recv_timeout(Duration::from_secs(60)).ok())
}

impl Desk {
    fn new(fault: Option<&str>) -> Self {
        let mut desk =
            Self { folder: tempfile::tempdir().unwrap(), game: None, address: "127.0.0.1:0".into() };
        desk.set_speed(2);
        desk.run("cook --profile psp --out first.pack", 0);
        desk.start(fault);
        desk
    }

    fn set_speed(&self, speed: u32) {
        fs::write(self.folder.path().join("content.toml"), format!("[values]\nspeed = {speed}")).unwrap();
    }

    /// Starts the game, in place of any that is running and on the same address.
    fn start(&mut self, fault: Option<&str>) {
        self.game = None;
        let backend = if fault.is_some() { "faulty" } else { "soft" };
        let mut play =
            self.command(&format!("play --pack first.pack --backend {backend} --link ADDRESS --link-key k"));
        play.envs(fault.map(|fault| ("FAULT", fault))).stdout(Stdio::null()).stderr(Stdio::piped());
        let game = self.game.insert(Process(play.spawn().unwrap()));
        let mut lines = lines(game.0.stderr.take());
        self.address =
            lines.find_map(|line| Some(line.strip_prefix("The link is open at ")?.into())).unwrap();
    }

    /// In the line, `LINK` and `DEVICE` stand for the arguments that reach the game.
    fn command(&self, line: &str) -> Command {
        let line = line
            .replace("LINK", "link ADDRESS --link-key k")
            .replace("DEVICE", "--device ADDRESS --link-key k");
        let folder = self.folder.path();
        let mut command = Command::new(env!("CARGO_BIN_EXE_test-game"));
        command.args(line.replace("ADDRESS", &self.address).split(' ')).current_dir(folder);
        command
            .env("GAME_FOLDER", folder)
            .env("GRAPNEL_CACHE", folder.join("cache"))
            .env("XDG_DATA_HOME", folder);
        command
    }

    /// Runs a command, checks its exit status, and gives what it printed on the standard output and then the rest.
    fn run(&self, line: &str, status: i32) -> String {
        let output = self.command(line).output().unwrap();
        let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert_eq!(output.status.code(), Some(status), "{line}: {text}");
        text
    }

    fn expect(&self, line: &str, status: i32, words: &str) {
        let text = self.run(line, status);
        assert!(text.contains(words), "{line}: {text}");
    }

    fn json(&self, line: &str, status: i32) -> Value {
        serde_json::from_str(self.run(&format!("{line} --json"), status).lines().next().unwrap()).unwrap()
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.folder.path().join(name)).unwrap()
    }
}

#[test]
#[ignore = "needs a display"]
fn the_suite_passes_on_the_far_side_and_each_resource_crosses_once() {
    let desk = Desk::new(None);
    let outcome = desk.json("conform DEVICE --report report", 0);
    let (device, run) = (&outcome["device"], &outcome["backends"][0]);
    assert!(run["passed"].as_u64() > Some(250) && run["backend"] == "soft", "{run}");
    assert_eq!(run["cases"].as_array().unwrap().last().unwrap()["case"], "test-game/psp-600");
    let resources = &device["resources"];
    assert!(
        resources["sent_again"] == 0 && resources["sent"].as_u64() < resources["used"].as_u64(),
        "{device}"
    );

    let page = desk.read("report/index.html");
    for fact in ["model", "firmware", "build"] {
        assert!(page.contains(&format!("[\"{fact}\",{}]", device[fact])), "{fact}");
    }
    assert!(!page.contains(desk.read("k").trim()));
}

#[test]
#[ignore = "needs a display"]
fn a_fault_on_the_far_side_is_bisected_to_the_command_that_it_is_here() {
    let desk = Desk::new(Some("forget"));
    let far = desk.json("conform DEVICE --filter haze/ --filter clear/ --report report", 1);
    let near = desk
        .command("conform --filter haze/ --filter clear/ --json")
        .env("FAULT", "forget")
        .output()
        .unwrap();
    let near: Value = serde_json::from_slice(&near.stdout).unwrap();
    let cases = &far["backends"][0]["cases"];
    assert_eq!(*cases, near["backends"][0]["cases"]);
    let failure = cases.as_array().unwrap().iter().find(|case| case["status"] == "failed").unwrap();
    assert!(failure["divergence"]["command"].is_u64(), "{failure}");
    assert!(
        desk.read("report/index.html").contains("data:application/octet-stream"),
        "the page has the capture"
    );
}

#[test]
#[ignore = "needs a display"]
fn the_bench_gives_the_devices_own_figures_for_each_frame() {
    let desk = Desk::new(None);
    let far = desk.json("bench DEVICE --frames 6 --passes 2 --report report", 0);
    let near = desk.json("bench --pack first.pack --backend soft --frames 6 --passes 1", 0);
    let [far, near] = [&far["runs"][0], &near["runs"][0]];
    for figure in ["hash", "triangles", "draws", "fragments"] {
        assert_eq!(far[figure], near[figure], "{figure}");
    }
    assert!(
        far["cpu_ms"]["max"].as_f64() > Some(0.0) && far["wait_ms"].is_object() && far["late"].is_object()
    );
    assert_eq!(far["memory_mb"].is_object(), cfg!(target_os = "linux"));
    assert_eq!(desk.read("report/frames.csv").lines().count(), 7);
    desk.run("replay report/soft.worst.cap --out worst.png", 0);
    desk.expect("bench DEVICE --frames 7 --baseline report/bench.json", 2, "6 in the baseline, 7 now");
}

/// One case that has haze, between others that have none.
const AROUND_HAZE: &str = "conform DEVICE --filter clear/ --filter haze/geometry --filter test-game/psp-0";

#[test]
#[ignore = "needs a display"]
fn a_case_that_hangs_the_device_is_named_and_the_run_goes_on_after_a_restart() {
    let mut desk = Desk::new(Some("hang"));
    let mut conform = desk.command(&format!("{AROUND_HAZE} --link-timeout 10"));
    let mut conform = Process(conform.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap());
    let mut warnings = lines(conform.0.stderr.take());
    assert!(warnings.any(|line| line.starts_with("The device was lost during haze/geometry")));

    desk.start(Some("hang"));
    let text = std::io::read_to_string(conform.0.stdout.take().unwrap()).unwrap();
    assert!(
        text.contains(" 1 failed") && text.contains("FAILED haze/geometry: the device did not answer"),
        "{text}"
    );
    assert!(!warnings.any(|line| line.contains("not run")));
    assert_eq!(conform.0.wait().unwrap().code(), Some(1));
}

#[test]
#[ignore = "needs a display"]
fn a_run_that_a_crash_ends_says_how_to_go_on() {
    let mut desk = Desk::new(Some("crash"));
    desk.expect(&format!("{AROUND_HAZE} --link-wait 0 --report report"), 1, "--resume-after haze/geometry");
    assert!(desk.read("report/index.html").contains("a hang or a crash on the device"));
    desk.start(Some("crash"));
    desk.expect(&format!("{AROUND_HAZE} --resume-after haze/geometry"), 0, "1 passed");
}

#[test]
#[ignore = "needs a display"]
fn shots_and_captures_are_of_the_devices_screens() {
    let desk = Desk::new(None);
    desk.run("shot --pack first.pack --tick 40 --look toon --out near.png", 0);
    desk.run("shot DEVICE --tick 40 --look toon --out far.png", 0);
    desk.expect("diff near.png far.png", 0, "0 pixels differ");
    desk.run("capture DEVICE --tick 40 --look toon --out far.cap", 0);
    desk.run("replay far.cap --out replayed.png", 0);
    desk.expect("diff near.png replayed.png", 0, "0 pixels differ");

    desk.run("LINK view -1,9,1,0,0,0,50", 0);
    desk.run("LINK look pixel", 0);
    desk.run("LINK autopilot on", 0);
    desk.run("capture DEVICE --out live.cap", 0);
    desk.expect("inspect live.cap", 0, "from [-1");
    let status = desk.json("LINK status", 0);
    assert!(
        status["look"] == "pixel" && status["fixed_view"] == true && status["profile"] == "psp",
        "{status}"
    );

    assert_eq!(status["autopilot"], true);
    desk.expect("shot DEVICE --profile vita --out a.png", 2, "the device's is psp");
    desk.expect("shot DEVICE --width 5 --out a.png", 2, "--width cannot be used with --device");
    desk.expect("capture DEVICE --out k", 2, "cannot write k");
}

#[test]
#[ignore = "needs a display"]
fn a_pushed_pack_changes_the_game_and_the_log_shows_it() {
    let desk = Desk::new(None);
    let mut log = Process(desk.command("LINK log --follow").stdout(Stdio::piped()).spawn().unwrap());
    let mut lines = lines(log.0.stdout.take());
    desk.run("LINK press enter --hold 1", 0);
    assert_eq!(lines.next().unwrap(), "the speed is 2");

    desk.set_speed(3);
    desk.expect("LINK push --width 6", 0, "Reloaded");
    assert_eq!(desk.json("LINK status", 0)["width"], 6.0);
    desk.run("LINK press Enter --hold 1", 0);
    assert_eq!([lines.next().unwrap(), lines.next().unwrap()], ["Reloaded", "the speed is 3"]);

    desk.expect("LINK push content.toml", 2, "not a Grapnel pack");
    desk.expect("LINK press sout", 2, "no button is named");
    fs::write(desk.folder.path().join("other"), "5".repeat(64)).unwrap();
    desk.expect("link ADDRESS --link-key other status", 2, "the key is not");
    desk.expect("link ADDRESS status", 2, "add --link-key");
}
