//! Times frames by the device's own clock.

use alloc::vec::Vec;
use core::mem;
use core::time::Duration;

use grapnel_runtime::hal::Device;
use grapnel_runtime::scene::costly_features;
use grapnel_runtime::{Result, Runner};

use super::System;
use crate::message::Sample;

/// The microseconds between two refreshes of a display.
const REFRESH: u32 = 16_667;
/// Times that a run's first frame is drawn off the clock, for caches to fill and programs to compile.
const WARM_UP: usize = 3;

/// Runs ticks, and builds no frame.
pub fn advance(runner: &mut Runner, device: &mut Device, ticks: u32) -> Result<()> {
    (0..ticks).try_for_each(|_| runner.update(device, Duration::ZERO))
}

pub fn warm_up(runner: &mut Runner, device: &mut Device, system: System) -> Result<()> {
    runner.catch_up(device, system.pause)?;
    for _ in 0..WARM_UP {
        let list = runner.draw(device)?;
        device.submit(list)?;
        device.finish()?;
    }
    Ok(())
}

/// Draws `frames` frames that lie `every` ticks apart. Each is finished before the next begins, so the wait for the
/// GPU is all of that frame's drawing.
pub fn frames(
    runner: &mut Runner,
    device: &mut Device,
    system: System,
    frames: u32,
    every: u32,
) -> Result<Vec<Sample>> {
    let mut samples = Vec::with_capacity(frames as usize);
    for _ in 0..frames {
        if every > 1 {
            advance(runner, device, every - 1)?;
            // In play, streaming would have had those ticks' time.
            runner.catch_up(device, system.pause)?;
        }
        let start = (system.microseconds)();
        samples.push(frame(runner, device, system)?);
        // Frames that came faster than the display would fill its queue, and then wait in `submit`.
        while (system.microseconds)().wrapping_sub(start) < REFRESH {
            (system.pause)();
        }
    }
    Ok(samples)
}

fn frame(runner: &mut Runner, device: &mut Device, system: System) -> Result<Sample> {
    let clock = || (system.microseconds)().wrapping_sub((system.display_wait)());
    let mut last = clock();
    let mut lap = || {
        let now = clock();
        // The two counts are read at different moments, so a short span may seem to end before it starts.
        (now.wrapping_sub(mem::replace(&mut last, now)) as i32).max(0) as u32
    };
    advance(runner, device, 1)?;
    let rules = lap();
    let list = runner.draw(device)?;
    let scene = lap();
    let stats = device.submit(list)?;
    let lowering = lap();
    device.finish()?;
    let gpu_wait = lap();
    let pixels = list.passes().map(|pass| pass.target.size.area() as u32).sum();
    let cpu = rules.saturating_add(scene).saturating_add(lowering);
    let frame = if system.is_pipelined { cpu.max(gpu_wait) } else { cpu.saturating_add(gpu_wait) };
    let features = costly_features(list);
    Ok(Sample { rules, scene, lowering, gpu_wait, frame, stats, features, pixels, memory: (system.memory)() })
}
