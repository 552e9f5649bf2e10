//! What a command may write over, and what it must leave alone.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use crate::expect;

const MODEL: &str = r#"{"asset": {"version": "2.0"}, "nodes": [{"mesh": 0}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
    "accessors": [{"bufferView": 0, "componentType": 5121, "count": 3, "type": "VEC3"}],
    "bufferViews": [{"buffer": 0, "byteOffset": 8, "byteLength": 9}], "buffers": [{"uri": "sail.bin"}]}"#;
/// It starts as a pack does, so only its being an input can protect it.
const BUFFER: &[u8] = b"GRAPPACK\0\0\0\x04\0\0\0\x04\0";
const READS: &str = "which this command reads";
const EXPORT: &str = "conform --backend ge --filter clear/color --export";
const CONFORM: &str = "conform --backend soft --filter clear/color --report";
const BENCH: &str = "bench --capture a.cap --backend soft --frames 1 --report";

/// A folder with a model, a profile, and a pack, a capture and a picture of that model.
pub fn folder() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    put(folder.path(), "sail.gltf", MODEL);
    put(folder.path(), "sail.bin", BUFFER);
    put(folder.path(), "p.toml", "extends = 'psp'");
    let runs = [
        ("cook sail.gltf --profile psp --out a.pack", 0, ""),
        ("capture --pack a.pack --out a.cap", 0, ""),
        ("replay a.cap --out a.png", 0, ""),
    ];
    expect(folder.path(), &runs);
    folder
}

pub fn put(folder: &Path, name: &str, bytes: impl AsRef<[u8]>) {
    let path = folder.join(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, bytes).unwrap();
}

fn copy(folder: &Path, from: &str, to: &str) {
    put(folder, to, fs::read(folder.join(from)).unwrap());
}

/// Everything under `folder`, with the bytes of each file.
fn contents(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let mut all = BTreeMap::new();
    for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            all.extend(contents(&path));
        }
        all.insert(path.clone(), fs::read(path).unwrap_or_default());
    }
    all
}

/// Each line must exit 2 with its words, and change nothing in the folder.
pub fn refused(folder: &Path, runs: &[(&str, &str)]) {
    let before = contents(folder);
    for &(line, words) in runs {
        expect(folder, &[(line, 2, words)]);
        assert!(contents(folder) == before, "`{line}` changed the folder");
    }
}

#[test]
fn no_input_is_replaced_under_any_name() {
    let folder = folder();
    let folder = folder.path();
    copy(folder, "sail.gltf", "level.json");
    copy(folder, "a.pack", "world");
    copy(folder, "a.png", "b.png");
    fs::hard_link(folder.join("a.png"), folder.join("twin.png")).unwrap();
    expect(folder, &[(&format!("{BENCH} bench"), 0, "")]);
    let runs = [
        ("cook sail.gltf --out sail.gltf", READS),
        ("cook sail.gltf --out sail.bin", READS),
        ("cook level.json --out level", READS),
        ("cook --profile p.toml --out p.toml", READS),
        ("capture --pack world --out world", "cannot write world"),
        ("sim --ticks 1 --pack world --wav world", "cannot write world"),
        ("sim --ticks 1 --pack world --collision-out world", "cannot write world"),
        ("replay a.cap --out a.cap", READS),
        ("diff a.png b.png --out a.png", READS),
        ("diff a.png b.png --out ./b.png", READS),
        ("diff a.png b.png --out gone/../a.png", READS),
        ("diff a.png b.png --out twin.png", READS),
        ("bench --capture bench/soft.worst.cap --backend soft --report bench", READS),
    ];
    refused(folder, &runs);
}

#[test]
fn no_file_of_another_kind_is_replaced_or_imitated() {
    let folder = folder();
    for name in ["notes", "notes.png", "b.pack.json"] {
        put(folder.path(), name, "{\"mine\": true}");
    }
    let runs = [
        ("cook --out level.glb", "writes a pack, not a .glb file"),
        ("cook --out LEVEL.BSP", "writes a pack, not a .bsp file"),
        ("capture --out b.pack", "writes a capture, not a .pack file"),
        ("replay a.cap --out b.jpg", "writes a PNG, not a .jpg file"),
        ("shot --frames 2 --out b.png", "writes a GIF, not a .png file"),
        ("cook --out notes", "notes: a file is there that is not a pack"),
        ("cook --out b.pack", "b.pack.json: a file is there that is not a pack's receipt"),
        ("shot --out notes.png", "is not a PNG"),
        ("sim --ticks 1 --wav notes", "is not a WAV"),
        ("sim --ticks 1 --wav b --collision-out ./b", "is the same file"),
        ("cook --out new/", "new/: it names a folder"),
        ("capture --out .", "it names a folder"),
        ("capture --out notes/b.cap", "notes is a file, not a folder"),
    ];
    refused(folder.path(), &runs);
}

#[test]
fn each_command_replaces_its_own_output() {
    let folder = folder();
    put(folder.path(), "empty", "");
    let lines = [
        "cook sail.gltf --profile psp --out a.pack",
        "capture --pack a.pack --out empty",
        "shot --pack a.pack --out new/folder/b.png",
        "shot --pack a.pack --size 16x16 --out b.gif",
        "sim --ticks 1 --wav b.wav --collision-out b.bin",
        &format!("{BENCH} bench"),
        &format!("{CONFORM} report"),
        &format!("{EXPORT} report"),
    ];
    for line in lines {
        expect(folder.path(), &[(line, 0, ""), (line, 0, "")]);
    }
}

