//! A thread that runs the synthesiser just ahead of the speaker.

use grapnel_game::{Cues, Synth};
use grapnel_psp::console::count_as_work;
use grapnel_psp::system::{self, MAIN_PRIORITY, Shared, Thread};
use psp::sys::{self, AudioOutputFrequency};

/// A little over a frame at 11.025 kHz, in whole cache lines.
const BLOCK: usize = 192;
const FULL_VOLUME: i32 = 0x8000;

static CUES: Shared<Option<Cues>> = Shared::new(None);

#[repr(align(64))]
struct Block([[i16; 2]; BLOCK]);

/// Without a free channel, the game is silent.
pub fn start(rate: u32) {
    let (frequency, work): (_, fn() -> !) = match rate {
        ..=11_025 => (AudioOutputFrequency::Khz11_025, || speak(11_025)),
        _ => (AudioOutputFrequency::Khz22_05, || speak(22_050)),
    };
    // SAFETY: it takes no pointers.
    if unsafe { sys::sceAudioSRCChReserve(BLOCK as i32, frequency, 2) } >= 0 {
        Thread::spawn(c"sound", MAIN_PRIORITY - 8, work);
    }
}

pub fn hear(cues: Cues) {
    CUES.with(|latest| *latest = Some(cues));
}

fn speak(rate: u32) -> ! {
    let mut synth = Synth::new(rate);
    // The hardware reads one block and holds the next while a third is filled.
    let mut blocks = [const { Block([[0; 2]; BLOCK]) }; 3];
    loop {
        for Block(block) in &mut blocks {
            count_as_work(|| synth.render(&CUES.with(|latest| *latest).unwrap_or_default(), block));
            // SAFETY: the block has the length that the channel was reserved for, and this thread never ends.
            if unsafe { sys::sceAudioSRCOutputBlocking(FULL_VOLUME, block.as_mut_ptr().cast()) } < 0 {
                system::yield_briefly();
            }
        }
    }
}
