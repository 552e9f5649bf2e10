//! What the backend needs of a console, and how it lays out video memory.

use grapnel_hal::{Result, Size};

/// Where the GE finds a byte: 28 bits.
pub type Address = u32;

/// The screen.
pub const SCREEN: Size = Size::new(480, 272);
/// Pixels from one row of a frame or depth buffer to the next.
pub const STRIDE: u32 = 512;
/// The first byte of video memory.
pub const VIDEO_START: Address = 0x0400_0000;
/// Bytes of video memory.
pub const VIDEO_LEN: u32 = 2 << 20;

const BUFFER_LEN: u32 = STRIDE * SCREEN.height * 2;
pub(crate) const DEPTH_BUFFER: Address = frame_buffer(2);
/// The stride of a canvas and of its depths, and the side of the texture that it is read as.
pub(crate) const CANVAS_SIDE: u32 = 256;
/// A canvas is at most half the screen each way, so its colours fit behind its depths.
pub(crate) const CANVAS: Address = DEPTH_BUFFER + CANVAS_SIDE * CANVAS_SIDE * 2;
pub(crate) const TEXTURE_SPACE: core::ops::Range<Address> = frame_buffer(3)..VIDEO_START + VIDEO_LEN;

pub(crate) const fn frame_buffer(index: usize) -> Address {
    VIDEO_START + index as u32 * BUFFER_LEN
}

/// A PSP, or a model of one. On the console each method is a system call or nothing at all.
///
/// A real machine trusts the addresses that it is given. So its owner must let no other code have one, or borrow
/// one mutably: it passes it straight to [`Ge::new`](crate::Ge::new), which does neither.
///
/// ```compile_fail,E0596
/// # use grapnel_ge::{Ge, Machine};
/// fn run_anything<M: Machine>(backend: &mut grapnel_hal::Pipelined<Ge<M>>) {
///     backend.machine().run(0x0880_0000);
/// }
/// ```
pub trait Machine {
    /// Whether it is a model.
    const MODELLED: bool;

    /// The address of `len` bytes of main memory at `start`, which stay in place until [`Self::unmap`].
    fn map(&mut self, start: *const u8, len: usize) -> Result<Address>;

    /// Ends a mapping: the memory may now be freed or rewritten.
    fn unmap(&mut self, address: Address);

    /// Writes mapped `bytes` back from the data cache, which the GE cannot see into.
    fn write_back(&mut self, address: Address, bytes: &[u8]);

    /// Copies into video memory, past the cache.
    fn write_video(&mut self, address: Address, bytes: &[u8]);

    /// Copies out of video memory, past the cache.
    fn read_video(&mut self, address: Address, bytes: &mut [u8]);

    /// Starts the GE on a display list. It is idle when this is called.
    fn run(&mut self, list: Address);

    /// Waits until the list is done.
    fn wait(&mut self) -> Result<()>;

    /// Displays a 5-6-5 frame buffer, and returns once the one before it is no longer displayed.
    fn show(&mut self, frame: Address);
}