#[test]
fn a_folder_keeps_what_the_command_did_not_make() {
    let folder = folder();
    let folder = folder.path();
    for name in ["site/index.html", "data/frames.csv", "data/index.txt", "log/clear-color.err"] {
        put(folder, name, "my-own\n");
    }
    copy(folder, "a.cap", "kept/soft.worst.cap");
    copy(folder, "a.cap", "kept/clear-color.cap");
    expect(folder, &[(&format!("{CONFORM} report"), 0, "")]);
    let runs = [
        (CONFORM, "site", "site/index.html"),
        (BENCH, "site", "site/index.html"),
        (BENCH, "report", "is not a bench report"),
        (BENCH, "data", "data/frames.csv"),
        (BENCH, "kept", "kept/soft.worst.cap"),
        (EXPORT, "data", "data/index.txt"),
        (EXPORT, "kept", "kept/clear-color.cap"),
        (EXPORT, "log", "log/clear-color.err"),
    ];
    for (command, name, words) in runs {
        refused(folder, &[(&format!("{command} {name}"), words)]);
    }
}

#[test]
fn a_new_report_removes_only_the_captures_of_the_old_one() {
    let folder = folder();
    let folder = folder.path();
    // A page as release 0.1.0 wrote it, without its style and script.
    let page = "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
        <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
        <title>Grapnel conformance</title>\n<style>\n</style>\n<body>\n\
        <script id=\"data\" type=\"application/json\">{\"cases\":[{\"results\":[\
        {\"capture\":\"ge.old.cap\"},{\"capture\":\"../a.cap\"},{\"capture\":\"ge.text.cap\"}]}]}</script>\n";
    put(folder, "report/index.html", page);
    put(folder, "report/ge.text.cap", "notes");
    copy(folder, "a.cap", "report/ge.old.cap");
    copy(folder, "a.cap", "report/mine.cap");
    put(folder, "known", "soft clear/color it passes, so this fails it");
    let captures = || {
        let names = ["ge.old", "soft.clear-color", "ge.text", "mine", "../a"];
        names.map(|name| folder.join(format!("report/{name}.cap")).exists())
    };
    expect(folder, &[(&format!("{CONFORM} report --known known"), 1, "")]);
    assert_eq!(captures(), [false, true, true, true, true]);
    expect(folder, &[(&format!("{CONFORM} report"), 0, "")]);
    assert_eq!(captures(), [false, false, true, true, true]);
}

#[test]
fn an_export_removes_only_the_frames_of_changed_captures() {
    let folder = folder();
    let folder = folder.path();
    let export = format!("{EXPORT} cases");
    expect(folder, &[(&export, 0, "")]);
    put(folder, "cases/clear-color.raw", "a frame");
    expect(folder, &[(&export, 0, "")]);
    assert!(folder.join("cases/clear-color.raw").exists());
    copy(folder, "a.cap", "cases/clear-color.cap");
    expect(folder, &[(&export, 0, "")]);
    assert!(!folder.join("cases/clear-color.raw").exists());
}

#[cfg(unix)]
#[test]
fn links_pipes_and_devices_are_written_through() {
    use std::os::unix::fs::{FileTypeExt, PermissionsExt, symlink};

    let folder = folder();
    let folder = folder.path();
    let read = |name: &str| fs::read(folder.join(name)).unwrap();
    put(folder, "real/old.png", b"\x89PNG");
    fs::set_permissions(folder.join("real/old.png"), PermissionsExt::from_mode(0o640)).unwrap();
    let links =
        [("real/old.png", "old.png"), ("real/new.png", "new.png"), ("a.png", "link.png"), ("loop", "loop")];
    for (target, link) in links {
        symlink(target, folder.join(link)).unwrap();
    }
    refused(folder, &[("diff a.png a.png --out link.png", READS), ("replay a.cap --out loop", "in a loop")]);
    for name in ["old.png", "new.png"] {
        expect(folder, &[(&format!("replay a.cap --out {name}"), 0, "")]);
        assert!(folder.join(name).is_symlink() && read(&format!("real/{name}")) == read("a.png"));
    }
    assert_eq!(folder.join("old.png").metadata().unwrap().permissions().mode() & 0o777, 0o640);

    let pipe = folder.join("pipe");
    assert!(std::process::Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    let reader = std::thread::spawn(move || fs::read(pipe).unwrap());
    expect(folder, &[("cook sail.gltf --profile psp --out pipe", 0, "")]);
    assert!(folder.join("pipe").metadata().unwrap().file_type().is_fifo());
    assert!(reader.join().unwrap() == read("a.pack") && !folder.join("pipe.json").exists());

    // A link in this folder stands for the device's name, so that a fault could replace nothing outside it.
    symlink("/dev/fd/1", folder.join("stdout")).unwrap();
    for (line, same) in [("cook sail.gltf --profile psp", "a.pack"), ("capture --pack a.pack", "a.cap")] {
        let output = crate::command(folder, &format!("{line} --out stdout")).output().unwrap();
        assert!(output.status.success() && output.stdout == read(same), "{line}");
    }
}
