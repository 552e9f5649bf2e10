//! The program as users run it: exit statuses, messages, and files that pass from one command to another.

mod baselines;
mod character;
mod debugging;
mod options;
mod outputs;

use std::path::Path;
use std::process::Command;

/// `grapnel`, to be run in `folder` with no display.
fn command(folder: &Path, line: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_grapnel"));
    command.args(line.split(' ')).current_dir(folder).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
    command
}

/// Runs it, and returns its status and all that it printed.
fn grapnel(folder: &Path, line: &str) -> (i32, String) {
    let output = command(folder, line).output().unwrap();
    (output.status.code().unwrap(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

fn expect(folder: &Path, runs: &[(&str, i32, &str)]) {
    for &(line, status, words) in runs {
        let (got, text) = grapnel(folder, line);
        let text = text.replace(std::path::MAIN_SEPARATOR, "/");
        assert!(got == status && text.contains(words), "`{line}` exited {got} with: {text}");
    }
}

#[test]
fn a_captured_frame_replays_to_the_same_picture() {
    let runs = [
        ("shot --profile psp --tick 90 --out shot.png", 0, ""),
        ("capture --profile psp --tick 90 --out frame.cap", 0, ""),
        ("replay frame.cap --out replay.png", 0, ""),
        ("diff shot.png replay.png", 0, "0 pixels differ, by up to 0"),
        ("replay frame.cap --until 3 --out part.png", 0, ""),
        ("diff shot.png part.png", 1, "The pictures differ"),
        ("replay frame.cap --backend citro3d --out small.png", 0, "fallbacks stand in"),
        ("diff shot.png small.png", 2, "differ in size"),
        ("inspect frame.cap", 0, "0  target   Main 480x272"),
        ("inspect frame.cap --backend ge", 0, "PRIMITIVE triangles"),
        ("inspect frame.cap --backend gxm", 0, "sceGxmDraw"),
        (
            "bench --capture frame.cap --backend ge --no-model --frames 3 --report bench",
            0,
            "scene + lowering µs",
        ),
        ("replay bench/ge.worst.cap --out worst.png", 0, ""),
        ("diff shot.png worst.png", 0, "0 pixels differ, by up to 0"),
    ];
    expect(tempfile::tempdir().unwrap().path(), &runs);
}

#[test]
fn a_gpu_draws_the_looks_on_a_canvas_as_the_reference_does() {
    let runs = [
        ("shot --profile vita --tick 911 --look psx --backend wgpu --out gpu.png", 0, ""),
        ("shot --profile vita --tick 911 --look psx --like wgpu --out soft.png", 0, ""),
        ("diff soft.png gpu.png", 0, "agree"),
        ("shot --profile vita --tick 911 --look pixel --backend wgpu --out gpu.png", 0, ""),
        ("diff soft.png gpu.png --canvas 3", 1, "differ"),
        ("shot --profile vita --tick 911 --look pixel --like wgpu --out soft.png", 0, ""),
        ("diff soft.png gpu.png --canvas 3", 0, "agree"),
    ];
    expect(tempfile::tempdir().unwrap().path(), &runs);
}

#[test]
fn the_town_runs_the_same_on_its_solids_alone_as_on_a_whole_pack() {
    let folder = tempfile::tempdir().unwrap();
    let status = |line| {
        let (_, text) = grapnel(folder.path(), line);
        let mut status: serde_json::Value = serde_json::from_str(&text).expect(&text);
        assert!(status["tick_us"].take().is_number());
        status
    };
    expect(folder.path(), &[("cook --profile psp --seed 2 --out a.pack", 0, "town 2 for psp")]);
    let quick = status("sim --ticks 2000 --seed 2 --json");
    assert_eq!(quick, status("sim --ticks 2000 --pack a.pack --json"));
    assert_eq!([&quick["ticks"], &quick["run_ticks"], &quick["giants"]], [2000, 2000, 32]);
    assert!(quick["hash"].is_string() && quick["giants_cut"].is_u64() && quick["finished"] == false);
}

#[test]
fn bad_input_exits_2_and_names_the_cause() {
    let folder = tempfile::tempdir().unwrap();
    let files = [
        ("cut.pack", "GRAPPACK"),
        ("cut.cap", "GRPNLCAP"),
        ("bad.toml", "extends = 'psp'\ndistances.far = 'x'"),
    ];
    for (name, text) in files {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    let runs = [
        ("shot --pack gone.pack --out a.png", 2, "cannot read gone.pack"),
        ("shot --pack cut.pack --out a.png", 2, "cut.pack: the pack is cut short"),
        ("shot --profile bad.toml --out a.png", 2, "bad.toml: distances.far"),
        ("shot --backend vulkan --out a.png", 2, "unknown backend \"vulkan\"; choose from soft,"),
        ("replay cut.cap --out a.png", 2, "cut.cap: the capture is cut short"),
        ("shot --houses 99 --out a.png", 2, "a town has from 5400 to 54000 houses, not 99"),
        ("inspect bad.toml", 2, "neither a Grapnel capture nor a pack"),
    ];
    expect(folder.path(), &runs);
    if cfg!(target_os = "linux") {
        expect(folder.path(), &[("play --profile psp", 2, "`grapnel shot")]);
    }
    assert!(!folder.path().join("a.png").exists());
}

#[test]
fn an_imported_model_passes_through_every_command() {
    let folder = tempfile::tempdir().unwrap();
    let model = r#"{"asset": {"version": "2.0"}, "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}, {"attributes": {}, "mode": 0}]}],
        "accessors": [{"bufferView": 0, "componentType": 5121, "count": 3, "type": "VEC3"}],
        "bufferViews": [{"buffer": 0, "byteLength": 9}], "buffers": [{"uri": "data:;base64,AAAABAAAAAQA"}]}"#;
    std::fs::write(folder.path().join("sail.gltf"), model).unwrap();
    std::fs::write(folder.path().join("cut.gltf"), &model[..99]).unwrap();
    let runs = [
        ("cook sail.gltf --profile psp --out sail.pack", 0, "the points of mesh 0 are not drawn"),
        ("shot --pack sail.pack --backend soft --tick 30 --out shot.png", 0, ""),
        ("capture --pack sail.pack --backend soft --tick 30 --out frame.cap", 0, ""),
        ("replay frame.cap --backend soft --out replay.png", 0, ""),
        ("diff shot.png replay.png", 0, "0 pixels differ, by up to 0"),
        ("bench --pack sail.pack --backend soft --frames 2 --json", 0, "\"triangles\""),
        ("sim --pack sail.pack --ticks 30", 0, "after 30 ticks"),
        ("conform sail.pack --backend ge", 0, "3 passed, 0 failed"),
        ("conform sail.gltf --profile n3ds --list", 0, "sail/n3ds-600"),
        ("conform cut.gltf", 2, "cut.gltf: it is not glTF 2.0"),
    ];
    expect(folder.path(), &runs);
}
