//! The buttons, the sticks and the front touch panel.

use std::mem;

use grapnel_hal::glam::Vec2;
use grapnel_hal::{Screen, Size};
use grapnel_runtime::{Button, Controls, Stick};
use vitasdk_sys::*;

const BUTTONS: [(SceCtrlButtons, Button); 12] = [
    (SCE_CTRL_CROSS, Button::South),
    (SCE_CTRL_CIRCLE, Button::East),
    (SCE_CTRL_SQUARE, Button::West),
    (SCE_CTRL_TRIANGLE, Button::North),
    (SCE_CTRL_LTRIGGER, Button::LeftShoulder),
    (SCE_CTRL_RTRIGGER, Button::RightShoulder),
    (SCE_CTRL_START, Button::Start),
    (SCE_CTRL_SELECT, Button::Select),
    (SCE_CTRL_UP, Button::PadUp),
    (SCE_CTRL_DOWN, Button::PadDown),
    (SCE_CTRL_LEFT, Button::PadLeft),
    (SCE_CTRL_RIGHT, Button::PadRight),
];

/// The pad keeps a sample for each vertical blank; this many cover a slow frame.
const HISTORY: usize = 8;
/// The points across and down the touch panel.
const PANEL: Vec2 = Vec2::new(1920.0, 1088.0);

pub struct Input {
    /// The time of the newest pad sample that was reported.
    seen: u64,
    touches: SceTouchData,
}

impl Input {
    pub fn start() -> Self {
        // SAFETY: the calls take no pointers, and zero is a valid report of no touches.
        unsafe {
            sceCtrlSetSamplingMode(SCE_CTRL_MODE_ANALOG);
            sceTouchSetSamplingState(SCE_TOUCH_PORT_FRONT, SCE_TOUCH_SAMPLING_STATE_START);
            Self { seen: 0, touches: mem::zeroed() }
        }
    }

    /// `shown` is the size of the picture that fills the screen.
    pub fn read(&mut self, controls: &mut Controls, shown: Size) {
        let before = self.touches;
        // SAFETY: zero is a valid sample, and each call is told how many it may fill.
        let (mut samples, count) = unsafe {
            let mut samples: [SceCtrlData; HISTORY] = mem::zeroed();
            let count = sceCtrlPeekBufferPositive(0, samples.as_mut_ptr(), HISTORY as i32);
            sceTouchPeek(SCE_TOUCH_PORT_FRONT, &mut self.touches, 1);
            (samples, count.clamp(0, HISTORY as i32) as usize)
        };

        samples[..count].sort_unstable_by_key(|sample| sample.timeStamp);
        let seen = self.seen;
        for sample in samples[..count].iter().filter(|sample| sample.timeStamp > seen) {
            self.seen = sample.timeStamp;
            for (bit, button) in BUTTONS {
                controls.set(button, sample.buttons & bit != 0);
            }
            for (stick, x, y) in [(Stick::Left, sample.lx, sample.ly), (Stick::Right, sample.rx, sample.ry)] {
                controls.tilt(stick, Vec2::new(f32::from(x) - 127.5, 127.5 - f32::from(y)) / 127.5);
            }
        }

        for gone in fingers(&before).filter(|old| fingers(&self.touches).all(|new| new.id != old.id)) {
            controls.lift(gone.id.into());
        }
        for finger in fingers(&self.touches) {
            let point = Vec2::new(finger.x.into(), finger.y.into());
            controls.touch(finger.id.into(), Screen::Main, point * shown.to_vec2() / PANEL);
        }
    }
}

fn fingers(touches: &SceTouchData) -> impl Iterator<Item = &SceTouchReport> {
    touches.report.iter().take(touches.reportNum as usize)
}
