//! The frame debugger's figures, pictures and listings.

use glam::{Vec2, Vec3};
use grapnel_conformance::inspect::{Inspection, LISTERS, Line, Listing};
use grapnel_conformance::{Page, Suite};
use grapnel_hal::*;
use grapnel_soft::Soft;

use crate::wrapper::full;

const SIZE: Size = Size::new(64, 48);

/// The first few cases of each group that a backend supports, recorded.
fn captures(capabilities: &Capabilities) -> Vec<(String, Capture)> {
    let suite = Suite::standard();
    let group = |name: &str| name.split('/').next().map(str::to_owned);
    let groups = suite.cases.chunk_by(|one, next| group(&one.name) == group(&next.name));
    let cases = groups.filter(|cases| !cases[0].name.starts_with("limit/")).flat_map(|cases| {
        cases.iter().filter_map(|case| Some((case.name.clone(), case.record(capabilities).ok()?))).take(3)
    });
    cases.collect()
}

/// The capture as far as its last frame's command at `index`.
fn until(capture: &Capture, index: usize) -> Capture {
    let last = capture.steps.iter().rposition(|step| matches!(step, Step::Submit(_))).unwrap();
    let mut prefix = Capture { steps: capture.steps[..=last].to_vec() };
    prefix.lists_mut().next_back().unwrap().commands.truncate(index + 1);
    prefix
}

#[test]
fn each_step_is_what_the_reference_draws_and_counts_up_to_there() {
    let mut psp = full();
    psp.precision.color = ColorDepth::DITHERED;
    psp.features -= Features::CANVAS_DITHER;
    for capabilities in [full(), psp] {
        let mut device = Device::new(Soft::like(&capabilities));
        for (name, capture) in captures(&capabilities) {
            let inspection = Inspection::new(&capture, &capabilities).unwrap();
            let count = inspection.commands.len();
            for index in [0, count / 3, count * 2 / 3, count - 1] {
                let (stats, picture) = until(&capture, index)
                    .replay(&mut device, |device, list| {
                        let screen = list.passes().last().unwrap().target.screen;
                        Ok((device.submit(list)?, device.picture([screen])?))
                    })
                    .unwrap();
                let so_far = &inspection.commands[..=index];
                let triangles: u32 = so_far.iter().map(|command| command.triangles).sum();
                let fragments: u64 = so_far.iter().map(|command| command.fragments).sum();
                assert_eq!(
                    (triangles, Some(fragments)),
                    (stats.triangles, stats.fragments),
                    "{name} at {index}"
                );
                assert!(inspection.picture(index) == picture, "{name} at {index}");
            }
        }
    }
}

/// A square of 20 pixels, one behind it that it half hides, and a pane of glass before both.
fn squares(label: &str) -> Capture {
    let mut list = CommandList::default();
    list.target(Target::new(SIZE, Color::BLACK));
    list.view(View::overlay(SIZE));
    for (left, z, blend) in
        [(10.0, 0.0, Blend::Opaque), (20.0, 0.5, Blend::Opaque), (0.0, -0.5, Blend::Additive)]
    {
        let corners = Quad::filled([left, 10.0, left + 20.0, 30.0], Color::rgb(40, 20, 10)).0;
        let moved =
            |corner: FrameVertex| FrameVertex::new(corner.position + Vec3::Z * z, Vec2::ZERO, corner.color);
        list.label(DrawLabel::new(label).numbered(left as u32));
        list.geometry(Material::default().with_blend(blend), corners.map(moved), Quad::INDICES);
    }
    Capture { steps: vec![Step::Submit(list)] }
}

#[test]
fn figures_are_exact() {
    let inspection = Inspection::new(&squares("square"), &full()).unwrap();
    let draws = &inspection.commands[2..];
    let figures: Vec<_> =
        draws.iter().map(|draw| (draw.triangles, draw.fragments, draw.passed, draw.visible)).collect();
    assert_eq!(figures, [(2, 400, 400, 400), (2, 400, 200, 200), (2, 400, 400, 400)]);
    let changes: Vec<_> = draws.iter().map(|draw| &draw.changed[..]).collect();
    assert_eq!(changes, [&["view", "vertex layout"][..], &[], &["blend"]]);
    let json = inspection.to_json();
    assert_eq!(json["commands"][3]["label"], "square 20");
    assert_eq!((&json["triangles"], &json["fragments"]), (&6.into(), &1200.into()));
}

