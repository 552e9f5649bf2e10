//! The command line on a game that is not the town.

use std::fs;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

/// A game's folder, with a manifest and a cache of its own.
struct Project(TempDir);

impl Project {
    fn new() -> Self {
        let project = Self(tempfile::tempdir().unwrap());
        project.write_manifest("[values]\nspeed = 2");
        project
    }

    fn write_manifest(&self, text: &str) {
        fs::write(self.0.path().join("content.toml"), text).unwrap();
    }

    fn command(&self, program: &str, line: &str) -> Command {
        let folder = self.0.path();
        let mut command = Command::new(program);
        command.args(line.split(' ')).current_dir(folder);
        command.env("GAME_FOLDER", folder).env("GRAPNEL_CACHE", folder.join("cache"));
        command
    }

    fn game(&self, line: &str) -> Command {
        self.command(env!("CARGO_BIN_EXE_test-game"), line)
    }

    fn status(&self, line: &str) -> Value {
        serde_json::from_slice(&self.game(line).output().unwrap().stdout).unwrap()
    }
}

/// Runs a command, checks its exit status, and gives all that it printed.
fn run(mut command: Command, status: i32) -> String {
    let output = command.output().unwrap();
    let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert_eq!(output.status.code(), Some(status), "{command:?}: {text}");
    text
}

#[test]
fn options_reach_the_content_and_the_app() {
    let project = Project::new();
    let usual = project.status("sim --profile psp --ticks 10 --json");
    assert_eq!([&usual["ticks"], &usual["bots"]], [10, 2]);
    assert_eq!([&usual["distance"], &usual["width"]], [20.0, 4.0]);
    let chosen = project.status("sim --profile psp --ticks 10 --width 6.5 --bots 7 --json");
    assert_eq!((&chosen["width"], &chosen["bots"]), (&6.5.into(), &7.into()));

    run(project.game("cook --profile psp --out a.pack"), 0);
    assert_eq!(project.status("sim --pack a.pack --ticks 1 --bots 5 --json")["bots"], 5);
    assert!(run(project.game("sim --pack a.pack --ticks 1 --width 5"), 2).contains("cannot be used with"));
}

#[test]
fn the_cache_lasts_until_a_source_or_the_program_changes() {
    const SIM: &str = "sim --profile psp --ticks 10";
    let project = Project::new();
    let cooks = |command| run(command, 0).contains("making the floor");
    assert!(cooks(project.game(SIM)));
    assert!(!cooks(project.game(SIM)));
    project.write_manifest("[values]\nspeed = 3");
    assert!(run(project.game(SIM), 0).contains("distance 30"));

    // A link to the program stands in for another build of it.
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let rebuilt = folder.path().join("rebuilt").with_extension(std::env::consts::EXE_EXTENSION);
    fs::hard_link(env!("CARGO_BIN_EXE_test-game"), &rebuilt).unwrap();
    assert!(cooks(project.command(rebuilt.to_str().unwrap(), SIM)));
}

#[test]
fn a_program_away_from_its_sources_says_what_it_lacks_and_runs_a_pack() {
    let project = Project::new();
    run(project.game("cook --profile psp --out a.pack"), 0);
    let moved = |line: &str, is_manifest_only: bool| {
        let mut command = project.game(line);
        command.env("GAME_FOLDER", "elsewhere").envs(is_manifest_only.then_some(("MANIFEST_ONLY", "1")));
        command
    };
    let refusal = run(moved("sim --profile psp --ticks 1", true), 2);
    assert!(refusal.contains("elsewhere, which is not here") && refusal.contains("--pack"), "{refusal}");
    assert!(
        run(moved("sim --profile psp --ticks 1", false), 2).contains("content.toml there lists is missing")
    );
    assert!(!run(moved("sim --pack a.pack --ticks 1", true), 0).contains("elsewhere"));
}

#[test]
fn the_suite_and_the_bench_have_the_games_frames() {
    let project = Project::new();
    let list = run(project.game("conform --list"), 0);
    assert!(list.contains("test-game/vita-600") && list.contains("clear/") && !list.contains("town/"));
    let verdict = run(project.game("conform --backend ge --filter test-game/psp"), 0);
    assert!(verdict.contains("3 passed, 0 failed"), "{verdict}");
    let bench = run(project.game("bench --backend soft --profile psp --frames 2"), 0);
    assert!(bench.contains("Profile psp, bots 2, width 4"), "{bench}");
}

#[test]
fn a_recording_has_a_sound_from_the_tick_that_plays_it() {
    let project = Project::new();
    run(project.game("sim --profile psp --ticks 60 --wav a.wav"), 0);
    let wav = hound::WavReader::open(project.0.path().join("a.wav")).unwrap();
    let rate = wav.spec().sample_rate as usize;
    let samples: Vec<i16> = wav.into_samples().map(Result::unwrap).collect();
    assert_eq!(samples.len(), 2 * rate);
    let first_frame = samples.iter().position(|&sample| sample != 0).unwrap() / 2;
    assert!((rate * 29 / 60..rate * 30 / 60).contains(&first_frame), "{first_frame}");
}

#[test]
fn no_output_replaces_a_source_of_the_manifest() {
    let project = Project::new();
    fs::write(project.0.path().join("notes"), "").unwrap();
    project.write_manifest("[values]\nspeed = 2\n[blobs]\nnotes = 'notes'");
    for line in ["cook --profile psp --out notes", "capture --profile psp --out notes"] {
        assert!(run(project.game(line), 2).contains("which this command reads"));
    }
}
