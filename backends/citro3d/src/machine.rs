//! What the backend needs of a console, and how a picture lies in its memory.

use grapnel_hal::{Bytes, Rect, Result, Screen, Size, TextureFormat};

/// A physical address, which is what the GPU takes.
pub type Address = u32;

/// The upper screen, and the largest target. The lower screen shows the first 320 columns of its own.
pub const SCREEN: Size = Size::new(400, 240);
/// Every colour and depth buffer: the screen on its side.
pub const BUFFER: Size = Size::new(SCREEN.height, SCREEN.width);
/// Bytes in a colour buffer, which is RGBA8, or a depth buffer, which has 24 bits and an unused stencil.
pub const BUFFER_LEN: usize = BUFFER.area() * 4;
/// What a depth buffer is cleared to.
pub const FAR_DEPTH: u32 = 0x00ff_ffff;
/// The bytes to give `C3D_Init`.
pub const COMMAND_BUFFER_LEN: usize = 1 << 20;
/// The most words in a frame. citro3d ends it with up to four of its own.
pub const MAX_WORDS: usize = COMMAND_BUFFER_LEN / 4 - 4;
/// The first byte of main memory, of which linear memory is a part.
pub const MAIN_START: Address = 0x2000_0000;
/// How linear memory is allocated, and how a texture must lie.
pub const LINEAR_ALIGN: u32 = 128;

/// Where a screen is drawn: two buffers of [`BUFFER_LEN`] bytes in video memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Buffers {
    /// The colour buffer.
    pub color: Address,
    /// The depth buffer.
    pub depth: Address,
}

/// A 3DS, or a model of one. On the console each method is a few calls to libctru or citro3d.
///
/// A real machine trusts the words and addresses that it is given. So its owner must let no other code have one, or
/// borrow one mutably: it passes it straight to [`Citro3d::new`](crate::Citro3d::new), which does neither.
pub trait Machine {
    /// Whether it is a model.
    const MODELLED: bool;

    /// `len` bytes of linear memory, aligned to [`LINEAR_ALIGN`]; otherwise how many bytes are free.
    fn allocate(&mut self, len: usize) -> Result<Bytes, usize>;

    /// Where the GPU finds `bytes`, if they lie in linear memory.
    fn address(&self, bytes: &[u8]) -> Option<Address>;

    /// Writes linear memory back from the data cache, which the GPU cannot see into.
    fn write_back(&mut self, bytes: &[u8]);

    /// Copies linear memory that was written back into new video memory, if there is room.
    fn copy_to_video(&mut self, bytes: &[u8]) -> Option<Address>;

    /// Frees what [`Self::copy_to_video`] gave.
    fn free_video(&mut self, address: Address);

    /// Where `screen` is drawn. The answer never changes.
    fn buffers(&self, screen: Screen) -> Buffers;

    /// Starts a frame, with the GPU idle. Each screen that has a colour in `clears`, as `0xRRGGBBAA`, is cleared
    /// to it and to [`FAR_DEPTH`]; then at most [`MAX_WORDS`] are copied and run; then those screens are shown.
    fn run(&mut self, clears: [Option<u32>; Screen::ALL.len()], words: &[u32]);

    /// Waits until the frame is done.
    fn wait(&mut self) -> Result<()>;

    /// Copies a screen's colour buffer into linear memory, with the GPU idle.
    fn read_colors(&mut self, screen: Screen, copy: &mut [u8]);
}

/// The texture that a canvas is drawn on: half the screen each way fits it, on its side.
pub(crate) const CANVAS: Size = Size::new(128, 256);

/// A rectangle of a picture in a buffer, where X runs up the screen and Y to the left.
pub(crate) fn turned(Rect { x, y, width, height }: Rect, buffer: Size) -> Rect {
    Rect::new(buffer.width - (y + height), buffer.height - (x + width), height, width)
}

/// Which element of a texture or a buffer of `size` holds (`x`, `y`). Every format has the same tiles.
pub fn tiled(size: Size, x: u32, y: u32) -> usize {
    TextureFormat::Rgb565Tiled.element(size, x, y)
}
