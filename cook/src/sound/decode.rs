//! Reads the samples of a sound file.

use std::io::{Cursor, Read};

use grapnel_audio::{RATES, SoundError};
use hound::{SampleFormat, WavReader};
use lewton::VorbisError;
use lewton::header::HeaderReadError;
use lewton::inside_ogg::OggStreamReader;

use super::{MAX_FRAMES, MAX_MINUTES, SoundFileError};

type Result<T> = std::result::Result<T, SoundFileError>;

/// One or two channels of equal length, whose full scale is one.
pub struct Recording {
    pub rate: u32,
    pub channels: Vec<Vec<f32>>,
}

impl Recording {
    fn new(rate: u32, channels: usize) -> Result<Self> {
        if !RATES.contains(&rate) {
            return Err(SoundError::Rate(rate).into());
        }
        if !(1..=2).contains(&channels) {
            return Err(SoundError::Channels(channels).into());
        }
        Ok(Self { rate, channels: vec![Vec::new(); channels] })
    }

    fn check_length(&self, frames: usize) -> Result<()> {
        let most = MAX_FRAMES.min(MAX_MINUTES * 60 * self.rate as usize);
        if frames > most { Err(SoundFileError::TooLong) } else { Ok(()) }
    }
}

pub fn decode(file: &[u8]) -> Result<Recording> {
    let mut recording = if file.starts_with(b"RIFF") && file.get(8..12) == Some(b"WAVE") {
        wav(file)?
    } else if file.starts_with(b"OggS") {
        ogg(file)?
    } else {
        return Err(SoundFileError::UnknownFormat);
    };
    if recording.channels[0].is_empty() {
        return Err(SoundError::Empty.into());
    }
    for sample in recording.channels.iter_mut().flatten().filter(|sample| !sample.is_finite()) {
        *sample = 0.0;
    }
    Ok(recording)
}

fn wav(file: &[u8]) -> Result<Recording> {
    let error = |error| match error {
        hound::Error::Unsupported | hound::Error::TooWide => SoundFileError::WavEncoding,
        other => SoundFileError::Wav(other),
    };
    // The library is given only these two chunks, since it cannot step over another of odd length.
    let format = riff_chunk(file, b"fmt ").ok_or(SoundFileError::Cut)?;
    let data = riff_chunk(file, b"data").ok_or(SoundFileError::Cut)?;
    // These are the tags of integers, floats, and the extensible form of either.
    if !matches!(format, [1 | 3, 0, ..] | [0xfe, 0xff, ..]) {
        return Err(SoundFileError::WavEncoding);
    }
    let len = |chunk: &[u8]| (chunk.len() as u32).to_le_bytes();
    let header = [&file[..12], b"fmt ", &len(format), format, b"data", &len(data)].concat();
    let reader = WavReader::new(header.chain(data)).map_err(error)?;

    let spec = reader.spec();
    let mut recording = Recording::new(spec.sample_rate, spec.channels.into())?;
    recording.check_length(reader.duration() as usize)?;
    let full_scale = 2f32.powi(i32::from(spec.bits_per_sample) - 1);
    let samples: Box<dyn Iterator<Item = hound::Result<f32>>> = match spec.sample_format {
        SampleFormat::Float => Box::new(reader.into_samples()),
        SampleFormat::Int => {
            Box::new(reader.into_samples::<i32>().map(|sample| Ok(sample? as f32 / full_scale)))
        }
    };
    for (sample, channel) in samples.zip((0..recording.channels.len()).cycle()) {
        recording.channels[channel].push(sample.map_err(error)?);
    }
    Ok(recording)
}

/// The contents of the first chunk with this name, if it is whole.
fn riff_chunk<'a>(file: &'a [u8], name: &[u8; 4]) -> Option<&'a [u8]> {
    let mut rest = file.get(12..)?;
    loop {
        let (own_name, after_name) = rest.split_first_chunk::<4>()?;
        let (len, contents) = after_name.split_first_chunk::<4>()?;
        let len = u32::from_le_bytes(*len) as usize;
        if own_name == name {
            // A program that writes to a pipe cannot go back to fill in the length, and leaves a huge one.
            return if len >= 0x7fff_0000 { Some(contents) } else { contents.get(..len) };
        }
        rest = contents.get(len.checked_next_multiple_of(2)?..)?;
    }
}

fn ogg(file: &[u8]) -> Result<Recording> {
    let mut reader = OggStreamReader::new(Cursor::new(file)).map_err(|error| match error {
        VorbisError::BadHeader(HeaderReadError::NotVorbisHeader | HeaderReadError::HeaderIsAudio) => {
            SoundFileError::OggCodec
        }
        other => other.into(),
    })?;
    let rate = reader.ident_hdr.audio_sample_rate;
    let mut recording = Recording::new(rate, reader.ident_hdr.audio_channels.into())?;
    let first_stream = reader.stream_serial();
    while let Some(packet) = reader.read_dec_packet_generic::<Vec<Vec<f32>>>()? {
        if reader.ident_hdr.audio_sample_rate != rate || packet.len() != recording.channels.len() {
            return Err(SoundFileError::OggChain);
        }
        for (channel, samples) in recording.channels.iter_mut().zip(packet) {
            channel.extend(samples);
        }
        recording.check_length(recording.channels[0].len())?;
    }
    // The library leaves the encoder's padding on a file of one page, which would put a gap in a loop.
    if let Some(frames) = reader.get_last_absgp().filter(|_| reader.stream_serial() == first_stream) {
        for channel in &mut recording.channels {
            channel.truncate(frames as usize);
        }
    }
    Ok(recording)
}
