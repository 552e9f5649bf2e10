//! Sound through an audio queue, which asks for samples on a thread of its own.

use std::ffi::c_void;
use std::ptr::{null, null_mut};

use grapnel_runtime::audio::Output;

/// 23 ms at 22.05 kHz.
const FRAMES: usize = 512;
const BUFFERS: usize = 3;
type Block = [[i16; 2]; FRAMES];

/// `AudioStreamBasicDescription`.
#[repr(C)]
struct Format {
    rate: f64,
    id: u32,
    flags: u32,
    packet_bytes: u32,
    packet_frames: u32,
    frame_bytes: u32,
    channels: u32,
    channel_bits: u32,
    reserved: u32,
}

/// The start of `AudioQueueBuffer`.
#[repr(C)]
struct Buffer {
    capacity: u32,
    data: *mut Block,
    len: u32,
}

type Queue = *mut c_void;
type Callback = unsafe extern "C" fn(*mut c_void, Queue, *mut Buffer);

unsafe extern "C" {
    fn AudioQueueNewOutput(
        format: &Format,
        callback: Callback,
        user: *mut c_void,
        run_loop: *const c_void,
        run_loop_mode: *const c_void,
        flags: u32,
        queue: &mut Queue,
    ) -> i32;
    fn AudioQueueAllocateBuffer(queue: Queue, bytes: u32, buffer: &mut *mut Buffer) -> i32;
    fn AudioQueueEnqueueBuffer(
        queue: Queue,
        buffer: *mut Buffer,
        packets: u32,
        described: *const c_void,
    ) -> i32;
    fn AudioQueueStart(queue: Queue, time: *const c_void) -> i32;
    fn AudioQueueDispose(queue: Queue, immediately: u8) -> i32;
}

/// A call or an alarm ends an audio queue, so each start makes a new one.
pub struct Speaker {
    /// Null while it is stopped.
    queue: Queue,
    /// A box, which only the queue's thread touches while there is a queue.
    output: *mut Output,
    rate: u32,
}

impl Speaker {
    pub fn new(output: Output) -> Self {
        Self { queue: null_mut(), rate: output.rate(), output: Box::into_raw(Box::new(output)) }
    }

    /// If the system refuses, the game is silent until the next start.
    pub fn start(&mut self) {
        self.stop();
        if self.open_queue().is_none() {
            self.stop();
        }
    }

    pub fn stop(&mut self) {
        let queue = std::mem::take(&mut self.queue);
        if !queue.is_null() {
            // SAFETY: it is open. No callback comes once this returns.
            unsafe { AudioQueueDispose(queue, 1) };
        }
    }

    fn open_queue(&mut self) -> Option<()> {
        const SIGNED: u32 = 1 << 2;
        const PACKED: u32 = 1 << 3;
        let format = Format {
            rate: self.rate.into(),
            id: u32::from_be_bytes(*b"lpcm"),
            flags: SIGNED | PACKED,
            packet_bytes: 4,
            packet_frames: 1,
            frame_bytes: 4,
            channels: 2,
            channel_bits: 16,
            reserved: 0,
        };
        let user = self.output.cast();
        let fine = |status| (status == 0).then_some(());
        // SAFETY: the output outlives the queue, each buffer holds a block, and no callback comes before the start.
        unsafe {
            fine(AudioQueueNewOutput(&format, refill, user, null(), null(), 0, &mut self.queue))?;
            for _ in 0..BUFFERS {
                let mut buffer = null_mut();
                fine(AudioQueueAllocateBuffer(self.queue, size_of::<Block>() as u32, &mut buffer))?;
                refill(user, self.queue, buffer);
            }
            fine(AudioQueueStart(self.queue, null()))
        }
    }
}

impl Drop for Speaker {
    fn drop(&mut self) {
        self.stop();
        // SAFETY: `new` made the box, and no queue is left to use it.
        drop(unsafe { Box::from_raw(self.output) });
    }
}

unsafe extern "C" fn refill(output: *mut c_void, queue: Queue, buffer: *mut Buffer) {
    let mut block: Block = [[0; 2]; FRAMES];
    // SAFETY: see `Speaker::open_queue`; the queue calls back on one thread.
    unsafe {
        (*output.cast::<Output>()).render(&mut block);
        (*buffer).data.write(block);
        (*buffer).len = size_of::<Block>() as u32;
        AudioQueueEnqueueBuffer(queue, buffer, 0, null());
    }
}
