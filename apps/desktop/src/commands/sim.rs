//! The `sim` command.

use std::io::Cursor;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use grapnel_hal::{Device, Recorder};
use grapnel_runtime::{Mode, Runner, Setup, audio};
use grapnel_sim::{TICK_RATE, World};
use serde_json::Value;

use crate::args::PackArgs;
use crate::files::Kind;
use crate::{Invocation, Outcome, PackSource};

/// An hour. A recording is held in memory until it is written.
const LONGEST_RECORDING: u32 = 3600 * TICK_RATE;
/// The ticks over which a recording fades out, so that it does not end on a click.
const FADE_TICKS: u32 = 3;

const COLLISION: Kind =
    Kind { name: "a collision world", extensions: &["bin"], matches: |start| start.starts_with(b"GSOL") };

/// Let the autopilot play with no renderer, and print the state's hash
#[derive(clap::Args)]
pub struct Args {
    /// How long to play, at 60 ticks a second
    #[arg(long, value_name = "N")]
    ticks: u32,
    #[command(flatten)]
    pack: PackArgs,
    /// Record the sound, at the profile's rate; an hour at most
    #[arg(long, value_name = "FILE")]
    wav: Option<PathBuf>,
    /// Write the level's collision world
    #[arg(long, value_name = "FILE")]
    collision_out: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args, invocation: &Invocation) -> Result<Outcome> {
    let fits = args.wav.is_none() || args.ticks <= LONGEST_RECORDING;
    ensure!(fits, "--wav records an hour at most, which is --ticks {LONGEST_RECORDING}");
    let files = &invocation.files;
    let wav_output = args.wav.as_ref().map(|path| files.output(path, Kind::WAV)).transpose()?;
    let collision_output =
        args.collision_out.as_ref().map(|path| files.output(path, COLLISION)).transpose()?;
    let source = match &args.pack.pack {
        Some(path) => PackSource::file(path),
        None => invocation.rules_source(&args.pack.profile)?.into(),
    };
    let pack = source.load(files)?;
    if let Some(output) = collision_output {
        output.write(&pack.blob(World::BLOB).context("--collision-out needs a level, and there is none")?)?;
    }

    let channel = wav_output.is_some().then(|| audio::channel(grapnel_runtime::sound_rate(&pack)));
    let (mixer, speaker) = channel.unzip();
    let setup =
        Setup { mode: Mode::RulesOnly, mixer, options: invocation.options.clone(), ..Setup::default() };
    let device = &mut Device::new(Recorder::default());
    let mut runner = Runner::new(invocation.game.apps.for_pack(&pack).program, pack, device, setup)?;
    let mut recording = speaker.map(|speaker| Recording { speaker, frames: Vec::new() });
    let start = Instant::now();
    let mut mixing = Duration::ZERO;
    for tick in 1..=args.ticks {
        runner.update(device, Duration::ZERO)?;
        if let Some(recording) = &mut recording {
            let start = Instant::now();
            recording.extend_to(tick);
            mixing += start.elapsed();
        }
    }
    let tick_us = (start.elapsed() - mixing).as_secs_f64() * 1e6 / f64::from(args.ticks.max(1));
    if let Some((output, recording)) = wav_output.zip(recording) {
        output.write(&recording.into_wav()?)?;
    }

    let mut status = serde_json::Map::new();
    for (name, value) in runner.status() {
        // By way of text, a number keeps the short spelling that it has as an `f32`.
        status.insert(name.into(), serde_json::from_str(&serde_json::to_string(&value)?)?);
    }
    if args.json {
        status.insert("tick_us".into(), tick_us.into());
        files.print(Value::Object(status));
    } else {
        let own_words = invocation.game.describe_run.and_then(|describe| describe(&runner));
        files.print(own_words.unwrap_or_else(|| describe(&status)));
        files.print(format!(
            "hash {:016x} after {} ticks, {tick_us:.1} µs a tick",
            runner.hash(),
            args.ticks
        ));
    }
    Ok(Outcome::Fine)
}

/// Lists a status, but for the two values that the next line gives.
fn describe(status: &serde_json::Map<String, Value>) -> String {
    let others = status.iter().filter(|(name, _)| !["ticks", "hash"].contains(&name.as_str()));
    others.map(|(name, value)| format!("{name} {value}")).collect::<Vec<_>>().join(", ")
}

/// What the mixer has played.
struct Recording {
    speaker: audio::Output,
    frames: Vec<[i16; 2]>,
}

impl Recording {
    fn frames_in(&self, ticks: u32) -> usize {
        (u64::from(ticks) * u64::from(self.speaker.rate()) / u64::from(TICK_RATE)) as usize
    }

    fn extend_to(&mut self, ticks: u32) {
        let done = self.frames.len();
        self.frames.resize(self.frames_in(ticks), [0; 2]);
        self.speaker.render(&mut self.frames[done..]);
    }

    fn into_wav(mut self) -> Result<Vec<u8>> {
        let fade = self.frames_in(FADE_TICKS);
        for (from_end, frame) in self.frames.iter_mut().rev().take(fade).enumerate() {
            *frame = frame.map(|sample| (f32::from(sample) * from_end as f32 / fade as f32) as i16);
        }
        let spec = hound::WavSpec {
            channels: 2,
            sample_rate: self.speaker.rate(),
            bits_per_sample: 16,
            sample_format: hound::SampleFormat::Int,
        };
        let mut file = Cursor::new(Vec::new());
        let mut writer = hound::WavWriter::new(&mut file, spec)?;
        for &sample in self.frames.as_flattened() {
            writer.write_sample(sample)?;
        }
        writer.finalize()?;
        Ok(file.into_inner())
    }
}
