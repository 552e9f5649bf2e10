//! What the runner makes of backends that lack things, fail or panic, and of frames from a device.

use std::collections::HashSet;

use grapnel_conformance::*;
use grapnel_hal::*;
use grapnel_soft::Soft;

use crate::wrapper::{Fault, NO_HAZE, faulty, full, only, run};

fn statuses(run: &Run) -> Vec<Status> {
    run.verdicts.iter().map(|verdict| verdict.status).collect()
}

#[test]
fn most_cases_need_only_the_core_set_and_fit_a_console() {
    let (suite, core) = (Suite::standard(), Capabilities::core(""));
    let mut in_core = 0;
    for case in &suite.cases {
        match case.record(&core) {
            Ok(capture) => {
                assert!(capture.encode().len() < 2 << 20, "{}", case.name);
                in_core += 1;
            }
            Err(error) => assert!(error.is_unsupported(), "{}: {error}", case.name),
        }
        assert_eq!(case.stem(), case.name.replace('/', "-"));
        assert_eq!(case.tolerance_reason.is_some(), case.tolerance != Tolerance::DEFAULT);
    }
    assert!(in_core >= 200, "{in_core}");
    assert_eq!(suite.cases.iter().map(Case::stem).collect::<HashSet<_>>().len(), suite.cases.len());
}

#[test]
fn unsupported_is_not_a_pass() {
    let open = || Ok(faulty(&Capabilities::core(""), NO_HAZE));
    let run =
        only(&["limit/bones-24", "limit/bones-25", "post/bloom"]).run_with("core", open, &mut |_, _, _| {});
    assert_eq!(statuses(&run), [Status::Passed, Status::Unsupported, Status::Unsupported]);
    assert_eq!(run.verdicts[2].reason, "the backend lacks BLOOM");
}

#[test]
fn a_missing_driver_is_unavailable() {
    let missing = Driver { name: "missing", open: || Err(Error::Unavailable("no library".into())) };
    let panicking = Driver { name: "panicking", open: || panic!("no library") };
    for driver in [missing, panicking] {
        let run = Suite::standard().run(driver, &mut |_, _, _| {});
        assert!(!run.conforms() && run.verdicts.is_empty());
        assert!(run.capabilities.unwrap_err().ends_with("no library"));
    }
}

#[test]
fn a_panic_or_an_error_fails_that_case_alone() {
    let panics = Fault::List(|list| if list.bones.is_empty() { Ok(()) } else { todo!("skinning") });
    let errs =
        Fault::List(
            |list| if list.bones.is_empty() { Ok(()) } else { Err(Error::Device("skinning".into())) },
        );
    for fault in [panics, errs] {
        let run = run(&only(&["cells/one", "skin/one-bone", "haze/ramp"]), fault);
        assert_eq!(statuses(&run), [Status::Passed, Status::Failed, Status::Passed]);
        assert!(run.verdicts[1].reason.ends_with("skinning"), "{run}");
    }
}

#[test]
fn only_some_cases_may_be_refused() {
    let full = Fault::List(|list| match list.commands.len() {
        ..100 => Ok(()),
        needed => Err(Error::Exhausted { what: "command buffer", needed, available: 100 }),
    });
    let run = run(&only(&["limit/draws-500", "limit/draws-5000", "limit/recovery"]), full);
    assert_eq!(statuses(&run), [Status::Failed, Status::Unsupported, Status::Passed]);
    assert_eq!(run.verdicts[0].divergence.as_ref().unwrap().command, Some(99));
}

#[test]
fn bisection_finds_the_command_or_the_call() {
    let divergence = |case, fault| run(&only(&[case]), fault).verdicts.remove(0).divergence.unwrap().summary;
    // The first tile is nearer than the haze starts, and the second only just beyond.
    assert_eq!(divergence("haze/ramp", NO_HAZE), "command 4 (geometry)");
    assert_eq!(divergence("lifetime/texture-update", Fault::StaleTexture), "command 1 (quads) of frame 1");
    assert_eq!(divergence("lifetime/update-in-flight", Fault::LateDraw), "step 3 (mesh #0.1)");
}

