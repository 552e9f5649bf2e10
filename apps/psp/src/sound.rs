//! A thread that runs the mixer just ahead of the speaker.

use grapnel_runtime::audio::Output;
use psp::sys::{self, AudioOutputFrequency};

use crate::console::count_as_work;
use crate::system::{self, MAIN_PRIORITY, Shared, Thread};

/// A little over a frame at 11.025 kHz, in whole cache lines.
const BLOCK: usize = 192;
const FULL_VOLUME: i32 = 0x8000;

/// On its way to the thread.
static OUTPUT: Shared<Option<Output>> = Shared::new(None);

#[repr(align(64))]
struct Block([[i16; 2]; BLOCK]);

pub fn start(output: Output) -> Result<(), &'static str> {
    let frequency = match output.rate() {
        8000 => AudioOutputFrequency::Khz8,
        11_025 => AudioOutputFrequency::Khz11_025,
        12_000 => AudioOutputFrequency::Khz12,
        16_000 => AudioOutputFrequency::Khz16,
        22_050 => AudioOutputFrequency::Khz22_05,
        24_000 => AudioOutputFrequency::Khz24,
        32_000 => AudioOutputFrequency::Khz32,
        44_100 => AudioOutputFrequency::Khz44_1,
        _ => AudioOutputFrequency::Khz48,
    };
    // SAFETY: it takes no pointers.
    if unsafe { sys::sceAudioSRCChReserve(BLOCK as i32, frequency, 2) } < 0 {
        return Err("There is no sound, because its channel is in use.");
    }
    OUTPUT.with(|slot| *slot = Some(output));
    Thread::spawn(c"sound", MAIN_PRIORITY - 8, speak);
    Ok(())
}

fn speak() -> ! {
    let mut output = OUTPUT.with(Option::take).expect("`start` left it");
    // The hardware reads one block and holds the next while a third is filled.
    let mut blocks = [const { Block([[0; 2]; BLOCK]) }; 3];
    loop {
        for Block(block) in &mut blocks {
            count_as_work(|| output.render(block));
            // SAFETY: the block has the length that the channel was reserved for, and this thread never ends.
            if unsafe { sys::sceAudioSRCOutputBlocking(FULL_VOLUME, block.as_mut_ptr().cast()) } < 0 {
                system::yield_briefly();
            }
        }
    }
}
