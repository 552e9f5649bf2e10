//! Sound through the default output device.

use std::sync::{Arc, Mutex};

use anyhow::{Context, Result, bail};
use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use cpal::{FromSample, SampleFormat, SizedSample, Stream, StreamConfig};
use grapnel_game::{Cues, Synth};

/// Plays for as long as it lives.
pub struct Output {
    newest: Arc<Mutex<Cues>>,
    _stream: Stream,
}

impl Output {
    pub fn open() -> Result<Self> {
        let device = cpal::default_host().default_output_device().context("there is no output device")?;
        let (config, newest) = (device.default_output_config()?, Arc::<Mutex<Cues>>::default());
        let open = match config.sample_format() {
            SampleFormat::F32 => stream::<f32>,
            SampleFormat::I32 => stream::<i32>,
            SampleFormat::I16 => stream::<i16>,
            SampleFormat::U16 => stream::<u16>,
            other => bail!("the device wants {other} samples"),
        };
        let stream = open(&device, config.into(), newest.clone())?;
        stream.play()?;
        Ok(Self { newest, _stream: stream })
    }

    pub fn play(&self, sound: Cues) {
        if let Ok(mut newest) = self.newest.lock() {
            *newest = sound;
        }
    }
}

fn stream<T: SizedSample + FromSample<i16>>(
    device: &cpal::Device,
    config: StreamConfig,
    newest: Arc<Mutex<Cues>>,
) -> Result<Stream> {
    let (channels, mut synth) = (usize::from(config.channels), Synth::new(config.sample_rate));
    let (mut sound, mut block) = (Cues::default(), [[0; 2]; 256]);
    let fill = move |output: &mut [T], _: &cpal::OutputCallbackInfo| {
        // This thread must never wait, and a frame-old sound is as good.
        sound = newest.try_lock().map_or(sound, |newest| *newest);
        for output in output.chunks_mut(block.len() * channels) {
            let block = &mut block[..output.len() / channels];
            synth.render(&sound, block);
            for (frame, &[left, right]) in output.chunks_mut(channels).zip(&*block) {
                let pair = if channels == 1 { [left.midpoint(right); 2] } else { [left, right] };
                frame.fill(T::EQUILIBRIUM);
                frame.iter_mut().zip(pair).for_each(|(out, sample)| *out = T::from_sample(sample));
            }
        }
    };
    // A device that goes away leaves a silent game.
    Ok(device.build_output_stream(config, fill, |_| (), None)?)
}