#[test]
fn a_failure_is_listed_as_inspect_lists_its_capture() {
    let suite = only(&["haze/ramp"]);
    let whole = suite.cases[0].record(&full()).unwrap().to_string();
    let everywhere = Fault::View(|view| view.lens.perspective = !view.lens.perspective);
    let listing = run(&suite, everywhere).verdicts.remove(0).divergence.unwrap().listing.join("\n");
    assert!(
        listing.contains("frame of ") && whole.contains(&listing) && !whole.trim_end().ends_with(&listing),
        "{listing}"
    );
}

#[test]
fn a_picked_draw_is_listed_with_its_triangles() {
    let listings: String = (Suite::standard().filtered(&["picks/"]).cases.iter())
        .map(|case| case.record(&full()).unwrap().to_string())
        .collect();
    let lines: Vec<_> = listings.lines().collect();
    let mut picked = 0;
    for (index, line) in lines.iter().enumerate().filter(|(_, line)| line.ends_with("for the next draw")) {
        let count = line.split_whitespace().nth(2).unwrap();
        let draw = lines[index..].iter().find(|line| line.contains("mesh #")).unwrap();
        assert!(draw.contains(&format!(" {count} picked triangles of mesh")), "{line}\n{draw}");
        picked += 1;
    }
    assert!(picked > 1);
}

#[test]
fn a_known_failure_fails_when_it_passes() {
    let mut suite = only(&["cells/one", "haze/ramp"]);
    let list = "\u{feff}# Two.\r\n\r\nFaulty  haze/ramp\tno haze yet\r\nfaulty cells/one mended\r\n";
    suite.known = KnownFailure::parse_list(list).unwrap();
    let run = run(&suite, NO_HAZE);
    assert_eq!(statuses(&run), [Status::Failed, Status::Known]);
    assert!(run.verdicts[1].reason.starts_with("no haze yet"));
    assert_eq!(KnownFailure::parse_list("\nfaulty haze/ramp"), Err(KnownFailureError(2)));
}

#[test]
fn frames_from_a_device_are_judged_like_a_backend() {
    let names = [
        "clear/color",
        "quads/one",
        "quads/upright",
        "quads/order",
        "quads/wires",
        "quads/many",
        "limit/draws-5000",
    ];
    let (suite, folder) = (only(&names), tempfile::tempdir().unwrap());
    let raw = |index: usize| {
        encode_raw(&suite.cases[index].record(&full()).unwrap().draw(&mut Device::new(Soft::new())).unwrap())
    };
    let files = [
        ("clear-color.raw", raw(0)),
        ("quads-one.raw", raw(2)),
        ("quads-upright.raw", raw(2)[..999].to_vec()),
        ("quads-order.err", b"bus error\n".to_vec()),
        ("quads-wires.cap", b"GRPNLCAP\x01\0\0\0 and no more".to_vec()),
        (
            "limit-draws-5000.err",
            Error::Exhausted { what: "list", needed: 2, available: 1 }.to_string().into(),
        ),
    ];
    files.iter().for_each(|(name, bytes)| std::fs::write(folder.path().join(name), bytes).unwrap());
    let run = suite.judge_frames("device", &full(), folder.path(), &mut |_, _, _| {});
    let reasons = [
        "",
        "a blob of",
        "quads-upright.raw: 991 bytes",
        "quads-order.err: bus error",
        "quads-wires.cap: the capture is cut",
        "the device wrote neither",
        "out of list",
    ];
    assert!(
        run.verdicts.iter().zip(reasons).all(|(verdict, reason)| verdict.reason.starts_with(reason)),
        "{run}"
    );
    assert_eq!(
        [Status::Passed, Status::Failed, Status::Unsupported].map(|status| run.with(status).count()),
        [1, 5, 1]
    );
    assert!(decode_raw(&[0xff; 12]).is_err() && decode_raw(&[]).is_err());
}
