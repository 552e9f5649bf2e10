//! Recorded sound that is held in memory, and its form in a pack.

use alloc::{format, string::String, vec::Vec};

use bytemuck::{Pod, Zeroable};
use grapnel_hal::{Bytes, UnknownName};
use grapnel_scene::{Pack, pack::Writer};

use crate::RATES;
use crate::adpcm::{self, BLOCK_FRAMES, BLOCK_LEN, Block};

/// Why a sound or a piece of music cannot be made or loaded.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[allow(missing_docs, reason = "each message is its variant's documentation")]
pub enum SoundError {
    #[error(transparent)]
    Unknown(#[from] UnknownName),
    #[error("the pack is malformed: {0:?} cannot be read")]
    Malformed(String),
    #[error("its rate is {0} Hz, and must be from {min} to {max}", min = RATES.start(), max = RATES.end())]
    Rate(u32),
    #[error("it has {0} channels, and must have one or two")]
    Channels(usize),
    #[error("it has no samples")]
    Empty,
    #[error("it has more than {} frames", Format::MAX_FRAMES)]
    TooLong,
}

/// The rate, channels and length of a recording. A frame is one sample for each channel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Format {
    /// Frames a second.
    pub rate: u32,
    /// One or two.
    pub channels: u32,
    /// The length in frames.
    pub frames: u32,
}

impl Format {
    const LEN: usize = size_of::<Self>();
    /// Over an hour at 48 kHz.
    const MAX_FRAMES: u32 = 1 << 28;

    /// The length in seconds, at the recording's own pitch.
    pub fn seconds(self) -> f32 {
        self.frames as f32 / self.rate as f32
    }

    /// How many blocks each channel has.
    pub(crate) fn blocks(self) -> usize {
        (self.frames as usize).div_ceil(BLOCK_FRAMES)
    }

    /// How many frames the block with this number holds.
    pub(crate) fn frames_in(self, block: usize) -> usize {
        (self.frames as usize - block * BLOCK_FRAMES).min(BLOCK_FRAMES)
    }

    /// The size in bytes of one block of each channel.
    pub(crate) fn stride(self) -> usize {
        self.channels as usize * BLOCK_LEN
    }

    /// The size in bytes of all the blocks.
    pub(crate) fn encoded_len(self) -> usize {
        self.blocks() * self.stride()
    }

    /// The block with this number from each channel, out of `encoded` blocks.
    pub(crate) fn blocks_at(self, encoded: &[u8], block: usize) -> &[Block] {
        encoded[block * self.stride()..][..self.stride()].as_chunks().0
    }

    fn checked(self) -> Result<Self, SoundError> {
        match self {
            Self { rate, .. } if !RATES.contains(&rate) => Err(SoundError::Rate(rate)),
            Self { channels: channels @ (0 | 3..), .. } => Err(SoundError::Channels(channels as usize)),
            Self { frames: 0, .. } => Err(SoundError::Empty),
            Self { frames, .. } if frames > Self::MAX_FRAMES => Err(SoundError::TooLong),
            _ => Ok(self),
        }
    }

    /// Reads the blob `KIND/NAME`, and returns the format that it starts with and the bytes that follow.
    pub(crate) fn load(pack: &Pack, kind: &'static str, name: &str) -> Result<(Self, Bytes), SoundError> {
        let Some(blob) = pack.blob(&format!("{kind}/{name}")) else {
            let blobs = pack.index().blobs.iter();
            let known = blobs.filter_map(|(own, _)| own.strip_prefix(kind)?.strip_prefix('/'));
            return Err(UnknownName::new(kind, name, known).into());
        };
        let format = blob.get(0..Self::LEN).map(|start| bytemuck::pod_read_unaligned::<Self>(&start));
        let format = format.and_then(|format| format.checked().ok());
        Ok((format.ok_or_else(|| SoundError::Malformed(name.into()))?, blob.slice(Self::LEN..blob.len())))
    }
}

/// A recording in memory, to be [played](crate::Mixer::play) any number of times at once. A clone shares its memory.
#[derive(Clone, Debug, PartialEq)]
pub struct Sound {
    pub(crate) format: Format,
    /// The channels' blocks, interleaved.
    pub(crate) encoded: Bytes,
}

impl Sound {
    /// The sound that `pack` has under `name`. It shares the pack's memory.
    pub fn load(pack: &Pack, name: &str) -> Result<Self, SoundError> {
        let (format, encoded) = Format::load(pack, "sound", name)?;
        if encoded.len() != format.encoded_len() {
            return Err(SoundError::Malformed(name.into()));
        }
        Ok(Self { format, encoded })
    }

    /// Encodes one channel of samples, or a left and a right one, at `rate` frames a second. The longer channel is cut
    /// to the length of the shorter.
    pub fn encode(rate: u32, channels: &[impl AsRef<[i16]>]) -> Result<Self, SoundError> {
        let frames = channels.iter().map(|samples| samples.as_ref().len()).min().unwrap_or(0);
        let format =
            Format { rate, channels: channels.len() as u32, frames: frames.try_into().unwrap_or(u32::MAX) };
        let format = format.checked()?;
        let blocks: Vec<_> =
            channels.iter().map(|samples| adpcm::encode(&samples.as_ref()[..frames])).collect();
        let interleaved: Vec<Block> = (0..format.blocks())
            .flat_map(|number| blocks.iter().map(move |channel| channel[number]))
            .collect();
        Ok(Self { format, encoded: Bytes::copy_of(&interleaved) })
    }

    /// Adds the sound to a pack, where [`Self::load`] finds it under `name`.
    pub fn write(&self, name: &str, writer: &mut Writer) {
        writer.blob(&format!("sound/{name}"), &[bytemuck::bytes_of(&self.format), &self.encoded].concat());
    }

    /// Its rate, channels and length.
    pub fn format(&self) -> Format {
        self.format
    }

    /// The size of its samples in bytes.
    pub fn size(&self) -> usize {
        self.encoded.len()
    }
}
