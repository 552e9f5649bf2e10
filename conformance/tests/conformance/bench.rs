//! The bench's accounting.

use std::cell::RefCell;
use std::time::Duration;

use grapnel_conformance::bench::*;
use grapnel_hal::*;

use crate::wrapper::{Fault, faulty, full};

/// One more quad each frame, and a slow third frame. It notes its name whenever it has a turn.
struct Growing<'a> {
    name: char,
    turns: &'a RefCell<String>,
    ticks: usize,
    list: CommandList,
}

impl Workload for Growing<'_> {
    fn tick(&mut self, _: &mut Device) -> Result<(), Cause> {
        self.turns.borrow_mut().push(self.name);
        self.ticks += 1;
        std::thread::sleep(Duration::from_millis(if self.ticks == 3 { 300 } else { 0 }));
        Ok(())
    }

    fn frame(&mut self, _: &mut Device) -> Result<&CommandList, Cause> {
        let size = Size::new(16, 16);
        self.list.clear();
        self.list.target(Target::new(size, Color::BLACK));
        let quad = Quad::filled([0.0, 0.0, 16.0, 16.0], Color::NEUTRAL);
        self.list.quads(Material::default(), size.into(), std::iter::repeat_n(quad, self.ticks));
        Ok(&self.list)
    }
}

#[test]
fn entrants_take_turns_and_a_model_stays_out_of_ratios() {
    let turns = RefCell::default();
    let mut devices = [false, true]
        .map(|modelled| Device::new(faulty(&Capabilities { modelled, ..full() }, Fault::StaleMesh)));
    let entrants =
        devices.iter_mut().zip([("real", 'r'), ("=model", 'm')]).map(|(device, (backend, name))| {
            let workload = Box::new(Growing { name, turns: &turns, ticks: 0, list: CommandList::default() });
            Entrant { backend, device, workload }
        });
    let tracks = measure(&mut entrants.collect::<Vec<_>>(), 4, || {}).unwrap();
    assert_eq!(*turns.borrow(), "rmmrrmmr");
    let worst = tracks[0].worst.as_ref().unwrap();
    assert_eq!((worst.frame, worst.capture.lists().next().unwrap().indices.len()), (2, 18));
    let model = tracks[1].samples[0];
    assert_eq!(model.frame_ms, model.sim_ms + model.scene_ms + model.lowering_ms);

    let summary = Summary { workload: String::new(), tracks };
    let runs = &summary.to_json()["runs"];
    assert_eq!((runs[0]["ratio"].as_f64(), runs[1]["ratio"].as_f64()), (Some(1.0), None));
    assert_eq!(
        [&runs[0]["triangles"]["mean"], &runs[0]["triangles"]["max"], &runs[0]["overdraw"]["max"]],
        [5.0, 8.0, 4.0]
    );
    let together = |run: usize| runs[run]["scene_lowering_us"]["max"].as_f64();
    assert!(together(0).is_none() && together(1) >= Some((model.scene_ms + model.lowering_ms) * 1e3));
    let csv = summary.to_csv();
    assert_eq!(csv.lines().count(), 9);
    assert!(csv.lines().all(|line| line.split(',').count() == 14 && line.starts_with(char::is_alphabetic)));
}

#[test]
fn percentiles_are_by_nearest_rank() {
    let spread = Spread::of((1..=200).rev().map(f64::from));
    assert_eq!(spread, Some(Spread { mean: 100.5, p50: 100.0, p90: 180.0, p99: 198.0, max: 200.0 }));
    assert_eq!(Spread::of([]), None);
}
