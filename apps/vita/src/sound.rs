//! A thread that runs the synthesiser just ahead of the speaker.

use std::sync::{Arc, Mutex};

use grapnel_game::{Cues, Synth};
use vitasdk_sys::*;

/// A port's length must be a multiple of 64.
const BLOCK: usize = 512;

/// Returns where the game puts what is to be heard. Without a free port, the game is silent.
pub fn start(rate: u32) -> Arc<Mutex<Cues>> {
    let cues = Arc::new(Mutex::new(Cues::default()));
    // SAFETY: it takes no pointers. Only this kind of port takes a rate other than 48 kHz.
    let port = unsafe {
        sceAudioOutOpenPort(SCE_AUDIO_OUT_PORT_TYPE_BGM, BLOCK as i32, rate as i32, SCE_AUDIO_OUT_MODE_STEREO)
    };
    if port >= 0 {
        let cues = cues.clone();
        std::thread::spawn(move || speak(port, rate, &cues));
    }
    cues
}

fn speak(port: i32, rate: u32, cues: &Mutex<Cues>) {
    // The port reads one block while the other is filled.
    let (mut synth, mut blocks) = (Synth::new(rate), [[[0; 2]; BLOCK]; 2]);
    loop {
        for block in &mut blocks {
            let latest = *cues.lock().expect("a panic stops the program");
            synth.render(&latest, block);
            // SAFETY: the block has the length that the port was opened with, and this thread never ends.
            if unsafe { sceAudioOutOutput(port, block.as_ptr().cast()) } < 0 {
                std::thread::sleep(std::time::Duration::from_millis(20));
            }
        }
    }
}
