//! Sound through an audio queue, which asks for samples on a thread of its own.

use std::ffi::c_void;
use std::ptr::{null, null_mut};
use std::sync::{Arc, Mutex};

use grapnel_game::{Cues, Synth};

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

/// What only the queue's thread touches, once it runs.
struct Voice {
    synth: Synth,
    cues: Cues,
    newest: Arc<Mutex<Cues>>,
}

/// Plays for as long as it lives.
pub struct Speaker {
    queue: Queue,
    voice: *mut Voice,
    newest: Arc<Mutex<Cues>>,
}

impl Speaker {
    pub fn open(rate: u32) -> Option<Self> {
        const SIGNED: u32 = 1 << 2;
        const PACKED: u32 = 1 << 3;
        let format = Format {
            rate: rate.into(),
            id: u32::from_be_bytes(*b"lpcm"),
            flags: SIGNED | PACKED,
            packet_bytes: 4,
            packet_frames: 1,
            frame_bytes: 4,
            channels: 2,
            channel_bits: 16,
            reserved: 0,
        };
        let newest = Arc::<Mutex<Cues>>::default();
        let voice = Voice { synth: Synth::new(rate), cues: Cues::default(), newest: newest.clone() };
        let mut speaker = Self { queue: null_mut(), voice: Box::into_raw(Box::new(voice)), newest };
        let (user, fine) = (speaker.voice.cast(), |status| (status == 0).then_some(()));
        // SAFETY: the voice outlives the queue, each buffer holds a block, and no callback comes before the start.
        unsafe {
            fine(AudioQueueNewOutput(&format, refill, user, null(), null(), 0, &mut speaker.queue))?;
            for _ in 0..BUFFERS {
                let mut buffer = null_mut();
                fine(AudioQueueAllocateBuffer(speaker.queue, size_of::<Block>() as u32, &mut buffer))?;
                refill(user, speaker.queue, buffer);
            }
            fine(AudioQueueStart(speaker.queue, null()))?;
        }
        Some(speaker)
    }

    pub fn hear(&self, cues: Cues) {
        self.newest.lock().into_iter().for_each(|mut newest| *newest = cues);
    }
}

impl Drop for Speaker {
    fn drop(&mut self) {
        // SAFETY: no callback comes once the queue is disposed of, so the voice is ours again.
        unsafe {
            if !self.queue.is_null() {
                AudioQueueDispose(self.queue, 1);
            }
            drop(Box::from_raw(self.voice));
        }
    }
}

unsafe extern "C" fn refill(voice: *mut c_void, queue: Queue, buffer: *mut Buffer) {
    // SAFETY: see `Speaker::open`; the queue calls back on one thread.
    unsafe {
        let Voice { synth, cues, newest } = &mut *voice.cast();
        // This thread must never wait, and a frame-old sound is as good.
        *cues = newest.try_lock().map_or(*cues, |newest| *newest);
        let mut block: Block = [[0; 2]; FRAMES];
        synth.render(cues, &mut block);
        (*buffer).data.write(block);
        (*buffer).len = size_of::<Block>() as u32;
        AudioQueueEnqueueBuffer(queue, buffer, 0, null());
    }
}
