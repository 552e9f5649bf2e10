//! Comparing with a baseline, on made-up timings from a noisy machine.

use grapnel_conformance::bench::*;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

const THRESHOLD: f64 = 0.05;

/// Eight passes of 200 frames, which cost `cost` times what is usual for each.
///
/// The processor's speed differs from run to run and from pass to pass, and one frame in twenty is interrupted.
fn run(seed: u64, cost: impl Fn(usize) -> f64) -> Summary {
    let mut state = seed;
    let mut random = || {
        state = state.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29);
        (state >> 11) as f64 / (1u64 << 53) as f64
    };
    let mut track = Track::new("ge", "a handheld");
    let of_run = 1.0 + 0.3 * random();
    for _ in 0..8 {
        let slowness = of_run * (1.0 + 0.05 * random());
        let luck = 1.0 + 0.02 * random();
        let sample = |frame| {
            let interruption = if random() < 0.05 { 3.0 } else { 0.0 };
            let time = (1.0 + frame as f64 / 200.0) * cost(frame) * slowness * luck * (1.0 + 0.1 * random());
            Sample::default()
                .with(Figure::Cpu, time + interruption)
                .with(Figure::Calibration, 20.0 * slowness * (1.0 + 0.1 * random()))
                .with(Figure::Triangles, 1000.0)
        };
        track.add_pass((0..200).map(sample).collect());
    }
    Summary { tracks: vec![track], work: [("--every".into(), "10".into())].into(), ..Summary::default() }
}

fn usual(seed: u64) -> Summary {
    run(seed, |_| 1.0)
}

fn compare(before: &Value, now: &Summary) -> Result<Comparison, BaselineError> {
    Baseline::read(before.to_string().as_bytes())?.compare(now, THRESHOLD)
}

fn verdicts(before: &Value, now: &Summary) -> Vec<Judgement> {
    compare(before, now).unwrap().changes.iter().map(|change| change.verdict).collect()
}

#[test]
fn the_same_work_passes_and_a_slowdown_fails() {
    for seed in 0..20 {
        let before = usual(seed).to_json();
        assert!(!compare(&before, &usual(seed + 100)).unwrap().has_regression(), "seed {seed}");
        let slower = compare(&before, &run(seed + 200, |_| 1.15)).unwrap();
        let [low, high] = slower.changes[0].interval.unwrap();
        assert!(slower.has_regression() && low < 0.16 && high > 0.14, "seed {seed}: {slower}");
        assert_eq!(verdicts(&before, &run(seed + 300, |_| 0.85))[0], Judgement::Better, "seed {seed}");
    }
}

#[test]
fn a_hitch_shows_in_the_slowest_frames() {
    let hitching = run(2, |frame| if frame % 100 == 50 { 3.0 } else { 1.0 });
    let comparison = compare(&usual(1).to_json(), &hitching).unwrap();
    let worse = comparison.changes.iter().filter(|change| change.verdict == Judgement::Worse);
    assert_eq!(worse.map(|change| change.statistic).collect::<Vec<_>>(), [Statistic::Slowest]);
}

#[test]
fn on_another_processor_only_counts_are_judged() {
    use Judgement::{Same, Unjudged, Worse};
    let mut before = usual(1).to_json();
    before["processor"] = "another".into();
    assert_eq!(verdicts(&before, &run(2, |_| 2.0)), [Unjudged, Unjudged, Same, Same]);
    before["runs"][0]["estimates"][3]["value"] = json!(900.0);
    assert_eq!(verdicts(&before, &usual(2)), [Unjudged, Unjudged, Same, Worse]);
}

#[test]
fn another_baseline_is_refused_with_the_difference() {
    let changes = [
        ("/work/--every", json!("5"), "--every: 5 in the baseline, 10 now"),
        ("/work", json!({}), "--every: none in the baseline, 10 now"),
        ("/runs/0/backend", json!("gxm\u{1b}"), "backends: gxm\u{fffd} in the baseline, ge now"),
        ("/runs/0/hash", json!("00ff"), "the game played differently"),
        ("/version", json!("0.0.1"), "it is from version 0.0.1"),
        ("/format", Value::Null, "a version that had no baselines"),
        ("/runs/0/passes", json!(1), "it has one pass"),
        ("/runs/0/estimates", json!([]), "it is damaged"),
        ("/runs", json!(3), "it is not what `bench --json` prints"),
    ];
    for (place, value, words) in changes {
        let mut before = usual(1).to_json();
        *before.pointer_mut(place).unwrap() = value;
        let message = compare(&before, &usual(2)).unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn a_baseline_saved_on_windows_reads_the_same() {
    let before = usual(1).to_json();
    let saved = format!("\u{feff}{before:#}").replace('\n', "\r\n");
    let comparison = Baseline::read(saved.as_bytes()).unwrap().compare(&usual(2), THRESHOLD).unwrap();
    assert_eq!(comparison.to_string(), compare(&before, &usual(2)).unwrap().to_string());
}

/// The pointer to each value in `json`, but for the later items of its lists.
fn places(json: &Value, place: String) -> Vec<String> {
    let inner: Vec<_> = match json {
        Value::Object(map) => map.iter().map(|(key, value)| (key.clone(), value)).collect(),
        Value::Array(list) => {
            list.iter().take(3).enumerate().map(|(at, item)| (at.to_string(), item)).collect()
        }
        _ => Vec::new(),
    };
    let inner = inner.into_iter().flat_map(|(key, value)| places(value, format!("{place}/{key}")));
    inner.chain([place.clone()]).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_damaged_baseline_is_refused_or_reported_on(
        place: prop::sample::Index,
        value in prop::sample::select(vec![json!(null), json!(0), json!(-1), json!(1e308), json!([]), json!("")]),
    ) {
        let mut before = usual(1).to_json();
        let places = places(&before, String::new());
        *before.pointer_mut(place.get::<String>(&places)).unwrap() = value;
        if let Ok(comparison) = compare(&before, &usual(2)) {
            prop_assert_eq!(comparison.changes.len(), 4);
            let summary = Summary { comparison: Some(comparison), ..usual(2) };
            prop_assert!(summary.to_string().contains("against the baseline"));
            prop_assert!(summary.to_json()["comparison"]["regression"].is_boolean());
        }
    }
}
