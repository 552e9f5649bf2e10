//! Cooks a WAV or Ogg Vorbis file into a [`Sound`], which a pack can hold as a sound or as music.

pub mod layers;
mod decode;
mod resample;

use grapnel_audio::{RATES, Sound, SoundError};
use rayon::prelude::*;

/// The longest that a file may play, in minutes.
const MAX_MINUTES: usize = 20;
/// The most frames that a file may have, which is that long at 48 kHz.
const MAX_FRAMES: usize = MAX_MINUTES * 60 * 48_000;

/// Why a file cannot be cooked as sound. The message does not name the file.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message is its variant's documentation")]
pub enum SoundFileError {
    #[error("it is not a WAV or Ogg Vorbis file; convert it to one of those")]
    UnknownFormat,
    #[error("it is cut short")]
    Cut,
    #[error("its WAV samples are not integers or 32-bit floats; save it as 16-bit PCM")]
    WavEncoding,
    #[error("it is a damaged WAV file: {0}")]
    Wav(hound::Error),
    #[error("it is an Ogg file that holds something other than Vorbis, such as Opus; save it as Ogg Vorbis")]
    OggCodec,
    #[error("it is a damaged Ogg Vorbis file: {0}")]
    Ogg(#[from] lewton::VorbisError),
    #[error("it joins Ogg streams that differ in rate or channels")]
    OggChain,
    #[error("it is too long: the limit is {MAX_MINUTES} minutes, and {MAX_FRAMES} frames")]
    TooLong,
    #[error(transparent)]
    Sound(#[from] SoundError),
}

/// Cooks the bytes of a WAV or Ogg Vorbis file for a device that plays `rate` frames a second. A file with a lower rate
/// keeps its own. Add the result to a pack with [`Sound::write`] or [`Music::write`](grapnel_audio::Music::write).
pub fn cook(file: &[u8], rate: u32) -> Result<Sound, SoundFileError> {
    if !RATES.contains(&rate) {
        return Err(SoundError::Rate(rate).into());
    }
    let decode::Recording { rate: own_rate, mut channels } = decode::decode(file)?;
    channels.dedup();
    let rate = rate.min(own_rate);
    let channels: Vec<Vec<f32>> =
        channels.into_par_iter().map(|samples| resample::resample(samples, own_rate, rate)).collect();
    // Filtering can lift a loud recording's peaks out of range. Turning it down is better than clipping them.
    let peak = channels.iter().flatten().fold(1.0f32, |peak, sample| peak.max(sample.abs()));
    let quantize = |samples: &Vec<f32>| -> Vec<i16> {
        samples.iter().map(|sample| (sample / peak * 32_768.0).round() as i16).collect()
    };
    Ok(Sound::encode(rate, &channels.iter().map(quantize).collect::<Vec<_>>())?)
}
