//! Sound through the default output device.

use anyhow::{Context, Result, bail};
use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use cpal::{FromSample, SampleFormat, SizedSample, Stream, StreamConfig};
use grapnel_runtime::audio::{self, Mixer, Output};

/// Plays the mixer for as long as the stream lives.
pub fn open() -> Result<(Stream, Mixer)> {
    let device = cpal::default_host().default_output_device().context("there is no output device")?;
    let config = device.default_output_config()?;
    let (mixer, output) = audio::channel(config.sample_rate());
    let open = match config.sample_format() {
        SampleFormat::F32 => stream::<f32>,
        SampleFormat::I32 => stream::<i32>,
        SampleFormat::I16 => stream::<i16>,
        SampleFormat::U16 => stream::<u16>,
        other => bail!("the device wants {other} samples"),
    };
    let stream = open(&device, config.into(), output)?;
    stream.play()?;
    Ok((stream, mixer))
}

fn stream<T: SizedSample + FromSample<i16>>(
    device: &cpal::Device,
    config: StreamConfig,
    mut source: Output,
) -> Result<Stream> {
    let channels = usize::from(config.channels);
    let mut block = [[0; 2]; 256];
    let fill = move |output: &mut [T], _: &cpal::OutputCallbackInfo| {
        for output in output.chunks_mut(block.len() * channels) {
            let block = &mut block[..output.len() / channels];
            source.render(block);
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
