//! The report of a failure whose names are markup.

use std::process::Command;

use grapnel_conformance::{Page, Report, ReportFile};
use grapnel_hal::Capture;

use crate::wrapper::{NO_HAZE, faulty, full, only};

const NAME: &str = "../</script><img src=x>é";

/// The failing case's capture, and the page.
fn report() -> [ReportFile; 2] {
    let (mut suite, mut report) = (only(&["clear/color", "haze/ramp"]), Report::default());
    suite.cases[1].name = NAME.into();
    let open = || Ok(faulty(&full(), NO_HAZE));
    let run =
        suite.run_with(NAME, open, &mut |case, verdict, evidence| report.add(NAME, case, verdict, evidence));
    report.into_files(&[run]).try_into().unwrap()
}

#[test]
fn names_stay_text_and_the_capture_is_kept() {
    let [(name, capture), (_, page)] = report();
    assert!(name.is_ascii() && !name.contains(['/', '<']) && !name.contains(".."));
    assert_eq!(Capture::decode(&capture).unwrap(), only(&["haze/ramp"]).cases[0].record(&full()).unwrap());

    let page = String::from_utf8(page).unwrap();
    let (json, _) = page.split_once("application/json\">").unwrap().1.split_once('<').unwrap();
    let data: serde_json::Value = serde_json::from_str(json).unwrap();
    assert_eq!(data["cases"][1]["name"], NAME);
    assert_eq!(Page::captures(page.as_bytes()), [name]);
    assert!(Page::Conformance.begins(page.as_bytes()) && !Page::Bench.begins(page.as_bytes()));
}

#[cfg(unix)]
#[test]
#[ignore = "needs chromium on the PATH"]
fn chromium_shows_the_failure_first() {
    let (folder, [_, (name, page)]) = (tempfile::tempdir().unwrap(), report());
    let path = folder.path().join(name);
    std::fs::write(&path, page).unwrap();
    // Chromium does not start as root with its sandbox on.
    let is_root = std::os::unix::fs::MetadataExt::uid(&path.metadata().unwrap()) == 0;
    let output = Command::new("chromium")
        .args([
            "--headless",
            "--disable-gpu",
            "--window-size=1440,900",
            "--disable-background-networking",
            "--disable-component-update",
        ])
        .args(is_root.then_some("--no-sandbox"))
        .arg(format!("--user-data-dir={}", folder.path().join("profile").display()))
        .arg("--dump-dom")
        .arg(path)
        .output()
        .expect("chromium is on the PATH");
    let document = String::from_utf8(output.stdout).unwrap();
    let (_, shown) = document.split_once("<header>").expect("the page's script ran");
    let place = |text| shown.find(text).unwrap_or_else(|| panic!("the page lacks {text:?}"));
    assert!(place(">Likely cause: haze<") < place("clear/color"));
    assert!(place("<h2>../&lt;/script&gt;&lt;img src=x&gt;é") < place("Begins at command 4 (geometry)"));
    assert_eq!(shown.matches("draggable=").count(), 3, "the reference, the result and the heat map");
}
