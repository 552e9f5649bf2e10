//! The bench on a device at the other end of a link, by that device's own clock.

use anyhow::{Context, Result};
use grapnel_conformance::Page;
use grapnel_conformance::bench::{Figure, Limit, Sample, Summary, Track, WorstFrame};
use grapnel_link::desk::Client;
use grapnel_link::message::{self, Run};
use indicatif::ProgressBar;

use super::{Args, Judge, ReportFolder, finish};
use crate::{Invocation, Outcome, device};

pub fn run(
    args: &Args,
    mut client: Client,
    judge: Option<Judge>,
    invocation: &Invocation,
) -> Result<Outcome> {
    let run = device::unattended_run(&args.start, invocation);
    let mut summary = describe(args, &run, &mut client)?;
    let names = Summary::file_names(summary.tracks.iter().map(|track| &*track.backend));
    let claim = |path| ReportFolder::claim(&invocation.files, path, Page::Bench, &names);
    let folder = args.report.as_deref().map(claim).transpose()?;
    if let Some(judge) = &judge {
        judge.check(&summary)?;
    }

    args.run_passes(&mut summary, judge.as_ref(), |tracks| pass(args, &run, &mut client, &mut tracks[0]))?;
    let track = &mut summary.tracks[0];
    if let Some(frame) = track.worst_frame().filter(|_| folder.is_some()) {
        client.start_run(run, args.start.tick + (frame as u32 + 1) * args.every)?;
        let worst = client.capture().and_then(|capture| Ok(WorstFrame { capture, picture: client.shot()? }));
        // The figures are worth having even if the device has no memory left for a picture.
        track.worst = worst
            .inspect_err(|error| eprintln!("warning: the worst frame is not in the report: {error}"))
            .ok();
    }
    drop(client);
    finish(args, summary, judge, folder)
}

/// A summary with the device's track, and no passes yet.
fn describe(args: &Args, run: &Run, client: &mut Client) -> Result<Summary> {
    let Args { frames, every, start, .. } = args;
    let status = device::status(client)?;
    let profile = device::printable(status["profile"].as_str().with_context(|| status["state"].to_string())?);
    let identity = client.identity();
    let model = device::printable(&identity.model);
    let adapter = device::describe(identity, status["adapter"].as_str().unwrap_or_default());
    let mut limits = vec![Limit::FRAME_TIME];
    for (figure, name) in [(Figure::Triangles, "most_triangles"), (Figure::Draws, "most_draws")] {
        limits.extend(status[name].as_f64().map(|most| Limit { figure, most }));
    }
    let work = [
        ("--device", model.clone()),
        ("game", identity.game.clone()),
        ("--profile", profile.clone()),
        ("--frames", frames.to_string()),
        ("--every", every.to_string()),
        ("--tick", start.tick.to_string()),
        ("run", format!("{run:?}")),
    ];
    Ok(Summary {
        workload: format!(
            "Profile {profile} on {model}: {frames} frames, at every {every} ticks after tick {}",
            start.tick
        ),
        work: work.into_iter().map(|(name, value)| (name.into(), value)).collect(),
        processor: model,
        limits,
        tracks: vec![Track::new(&device::printable(&identity.backend), &adapter)],
        ..Summary::default()
    })
}

fn pass(args: &Args, run: &Run, client: &mut Client, track: &mut Track) -> Result<()> {
    client.start_run(run.clone(), args.start.tick)?;
    let bar = ProgressBar::new(args.frames.into());
    let samples = client.measure(args.frames, args.every, |done| bar.set_position(done));
    bar.finish_and_clear();
    let samples = samples?;
    track.features = samples.iter().map(|sample| sample.features).collect();
    track.add_pass(samples.iter().map(figures).collect());
    track.hash = device::status(client)?["hash"].as_str().and_then(|hash| u64::from_str_radix(hash, 16).ok());
    Ok(())
}

fn figures(sample: &message::Sample) -> Sample {
    let &message::Sample { rules, scene, lowering, gpu_wait, frame, stats, pixels, memory, .. } = sample;
    let [rules, scene, lowering, gpu_wait, frame] =
        [rules, scene, lowering, gpu_wait, frame].map(|microseconds| f64::from(microseconds) / 1e3);
    let fragments = stats.fragments.map(|fragments| fragments as f64);
    Sample::default()
        .with(Figure::Sim, rules)
        .with(Figure::Scene, scene)
        .with(Figure::Lowering, lowering)
        .with(Figure::Render, lowering + gpu_wait)
        .with(Figure::Frame, frame)
        .with(Figure::Cpu, rules + scene + lowering)
        .with(Figure::Wait, gpu_wait)
        .with(Figure::Late, f64::from(frame > Limit::FRAME_TIME.most))
        .with(Figure::Memory, memory.map(|bytes| bytes as f64 / 1e6))
        .with(Figure::Triangles, f64::from(stats.triangles))
        .with(Figure::Draws, f64::from(stats.draws))
        .with(Figure::StateChanges, f64::from(stats.state_changes))
        .with(Figure::CommandBytes, f64::from(stats.command_bytes))
        .with(Figure::Fragments, fragments)
        .with(Figure::Overdraw, fragments.map(|fragments| fragments / f64::from(pixels.max(1))))
}
