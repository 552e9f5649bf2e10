//! The pads' motors on Linux, where the kernel times each pulse.
//!
//! gilrs's own force feedback starts a thread that never ends, and the library is opened again whenever a pad comes or
//! goes. So the motors are driven through the layer under it, which needs no such thread.

use std::path::PathBuf;
use std::time::Duration;

use gilrs::{GamepadId, Gilrs, LinuxGamepadExt};
use gilrs_core::FfDevice;

/// The motors of the pads that were plugged in when it was made.
#[derive(Default)]
pub struct Motors(Vec<(PathBuf, FfDevice)>);

impl Motors {
    pub const NEEDS_FORCE_FEEDBACK: bool = false;

    pub fn find() -> Self {
        let Ok(core) = gilrs_core::Gilrs::new() else { return Self::default() };
        let pads = (0..core.last_gamepad_hint()).filter_map(|id| core.gamepad(id));
        Self(pads.filter_map(|pad| Some((pad.devpath().into(), pad.ff_device()?))).collect())
    }

    pub fn pulse(&mut self, library: &mut Gilrs, pad: GamepadId, magnitude: u16, milliseconds: u32) {
        let pad = library.gamepad(pad);
        if let Some((_, motor)) = self.0.iter_mut().find(|(path, _)| path == pad.devpath()) {
            motor.set_ff_state(0, magnitude, Duration::from_millis(milliseconds.into()));
        }
    }
}
