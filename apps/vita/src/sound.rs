//! A thread that runs the mixer just ahead of the speaker.

use grapnel_runtime::audio::Output;
use vitasdk_sys::*;

use crate::boot;

/// A port's length must be a multiple of 64.
const BLOCK: usize = 512;

/// The port reads one block while the other is filled. They are aligned as SDL's driver for this console says they
/// must be.
#[repr(align(64))]
struct Blocks([[[i16; 2]; BLOCK]; 2]);

pub fn start(output: Output) -> Result<(), &'static str> {
    let rate = output.rate() as i32;
    // SAFETY: it takes no pointers. Only this kind of port takes a rate other than 48 kHz.
    let port = unsafe {
        sceAudioOutOpenPort(SCE_AUDIO_OUT_PORT_TYPE_BGM, BLOCK as i32, rate, SCE_AUDIO_OUT_MODE_STEREO)
    };
    if port < 0 {
        return Err("There is no sound, because its port is in use.");
    }
    std::thread::spawn(move || speak(port, output));
    Ok(())
}

fn speak(port: i32, mut output: Output) {
    let mut blocks = Blocks([[[0; 2]; BLOCK]; 2]);
    loop {
        for block in &mut blocks.0 {
            boot::sleep_if_stopped();
            output.render(block);
            // SAFETY: the block has the length that the port was opened with, and this thread never ends.
            if unsafe { sceAudioOutOutput(port, block.as_ptr().cast()) } < 0 {
                std::thread::sleep(std::time::Duration::from_millis(20));
            }
        }
    }
}
