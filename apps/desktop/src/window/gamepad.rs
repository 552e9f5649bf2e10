//! Gamepads, which may come and go.

use anyhow::{Result, anyhow};
use gilrs::{Axis, EventType, GamepadId, Gilrs};
use grapnel_hal::Device;
use grapnel_runtime::{Button, PADS, PadLabels, Runner, Stick};

/// The USB vendor whose pads carry shapes.
const SONY: u16 = 0x054c;
/// A stick that is tilted this far is being used, and is not just worn.
const DELIBERATE_TILT: f32 = 0.3;

/// Every pad. Each takes the lowest free number when it is first used, so one that lies idle takes none.
pub struct Gamepads {
    library: Gilrs,
    numbered: [Option<GamepadId>; PADS],
}

impl Gamepads {
    pub fn open() -> Result<Self> {
        let library = Gilrs::new().map_err(|error| anyhow!("{error}"))?;
        Ok(Self { library, numbered: [None; PADS] })
    }

    /// Passes on what every pad has done since the last call, and says whether one was used.
    pub fn poll(&mut self, runner: &mut Runner, device: &mut Device) -> Result<bool> {
        let mut was_used = false;
        while let Some(gilrs::Event { id, event, .. }) = self.library.next_event() {
            let is_deliberate = match event {
                EventType::ButtonPressed(..) => true,
                EventType::AxisChanged(axis, value, _) => {
                    axis != Axis::Unknown && value.abs() > DELIBERATE_TILT
                }
                _ => false,
            };
            let Some(number) = number_of(&mut self.numbered, id, is_deliberate) else { continue };
            let pad = self.library.gamepad(id);
            match event {
                EventType::ButtonPressed(button, _) | EventType::ButtonReleased(button, _) => {
                    if let Some(button) = translate(button) {
                        runner.controls().set_on(
                            number,
                            button,
                            matches!(event, EventType::ButtonPressed(..)),
                        );
                    }
                }
                EventType::AxisChanged(..) => {
                    let tilt = |x, y| glam::vec2(pad.value(x), pad.value(y));
                    runner.controls().tilt_on(number, Stick::Left, tilt(Axis::LeftStickX, Axis::LeftStickY));
                    runner.controls().tilt_on(
                        number,
                        Stick::Right,
                        tilt(Axis::RightStickX, Axis::RightStickY),
                    );
                }
                EventType::Disconnected => {
                    self.numbered[number] = None;
                    runner.lose_pad(device, number)?;
                }
                _ => {}
            }
            if is_deliberate {
                was_used = true;
                runner.set_pad(if pad.vendor_id() == Some(SONY) {
                    PadLabels::SHAPES
                } else {
                    PadLabels::A_SOUTH
                });
            }
        }
        Ok(was_used)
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
