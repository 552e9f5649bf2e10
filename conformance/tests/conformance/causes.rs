//! One bug reads as one group of failures, and several bugs as several.

use grapnel_conformance::{Run, Status, Suite, encode_raw};
use grapnel_hal::*;

use crate::wrapper::{Fault, NO_HAZE, faulty, full, only, run};

/// A few cases from each of these groups, so that most features have cases that fail and cases that pass.
fn sample() -> Suite {
    let groups = [
        "clear/",
        "quads/",
        "texture/",
        "blend/",
        "mip/",
        "cull/",
        "skin/",
        "material/",
        "haze/",
        "lifetime/",
    ];
    let mut suite = Suite::standard().filtered(&groups);
    let mut count = 0;
    suite.cases.retain(|case| {
        count += 1;
        count % 2 == 0 || case.name.ends_with("-update")
    });
    suite
}

fn causes(run: &Run) -> Vec<&str> {
    let mut causes: Vec<_> = run.causes().into_iter().map(|(cause, _)| cause).collect();
    causes.sort_unstable();
    causes
}

fn no_additive(material: &mut Material) {
    if material.blend == Blend::Additive {
        material.blend = Blend::Blended;
    }
}

#[test]
fn one_bug_is_one_group_that_names_it() {
    let bugs = [
        ("haze", NO_HAZE),
        ("additive blending", Fault::Material(no_additive)),
        ("texture filtering", Fault::Material(|material| material.filter = Filter::Nearest)),
        ("mip levels", Fault::Levels(|levels| levels.truncate(1))),
        ("skinned meshes", Fault::Vertex(|vertex| vertex.normal = vertex.normal.map(i8::abs))),
        ("updated resources or earlier frames", Fault::StaleTexture),
    ];
    let suite = sample();
    for (cause, fault) in bugs {
        let run = run(&suite, fault);
        assert!(run.with(Status::Failed).count() > 1, "{cause}: {run}");
        assert_eq!(causes(&run), [cause], "{run}");
    }
}

#[test]
fn three_bugs_are_three_groups() {
    let all = Fault::List(|list| {
        list.bones.fill(glam::Affine3::IDENTITY);
        for command in &mut list.commands {
            match command {
                Command::View(view) => view.haze = None,
                _ => command.material_mut().into_iter().for_each(no_additive),
            }
        }
        Ok(())
    });
    let run = run(&sample(), all);
    assert_eq!(causes(&run), ["additive blending", "haze", "skinned meshes"], "{run}");
    let text = run.to_string();
    assert!(run.with(Status::Failed).all(|verdict| text.contains(&verdict.case)), "{text}");
    assert_eq!(run.to_json()["causes"][0]["cause"], run.causes()[0].0);
}

#[test]
fn a_bug_in_every_picture_is_one_group() {
    let swapped =
        Fault::Picture(|picture| picture.pixels_mut().iter_mut().for_each(|color| *color = color.swapped()));
    let run = run(&only(&["clear/color", "quads/one", "cells/one", "skin/one-bone", "haze/ramp"]), swapped);
    assert!(matches!(causes(&run)[..], [cause] if cause.contains("every picture")), "{run}");
}

#[test]
fn errors_group_whatever_their_numbers_and_panics_by_their_place() {
    let fault = Fault::List(|list| match list.bones.len() {
        0 => Err(Error::Device(format!("no room for {} commands", list.commands.len()))),
        bones => panic!("{}", "bone ".repeat(bones)),
    });
    let run = run(&only(&["cells/one", "haze/ramp", "skin/one-bone", "limit/bones-24"]), fault);
    let [panic, error] = causes(&run)[..] else { panic!("{run}") };
    assert!(panic.starts_with("a panic at ") && panic.contains("causes.rs"), "{run}");
    assert_eq!(error, "the error \"no room for N commands\"");
}

#[test]
fn frames_from_a_device_are_grouped_without_experiments() {
    let (suite, folder) = (sample(), tempfile::tempdir().unwrap());
    let mut device = Device::new(faulty(&full(), NO_HAZE));
    for case in &suite.cases {
        let picture = case.record(&full()).unwrap().draw(&mut device).unwrap();
        std::fs::write(folder.path().join(case.stem() + ".raw"), encode_raw(&picture)).unwrap();
    }
    let run = suite.judge_frames("device", &full(), folder.path(), &mut |_, _, _| {});
    assert_eq!(causes(&run), ["haze"], "{run}");
}