#[test]
fn labels_and_names_stay_text() {
    let markup = "</script><img src=x>";
    let inspection = Inspection::new(&squares(markup), &full()).unwrap();
    let listing = Listing { lines: vec![Line::new(Some(2), markup, markup)] };
    let (_, page) = inspection.page(markup, &[(markup, Ok(listing)), (markup, Err(markup.into()))]);
    assert!(Page::Inspect.begins(&page));
    let page = String::from_utf8(page).unwrap();
    assert!(!page.contains("<img src=x>"));
    let (json, _) = page.split_once("application/json\">").unwrap().1.split_once('<').unwrap();
    let data: serde_json::Value = serde_json::from_str(json).unwrap();
    assert_eq!(data["commands"][2]["label"], format!("{markup} 10"));
}

#[test]
fn a_frame_that_is_empty_invalid_or_vast_is_refused() {
    let error = |list| {
        Inspection::new(&Capture { steps: vec![Step::Submit(list)] }, &full()).err().unwrap().to_string()
    };
    let mut list = CommandList::default();
    assert!(error(list.clone()).ends_with("the capture draws nothing"));
    list.view(View::overlay(SIZE));
    assert!(error(list.clone()).contains("out of order"));
    list.clear();
    list.target(Target::new(Limits::MAX.target, Color::BLACK));
    assert!(error(list).contains("too many to inspect"));
}

/// The triangles that a line draws.
fn triangles(line: &Line) -> u32 {
    let first_number = || line.fields.split(' ').find_map(|word| word.parse::<u32>().ok()).unwrap();
    match line.name.as_str() {
        "PRIMITIVE" if line.fields.starts_with("triangles") => first_number() / 3,
        "sceGxmDraw" | "draw" => first_number() / 3,
        "NUMVERTICES" => first_number(),
        _ => 0,
    }
}

#[test]
fn each_backends_lines_are_tied_to_the_command_whose_triangles_they_draw() {
    for lister in LISTERS {
        let consoles = grapnel_conformance::models::CONSOLES;
        let console = consoles.iter().find(|console| console.driver.name == lister.backend);
        let capabilities =
            console.map_or(full(), |console| (console.driver.open)().unwrap().capabilities().clone());
        for (name, capture) in captures(&capabilities) {
            let lines = (lister.list)(&capture).unwrap().lines;
            let place = format!("{name} on {}", lister.backend);
            assert!(lines.iter().all(|line| line.command.is_some() || triangles(line) == 0), "{place}");
            for command in Inspection::new(&capture, &capabilities).unwrap().commands {
                let own = || lines.iter().filter(|line| line.command == Some(command.index));
                let listed: u32 = own().map(triangles).sum();
                // The GE's backend cuts triangles that the GE would drop, and draws the parts as floats.
                let is_cut = lister.backend == "ge"
                    && own().filter(|line| line.name == "PRIMITIVE").count() > 0
                    && (command.kind == "geometry"
                        || own().any(|line| line.fields.contains("position float")));
                if !["target", "post"].contains(&command.kind) {
                    assert!(listed == command.triangles || is_cut, "{place}: {listed} for {command:?}");
                }
            }
        }
    }
}

#[test]
fn words_are_decoded_by_field() {
    let expected = [
        ("ge", 0, "FRAME_FORMAT RGB565"),
        ("ge", 0, "SCISSOR[1] x 63, y 47"),
        ("ge", 1, "VIEWPORT_SCALE[0] 32"),
        ("ge", 4, "BLEND_FACTORS add, fragment x alpha, picture x fixed"),
        ("citro3d", 2, "DEPTH_COLOR_MASK test on, depth <=, write colour 0xf, write depth on"),
        ("citro3d", 4, "BLEND_FUNC add, fragment x alpha, picture x 1"),
        ("gxm", 4, "sceGxmSetFragmentProgram surface, picture x One"),
        ("wgpu", 4, "program triangles BLENDED"),
    ];
    for (backend, command, text) in expected {
        let lister = LISTERS.iter().find(|lister| lister.backend == backend).unwrap();
        let listing = (lister.list)(&squares("")).unwrap();
        let mut own = listing.lines.iter().filter(|line| line.command == Some(command));
        assert!(own.any(|line| line.to_string().contains(text)), "no {text} for {command} in\n{listing}");
    }
}
