//! The bench's accounting.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::time::Duration;

use grapnel_conformance::bench::*;
use grapnel_conformance::models::CONSOLES;
use grapnel_hal::*;

use crate::wrapper::{Fault, faulty, full};

const SIZE: Size = Size::new(16, 16);

/// A list that covers its target `layers` times.
fn layers(layers: usize, material: Material) -> CommandList {
    let mut list = CommandList::default();
    list.target(Target::new(SIZE, Color::BLACK));
    let quad = Quad::filled([0.0, 0.0, 16.0, 16.0], Color::NEUTRAL);
    list.quads(material, SIZE.into(), std::iter::repeat_n(quad, layers));
    list
}

/// One more quad each frame. It shows `on_tick` the number of each frame.
struct Growing {
    on_tick: Box<dyn Fn(usize)>,
    ticks: usize,
    list: CommandList,
}

fn growing(modelled: bool, on_tick: impl Fn(usize) + 'static) -> Entrant {
    Entrant {
        workload: Box::new(Growing { on_tick: Box::new(on_tick), ticks: 0, list: CommandList::default() }),
        device: Device::new(faulty(&Capabilities { modelled, ..full() }, Fault::StaleMesh)),
    }
}

impl Workload for Growing {
    fn tick(&mut self, _: &mut Device) -> Result<(), Cause> {
        (self.on_tick)(self.ticks);
        self.ticks += 1;
        Ok(())
    }

    fn frame(&mut self, _: &mut Device) -> Result<&CommandList, Cause> {
        self.list = layers(self.ticks, Material::default());
        Ok(&self.list)
    }
}

#[test]
fn entrants_take_turns_and_a_model_stays_out_of_ratios() {
    let turns = Rc::new(RefCell::new(String::new()));
    let start = |name: &str| {
        let (turns, modelled) = (turns.clone(), name == "=model");
        Ok(growing(modelled, move |_| turns.borrow_mut().push(if modelled { 'm' } else { 'r' })))
    };
    let mut tracks = vec![Track::new("real", ""), Track::new("=model", "")];
    Bench { frames: 22, start: &start }.pass(&mut tracks, || {}).unwrap();
    let drawn = "r".repeat(20) + &"m".repeat(22) + "rr";
    assert_eq!(*turns.borrow(), drawn + &"r".repeat(22) + &"m".repeat(22));
    let [frame, sim, scene, lowering] = [Figure::Frame, Figure::Sim, Figure::Scene, Figure::Lowering]
        .map(|figure| tracks[1].samples()[0].get(figure).unwrap());
    assert_eq!(frame, sim + scene + lowering);

    let summary = Summary { tracks, ..Summary::default() };
    let runs = &summary.to_json()["runs"];
    assert_eq!((runs[0]["ratio"].as_f64(), runs[1]["ratio"].as_f64()), (Some(1.0), None));
    assert_eq!(
        [&runs[0]["triangles"]["mean"], &runs[0]["triangles"]["max"], &runs[0]["overdraw"]["max"]],
        [23.0, 44.0, 22.0]
    );
    let together = |run: usize| runs[run]["scene_lowering_us"]["max"].as_f64();
    assert!(together(0).is_none() && together(1) >= Some((scene + lowering) * 1e3));
    let csv = summary.to_csv();
    assert_eq!(csv.lines().count(), 45);
    assert!(csv.starts_with(
        "backend,frame,sim_ms,scene_ms,lowering_ms,render_ms,model_ms,frame_ms,triangles,draws,state_changes,\
         command_bytes,overdraw,scene_lowering_us,"
    ));
    let columns = 2 + Figure::ALL.len();
    assert!(
        csv.lines().all(|line| line.split(',').count() == columns && line.starts_with(char::is_alphabetic))
    );
}

#[test]
fn the_worst_frame_is_the_one_that_stays_slow() {
    let is_disturbed = Rc::new(Cell::new(true));
    let start = |_: &str| {
        let is_disturbed = is_disturbed.clone();
        // With a model, only this thread is timed, and not those of other tests.
        Ok(growing(true, move |frame| {
            let work = match frame {
                1 if is_disturbed.get() => 10,
                2 => 1,
                _ => 0,
            };
            (0..work * 20_000_000).for_each(|step| _ = std::hint::black_box(step));
            // Time that goes to other programs is no frame's cost.
            std::thread::sleep(Duration::from_millis(if frame == 3 && cfg!(unix) { 30 } else { 0 }));
        }))
    };
    let bench = Bench { frames: 5, start: &start };
    let mut tracks = [Track::new("real", "")];
    bench.pass(&mut tracks, || {}).unwrap();
    let [mut track] = tracks;
    assert_eq!(track.worst_frame(), Some(1));
    is_disturbed.set(false);
    bench.retime_worst(&mut track).unwrap();
    assert_eq!(track.worst_frame(), Some(2));
    bench.keep_worst(&mut track).unwrap();
    assert_eq!(track.worst.unwrap().capture.lists().next().unwrap().indices.len(), 18);
}

#[test]
fn each_console_counts_its_vertices_fragments_and_texels() {
    for Driver { name, open } in CONSOLES.iter().map(|console| console.driver) {
        let [one, four] = [1, 4].map(|count| {
            let start = |_: &str| {
                let mut device = Device::new(open()?);
                let image = Image::from_fn(SIZE, |_, _| Color::WHITE);
                let texture = Some(device.create_texture(Texture::encode(TextureFormat::Rgba8, &[image])?)?);
                let material = Material { texture, filter: Filter::Bilinear, ..Material::default() };
                Ok(Entrant { workload: Box::new(layers(count, material)), device })
            };
            let mut tracks = [Track::new(name, "")];
            Bench { frames: 1, start: &start }.pass(&mut tracks, || {}).unwrap();
            assert_eq!(Limit::FRAME_TIME.judge(&tracks[0]), None, "{name}");
            tracks[0].samples()[0]
        });
        // The difference leaves out the clear, which each console draws in its own way.
        let counts = [Figure::Vertices, Figure::Fragments, Figure::TextureBytesRead]
            .map(|figure| four.get(figure).unwrap() - one.get(figure).unwrap());
        assert_eq!(counts, [3.0 * 4.0, 3.0 * 256.0, 3.0 * 256.0 * 4.0 * 4.0], "{name}");
    }
}

#[test]
fn a_limit_counts_the_frames_over_it() {
    let mut track = Track::new("real", "");
    track.add_pass([16.0, 17.0, 20.0].map(|time| Sample::default().with(Figure::Frame, time)).into());
    assert_eq!(
        Limit::FRAME_TIME.judge(&track).unwrap().text,
        "2 frames of 3 are over 16.7 ms; the most is 20.0."
    );
    assert_eq!(Limit { figure: Figure::Frame, most: 20.0 }.judge(&track).unwrap().over, 0);
    assert_eq!(Limit { figure: Figure::Draws, most: 1.0 }.judge(&track), None);
}

#[test]
fn percentiles_are_by_nearest_rank() {
    let spread = Spread::of((1..=200).rev().map(f64::from));
    assert_eq!(spread, Some(Spread { mean: 100.5, p50: 100.0, p90: 180.0, p99: 198.0, max: 200.0 }));
    assert_eq!(Spread::of([]), None);
}
