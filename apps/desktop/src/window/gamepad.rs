//! Gamepads, which may come and go.

#[cfg_attr(target_os = "linux", path = "gamepad/evdev_motors.rs")]
#[cfg_attr(not(target_os = "linux"), path = "gamepad/effect_motors.rs")]
mod motors;

use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use gilrs::{Axis, EventType, GamepadId, Gilrs, GilrsBuilder};
use glam::Vec2;
use grapnel_hal::Device;
use grapnel_runtime::{Button, PADS, PadLabels, Runner, Stick, Vibration};

use self::motors::Motors;

/// The USB vendor whose pads carry shapes.
const SONY: u16 = 0x054c;
/// A stick that is tilted this far is being used, and is not just worn.
const DELIBERATE_TILT: f32 = 0.3;
/// How long pads that come or go together are given to finish. One that came while they were being listed would be missed.
const SETTLE: Duration = Duration::from_millis(250);

/// Every pad. Each takes the lowest free number when it is first used, so one that lies idle takes none.
pub struct Gamepads {
    library: Gilrs,
    numbered: [Option<GamepadId>; PADS],
    /// The left and right sticks of each number. A library that has just been opened does not know where they are.
    tilts: [[Vec2; 2]; PADS],
    focus: Focus,
    /// When a pad last came or went, until they have been listed again.
    plugged_at: Option<Instant>,
    last_used: Option<GamepadId>,
    /// `None` for a game that does not vibrate.
    motors: Option<Motors>,
}

/// Whether what the pads do is meant for this window. Linux reports it to every program.
#[derive(Clone, Copy, PartialEq)]
enum Focus {
    /// The window has never had the keyboard, and with no window manager it never will.
    Unknown,
    Held,
    Lost,
    /// A hidden window does not poll, so the events that are waiting may be old.
    JustRegained,
}

impl Gamepads {
    pub fn open(vibrates: bool) -> Result<Self> {
        let library = open_library(vibrates && Motors::NEEDS_FORCE_FEEDBACK)?;
        Ok(Self {
            library,
            numbered: [None; PADS],
            tilts: [[Vec2::ZERO; 2]; PADS],
            focus: Focus::Unknown,
            plugged_at: None,
            last_used: None,
            motors: vibrates.then(Motors::find),
        })
    }

    /// Says that the window has gained or lost the keyboard.
    pub fn set_focus(&mut self, has_focus: bool) {
        self.focus = match (self.focus, has_focus) {
            (Focus::Unknown, false) => Focus::Unknown,
            (_, false) => Focus::Lost,
            (Focus::Lost | Focus::JustRegained, true) => Focus::JustRegained,
            (Focus::Unknown | Focus::Held, true) => Focus::Held,
        };
    }

    /// Passes on what every pad has done since the last call, and says whether one was used.
    pub fn poll(&mut self, runner: &mut Runner, device: &mut Device) -> Result<bool> {
        let is_for_this_window = matches!(self.focus, Focus::Unknown | Focus::Held);
        if self.focus == Focus::JustRegained {
            self.focus = Focus::Held;
        }
        let mut was_used = false;
        while let Some(gilrs::Event { id, event, .. }) = self.library.next_event() {
            if matches!(event, EventType::Connected | EventType::Disconnected) {
                self.plugged_at = Some(Instant::now());
            }
            let is_deliberate = is_for_this_window && is_deliberate(event);
            let Some(number) = number_of(&mut self.numbered, id, is_deliberate) else { continue };
            match event {
                EventType::ButtonPressed(button, _) | EventType::ButtonReleased(button, _) => {
                    if let Some(button) = translate(button).filter(|_| is_for_this_window) {
                        let is_down = matches!(event, EventType::ButtonPressed(..));
                        runner.controls().set_on(number, button, is_down);
                    }
                }
                EventType::AxisChanged(axis, value, _) => {
                    let [left, right] = &mut self.tilts[number];
                    match axis {
                        Axis::LeftStickX => left.x = value,
                        Axis::LeftStickY => left.y = value,
                        Axis::RightStickX => right.x = value,
                        Axis::RightStickY => right.y = value,
                        _ => {}
                    }
                    if is_for_this_window {
                        runner.controls().tilt_on(number, Stick::Left, *left);
                        runner.controls().tilt_on(number, Stick::Right, *right);
                    }
                }
                EventType::Disconnected => self.lose(number, runner, device)?,
                _ => {}
            }
            if is_deliberate {
                was_used = true;
                self.last_used = Some(id);
                let is_sony = self.library.gamepad(id).vendor_id() == Some(SONY);
                runner.set_pad(if is_sony { PadLabels::SHAPES } else { PadLabels::A_SOUTH });
            }
        }
        if self.plugged_at.take_if(|time| time.elapsed() > SETTLE).is_some() {
            #[cfg(target_os = "linux")]
            self.list_again(runner, device)?;
        }
        Ok(was_used)
    }

