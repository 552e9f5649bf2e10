//! Sound through the default output device, whichever that is at the time.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use cpal::{ErrorKind, FromSample, SampleFormat, SizedSample, Stream, StreamConfig};
use grapnel_runtime::audio::{self, Mixer, Output};

/// The time between two looks at the stream, and between two tries to open it again.
const POLL: Duration = Duration::from_millis(500);

/// Plays a mixer for as long as it lives.
pub struct Speaker {
    /// The thread that owns the stream ends when this is dropped.
    _keep_playing: Sender<()>,
}

/// What outlasts each stream.
struct Source {
    /// One stream at a time uses it, so the lock never waits.
    output: Mutex<Output>,
    has_stream_failed: AtomicBool,
}

impl Source {
    fn output(&self) -> MutexGuard<'_, Output> {
        self.output.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Makes a mixer at the default device's rate, and starts to play it.
pub fn open() -> Result<(Speaker, Mixer)> {
    let (mixer, output) = audio::channel(default_device()?.default_output_config()?.sample_rate());
    let source = Arc::new(Source { output: Mutex::new(output), has_stream_failed: AtomicBool::new(false) });
    let stream = play(&source)?;
    let (keep_playing, owner) = mpsc::channel();
    std::thread::Builder::new().name("sound".into()).spawn(move || watch(stream, &source, &owner))?;
    Ok((Speaker { _keep_playing: keep_playing }, mixer))
}

/// Replaces a stream that fails. One does when its device or its sound server goes away, and on Windows whenever
/// another device becomes the default.
fn watch(first: Stream, source: &Arc<Source>, owner: &Receiver<()>) {
    let mut stream = Some(first);
    let mut unheard = vec![[0; 2]; (source.output().rate() as f32 * POLL.as_secs_f32()) as usize];
    while owner.recv_timeout(POLL) == Err(RecvTimeoutError::Timeout) {
        if stream.is_some() && !source.has_stream_failed.load(Ordering::Relaxed) {
            continue;
        }
        drop(stream);
        source.has_stream_failed.store(false, Ordering::Relaxed);
        // Otherwise every sound of the silent time would start at once.
        source.output().render(&mut unheard);
        stream = play(source).ok();
    }
}

fn default_device() -> Result<cpal::Device> {
    cpal::default_host().default_output_device().context("there is no output device")
}

fn play(source: &Arc<Source>) -> Result<Stream> {
    let device = default_device()?;
    let preferred = device.default_output_config()?;
    let build = match preferred.sample_format() {
        SampleFormat::F32 => build::<f32>,
        SampleFormat::I32 => build::<i32>,
        SampleFormat::I16 => build::<i16>,
        SampleFormat::U16 => build::<u16>,
        other => bail!("the device wants {other} samples"),
    };
    // The mixer keeps the first device's rate, and the system converts that for a later one.
    let config = StreamConfig { sample_rate: source.output().rate(), ..preferred.into() };
    let stream = build(&device, config, source.clone())?;
    stream.play()?;
    Ok(stream)
}

fn build<T: SizedSample + FromSample<i16>>(
    device: &cpal::Device,
    config: StreamConfig,
    source: Arc<Source>,
) -> Result<Stream> {
    let told = source.clone();
    let note_error = move |error: cpal::Error| {
        let plays_on =
            matches!(error.kind(), ErrorKind::Xrun | ErrorKind::DeviceChanged | ErrorKind::RealtimeDenied);
        told.has_stream_failed.fetch_or(!plays_on, Ordering::Relaxed);
    };
    let channels = usize::from(config.channels);
    let mut block = [[0; 2]; 256];
    let fill = move |samples: &mut [T], _: &cpal::OutputCallbackInfo| {
        let mut output = source.output();
        for samples in samples.chunks_mut(block.len() * channels) {
            let block = &mut block[..samples.len() / channels];
            output.render(block);
            for (frame, &[left, right]) in samples.chunks_mut(channels).zip(&*block) {
                let pair = if channels == 1 { [left.midpoint(right); 2] } else { [left, right] };
                frame.fill(T::EQUILIBRIUM);
                frame.iter_mut().zip(pair).for_each(|(out, sample)| *out = T::from_sample(sample));
            }
        }
    };
    Ok(device.build_output_stream(config, fill, note_error, None)?)
}
