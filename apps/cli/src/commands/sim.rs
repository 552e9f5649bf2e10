//! `grapnel sim`.

use std::io::Cursor;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use grapnel_sim::TICK_RATE;
use serde_json::json;
use town_rules::sound::{Cues, Synth};
use town_rules::{Autopilot, Sim, World};

use super::Outcome;
use crate::files::{Files, Kind};
use crate::registry::Registry;
use crate::world::{TownArgs, read_pack, read_profile};

/// An hour. A recording is held in memory until it is written.
const LONGEST_RECORDING: u32 = 3600 * TICK_RATE;

const COLLISION: Kind =
    Kind { name: "a collision world", extensions: &["bin"], matches: |start| start.starts_with(b"GSOL") };

/// Let the autopilot play with no renderer, and print the state's hash
#[derive(clap::Args)]
pub struct Args {
    /// How long to play, at 60 ticks a second
    #[arg(long, value_name = "N")]
    ticks: u32,
    #[command(flatten)]
    town: TownArgs,
    /// A pack from `grapnel cook`, in place of a town
    #[arg(long, value_name = "FILE", conflicts_with_all = ["profile", "seed", "houses"])]
    pack: Option<PathBuf>,
    /// Record the sound, at the profile's rate; an hour at most
    #[arg(long, value_name = "FILE")]
    wav: Option<PathBuf>,
    /// Write the collision world, which is all that the rules read
    #[arg(long, value_name = "FILE")]
    collision_out: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args, _: &Registry) -> Result<Outcome> {
    let fits = args.wav.is_none() || args.ticks <= LONGEST_RECORDING;
    ensure!(fits, "--wav records an hour at most, which is --ticks {LONGEST_RECORDING}");
    let files = &Files::default();
    let wav_output = args.wav.as_ref().map(|path| files.output(path, Kind::WAV)).transpose()?;
    let collision_output =
        args.collision_out.as_ref().map(|path| files.output(path, COLLISION)).transpose()?;
    let (collision, rate) = args.source(files)?;
    if let Some(output) = collision_output {
        output.write(&collision)?;
    }
    let world = World::open(collision)?;

    let (mut sim, mut autopilot, mut spent) = (Sim::new(&world), Autopilot::new(&world), Duration::ZERO);
    let (mut cues, mut synth, mut frames) = (Cues::default(), Synth::new(rate), Vec::new());
    for tick in 1..=args.ticks {
        let start = Instant::now();
        let input = autopilot.steer(&world, &sim);
        sim.tick(&world, input);
        spent += start.elapsed();
        if args.wav.is_some() {
            let done = frames.len();
            frames.resize((u64::from(tick) * u64::from(rate) / u64::from(TICK_RATE)) as usize, [0; 2]);
            cues.hear(&sim);
            // The last ticks fade out, so that the file does not end on a click.
            cues.volume = if args.ticks - tick < 3 { 0.0 } else { 1.0 };
            synth.render(&cues, &mut frames[done..]);
        }
    }
    if let Some(output) = wav_output {
        output.write(&wav(&frames, rate)?)?;
    }

    let (ticks, run, hash) = (args.ticks, sim.run, format!("{:016x}", sim.hash()));
    let tick_us = spent.as_secs_f64() * 1e6 / f64::from(ticks.max(1));
    if args.json {
        let report = json!({
            "ticks": ticks, "hash": hash, "giants": sim.giants.len(), "giants_cut": run.giants_cut,
            "finished": run.finished, "run_ticks": run.ticks, "tick_us": tick_us,
        });
        files.print(report);
    } else {
        let (clock, state) =
            (f64::from(run.ticks) / f64::from(TICK_RATE), if run.finished { "in" } else { "after" });
        files.print(format!("{} of {} giants cut {state} {clock:.2} s", run.giants_cut, sim.giants.len()));
        files.print(format!("hash {hash} after {ticks} ticks, {tick_us:.1} µs a tick"));
    }
    Ok(Outcome::Fine)
}

impl Args {
    /// The collision world and the sound rate. A town is grown without being drawn or lit, so this is quick.
    fn source(&self, files: &Files) -> Result<(Vec<u8>, u32)> {
        let Some(path) = &self.pack else {
            let profile = read_profile(&self.town.profile, files)?;
            return Ok((town_cook::collision(self.town.recipe()?)?, profile.device.game.sound_rate));
        };
        let pack = read_pack(path, files)?;
        let found = pack.blob("collision").zip(pack.number("sound_rate"));
        let (collision, rate) = found.with_context(|| format!("{} holds no game", path.display()))?;
        Ok((collision.to_vec(), rate as u32))
    }
}

fn wav(frames: &[[i16; 2]], sample_rate: u32) -> Result<Vec<u8>> {
    let sample_format = hound::SampleFormat::Int;
    let spec = hound::WavSpec { channels: 2, sample_rate, bits_per_sample: 16, sample_format };
    let mut file = Cursor::new(Vec::new());
    let mut writer = hound::WavWriter::new(&mut file, spec)?;
    frames.as_flattened().iter().try_for_each(|&sample| writer.write_sample(sample))?;
    writer.finalize()?;
    Ok(file.into_inner())
}