    /// Rumbles the pad that was last used. One that has no motor, or has gone, stays still.
    pub fn vibrate(&mut self, Vibration { strength, milliseconds }: Vibration) {
        if let Some((motors, pad)) = self.motors.as_mut().zip(self.last_used) {
            motors.pulse(
                &mut self.library,
                pad,
                (strength * f32::from(u16::MAX)) as u16,
                milliseconds.into(),
            );
        }
    }

    fn lose(&mut self, number: usize, runner: &mut Runner, device: &mut Device) -> Result<()> {
        self.numbered[number] = None;
        self.tilts[number] = [Vec2::ZERO; 2];
        runner.lose_pad(device, number)
    }

    /// Finds the pads afresh. If several have come or gone between two polls, gilrs 0.11 reports only the first on
    /// Linux, and is behind from then on.
    #[cfg(target_os = "linux")]
    fn list_again(&mut self, runner: &mut Runner, device: &mut Device) -> Result<()> {
        use gilrs::LinuxGamepadExt;
        // The pads that are known are better than none.
        let Ok(library) = open_library(false) else { return Ok(()) };
        if let Some(motors) = &mut self.motors {
            *motors = Motors::find();
        }
        self.last_used = None;
        let old = std::mem::replace(&mut self.library, library);
        for number in 0..PADS {
            let Some(known) = self.numbered[number].map(|id| old.gamepad(id)) else { continue };
            match self.library.gamepads().find(|(_, pad)| pad.devpath() == known.devpath()) {
                Some((id, _)) => self.numbered[number] = Some(id),
                None => self.lose(number, runner, device)?,
            }
            // The library makes these out of axes, and reports no release of one that it has not seen pressed.
            use Button::{LeftTrigger, PadDown, PadLeft, PadRight, PadUp, RightTrigger};
            for button in [LeftTrigger, RightTrigger, PadUp, PadDown, PadLeft, PadRight] {
                runner.controls().set_on(number, button, false);
            }
        }
        Ok(())
    }
}

fn open_library(has_force_feedback: bool) -> Result<Gilrs> {
    // Force feedback starts a thread that never ends, so only a game that needs it has it.
    GilrsBuilder::new().with_force_feedback(has_force_feedback).build().map_err(|error| anyhow!("{error}"))
}

/// Whether an event shows that someone is using the pad.
fn is_deliberate(event: EventType) -> bool {
    match event {
        EventType::ButtonPressed(..) => true,
        EventType::AxisChanged(axis, value, _) => axis != Axis::Unknown && value.abs() > DELIBERATE_TILT,
        _ => false,
    }
}

/// The number that a pad has. If it has none and `may_join`, it takes the lowest that is free.
fn number_of<Id: Copy + PartialEq>(numbered: &mut [Option<Id>], id: Id, may_join: bool) -> Option<usize> {
    if let Some(number) = numbered.iter().position(|&other| other == Some(id)) {
        return Some(number);
    }
    let free = numbered.iter().position(Option::is_none).filter(|_| may_join)?;
    numbered[free] = Some(id);
    Some(free)
}

fn translate(button: gilrs::Button) -> Option<Button> {
    use gilrs::Button as Pad;
    Some(match button {
        Pad::South => Button::South,
        Pad::East => Button::East,
        Pad::West => Button::West,
        Pad::North => Button::North,
        Pad::LeftTrigger => Button::LeftShoulder,
        Pad::RightTrigger => Button::RightShoulder,
        Pad::LeftTrigger2 => Button::LeftTrigger,
        Pad::RightTrigger2 => Button::RightTrigger,
        Pad::LeftThumb => Button::LeftStick,
        Pad::RightThumb => Button::RightStick,
        Pad::Start => Button::Start,
        Pad::Select => Button::Select,
        Pad::DPadUp => Button::PadUp,
        Pad::DPadDown => Button::PadDown,
        Pad::DPadLeft => Button::PadLeft,
        Pad::DPadRight => Button::PadRight,
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pad_keeps_its_number_and_a_new_one_fills_a_gap() {
        let mut numbered = [None; PADS];
        assert_eq!(number_of(&mut numbered, 'z', false), None);
        let numbers = ['a', 'b', 'a', 'c', 'd', 'e'].map(|pad| number_of(&mut numbered, pad, true));
        assert_eq!(numbers, [Some(0), Some(1), Some(0), Some(2), Some(3), None]);
        numbered[1] = None;
        assert_eq!(number_of(&mut numbered, 'c', false), Some(2));
        assert_eq!(number_of(&mut numbered, 'e', true), Some(1));
    }
}
