//! The two directions, and the streams of bytes between them.

/// A run of bytes of one kind, for which gzip finds a code of its own.
#[derive(Clone, Copy)]
pub struct Stream(u8);

impl Stream {
    pub const PLAIN: Self = Self(0);
    /// The low bytes of large numbers, in which there is no pattern.
    const NOISE: Self = Self(1);
    // Each of these is the first of the streams that a module numbers for itself.
    pub const BC1: Self = Self(2);
    pub const TRIANGLES: Self = Self(8);
    pub const COLLISION: Self = Self(16);
    pub const TABLE: Self = Self(48);
    pub const VERTICES: Self = Self(128);
    const COUNT: usize = 256;

    /// The stream that is so many after this one.
    pub fn nth(self, offset: usize) -> Self {
        Self(self.0.wrapping_add(offset as u8))
    }
}

/// Numbers below this take one byte.
const SMALL: u16 = 224;

/// One direction. Folding, each method writes the value that it is given and returns it. Unfolding, it ignores that
/// value and returns the one that it reads. Predictions may therefore use only values that have been returned.
pub trait Coder {
    /// Whether the values that are given are real, so that a search among them is worth its time.
    const FOLDS: bool;

    fn byte(&mut self, stream: Stream, value: u8) -> u8;

    fn bytes(&mut self, stream: Stream, values: &mut [u8]);

    /// A number that is usually small.
    fn number(&mut self, stream: Stream, value: u16) -> u16 {
        let [low, high] = value.wrapping_sub(SMALL).to_le_bytes();
        let first = if value < SMALL { value as u8 } else { high.saturating_add(SMALL as u8) };
        let high = match self.byte(stream, first) {
            small if u16::from(small) < SMALL => return small.into(),
            u8::MAX => self.byte(Stream::NOISE, high),
            large => large - SMALL as u8,
        };
        u16::from_le_bytes([self.byte(Stream::NOISE, low), high]).wrapping_add(SMALL)
    }

    /// A number that is usually near `predicted`.
    fn near(&mut self, stream: Stream, value: u16, predicted: u16) -> u16 {
        let difference = value.wrapping_sub(predicted).cast_signed();
        let zigzag = self.number(stream, ((difference << 1) ^ (difference >> 15)).cast_unsigned());
        predicted.wrapping_add((zigzag >> 1) ^ (zigzag & 1).wrapping_neg())
    }

    /// A byte that is usually near `predicted`.
    fn near_byte(&mut self, stream: Stream, value: u8, predicted: u8) -> u8 {
        predicted.wrapping_add(self.byte(stream, value.wrapping_sub(predicted)))
    }
}

pub struct Folder {
    pub streams: Vec<Vec<u8>>,
}

impl Folder {
    pub fn new() -> Self {
        Self { streams: vec![Vec::new(); Stream::COUNT] }
    }
}

impl Coder for Folder {
    const FOLDS: bool = true;

    fn byte(&mut self, stream: Stream, value: u8) -> u8 {
        self.streams[usize::from(stream.0)].push(value);
        value
    }

    fn bytes(&mut self, stream: Stream, values: &mut [u8]) {
        self.streams[usize::from(stream.0)].extend_from_slice(values);
    }
}

/// A stream that has run out gives zeros.
pub struct Unfolder<'a> {
    streams: [&'a [u8]; Stream::COUNT],
}

impl<'a> Unfolder<'a> {
    pub fn new(mut bytes: &'a [u8], lengths: &[usize]) -> Option<Self> {
        let streams: Option<Vec<_>> = lengths.iter().map(|&len| bytes.split_off(..len)).collect();
        Some(Self { streams: streams?.try_into().ok()? })
    }
}

impl Coder for Unfolder<'_> {
    const FOLDS: bool = false;

    fn byte(&mut self, stream: Stream, _: u8) -> u8 {
        self.streams[usize::from(stream.0)].split_off_first().copied().unwrap_or(0)
    }

    fn bytes(&mut self, stream: Stream, values: &mut [u8]) {
        match self.streams[usize::from(stream.0)].split_off(..values.len()) {
            Some(read) => values.copy_from_slice(read),
            None => values.fill(0),
        }
    }
}

/// The little-endian numbers that `bytes` start with.
pub fn read_words<const N: usize>(bytes: &[u8]) -> [u16; N] {
    std::array::from_fn(|index| u16::from_le_bytes([bytes[2 * index], bytes[2 * index + 1]]))
}

/// Puts little-endian numbers at the start of `bytes`.
pub fn write_words(bytes: &mut [u8], words: &[u16]) {
    for (pair, word) in bytes.as_chunks_mut().0.iter_mut().zip(words) {
        *pair = word.to_le_bytes();
    }
}
