//! `bench --baseline`. Only counts decide here, since a test must not depend on how busy the machine is.

use serde_json::Value;

use crate::expect;

#[test]
fn a_baseline_judges_the_same_work_and_is_never_written() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let bench = |rest: &str| format!("bench --profile psp --backend ge --frames 2 --passes 2 {rest}");
    expect(folder, &[(&bench("--report old"), 0, "Every frame is within 22000 triangles")]);
    let saved = std::fs::read(folder.join("old/bench.json")).unwrap();

    let mut baseline: Value = serde_json::from_slice(&saved).unwrap();
    baseline["processor"] = "another".into();
    std::fs::write(folder.join("same.json"), baseline.to_string()).unwrap();
    let estimates = baseline["runs"][0]["estimates"].as_array_mut().unwrap();
    let fragments = estimates.iter_mut().find(|estimate| estimate["figure"] == "fragments").unwrap();
    fragments["value"] = (fragments["value"].as_f64().unwrap() / 1.15).into();
    std::fs::write(folder.join("lighter.json"), baseline.to_string()).unwrap();

    let runs = [
        ("--baseline same.json", 0, "No regression"),
        ("--baseline lighter.json", 1, "Regression: fragments on ge grew by more than 5 %"),
        ("--baseline lighter.json --threshold 20 --json", 0, "\"regression\":false"),
        ("--baseline old/bench.json --tick 5", 2, "--tick: 0 in the baseline, 5 now"),
        ("--baseline old/bench.json --backend soft", 2, "backends: ge in the baseline, ge, soft now"),
        ("--baseline old/bench.json --report old", 2, "which this command reads"),
        ("--baseline old/frames.csv", 2, "old/frames.csv cannot be the baseline"),
    ];
    for (rest, status, words) in runs {
        expect(folder, &[(&bench(rest), status, words)]);
    }
    assert_eq!(std::fs::read(folder.join("old/bench.json")).unwrap(), saved);
}
