//! `inspect` and `conform` on captures.

use std::path::Path;

use serde_json::Value;

use crate::{command, expect};

fn json(folder: &Path, line: &str) -> Value {
    serde_json::from_slice(&command(folder, line).output().unwrap().stdout).unwrap()
}

#[test]
fn the_draws_triangles_add_up_to_the_benchs_total() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    expect(folder, &[("capture --profile psp --tick 90 --out a.cap", 0, "")]);
    expect(folder, &[("bench --capture a.cap --backend soft --frames 1 --report bench", 0, "")]);
    let table = std::fs::read_to_string(folder.join("bench").join("frames.csv")).unwrap();
    let [names, values] = [0, 1].map(|row| table.lines().nth(row).unwrap().split(','));
    let bench: std::collections::HashMap<_, _> = names.zip(values).collect();

    let figures = json(folder, "inspect a.cap --json --backend ge --report page");
    let commands = figures["commands"].as_array().unwrap();
    let sum: u64 = commands.iter().map(|command| command["triangles"].as_u64().unwrap()).sum();
    assert!(sum > 0 && sum.to_string() == bench["triangles"], "{sum}, and {bench:?}");
    assert!(
        commands
            .iter()
            .enumerate()
            .all(|(index, command)| command["index"] == index && command["label"].is_string())
    );
    assert_eq!(figures["listing"][0]["command"], 0);

    let runs = [
        ("inspect a.cap --report page --like ge", 0, "Report: "),
        ("inspect a.cap --report bench", 2, "a file is there that is not a frame's report"),
        ("inspect a.cap --backend gles2", 0, "program triangles"),
        ("inspect a.cap --backend soft", 2, "soft has no listing"),
        ("inspect a.cap --like ge", 2, "required arguments"),
    ];
    expect(folder, &runs);
}

#[test]
fn conform_judges_captures_on_the_backends_that_support_them() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let runs = [
        (
            "conform --backend soft --filter haze/ramp --filter post/bloom --filter canvas/dither --export all",
            0,
            "",
        ),
        ("conform all --list", 0, "capture/post-bloom"),
        ("conform all/haze-ramp.cap all/post-bloom.cap --backend ge", 0, "1 passed, 0 failed, 1 unsupported"),
        ("conform all --backend ge", 0, "unsupported capture/post-bloom: the backend lacks BLOOM"),
        ("conform all all/haze-ramp.cap --backend gxm --report report", 0, " 0 failed, 0 unsupported"),
        ("conform all --profile psp", 2, "--profile cannot change a capture"),
        ("conform report", 2, "report: the folder holds no capture"),
    ];
    expect(folder, &runs);
    let whole = std::fs::read(folder.join("all/haze-ramp.cap")).unwrap();
    std::fs::write(folder.join("all/cut.cap"), &whole[..whole.len() / 2]).unwrap();
    expect(folder, &[("conform all", 2, "cut.cap: the capture is cut short")]);
}
